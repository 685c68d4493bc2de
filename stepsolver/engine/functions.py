"""Logarithms and powers: of one number, and quickly of a whole column."""

from collections.abc import Iterable
from decimal import Context, Decimal
from fractions import Fraction

from stepsolver.engine.formula import Constant, Exponential, Formula, Function
from stepsolver.engine.numbers import ONE, ZERO, NoValue, Number
from stepsolver.engine.rounding import UNLIMITED, magnitude

DIGITS = 50  # that are held of a value with no exact form
GUARD = 10  # further digits, for the errors that add up along a column
WORKING = Context(prec=DIGITS + 2 * GUARD)
LARGEST_EXPONENT = 690  # e to this power is about 1e300
TEN = Number.of(10)


def _inexact(value: Decimal) -> Number:
    return Number(Fraction(value), exact=False)


def _ln(value: Number) -> Number:
    if value.fraction <= 0:
        raise NoValue
    return _inexact(WORKING.ln(value.as_decimal(WORKING))) if value - ONE else ZERO


def _log10(value: Number) -> Number:
    if value == Number(Fraction(10) ** magnitude(value)):
        return Number.of(magnitude(value))
    return _ln(value) / _ln(TEN)


def _exp(value: Number) -> Number:
    if Number.of(LARGEST_EXPONENT) < abs(value):
        raise NoValue
    return _inexact(WORKING.exp(value.as_decimal(WORKING))) if value else ONE


def _power(base: Number, exponent: Number) -> Number:
    if not base and exponent.fraction > 0:
        return ZERO
    result = _exp(exponent * _ln(base))
    is_whole = base.is_rational and exponent.is_rational and exponent.fraction.denominator == 1
    return Number(base.fraction ** int(exponent.fraction)) if is_whole else result


def ln(argument: Formula) -> Formula:
    return Function("ln", _ln, (argument,))


def log10(argument: Formula) -> Formula:
    return Function("log10", _log10, (argument,))


def exp(argument: Formula) -> Formula:
    return Function("exp", _exp, (argument,))


def size(argument: Formula) -> Formula:
    return Function("abs", abs, (argument,))


def power(base: Formula | int, exponent: Formula) -> Formula:
    return Exponential(
        "^", _power, (Constant.of(base) if isinstance(base, int) else base, exponent)
    )


def logarithms(integers: Iterable[int], places: int, base_ten: bool) -> dict[int, int]:
    """Of each positive integer / 10**places, to DIGITS places.

    In rising order each is close to the last, and ln(b / a) = 2 atanh((b − a) / (b + a)) then needs
    only a few terms. That is some forty times as quick as Decimal's own logarithm.
    """
    bits, found = 200, {}
    unit = Fraction(10**DIGITS << bits) / (_ln(TEN).fraction if base_ten else 1)
    scale, half = round(unit), 1 << 2 * bits - 1
    last, total = 0, 0
    for value in sorted(set(integers)):
        if 8 * (value - last) > last:
            direct = WORKING.ln(UNLIMITED.scaleb(value, -places))
            total = round(Fraction(direct) * (1 << bits))
        else:
            term = (value - last << bits + 1) // (value + last)
            square, divisor = term * term >> bits + 2, 1
            while term:
                total += term // divisor
                term, divisor = term * square >> bits, divisor + 2
        found[last := value] = total * scale + half >> 2 * bits
    return found
