"""A row with another separator is read or refused, and never passes for a note."""

from itertools import permutations

import pytest
from tables import CLEAN, NAMED, Y, assert_clean, lines, read, values

from stepsolver import DataError

SEPARATORS = [",", ", ", ";", "\t", " ", "   ", " | "]
PLACES = {"head": [0, 1], "middle": [4], "foot": [8, 9], "half": range(5, 10), "most": range(2, 10)}
GROUPS = "Grade,Mark\n" + lines("{g},{y}")


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("has_header", [True, False])
@pytest.mark.parametrize("pattern", ["{x}.0,{y}", "{s},{x},{y}", "{i},{x},{y}"])
def test_any_pair_of_separators(pattern, has_header, place):
    width = pattern.count(",") + 1
    header = ["No", "Correct", "Attitude"][-width:]
    for usual, other in permutations(SEPARATORS, 2):
        rows = [
            row.replace(",", other if index in PLACES[place] else usual)
            for index, row in enumerate(lines(pattern).splitlines())
        ]
        text = "\n".join([usual.join(header)] * has_header + rows)
        assert_clean(read(text, x=(str(width - 1),), y=str(width), encoding="ascii"))


def test_a_notice_names_the_lines():
    dataset = read(CLEAN.replace("18,77\n19,91", "18 77\n\n19 91"))
    assert_clean(dataset)
    assert "lines 10 and 12 are not separated like the others" in dataset.notices[0]


def test_a_header_that_is_typed_like_the_first_rows():
    dataset = read(CLEAN.replace(",", ";", 3))
    assert_clean(dataset)
    assert dataset.header == ["Correct", "Attitude"]


def test_a_known_label_or_padding_from_a_spreadsheet():
    assert values(read(GROUPS + "Very good 70\n", "dummy").y) == [*Y, 70]
    assert_clean(read(NAMED.replace("J,19,91", "J 19 91,,")))


@pytest.mark.parametrize(
    ("data", "line"),
    [
        (CLEAN + "14 70 3\n", 12),
        (CLEAN + "14 7O\n", 12),
        (CLEAN + "14 170\n", 12),
        (CLEAN.replace(",", ";") + "14,70\n", 12),
        (NAMED + "K 14\n", 12),
        (NAMED + "K 1400 7000\n", 12),
        (GROUPS + "Poor 61\n", 12),
        ("14 70\n" + CLEAN, 1),
    ],
)
def test_a_row_that_is_in_doubt_stops(data, line):
    with pytest.raises(DataError, match=f"Line {line} looks like a row of data.*Separate"):
        read(data, "multiple")


@pytest.mark.parametrize("table", [CLEAN, NAMED, GROUPS, lines("{g},{y}")])
@pytest.mark.parametrize(
    "note",
    [
        "Homework 55",
        "Table 12 70",
        "Page 60",
        "n = 60",
        "Smith 2019",
        "Source: Smith 14 70",
        "* 60 estimated",
        "Based on 14 pupils in 70 schools",
    ],
)
def test_titles_and_footnotes_are_passed_over(table, note):
    for data in (f"{note}\n{table}", f"{table}{note}\n"):
        assert values(read(data, "multiple").y) == Y


def test_a_label_with_figures_in_it_may_have_gaps_beside_it():
    assert_clean(read("Day,a,b\n" + lines("{x} May {y},{x},{y}") + "14 June 70,,\n"))


def test_a_fact_above_a_header_of_years_is_not_a_row():
    data = "Last updated,2026-01-25\n\nPlace,Code,2000,2020\n" + lines("{s} land,{s},{x},{y}")
    assert_clean(read(data, x=("2000",), y="2020"))


def test_spaces_cannot_part_both_cells_and_thousands():
    rows = [["km", "12 000", "25 000", "38 000"], ["Price", "21 500", "19 000", "16 800"]]
    with pytest.raises(DataError, match="as in 12 000"):
        read("".join(" ".join(row) + "\n" for row in rows))
    for gap in ("\t", "   "):
        assert values(read("".join(gap.join(row) + "\n" for row in rows)).y) == [
            21500,
            19000,
            16800,
        ]
    assert_clean(read("# Cases for each 100 000 people\n" + CLEAN.replace(",", " ")))


def test_a_figure_inside_the_name_of_a_sideways_row():
    dataset = read("Chirps in 1 min 882 1188 1104 864 1200\nHeat (°F) 69 93 84 76 88\n")
    assert dataset.x_names == ["Chirps in 1 min"]
    assert values(dataset.predictors[0]) == [882, 1188, 1104, 864, 1200]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_cell_of_two_lines_far_down_a_long_file(end):
    rows = ["Note,x,y", *(f"plain,{k},{k * k % 97}" for k in range(5000))]
    rows[4001] = rows[4001].replace("plain", f'"two,{end}lines"')
    assert values(read(end.join(rows)).y) == [k * k % 97 for k in range(5000)]
    with pytest.raises(DataError, match="Line 5003"):
        read(end.join([*rows, "plain,1,2x"]))
