"""One diagnosis stands behind every verdict: held to tables whose truth is known."""

import random

import numpy as np
import pytest
import statsmodels.api as sm
from papers import asked
from reference import with_correlation
from shapes import CLEAN, CURVES, FAMILIES, WITH_STRAYS, findings, shaped, straight, verdicts
from statsmodels.stats.diagnostic import het_breuschpagan

import stepsolver

# Anscombe, American Statistician 27 (1973), set 4.
ONE_ROW = {
    "Dose": [8, 8, 8, 8, 8, 8, 8, 19, 8, 8, 8],
    "Effect": [6.58, 5.76, 7.71, 8.84, 8.47, 7.04, 5.25, 12.5, 5.56, 7.91, 6.89],
}
TWINS = {
    "Length": [10, 12, 14, 16, 18, 20, 22, 24, 26],
    "Weight": [21, 23, 29, 31, 37, 39, 45, 47, 53],
    "Price": [32, 37, 44, 48, 56, 59, 68, 70, 80],
}


def drawn(name, seed=1):
    return FAMILIES[name](random.Random(seed))[0]


def prose(table, **settings):
    return " ".join(str(stepsolver.simple(table, **settings)).split())


@pytest.mark.parametrize("name", [*CLEAN, *WITH_STRAYS, *CURVES])
def test_each_family_is_judged_rightly(name):
    right = [is_curved == (name in CURVES) and named for is_curved, named in findings(name, 40)]
    assert sum(right) >= 34


@pytest.mark.parametrize("course", ["general", "ap", "anderson"])
@pytest.mark.parametrize("name", [name for name in FAMILIES if "predictors" not in name])
def test_no_two_parts_disagree_in_any_order(name, course):
    table = drawn(name, seed=len(course))
    at = table["Dose"][2]
    asks = ["describe", "suitable", "assess", "influence", "plot residuals", f"predict {at}"]
    found = verdicts(table, *asks, course=course)
    assert verdicts(table, *asks[::-1], course=course) == found
    assert found["curved"] == (found["form"] == "curved") or found["form"] is None
    assert (verdicts(table, "assumptions")["form"] is False) == (found["form"] == "curved")
    assert found["is_suitable"] or not found["is_good"]
    for order in (asks, asks[::-1]):
        key = prose(table, ask=order, course=course)
        assert ("likely to be reliable" in key) == verdicts(table, f"assess at {at}")["is_good"]
        assert ("so the line has the wrong form" in key) == (found["form"] == "curved")


@pytest.mark.parametrize("r", [0.35, 0.49, 0.51, 0.79, 0.81])
def test_there_is_one_scale_of_strength(r):
    table, word = with_correlation(r), "weak" if r < 0.5 else "moderate" if r < 0.8 else "strong"
    found = verdicts(table, "describe", "assess")
    assert (found["strength"], found["is_good"]) == (word, word == "strong")
    assert f"a {word} positive" in asked(table, "interpret r")[1]
    assert f"is {word}, so the prediction" in asked(table, ["find r", "predict 9"])[1]


@pytest.mark.parametrize(
    ("shape", "direction"),
    [
        (lambda x: (x - 10) ** 2, None),
        (lambda x: x * (24 - x), None),
        (lambda x: 100 / (1 + 2.7 ** (16 - 1.5 * x)), "positive"),
        (lambda x: 120 / x, "negative"),
    ],
)
def test_the_direction_of_a_curve(shape, direction):
    table, _ = shaped(shape, 16, 0.01)(random.Random(1))
    found = verdicts(table, "describe")
    assert (found["form"], found["direction"], found["strength"]) == ("curved", direction, "strong")


def test_a_correlation_that_chance_could_give_has_no_direction():
    assert verdicts(with_correlation(0.2), "describe")["direction"] is None
    assert verdicts(with_correlation(0.2, rows=400), "describe")["direction"] == "positive"
    assert "no clear linear relation" in asked(with_correlation(0.2), "interpret r")[1]


def test_a_far_point_does_not_hide_the_trend_of_the_others():
    table = {"Dose": [*range(1, 11), 25], "Effect": [3, 3, 7, 8, 9, 13, 13, 17, 18, 20, -20]}
    assert np.corrcoef(*table.values())[0, 1] < 0
    found = verdicts(table, "describe", "suitable", "influence")
    assert (found["direction"], found["strength"]) == ("positive", "strong")
    assert (found["is_suitable"], found["influential"]) == (False, [11])
    key = prose(table, show="interpret,residuals")
    assert "distorted by row 11" in key and "a far point can pass for one" in key
    assert "evidence of a curve" not in key


def test_one_row_that_makes_the_trend():
    found = verdicts(ONE_ROW, "describe", "suitable", "assess", "influence")
    assert [found[name] for name in ("form", "direction", "strength")] == [None] * 3
    assert (found["unusual"], found["influential"]) == ([8], [8])
    assert (found["is_suitable"], found["is_good"]) == (False, False)


def test_two_far_points_are_influential_though_each_hides_the_other():
    xs, ys = [*range(1, 11), 40, 40], [3, 3, 7, 8, 9, 13, 13, 17, 18, 20, 5, 5]
    assert sm.OLS(ys, sm.add_constant(xs)).fit().get_influence().cooks_distance[0].max() < 1
    assert verdicts({"Dose": xs, "Effect": ys}, "influence")["influential"] == [11, 12]


def test_no_row_of_a_clean_table_is_influential():
    tables = (drawn("a line, 30 rows", seed) for seed in range(40))
    assert [verdicts(table, "influence")["influential"] for table in tables] == [[]] * 40


def test_a_far_point_on_the_line_has_leverage_and_no_influence():
    table, _ = shaped(straight, 12, 0.03)(random.Random(2))
    line = np.polyfit(*table.values(), 1)
    table = {
        "Dose": [*table["Dose"], 45],
        "Effect": [*table["Effect"], np.polyval(line, 45).round()],
    }
    found = verdicts(table, "describe", "influence")
    assert found["unusual"] == found["influential"] == []
    assert "no such row moves the line much" in asked(table, "outliers")[1]


def test_a_stray_that_barely_moves_the_line_does_not_overturn_it():
    table, _ = shaped(straight, 12, 0.002, [(12, 0, 1.5)])(random.Random(1))
    found = verdicts(table, "describe", "suitable", "assess")
    assert (found["unusual"], found["is_suitable"], found["is_good"]) == ([12], True, True)


def test_the_wide_end_of_a_funnel_is_no_stray():
    assert sum(named for _, named in findings("a funnel", 60)) >= 51


def test_small_whole_numbers_that_fit_by_luck_make_no_stray():
    found = verdicts({"Dose": [1, 2, 3, 4, 5], "Effect": [2, 4, 7, 8, 10]}, "describe")
    assert (found["form"], found["unusual"]) == ("linear", [])


def test_a_rule_lists_rows_that_chance_explains():
    table = drawn("a line, 100 rows")
    answers, words = asked(table, "outliers", course="ap")
    assert answers["rows"] and "chance alone could explain" in words
    assert "than chance could explain" in asked(table, "describe", course="ap")[1]


def test_a_rule_that_misses_a_stray_says_so():
    table = {"Dose": [1, 2, 3, 4, 5, 6], "Effect": [2.1, 3.9, 26, 8.1, 9.9, 12]}
    answers, words = asked(table, "outliers", course="ap")
    assert answers["rows"] == [] and "broken by row 3" in words


@pytest.mark.parametrize(("bend", "is_curved"), [(0.003, False), (0.03, True)])
def test_a_real_bend_that_is_too_slight_to_matter(bend, is_curved):
    rng = np.random.default_rng(1)
    x = rng.uniform(0, 30, 900).round(1)
    y = (2 * x + bend * x**2 + 1.2 * rng.normal(size=900)).round(1)
    assert sm.OLS(y, np.vander(x, 3)).fit().pvalues[0] < 0.001
    found = verdicts({"Dose": x, "Effect": y}, "suitable", "assess")
    assert (found["curved"], found["is_good"]) == (is_curved, not is_curved)


@pytest.mark.parametrize("bend", [0, 0.05])
def test_a_long_table(bend):
    rng = np.random.default_rng(2)
    x = rng.uniform(0, 30, 3000).round(1)
    y = (2 * x + bend * x**2 + rng.normal(size=3000)).round(1)
    y[1234] += 0 if bend else 12
    found = verdicts({"Dose": x, "Effect": y}, "describe")
    assert (found["form"], found["unusual"]) == (("curved", []) if bend else ("linear", [1235]))


def test_a_hint_of_a_bend_is_a_doubt_and_overturns_nothing():
    x = np.arange(1, 9)
    noise = sm.OLS(np.random.default_rng(0).normal(size=8), np.vander(x, 4)).fit().resid
    table = {"Dose": x, "Effect": (3 * x + 0.18 * x**2 + noise / np.std(noise) / 2).round(3)}
    assert 0.01 < sm.OLS(table["Effect"], np.vander(x, 3)).fit().pvalues[0] < 0.025
    found = verdicts(table, "suitable", "assess")
    assert found["is_suitable"] and found["is_good"]
    answers, words = asked(table, "assumptions")
    assert answers["form"] is None and "room for doubt" in words and "look reasonable" not in words


def test_a_spread_that_is_in_doubt_is_not_called_reasonable():
    def with_p(seed):
        table = drawn("a line, 30 rows", seed)
        fit = sm.OLS(table["Effect"], sm.add_constant(table["Dose"])).fit()
        return table, het_breuschpagan(fit.resid, fit.model.exog)[1]

    table = next(table for table, p in map(with_p, range(99)) if 0.01 < p < 0.05)
    answers, words = asked(table, "assumptions")
    assert answers["spread"] is None and words.startswith("No assumption clearly fails")


def test_a_close_fit_to_a_few_rows_may_be_chance():
    table = {"Dose": [1, 2, 3, 4], "Effect": [2, 5, 4, 9]}
    fit = sm.OLS(table["Effect"], sm.add_constant(table["Dose"])).fit()
    assert fit.rsquared > 0.7 and fit.f_pvalue > 0.05
    assert verdicts(table, "assess") == {"is_good": None}


@pytest.mark.parametrize("at", [(11, 50), (17, 34), (10, 21), (25, 46), (19, 38)])
def test_a_point_is_inside_if_no_row_has_less_leverage(at):
    design = sm.add_constant(np.transpose([TWINS["Length"], TWINS["Weight"]]))
    inverse, point = np.linalg.inv(design.T @ design), np.array([1, *at])
    is_inside = point @ inverse @ point <= max(row @ inverse @ row for row in design) + 1e-9
    where = f"Length={at[0]},Weight={at[1]}"
    assert verdicts(TWINS, f"assess at {where}") == {"is_good": is_inside, "is_inside": is_inside}
    assert verdicts(TWINS, f"predict {where}")["is_inside"] == is_inside
    assert ("extrapolation" in str(stepsolver.multiple(TWINS, predict=where))) != is_inside


@pytest.mark.parametrize(
    ("x", "is_inside"), [(14, True), (14.1, None), (16, None), (16.1, False), (3.9, False)]
)
def test_a_stated_mean_and_standard_deviation_place_a_point(x, is_inside):
    given = "slope=2,intercept=-3,r=0.95,mean_x=10,sx=2"
    answers, _ = asked(None, f"assess at {x}", given=given)
    assert answers == {"is_good": is_inside, "is_inside": is_inside}
    assert asked(None, f"predict {x}", given=given)[0]["is_inside"] is is_inside
    given = "mean_x=3,sx=1,r=0.95,mean_y=10,sy=2"
    assert asked(None, f"inverse {x}", given=given)[0]["is_inside"] is is_inside


def test_with_no_range_no_prediction_is_vouched_for():
    answers, words = asked(None, "assess at 1000000", given="slope=2,intercept=-3,r=0.95")
    assert answers == {"is_good": None, "is_inside": None} and "reliable" not in words


@pytest.mark.parametrize(
    ("table", "given", "words"),
    [
        ({"Dose (mg)": [4, 2, 9], "Effect": [3, 1, 8]}, None, "for dose from 2 mg to 9 mg."),
        (None, "slope=2,intercept=1,min_x=3,max_x=7", "for x from 3 to 7."),
        (None, "slope=2,intercept=1,mean_x=10,sx=1.5", "from about 7.0 to 13.0."),
        (None, "slope=2,intercept=1", "which is not given"),
    ],
)
def test_the_range_over_which_a_line_may_be_used(table, given, words):
    said = asked(table, "assess range", given=given)[1]
    assert words in said and "extrapolation" in said


def test_a_line_forced_through_the_origin():
    table = {"Mass": [1.6, 2.2, 2.6, 3.2, 3.4, 3.6, 4.1], "Effect": [30, 27, 21, 22, 18, 16, 16]}
    fit = sm.OLS(table["Effect"], table["Mass"]).fit()
    assert fit.ssr > fit.centered_tss
    asks = ["plot residuals", "interpret adj_r_squared", "assess"]
    key = prose(table, ask=asks, no_intercept=True)
    assert "needs an intercept" in key and "both ends" not in key
    assert f"{fit.rsquared_adj:.1%} of the sum of squares" in key and "worse than the mean" in key
    table["Effect"] = [16, 23, 25, 33, 33, 37, 41]
    assert verdicts(table, "assess", no_intercept=True) == {"is_good": True}


@pytest.mark.parametrize("letter", "tFeh")
def test_a_check_that_is_not_printed_takes_no_letter(letter):
    table = {letter: [13, 15, 18, 20, 23, 25, 28], "c": [24, 31, 38, 46, 53, 61, 67]}
    asks = ["suitable", "describe", "interpret r", "predict 20", "equation"]
    assert prose(table, ask=asks, course="a-level").endswith(f"2.90{letter}")
