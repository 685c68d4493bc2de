"""The Python interface. The command line goes through it too."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from dataclasses import fields, replace
from decimal import Decimal
from typing import Any, Protocol, TypeAlias, TypedDict, Unpack, runtime_checkable

from stepsolver import limits
from stepsolver.errors import DataError, OptionError, counted, quoted, suggestion
from stepsolver.options import OPTIONS_OF, Options
from stepsolver.reading.arguments import read_summary
from stepsolver.reading.cells import TOO_MANY_COLUMNS
from stepsolver.reading.reader import read_file, read_table
from stepsolver.reading.table import Table, name_fields
from stepsolver.reading.text import clean
from stepsolver.solution import Solution


@runtime_checkable
class Frame(Protocol):
    """Named columns: a dict of lists, or a pandas frame."""

    def items(self) -> Iterable[tuple[Any, Any]]: ...


Value: TypeAlias = str | int | float | Decimal
At: TypeAlias = Value | Mapping[str, Value]
Names: TypeAlias = str | int | Iterable[str | int]
Data: TypeAlias = str | os.PathLike[str] | Frame | Iterable[Any]


class Settings(TypedDict, total=False):
    """The command line's options, with underscores. A repeatable one takes a value or a list."""

    predict: At | Iterable[At]
    show: str | Iterable[str]
    decimals: int
    by_hand: bool
    confidence: Value
    title: str
    all_rows: bool
    omit: int | Iterable[int]
    sheet: str | int
    encoding: str
    decimal_mark: str
    missing: Value | Iterable[Value]
    route: str
    notation: str
    divisor: str
    given: str | Mapping[str, Value]
    baseline: Value | Iterable[Value] | Mapping[str, Value]
    categorical: Names
    exact_labels: bool
    wide: bool
    select: str
    f_in: Value
    f_out: Value
    degree: int


def simple(
    data: Data | None = None,
    y: Names | Iterable[Any] | None = None,
    *,
    x: Any = None,
    **settings: Unpack[Settings],
) -> Solution:
    """Work the line ŷ = a + bx.

    `data` is a file, a table (then `x` and `y` name its columns, if need be), or x's values with
    y's beside them: `simple([1, 2, 4], [3, 5, 6], predict=5)`.
    """
    return solve("simple", data, y, x, settings)


def dummy(
    data: Data | None = None,
    y: Names | Iterable[Any] | None = None,
    *,
    x: Any = None,
    **settings: Unpack[Settings],
) -> Solution:
    """Work a regression on categories. The arguments are those of `simple`."""
    return solve("dummy", data, y, x, settings)


def multiple(
    data: Data | None = None,
    y: Names | Iterable[Any] | None = None,
    *,
    x: Any = None,
    **settings: Unpack[Settings],
) -> Solution:
    """Work a regression on several predictors. The arguments are those of `simple`."""
    return solve("multiple", data, y, x, settings)


def solve(method: str, data: Data | None, y: Any, x: Any, settings: Mapping[str, Any]) -> Solution:
    given = settings.get("given")
    if data is None and x is not None and given is None and not _names_columns(y):
        data, x = x, None
    options = _options(method, {**settings, "x": x, "y": y if _names_columns(y) else None})
    if (data is None) == (given is None):
        either = ", or else summary figures in --given, but not both" * (method == "simple")
        raise OptionError(f"Give a FILE of data (- for standard input){either}.")
    if given is not None:
        if options.x or options.y or options.omit:
            raise OptionError(
                "--given has no rows or columns, so --x, --y and --omit do not apply."
            )
        return Solution(
            read_summary(given if isinstance(given, str) else ",".join(_pairs(given)), options),
            options,
        )
    if isinstance(data, str | os.PathLike):
        if not _names_columns(y):
            raise OptionError("With a file, y names one of its columns.")
        return Solution(read_file(os.fspath(data), options), options)
    columns = _columns(data, "x")
    if method != "simple":
        options = replace(options, categorical=(*options.categorical, *_coded(data, options.y)))
    if not _names_columns(y):
        if (
            hasattr(data, "iloc")
            and hasattr(y, "iloc")
            and not y.index.equals(getattr(data, "index", None))
        ):
            raise DataError(
                "x and y have different indexes, so their rows may not match. Align them first."
            )
        names = [name for name, _ in columns]
        ((name, values),) = _columns(y, "y")[:1]
        columns.append((f"{name} (y)" if name in names else name, values))
        options = replace(options, x=options.x or tuple(names), y=columns[-1][0])
    return Solution(read_table(_table(columns, options), options), options)


def _names_columns(y: object) -> bool:
    return y is None or isinstance(y, str | int)


def _columns(data: Any, default: str) -> list[tuple[str, list[Any]]]:
    """Named columns from a table, from one column, or from a list of rows."""
    if isinstance(data, Frame) and getattr(data, "ndim", 2) == 2:
        return [(clean(str(name)), _values(values)) for name, values in data.items()]
    values = _values(data)
    if values and isinstance(values[0], Mapping):
        return [(clean(str(name)), [row.get(name) for row in values]) for name in values[0]]
    if values and isinstance(values[0], Iterable) and not isinstance(values[0], str):
        if len({len(row) for row in values}) > 1:
            raise DataError("The rows differ in length.")
        return [
            (f"{default}{k}", list(cells)) for k, cells in enumerate(zip(*values, strict=True), 1)
        ]
    name = getattr(data, "name", None)
    return [(clean(name) if isinstance(name, str) else default, values)]


def _coded(data: Any, y: str | None) -> list[str]:
    """The columns that pandas itself holds as categories."""
    named = (
        data.items() if hasattr(data, "columns") else [(getattr(data, "name", None) or "x", data)]
    )
    kinds = {clean(str(name)): str(getattr(column, "dtype", "")) for name, column in named}
    return [name for name, kind in kinds.items() if kind == "category" and name != y]


def _values(column: Any) -> list[Any]:
    if isinstance(column, str) or not isinstance(column, Iterable):
        raise OptionError(f"A column must be a list of values, not {quoted(str(column))}.")
    # A pandas column's own array keeps a float32 from gaining false digits.
    return list(
        column.values() if isinstance(column, Mapping) else getattr(column, "array", column)
    )


def _table(columns: list[tuple[str, list[Any]]], options: Options) -> Table:
    if len(columns) > limits.COLUMNS:
        raise DataError(TOO_MANY_COLUMNS)
    rows = max((len(values) for _, values in columns), default=0)
    for name, values in columns:
        if len(values) < rows and not options.wide:
            raise DataError(
                f"{quoted(name)} has {counted(len(values), 'value')}, and another column has "
                f"{rows:,}."
            )
    cells = [
        (name, [*map(_cell, values), *[""] * (rows - len(values))]) for name, values in columns
    ]
    has_fractions = any(
        not isinstance(v, str | int) and "." in str(v) for _, values in columns for v in values
    )
    mark = "." if has_fractions else None
    return Table(name_fields(cells), range(1, rows + 1), decimal_mark=mark, line_word="Row")


def _cell(value: object) -> str:
    """A float counts as the decimal that Python prints for it, so 0.1 is one tenth."""
    if isinstance(value, str):
        return " ".join(value.split())
    text = str(value)
    if text in ("None", "nan", "NaN", "<NA>", "NaT"):
        return ""
    return text if isinstance(value, Decimal) else text.removesuffix(".0")


def _pairs(mapping: Mapping[str, Any]) -> list[str]:
    return [f"{name}={_cell(value)}" for name, value in mapping.items()]


def _options(method: str, settings: Mapping[str, Any]) -> Options:
    """Turn Python values into what the same options would be on the command line."""
    defaults = {field.name: field.default for field in fields(Options)}
    allowed = OPTIONS_OF[method]
    values: dict[str, Any] = {}
    for name, value in settings.items():
        if name in ("format", "ascii", "worksheet"):
            raise OptionError(f"Pass {name} to the result's render() or save().")
        if name not in allowed:
            raise OptionError(
                f"`{method}` has no option {quoted(name)}.{suggestion(name, allowed)}"
            )
        if value is None or name == "given":
            continue
        if name == "predict" and hasattr(value, "columns"):
            value = value.to_dict("records")
        elif name == "predict" and hasattr(value, "iloc") and value.index.inferred_type == "string":
            value = value.to_dict()
        if name == "baseline" and isinstance(value, Mapping):
            value = _pairs(value)
        if isinstance(defaults[name], tuple):
            many = isinstance(value, Iterable) and not isinstance(value, str | Mapping)
            values[name] = tuple(_setting(name, each) for each in (value if many else [value]))
        else:
            values[name] = value if isinstance(defaults[name], int) else _setting(name, value)
    return Options(method, **values)


def _setting(name: str, value: Any) -> Any:
    if isinstance(value, Mapping):
        return {str(key): _cell(each) for key, each in value.items()}
    if name == "omit":
        return int(value)
    return clean(value) if name == "title" else _cell(value)
