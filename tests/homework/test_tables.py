"""Which of a table's columns are fitted, and as what. Expected values are scipy's."""

from pathlib import Path

import pytest
from scipy import stats

CODES, LOSSES = [1, 1, 1, 2, 2, 2, 3, 3, 3], [3.2, 4.1, 2.8, 6.5, 7.0, 5.9, 3.9, 4.4, 3.1]
DEGREES = [5, 10, 14, 18, 22, 27, 11, 20, 8]


def table(**columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def first_answers(cli, text):
    cli.key("draft", "-", "-o", "own.toml", input=text)
    return cli.json("assignment", "own.toml")["parts"][0]["answers"]


def test_a_line_may_have_an_analysis_of_variance(cli):
    text = f"{table(Heat=DEGREES, Loss=LOSSES)}(a) Make the ANOVA table.\n(b) Fit a straight line."
    line = stats.linregress(DEGREES, LOSSES)
    assert first_answers(cli, text)["f"] == pytest.approx((line.slope / line.stderr) ** 2)


@pytest.mark.parametrize("more", [{}, {"Subject": range(1, 10)}])
def test_groups_may_be_coded_by_numbers(cli, more):
    text = f"{table(**more, Diet=CODES, Loss=LOSSES)}(a) Make the ANOVA table.\n(b) Why?"
    wanted = stats.f_oneway(LOSSES[:3], LOSSES[3:6], LOSSES[6:]).statistic
    assert first_answers(cli, text)["f"] == pytest.approx(wanted)


def test_columns_of_working_are_no_predictors(cli):
    products = [round(x * y, 1) for x, y in zip(DEGREES, LOSSES, strict=True)]
    columns = {"x (heat, °C)": DEGREES, "y (loss, kg)": LOSSES, "xy": products}
    answers = first_answers(cli, f"{table(**columns)}(a) Find the regression line.\n(b) Why?")
    line = stats.linregress(DEGREES, LOSSES)
    assert answers == pytest.approx({"intercept": line.intercept, "slope": line.slope})


def test_a_third_letter_is_a_variable(cli):
    text = f"{table(x=DEGREES, z=CODES, y=LOSSES)}(a) Regress y on x and z.\n(b) Why?"
    assert first_answers(cli, text).keys() == {"intercept", "coef:x", "coef:z"}


def test_the_paper_keeps_the_names_of_the_rows(cli):
    vans = [f"Van {500 * k}" for k in range(1, 10)]
    asked = "(a) Find the residual for the Van 1500.\n(b) Predict the loss of the Van 2000."
    text = f"We predict loss.\n{table(Model=vans, Heat=DEGREES, Loss=LOSSES)}{asked}"
    line = stats.linregress(DEGREES, LOSSES)
    residual = LOSSES[2] - line.intercept - line.slope * DEGREES[2]
    assert first_answers(cli, text)["residual"] == pytest.approx(residual)
    assert cli.json("assignment", "own.toml")["parts"][1]["answers"] == {}
    assert "| Van 4500 " in cli.key("assignment", "own.toml", "--worksheet")


def test_a_trend_goes_by_t_and_not_by_the_quarter(cli):
    ts = range(1, 10)
    columns = {"Year": [2021 + k // 4 for k in ts], "Quarter": [k % 4 + 1 for k in ts]}
    rows = table(**columns, t=ts, Sales=LOSSES)
    text = f"Quarterly sales:\n{rows}(a) Find the trend line.\n(b) Why?"
    assert first_answers(cli, text)["slope"] == pytest.approx(stats.linregress(ts, LOSSES).slope)


@pytest.mark.parametrize(
    "scores",
    [
        "Lecture\tOnline\tHybrid\n78\t72\t85\n82\t68\t88\n75\t74\t80\n80\t\t90\n\t\t86\n",
        "Online\tLecture\tHybrid\n72\t78\t85\n68\t82\t88\n74\t75\t80\n\t80\t90\n\t\t86\n",
        "Way A: 78, 82, 75, 80\nWay B: 72, 68, 74\nWay C: 85, 88, 80, 90, 86\n",
    ],
)
def test_groups_of_different_sizes(cli, scores):
    text = f"Pupils were taught by three methods.\n\n{scores}\n(a) Make the table of F.\n(b) Why?"
    cli.key("draft", "-", "-o", "own.toml", input=text)
    key = Path("own.toml").read_text().replace('label = "b"', 'ask = "anova"')
    Path("own.toml").write_text(key)
    wanted = stats.f_oneway([78, 82, 75, 80], [72, 68, 74], [85, 88, 80, 90, 86]).statistic
    assert cli.json("assignment", "own.toml")["parts"][1]["answers"]["f"] == pytest.approx(wanted)


def test_a_row_by_its_number_is_no_value_of_x(cli):
    rows = table(Van=range(1, 10), Heat=DEGREES, Loss=LOSSES)
    answers = first_answers(cli, f"{rows}(a) Find the residual for Van 5.\n(b) Predict the loss.")
    line = stats.linregress(DEGREES, LOSSES)
    assert answers["residual"] == pytest.approx(
        LOSSES[4] - line.intercept - line.slope * DEGREES[4]
    )


def test_the_paper_does_not_speak_of_a_file(cli):
    rows = table(Name="ABCDEFGHI", Heat=DEGREES, Loss=LOSSES) + "Total\t135\t40.9\n"
    assert first_answers(cli, f"{rows}(a) Find r.\n(b) Why?")["r"] == pytest.approx(
        stats.pearsonr(DEGREES, LOSSES).statistic
    )
    assert "file" not in cli.key("assignment", "own.toml", "--worksheet")


def test_a_story_of_four_treatments_may_ask_for_a_line(cli):
    text = f"It tried four treatments.\n{table(Heat=DEGREES, Loss=LOSSES)}(a) Find r.\n(b) Why?"
    assert first_answers(cli, text)["r"] == pytest.approx(stats.pearsonr(DEGREES, LOSSES).statistic)


def test_the_paper_does_not_list_unused_columns(cli):
    rows = table(Name="ABCDEFGHI", Old=DEGREES, New=LOSSES)
    first_answers(cli, f"{rows}(a) Make the ANOVA table.\n(b) Why?")
    assert "Not used" not in cli.key("assignment", "own.toml", "--worksheet")
