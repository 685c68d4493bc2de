"""The values that a careful student could reach, who may round after any operation.

A reach is a centre plus named errors, each anywhere within ± its size (affine arithmetic). Plain
intervals would count the error in b twice in (ȳ − b·x̄) + b·x, where it mostly cancels, and so
would pass off real mistakes as rounding.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import reduce
from operator import add, mul

from stepsolver.engine.numbers import NoValue, Number

CONTEXT = Context(prec=80, rounding=ROUND_HALF_UP)
HALF = Decimal("0.55")  # of a last digit: a little over a half allows for rounding twice
CHANCE = Decimal("2.3")  # times the root of the summed squares: over four standard deviations


def as_decimal(value: Number) -> Decimal:
    return value.as_decimal(CONTEXT)


@dataclass(frozen=True, slots=True)
class Reach:
    centre: Decimal
    places: int  # to which the student rounds
    errors: dict[object, Decimal] = field(default_factory=dict)
    tainted: bool = False  # it rests on a wrong answer or on a slip
    unrounded: bool = False  # just worked out: it may be rounded before it is used

    @staticmethod
    def between(ends: Iterable[Decimal], places: int, tainted: bool = False) -> Reach:
        ordered = sorted(ends)
        low, high = ordered[0], ordered[-1]
        return Reach((low + high) / 2, places, tainted=tainted).widened((high - low) / 2)

    @staticmethod
    def total(cells: Sequence[Reach]) -> Reach:
        """A column's sum.

        Errors from rounding inside the cells are independent, and mostly cancel. The cells' own
        last roundings may all be ties that go the same way, so those count in full.
        """
        total = reduce(add, (cell._used() for cell in cells))
        uses = Counter(name for cell in cells for name in cell.errors)
        own = [abs(size) for name, size in total.errors.items() if uses[name] == 1]
        likely = CHANCE * sum((size * size for size in own), Decimal(0)).sqrt()
        shared = {name: size for name, size in total.errors.items() if uses[name] != 1}
        return replace(total, errors=shared).widened(min(sum(own, Decimal(0)), likely))

    @property
    def radius(self) -> Decimal:
        return sum(map(abs, self.errors.values()), Decimal(0))

    @property
    def ends(self) -> tuple[Decimal, Decimal]:
        radius = self.radius
        return self.centre - radius, self.centre + radius

    def widened(self, size: Decimal) -> Reach:
        return replace(self, errors={**self.errors, object(): size}) if size else self

    def clipped(self, centre: Decimal, radius: Decimal) -> Reach:
        """The part that lies within this range."""
        if abs(self.centre - centre) + self.radius <= radius:
            return self
        low, high = self.ends
        low, high = max(low, centre - radius), min(high, centre + radius)
        if low > high:
            raise NoValue
        return Reach.between([low, high], self.places, self.tainted)

    def rounded(self) -> Reach:
        """Allow for rounding here, to the student's places or more, or not at all."""
        places, size = self.places, abs(self.centre)
        if size and size < HALF.scaleb(-places):  # nobody sensibly rounds a result to nothing
            places -= size.adjusted() + 1
        if self.errors:
            return replace(self, unrounded=False).widened(HALF.scaleb(-places))
        shifted = (
            self.centre.scaleb(p).to_integral_value().scaleb(-p) for p in range(places, places + 3)
        )
        return Reach.between([self.centre, *shifted], self.places, self.tainted)

    def _used(self) -> Reach:
        return self.rounded() if self.unrounded else self

    def _mapped(self, centre: Decimal, slope: Decimal, bend: Decimal = Decimal(0)) -> Reach:
        errors = {name: slope * size for name, size in self.errors.items()}
        return Reach(centre, self.places, errors, self.tainted, unrounded=True).widened(bend)

    def _merged(self, other: Reach, centre: Decimal) -> Reach:
        errors = dict(self.errors)
        for name, size in other.errors.items():
            errors[name] = errors.get(name, 0) + size
        return replace(self, centre=centre, errors=errors, tainted=self.tainted or other.tainted)

    def _times(self, other: Reach, centre: Decimal) -> Reach:
        own, theirs = self._mapped(centre, other.centre), other._mapped(centre, self.centre)
        return own._merged(theirs, centre).widened(self.radius * other.radius)

    def __add__(self, other: Reach) -> Reach:
        a, b = self._used(), other._used()
        return a._merged(b, a.centre + b.centre)

    def __neg__(self) -> Reach:
        return replace(self._mapped(-self.centre, Decimal(-1)), unrounded=self.unrounded)

    def __mul__(self, other: Reach) -> Reach:
        a, b = self._used(), other._used()
        return a._times(b, a.centre * b.centre)

    def __truediv__(self, other: Reach) -> Reach:
        a, b = self._used(), other._used()
        if abs(b.centre) <= b.radius:
            raise NoValue
        bend = b.radius**2 / (b.centre**2 * (abs(b.centre) - b.radius))
        return a._times(b._mapped(1 / b.centre, -1 / b.centre**2, bend), a.centre / b.centre)

    def __pow__(self, exponent: int) -> Reach:
        return reduce(mul, [self._used()] * exponent)

    def sqrt(self) -> Reach:
        a = self._used()
        low, high = a.ends
        if high < 0:
            raise NoValue
        if low <= 0:
            return Reach.between([Decimal(0), high.sqrt()], a.places, a.tainted).rounded()
        root = a.centre.sqrt()
        return a._mapped(root, 1 / (2 * root), abs(root - a.radius / (2 * root) - low.sqrt()))
