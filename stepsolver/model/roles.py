"""What kind of thing a step is, as far as its role tells."""

import re
from fractions import Fraction

from stepsolver.engine.ledger import Bounds, Quantity

P_VALUES = "p|p_(value|above|below|of)(_.*)?"
RANGES: dict[str, Bounds] = {
    "r|spearman|partial|pair_r": (-1, 1),
    f"r_squared|multiple_r|{P_VALUES}": (0, 1),
    r"s[xy]|sxx|syy|ss(_.*)?|ms_.*|se|f|residual_(sd|variance)": (0, None),
}


OUTPUT = (
    r"(sum|mean)_(x\d*|y)+|s(x\d*|y){1,2}|group_(size|total|mean|squares|sd)|(sequential_)?ss"
    r"|r|pair_r|covariance|(inverse_)?(slope|intercept)|coef|se|inverse_x\d+x\d+|leverage"
    r"|ss_(total|regression|residual)|(adj_)?r_squared|residual_sd"
)


def _has_role(step: Quantity, pattern: str) -> bool:
    return bool(re.fullmatch(pattern, step.step.role))


def is_a_p_value(step: Quantity) -> bool:
    return _has_role(step, P_VALUES)


def is_a_share(step: Quantity) -> bool:
    """Whether it may be written as a percentage."""
    return _has_role(step, f"r|(adj_)?r_squared|{P_VALUES}")


def is_a_size(step: Quantity) -> bool:
    """Whether it is a critical value that is right with either sign."""
    return _has_role(step, "(?!f_|chi_|tukey_).*_critical")


def is_a_value_of_x(step: Quantity) -> bool:
    return _has_role(step, "solution|inverse_prediction|mean_x|sx")


def is_a_value_of_y(step: Quantity) -> bool:
    return _has_role(step, "prediction|[cp]i_(low|high)") and not step.step.term


def is_output(step: Quantity) -> bool:
    """Whether a calculator or a package prints it, from the data."""
    return _has_role(step, OUTPUT)


def bounds_of(step: Quantity) -> tuple[int | None, int | None]:
    """The least and the most that its meaning allows."""
    if step.step.role == "adj_r_squared":
        return None, 1
    by_role = (ends for roles, ends in RANGES.items() if _has_role(step, roles))
    return next(by_role, step.bounds or (None, None))


def can_be(step: Quantity, value: Fraction | float) -> bool:
    low, high = bounds_of(step)
    return (low is None or low <= value) and (high is None or value <= high)
