"""The values that a careful student could reach, who may round after any operation.

A reach is a centre plus named errors, each anywhere within ± its size (affine arithmetic). Plain
intervals would count the error in b twice in (ȳ − b·x̄) + b·x, where it mostly cancels, and so
would pass off real mistakes as rounding.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import reduce
from operator import mul

from stepsolver.engine.numbers import NoValue, Number

CONTEXT = Context(prec=80, rounding=ROUND_HALF_UP)
HALF = Decimal("0.55")  # of a last digit: a little over a half allows for rounding twice


def as_decimal(value: Number) -> Decimal:
    top, bottom = value.as_fraction().as_integer_ratio()
    return CONTEXT.divide(top, bottom)


@dataclass(frozen=True, slots=True)
class Reach:
    centre: Decimal
    places: int  # to which the student rounds
    errors: dict[object, Decimal] = field(default_factory=dict)
    tainted: bool = False  # it rests on a wrong answer or on a slip

    @staticmethod
    def between(ends: Iterable[Decimal], places: int, tainted: bool = False) -> Reach:
        ordered = sorted(ends)
        low, high = ordered[0], ordered[-1]
        return Reach((low + high) / 2, places, tainted=tainted).widened((high - low) / 2)

    @property
    def radius(self) -> Decimal:
        return sum(map(abs, self.errors.values()), Decimal(0))

    @property
    def ends(self) -> tuple[Decimal, Decimal]:
        radius = self.radius
        return self.centre - radius, self.centre + radius

    def widened(self, size: Decimal) -> Reach:
        return replace(self, errors={**self.errors, object(): size}) if size else self

    def rounded(self) -> Reach:
        """Allow for rounding here, to the student's places or more, or not at all."""
        places, size = self.places, abs(self.centre)
        if size and size < HALF.scaleb(-places):  # nobody sensibly rounds a result to nothing
            places -= size.adjusted() + 1
        if self.errors:
            return self.widened(HALF.scaleb(-places))
        shifted = (
            self.centre.scaleb(p).to_integral_value().scaleb(-p) for p in range(places, places + 3)
        )
        return Reach.between([self.centre, *shifted], self.places, self.tainted)

    def _combined(self, centre: Decimal, own: Decimal, other: Reach, theirs: Decimal) -> Reach:
        errors = {name: own * size for name, size in self.errors.items()}
        for name, size in other.errors.items():
            errors[name] = errors.get(name, 0) + theirs * size
        return Reach(centre, self.places, errors, self.tainted or other.tainted)

    def _mapped(self, centre: Decimal, slope: Decimal, bend: Decimal) -> Reach:
        errors = {name: slope * size for name, size in self.errors.items()}
        return replace(self, centre=centre, errors=errors).widened(bend)

    def _times(self, other: Reach) -> Reach:
        product = self._combined(self.centre * other.centre, other.centre, other, self.centre)
        return product.widened(self.radius * other.radius)

    def __add__(self, other: Reach) -> Reach:
        return self._combined(self.centre + other.centre, Decimal(1), other, Decimal(1))

    def __neg__(self) -> Reach:
        return self._mapped(-self.centre, Decimal(-1), Decimal(0))

    def __mul__(self, other: Reach) -> Reach:
        return self._times(other).rounded()

    def __truediv__(self, other: Reach) -> Reach:
        centre, radius = other.centre, other.radius
        if abs(centre) <= radius:
            raise NoValue
        if not other.errors:  # dividing directly keeps 156 / 10 exactly 15.6
            quotient = self._mapped(self.centre / centre, 1 / centre, Decimal(0))
            return replace(quotient, tainted=self.tainted or other.tainted).rounded()
        bend = radius**2 / (centre**2 * (abs(centre) - radius))
        return self * other._mapped(1 / centre, -1 / centre**2, bend)

    def __pow__(self, exponent: int) -> Reach:
        return reduce(mul, [self] * exponent)

    def sqrt(self) -> Reach:
        low, high = self.ends
        if high < 0:
            raise NoValue
        if low <= 0:
            return Reach.between([Decimal(0), high.sqrt()], self.places, self.tainted).rounded()
        root = self.centre.sqrt()
        bend = abs(root - self.radius / (2 * root) - low.sqrt()) if self.errors else Decimal(0)
        return self._mapped(root, 1 / (2 * root), bend).rounded()
