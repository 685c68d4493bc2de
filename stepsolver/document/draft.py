"""A document before its digits are chosen: its blocks point at the ledger's quantities."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from string import Formatter
from typing import Literal

from msgspec import Struct

from stepsolver.document.blocks import Plot, Room
from stepsolver.document.maths import Mark
from stepsolver.engine.formula import Formula
from stepsolver.engine.ledger import Column, Quantity
from stepsolver.locale.language import translated
from stepsolver.problem.dataset import Item, Labels


class Rounded(Struct, eq=False):
    """A quantity's number other than as its result: as carried, or without its sign."""

    quantity: Quantity
    form: Literal["carried", "size"]


class Linear(Struct, eq=False):
    """Numbers, each with the symbol it multiplies: their results, or as they are carried."""

    terms: Sequence[tuple[Quantity, Formula | None]]
    carried: bool = False
    figures: Mapping[Quantity, Decimal] = {}  # in place of the results


class Relation(Struct, eq=False):
    """Two sides with nothing to work out. A formula here is written in symbols."""

    left: Formula | Linear
    right: Formula | Linear | None
    sign: str = "="


# In a phrase, a Quantity stands for its result, and any other formula is written in symbols.
Inline = str | Decimal | Formula | Rounded | Relation | Mark
Phrase = tuple[Inline, ...]
Slots = dict[str, Inline | Phrase | int]


class Ending(str):
    """The end of a clause, which a translation writes as [joined|last]."""

    joined: str  # its form where another clause follows


def _with_endings(text: str) -> Iterator[str]:
    for place, piece in enumerate(re.split(r"\[(\w*\|\w*)\]", text) if "|" in text else [text]):
        if place % 2:
            ending = Ending(piece.partition("|")[2])
            ending.joined = piece.partition("|")[0]
            yield ending
        else:
            yield piece


def continued(clause: Phrase) -> Phrase:
    """As it reads with more to come."""
    return tuple(each.joined if isinstance(each, Ending) else each for each in clause)


def phrase(template: str, **slots: Inline | Phrase | int) -> Phrase:
    """Fill a sentence's named slots. What fills a slot is never read as a template."""
    parts: list[Inline] = []
    for text, name, _, _ in Formatter().parse(translated(template)):
        parts += _with_endings(text)
        if name is not None:
            value = slots[name]
            if isinstance(value, tuple):
                parts += value
            else:
                parts.append(str(value) if isinstance(value, int) else value)
    return tuple(part for part in parts if part != "")


def plain(words: Phrase) -> str:
    """A phrase that holds only text."""
    return "".join(map(str, words))


def capitalized(words: Inline | Phrase) -> Phrase:
    """To open a sentence or a table's cell. A word such as pH keeps its own letters."""
    first, *rest = words if isinstance(words, tuple) else (words,)
    if isinstance(first, str) and re.match(r"[a-z]{2,}\b(?!\()", first):
        first = first[0].upper() + first[1:]
    return first, *rest


def series(items: Iterable[Inline | Phrase]) -> Phrase:
    """Join nouns as "a, b and c"."""
    listed = list(items)
    if len(listed) == 2:
        return phrase("{first} and {second}", first=listed[0], second=listed[1])
    return clauses(listed)


def clauses(items: Iterable[Inline | Phrase]) -> Phrase:
    """The same for statements, which some languages join with another word."""
    phrases = [item if isinstance(item, tuple) else (item,) for item in items]
    phrases[:-1] = map(continued, phrases[:-1])
    joined = phrases[0] if phrases else ()
    for item in phrases[1:-1]:
        joined = phrase("{list}, {next}", list=joined, next=item)
    return phrase("{list} and {last}", list=joined, last=phrases[-1]) if phrases[1:] else joined


class Prose(Struct, eq=False):
    """A paragraph. Only one that poses the problem is also on the worksheet."""

    text: Phrase
    on_worksheet: bool = False


def say(template: str, **slots: Inline | Phrase | int) -> Prose:
    return Prose(phrase(template, **slots))


def pose(template: str, **slots: Inline | Phrase | int) -> Prose:
    return Prose(phrase(template, **slots), on_worksheet=True)


def paragraph(*sentences: Phrase, on_worksheet: bool = False) -> Prose:
    first, *rest = [*filter(None, sentences)] or [()]
    for sentence in rest:
        first = phrase("{sentence} {next}", sentence=first, next=sentence)
    return Prose(first, on_worksheet)


Detail = Literal["result only", "plain", "intermediate", "written out"]


class Working(Struct, eq=False):
    """Each quantity as formula, numbers and result, with one more side if `detail` asks."""

    lines: Sequence[Quantity | Relation]
    detail: Detail = "plain"


class RowTable(Struct, eq=False):
    """A line for each row of the data, shortened if there are many."""

    numbers: Sequence[int]
    columns: Sequence[Column | Item]
    totals: bool = False
    flagged: Sequence[int] = ()
    blank: bool = False  # leave what is computed for the student to fill in
    complete: bool = False  # never shorten it
    headings: Sequence[Phrase] = ()  # in place of the columns' symbols
    labels: Labels | None = None
    is_numbered: bool = True  # or else its labels alone name the rows
    offers_all: bool = False  # if it is shortened, name the option that prints it whole


class Results(Struct, eq=False):
    """A table that is not of the data's rows."""

    head: Sequence[Inline | Phrase]
    rows: Sequence[Sequence[Inline | Phrase]]
    has_total: bool = False
    is_bare: bool = False
    shares: tuple[int, ...] = ()


class Square(Struct, eq=False):
    """A matrix. If it is too wide, it becomes a table under its `labels`, or else is cut up."""

    name: Formula
    labels: Sequence[Formula]
    rows: Sequence[Sequence[Quantity]]
    is_result: bool = False  # and so without the digits that are carried


class KeyOnly(Struct, eq=False):
    """Blocks whose very shape would give an answer away, and what the worksheet has instead."""

    blocks: Sequence[Piece]
    instead: Sequence[Piece] = ()


class Apart(Struct, eq=False):
    """An answer."""

    blocks: Sequence[Piece]


Piece = Apart | Prose | Working | RowTable | Results | Square | KeyOnly | Plot | Room


class Section(Struct):
    heading: Phrase
    pieces: list[Piece] = []
    lead: Sequence[Piece] = ()  # above the heading
    label: str = ""  # of a part, whose heading is then its question
    marks: str = ""


class Draft(Struct):
    title: str
    opening: list[Piece]
    sections: list[Section]
    paper: str = "a4"


def unwrapped(pieces: Iterable[Piece]) -> Iterator[Piece]:
    for piece in pieces:
        if isinstance(piece, KeyOnly | Apart):
            yield from unwrapped(piece.blocks)
        else:
            yield piece


def worked_quantities(draft: Draft) -> list[Quantity]:
    """Every quantity that the document works out, in the order of the page."""
    pieces = [*draft.opening, *(piece for section in draft.sections for piece in section.pieces)]
    return [
        line
        for piece in unwrapped(pieces)
        if isinstance(piece, Working) and piece.detail != "result only"
        for line in piece.lines
        if isinstance(line, Quantity)
    ]
