"""Least squares by the symmetric sweep, in whole numbers."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import lcm


@dataclass(frozen=True)
class Sweep:
    """Sums of squares and products, y last, with some columns brought into the equation.

    Entries are integers over one divisor. Every division below is exact, which spares the
    greatest common divisor that Fraction would find for each entry at each pass.
    """

    entries: list[list[int]]
    unit: int  # what the original sums were multiplied by
    divisor: int = 1

    @staticmethod
    def of(matrix: Sequence[Sequence[Fraction]]) -> Sweep:
        unit = lcm(*(entry.denominator for row in matrix for entry in row))
        return Sweep([[int(entry * unit) for entry in row] for row in matrix], unit)

    def is_redundant(self, column: int) -> bool:
        """Whether the columns in the equation already determine this one."""
        return self.entries[column][column] == 0

    def toggle(self, columns: Iterable[int]) -> Sweep:
        """Bring each column into the equation, or take it out if it is in."""
        old, divisor = self.entries, self.divisor
        for k in columns:
            pivots, pivot = old[k], old[k][k]
            signed = divisor if pivot > 0 else -divisor
            new: list[list[int]] = []
            for i, row in enumerate(old):
                upper = zip(row[i:], pivots[i:], strict=True)
                new.append([above[i] for above in new])
                new[i] += [(entry * pivot - row[k] * other) // signed for entry, other in upper]
            for i, entry in enumerate(pivots):
                new[i][k] = new[k][i] = entry
            new[k][k] = -signed
            old, divisor = new, abs(pivot)
        return Sweep(old, self.unit, divisor)

    def left_over(self, toggling: Sequence[int] = ()) -> Fraction:
        """The residual sum of squares, as it would be with these columns toggled."""
        kept = [*toggling, -1]
        corner = Sweep([[self.entries[i][j] for j in kept] for i in kept], self.unit, self.divisor)
        corner = corner.toggle(range(len(toggling)))
        return Fraction(corner.entries[-1][-1], corner.divisor * self.unit)

    def coefficient(self, column: int, of: int = -1) -> Fraction:
        """The column's coefficient in the regression of y, or of another column left out."""
        return Fraction(self.entries[column][of], self.divisor)

    def inverse(self, i: int, j: int) -> Fraction:
        return Fraction(-self.entries[i][j] * self.unit, self.divisor)
