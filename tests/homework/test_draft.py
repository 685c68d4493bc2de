"""The command, and the file that it writes."""

import random
import tomllib
from contextlib import suppress
from pathlib import Path

import pytest
from scipy import stats

import stepsolver
from stepsolver import limits

STORY = (
    'Five "quick" sprints were timed: a \\ b, <b>$x$</b> and """ stay as typed.'
    + " So it goes." * 20
)
TABLE = "Load (kg)\tTime (s)\n0\t11.2\n5\t11.9\n10\t12.1\n15\t13.4\n20\t13.6\n"
QUESTIONS = "a) Predict the time with a load of 12 kg. [2]\nb) Name a lurking variable. [1]\n"
TEXT = f"Sprints\n\n{STORY}\n\n{TABLE}\n{QUESTIONS}"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_from_text_to_key(cli, encoding):
    Path("work.txt").write_text(TEXT, encoding, newline="\r\n")
    told = cli("draft", "work.txt", "-o", "work.toml").stderr
    assert "(a) predict 12\n(b) is left for you" in told
    assert (
        Path("work.toml").read_text("utf-8")
        == stepsolver.draft(TEXT)
        == cli.key("draft", "-", input=TEXT)
    )
    fit = stats.linregress([0, 5, 10, 15, 20], [11.2, 11.9, 12.1, 13.4, 13.6])
    part = cli.json("assignment", "work.toml")["parts"][0]
    assert (part["answers"]["prediction"], part["marks"]) == (
        pytest.approx(fit.intercept + 12 * fit.slope),
        2,
    )
    assert tomllib.loads(stepsolver.draft(TEXT))["intro"] == STORY
    assert STORY in cli.prose("assignment", "work.toml")


def test_a_part_with_no_ask_and_no_answer_gets_a_notice(cli):
    Path("work.toml").write_text(stepsolver.draft(TEXT), "utf-8")
    assert "no ask and no answer: (b)" in cli("assignment", "work.toml").stderr
    assert cli("assignment", "tea.toml").stderr == ""


def test_data_from_a_file_are_named_from_the_assignment(cli):
    Path("work.txt").write_text(QUESTIONS)
    Path("sprints.tsv").write_text(TABLE)
    Path("set").mkdir()
    assert "--data" in cli.refusal("draft", "work.txt")
    cli.key("draft", "work.txt", "--data", "sprints.tsv", "-o", "set/work.toml")
    assert cli.json("assignment", "set/work.toml")["model"]["n"] == 5


def test_it_does_not_overwrite_its_text(cli):
    Path("work.txt").write_text(TEXT, "utf-8")
    assert "overwrite" in cli.refusal("draft", "work.txt", "-o", "work.txt", status=2)


def test_japanese_gets_no_guesses():
    text = "演習\n\n次の表を見よ。\n気温,売上\n20,31\n25,40\n28,52\n31,55\n\n"
    text += "問1 外れ値を探せ。（3点）\n問2 相関係数を求めよ。"
    file = tomllib.loads(stepsolver.draft(text))
    assert file["lang"] == "ja"
    assert file["part"] == [
        {"label": "1", "text": "外れ値を探せ。", "marks": 3},
        {"label": "2", "text": "相関係数を求めよ。"},
    ]


def test_text_past_the_limit_is_refused(cli):
    assert "100,000 characters" in cli.refusal("draft", "-", input="é" * limits.HOMEWORK * 5)


@pytest.mark.parametrize("seed", range(60))
def test_odd_text_gives_a_file_that_runs_or_a_message(cli, seed):
    rng, pieces = random.Random(seed), [*TEXT]
    odd = [
        "\0",
        "\x7f",
        "\ud800",
        "\ue000",
        "\n",
        "\n(a) ",
        "\t",
        "[",
        '"',
        "\\",
        "{{n}}",
        "1e999",
        "Σx = ",
    ]
    for _ in range(rng.randint(1, 12)):
        place = rng.randrange(len(pieces))
        pieces[place : place + rng.randint(0, 3)] = [rng.choice(odd)]
    written = ""
    with suppress(stepsolver.StepsolverError):
        written = stepsolver.draft("".join(pieces))
    Path("odd.toml").write_text(written, "utf-8")
    assert not written or cli.key("assignment", "odd.toml")


def test_a_second_problem_is_not_answered_from_the_first(cli):
    text = (
        "1. Wines were rated.\nx 3.6 3.3 2.8 2.6 2.0\ny 24 21 22 18 9\n  (a) Find r.\n"
        "2. Men were weighed.\nWeight = -99.41 + 3.94Height, R2 = 0.81\n  (a) Interpret R2."
    )
    result = cli("draft", "-", input=text)
    assert [part.get("ask") for part in tomllib.loads(result.stdout)["part"]] == ["find r", None]
    assert "From (2(a)) on, the text seems to be about other data" in result.stderr


REVISION = "We predict mark from hours.\nHours\tMark\n1\t40\n2\t52\n4\t61\n5\t70\n"


def test_a_table_of_words_stays_a_table():
    key = "Variable\tMeaning\nHours\tof revision\nMark\tout of 100"
    file = tomllib.loads(
        stepsolver.draft(f"Pupils revised.\n{key}\n\n{REVISION}(a) Find r.\n(b) Why?")
    )
    assert "| Variable | Meaning |\n| Hours | of revision |\n| Mark | out of 100 |" in file["intro"]
    assert file["part"][0]["ask"] == "find r"


def test_a_second_table_stays_below_its_caption():
    later = "(b) Comment on these residuals.\nHours  Residual\n1  -1.8\n2  3.3\n4  -1.7\n(c) Why?"
    parts = tomllib.loads(stepsolver.draft(f"{REVISION}(a) Find r.\n{later}"))["part"]
    table = "| Hours | Residual |\n| 1 | -1.8 |\n| 2 | 3.3 |\n| 4 | -1.7 |"
    assert parts[1]["text"] == f"Comment on these residuals.\n\n{table}"


def test_a_table_to_fill_in_keeps_its_blanks():
    anova = "Source\tdf\tSS\tMean square\nRegression\t\t859.1\nError\t\t\nTotal\t\t1433.0"
    story = "This is of the marks (X) and scores (Y) of 12 students."
    text = f"{story}\n{anova}\na) Complete the ANOVA table.\nb) Find R2."
    assert (
        "| Regression |  | 859.1 |  |\n| Error |  |  |  |"
        in tomllib.loads(stepsolver.draft(text))["intro"]
    )


def test_a_bar_inside_a_cell_stays_a_bar(cli):
    table = "Sum\tMeaning\nSSR(X2|X1)\tthe gain from X2\nSSE\twhat is left"
    cli.key("draft", "-", "-o", "own.toml", input=f"{REVISION}\n{table}\n\n(a) Find r.\n(b) Why?")
    assert "SSR(X2|X1)" in cli.key("assignment", "own.toml", "--format", "html")


def test_a_doubt_quotes_only_the_teachers_words():
    part = "Redo the whole of that on paper and plot the line on the graph."
    assert "Now," not in stepsolver.draft(f"{REVISION}(a) {part}\n(b) Why?")


def test_a_table_that_a_file_replaces_gets_a_notice(cli):
    Path("work.txt").write_text(f"{REVISION}(a) Find r.\n(b) Why?")
    Path("all.csv").write_text("Hours,Mark\n1,40\n2,52\n4,61\n5,70\n7,88")
    result = cli("draft", "work.txt", "--data", "all.csv")
    assert "a table that is not used" in result.stderr
    assert "| Hours" not in result.stdout
