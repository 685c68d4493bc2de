"""Refusing summary figures that are impossible, or that plainly contradict each other."""

from collections.abc import Mapping
from decimal import Decimal

from stepsolver import limits
from stepsolver.engine.ledger import is_within
from stepsolver.engine.rounding import places_of
from stepsolver.errors import DataError
from stepsolver.model.summaries.figures import BOUNDS, work_apart
from stepsolver.model.summaries.rules import Plan, Rule, plan, sources
from stepsolver.support.grammar import listing

Values = Mapping[str, Decimal]
LEEWAY = 1.5  # times what the rounding of the figures could do, taken one at a time
COARSEST = Decimal("0.05")  # the most that a whole number is taken to have been rounded by
IMPOSSIBLE = {
    "r": "they give a correlation r outside -1 to 1",
    "r_squared": "they give an r squared outside 0 to 1",
    "sxx": "they make the sum of squares Sxx negative",
    "syy": "they make the sum of squares Syy negative",
}


def check_figures(figures: Values, rules: list[Rule]) -> None:
    _check_each(figures)
    steps = plan(figures, rules)
    values = work_apart(figures, steps)
    for role in (role for role in steps if role in BOUNDS):
        if values[role].defined and not is_within(values[role].number, BOUNDS[role]):
            fault = IMPOSSIBLE.get(role, f"they make {role} negative")
            raise DataError(f"These figures are impossible: {fault}. Check {_roots(role, steps)}.")
    if "sxx" in values and values["sxx"].defined and not values["sxx"].number:
        raise DataError("These figures make Sxx 0, so x is constant and no line fits.")
    r = values.get("r")
    if figures.get("n") == 2 and r and r.defined and abs(r.number.signed_square) != 1:
        raise DataError(
            "These figures are impossible: with n=2, r can only be 1 or -1, not "
            f"{float(r.number):.6g}."
        )
    for role in sorted(figures.keys() - {"n"}):
        _check_against_the_rest(role, figures, rules)


def _check_each(figures: Values) -> None:
    if "n" in figures and not (2 <= figures["n"] <= limits.ROWS and figures["n"] % 1 == 0):
        raise DataError(
            f"n={figures['n']} is impossible: n counts the rows, so it must be a whole number from "
            f"2 to {limits.ROWS:,}."
        )
    for role, value in figures.items():
        low, high = BOUNDS.get(role, (value, value))
        if role in ("sx", "sy") and value <= 0:
            raise DataError(
                f"{role}={value} is impossible: a standard deviation is never negative, and r "
                "exists only when both are above 0."
            )
        if value < low or (high is not None and value > high):
            must = "is never negative" if high is None else f"lies between {low} and {high}"
            raise DataError(f"{role}={value} is impossible: {role} {must}.")
    if ("min_x" in figures) != ("max_x" in figures):
        raise DataError("Give min_x and max_x together.")
    if "min_x" in figures and figures["min_x"] >= figures["max_x"]:
        raise DataError(
            f"These figures are impossible: min_x={figures['min_x']} must be below "
            f"max_x={figures['max_x']}."
        )
    roles = [role for role in ("r", "sxy", "slope", "inverse_slope") if figures.get(role)]
    signed = [f"{role}={figures[role]}" for role in roles]
    if len({figures[role] > 0 for role in roles}) > 1:
        raise DataError(f"These figures are impossible: {listing(signed)} must have the same sign.")


def _roots(role: str, steps: Plan) -> str:
    return listing(sorted(sources(role, steps) - {*steps}))


def _slack(value: Decimal) -> Decimal:
    """How far a figure may have been rounded."""
    half = Decimal("0.5").scaleb(-places_of(value))
    return half if places_of(value) > 0 or not value else min(half, abs(value) * COARSEST)


def _check_against_the_rest(role: str, figures: Values, rules: list[Rule]) -> None:
    rest = {name: value for name, value in figures.items() if name != role}
    if role not in (steps := plan(rest, rules)):
        return
    used = sources(role, steps)
    steps = {name: rule for name, rule in steps.items() if name in used or name == role}
    nudged = (
        rest | {name: rest[name] + sign * _slack(rest[name])}
        for name in used - {*steps, "n"}
        for sign in (1, -1)
    )
    centre, *others = results = [work_apart(each, steps)[role] for each in (rest, *nudged)]
    if not all(result.defined and abs(result.number.fraction) < 10**300 for result in results):
        return
    value = float(centre.number)
    reach = sum(abs(float(other.number) - value) for other in others) / 2
    if abs(value - float(figures[role])) > LEEWAY * (reach + float(_slack(figures[role]))):
        raise DataError(
            f"These figures contradict each other: {_roots(role, steps)} give {role}={value:.4g}, "
            f"not {figures[role]}. Check them, or leave one out."
        )
