"""Two equations of one assignment, against statsmodels."""

import json
from pathlib import Path

import calculator
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import stepsolver


def compared(part, head='data = "flats.csv"', first='ask = "equation"'):
    Path("paper.toml").write_text(f"{head}\n[[part]]\n{first}\n[[part]]\n{part}\n", "utf-8")
    solution = stepsolver.assignment("paper.toml")
    key = str(solution)
    assert calculator.check(key)
    answers = json.loads(solution.render("json"))["parts"][-1]["answers"]
    return answers, " ".join(key.rpartition("Answer:")[2].split())


def fit(formula, without=None):
    return smf.ols(formula, pd.read_csv("flats.csv").drop(without or [])).fit()


@pytest.mark.parametrize(
    ("xs", "formula", "small", "large"),
    [('"Area"', "Area", 1, 0), ('["Area", "Age", "Area:Age"]', "Area * Age", 0, 1)],
)
def test_a_test_decides_between_nested_equations(cli, xs, formula, small, large):
    fits = fit("Price ~ Area + Age"), fit(f"Price ~ {formula}")
    _, p, _ = fits[large].compare_f_test(fits[small])
    answers, words = compared(f'x = {xs}\nask = "compare"')
    assert answers["adj_r_squared"] == pytest.approx([each.rsquared_adj for each in fits])
    assert answers["is_better"] == ((p < 0.05) == bool(large))
    assert f"prefer the equation {'with' if p < 0.05 else 'without'} " in words
    assert f"{p:.3g}" in words


@pytest.mark.parametrize(("first", "second"), [("Area", "Age"), ("Age", "Area")])
def test_the_better_of_two_predictors(cli, first, second):
    shares = {x: fit(f"Price ~ {x}").rsquared for x in (first, second)}
    answers, words = compared(
        f'x = "{second}"\nask = "compare"', f'data = "flats.csv"\nx = "{first}"'
    )
    assert answers["r_squared"] == pytest.approx([*shares.values()])
    assert f"So the regression on {max(shares, key=shares.get).lower()} fits better" in words


@pytest.mark.parametrize("row", [3, 6])
def test_what_leaving_out_a_row_does_to_the_slope(cli, row):
    old, new = (fit("Price ~ Area", rows).params["Area"] for rows in ([], [row - 1]))
    _, words = compared(f'omit = {row}\nask = "compare slope"', 'data = "flats.csv"\nx = "Area"')
    way = "higher" if new > old else "lower"
    assert f"Leaving out row {row} gives a {way} slope ({new:.4f} against {old:.4f})" in words


def test_two_predictions_and_the_shared_errors(cli):
    fits, at = (fit("Price ~ Area + Age"), fit("Price ~ Area")), {"Area": 70, "Age": 10}
    answers, _ = compared('x = "Area"\nask = ["compare se", "compare at Area=70,Age=10 with (a)"]')
    assert answers["prediction"] == pytest.approx(
        [each.predict(pd.DataFrame([at]))[0] for each in fits]
    )
    assert answers["se:Area"] == pytest.approx([each.bse["Area"] for each in fits])
    assert "se:Age" not in answers


@pytest.mark.parametrize(("heat", "said"), [(1, "no correlation between"), (2, "They differ")])
def test_why_a_slope_changes_or_does_not(cli, heat, said):
    rows = f"1,1,3\n1,{heat},4\n1,3,8\n1,3,7\n2,1,5\n2,1,7\n2,3,9\n2,3,12\n"
    head = f'table = """Time,Heat,Yield\n{rows}"""'
    assert said in compared('x = "Time"\nask = "compare slope"', head)[1]


def test_through_the_origin_r_squared_is_not_compared(cli):
    spreads = [fit(f"Price ~ Area{end}").scale ** 0.5 for end in ("", " - 1")]
    answers, _ = compared('no_intercept = true\nask = "compare"', 'data = "flats.csv"\nx = "Area"')
    assert answers == {"residual_sd": pytest.approx(spreads), "is_better": spreads[1] < spreads[0]}


@pytest.mark.parametrize(
    ("part", "fault"),
    [
        ('ask = "compare"', "needs a second equation"),
        ('x = "Age"\nask = "compare with (z)"', "no earlier part"),
        ('x = "Age"\nask = "compare Area"', 'no quantity "Area"'),
    ],
)
def test_what_cannot_be_compared(cli, part, fault):
    with pytest.raises(stepsolver.OptionError, match=fault):
        compared(part)


@pytest.mark.parametrize(
    ("part", "formula", "name"),
    [
        ('y = "ln(Price)"', "np.log(Price) ~ Area", "exponential"),
        ('x = "ln(Area)"', "Price ~ np.log(Area)", "logarithmic"),
        ('x = "ln(Area)"\ny = "ln(Price)"', "np.log(Price) ~ np.log(Area)", "power"),
    ],
)
def test_curves_go_by_their_usual_names(cli, part, formula, name):
    answers, words = compared(f'{part}\nask = "compare"', 'data = "flats.csv"\nx = "Area"')
    fitted = fit(formula).fittedvalues
    undone = np.exp(fitted) if formula.startswith("np.log") else fitted
    error = np.sqrt(((pd.read_csv("flats.csv").Price - undone) ** 2).sum() / 8)
    assert answers["is_better"] == (error < fit("Price ~ Area").scale ** 0.5)
    assert f"{error:.3f}" in words
    assert f"Compared with the linear model, the {name} model gives" in words


def test_a_curve_that_correlates_better_can_miss_by_more(cli):
    heat = np.arange(0, 380, 20)
    pressure = np.exp(14 - 3200 / (heat + 140))
    undone = np.exp(np.polyval(np.polyfit(heat, np.log(pressure), 1), heat))
    assert np.corrcoef(undone, pressure)[0, 1] > np.corrcoef(heat, pressure)[0, 1]
    line = np.polyval(np.polyfit(heat, pressure, 1), heat)
    assert np.linalg.norm(pressure - undone) > 2 * np.linalg.norm(pressure - line)
    pd.DataFrame({"Heat": heat, "Pressure": pressure.round(6)}).to_csv("gas.csv", index=False)
    answers, _ = compared('y = "ln(Pressure)"\nask = "compare"', 'data = "gas.csv"\ny = "Pressure"')
    assert answers["is_better"] is False


@pytest.mark.parametrize(
    "smaller",
    [
        "ss_residual = {ssr}\nss_total = {total}",
        "ss_regression = {ess}\nss_total = {total}",
        "r_squared = {share}",
        "r = {r}",
        "residual_sd = {s}\nss_total = {total}",
    ],
)
def test_any_figures_of_the_smaller_equation_lead_to_the_test(cli, smaller):
    small, large = fit("Price ~ Age"), fit("Price ~ Age + Area")
    figures = {"ssr": small.ssr, "ess": small.ess, "share": small.rsquared, "s": small.scale**0.5}
    figures |= {"total": small.centered_tss, "r": small.rsquared**0.5}
    own = smaller.format(**{name: f"{value:.9f}" for name, value in figures.items()})
    given = f"n = 10, ss_regression = {large.ess:.9f}, ss_total = {small.centered_tss:.9f}"
    part = f'x = ["Age", "Area"]\ngiven = {{ {given} }}\nask = "compare"'
    answers, words = compared(part, f'y = "Price"\nx = "Age"\n[given]\nn = 10\n{own}', 'text = "."')
    assert answers["is_better"] and f"is {large.compare_f_test(small)[1]:.7f})" in words
    assert "are all 0" not in " ".join(str(stepsolver.assignment("paper.toml")).split())


@pytest.mark.parametrize(
    ("other", "ask", "verdict"),
    [
        ("slope = 2.1, intercept = 5", "slope", "small: it is under a tenth"),
        ("slope = 2.3, intercept = 5", "slope", "not large: it is less than one standard error"),
        ("slope = 3.5, intercept = 5", "slope", "large: it is over a tenth"),
        ("slope = 2, intercept = 7", "at 10", "small: it is less than a typical residual"),
        ("slope = 2, intercept = 9", "at 10", "large: it is more than a typical residual"),
    ],
)
def test_two_estimates_say_whether_their_gap_is_large(cli, other, ask, verdict):
    Path("two.toml").write_text(
        "given = { slope = 2, intercept = 5, se_slope = 0.4, residual_sd = 3, n = 20 }\n"
        f'[[part]]\ngiven = {{ {other} }}\nask = "compare {ask}"\n'
    )
    assert f"The gap is {verdict}" in cli.prose("assignment", "two.toml")
