"""Whole columns of numbers, exact and fast.

Data are integers over a shared denominator. A computed column is a polynomial in the data, so
one cell costs one row, and a total follows from sums of products that are each found once.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache, cached_property, lru_cache, partial, reduce
from itertools import compress, repeat
from math import gcd, lcm, prod
from operator import add, and_, mul

from msgspec import Struct

from stepsolver.engine.numbers import NOISE, ONE, NoValue, Number
from stepsolver.engine.patterns import MOST_MASKS, Patterns
from stepsolver.engine.rounding import UNLIMITED, Precision

BINARY_DIGITS = bytes.maketrans(b"\0\1", b"01")
FEWEST_MASKS = 8  # for which one pass over the rows is quicker than a pass for each


class Series(Struct, eq=False, dict=True):
    """Each value is integers[row] / 10**places. A column of 0s and 1s is held as bytes."""

    integers: Sequence[int]
    places: int = 0
    written_places: Sequence[int] | None = None  # for each row, where they differ from `places`
    exact: bool = True  # or else each value is cut short, as a logarithm must be
    totals: dict[Monomial, int] = {}

    def __len__(self) -> int:
        return len(self.integers)

    @property
    def is_indicator(self) -> bool:
        return isinstance(self.integers, bytes)

    @cached_property
    def bits(self) -> int:
        """An indicator as one long integer, so that `&` finds the rows that two of them share."""
        return int(bytes(self.integers).translate(BINARY_DIGITS), 2)

    def at(self, row: int) -> Number:
        return Number(Fraction(self.integers[row], 10**self.places), exact=self.exact)

    @cached_property
    def largest(self) -> int:
        return max(map(abs, self.integers))

    def written(self, row: int) -> Decimal:
        """The value with the digits it came with."""
        places = self.written_places[row] if self.written_places else self.places
        return UNLIMITED.scaleb(self.integers[row] // 10 ** (self.places - places), -places)

    def rounded(self, precision: Precision) -> Series:
        """Inexact values as each would be written by hand, with one more place for a tie."""
        if self.exact:
            return self

        @cache
        def unit_for(digits: int) -> int:
            size = Number(Fraction(10) ** (digits - 1 - self.places))
            return int(10 ** max(0, self.places - precision.usual_places(size)))

        def by_hand(size: int) -> int:
            unit = unit_for(len(str(size)))
            below, rest = divmod(size, unit)
            if abs(2 * rest - unit) * NOISE.denominator < size:
                return below * unit + unit // 2
            return (below + (2 * rest > unit)) * unit

        values = [by_hand(value) if value > 0 else -by_hand(-value) for value in self.integers]
        return Series(values, self.places).tidied()

    def tidied(self) -> Series:
        """Without the zeros that end every value."""
        common, zeros = gcd(*self.integers) if self.exact else 1, 0
        while zeros < self.places and common % 10 ** (zeros + 1) == 0:
            zeros += 1
        scale = 10**zeros
        return Series([v // scale for v in self.integers], self.places - zeros) if zeros else self

    def __mul__(self, other: Series) -> Series:
        values = list(map(mul, self.integers, other.integers))
        if self.is_indicator and other.is_indicator:
            return Series(bytes(values))
        return Series(values, self.places + other.places, exact=self.exact and other.exact)


Monomial = tuple[Series, ...]


def _products(factors: Iterable[Iterable[int]]) -> Iterable[int]:
    return reduce(partial(map, mul), factors)


def _total(monomial: Monomial) -> int:
    """Σ of the product of the series' integers."""
    known = monomial[0].totals
    if monomial not in known:
        masks = [series for series in monomial if series.is_indicator]
        values = [series.integers for series in monomial if not series.is_indicator]
        if not masks:
            known[monomial] = sum(_products(values))
        elif not values:
            known[monomial] = reduce(and_, (mask.bits for mask in masks)).bit_count()
        else:
            known[monomial] = sum(compress(_products(values), _products(m.integers for m in masks)))
    return known[monomial]


def _monomial(factors: Iterable[Series]) -> Monomial:
    return tuple(sorted(factors, key=id))


@lru_cache(maxsize=1)
def _patterns(masks: Monomial) -> Patterns:
    return Patterns([bytes(mask.integers) for mask in masks])


def total_within_masks(columns: Sequence[Series], values: Series) -> None:
    """Among many masks, find all their totals of the values ahead, in one pass over the rows."""
    masks = _monomial({series for series in columns if series.is_indicator})
    if FEWEST_MASKS <= len(masks) <= MOST_MASKS:
        for mask, total in zip(masks, _patterns(masks).totals(values.integers), strict=True):
            monomial = _monomial((mask, values))
            monomial[0].totals[monomial] = total


def _add_rows(
    terms: Iterable[tuple[Sequence[Iterable[int]], int]], start: Iterable[int]
) -> list[int]:
    for factors, weight in terms:
        start = map(add, start, map(mul, repeat(weight), _products(factors)))
    return list(start)


class Polynomial(Struct, eq=False, dict=True):
    """A column as scale × Σ weight × (product of series' integers) / divisor.

    Whole weights over one divisor are far quicker than fractions. Only the scale may be a root.
    """

    terms: dict[Monomial, int]
    divisor: int = 1
    scale: Number = ONE
    exact: bool = True

    @staticmethod
    def of(value: Number | Series) -> Polynomial:
        if isinstance(value, Series):
            return Polynomial({(value,): 1}, 10**value.places, exact=value.exact)
        if value.is_root:
            return Polynomial({(): 1}, scale=value)
        top, bottom = value.fraction.as_integer_ratio()
        return Polynomial({(): top}, bottom, exact=value.exact)

    def _terms_over(self, divisor: int) -> dict[Monomial, int]:
        more = divisor // self.divisor
        return {m: w * more for m, w in self.terms.items()} if more > 1 else self.terms.copy()

    def __add__(self, other: Polynomial) -> Polynomial:
        assert self.scale is ONE and other.scale is ONE
        divisor = lcm(self.divisor, other.divisor)
        terms = self._terms_over(divisor)
        for monomial, weight in other._terms_over(divisor).items():
            terms[monomial] = terms.get(monomial, 0) + weight
        return Polynomial(terms, divisor, exact=self.exact and other.exact)

    def __mul__(self, other: Polynomial) -> Polynomial:
        terms: dict[Monomial, int] = {}
        for left, a in self.terms.items():
            for right, b in other.terms.items():
                monomial = _monomial(left + right)
                terms[monomial] = terms.get(monomial, 0) + a * b
        scale = self.scale if other.scale is ONE else self.scale * other.scale
        return Polynomial(terms, self.divisor * other.divisor, scale, self.exact and other.exact)

    def __truediv__(self, other: Polynomial) -> Polynomial:
        return self * Polynomial.of(ONE / other._constant())

    def __pow__(self, exponent: int) -> Polynomial:
        return reduce(mul, repeat(self, exponent))

    def __neg__(self) -> Polynomial:
        terms = {monomial: -value for monomial, value in self.terms.items()}
        return Polynomial(terms, self.divisor, self.scale, self.exact)

    def sqrt(self) -> Polynomial:
        return Polynomial.of(self._constant().sqrt())

    def _constant(self) -> Number:
        if self.terms.keys() != {()}:
            raise NoValue
        return self.scale * Number(Fraction(self.terms[()], self.divisor), exact=self.exact)

    @cached_property
    def _weights(self) -> tuple[dict[Monomial, int], Number]:
        """In their lowest terms, with the unit that they count."""
        common = gcd(self.divisor, *self.terms.values())
        weights = {monomial: w // common for monomial, w in self.terms.items() if w}
        return weights, self.scale / Number(Fraction(self.divisor // common), exact=self.exact)

    @cached_property
    def _noise(self) -> int:
        """The most, in units, that a cell which is truly 0 can come to."""
        weights, _ = self._weights
        sizes = (abs(w) * prod(series.largest for series in m) for m, w in weights.items())
        return 0 if self.exact else int(sum(sizes) * NOISE)

    def at(self, row: int) -> Number:
        weights, unit = self._weights
        value = sum(w * prod(series.integers[row] for series in m) for m, w in weights.items())
        return unit * Number.of(value if abs(value) > self._noise else 0)

    def total(self, rows: int) -> Number:
        weights, unit = self._weights
        value = sum(w * (_total(m) if m else rows) for m, w in weights.items())
        return unit * Number.of(value if abs(value) > rows * self._noise else 0)

    def in_units(self, rows: int) -> tuple[list[int], Number]:
        """Every row's value, as a whole number of one shared, positive unit."""
        weights, unit = self._weights
        grouped = {m: w for m, w in weights.items() if m and all(s.is_indicator for s in m)}
        masks = _monomial({series for monomial in grouped for series in monomial})
        constant = weights.get((), 0)
        start: Iterable[int] = repeat(constant, rows)
        if 0 < len(masks) <= MOST_MASKS:
            # Rows in the same categories share this part, so work it once for each pattern.
            patterns = _patterns(masks)
            short = dict(zip(masks, patterns.masks, strict=True))
            terms = (([short[series] for series in m], w) for m, w in grouped.items())
            start = patterns.spread(_add_rows(terms, [constant] * patterns.count))
        else:
            grouped = {}
        rest = ((m, w) for m, w in weights.items() if m and m not in grouped)
        values = _add_rows((([s.integers for s in m], w) for m, w in rest), start)
        noise = self._noise
        return [value if abs(value) > noise else 0 for value in values] if noise else values, unit
