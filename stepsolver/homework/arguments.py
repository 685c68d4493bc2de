"""The arguments of a question, as a request gives them. Each is found by its field's name."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from decimal import Decimal
from math import prod

from stepsolver.asks.cues import compiled
from stepsolver.asks.vocabulary import Concept, is_of_something_else
from stepsolver.errors import StepsolverError
from stepsolver.homework.amounts import as_tabulated
from stepsolver.homework.columns import MARK, Column
from stepsolver.homework.request import Point, Request, concepts_of, numbered_in, plain_words
from stepsolver.problem.dataset import Item
from stepsolver.questions.equation.find import QuantityName, key_of
from stepsolver.writing.sheet import Sheet

UP = (
    r"increas\w*|ris(?:e|es|ing)|go(?:es)? up|upwards?|higher|greater|more|larger|longer|bigger"
    r"|improv\w*|rais\w+|older|heavier|taller|boosts?"
)
DOWN = (
    r"decreas\w*|fall\w*|go(?:es)? down|downwards?|lowers?|less|fewer|smaller|shorter|reduc\w+"
    r"|declin\w+|drops?|younger|lighter|cooler|colder|cheaper"
)
NO_SIDE = r"faster|slower|better|worse|sooner|quicker|tends? to"
SYMBOL = (
    r"(?<![\w'(-])(?:Σ ?\w{1,3}|[xy]\u0304|σ2|S[A-Za-z]{1,3}|MS[A-Z]|[RT]SS|[bβ]\w{1,2}|[sσ][a-z]"
    r"|s2"
    r"|[rR]2?|[sb]|a(?= and b|[,.]|$))(?![\w'(-])"
)
A_OR_B = (  # as a coefficient's letter, and not as a word
    r"(?<=value of )[ab]\b|\ba(?= and b\b)|(?<=\ba and )b\b|(?<=of )[ab]\b(?! \w{4})"
    r"|\b[ab](?= found| tells| represents| means| stands)"
)
HELD = (
    r"(?i)\b(?:holding|keeping|controlling|adjusting|allowing|accounting|given|once|after"
    r"|already|(?:with|for|of|at) the same)\b[^,?]*|^with [^,]*(?:held|fixed|constant)"
)
EACH = (
    r"(?i)\b(each|all|both)(?: one)? (of the )?(\w+ ){0,2}(coef|slope|variable|predictor|param)"
    r"|coefficients|slopes|parameters|t.(?:statistics|tests|values)|\b(?:them|these values)\b"
    r"|(?:β|\bb)[ij]\b|individually"
)
POWERS = {
    1: r"(?:β|\bb)1\b|linear (?:term|coef)",
    2: r"(?:β|\bb)(?:2|11)\b|(?:quadratic|squared?|second.order) (?:term|coef|effect)|curvature",
    3: r"(?:β|\bb)3\b|cubic (?:term|coef)",
}
ALIASES = {
    **dict.fromkeys(("SSx", "SSX", "SSxx"), "sxx"),
    **dict.fromkeys(("SSy", "SSY", "SSyy"), "syy"),
    **dict.fromkeys(("SP", "SSxy"), "sxy"),
    **dict.fromkeys(("s", "se", "Se"), "residual_sd"),
    **dict.fromkeys(("s2", "σ2"), "residual_variance"),
    **dict.fromkeys(("b0", "β0"), "intercept"),
    **dict.fromkeys(("b1", "β1", "byx"), "slope"),
    "bxy": "inverse_slope",
    "RSS": "ss_residual",
    "TSS": "ss_total",
}
REWORDINGS = {
    r"(?i)^(?:using|given|from|use)\b.*?(?:,| to )": "",
    r"\bSS (?:for|of) ([XY])\b": r"SS\1",
    r"(?i)standard deviation of (?:b1?|the slope)\b": "standard error of the slope",
    r"(?i)explained and (?:the )?unexplained (\w+)": r"explained \1, unexplained \1",
}
NO_FIGURES = ("equation", "prediction", "decision")  # concepts that other questions answer


class Unsure(Exception):
    """The request has an argument that could be read in more than one way."""


def figure(value: Decimal) -> str:
    return f"{value.normalize():f}"


def _written(point: Point) -> str:
    texts = {c.header: v if isinstance(v, str) else figure(v) for c, v in point.items()}
    return ",".join(f"{h}={v}" for h, v in texts.items()) if len(texts) > 1 else texts.popitem()[1]


def level(request: Request, sheet: Sheet) -> list[str]:
    levels = next((each.levels for each in request.scopes if each.levels), [])
    return [
        f"{figure(each)}%" for each in dict.fromkeys(levels) if levels[1:] or each not in (5, 95)
    ]


def points(request: Request, sheet: Sheet) -> list[str]:
    return [*map(_written, request.points)]


def ys(request: Request, sheet: Sheet) -> list[str]:
    return [*map(figure, request.ys)]


def residual(request: Request, sheet: Sheet) -> list[str]:
    return [figure(each) for scope in request.scopes for each in scope.residuals][:1]


def row(request: Request, sheet: Sheet) -> list[str]:
    """By its point, its name, or its place."""
    if request.points:
        return [f"at {each}" for each in points(request, sheet)]
    labels = sheet.dataset.spare_text if sheet.dataset else []
    words = request.words.partition(" ")[2]
    names = (pair for each in labels for pair in each.by_number.items())
    named = [str(n) for n, name in names if re.search(rf"\b{re.escape(name)}\b", words)]
    return named or request.said.rows


def _variables(request: Request) -> list[Column]:
    """Those that are asked about, and not those that are only held fixed."""
    xs, rest = request.problem.xs, request.said.rest
    marks = re.findall(MARK, re.sub(HELD, "", rest))
    numbered = numbered_in(xs, rest)
    stepped = [x for x, _ in request.said.steps if x and x in xs and x.mark in marks]
    named = [x for mark in dict.fromkeys(marks) for x in xs if x.mark == mark]
    coded = [x for x in xs if x.categories and re.search("indicator|dummy", rest)]
    carried = [x for x in request.subjects if x in xs]
    told = (x for each in request.around for x in xs if x.mark in re.sub(HELD, "", each.rest))
    tested = (x for each in request.around if each.claims for x in numbered_in(xs, each.rest))
    return numbered or stepped or named or coded or carried or [*dict.fromkeys([*tested] or told)]


def coefficient(request: Request, sheet: Sheet) -> list[str]:
    meant = {*request.concepts, *(_key(word, sheet) for word in re.findall(A_OR_B, request.words))}
    found = ["intercept"] if "intercept" in meant or re.search(r"(β|\bb)0", request.words) else []
    is_with_x = re.search(rf"and (?:\w+ )?{MARK}", request.said.rest) and "coefficient" in meant
    if found and not ("slope" in meant or "β1" in request.words or is_with_x):
        return found
    if not sheet.model.terms[1:]:
        return ["slope", *found]
    if request.problem.has_interaction:
        raise Unsure
    if sheet.is_curved_in(sheet.model.variables[0]):
        return [*found, *_of_a_polynomial(request, sheet)]
    if request.categories:
        return [*found, *_of_categories(request, sheet)]
    variables, is_each = _variables(request), re.search(EACH, request.words)
    is_named = request.named or request.subjects or re.search(r"(β|\bb)\d", request.words)
    if not variables or (is_each and not is_named):
        return [f"`{term.label}`" for term in sheet.model.terms] if is_each else found
    if variables[1:] and not (is_each or re.search(r"(?:β\d|\bb\d) and (?:β|b)\d", request.words)):
        raise Unsure
    return [*found, *(f"`{each.header}`" for each in variables)]


def _of_a_polynomial(request: Request, sheet: Sheet) -> list[str]:
    """By its power. A square's coefficient may be written β11."""
    powers = {
        power for power, words in POWERS.items() if re.search(words, request.words, re.IGNORECASE)
    }
    if len(powers) != 1 or max(powers) > len(sheet.model.terms):
        raise Unsure
    return [f"`{sheet.model.terms[powers.pop() - 1].label}`"]


def _of_categories(request: Request, sheet: Sheet) -> list[str]:
    """A difference between two categories is a coefficient only if one is the baseline."""
    sources = sheet.model.sources
    others = [
        f"`{column.header}={category}`"
        for column, category in request.categories
        if isinstance(item := sources.get(column.header), Item)
        if category != item.categories[item.baseline]
    ]
    if others[1:] and re.search("differ|compar|than", request.words):
        raise Unsure
    return others


def one_variable(request: Request, sheet: Sheet) -> list[str]:
    if request.problem.has_interaction and re.search("interact|depend", request.words):
        return [f"`{sheet.model.variables[-1].name}`"]
    return [f"`{each.header}`" for each in _variables(request) if sheet.model.terms[1:]]


def variables(request: Request, sheet: Sheet) -> list[str]:
    return [", ".join(found)] if (found := one_variable(request, sheet)) else []


def plotted(request: Request, sheet: Sheet) -> list[str]:
    against = re.split(r"(?i)against|versus|vs\b", request.said.rest)[1:]
    return [f"`{x.header}`" for x in request.problem.xs if against and x.mark in against[0]]


def step(request: Request, sheet: Sheet) -> list[str]:
    steps = next((each.steps for each in request.scopes if each.steps), [])
    if any(each.is_odd for each in request.scopes[:2]):
        raise Unsure
    if "intercept" in request.concepts and "slope" not in request.concepts:
        return []
    x, *others = request.problem.xs
    steps = [(own, by if own or others else as_tabulated(by, x, is_step=True)) for own, by in steps]
    sizes = [figure(size) for owner, size in steps if owner is not request.problem.y and size != 1]
    if sizes and any(x.is_a_logarithm for x in _variables(request) or request.problem.xs):
        return [f"{size}%" for size in sizes if re.search(f"{size} ?(%|per ?cent)", request.words)]
    return sizes


def claim(request: Request, sheet: Sheet) -> list[str]:
    """From the hypotheses where they are written out, and otherwise from the words."""
    claims = [each for scope in request.scopes for each in scope.claims]
    claims = claims or [*_rates(request)]
    if len(values := {value for _, value in claims} or {Decimal(0)}) > 1:
        raise Unsure
    signs = {sign for sign, _ in claims} - {"="}
    value = values.pop()
    sign = signs.pop() if len(signs) == 1 else _side_of(value, request)
    return [] if sign == "!=" and not value else [f"{sign} {figure(value)}"]


def _rates(request: Request) -> Iterator[tuple[str, Decimal]]:
    """A slope in words, as in "it rises by more than 0.5 for each minute"."""
    for said in request.scopes[:3]:
        numbers = [
            value for _, value in (*said.values, *said.steps) if value != 1 or not said.values[1:]
        ]
        words = plain_words(said, request.problem)
        if not any(numbers):
            continue
        if (
            numbers[1:]
            or not compiled(r"{each}|\bper\b").search(words)
            or re.search(rf"(?:{DOWN})(?! than)|los[es]|at (least|most)", words)
        ):
            raise Unsure
        yield ">" if "more than" in words else "<" if "less than" in words else "=", numbers[0]


def _side_of(value: Decimal, request: Request) -> str:
    """Against a stated figure, only a plain "higher" or "lower" says which side."""
    if not value:
        return _side(request)
    above = re.search(r"higher|greater|larger|exceeds?|more than|too low|underst", request.words)
    below = re.search(r"lower|smaller|less|too high|overst", request.words)
    if ((above or below) and (value < 0 or (above and below))) or re.search(NO_SIDE, request.words):
        raise Unsure
    return ">" if above else "<" if below else "!="


def _side(request: Request) -> str:
    told = [each.rest.lower() for each in request.scopes]
    if any(re.search(r"two[- ](tailed|sided)|either direction", each) for each in told):
        return "!="
    is_claimed = (
        r"claim|belie|suspect|think|hypothes|whether|expect|evidence|alternative|wonder|tells"
        r"|says|argue|assert|suggest"
    )
    for text in (told[0], *(each for each in told[1:] if re.search(is_claimed, each))):
        stated = {*re.findall(r"\b(positive|negative|inverse)(?:ly)?\b", text)}
        stated |= {"positive"} if re.search(r"\bagreement\b|\bagree\W*$", text) else set()
        signs = [1 if up else -1 for up, _ in re.findall(rf"\b(?:({UP})|({DOWN}))\b", text)]
        if len(stated) == 1:
            return ">" if "positive" in stated else "<"
        if stated or signs[2:] or (len(signs) < 2 and re.search(NO_SIDE, text)):
            raise Unsure
        if signs:
            return ">" if prod(signs) > 0 else "<"
    if any(re.search(r"one[- ](tailed|sided)", each) for each in told):
        raise Unsure
    return "!="


def contrast(request: Request, sheet: Sheet) -> list[str]:
    names = [
        f"`{x.header}`" for x in request.problem.xs if any(x.mark in s.rest for s in request.scopes)
    ]
    names = one_variable(request, sheet) or names
    return [" != ".join(names)] if len(names) == 2 and _side(request) == "!=" else []


def pair(request: Request, sheet: Sheet) -> list[str]:
    names = [f"`{category}`" for _, category in request.categories]
    return [" and ".join(names)] if "pair" in request.tags else []


def plausible(request: Request, sheet: Sheet) -> list[str]:
    is_asked = re.search(r"plausible|believable|consistent|contain|include", request.story)
    return [figure(v) for each in request.scopes for _, v in each.claims][:1] if is_asked else []


def _key(word: str, sheet: Sheet) -> str:
    """The step key of a symbol, or nothing."""
    with suppress(StepsolverError):
        return key_of(sheet, ALIASES.get(word, word.replace(" ", "")))
    return ""


def quantities(request: Request, sheet: Sheet) -> list[str]:
    words = _what_is_sought(request.words)
    found = [*_by_symbol(words, request, sheet), *_by_name(words, request, sheet)]
    if not found and re.search(r"\b(it|its value)\W*$", request.words):
        found = [name for name in request.concepts if _key(name, sheet)]
    once = {_key(each, sheet): each for each in reversed(found)}  # as it is first spelt
    return [", ".join(reversed(once.values()))] if found else []


def _what_is_sought(words: str) -> str:
    """Without what it is to be found from, and with each figure under its usual name."""
    means = r"(?i)\b(?:(?<!the )given|using|where|in the form|when)\b(?<!^using)(?<!^given)"
    words = re.split(means, words)[0]
    for wording, usual in REWORDINGS.items():
        words = re.sub(wording, usual, words)
    return words


def _by_symbol(words: str, request: Request, sheet: Sheet) -> Iterator[str]:
    letters = {column.letter for column in request.problem.columns}
    for word in re.findall(SYMBOL, words.partition(" ")[2]):
        if word not in letters and (key := _key(word, sheet)):
            yield word if word.startswith("S") and word not in ALIASES else key


def _by_name(words: str, request: Request, sheet: Sheet) -> Iterator[str]:
    is_of_a_test = compiled("{test}").search(
        f"{request.story} {request.gist}".replace("test stat", "")
    )
    for item in re.split(r",| and ", words):
        concepts = [
            each for each in concepts_of(item) if each.roles and each.name not in NO_FIGURES
        ]
        if is_of_a_test and any(each.rank <= 3 or each.name == "df" for each in concepts):
            continue  # the test gives it, and "of the slope" only says whose it is
        is_placed = re.search("(?i)error|resid|within|test", item)
        is_vague = re.search(r"\bSe\b|freedom", item) and not is_placed
        if concepts and not (is_vague or is_of_something_else(item.lower())):
            yield from _keys_of(min(concepts, key=lambda each: each.rank), request, sheet)


def _keys_of(concept: Concept, request: Request, sheet: Sheet) -> Iterator[str]:
    keys = QuantityName().samples(sheet)
    if concept.name in ("mean", "sd"):
        own = {"y" if each is request.problem.y else "x" for each in request.named} or {"x", "y"}
        is_plain = not (request.points or request.ys or compiled("{change}").search(request.gist))
        yield from (k for k in keys if re.fullmatch(concept.roles, k) and k[-1] in own and is_plain)
    elif concept.name in ("se", "t", "p", "slope", "coefficient"):
        if concept.name != "coefficient" or sheet.model.terms[1:]:
            role = "coef" if concept.rank >= 5 else concept.name
            for name in coefficient(request, sheet):
                yield _key(f"{role}:{name.strip('`')}", sheet)
    elif len(found := [key for key in keys if re.fullmatch(concept.roles, key)]) == 1:
        yield found[0]


FINDERS: dict[str, Callable[[Request, Sheet], list[str]]] = {
    "level": level,
    "at": points,
    "y": ys,
    "observed": ys,
    "residual": residual,
    "row": row,
    "coefficient": coefficient,
    "name": one_variable,
    "variable": one_variable,
    "variables": variables,
    "x": plotted,
    "step": step,
    "claim": claim,
    "contrast": contrast,
    "pair": pair,
    "value": plausible,
    "names": quantities,
}
