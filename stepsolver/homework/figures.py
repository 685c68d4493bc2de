"""The summary figures, the printed line or the computer output that stand in for data."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

from stepsolver.errors import DataError
from stepsolver.homework.columns import MARK, Column, is_a_unit, marked, normal
from stepsolver.homework.roles import counted

DIGITS = r"(?:\d{1,3}(?:,\d{3}){1,5}(?!\d)|\d{1,20})(?:\.\d{1,20})?|\.\d{1,20}"
NUMBER = rf"-? ?(?:{DIGITS})"
# A PDF may space them after a comma too. A longer run of figures is a list.
SPACED_THOUSANDS = r"(?<![\w.,])(?<!\d )(?:\d{1,3}|\d\d? \d{3}|(?<=n = )\d,) \d{3}(?![ ,]?\d)"
IS = r" ?(?:=|≈|:|is|was|of|are|to be) ?(?:about )?[$£€₹]?"
NO_PLACE = r"(?<!\bat)(?<!\b[io]n)(?<!\bfor)(?<!\bfrom)"  # as in "temperature at 18 stations"
MOST_BETWEEN = 100  # characters, from an equation to the end of its standard errors
NO_CASES = "predictors|variables|questions|levels|factors|terms|coefficients|parts|places"
EXCERPT = r"(?i)\b(?:below are|here are|first|last) \w+ \w+"  # which counts only the rows shown
MULTIPLE = r"(thousand|million|billion)\b"
MEAN, SPREAD = r"(?i:means?|averages?)|M", r"(?i:standard deviations?|s\.?d\.?|std?\.? ?dev\.?)"
SQUARES = r"sum of squares(?: \(\w+\))?"
# X and Y stand for the variables' letters.
NAMED = {
    "n": r"(?i:(?<!log )(?<!ln )\bn|observations|sample size)",
    "sum_x": "Σ ?X",
    "sum_y": "Σ ?Y",
    "sum_xx": "Σ ?X2",
    "sum_yy": "Σ ?Y2",
    "sum_xy": "Σ ?(?:XY|YX)",
    "sxx": r"\bS{1,2}XX|\bSSX|Σ ?\(X ?- ?X\u0304\)2",
    "syy": rf"\bSS?YY|\bSSY|\bSST|\bTSS|(?i:total {SQUARES})|Σ ?\(Y ?- ?Y\u0304\)2",
    "sxy": r"\bS{1,2}(?:XY|YX)|\bSP|Σ ?\(X ?- ?X\u0304\) ?\(Y ?- ?Y\u0304\)",
    "ss_residual": rf"(?i:(?:error|residual) {SQUARES}|\bSS ?\(?(?:err|res)\w*\)?)|\bSSE",
    "ss_regression": rf"(?i:(?:regression|explained) {SQUARES}|\bSS ?\(?reg\w*\)?)",
    "mean_x": rf"(?<!-)(?<!- )X\u0304|\bMX|(?:{MEAN}) (?:of )?X",
    "mean_y": rf"(?<!-)(?<!- )Y\u0304|\bMY|(?:{MEAN}) (?:of )?Y",
    "sx": rf"\b(?:s|σ|SD) ?X|(?:{SPREAD}) of X",
    "sy": rf"\b(?:s|σ|SD) ?Y|(?:{SPREAD}) of Y",
    "r": r"\br|(?i:correlation(?: coefficient)?(?: between [^.=]{1,60}?)?)",
    "r_squared": r"(?i:(?<!adj )(?<!adjusted )\br ?-?(?:2|sq(?:uared?)?)|determination)",
    "residual_sd": (
        r"\b[sS]e?|\bSER|(?i:residual standard error|standard error of (?:the )?estimate"
        r"|standard deviation of (?:the )?residuals|residual standard deviation)"
    ),
    "slope": r"\bbYX|\b(?i:slope|gradient)(?: of (?:the )?(?:[\w-]+ ){0,3}line)?",
    "intercept": r"(?i:intercept)",
    "inverse_slope": r"\bbXY",
    "se_slope": r"(?i:standard error of the slope|\bSE ?\(?b1?\)?|\bsb1?)",
}
NAME = r"(?:ln|log) ?\(\w+\)|(?:ln|log) [A-Za-z]\w*|[A-Za-z]\w*(?: [a-z]+(?=[ a-z]*\)))*"
TERM = rf"([-+]) ?({DIGITS}) ?(?:\*|x(?= [A-Z]))? ?(?:\(({NAME})\)|({NAME}))"
LEFT = (
    r"(?:(?i:predicted|estimated) )?\(?(ŷ|(?:ln|log) ?\(?\w+"
    r"|[A-Za-z]\w*(?: [a-z]+)?)\)?(?:[- ]hat)?"
)
PRINTED = rf"{LEFT} ?= ?({NUMBER})((?: ?{TERM})++)(?![\w(]| ?[-+*] ?[\d.]| ?\* ?\w)"
TURNED = rf"{LEFT} ?= ?({NUMBER}) ?\*? ?([A-Za-z]\w*) ?([-+] ?(?:{DIGITS}))(?![\w(])"
BENEATH = {"p": r"p[- ]?values?", "t": r"t[- ](?:stat|ratio|value)\w*"}  # in place of errors
BRACKETS = r"(?:parenthes|bracket)\w+"
SIDE = r"(?:[-+]? ?[\d.]*[xyXY]\b|[-+]? ?\d[\d.]*\b)(?: ?[-+] ?(?:[\d.]*[xyXY]\b|\d[\d.]*\b)){0,2}"


Terms = dict[str, dict[str, Decimal]]  # any of coef, se and t for each, after the intercept, ""


def number_of(text: str) -> Decimal:
    return Decimal(re.sub("[ ,]", "", text))


def with_thousands_joined(prose: str) -> str:
    return re.sub(SPACED_THOUSANDS, lambda number: re.sub("[ ,]", "", number[0]), prose)


def printed_equation(story: str) -> tuple[str, Terms]:
    """What it predicts, and its terms with any figures beneath them."""
    if match := re.search(PRINTED, story):
        y, terms = match[1], {"": {"coef": number_of(match[2])}}
        found, after = re.findall(TERM, match[3]), story[match.end() :][:MOST_BETWEEN]
        row = re.search(rf"(?:\({NUMBER}\)\s*){{{len(found) + 1}}}(?!\()", after)
        # Economists, who print errors beneath, mean ln by log.
        log = "log10" if re.search(r"base[- ](?:10|ten)\b", story) else "ln" if row else ""
        for sign, size, *names in found:
            name = _term_called("".join(names), log)
            is_a_square = name.endswith("2") and name[:-1] in terms
            terms[f"{name[:-1]}^2" if is_a_square else name] = {"coef": number_of(sign + size)}
        if row and (beneath := _kind_of(row, story)) != "p":
            figures = map(number_of, re.findall(NUMBER, row[0]))
            for own, figure in zip(terms.values(), figures, strict=False):
                # Some authors print t without its sign.
                own[beneath] = figure.copy_sign(own["coef"]) if beneath == "t" else figure
        if re.match("ln|log", y):
            return _term_called(y, log), terms
    elif match := re.search(TURNED, story):
        y = match[1]
        terms = {"": {"coef": number_of(match[4])}, match[3]: {"coef": number_of(match[2])}}
    else:
        return "", {}
    y = y.removesuffix(" d")  # a wide hat, as it is copied from a PDF
    words = [word for word in y.split() if word.lower() not in ("is", "line", "equation", "model")]
    is_phrase = re.match(r"(?i)predicted|estimated", match[0]) and words[-1:] != ["ŷ"]
    return (" ".join(words) if is_phrase else words[-1].replace("ŷ", "y")), terms


def _kind_of(row: re.Match[str], story: str) -> str:
    """Of the figures in brackets: se, t or p, by their label or else by the story."""
    if label := re.search(
        r"(?i)\b(s\.?e|t|p)\b(?:[- ]\w+)?\.? ?[=:] ?$", row.string[: row.start()]
    ):
        return label[1].lower().replace(".", "")
    for kind, words in BENEATH.items():
        if re.search(
            rf"(?i)\b{words} (?:\w+ ){{0,4}}{BRACKETS}|{BRACKETS} (?:\w+ ){{0,6}}{words}", story
        ):
            return kind
    return "t" if "-" in row[0] else "se"


def _term_called(text: str, log: str) -> str:
    """`log` is the function that the text means by log. With none, that stays a plain name."""
    if not (match := re.fullmatch(r"(ln|log)[ (]+(\w+)\)?", text)):
        return text
    function = "ln" if match[1] == "ln" else log
    return f"{function}({match[2]})" if function else f"log {match[2]}"


def states_figures(story: str) -> bool:
    """Enough to pose a problem of its own."""
    return bool(re.search(rf"(?s){PRINTED}.*(?:R ?2|SER|\bn) ?=|(?:Σ ?\w+ ?=.*){{4}}", story))


def both_lines(story: str) -> list[str]:
    lines = [each.strip() for each in re.findall(rf"(?<![\w.]){SIDE} ?= ?{SIDE}", story)]
    found = [each.lower() for each in lines if {"x", "y"} <= {*each.lower()}]
    return found if len(found) == 2 else []


def of_terms(terms: Terms, is_line: bool) -> dict[str, Any]:
    def named(name: str, own: dict[str, Decimal]) -> dict[str, Any]:
        return {
            key: own[kind] for key, kind in ((name, "coef"), (f"se_{name}", "se")) if kind in own
        }

    constant, *others = terms.values()
    given = named("intercept", constant)
    if is_line:
        return given | named("slope", others[0])
    for kind in ("coef", "se", "t"):
        if column := {name: own[kind] for name, own in terms.items() if name and kind in own}:
            given[kind] = column
    return given


def letters_in(story: str) -> list[str]:
    """Of the variables that the sums are of, in their order."""
    sums = re.findall(r"Σ ?([A-Za-z])\b|\bS([a-z]{2}) ?=", story)
    letters = list(dict.fromkeys("".join(a or b for a, b in sums)))
    return letters if len(letters) == 2 and {*map(str.lower, letters)} != {"x", "y"} else ["x", "y"]


def names_in(story: str) -> tuple[str, str] | None:
    """x and y, as in "the regression of temperature on shade"."""
    name = r"(?:the |an? |their |its )?([A-Za-z][\w'-]*(?: (?!from|on\b|is\b)[a-z][\w'-]*){0,3}?)"
    end = r"(?=[.,:;(?]| \(| (?:is|was|are|for|in|measured|using|gave|gives|and)\b)"
    verb = r"(?:regression(?: line)? of|regress(?:ed|ing)?|predict(?:ing|s)?)"
    match = re.search(
        rf"{verb} {name}(?: \([^()]*\))? (?:on|from|using|based on) {name}{end}", story
    )
    pair = re.search(
        rf"(?:correlation|relationship|association) between {name}"
        rf"(?: (?:measured )?in \w+)? and {name}{end}",
        story,
    )
    return (match[2], match[1]) if match else (pair[1], pair[2]) if pair else None


def named_figures(story: str, x: Column, y: Column) -> dict[str, Decimal]:
    """Each figure that the story states once, or always the same."""
    story = with_thousands_joined(story)
    story = re.sub(r"(?<=of squares),? (?:is )?SS[ER](?= ?=)", "", story)  # books swap the two
    letters = {"X": x.letter or "x", "Y": y.letter or "y"}
    found: dict[str, set[Decimal]] = {}
    for key, name in NAMED.items():
        pattern = re.sub("[XY]", lambda each: f"(?i:{letters[each[0]]})", name)
        for figure, percent in re.findall(rf"(?:{pattern})\)?,?{IS}({NUMBER})( ?%)?", story):
            is_share = percent and key == "r_squared"
            found.setdefault(key, set()).add(number_of(figure).scaleb(-2 if is_share else 0))
    if re.search(r"(?i)econometric|explained sum of squares \(SSE", story):
        found.pop("ss_residual", None)  # there SSE may be the explained sum
    for key, value in _described(story, x, y):
        found.setdefault(key, {value})
    given = {key: values.pop() for key, values in found.items() if len(values) == 1}
    for own, column in (("x", x), ("y", y)):
        for key in given.keys() & {f"mean_{own}", f"s{own}"}:
            is_money = re.search(rf"[$£€₹]{given[key]:,}(?![.,]?\d| {MULTIPLE})", story)
            if is_money and given[key] >= 10**column.power:
                given[key] = given[key].scaleb(-column.power)
        if (mean := given.get(f"mean_{own}")) and (spread := given.get(f"s{own}")):
            _check_alike(mean, spread, story)
    return given


def _check_alike(mean: Decimal, spread: Decimal, story: str) -> None:
    said = (re.search(rf"\b{re.escape(str(each))} {MULTIPLE}", story) for each in (mean, spread))
    first, second = (match[1] if match else "" for match in said)
    if first and first != second:
        raise DataError(
            f"The mean {mean} is in {first}s, and its standard deviation {spread} may not be. "
            "Write both in the same way."
        )


def errors_named(story: str, terms: Sequence[str]) -> dict[str, Decimal]:
    """As in "sβ2 = .312", or "the standard error of the coefficient of x2 is 0.419"."""
    found = {}
    for place, term in enumerate(terms, start=1):
        number = term[1:] if re.fullmatch(r"[xX]\d", term) else place
        names = (
            rf"\b(?:s|se|SE) ?\(?[βb]{number}\)?"
            rf"|standard error (?:of|for) (?:the )?(?:coefficient (?:of|on|for) )?{re.escape(term)}"
        )
        if match := re.search(rf"(?:{names}){IS}({DIGITS})", story):
            found[term] = number_of(match[1])
    return found


def _described(story: str, x: Column, y: Column) -> Iterator[tuple[str, Decimal]]:
    """A mean, a deviation or a range belongs to the variable that was last mentioned."""
    told, whose = marked(story, [x, y]), {x.mark: "x", y.mark: "y"}
    between = rf"(?:(?!{SPREAD}|{MEAN}| from \d|residual|square[ds]? err)[^.\d=|]){{0,80}}?"
    for key, words in (("mean_{}", MEAN), ("s{}", SPREAD), ("sum_{}", r"(?i:total|sum)(?!\()")):
        for match in re.finditer(
            rf"(?<!residual )\b(?:{words})\b{between}(?:{IS}|{NO_PLACE} [$£€₹]?)({NUMBER})", told
        ):
            both = re.search(rf"({MARK}) and (?:\w+ )?({MARK})", match[0])
            second = re.match(rf"(?: \w+)? and [$£€₹]?({NUMBER})", told[match.end() :])
            if both and second:
                yield key.format(whose[both[1]]), number_of(match[1])
                yield key.format(whose[both[2]]), number_of(second[1])
            elif marks := re.findall(MARK, told[max(0, match.start() - 150) : match.end()]):
                yield key.format(whose[marks[-1]]), number_of(match[1])
                column, unit = x if marks[-1] == x.mark else y, told[match.end() :].split()[:1]
                column.unit = column.unit or next(
                    filter(is_a_unit, (u.strip(".,;") for u in unit)), ""
                )
    ends = (
        rf"(?:rang|vari)\w+ (?:from|between) \D?({NUMBER})[^\d.]{{0,12}} (?:to|and) \D?({NUMBER})"
    )
    for match in re.finditer(ends, told):
        if re.findall(MARK, told[max(0, match.start() - 80) : match.start()])[-1:] == [x.mark]:
            yield from (("min_x", number_of(match[1])), ("max_x", number_of(match[2])))


def tabulated(text: str) -> tuple[list[str], dict[str, list[Decimal]]]:
    """A small table of two variables' means and deviations, either way up, with their names."""
    lines = [re.split(r"\s*[\t|]\s*|  +", each.strip(" |\t")) for each in normal(text).splitlines()]
    lines = [cells for cells in lines if cells[1:] and re.search(r"\w", "".join(cells))]
    for head, first, second in zip(lines, lines[1:], lines[2:], strict=False):
        cells = [re.sub("^[$£€₹]", "", cell) for cell in (*first[-2:], *second[-2:])]
        if not all(re.fullmatch(NUMBER, cell) for cell in cells):
            continue
        a, b, c, d = map(number_of, cells)
        if re.search(MEAN, first[0]) and re.search(SPREAD, second[0]):
            return head[-2:], {"mean_{}": [a, b], "s{}": [c, d]}
        if re.search(MEAN, head[-2]) and re.search(SPREAD, head[-1]):
            return [first[0], second[0]], {"mean_{}": [a, c], "s{}": [b, d]}
    return [], {}


def sample_of(story: str, columns: Sequence[Column]) -> tuple[int, str] | None:
    """How many rows there were, and what they are, if the story counts only one kind of thing."""
    units = " ".join(column.unit for column in columns).split()
    counts = {
        n: noun
        for n, noun in counted(re.sub(EXCERPT, "", re.sub(PRINTED, "", story)))
        if not (is_a_unit(noun) or noun in units or re.fullmatch(NO_CASES, noun))
    }
    if sampled := re.search(r"(?i)sample of (?:n ?= ?)?(\d{1,3}(?:,\d{3})+|\d{1,6})\b", story):
        size = int(number_of(sampled[1]))
        return size, dict(counted(story)).get(size, "")
    if len(counts) == 2 and len(nouns := {*counts.values()}) == 1:
        noun, second = nouns.pop(), [*counts][1]  # as in 250 male workers and 280 female workers
        return (sum(counts), noun) if f"{noun} and {second} " in story else None
    return counts.popitem() if len(counts) == 1 else None
