"""F tests, ranks, diagnostics and matrices, held to statsmodels and scipy to ten digits."""

import random
import re

import calculator
import numpy as np
import pytest
import statsmodels.api as sm
from papers import asked
from reference import blocks_of, confidence_around, fit, nudged
from scipy import stats
from statsmodels.stats.diagnostic import het_breuschpagan
from statsmodels.stats.outliers_influence import variance_inflation_factor

import stepsolver
from stepsolver.engine import distributions
from stepsolver.engine.numbers import Number

SIDES = {">": "greater", "<": "less", "!=": "two-sided"}


def ten_digits(expected):
    return pytest.approx(expected, rel=1e-10, abs=1e-13)


def table_of(seed, count=3, rows=16, most=40, with_item=False):
    rng = random.Random(seed)
    table = {f"V{k}": [rng.randint(1, most) for _ in range(rows)] for k in range(1, count + 1)}
    table |= {"Kind": [f"k{row % 3}" for row in range(rows)]} if with_item else {}
    return table | {"Effect": [v + rng.randint(0, 2 * v + 9) for v in table["V1"]]}


def both_sides(table, ask, p, method=stepsolver.multiple):
    """The verdict follows the level, just either side of p."""
    for significant in (True, False) if 1e-5 < p < 0.45 else ():
        answers, words = asked(table, ask, method, confidence=confidence_around(p, significant))
        assert (answers["reject"], "There is evidence" in words) == (significant, significant)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(
    "names", [["V2", "V3"], ["Kind"], ["V1", "Kind"], ["V1", "V2", "V3", "Kind"]]
)
def test_partial_f(seed, names):
    table = table_of(seed, with_item=True)
    full, kept = fit(table), [b for name, b in blocks_of(table).items() if name not in names]
    f, p, size = full.compare_f_test(fit(table, kept))
    answers, _ = asked(table, ask := f"test {', '.join(names)}", stepsolver.multiple)
    critical = stats.f.isf(0.05, size, full.df_resid)
    assert answers == ten_digits({"statistic": f, "critical": critical, "p": p, "reject": p < 0.05})
    both_sides(table, ask, p)


def test_an_interaction_leaves_with_its_variable():
    table = table_of(0, count=1, with_item=True)
    solution = stepsolver.dummy(table, x=["V1", "Kind", "V1:Kind"], ask="test Kind")
    dummies = blocks_of(table)["Kind"]
    crossed = dummies.mul(table["V1"], axis=0).add_suffix(" crossed")
    alone = [blocks_of(table)["V1"]]
    f, _, _ = fit(table, [*alone, dummies, crossed]).compare_f_test(fit(table, alone))
    assert solution["partial_f:Kind,V1:Kind"] == ten_digits(f)
    assert "takes the interaction of V1 and kind with it" in " ".join(str(solution).split())


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("ask", "theirs", "sign"),
    [
        ("V1 != V2", "V1 - V2 = 0", "!="),
        ("V1 > V3", "V1 - V3 = 0", ">"),
        ("V1 + V2 > 1", "V1 + V2 = 1", ">"),
        ("V2-V1 < -0.5", "V2 - V1 = -0.5", "<"),
        ("V1 = V2 + V3", "V1 - V2 - V3 = 0", "!="),
    ],
)
def test_sums_and_differences(seed, ask, theirs, sign):
    full = fit(table := table_of(seed))
    t = full.t_test(theirs).tvalue.item()
    p = {">": stats.t.sf(t, 12), "<": stats.t.cdf(t, 12), "!=": 2 * stats.t.sf(abs(t), 12)}[sign]
    answers, _ = asked(table, f"test {ask}", stepsolver.multiple)
    assert [answers["statistic"], answers["p"]] == ten_digits([t, p])
    both_sides(table, f"test {ask}", p)


def test_a_difference_of_two_groups():
    table = {"g": [f"k{row % 5}" for row in range(22)], "Effect": [k * k % 31 for k in range(22)]}
    t = fit(table).t_test([0, 1, 0, -1, 0]).tvalue.item()
    assert asked(table, "test g=k1 != g=k3", stepsolver.dummy)[0]["statistic"] == ten_digits(t)


@pytest.mark.parametrize(
    ("seed", "count", "rows", "most"),
    [(0, 1, 16, 6), (1, 1, 14, 9), (2, 2, 30, 3), (3, 1, 200, 40)],
)
def test_lack_of_fit(seed, count, rows, most):
    table = table_of(seed, count, rows, most)
    points = [str(point) for point in zip(*list(table.values())[:-1], strict=True)]
    f, p, _ = fit({"point": points, "Effect": table["Effect"]}).compare_f_test(fit(table))
    answers, _ = asked(table, "test lack of fit", stepsolver.multiple)
    assert [answers["statistic"], answers["p"]] == ten_digits([f, p])
    both_sides(table, "test lack of fit", p)


@pytest.mark.parametrize(
    ("x", "y", "ask", "words"),
    [
        ([1, 2, 3, 4], [1, 5, 2, 8], "test lack of fit", "needs rows with the same values of x"),
        ([1, 1, 3, 3], [1, 5, 2, 8], "test lack of fit", "a coefficient for each different point"),
        ([1, 1, 3, 4], [1, 1, 2, 8], "test lack of fit", "the repeated rows agree exactly"),
        ([1, 1, 3, 3], [1, 3, 5, 7], "test equal variance", "every residual has the same size"),
        ([1, 2, 3], [2, 4, 6], "test equal variance", "fits every row exactly"),
        ([1, 2], [2, 7], "influence", "no degrees of freedom"),
        ([8, 8, 8, 19], [5, 7, 6, 12], "influence", "The leverage is 1 in row 4"),
        ([1, 2, 3], [2, 4, 6], "plot normal", "nothing to plot"),
        ([1, 2, 3], [4, 4, 4], "spearman", "every row has the same y"),
    ],
)
def test_a_question_with_no_answer_says_why(x, y, ask, words):
    answers, said = asked({"x": x, "y": y}, ask)
    assert words in said
    assert answers.get("reject") is None


@pytest.mark.parametrize("seed", range(8))
def test_equal_variance(seed):
    theirs = fit(table := table_of(seed, count=1 + seed % 3, rows=25, with_item=seed > 5))
    statistic, p, _, _ = het_breuschpagan(theirs.resid, theirs.model.exog, robust=True)
    answers, _ = asked(table, "test equal variance", stepsolver.multiple)
    expected = [statistic, stats.chi2.isf(0.05, theirs.df_model), p]
    assert list(answers.values())[:3] == ten_digits(expected)
    both_sides(table, "test equal variance", p)


@pytest.mark.parametrize("df", [1, 2, 7, 59])
def test_chi_squared(df):
    for x in (0.001, 0.7, 5, 19, 80, 900):
        assert float(distributions.chi_tail(Number.of(df), Number.of(x))) == pytest.approx(
            stats.chi2.sf(x, df), rel=1e-11
        )
    for tail in (0.5, 0.05, 1e-9):
        assert float(distributions.chi_critical(Number.of(df), Number.of(tail))) == ten_digits(
            stats.chi2.isf(tail, df)
        )


@pytest.mark.parametrize("sign", SIDES)
@pytest.mark.parametrize(
    ("seed", "rows", "most"), [(0, 5, 999), (1, 7, 999), (2, 7, 999), (3, 13, 9), (4, 9, 4)]
)
def test_spearman(seed, rows, most, sign):
    rng = random.Random(seed)
    table = {name: [rng.randint(1, most) for _ in range(rows)] for name in ("x", "y")}
    theirs = stats.spearmanr(*table.values(), alternative=SIDES[sign])
    p = theirs.pvalue
    if rows <= 12 and most > rows:
        ranks = stats.rankdata(table["y"])
        p = stats.permutation_test(
            [stats.rankdata(table["x"])],
            lambda x: x @ ranks,
            permutation_type="pairings",
            alternative=SIDES[sign],
        ).pvalue
    found, words = asked(table, "spearman")
    assert found == ten_digits({"spearman": theirs.statistic})
    assert ("higher ranks of y" in words, "lower ranks of y" in words) == (
        theirs.statistic > 0,
        theirs.statistic < 0,
    )
    assert asked(table, f"test spearman {sign} 0")[0]["p"] == ten_digits(p)
    both_sides(table, f"test spearman {sign} 0", p, stepsolver.simple)


@pytest.mark.parametrize(
    ("rows", "critical"),
    [(3, None), (4, 1), (7, 0.7143), (10, 0.5636), (12, 0.5035), (13, 0.4835), (15, 0.4464)],
)
def test_spearmans_critical_values(rows, critical):
    # One tail at 5%, as the exam boards' tables have them.
    table = {"x": [*range(rows)], "y": [*range(1, rows), 0]}
    found = asked(table, "test spearman > 0")[0]["critical"]
    assert (found and round(found, 4)) == critical


@pytest.mark.parametrize("sign", SIDES)
@pytest.mark.parametrize("rows", [13, 20, 60])
def test_spearmans_p_value_for_more_rows_than_are_counted(rows, sign):
    rng = np.random.default_rng(rows)
    x = np.arange(rows)
    y = stats.rankdata(x + rng.normal(size=rows) * rows * 0.8)
    drawn = rng.permuted(np.tile(x, (200_000, 1)), axis=1) @ y - x.mean() * y.sum()
    ours = x @ y - x.mean() * y.sum()
    as_extreme = {">": drawn >= ours, "<": drawn <= ours, "!=": abs(drawn) >= abs(ours)}[sign]
    found, _ = asked({"x": x, "y": y}, f"test spearman {sign} 0")
    assert found["p"] == pytest.approx(as_extreme.mean(), abs=0.003)
    reach = {">": 1, "<": -1, "!=": np.sign(ours)}[sign] * found["statistic"]
    assert found["reject"] == (reach >= found["critical"])


def test_an_indian_course_corrects_the_short_formula_for_ties():
    table = {"x": [52, 35, 41, 12, 18, 18, 67, 27, 18], "y": [14, 14, 26, 7, 17, 5, 22, 10, 7]}
    squares = ((stats.rankdata(table["x"]) - stats.rankdata(table["y"])) ** 2).sum()
    expected = 1 - 6 * (squares + (24 + 6 + 6) / 12) / (9**3 - 9)
    assert asked(table, "spearman", course="india")[0] == ten_digits({"spearman": expected})
    assert calculator.check(str(stepsolver.simple(table, ask="test spearman", course="india")))


@pytest.mark.parametrize("seed", range(12))
def test_a_board_holds_tied_ranks_to_its_table(seed):
    rng = random.Random(seed)
    x = [1, 1, *range(2, 10)]
    table = {"x": x, "y": [value + rng.randint(0, 14) for value in x]}
    found, _ = asked(table, "test spearman > 0", course="a-level")
    assert round(found["critical"], 4) == 0.5636
    assert found["reject"] == (stats.spearmanr(*table.values())[0] >= 0.5636)


@pytest.mark.parametrize("count", [1, 2, 4, 8])
def test_correlations(count):
    theirs = fit(table := table_of(count, count))
    names, matrix = list(table), np.corrcoef(list(table.values()))
    expected = {
        f"r:{a},{b}": matrix[i, j]
        for i, a in enumerate(names)
        for j, b in enumerate(names)
        if i < j
    }
    expected |= {
        f"vif:{name}": variance_inflation_factor(theirs.model.exog, k)
        for k, name in enumerate(names[:-1], start=1)
    }
    answers, _ = asked(table, "correlations", stepsolver.multiple)
    assert answers == ten_digits(expected | {"multiple_r": theirs.rsquared**0.5})


@pytest.mark.parametrize("vif", [9.9, 10.1])
def test_serious_collinearity(vif):
    u, v, r = np.array([1, -1, 1, -1, 0]), np.array([1, 1, -1, -1, 0]), np.sqrt(1 - 1 / vif)
    table = {"V1": u, "V2": (r * u + np.sqrt(1 - r * r) * v).round(6), "Effect": [3, 1, 4, 1, 5]}
    words = asked(table, "correlations", stepsolver.multiple)[1]
    assert ("above 10 for V₁ and V₂" in words, "no sign" in words) == (vif > 10, vif < 10)


@pytest.mark.parametrize("count", [1, 3, 8])
def test_influence(count):
    table = table_of(count, count)
    theirs = fit(table).get_influence()
    expected = theirs.hat_matrix_diag, theirs.resid_studentized_internal, theirs.cooks_distance[0]
    solution = stepsolver.multiple(table, ask="influence")
    answers, _ = asked(table, "influence", stepsolver.multiple)
    assert answers.pop("influential") == [row + 1 for row in np.flatnonzero(expected[2] > 1)]
    head, *rows = calculator.tables(str(solution))[-1]
    for ours, values, heading in zip(answers.values(), expected, ("h", "e*", "D"), strict=True):
        assert ours == ten_digits(list(values))
        cells = [float(row[head.index(heading)].replace("−", "-")) for row in rows]
        assert cells == pytest.approx(list(values), abs=6e-4)


@pytest.mark.parametrize(
    ("measure", "limit", "column", "words"),
    [
        (lambda i: i.cooks_distance[0][19], 1, "Effect", "real influence, in row 20"),
        (lambda i: i.hat_matrix_diag[19], 0.2, "Dose", "twice its mean, in row 20"),
        (lambda i: i.resid_studentized_internal[19], 2, "Effect", "in size in rows 13 and 20"),
    ],
)
def test_what_counts_as_influential(measure, limit, column, words):
    tables = nudged(lambda f: measure(f.get_influence()), limit, column, 19)
    assert [words in asked(table, "influence")[1] for table in tables] == [False, True]


@pytest.mark.parametrize("no_intercept", [False, True])
@pytest.mark.parametrize(("count", "rows"), [(1, 8), (2, 7), (5, 9)])
def test_matrices(count, rows, no_intercept):
    *xs, y = (table := table_of(count, count, rows)).values()
    x = np.column_stack([*[np.ones(rows)] * (not no_intercept), *xs])
    inverse = np.linalg.inv(x.T @ x)
    expected = x.T @ x, x.T @ y, inverse, sm.OLS(y, x).fit().cov_params()
    settings = {"ask": "matrices", "no_intercept": no_intercept}
    for ours, values in zip(
        asked(table, method=stepsolver.multiple, **settings)[0].values(), expected, strict=True
    ):
        assert np.array(ours) == ten_digits(values)
    solution = stepsolver.multiple(table, **settings)
    assert r"\begin{bmatrix}" in solution.render("latex")
    assert ("hat:1,2" in solution) == (rows <= 8)
    assert solution.get("hat:1,2") in (None, ten_digits((x @ inverse @ x.T)[0, 1]))


def test_the_normal_scores_and_the_histogram():
    residuals = fit(table := table_of(0, count=1, rows=30)).resid
    key = str(stepsolver.simple(table, ask=["plot normal", "plot histogram"]))
    scores, classes = (
        [[float(c.replace("−", "-")) for c in row] for row in t[1:]]
        for t in calculator.tables(key)[-2:]
    )
    expected = [sorted(residuals), stats.norm.ppf((np.arange(1, 31) - 0.375) / 30.25)]
    assert np.array(scores).T[1:] == pytest.approx(np.array(expected), abs=6e-4)
    edges = [*(row[0] for row in classes), classes[-1][1]]
    assert [row[2] for row in classes] == list(np.histogram(residuals, edges)[0])


@pytest.mark.parametrize(
    ("what", "label"),
    [("", "Fitted Effect"), ("V2", "V2"), ("Kind", "Kind"), ("V1:Kind=k1", "V1:Kind=k1")],
)
def test_residuals_against_any_term(what, label):
    xs = ["V1", "V2", "Kind", "V1:Kind"]
    solution = stepsolver.dummy(
        table_of(0, rows=20, with_item=True), x=xs, ask=f"plot residuals {what}"
    )
    assert re.search(rf"(?m)^ +{label}$", str(solution))
    assert solution.render("html").count("<circle") >= 20
