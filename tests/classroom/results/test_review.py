"""The review file, and what a spreadsheet may do to it."""

import csv
import io
import shutil
import subprocess
from pathlib import Path

import pytest

import stepsolver

CALL = "assignment", "tea.toml", "--check", "class.csv", "--review", "review.csv"
CLASS = [
    ["Name", "(a) Sxx", "(d)", "(g)"],
    ["Ann", "200 or 212", "Less tea when warm", "Rain"],
    ["Bo", "200 or 212", "less tea  when WARM", "=1+1"],
    ["Cy", "212", "β is −3 → falls", "3/4"],
    ["Di", "212", "", "3.10"],
    ["Ed", "212", "", "3.1"],
]


def save(rows, name, delimiter=",", encoding="utf-8-sig"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    Path(name).write_bytes(text.getvalue().encode(encoding, "replace"))


def review(delimiter=","):
    with open("review.csv", encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def keep(rows, **how):
    save([list(rows[0]), *(row.values() for row in rows)], "review.csv", **how)


def scores(cli, *call):
    return [each["score"] for each in cli.json(*(call or CALL))["students"]]


@pytest.fixture
def rows(cli):
    """As she fills them in. Sxx is 212, and earns 1 mark."""
    save(CLASS, "class.csv")
    assert scores(cli) == [0, 0, 1, 1, 1]
    marks = {
        "200 or 212": "0.5",
        "Rain": "1",
        "3/4": "0.25",
        "3.10": "0.5",
        "3.1": "0",
        "'=1+1": "0",
    }
    return [row | {"marks": marks.get(row["answer"], "1")} for row in review()]


FINAL = [2.5, 1.5, 2.25, 1.5, 1]


def test_like_answers_share_a_row(rows):
    assert list(rows[0]) == [
        "part",
        "answer",
        "students",
        "expected",
        "why",
        "out_of",
        "marks",
        "comment",
    ]
    assert [(row["part"], row["answer"], row["students"], row["out_of"]) for row in rows[:2]] == [
        ("(a)", "200 or 212", "2", "1"),
        ("(d)", "Less tea when warm", "2", "1"),
    ]
    assert len(rows) == 8 and rows[-1]["expected"].startswith("Anything sensible")


def test_her_marks_reach_every_total(cli, rows):
    rows[0]["comment"] = "- give three figures"
    keep(rows)
    before = Path("review.csv").read_bytes()
    record = cli.json(*CALL)
    assert [each["score"] for each in record["students"]] == FINAL and record["waiting"] == 0
    assert record["students"][0]["answers"][0]["comment"] == "- give three figures"
    cli.key(*CALL, "-o", "book.csv")
    book = csv.DictReader(Path("book.csv").read_text("utf-8-sig").splitlines())
    assert [(float(row["score"]), row["under_review"]) for row in book] == [(s, "0") for s in FINAL]
    marks = stepsolver.assignment("tea.toml").mark("class.csv", review="review.csv")
    assert [each["score"] for each in marks.students] == FINAL
    assert Path("review.csv").read_bytes() == before


def test_it_survives_a_spreadsheet_with_a_decimal_comma(cli, rows):
    turned = {"3/4": "03. Apr", "3.10": "Mrz 10", "3.1": "03. Jan", "'=1+1": "=1+1"}
    for row in rows:
        row |= {"answer": turned.get(row["answer"], row["answer"]), "seen": "=TODAY()"}
        row["marks"] = row["marks"].replace(".", ",")
    keep([dict(reversed(row.items())) for row in rows[::-1]], delimiter=";", encoding="cp1252")
    save([*CLASS, ["Flo", "212", "", "Wind"]], "class.csv")
    assert scores(cli) == [*FINAL, 1]
    *old, new = review(";")
    assert [(e["marks"], e["seen"]) for e in old] == [(e["marks"], e["seen"]) for e in rows[::-1]]
    assert (new["answer"], new["marks"]) == ("Wind", "") and "'=1+1" in [e["answer"] for e in old]


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_it_survives_libreoffice(cli, rows, tmp_path):
    keep(rows)
    office = "soffice", f"-env:UserInstallation={(tmp_path / 'office').as_uri()}", "--convert-to"
    detecting = "--infilter=CSV:44,34,76,1,,1033,false,true"
    subprocess.run([*office, "xlsx", detecting, "review.csv"], check=True, capture_output=True)
    subprocess.run([*office, "csv", "review.xlsx"], check=True, capture_output=True)
    assert b",3/4," not in Path("review.csv").read_bytes()
    assert scores(cli) == FINAL


@pytest.mark.parametrize("typed", ["2", "-1", "half", "1/2", "nan"])
def test_a_mark_out_of_range_names_its_row(cli, rows, typed):
    rows[1]["marks"] = typed
    keep(rows[:3])
    before = Path("review.csv").read_bytes()
    assert f'row 3 gives "{typed}" for (d)' in cli.refusal(*CALL)
    assert Path("review.csv").read_bytes() == before


def test_a_row_that_matches_nothing_is_kept(cli, rows):
    keep(rows)
    save([*CLASS[:5], ["Ed", "212", "", "Snow"]], "class.csv")
    assert "no answer now matches row" in cli(*CALL).stderr
    assert [row["marks"] for row in review()] == [*(row["marks"] for row in rows), ""]


def test_versions_share_a_row_only_where_the_figures_do_not_matter(cli):
    cli.key("assignment", "tea.toml", "--versions", 2, "--seed", 1, "-o", "out")
    answers = [[name, version, "200 or so?", "Rain"] for name, version in ("A1", "B2", "C2")]
    save([["Name", "Version", "(a) Sxy", "(g)"], *answers], "class.csv")
    cli.key(*CALL, "--folder", "out")
    assert [(row["part"], row["students"]) for row in review()] == [
        ("(a)", "2"),
        ("(a)", "1"),
        ("(g)", "3"),
    ]
    keep([row | {"marks": mark} for row, mark in zip(review(), "101", strict=True)])
    assert scores(cli, *CALL, "--folder", "out") == [1, 2, 2]


@pytest.mark.parametrize("name", ["class.csv", "tea.toml", "data.csv"])
def test_no_other_file_is_taken_for_it(cli, name):
    save(CLASS, "class.csv")
    before = Path(name).read_bytes()
    assert cli(*CALL[:-1], name).exit_code and Path(name).read_bytes() == before
    assert cli(*CALL, "-o", "review.csv").exit_code == 2
