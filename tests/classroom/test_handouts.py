"""Worksheets."""

import re
from fractions import Fraction

import calculator
import pytest
from problems import line_problem, regression_problem

import stepsolver
from stepsolver.document.axes import numeric_scale
from stepsolver.document.blocks import Plot, Room
from stepsolver.document.flat import flat_ticks


def test_questions_match_the_keys_steps(cli):
    for call in (
        "simple data.csv --predict 15 --show all",
        "dummy clubs.csv --show all",
        "multiple flats.csv",
    ):
        key, sheet = cli.key(*call.split()), cli.key(*call.split(), "--worksheet")
        assert re.findall(r"Step (\d+\. .*)", key) == re.findall(r"Question (\d+\. .*)", sheet)
        assert "Name: ___" in sheet
        assert "Answer" not in sheet


@pytest.mark.parametrize("format", ["text", "markdown", "html", "latex"])
@pytest.mark.parametrize("seed", range(6))
def test_a_worksheet_does_not_depend_on_the_answers(format, seed):
    """Shuffling y changes every result. Only the y column itself may change with it."""
    method, table = (
        (stepsolver.dummy, regression_problem(seed, True))
        if seed % 2
        else (stepsolver.simple, line_problem(seed))
    )
    rows = len(table["Effect"])
    ys = [7001 + 3 * row * row for row in range(rows - 1)] + [9999]
    sheets = [
        method(table | {"Effect": order}, show="all,intervals").render(format, worksheet=True)
        for order in (ys, [*ys[1::2], *ys[::2]][::-1])
    ]
    first, second = (re.sub("|".join(map(str, ys)), "y", sheet) for sheet in sheets)
    assert first == second


def test_a_worksheet_has_all_of_the_data():
    sheet = stepsolver.simple(range(100), [k * k % 17 for k in range(100)]).render(worksheet=True)
    assert len(calculator.tables(sheet)[0]) == 101


def test_a_part_with_a_plot_and_words_has_room_for_both():
    def after_the_axes(ask):
        blocks = (
            stepsolver.simple([1, 2, 4, 7], [3, 9, 4, 8], ask=ask).document(worksheet=True).blocks
        )
        (place,) = (k for k, block in enumerate(blocks) if isinstance(block, Plot))
        return [type(block) for block in blocks[place + 1 :]]

    assert Room in after_the_axes("plot residuals")
    assert Room not in after_the_axes("plot points")


def test_whole_numbers_have_whole_ticks():
    axis = numeric_scale("Year", map(Fraction, (2001, 2004))).axis
    assert [text for _, text in flat_ticks(axis)] == [str(year) for year in range(2000, 2006)]
