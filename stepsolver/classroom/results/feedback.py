"""A sheet for each student: the answers, their marks, and the working that was missed."""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from itertools import groupby

from msgspec.structs import replace

from stepsolver.classroom.marking.marked import MarkedClass, Student
from stepsolver.classroom.marking.marker import Mark
from stepsolver.classroom.marking.problem import Problem
from stepsolver.classroom.results.names import in_marks, name_of, score_of, title_of
from stepsolver.classroom.results.overview import Weighted, by_part, earned, part_of, worth
from stepsolver.classroom.tasks import decision_in_words
from stepsolver.document.blocks import Document
from stepsolver.document.draft import (
    Draft,
    Inline,
    Phrase,
    Piece,
    Results,
    Section,
    Working,
    paragraph,
    phrase,
    plain,
    series,
    unwrapped,
)
from stepsolver.document.typeset import typeset
from stepsolver.engine.numbers import Number
from stepsolver.engine.rounding import in_full, round_to
from stepsolver.key.drafting import part_section
from stepsolver.key.key import Key
from stepsolver.key.working import work
from stepsolver.writing.answers import Decision

SHARES = 15, 27, 16, 13, 29  # of the table's width
FRACTION_PLACES = 6


def sheets_of(marked: MarkedClass) -> Iterator[Document]:
    keys: dict[Problem, Key] = {}
    for student in marked.students:
        problem = student.problem or marked.problem
        if problem not in keys:
            keys[problem] = _with_working(problem)
        draft = _sheet(student, keys[problem], marked.problem.key.title)
        document = typeset(draft, keys[problem].precision)
        yield replace(document, footer=student.name)


def _with_working(problem: Problem) -> Key:
    """At the course's own depth, unless that would show none."""
    if not problem.paper.parts:
        return problem.key
    key = work(problem.paper)
    return work(problem.paper.at_depth("output")) if "none" in key.depths else key


def _sheet(student: Student, key: Key, title: str) -> Draft:
    head = [phrase("Part"), phrase("You wrote"), phrase("Read as"), phrase("Marks"), phrase("Note")]
    opening: list[Piece] = [paragraph(score_of(student))]
    opening += [Results(head, rows, shares=SHARES)] if (rows := [*_rows(student)]) else []
    lost = [
        own for own in by_part(student).values() if earned(own) + worth(own, "review") < worth(own)
    ]
    sections = [] if student.is_unplaced else [*_missed(lost, key)]
    if sections:
        opening.append(paragraph(phrase("Here is the working where you lost marks.")))
    name = plain(title_of(student))
    return Draft(
        plain(phrase("{title}: {name}", title=title, name=name)),
        opening,
        sections,
        key.course.paper,
    )


def _rows(student: Student) -> Iterator[list[Inline | Phrase]]:
    """Words that stand for several answers are quoted once."""
    pairs = zip(student.marks, student.shares, strict=True)

    def cell(pair: tuple[Mark, Fraction]) -> object:
        mark = pair[0]
        is_unread = mark.verdict in ("review", "marked", "missing") and not mark.answer
        return (
            (mark.asked.part, mark.given, mark.verdict)
            if is_unread and mark.asked.part
            else mark.asked
        )

    for _, group in groupby(pairs, key=cell):
        own = [*group]
        mark = own[0][0]
        name = part_of(own) if own[1:] else name_of(mark.asked)
        yield [name, mark.given, _read_as(mark), _marks(own), _note(mark)]


def _read_as(mark: Mark) -> Inline | Phrase:
    if mark.answer:
        value, places = Number(mark.answer.value), mark.answer.places
        exact: Decimal | None = (
            in_full(value) if places is None else round_to(value, max(places, 0))
        )
        return round_to(value, FRACTION_PLACES) if exact is None else exact
    if isinstance(mark.asked.value, Decision) and mark.choice is not None:
        return decision_in_words(
            mark.asked.sheet, mark.choice if isinstance(mark.choice, bool) else None
        )
    return series(map(str, sorted(mark.choice))) if isinstance(mark.choice, frozenset) else ()


def _marks(own: Weighted) -> Phrase:
    if not worth(own):
        return ()
    if worth(own, "review"):
        return phrase("waiting")
    return (f"{in_marks(earned(own)):f} / {in_marks(worth(own)):f}",)


def _note(mark: Mark) -> Phrase:
    if mark.comment:
        return (mark.comment,)
    return {
        "wrong": phrase("likely slip: {cause}", cause=mark.cause) if mark.is_slip else mark.cause,
        "follow-through": phrase("follows from your earlier answer"),
        "missing": phrase("no answer"),
    }.get(mark.verdict, ())


def _missed(lost: list[Weighted], key: Key) -> Iterator[Section]:
    answers = [mark.asked for own in lost for mark, _ in own]
    for part in (each for each in key.parts if each.part.label in {a.part for a in answers}):
        yield replace(part_section(key, part), lead=())
    values = {each.step for each in answers if not each.part}
    for step in key.steps if values else ():
        lines = (line for p in unwrapped(step.pieces) if isinstance(p, Working) for line in p.lines)
        if not values.isdisjoint(lines):
            yield Section(step.title, step.pieces)
