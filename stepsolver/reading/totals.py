"""Setting aside rows of totals and means, which must never become data."""

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import islice

from stepsolver.dataset import folded
from stepsolver.errors import DataError, listing, quoted
from stepsolver.reading.notes import Notes
from stepsolver.reading.numbers import parse
from stepsolver.reading.table import Field, Table

# Words that only ever head a summary, and words that may also be a category or a name.
SURE = re.compile(
    r"\W*(?:(?:grand |sub-?|column |class )?(?:totals?|sums?|means?)|σ|∑|x̄|summe|gesamt|insgesamt"
    r"|mittelwert|totale|totaal|somme|suma|soma|итого|всего|сумма|合計|総計|小計|計|合计|总计"
    r"|平均値?|합계|std?\.? ?dev\.?|standard deviation|standardabweichung|[ée]cart.type|標準偏差"
    r"|variance|varianz|median|points possible)(?: ?\(.*\))?\W*"
)
POSSIBLE = re.compile(
    r"\W*(?:(?:class )?averages?|avg|m|sd|s|se|sem|std|var|min|max|minimum|maximum|highest|lowest"
    r"|range|mode|count|n|all|overall|moyenne|m[eé]dia|promedio|durchschnitt|gemiddelde|среднее"
    r"|평균|.+ (?:total|average|mean)|(?:total|sum|mean|average) .+)\W*"
)
FEWEST_TO_TRUST = 4  # rows above an unlabelled total; with fewer, a match may be chance
MOST_SUBTOTALS = 200
FOOT = 8  # the last rows, where summaries gather


def without_totals(table: Table, notes: Notes) -> Table:
    labelled, count = _labelled(table), len(table.lines)
    summaries: set[int] = set()
    for row, field in sorted(labelled.items())[-MOST_SUBTOTALS:]:
        word, is_lone = folded(field.cells[row]), field.counts[field.cells[row]] == 1
        at_an_end = row == 0 or all(below in labelled for below in range(row, count))
        if (
            is_lone
            and at_an_end
            and (SURE.fullmatch(word) or field.is_numeric or row - 1 in summaries)
        ):
            summaries.add(row)
        elif is_lone or "total" in word:
            since = max((earlier for earlier in summaries if earlier < row), default=-1) + 1
            spans = ([r for r in range(start, row) if r not in summaries] for start in {0, since})
            # One short word and one matching number may be chance, unless they end the table.
            is_telling = len(word) > 2 or (at_an_end and len(_measured(table, row)) > 1)
            if is_telling and any(_summarises(table, row, span) for span in spans):
                summaries.add(row)
    foot = range(max(FEWEST_TO_TRUST - 1, count - FOOT), count)
    if not summaries:
        summaries = {*islice((row for row in foot if _is_unlabelled_summary(table, row)), 1)}
    for row in foot:
        if (
            row - 1 in summaries
            and row not in summaries
            and _goes_with_summaries(table, row, labelled)
        ):
            summaries.add(row)
    if summaries:
        lines = listing([str(table.lines[row]) for row in sorted(summaries)])
        several = len(summaries) > 1
        notes.remark(
            f"{table.line_word}{'s' * several} {lines} of the file "
            f"{'are summaries' if several else 'is a summary'} of the rows, and not data."
        )
    return table.without(summaries)


def _labels(table: Table, row: int) -> list[tuple[Field, str]]:
    measured = _measured(table, row)
    return [(f, f.cells[row]) for f in table.fields if f not in measured and f.cells[row]]


def _goes_with_summaries(table: Table, row: int, labelled: dict[int, Field]) -> bool:
    """Whether a row just below a summary is another, or else the start of a further category."""
    labels = _labels(table, row)
    if any(field.counts[label] > 1 for field, label in labels):
        return False
    if labels and row not in labelled:
        raise DataError(
            f"{table.line_word} {table.lines[row]}, {quoted(labels[0][1])}, comes after a summary "
            "of the rows. If it is one too, delete it; if it is data, move it above the summary."
        )
    return True


def _labelled(table: Table) -> dict[int, Field]:
    found: dict[int, Field] = {}
    for field in table.fields:
        # In a column of thousands of names, only the ends can hold a summary worth the search.
        few = len(field.odd) <= 5000
        cells = field.odd if few else {*field.cells[:5], *field.cells[-20:]} & field.odd.keys()
        labels = {c for c in cells if SURE.fullmatch(folded(c)) or POSSIBLE.fullmatch(folded(c))}
        for row in table.rows_holding(field, labels):
            found.setdefault(row, field)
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


def _is_unlabelled_summary(table: Table, row: int) -> bool:
    """A row of totals or means that no known word announces."""
    lines, measured, labels = table.lines, _measured(table, row), _labels(table, row)
    if labels and (len(measured) < 2 or any(field.counts[label] > 1 for field, label in labels)):
        return False
    lacks_label = not labels and any(f not in measured and 2 * f.filled > row for f in table.fields)
    stands_apart = lacks_label or lines[row] - lines[row - 1] > lines[1] - lines[0]
    if not stands_apart and row < len(lines) - 2:
        return False
    longer = any(
        _places(f.cells[row]) > max(map(_places, f.cells[: min(row, 1000)])) for f in measured
    )
    if (stands_apart or (longer and len(measured) > 1)) and _summarises(
        table, row, range(row), [True]
    ):
        return True
    if not _summarises(table, row, range(row), [False]):
        return False
    if row == len(lines) - 2 and not stands_apart:
        return _summarises(table, row + 1, range(row), [True])
    if row < FEWEST_TO_TRUST and not stands_apart:
        raise DataError(
            f"{table.line_word} {lines[row]} is the sum of the rows above it. If it is a total, "
            'delete it or label it "Total"; if it is data, move it up a line.'
        )
    return True


def _places(cell: str) -> int:
    return len(re.split(r"[.,]", cell)[-1]) if re.search(r"[.,]", cell) else 0
