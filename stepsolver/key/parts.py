"""The lettered parts of a paper, each with its questions answered."""

import re

from stepsolver.asks.parser import NotOffered, parse
from stepsolver.courses.course import course_for
from stepsolver.document.draft import Piece, paragraph, pose
from stepsolver.errors import Faults, StepsolverError
from stepsolver.key.key import Key, WorkedPart
from stepsolver.key.setting import is_asked, setting_of
from stepsolver.key.sheets import Sheets
from stepsolver.key.story import as_pieces
from stepsolver.model.quantities import Lacking
from stepsolver.problem.paper import SLOT, Paper, Part
from stepsolver.questions.steps import opening
from stepsolver.support.grammar import listing, quoted
from stepsolver.writing.answers import Figure
from stepsolver.writing.sheet import Sheet

ROUNDING = r"(?i)nearest|decimal place|significant (fig|dig)|\d ?(d\.?p|s\.?f)\b"  # in her wording


def work_parts(key: Key, sheets: Sheets) -> list[str]:
    """Work the parts, with what stands above them. Returns any notices about their slots."""
    sheet = key.sheet
    key.opening = _opening(sheet, key.paper)
    if key.paper.options.follows_selection and not is_asked(key.paper.parts[0], "select"):
        key.before = [parse("select", sheet).answer(sheet)]
    _answer_each(key, sheets)
    if _speaks_of_means(key):
        key.opening[0] = opening.without_terms(sheet)
    intro, notices = _with_figures(key)
    key.opening[:0] = as_pieces(intro)
    return notices


def _opening(sheet: Sheet, paper: Paper) -> list[Piece]:
    sheet.transcript.is_new("letters")
    said = paragraph(opening.size(sheet), opening.letters(sheet), on_worksheet=True)
    given = opening.given(sheet) if paper.prints is None else []
    return [*([said] if said.text else []), *given, *opening.remarks(sheet, with_unused=False)]


def _answer_each(key: Key, sheets: Sheets) -> None:
    faults, current = Faults(), key.sheet
    is_one_question = len(key.paper.parts) == 1 and not key.paper.is_assignment
    for part in key.paper.parts:
        label = "" if is_one_question else part.label
        with faults.at(part=label):
            worked = _ready(part, current, key, sheets)
            with worked.sheet.set_to(part.options, sheets.precision(course_for(part.options))):
                worked.depth = worked.sheet.depth
                key.depths.add(worked.depth)
                for text in part.asks:
                    with faults.at("ask" if label else "", label):
                        _answer(text, worked, lists_offers=not faults.found)
                        _remember(worked, sheets)
            key.parts.append(worked)
            if part.asks:
                current = sheets.earlier[part.label] = worked.sheet
    faults.raise_any()


def _remember(worked: WorkedPart, sheets: Sheets) -> None:
    """For later formulas, and for slots."""
    for name, answer in worked.answers.items():
        if isinstance(answer, Figure):
            sheets.answered[worked.part.label, name] = worked.sheet, answer.value
            if answer.value.step.name:
                sheets.answered["", name] = worked.sheet, answer.value


def _ready(part: Part, before: Sheet, key: Key, sheets: Sheets) -> WorkedPart:
    """The part with its sheet and its setting, before its questions."""
    sheet = sheets.of(part.problem or key.paper.problem, part.options)
    sheet.part = part.label
    setting = setting_of(part, sheet, before, key) if part.asks else []
    precision = sheets.precision(course_for(part.options))
    if precision != key.precision and not re.search(ROUNDING, " ".join(part.text)):
        setting.append(pose("Give the answer to {places}.", places=opening.places(precision)))
    return WorkedPart(part, sheet, setting, [], [])


def _speaks_of_means(key: Key) -> bool:
    asked = (ask.is_of_means(part.sheet) for part in key.parts for ask in part.asks)
    return any(asked) and not key.sheet.transcript.has_equation and not key.paper.options.show


def _with_figures(key: Key) -> tuple[tuple[str, ...], list[str]]:
    """Fill the slots of each part. Returns the story with its own filled, and any notices."""
    if not any(map(SLOT.search, key.paper.wording)):
        return key.paper.intro, []
    from stepsolver.key.slots import SlotFiller

    filler = SlotFiller(key)
    intro = filler.filled(key.paper.intro, key.sheet)
    for worked in key.parts:
        filler.fill(worked)
    return intro, filler.notices


def _answer(text: str, part: WorkedPart, lists_offers: bool) -> None:
    """Any fault is told with the question's own words."""
    asked = quoted(text, most=100)
    try:
        part.asks.append(ask := parse(text, part.sheet))
        part.questions.append(ask.answer(part.sheet))
    except NotOffered as error:
        from stepsolver.asks.offers import keywords_offered

        if lists_offers:
            those = listing(keywords_offered(part.sheet), most=99)
            error.reword(
                lambda why: f"{why} Those that apply are {those}. See `stepsolver questions`."
            )
        raise
    except Lacking as error:
        error.reword(lambda need: f"{asked} {need}.")
        raise
    except StepsolverError as error:
        error.reword(lambda why: f"In {asked}: {why}" + ("" if why.endswith((".", "?")) else "."))
        raise
