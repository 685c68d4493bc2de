"""Which of a grid's first rows holds the names, and where the data start.

A row of words cannot change the equation, so the likeliest is taken. A row with figures can: it is
a header or data only if the evidence agrees, and otherwise the user is asked.
"""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from stepsolver.errors import DataError, Doubt
from stepsolver.problem.dataset import folded
from stepsolver.problem.options import Options
from stepsolver.reading.cells import Grid
from stepsolver.reading.expressions import named_places
from stepsolver.reading.numbers import is_number, is_word, roughly
from stepsolver.reading.table import DATE, IDENTIFIER
from stepsolver.reading.text import SAMPLE, clean
from stepsolver.support.grammar import quoted

COMMENT = re.compile(r"#(?!\d|¡?[A-Z][A-Z/0]+[!?]?$)|//|```\w*$")
CREDIT = r"\[\d+ rows|(?i:sources?|notes?|credits?|data|quelle|出典)[:：]"
TITLE = (  # how a title or a footnote starts, though a number follows
    r"(?i)[*†‡©]|(table|fig(ure)?|page|p|chapter|section|unit|lesson|homework|hw|assignment|lab"
    r"|worksheet|exercise|example|problem|question|quiz|test|exam|week|class|version|data ?set)\b"
)
UNIT = (
    r"[(\[<].*[)\]>]|[-–%$€£¥]|°?[CFK]|[kcmµμn]?(m|g|s|l|L|V|A|N|W|J|Pa|Hz|mol)[²³23]?(/\w+)?"
    r"|h|hrs?|min|in|ft|lbs?|mph|USD|EUR|pts|count|percent|score|text|number|[点円人個歳分]"
    r"|(unit|hour|minute|second|day|week|month|year|point|mark|dollar)s?"
)
LETTER = r"\(?[xyXY]\d?\)?"
FILLER = r"\{.*\}|[-=_]{3,}[-=_ ]*"  # a survey export's codes, or a rule
MISTYPED = re.compile(r"[-\d.,OolI]*\d[-\d.,OolI]*")
SCALE = re.compile(r"\((1,?0+|\d)\)")  # a unit or a column's number, not an accountant's negative
YEAR = re.compile(r"(19|20)\d\d")
ABOUT_THE_DATA = (
    r".*:|(.* )?(title|source|notes?|release|updated?|publisher|copyright|licen[cs]e|description)"
    r"|(pre)?units?( of measure\w*)?|(series|dataset|source dataset) (id|code|name)|frequency"
)
MOST_FACTS = 3  # lines such as "Class,5" above a header

Row = list[str]


def _filled(row: Row) -> Row:
    return [cell for cell in row if cell]


class _Figures(NamedTuple):
    """What the figures of one row look like, beside those below them."""

    cells: list[str]
    fit: bool  # some figure is near the others of its column
    are_years: bool  # above figures that are not
    has_years_below: bool
    number_the_columns: bool  # as pandas does for columns that have no names

    @staticmethod
    def of(figures: dict[int, str], below: list[Row]) -> "_Figures":
        cells = list(figures.values())
        columns = [[row[c] for row in below if is_number(row[c])] for c in figures]
        are_years_below = [all(map(YEAR.fullmatch, column[:5])) for column in columns]
        are_years = all(map(YEAR.fullmatch, cells)) and len(set(cells)) == len(cells)
        count_up = len(cells) > 1 and cells == list(map(str, range(len(cells))))
        return _Figures(
            cells,
            any(map(fits, cells, columns)),
            are_years and not all(are_years_below),
            any(are_years_below),
            count_up and not _rises_evenly([cells[0], *columns[0]]),  # as an x from 0 would
        )

    @property
    def could_be_a_second_header(self) -> bool:
        """Years, below a row of names."""
        steps = {abs(int(b) - int(a)) for a, b in pairwise(self.cells) if self.are_years}
        is_regular = steps in ({1}, {5}, {10}, {20})
        return bool(steps) and not self.has_years_below and (not self.fit or is_regular)


class Top:
    """The first rows of the grid. Rows and columns are counted from 0."""

    def __init__(self, grid: Grid, options: Options) -> None:
        self.grid, self.options = grid, options
        self.rows = [grid.row(index) for index in range(min(len(grid.lines), SAMPLE))]
        data = [row for row in self.rows if any(map(is_number, row)) and not COMMENT.match(row[0])]
        if not data:
            raise DataError(
                "There are no numbers in the data that can be read. "
                f"Line {grid.lines[-1]} reads {quoted(grid.text(-1))}. Give each number a cell "
                "of its own, with no brackets or units."
            )
        self.width = Counter(len(_filled(row)) for row in reversed(data)).most_common()[0][0]
        self.numeric = [
            index
            for index, cells in enumerate(zip(*data, strict=True))
            if sum(map(is_number, cells)) > sum(map(is_word, cells))
        ]

    def locate(self) -> tuple[list[int], int]:
        """The rows that make up the names, and the first row of data."""
        indexes = range(len(self.rows))
        if self.options.header_line:
            return [0], next((i for i in indexes[1:] if self._has_figures(i)), 1)
        top = start = self._past_facts(next(filter(self._is_data, indexes), indexes[-1]))
        while top and self._has_figures(top - 1):
            top -= 1
        if self.options.header == "none":
            return [], top
        names, below = self._names_above(top)
        for index in range(start, top - 1, -1):
            if self._is_header(index, names, is_top=index == top):
                return [index], index + 1
        return names, below

    def is_all(self, index: int, pattern: str) -> bool:
        matches = (re.fullmatch(pattern, cell) for cell in _filled(self.rows[index]))
        return all(matches) and not self._repeats_a_label(index)

    def _cells(self, index: int) -> Row:
        return [self.rows[index][column] for column in self.numeric]

    def _has_figures(self, index: int) -> bool:
        row = self.rows[index]
        is_aside = len(_filled(row)) == 1 < self.width or COMMENT.match(row[0])
        if is_aside or not any(map(is_number, self._cells(index))):
            return False
        return not (all(map(SCALE.fullmatch, filter(is_number, row))) and self.is_all(index, UNIT))

    def _is_data(self, index: int) -> bool:
        is_full = len(_filled(self.rows[index])) >= self.width
        return is_full and self._has_figures(index) and not any(map(is_word, self._cells(index)))

    def _past_facts(self, start: int) -> int:
        """A few labelled figures with a full header below them are not the data."""
        for index in range(start + 1, min(start + MOST_FACTS + 1, len(self.rows) - 1)):
            facts = range(start, index)
            is_apart = self._follows_a_blank(index) or all(
                any(map(is_word, self.rows[fact])) and not self._repeats_a_label(fact)
                for fact in facts
            )
            if is_apart and self._is_complete(index) and not self._names_above(start)[0]:
                return next(filter(self._is_data, range(index + 1, len(self.rows))), start)
        return start

    def _follows_a_blank(self, index: int) -> bool:
        return self.grid.lines[index] > self.grid.lines[index - 1] + 1

    def _is_ruled(self, index: int) -> bool:
        return self.grid.lines[index] + 1 in self.grid.rules

    def _repeats_a_label(self, index: int) -> bool:
        return any(
            is_word(cell) and any(below[column] == cell for below in self.rows[index + 1 :])
            for column, cell in enumerate(self.rows[index])
            if column not in self.numeric
        )

    def _is_named(self, index: int) -> bool:
        """Whether the user's own `x` and `y` are in this row."""
        return bool(named_places(self.rows[index], self.options))

    def _is_a_fact(self, index: int) -> bool:
        """About the data, as in "Release date, 2026-02-14". One such row alone may be a header."""
        label, *values = self.rows[index]
        has_digits = any(map(str.isdigit, "".join(values)))
        are_dates = has_digits and all(re.fullmatch(DATE, cell) for cell in _filled(values))
        is_labelled = bool(re.fullmatch(ABOUT_THE_DATA, folded(label)))
        return (are_dates or is_labelled) and not self._is_a_header_by_its_place(index)

    def _is_a_header_by_its_place(self, index: int) -> bool:
        return index > 0 and self._follows_a_blank(index) and self._has_figures(index + 1)

    def _could_head(self, index: int) -> bool:
        """Words enough for a header: not a title, nor a row whose numbers are missing."""
        row = self.rows[index]
        least = max(min(self.width, 2), (self.width + 1) // 2)
        has_corner = not row[0] and bool(row[1:2] and row[1]) and self.width > 1
        is_wide = len(_filled(row)) >= least or (has_corner and self.width == 2)
        if any(map(is_word, self._cells(index))):
            return is_wide or (self._is_ruled(index) and len(_filled(row)) > 1)
        return (
            is_wide and has_corner and any(map(is_word, row)) and not self._repeats_a_label(index)
        )

    def _is_complete(self, index: int) -> bool:
        """A name of its own over every column of numbers, bar the first."""
        names = _filled(self.rows[index])
        return (
            self._could_head(index)
            and not self._has_figures(index)
            and all(self._cells(index)[1:])
            and len(set(names)) == len(names)
            and not any(map(MISTYPED.fullmatch, names))
            and not self._repeats_a_label(index)
        )

    def _block_above(self, top: int) -> list[int]:
        """The rows that could head the data."""
        block: list[int] = []  # from the bottom up
        for index in range(top - 1, -1, -1):
            if self._has_figures(index):
                break
            if self._is_named(index) or (
                self._could_head(index) and not self.is_all(index, FILLER)
            ):
                block.append(index)
            if block and index and self._follows_a_blank(index):
                break
        return block

    def _without_asides(self, block: list[int], top: int) -> list[int]:
        """Facts about the data, comments, units and letters give way to names."""
        if top > 1 and len(facts := list(filter(self._is_a_fact, range(top)))) > 1:
            block = [index for index in block if index > facts[-1]]
        plain = [i for i in block if not COMMENT.match(self.rows[i][0]) or self.rows[i][0] == "#"]
        block = plain or block[:1]
        for pattern in (UNIT, LETTER):
            if len(block) > 1:
                block = [i for i in block if not self.is_all(i, pattern)] or block[-1:]
        return block

    def _names_above(self, top: int) -> tuple[list[int], int]:
        """The rows of words that name the columns, and the first row below them that is data."""
        block = self._block_above(top)
        if named := list(filter(self._is_named, block)):
            return named[:1], top
        block = self._without_asides(block, top)
        if not block:
            return [], top
        is_survey = any(row[-1].startswith("{") for row in self.rows[:top])  # its names come first
        best = next(filter(self._is_complete, block[::-1] if is_survey else block), None)
        if is_survey and best is not None:
            return [best], top
        if self._is_ruled(block[0]) or best is None:
            return [i for i in reversed(block[:3]) if best is None or i >= best], top
        # Any other row below the names is data with something missing or mistyped.
        rest = (i for i in range(best + 1, top) if not COMMENT.match(self.rows[i][0]))
        passed = (UNIT, LETTER, FILLER)
        return [best], next((i for i in rest if not any(self.is_all(i, p) for p in passed)), top)

    def _evidence(
        self, index: int, figures: _Figures, names_above: list[int], is_top: bool
    ) -> tuple[bool, bool]:
        """Whether the row could be the names, and whether it could be data."""
        corner = self.rows[index][0]
        has_corner = bool(self.rows[index + 1][0] and IDENTIFIER.fullmatch(folded(corner)))
        is_headed = any(map(self._is_complete, names_above)) and not self._follows_a_blank(index)
        if is_headed and not has_corner:
            return figures.could_be_a_second_header, True
        if has_corner and (figures.are_years or figures.number_the_columns):
            return True, False
        words, count = sum(map(is_word, self._cells(index))), len(figures.cells)
        is_stranger = self._repeats_a_label(index + 1)  # a lone label above categories
        signs_of_names = (
            words,
            figures.number_the_columns,
            self.options.wide and is_top,
            corner and has_corner,
            figures.are_years and (count > 1 or not figures.fit or is_stranger),
        )
        is_mistyped = 0 < words < count and not figures.are_years
        return (
            any(signs_of_names) and (figures.are_years or not names_above),
            figures.fit or figures.number_the_columns or is_mistyped,
        )

    def _is_header(self, index: int, names_above: list[int], is_top: bool) -> bool:
        """Weigh a row that has figures in it."""
        row, below = self.rows[index], self.rows[index + 1 :]
        figures = {column: row[column] for column in self.numeric if is_number(row[column])}
        if not below or not figures or any(map(self._is_named, names_above)):
            return False
        if self._is_named(index) or (self._is_ruled(index) and not names_above):
            return True
        if self._repeats_a_label(index):
            return False
        for_names, for_data = self._evidence(
            index, _Figures.of(figures, below), names_above, is_top
        )
        if for_names and for_data:
            other = str(self.grid.lines[names_above[-1]]) if names_above else "none"
            raise header_doubt(self.grid, index, other)
        return for_names


def header_doubt(grid: Grid, index: int, other: str = "none") -> Doubt:
    """`other` is the header if this row is not."""
    return Doubt(
        f"Line {grid.lines[index]}, {quoted(grid.text(index))}, could be the header or data.",
        ("it names the columns", {"header": str(grid.lines[index])}),
        ("it is data", {"header": other}),
    )


def fits(cell: str, column: list[str]) -> bool:
    """Whether a figure is anywhere near the others of its column."""
    values = [roughly(each) for each in column] or [0]
    low, high = min(values), max(values)
    reach = [low - (high - low), high + (high - low), low / 5, high / 5, 5 * low, 5 * high]
    return min(reach) <= roughly(cell) <= max(reach)


def _rises_evenly(cells: list[str]) -> bool:
    return len({round(b - a, 9) for a, b in pairwise(map(roughly, cells))}) == 1


def joined_names(top: Top, rows: list[int], start: int) -> tuple[list[str], list[str], list[int]]:
    """Each column's name, its letter if a row of x and y gives one, and the rows that were used."""
    names = [
        clean(" ".join(cells)) for cells in zip(*(top.rows[index] for index in rows), strict=True)
    ]
    letters, used = [""] * len(names), list(rows)
    for index in (i for i in range(max(0, rows[0] - 1), start) if i not in rows):
        if top.is_all(index, LETTER):
            letters = [cell.strip("()") for cell in top.rows[index]]
        elif index > rows[0] and top.is_all(index, UNIT):
            names = [_with_unit(*pair) for pair in zip(names, top.rows[index], strict=True)]
        else:
            continue
        used.append(index)
    return names, letters, used


def _with_unit(name: str, unit: str) -> str:
    unit = clean(unit).strip("()[]<>-–")
    return f"{name} ({unit})" if name and unit and not IDENTIFIER.fullmatch(name.lower()) else name
