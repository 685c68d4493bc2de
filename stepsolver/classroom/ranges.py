"""The range that a figure may lie in. The mark scheme, the marker and a quiz all use it."""

from collections.abc import Mapping
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_UP, Context, Decimal
from fractions import Fraction

from msgspec import Struct
from msgspec.structs import replace

from stepsolver.classroom.tasks import Asked, asked_places
from stepsolver.engine.ledger import Quantity
from stepsolver.engine.numbers import Number
from stepsolver.engine.rounding import UNLIMITED, round_to, settled
from stepsolver.key.working import work
from stepsolver.model.roles import bounds_of, is_a_p_value, is_a_size
from stepsolver.problem.paper import Paper
from stepsolver.writing.words import CURRENCIES

NEAR = Fraction(1, 50)  # of the exact value: a range is no wider, unless rounding as asked is
PLACES_OF_P = 3  # with fewer, a p on the wrong side of the level would pass
UPWARDS = Context(prec=3, rounding=ROUND_UP)


class Range(Struct, frozen=True):
    centre: Decimal
    tolerance: Decimal
    places: int  # that the figure is asked to
    others: tuple[Decimal, ...] = ()  # further centres: the other sign, or the key's own by hand
    bounds: tuple[int | None, int | None] = (None, None)  # that its meaning allows

    def holds(self, value: Fraction) -> bool:
        centres = map(Fraction, (self.centre, *self.others))
        return any(abs(value - centre) <= Fraction(self.tolerance) for centre in centres)

    @property
    def ends(self) -> tuple[Decimal, Decimal]:
        """Rounded inwards, to the fewest places that keep most of it, and the answer itself."""
        least, most = (UNLIMITED.fma(sign, self.tolerance, self.centre) for sign in (-1, 1))
        answer, first = round_to(Number.of(self.centre), self.places), -self.tolerance.adjusted()
        for places in range(max(0, first), max(0, first, self.places) + 5):
            unit = UNLIMITED.scaleb(1, -places)
            low = least.quantize(unit, ROUND_CEILING, UNLIMITED)
            high = most.quantize(unit, ROUND_FLOOR, UNLIMITED)
            if low <= answer <= high and high - low >= self.tolerance * Decimal("1.7"):
                break
        floor, ceiling = self.bounds
        low = low if floor is None else max(low, Decimal(floor))
        return low, high if ceiling is None else min(high, Decimal(ceiling))


def worked_by_hand(paper: Paper) -> Mapping[str, Quantity]:
    options = replace(paper.options, by_hand=True)
    return work(replace(paper, options=options).at_depth("full")).ledger.quantities


def places_wanted(asked: Asked, step: Quantity) -> int:
    """A p-value has the same places whatever its size, or they would give the decision away."""
    if is_a_p_value(step):
        return max(PLACES_OF_P, 0 if asked.precision.figures else asked.precision.decimals)
    wanted = asked_places(asked, step)
    return asked.precision.usual_places(step.number) if wanted is None else wanted


def range_of(
    asked: Asked, step: Quantity, by_hand: Mapping[str, Quantity], is_keyed: bool
) -> Range:
    """Half of the last place each way, or further to a figure that a key would print.

    `is_keyed` is whether the teacher's own key is the one by hand.
    """
    exact, places, is_p = settled(step.number), places_wanted(asked, step), is_a_p_value(step)
    centre, half = round_to(exact, places + 4), UNLIMITED.scaleb(Decimal(5), -places - 1)
    printed, others = [round_to(exact, places)], []
    if not is_p:
        half = min(half, abs(centre) * NEAR.numerator / NEAR.denominator) if centre else half
        unit = asked.sheet.words.unit(asked.sheet.outcome)
        is_money = unit.name in tuple(CURRENCIES) and not unit.power and abs(centre) >= 1
        printed += [step.shown, *([round_to(exact, 2)] if is_money else [])]
    if (carried := by_hand.get(step.key)) and carried.defined:
        if abs(carried.carried - exact) < abs(exact) * Number(NEAR):
            printed += [round_to(carried.carried, places), *([] if is_p else [carried.shown])]
        elif is_keyed:
            others.append(carried.shown)
    tolerance = UPWARDS.plus(
        max(half, *(abs(each - centre) for each in printed)) * Decimal("1.001")
    )
    others += [-centre] if is_a_size(step) and centre else []
    return Range(centre, tolerance, places, tuple(others), bounds_of(step))
