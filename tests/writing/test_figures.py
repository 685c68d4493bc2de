"""Figures in an answer: money, intervals and ranges."""

from papers import asked

import stepsolver

TEA = {
    "Temperature (°C)": [11, 14, 16, 17, 20, 22, 25, 27],
    "Takings (£)": [86, 79, 81, 68, 64, 49, 52, 37],
}


def test_money_has_its_true_pence_and_the_line_has_them_too():
    # 64.5 + (35 − 19) × (−643 / 212) is 15.9717.
    key = str(stepsolver.simple(TEA, ask="predict 35", course="a-level"))
    assert "£15.97" in key
    assert "≈ 15.97\n" in key


def test_money_that_is_rounded_by_hand_gains_no_false_0():
    _, said = asked(TEA, "predict 20", course="a-level", by_hand=True)
    assert "is £61.4 " in said


def test_an_intervals_ends_have_the_same_places():
    # R's confint gives 9.5806 and 11.1051.
    table = {"x": [1, 2, 3, 4, 5, 6], "y": [11, 20, 33, 41, 53, 62]}
    _, said = asked(table, "interval slope", figures=3)
    assert "is 9.58 to 11.11." in said


def test_a_range_has_its_unit():
    assert "35°C is outside the range of" in asked(TEA, "predict 35")[1]
    assert "11 to 27°C" in asked(TEA, "predict 18")[1]
    assert "£37 to £86" in asked(TEA, "inverse 100")[1]
