"""Finding the known slip, if there is one, that really gives a wrong answer."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from math import isclose

from msgspec import Struct
from msgspec.structs import replace

from stepsolver.classroom.marking.cells import FEWEST_DIGITS, Entry
from stepsolver.classroom.marking.problem import Problem
from stepsolver.classroom.marking.rework import OwnFigures, Rework, Written
from stepsolver.classroom.marking.routes import FAILS, Routes
from stepsolver.classroom.marking.slips import slips_in
from stepsolver.classroom.ranges import UPWARDS, Range
from stepsolver.classroom.tasks import Asked
from stepsolver.document.draft import Phrase, phrase
from stepsolver.engine.formula import Call
from stepsolver.engine.ledger import Quantity
from stepsolver.engine.numbers import Number
from stepsolver.engine.rounding import UNLIMITED, round_to
from stepsolver.model.roles import can_be, is_a_size, is_output

Slips = Iterator[tuple[Phrase, float]]
MOST_IN_THE_STEP = 8
MOST_ALIKE = 2  # figures for one slip
MOST_SUSPECTS = 12  # steps that were left out, in which to look for a slip
# How far, as a share of it, rounding may take a slip's number. Earlier steps offer many more slips,
# and so many more chances of a coincidence.
IN_THE_STEP, EARLIER = 0.004, 0.001
APART = 5  # halves of a last digit. Any nearer to the exact value, a slip cannot be told from it


def slip_behind(
    problem: Problem, figures: OwnFigures, rework: Rework, step: Quantity, answer: Entry
) -> Phrase:
    exact, short = problem.routes.exact(step), answer.unpadded
    rounding = min(span.radius for span in rework.ranges(step)) / (abs(exact) or 1)

    def gives(values: Iterable[float], share: float) -> bool:
        has_digits = answer.digits >= FEWEST_DIGITS + (1 if share == EARLIER else 0)
        slack, room = (answer.slack, min(share, rounding)) if has_digits else (0, 0)
        return any(
            abs(answer.number - value) <= slack + (room + 1e-9) * abs(value)
            or (short.digits > FEWEST_DIGITS and abs(short.number - value) <= short.slack)
            for value in values
        )

    def first(suspects: Iterable[Quantity], share: float) -> Phrase:
        found = slipped(problem, figures, step, suspects)
        return next((name for name, values in found if gives(values, share)), ())

    own = first([step], IN_THE_STEP)
    twins = _twins(problem, step)
    other = next((name for name, twin in twins if gives([float(twin.number)], IN_THE_STEP)), ())
    if own and other:
        return phrase("{one}, or {other}", one=own, other=other)
    if own or other:
        return own or other
    if not problem.routes.before(step).isdisjoint(figures.written.unsound):
        return ()  # a second slip, in a step that was left out, would be a guess
    suspects = left_out_before(problem.routes, figures, step)
    if not problem.key.sheet.is_line:  # a longer working has so many that one would fit by chance
        suspects = [each for each in suspects if each.step.role == "t_critical"]
    return first(suspects, EARLIER)


def slip_to_the_digit(
    problem: Problem, figures: OwnFigures, step: Quantity, answer: Entry
) -> Phrase:
    """A slip in this step, or in its table value, that gives every digit with no rounding."""
    exact = problem.routes.exact(step)
    if answer.digits < FEWEST_DIGITS or abs(answer.number - exact) < APART * answer.slack:
        return ()
    earlier = left_out_before(problem.routes, figures, step)
    suspects = [step, *(each for each in earlier if each.step.role == "t_critical")]
    found = slipped(problem, figures, step, suspects)
    return next((name for name, values in found if any(map(answer.is_rounded_from, values))), ())


def known_slips(problem: Problem, step: Quantity) -> Slips:
    """What a student who rounds nothing gets by each slip, the likeliest first."""
    figures = OwnFigures(problem.routes, Written())
    own = [(name, values[0]) for name, values in slipped(problem, figures, step, [step]) if values]
    yield from own[:MOST_IN_THE_STEP]
    yield from ((name, float(twin.number)) for name, twin in _twins(problem, step))
    for name, values in slipped(
        problem, figures, step, left_out_before(problem.routes, figures, step)[:2]
    ):
        yield from ((name, value) for value in values[:1])


class Slipped(Struct):
    name: Phrase
    centre: Decimal
    tolerance: Decimal
    figure: Decimal  # as a student would round it


def commonest_slips(problem: Problem, step: Quantity, is_by_hand: bool) -> Slips:
    """By the key's own route, in what the student works out and does not look up."""
    figures, exact = OwnFigures(problem.routes, Written()), problem.routes.exact(step)
    is_worked = not is_a_size(step) and (is_by_hand or not is_output(step))
    suspects = [step] if is_worked or step.step.role == "t_critical" else []
    earlier = left_out_before(problem.routes, figures, step)[:3]
    suspects += (each for each in earlier if each.step.role == "t_critical")
    for suspect in suspects:
        for name, formula in slips_in(suspect, problem.key.ledger, is_last=False):
            values = figures.with_slip(suspect, formula).values(step)
            value = next((each.centre for each in values if each.tainted), None)
            # Nobody puts a minus before a positive answer, unless it is a difference.
            is_flipped = value is not None and exact > 0 and isclose(value, -exact)
            is_pointless = is_flipped and step.step.role != "residual"
            if value is not None and not is_pointless:
                yield name, value
    if step.step.role in ("slope", "intercept", "coef", "prediction"):
        yield from ((name, float(twin.number)) for name, twin in _twins(problem, step))


def slips_beside(slips: Slips, asked: Asked, step: Quantity, accepted: Range) -> list[Slipped]:
    """Those whose figures can be told from the right one, and from each other."""
    found: list[Slipped] = []
    taken = [(centre, accepted.tolerance) for centre in (accepted.centre, *accepted.others)]
    with suppress(*FAILS):
        for name, value in slips:
            near, precision = Number(Fraction(value)), asked.precision
            places = precision.usual_places(near) if precision.figures else accepted.places
            room = max(UNLIMITED.scaleb(Decimal(6), -places - 1), Decimal(abs(value)) / 1000)
            centre, room = UNLIMITED.normalize(round_to(near, places + 2)), UPWARDS.plus(room)
            is_apart = all(abs(centre - other) > room + width for other, width in taken)
            is_new = sum(each.name == name for each in found) < MOST_ALIKE
            if is_apart and is_new and round_to(near, places) and can_be(step, value):
                found.append(Slipped(name, centre, room, round_to(near, places)))
                taken.append((centre, room))
    return found


def slipped(
    problem: Problem, figures: OwnFigures, step: Quantity, suspects: Iterable[Quantity]
) -> Iterator[tuple[Phrase, list[float]]]:
    """Each slip in any of the suspects, with what the step then comes to."""
    for suspect in suspects:
        for name, formula in slips_in(suspect, problem.key.ledger, is_last=suspect is step):
            values = figures.with_slip(suspect, formula).values(step)
            yield name, [each.centre for each in values if each.tainted]


def _twins(problem: Problem, step: Quantity) -> Iterator[tuple[Phrase, Quantity]]:
    """The same step of the problem as it may have been misread."""
    own = problem.key.ledger.quantities
    # A misreading has no parts, and so none of their levels or sides.
    is_from_a_table = any(type(q.formula) is Call for q in (step, *problem.routes.before(step)))
    for name, ledger in () if problem.parts and is_from_a_table else problem.rivals:
        twin = None if step.step.name else ledger.quantities.get(step.key)
        twins = [twin] if twin else []
        # With another baseline, a coefficient that only that fit has stands in for ours.
        if not twins and step.step.role == "coef":
            twins = [
                other
                for key, other in ledger.quantities.items()
                if key not in own and other.step == replace(other.step, role="coef", scope="")
            ]
        yield from ((name, each) for each in twins if each.defined and each.exact != step.exact)


def left_out_before(routes: Routes, figures: OwnFigures, step: Quantity) -> list[Quantity]:
    found, written = [step], figures.written
    for later in found:
        for earlier in routes.operands(later.formula) if later.formula else ():
            is_new = earlier not in (*found, *written.sound, *written.unsound)
            if is_new and earlier.defined and len(found) <= MOST_SUSPECTS:
                found.append(earlier)
    return found[1:]
