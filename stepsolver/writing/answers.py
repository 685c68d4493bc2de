"""The kinds of answer. JSON, the scheme, the quiz, the marker and versions read only these."""

from collections.abc import Callable, Sequence
from decimal import Decimal

from msgspec import Struct
from msgspec.structs import replace

from stepsolver.document.draft import Phrase
from stepsolver.engine.ledger import Column, Quantity

FIRST_QUIZ = (0, 2)


class Answer(Struct, kw_only=True, eq=False):
    name: str  # in JSON
    value: object
    is_marked: bool = True
    is_stone: bool = False  # a stepping stone: it only leads up to its question's other answers
    caption: Phrase = ()  # what to call it away from its working, if its symbol will not do
    since: tuple[int, int] = FIRST_QUIZ  # the release whose quizzes first had a gap for it
    until: tuple[int, int] | None = None  # the first whose quizzes had none, if it is now unmarked


class Figure(Answer):
    name: str
    value: Quantity
    other_forms: Sequence[Quantity] = ()  # that earn the same mark
    has_gap: bool = True


class Decision(Answer):
    """Whether a test rejects its null hypothesis. With no decision either way, it is None."""

    name: str
    value: bool | None
    statistic: Quantity
    p: Quantity | None = None
    critical: Quantity | None = None
    # For a test by two bounds, which may be inconclusive: what any statistic would decide.
    by_bounds: Callable[[Decimal], bool | None] | None = None


class Verdict(Answer):
    """A judgement that the key gives in words. It is None where the data cannot say."""

    name: str
    value: bool | str | None
    is_marked: bool = False


class Rows(Answer):
    """Rows that stand out, by their numbers."""

    name: str
    value: list[int] | None


class Listed(Answer):
    """A column, a matrix or a pair, which only a person can mark."""

    name: str
    value: Column | Sequence[object]


def keyed(*quantities: Quantity) -> list[Answer]:
    """Figures that go by their step keys."""
    return [Figure(str(replace(each.step, scope="")), each) for each in quantities]


def figures(**quantities: Quantity) -> list[Answer]:
    return [Figure(name, each) for name, each in quantities.items()]
