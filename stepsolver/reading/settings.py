"""From Python's or TOML's values to what the same options would be on the command line."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from stepsolver.errors import OptionError
from stepsolver.problem.options import DECLARED, REPEATABLE
from stepsolver.reading.frames import as_cell, columns_of
from stepsolver.reading.text import clean
from stepsolver.support.grammar import quoted, suggestion


def read_settings(
    settings: Mapping[str, Any], allowed: Collection[str], owner: str
) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for name, value in settings.items():
        if name in ("format", "ascii", "worksheet"):
            raise OptionError(f"Pass {name} to the result's render() or save().")
        if name not in allowed:
            raise OptionError(f"{owner} has no option {quoted(name)}.{suggestion(name, allowed)}")
        if value is not None and name in REPEATABLE:
            values[name] = tuple(_setting(name, each) for each in _repeats(name, value))
        elif value is not None:
            values[name] = _setting(name, value)
    return values


def _pairs(mapping: Mapping[str, Any]) -> list[str]:
    return [f"{name}={as_cell(value)}" for name, value in mapping.items()]


def _given(figure: str, value: Any) -> list[str]:
    if figure == "lines" and isinstance(value, list | tuple):
        return [f"lines={each}" for each in value]
    if isinstance(value, Mapping):
        return _pairs({f"{figure}:{term}": own for term, own in value.items()})
    return _pairs({figure: value})


def _repeats(name: str, value: Any) -> Iterable[Any]:
    """The values of a repeatable option."""
    if name == "predict" and hasattr(value, "columns"):
        columns = columns_of(value, "x")
        rows = zip(*(column.values for column in columns), strict=True)
        return ({c.name: cell for c, cell in zip(columns, row, strict=True)} for row in rows)
    if name == "predict" and hasattr(value, "iloc") and value.index.inferred_type == "string":
        return [value.to_dict()]
    if name == "baseline" and isinstance(value, Mapping):
        return _pairs(value)
    return value if _is_collection(value) and not isinstance(value, Mapping) else [value]


def _is_collection(value: object) -> bool:
    is_text = isinstance(value, str | bytes)
    return isinstance(value, Iterable) and not is_text and getattr(value, "ndim", 1) > 0


def _setting(name: str, value: Any) -> Any:
    if name == "predict" and isinstance(value, Mapping):
        return {str(key): as_cell(each) for key, each in value.items()}
    if name == "given" and not isinstance(value, str):
        if not isinstance(value, Mapping):
            raise _wrong_type(name, "text or a dict of figures", value)
        return ",".join(pair for figure, each in value.items() for pair in _given(figure, each))
    if DECLARED[name].kind is bool:
        if isinstance(value, str) or str(value) not in ("True", "False", "1", "0"):
            raise _wrong_type(name, "true or false", value)
        return bool(value)
    if DECLARED[name].kind is int:
        return _whole_number(name, value)
    if _is_collection(value) or isinstance(value, bytes):
        raise _wrong_type(name, "text or a number", value)
    if name in ("title", "ask"):
        return clean(str(value))
    return str(value) if name == "course" else as_cell(value)


def _whole_number(name: str, value: object) -> int:
    if not re.fullmatch(r"-?[0-9]{1,18}", as_cell(value)):
        raise _wrong_type(name, "a whole number", value)
    return int(as_cell(value))


def _wrong_type(name: str, kind: str, value: object) -> OptionError:
    return OptionError(f"{name} takes {kind}, not {quoted(str(value))}.")
