"""Whether the residuals follow something that the equation leaves out."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from math import sqrt
from statistics import NormalDist

from stepsolver.engine import distributions
from stepsolver.engine.numbers import Number
from stepsolver.engine.series import Polynomial
from stepsolver.model.equation import Model
from stepsolver.model.sums import exact_sweep
from stepsolver.problem.dataset import Item, Predictor


def p_of_adding(model: Model, column: Predictor) -> float | None:
    """The partial F test of the column. None where the data allow none."""
    added = (
        [column.indicator(k) for k in range(1, len(column.categories))]
        if isinstance(column, Item)
        else [column.values]
    )
    columns = [
        *(term.column.exact for term in model.terms),
        *map(Polynomial.of, added),
        model.y.exact,
    ]
    sweep = exact_sweep(columns, model.ledger.rows, model.has_intercept)
    (before, count), (after, more) = (
        sweep.with_first(k) for k in (len(model.terms), len(columns) - 1)
    )
    size, df = more - count, model.ledger.rows - more - model.has_intercept
    if size < 1 or df < 1:
        return None
    if not after.left_over():
        return 0
    f = (before.left_over() - after.left_over()) / size / (after.left_over() / df)
    return float(distributions.f_tail(Number.of(size), Number.of(df), Number(max(f, Fraction(0)))))


def p_of_runs(residuals: Sequence[int]) -> tuple[float, bool]:
    """By von Neumann's ratio, with whether neighbours are alike rather than opposed."""
    n = len(residuals)
    ratio = sum((b - a) ** 2 for a, b in pairwise(residuals)) / sum(e * e for e in residuals)
    z = (ratio - 2) / sqrt(4 * (n - 2) / (n * n - 1))
    return 2 * NormalDist().cdf(-abs(z)), z < 0
