"""What a paper gives the student, and what it keeps back."""

from pathlib import Path

import calculator
import pandas as pd
import pytest
import statsmodels.formula.api as smf

PAPER = "assignment", "own.toml", "--worksheet"
FLATS = 'data = "flats.csv"\n'


def assignment(top, part='ask = "equation"'):
    Path("own.toml").write_text(f"{top}\n[[part]]\n{part}\n", "utf-8")


def test_output_is_a_packages_and_the_key_fills_its_blanks(cli):
    assignment(FLATS + 'prints = ["output"]\nblank = ["t:Age", "r_squared"]', 'ask = "test Age"')
    fit = smf.ols("Price ~ Area + Age", pd.read_csv("flats.csv")).fit()
    paper, key = cli.key(*PAPER), cli.key(*PAPER[:2])
    ((_, *rows),) = calculator.tables(paper)
    assert rows[2][3] == "______" and "R² = ______" in paper
    _, *rows = calculator.tables(key)[0]
    columns = zip(*([float(c.replace("−", "-")) for c in row[1:]] for row in rows), strict=True)
    for own, theirs in zip(columns, (fit.params, fit.bse, fit.tvalues, fit.pvalues), strict=True):
        assert own == pytest.approx([*theirs], rel=0.005)
    assert f"R² = {fit.rsquared:.3f}" in key and "Σ" not in key


def test_output_from_given_figures_has_what_follows_from_them(cli):
    assignment('prints = "output"\ngiven = { n = 12, slope = 3, intercept = 7, se_slope = 1.5 }')
    ((_, intercept, slope),) = calculator.tables(cli.key(*PAPER))
    assert intercept == ["Intercept", "7", "", "", ""]
    assert slope[1:] == ["3", "1.5", "2", "0.0734"]


def test_nothing_is_printed_that_is_not_named(cli):
    assignment("prints = []\ngiven = { slope = 0.64, inverse_slope = 0.81 }", 'ask = "find r"')
    assert (
        "0.64"
        not in cli.key(*PAPER) + cli.key(*PAPER[:2], "--format", "moodle").split("<generalf")[0]
    )
    assert "We are given" not in cli.key(*PAPER[:2])


def test_a_printed_plot_has_no_verdict_and_leaves_the_working_alone(cli):
    part = 'ask = "residuals"\nprints = ["plot residuals"]'
    assignment(FLATS + "prints = []", part)
    paper = cli.key(*PAPER)
    assert "┤" in paper and " o " in paper
    assert "curve" not in paper and not calculator.tables(paper)
    calculator.check(cli.key(*PAPER[:2]))


def test_a_version_prints_its_own_output(cli):
    assignment(FLATS + 'prints = ["output"]\nblank = "coef:Age"')
    cli.key(*PAPER[:2], "--versions", 2, "--seed", 1, "-o", "class")
    first, second = (Path(f"class/v0{k}-worksheet.txt").read_text("utf-8") for k in (1, 2))
    assert "______ |" in first and calculator.tables(first) != calculator.tables(second)


@pytest.mark.parametrize(
    ("top", "message"),
    [
        ('prints = ["outptu"]', 'Did you mean "output"?'),
        ('prints = ["given"]', 'no "given" to print'),
        ('blank = ["t:Age"]', 'add prints = ["output"]'),
        ('prints = ["output"]\nblank = ["sx1x1"]', "to leave blank"),
        ("prints = 3", "a short list of text"),
        ('prints = ["plot pie"]', 'no "pie" here'),
    ],
)
def test_a_fault_names_its_cause(cli, top, message):
    assignment(FLATS + top)
    assert message in " ".join(cli.refusal(*PAPER, status=2).split())
