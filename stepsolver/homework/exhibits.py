"""The tables of a homework that are not its data, and so stay in its wording."""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import chain, groupby

from stepsolver.homework.labels import labels_at
from stepsolver.homework.tables import RULE
from stepsolver.reading.typed import PHRASES, between_bars

SEPARATORS = ("\t", "|", "  +", " ")  # the first that gives every row its cells is taken


def with_bars(table: str) -> str:
    """As an assignment's wording has a table, or else nothing if its cells cannot be told."""
    lines = [line for line in table.splitlines() if line.strip() and not re.fullmatch(RULE, line)]
    for separator in SEPARATORS:
        rows = [_cells(line, separator) for line in lines]
        width = max(map(len, rows), default=0)
        if separator == "\t":  # tabs show where a cell is empty
            rows = [row + [""] * (width - len(row)) for row in rows]
        if separator == "  +" and any(len(row) < width for row in rows):
            rows = _lined_up(lines)
        if width > 1 and rows[1:] and all(len(row) == width for row in rows):
            cells = ([cell.replace("|", "\\|") for cell in row] for row in rows)
            return "\n".join(f"| {' | '.join(row)} |" for row in cells)
    return ""


def _cells(line: str, separator: str) -> list[str]:
    if separator == "|":
        return between_bars(line)
    return [
        cell.strip() for cell in re.split(separator, line if separator == "\t" else line.strip())
    ]


def _lined_up(lines: list[str]) -> list[list[str]]:
    """Each cell under the one heading that it touches, or else no rows."""
    headings, *_ = rows = [[*PHRASES.finditer(line)] for line in lines]
    under = [
        [[c[0] for c in row if c.start() < h.end() and h.start() < c.end()] for h in headings]
        for row in rows
    ]
    is_clear = all(
        [*chain(*own)] == [cell[0] for cell in row] and max(map(len, own)) == 1
        for row, own in zip(rows, under, strict=True)
    )
    return [["".join(cells) for cells in own] for own in under] if is_clear else []


def of_words(lines: Sequence[str], of_figures: Container[int]) -> Iterator[tuple[range, str]]:
    """The lines of each table that has few figures, such as a key to the variables."""

    def is_a_row(place: int) -> bool:
        line = lines[place]
        has_cells = re.search(r"\S *\t|^\s*\|.*\|\s*$|\S {3,}\S+ {3,}\S", line)
        return bool(has_cells) and place not in of_figures and not any(labels_at(line.strip()))

    for are_rows, run in groupby(range(len(lines)), key=is_a_row):
        first, *rest = run
        span = range(first, first + len(rest) + 1)
        if are_rows and (table := with_bars("\n".join(lines[k] for k in span))):
            yield span, table
