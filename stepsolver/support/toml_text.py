"""An assignment's keys as TOML that a person would be glad to edit."""

import json
import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any

WIDTH = 100
WORDING = ("intro", "text", "answer")
LONG_LINE = rf"(?=.{{{WIDTH + 1}}}).{{1,{WIDTH - 2}}} (?=\S)"  # as much of one as fits


def toml_text(file: Mapping[str, Any], comments: Mapping[int, str] | None = None) -> str:
    """Each comment goes in the part that has its place."""
    tables = {key: value for key, value in file.items() if isinstance(value, Mapping)}
    sections = [[*_lines({k: v for k, v in file.items() if k not in (*tables, "part")})]]
    sections += ([f"[{_key(key)}]", *_lines(table)] for key, table in tables.items())
    for place, part in enumerate(file.get("part", ())):
        comment = " ".join((comments or {}).get(place, "").split())
        sections.append(["[[part]]", *_lines(part), *([f"# {comment}"] if comment else [])])
    return "\n\n".join("\n".join(lines) for lines in sections if lines) + "\n"


def _lines(table: Mapping[str, Any]) -> Iterator[str]:
    for key, value in table.items():
        is_long = key in WORDING and isinstance(value, str) and len(value) > WIDTH - 10
        yield f"{_key(key)} = {_wrapped(value) if is_long else _value(value)}"


def _wrapped(text: str) -> str:
    """A backslash at the end of a line joins it to the next, so the text stays as it is."""
    lines = (_quoted(line)[1:-1] for line in text.split("\n"))
    body = "\n".join(re.sub(LONG_LINE, r"\g<0>\\\n", line) for line in lines)
    return f'"""\n{body}"""'


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _quoted(key)


def _quoted(text: str) -> str:
    """JSON's escapes are TOML's too, but for the one control character that JSON leaves."""
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def _value(value: Any) -> str:
    match value:
        case str() if "\n" in value:
            rows = ([_quoted(cell)[1:-1] for cell in row.split("\t")] for row in value.split("\n"))
            body = "\n".join("\t".join(cells) for cells in rows)
            return f'"""\n{body}"""'
        case str():
            return _quoted(value)
        case bool():
            return str(value).lower()
        case Mapping():
            return "{ " + ", ".join(f"{_key(k)} = {_value(v)}" for k, v in value.items()) + " }"
        case list() | tuple():
            return f"[{', '.join(map(_value, value))}]"
        case _:
            return f"{value:f}" if isinstance(value, Decimal) else str(value)
