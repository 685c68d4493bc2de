"""From a paper to its key: its parts, and the command's steps."""

from collections.abc import Collection, Iterable

from msgspec.structs import replace

from stepsolver import limits
from stepsolver.asks.ask import Ask
from stepsolver.courses.course import Course, course_for
from stepsolver.courses.symbols import Symbols
from stepsolver.engine.ledger import RoundingBreakdown
from stepsolver.errors import DataError, Faults, OptionError
from stepsolver.key.key import Key, Manner
from stepsolver.key.sheets import Sheets, row_count
from stepsolver.model.coding import form_of
from stepsolver.model.letters import assign_letters
from stepsolver.problem.paper import Paper, Prints
from stepsolver.questions.steps import presets
from stepsolver.support.grammar import listing, quoted
from stepsolver.support.option_names import option
from stepsolver.writing.sheet import Sheet
from stepsolver.writing.worked import Worked

SPARE_DIGITS = 6  # how many more to try by hand before working exactly instead
USUAL = Manner()


def work(paper: Paper, manner: Manner = USUAL) -> Key:
    with paper.addressing_its_author():
        faults = Faults(paper.faults)
        with faults.at():
            key = _worked(paper, manner)
        faults.raise_any([part.label for part in paper.parts])
        return key


def in_full(key: Key) -> Key:
    """With all of its working. JSON and a quiz's gaps come from this, whatever the key prints."""
    return key if key.depths <= {"full"} else work(key.paper.at_depth("full"))


def _worked(paper: Paper, manner: Manner) -> Key:
    """Where rounding by hand would break it, carry more digits."""
    options, rows = paper.options, row_count(paper.problem)
    if options.all_rows and rows > limits.PRINTED_ROWS:
        raise DataError(
            f"{option('all_rows')} prints at most {limits.PRINTED_ROWS:,} rows, and the data have "
            f"{rows:,}. Leave it out, or use the format json for every row."
        )
    course = course_for(options)
    if paper.parts and course.plain_dummy:
        course = replace(course, plain_dummy=True)
    for spare in range(SPARE_DIGITS + 1) if options.by_hand else ():
        try:
            return _with_free_letters(paper, course, manner, spare)
        except RoundingBreakdown:
            continue
    return _with_free_letters(paper, course, manner, None)


def _with_free_letters(paper: Paper, course: Course, manner: Manner, spare: int | None) -> Key:
    """A header's letter gives way if the key turns out to need it."""
    own = ((part.problem, part.options) for part in paper.parts if part.problem)
    problems = [(p, form_of(p, options)) for p, options in ((paper.problem, paper.options), *own)]
    chosen = {name: each.letter for name, each in paper.variables.items() if each.letter}
    refused: Collection[str] = set()
    if manner.is_plain:
        chosen, refused = {}, {*paper.problem.x_names, paper.problem.y_name}
    while True:
        letters = assign_letters(problems, chosen, refused, paper.options.method == "simple")
        symbols = Symbols(course.symbols, frozenset(chosen.values()), course.two_tailed_tables)
        key = _key(paper, Sheets(paper, course, symbols, letters, spare), manner)
        for name, letter in chosen.items():
            if letter in symbols.used and not manner.is_complete:
                raise OptionError(
                    f"The key needs the letter {letter.base}{letter.sub} for something else. "
                    f"Choose another for {quoted(name)}."
                )
        taken = {name for name, letter in letters.from_headers.items() if letter in symbols.used}
        if not taken:
            return key
        refused = {*refused, *taken}


def _key(paper: Paper, sheets: Sheets, manner: Manner) -> Key:
    options = paper.options
    sheet = sheets.of(paper.problem, options, manner.keeps_all)
    key = Key(paper, sheets.course, sheets.ledger.precision, sheet)
    is_usual = not paper.parts or manner.is_complete
    names = presets.chosen_steps(sheet, with_usual=is_usual)
    notices: list[str] = []
    if paper.parts:
        from stepsolver.key.parts import work_parts

        notices = work_parts(key, sheets)
    if is_usual:
        steps, write_opening = presets.usual(sheet)
        key.steps = _steps(sheet, steps)
        key.opening = write_opening()
    with_selection = is_usual and options.selection != "none"
    key.steps += _steps(sheet, presets.further(sheet, names, with_selection))
    key.depths |= {sheet.depth} if key.steps or key.before else set()
    key.answer = presets.equation_answer(sheet, names) if is_usual else []
    if not is_usual and (paper.prints or any(part.prints for part in paper.parts)):
        _print_what_is_named(key)
    notices += (n for part in key.parts for each in part.questions for n in each.notices)
    plotted = [name for each in sheets.made.values() for name in each.beside]
    key.notices = [
        *paper.notices_beside(plotted),
        *presets.left_out(sheet),
        *dict.fromkeys(notices),
        *_unanswered(paper),
    ]
    return key


def _steps(sheet: Sheet, steps: Iterable[Ask]) -> list[Worked]:
    return [worked for step in steps if (worked := step.answer(sheet)).title]


def _unanswered(paper: Paper) -> list[str]:
    labels = [f"({p.label})" for p in paper.parts if p.text and not (p.asks or p.answer)]
    said = "The key leaves a part blank if it has no ask and no answer: {}."
    return [said.format(listing(labels))] if labels else []


def _print_what_is_named(key: Key) -> None:
    """Last, so that the figures which output needs change no question's working."""
    from stepsolver.key.printed import printed

    faults, usual, seen = Faults(), key.paper.prints, {key.sheet}
    with faults.at("prints"):
        key.opening += printed(usual, key.sheet, key) if usual else []
    for worked in key.parts:
        prints, sheet = worked.part.prints, worked.sheet
        if prints is None and usual and "output" in usual.names and sheet not in seen:
            prints = Prints(("output",)) if sheet.dataset else None
        seen.add(sheet)
        with faults.at("prints", worked.part.label):
            worked.setting += printed(prints, sheet) if prints else []
    faults.raise_any()
