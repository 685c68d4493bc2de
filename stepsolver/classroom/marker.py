"""Marking one student, by reworking each step from the student's own earlier answers."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal, localcontext
from functools import reduce
from operator import add
from typing import Literal

from stepsolver.classroom.answers import Answer, read_answer
from stepsolver.classroom.reach import CONTEXT, Reach, as_decimal
from stepsolver.classroom.slips import SLIPS
from stepsolver.engine.formula import Call, Formula, Total, calculate, evaluate, leaves
from stepsolver.engine.ledger import Column, Ledger, Quantity
from stepsolver.engine.numbers import NoValue, Number
from stepsolver.errors import quoted

Verdict = Literal["correct", "rounding", "follow-through", "wrong", "missing"]
VERDICTS: tuple[Verdict, ...] = ("correct", "rounding", "follow-through", "wrong", "missing")
SOUND = ("correct", "rounding")

COARSEST, FINEST = 2, 6  # places to which a student may be rounding
TABLE_PLACES = 3  # of a printed table of t or F
MOST_ROWS_BY_HAND = 200
MOST_SUSPECTS = 25  # unreported steps in which to look for a slip

Rivals = Callable[[], Sequence[tuple[str, Ledger]]]


@dataclass(frozen=True)
class Mark:
    step: Quantity
    given: str
    verdict: Verdict
    cause: str | None = None
    answer: Answer | None = None


def mark_student(
    ledger: Ledger, cells: dict[Quantity, str], rivals: Rivals, comma_decimals: bool
) -> list[Mark]:
    """A mark for each cell, in the order of the steps."""
    steps = [step for step in ledger.quantities.values() if step in cells]
    readings = {step: read_answer(cells[step], step, comma_decimals) for step in steps}
    with localcontext(CONTEXT):
        marker = _Marker(ledger, _rounding_places(readings), rivals)
        for step in steps:
            marker.marks[step] = marker.mark(step, cells[step], readings[step])
    return list(marker.marks.values())


def _rounding_places(readings: dict[Quantity, list[Answer]]) -> int:
    """The coarsest rounding that the student shows, which unreported steps may have had too."""
    shown = [
        places
        for step, answers in readings.items()
        if answers and not any(Number(answer.value) == step.exact for answer in answers)
        if (places := max((answer.rounding_places for answer in answers), key=lambda p: p or 0))
        is not None
    ]
    return max(COARSEST, min([FINEST, *shown]))


def ways_to(step: Quantity) -> list[Formula]:
    return [step.formula, *step.also] if step.formula else []


class _Marker:
    def __init__(self, ledger: Ledger, places: int, rivals: Rivals) -> None:
        self.ledger, self.places, self.rivals = ledger, places, rivals
        self.marks: dict[Quantity, Mark] = {}
        self.sound = _Rework(self, trusts_wrong=False)
        self.following = [
            _Rework(self, trusts_wrong=True, seeks_taint=seeks) for seeks in (True, False)
        ]

    def mark(self, step: Quantity, text: str, answers: list[Answer]) -> Mark:
        if not text:
            return Mark(step, text, "missing")
        if not step.defined:
            if text.lower().rstrip(".") in (
                "undefined",
                "none",
                "na",
                "n/a",
                "nan",
                "does not exist",
            ):
                return Mark(step, text, "correct")
            return Mark(step, text, "wrong", "the quantity is undefined")
        if not answers:
            return Mark(step, text, "wrong", f"{quoted(text)} is not a number")
        verdicts = {answer: self._verdict(step, answer) for answer in answers}
        answer = min(verdicts, key=lambda each: VERDICTS.index(verdicts[each]))
        cause = self._cause(step, answer) if verdicts[answer] == "wrong" else None
        return Mark(step, text, verdicts[answer], cause, answer)

    def _verdict(self, step: Quantity, answer: Answer) -> Verdict:
        if answer.says_enough(step):
            if answer.is_rounding_of(step.number):
                return "correct"
            if any(_meets(answer, reach) for reach in self.sound.reaches(step)):
                return "rounding"
        if any(mark.verdict == "wrong" for mark in self.marks.values()):
            reaches = (reach for rework in self.following for reach in rework.reaches(step))
            if any(reach.tainted and _meets(answer, reach) for reach in reaches):
                return "follow-through"
        return "wrong"

    def _cause(self, step: Quantity, answer: Answer) -> str | None:
        if answer.is_rounding_of(step.number):
            return "too few digits"
        causes = [self._slip_in([step], step, answer), self._misreading(step, answer)]
        return ", or ".join(filter(None, causes)) or self._slip_in(
            self._unreported_before(step), step, answer
        )

    def _slip_in(self, suspects: list[Quantity], step: Quantity, answer: Answer) -> str | None:
        for name, slip in SLIPS.items():
            for suspect in suspects:
                for slipped in (
                    each for way in ways_to(suspect) for each in slip(suspect, way, self.ledger)
                ):
                    rework = _Rework(self, trusts_wrong=True, slip=(suspect, slipped))
                    if any(
                        reach.tainted and _meets(answer, reach) for reach in rework.reaches(step)
                    ):
                        return name
        return None

    def _misreading(self, step: Quantity, answer: Answer) -> str | None:
        for name, ledger in self.rivals():
            twin = ledger.quantities.get(step.key)
            if twin and twin.defined:
                reaches = _Marker(ledger, self.places, tuple).sound.reaches(twin)
                if any(_meets(answer, reach) for reach in reaches):
                    return name
        return None

    def _unreported_before(self, step: Quantity) -> list[Quantity]:
        found = [step]
        for later in found:
            for leaf in (leaf for way in ways_to(later) for leaf in leaves(way)):
                is_new = leaf not in found and len(found) <= MOST_SUSPECTS
                if (
                    is_new
                    and isinstance(leaf, Quantity)
                    and leaf.defined
                    and not self.written(leaf)
                ):
                    found.append(leaf)
        return found[1:]

    def written(self, step: Quantity) -> Answer | None:
        return self.marks[step].answer if step in self.marks else None


def _meets(answer: Answer, reach: Reach) -> bool:
    return abs(answer.number - reach.centre) <= answer.slack + reach.radius


class _Rework:
    """One account of what the student had at each step.

    With `trusts_wrong`, wrong answers are carried on as written. Where an unreported step has
    several routes, `seeks_taint` says whether to take those that rest on a wrong answer or to
    avoid them. `slip` replaces one step's formula.
    """

    def __init__(
        self,
        marker: _Marker,
        trusts_wrong: bool,
        seeks_taint: bool = True,
        slip: tuple[Quantity, Formula] | None = None,
    ) -> None:
        self.marker, self.places = marker, marker.places
        self.trusts_wrong, self.seeks_taint, self.slip = trusts_wrong, seeks_taint, slip
        self.known: dict[Quantity, Reach] = {}

    def reaches(self, step: Quantity) -> Iterator[Reach]:
        """What each route to the step could give."""
        slipped = self.slip is not None and self.slip[0] is step
        worked = False
        for formula in [self.slip[1]] if self.slip and slipped else ways_to(step):
            with suppress(NoValue):
                reach = evaluate(formula, self._leaf)
                yield replace(reach, tainted=True) if slipped else reach
                worked = True
        if not worked and not slipped:
            # It was solved for, or else rounding could have made a divisor of 0, and a sensible
            # student would have kept more digits.
            yield self._point(step.number).rounded()

    def _point(self, value: Number) -> Reach:
        return Reach(as_decimal(value), self.places)

    def _carried(self, step: Quantity) -> Reach:
        if step.is_given:
            return self._point(step.number)
        mark = self.marker.marks.get(step)
        if mark and mark.answer and mark.verdict not in SOUND and self.trusts_wrong:
            number, slack = mark.answer.number, mark.answer.slack
            return Reach.between([number - slack, number + slack], self.places, tainted=True)
        reaches = list(self.reaches(step)) if step.defined else []
        reaches = [each for each in reaches if each.tainted == self.seeks_taint] or reaches
        if not reaches:
            raise NoValue
        ends = [end for reach in reaches for end in reach.ends]
        if mark and mark.answer and mark.verdict in SOUND:
            # The student went on with the figure as written, or with more of its digits.
            number, slack = mark.answer.number, mark.answer.slack
            ends += [as_decimal(step.number)] * (mark.verdict == "correct")
            within = (min(max(end, number - slack), number + slack) for end in ends)
            return Reach.between([number, *within], self.places)
        if len(reaches) == 1:
            return reaches[0].rounded()
        return Reach.between(ends, self.places, reaches[0].tainted).rounded()

    def _leaf(self, node: Formula, row: int | None = None) -> Reach:
        match node:
            case Quantity():
                if node not in self.known:
                    self.known[node] = self._carried(node)
                return self.known[node]
            case Column(formula=Formula() as formula):
                return evaluate(formula, lambda leaf: self._leaf(leaf, row)).rounded()
            case Column(series=series) if series is not None and row is not None:
                return Reach(series.written(row), self.places)
            case Total(body) if 0 < self.marker.ledger.rows <= MOST_ROWS_BY_HAND:
                return reduce(
                    add, (self._cell(body, row) for row in range(self.marker.ledger.rows))
                )
            case Total():
                return self._point(self.marker.ledger.work_out(node, exact=True))
            case Call(_, function, arguments):
                *fixed, last = (evaluate(argument, self._leaf) for argument in arguments)
                degrees = [Number.of(round(each.centre)) for each in fixed]
                low, high = last.ends
                inputs = [low, high, *[Decimal(0)] * (low < 0 < high)]
                ends = [as_decimal(function(*degrees, Number.of(end))) for end in inputs]
                tainted = any(each.tainted for each in (*fixed, last))
                looked_up = Reach.between(ends, min(self.places, TABLE_PLACES), tainted).rounded()
                return replace(looked_up, places=self.places)
        return self._point(calculate(node))

    def _cell(self, body: Formula, row: int) -> Reach:
        return evaluate(body, lambda leaf: self._leaf(leaf, row))
