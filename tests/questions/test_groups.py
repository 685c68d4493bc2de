"""Questions about groups and their means, against statsmodels and scipy."""

import json
import random
import re
from itertools import combinations, product
from pathlib import Path

import calculator
import cloze
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from statsmodels.stats.anova import anova_lm

import stepsolver
from stepsolver.problem.options import COURSES

DESIGNS = [["A"], ["A", "B"], ["A", "B", "A:B"], ["A", "B", "C", "A:B"]]
DESIGNS.append(["A", "B", "C", "A:B", "A:C", "B:C", "A:B:C"])


def design(seed, is_balanced=True):
    rng = random.Random(seed)
    xs = DESIGNS[seed % len(DESIGNS)]
    items = [x for x in xs if ":" not in x]
    levels = [[f"{x.lower()}{k}x" for k in range(rng.choice([2, 3]))] for x in items]
    cells = [*product(*levels)]
    rows = cells * 2 + ([cells[0], cells[-1], cells[-1]] if not (is_balanced and xs[1:]) else [])
    frame = pd.DataFrame(rows, columns=[f"F{x}" for x in items])
    frame["Y"] = [rng.randint(100, 200) / 10 + 3 * (row[0] == "a0x") for row in rows]
    return frame, [re.sub("([ABC])", r"F\1", x) for x in xs]


def solved(frame, xs, asks, seed):
    """Its parts' answers, once its lines are checked in some course, depth and language."""
    rng = random.Random(seed)
    look = {"course": rng.choice(COURSES), "working": rng.choice(["full", "output", "none"])}
    look["lang"] = rng.choice(["en", "en", "ja"])
    solution = stepsolver.dummy(frame, x=xs, y="Y", ask=asks, **look)
    by_hand = stepsolver.dummy(frame, x=xs, y="Y", ask=asks, by_hand=True)
    for each in (solution, by_hand):
        calculator.check(f"{each}\n  x = 1 + 1 = 2\n")
    assert solution.render(scheme=True)
    return [part["answers"] for part in json.loads(solution.render("json"))["parts"]]


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("is_balanced", [True, False])
def test_the_analysis_of_variance_and_each_main_effect(seed, is_balanced):
    frame, xs = design(seed, is_balanced)
    table = anova_lm(smf.ols("Y ~ " + " + ".join(xs), frame).fit(), typ=2)
    main, whole = solved(frame, xs, ["test main FA", "anova"], seed)
    assert [main["statistic"], main["p"]] == pytest.approx([*table.loc["FA", ["F", "PR(>F)"]]])
    assert main["reject"] == (table.loc["FA", "PR(>F)"] < 0.05)
    for x in xs:
        name = f":{x}" if xs[1:] else ""
        found = whole[f"f{name}"], whole[f"p{name}"]
        assert found == pytest.approx(tuple(table.loc[x, ["F", "PR(>F)"]]))


@pytest.mark.parametrize("is_balanced", [True, False])
def test_only_an_unbalanced_design_speaks_of_regression(is_balanced):
    frame, xs = design(2, is_balanced)
    key = str(stepsolver.dummy(frame, x=xs, y="Y", ask="anova"))
    assert ("not balanced" in key) == ("| Regression" in key) != is_balanced
    if is_balanced:
        rows = [row[0] for row in calculator.tables(key)[-1]]
        assert rows == ["Source", "FA", "FB", "FA × FB", "Error", "Total"]


@pytest.mark.parametrize("seed", range(10))
def test_the_groups_means_spreads_and_effects(seed):
    frame, xs = design(seed, is_balanced=seed < 5)
    (answers,), items = solved(frame, xs, ["groups"], seed), [x for x in xs if ":" not in x]
    for cell, mean in frame.groupby(items)["Y"].mean().items():
        assert answers["mean:" + ",".join(cell if items[1:] else [cell])] == pytest.approx(mean)
    for category, mean in frame.groupby("FA")["Y"].mean().items():
        assert answers[f"effect:FA={category}"] == pytest.approx(mean - frame["Y"].mean())
    key = str(stepsolver.dummy(frame, x=xs, y="Y", ask="groups", working="none"))
    spreads = [float(row[3]) for row in calculator.tables(key)[0][1:]]
    assert spreads == pytest.approx([*frame.groupby("FA")["Y"].std()], abs=5e-4)


@pytest.mark.parametrize("seed", range(4))
def test_tukeys_pairs_with_unequal_groups(seed):
    rng = random.Random(seed)
    groups = [[rng.randint(10, 30) + 6 * k for _ in range(rng.randint(2, 6))] for k in range(4)]
    frame = pd.DataFrame(
        [(f"g{k}x", y) for k, ys in enumerate(groups) for y in ys], columns=["FA", "Y"]
    )
    (answers,), theirs = solved(frame, ["FA"], ["pairs tukey"], seed), stats.tukey_hsd(*groups)
    ends = theirs.confidence_interval()
    for a, b in combinations(range(4), 2):
        ours = [answers[f"{name}:g{a}x,g{b}x"] for name in ("diff", "low", "high", "p")]
        expected = [each[b, a] for each in (theirs.statistic, ends.low, ends.high, theirs.pvalue)]
        assert ours == pytest.approx(expected, rel=1e-6)
        assert answers[f"reject:g{a}x,g{b}x"] == (theirs.pvalue[b, a] < 0.05)


@pytest.mark.parametrize("seed", [0, 1, 5, 6, 11, 16])
@pytest.mark.parametrize("is_balanced", [True, False])
def test_pairs_by_t(seed, is_balanced):
    frame, xs = design(seed, is_balanced)
    fit, count = smf.ols("Y ~ " + " + ".join(xs), frame).fit(), frame["FA"].nunique()
    theirs = fit.t_test_pairwise("FA", method="bonferroni").result_frame
    lsd, bonferroni = solved(frame, xs, ["pairs lsd FA", "pairs bonferroni FA"], seed)
    for name, row in theirs.iterrows():
        pair = ",".join(name.split("-")[::-1])
        ours = [lsd[f"{each}:{pair}"] for each in ("diff", "low", "high", "p")]
        assert ours == pytest.approx([*row[["coef", "Conf. Int. Low", "Conf. Int. Upp.", "P>|t|"]]])
        assert bonferroni[f"p:{pair}"] == pytest.approx(row["pvalue-bonferroni"])
        point = stats.t.isf(0.05 / (count * (count - 1)), fit.df_resid)
        assert bonferroni[f"high:{pair}"] == pytest.approx(row["coef"] + point * row["std err"])


@pytest.mark.parametrize("seed", [0, 2, 4, 5, 7])
def test_an_interval_for_a_group_is_about_its_mean(seed):
    frame, xs = design(seed)
    at = ",".join(f"{name}={value}" for name, value in frame.iloc[1, :-1].items())
    asks = [f"interval mean at {at}", f"interval new at {at}"]
    fit = smf.ols("Y ~ " + " + ".join(xs), frame).fit()
    theirs = fit.get_prediction(frame.iloc[[1]]).summary_frame().iloc[0, 2:]
    ours = [end for part in solved(frame, xs, asks, seed) for end in part.values()]
    assert ours == pytest.approx([*theirs])
    key = str(stepsolver.dummy(frame, x=xs, y="Y", ask=asks, working="full"))
    assert not re.search("leverage|normal equation|coefficient", key)


@pytest.mark.parametrize("seed", range(1, 9))
def test_sequential_sums_of_squares(seed):
    frame, xs = design(seed, is_balanced=False)
    table = anova_lm(smf.ols("Y ~ " + " + ".join(xs), frame).fit(), typ=1)
    (answers,) = solved(frame, xs, ["anova sequential"], seed)
    for x in xs:
        ours = [answers[f"{name}:{x}"] for name in ("ss", "f", "p")]
        assert ours == pytest.approx([*table.loc[x, ["sum_sq", "F", "PR(>F)"]]])


def test_a_coefficient_under_an_interaction_says_where_it_holds():
    frame, xs = design(2)
    solution = stepsolver.dummy(frame, x=xs, y="Y", ask="test FA=a1x", working="none")
    assert "provided that FB is b0x" in " ".join(str(solution).split())
    assert any('ask "test main FA"' in notice for notice in solution.notices)


@pytest.mark.parametrize("seed", range(4))
def test_an_effect_where_another_variable_has_a_value(seed):
    frame, _ = design(5 * seed + 1)
    frame["Age"] = [(7 * row * row + seed) % 23 for row in range(len(frame))]
    asks = ["interpret Age at FA=a1x", "interpret Age at FA=a0x", "interpret FA=a1x at Age=4.5"]
    fit = smf.ols("Y ~ Age * FA", frame).fit()
    at = fit.predict(pd.DataFrame({"Age": [4.5, 5.5] * 2, "FA": ["a0x", "a0x", "a1x", "a1x"]}))
    ours = [part["change"] for part in solved(frame, ["Age", "FA", "Age:FA"], asks, seed)]
    assert ours == pytest.approx([at[3] - at[2], at[1] - at[0], at[2] - at[0]])


def test_a_two_way_design_is_worked_from_its_means_with_no_dummies():
    frame, xs = design(2)
    key = str(stepsolver.dummy(frame, x=xs, y="Y", ask=["groups", "anova"]))
    assert "sum of squares between groups" in key
    assert "dummy" not in key
    assert "dummy" in str(stepsolver.dummy(frame, x=xs, y="Y", ask=["anova", "equation"]))


def test_a_balanced_design_that_lacks_a_main_effect_is_not_called_unbalanced():
    frame, _ = design(2)
    assert "balanced" not in str(stepsolver.dummy(frame, x=["FA", "FA:FB"], y="Y", ask="anova"))


def test_a_quiz_on_groups_has_each_versions_figures_and_marks(cli):
    call = "assignment", "loaves.toml", "--versions", 2, "--seed", 3, "-o"
    cli.key(*call, "out")
    cli.key(*call, "quiz.xml")
    for number, question in enumerate(cloze.questions(Path("quiz.xml").read_bytes()), 1):
        frame = pd.read_csv(f"out/v0{number}-data.csv")
        groups = [own.iloc[:, 1] for _, own in frame.groupby("Flour", sort=False)]
        f, low = (
            stats.f_oneway(*groups).statistic,
            stats.tukey_hsd(*groups).confidence_interval()[0],
        )
        wanted = {"for White:": groups[0].mean(), "statistic": f, "share": 100 * f / (f + 6)}
        wanted["lower end of the 95% interval for Rye less White"] = low[2, 0]
        for words, value in wanted.items():
            gap = next(gap for gap in cloze.gaps(question) if words in gap.label)
            assert gap.grade(f"{value:.3f}")[0]
    students = cli.json(*call[:2], "--check", "out/answers.csv", "--folder", "out")["students"]
    assert [each["score"] for each in students] == [each["out_of"] for each in students]
