"""Tables of the data's rows: which rows are shown, and each column's shared places."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from decimal import Decimal

from stepsolver.document.blocks import Block, Paragraph, Table, Text
from stepsolver.document.draft import Phrase, RowTable, paragraph, phrase
from stepsolver.document.maths import DOTS, HEAD, LONGEST, TAIL, Summed, lay_out, numeral
from stepsolver.engine.ledger import Column, RowByRow
from stepsolver.engine.numbers import ZERO, NoValue, Number
from stepsolver.engine.rounding import (
    HUGE,
    VERBATIM_DIGITS,
    Precision,
    Rough,
    in_full,
    magnitude,
    places_of,
    round_to,
)
from stepsolver.locale.language import noted, translated
from stepsolver.problem.dataset import Item
from stepsolver.support.option_names import option

MOST_FLAGGED = 20
ROUNDED_CELLS = noted(
    "The cells are rounded, and each total comes from the unrounded values, so adding a column as "
    "printed can miss its total in the last digit."
)


def row_table(
    table: RowTable, precision: Precision, all_rows: bool, text: Callable[[Phrase], Text]
) -> list[Block]:
    count = len(table.numbers)
    rows: Sequence[int] = range(count)
    if count > LONGEST and not (all_rows or table.complete):
        rows = sorted({*rows[:HEAD], *rows[-TAIL:], *table.flagged[:MOST_FLAGGED]})
    head: list[Text] = [text(phrase("Row"))]
    columns: list[list[Text]] = [[_cell(Decimal(table.numbers[row])) for row in rows]]
    totals: list[Text] = [((Summed(()),),)]
    adds_up, drifted = True, _drifted(table) if precision.by_hand else set()
    for column in table.columns:
        cells: list[Text]
        total: Text = ()
        if isinstance(column, Item):
            cells = [(column.categories[column.codes[row]],) for row in rows]
        elif table.blank and not column.is_given:
            cells = [()] * len(rows)
        elif not column.defined:
            cells = [("undefined",)] * len(rows)
        elif isinstance(column, RowByRow):
            cells = _row_by_row(column, rows, precision)
        else:
            figures, sum_figure = _figures(column, rows, drifted, table.totals, precision)
            cells = list(map(_cell, figures))
            if sum_figure is not None and not table.blank:
                total = _cell(sum_figure)
                adds_up &= sum(map(Number.of, figures), ZERO) == Number.of(sum_figure)
        head.append((column.name,) if isinstance(column, Item) else (lay_out(column),))
        columns.append(cells)
        totals.append(total)

    head[1:] = [text(heading) for heading in table.headings] or head[1:]
    numeric = [True, *(isinstance(column, Column) for column in table.columns)]
    if labels := table.labels:
        head.insert(1, (labels.name,))
        columns.insert(1, [(labels.by_number[table.numbers[row]],) for row in rows])
        totals.insert(1, ())
        numeric.insert(1, False)
    if not table.is_numbered:
        del head[0], columns[0], totals[0], numeric[0]
    body: list[list[Text]] = []
    for place, line in enumerate(zip(*columns, strict=True)):
        if place and rows[place] > rows[place - 1] + 1:
            body.append([((DOTS,),)] * len(head))
        body.append(list(line))
    blocks: list[Block] = [
        Table(head, [*body, totals] if table.totals else body, numeric, table.totals)
    ]
    if len(rows) < count:
        note = phrase("{few} of the {count} rows are shown.", few=len(rows), count=count)
        covered = phrase("The totals cover every row.") if table.totals else ()
        offer = (
            phrase("{option} prints them all.", option=option("all_rows", True))
            if table.offers_all
            else ()
        )
        blocks.append(Paragraph(text(paragraph(note, covered, offer).text)))
    elif not adds_up:
        blocks.append(Paragraph((translated(ROUNDED_CELLS),)))
    return blocks


def _row_by_row(column: RowByRow, rows: Sequence[int], precision: Precision) -> list[Text]:
    values = {}
    for row in rows:
        with suppress(NoValue):
            values[row] = column.at(row)
    places = _shared_places([ZERO, *values.values()], [], False, precision)
    return [_cell(round_to(values[r], places)) if r in values else ("undefined",) for r in rows]


def _cell(figure: Decimal) -> Text:
    return ((numeral(figure),),)


def _figures(
    column: Column, rows: Sequence[int], drifted: set[int], with_total: bool, precision: Precision
) -> tuple[list[Decimal], Decimal | None]:
    total = [column.total()] if with_total else []
    if column.series is not None and (column.is_given or column.series.is_indicator):
        figures = [column.series.written(row) for row in rows]
        return figures, round_to(total[0], column.series.places) if total else None
    values = [column.value.at(row) for row in rows]
    places = _shared_places(values, total, column.verbatim, precision)
    figures = [round_to(value, places) for value in values]
    if places < 0:  # beside a huge cell, a smaller one has lost digits that zeros would feign
        figures = list(map(Rough, figures))
    for row in drifted & column.worked.keys() & {*rows}:
        worked = column.worked[row]
        figures[rows.index(row)] = round_to(
            worked.carried, min(places, max(places_of(worked.shown), 0))
        )
    return figures, round_to(total[0], places) if total else None


def _drifted(table: RowTable) -> set[int]:
    """By hand, rows worked in full whose rounded steps led to other figures. They keep those."""
    return {
        row
        for column in table.columns
        if isinstance(column, Column) and column.worked and column.defined
        for row, worked in column.worked.items()
        if worked.defined and round_to(column.at(row), worked.places) != worked.shown
    }


def _shared_places(
    cells: list[Number], total: list[Number], verbatim: bool, precision: Precision
) -> int:
    """Enough places to be exact if that is few, or else the largest cell's usual places."""
    largest = max(map(abs, cells))
    usual, power = precision.usual_places(largest), magnitude(largest)
    if precision.figures and power < HUGE:
        usual = max(0, usual + 1)  # a spare digit, as any working has
    fulls = [full for value in (*cells, *total) if (full := in_full(value)) is not None]
    if len(fulls) < len(cells) + len(total):
        return usual
    needed = max(map(places_of, fulls))
    if needed <= usual + 1 or (verbatim and power + needed < VERBATIM_DIGITS):
        return needed if power >= HUGE else max(needed, 0)
    return usual
