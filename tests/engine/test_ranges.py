"""The studentized range, against scipy."""

from fractions import Fraction

import pytest
from scipy import stats

from stepsolver.engine.numbers import Number
from stepsolver.engine.studentized import q_critical, q_tail


def of(function, *values):
    return float(function(*(Number(Fraction(value)) for value in values)))


@pytest.mark.parametrize("df", [1, 2, 5, 9, 30, 400, 20000])
@pytest.mark.parametrize("groups", [2, 3, 6, 20])
def test_tails_and_critical_values(groups, df):
    for q in (0.3, 2, 3.5, 6):
        theirs = stats.studentized_range.sf(q, groups, df)
        assert of(q_tail, groups, df, q) == pytest.approx(theirs, rel=1e-6)
    for tail in (0.5, 0.05, 0.01):
        point = of(q_critical, groups, df, tail)
        assert stats.studentized_range.sf(point, groups, df) == pytest.approx(tail, rel=1e-6)


@pytest.mark.parametrize(("df", "q"), [(1, 5000), (9, 60), (200, 25), (10**6, 12)])
def test_far_out_two_groups_are_t(df, q):
    assert of(q_tail, 2, df, q) == pytest.approx(2 * stats.t.sf(q / 2**0.5, df), rel=1e-6, abs=0)
