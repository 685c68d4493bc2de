"""Figures among a student's own words. For tea.toml, numpy gives w = 122.127 - 3.033t."""

import pandas as pd
import pytest

import stepsolver

EARNING = {"correct", "rounding", "follow-through"}


def verdicts(part, cell, paper="tea.toml"):
    pd.DataFrame({"Name": ["A"], f"({part})": [cell]}).to_csv("class.csv", index=False)
    (student,) = stepsolver.assignment(paper).mark("class.csv").students
    return {answer["verdict"] for answer in student["answers"]}


@pytest.mark.parametrize(
    ("part", "cell"),
    [
        ("a", "212 & -643"),
        ("f", "t = -8.56, df = 6, critical t = -3.143, so reject H0"),
        ("e", "w = 122 - 3.03(18) = 67.46\nw = 122 - 3.03(35) = 15.95\nThe second isn't safe"),
        ("a", "stt=212,stw=-643"),
        ("a", "-643 for Stw and 212 for Stt"),
        ("b", "takings = 122 - 3.03 x temp"),
        ("b", "w = -3.03t + 122 (used calculator)"),
        ("e", "18C = £67.46 (reliable) 35C = £15.95 (unreliable)"),
        ("e", "122 - 3.03(18) = 67.46, so reliable\n122 - 3.03(35) = 15.95, beyond 27"),
        ("e", "At 35 she makes about £16, and at 18 about £68"),
    ],
)
def test_a_sound_cell_earns_its_marks(cli, part, cell):
    assert verdicts(part, cell) <= EARNING


@pytest.mark.parametrize(
    ("part", "cell"),
    [
        ("a", "-643 & 212"),
        ("a", "I get 212 for Stw and then -643 for Stt"),
        ("a", "212 or 250, then -643"),
        ("b", "takings = -3.03 + 122 x temp, I think"),
        ("b", "w = 122 + 3.03t (used calculator)"),
        ("b", "the numbers are -3.03 and 122"),
        ("e", "At 35 she makes about £67.5, and at 18 about £16"),
        ("e", "67.5 and so with tax it is 84.4. Then 16.0 for the other"),
        ("e", "it is not 67.5 at 18 and not 16.0 at 35"),
    ],
)
def test_the_right_figures_in_the_wrong_places_do_not(cli, part, cell):
    assert not verdicts(part, cell) <= EARNING


def test_each_coefficient_goes_with_its_own_term(cli):
    assert verdicts("b", "11.609 + 6.287 x adverts + 5.171 x floor area", "shops.toml") <= EARNING
    assert (
        not verdicts("b", "11.609 + 6.287 x floor area + 5.171 x adverts", "shops.toml") <= EARNING
    )


def test_only_the_tests_own_critical_value_does_for_its_p_value(cli):
    """scipy gives t = 8.372 on 7 degrees of freedom: 1.895 for one tail, and 2.365 for two."""
    assert verdicts("f", "t = 8.372 > 1.895 so reject H0", "shops.toml") <= EARNING
    assert not verdicts("f", "t = 8.372 > 2.365 so reject H0", "shops.toml") <= EARNING
