"""The Python interface. The command line goes through it too."""

from __future__ import annotations

import io
import os
from collections.abc import Iterable, Mapping
from decimal import Decimal
from numbers import Integral
from pathlib import Path
from typing import IO, Any, TypeAlias, TypedDict, Unpack

from msgspec.structs import replace

from stepsolver.errors import DataError, OptionError
from stepsolver.problem.dataset import Dataset
from stepsolver.problem.options import DECLARED, OVERRIDES, Options
from stepsolver.problem.paper import asked_of
from stepsolver.reading.frames import as_table, columns_of
from stepsolver.reading.reader import read_file, read_table
from stepsolver.reading.settings import read_settings
from stepsolver.reading.text import read_stream
from stepsolver.solution import Solution
from stepsolver.support.option_names import option

Value: TypeAlias = str | int | float | Decimal
At: TypeAlias = Value | Mapping[str, Value]
Names: TypeAlias = str | int | Iterable[str | int]
Data: TypeAlias = str | os.PathLike[str] | bytes | IO[Any] | Iterable[Any]


class Settings(TypedDict, total=False):
    """The command line's options, with underscores. A repeatable one takes a value or a list."""

    ask: str | Iterable[str]
    course: str | os.PathLike[str]
    lang: str
    working: str
    figures: int
    paper: str
    predict: At | Iterable[At]
    show: str | Iterable[str]
    decimals: int
    by_hand: bool
    confidence: Value
    title: str
    all_rows: bool
    omit: int | Iterable[int]
    keep: int | Iterable[int]
    hidden: str
    frequency: str | int
    labels: str | int
    header: int | str
    sheet: str | int
    encoding: str
    decimal_mark: str
    missing: Value | Iterable[Value]
    route: str
    notation: str
    divisor: str
    given: str | Mapping[str, Value | Mapping[str, Value]]
    baseline: Value | Iterable[Value] | Mapping[str, Value]
    categorical: Names
    exact_labels: bool
    wide: bool
    select: str
    f_in: Value
    f_out: Value
    degree: int
    no_intercept: bool


def simple(
    data: Data | None = None,
    y: Names | Iterable[Any] | None = None,
    *,
    x: Any = None,
    **settings: Unpack[Settings],
) -> Solution:
    """Work the line ŷ = a + bx.

    `data` is a file (its path, its bytes or a stream), a table (then `x` and `y` name its
    columns, if need be), or x's values with y's beside them:
    `simple([1, 2, 4], [3, 5, 6], predict=5)`.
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


def assignment(path: str | os.PathLike[str], **settings: Unpack[Settings]) -> Solution:
    """Work an assignment file. Options for the look of the key override the file's."""
    from stepsolver.reading.assignment.paper import read_assignment

    if not isinstance(path, str | os.PathLike):
        raise OptionError("assignment() takes the path of a TOML file.")
    return Solution(read_assignment(Path(path), read_settings(settings, OVERRIDES, "`assignment`")))


def draft(text: str, data: str | os.PathLike[str] | None = None) -> str:
    """The assignment file, as TOML, for a homework's text. `data` is a file, if it has no table."""
    from stepsolver.homework.draft import draft_of

    if not isinstance(text, str):
        raise OptionError("draft() takes the homework as text.")
    return draft_of(text, None if data is None else Path(data)).text


def solve(method: str, data: Data | None, y: Any, x: Any, settings: Mapping[str, Any]) -> Solution:
    is_given = settings.get("given") is not None
    if data is None and x is not None and not is_given and not _names_columns(y):
        data, x = x, None
    allowed = [name for name, declared in DECLARED.items() if method in declared.methods]
    settings = {**settings, "x": x, "y": y if _names_columns(y) else None}
    options = Options(method, **read_settings(settings, allowed, f"`{method}`"))
    if (data is None) != is_given:
        figures = f", or else summary figures in {option('given')}, but not both"
        either = "" if method == "dummy" else figures
        raise OptionError(f"Give a FILE of data (- for standard input){either}.")
    if is_given:
        from stepsolver.reading.given import read_summary

        return Solution(asked_of(read_summary(options), options))
    if isinstance(data, str | os.PathLike | bytes | bytearray | memoryview) or _is_stream(data):
        if not _names_columns(y):
            raise OptionError("With a file, y names one of its columns.")
        return Solution(asked_of(_read(data, options), options))
    columns = columns_of(data, "x")
    names = tuple(column.name for column in columns)
    coded = (c.name for c in columns if c.is_coded and c.name != options.y)
    options = replace(options, categorical=(*options.categorical, *coded))
    if not _names_columns(y):
        if len(responses := columns_of(y, "y")) != 1:
            raise OptionError("y must be one column.")
        (response,) = responses
        if response.index and any(c.index not in (None, response.index) for c in columns):
            raise DataError(
                "x and y have different indexes, so their rows may not match. Align them first."
            )
        if response.name in names:
            response.name += " (y)"
        columns.append(response)
        others = tuple(name for name in names if name not in (options.frequency, options.labels))
        options = replace(options, x=options.x or others, y=response.name)
    return Solution(asked_of(read_table(as_table(columns, options.wide), options), options))


def _names_columns(y: object) -> bool:
    return y is None or isinstance(y, str | Integral)


def _is_stream(data: object) -> bool:
    return callable(getattr(data, "read", None))  # a frame may have a column called "read"


def _read(file: Any, options: Options) -> Dataset:
    if isinstance(file, str | os.PathLike):
        return read_file(os.fsdecode(file), options)
    contents = read_stream(file if _is_stream(file) else io.BytesIO(file))
    if isinstance(contents, str):
        return read_file(contents.encode(errors="replace"), replace(options, encoding="utf-8"))
    return read_file(contents, options)
