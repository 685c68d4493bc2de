"""Whose answer a column holds, and what it is worth."""

import csv
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

AGES = [1, 2, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]
PRICES = [23.9, 21.5, 22.8, 19.4, 18.9, 15.2, 15.6, 11.5, 12.1, 8.8, 8.9, 5.4]


def assignment(**marks):
    rows = "".join(f"{age},{price}\n" for age, price in zip(AGES, PRICES, strict=True))
    parts = "".join(f'[[part]]\nask = "{ask}"\nmarks = {n}\n' for ask, n in marks.items())
    Path("vans.toml").write_text(f'table = """\nAge,Price\n{rows}"""\n{parts}')
    return "assignment", "vans.toml"


def marked(cli, call, *rows):
    with open("class.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return cli.json(*call, "--check", "class.csv")["students"]


def scores(students):
    return [(each["score"], each["out_of"]) for each in students]


def worked(ages, prices):
    slope, intercept = np.polyfit(ages, prices, 1)
    residual = prices[list(ages).index(7)] - intercept - slope * 7
    return f"y = {intercept:.3f} {slope:+.3f}x", f"{intercept + slope * 9:.3f}", f"{residual:.3f}"


@pytest.fixture
def versions(cli):
    """The second has its rows the other way up."""
    other = [price + (3 if age < 5 else -1) for age, price in zip(AGES, PRICES, strict=True)]
    tables = {1: (AGES, PRICES), 2: (AGES[::-1], other[::-1])}
    for number, (ages, prices) in tables.items():
        pd.DataFrame({"Age": ages, "Price": prices}).to_csv(f"v0{number}-data.csv", index=False)
    return {number: worked(*table) for number, table in tables.items()}


def test_an_answer_follows_its_row_between_versions(cli, versions):
    call = assignment(**{"residual at 7": 2})
    rows = ["A", 1, versions[1][2]], ["B", 2, versions[2][2]], ["C", 2, 999]
    for heading in ("(a)", "residual:row_8"):
        students = marked(cli, call, ["Name", "Version", heading], *rows)
        verdicts = [[answer["verdict"] for answer in each["answers"]] for each in students]
        assert verdicts == [["correct"], ["correct"], ["wrong"]]
    cli.key(*call, "--check", "class.csv", "-o", "book.csv")
    assert [heading for heading in pd.read_csv("book.csv") if "(a) e" in heading] == ["(a) e"]


def test_a_folders_own_answers_have_a_column_for_each_row(cli, versions):
    call = assignment(**{"residual at 7": 2})
    head = ["student", "data", "residual:row_5", "residual:row_8"]
    rows = ["v01", "v01-data.csv", "", versions[1][2]], ["v02", "v02-data.csv", versions[2][2], ""]
    for students in marked(cli, call, head, *rows), marked(cli, call, head[:3], rows[1][:3]):
        assert all([a["verdict"] for a in each["answers"]] == ["correct"] for each in students)


FIT = stats.linregress(AGES, PRICES)
FITTED, T = FIT.intercept + 7 * FIT.slope, (FIT.slope + 1.5) / FIT.stderr
P, CRITICAL = stats.t.cdf(T, 10), stats.t.ppf(0.05, 10)


@pytest.mark.parametrize(
    ("cell", "score"),
    [
        (f"{11.5 - FITTED:.3f}", 2),
        (f"{11.5 - FITTED:.3f}, yes", 2),
        (f"ŷ = {FITTED:.3f}, e = {11.5 - FITTED:.3f}", 2),
        ("ŷ = 20.25, e = -8.75", 1),
        ("5.5", 0),
        ("", 0),
    ],
)
def test_a_fitted_value_costs_only_if_it_is_wrong(cli, cell, score):
    call = assignment(**{"residual at 7": 2})
    assert scores(marked(cli, call, ["Name", "(a)"], ["A", cell])) == [(score, 2)]
    assert "not collected" not in cli.key(*call, "--check", "class.csv")


def test_a_test_is_complete_by_its_p_value_or_its_critical_value(cli):
    assert P < 0.05
    cells = [
        f"t = {T:.3f}, p = {P:.4f}, so reject H0",
        f"t = {T:.3f}, t* = {CRITICAL:.3f}, so reject H0",
        f"t = {T:.3f}, t* = {CRITICAL:.3f}, p = {P:.4f}, so reject H0",
        "reject H0",
    ]
    call = assignment(**{"test slope < -1.5": 6})
    students = marked(cli, call, ["Name", "(a)"], *enumerate(cells))
    assert scores(students) == [(6, 6)] * 3 + [(2, 6)]
    assert scores(marked(cli, call, ["Name", "(a)"], *enumerate(["reject H0"] * 3))) == [(6, 6)] * 3


def test_a_stone_with_a_column_of_its_own_has_a_share(cli):
    call = assignment(**{"residual at 7": 2, "equation": 2})
    head = ["Name", "(a) fitted", "(a) residual", "slope"]
    assert scores(marked(cli, call, head, ["A", f"{FITTED:.3f}", "9", ""])) == [(1, 3)]
    assert "the marks for (b) a, which" in " ".join(cli.key(*call, "--check", "class.csv").split())


def test_another_versions_answers_earn_nothing(cli, versions):
    call = assignment(**{"equation": 2, "predict 9": 1, "residual at 7": 2})
    rows = ["Honest", 2, *versions[2]], ["Copier", 2, *versions[1]]
    honest, copier = marked(cli, call, ["Name", "Version", "(a)", "(b)", "(c)"], *rows)
    assert (honest["score"], copier["score"]) == (5, 0)
    assert [each["verdict"] for each in copier["answers"]][:3] == ["wrong", "wrong", "review"]
    summary = cli.key(*call, "--check", "class.csv").partition("How it was marked")[0]
    assert "| the answers match version 1" in summary
    assert "Honest" not in summary
