"""Stage 2: from lines of text to a grid of cells."""

from __future__ import annotations

import csv
import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from io import StringIO
from itertools import chain, islice
from typing import IO

from msgspec import Struct, field

from stepsolver import limits
from stepsolver.errors import DataError
from stepsolver.problem.options import Options
from stepsolver.reading.notes import Notes
from stepsolver.reading.numbers import is_number
from stepsolver.reading.packed import Packed
from stepsolver.reading.text import SAMPLE, as_lines, clean, encoding_of, not_text
from stepsolver.reading.typed import RULE, SpaceSplitter, split_markdown
from stepsolver.support.grammar import counted, quoted

DELIMITERS = "\t|;,"
SPACES = " "
BY_A_DELIMITER = r"[\t;,]\s*[-+.\d]+($|[\t;,])|^[-+.\d]+[\t;,]\S"  # a number
ASCII_SPACES = " \t\r\v\f\x1c\x1d\x1e\x1f"
CHUNK = 500  # rows held at once: so few stay in the cache, which makes splitting faster
BLOCK = 16_384  # characters read at once
MOST_LISTED = 5
SPARE_LINES = 1000  # for titles, totals and blank lines
WIDEST_SHEET = 16_384  # Excel can pad every line to this many cells

TOO_MANY_ROWS = f"The data have more than the limit of {limits.ROWS:,} rows."
TOO_MANY_COLUMNS = f"The data have more than the limit of {limits.COLUMNS:,} columns."


class Grid(Struct):
    """Cells by column, stripped and each on one line. Short rows are filled with empty cells."""

    delimiter: str = ""  # empty for cells that never were text
    columns: list[Packed] = []
    lines: array[int] = field(default_factory=lambda: array("L"))  # each row's line in the file
    widths: dict[int, int] = {}  # of the first lines, and of lone cells
    rules: set[int] = set()  # lines of dashes
    hidden_lines: set[int] = set()  # until `hidden` says what to do with them
    hidden_columns: set[int] = set()
    quoted_starts: set[int] = set()  # the first lines that open with a quote
    decimal_mark: str | None = None  # where the form of the file settles it

    def extend(self, rows: list[list[str]], lines: Sequence[int]) -> None:
        if len(self.widths) < SAMPLE:
            self.widths |= dict(zip(lines[:SAMPLE], map(len, rows), strict=False))
        try:
            by_column = [*zip(*rows, strict=True)]
        except ValueError:
            by_column = []
        if not 1 < len(by_column) == len(self.columns):
            by_column = [*zip(*self._evened(rows, lines), strict=True)]
        for column, cells in zip(self.columns, by_column, strict=True):
            text = "\n".join(cells)
            is_bare = text.isascii() and not any(space in text for space in ASCII_SPACES)
            column.add(text if is_bare else "\n".join(map(str.strip, cells)), len(cells))
        self.lines.fromlist(list(lines))

    def _evened(self, rows: list[list[str]], lines: Sequence[int]) -> list[list[str]]:
        """As wide as the grid, which grows to hold them."""
        if 1 in (lengths := set(map(len, rows))):
            self.widths |= {line: 1 for line, row in zip(lines, rows, strict=True) if len(row) == 1}
        if max(lengths, default=0) > limits.COLUMNS:
            if any(any(row[limits.COLUMNS :]) for row in rows):
                raise DataError(TOO_MANY_COLUMNS)
            rows = [row[: limits.COLUMNS] for row in rows]
        width = max(len(self.columns), min(max(lengths, default=0), limits.COLUMNS))
        self.columns += [Packed([""] * len(self.lines)) for _ in range(width - len(self.columns))]
        return [row + [""] * (width - len(row)) for row in rows]

    def row(self, index: int) -> list[str]:
        return [column[index] for column in self.columns]

    def set_row(self, index: int, cells: list[str]) -> None:
        self.widths[self.lines[index]] = len(cells)
        for place, column in enumerate(self.columns):
            column[index] = cells[place] if place < len(cells) else ""

    def text(self, index: int) -> str:
        """A row as it might have been typed, for a message."""
        return clean(f"{self.delimiter} ".join(filter(None, self.row(index))))

    def report_ignored(self, rows: Sequence[int], notes: Notes) -> None:
        for row in rows[:MOST_LISTED]:
            text = quoted(self.text(row))
            notes.notice(
                f"Line {self.lines[row]} is not part of the table, and was ignored: {text}."
            )
        if len(rows) > MOST_LISTED:
            notes.notice(
                f"So were {counted(len(rows) - MOST_LISTED, 'more line')} of comments or notes."
            )


def split_text(data: bytes, options: Options, notes: Notes, is_form: bool = False) -> Grid:
    """A form's cells are free text, so only its headings show how they are set apart."""
    _check_length(data)
    encoding = encoding_of(data, options.encoding, notes)
    try:
        sample = list(islice(as_lines(data, encoding), SAMPLE))
        if any("\0" in line for line in sample) or data.startswith(b"%PDF"):
            raise DataError(not_text())
        if any(line.count(mark) > WIDEST_SHEET for line in sample for mark in DELIMITERS + SPACES):
            raise DataError(TOO_MANY_COLUMNS)
        declared = sample and re.fullmatch(r'\ufeff?"?sep=([^\s"]|\t)"?[,;\s]*', sample[0], re.I)
        first = options.header_line or (2 if declared else 1)
        sample = list(islice(as_lines(data, encoding), first - 1, first - 1 + SAMPLE))
        delimiter = declared[1] if declared else is_form and _between_headings(sample)
        grid = Grid(delimiter or _choose_delimiter(sample))
        grid.quoted_starts = {n for n, line in enumerate(sample, first) if line[:1] == '"'}
        stream = as_lines(data, encoding)
        next(islice(stream, first - 1, first - 1), None)  # skips those above the first
        is_typed = grid.delimiter in "|" + SPACES
        lines: Iterator[str] = stream if is_typed else chain.from_iterable(_in_blocks(stream))
        if grid.delimiter == "\t" and _aligns_with_tabs(sample):
            lines = (re.sub("\t+", "\t", line) for line in lines)
        if is_typed:
            _split_typed(grid, lines, sample, first)
        elif _split_delimited(grid, lines, first):
            # An unclosed quote swallows the lines after it, and only strict parsing notices.
            _check_quotes(as_lines(data, encoding), grid.delimiter)
    except UnicodeError:
        raise DataError(f"The file cannot be read as {encoding}. {not_text()}") from None
    return grid


def _check_length(data: bytes) -> None:
    """Refuse too many rows without splitting them, unless the extra lines might not be rows."""
    extra = (data.count(b"\n") or data.count(b"\r")) - limits.ROWS
    if extra > 0:
        ends = [*data[:50_000].splitlines()[:SAMPLE], *data[-50_000:].splitlines()[-SAMPLE:]]
        wordy = sum(not re.fullmatch(rb"[-\d.,;\s]*\d", line) for line in ends)
        if extra > (wordy if wordy < SAMPLE else SPARE_LINES):
            raise DataError(TOO_MANY_ROWS)


def _choose_delimiter(sample: list[str]) -> str:
    """The first delimiter that splits most rows, judged by the rows that hold a digit."""
    lines = [re.sub(r'"[^"]*"', "0", line).strip(" \n") for line in sample]
    rows = [line for line in lines if re.search(r"\d", line) and not line.startswith("#")]
    for delimiter in DELIMITERS:
        if 2 * sum(delimiter in row for row in rows) > len(rows):
            if delimiter == "\t" and _mixes_tabs_and_spaces(lines, rows):
                return SPACES
            is_no_delimiter = delimiter == "," and (
                _commas_are_in_numbers(lines, rows) or _commas_are_in_names(rows)
            )
            return SPACES if is_no_delimiter else delimiter
    are_delimited = all(any(delimiter in row for delimiter in DELIMITERS) for row in rows)
    if not are_delimited and sum(len(row.split()) > 1 for row in rows) * 2 > len(rows):
        # Titles and notes can outnumber a few delimited rows, but they do not end in a number.
        delimited = sum(bool(re.search(BY_A_DELIMITER, row)) for row in rows)
        spaced = (row.split()[-1:] if delimited else row.split() for row in rows)
        if sum(any(map(is_number, words)) for words in spaced) > delimited:
            return SPACES
    return max(DELIMITERS[::-1], key=lambda delimiter: sum(delimiter in line for line in lines))


def _between_headings(sample: list[str]) -> str:
    """The first line's commonest delimiter, if the next line has as many of it."""
    first, second, *_ = (re.sub(r'"[^"]*"', "", line) for line in [*sample[:2], "", ""])
    delimiter = max(DELIMITERS, key=first.count)
    return delimiter if 0 < first.count(delimiter) <= second.count(delimiter) else ""


def _aligns_with_tabs(sample: list[str]) -> bool:
    """Short names are followed by more tabs: the rows match only if a run counts as one."""
    rows = [line.strip() for line in sample if "\t" in line.strip()]
    runs = {len(re.findall("\t+", row)) for row in rows}
    return len(runs) == 1 < len({row.count("\t") for row in rows})


def _mixes_tabs_and_spaces(lines: list[str], rows: list[str]) -> bool:
    """Every row has as many words as the others, but tabs alone do not set them apart."""
    words = len(rows[-1].split())
    above = [line for line in lines[: lines.index(rows[0])][-1:] if len(line.split()) == words]
    cells = (cell.strip() for row in rows for cell in row.split("\t"))
    shapes = {tuple(map(is_number, row.split())) for row in rows[1:]}
    first = tuple(map(is_number, rows[0].split()))
    return (
        len(shapes) == 1
        and (first == (False,) * words or (first in shapes and ("\t" in rows[0] or all(first))))
        and (
            len({len(re.split(r"\t+", line)) for line in above + rows}) > 1
            or any(" " in c and not is_number(c) and all(map(is_number, c.split())) for c in cells)
        )
    )


def _commas_are_in_numbers(lines: list[str], rows: list[str]) -> bool:
    """As in "1,7  9,4": each row splits at spaces, into words and numbers that hold the commas."""
    spaced = [row.split() for row in rows]
    fitting = sum(
        len(row) > 1 and all(is_number(t) and not t.endswith(",") for t in row if "," in t)
        for row in spaced
    )
    return 2 * fitting > len(rows) and not any(re.search(r"[^\d\s],\S", line) for line in lines)


def _commas_are_in_names(rows: list[str]) -> bool:
    """As in "Height, h (m)  12  15  19", of a table that lies sideways."""
    ends = (row.split()[-3:] for row in rows)
    are_spaced = all(len(end) == 3 and all(map(is_number, end)) for end in ends)
    return are_spaced and not any(re.search(r",(?! [^\W\d])", row) for row in rows)


def _in_blocks(stream: IO[str]) -> Iterator[Iterable[str]]:
    """Lines come far quicker without their ends, which only a quoted cell needs."""
    while (block := stream.read(BLOCK) + stream.readline()) and '"' not in block:
        yield block.removesuffix("\n").split("\n")
    yield StringIO(block)
    yield stream


def _split_delimited(grid: Grid, lines: Iterable[str], first: int) -> bool:
    """Fill the grid, and say whether any cell ran over several lines."""
    reader = csv.reader(lines, delimiter=grid.delimiter, skipinitialspace=True)
    done, ran_over = 0, False
    try:
        while rows := list(islice(reader, CHUNK)):
            numbers: Sequence[int] = range(first + done, first + reader.line_num)
            if len(numbers) > len(rows):
                ran_over, starts = True, [numbers[0]]
                for row in rows[:-1]:
                    starts.append(starts[-1] + 1 + sum(cell.count("\n") for cell in row))
                numbers = starts
                rows = [[cell.replace("\n", " ") for cell in row] for row in rows]
            ran_over |= any("\n" in cell for cell in rows[-1])
            rows[-1] = [cell.replace("\n", " ") for cell in rows[-1]]
            grid.extend(rows, numbers)
            done = reader.line_num
    except csv.Error:
        raise DataError(
            f"A cell that reaches line {reader.line_num} is far too long. Look for a quotation "
            "mark that is never closed."
        ) from None
    return ran_over


def _check_quotes(lines: Iterable[str], delimiter: str) -> None:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    done = 0
    try:
        for _ in reader:
            done = reader.line_num
    except csv.Error:
        raise DataError(
            f"Line {done + 1} opens a quotation mark that is not closed at the end of a cell. "
            "Close it or remove it."
        ) from None


def _split_typed(grid: Grid, lines: Iterator[str], sample: list[str], first: int) -> None:
    """Tables that people type or paste: Markdown, and columns set apart by spaces."""
    split = split_markdown if grid.delimiter == "|" else SpaceSplitter(sample)
    while chunk := list(islice(lines, CHUNK)):
        # A line of dashes and bars is a rule, not a row.
        grid.rules.update(n for n, line in enumerate(chunk, first) if re.fullmatch(RULE, line))
        rows = [[] if n in grid.rules else split(line) for n, line in enumerate(chunk, first)]
        grid.extend(rows, range(first, first + len(rows)))
        first += len(rows)
