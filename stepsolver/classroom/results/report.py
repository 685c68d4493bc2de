"""A marked class as a report for its teacher."""

import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal

from stepsolver.classroom.marking.columns import Columns
from stepsolver.classroom.marking.marked import MarkedClass, Student
from stepsolver.classroom.marking.marker import EARNING, VERDICTS
from stepsolver.classroom.marking.plain_headings import Reading
from stepsolver.classroom.results.names import expected_of, in_marks, name_of, verdict_in_words
from stepsolver.document.draft import (
    Draft,
    Inline,
    Phrase,
    Piece,
    Results,
    Section,
    paragraph,
    phrase,
    plain,
    say,
    series,
)
from stepsolver.document.typeset import as_plain_text

LONGEST_CELL = 24  # characters: longer words are quoted below the table
LONGEST_HEADING = 44
MOST_NAMED = 3


def as_report(marked: MarkedClass) -> Draft:
    key, count = marked.problem.key, len(marked.students)
    legend = paragraph(
        phrase("The class has {count} students.", count=count) if count > 1 else (),
        phrase(
            "A correct answer is the exact value, rounded. Rounding means that it follows from "
            "sound, rounded values; follow-through, that it follows from an earlier wrong one. "
            "All three earn their marks. An answer for review earns none until you have looked at "
            "it."
        ),
    )
    opening = [
        say("The columns were taken as follows."),
        _columns(marked.columns),
        *_uncollected(marked),
        legend,
    ]
    sections = [Section(_title(student), list(_student(student))) for student in marked.students]
    sections.append(Section(phrase("The class"), list(_class(marked))))
    title = key.paper.options.title or plain(phrase("Marks: {title}", title=key.title))
    return Draft(title, opening, sections, key.course.paper)


def _shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 3].rstrip() + "..."


def _columns(columns: Columns) -> Piece:
    def meaning(index: int) -> Phrase:
        if reading := columns.answers.get(index):
            return _some([name_of(asked) for asked in reading])
        if index in columns.by_row.values():
            return phrase("the same, in another version")
        if index in (columns.version, columns.data):
            return phrase("the version")
        return phrase("the student") if index in columns.identity else phrase("set aside")

    return Results(
        [phrase("Column"), phrase("Taken for")],
        [
            [_shortened(heading, LONGEST_HEADING), meaning(index)]
            for index, heading in enumerate(columns.headings)
            if heading and not _is_a_step_key(heading, columns.answers.get(index, ()))
        ],
    )


def _is_a_step_key(heading: str, reading: Reading) -> bool:
    """Such a heading leaves no doubt, and means nothing to a reader."""
    return bool(re.search("[_:]", heading)) and any(heading.endswith(each.key) for each in reading)


def _uncollected(marked: MarkedClass) -> Iterator[Piece]:
    parts, lacks = marked.problem.parts, marked.columns.lacks
    if left := [name_of(asked) for task in parts for asked in task.answers if lacks(asked, task)]:
        yield say(
            "The scores leave out the marks for {steps}, which were not collected.",
            steps=series(left),
        )


def _some(names: list[Phrase]) -> Phrase:
    more = phrase("{count} more", count=len(names) - MOST_NAMED)
    return series(names if len(names) <= MOST_NAMED + 1 else [*names[:MOST_NAMED], more])


def _title(student: Student) -> Phrase:
    if student.version is None:
        return (student.name,)
    return phrase("{title}, version {number}", title=student.name, number=student.version)


def _student(student: Student) -> Iterator[Piece]:
    head = [phrase("Step"), phrase("Given"), phrase("Expected"), phrase("Verdict")]
    rows: list[list[Inline | Phrase]] = [
        [
            name_of(mark.asked),
            _shortened(mark.given, LONGEST_CELL),
            () if student.is_unplaced else expected_of(mark.asked),
            verdict_in_words(mark.verdict),
            mark.cause,
        ]
        for mark in student.marks
    ]
    if any(mark.cause for mark in student.marks):
        yield Results([*head, phrase("Likely cause")], rows)
    elif rows:
        yield Results(head, [row[:-1] for row in rows])
    long = {mark.given: mark.asked for mark in reversed(student.marks) if mark.given[LONGEST_CELL:]}
    for text, asked in reversed(long.items()):
        yield say("In full, for {step}: {text}", step=name_of(asked), text=text)
    slots = {"score": in_marks(student.score), "out_of": in_marks(student.total())}
    score = phrase("The score is {score} out of {out_of}.", **slots)
    if waiting := student.total("review"):
        score = phrase(
            "The score is {score} out of {out_of}, with {waiting} more under review.",
            waiting=in_marks(waiting),
            **slots,
        )
    if first := student.first_wrong:
        finding = phrase(
            "The first step that went wrong is {step}. The right answer is {expected}.",
            step=name_of(first.asked),
            expected=expected_of(first.asked),
        )
    elif any(mark.verdict in EARNING for mark in student.marks):
        finding = () if waiting else phrase("No step is wrong.")
    else:
        finding = () if any(m.given for m in student.marks) else phrase("No step was answered.")
    yield paragraph(score, finding)


def _class(marked: MarkedClass) -> Iterator[Piece]:
    marks = [mark for student in marked.students for mark in student.marks]
    steps = {mark.asked.identity: mark.asked for mark in marks}
    counts = Counter((mark.asked.identity, mark.verdict) for mark in marks)
    yield Results(
        [phrase("Step"), *map(verdict_in_words, VERDICTS)],
        [
            [name_of(asked), *(Decimal(counts[key, v]) for v in VERDICTS)]
            for key, asked in steps.items()
        ],
    )
    if waiting := [
        (s.name,) for s in marked.students if any(m.verdict == "review" for m in s.marks)
    ]:
        yield say("Answers for review are from {students}.", students=series(waiting))
    for student in (each for each in marked.students if each.other_data):
        yield say("For {student}, {finding}.", student=_title(student), finding=student.other_data)
    most = max((counts[key, "wrong"] for key in steps), default=0)
    if not most:
        yield say("Nobody has a wrong step.")
        return
    yield say(
        "Most often wrong, by {count} of {total}: {steps}.",
        steps=series(
            name_of(asked) for key, asked in steps.items() if counts[key, "wrong"] == most
        ),
        count=most,
        total=len(marked.students),
    )
    made: dict[str, tuple[Phrase, dict[int, Phrase]]] = {}
    for place, student in enumerate(marked.students):
        for mark in (mark for mark in student.marks if mark.is_slip):
            made.setdefault(as_plain_text(mark.cause), (mark.cause, {}))[1][place] = (student.name,)
    if ranked := sorted(made.values(), key=lambda slip: -len(slip[1])):
        yield Results(
            [phrase("Slip"), phrase("Students"), phrase("Who")],
            [[cause, Decimal(len(who)), _some([*who.values()])] for cause, who in ranked],
        )
