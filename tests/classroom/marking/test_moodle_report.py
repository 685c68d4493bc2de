"""Marking the Responses report on a quiz of ours."""

import csv
import re
from pathlib import Path

import cloze
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from statsmodels.stats.anova import anova_lm

TEA = "assignment", "tea.toml"
CHECK = "--check", "responses.csv", "--folder", "out"
HEAD = ["Last name", "First name", "Status", "Grade/100.00", "Question 1", "Response 1"]


def perfect(number):
    """With r, which the quizzes of 0.2.0 have no gap for, seventh."""
    data = pd.read_csv(f"out/v0{number}-data.csv")
    x, y = data["Temperature"], data["Takings"]
    fit, t = stats.linregress(x, y), stats.t.isf(0.01, 6)
    critical = t / (t * t + 6) ** 0.5
    figures = [x.var() * 7, x.cov(y) * 7, fit.intercept, fit.slope]
    figures += [*(fit.intercept + fit.slope * at for at in (18, 35)), fit.rvalue, -critical]
    return [
        *(f"{each:.4g}" for each in figures),
        "do not " * bool(fit.rvalue > -critical) + "reject H₀",
    ]


def report(texts, responses, head=HEAD):
    with open("responses.csv", "w", encoding="utf-8-sig", newline="") as file:
        pairs = enumerate(zip(texts, responses, strict=True))
        rows = [["S", k, "Finished", "-", text, cloze.response(own)] for k, (text, own) in pairs]
        kept = [HEAD.index(each) for each in head]
        csv.writer(file).writerows([row[k] for k in kept] for row in [HEAD, *rows])


def make(cli, *options):
    cli.key(*TEA, *options, "--versions", 3, "--seed", 5, "-o", "quiz.xml")
    cli.key(*TEA, *options, "--versions", 3, "--seed", 5, "-o", "out")
    return [cloze.as_reported(each) for each in cloze.questions(Path("quiz.xml").read_bytes())]


def released(cli, *options):
    """The texts and perfect responses of the same quiz as 0.2.0 wrote it."""
    line = r"(Enter the |相関係数)[^:：]*?\\\(r\\\)[^:：]*[:：] ?_____"
    texts = [re.sub(line, "", text) for text in make(cli, *options)]
    return texts, [own[:6] + own[7:] for own in map(perfect, (1, 2, 3))]


def results(cli, *options):
    students = cli.json(*TEA, *options, *CHECK)["students"]
    return [(each["version"], each["score"], each["out_of"]) for each in students]


@pytest.mark.parametrize("options", [(), ("--title", "Tea, version 9"), ("--lang", "ja")])
def test_perfect_students_of_a_released_quiz(cli, options):
    texts, responses = released(cli, *options)
    assert options or texts[1].startswith("HOT TEA, VERSION 2")
    report(texts, responses)
    assert results(cli, *options) == [(k, 13, 13) for k in (1, 2, 3)]


@pytest.mark.parametrize("size", [1, 3])
def test_a_cut_response_loses_only_what_was_cut(cli, size):
    texts, responses = released(cli)
    responses[0][3] = "<0.001"
    report(texts[:size], responses[:size])
    first, *others = cli.json(*TEA, *CHECK)["students"]
    assert [each["verdict"] for each in first["answers"]] == ["correct"] * 3 + ["review"] * 5
    assert [each["score"] for each in others] == [13] * (size - 1)


def test_a_cut_that_ends_in_a_later_gap_shifts_nothing(cli):
    texts, responses = released(cli)
    responses[0][1:3] = "<5", ">7"
    report(texts, responses)
    verdicts = {a["key"]: a["verdict"] for a in cli.json(*TEA, *CHECK)["students"][0]["answers"]}
    assert [verdicts[key] for key in ("sxy", "intercept", "slope")] == ["review"] * 2 + ["correct"]


def test_a_folder_from_another_seed_is_refused(cli):
    report(*released(cli))
    Path("out").rename("kept")
    cli.key(*TEA, "--versions", 3, "--seed", 6, "-o", "out")
    assert "differs from the data of" in cli.refusal(*TEA, *CHECK)


def test_a_report_with_no_questions_is_refused(cli):
    report(*released(cli), head=[each for each in HEAD if each != "Question 1"])
    assert "question text" in cli.refusal(*TEA, *CHECK)


@pytest.mark.parametrize("rows", [6, 300])
def test_a_lone_question_is_checked_against_the_data(cli, rows):
    frame = pd.DataFrame({"x": [k * 1e-7 for k in range(rows)]})
    frame["y"] = [round(-1500 + 700.25 * (k % 5), 2) for k in range(rows)]
    frame.round(9).to_csv("own.csv", index=False)
    call = "simple", "own.csv", "--ask", "find r"
    (question,) = cloze.questions(cli.key(*call, "--format", "moodle"))
    report([cloze.as_reported(question)], [[f"{frame.corr().iloc[0, 1]:.3g}"]])
    assert cli.json(*call, *CHECK[:2])["students"][0]["score"] == 1
    frame.round(9).assign(y=frame["y"] + 1).to_csv("own.csv", index=False)
    assert "differs from the data of this problem" in cli.refusal(*call, *CHECK[:2])


def test_perfect_students_of_todays_quiz(cli):
    report(make(cli), list(map(perfect, (1, 2, 3))))
    assert results(cli) == [(k, 13, 13) for k in (1, 2, 3)]


# The asks that had each number of gaps, in the quizzes that 0.2.0 wrote on data.csv.
RELEASED = {
    1: [
        "error 65 at 17",
        "interpret slope per 5",
        "interpret elasticity",
        "predict 15",
        "residuals",
        "solve 80",
        "spearman",
        "standardized",
        "test autocorrelation > 0",
        "transform",
    ],
    2: [
        "anova",
        "equation",
        "interval slope",
        "interval slope contains 1",
        "interval rho",
        "interval mean at 15",
        "interval new at 15",
        "inverse",
        "observed -9.67 at 1.4",
        "residual 3",
        "residual at 15",
        "residual 204.3 at 145.9",
    ],
    3: ["correlations", "find r, sxx, MSE", "inverse 80"],
    4: [
        "summary",
        "test slope",
        "test slope > 4.5",
        "test slope at 1%",
        "test rho < 0",
        "test model",
        "test lack of fit",
        "test equal variance",
        "test spearman > 0",
    ],
}


@pytest.mark.parametrize(("count", "ask"), [(k, ask) for k in RELEASED for ask in RELEASED[k]])
def test_every_released_quiz_still_marks(cli, count, ask):
    report([""], [["1"] * count], head=[each for each in HEAD if each != "Question 1"])
    (student,) = cli.json("simple", "data.csv", "--ask", ask, *CHECK[:2])["students"]
    assert [each["given"] for each in student["answers"]] == ["1"] * count


def test_a_released_quiz_on_a_balanced_design_still_marks(cli):
    """It had gaps for the whole equation's F and p, before each factor's."""
    Path("own.csv").write_text("A,B,Y\nu,p,1\nu,q,4\nv,p,3\nv,q,8\nu,p,2\nu,q,4\nv,p,5\nv,q,9\n")
    table = anova_lm(smf.ols("Y ~ A + B", pd.read_csv("own.csv")).fit())
    figures = [f"{table.loc[x, column]:.3g}" for x in "AB" for column in ("F", "PR(>F)")]
    report([""], [["1", "1", *figures]], head=[each for each in HEAD if each != "Question 1"])
    (student,) = cli.json("dummy", "own.csv", "--ask", "anova", *CHECK[:2])["students"]
    assert student["score"] == student["out_of"] == 1
