"""The stages in order, from a file or from columns in memory to a dataset."""

import re
from collections.abc import Collection, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from stepsolver import limits
from stepsolver.errors import DataError
from stepsolver.locale.language import listed, speaking, translated
from stepsolver.problem.dataset import Dataset, Factor, Form, Labels, Predictor, Product, folded
from stepsolver.problem.options import Options
from stepsolver.reading.arguments import read_point, with_baselines
from stepsolver.reading.cells import TOO_MANY_ROWS, Grid, split_text
from stepsolver.reading.expressions import FUNCTION, HAS_WORKING, read_product
from stepsolver.reading.layout import find_table
from stepsolver.reading.notes import Notes
from stepsolver.reading.numbers import is_gap
from stepsolver.reading.roles import Roles, assign_roles, find_field
from stepsolver.reading.rows import (
    check_omitted,
    repeated,
    rows_to_drop,
    without_doubts,
    without_summaries,
)
from stepsolver.reading.table import Field, Table, hidden_doubt
from stepsolver.reading.text import clean, read_bytes
from stepsolver.reading.values import decide_decimal_mark, read_item, read_numeric
from stepsolver.support.grammar import quoted
from stepsolver.support.option_names import option

WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
PACKAGES = {
    "Stata": rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01\x00",
    "SPSS": rb"\$FL[23]",
    "SAS": rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB",
}
GROUPS = ("no", "case", "patient")  # headings of identifiers that may also name a group
LETTER = re.compile("[A-Za-z]")
WIDE_ITEM, WIDE_Y = "Category", "Value"


def read_grid(data: bytes, options: Options, notes: Notes, is_form: bool = False) -> Grid:
    if data.startswith(WORKBOOK_SIGNATURES):
        from stepsolver.reading.workbook import split_workbook

        return split_workbook(data, options, notes)
    for package, signature in PACKAGES.items():
        if re.match(signature, data, re.DOTALL):
            raise DataError(f"This is a file of {package}'s own. Export the table from it as CSV.")
    if options.sheet is not None:
        notes.notice(f"{option('sheet')} was ignored: the file is not a workbook.")
    return split_text(data, options, notes, is_form)


def read_file(source: str | Path | bytes, options: Options) -> Dataset:
    notes = Notes()
    with speaking(options.lang), notes.explaining_failure():
        data = source if isinstance(source, bytes) else read_bytes(source)
        grid = read_grid(data, options, notes)
        table = _with_gaps_marked(find_table(grid, options, notes), options.missing)
        return _dataset(without_summaries(table, options, notes), options, notes)


def read_table(table: Table, options: Options) -> Dataset:
    """For columns that a program has passed, and that need no finding."""
    with speaking(options.lang):
        table = replace(table, numbers=table.lines)
        if not options.wide:
            check_omitted(table, options)
        return _dataset(_with_gaps_marked(table, options.missing), options, Notes())


def _with_gaps_marked(table: Table, marks: Sequence[str]) -> Table:
    if not marks:
        return table
    gap = re.compile(
        "|".join(re.escape(folded(m)) + (r"(?:[.,]0+)?" if m[-1:].isdigit() else "") for m in marks)
    )
    fields = []
    for field in table.fields:
        blanks = {cell: "" for cell in field.values if gap.fullmatch(folded(cell))}
        fields.append(replace(field, cells=list(map(blanks.get, field.cells, field.cells))))
    return replace(table, fields=fields)


def _dataset(table: Table, options: Options, notes: Notes) -> Dataset:
    if len(table.lines) > limits.ROWS:
        raise DataError(TOO_MANY_ROWS)
    if options.wide and table.lines:
        table = _stacked(table, options, notes)
        check_omitted(table, options)
    if not (table := without_doubts(table, options)).lines:
        raise DataError("There are no rows of data.")
    products: list[Product] = []
    if options.wide:
        roles, responses = Roles(table.fields[1], table.fields[:1], table.fields[:1], []), []
    else:
        products = [_product(table.fields, text) for text in options.x]
        responses = [] if options.y is None else list(_product(table.fields, options.y))
        if responses[1:]:
            raise DataError("y is one column, so it cannot be a product.")
        named = tuple({factor.header: None for product in products for factor in product})
        y_name = responses[0].header if responses else None
        roles = assign_roles(table, replace(options, x=named, y=y_name), notes)
    in_use = [*roles.predictors, roles.y]
    header = [field.name for field in table.fields if field in (*in_use, *roles.identifiers)]
    mark, every_header = decide_decimal_mark(table, in_use, options), [f.name for f in table.fields]

    weights = [find_field(table.fields, options.frequency)] if options.frequency else []
    if any(field in in_use for field in weights):
        raise DataError(f"{quoted(weights[0].name)} is the frequency, so it cannot be x or y.")
    labels = _labels(table, in_use, options)
    is_printed = len(table.lines) <= limits.PRINTED_ROWS
    unused = [field for field in table.fields if is_printed and field not in in_use]
    spare_text = [_by_number(table, field) for field in unused if not field.is_numeric]
    dropped = rows_to_drop(table, [*in_use, *weights], roles, options, notes)
    spare = {
        field.name: partial(_spare, replace(table, fields=[field]), dropped, mark)
        for field in (() if weights else unused)
    }
    table = replace(table, fields=[*in_use, *weights]).without(dropped)
    if weights:
        table = repeated(table, mark, notes)
    if not table.lines:
        raise DataError(" ".join(["No rows are left to work with.", *notes.remarks[-2:]]))
    *xs, y = table.fields
    predictors: list[Predictor] = [
        read_item(table, field, mark, options, notes)
        if original in roles.categorical
        else read_numeric(table, field, mark)
        for original, field in zip(roles.predictors, xs, strict=True)
    ]
    predictors = with_baselines(predictors, options.baseline)
    response = read_numeric(table, y, mark)
    dataset = Dataset(response, predictors, table.numbers, header, decimal_mark=mark, labels=labels)
    distinct = {frozenset(product): product for product in reversed(products)}
    ordered = tuple(dict.fromkeys(distinct[frozenset(product)] for product in products))
    form = Form(responses[0] if responses else dataset.form.y, ordered or dataset.form.xs)
    dataset.terms = None if form.is_plain else form
    dataset.remarks, dataset.notices, dataset.unused = notes.remarks, notes.notices, notes.unused
    dataset.spare_text, dataset.every_header, dataset.spare = spare_text, every_header, spare
    dataset.points = [read_point(at, dataset, option("predict")) for at in options.predict]
    return dataset


def _product(fields: list[Field], text: str) -> Product:
    """A header that matches the whole text wins. Otherwise it is a term."""
    names = [field.name for field in fields]
    if not re.match(FUNCTION, text) or folded(text) in map(folded, names):
        try:
            return (Factor(find_field(fields, text).name),)
        except DataError:
            if not re.search(HAS_WORKING, text):
                raise
    return read_product(clean(text), names)


def _labels(table: Table, in_use: list[Field], options: Options) -> Labels | None:
    """Unasked, only a column of single letters: any other might be people's names."""
    spare = (field for field in table.fields if field not in in_use and len(field.cells) <= 26)
    lettered = (f for f in spare if f.is_distinct and all(map(LETTER.fullmatch, f.cells)))
    field = find_field(table.fields, options.labels) if options.labels else next(lettered, None)
    return _by_number(table, field) if field else None


def _spare(table: Table, dropped: Collection[int], mark: str) -> Predictor:
    """The table's one column, read only if a question asks for it."""
    (field,) = (table := table.without(dropped)).fields
    if not all(field.cells):
        raise DataError(f"{quoted(field.name)} has empty cells")
    if field.is_numeric:
        return read_numeric(table, field, mark)
    return read_item(table, field, mark, Options("dummy"), Notes())


def _by_number(table: Table, field: Field) -> Labels:
    return Labels(field.name, dict(zip(table.numbers, field.cells, strict=True)))


def _columns_of_scores(table: Table, options: Options) -> list[Field]:
    if table.are_groups and len(options.x) < 2:  # a lone x named the column of their labels
        return table.fields
    if options.x:
        return [find_field(table.fields, name) for name in options.x]
    fields = [
        field
        for field in table.fields
        if not (
            field.numbers_rows or (field.is_named_by_order and folded(field.name) not in GROUPS)
        )
        and (field.is_numeric or not field.is_distinct)
    ]
    if counter := next((field for field in fields if field.counts_rows), None):
        named = option("x", [field.name for field in fields if field is not counter])
        raise DataError(
            f"{quoted(counter.name)} looks like a row number, but it could be a category's scores. "
            f"Name the columns to use, as in {named}"
        )
    if any(field.is_hidden for field in fields):
        raise hidden_doubt("The sheet has hidden columns.")
    return fields


def _stacked(table: Table, options: Options, notes: Notes) -> Table:
    """From a column of scores for each category to a column of categories and one of scores."""
    fields = _columns_of_scores(table, options)
    if len(fields) < 2:
        raise DataError(
            f"{option('wide')} needs a column of scores for each of two or more categories."
        )
    mark = decide_decimal_mark(table, fields, options)
    labels: list[str] = []
    scores: list[str] = []
    lines: list[int] = []
    for field in fields:
        gaps = field.rows_holding({cell for cell in field.odd if is_gap(cell)})
        column = replace(table, fields=[field]).without(gaps)
        if not column.lines:
            raise DataError(f"{option('wide')}: the column {quoted(field.name)} has no scores.")
        read_numeric(column, column.fields[0], mark)  # so that a fault is told by its own column
        labels += [field.name] * len(column.lines)
        scores += column.fields[0].cells
        lines += column.lines
    if len(lines) > limits.ROWS:
        raise DataError(TOO_MANY_ROWS)
    said = translated("The file's {count} columns of scores are stacked, one below another.")
    notes.set_aside(said.format(count=len(fields)))
    if unused := [field.name for field in table.fields if field not in fields]:
        notes.set_aside(translated("Not used: {names}.").format(names=listed(unused)))
    y_name = clean(options.y or "") or WIDE_Y
    stacked = [Field(WIDE_ITEM, WIDE_ITEM, labels), Field(y_name, y_name, scores)]
    return replace(
        table, fields=stacked, lines=lines, numbers=range(1, len(lines) + 1), decimal_mark=mark
    )
