"""The served page, in Chromium. Its downloads are held to the command line's."""

import io
import re
import tomllib
import zipfile
from decimal import Decimal
from pathlib import Path

import pandas as pd
import pytest
from conftest import SAMPLES
from playwright.sync_api import expect
from scipy import stats
from teacher import box, download, drop, group, menu, paste, press, preview, serving

HOMEWORK = (SAMPLES / "cycling.txt").read_text("utf-8")
FIT = stats.linregress([1.2, 2.0, 2.6, 3.1, 4.0, 4.8, 5.5, 6.9], [6, 9, 10, 14, 15, 20, 21, 27])


def predicted(at):
    return f"{FIT.intercept + FIT.slope * at:.3f}"


@pytest.fixture
def cycling(tab, address):
    tab.goto(address)
    paste(tab, HOMEWORK)
    expect(preview(tab)).to_contain_text(predicted(3.5))
    return tab


def test_the_key_follows_each_edit_and_a_fault_leaves_it(cycling):
    card = group(cycling, "Part c")
    expect(card.get_by_text("This question is a guess.")).to_be_visible()
    box(card, "At the value").fill("5")
    expect(preview(cycling)).to_contain_text(predicted(5))
    expect(card.get_by_text("This question is a guess.")).to_be_hidden()
    box(card, "At the value").press_sequentially("x")
    expect(card.locator(".fault")).to_contain_text("5x")
    expect(preview(cycling)).to_contain_text(predicted(5))
    expect(box(card, "At the value")).to_be_focused()
    menu(card, "Question").select_option("test {coefficient} [{claim}] [at {level}]")
    box(card, "Level").fill("1%")
    expect(preview(cycling)).to_contain_text("at the 1% level")
    cycling.get_by_role("radio", name="Mark scheme").check()
    expect(preview(cycling)).to_contain_text("M1")
    cycling.get_by_role("radio", name="Paper").check()
    menu(cycling, "Language").select_option("ja")
    expect(preview(cycling)).to_contain_text("氏名")


def test_cards_are_added_copied_moved_deleted_and_kept(cycling):
    def wordings():
        return [each.input_value()[:8] for each in box(cycling, "Your wording").all()]

    before = wordings()
    for button, count in (("Copy: part a", 6), ("Add a part", 7), ("Delete: part d", 6)):
        press(cycling, button)
        expect(box(cycling, "Your wording")).to_have_count(count)
    press(cycling, "Move up: part d")
    expect(box(group(cycling, "Part c"), "Your wording")).to_have_value(re.compile("^Would"))
    press(cycling, "Undo")
    press(cycling, "Undo")
    expect(box(cycling, "Your wording")).to_have_count(7)
    assert wordings() == [before[0], *before, ""]
    cycling.reload()
    expect(preview(cycling)).to_contain_text(predicted(3.5))
    assert wordings() == [before[0], *before, ""]


def test_undo_takes_back_one_edit_at_a_time(cycling):
    press(cycling, "Delete: part e")
    expect(group(cycling, "Part e")).to_have_count(0)
    box(cycling, "Title").fill("Rides")
    box(cycling, "Title").press_sequentially(" home")
    press(cycling, "Undo")
    expect(box(cycling, "Title")).to_have_value("Homework 6: Cycling to school")
    expect(group(cycling, "Part e")).to_have_count(0)
    press(cycling, "Redo")
    expect(preview(cycling)).to_contain_text("Rides home")


def test_downloads_match_the_command_line(cycling, cli):
    menu(cycling, "Course").select_option("ap")
    box(cycling, "Letter for Time (min)").fill("w")
    download(cycling, "Save the assignment", "own.toml")
    copies = {"key": [], "paper": ["--worksheet"], "scheme": ["--scheme"]}
    for format, copy in (("docx", "key"), ("html", "paper"), ("text", "scheme"), ("moodle", "key")):
        menu(cycling, "Format").select_option(format)
        cli.key("assignment", "own.toml", *copies[copy], "--format", format, "-o", "wanted")
        assert download(cycling, f"Download the {copy}", "got") == Path("wanted").read_bytes()
    menu(cycling, "Format").select_option("pdf")
    assert download(cycling, "Download the key", "key.pdf").startswith(b"%PDF")


def test_typed_data_a_doubt_and_the_roles(tab, address):
    tab.goto(address)
    box(tab, "Data").fill('Cost\tAge\n"1,200"\t3\n"1,500"\t2\n"2,100"\t1\n"1,050"\t5')
    tab.get_by_role("button", name=re.compile("thousands")).click()
    expect(preview(tab)).to_contain_text("Age on Cost")
    menu(tab, "Role of Cost").select_option("y")
    expect(preview(tab)).to_contain_text(
        f"{-stats.linregress([3, 2, 1, 5], [1200, 1500, 2100, 1050]).slope:.3f}"
    )
    box(tab, "Name in a sentence for Cost").fill("the <b>bill</b>")
    expect(preview(tab)).to_contain_text("the <b>bill</b>")


def test_a_dropped_workbook_and_an_example(tab, address):
    pd.read_csv("flats.csv").to_excel("flats.xlsx", index=False)
    tab.goto(address)
    press(tab, "Seedlings")
    expect(preview(tab)).to_contain_text("Tukey")
    press(tab, "Start again")
    drop(tab.locator("body"), "flats.xlsx")
    expect(preview(tab)).to_contain_text("Price on Area and Age")


@pytest.mark.parametrize("name", ["tea.toml", "shops.toml", "loaves.toml"])
def test_opening_and_saving_loses_no_key(tab, address, name):
    text = 'paper = "letter"\nf_in = 2.50\n' + Path(name).read_text("utf-8")
    Path(name).write_text(text, "utf-8")
    tab.goto(address)
    drop(tab.locator("body"), name)
    if name == "shops.toml":
        with tab.expect_file_chooser() as chooser:
            press(tab, "Choose that file")
        chooser.value.set_files("shops.csv")
    expect(preview(tab)).to_contain_text("Total")
    saved = download(tab, "Save the assignment", "saved.toml").decode()
    assert tomllib.loads(saved, parse_float=Decimal) == tomllib.loads(text, parse_float=Decimal)
    assert "2.50" in saved


def test_it_starts_from_the_file_that_is_named(tab):
    with serving("shops.toml") as address:
        tab.goto(address)
        box(tab, "Title").fill("Other shops")
        expect(preview(tab)).to_contain_text("Other shops")
        tab.reload()
        expect(preview(tab)).to_contain_text("Other shops")


def test_from_versions_to_a_gradebook_and_feedback(tab, address, cli):
    tab.goto(address)
    drop(tab.locator("body"), "tea.toml")
    menu(tab, "Format").select_option("text")
    tab.get_by_label("Seed").fill("4")
    archive = zipfile.ZipFile(io.BytesIO(download(tab, "Download versions", "versions.zip")))
    cli.key("assignment", "tea.toml", "--versions", 6, "--seed", 4, "-o", "out")
    assert {n: archive.read(n) for n in archive.namelist()} == {
        p.name: p.read_bytes() for p in Path("out").iterdir()
    }
    answers = pd.read_csv("out/answers.csv").assign(
        **{"(g)": ["<i>Drizzle</i>"] * 4 + ["Gales"] * 2}
    )
    answers.to_csv("class.csv", index=False)
    for name in ("class.csv", "versions.zip"):
        drop(tab.locator("#marking-step"), name)
    expect(tab.get_by_text("6 answers are waiting.")).to_be_visible()
    press(group(tab, "<i>Drizzle</i>"), "Full marks")
    box(group(tab, "Gales"), "Marks out of 1").fill("3")
    expect(group(tab, "Gales")).to_contain_text("Give from 0 to 1")
    box(group(tab, "Gales"), "Marks out of 1").fill("0.5")
    box(group(tab, "Gales"), "Comment").fill("Why?")
    expect(tab.get_by_text("the scores are final")).to_be_visible()
    call = "assignment", "tea.toml", "--check", "class.csv", "--folder", "out", "--review", "r.csv"
    cli.key(*call)
    pd.read_csv("r.csv").assign(marks=[1, 0.5], comment=["", "Why?"]).to_csv("r.csv", index=False)
    assert download(tab, "Download the gradebook", "got").decode() == cli.key(
        *call, "--format", "csv"
    )
    assert download(tab, "Download the feedback", "got").decode() == cli.key(*call, "--feedback")
    press(tab, "Remove these files")
    expect(group(tab, "Gales")).to_have_count(0)
    assert not re.search(
        "Drizzle|Gales|v01", tab.evaluate("JSON.stringify([localStorage, sessionStorage])")
    )


def test_text_stays_text_and_every_control_has_a_name(tab, address):
    tab.goto(address)
    attack = '<img src=x onerror="document.title=1">'
    paste(
        tab,
        HOMEWORK.replace("Eight", attack).replace("Time", "<u>Time</u>").replace("Name", attack),
    )
    expect(preview(tab)).to_contain_text(attack)
    assert tab.locator("img, u").count() == preview(tab).locator("img, u").count() == 0
    assert "allow-scripts" not in tab.locator("iframe").get_attribute("sandbox")
    assert not re.search(
        r"(?m)- (textbox|combobox|button|spinbutton|checkbox|radio)(:|$)",
        tab.locator("body").aria_snapshot(),
    )
    assert tab.evaluate("document.documentElement.scrollWidth") <= 1366
