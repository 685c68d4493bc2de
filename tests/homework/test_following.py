"""Parts that turn to other values, rows or figures. The expected asks are model-labelled."""

import pytest
from test_guessing import LINE, SEVERAL, asks, parts

SHOP = "The regression of revenue y (in dollars) on visitors x (in hundreds) is ŷ = 12 + 3.5x."
SHOWS = "The line ŷ = 102 - 3x relates the price x (in dollars) to the number sold y (in hundreds)."
ADVERTS = "We predict sales.\nAdverts ($1000s)\tSales\n2\t41\n3.5\t52\n1.5\t35\n4\t60\n5.5\t68\n"


@pytest.mark.parametrize(
    ("story", "wording", "wanted"),
    [
        (SHOP, "Predict the revenue when there are 800 visitors.", "predict 8"),
        (SHOP, "By how much does revenue rise with 200 more visitors?", "interpret slope per 2"),
        (SHOWS, "At a price of $10, 7,000 were sold. Find the residual.", "residual 70 at 10"),
        (SHOWS, "At what price would 5000 tickets be sold?", "solve 50"),
        (ADVERTS, "How much do sales rise for each extra $500?", "interpret slope per 0.5"),
        (ADVERTS, "How much do sales rise for each extra 2 units?", "interpret slope per 2"),
    ],
)
def test_a_variable_that_counts_in_hundreds_or_thousands(story, wording, wanted):
    assert asks(story, "Why?", wording) == wanted


TOWN = "Year\t2010\t2012\t2014\t2016\nPeople\t20\t26\t32\t38\n"  # 20 + 3 × years since 2010


@pytest.mark.parametrize(
    ("words", "intercept"),
    [
        ("Let x be the number of years since 2010.", 20),
        ("Let t = 1 represent 2010.", 17),
        ("Take 2013 as the origin.", 29),
    ],
)
@pytest.mark.parametrize("table", [TOWN, ""])
def test_years_count_from_the_origin(cli, words, intercept, table):
    story = f"{words}\n{table or f'The line is y = {intercept} + 3x.'}"
    asked = "(a) Find the intercept.\n(b) Predict the people in 2020.\n(c) Predict y when x = 2."
    cli.key("draft", "-", "-o", "own.toml", input=f"{story}\n{asked}")
    answers = [part["answers"] for part in cli.json("assignment", "own.toml")["parts"]]
    assert [*answers[0].values()] == [intercept]
    assert [each["prediction"] for each in answers[1:]] == [50, intercept + 6]


VANS = "There are 8 vans. " + LINE
SURVEY = "A survey of 30 adults finds r = 0.42 between stress and screen time."


@pytest.mark.parametrize(
    ("story", "wording"),
    [
        (VANS, "Ignoring the oldest van, find r."),
        (VANS, "Find the regression line for the other seven vans."),
        (VANS, "Find r for the first 5 vans."),
        (VANS, "Find the regression line without this van."),
        (VANS, "A ninth van is 12 years old and costs £20,000. Find r for all nine vans."),
        (VANS, "The last price should have been 7.0. Find r."),
        (SURVEY, "If the sample had been 100 adults, would r be significant?"),
        (SURVEY, "In another town r = 0.30. Test whether there is correlation."),
    ],
)
def test_a_part_about_other_data_is_left(story, wording):
    assert asks(story, "Why?", wording) == ""


@pytest.mark.parametrize(
    ("story", "wording", "wanted"),
    [
        (VANS, "Find r for all eight vans.", "find r"),
        (f"The first 3 rows were listed in class. {VANS}", "Find r.", "find r"),
        (VANS, "A ninth van is 6 years old. Estimate its price.", "predict 6"),
        (VANS, "Find the regression line, including the units.", "equation"),
        (SURVEY, "Given r = 0.42, test whether there is correlation.", "test rho"),
    ],
)
def test_a_part_about_the_same_data_is_not(story, wording, wanted):
    assert asks(story, "Why?", wording) == wanted


@pytest.mark.parametrize(
    ("story", "wording", "wanted"),
    [
        (LINE, "Find the regression line for predicting age from price.", "inverse"),
        (LINE, "Find the regression line for predicting price from age.", "equation"),
        ("The lines are 3x + 2y = 26 and 6x + y = 31.", "Estimate x when y = 10.", "inverse 10"),
    ],
)
def test_the_line_of_x_on_y(story, wording, wanted):
    assert asks(story, "Why?", wording) == wanted


def test_the_count_of_years_keeps_its_letter(cli):
    text = f"Let t = 0 represent 2010.\n{TOWN}(a) Find the regression line.\n(b) Why?"
    cli.key("draft", "-", "-o", "own.toml", input=text)
    assert "ŷ = 20 + 3t" in cli.key("assignment", "own.toml")


def test_a_variable_that_is_the_same_is_not_the_one_tested():
    assert "Area" not in asks(
        SEVERAL, "Is there evidence that high flats of the same area cost more?"
    )


@pytest.mark.parametrize(
    ("wording", "wanted"),
    [
        ("Test at the 1% level whether the two agree.", "test spearman > 0 at 1%"),
        ("Test whether there is agreement between them.", "test spearman > 0"),
        ("Test for negative correlation.", "test spearman < 0"),
        ("Test for linear correlation.", "test rho"),
    ],
)
def test_a_test_after_spearmans_coefficient(wording, wanted):
    assert asks(LINE, "Find Spearman's rank correlation coefficient.", wording) == wanted


@pytest.mark.parametrize(
    ("story", "wording"),
    [
        (SHOWS, "By how much does the number sold change when the price rises by 50 cents?"),
        (SHOWS, "Predict y for a price that is 2 SDs below average."),
        (LINE, "Find and interpret the x-intercept."),
        (LINE, "Would your conclusion change at the 1% level?"),
        (f"{LINE}They are coded such that u = age and v = price - 5.", "Find the line of v on u."),
    ],
)
def test_a_part_that_no_question_answers_is_left(story, wording):
    assert asks(story, "Test for negative correlation.", wording) == ""


def test_rounding_by_the_name_of_a_place():
    (_, part) = parts(LINE, "Why?", "Find r to the nearest hundredth.")
    assert (part["ask"], part["decimals"]) == ("find r", 2)


def test_a_fit_without_one_predictor_holds_for_later_parts():
    found = parts(SEVERAL, "Fit the regression.", "Refit the model without age.", "Find R².")
    assert [each.get("x") for each in found] == [None, ["Area", "Floor"], ["Area", "Floor"]]


def test_the_line_after_a_parabola():
    found = parts(LINE, "Find a quadratic model.", "Find the linear model.")
    assert [len(each.get("x", "x")) for each in found] == [2, 1]


def test_an_estimate_of_x_after_its_own_coefficient():
    before = "Find the regression coefficient of age on price."
    assert asks(LINE, before, "Estimate the age when the price is £12,000.") == "inverse 12"
