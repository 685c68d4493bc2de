"""Columns of 0s and 1s, worked by their different rows, against plain sums over every row."""

import random

import pytest

from stepsolver.engine.numbers import Number
from stepsolver.engine.series import Polynomial, Series, total_within_masks

ROWS = 300


def drawn(count):
    """Masks whose rows recur, and a value for each row."""
    rng = random.Random(count)
    kinds = [[rng.randrange(2) for _ in range(count)] for _ in range(40)]
    masks = [bytes(mask) for mask in zip(*rng.choices(kinds, k=ROWS), strict=True)]
    return masks, [rng.randrange(-999, 999) for _ in range(ROWS)]


@pytest.mark.parametrize("count", [1, 8, 9, 64, 65])
def test_each_row_has_the_weights_of_its_own_masks(count):
    masks, values = drawn(count)
    column = Polynomial.of(Series(values))
    for weight, mask in enumerate(masks, 1):
        column += Polynomial.of(Number.of(weight**3)) * Polynomial.of(Series(mask))
    expected = [
        value + sum(weight**3 * mask[row] for weight, mask in enumerate(masks, 1))
        for row, value in enumerate(values)
    ]
    assert column.in_units(ROWS) == (expected, Number.of(1))


@pytest.mark.parametrize("count", [1, 8, 9, 64, 65])
def test_totals_found_ahead_are_those_of_each_mask(count):
    masks, values = drawn(count)
    columns, y = [Series(mask) for mask in masks], Series(values)
    total_within_masks(columns, y)
    for mask, column in zip(masks, columns, strict=True):
        expected = sum(value for value, is_in in zip(values, mask, strict=True) if is_in)
        assert (Polynomial.of(column) * Polynomial.of(y)).total(ROWS) == Number.of(expected)
