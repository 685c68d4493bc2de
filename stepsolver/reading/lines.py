"""Two regression lines in any linear form, as in 5x - y = 22, and which of them is which."""

import re
from collections.abc import Sequence
from decimal import Context, Decimal
from fractions import Fraction
from math import lcm

from stepsolver import limits
from stepsolver.engine.formula import Constant, Formula, calculate
from stepsolver.engine.numbers import Number
from stepsolver.engine.rounding import in_full
from stepsolver.errors import DataError, OptionError
from stepsolver.problem.dataset import StatedLine, Summary
from stepsolver.reading.arithmetic import Arithmetic
from stepsolver.support.grammar import listing, quoted

Linear = tuple[Fraction, Fraction, Fraction]  # so many x, so many y, and a number


class _Parser(Arithmetic[Linear]):
    def __init__(self, text: str, names: Sequence[str]) -> None:
        super().__init__(text)
        self.names = names

    def named(self) -> Linear | None:
        for place, name in sorted(
            [*enumerate(self.names), *enumerate("xy")], key=lambda n: -len(n[1])
        ):
            if self.match(rf"(?i){re.escape(name)}(?![^\W\d])"):
                return Fraction(place == 0), Fraction(place == 1), Fraction(0)
        return None

    def number(self, digits: str) -> Linear:
        return Fraction(0), Fraction(0), Fraction(digits)

    def raised(self, base: Linear, exponent: Linear) -> Linear:
        raise DataError("a line has no powers")

    def combine(self, left: Linear, sign: str, right: Linear) -> Linear:
        if sign in "+-":
            x, y, c = (a + b if sign == "+" else a - b for a, b in zip(left, right, strict=True))
            return x, y, c
        if sign == "*" and not any(left[:2]):
            left, right = right, left
        if any(right[:2]) or (sign == "/" and not right[2]):
            raise DataError("it is not a straight line")
        x, y, c = (each * right[2] if sign == "*" else each / right[2] for each in left)
        return x, y, c


def _read(text: str, names: Sequence[str]) -> StatedLine:
    try:
        if text.count("=") != 1 or len(text) > limits.TERM_LENGTH:
            raise DataError("write one short equation, as in 5x - y = 22")
        parser = _Parser(text.replace("=", "-(") + ")", names)
        x, y, c = parser.sum()
        parser.finish()
        if not (x or y):
            raise DataError("there is no x or y")
    except DataError as error:
        raise OptionError(f"In the line {quoted(text)}, {error}.") from None
    is_decimal = all(in_full(Number(each)) is not None for each in (x, y, c))
    scale = 1 if is_decimal else lcm(x.denominator, y.denominator, c.denominator)
    return StatedLine(*(Decimal(f"{in_full(Number(each * scale)):f}") for each in (x, y, -c)))


def add_lines(summary: Summary, texts: Sequence[str]) -> None:
    """The slopes' product is r², so only one way round is possible."""
    if len(texts) != 2:
        raise OptionError("lines takes both regression lines.")
    first, second = (_read(text, [summary.x_names[0], summary.y_name]) for text in texts)
    rising, falling = first.x * second.y, first.y * second.x
    if rising == falling:
        raise OptionError("The two lines are parallel or the same, so they do not fix the means.")
    if rising * falling < 0:
        raise OptionError(
            "One line rises and the other falls, but two regression lines slope the same way."
        )
    is_swapped = abs(rising) > abs(falling)
    of_y, of_x = (second, first) if is_swapped else (first, second)
    summary.lines, summary.is_swapped = (first, second), is_swapped
    a, b, c, d, e, f = map(Constant, (*first, *second))
    found: dict[str, Formula] = {
        "slope": Constant(-of_y.x) / Constant(of_y.y),
        "intercept": Constant(of_y.constant) / Constant(of_y.y),
        "inverse_slope": Constant(-of_x.y) / Constant(of_x.x),
        "inverse_intercept": Constant(of_x.constant) / Constant(of_x.x),
        "mean_x": (c * e - f * b) / (a * e - d * b),
        "mean_y": (a * f - d * c) / (a * e - d * b),
    }
    if twice := [name for name in found if name in summary.figures]:
        raise OptionError(
            f"The lines fix {listing(twice)}, so leave that out of the given figures."
        )
    summary.formulas |= found
    summary.figures |= {name: calculate(each).as_decimal(Context()) for name, each in found.items()}
