"""What the keys say. Figures are from the sources named in sample_data/README.md."""

import itertools
import json
import random
import re
from fractions import Fraction
from pathlib import Path

import calculator
import numpy as np
import pytest
from scipy import stats

import stepsolver
from stepsolver.problem.options import DIVISORS, NOTATIONS, ROUTES

MOMENTS = "mean_x=108,sx=99,mean_y=129,sy=113,r=0.636"  # OpenIntro Statistics, Coast Starlight
SUMS = "n=10,sum_x=156,sum_y=797,sum_xy=12568,sum_xx=2476"


def missing(text, *wanted):
    return [words for words in wanted if words not in text]


def test_the_first_tutorial(cli):
    key = cli.prose("simple", "data.csv", "--predict", 15)
    assert not missing(key, "≈ 0.596", "≈ 2.171", "≈ 11.576", "≈ 3.179", "30.104", "is 77.792.")


def test_the_first_tutorial_by_hand(cli):
    key = cli.prose("simple", "data.csv", "--predict", 15, "--by-hand")
    assert not missing(key, "5.332", "3.178", "49.577", "30.123", "47.67", "77.793 (exact: 77.792)")
    assert "carried as" not in key


def test_the_second_tutorial(cli):
    key = cli.prose("dummy", "grades.csv")
    assert not missing(
        key, "ŷ = 87.5 − 11.5x₁₍₂₎ − 17.5x₁₍₃₎", "≈ 0.500", "≈ 5.507", "find no outlier"
    )


def test_a_mistyped_mark_is_flagged(cli):
    data = Path("grades.csv").read_text().replace("96", "960")
    assert "Row 1 is an outlier" in cli.prose("dummy", "-", input=data)


def test_two_items(cli):
    result = cli.json(
        "dummy", "clubs.csv", "--predict", "math=excellent,club=No", "--show", "scores"
    )
    assert [term["estimate"] for term in result["terms"]] == [92, -10, -19, -9]
    assert result["predictions"][0]["at"] == {"Math": "Excellent", "Club": "No"}
    assert "matters most is Math" in cli.prose("dummy", "clubs.csv", "--show", "scores")


def test_another_baseline(cli):
    terms = cli.json("dummy", "grades.csv", "--baseline", "Math grade=Good")["terms"]
    assert [(t["term"], t["estimate"]) for t in terms] == [
        ("(Intercept)", 76),
        ("Math grade=Excellent", 11.5),
        ("Math grade=Acceptable", -6),
    ]


def test_every_route_notation_and_divisor_gives_the_same_line(cli):
    for route, notation, divisor in itertools.product(ROUTES, NOTATIONS, DIVISORS):
        solution = stepsolver.simple("data.csv", route=route, notation=notation, divisor=divisor)
        assert solution.exact("slope") == Fraction("134.8") / Fraction("42.4")
        assert solution.exact("intercept") == Fraction(3191, 106)
    assert "ŷ ≈ 3.179x + 30.104" in cli.key("simple", "data.csv", "--notation", "mx+c")


def test_interpretation_names_columns_and_warns(cli):
    key = cli.prose("simple", "data.csv", "--show", "interpret", "--predict", 30)
    assert not missing(
        key,
        "For each increase of 1 in Correct, the predicted Attitude rises by 3.179.",
        "0 is outside the data's range for Correct (12 to 19)",
        "30 is outside the range of Correct",
        "35.5% of the variation in Attitude",
    )


def test_a_conclusion_follows_the_level(cli):
    # The slope's p is 0.069.
    assert "we do not reject" in cli.prose("simple", "data.csv", "--show", "test")
    assert "we reject" in cli.prose("simple", "data.csv", "--show", "test", "--confidence", "0.9")


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ("x,y\n1,2\n3,7\n", "Two points fix a line"),
        ("x,y\n1,2\n3,7\n", "no degrees of freedom are left"),
        ("x,y\n1,2\n2,4\n4,8\n5,10\n", "undefined: the equation fits every row exactly"),
        ("x,y\n1,5\n2,5\n4,5\n", "r is undefined: every row has the same y"),
    ],
)
def test_problems_with_no_ordinary_answer(cli, data, words):
    assert words in cli.prose("simple", "-", "--show", "all", "--predict", 2, input=data)
    assert cli.json("simple", "-", "--show", "test", input=data)["terms"][1]["t"] is None


def test_a_lone_member_and_a_saturated_fit(cli):
    assert "The leverage is 1 for row 4" in cli.prose(
        "dummy", "-", input="g,y\nred,1\nred,2\nred,4\nblue,9\n"
    )
    result = cli.json("dummy", "-", "--x", "g", "--show", "all", input="g,y\nred,1\nblue,9\n")
    assert (result["terms"][1]["estimate"], result["model"]["residual_sd"]) == (8, None)


def test_when_no_variable_passes(cli):
    data = "g,y\nred,1\nred,9\nblue,2\nblue,9\n"
    assert "No variable passes" in cli.prose("dummy", "-", input=data)
    assert len(cli.json("dummy", "-", input=data)["terms"]) == 2


@pytest.mark.parametrize(
    ("call", "data", "words"),
    [
        ("simple", "Dose,y\n5,1\n5,2\n5,4\n", '"Dose" is 5 in every row'),
        ("simple", "Dose,y\n5,1\n", "only 1 row"),
        ("dummy", "g,y\nred,1\nred,2\n", "only one category"),
        ("dummy", "g,h,y\nred,up,1\nred,up,2\nblue,down,3\nblue,down,5\n", '"h" repeats what "g"'),
        ("multiple", "a,b,c,y\n1,5,6,1\n4,2,6,2\n3,4,7,9\n8,1,9,3\n2,2,4,4\n", '"a" and "b"'),
        ("multiple --degree 2", "a,y\n1,1\n1,2\n5,3\n5,5\n", "only 2 different values"),
    ],
)
def test_problems_with_no_equation(cli, call, data, words):
    assert words in cli.refusal(*call.split(), "-", input=data)


def test_long_tables_are_shortened_but_keep_flagged_rows(cli):
    data = "x,y\n" + "".join(f"{k % 17},{k * k % 13 + 90 * (k == 49)}\n" for k in range(100))
    key = cli.key("simple", "-", "--show", "residuals", input=data)
    numbers = [row[0] for row in calculator.tables(key)[-1][1:]]
    assert numbers == [*map(str, range(1, 21)), "…", "50", "…", *map(str, range(96, 101))]
    assert "--all-rows" in key
    assert len(calculator.tables(cli.key("simple", "-", "--all-rows", input=data))[0]) == 102


def test_many_terms_go_in_tables():
    rng = random.Random(1)
    table = {f"V{k}": [rng.randint(10, 99) for _ in range(30)] for k in range(12)}
    key = str(stepsolver.multiple(table, show="test,residuals"))
    assert calculator.check(key) > 13
    assert "work for a computer" in " ".join(key.split())
    assert not re.search(r"^  S[₀-₉]+,?[₀-₉y]* = .*\n(  S.*\n){2}", key, re.MULTILINE)
    assert key.count("C₁") < 4


@pytest.mark.parametrize(("count", "by_means"), [(3, False), (4, True)])
def test_a_lone_item_with_many_categories_goes_by_its_means(count, by_means):
    table = {"g": [f"kind {k % count}" for k in range(20)], "y": [k * k % 31 for k in range(20)]}
    solution = stepsolver.dummy(table)
    assert ("normal equation" not in str(solution)) == by_means
    means = [np.mean(table["y"][k::count]) for k in range(count)]
    assert solution["coef:g=kind 2"] == pytest.approx(means[2] - means[0])


def test_subscripts_count_the_terms_and_say_so_once(cli):
    key = cli.prose("dummy", "clubs.csv")
    assert key.count("1 stands for x₁₍₂₎, 2 stands for x₁₍₃₎ and 3 stands for x₂₍₂₎") == 1
    assert "S₃₃ = Σx₂₍₂₎²" in key and not re.search("S.₍", key)


def answer(solution):
    return " ".join(str(solution).partition("\nAnswer\n")[2].split())


def test_the_answers_equation_has_the_places_asked_for(cli):
    words = answer(stepsolver.simple("data.csv", predict=15, show="all"))
    assert "ŷ ≈ 30.104 + 3.179x" in words
    assert f"would give {30.104 + 3.179 * 15:.3f} instead of 77.792" in words
    for settings in ({"predict": 0}, {"predict": 15, "by_hand": True}, {}):
        assert "rounded equation" not in answer(stepsolver.simple("data.csv", **settings))


@pytest.mark.parametrize(("degree", "decimals"), [(1, 1), (2, 3)])
def test_an_equation_that_rounding_takes_off_its_data_says_so(degree, decimals):
    years, sales = np.arange(2015, 2022), [12, 15, 21, 22, 30, 41, 48]
    words = answer(stepsolver.multiple(years, sales, degree=degree, decimals=decimals))
    rounded = np.polyfit(years, sales, degree).round(decimals)
    height = re.search(r"rounded equation gives (\S+), where the exact one gives 27\.", words)[1]
    assert float(height.replace("−", "-")) == pytest.approx(
        np.polyval(rounded, years).mean(), abs=0.6 / 10**decimals
    )


def test_a_large_sum_of_squares_has_five_digits_and_an_answer_keeps_its_places():
    x, y = [131, 277, 412, 508, 733, 845, 890], [1200, 2411, 3390, 4790, 6100, 7750, 7801]
    steps = json.loads(stepsolver.simple(x, y, show="test").render("json"))["steps"]
    shown, theirs = {step["key"]: step["shown"] for step in steps}, stats.linregress(x, y)
    assert shown["sxx"] == f"{np.var(x) * 7:.0f}"
    assert shown["residual_variance"] == f"{theirs.stderr**2 * np.var(x) * 7:.0f}"
    assert shown["intercept"] == f"{theirs.intercept:.3f}"


def test_carried_figures_stay_short():
    rng, longest = random.Random(5), []
    for _ in range(15):
        table = {name: [rng.randint(100, 900) for _ in range(11)] for name in "uvy"}
        key = str(stepsolver.multiple(table, show="all,intervals"))
        figures = re.findall(r"carried as −?([\d.]+)", key)
        longest.append(max(len(figure.replace(".", "").lstrip("0")) for figure in figures))
    assert max(longest) <= 9


def test_carried_digits_stay_few_among_many_terms():
    data = {"g": [f"kind {k % 9}" for k in range(30)], "y": [k * k * 37 % 1009 for k in range(30)]}
    assert not re.search(r"\.\d{13}", str(stepsolver.dummy(data)))


def test_a_verdict_that_rounding_hides_says_so(cli):
    call = "simple data.csv --by-hand --decimals 1 --confidence 93 --show test"
    assert "so we reject H₀. The comparison is made before rounding" in cli.prose(*call.split())


def test_given_moments(cli):
    result = cli.json("simple", "--given", MOMENTS, "--predict", 103)
    assert result["terms"][1]["estimate"] == pytest.approx(0.636 * 113 / 99)
    assert result["predictions"][0]["value"] == pytest.approx(129 - 5 * 0.636 * 113 / 99)


@pytest.mark.parametrize("by_hand", [[], ["--by-hand"]])
@pytest.mark.parametrize("given", [MOMENTS, MOMENTS + ",n=17", SUMS, SUMS + ",sum_yy=64727"])
def test_given_keys_are_true(cli, given, by_hand):
    assert calculator.check(
        cli.key("simple", "--given", given, "--show", "all", "--predict", 15, *by_hand)
    )


def test_given_sums_match_the_data(cli):
    parts = ("--show", "test,intervals,inverse", "--predict", 15)
    given, data = (
        cli.json("simple", "--given", SUMS + ",sum_yy=64727", *parts),
        cli.json("simple", "data.csv", *parts),
    )
    assert (given["model"], given["inverse"]) == (data["model"], data["inverse"])


@pytest.mark.parametrize(
    ("call", "words", "status"),
    [
        (MOMENTS.replace("0.636", "1.2"), "between -1 and 1", 1),
        (MOMENTS.replace("99", "-99"), "never negative", 1),
        (SUMS.replace("2476", "2000"), "Sxx negative", 1),
        (SUMS + ",sum_yy=63600", "outside -1 to 1", 1),
        (MOMENTS + " --show test", "needs n", 1),
        (SUMS + " --show fit", "needs sum_yy", 1),
        (MOMENTS + " --show residuals", "data file", 1),
        ("mean_x=1,mean_y=2,sx=1", "such as sy and r", 2),
        (MOMENTS.replace("mean_x", "meanx"), 'Did you mean "mean_x"', 2),
    ],
)
def test_given_refusals(cli, call, words, status):
    assert words in cli.refusal("simple", "--given", *call.split(), status=status)


def test_json_steps(cli):
    result = cli.json("simple", "data.csv", "--predict", 15, "--predict", 16)
    steps = {step["key"]: step for step in result["steps"]}
    assert (steps["slope"]["exact"], steps["slope"]["formula"], steps["r"]["exact"]) == (
        "337/106",
        "r × Sy / Sx",
        None,
    )
    assert steps["prediction_2"]["value"] == pytest.approx(79.7 + 0.4 * 134.8 / 42.4)
    assert result["columns"]["dx"][:2] == [1.4, -2.6]
    assert "rows" not in result


def test_terms_with_too_many_digits_are_refused(cli):
    data = "x,y\n" + "".join(f"{k}e{99 - 14 * k},{k * k % 7}\n" for k in range(1, 15))
    assert "lower --degree" in cli.refusal("multiple", "-", "--degree", 10, input=data)
    assert calculator.check(cli.key("multiple", "-", "--degree", 2, input=data))


@pytest.mark.parametrize(
    "problem",
    [
        ("data.csv",),
        ("data.csv", "--ask", "equation", "--ask", "inverse"),
        ("--given", "n=10,sum_x=156,sum_y=797,sum_xx=2476,sum_xy=12568"),
    ],
)
def test_a_line_by_its_normal_equations(cli, problem):
    key = cli.key("simple", *problem, "--route", "normal")
    assert "797 = 10a + 156b" in key and "12568 = 156a + 2476b" in key
    assert "30.104 + 3.179x" in key
    calculator.check(key)
