"""What a key concludes about a curve, the spread, normality and a power of y."""

import random
import re

import numpy as np
import pytest
import statsmodels.api as sm
from papers import asked
from scipy import stats
from statsmodels.stats.diagnostic import het_breuschpagan, linear_reset

import stepsolver
from stepsolver.model.diagnostics.normality import shapiro_francia, skew_score

# Kutner and others, Applied Linear Statistical Models, problems 3.15 and 3.16.
SOLUTIONS = {
    "Time": [hours for hours in (9, 7, 5, 3, 1) for _ in range(3)],
    "Strength": [
        *(0.07, 0.09, 0.08, 0.16, 0.17, 0.21, 0.49, 0.58, 0.53, 1.22, 1.15, 1.07, 2.84, 2.57, 3.10)
    ],
}


def line_with(errors, power=1):
    x = np.arange(1, len(errors) + 1)
    return {"Dose": x.tolist(), "Effect": ((20 + 3 * x + errors) ** power).round(6).tolist()}


def test_box_and_cox_as_published():
    answers, words = asked(SOLUTIONS, "transform -0.2, -0.1, 0, 0.1, 0.2")
    assert answers == {"power": 0} and "try the logarithm of strength" in words
    key = str(stepsolver.simple(SOLUTIONS, ask="transform -0.2,-0.1,0,0.1,0.2"))
    sums = [float(row.split("|")[2]) for row in key.splitlines() if re.match(r"\| +−?0", row)]
    assert sums == pytest.approx([0.1235, 0.0651, 0.0390, 0.0440, 0.0813], abs=6e-5)


@pytest.mark.parametrize(
    ("power", "best", "advice"),
    [(1, 1, "leave effect as it is"), (2, 0.5, "the square root"), (-1, -1, "the reciprocal")],
)
def test_the_power_that_undoes_the_data(power, best, advice):
    answers, words = asked(line_with(np.random.default_rng(1).normal(size=30), power), "transform")
    assert answers["power"] == best and advice in words


def test_no_power_of_a_negative_value():
    answers, words = asked({"x": [1, 2, 3, 4], "y": [-1, 2, 4, 9]}, "transform")
    assert answers["power"] is None and "above 0" in words


@pytest.mark.parametrize("growth", [0, 1.5])
def test_the_plot_of_residuals_says_whether_they_fan_out(growth):
    x = np.arange(1, 41)
    table = line_with(np.random.default_rng(2).normal(size=40) * x**growth / 10)
    fit = sm.OLS(table["Effect"], sm.add_constant(x)).fit()
    assert (het_breuschpagan(fit.resid, fit.model.exog)[1] < 0.05) == bool(growth)
    assert ("is not constant" in asked(table, "plot residuals")[1]) == bool(growth)


@pytest.mark.parametrize("plot", ["plot normal", "plot histogram"])
def test_a_plot_says_whether_the_errors_look_normal(plot):
    draws = np.random.default_rng(4).normal(size=60)
    assert "are consistent with normal errors" in asked(line_with(draws), plot)[1]
    assert "do not look normal" in asked(line_with(np.exp(draws)), plot)[1]
    assert "too few rows" in asked(line_with(draws[:5]), plot)[1]


@pytest.mark.parametrize("rows", [8, 30, 200])
def test_normal_samples_are_rejected_one_time_in_twenty(rows):
    samples = (np.random.default_rng(rows).normal(size=(2000, rows)) * 10**6).astype(int)
    ps = [shapiro_francia(sample.tolist()) for sample in samples]
    assert np.mean(np.array(ps) < 0.05) == pytest.approx(0.05, abs=0.015)
    assert stats.kstest(ps, "uniform").statistic < 0.06


def test_several_predictors_rise_together():
    rng = np.random.default_rng(5)
    table = {name: rng.integers(1, 99, 12).tolist() for name in ("Rooms", "Area", "Age", "Price")}
    b = sm.OLS(table["Price"], sm.add_constant(np.transpose([*table.values()])[:, :3])).fit().params
    answers, words = asked(table, "interpret Rooms, Area per 140", stepsolver.multiple)
    assert answers["change"] == pytest.approx(b[1] + 140 * b[2])
    assert ("higher" if answers["change"] > 0 else "lower") + ", with the other variables" in words
    with pytest.raises(stepsolver.OptionError, match="rise together only if"):
        stepsolver.multiple(table, x=["Rooms", "ln(Area)"], ask="interpret Rooms, Area")


def test_a_curve_has_a_direction_only_if_it_keeps_to_one():
    x = np.arange(1, 13)
    rising, arch = ({"x": x.tolist(), "y": y.tolist()} for y in (x**2, x * (17 - x)))
    assert "a strong positive correlation" in asked(rising, "interpret r")[1]
    assert "positive" not in asked(arch, "interpret r")[1]


def test_the_term_that_correlates_most():
    table = {"A": [11, 14, 12, 13, 17, 16], "B": [9, 7, 8, 3, 1, 2], "Y": [1, 3, 2, 8, 9, 8]}
    r = np.corrcoef(table["B"], table["Y"])[0, 1]
    assert f"with Y is B, at −{-r:.3f}" in asked(table, "correlations", stepsolver.multiple)[1]


def test_cents_are_the_true_ones():
    table = {"Adverts": [1, 2, 4, 8], "Sales ($100)": [10, 31, 77, 166]}
    slope = stats.linregress(*table.values()).slope
    assert f"(${100 * slope:.2f})" in asked(table, "interpret slope")[1]


@pytest.mark.parametrize("stray", [0, 30])
def test_a_box_plot(stray):
    errors = np.random.default_rng(6).uniform(-1, 1, size=12) + stray * (np.arange(12) == 5)
    table = line_with(errors)
    es = np.sort(sm.OLS(table["Effect"], sm.add_constant(table["Dose"])).fit().resid)
    five = [es[0], np.median(es[:6]), np.median(es), np.median(es[6:]), es[-2 if stray else -1]]
    lines = str(stepsolver.simple(table, ask="plot box")).splitlines()
    row = lines[next(k for k, line in enumerate(lines) if "Lower whisker" in line) + 2]
    cells = row.replace("−", "-").strip("|").split("|")
    assert list(map(float, cells)) == pytest.approx(five, abs=6e-4)
    assert ("beyond the whiskers is 1." in asked(table, "plot box")[1]) == bool(stray)


@pytest.mark.parametrize(("last", "beyond"), [(7.9, 0), (8.1, 1)])
def test_a_whisker_reaches_one_and_a_half_boxes(last, beyond):
    # Each group has a mean of 0, so these are the residuals. The box is from −2 to 2.
    values = [last, *[-2] * 3, 6 - last, *[2, -2] * 4, 2, 2, -4]
    assert np.percentile(values, [25, 75]).tolist() == [-2, 2]
    table = {"Group": ["near"] * 5 + ["far"] * 11, "Effect": np.round(values, 1)}
    words = asked(table, "plot box", stepsolver.dummy)[1]
    assert ("beyond the whiskers is 1." if beyond else "No residual lies beyond") in words


def test_a_plot_of_the_points_gives_no_line_away():
    key = str(stepsolver.simple(SOLUTIONS, ask="plot points"))
    assert "has time on the horizontal axis" in key and "line" not in key.split("(a)")[1]


@pytest.mark.parametrize("fault", [None, "form", "spread", "normality"])
def test_each_assumption_is_checked(fault):
    rng = np.random.default_rng(5)
    xs = rng.uniform(1, 9, (60, 2)).round(1)
    errors, trend = rng.normal(size=60), xs.sum(axis=1)
    errors = {
        "form": errors + (trend - 10) ** 2 / 12,
        "spread": errors * (xs[:, 0] + 1),
        "normality": rng.exponential(size=60),
    }.get(fault, errors)
    table = {"Heat": xs[:, 0], "Time": xs[:, 1], "Yield": (3 * trend + errors).round(2)}
    fit = sm.OLS(table["Yield"], sm.add_constant(xs)).fit()
    bend = linear_reset(fit, power=2, use_f=True).pvalue
    funnel = het_breuschpagan(fit.resid, fit.model.exog)[1]
    theirs = {"form": bend > 0.01, "spread": funnel > 0.05}
    theirs["normality"] = stats.shapiro(fit.resid).pvalue > 0.05
    answers, words = asked(table, "assumptions", stepsolver.multiple)
    assert answers == theirs
    assert not theirs.get(fault) and ("look reasonable" in words) == (fault is None)
    key = " ".join(str(stepsolver.multiple(table, ask="assumptions")).split())
    for p, test in ((bend, "adding"), (funnel, "the Breusch-Pagan")):
        assert f"{'under 0.001' if p < 0.001 else f'{p:.3f}'} for {test}" in key


@pytest.mark.parametrize(("course", "is_named"), [("ap", False), ("anderson", True)])
def test_a_school_course_reads_a_plot_without_naming_tests(course, is_named):
    key = str(stepsolver.simple(SOLUTIONS, ask=["test slope", "plot residuals"], course=course))
    assert "positive at both ends" in " ".join(key.split())
    assert ("Breusch" in key) == is_named


def test_an_arch_in_a_key_with_no_inference():
    table = SOLUTIONS | {"Strength": [-value for value in SOLUTIONS["Strength"]]}
    key = " ".join(str(stepsolver.simple(table, ask="plot residuals")).split())
    assert "negative at both ends" in key and "p-value" not in key


@pytest.mark.parametrize("jump", [0, 5])
def test_many_rows_have_large_residuals_by_chance(jump):
    errors = np.random.default_rng(6).normal(size=120)
    errors[40] += jump
    table = line_with(errors)
    tested = sm.OLS(table["Effect"], sm.add_constant(table["Dose"])).fit().outlier_test()
    assert (tested[:, 2].min() < 0.05) == bool(jump)
    words = asked(table, "influence")[1]
    assert ("but not row 41" if jump else "chance alone could explain") in words


def test_a_curve_in_one_predictor_that_the_fitted_values_hide():
    rng = np.random.default_rng(8)
    xs = rng.uniform(1, 9, (40, 2)).round(1)
    y = 20 * xs[:, 0] + (xs[:, 1] - 5) ** 2 / 4 + rng.normal(size=40)
    assert linear_reset(sm.OLS(y, sm.add_constant(xs)).fit(), power=2, use_f=True).pvalue > 0.05
    table = {"Heat": xs[:, 0], "Time": xs[:, 1], "Yield": y.round(2)}
    answers, words = asked(table, "assumptions", stepsolver.multiple)
    assert answers["form"] is False and "Against time: The residuals follow a curve" in words
    assert asked(table, "assess", stepsolver.multiple)[0] == {"is_good": False}


@pytest.mark.parametrize(
    ("error", "words", "least", "most"),
    [
        (lambda rng: rng.gauss(0, 9), "is skewed", 0, 4),
        (lambda rng: rng.expovariate(0.1), "skewed to the right", 32, 40),
        (lambda rng: -rng.expovariate(0.1), "skewed to the left", 32, 40),
    ],
)
def test_a_box_plot_says_whether_it_is_symmetric(error, words, least, most):
    rng, xs = random.Random(5), list(range(40))
    tables = ({"x": xs, "y": [round(3 * x + error(rng)) for x in xs]} for _ in range(40))
    assert least <= sum(words in asked(table, "plot box")[1] for table in tables) <= most


def test_the_score_of_skewness_is_scipys():
    values = [1, 2, 2, 3, 5, 8, 13, 21, 40]
    assert skew_score(values) == pytest.approx(stats.skewtest(values).statistic)
