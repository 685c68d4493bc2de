"""The numbers in a sentence: what each is, and which variable it is a value of."""

import re
from decimal import Decimal

from msgspec import Struct

from stepsolver.homework.columns import MARK, SCALES, UNITS, Column, marked, scale_in
from stepsolver.homework.figures import DIGITS, number_of, with_thousands_joined
from stepsolver.homework.labels import NUMBERS, count_of

MONEY = r"[$£€₹]|Rs\.? ?"
SIGNED = rf"[-+]? ?(?:{MONEY})?(?:{DIGITS})"
NUMBER = (
    rf"(?<![\w.])(?P<sign>(?<!\d )-)?(?P<money>{MONEY})? ?(?<![a-zA-Z\dβ])(?P<digits>{DIGITS})"
    r"(?!\d|st\b|nd\b|rd\b|th\b)"
)
SCALE = "|".join(each.partition("|")[0] for each in SCALES)
ANY_UNIT = "|".join(UNITS)
ALIKE = (
    r"s|sec\w*|min\w*|h|hrs?|hours?|days?|weeks?|months?|years?",
    r"[mck]?m|\w*met(?:re|er)s?|miles?|f(?:ee|oo)?t|inch\w*",
    r"[mk]?g|\w*grams?|lbs?|oz|ounces?|ton\w*",
    r"dollars?|euros?|cents?|pence",
)
PERCENT = rf"({DIGITS}) ?(?:%|per ?cent)"
LEVELS = (
    rf"{PERCENT}(?=(?: and \d+ ?%)? ?\)?(?: two-sided| one-sided)? (?:level|significan|confiden"
    r"|predict|interval"
    r"|[cp]\.?i\b|sure|certain|chance|limits|bounds|sig\b))",
    r"(?:α|level(?: of \w+)?|confidence(?: coefficient)?|significance)(?: ?[=:] ?| of | is | at "
    rf"| \(| )(?:α ?= ?)?(?:{PERCENT}|(0?\.[0129]\d{{0,3}})\b)",
    r"(0?\.\d{1,4})(?= (?:level|significance))",
    r"\b(?:a|at) ?= ?(0?\.(?:01|05|10))\b",  # where the copy has lost an α
    r"(?<=\bat )(?:the )?(10|5|1|2\.5) ?%(?=[,.?]|$| whether| if| that)",
)
PLACES = (
    rf"(?i)(\d|{'|'.join(NUMBERS[1:7])})[- ]?(?:(dec\w*(?: places?)?|d\.?p\b)|sig\w*\.? fig\w*"
    r"|s\.?f\b)"
)
PART = (
    r"(?i)(?:\b(?:parts?|questions?|exercises?|problems?) ?|\bq)\(?(\d{1,3}|[a-z]"
    r"|[ivx]{1,4})\b\)?(?: ?\((\w{1,4})\))?|(?<=in )\(([a-z]|[ivx]{1,4})\)"
)
PARAMETER = (
    rf"(?:(?:[βρ]|\bb(?=\d|[ij]\b))_?(?:\d\d?|[ij]\b|{MARK}|\({MARK}\))?"
    r"|\b(?:slope|gradient|coefficient|intercept|correlation)\b)"
)
COMPARISONS = {
    "!=": r"≠|!=|<>|=/=|differ\w*(?: significantly)? from|not equal to|other than",
    ">": r">|greater than|more than|exceeds?|above|larger than|higher than",
    "<": r"<|less than|below|smaller than|lower than",
    "=": r"=|≤|≥|equals?(?: to)?|is|of|be",
}
CLAIM = rf"{PARAMETER}[^.,;?\d=<>≠]{{0,80}}?({'|'.join(COMPARISONS.values())}) ?({SIGNED})"
STATED = (
    rf"(?i)(?:\b(?:r ?2?|r-?sq\w*|s|ser|n|p-value|p)|determination) ?(?:=|≈|is|of|was) ?{SIGNED}%?"
    rf"|(?:[ŷy]|{MARK}) ?= ?{SIGNED} ?\w? ?[-+] ?[\d.]+ ?\w?"
)
# Numbers that are no value of any variable.
ASIDES = (
    rf"\d'\d+\"|(?:Σ ?\w+|\bS[a-zS]\w{{1,2}}) ?= ?{SIGNED}",
    r"(?i)\b(?:equations?|tables?|figures?|problems?|exercises?|models?|examples?) ?\(?(?:[A-Z]\.)?"
    r"\d+\.\d+\)?(?:(?:,| and) \(?\d+\.\d+\)?)*",
    r"(?<=times )in 1 [a-z]+",
    r"(?<=years since )\d{4}|(?<=years after )\d{4}|\d{4}(?= as (?:the )?origin)",
    r"\b[bβ] ?\(\d\)|(?i:\bsize (?:of )?\d+\b(?![.,]\d)(?= to\b| from|[,.]| is| was))",
    rf"\b(?:[Ft]|χ2?)(?:crit\w*)? ?\([\d., ;]+\)(?: ?= ?{SIGNED})?",
    rf"= ?{SIGNED} ?(?:[(*] ?[\d.]+\)?)? ?[-+] ?[\d.]+ ?(?:[(*] ?[\d.]+\)?)? ?[=≈] ?{SIGNED}",
    rf"(?i)\b(?:rang|vari)(?:e[sd]?|ing) (?:from|between) {SIGNED}[^\d.]{{0,12}} (?:to"
    rf"|and) {SIGNED}",
)
RESIDUAL = (
    rf"(?i)residual(?: for(?: (?!wh|with|that)[\w-]+){{1,4}})? (?:of|is|was|=|equals?) ({SIGNED})"
)
SHOWN = rf"(?i)(?<=is|be| =) (?:about |approximately )?{SIGNED}(?=[^\d]*(?:correct|to|$))"
MORE, FEWER = (
    r"more|extra|additional|f[au]rther|older|longer|higher|larger|heavier|increase|rise",
    r"fewer|less|younger|shorter|lower|decrease|reduction|drop|fall",
)
SINCE = rf" (?:years?|{MARK}) (?:since|after)\b"
FAR = 100  # widths of a column's range
ORDINALS = re.findall(r"\w+", "first second third fourth fifth sixth seventh eighth ninth tenth")
COUNTED = (
    r"(?i) (?:\w+ )?(?:reason|thing|way|sentence|example|variable|factor|standard dev|sds?\b|word)"
)
OF_A_CHANGE = (
    r"(?i)(?:how much|how many|what)\b.*\b(?:change|increase|decrease|rise|fall|drop|go up|go down)"
    r"|estimate the (?:increase|decrease|change)"
)
LINK = (
    r"(?:'s)?(?: (?!(?:at|for|in|on|if|when|with|after|from|and|an?)\b)[a-z]+)?(?: (?:is|was|were"
    r"|are|of|be|being|equals?|equal to|reads?|exactly|about|only|just|set|reaches|will|to|:))*"
)


class Cast(Struct):
    """A homework's variables, and what its rows are."""

    columns: list[Column]
    cases: str = ""
    names: list[str] = []  # of the rows
    counter: str = ""  # the header of a column that numbers them, such as Car


class Amounts(Struct):
    rest: str = ""  # the sentence, with a tag for each of them
    values: list[tuple[Column | None, Decimal]] = []  # with no column, its owner is not said
    steps: list[tuple[Column | None, Decimal]] = []
    levels: list[Decimal] = []
    claims: list[tuple[str, Decimal]] = []
    residuals: list[Decimal] = []
    rows: list[str] = []  # by their numbers
    parts: list[str] = []  # that it refers to
    places: dict[str, int] = {}
    is_odd: bool = False  # it has a number in a unit that is no variable's


def amounts_in(sentence: str, cast: Cast) -> Amounts:
    """Each kind of number is taken out in turn. Those that are left are values or steps."""
    found = Amounts()

    def take(pattern: str, tag: str = "") -> list[re.Match[str]]:
        matches = [*re.finditer(pattern, found.rest)]
        if matches:
            found.rest = re.sub(pattern, tag or _without_figures, found.rest)
        return matches

    found.rest = re.sub(
        r"(?i)(?<=from |than |l to |d is )zero\b", "0", with_thousands_joined(sentence)
    )
    numbered = (name for name in cast.names if name in sentence and re.match(r"[A-Za-z].*\d", name))
    for count, word in enumerate(("tenth", "hundredth", "thousandth"), start=1):
        found.rest = re.sub(rf"the nearest {word}\b(?! of)", f"{count} decimals", found.rest)
    for pattern in (*ASIDES, *map(re.escape, numbered)):
        take(pattern)
    found.parts = ["".join(filter(None, m.groups())) for m in take(PART, "<part>")]
    found.places = {"decimals" if m[2] else "figures": count_of(m[1]) for m in take(PLACES, " ")}
    found.levels = [_level(m) for pattern in LEVELS for m in take(f"(?i){pattern}", "<level>")]
    found.rest = marked(found.rest, cast.columns)
    nouns = map(re.escape, filter(None, (cast.cases[:-1] or "case", cast.counter)))
    row = (
        rf"(?i)\b(?:observation|row|{'|'.join(nouns)}) #?(\d{{1,4}})\b"
        rf"(?![.,]\d|[- ]?(?:{ANY_UNIT}|{MARK})(?![a-z]))"
    )
    found.rows = [m[1] for m in take(row)]
    ordinal = rf"(?i)\b({'|'.join(ORDINALS)}) (?:observation|row|case)\b"
    found.rows += (str(ORDINALS.index(m[1].lower()) + 1) for m in take(ordinal))
    if re.match(r"(?i)(show|verify|confirm) that (?!.*(when|if|at|with) [^.]*\d\D*$)", found.rest):
        take(SHOWN)
    found.residuals = [_signed(m[1]) for m in take(RESIDUAL)]
    take(STATED)
    found.claims = [(_sign(m[1]), _signed(m[2])) for m in take(CLAIM)]
    counts = (
        rf"(?i)(?<!the )(?<!these )(?<!that )(?!one (?!{MORE}))\b({'|'.join(NUMBERS[1:])})"
        rf"(?=[- ](?:(?:{MORE}|{FEWER}) )?(?:(?:{ANY_UNIT})\b|{MARK}|{SCALE}))"
    )
    text = re.sub(counts, lambda m: str(count_of(m[1])), found.rest)
    found.rest = re.sub(NUMBER, lambda match: _placed(match, cast, found), text)
    if re.search(OF_A_CHANGE, found.rest) and not found.steps and not found.values[2:]:
        _as_a_step(found)
    return found


def _without_figures(match: re.Match[str]) -> str:
    return re.sub(rf"(?<![\wβ])(?:{DIGITS})", "<n>", match[0])


def _as_a_step(found: Amounts) -> None:
    """In a question about a change, one value is its size, and two are its ends."""
    if found.values[1:] and re.search("from.*to", found.rest):
        (owner, start), (_, end) = found.values
        found.steps, found.values = [(owner, end - start)], []
    elif found.values[1:] and "compared" in found.rest:
        (owner, end), (_, start) = found.values
        found.steps, found.values = [(owner, end - start)], []
    elif len(found.values) == 1:
        found.steps, found.values = found.values, []
    found.rest += " <step>" * bool(found.steps)


def _signed(text: str) -> Decimal:
    return number_of(re.sub(MONEY, "", text))


def _sign(words: str) -> str:
    return next(sign for sign, each in COMPARISONS.items() if re.fullmatch(each, words))


def _level(match: re.Match[str]) -> Decimal:
    figure = number_of(next(filter(None, match.groups())))
    return figure if re.search("%|cent", match[0]) else figure * 100


def _placed(match: re.Match[str], cast: Cast, found: Amounts) -> str:
    """Note a number as a value or a step of its variable. Returns its tag."""
    before, after = match.string[: match.start()][-80:].rstrip(), match.string[match.end() :][:80]
    value, money = number_of((match["sign"] or "") + match["digits"]), match["money"] or ""
    power = 0
    if scale := re.match(rf"(?i) ?({SCALE}|k\b)", after):
        power, after = scale_in(scale[1]) or 3, after[scale.end() :]
    if _is_no_amount(before, after, cast.cases):
        return " <n>"
    owner = _owner(before, money, after, cast)
    is_bare = not (money or power or "," in match["digits"])
    if is_bare and (timed := _as_a_time(value, before, after, cast.columns)):
        found.values.append(timed)
        return " <n>"
    if power and not owner:
        owner = next((column for column in cast.columns if column.power == power), None)
    written = re.match(rf"(?i)[- ]?(?:{ANY_UNIT})(?![a-z/])", after)
    if unit := written[0].strip(" -") if written else money:
        is_near = bool(owner and owner.span and owner.distance(value) < 1)
        owners = _measured_in(unit, owner, cast.columns, before.endswith("="), is_near)
        if not owners:
            found.is_odd = True
            return " <n>"
        owner = None if owners[1:] else owners[0]
    if power:
        value = _scaled(value, power, [owner] if owner else cast.columns)
    direction = _direction(before, after)
    if owner:
        value = as_tabulated(value, owner, is_scaled=bool(power), is_step=bool(direction))
    if direction:
        found.steps.append((owner, -value if direction < 0 else value))
        return " <step>"
    if not re.match(COUNTED, after):
        found.values.append((owner, value))
    return " <n>"


def _as_a_time(
    value: Decimal, before: str, after: str, columns: list[Column]
) -> tuple[Column, Decimal] | None:
    """A year or a count of years from the origin, in whichever form the column holds."""
    for x in (column for column in columns if column.origin):
        if x.is_a_year(value) and re.search(r"(?i)\b(?:in|for|by|years?|of|and)$", before):
            return x, value if x.coding else value - x.origin
        is_counted = re.search(rf"(?:\b[xt]|{x.mark}) ?=$", before) or re.match(SINCE, after)
        if x.coding and is_counted and not x.is_a_year(value):
            return x, value + x.origin
    return None


def _is_no_amount(before: str, after: str, cases: str) -> bool:
    """As in "table 2", or "12 students"."""
    is_led = re.search(
        r"(?i)\b(all|these|other|sample of|table|figure|chapter|section|page)$", before
    )
    is_of_cases = cases and re.match(rf" (?:\w+ )?{re.escape(cases)}\b", after)
    is_a_value = re.match(rf"(?i)[- ](?:{MARK}|{ANY_UNIT})(?![a-z])", after)
    return bool((is_led and after[:1] != "-") or (is_of_cases and not is_a_value))


def _measured_in(
    unit: str, owner: Column | None, columns: list[Column], is_stated: bool, is_near: bool
) -> list[Column]:
    """Those that a number in this unit may belong to. `owner` is the one that the words suggest."""
    if owner and (not owner.units or _is_in(owner, unit)):
        return [owner]
    if owner and not owner.unit and is_near:
        return [owner]  # an age in weeks, where years were only presumed
    if owner and is_stated:
        return []
    if any(_is_in(column, unit) for column in columns):
        return columns
    return [] if _is_another_scale(unit, columns) else [c for c in columns if not c.units]


def _direction(before: str, after: str) -> int:
    """1 if the number is a rise, -1 if it is a fall, and 0 if it is no change."""
    noun = rf"[- ]?(?:(?:{ANY_UNIT}|{MARK}|units?|percentage points?)[- ]){{0,2}}"
    change = re.match(rf"(?i){noun}(?:({MORE}|added)|({FEWER}))\b", after) or re.search(
        rf"(?i)\b(?:({MORE}|another|each|every|per|rais|goes up|grow)|({FEWER}|cut|reduce))(?:e"
        rf"|e?s|e?d|ing)?(?:(?: [\w{MARK[1:-1]}]+){{0,3}} by| of| in {MARK} of)?$",
        before,
    )
    if not change:
        return 0
    return -1 if change[2] else 1


def as_tabulated(
    value: Decimal, owner: Column, is_scaled: bool = False, is_step: bool = False
) -> Decimal:
    """$25,000 is 25, in a column that counts in thousands."""
    if owner.power:
        plain = value.scaleb(-owner.power)
        is_in_full = owner.distance(plain) < owner.distance(value)
        if is_step:  # or else it would be wider than all of the data
            is_in_full = plain >= 1 or bool(owner.span and value > 2 * owner.span[1])
        if is_scaled or is_in_full or (owner.span is None and plain >= 1):
            value = plain
    if not is_step and owner.distance(value) > FAR and not owner.distance(value / 1000):
        return value / 1000  # the table counts in thousands without saying so
    return value


def _scaled(value: Decimal, power: int, columns: list[Column]) -> Decimal:
    """A column may count in thousands without saying so, and then its range shows it."""
    known = [each for each in columns if each.span and not each.power]
    is_plain = any(c.distance(value) < 2 < c.distance(value.scaleb(power)) for c in known)
    return value if is_plain and not any(c.power for c in columns) else value.scaleb(power)


def _is_another_scale(unit: str, columns: list[Column]) -> bool:
    """As minutes are, where a column is in hours."""
    kinds = (each for each in ALIKE if re.fullmatch(f"(?i){each}", unit))
    return any(
        re.search(rf"(?i)\b(?:{kind})\b", c.unit or c.name) for kind in kinds for c in columns
    )


def _is_in(column: Column, unit: str, after: str = "") -> bool:
    """Whether that is its unit, or its unit starts the words after a number."""
    return bool(column.units) and bool(
        re.fullmatch(f"(?i){column.units}", unit.strip())
        or re.match(rf"(?i)[- ]?(?:{column.units})(?![a-z/])", after)
    )


def _owner(before: str, money: str, after: str, cast: Cast) -> Column | None:
    """By the surest sign: an equals sign, a unit, the name after it, and then the name before."""
    by_mark = {column.mark: column for column in cast.columns}
    if stated := re.search(rf"({MARK})\)? ?=$", before):
        return by_mark[stated[1]]
    in_the_unit = [column for column in cast.columns if _is_in(column, money, after)]
    measure = re.match(rf"(?i)[- ]?(?:{ANY_UNIT}) (?:of|in)(?: \w+)? ({MARK})", after)
    if measure and not by_mark[measure[1]].units:
        return by_mark[measure[1]]
    if len(in_the_unit) == 1:
        return in_the_unit[0]
    unit = rf"(?:[- ]?(?:{ANY_UNIT}))?"
    whose = rf"(?:the |his |her |their )?({MARK})"
    named = (
        re.match(rf"(?i){unit} (?:in|on|of) {whose}", after)
        or re.match(rf"(?i){unit}[- ](?:(?:{MORE}|{FEWER}) )?({MARK})", after)
        or re.search(rf"(?i)(?<!what )({MARK})\)?{LINK}(?: by)?$", before)
        or re.match(rf"(?i){unit}(?: \w+)? (?:in|on|of|for) {whose}", after)
    )
    return by_mark[named[1]] if named else None
