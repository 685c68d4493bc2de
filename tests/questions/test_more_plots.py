"""Plots against the order of the rows or a column left out, and of every pair of columns."""

import random
from itertools import accumulate
from pathlib import Path

import calculator
import pytest
from papers import asked

import stepsolver
from stepsolver.document.blocks import Plot


def table(rng, weight=0, errors=list):
    xs, others = ([rng.randint(10, 60) for _ in range(30)] for _ in range(2))
    noise = errors([rng.gauss(0, 5) for _ in xs])
    ys = [round(2 * x + weight * z + e) for x, z, e in zip(xs, others, noise, strict=True)]
    return {"Dose": xs, "Mass": others, "Effect": ys}


@pytest.mark.parametrize(
    ("ask", "truth", "words", "least", "most"),
    [
        ("Mass", {}, "belongs in the equation", 0, 2),
        ("Mass", {"weight": 0.5}, "belongs in the equation", 38, 40),
        ("order", {}, "do not look independent", 0, 2),
        ("order", {"errors": accumulate}, "come in runs", 36, 40),
    ],
)
def test_the_verdict_is_true(ask, truth, words, least, most):
    rng = random.Random(3)
    said = (
        asked(table(rng, **truth), f"plot residuals {ask}", x="Dose", y="Effect")[1]
        for _ in range(40)
    )
    assert least <= sum(words in each for each in said) <= most


def test_the_paper_and_each_version_have_the_column_that_is_plotted(cli):
    call = "simple", "flats.csv", "--x", "Area", "--y", "Price", "--ask", "plot residuals Age"
    assert "Age" in calculator.tables(cli.key(*call, "--worksheet"))[0][0]
    assert "not used" not in cli(*call).stderr
    cli.key(*call, "--versions", 2, "--seed", 1, "-o", "class")
    assert "Age" in Path("class/v01-data.csv").read_text()


def test_a_matrix_has_a_panel_for_each_pair_and_says_what_goes_with_y():
    data = table(random.Random(1))
    solution = stepsolver.multiple(data, ask="plot matrix")
    (plot,) = (block for block in solution.document().blocks if isinstance(block, Plot))
    assert [len(layer.points) for layer in plot.layers] == [5, 5, 5, 3 * 30]
    _, said = asked(data, "plot matrix", stepsolver.multiple)
    assert "a strong positive correlation between dose and effect" in said
    assert "little linear relation between mass and effect" in said
