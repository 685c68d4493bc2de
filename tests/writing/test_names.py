"""What a key calls its columns and its rows."""

import pytest
from papers import asked

from stepsolver.writing.english import in_a_sentence, plural, singular

DAYS = {"Day": [3, 5, 6, 7, 10], "Rain": [1, 2, 4, 5, 9], "Sales": [9, 4, 9, 9, 14]}


@pytest.mark.parametrize(
    ("heading", "wording", "written"),
    [
        ("Shoe Size", "", "shoe size"),
        ("GDP", "", "GDP"),
        ("Soil pH", "", "soil pH"),
        ("Vitamin C", "", "vitamin C"),
        ("French mark", "", "French mark"),
        ("New York sales", "", "New York sales"),
        ("Young's modulus", "", "Young's modulus"),
        ("Toyota", "The price of a Toyota falls.", "Toyota"),
        ("Price", "Price is in pounds.", "price"),
    ],
)
def test_only_a_name_keeps_its_capital(heading, wording, written):
    assert in_a_sentence(heading, wording) == written


@pytest.mark.parametrize(
    ("one", "many"),
    [("day", "days"), ("city", "cities"), ("batch", "batches"), ("child", "children")],
)
def test_number(one, many):
    assert (plural(one), singular(many)) == (many, one)


@pytest.mark.parametrize(
    ("labels", "named"),
    [
        ({}, "for days 3, 6 and 10:"),
        ({"Day": ["Mon", "Tue", "Wed", "Thu", "Fri"]}, "for Mon, Wed and Fri:"),
        ({"Day": ["wet", "dry", "wet", "dry", "dry"]}, "for rows 1 (wet), 3 (wet) and 5 (dry):"),
    ],
)
def test_rows_go_by_labels_that_tell_them_apart(labels, named):
    _, said = asked(DAYS | labels, "residuals signs", x="Rain", y="Sales", labels="Day")
    assert named in said
