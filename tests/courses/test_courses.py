"""Courses: their symbols, their rounding, and a teacher's own."""

import re
from pathlib import Path

import calculator
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import stepsolver
from stepsolver.problem.options import COURSES

SYMBOLS = {
    "general": ["ŷ = a + bx", "SST", "SSR", "SSE", "MSR", "MSE", "df", "adjusted R²"],
    "ap": ["ŷ = a + bx", "r²", "SEb = s / (sx × √(n − 1))", "b = r × sy / sx"],
    "a-level": [" y = a + bx", "Sxx = Σx² − (Σx)² / n", "gradient", "y ≈ 30.1 + 3.18x"],
    "ib": [" y = ax + b", "y ≈ 3.18x + 30.1"],
    "anderson": ["ŷ = b₀ + b₁x", "Sxy = Σ(x − x̄)(y − ȳ)", "sb₁ = s / √Sxx"],
    "wooldridge": ["β̂₁", "SSR = SST − SSE", "û", "σ̂"],
    "india": ["byx", "bxy", "σx = √(Sxx / n)"],
    "nagata": ["β̂₁", "Se = Syy − SR", "Ve = Se / φe", "R*²", "F₀", "t₀"],
}


@pytest.mark.parametrize("course", COURSES)
def test_symbols(cli, course):
    key = cli.prose("simple", "data.csv", "--show", "all", "--course", course)
    assert [symbol for symbol in SYMBOLS[course] if symbol not in key] == []
    assert ("φe" in key) == (course == "nagata")


@pytest.mark.parametrize("course", COURSES)
@pytest.mark.parametrize(
    "call", ["dummy clubs.csv", "multiple flats.csv", "multiple data.csv --degree 2"]
)
def test_a_course_holds_for_every_command(cli, call, course):
    key = cli.key(*call.split(), "--show", "all", "--course", course)
    assert calculator.check(key)
    assert ("φe" in key, "b₀" in key) == (course == "nagata", course == "anderson")


def test_options_override_a_course(cli):
    key = cli.key("simple", "data.csv", "--course", "ib", "--notation", "a+bx", "--decimals", 2)
    assert "y ≈ 30.10 + 3.18x" in key


@pytest.mark.parametrize(
    ("figures", "line"), [(1, "30 + 3x"), (2, "30 + 3.2x"), (5, "30.104 + 3.1792x")]
)
def test_significant_figures(cli, figures, line):
    key = cli.prose("simple", "data.csv", "--figures", figures)
    assert f"ŷ ≈ {line}" in key
    assert "significant figures" in key


@pytest.mark.parametrize(
    ("settings", "width"),
    [({}, 595), ({"course": "ap"}, 612), ({"course": "ap", "paper": "a4"}, 595)],
)
def test_paper(cli, settings, width):
    solution = stepsolver.simple("data.csv", **settings)
    assert int(re.search(rb"/MediaBox ?\[0 0 (\d+)", solution.to_bytes("pdf"))[1]) == width
    assert ("letterpaper" in solution.render("latex")) == (width == 612)


def test_a_course_of_ones_own(cli):
    Path("ours.toml").write_text(
        'notation = "mx+c"\nfigures = 2\n[names]\nslope = "rise"\n[symbols]\nss_residual = "RSS"\n'
    )
    key = cli.prose("simple", "data.csv", "--show", "fit", "--course", "ours.toml")
    assert all(words in key for words in ("ŷ ≈ 3.2x + 30", "Find the rise m", "RSS = SST − SSR"))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("figurs = 3", 'Did you mean "figures"'),
        ('outliers = "3s"', "outliers takes"),
        ("[symbols]\nss_residual = '\\input{x}'", "is not a symbol"),
        ('[symbols]\nss_residual = "SSR"', "the symbol of both"),
        ('[symbols]\ncentred = "S"', "the same slots"),
    ],
)
def test_a_faulty_course(cli, text, words):
    Path("ours.toml").write_text(text)
    refusal = cli.refusal("simple", "data.csv", "--course", "ours.toml", status=2)
    assert words in " ".join(refusal.split())


def test_a_misspelt_course(cli):
    assert 'Did you mean "a-level"' in cli.refusal(
        "simple", "data.csv", "--course", "alevel", status=2
    )


@pytest.mark.parametrize("course", ["general", "wooldridge", "nagata"])
def test_answers_headed_with_the_released_symbols_still_mark(cli, course):
    flats = pd.read_csv("flats.csv")
    theirs = sm.OLS(flats["Price"], sm.add_constant(flats[["Area", "Age"]])).fit()
    sums = 9 * flats.cov()["Area"]
    figures = sums["Area"], sums["Price"], theirs.ess, theirs.ssr, 7, theirs.scale
    row = ",".join(f"{f:.5g}" for f in (*figures, theirs.rsquared_adj, theirs.params["Area"]))
    Path("old.csv").write_text(f"student,S₁₁,S₁y,SR,Se,φe,Ve,R*²,β̂₁\nA,{row}\n", "utf-8")
    (student,) = cli.json("multiple", "flats.csv", "--check", "old.csv", "--course", course)[
        "students"
    ]
    assert {mark["key"] for mark in student["answers"]} == {
        *("sx1x1", "sx1y", "ss_regression", "ss_residual", "df_residual", "residual_variance"),
        *("adj_r_squared", "coef:Area"),
    }
    assert {mark["verdict"] for mark in student["answers"]} == {"correct"}


@pytest.mark.parametrize("x", ["Area", "ln(Area)"])
def test_wooldridge_reads_a_logarithm_roughly_and_then_exactly(cli, x):
    data = pd.read_csv("flats.csv")
    b = np.polyfit(data.Area if x == "Area" else np.log(data.Area), np.log(data.Price), 1)[0]
    rough, exact = (100 * b, 100 * np.expm1(b)) if x == "Area" else (b, 100 * (1.01**b - 1))
    call = "simple", "flats.csv", "--x", x, "--y", "ln(Price)", "--ask", "interpret slope"
    key = cli.prose(*call, "--course", "wooldridge")
    both = f"about {rough:.3f}% (more exactly, {exact:.3f}%)"
    assert f"rises by {both if x == 'Area' else f'{rough:.3f}%'}." in key
    Path("a.csv").write_text(f"Name,(a)\nA,{rough:.3f}%\nB,{exact:.3f}%\nC,{3 * rough:.3f}%\n")
    marked = cli.json(*call, "--course", "wooldridge", "--check", "a.csv")
    assert [student["score"] for student in marked["students"]] == [1, 1, 0]


def test_nagatas_tables_and_slope(cli):
    asks = "--ask", "test slope", "--ask", "test slope > 0", "--ask", "test model"
    key = cli.key("simple", "data.csv", "--course", "nagata", *asks)
    assert "= Sxy / Sxx" in key
    assert "t(8, 0.05) ≈ 2.306" in key and "t(8, 2 × 0.05) ≈ 1.860" in key
    assert "F(1, 8; 0.05) ≈ 5.318" in key


def test_the_symbols_of_psychology(cli):
    Path("own.toml").write_text(
        'route = "deviations"\n[symbols]\nsxx = "SS_{x}"\nsyy = "SS_{y}"\nsxy = "SP"\n'
        'mean_x = "M_{x}"\nmean_y = "M_{y}"\n'
    )
    key = cli.key("simple", "data.csv", "--course", "own.toml", "--show", "all")
    assert "b = SP / SSx" in key and "a = My − b × Mx" in key
    assert not re.search("Sxy|x̄|ȳ", key)
    assert "SP = 134.8" in cli.key("simple", "data.csv", "--course", "own.toml", "--ask", "find SP")


def test_an_equation_in_words():
    table = {"Day": [1, 2, 3, 4], "Speed": [9, 8, 5, 4]}
    key = str(stepsolver.simple(table, course="ap", ask="equation"))
    assert "predicted speed = 11 − 1.8 × day." in key


def test_both_lines_about_the_means():
    table = {"X": [1, 2, 3, 4], "Y": [9, 8, 5, 4]}
    key = str(stepsolver.simple(table, course="india", ask=["equation", "inverse"]))
    assert "Y − 6.5 = (−1.8)(X − 2.5)" in key and "line of Y on X is Y = 11 − 1.8X." in key
    assert "X − 2.5 ≈ (−0.529)(Y − 6.5)" in key and "Answer: The line of X on Y is X ≈" in key
