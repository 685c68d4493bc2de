"""`--given`: any figures that are enough, held to the data that they came from."""

import json
import random
import re

import calculator
import numpy as np
import pytest
from problems import line_problem
from reference import fit
from scipy import stats

import stepsolver
from stepsolver.problem.options import FIGURES

ASKS = [
    "equation",
    "predict 3",
    "test slope > 1",
    "test rho",
    "interval new at 3",
    "anova",
    "inverse",
]


def figures_of(table):
    x, y = (np.array(column, dtype=float) for column in table.values())
    theirs, reverse, n = fit(table), stats.linregress(y, x), len(x)
    return {
        "n": n,
        "sum_x": x.sum(),
        "sum_y": y.sum(),
        "mean_x": x.mean(),
        "mean_y": y.mean(),
        "sum_xx": x @ x,
        "sum_xy": x @ y,
        "sum_yy": y @ y,
        "r": reverse.rvalue,
        "sxx": n * x.var(),
        "syy": n * y.var(),
        "sxy": (n - 1) * np.cov(x, y)[0, 1],
        "sx": x.std(ddof=1),
        "sy": y.std(ddof=1),
        "r_squared": theirs.rsquared,
        **dict(zip(("intercept", "slope"), theirs.params, strict=True)),
        **dict(zip(("se_intercept", "se_slope"), theirs.bse, strict=True)),
        "residual_sd": theirs.scale**0.5,
        "ss_regression": theirs.ess,
        "ss_residual": theirs.ssr,
        "inverse_slope": reverse.slope,
        "inverse_intercept": reverse.intercept,
    }


def answers(**settings):
    solution = stepsolver.simple(**settings)
    calculator.check(str(solution) + "\n  x = 1 + 1 = 2\n")
    return json.loads(solution.render("json"))["parts"][0]["answers"]


@pytest.mark.parametrize("seed", range(60))
def test_any_figures_give_the_datas_answer_or_name_what_would(seed):
    rng = random.Random(seed)
    table = {"x": rng.sample(range(1, 30), 9), "Effect": rng.sample(range(5, 90), 9)}
    true = {name: f"{value:.11g}" for name, value in figures_of(table).items()}
    given = {name: true[name] for name in rng.sample(FIGURES, rng.randint(2, 9))}
    ask = rng.choice([*ASKS, *(f"find {name}" for name in rng.sample(FIGURES, 5))])
    expected = answers(data=table, ask=ask)
    expected.pop("is_inside", None)  # which only the data settle
    for _ in range(4):
        try:
            found = answers(given=given, ask=ask)
        except stepsolver.DataError as error:
            needs = str(error).partition(" needs ")[2]
            named = [word for word in re.findall(r"\w+", needs) if word in FIGURES]
            assert named, error
            given |= {name: true[name] for name in (named[:1] if " or " in needs else named)}
        else:
            found.pop("is_inside", None)
            assert list(found.values()) == pytest.approx([*expected.values()], rel=1e-5)
            return
    pytest.fail(f"the figures that were named did not answer {ask}")


@pytest.mark.parametrize("seed", range(30))
def test_figures_rounded_as_a_book_prints_them_are_no_contradiction(seed):
    rng, true = random.Random(seed), figures_of(line_problem(seed))
    names = [
        "slope",
        "intercept",
        *rng.sample(["r", "sx", "sy", "n", "se_slope", "residual_sd", "r_squared"], 5),
    ]
    given = {name: f"{true[name]:.4g}" for name in names}
    assert answers(given=given, ask="equation")["slope"] == float(given["slope"])


def test_the_means_from_two_lines():
    given = "slope=0.8,intercept=6.6,inverse_slope=0.45,inverse_intercept=5.35"
    means = np.linalg.solve([[-0.8, 1], [1, -0.45]], [6.6, 5.35])
    assert list(answers(given=given, ask="find mean_x, mean_y, r").values()) == pytest.approx(
        [*means, 0.6]
    )


@pytest.mark.parametrize(
    ("given", "ask", "words"),
    [
        ("n=24,r=0.446", "equation", "slope and intercept"),
        ("slope=2,intercept=1,n=9", "test slope", "se_slope"),
        ("sxx=10,syy=40,sxy=12,r=0.9", "find r", "contradict"),
        ("slope=2,r=-0.5", "find r", "same sign"),
        ("slope=2,inverse_slope=0.9", "find r", "impossible"),
        ("r_squared=0.81", "find r", "slope"),
    ],
)
def test_refusals(cli, given, ask, words):
    assert words in cli.refusal("simple", "--given", given, "--ask", ask)


def test_a_figure_may_be_a_fraction(cli):
    call = ("simple", "--given", "n=12,sum_x=25,sum_y=53,sum_xy=6961/60", "--ask", "find sxy")
    assert cli.json(*call)["parts"][0]["answers"]["sxy"] == pytest.approx(5.6, rel=1e-14)
    assert "Σxy = 6961 / 60\n" in cli.key(*call, "--worksheet")
    assert "cannot be" in cli.refusal(
        "simple", "--given", "n=9,r=1/0", "--ask", "test rho", status=2
    )


@pytest.mark.parametrize(
    ("figures", "x", "said"),
    [
        ("min_x=2.5,max_x=20", 20, "This is interpolation"),
        ("min_x=2.5,max_x=20", 2, "2 is outside the range of x in the data, 2.5 to 20"),
        ("mean_x=107.2,sx=10.37", 56, "more than 4 standard deviations"),
        ("mean_x=100,sx=10", 120, "probably interpolation"),
        ("mean_x=100,sx=10", 130, "which is not given"),
    ],
)
def test_how_far_summary_figures_trust_a_prediction(cli, figures, x, said):
    given = f"slope=0.6,intercept=105,{figures}"
    assert said in cli.prose("simple", "--given", given, "--ask", f"predict {x}")


@pytest.mark.parametrize(
    ("figures", "said"),
    [
        ("min_x=3,max_x=9", "0 is outside"),
        ("mean_x=31,sx=10", "0 is far from the data"),
        ("mean_x=30,sx=10", "only if 0 is within"),
    ],
)
def test_whether_a_stated_intercept_means_anything(cli, figures, said):
    given = f"slope=0.6,intercept=105,{figures}"
    assert said in cli.prose("simple", "--given", given, "--ask", "interpret intercept")


@pytest.mark.parametrize("figures", ["min_x=3", "min_x=9,max_x=3"])
def test_a_range_has_two_ends_in_order(cli, figures):
    assert "max_x" in cli.refusal("simple", "--given", f"slope=1,intercept=2,{figures}")


@pytest.mark.parametrize(
    ("course", "formula"), [("general", "√(MSE / Sxx)"), ("ap", "s / (sx × √(n − 1))")]
)
def test_the_slopes_error_goes_by_the_courses_formula(cli, course, formula):
    given = "n=12,sxx=6032,syy=835.42,sxy=1988.4"
    key = cli.prose("simple", "--given", given, "--course", course, "--ask", "interval slope")
    assert formula in key and "/ t" not in key


@pytest.mark.parametrize("at", ["y=2.3", "Mass=2.3", "x=1,Mass=2"])
def test_a_point_names_only_the_stated_lines_predictor(cli, at):
    assert "is not a predictor" in cli.refusal(
        "simple", "--given", "slope=4,intercept=1", "--predict", at
    )


@pytest.mark.parametrize("at", ["1,500", "x=1500", "dose = 1500"])
def test_a_point_on_a_stated_line(at):
    assert (
        stepsolver.simple(given="slope=4,intercept=1", x="Dose (mg)", predict=at)["prediction"]
        == 6001
    )


@pytest.mark.parametrize(
    "lines",
    [
        ["5x - y = 22", "64x - 45y = 24"],
        ["45Y + 24 = 64X", "x = y/5 + 4.4"],
        ["2(y - 8) = 10(x - 6)", "y = 64x/45 - 8/15"],
    ],
)
def test_two_lines_in_any_form_and_order(lines):
    ask = ["find mean_x, mean_y", "find r, sy", "equation", "inverse"]
    solution = stepsolver.simple(given={"lines": lines, "sx": 5}, ask=ask, course="india")
    found = [solution[key] for key in ("mean_x", "mean_y", "slope", "inverse_slope", "r", "sy")]
    assert found == pytest.approx([6, 8, 64 / 45, 1 / 5, 8 / 15, 40 / 3])
    calculator.check(str(solution))


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["x + y = 1", "x - 2y = 3"], "slope the same way"),
        (["x + y = 1", "2x + 2y = 3"], "parallel"),
        (["x + y = 1"], "both regression lines"),
        (["x * y = 1", "x = y"], "not a straight line"),
        (["x + z = 1", "x = y"], '"z" makes no sense'),
    ],
)
def test_lines_that_cannot_be(lines, message):
    with pytest.raises(stepsolver.OptionError, match=message):
        stepsolver.simple(given={"lines": lines}, ask="find r")
