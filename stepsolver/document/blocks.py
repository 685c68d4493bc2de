"""A finished document: the closed set of blocks that every writer spells.

A `str` is always plain text, to be escaped. Our own symbols are always maths.
"""

from typing import Literal

from msgspec import Struct

from stepsolver.document.maths import Row

Text = tuple[str | Row, ...]


class Unbroken(str):
    """Text whose spaces should not end a line, as between a figure and its unit."""


class Strong(str):
    """Our own word, in bold where a format has that."""


class Heading(Struct, eq=False):
    text: Text


class Question(Struct, eq=False):
    """A part's heading: its label, its first paragraph and, at the margin, its marks."""

    label: str
    text: Text
    marks: str = ""


class Paragraph(Struct, eq=False):
    text: Text


class Chain(Struct, eq=False):
    """One quantity: its name, then each side with the sign before it."""

    name: Row
    sides: list[tuple[str, Row]]
    note: Text = ()
    stacked: bool = False  # a line for each side, even if they would fit on one


class Equations(Struct, eq=False):
    chains: list[Chain]


class Table(Struct, eq=False):
    head: list[Text]
    rows: list[list[Text]]
    numeric: list[bool]  # for each column: whether it is set flush right
    has_total: bool = False  # the last row
    is_bare: bool = False  # with no rules: it only lines figures up
    shares: tuple[int, ...] = ()  # of the page, in hundredths, for columns of prose that wraps


class Matrix(Struct, eq=False):
    name: Row
    sign: str
    rows: list[list[Row]]


class Room(Struct, eq=False):
    """Blank space to write in."""

    lines: int


class Axis(Struct, eq=False):
    label: str
    ticks: list[tuple[float, Text]]  # each a position from 0 to 1, and its text
    squares: int = 1  # between two ticks, on graph paper


MOST_GROUPS = 5
Marker = Literal["line", "data", "mean", "flagged", "prediction"]


class Layer(Struct, eq=False):
    marker: Marker
    label: str
    points: list[tuple[float, float]]  # from 0 to 1 along each axis
    group: int = 0  # each group has its own mark, and its own kind of line


class Plot(Struct, eq=False):
    x: Axis
    y: Axis
    layers: list[Layer]
    description: str
    is_graph_paper: bool = False  # for a student to draw on


class Verbatim(str):
    """Our own markup for one format, such as a gap in a quiz, which its writer leaves alone."""


class Answer(Struct, eq=False):
    """Set apart from the working, to be found at a glance."""

    blocks: "list[Block]"


Block = Heading | Question | Paragraph | Equations | Table | Matrix | Room | Plot | Answer


class Document(Struct):
    title: str
    blocks: list[Block] = []
    paper: str = "a4"
    lang: str = "en"
    footer: str = ""  # on every page, beside its number
