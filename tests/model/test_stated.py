"""A stated equation in several predictors gives what its data would."""

import json
from pathlib import Path

import calculator
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from conftest import SAMPLES
from papers import OF_ANY_FIT, asked

import stepsolver

FLATS = pd.read_csv(SAMPLES / "flats.csv")
FIT = smf.ols("Price ~ Area * Age", FLATS).fit()
TERMS = ["Area", "Age", "Area:Age"]
GIVEN = {
    "n": 10,
    "intercept": FIT.params.iloc[0],
    "r_squared": FIT.rsquared,
    "ss_residual": FIT.ssr,
}
GIVEN |= {"coef": dict(FIT.params[TERMS]), "se": dict(FIT.bse[TERMS])}


def of(ask, given=GIVEN, **settings):
    return asked(None, ask, stepsolver.multiple, given=given, y="Price", **settings)


@pytest.mark.parametrize(
    ("ask", "expected"),
    [
        ("predict Area=70,Age=10", [FIT.predict(pd.DataFrame({"Area": [70], "Age": [10]}))[0]]),
        ("interval Area:Age", FIT.conf_int().loc["Area:Age"]),
        ("anova", [FIT.fvalue, FIT.f_pvalue]),
        ("find t:Age, p:Age", [FIT.tvalues["Age"], FIT.pvalues["Age"]]),
        ("find adj_r_squared, MSE, SST", [FIT.rsquared_adj, FIT.scale, FIT.centered_tss]),
    ],
)
def test_against_statsmodels(ask, expected):
    answers, _ = of(ask)
    assert answers.pop("is_inside", None) is None
    assert [*answers.values()] == pytest.approx([*expected])


def test_the_overall_test_needs_no_coefficients():
    answers, _ = of("test model", {"n": 10, "r_squared": FIT.rsquared}, x=TERMS)
    assert (answers["statistic"], answers["p"]) == pytest.approx((FIT.fvalue, FIT.f_pvalue))


@pytest.mark.parametrize("ask", [*OF_ANY_FIT, "assess", "select", "partial", "test Area != Age"])
def test_a_question_is_answered_or_says_what_it_needs(ask):
    try:
        solution = stepsolver.multiple(given=GIVEN, y="Price", ask=ask)
    except stepsolver.StepsolverError as error:
        assert any(
            words in str(error) for words in ("needs", "no rows", 'no "', "no quantity", "one row")
        )
    else:
        assert calculator.check(f"{solution}\n  x = 1 + 1 = 2\n")
        assert all(solution.render(format) for format in ("json", "html"))


@pytest.mark.parametrize("figure", ["r_squared", "ss_residual"])
def test_a_partial_f_from_two_stated_fits(cli, figure):
    smaller = smf.ols("Price ~ Area", FLATS).fit()
    large, small = (f.rsquared if figure == "r_squared" else f.ssr for f in (FIT, smaller))
    Path("paper.toml").write_text(
        f"x = {TERMS}\ngiven = {{ n = 10, {figure} = {large} }}\n"
        f'[[part]]\nx = "Area"\ngiven = {{ n = 10, {figure} = {small} }}\nask = "find {figure}"\n'
        '[[part]]\nask = "test Age, Area:Age"\n'
    )
    answers = cli.json("assignment", "paper.toml")["parts"][1]["answers"]
    assert (answers["statistic"], answers["p"]) == pytest.approx(FIT.compare_f_test(smaller)[:2])


def test_a_predictor_that_is_0_or_1():
    given = "intercept=1,coef:Area=0.07,coef:Lift=0.5"
    assert (
        "When lift is 1, the predicted price is 0.5 higher"
        in of("interpret Lift", given, categorical="Lift")[1]
    )


def test_it_is_marked_and_set_as_a_quiz(cli):
    solution = stepsolver.multiple(given="intercept=1,coef:A=2,coef:B=-3", ask="predict A=4,B=1")
    Path("class.csv").write_text("Name,(a)\nAl,6\nBo,12\n")
    assert [each["score"] for each in solution.mark("class.csv").students] == [1, 0]
    assert "NUMERICAL:=6" in solution.render("moodle")
    assert json.loads(solution.render("json"))["terms"][2] == {"term": "B", "estimate": -3}


def test_a_stated_range_does_not_upset_marking(cli):
    solution = stepsolver.simple(given="intercept=1,slope=2,min_x=0,max_x=9", ask="predict 4")
    Path("class.csv").write_text("Name,(a)\nAl,9\nBo,7\n")
    assert [each["score"] for each in solution.mark("class.csv").students] == [1, 0]


@pytest.mark.parametrize(
    ("given", "fault"),
    [
        ("coef:A=1,se:B=2", 'no coefficient for "B"'),
        ("n=20", "from 1 to 59 terms"),
        ("coef:A=1,coef:B=2,se:B=0", "above 0"),
        ("coef:A=1,coef:B=2,n=2", "at least 3"),
        ("coef:A=1,coef:B=2,slope=2", "not a figure"),
        ("coef:A=1,coef:B=2,r_squared=0.9,ss_regression=10,ss_residual=30", "contradict"),
    ],
)
def test_figures_that_are_refused(given, fault):
    with pytest.raises(stepsolver.StepsolverError, match=fault):
        stepsolver.multiple(given=given, ask="model")


def test_output_with_blanks():
    given = {
        "n": 10,
        "sy": FLATS.Price.std(),
        "ss_residual": FIT.ssr,
        "t": dict(FIT.tvalues[TERMS]),
    }
    given |= {"coef": {"Area": FIT.params["Area"]}, "se": dict(FIT.bse[TERMS[1:]])}
    answers, _ = of("find se:Area, coef:Age, r_squared", given)
    assert [*answers.values()] == pytest.approx([FIT.bse["Area"], FIT.params["Age"], FIT.rsquared])
    assert of("test Age", given)[0]["p"] == pytest.approx(FIT.pvalues["Age"])
