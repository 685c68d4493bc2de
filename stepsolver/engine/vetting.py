"""Whether a formula that someone else wrote can be worked at once, and if not, why."""

from fractions import Fraction

from stepsolver.engine.formula import (
    Call,
    Exponential,
    Formula,
    Function,
    Power,
    Root,
    calculate,
    operands,
    with_operands,
)
from stepsolver.engine.ledger import Quantity
from stepsolver.engine.numbers import NoValue, Number
from stepsolver.engine.rounding import magnitude
from stepsolver.engine.steps import Undefined

MOST_BITS = 200_000  # of an exact value's two whole numbers
MOST_POWER_OF_TEN = 200
MOST_FREEDOM, LEAST_AREA = 10**7, Fraction(1, 10**15)


class TooLarge(ArithmeticError):
    """A value is too large, too small or too long."""


class HasNoValue(ArithmeticError):
    def __init__(self, reason: Undefined) -> None:
        self.reason = reason


def vetted(formula: Formula) -> Number:
    """Its exact value. Each operation is sized up before it is done."""
    if isinstance(formula, Quantity):
        if formula.exact is None:
            raise HasNoValue(formula.reason or Undefined.ZERO_DIVISOR)
        return formula.exact
    values = [vetted(each) for each in operands(formula)]
    if sum(map(_bits, values)) * _repeats(formula, values) > MOST_BITS:
        raise TooLarge
    if reason := _fault(formula, values):
        raise HasNoValue(reason)
    given = iter(values)
    try:
        value = calculate(with_operands(formula, [Hole()] * len(values)), lambda _: next(given))
    except NoValue:
        if isinstance(formula, Call):  # only exp and powers are left to fail
            raise TooLarge from None
        raise HasNoValue(Undefined.ZERO_DIVISOR) from None
    if abs(magnitude(value)) > MOST_POWER_OF_TEN:
        raise TooLarge
    return value


class Hole(Formula):
    """Stands for an operand that is already worked."""


def _bits(value: Number) -> int:
    return sum(each.bit_length() for each in value.fraction.as_integer_ratio())


def _repeats(formula: Formula, values: list[Number]) -> int:
    """How many times over an operation multiplies its operands."""
    if isinstance(formula, Exponential) and values[1].as_fraction().denominator == 1:
        return abs(int(values[1].as_fraction()))
    return formula.exponent if isinstance(formula, Power) else 1


def _fault(formula: Formula, numbers: list[Number]) -> Undefined | None:
    values = [each.as_fraction() for each in numbers]
    match formula:
        case Root() | Exponential() if values[0] < 0:
            return Undefined.NEGATIVE_ROOT
        case Exponential() if not values[0] and values[1] <= 0:
            return Undefined.ZERO_DIVISOR
        case Function("ln" | "log10") if values[0] <= 0:
            return Undefined.NO_LOGARITHM
    if type(formula) is not Call:
        return None
    *freedoms, area = values
    if not 0 < area < 1 or min(freedoms, default=1) < 1:
        return Undefined.OFF_THE_TABLE
    if not LEAST_AREA <= area <= 1 - LEAST_AREA or max(freedoms, default=1) > MOST_FREEDOM:
        raise TooLarge
    return None
