"""The assignment file for a homework, which always runs."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from typing import Any

from msgspec import Struct

from stepsolver import limits
from stepsolver.errors import DataError, StepsolverError
from stepsolver.homework.amounts import amounts_in
from stepsolver.homework.coefficients import check_has_one_equation, has_blanks, rows_in
from stepsolver.homework.columns import normal
from stepsolver.homework.exhibits import with_bars
from stepsolver.homework.figures import NUMBER, tabulated
from stepsolver.homework.from_data import of_data
from stepsolver.homework.from_figures import of_figures
from stepsolver.homework.guessing import Guess, Guesser
from stepsolver.homework.outline import Outline, outline_of
from stepsolver.homework.output import is_output, is_read_in_part, may_be_output, without_captions
from stepsolver.homework.problem import Problem, course_of, descriptions
from stepsolver.homework.tables import check_is_whole, stacked
from stepsolver.key.key import Key
from stepsolver.key.working import work
from stepsolver.problem.options import DECLARED
from stepsolver.reading.assignment.paper import paper_of
from stepsolver.reading.text import read_bytes
from stepsolver.support.grammar import WIDE, listing, quoted
from stepsolver.support.option_names import KEYS, naming_options
from stepsolver.support.toml_text import toml_text
from stepsolver.writing.sheet import Sheet

ABOUT_THE_FIT = r"r_squared|residual_sd|\br\b|assess|suitable"
TO_FILL_IN = r"(?i)fill in|blanks|missing|complete the"
LONGEST_QUOTED = 70  # characters
FEWEST_PAIRS = 4  # in a sentence, to be a table


class Draft(Struct):
    file: dict[str, Any]  # the assignment's keys
    likely: list[list[str]]  # for each part, the asks that it may mean if it has none
    doubts: list[str]  # for each part, what to check if it has an ask
    notices: list[str]

    @property
    def text(self) -> str:
        comments = dict(enumerate(self.doubts))
        for place, (part, own) in enumerate(zip(self.file["part"], self.likely, strict=True)):
            if "ask" not in part:
                may_be = f" It may be: {listing(own, 'or')}" if own else ""
                comments[place] = f"Add an ask or an answer.{may_be}"
        return toml_text(self.file, comments)


def draft_of(text: str, data: Path | None = None, folder: Path = Path()) -> Draft:
    """`folder` is where the file will be, which its data are named from."""
    if len(text) > limits.HOMEWORK:
        raise DataError(f"A homework has at most {limits.HOMEWORK:,} characters.")
    with naming_options(KEYS, only=DECLARED):
        return _draft(text, data, folder)


def _draft(text: str, data: Path | None, folder: Path) -> Draft:
    outline = outline_of(text)
    if is_output(text) and not data and all(map(may_be_output, outline.tables)):
        outline = outline_of(without_captions(text))  # the key prints the figures itself
    if not 0 < len(outline.questions) <= limits.PARTS:
        raise DataError(
            f"A homework has from 1 to {limits.PARTS} questions, and this text has "
            f"{len(outline.questions)}. Start each on a new line, with a label such as (a) or 1."
        )
    problem = _problem(text, outline, data, folder)
    worded, lost = _with_its_other_tables(outline, problem, text)
    is_japanese = len(re.findall(WIDE, text)) > len(re.findall("[a-z]{3,}", text))
    file = _above_the_parts(worded, problem, {"lang": "ja"} if is_japanese else course_of(text))
    file, of_the_fit = _without_a_clash(file, folder)
    file = _with_variables(file, descriptions(problem, text), folder)

    guesser = Guesser(problem, _sheets_of(file, folder), outline.story)
    guesses = [Guess() if is_japanese else guesser.guess(each) for each in outline.questions]
    for guess in guesses if of_the_fit else ():
        if re.search(ABOUT_THE_FIT, " ".join(guess.asks)):
            guess.settings["given"] = of_the_fit
    file = file | {"part": [*_parts(worded, guesses)]}
    _drop_what_fails(file, folder)
    doubts = [_left_open(each) for each in guesses]
    notices = [*_notices(file, doubts, problem, lost, guesser.left_at)]
    if problem.is_assumed:
        first = next((k for k, part in enumerate(file["part"]) if "ask" in part), 0)
        doubts[first] = f"{notices[0]} {doubts[first]}".strip()
    return Draft(file, [each.likely for each in guesses], doubts, notices)


def _with_its_other_tables(outline: Outline, problem: Problem, text: str) -> tuple[Outline, int]:
    """Each stands below its caption, unless the key prints it. Also counts those left out."""
    worded, lost, settings = deepcopy(outline), 0, problem.settings
    places = [worded.story, *(each for own in worded.questions for each in (own.intro, own.text))]
    prints_the_fit = "given" in settings and not (re.search(TO_FILL_IN, text) or has_blanks(text))
    tables = [*zip(outline.tables, outline.captions, strict=False)]
    for place, (table, caption) in reversed([*enumerate(tables)]):
        is_printed = (prints_the_fit and may_be_output(table)) or (
            "prints" in settings and rows_in(table)
        )
        if table == problem.table or (is_printed and not is_read_in_part(table)):
            continue
        is_replaced = "data" in settings and not place  # it may be an excerpt of the file
        at_the_top = worded.story if not place and caption in ("", outline.title) else None
        paragraphs = next((each for each in places if caption in each), at_the_top)
        if is_replaced or paragraphs is None or not (grid := with_bars(table)):
            lost += 1
            continue
        below = paragraphs.index(caption) + 1 if caption in paragraphs else 0
        paragraphs.insert(below, grid)
        worded.above += paragraphs is worded.story and below <= worded.above
    return worded, lost


def _left_open(guess: Guess) -> str:
    unmet = [quoted(each, most=LONGEST_QUOTED) for each in guess.unmet]
    return f"It may not answer {listing(unmet, 'or')}" if unmet else ""


def _above_the_parts(outline: Outline, problem: Problem, course: dict[str, str]) -> dict[str, Any]:
    keys = {
        "title": outline.title or ("Analysis of variance" if "wide" in problem.settings else ""),
        "intro": "\n\n".join(outline.story[: outline.above]),
        **course,
        "cases": problem.cases,
        **amounts_in(" ".join(outline.story), problem.cast).places,
    }
    return {key: value for key, value in keys.items() if value} | problem.settings


def _sheets_of(file: dict[str, Any], folder: Path) -> Callable[..., Sheet]:
    """From the keys that set an equation to its sheet, which is made once."""
    sheets: dict[str, Sheet] = {}

    def sheet_for(**equation: Any) -> Sheet:
        if repr(equation) not in sheets:
            sheets[repr(equation)] = _worked(file | equation, folder).sheet
        return sheets[repr(equation)]

    return sheet_for


def _problem(text: str, outline: Outline, data: Path | None, folder: Path) -> Problem:
    if data:
        problem = of_data(read_bytes(data), outline, {})
        problem.settings["data"] = Path(os.path.relpath(data, folder)).as_posix()
        return problem
    faults = []
    if not outline.tables:
        outline.tables += _listed_in(normal(" ".join(outline.story)))
    check_has_one_equation(text)
    has_output = is_output(text)
    for table in outline.tables:
        if tabulated(table)[0] or is_output(table) or (has_output and may_be_output(table)):
            continue
        try:
            check_is_whole(table)
            joined = stacked(table)
            problem = of_data(joined.encode(), outline, {"encoding": "utf-8"})
        except StepsolverError as error:
            faults.append(error)
            continue
        del problem.settings["encoding"]
        if problem.names:  # the class has them anyway, unlike those in a file
            problem.settings["labels"] = problem.names.name
        problem.settings["table"], problem.table = joined + "\n", table
        return problem
    if faults and not has_output:
        raise faults[0]
    try:
        return of_figures(outline, text)
    except DataError as error:
        raise (faults[0] if faults and not rows_in(text) else error) from None


def _listed_in(story: str) -> list[str]:
    """The table that a story gives as pairs, or as a list for each variable."""
    rows = [("x", "y"), *re.findall(rf"\(({NUMBER}), ?({NUMBER})\)", story)]
    lists = re.findall(r"(\w+)(?: is| are| ?[=:]) ?\W?((?:-?[\d.]*\d ?, ?){3,}-?[\d.]*\d)", story)
    columns = [[name, *map(str.strip, values.split(","))] for name, values in lists]
    if len(columns) == 2 and len(columns[0]) == len(columns[1]):
        rows = [*zip(*columns, strict=True)]
    return ["\n".join(map("\t".join, rows))] if len(rows) > FEWEST_PAIRS else []


def _worked(file: Mapping[str, Any], folder: Path) -> Key:
    return work(paper_of({"part": [{"text": "?"}], **file}, folder / "draft", {}))


def _without_a_clash(file: dict[str, Any], folder: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    """Robust standard errors do not agree with R² and s, which then need figures of their own."""
    given = file.get("given", {})
    tested = {key: value for key, value in given.items() if key not in ("r_squared", "residual_sd")}
    if "se_intercept" in given and "prints" not in file and not _runs(file, folder):
        of_the_fit = {key: value for key, value in given.items() if not key.startswith("se")}
        if all(_runs(file | {"given": each}, folder) for each in (tested, of_the_fit)):
            return file | {"given": tested}, of_the_fit
    return file, {}


def _runs(file: Mapping[str, Any], folder: Path) -> bool:
    with suppress(StepsolverError):
        return bool(_worked(file, folder))
    return False


def _with_variables(
    file: dict[str, Any], variables: dict[str, dict[str, str]], folder: Path
) -> dict[str, Any]:
    """But without their letters, if the key cannot spare one. A file that fails anyway raises."""
    unlettered = {
        header: {key: value for key, value in own.items() if key != "letter"}
        for header, own in variables.items()
    }
    for described in (variables, unlettered):
        tried = file | {"variables": {h: own for h, own in described.items() if own}}
        if _runs(tried, folder):
            return tried if tried["variables"] else file
    _worked(file, folder)
    return file


def _parts(outline: Outline, guesses: Sequence[Guess]) -> Iterator[dict[str, Any]]:
    for question, guess in zip(outline.questions, guesses, strict=True):
        below = outline.story[outline.above :] if question is outline.questions[0] else []
        part = {
            "label": question.label,
            "intro": "\n\n".join([*below, *question.intro]),
            "text": "\n\n".join(question.text),
            "ask": guess.asks if guess.asks[1:] else "".join(guess.asks),
            **guess.settings,
            "marks": question.marks,
        }
        yield {key: value for key, value in part.items() if value not in ("", None)}


def _drop_what_fails(file: dict[str, Any], folder: Path) -> None:
    """Questions that each run alone may still fail together."""
    try:
        _worked(file, folder)
    except StepsolverError as error:
        failed = {fault.part for fault in error.faults}
        for part in (each for each in file["part"] if {each["label"], ""} & failed):
            for key in part.keys() - {"label", "intro", "text", "marks"}:
                del part[key]
        _worked(file, folder)


def _notices(
    file: Mapping[str, Any], doubts: list[str], problem: Problem, lost: int, left_at: str
) -> Iterator[str]:
    """What the text was taken for, so that the teacher can check it."""
    xs = listing([column.term or column.header for column in problem.xs])
    doubt = " The text does not say so, so check y and x." if problem.is_assumed else ""
    yield f"It predicts {problem.y.term or problem.y.header} from {xs}.{doubt}"
    if nameless := [c.header for c in problem.columns if c.letter == c.name and not c.called]:
        yield f"The key will say {listing(nameless)}. To name them, set called in [variables]."
    if lost:
        yield "The text has a table that is not used, and that the assignment leaves out."
    for part, doubt in zip(file["part"], doubts, strict=True):
        asks = [part["ask"]] if isinstance(part.get("ask"), str) else part.get("ask", [])
        said = "; ".join(asks) + (f". {doubt}" if doubt else "")
        yield f"({part['label']}) {said if asks else 'is left for you'}"
    if not problem.is_sure:
        yield "It cannot tell what the table's columns are, so it has guessed no questions."
    elif left_at:
        yield (
            f"From ({left_at}) on, the text seems to be about other data or another model. "
            "Draft each problem by itself, or give those parts their own x, y, omit or given."
        )
