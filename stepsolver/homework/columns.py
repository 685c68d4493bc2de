"""What a homework calls each of its variables, and where it mentions them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal

from msgspec import Struct

from stepsolver.asks.vocabulary import concepts_in
from stepsolver.problem.dataset import split_unit
from stepsolver.writing.english import in_a_sentence

FIRST_MARK = 0xE000  # of the private characters that stand for columns in a text
MARK = "[\ue000-\uf8ff]"
WORD = r"[^\W\d_]+"
SMALL = (
    "the a an of in on at to for by per and or from with its their his her each was is that until"
    " next between after before"
)
# By themselves these are the question's words, even where a header has them.
COMMON = (
    "number total test value data line point level fit model table interval error result sample "
    "variable use plot graph change effect increase amount percent percentage taken measured "
    "first final new find"
)
UNITS = (
    *("mm|millimet(?:re|er)s?", "cm|centimet(?:re|er)s?", "km|kilomet(?:re|er)s?"),
    *("m|met(?:re|er)s?", "kg|kilo(?:gram)?s?", "mg|milligrams?", "g|grams?", "lbs?|pounds?"),
    *("° ?[cf]?|degrees?(?: celsius| fahrenheit| c| f)?", "%|per ?cent", "s|secs?|seconds?"),
    *("mins?|minutes?", "h|hrs?|hours?", "days?", "weeks?", "months?", "years?|yrs?", "miles?|mi"),
    *("f(?:ee|oo)?t", "in\\.|inch(?:es)?", "l|lit(?:re|er)s?", "ml", "oz|ounces?", "mph"),
    *("\\$|dollars?", "£|pounds?", "€|euros?", "₹|rs\\.?|rupees?", "ton(?:ne)?s?", "km/h"),
    *("sq(?:uare|\\.)? ?f(?:ee|oo)?t", "marks?", "points?", "watts?|w", "volts?|v", "kwh", "m/s"),
    *("cents?|¢", "pence"),
)
SCALES = {
    r"tens? (?:of )?thousands?|10,?000s?": 4,
    r"lakhs?|100,?000s?": 5,
    r"crores?": 7,
    r"millions?|mn": 6,
    r"billions?|bn": 9,
    r"thousands?|1?,?'?000'?s?|(?<=[$£€])k": 3,
    r"hundreds?|1?00'?s?": 2,
}
LINKS = "of|per|a|square"  # that are no unit by themselves
ANY_SHORT = r"[a-zμ°][\w/%°]{1,7}"  # in brackets after a name, any such word is its unit
LETTER = r"[A-Za-z]\d?"
NEAR = rf"(?: (?!and|or\b){WORD}){{0,3}}"  # what may part a name from its letter or its unit
BOUNDARY = r"[,.:;)]|\b(?:and|where|let|\w{3,}ed(?! (?:in|on|by|to)\b))\b"  # before a name
ARTICLES = "the|an?|its|their|his|her"
PREPOSITIONS = "of|to|from|in|on|at|for|by|with|per|over|during|upon|across|among|into|through"
NEXT_DEFINITION = r" (?:where\b|and(?= \w+ ?$| \w+ (?:is|be|denotes?|represents?|the)\b|$))"
# What shows that some words are a piece of a sentence, and no noun with its adjectives.
NO_NAME = (
    rf"[\d(]|^(?:{PREPOSITIONS}|along|measured|recorded)\b|\b(?:{PREPOSITIONS}|{ARTICLES})$"
    r"|\b(?:line|that|is|are|was|were|has|have|different)\b|^variables?$"
)
YEARS = 200  # from an origin, on either side
LEAD_IN = r"\b(?:between|relating to) (?!.* and )|\b(?:regression|line) of |^on "
MOST_WORDS = 7  # in a variable's name


class Column(Struct, eq=False):
    header: str
    letter: str = ""
    unit: str = ""
    called: str = ""
    span: tuple[Decimal, Decimal] | None = None
    categories: tuple[str, ...] = ()
    term: str = ""  # as a printed equation has it, which may be its logarithm
    origin: int = 0  # the year that the text counts from
    coding: str = ""  # the term that counts from it, if the column holds the years themselves
    mark: str = ""  # what stands for it in a text
    names: str = ""  # a pattern for its mentions

    @property
    def name(self) -> str:
        """Its header, without its unit or its letter."""
        bare = re.sub(r"\s*[(\[][^()\[\]]*[)\]]|:$", "", self.header).strip(" :")
        return re.sub(rf"(?<=\w\w),? {re.escape(self.letter)}$", "", bare) if self.letter else bare

    @property
    def power(self) -> int:
        """Of ten, where it counts in thousands or the like."""
        return scale_in(self.unit or self.name.partition("/")[2])

    @property
    def units(self) -> str:
        """A pattern for what may follow one of its values."""
        written = (self.unit or self.name).lower()
        is_age = not self.unit and re.search(r"(?i)\bage\b", f"{self.name} {self.called}")
        said = f"{written} years" if is_age else written
        said = "inches" if said == "in" else said
        known = [u for u in UNITS if re.search(rf"(?<![a-z/])(?:{u})(?![a-z/])", said)]
        own = [re.escape(word) + "?" for word in re.findall(r"[a-z]{3,}s\b", written)]
        exact = [re.escape(self.unit.lower())] if self.unit and not self.power else []
        return "|".join([*exact, *known, *(each for each in own if not scale_in(each[:-1]))])

    @property
    def is_a_logarithm(self) -> bool:
        return self.term.startswith(("ln(", "log10("))

    def is_a_year(self, value: Decimal) -> bool:
        return bool(self.origin) and abs(value - self.origin) < YEARS

    def distance(self, value: Decimal) -> Decimal:
        """From its data, in widths of their range."""
        if self.span is None:
            return Decimal(0)
        low, high = self.span
        return max(low - value, value - high, Decimal(0)) / (high - low or 1)


def quoted_in_a_term(header: str) -> str:
    return header if header.isidentifier() else f"`{header}`"


def scale_in(text: str) -> int:
    pattern = r"(?i)(?<![a-z\d])(?:{})(?![a-z\d])"
    return next((p for each, p in SCALES.items() if re.search(pattern.format(each), text)), 0)


def normal(text: str) -> str:
    """With one spelling for each sign, and none of the characters that stand for columns."""
    text = re.sub(r"\\(?:hat|widehat) ?\{?y\}?|[yY][- ]hat|[yY]\u0302|Ŷ", "ŷ", text)
    text = re.sub(r"\\(?:bar|overline) ?\{?(\w)\}?|\b([xyXY])[- ]?bar\b", "\\1\\2\u0304", text)
    for name, sign in {"alpha": "α", "beta": "β", "rho": "ρ", "sigma": "σ", "sum": "Σ"}.items():
        text = re.sub(rf"\\{name}" if name == "sum" else rf"\\?\b{name}(?![a-z])", sign, text)
    text = re.sub(r"(?:(?<![\d.])(\d{1,9}) ?)?([¼½¾])", _as_a_decimal, text)
    text = unicodedata.normalize("NFKC", text.replace("º", "°").replace("ß", "β"))
    text = text.replace("ȳ", "y\u0304").replace("Ȳ", "Y\u0304")
    text = re.sub("(?<=[βb])\u0302", "", text)
    text = re.sub(r"(?<=\d) -(?=[a-z]{2})", "-", text)  # as in 2 -min
    text = re.sub(r"[Σ∑] ?(?:[xy]i\d?)+", lambda total: total[0].replace("i", ""), text)
    text = re.sub(r"(?<![^\W\d])([xyXYŷ]\d?)_?[it](?![a-zA-Z])", r"\1", text)  # a row's index
    text = re.sub(r"(?<=[A-Z]{3})i\b", "", text)  # as in WAGEi
    text = text.translate(str.maketrans("−–‐‑’‘“”∑·×", "----''\"\"Σ**"))
    return re.sub(rf"{MARK}|[{{}}¶]|\\[()]|(?<=[A-Za-zβ])_(?=\w{{1,2}}\b)|\^", "", text)


def _as_a_decimal(mixed: re.Match[str]) -> str:
    return str(int(mixed[1] or 0) + unicodedata.numeric(mixed[2]))


def describe(columns: Sequence[Column], story: str, cases: str) -> None:
    """Find each one's letter, unit and name in its header and in the story."""
    for place, column in enumerate(columns):
        column.mark, header = chr(FIRST_MARK + place), normal(column.header).strip(" :")
        lettered = rf"^({LETTER})(?:$| ?\()|[(,] ?({LETTER})\b(?![/%])|(?<=[\w)]) ([XYxy]\d?)$"
        column.unit = split_unit(re.sub(r"\) \(?[XYxy]\)?$", ")", column.header))[1]
        for match in re.finditer(lettered, header):
            if (letter := next(filter(None, match.groups()))) not in normal(column.unit).split():
                column.letter = column.letter or letter
        if column.name == column.letter or re.fullmatch("[a-z_]+", column.name):
            _find_its_name(column, story)
        name, _, unit = column.name.lower().rpartition(" in ")
        if name and is_a_unit(unit) and not column.unit:
            column.called, column.unit = in_a_sentence(column.name[: len(name)], story), unit
    _find_mentions(columns, cases)
    told = marked(story, columns, by_letter=False)
    for column in columns:
        column.letter = column.letter or _letter_in(told, column, [c.letter for c in columns])
        if not (column.unit or column.categories):
            column.unit = next(_units_in(told, column), "")
    _find_mentions(columns, cases)


def _find_its_name(column: Column, story: str) -> None:
    """As in "the diameter, d mm,", "years of schooling (school)" or "x = age (in years)"."""
    own = f"(?i:{column.name})" if column.name in ("x", "y") else re.escape(column.name)
    places = [rf",? \({own}\b,?"]
    if column.name == column.letter:
        places += [rf", {own}\b(?!'| (?:being|is|=))", rf" {own}(?= \(|, in )"]
    after = rf"(?<=[\w°]\w)(?:{'|'.join(places)})(?:,? ?\(?(?:in )?([^,.;()]{{1,24}}))?"
    defined = rf"\b{own} (?:is|=|be|being|denotes?|represents?|(?=the )) ?([a-z][^,.;=]{{3,60}})"
    if match := re.search(after, story):
        name = _phrase_at_the_end(story[max(0, match.start() - 90) : match.start()])
        units = [(match[1] or "").strip()]
    elif (match := re.search(defined, story)) and not re.match(r"\S+ ?=", story[match.start(1) :]):
        name, units = re.split(NEXT_DEFINITION, match[1])[0], []
    else:
        counted = re.search(rf"\b{own} (\w+)", story)
        column.unit = column.unit or (counted[1] if counted and is_a_unit(counted[1]) else "")
        return
    if (last := re.fullmatch(r"(.*?),? ?(\(?\b(?:measured )?in |\()([^()]+)\)?", name)) and (
        is_a_unit(last[3]) or (last[2] == "(" and re.fullmatch(ANY_SHORT, last[3]))
    ):
        name, column.unit = last[1], column.unit or last[3]
    column.unit = column.unit or next(filter(is_a_unit, units), "")
    name = re.split(LEAD_IN, name)[-1]
    name = re.split(r" for (?:an?|each) ", name)[0].strip()
    is_a_name = len(name.split()) <= MOST_WORDS and not re.search(NO_NAME, name)
    column.called = name if is_a_name and not is_a_unit(name) else ""


def _phrase_at_the_end(text: str) -> str:
    *_, start = (None, *re.finditer(BOUNDARY, text))
    words = text[start.end() if start else 0 :]
    articles = re.finditer(rf"(?i)(?:^ ?|\b(?!(?:{PREPOSITIONS}) )\w+ )({ARTICLES}) ", words)
    for article in reversed([*articles]):
        return ("the " if article[1].lower() == "the" else "") + words[article.end() :]
    is_whole = start and start[0] != "."
    return words.strip() if is_whole else words.rpartition(" ")[2]


def is_a_unit(text: str) -> bool:
    word = "|".join([*(f"(?:{unit})s?" for unit in UNITS), *SCALES, LINKS])
    apart = r"[ /]|(?<![a-z])|(?![a-z])"  # or else "was" is watts, a and seconds
    is_made_of_units = re.fullmatch(rf"(?i)(?:(?:{word})(?:{apart})){{1,4}}", text)
    return bool(is_made_of_units) and not re.fullmatch(LINKS, text)


def _letter_in(told: str, column: Column, taken: list[str]) -> str:
    near = column.mark + NEAR
    lettered = (
        rf"{near}(?:,? \(|, | as |,? (?=[xy]\b))({LETTER})(?=[,).]"
        r"| (?!\w+ed\b))(?<!\b[aAI])(?!\)? ?= ?\d)"
    )
    defined = (
        r"\b([xyXY]\d?) (?:(?:=|is|be|denotes?|represents?) "
        rf"|(?=the ))(?:(?!and\b){WORD} ){{0,5}}?{column.mark}"
    )
    match = re.search(defined, told) or re.search(lettered, told)
    letter = match[1] if match else ""
    return "" if letter in (*taken, "R2", "r2") or is_a_unit(letter) else letter


def _units_in(told: str, column: Column) -> Iterator[str]:
    """What follows each mention of it, as far as that is a unit."""
    opening = rf",? \((?:{LETTER}, )?(?:measured )?(?:in )?|,? in |, {LETTER} "
    words = r"(?:[^,.;()]|,(?=000)){1,30}"
    for match in re.finditer(rf"{column.mark}{NEAR}(?:{opening})({words})", told):
        if told[match.start(1) - 1] == "(" and re.fullmatch(ANY_SHORT, match[1]):
            yield match[1]
        starts = (" ".join(match[1].split()[:count]) for count in (4, 3, 2, 1))
        yield from (
            s for s in starts if is_a_unit(s) and not s.endswith((" a", "of", "per", "square"))
        )


def _stem(word: str) -> str:
    stem = re.sub("(?:ing|ed|es|s|ion|al|e|y|ly)$", "", word)
    return rf"{stem}[a-z]{{0,7}}" if len(stem) > 3 else rf"{word.removesuffix('s')}(?:s|e?d)?"


def _is_distinctive(name: str) -> bool:
    """More than a letter, and more than the words of a question, such as "slope"."""
    return bool(name[1:] and concepts_in(name)[1].strip())


def _find_mentions(columns: Sequence[Column], cases: str) -> None:
    """A column goes by its whole name, and by any word of it that no other column has."""

    def stems(text: str) -> set[str]:
        words = re.findall("[a-z]{3,}", re.sub("(?<=[a-z])(?=[A-Z])", " ", normal(text)).lower())
        usual = {*SMALL.split(), *COMMON.split()}
        own = (w for w in words if w not in usual and w.removesuffix("s") not in usual)
        return {_stem(word) for word in own if _is_distinctive(word)}

    named = {c: stems(c.name) | (stems(c.called) - stems(cases)) for c in columns}
    counts = Counter(stem for each in named.values() for stem in each)
    for column, own in named.items():
        wholes = {
            normal(each).lower().removeprefix("the ") for each in (column.name, column.called)
        }
        names = [re.escape(each) for each in wholes if _is_distinctive(each)]
        names += sorted(stem for stem in own if counts[stem] == 1)
        column.names = "|".join(sorted(names, key=len, reverse=True))


def marked(text: str, columns: Sequence[Column], by_letter: bool = True) -> str:
    """With a column's mark for each mention of it. A run of mentions is one."""
    phrased = (column for column in columns if _is_distinctive(column.name.lower()))
    for column in sorted(phrased, key=lambda each: -len(each.name)):
        text = re.sub(rf"(?i)(?<![a-z]){re.escape(column.name)}(?![a-z\d])", column.mark, text)
    for column in columns:
        if column.names:
            text = re.sub(rf"(?i)(?<![a-z])(?:{column.names})(?![a-z\d])", column.mark, text)
        if by_letter and (letter := column.letter):
            case = "(?i:{})" if letter[0] in "xyXY" else "{}"
            is_a_word = letter in "aAI"
            alone = r"(?= ?=)" if is_a_word else r"(?![\w\u0304]|[- ](?:int|test|stat|val|axis))"
            text = re.sub(
                rf"(?<![\w'°Σ/(]){case.format(letter)}{alone}|(?<=\(){letter}(?=\))",
                column.mark,
                text,
            )
    return re.sub(rf"({MARK})(?:[ ,(]{{1,3}}(?:of )?\1\)?)+", r"\1", text)
