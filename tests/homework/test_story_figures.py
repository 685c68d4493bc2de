"""Summary figures in a story: each is read as the text means it, or the text is refused."""

import tomllib

import pytest
from test_tables import first_answers

import stepsolver


def drafted(story, question="Say something."):
    return tomllib.loads(stepsolver.draft(f"{story}\n\n(a) {question}\n(b) Say more."))


@pytest.mark.parametrize(
    "words", ["with 4 predictors", "on four independent variables", "with k = 4"]
)
def test_the_number_of_predictors(cli, words):
    story = f"A regression {words} and n = 35 has SST = 550 and SSE = 150."
    text = f"{story}\n(a) Find the F statistic.\n(b) Why?"
    assert first_answers(cli, text)["f"] == (400 / 4) / (150 / 30)


def test_a_multiple_regression_is_never_taken_for_a_line():
    with pytest.raises(stepsolver.DataError, match="does not count its predictors"):
        drafted("A multiple regression has n = 35, SST = 550 and SSE = 150.")


@pytest.mark.parametrize(
    ("beneath", "wanted"),
    [
        ("se = (6.41) (0.036)\nt = (3.81) (14.24)", {"se_intercept": 6.41, "se_slope": 0.036}),
        ("(0.005) (0.001)\nThe p-values are shown in parentheses.", {}),
        ("p = (0.005) (0.001)", {}),
    ],
)
def test_the_first_row_beneath_an_equation(beneath, wanted):
    given = drafted(f"With n = 10,\nY = 24.45 + 0.509 X\n{beneath}")["given"]
    assert given == {"n": 10, "intercept": 24.45, "slope": 0.509, **wanted}


@pytest.mark.parametrize(
    ("story", "wanted"),
    [
        (
            "With r = 0.5, the means of X and Y are 20 and 45 respectively.",
            {"r": 0.5, "mean_x": 20, "mean_y": 45},
        ),
        (
            "The correlation between height and mean temperature at 18 stations has r = -0.5.",
            {"n": 18, "r": -0.5},
        ),
        ("The line is log N = 1.82 + 0.215t.", {"intercept": 1.82, "slope": 0.215}),
        ("For x and y, Σ(x − x̄)² = 40 and Σ(x − x̄)(y − ȳ) = 48.", {"sxx": 40, "sxy": 48}),
        (
            "The line is weight = 3 + 2(height). The standard deviation of the residuals is 11.2.",
            {"intercept": 3, "slope": 2, "residual_sd": 11.2},
        ),
        (
            "The residual sum of squares is SSR = 180, the explained sum of squares is SSE = 420.",
            {"ss_residual": 180, "ss_regression": 420},
        ),
    ],
)
def test_each_figure_has_one_name(story, wanted):
    assert drafted(story)["given"] == wanted


def test_spaces_may_part_thousands():
    given = drafted("Here n = 8, Σx = 40, Σy = 1 240, Σx² = 240 and Σy² = 1 195 400.")["given"]
    assert (given["sum_y"], given["sum_yy"]) == (1240, 1195400)


@pytest.mark.parametrize(("typed", "read"), [("45 000", 45000), ("2½", 2.5), ("¾", 0.75)])
def test_a_value_as_it_is_typed(typed, read):
    part = drafted("The line is y = 3 + 2x.", f"Predict y when x = {typed}.")["part"][0]
    assert part["ask"] == f"predict {read}"


@pytest.mark.parametrize("spread", ["300 thousand", "300,000"])
def test_a_mean_and_its_deviation_count_in_one_unit(spread):
    story = "Here x̄ = 18, sx = 4, r = 0.7, ȳ = 1.2 million and sy = {}."
    assert drafted(story.format("0.3 million"))["given"]["sy"] == 0.3
    with pytest.raises(stepsolver.DataError, match="is in millions"):
        drafted(story.format(spread))


@pytest.mark.parametrize(
    ("story", "wanted"),
    [
        ("The regression of rent on area is rent = 210 + 12.5 area.", {}),
        (
            "The regression of revenue y (in dollars) on visitors x (in hundreds) is ŷ = 12 + 3x.",
            {
                "x": {"called": "visitors", "unit": "hundreds"},
                "y": {"called": "revenue", "unit": "dollars"},
            },
        ),
        ("The line is price = 21 - 2 age. The mean age was 6.2 and the mean price was 8.6.", {}),
    ],
)
def test_the_names_and_units_of_a_stated_line(story, wanted):
    assert drafted(story).get("variables", {}) == wanted


def test_money_in_full_where_the_variable_counts_in_thousands():
    story = (
        "A dealer uses the regression of price (in thousands of dollars) on age. The mean price is "
        "$14,300 with a standard deviation of $4,800. The correlation is -0.8."
    )
    assert drafted(story)["given"] == {"r": -0.8, "mean_y": 14.3, "sy": 4.8}


def test_a_log_to_base_ten_is_undone(cli):
    story = "The line is log P = 1.82 + 0.215t, where logs are base 10."
    text = f"{story}\n(a) Estimate P when t = 5.\n(b) Why?"
    answers = first_answers(cli, text)
    assert answers["prediction"] == pytest.approx(10 ** (1.82 + 0.215 * 5))
