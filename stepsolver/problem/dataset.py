"""A problem's data, once every column has its role."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from msgspec import Struct, field

from stepsolver.engine.formula import Formula
from stepsolver.engine.rounding import UNLIMITED, places_of
from stepsolver.engine.series import Series
from stepsolver.engine.transform import Transform

# A variable's letter, as in (n), (x cm), (t, in days) or (£y). In (x 1000) it is a times sign.
LETTERED = (
    r"(?P<money>[$€£¥₹])?(?P<letter>[A-Za-z])\d?(?:(?:,? (?:in )?|(?=[%°]))(?P<unit>[^\d/].*))?"
)
ONE_LETTER_UNITS = "mgshlLkKMNWJACF"
ONLY_FOR = {"V": "volt|potential|emf|p.?d", "t": "mass|weight|load|yield|output|product|emission"}


class Numeric(Struct, frozen=True, eq=False, dict=True):
    name: str
    values: Series

    @cached_property
    def span(self) -> tuple[Decimal, Decimal]:
        """The smallest and the largest value."""
        integers, written = self.values.integers, self.values.written
        return written(integers.index(min(integers))), written(integers.index(max(integers)))

    @property
    def is_constant(self) -> bool:
        return not any(map(self.values.integers[0].__ne__, self.values.integers))

    @property
    def is_evenly_set(self) -> bool:
        """Whether its values are evenly spaced and balanced about their middle, as doses are."""
        values = self.values.integers
        levels = sorted(set(values))
        is_even = len({b - a for a, b in pairwise(levels)}) == 1
        return is_even and sum(values) * 2 == len(values) * (levels[0] + levels[-1])

    def covers(self, value: Decimal) -> bool:
        return self.span[0] <= value <= self.span[1]

    @cached_property
    def is_switch(self) -> bool:
        """Whether it has just two values, one apart, as 0 and 1 are."""
        integers = self.values.integers
        levels = set(integers[:50])  # which nearly always settles it
        levels = set(integers) if len(levels) <= 2 else levels
        return len(levels) == 2 and max(levels) - min(levels) == 10**self.values.places


class Item(Struct, frozen=True, eq=False):
    """A column of categories. Each row's code is its category's place, in the order first seen."""

    name: str
    categories: tuple[str, ...]
    codes: bytes
    baseline: int = 0

    def indicator(self, code: int) -> Series:
        table = bytearray(256)
        table[code] = 1
        return Series(self.codes.translate(table))


Predictor = Numeric | Item

At = Mapping[str, Decimal | str]  # a point: each predictor's value or category, by its header


class Factor(Struct, frozen=True):
    """A column, with what is done to it."""

    header: str
    transform: Transform = field(default_factory=Transform)
    text: str = ""  # as it was typed, which does not tell two factors apart

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Factor):
            return NotImplemented
        return (self.header, self.transform) == (other.header, other.transform)

    def __hash__(self) -> int:
        return hash((self.header, self.transform))

    @property
    def name(self) -> str:
        return self.text if self.transform else self.header

    def raised(self, power: int) -> "Factor":
        is_whole = not self.transform or self.transform.logarithm
        text = f"{self.name}^{power}" if is_whole else f"({self.name})^{power}"
        return Factor(self.header, self.transform.then("power", power), text)


Product = tuple[Factor, ...]  # one variable of an equation; with several factors, an interaction


def name_of(product: Product) -> str:
    return (
        ":".join(each.text or each.header for each in product) if product[1:] else product[0].name
    )


class Form(Struct, frozen=True):
    """What is fitted to what."""

    y: Factor
    xs: tuple[Product, ...]

    @staticmethod
    def plain(y: str, xs: Iterable[str]) -> "Form":
        return Form(Factor(y), tuple((Factor(name),) for name in xs))

    @property
    def is_plain(self) -> bool:
        return not self.y.transform and all(len(x) == 1 and not x[0].transform for x in self.xs)


class Labels(Struct, frozen=True):
    """A column that names the rows."""

    name: str
    by_number: Mapping[int, str]

    @property
    def are_distinct(self) -> bool:
        """Whether each tells its row from the others."""
        return len({*self.by_number.values()} - {""}) == len(self.by_number)

    @property
    def are_codes(self) -> bool:
        """Numbers or letters, which need a noun before them."""
        return all(re.fullmatch(r"[A-Za-z]?\d*|[A-Z]{2}", each) for each in self.by_number.values())


class Dataset(Struct):
    y: Numeric
    predictors: list[Predictor]
    row_numbers: Sequence[int]
    header: list[str]  # the columns in use and those that number the rows, in the file's order
    points: list[At] = []
    remarks: list[str] = []  # what the key itself must say of the data
    notices: list[str] = []  # all that was ignored, dropped or merged
    unused: list[str] = []  # the remarks on the file's own columns
    decimal_mark: str = "."
    labels: Labels | None = None
    spare_text: list[Labels] = []  # which may be names to keep back
    every_header: list[str] = []  # of the file, used or not
    terms: Form | None = None  # None where the columns are fitted as they are
    spare: Mapping[str, Callable[[], Predictor]] = {}  # how to read each column that is not in use

    @property
    def form(self) -> Form:
        return self.terms or Form.plain(self.y_name, self.x_names)

    @property
    def x_names(self) -> list[str]:
        return [predictor.name for predictor in self.predictors]

    def point_of(self, row: int) -> At:
        return {
            p.name: p.categories[p.codes[row]] if isinstance(p, Item) else p.values.written(row)
            for p in self.predictors
        }

    @property
    def y_name(self) -> str:
        return self.y.name


class StatedLine(NamedTuple):
    """So many x and so many y make the constant."""

    x: Decimal
    y: Decimal
    constant: Decimal


class Summary(Struct):
    """A problem that states only summary figures, by their names in `given`."""

    figures: dict[str, Decimal]
    x_names: list[str]
    y_name: str
    points: list[At] = []
    notices: list[str] = []
    decimal_mark: str = "."
    terms: Form | None = None
    formulas: dict[str, Formula] = {}  # for a figure that is typed as a/b, or follows from `lines`
    lines: tuple[StatedLine, ...] = ()  # both regression lines, as they were stated
    is_swapped: bool = False  # the second of those is the line of y on x
    switches: tuple[str, ...] = ()  # the predictors that are 0 or 1

    @property
    def form(self) -> Form:
        return self.terms or Form.plain(self.y_name, self.x_names)

    @property
    def ends(self) -> Numeric | None:
        """The least and the greatest x, as a column of two rows, if they are given."""
        if "min_x" not in self.figures:
            return None
        ends = self.figures["min_x"], self.figures["max_x"]
        places = [max(0, places_of(end)) for end in ends]
        integers = [int(UNLIMITED.scaleb(end, max(places))) for end in ends]
        return Numeric(self.x_names[0], Series(integers, max(places), places))


def split_unit(header: str) -> tuple[str, str]:
    """ "Weight (kg)" as its name and its unit. A note in brackets is no unit, nor is a letter."""
    if not header.endswith((")", "]", "）")):
        return header, ""
    match = re.fullmatch(r"(.+?)\s*[(\[（](?:in )?([^()\[\]（）]{1,24})[)\]）]", header)
    is_note = match and re.search(
        r"=|^(column|out of|max) |^\d{4}$|^[\d/ –-]+$|^\w/\w$(?<![smhgL])", match[2]
    )
    if not match or is_note:
        return header, ""
    name, unit = match.groups()
    lettered = re.fullmatch(LETTERED, unit)
    if lettered and not (_is_a_scale(lettered) or _is_a_unit(lettered["letter"], name)):
        return name, " ".join(filter(None, (lettered["money"], lettered["unit"])))
    return name, unit


def _is_a_scale(lettered: re.Match[str]) -> bool:
    """As in (£m) and ($k)."""
    return bool(lettered["money"]) and lettered["letter"] in "kKmM" and not lettered["unit"]


def _is_a_unit(letter: str, name: str) -> bool:
    """Mass (g) is in grams, but Mass (m) only says what the mass is called."""
    if letter in ONLY_FOR:
        return bool(re.search(ONLY_FOR[letter], name, re.IGNORECASE))
    return letter in ONE_LETTER_UNITS and name[0].lower() != letter.lower()


def without_units(name: str) -> str:
    return re.sub(r"\s*[(\[].*[)\]]$", "", folded(name))


def squeezed(name: str) -> str:
    """The form in which typed symbols are compared: S_xx, s xx and Sxx are one."""
    return re.sub(r"[\s_^−-]", "", folded(name.replace("∑", "Σ")))


def folded(text: str) -> str:
    """The form in which names are compared: letter case, spacing and Unicode form aside."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())
