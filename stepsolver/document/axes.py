"""Scales for plots: round ticks, exact positions, and few enough points to keep a file small."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import ceil, floor

from msgspec import Struct

from stepsolver.document.blocks import Axis, Text
from stepsolver.document.maths import numeral
from stepsolver.engine.numbers import Number
from stepsolver.engine.rounding import HUGE, magnitude, round_to
from stepsolver.engine.series import Series

MOST_POINTS = 1000
GRID = 70, 45  # past MOST_POINTS, one point stands for all that fall in a cell of this grid
LABEL_ROOM = 56  # characters of tick labels that fit along an axis
FEWEST_WHOLE = 3  # an axis of whole numbers this long has no ticks between them
POWER_ROOM = 3  # what an exponent gains on a page


class Values(Struct, frozen=True):
    """A column as whole numbers of one unit."""

    integers: Sequence[int]
    unit: Fraction

    @classmethod
    def of(cls, series: Series) -> "Values":
        return cls(series.integers, Fraction(1, 10**series.places))

    @property
    def ends(self) -> list[Fraction]:
        return [min(self.integers) * self.unit, max(self.integers) * self.unit]


class Scale(Struct, frozen=True):
    low: Fraction
    high: Fraction
    axis: Axis

    def position(self, value: Fraction) -> float:
        return float((value - self.low) / (self.high - self.low))

    def positions(self, values: Values) -> list[float]:
        # Subtracting in whole numbers keeps data such as 1000000000000.4 from blurring.
        start, span = self.low / values.unit, (self.high - self.low) / values.unit
        common = start.denominator * span.denominator
        offset, length = int(start * common), int(span * common)
        return [(value * common - offset) / length for value in values.integers]


def numeric_scale(label: str, covering: Iterable[Fraction]) -> Scale:
    values = list(covering)
    low, high = min(values), max(values)
    margin = (high - low) / 50 or abs(high) / 5 or Fraction(1)
    # The margin keeps points off the frame, but does not invent negative values.
    low, high = low if low == 0 < high else low - margin, high + margin
    if min(values) > 0 > low:
        low = Fraction(0)
    is_whole = all(value.denominator == 1 for value in values) and high - low >= FEWEST_WHOLE
    power = magnitude(Number(high - low)) - 1
    for digit, exponent in ((d, e) for e in range(power, power + 3) for d in (1, 2, 5)):
        step = digit * Fraction(10) ** exponent
        marks = [step * k for k in range(floor(low / step), ceil(high / step) + 1)]
        huge = max(map(abs, marks)) >= 10**HUGE
        labels = [numeral(round_to(Number(mark), -exponent), huge) for mark in marks]
        room = sum(
            len(label.text) + 2 + (POWER_ROOM if label.has_exponent else 0) for label in labels
        )
        is_too_fine = is_whole and step < 1
        if not is_too_fine and (len(marks) <= 3 or (len(marks) <= 9 and room <= LABEL_ROOM)):
            break
    ticks: list[tuple[float, Text]] = [
        (place / (len(labels) - 1), ((label,),)) for place, label in enumerate(labels)
    ]
    squares = {1: 5, 2: 4, 5: 5}[digit] if len(marks) > 7 else {1: 10, 2: 10, 5: 5}[digit]
    squares = int(step) if is_whole and 1 < step < squares else squares
    return Scale(marks[0], marks[-1], Axis(label, ticks, squares))


def category_scale(label: str, names: Sequence[str]) -> Scale:
    """Category k stands at k, counting from 0."""
    every = ceil(len(names) / 15)
    ticks: list[tuple[float, Text]] = [
        ((place + 0.5) / len(names), (name,)) for place, name in enumerate(names)
    ]
    return Scale(Fraction(-1, 2), len(names) - Fraction(1, 2), Axis(label, ticks[::every]))


def thinned(points: list[tuple[float, float]]) -> list[tuple[float, float]]:
    if len(points) <= MOST_POINTS:
        return points
    across, up = GRID
    return list({(int(x * across), int(y * up)): (x, y) for x, y in points}.values())
