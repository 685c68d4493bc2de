"""Stage 3: cutting the table out of a grid, from among titles, comments and footnotes."""

import re
from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import compress

from stepsolver.errors import DataError
from stepsolver.problem.options import Options
from stepsolver.reading.cells import SPACES, Grid
from stepsolver.reading.expressions import all_in_use
from stepsolver.reading.header import COMMENT, CREDIT, Top, joined_names
from stepsolver.reading.notes import Notes
from stepsolver.reading.numbers import is_number, is_word
from stepsolver.reading.packed import Packed
from stepsolver.reading.separators import mend_separators
from stepsolver.reading.sideways import read_sideways
from stepsolver.reading.table import IDENTIFIER, Field, Table, hidden_doubt, name_fields
from stepsolver.reading.text import SAMPLE
from stepsolver.support.grammar import listing, quoted
from stepsolver.support.option_names import option

COUNTER = re.compile(r"x|t|n|day|week|month|year|time|trial")
SPARE_ROWS = 20  # a table longer than it is wide by more than this is not sideways


def find_table(grid: Grid, options: Options, notes: Notes) -> Table:
    if options.x and options.y:
        _drop_side_work(grid, options, notes)
    _drop_blank_rows(grid)
    if options.header_line and list(grid.lines[:1]) != [options.header_line]:
        raise DataError(f"{option('header', options.header_line)}: there is nothing on that line.")
    if not grid.lines:
        raise DataError("There are no data: the file is empty.")
    if grid.delimiter:
        mend_separators(grid, options, notes)
    turned = None
    if options.wide:
        from stepsolver.reading.groups import read_groups

        turned = read_groups(grid, options, notes)
    may_turn = options.header is None and len(grid.lines) <= len(grid.columns) + SPARE_ROWS
    if turned or (may_turn and (turned := read_sideways(grid, options, notes))):
        if grid.hidden_lines or grid.hidden_columns:
            raise hidden_doubt("The sheet has hidden rows or columns.")
        return turned
    top = Top(grid, options)
    rows, start = top.locate()
    headers: Sequence[str | None] = [None] * len(grid.columns)
    letters, used, width = [""] * len(headers), rows, None
    if rows:
        names, letters, used = joined_names(top, rows, start)
        width = max(grid.widths.get(grid.lines[row], 0) for row in rows)
        if _lacks_a_corner(grid, names, width, start):
            names, letters, width = ["", *names[:-1]], ["", *letters[:-1]], width + 1
        headers = [names[0].removeprefix("# " if grid.delimiter == SPACES else ""), *names[1:]]
    ignored = [row for row in range(start) if row not in used]
    ignored += _comments(grid, start) + _footnotes(grid, start, top.numeric)
    grid.report_ignored(sorted(set(ignored)), notes)
    if not rows and options.header is None:
        notes.notice("No header row was found, so the columns are named by their position.")
    _drop_rows(grid, [*range(start), *ignored])
    if not grid.lines:
        raise DataError("There are no data: the file has a header and no rows.")
    _check_widths(grid, width)
    if grid.hidden_lines and (hidden := sorted(grid.hidden_lines.intersection(grid.lines))):
        raise hidden_doubt(
            f"The sheet has hidden or filtered rows: {listing([*map(str, hidden)])}."
        )
    kept = [i for i, cells in enumerate(grid.columns) if headers[i] or any(cells)]
    fields = name_fields([(headers[i], grid.columns[i]) for i in kept])
    for index, field in zip(kept, fields, strict=True):
        field.letter, field.is_hidden = letters[index].lower(), index in grid.hidden_columns
    return Table(fields, grid.lines, grid.delimiter, grid.decimal_mark)


def _drop_side_work(grid: Grid, options: Options, notes: Notes) -> None:
    """Drop what stands to the right of the named columns, past a column with no heading."""
    rows = (grid.row(index) for index in range(min(len(grid.lines), SAMPLE)))
    for line, row in zip(grid.lines, rows, strict=False):
        if not (places := all_in_use(row, options)):
            continue
        edge = next((k for k in range(max(places), len(row)) if not row[k]), len(row))
        # In text, cells past the last heading may be a row that was split in the wrong place.
        is_laid_out = not grid.delimiter or edge < grid.widths.get(line, 0)
        is_apart = edge < len(row) and not (any(row[edge:]) and any(grid.columns[edge]))
        if is_laid_out and is_apart and any(map(any, grid.columns[edge:])):
            notes.notice(f"The cells to the right of {quoted(row[edge - 1])} were ignored.")
            del grid.columns[edge:]
        return


def _drop_rows(grid: Grid, rows: Sequence[int]) -> None:
    if len(rows) <= SAMPLE:
        for row in sorted(set(rows), reverse=True):
            del grid.lines[row]
            for column in grid.columns:
                del column[row]
        return
    dropped = set(rows)
    keep = [row not in dropped for row in range(len(grid.lines))]
    grid.columns = [Packed(compress(column, keep)) for column in grid.columns]
    grid.lines = array("L", compress(grid.lines, keep))


def _drop_blank_rows(grid: Grid) -> None:
    if all("" in column for column in grid.columns):
        rows = zip(*grid.columns, strict=True) if grid.columns else [()] * len(grid.lines)
        _drop_rows(grid, [index for index, row in enumerate(rows) if not any(row)])


def _comments(grid: Grid, start: int) -> list[int]:
    first = grid.columns[0]
    if not any(mark in block for block in first.blocks for mark in "#/`"):
        return []
    rows = [row for row, cell in enumerate(first) if row >= start and COMMENT.match(cell)]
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
        if not is_word(first) or not (phrase or set_apart):
            break
        if any(is_number(row[column]) for column in numeric) and not re.match(CREDIT, first):
            break
        if grid.columns[row.index(first)].count(first) > 1:
            break
        rows.append(index)
    return rows


def _lacks_a_corner(grid: Grid, names: list[str], width: int, start: int) -> bool:
    """R writes no heading over its row names, which leaves the header one cell short."""
    body = {grid.widths[line] for line in grid.lines[start : start + SAMPLE] if line in grid.widths}
    if body != {width + 1}:
        return False
    first, last = grid.columns[0][start:], grid.columns[width][start:]
    if not any(last) or len(set(first)) < len(first):
        return False
    if grid.delimiter not in (",", SPACES) or not is_number(first[0]):
        return True
    # A decimal comma or a space in a number makes the same shape.
    heading = names[0].lower()
    is_split = (
        any(pattern.fullmatch(heading) for pattern in (COUNTER, IDENTIFIER))
        or all(len(cell) == 1 for cell in last)
        or any(re.match(r"0\d", cell) for cell in last)
    )
    counts = Field("", None, first).counts_rows and not (is_split and grid.delimiter == ",")
    return counts or grid.lines[start] in grid.quoted_starts


def _check_widths(grid: Grid, header_width: int | None) -> None:
    """A row with a cell too many has been split in the wrong place."""
    if not grid.delimiter:
        return
    usual = Counter(grid.widths.get(line, 0) for line in grid.lines[:SAMPLE]).most_common()[0][0]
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
            cause = (
                f"Remove it, give its column a heading, or name the header with {option('header')}."
            )
            if grid.delimiter == ",":
                cause = 'If a number or a label holds a comma, put it in quotes, as in "1,5".'
            raise DataError(
                f"Line {grid.lines[column.index(extra)]} has more cells than the table's {width} "
                f"columns: {quoted(extra)} is left over. {cause}"
            )
