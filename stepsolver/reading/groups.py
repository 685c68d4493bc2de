"""With `wide`, a table that has a row for each group: its label, and then its scores.

A column for each group looks the same if its rows are labelled. The header tells them apart: there
each column has a name of its own, and here one heading spans the scores, or none does.
"""

import re
from itertools import pairwise

from stepsolver.errors import DataError, Doubt
from stepsolver.problem.dataset import folded, without_units
from stepsolver.problem.options import Options
from stepsolver.reading.cells import SPACES, Grid
from stepsolver.reading.header import COMMENT, CREDIT, TITLE, UNIT, YEAR, Row, header_doubt
from stepsolver.reading.notes import Notes
from stepsolver.reading.numbers import is_gap, is_number, is_word, roughly
from stepsolver.reading.sideways import with_names_apart
from stepsolver.reading.summaries import ANY_TOTAL, is_summary_label
from stepsolver.reading.table import IDENTIFIER, Table, name_fields
from stepsolver.reading.text import SAMPLE, clean
from stepsolver.support.grammar import quoted

NUMBERED = r"(.*?)[ _.#]*(\d+|\b[ivx]+|\b[a-z])"  # as in "Rep 1", "II" or "Brand A"
REPEATS = r"rep(licat(e|ion)|eat|etition)?|obs(ervation)?"
MAYBE_REPEATS = r"|y|trial|run|sample|test|measurement|reading|plot|block"
BRACKETED = r"[(\[].*?[)\]]"


def read_groups(grid: Grid, options: Options, notes: Notes) -> Table | None:
    """A column for each group, or None if the table does not have a row for each."""
    if len(grid.lines) > SAMPLE:
        return None
    columns = [list(column) for column in grid.columns if any(column)]
    rows = [list(row) for row in zip(*columns, strict=True)]
    below = range(1 if options.header_line else 0, len(rows))
    if len(body := [k for k in below if _is_a_group(rows[k])]) < 2:
        return None
    if options.header is None and _has_figures_for_names(grid, rows, body, options):
        del body[0]
    last = body[-1] - bool(re.search(ANY_TOTAL, folded(rows[body[-1]][0])))
    if len(kept := [k for k in range(body[0], last + 1) if not rows[k][0].startswith("# ")]) < 2:
        return None
    above = [k for k in range(body[0]) if any(c and not re.fullmatch(UNIT, c) for c in rows[k])]
    head = above[-1] if above and options.header != "none" else None
    layout = _Layout(grid, rows, head, kept)
    if not layout.has_a_row_for_each(options):
        return None
    for index, label in zip(kept, layout.labels, strict=True):
        if not label or layout.labels.count(label) > 1:
            raise DataError(
                f"Line {grid.lines[index]} has no label of its own. Put each group on one line, "
                "with its label first."
            )
    grid.report_ignored([k for k in range(len(rows)) if k != head and k not in kept], notes)
    notes.notice("The table was read sideways, with a row for each group.")
    fields = name_fields(list(zip(layout.labels, layout.scores, strict=True)))
    entries = range(1, len(layout.scores[0]) + 1)
    return Table(fields, entries, grid.delimiter, grid.decimal_mark, "Entry", are_groups=True)


def _is_a_group(row: Row) -> bool:
    cells = [cell for cell in row[1:] if not is_gap(cell)]
    is_note = re.match(CREDIT, row[0]) or (re.match(TITLE, row[0]) and len(cells) == 1)
    is_comment = COMMENT.match(row[0])
    return 2 * sum(map(is_number, cells)) >= len(cells) > 0 and not (is_note or is_comment)


def _counts(cells: Row) -> bool:
    return len(cells) > 1 and cells == [str(k) for k in range(1, len(cells) + 1)]


def _has_figures_for_names(grid: Grid, rows: list[Row], body: list[int], options: Options) -> bool:
    """Whether the first row of figures is a header, as "Technique 1 2 3 4" is."""
    (label, *cells), labels = rows[body[0]], [rows[k][0] for k in body[1:]]
    figures, is_unlike = list(filter(is_number, cells)), all(map(is_number, labels))
    if is_number(label):  # unless it only numbers the scores, and so is one cell short
        return _counts([label, *figures]) and len(figures) + 1 == sum(map(bool, rows[body[1]][1:]))
    if not label or (is_unlike and (_counts(figures) or len(options.x) != 1)):
        return True
    if len(options.x) > 1:
        return set(options.x) <= set(cells)
    is_a_heading = is_unlike or IDENTIFIER.fullmatch(folded(label))
    are_headings = _counts(figures) or all(map(YEAR.fullmatch, figures))
    if is_a_heading or are_headings or (len(label) > 1 and _are_levels(figures)):
        raise header_doubt(grid, body[0])
    return False


def _are_levels(labels: Row) -> bool:
    """Numbers that were chosen, as doses are: they rise in even steps, or are all round."""
    if len(labels) < 3 or not all(map(is_number, labels)):
        return False
    steps = {round(b - a, 9) for a, b in pairwise(map(roughly, labels))}
    return min(steps) > 0 and (len(steps) == 1 or all(roughly(each) % 5 == 0 for each in labels))


class _Layout:
    """The labels, the scores beside them, and the line above them if there is one."""

    def __init__(self, grid: Grid, rows: list[Row], head: int | None, kept: list[int]) -> None:
        self.grid, self.head, self.line = grid, head, grid.lines[kept[0]]
        self.header = [] if head is None else rows[head]
        self.names = list(filter(None, self.header))
        body = [rows[index] for index in kept]
        stem, *others = {row[0].partition(" ")[0] for row in body}
        if grid.delimiter == SPACES and is_word(stem) and not others:  # "Diet 1" was split in two
            body = [[f"{stem} {row[1]}", *row[2:], ""] if row[0] == stem else row for row in body]
        body = with_names_apart(body, self.line)
        self.labels = [clean(row[0]).rstrip(":= ") for row in body]
        self.scores = [row[1:] for row in body]
        self.width = sum(map(any, zip(*self.scores, strict=True)))

    @property
    def are_plain(self) -> bool:
        """Whether the labels cannot be scores. A first row of 1, 2, 3 may be a header."""
        is_counted = _counts(self.labels) and not _counts([self.labels[0], *self.scores[0]])
        return is_word(self.labels[0]) or is_counted

    def has_a_row_for_each(self, options: Options) -> bool:
        corner = self.header[0] if self.header else ""
        if len(options.x) == 1:
            first_column = ("1", folded(corner), *without_units(corner).split()[:1])
            return self.width > 1 and folded(options.x[0]) in first_column
        if options.x:  # they may choose among the groups
            names = {*map(folded, self.labels), *map(without_units, self.labels)}
            is_by_place = not self.header and all(map(str.isdecimal, options.x))
            return is_word(self.labels[0]) and (is_by_place or names >= {*map(folded, options.x)})
        if self.width < 2 or len(set(self.labels)) < len(self.labels) or not all(self.labels):
            return False
        if not (self.are_plain or _are_levels(self.labels) or self._has_a_loose_unit()):
            return False
        if self.header:
            return self._by_the_header()
        if not self.are_plain and options.header is None:
            raise self._doubt()
        return self.are_plain

    def _has_a_loose_unit(self) -> bool:
        """As when "Strength (psi)" has been split into two names."""
        return any(re.fullmatch(BRACKETED, name) for name in self.names)

    def _by_the_header(self) -> bool:
        if self._spans_the_scores():
            if self.are_plain or _are_levels(self.labels):
                return True
            raise self._doubt()
        if len(self.names) < self.width or self._has_a_loose_unit():
            raise self._doubt()
        if IDENTIFIER.fullmatch(folded(self.header[0])):
            return False
        numbered = [re.fullmatch(NUMBERED, folded(name)) for name in self.names[-self.width :]]
        if len({match and match[1] for match in numbered}) == 1 and (first := numbered[0]):
            if first[2] in ("1", "i") and re.fullmatch(MAYBE_REPEATS, first[1]):
                raise self._doubt()
            return bool(re.fullmatch(REPEATS, first[1]))
        # Between spaces, the words of one heading may be as many as the columns by chance.
        has_each = self.grid.delimiter != SPACES and len(self.names) > self.width
        is_quoted = self.line in self.grid.quoted_starts  # as R writes it, with no corner
        if (has_each and not _counts(list(filter(is_number, self.names)))) or is_quoted:
            return False
        raise self._doubt()

    def _spans_the_scores(self) -> bool:
        words = re.sub(BRACKETED, "", " ".join(self.names)).split()
        if len(self.names) == 1:
            return len(words) < self.width or self._is_a_title(words)
        if self.grid.delimiter == SPACES:
            return len(words) < self.width
        over_scores = [name for name in self.header[1:] if name and not is_summary_label(name)]
        return len(over_scores) == 1 and len(self.names) < self.width

    def _is_a_title(self, words: Row) -> bool:
        """Whether a line that is not split cannot be a name for each column."""
        lengths = [sum(map(bool, scores)) for scores in self.scores]
        is_ragged = lengths != sorted(lengths, reverse=True)  # columns only run out at the foot
        is_too_long = self.grid.delimiter != SPACES and len(words) > self.width + 1
        # Names start with capitals, or repeat a word, as in "Brand A Brand B".
        is_prose = any(map(str.islower, words)) and len(set(words)) == len(words)
        return bool(re.match(TITLE, self.names[0])) or (is_prose and (is_ragged or is_too_long))

    def _doubt(self) -> Doubt:
        problem = f"From line {self.line}, each row could be a group with its label first."
        by_rows = ("each row is a group", {"x": ["1"]})
        if self.head is None:
            return Doubt(
                problem,
                by_rows,
                (f"each column is, and line {self.line} names them", {"header": str(self.line)}),
                ("each column is, with no header", {"header": "none"}),
            )
        problem += (
            f" Line {self.grid.lines[self.head]}, {quoted(self.grid.text(self.head))}, does not "
            "plainly name a group over each column."
        )
        names = self.names[1:] if self.are_plain or is_number(self.names[-1]) else self.names
        if len(self.names) <= self.width or self._has_a_loose_unit():
            way_out = "If it should, give every column a heading, with commas between them."
            return Doubt(f"{problem} {way_out}", by_rows)
        line = str(self.grid.lines[self.head])
        return Doubt(problem, by_rows, ("each column is", {"header": line, "x": names}))
