"""The sheets that are handed back, and the report on the class."""

import re
import shutil
import subprocess
from pathlib import Path

import calculator
import pandas as pd
import pytest
from scipy import stats

CALL = "assignment", "tea.toml", "--check", "class.csv", "--folder", "out"


@pytest.fixture
def fits(cli):
    """Ann is right, Bo swaps a and b, and Cy's slope has lost its sign."""
    cli.key(*CALL[:2], "--versions", 3, "--seed", 2, "-o", "out")
    tables = (pd.read_csv(f"out/v0{k}-data.csv") for k in (1, 2, 3))
    ann, bo, cy = (stats.linregress(each["Temperature"], each["Takings"]) for each in tables)
    rows = [
        ["Ann Ames", 1, f"w = {ann.intercept:.4g} {ann.slope:+.4g}t", "<b>Rain</b>"],
        ["Bo Birch", 2, f"w = {bo.slope:.4g} {bo.intercept:+.4g}t", ""],
        ["Cy Cole", 3, f"w = {cy.intercept:.4g} {-cy.slope:+.4g}t", "Wind"],
    ]
    pd.DataFrame(rows, columns=["Name", "Version", "(b)", "(g)"]).to_csv("class.csv", index=False)
    return ann, bo, cy


def test_each_sheet_has_its_own_marks_comment_and_working(cli, fits):
    cli.key(*CALL, "--review", "review.csv")
    review = pd.read_csv("review.csv").assign(marks=[1, 0.5], comment=["Good", "Say how"])
    review.to_csv("review.csv", index=False)
    ann, bo, cy = cli.key(*CALL, "--review", "review.csv", "--feedback").split("\f")
    assert [re.findall(r"Ames|Birch|Cole", each) for each in (ann, bo, cy)] == [
        ["Ames"],
        ["Birch"],
        ["Cole"],
    ]
    assert "4 out of 4" in ann and "Good" in ann and "lost marks" not in ann
    assert "a and b swapped" in bo and "holiday" in bo
    assert "a lost sign" in cy and "Say how" in cy and "0.5 / 1" in cy
    for sheet, fit in ((bo, fits[1]), (cy, fits[2])):
        assert f"{-fit.slope:.3g}" in sheet.partition("Answer:")[2]
        calculator.check(sheet)


def test_a_key_of_steps_shows_the_steps_that_were_missed(cli):
    sheets = cli.key("simple", "data.csv", "--predict", 15, "--check", "answers.csv", "--feedback")
    first, second, *_ = sheets.split("\f")
    assert "lost marks" not in first and "77.792" in second.partition("lost marks")[2]


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler")
def test_no_two_students_share_a_page(cli, fits):
    cli.key(*CALL, "--feedback", "-o", "sheets.pdf")
    pages = subprocess.check_output(["pdftotext", "sheets.pdf", "-"], text=True).split("\f")
    names = [{*re.findall("Ames|Birch|Cole", page)} for page in pages]
    assert max(map(len, names)) == 1 and len(set().union(*names)) == 3


@pytest.mark.parametrize("format", ["markdown", "html", "latex", "docx"])
def test_every_format_of_a_key(cli, fits, format):
    cli.key(*CALL, "--feedback", "--lang", "ja", "--format", format, "-o", "sheets")
    assert b"<b>Rain" not in Path("sheets").read_bytes()
    assert "document" in cli.refusal(*CALL, "--feedback", "-o", "book.csv", status=2)


def test_the_report_leads_with_the_class(cli, fits):
    report = cli.prose(*CALL)
    assert report.index("2 answers are waiting") < report.index("| (b) | 3 | 1.5 | 1 | 1 | 0 |")
    assert report.index("a lost sign") < report.index("Needs a look") < report.index("Ann Ames")


def test_no_step_key_is_shown_for_a_part(cli):
    call = (
        "multiple",
        "flats.csv",
        "--ask",
        "test Age < -0.05",
        "--ask",
        "interval new at Area=70,Age=9",
    )
    cli.key(*call, "--versions", 2, "--seed", 1, "-o", "out")
    call += "--check", "out/answers.csv"
    cli.key(*call, "-o", "book.csv")
    headings = [each for each in pd.read_csv("book.csv") if each.startswith("(")]
    assert headings and not re.search(r"\w_\w|:Age", " ".join([cli.key(*call), *headings]))
