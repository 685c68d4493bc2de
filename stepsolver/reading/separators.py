"""Rows whose values are set apart otherwise than the table's, as when they were typed in later.

Such a row must never pass for a title or a footnote. It is split again if only one reading fits
the table's columns, and otherwise the reader stops.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import compress, count
from operator import not_

from stepsolver.errors import DataError
from stepsolver.problem.dataset import folded
from stepsolver.problem.options import Options
from stepsolver.reading.cells import SPACES, Grid
from stepsolver.reading.header import COMMENT, CREDIT, TITLE, Row, fits
from stepsolver.reading.notes import Notes
from stepsolver.reading.numbers import is_gap, is_number
from stepsolver.reading.text import SAMPLE
from stepsolver.reading.typed import join_words
from stepsolver.support.grammar import listing, quoted
from stepsolver.support.option_names import option

NAMES = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", SPACES: "spaces"}
MARK = r"[\t;|]|,(?!\d)|,(?<!\d,)"  # a separator that cannot be part of a number
BETWEEN_WORDS = rf"(?:\s|{MARK})+"
BETWEEN_TOKENS = r"[\s;|,]+"  # even inside a number
SEPARATORS = (r"\t+", r"\|", ";", ",", r"\s{2,}", BETWEEN_WORDS)


def mend_separators(grid: Grid, options: Options, notes: Notes) -> None:
    rows = (_trimmed(grid.row(index)) for index in range(min(len(grid.lines), SAMPLE)))
    sound = {index: row for index, row in enumerate(rows) if _is_sound(row, grid.delimiter)}
    if not sound:
        return
    width = Counter(map(len, reversed(sound.values()))).most_common()[0][0]
    if not (suspects := [*_suspects(grid, width)]):
        return
    body = _Body([row for row in sound.values() if len(row) == width], grid.delimiter)
    odd = {
        index: text
        for index, row in suspects
        if (text := body.text_of(row, is_lone=grid.widths.get(grid.lines[index]) == 1))
    }
    strays = {index: text for index, text in odd.items() if body.resembles(text)}
    if options.header_line:
        strays.pop(0, None)
    top = min(sound)
    while top - 1 in strays or (top and COMMENT.match(grid.columns[0][top - 1])):
        top -= 1
    mended = []
    for index, text in strays.items():
        row = body.only_reading(text)
        if row and index >= top:
            grid.set_row(index, row)
            mended.append(str(grid.lines[index]))
        elif index >= top or (row and body.is_near(row)):  # above the header, it may be a title
            way_out = "delete it" if index >= top else f"name the header with {option('header')}"
            raise DataError(
                f"Line {grid.lines[index]} looks like a row of data, but is not split into the "
                f"table's {body.width} columns by {NAMES.get(grid.delimiter, grid.delimiter)}: "
                f"{quoted(text)}. Separate its values as the other lines do or, if it is a note, "
                f"{way_out}."
            )
    if top in strays and top - 1 in odd:  # the header is typed like the row below it
        for pattern in SEPARATORS:
            names = _split(odd[top - 1], pattern)
            if len(names) == len(_split(strays[top], pattern)) == body.width:
                grid.set_row(top - 1, names)
                break
    if mended:
        notes.notice(
            f"The values on {'lines' if mended[1:] else 'line'} {listing(mended)} are not "
            "separated like the others, but fit the columns, and were read as data."
        )


def _trimmed(row: Row) -> Row:
    return row[: max((place for place, cell in enumerate(row, 1) if cell), default=0)]


def _is_sound(row: Row, delimiter: str) -> bool:
    """Whether it is a row of data that the table's own separator has split."""
    if delimiter == SPACES and any(re.search(r"[;|]|,$", cell) for cell in row):
        return False
    return len(row) > 1 and any(map(is_number, row)) and not COMMENT.match(row[0])


def _suspects(grid: Grid, width: int) -> Iterator[tuple[int, Row]]:
    """Rows that may hold another separator. A clean file is cleared without a look at its rows."""
    is_spaced, last = grid.delimiter == SPACES, grid.columns[width - 1]
    marks = ",;|" if is_spaced else ",;|\t "
    marked = [b for column in grid.columns for b in column.blocks if any(m in b for m in marks)]
    indexes: set[int] = set()
    if any(digit in block for block in marked for digit in "0123456789") and "" in last:
        indexes.update(compress(count(), map(not_, last)))
    if is_spaced and any(re.search(MARK, block) for block in marked):
        for column in grid.columns:
            indexes.update(compress(count(), map(re.compile(MARK).search, column)))
    for index in sorted(indexes):
        if any(mark in cell for cell in grid.row(index) for mark in marks):
            yield index, _trimmed(grid.row(index))


def _split(text: str, pattern: str) -> Row:
    return [cell.strip().strip('"') for cell in re.split(pattern, text.strip("| "))]


def _is_figure(cell: str) -> bool:
    return is_number(cell) and not cell.endswith(",")


def _outline(cell: str) -> str:
    """The same for "3 May" as for "12 June"."""
    return re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", cell))


class _Body:
    """What the table's rows of data are like."""

    def __init__(self, rows: list[Row], delimiter: str) -> None:
        self.delimiter, self.rows, self.width = delimiter, rows, len(rows[0])
        self.figures = {  # of each column of numbers
            place: figures
            for place, cells in enumerate(zip(*self.rows, strict=True))
            if 2 * len(figures := list(filter(is_number, cells))) > len(cells)
        }
        labels = [self._labels(row) for row in self.rows]
        self.labels = {folded(label) for own in labels for label in own}
        self.most_words = max(len(" ".join(own).split()) for own in labels)
        self.outlines = {(k, _outline(cell)) for row in self.rows for k, cell in enumerate(row)}

    def _labels(self, row: Row) -> Row:
        return [cell for place, cell in enumerate(row) if place not in self.figures]

    def _has_its_numbers(self, row: Row) -> bool:
        cells = [cell for place, cell in enumerate(row) if place in self.figures]
        return any(map(_is_figure, cells)) and all(_is_figure(c) or is_gap(c) for c in cells)

    def text_of(self, row: Row, is_lone: bool) -> str:
        """The line as it was typed. Nothing, if it is only a comment or a row with gaps."""
        is_lone |= self.delimiter == SPACES and sum(map(bool, row)) == 1
        is_split = self._has_its_numbers(row) and not is_lone and len(row) <= self.width
        is_usual = all((k, _outline(cell)) in self.outlines for k, cell in enumerate(row) if cell)
        if is_split or is_usual or COMMENT.match(row[0]):
            return ""
        return self.delimiter.join(row).strip()

    def _readings(self, text: str) -> list[Row]:
        splits = [_split(text, pattern) for pattern in SEPARATORS]
        splits.append(join_words(splits[-1]))
        return [
            row
            for row in splits
            if len(row) == self.width
            and self._has_its_numbers(row)
            and not any(re.search(r"[\t;|]|^,|,$", cell) for cell in row)
        ]

    def is_near(self, row: Row) -> bool:
        return all(fits(row[k], column) for k, column in self.figures.items() if is_number(row[k]))

    def only_reading(self, text: str) -> Row | None:
        """The row, if it can be neither another row, nor one number, nor a note."""
        readings = self._readings(text)
        if len(set(map(tuple, readings))) != 1 or is_number(text):
            return None
        row = readings[0]
        is_sure = (
            self.labels.issuperset(map(folded, self._labels(row)))
            or row == _split(text, r"[\t;|]")
            or (len(self.figures) > 1 and self.is_near(row))
        )
        return row if is_sure else None

    def resembles(self, text: str) -> bool:
        """Whether it has figures as a row has, and hardly more words."""
        cells = [text] if self.delimiter == SPACES else text.split(self.delimiter)
        parts = (_split(cell, BETWEEN_TOKENS) for cell in cells)
        if not any(own[1:] and any(map(is_number, own)) for own in parts):
            return False  # no cell holds a number that could be split from it
        tokens = _split(text, BETWEEN_TOKENS)
        is_our_word = any(label.startswith(folded(tokens[0])) for label in self.labels)
        if re.match(CREDIT, text) or (re.match(TITLE, text) and not is_our_word):
            return False
        if self.only_reading(text):
            return True
        figures = [token for token in tokens if is_number(token) or token[:1].isdigit()]
        words = [token for token in tokens if token not in figures and not is_gap(token)]
        if len(figures) > 1:
            return len(words) <= self.most_words + bool(self.most_words and self._readings(text))
        is_near = any(fits(f, column) for f in figures for column in self.figures.values())
        return is_near and 0 < len(words) <= self.most_words and not re.search("[:=]", text)
