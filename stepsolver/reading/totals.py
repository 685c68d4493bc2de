"""Setting aside rows of totals and means, which must never become data."""

import re
from collections.abc import Sequence
from decimal import Decimal

from stepsolver.dataset import folded
from stepsolver.errors import DataError, listing
from stepsolver.reading.notes import Notes
from stepsolver.reading.numbers import parse
from stepsolver.reading.table import Field, Table

# Words that only ever head a summary, and words that may also be a category or a name.
SURE = re.compile(
    r"\W*(?:(?:grand |sub-?|column |class )?(?:totals?|sums?|means?)|σ|∑|summe|gesamt|insgesamt"
    r"|mittelwert|totale|totaal|somme|suma|soma|итого|всего|сумма|合計|総計|小計|計|合计|总计|平均値?|합계"
    r"|std\.? ?dev\.?|standard deviation|variance|median)(?: ?\(.*\))?\W*"
)
POSSIBLE = re.compile(
    r"\W*(?:(?:class )?averages?|avg|sd|stdev|std|min|max|minimum|maximum|count|n|all"
    r"|overall|moyenne|media|promedio|durchschnitt|среднее|평균"
    r"|.+ (?:total|average|mean)|(?:total|sum|mean|average) .+)\W*"
)
FEWEST_TO_TRUST = 4  # rows above an unlabelled total; with fewer, a match may be chance
MOST_SUBTOTALS = 200


def without_totals(table: Table, notes: Notes) -> Table:
    summaries: set[int] = set()
    labelled = _labelled(table)
    for row, (field, label) in sorted(labelled.items())[-MOST_SUBTOTALS:]:
        word = folded(label)
        is_lone = field.odd[label] == 1
        among_summaries = all(below in labelled for below in range(row, len(table.lines)))
        follows = row - 1 in summaries and among_summaries
        if is_lone and (SURE.fullmatch(word) or follows or (field.is_numeric and among_summaries)):
            summaries.add(row)
        elif is_lone or "total" in word:
            since = max((earlier for earlier in summaries if earlier < row), default=-1) + 1
            spans = ([r for r in range(start, row) if r not in summaries] for start in {0, since})
            if any(_summarises(table, row, span) for span in spans):
                summaries.add(row)
    if not summaries:
        summaries = _unlabelled(table)
    if summaries:
        lines = listing([str(table.lines[row]) for row in sorted(summaries)])
        several = len(summaries) > 1
        notes.remark(
            f"{table.line_word}{'s' * several} {lines} of the file "
            f"{'are summaries' if several else 'is a summary'} of the rows, and not data."
        )
    return table.without(summaries)


def _labelled(table: Table) -> dict[int, tuple[Field, str]]:
    found: dict[int, tuple[Field, str]] = {}
    for field in table.fields:
        # In a column of thousands of names, only the ends can hold a summary worth the search.
        few = len(field.odd) <= 5000
        cells = field.odd if few else {*field.cells[:5], *field.cells[-20:]} & field.odd.keys()
        labels = {c for c in cells if SURE.fullmatch(folded(c)) or POSSIBLE.fullmatch(folded(c))}
        for row in table.rows_holding(field, labels):
            found.setdefault(row, (field, field.cells[row]))
    return found


def _value(cell: str, mark: str) -> Decimal | None:
    written = parse(cell)
    if written is None or len(cell.lower().partition("e")[2]) > 4:
        return None
    return Decimal(written.readings.get(mark) or next(iter(written.readings.values())))


def _is_summary(cell: str, above: Sequence[str], mean: bool) -> bool:
    """Whether the cell is the total or the mean of those above, to the digits it shows."""
    for mark in ".,":
        value = _value(cell, mark)
        if value is None or (not mean and not _could_be_total(value, above, mark)):
            continue
        values = [number for text in above if (number := _value(text, mark)) is not None]
        if len(values) > 1:
            expected = sum(values, Decimal(0)) / (len(values) if mean else 1)
            unit = Decimal(1).scaleb(int(value.as_tuple().exponent))
            if abs(expected - value) <= (unit / 2 if mean else 0) + abs(value) / 10**13:
                return True
    return False


def _could_be_total(value: Decimal, above: Sequence[str], mark: str) -> bool:
    """A quick test that spares adding up a long column: its total lies outside its values."""
    if len(above) <= 1000:
        return True
    sample = [number for text in above[:1000] if (number := _value(text, mark)) is not None]
    return abs(value) > 2 * max(map(abs, sample), default=0)


def _measured(table: Table, row: int) -> list[Field]:
    return [
        f
        for f in table.fields
        if f.is_numeric and not f.has_identifier_header and parse(f.cells[row])
    ]


def _summarises(
    table: Table, row: int, above: Sequence[int], kinds: Sequence[bool] = (False, True)
) -> bool:
    def column(field: Field) -> list[str]:
        return (
            field.cells[above.start : above.stop]
            if isinstance(above, range)
            else [field.cells[r] for r in above]
        )

    fields = _measured(table, row)
    return bool(fields) and any(
        all(_is_summary(f.cells[row], column(f), mean) for f in fields) for mean in kinds
    )


def _unlabelled(table: Table) -> set[int]:
    """A last row of totals or means with no label, or a row of each."""
    last = len(table.lines) - 1
    for row in (last - 1, last):
        if row < FEWEST_TO_TRUST - 1:
            continue
        measured = _measured(table, row)
        others = [
            field for field in table.fields if field not in measured and 2 * field.filled > row
        ]
        if any(field.cells[row] for field in others):
            continue
        stands_apart = (
            bool(others)
            or table.lines[row] - table.lines[row - 1] > table.lines[1] - table.lines[0]
        )
        longer = any(
            _places(f.cells[row]) > max(map(_places, f.cells[: min(row, 1000)])) for f in measured
        )
        if row < last:
            if _summarises(table, row, range(row), [False]) and _summarises(
                table, last, range(row), [True]
            ):
                return {row, last}
        elif (stands_apart or (longer and len(measured) > 1)) and _summarises(
            table, row, range(row), [True]
        ):
            return {row}
        elif _summarises(table, row, range(row), [False]):
            if row >= FEWEST_TO_TRUST or stands_apart:
                return {row}
            raise DataError(
                f"{table.line_word} {table.lines[row]} is the sum of the rows above it. If it is a "
                'total, delete it or label it "Total"; if it is data, move it up a line.'
            )
    return set()


def _places(cell: str) -> int:
    return len(re.split(r"[.,]", cell)[-1]) if re.search(r"[.,]", cell) else 0
