"""Which rows are worked with: not summaries, omitted rows or gaps, and some more than once."""

from msgspec.structs import replace

from stepsolver import limits
from stepsolver.errors import DataError, Doubt
from stepsolver.locale.language import column_called, listed, translated
from stepsolver.problem.options import Options
from stepsolver.reading.cells import TOO_MANY_ROWS
from stepsolver.reading.expressions import all_in_use
from stepsolver.reading.notes import Notes
from stepsolver.reading.numbers import is_gap, is_number, value_of
from stepsolver.reading.roles import Roles
from stepsolver.reading.summaries import Verdict, find_summaries
from stepsolver.reading.table import Field, Table
from stepsolver.reading.text import clean
from stepsolver.support.grammar import listing, quoted
from stepsolver.support.option_names import option


def without_summaries(table: Table, options: Options, notes: Notes) -> Table:
    """Every row has a number, so that `keep` and `omit` can settle one that is doubtful."""
    table = replace(table, numbers=range(1, len(table.lines) + 1))
    if not options.wide:
        check_omitted(table, options)
    kept = () if options.wide else {number - 1 for number in options.keep}
    named = all_in_use([field.name for field in table.fields], options)
    found = find_summaries(table, kept, table.fields[max(named) + 1 :] if named else [])
    summaries = [row for row, verdict in found.items() if verdict is Verdict.SUMMARY]
    if summaries:
        said = translated("Line {lines} of the file is a summary of the rows, and not data.")
        if summaries[1:]:
            said = translated("Lines {lines} of the file are summaries of the rows, and not data.")
        notes.set_aside(said.format(lines=listed([str(table.lines[row]) for row in summaries])))
    doubts = {}
    for row in found.keys() - summaries:
        text = ", ".join(field.cells[row] for field in table.fields)
        doubts[table.lines[row]] = f"{quoted(text)}, {found[row].value}"
    return replace(table.without(summaries), doubts=doubts)


def check_omitted(table: Table, options: Options) -> None:
    last = len(table.lines)
    if wrong := [number for number in options.omit if not 1 <= number <= last]:
        raise DataError(
            f"{option('omit', wrong[:1])}: the data's rows are numbered from 1 to {last}."
        )


def without_doubts(table: Table, options: Options) -> Table:
    """Ask about the rows that may be summaries. Any that is omitted must not sway the roles."""
    if not table.doubts:
        return table
    rows = [row for row, line in enumerate(table.lines) if line in table.doubts]
    settled = {*options.omit, *options.keep}
    if unsettled := [row for row in rows if table.numbers[row] not in settled]:
        first, *others = dict.fromkeys(table.lines[row] for row in unsettled)
        numbers = [table.numbers[row] for row in unsettled]
        also = f" The same doubt holds for line {listing([*map(str, others)])}." if others else ""
        raise Doubt(
            f"{table.line_word} {first}, {table.doubts[first]}.{also}",
            ("it is data", {"keep": numbers}),
            ("it is a summary", {"omit": numbers}),
        )
    return table.without([row for row in rows if table.numbers[row] in options.omit])


def repeated(table: Table, mark: str, notes: Notes) -> Table:
    """Each row as many times as the last column says."""
    *fields, weights = table.fields
    counts = {}
    for cell in weights.counts:
        count = value_of(cell, mark, "") if is_number(cell) else -1
        if count < 0 or count != int(count):
            raise DataError(
                f"{table.place(weights, cell)}: {quoted(cell)} is not a whole number of rows."
            )
        counts[cell] = int(count)
    times = [counts[cell] for cell in weights.cells]
    if sum(times) > limits.ROWS:
        raise DataError(TOO_MANY_ROWS)
    rows = [row for row, count in enumerate(times) for _ in range(count)]
    said = translated("Each row is repeated as many times as {name} says.")
    notes.set_aside(said.format(name=weights.name))
    return replace(
        table,
        fields=[replace(field, cells=[field.cells[row] for row in rows]) for field in fields],
        lines=[table.lines[row] for row in rows],
        numbers=[table.numbers[row] for row in rows],
    )


def rows_to_drop(
    table: Table, in_use: list[Field], roles: Roles, options: Options, notes: Notes
) -> set[int]:
    """The rows that were omitted, and those with a gap in a column that is in use."""
    omitted, dropped = set(options.omit), set()
    if omitted:
        dropped = {row for row, number in enumerate(table.numbers) if number in omitted}
        notes.remark(_left_out(sorted(omitted)))
    for field in in_use:
        # Among labels, NA could be a category: that is for the user to say.
        marks_are_gaps = field.is_numeric and not (
            options.exact_labels and field in roles.categorical
        )
        gaps = {cell for cell in field.odd if not clean(cell) or (marks_are_gaps and is_gap(cell))}
        if rows := [row for row in field.rows_holding(gaps) if row not in dropped]:
            numbers = [table.numbers[row] for row in rows]
            notes.remark(_left_out(numbers, field.name))
            dropped.update(rows)
    return dropped


def _left_out(rows: list[int], missing: str | None = None) -> str:
    said = {
        (False, False): translated("Row {rows} is left out, as asked."),
        (True, False): translated("Rows {rows} are left out, as asked."),
        (False, True): translated("Row {rows} is left out, because {name} is missing."),
        (True, True): translated("Rows {rows} are left out, because {name} is missing."),
    }[len(rows) > 1, missing is not None]
    return said.format(rows=listed(list(map(str, rows))), name=column_called(missing or ""))
