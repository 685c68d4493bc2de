"""The problem of a homework that has no data, but summary figures, a line or computer output."""

import re
from copy import copy
from decimal import Decimal
from typing import Any

from stepsolver import limits
from stepsolver.errors import DataError
from stepsolver.homework import coefficients, figures, output
from stepsolver.homework.columns import Column, describe, marked, normal
from stepsolver.homework.labels import NUMBERS, count_of
from stepsolver.homework.origin import count_from_its_origin
from stepsolver.homework.outline import Outline
from stepsolver.homework.problem import Problem, story_of, whole_text
from stepsolver.homework.roles import response_among
from stepsolver.support.option_names import option

SWITCH = (  # after a predictor's name
    r"(?i:\)?,? (?:is |be |= ?)?(?:an? )?(?:binary|dummy|indicator)"
    r"|(?: ?= ?[^=().]{1,40}\(| ?(?:=|is|equals)(?: coded(?: as)?)? ?)1 (?:if|for|when)\b"
    r"|: 0 ?[-=] ?[^=().]{1,30}, 1 ?[-=])"
)
PREDICTORS = (
    rf"(?i)\b(\d\d?|{'|'.join(NUMBERS[1:])}) (?:predictors?|regressors?|(?:independent"
    r"|explanatory|predictor) variables?)\b|\bk ?= ?(\d\d?)\b"
)
MULTIPLE = r"(?i)multiple (?:linear )?regression"
SIZE = r"\bn ?= ?(\d[\d,]*\d)\b|there (?:are|were) (\d[\d,]*\d) observations"
OTHER_SAMPLE = (
    r"(?i)(?:second|new|another|larger|smaller) (?:\w+ )?sample|instead|had been|\bif n\b"
)
OF_THE_FIT = r"(?i)\br ?-?(?:2|sq)|\br\b(?! output)|determination|correlation|varia(?:tion|bility)"
BESIDE_OUTPUT = ("n", "r_squared", "residual_sd", "min_x", "max_x")
OF_ANY_EQUATION = (
    "n",
    "r_squared",
    "residual_sd",
    "syy",
    "ss_residual",
    "ss_regression",
)  # and not only of a line


def of_figures(outline: Outline, text: str) -> Problem:
    stated = _Stated(outline, text)
    columns = [
        Column(re.sub(r"^(?:ln|log10|sqrt)\((.*)\)$", r"\1", each), term=each)
        for each in stated.headers()
    ]
    describe(columns, stated.story, "")
    y = stated.predicted(columns)
    xs = [each for each in columns if each is not y]
    if not xs[1:]:
        count_from_its_origin(xs[0], stated.wording)
    switches = stated.switches(columns, y)
    has_ratios = any("t" in own for name, own in stated.terms.items() if name)
    is_line = not (xs[1:] or switches or len(stated.terms) > 2 or has_ratios)
    given = stated.by_name(xs[0], y, is_line) | stated.in_tables(columns, y)
    given |= stated.equation(is_line)
    if not given.keys() - {"n", "min_x", "max_x"}:
        raise DataError(
            "No table of data was found in the text, and no summary figures that could be read. "
            "Paste the table in, write figures as in n = 12, Σx = 40 or r = 0.8, or name a file "
            f"with {option('data')}."
        )
    size, cases = figures.sample_of(stated.story, columns) or (stated.later_size(), "")
    given = ({"n": size} if size else {}) | given
    xs[0].span, y.span = _span(given, "x"), _span(given, "y")

    names = {"x": xs[0].term if is_line else "x", "y": y.term}
    settings: dict[str, Any] = {key: name for key, name in names.items() if name != key}
    if switches:
        settings["categorical"] = switches
    if xs[1:] and not stated.terms:
        settings["x"] = [each.header for each in xs]
    if coefficients.is_complete(text) and "n" in given and not output.anova_in(text):
        settings["prints"] = "output"
        if is_line and "r_squared" not in given and re.search(OF_THE_FIT, stated.wording):
            settings["blank"] = ["r_squared"]
    return Problem(settings | {"given": given}, xs, y, cases, int(given.get("n", 0)))


class _Stated:
    """What the text states in place of data."""

    def __init__(self, outline: Outline, text: str) -> None:
        self.text, self.wording = text, whole_text(outline)
        printed = coefficients.terms_in(text)
        self.is_output = bool(printed)
        if printed:
            output.check_is_least_squares(text)
        self.story = story_of(outline) if printed else _story_with_figures(outline)
        told = normal(text) if printed else self.story
        self.y_name, terms = figures.printed_equation(told)
        self.lines = [] if printed else figures.both_lines(self.story)
        self.terms = {} if self.lines else printed or terms
        self.tabled, self.moments = figures.tabulated(text)
        numbered = len({*re.findall(r"(?<!Σ)(?<!Σ )\b[xX]([1-9])\b", self.story)})
        self.x_count = int(
            output.anova_in(text).get("regression", {}).get("df")
            or _predictors_counted(self.story)
            or max(numbered, 1)
        )
        if self.x_count == 1 and not self.terms and re.search(MULTIPLE, self.story):
            raise DataError(
                'The text does not count its predictors. Add, say, "with 3 predictors".'
            )

    def headers(self) -> list[str]:
        """Of the variables, with the likeliest y last."""
        named = figures.names_in(self.wording)
        if self.terms:
            taken = {term.lower() for term in self.terms}
            other = next((name for name in reversed(named or ()) if name.lower() not in taken), "y")
            xs = [term for term in self.terms if term and "^" not in term]
            return [*xs, self.y_name or output.predicted_in(self.text) or other]
        if 1 < self.x_count < limits.COEFFICIENTS:
            return [*(f"x{k}" for k in range(1, self.x_count + 1)), named[1] if named else "y"]
        has_letters = re.search(r"Σ|\b[xyXY]\b", self.story)
        has_sums = has_letters and re.search("Σ|S[a-z]{2}", self.story)
        return self.tabled or (
            [*named] if named and not has_sums else figures.letters_in(self.story)
        )

    def predicted(self, columns: list[Column]) -> Column:
        if self.terms or self.x_count > 1:
            return columns[-1]
        return response_among(columns, marked(self.wording, columns)) or columns[-1]

    def by_name(self, x: Column, y: Column, is_line: bool) -> dict[str, Any]:
        given = figures.named_figures(self.story, x, y)
        if self.is_output:
            anywhere = figures.named_figures(normal(self.text), copy(x), copy(y))  # units stay
            given |= {key: value for key, value in anywhere.items() if key in BESIDE_OUTPUT}
        return {key: value for key, value in given.items() if key in OF_ANY_EQUATION or is_line}

    def later_size(self) -> int | None:
        """A part may be the first to say how many rows an equation came from."""
        sizes = {int(figures.number_of(a or b)) for a, b in re.findall(SIZE, self.wording)}
        is_plain = self.terms and len(sizes) == 1 and not re.search(OTHER_SAMPLE, self.wording)
        return sizes.pop() if is_plain else None

    def in_tables(self, columns: list[Column], y: Column) -> dict[str, Decimal]:
        fit = output.fit_in(self.text, len(self.terms))
        given = {"syy" if key == "ss_total" else key: value for key, value in fit.items()}
        for key, values in self.moments.items():
            for column, value in zip(columns, values, strict=True):
                given[key.format("y" if column is y else "x")] = value
        return given

    def switches(self, columns: list[Column], y: Column) -> list[str]:
        """The equation's predictors that are said to be 0 or 1."""
        told = marked(self.story, columns) if self.terms else ""
        return [x.header for x in columns if x is not y and re.search(x.mark + SWITCH, told)]

    def equation(self, is_line: bool) -> dict[str, Any]:
        if self.lines:
            return {"lines": self.lines}
        given = figures.of_terms(self.terms, is_line) if self.terms else {}
        errors = figures.errors_named(self.wording, [*given.get("coef", ())])
        return given | {"se": errors} if errors and not {"se", "t"} & given.keys() else given


def _predictors_counted(story: str) -> int:
    match = re.search(PREDICTORS, story)
    return count_of(match[1] or match[2]) if match else 0


def _story_with_figures(outline: Outline) -> str:
    """A part may be the first to give them."""
    story = story_of(outline)
    if figures.states_figures(story):
        return story
    later = [normal("\n".join([*each.intro, *each.text])) for each in outline.questions]
    stating = [*filter(figures.states_figures, later)]
    if not (stating or re.search(r"= ?-?[\d.]", story)):
        stating = [each for each in later if figures.printed_equation(each)[1]]
    return "\n".join([story, *stating[:1]])


def _span(given: dict[str, Any], own: str) -> tuple[Decimal, Decimal] | None:
    if f"min_{own}" in given:
        return given[f"min_{own}"], given[f"max_{own}"]
    mean, spread = given.get(f"mean_{own}"), given.get(f"s{own}")
    return (mean - 2 * spread, mean + 2 * spread) if mean is not None and spread else None
