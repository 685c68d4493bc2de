"""Stage 3: finding the table in a grid, among titles, units, comments and footnotes."""

import re
from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import compress

from stepsolver.errors import DataError, quoted
from stepsolver.options import Options
from stepsolver.reading.cells import SPACES, Grid
from stepsolver.reading.notes import Notes
from stepsolver.reading.numbers import is_gap, is_number
from stepsolver.reading.sideways import read_sideways
from stepsolver.reading.table import IDENTIFIER, Field, Table, name_fields
from stepsolver.reading.text import SAMPLE, clean

COMMENT = re.compile(r"#(?!\d|N/A|[A-Z/0]+[!?])|//")
UNIT = re.compile(
    r"[(\[<].*[)\]>]|[-–%$€£¥]|°?[CFK]|[kcmµμn]?(m|g|s|l|L|V|A|N|W|J|Pa|Hz|mol)[²³23]?(/\w+)?"
    r"|h|hrs?|min|in|ft|lbs?|mph|USD|EUR|pts|count|percent|score|text|number|[点円人個歳分]"
    r"|(unit|hour|minute|second|day|week|month|year|point|mark|dollar)s?"
)
CREDIT = re.compile(r"\[\d+ rows|(?i:sources?|notes?|credits?|data|quelle|出典)[:：]")
SPARE_ROWS = 20  # a table longer than it is wide by more than this is not sideways


def find_table(grid: Grid, options: Options, notes: Notes) -> Table:
    _drop_blank_rows(grid)
    if not grid.lines:
        raise DataError("There are no data: the file is empty.")
    if len(grid.lines) <= len(grid.columns) + SPARE_ROWS and (
        turned := read_sideways(grid, options, notes)
    ):
        return turned
    top = _Top(grid)
    start, header, units = top.locate(options.wide)
    names = None if header is None else list(map(clean, grid.row(header)))
    ignored = [row for row in range(start) if row not in (header, units)]
    ignored += _comments(grid, start) + _footnotes(grid, start, top.numeric)
    grid.report_ignored(sorted(set(ignored)), notes)
    if names is None:
        notes.notice("No header row was found, so the columns are named by their position.")
    elif header is not None:
        names = _align_header(grid, names, header, start)
        if units is not None:
            names = [_with_unit(*pair) for pair in zip(names, grid.row(units), strict=True)]
            notes.notice(f"Line {grid.lines[units]} was read as the columns' units.")
    header_width = None if header is None else grid.widths.get(grid.lines[header])
    _drop_rows(grid, [*range(start), *ignored])
    if not grid.lines:
        raise DataError("There are no data: the file has a header and no rows.")
    _check_widths(grid, header_width)
    headers: Sequence[str | None] = names or [None] * len(grid.columns)
    pairs = [pair for pair in zip(headers, grid.columns, strict=True) if pair[0] or any(pair[1])]
    return Table(name_fields(pairs), grid.lines, grid.delimiter, grid.decimal_mark)


def _drop_rows(grid: Grid, rows: Sequence[int]) -> None:
    if len(rows) <= SAMPLE:
        for row in sorted(set(rows), reverse=True):
            del grid.lines[row]
            for column in grid.columns:
                del column[row]
        return
    dropped = set(rows)
    keep = [row not in dropped for row in range(len(grid.lines))]
    grid.columns = [list(compress(column, keep)) for column in grid.columns]
    grid.lines = array("l", compress(grid.lines, keep))


def _drop_blank_rows(grid: Grid) -> None:
    if all("" in column for column in grid.columns):
        rows = zip(*grid.columns, strict=True) if grid.columns else [()] * len(grid.lines)
        _drop_rows(grid, [index for index, row in enumerate(rows) if not any(row)])


def _filled(row: Sequence[str]) -> int:
    return sum(map(bool, row))


def _is_word(cell: str) -> bool:
    return not is_gap(cell) and not is_number(cell)


class _Top:
    """The first rows of the grid, among which the header must be."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.rows = [grid.row(index) for index in range(min(len(grid.lines), SAMPLE))]
        data = [row for row in self.rows if any(map(is_number, row)) and not COMMENT.match(row[0])]
        if not data:
            raise DataError(
                "There are no numbers in the data that can be read. "
                f"Line {grid.lines[-1]} reads {quoted(grid.text(-1))}. Give each number a cell "
                "of its own, with no brackets or units."
            )
        self.width = Counter(map(_filled, data)).most_common(1)[0][0]
        self.numeric = [
            index
            for index, cells in enumerate(zip(*data, strict=True))
            if sum(map(is_number, cells)) > sum(map(_is_word, cells))
        ]

    def locate(self, wide: bool) -> tuple[int, int | None, int | None]:
        """The first row of data, the header row and the row of units."""
        rows = self.rows
        start = next((i for i, row in enumerate(rows) if self._is_data(row)), len(rows) - 1)
        if not any(self._could_head(row) for row in rows[:start]):
            # What looked like data may be a line such as "Class,5" above the header, or be it.
            later = (
                i
                for i in range(start + 1, min(start + 4, len(rows) - 1))
                if self._could_head(rows[i])
            )
            if (header := next((i for i in later if self._reads_as_names(i)), None)) is not None:
                return header + 1, header, None
            if wide or self._is_numbered_header(start):
                return start + 1, start, None
        while start and self._is_faulty_data(start - 1):
            start -= 1
        heads = [i for i in range(start) if self._could_head(rows[i])]
        heads = [i for i in heads if not COMMENT.match(rows[i][0]) or rows[i][0] == "#"] or heads
        if not heads:
            return start, None, None
        last = heads[-1]
        if len(heads) > 1 and heads[-2] == last - 1:
            if self._is_units(last):
                return start, last - 1, last
            if not self._reads_as_names(last):
                return last, last - 1, None
        units = last + 1 if last + 1 < start and self._is_units(last + 1) else None
        # Anything else between the header and the data is a row with something missing.
        between = (i for i in range((units or last) + 1, start) if not COMMENT.match(rows[i][0]))
        return next(between, start), last, units

    def _is_data(self, row: list[str]) -> bool:
        cells = [row[index] for index in self.numeric]
        lone = _filled(row) == 1 < self.width
        return (
            any(map(is_number, cells))
            and not any(map(_is_word, cells))
            and not lone
            and not COMMENT.match(row[0])
        )

    def _could_head(self, row: list[str]) -> bool:
        """Words over the numeric columns, and too many of them for a title."""
        cells = [row[index] for index in self.numeric]
        enough = _filled(row) >= max(min(self.width, 2), (self.width + 1) // 2) or (
            self.width == 2 and not row[0] and bool(row[1])
        )
        return (
            enough
            and any(map(_is_word, cells))
            and sum(map(is_number, row)) < max(1, _filled(row) - 1) + self._is_numbered(row)
        )

    def _is_numbered(self, row: list[str]) -> bool:
        """Whether the numbers in a row of names are years, as in "Month,2023,2024"."""
        numbers = [cell for cell in row if is_number(cell)]
        return bool(numbers) and all(re.fullmatch(r"(19|20)\d\d", cell) for cell in numbers)

    def _is_numbered_header(self, index: int) -> bool:
        row, below = self.rows[index], self.rows[index + 1 :]
        if not below or self._has_recurring_label(index):
            return False
        words = [cell for cell in row if _is_word(cell)]
        from_pandas = [cell for cell in row if cell] == list(map(str, range(_filled(row))))
        has_corner = not row[0] and bool(below[0][0]) and (from_pandas or self._is_numbered(row))
        years = self._is_numbered(row) and not any(
            re.search(r"\d{4}", each[i]) for each in below for i in self.numeric
        )
        return has_corner or years or any(IDENTIFIER.fullmatch(word.lower()) for word in words[:1])

    def _is_faulty_data(self, index: int) -> bool:
        row = self.rows[index]
        has_number = any(is_number(row[column]) for column in self.numeric)
        return (
            has_number
            and _filled(row) > 1
            and not COMMENT.match(row[0])
            and not self._could_head(row)
        )

    def _has_recurring_label(self, index: int) -> bool:
        return any(
            _is_word(cell) and any(below[column] == cell for below in self.rows[index + 1 :])
            for column, cell in enumerate(self.rows[index])
            if column not in self.numeric
        )

    def _reads_as_names(self, index: int) -> bool:
        """As against a row of data whose numbers are all mistyped or marked absent."""
        cells = [cell for cell in self.rows[index] if cell]
        mistyped = any(
            re.fullmatch(r"[-\d.,OolI]*\d[-\d.,OolI]*|\W+", cell) and cell != "#" for cell in cells
        )
        return (
            len(set(cells)) == len(cells) and not mistyped and not self._has_recurring_label(index)
        )

    def _is_units(self, index: int) -> bool:
        return all(
            UNIT.fullmatch(cell) for cell in self.rows[index] if cell
        ) and not self._has_recurring_label(index)


def _with_unit(name: str, unit: str) -> str:
    unit = clean(unit).strip("()[]<>-–")
    return f"{name} ({unit})" if name and unit and not IDENTIFIER.fullmatch(name.lower()) else name


def _comments(grid: Grid, start: int) -> list[int]:
    first = grid.columns[0]
    text = "\n".join(first)
    if "#" not in text and "//" not in text:
        return []
    rows = [row for row in range(start, len(first)) if COMMENT.match(first[row])]
    # A label may start with "#" too; its row has a number where the others do.
    return [
        row for row in rows if first[row][:2] == "# " or not any(map(is_number, grid.row(row)[1:]))
    ]


def _footnotes(grid: Grid, start: int, numeric: list[int]) -> list[int]:
    """Lines of words below the table. A label with its number missing is not one."""
    rows = []
    for index in range(len(grid.lines) - 1, max(start, len(grid.lines) - SAMPLE), -1):
        row = grid.row(index)
        first = next(filter(None, row))
        phrase = " " in first or first.endswith(":") or grid.delimiter == SPACES
        set_apart = grid.lines[index] > grid.lines[index - 1] + 1
        has_number = any(is_number(row[column]) for column in numeric) and not CREDIT.match(first)
        if not _is_word(first) or has_number or not (phrase or set_apart):
            break
        if grid.columns[row.index(first)].count(first) > 1:
            break
        rows.append(index)
    return rows


def _align_header(grid: Grid, names: list[str], header: int, start: int) -> list[str]:
    """R writes no heading over its row names, which leaves the header one cell short."""
    width = grid.widths.get(grid.lines[header], 0)
    body = {grid.widths[line] for line in grid.lines[start : start + SAMPLE] if line in grid.widths}
    first = grid.columns[0][start:]
    if body != {width + 1} or not any(grid.columns[width][start:]) or len(set(first)) < len(first):
        return names
    # A decimal comma or a space in a number makes the same shape, but R quotes its names.
    from_r = grid.lines[start] in grid.quoted_starts
    counts = grid.delimiter == SPACES and Field("", None, first).counts_rows
    if grid.delimiter in (",", SPACES) and is_number(first[0]) and not (from_r or counts):
        return names
    grid.widths[grid.lines[header]] += 1
    return ["", *names[:-1]]


def _check_widths(grid: Grid, header_width: int | None) -> None:
    """A row with a cell too many has been split in the wrong place."""
    if not grid.delimiter:
        return
    usual = Counter(grid.widths.get(line, 0) for line in grid.lines[:SAMPLE]).most_common(1)[0][0]
    width = header_width or usual or len(grid.columns)
    for line in (line for line, cells in grid.widths.items() if cells == 1 < width):
        row = bisect_left(grid.lines, line)
        cell = grid.columns[0][row] if grid.lines[row : row + 1].tolist() == [line] else ""
        if re.search(r"\d[.;,:/\s]\d", cell) and not re.search(
            r"\d[.,]\d", grid.columns[0][row - 1]
        ):
            raise DataError(
                f"Line {line} has one cell where the table has {width}: {quoted(cell)}. Separate "
                "its values as the other lines do."
            )
    for column in grid.columns[width:]:
        if extra := next(filter(None, column), None):
            cause = "Remove it, or give its column a heading."
            if grid.delimiter == ",":
                cause = 'If a number or a label holds a comma, put it in quotes, as in "1,5".'
            raise DataError(
                f"Line {grid.lines[column.index(extra)]} has more cells than the table's {width} "
                f"columns: {quoted(extra)} is left over. {cause}"
            )
