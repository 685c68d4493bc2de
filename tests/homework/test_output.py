"""A package's output in place of the data."""

import tomllib

import calculator
import numpy as np  # noqa: F401 (a formula names it)
import pandas
import pytest
import statsmodels.formula.api as smf
from test_tables import first_answers

import stepsolver

# summary(lm(dist ~ speed, cars)) in R 4.2.2, and the same figures as other packages lay them out.
R = """Call:
lm(formula = dist ~ speed, data = cars)

Residuals:
    Min      1Q  Median      3Q     Max
-29.069  -9.525  -2.272   9.215  43.201

Coefficients:
            Estimate Std. Error t value Pr(>|t|)
(Intercept) -17.5791     6.7584  -2.601   0.0123 *
speed         3.9324     0.4155   9.464 1.49e-12 ***
---
Signif. codes:  0 ‘***’ 0.001 ‘**’ 0.01 ‘*’ 0.05 ‘.’ 0.1 ‘ ’ 1

Residual standard error: 15.38 on 48 degrees of freedom
Multiple R-squared:  0.6511,	Adjusted R-squared:  0.6438
F-statistic: 89.57 on 1 and 48 DF,  p-value: 1.49e-12
"""
MINITAB = """Regression Analysis: dist versus speed
Analysis of Variance
Source DF Adj SS Adj MS F-Value P-Value
Regression 1 21185.5 21185.5 89.57 0.000
Error 48 11353.5 236.5
Total 49 32539.0
Model Summary
S R-sq R-sq(adj) R-sq(pred)
15.3796 65.11% 64.38% 62.14%
Coefficients
Term Coef SE Coef T-Value P-Value VIF
Constant -17.58 6.76 -2.60 0.012
speed 3.932 0.416 9.46 0.000 1.00
Fits and Diagnostics for Unusual Observations
Obs dist Fit Resid Std Resid
23 80.00 37.47 42.53 2.80 R
35 84.00 53.20 30.80 2.03 R
49 120.00 76.80 43.20 2.92 R
"""
QUESTIONS = (
    "\n(a) Write the least-squares line.\n(b) Find a 95% confidence interval for the slope.\n"
)


@pytest.mark.parametrize("printed", [R, MINITAB], ids=["R", "Minitab"])
@pytest.mark.parametrize("is_last", [False, True])
def test_the_fit_is_read_wherever_it_stands(printed, is_last):
    body = QUESTIONS + "\n" + printed if is_last else printed + QUESTIONS
    file = tomllib.loads(stepsolver.draft(f"Some cars were stopped.\n\n{body}"))
    wanted = {"n": 50, "slope": 3.932, "se_slope": 0.416, "r_squared": 0.6511, "residual_sd": 15.38}
    assert {key: file["given"][key] for key in wanted} == pytest.approx(wanted, rel=2e-3)
    assert (file["x"], file["y"], file["intro"]) == ("speed", "dist", "Some cars were stopped.")
    assert [part["ask"] for part in file["part"]] == ["equation", "interval slope"]
    assert file["part"][1]["text"].endswith("for the slope.")


@pytest.mark.parametrize(
    "table",
    [
        "ANOVA\tdf\tSS\nRegression\t2\t300\nResidual\t12\t100\nTotal\t14\t400",
        "Source  SS  df\nModel  300  2\nResidual  100  12\nTotal  400  14",
        "Source DF SS\nRegression 2 300\nError ? ?\nTotal 14 400",
    ],
)
def test_an_analysis_of_variance_is_no_data(cli, table):
    text = f"A model was fitted.\n{table}\n(a) Find R².\n(b) Say more."
    cli.key("draft", "-", "-o", "own.toml", input=text)
    assert cli.json("assignment", "own.toml")["parts"][0]["answers"] == {"r_squared": 0.75}


def test_output_beside_the_data():
    table = "# of Years 3 4 4 2 5\nScore 57 78 72 58 89"
    printed = "S = 5.651 R-Sq = 83.0%\nSource DF SS\nRegression 1 600\nError 3 123\nTotal 4 723"
    text = stepsolver.draft(f"Some took a test.\n\n{table}\n\n{printed}\n{QUESTIONS}")
    assert "Number of Years 3 4" in text and "R-Sq = 83.0%" in text


def with_output(rows, *parts):
    table = "\n".join(["Term  Coef  SE Coef  T  P", *rows])
    asked = "\n".join(f"({label}) {part}" for label, part in zip("abc", parts, strict=False))
    return f"This is the regression of dist on speed for 50 cars.\n\n{table}\n\n{asked}\n"


CONSTANT = "Constant  -17.58  6.76  -2.60  0.012"


@pytest.mark.parametrize(
    ("row", "hidden"),
    [
        ("speed  3.932  0.416  ?  ?", "9.4"),
        ("speed  3.932  0.416  A  B", "9.4"),
        ("speed  3.932  ****  9.46  0.000", "0.41"),
        ("speed  ____  0.416  9.46  0.000", "3.93"),
    ],
)
@pytest.mark.parametrize("separator", ["  ", "\t", " | "])
def test_a_blank_shifts_no_figure_and_stays_blank_on_the_paper(cli, row, hidden, separator):
    text = with_output([CONSTANT, row], "Find a 95% confidence interval for the slope.", "Why?")
    cli.key("draft", "-", "-o", "own.toml", input=text.replace("  ", separator))
    answers = cli.json("assignment", "own.toml")["parts"][0]["answers"]
    assert list(answers.values()) == pytest.approx([3.097, 4.768], abs=0.005)  # R's confint
    paper = cli.key("assignment", "own.toml", "--worksheet")
    assert "| speed " in paper and hidden not in paper


def test_tabs_show_an_empty_cell_and_spaces_do_not():
    text = with_output([CONSTANT, "speed  3.932    9.46  0.000"], "Test the slope.", "Why?")
    given = tomllib.loads(stepsolver.draft(text.replace("  ", "\t")))["given"]
    assert (given["coef"], given["t"]) == ({"speed": 3.932}, {"speed": 9.46})
    with pytest.raises(stepsolver.DataError, match='row of "speed" is short'):
        stepsolver.draft(text)


@pytest.mark.parametrize(
    "rows",
    [
        [
            "Constant  -1.758e+01  6.76E+00  -2.60  0.012 *",
            "speed  3.932  4.16e-01  9.46  < 2e-16 ***",
        ],
        [
            "Model\t\tB\tStd. Error\tBeta\tt\tSig.",
            "1\t(Constant)\t-17.58\t6.76\t\t-2.60\t.012",
            "\tspeed\t3.932\t.416\t.807\t9.46\t.000",
        ],
        [
            "                 Parameter     Standard",
            "Variable   DF     Estimate        Error   t Value   Pr > |t|",
            "Intercept   1       -17.58         6.76     -2.60     0.0123",
            "speed       1        3.932        0.416      9.46     <.0001",
        ],
    ],
    ids=["exponents", "SPSS", "SAS"],
)
def test_other_layouts_of_the_coefficients(rows):
    file = tomllib.loads(stepsolver.draft(with_output(rows, "Test the slope.", "Why?")))
    wanted = {"n": 50, "intercept": -17.58, "se_intercept": 6.76, "slope": 3.932, "se_slope": 0.416}
    assert (file["given"], file["prints"]) == (wanted, "output")


@pytest.mark.parametrize(
    ("rows", "part", "hidden"),
    [
        (["Constant  -17.58  6.76", "speed  3.932  0.416"], "Test the slope.", "9.4"),
        ([CONSTANT, "speed  3.932  0.416  9.46  0.000"], "Find r².", "0.65"),
    ],
)
def test_the_paper_gives_no_answer_that_the_output_lacked(cli, rows, part, hidden):
    cli.key("draft", "-", "-o", "own.toml", input=with_output(rows, part, "Why?"))
    assert hidden in cli.key("assignment", "own.toml")
    assert hidden not in cli.key("assignment", "own.toml", "--worksheet")


def test_the_header_says_which_figure_is_which():
    text = with_output(["Constant  -17.58  -2.60  0.012", "speed  3.932  9.46  0.000"], "A", "B")
    given = tomllib.loads(stepsolver.draft(text.replace("SE Coef  ", "")))["given"]
    assert given == {"n": 50, "intercept": -17.58, "coef": {"speed": 3.932}, "t": {"speed": 9.46}}


def test_an_analysis_of_variance_whose_header_has_two_lines():
    table = """               Sum of      Mean
Source    DF   Squares    Square   F Value
Model      1     21185     21185     89.57
Error     48     11354     236.5
Corrected Total  49  32539"""
    file = tomllib.loads(stepsolver.draft(f"Some cars were stopped.\n{table}{QUESTIONS}"))
    assert file["given"] == {"n": 50, "ss_regression": 21185, "ss_residual": 11354}
    assert file["intro"] == "Some cars were stopped."


# R 4.2.2 on cars, with what predict() gives at a speed of 20.
@pytest.mark.parametrize(
    ("formula", "rows", "wanted"),
    [
        ("log(dist) ~ speed", "(Intercept) 1.67612 0.19614\nspeed 0.12077 0.01206", 59.83),
        (
            "dist ~ speed + I(speed^2)",
            "(Intercept) 2.47014 14.81716\nspeed 0.91329 2.03422\nI(speed^2) 0.09996 0.06597",
            60.72,
        ),
    ],
)
def test_the_formula_of_a_call(cli, formula, rows, wanted):
    text = f"Call:\nlm(formula = {formula}, data = cars)\n\nEstimate Std. Error\n{rows}\n"
    answers = first_answers(cli, f"{text}(a) Predict dist when speed = 20.\n(b) Why?")
    assert answers["prediction"] == pytest.approx(wanted, abs=0.01)


@pytest.mark.parametrize(
    ("call", "words"),
    [("glm(formula = dist", "least squares"), ("lm(formula = I(1/dist)", "cannot follow")],
)
def test_output_of_another_model_is_refused(call, words):
    with pytest.raises(stepsolver.DataError, match=words):
        stepsolver.draft(R.replace("lm(formula = dist", call) + QUESTIONS)


def test_an_analysis_of_variance_to_complete_stays_beside_the_coefficients(cli):
    anova = """Source          DF       SS       MS       F
Regression       1    21185        ?       ?
Residual Error        11354        ?
Total           49        ?"""
    text = with_output(
        [CONSTANT, "speed  3.932  0.416  9.46  0.000", "", anova], "Complete it.", "B"
    )
    cli.key("draft", "-", "-o", "own.toml", input=text.replace("Complete it", "Complete the table"))
    paper = cli.key("assignment", "own.toml", "--worksheet")
    assert calculator.tables(paper)[1][2] == ["Residual Error", "", "11354", "?", ""]
    assert "15.3" not in paper and "0.65" not in paper


R_ANOVA = """Analysis of Variance Table

Response: dist
          Df Sum Sq Mean Sq F value   Pr(>F)
speed      1  21186 21185.5  89.567 1.49e-12 ***
Residuals 48  11354   236.5
(a) Compute R².
(b) Why?
"""


def test_the_analysis_of_variance_that_r_prints(cli):
    assert first_answers(cli, R_ANOVA)["r_squared"] == pytest.approx(0.6511, abs=1e-4)
    two = R_ANOVA.replace("Residuals", "weight     1    530   530.0   2.241 0.14\nResiduals")
    assert "a table that is not used" in cli("draft", "-", input=two).stderr


@pytest.mark.parametrize(("name", "term"), [("X Variable {}", "x{}"), ("Test {}", "Test {}")])
def test_a_figure_in_the_name_of_a_term(name, term):
    rows = [f"{name.format(k)}  {k}.5  0.5  {2 * k + 1}.0  0.01" for k in (1, 2)]
    text = with_output([CONSTANT, *rows], "A", "B").replace("  ", "\t")
    coefficients = tomllib.loads(stepsolver.draft(text))["given"]["coef"]
    assert coefficients == {term.format(1): 1.5, term.format(2): 2.5}


@pytest.mark.parametrize(("y", "term"), [("dist", "dist"), ("np.log(dist)", "ln(dist)")])
def test_the_summary_that_statsmodels_prints(y, term):
    cars = pandas.DataFrame(
        {"speed": [4, 7, 8, 9, 10, 11, 12, 13], "dist": [2, 4, 16, 10, 18, 17, 24, 34]}
    )
    fit = smf.ols(f"{y} ~ speed", cars).fit()
    file = tomllib.loads(stepsolver.draft(f"It has three tables.\n{fit.summary()}\n{QUESTIONS}"))
    wanted = {"n": 8, "r_squared": fit.rsquared, "slope": fit.params["speed"]}
    assert {key: file["given"][key] for key in wanted} == pytest.approx(wanted, abs=1e-3)
    assert file["y"] == term


@pytest.mark.parametrize(
    ("tables", "words"),
    [
        ("\t(1)\t(2)\nspeed\t3.93\t3.50\n\t(0.42)\t(0.51)\nConstant\t-17.6\t-12.0", "side by side"),
        ("x\ty\n1\t3\n2\t5\n3\t8*\n4\t9\n\nSource\tSS\tdf\nError\t?\t?\nTotal\t?\t?", r'"8\*"'),
    ],
)
def test_a_refusal_names_the_table_at_fault(tables, words):
    with pytest.raises(stepsolver.DataError, match=words):
        stepsolver.draft(f"Some cars were stopped.\n\n{tables}\n{QUESTIONS}")


def test_a_row_of_two_figures_is_read_only_if_the_second_is_no_t_or_p():
    text = with_output([CONSTANT, "speed  3.932  0.4155"], "Test the slope.", "Why?")
    assert tomllib.loads(stepsolver.draft(text))["given"]["se_slope"] == 0.4155
    with pytest.raises(stepsolver.DataError, match="is short"):
        stepsolver.draft(text.replace("0.4155", "9.46"))
