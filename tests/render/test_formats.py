"""Each format, opened with a real reader. `.ci/run` installs the readers."""

import html
import json
import os
import random
import re
import sys
import zipfile
from pathlib import Path

import cmarkgfm
import docx
import pytest
from conftest import SAMPLES
from markdown_it import MarkdownIt
from programs import convert, run

import stepsolver

LABELS = ["<b>R&D</b> $5_# 9%", "a|b", r"\input{x}", "#let", '*[x]* "q" `c` --~^']
FIGURE = re.compile(r"\d+\.\d+|\d{3,}")


def wide():
    rng = random.Random(1)
    table = {f"Measure {k}": [rng.randint(10**4, 10**5) / 10 for _ in range(60)] for k in range(11)}
    return stepsolver.multiple(table, show="test,intervals")


def hostile(labels=LABELS):
    table = {labels[0]: labels * 2, labels[2]: [k * k % 23 for k in range(2 * len(labels))]}
    return stepsolver.dummy(table, title=" ".join(labels[:2]), show="plot")


KEYS = {
    "simple": lambda: stepsolver.simple(SAMPLES / "data.csv", predict=15),
    "all": lambda: stepsolver.dummy(SAMPLES / "clubs.csv", show="all"),
    "long": lambda: stepsolver.simple(
        [1000.25 + k * k for k in range(60)], [k * 7919 % 1009 for k in range(60)], show="all"
    ),
    "wide": wide,
    "second course": lambda: stepsolver.multiple(
        SAMPLES / "flats.csv",
        x=["ln(Area)", "1/Age", "(Age - 5)^2", "ln(Area):1/Age"],
        y="log10(Price)",
        ask=["original", "matrices", "test equal variance", "interval new at Area=60,Age=3"],
    ),
    "assignment": lambda: stepsolver.assignment(SAMPLES / "shops.toml", paper="a4"),
}


def pdf_text(name):
    """The text of a PDF, once no word is found to run into the right margin."""
    boxes = run("pdftotext", "-bbox", name, "-")
    assert max(map(float, re.findall(r'xMax="([\d.]+)"', boxes))) < 595 - 45
    return run("pdftotext", "-raw", name, "-")


def open_pdf(solution):
    solution.save("key.pdf")
    return pdf_text("key.pdf")


def open_latex(solution, engine="pdflatex"):
    solution.save("key.tex")
    assert "Overfull" not in run(engine, "-interaction=nonstopmode", "-halt-on-error", "key.tex")
    return pdf_text("key.pdf")


def open_word(solution):
    solution.save("key.docx")
    convert("key.docx", "pdf")
    text = pdf_text("key.pdf")
    assert "¿" not in text  # LibreOffice's mark for an equation that it cannot read
    return text


def open_html(solution):
    solution.save("key.html")
    assert not re.search(r"<script|<link|src=|href=|url\(", Path("key.html").read_text("utf-8"))
    as_root = ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    quiet = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--no-first-run",
    ]
    run(
        "chromium",
        "--headless",
        *as_root,
        *quiet,
        "--user-data-dir=profile",
        "--print-to-pdf=key.pdf",
        "key.html",
    )
    return run("pdftotext", "-raw", "key.pdf", "-")


def open_markdown(solution):
    page = MarkdownIt().enable("table").render(solution.render("markdown"))
    assert "<table>" in page
    return html.unescape(re.sub(r"<[^>]*>", "", page))


READERS = [open_pdf, open_latex, open_word, open_html, open_markdown]


@pytest.mark.parametrize("name", KEYS)
@pytest.mark.parametrize("reader", READERS)
def test_the_text_keys_numbers_are_all_there(cli, reader, name):
    solution = KEYS[name]()
    found = "".join(reader(solution).split())
    key = re.sub(r"(?s)Plot the data.*Answer", "", str(solution))  # in Word, ticks are in a picture
    assert [figure for figure in FIGURE.findall(key) if figure not in found] == []


@pytest.mark.parametrize("reader", READERS)
def test_labels_stay_text(cli, reader):
    found = "".join(reader(hostile()).split())
    assert [label for label in LABELS if "".join(label.split()) not in found] == []


@pytest.mark.parametrize("reader", READERS)
def test_an_assignments_words_stay_text(cli, reader):
    words = [f"{label} w{k}" for k, label in enumerate(LABELS * 2)]
    title, intro, cases, called, text, answer, *_ = map(json.dumps, words)
    unit, label = json.dumps("_a$b#"), json.dumps("*{1}*")
    rows = "".join(f"{k},{words[6 + k % 2]},{k * k % 7}\n" for k in range(1, 9))
    table = json.dumps("u,g,v\n" + rows)
    Path("a.toml").write_text(
        f"title = {title}\nintro = {intro}\ncases = {cases}\ntable = {table}\n"
        f"x = ['u', 'g']\ny = 'v'\n[variables]\nv = {{ called = {called}, unit = {unit} }}\n"
        f"[[part]]\nask = ['equation', 'plot']\n"
        f"label = {label}\ntext = {text}\nanswer = {answer}\n[[part]]\nask = 'interpret g'\n"
    )
    found = "".join(reader(stepsolver.assignment("a.toml")).split())
    assert [w for w in (*words[:8], "_a$b#", "*{1}*") if "".join(w.split()) not in found] == []


@pytest.mark.parametrize("reader", READERS)
def test_worksheets_open(cli, reader, monkeypatch):
    solution = KEYS["all"]()
    key = type(solution).to_bytes
    monkeypatch.setattr(
        type(solution), "to_bytes", lambda self, format, **_: key(self, format, worksheet=True)
    )
    found = reader(solution)
    assert "Question" in found
    assert "78.8" not in found


@pytest.mark.parametrize("extension", ["ods", "xls", "xlsx"])
def test_workbooks_that_libreoffice_saves(cli, extension):
    convert("grades.csv", extension)
    terms = cli.json("dummy", f"grades.{extension}")["terms"]
    assert [term["estimate"] for term in terms] == [87.5, -11.5, -17.5]


def test_japanese(cli):
    if not run("fc-list", ":lang=ja"):
        pytest.skip("no Japanese font is installed")
    solution = hostile(["優", "良", "可"])
    assert "優" in open_pdf(solution)
    assert "[U+512A]" in open_latex(solution)
    assert "優" in open_latex(solution, "xelatex")


@pytest.mark.parametrize("format", ["pdf", "docx"])
def test_a_missing_glyph_is_an_error(format):
    with pytest.raises(stepsolver.DataError, match="Noto"):
        hostile(["\U0010fffd", "one", "two"]).render(format)


def test_word_has_native_structure(cli):
    KEYS["simple"]().save("key.docx")
    word = docx.Document("key.docx")
    assert [cell.text for cell in word.tables[0].rows[1].cells][:4] == ["1", "17", "94", "1.4"]
    assert sum(paragraph.style.name == "Heading 1" for paragraph in word.paragraphs) == 9
    assert len(word.inline_shapes) == 1
    xml = zipfile.ZipFile("key.docx").read("word/document.xml").decode()
    assert all(f"<{tag}" in xml for tag in ("m:f>", "m:rad>", "m:acc>", "m:nary>", "w:tblHeader"))


def test_large_data_make_a_small_page():
    rng = random.Random(0)
    solution = stepsolver.simple(*([rng.randrange(10**5) for _ in range(30_000)] for _ in "xy"))
    assert len(solution.render("html")) < 200_000


def test_a_character_plot_puts_marks_where_they_belong():
    key = str(stepsolver.simple([0, 5, 10], [0, 50, 100], predict=8, show="plot"))
    rows = {int(line.split()[0]): line for line in key.splitlines() if "┤" in line}
    ticks = [
        match.start()
        for match in re.finditer("┬", next(line for line in key.splitlines() if "└" in line))
    ]
    assert (rows[0].index("o"), rows[80].index("P"), rows[100].index("o")) == (
        ticks[0],
        ticks[4],
        ticks[5],
    )


def test_without_the_extra_the_message_says_how_to_get_it(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "typst", None)
    message = cli.refusal("simple", "data.csv", "-o", "key.pdf")
    assert all(words in message for words in ("install", "typst"))
    assert not Path("key.pdf").exists()


@pytest.mark.parametrize("reader", READERS)
def test_pages_write_powers_of_ten(cli, reader):
    solution = stepsolver.simple([1, 2, 4, 7], ["4e-7", "7e-7", "1.3e-6", "2.4e-6"], show="all")
    assert "3.33e-7" in str(solution)  # the slope: 7e-6 / 21
    found = "".join(reader(solution).split())
    assert not re.search(r"\de-?\d", found)
    assert re.search(r"3\.33(×|\\times)10", found)


@pytest.mark.parametrize(("format", "start"), [("pdf", b"%PDF"), ("docx", b"PK")])
def test_a_very_long_label(format, start):
    table = {"é" * 20_000: ["ü" * 20_000, "b"] * 2, "ñ" * 20_000: [1, 2, 4, 7]}
    assert stepsolver.dummy(table).render(format).startswith(start)


@pytest.mark.parametrize("name", KEYS)
def test_maths_comes_through_githubs_markdown_unchanged(name):
    source = KEYS[name]().render("markdown")
    page = cmarkgfm.github_flavored_markdown_to_html(source)
    blocks = re.findall(r"(?s)\$\$.*?\$\$", source)
    assert blocks
    assert list(map(html.unescape, re.findall(r"(?s)\$\$.*?\$\$", page))) == blocks


def test_a_label_opens_no_maths_in_a_notebook():
    source = hostile(["Under $5", r"\(x\)", "$5 to $9"]).render("markdown")
    outside = re.sub(r"(?s)\$\$\n.*?\n\$\$|```.*?```", "", source)
    assert "$" not in outside
    texts = re.split("<[^>]*>", MarkdownIt().enable("table").render(outside))
    assert {text for text in texts if "$" in text or "\\" in text} == {"$", "\\"}
