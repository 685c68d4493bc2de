"""A key as a question for Moodle: a gap for each figure, and the worked key as its feedback."""

from collections.abc import Iterator
from contextlib import suppress
from decimal import ROUND_UP, Context, Decimal
from fractions import Fraction
from math import lcm

from msgspec.structs import replace

from stepsolver.classroom.copies import document_of
from stepsolver.classroom.marking.causes import known_slips
from stepsolver.classroom.marking.problem import Problem
from stepsolver.classroom.marking.routes import FAILS
from stepsolver.classroom.scheme import (
    Asked,
    asked_places,
    caption,
    decision_in_words,
    has_a_gap,
    tasks_of,
    with_gaps,
)
from stepsolver.classroom.worksheet import problem_posed
from stepsolver.document import draft as d
from stepsolver.document.blocks import Document, Plot
from stepsolver.document.typeset import as_plain_text, typeset
from stepsolver.engine.ledger import Quantity
from stepsolver.engine.numbers import Number
from stepsolver.engine.rounding import UNLIMITED, Precision, round_to, settled
from stepsolver.errors import DataError
from stepsolver.key.drafting import posed
from stepsolver.key.key import Key
from stepsolver.key.working import in_full, work
from stepsolver.model.roles import can_be, is_a_p_value, is_a_size
from stepsolver.questions.steps.opening import places
from stepsolver.render.moodle import Choice, Cloze, gap
from stepsolver.support.grammar import listing
from stepsolver.writing.answers import Decision

NEAR = Fraction(1, 50)  # of the exact value, within which a figure worked by hand is admitted
MOST_CHOICES, MOST_ALIKE = 9, 2  # in a gap, and for one slip
FINEST_SHARE = 120  # of a mark
PLACES_OF_P = 3  # with fewer, a p on the wrong side of the level would pass
UPWARDS = Context(prec=3, rounding=ROUND_UP)


def quiz_notices(key: Key) -> list[str]:
    answers = [asked for task in tasks_of(in_full(key)) for asked in task.answers]
    notices = []
    if left := list({f"({a.part})": None for a in answers if a.part and not has_a_gap(a)}):
        notices.append(
            f"The quiz has no gap for the words, tables or plots in {listing(left, most=200)}. "
            "Students cannot answer those in it: add an essay question, or set them on paper."
        )
    if _scale(answers) > 1:
        total = float(sum(asked.marks for asked in answers if has_a_gap(asked)))
        notices.append(
            f"Moodle's weights are whole numbers, so each is {_scale(answers)} times its marks. In "
            f"the quiz, set the question's maximum mark to {total:g}."
        )
    return notices


def _share(asked: Asked) -> Fraction:
    return asked.marks.limit_denominator(FINEST_SHARE)


def _scale(answers: list[Asked]) -> int:
    return lcm(*(_share(asked).denominator for asked in answers if has_a_gap(asked)))


def as_question(key: Key, name: str) -> Cloze:
    problem = Problem(key.paper, is_complete=False)
    tasks = problem.parts or problem.steps
    answers = [asked for task in tasks for asked in task.answers]
    if not any(map(has_a_gap, answers)):
        raise DataError("A Moodle question needs a figure or a decision, and this has only words.")
    by_hand = work(
        replace(problem.key.paper, options=replace(problem.key.paper.options, by_hand=True))
    )
    gaps = _Gaps(problem, by_hand.ledger.quantities, _scale(answers))
    headings = [posed(replace(part, setting=[*_posing(part.setting)]), True) for part in key.parts]
    sections = []
    for place, task in enumerate(tasks):
        lines: list[d.Piece] = [
            line
            for worked, own in task.questions
            for line in (
                *(worked.hints if worked else ()),
                *(gaps.line(asked) for asked in with_gaps(own)),
            )
        ]
        if headings:
            elsewhere = [d.say("This part is not marked here.")] if not lines else []
            sections.append(
                replace(headings[place], pieces=headings[place].pieces + lines + elsewhere)
            )
        elif lines:
            sections.append(d.Section(task.wordings[0], lines))
    opening = [*problem_posed(key), *_baselines(key), _rules(key)]
    opening += (hint for step in key.before for hint in step.hints)
    text = typeset(d.Draft(key.title, opening, sections), key.precision)
    return Cloze(name, text, _feedback(key))


def _posing(pieces: list[d.Piece]) -> Iterator[d.Piece]:
    for piece in pieces:
        if isinstance(piece, d.KeyOnly):
            yield from piece.instead
        elif not isinstance(piece, d.Prose) or piece.on_worksheet:
            yield piece


def _baselines(key: Key) -> Iterator[d.Piece]:
    """The steps of a worksheet give them. A quiz has no such steps."""
    for variable in key.sheet.full.variables if not key.parts else ():
        if variable.item:
            item, category = key.sheet.words.name(variable.name), variable.terms[0].baseline
            yield d.say("Take {category} as the baseline of {item}.", category=category, item=item)


def _rules(key: Key) -> d.Piece:
    precision = key.course.precision(key.paper.options.by_hand)
    return d.paragraph(
        d.phrase(
            "Type each answer as a number with no unit, to {places}.", places=places(precision)
        ),
        d.phrase("Carry each rounded result on to the next step.")
        if precision.by_hand
        else d.phrase("Keep more digits in your working."),
    )


def _feedback(key: Key) -> Document:
    """A paper's key has a plot only if a part asks for one, but feedback always does."""
    is_plotted = any(
        isinstance(p, Plot)
        for part in key.parts
        for q in part.questions
        for p in d.unwrapped(q.pieces)
    )
    if (
        key.parts
        and key.sheet.dataset
        and not (is_plotted or {"plot", "all"} & {*key.paper.options.shown})
    ):
        options = key.paper.options
        key = work(replace(key.paper, options=replace(options, show=(*options.show, "plot"))))
    return document_of(key, "moodle")


class _Gaps:
    def __init__(self, problem: Problem, by_hand: dict[str, Quantity], scale: int) -> None:
        self.problem, self.by_hand, self.scale = problem, by_hand, scale

    def line(self, asked: Asked) -> d.Piece:
        weight, name = int(_share(asked) * self.scale), caption(asked)
        if isinstance(test := asked.value, Decision):
            choices = [
                Choice(as_plain_text(decision_in_words(asked.sheet, way)), way == test.value)
                for way in ((True, False, None) if test.by_bounds else (True, False))
            ]
            return d.say("Choose {name}: {gap}", name=name, gap=gap(weight, choices))
        step = asked.value
        assert isinstance(step, Quantity)
        wanted = asked_places(asked, step)
        if is_a_p_value(step):  # the same places for any p, or they would give the decision away
            wanted = max(PLACES_OF_P, 0 if asked.precision.figures else asked.precision.decimals)
        if wanted is None or (
            is_a_p_value(step) and (asked.precision.figures or asked.precision.decimals != wanted)
        ):
            # None where the usual places would leave nothing of it.
            wanted = asked.precision.usual_places(step.number) if wanted is None else wanted
            name = d.phrase("{name}, to {places}", name=name, places=places(Precision(wanted)))
        box = gap(weight, self._numbers(asked, step, wanted))
        return d.say("Enter {name}: {gap}", name=name, gap=box)

    def _numbers(self, asked: Asked, step: Quantity, wanted: int) -> list[Choice]:
        exact = settled(step.number)
        centre, half = round_to(exact, wanted + 4), UNLIMITED.scaleb(Decimal(5), -wanted - 1)
        # The key itself may give money to the penny, or a sum of squares to five digits.
        printed, others = [round_to(exact, wanted)], []
        is_p = is_a_p_value(step)
        printed += [] if is_p else [asked.sheet.in_unit(step, asked.sheet.outcome)]
        if (carried := self.by_hand.get(step.key)) and carried.defined:
            is_near = abs(carried.carried - exact) < abs(exact) * Number(NEAR)
            if is_near:
                printed += [
                    round_to(carried.carried, wanted),
                    *([carried.shown] if not is_p else []),
                ]
            if self.problem.paper.options.by_hand and not is_near:
                others.append(carried.shown)
        tolerance = UPWARDS.plus(
            max(half, *(abs(each - centre) for each in printed)) * Decimal("1.001")
        )
        if is_a_size(step) and bool(centre):
            others.append(-centre)
        choices = [
            Choice((UNLIMITED.normalize(each), tolerance), True) for each in (centre, *others)
        ]
        with suppress(*FAILS):
            for name, value in known_slips(self.problem, step):
                near = Number(Fraction(value))
                own = asked.precision.usual_places(near) if asked.precision.figures else wanted
                room = max(UNLIMITED.scaleb(Decimal(6), -own - 1), Decimal(abs(value)) / 1000)
                slip = UNLIMITED.normalize(round_to(near, own + 2)), UPWARDS.plus(room)
                is_apart = all(
                    abs(slip[0] - other[0]) > slip[1] + other[1]
                    for other in (choice.answer for choice in choices)
                    if not isinstance(other, str)
                )
                hint = as_plain_text(d.phrase("Check for this slip: {slip}.", slip=name))
                is_new = sum(choice.feedback == hint for choice in choices) < MOST_ALIKE
                if is_apart and is_new and round_to(near, own) and can_be(step, value):
                    choices.append(Choice(slip, False, hint))
        return choices[:MOST_CHOICES]
