"""Tukey's studentized range: its upper tail and its critical values, to about nine digits."""

from fractions import Fraction
from functools import lru_cache
from itertools import count
from math import erfc, exp, expm1, lgamma, log, log1p, pi, sqrt

from stepsolver.engine.numbers import NoValue, Number

NEGLIGIBLE = 1e-13  # a term's share of the sum so far
STEP, REACH = 0.2, 9  # along the normal scale
WIDEST = 53  # a range of normal values whose chance is below any float


def q_tail(groups: Number, df: Number, q: Number) -> Number:
    """The chance that the studentized range of so many means exceeds q."""
    return _result(_tail(*_degrees(groups, df), abs(float(q))))


def q_critical(groups: Number, df: Number, tail: Number) -> Number:
    if not 0 < tail.fraction < 1:
        raise NoValue
    return _result(_critical(*_degrees(groups, df), float(tail)))


def _degrees(groups: Number, df: Number) -> tuple[int, float]:
    if df.fraction < 1:
        raise NoValue
    return int(groups.fraction), float(df)


def _result(value: float) -> Number:
    return Number(
        Fraction(f"{min(value, 1e300):.10e}") if value > 1e-290 else Fraction(), exact=False
    )


def _range_tail(groups: int, width: float) -> float:
    """For standard normal values. Given the largest, z, not all the others lie within reach of it.

    The trapezium rule is as good as exact for a smooth integrand that dies away at both ends.
    """
    if width > WIDEST:
        return 0
    total, start = 0.0, max(-REACH + 1, width / 2 - REACH)
    for place in range(int((width / 2 + REACH - start) / STEP) + 1):
        z = start + place * STEP
        below, further = erfc(-z / sqrt(2)) / 2, erfc((width - z) / sqrt(2)) / 2
        escapes = -expm1((groups - 1) * log1p(-further / below)) if further < below else 1
        total += exp(-z * z / 2) * below ** (groups - 1) * escapes
    return groups * total * STEP / sqrt(2 * pi)


@lru_cache(maxsize=4096)
def _tail(groups: int, df: float, q: float) -> float:
    """The range's tail, averaged over the logarithm of s, outwards from where it peaks."""
    if not q:
        return 1
    constant = log(2) + df / 2 * (log(df / 2) - 1) - lgamma(df / 2)
    peak, step = -log1p(min(q, 1e150) ** 2 / (2 * df)) / 2, min(0.07, 0.3 / sqrt(df))
    total = 0.0
    for way in (1, -1):
        for place in count(0 if way > 0 else 1):
            u = peak + way * place * step
            term = exp(constant + df * (u - expm1(2 * u) / 2)) * _range_tail(groups, q * exp(u))
            total += term
            if term <= total * NEGLIGIBLE:
                break
    return min(1, total * step)


@lru_cache(maxsize=256)
def _critical(groups: int, df: float, tail: float) -> float:
    """By secants on the logarithms, where the tail is concave."""

    def miss(x: float) -> float:
        return log(max(_tail(groups, df, exp(x)), 1e-300) / tail)

    x, (last, before) = log(4.5), (log(4), miss(log(4)))
    while abs(x - last) > 1e-11 and (now := miss(x)) != before:
        x, last, before = x - max(-1, min(1, now * (x - last) / (now - before))), x, now
    return exp(x)
