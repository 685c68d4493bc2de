import csv
import io
from collections import Counter
from pathlib import Path

import pytest
from students import simulate

LINE = ("simple", "data.csv", "--predict", 15)


def marks(cli, headings, answers, problem=LINE):
    Path("class.csv").write_text(f"student,{headings}\nS,{answers}\n", "utf-8")
    (student,) = cli.json(*problem, "--check", "class.csv")["students"]
    return {answer["key"]: (answer["verdict"], answer["cause"]) for answer in student["answers"]}


def verdicts(*arguments):
    return [verdict for verdict, _ in marks(*arguments).values()]


@pytest.mark.parametrize("first", [0, 8])
def test_a_simulated_year_group(tmp_path, first):
    total = Counter()
    for number in range(first, first + 8):
        total.update(simulate(number, tmp_path))
    assert total["sound"] + total["slips"] == 800
    assert total["wronged"] == total["strays_passed"] == 0
    assert total["placed"] >= 0.95 * total["slips"]
    assert total["named"] >= 0.85 * total["known"]
    assert total["strays_named"] <= 0.06 * total["strays"]


def test_the_first_tutorials_own_figures(cli):
    answers = "0.596,2.171,11.576,3.178,30.123,77.803"
    assert verdicts(cli, "r,Sx,Sy,b,a,ŷ", answers) == ["correct"] * 3 + ["rounding"] * 2 + ["wrong"]
    assert verdicts(cli, "prediction", "77.803") == ["review"]
    assert verdicts(cli, "prediction", "77.793") == ["rounding"]


@pytest.mark.parametrize(
    ("heading", "answer", "verdict"),
    [
        ("b", "337/106", "correct"),
        ("b", "134.8 / 42.4", "correct"),
        ("Q3. Slope (b)", "b = 3.18", "correct"),
        ("b", '"3,179"', "correct"),
        ("slope", "3.1792452830188678", "correct"),
        ("R^2", "35.5%", "correct"),
        ("Syy", "1210", "correct"),
        ("Syy", "1200", "correct"),
        ("r", "0.6", "correct"),
        ("r", "0.6000", "correct"),
        ("b", "3.1800", "correct"),
        ("b", "3.18 points per answer", "correct"),
        ("b", "3.18 (2 d.p.)", "correct"),
        ("b", "3.18 to 3 s.f.", "correct"),
        ("b", "3.1792...", "correct"),
        ("b", "b = 134.8/42.4 ≈ 3.18.", "correct"),
        ("b", "The slope is 3.18", "correct"),
        ("b", "approx. 3.18", "correct"),
        ("b", "３．１８", "correct"),
        ("b", "y = 30.1 + 3.18x", "correct"),
        ("Syy", "1.21×10^3", "correct"),
        ("Syy", "1.21 x 10³", "correct"),
        ("Syy", "1.21 thousand", "correct"),
        ("Syy", '"1,206.1"', "correct"),
        ("p", "< 0.001", "wrong"),
        ("p", "p > 0.05", "review"),
        ("b", "3", "review"),
        ("b", "3.000", "review"),
        ("b", "3180 g", "review"),
        ("b", "3.18 or 3.2", "review"),
        ("b", "not 3.18", "review"),
        ("b", "3.18x", "review"),
        ("b", "3.18 less", "review"),
        ("b", "about three", "review"),
        ("b", "1/0", "review"),
        ("b", "1e999999999", "review"),
        ("r", "1", "review"),
        ("r_squared", "0", "review"),
        ("b", "3.5", "wrong"),
        ("b", "3.18 thousand", "review"),
        ("b", "1e99", "wrong"),
        ("r", "1.01", "wrong"),
        ("R²", "35.5", "wrong"),
        ("b", "", "missing"),
        ("b", "-", "missing"),
        ("b", "—", "missing"),
    ],
)
def test_ways_to_write_an_answer(cli, heading, answer, verdict):
    assert verdicts(cli, heading, answer) == [verdict]


@pytest.mark.parametrize(
    ("heading", "answer", "cause"),
    [
        ("Sx", "2.059", "n in place of n − 1"),
        ("b", "0.112", "Sx/Sy upside down"),
        ("a", "6.692", "x and y swapped"),
        ("Sy", "134.011", "a forgotten square root"),
        ("b", "-3.179", "a lost sign"),
        ("a", "129.296", "a lost sign"),
        ("R²", "0.596", "r in place of r²"),
        ("a", "3.179", "a and b swapped"),
        ("t_critical", "1.860", "the wrong tails"),
        ("residual_sd", "9.295", "the wrong degrees of freedom"),
    ],
)
def test_slips_are_named(cli, heading, answer, cause):
    ((verdict, found),) = marks(cli, heading, answer).values()
    assert verdict == "wrong"
    assert cause in found


HOURS = "x,y\n2,55\n3,61\n5,64\n6,72\n8,70\n9,83\n11,88\n"


@pytest.mark.parametrize(
    ("headings", "answers"),
    [
        ("mean_x,mean_y,Sxx,Sxy", "6.286,70.429,63.403,220.983"),  # Σx² − n x̄²
        ("Syy,r,R²,Se", "837.714,0.959,0.920,67.017"),  # Syy (1 − R²)
        ("r,Se,s,se(b),t", "0.959,66.810,3.655,0.459,7.566"),  # r √(n − 2) / √(1 − r²)
        ("Se,t,F", "66.70,7.59,57.61"),  # t²
        ("b0,b1,p", "48.51,3.49,<0.001"),
    ],
)
def test_other_textbook_routes(cli, headings, answers):
    Path("hours.csv").write_text(HOURS)
    found = verdicts(cli, headings, answers, ("simple", "hours.csv"))
    assert len(found) == len(headings.split(","))
    assert set(found) <= {"correct", "rounding"}


def test_years_do_not_hide_a_wrong_prediction(cli):
    sales = ["12.4", "13.1", "15.0", "14.6", "17.2", "16.9", "19.5"]
    Path("years.csv").write_text(
        "x,y\n" + "".join(f"{2015 + k},{y}\n" for k, y in enumerate(sales))
    )
    problem = ("simple", "years.csv", "--predict", 2023)
    assert verdicts(cli, "b,a,ŷ", "1.11,-2224.45,30.00", problem) == [
        "correct",
        "rounding",
        "wrong",
    ]
    assert verdicts(cli, "b,a,ŷ", "1.11,-2224.45,21.08", problem)[-1] != "wrong"


@pytest.mark.parametrize("answer", ["100", "85.123", "60.5", "1000", "5.5"])
def test_a_stray_number_is_given_no_cause(cli, answer):
    assert marks(cli, "ŷ", answer) == {"prediction": ("wrong", None)}


def test_another_baseline(cli):
    found = marks(cli, "intercept,coef:Math grade=Acceptable", "76,-6", ("dummy", "grades.csv"))
    assert found["coef:Math grade=Acceptable"] == ("wrong", "another baseline")


def test_follow_through_passes_over_unreported_steps(cli):
    # 0.5 × 11.576 / 2.171 is 2.666, and 79.7 − 0.6 × 2.666 is 78.100.
    assert verdicts(cli, "r,prediction", "0.500,78.100") == ["wrong", "follow-through"]


def test_the_report_and_its_notices(cli):
    result = cli(*LINE, "--check", "answers.csv")
    assert '"Timestamp"' in result.stderr
    assert "The first step that went wrong is ŷ. The right answer is 77.792." in " ".join(
        result.stdout.split()
    )
    assert "Most often wrong" in result.stdout
    assert cli.key(*LINE, "--check", "answers.csv", "--ascii").isascii()
    assert "overwrite an input" in cli.refusal(
        *LINE, "--check", "answers.csv", "-o", "answers.csv", status=2
    )
    assert "headed by a step" in cli.refusal(*LINE, "--check", "flats.csv")


def test_the_gradebook_holds_no_formula(cli):
    Path("class.csv").write_text('student;b\n=HYPERLINK("x");3,179\n@home;9\n')
    rows = list(
        csv.DictReader(io.StringIO(cli.key(*LINE, "--check", "class.csv", "--format", "csv")))
    )
    assert [(row["student"], row["slope"]) for row in rows] == [
        ('\'=HYPERLINK("x")', "correct"),
        ("'@home", "wrong"),
    ]


@pytest.mark.parametrize(
    ("answer", "allowed"),
    [("1.02", {"wrong"}), ("0.99", {"wrong", "review"}), ("0.87", {"wrong", "review"})],
)
def test_a_far_off_answer_is_never_rounding(cli, answer, allowed):
    assert set(verdicts(cli, "R²", answer, ("multiple", "flats.csv"))) <= allowed


def test_a_wild_answer_is_wrong(cli):
    found = [
        verdicts(cli, "F", f, ("multiple", "flats.csv")) for f in (0.00003, 1, 500)
    ]  # it is 64
    assert found == [["wrong"]] * 3


def test_an_impossible_value_is_wrong_even_if_it_follows(cli):
    # 300 / √(42.4 × 1206.1) is 1.327.
    assert verdicts(cli, "Sxy,r", "300,1.327") == ["wrong", "wrong"]
    assert verdicts(cli, "Sxy,r", "200,0.884") == ["wrong", "follow-through"]


def test_few_digits_are_enough_only_if_they_were_asked_for(cli):
    Path("small.csv").write_text("x,y\n0,1\n1000,5.3\n2000,9.6\n")  # the slope is 0.0043
    small = "simple", "small.csv"
    assert verdicts(cli, "b", "0.00", small) == ["review"]
    assert verdicts(cli, "b", "0.004", small) == ["correct"]
    assert verdicts(cli, "b,a,ŷ", "3,30,78", (*LINE, "--decimals", 0)) == ["correct"] * 3
    assert verdicts(cli, "r,r_squared", "0.6,0.4", (*LINE, "--decimals", 0)) == ["correct"] * 2
    assert verdicts(cli, "b,r", "3,0.6", (*LINE, "--figures", 1)) == ["correct"] * 2


def test_the_shortcut_on_years(cli):
    Path("years.csv").write_text("x,y\n2001,5\n2002,7\n2004,8\n2005,12\n2008,13\n2009,17\n")
    years = "simple", "years.csv"
    # Σx² is 24116191, and less 6 × 2004.83² that is 131.03, where the true Sxx is 50.83.
    assert verdicts(cli, "mean_x,Sxx", "2004.83,131.03", years) == ["correct", "rounding"]
    assert verdicts(cli, "Sxx", "131.03", years) == ["review"]
    assert verdicts(cli, "Sxx", "90.25", years) == ["wrong"]


def test_an_answer_in_the_full_unit(cli):
    Path("pay.csv").write_text("Years,Pay (£1000)\n1,21\n2,24\n4,27\n5,32\n")  # 18.5 + 2.5x
    pay = "simple", "pay.csv", "--predict", 3.5
    for answer in ("27.25", '"£27,250"', "£27.25k", "27.3 thousand"):
        assert verdicts(cli, "ŷ", answer, pay) == ["correct"]
    assert verdicts(cli, "ŷ", "£2725", pay) == ["review"]


def test_only_a_critical_t_may_be_negative(cli):
    call = ("simple", "data.csv", "--ask", "test slope < 0", "--ask", "test model")
    # The tables give t(8, 0.05) as 1.860, and F(1, 8, 0.05) as 5.318.
    assert verdicts(cli, "t_critical,f_critical", "-1.860,5.318", call) == ["correct"] * 2
    assert verdicts(cli, "f_critical", "-5.318", call) == ["wrong"]


@pytest.mark.parametrize("heading", ["S1y", "S₁y", '"S1(2),y"', '"S₁₍₂₎,y"'])
def test_a_sum_of_a_dummy_marks_by_its_number_or_its_category(cli, heading):
    Path("sums.csv").write_text(f"student,{heading}\nA,-8.4\n", "utf-8")  # 228 − 3 × 788 / 10
    (student,) = cli.json("dummy", "grades.csv", "--check", "sums.csv")["students"]
    assert student["score"] == student["out_of"] == 1
