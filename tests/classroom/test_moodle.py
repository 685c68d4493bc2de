import re
import xml.etree.ElementTree as Tree
from base64 import b64decode
from html import unescape
from pathlib import Path

import cloze
import pandas as pd
import pytest
from problems import line_problem
from scipy import stats

import stepsolver
from stepsolver.render.moodle import Choice, gap


def quiz(cli, *call):
    (question,) = cloze.questions(cli.key(*call, "--format", "moodle"))
    return question


def by_name(question, name):
    (found,) = (each for each in cloze.gaps(question) if name in each.label)
    return found


def test_right_rounded_and_slipped_answers(cli):
    question = quiz(cli, "simple", "data.csv", "--predict", 15)
    slope, intercept = by_name(question, "the slope"), by_name(question, "the intercept")
    # By hand, 0.596 × 11.576 / 2.171 is 3.178, and 79.7 − 3.178 × 15.6 is 30.123.
    assert [slope.grade(b)[0] for b in (337 / 106, 3.179, 3.178, 3.19, 3.2)] == [1, 1, 1, 0, 0]
    assert [intercept.grade(a)[0] for a in (30.104, 30.123, 30.2)] == [1, 1, 0]
    assert slope.grade(0.112) == (False, "Check for this slip: Sx/Sy upside down.")
    assert intercept.grade(129.296) == (False, "Check for this slip: a lost sign.")
    assert by_name(question, "S_{x}").grade(2.059)[1].endswith("n in place of n − 1.")
    assert slope.grade(7) == (False, "")


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("course", ["general", "a-level"])
def test_every_gap_takes_the_right_figure_and_no_other(seed, course):
    table = line_problem(seed)
    fit = stats.linregress(*(list(map(float, column)) for column in table.values()))
    solution = stepsolver.simple(table, course=course, ask=["equation", "find r"])
    (question,) = cloze.questions(solution.render("moodle"))
    for each, value in zip(
        cloze.gaps(question), (fit.intercept, fit.slope, fit.rvalue), strict=True
    ):
        places = re.search(r"to (\d+) decimal", each.label)
        rounded = (
            f"{value:.3g}" if course == "a-level" else f"{value:.{places[1] if places else 3}f}"
        )
        assert each.grade(value)[0] and each.grade(rounded)[0]
        assert not (each.grade(0)[0] or each.grade(-value)[0]) or not value
        assert not each.grade(value * 1.03 + (0.0011 if value > 0 else -0.0011))[0]


def test_a_by_hand_value_that_is_far_off_is_not_admitted(cli):
    Path("years.csv").write_text("x,y\n2001,5\n2002,7\n2004,8\n2005,12\n2008,13\n2009,17\n")
    (each,) = cloze.gaps(quiz(cli, "simple", "years.csv", "--ask", "predict 2010", "--decimals", 1))
    fit = stats.linregress(pd.read_csv("years.csv")["x"], pd.read_csv("years.csv")["y"])
    exact = fit.intercept + 2010 * fit.slope
    assert each.grade(round(exact, 1))[0]
    assert not each.grade(exact * 1.025)[0] and not each.grade(exact * 0.975)[0]


def test_weights_follow_the_marks_and_words_are_left_out(cli):
    result = cli("assignment", "tea.toml", "-o", "quiz.xml")
    (question,) = cloze.questions(Path("quiz.xml").read_bytes())
    # The marks are 2, 3, 4 and 4. The last part has three answers, and the others two.
    assert [each.weight for each in cloze.gaps(question)] == [6, 6, 9, 9, 12, 12, 8, 8, 8]
    assert "(c), (d) and (g)" in result.stderr and "maximum mark to 13" in result.stderr
    decision = cloze.gaps(question)[-1]
    assert decision.kind == "MULTICHOICE"
    assert [decision.grade(way)[0] for way in ("reject H₀", "do not reject H₀")] == [True, False]
    text = question.findtext("questiontext/text")
    assert "beach kiosk" in text and ">86<" in text and "Answer" not in text
    assert "only words" in cli.refusal("simple", "data.csv", "--ask", "plot", "--format", "moodle")


def test_a_decision_not_to_reject(cli):
    decision = cloze.gaps(quiz(cli, "simple", "data.csv", "--ask", "test slope"))[-1]  # p is 0.069
    assert [decision.grade(way)[0] for way in ("reject H₀", "do not reject H₀")] == [False, True]


@pytest.mark.parametrize("call", ["assignment shops.toml", "dummy clubs.csv --show all"])
def test_feedback_is_the_key_in_what_the_cleaner_leaves(cli, call):
    question = quiz(cli, *call.split())
    feedback = question.findtext("generalfeedback/text")
    assert r"\(\displaystyle" in feedback and not re.search("<math|<svg|<style", feedback)
    files = {
        file.get("name"): b64decode(file.text) for file in question.iterfind("generalfeedback/file")
    }
    assert files and all(data.startswith(b"\x89PNG") for data in files.values())
    assert re.findall(r'src="@@PLUGINFILE@@/(.+?)"', feedback) == [*files]
    labels = [each.label for each in cloze.gaps(question)]
    assert len(set(labels)) >= len(labels) - 6  # a symbol may come again in another part


def test_users_text_stays_text(cli):
    nasty = r"{#1} {1:NUMERICAL:=1} <b>a</b> \(x\) $$ ]]> @@PLUGINFILE@@ ~ &amp;"
    table = {"g": [nasty, "b"] * 3, "y": [1, 5, 2, 7, 4, 6]}
    (question,) = cloze.questions(stepsolver.dummy(table, title=nasty).render("moodle"))
    assert len(cloze.gaps(question)) == 15
    for tag in ("questiontext", "generalfeedback"):
        text = question.findtext(f"{tag}/text")
        assert not re.search(r"<b>|\$\$|@@PLUGINFILE@@ |\{#1", text)
        title = re.search("<h3>(.*?)</h3>", text)[1]
        assert r"\(" not in title and unescape(re.sub("</?span>", "", title)) == nasty


def test_text_inside_a_gap_stays_text():
    nasty = r"a} ~=b #c \ <i> &lt; {#1}"
    box = gap(1, [Choice(nasty, True, nasty), Choice("other", False)])
    question = Tree.fromstring("<question><questiontext><text/></questiontext></question>")
    question.find("questiontext/text").text = f"<p>{box}</p>"
    ((is_right, answer, feedback), _) = cloze.gaps(question)[0].choices
    assert is_right and "<i>" not in feedback and unescape(answer) == unescape(feedback) == nasty


def test_versions_are_a_category_and_their_responses_mark(cli):
    call = "assignment", "tea.toml", "--title", "Tea/coffee"
    cli.key(*call, "--versions", 3, "--seed", 5, "-o", "quiz.xml")
    cli.key(*call, "--versions", 3, "--seed", 5, "-o", "out")
    quiz = Path("quiz.xml").read_bytes()
    cli.key(*call, "--versions", 3, "--seed", 6, "-o", "other.xml")
    names = {Tree.parse(f).findtext("question/category/text") for f in ("quiz.xml", "other.xml")}
    assert len(names) == 2 and all(re.fullmatch(r"Tea//coffee \[\w{6}\]", name) for name in names)
    for number, question in enumerate(cloze.questions(quiz), start=1):
        data = pd.read_csv(f"out/v0{number}-data.csv")
        fit = stats.linregress(data["Temperature"], data["Takings"])
        assert question.findtext("name/text") == f"v0{number} Tea/coffee"
        assert by_name(question, "gradient").grade(f"{fit.slope:.3g}")[0]


def test_only_a_critical_value_that_has_a_sign_takes_either(cli):
    t = by_name(quiz(cli, "simple", "data.csv", "--ask", "test slope < 0"), "critical")
    f = by_name(quiz(cli, "simple", "data.csv", "--ask", "test model"), "critical")
    assert [t.grade(sign * stats.t.isf(0.05, 8))[0] for sign in (1, -1)] == [1, 1]
    assert [f.grade(sign * stats.f.isf(0.05, 1, 8))[0] for sign in (1, -1)] == [1, 0]


def test_a_p_value_is_never_so_coarse_as_to_cross_the_level(cli):
    frame = pd.read_csv("data.csv")
    p = stats.linregress(frame.iloc[:, 0], frame.iloc[:, 1]).pvalue
    found = by_name(quiz(cli, "simple", "data.csv", "--ask", "test slope", "--decimals", 1), "p-v")
    assert [found.grade(each)[0] for each in (round(p, 3), 0.1, 0.04)] == [1, 0, 0]


def test_a_quiz_says_that_it_goes_on_with_the_selected_equation(cli):
    call = ("dummy", "clubs.csv", "--select", "forward", "--show", "test", "--format", "moodle")
    assert "From here on, use the equation that this keeps." in cli.key(*call)


def test_r_has_one_gap_unless_it_is_given(cli):
    def count(*call):
        return sum("coefficient \\(r\\)" in each.label for each in cloze.gaps(quiz(cli, *call)))

    assert count("simple", "data.csv", "--ask", "test rho") == 1
    assert count("simple", "data.csv", "--ask", "find r", "--ask", "test rho") == 1
    assert count("simple", "--given", "n=24,r=0.446", "--ask", "test rho") == 0


def test_an_interval_states_its_level(cli):
    labels = [
        g.label
        for g in cloze.gaps(quiz(cli, "simple", "data.csv", "--show", "all", "--confidence", 90))
    ]
    assert sum("90% confidence interval" in label for label in labels) == 2


@pytest.mark.parametrize("course", ["general", "a-level"])
def test_the_places_of_p_do_not_tell_its_size(cli, course):
    asks = (f"test slope {claim}" for claim in ("> -900", "> 3", "< 900", "!= 900"))
    quizzes = (quiz(cli, "simple", "data.csv", "--course", course, "--ask", each) for each in asks)
    assert len({by_name(each, "p-value").label for each in quizzes}) == 1


def test_durbin_and_watsons_decision_has_three_choices(cli):
    call = "simple", "data.csv", "--ask", "test autocorrelation > 0"
    frame = pd.read_csv("data.csv")
    fit = stats.linregress(frame["Correct"], frame["Attitude"])
    e = frame["Attitude"] - fit.intercept - fit.slope * frame["Correct"]
    assert (e.diff() ** 2).sum() / (e**2).sum() > 1.320  # the table's upper bound for 10 rows
    decision = cloze.gaps(quiz(cli, *call))[-1]
    ways = "reject H₀", "do not reject H₀", "inconclusive"
    assert [decision.grade(way)[0] for way in ways] == [False, True, False]
    Path("class.csv").write_text('student,(a)\nA,"DW = 1.1, inconclusive"\nB,"DW = 1.1, reject"\n')
    students = cli.json(*call, "--check", "class.csv")["students"]
    assert [each["answers"][1]["verdict"] for each in students] == ["follow-through", "wrong"]


def test_a_gap_says_which_term_it_is_for(cli):
    text = cli.key("multiple", "flats.csv", "--ask", "test Area", "--format", "moodle")
    assert re.search(r"the statistic \S+ for area", text)
