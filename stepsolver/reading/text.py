"""Stage 1: from a file to bytes, and from bytes to lines of text."""

import io
import re
import sys
import unicodedata
from pathlib import Path
from typing import IO, AnyStr

from stepsolver import limits
from stepsolver.errors import DataError, OptionError
from stepsolver.reading.notes import Notes
from stepsolver.support.files import check_path
from stepsolver.support.grammar import quoted_path, suggestion
from stepsolver.support.option_names import option

# Cyrillic is left out: in a small file it wins over the £ and € of Excel's Western code page.
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252", "cp932", "gb18030", "cp949")
SAMPLE = 200  # lines, from which the layout is decided
LONGEST_CHARACTER = 4  # bytes


def not_text() -> str:
    return (
        "This is not a text table or a workbook. Save it as CSV or xlsx or, if it is text, name "
        f"its encoding, as in {option('encoding', 'utf-8')}."
    )


TOO_LARGE = f"is larger than the limit of {limits.BYTES // 10**6} MB"

ESCAPE_CODE = r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|\x1b.?"
FORMULA_GUARD = re.compile(r"^'(?=[-=+@])")  # how a CSV keeps such text from being a formula
INVISIBLE = (
    r"[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069"
    r"\ud800-\udfff\ufeff\ufffe\uffff]"
)


def clean(text: str) -> str:
    """A user's text as it may be printed: one line, with no control character or escape code."""
    if not text.isprintable():
        text = re.sub(INVISIBLE, "", re.sub(ESCAPE_CODE, "", text))
    return FORMULA_GUARD.sub("", " ".join(unicodedata.normalize("NFC", text).split()))


def read_bytes(source: str | Path) -> bytes:
    """The contents of a file or, for "-", of standard input."""
    check_path(source)
    path, name = Path(source), "Standard input" if source == "-" else quoted_path(source)
    try:
        if source == "-":
            if sys.stdin is None:
                raise DataError("Standard input is closed. Name a data file.")
            return read_stream(sys.stdin.buffer, name)
        if path.is_dir():
            raise DataError(f"{name} is a folder. Name a data file inside it.")
        if path.stat().st_size > limits.BYTES:
            raise DataError(f"{name} {TOO_LARGE}.")
        with path.open("rb") as file:
            return read_stream(file, name)
    except FileNotFoundError:
        hint = suggestion(path.name, (near.name for near in path.parent.glob("*")))
        raise DataError(f"The file {name} does not exist.{hint}") from None
    except OSError as error:
        raise DataError(f"{name} cannot be read: {error.strerror}.") from None


def read_stream(stream: IO[AnyStr], name: str = "The file") -> AnyStr:
    try:
        data = stream.read(limits.BYTES + 1)
    except ValueError as error:  # it is closed, or its text cannot be decoded
        raise DataError(f"{name} cannot be read: {error}") from None
    if len(data) > limits.BYTES:
        raise DataError(f"{name} {TOO_LARGE}.")
    return data


def encoding_of(data: bytes, stated: str | None, notes: Notes) -> str:
    if stated:
        try:
            as_lines(b"", stated)
        except LookupError:
            raise OptionError(
                f"{option('encoding', stated)} is not known. Try utf-8, cp1252 or cp932."
            ) from None
        return stated
    import chardet

    found = chardet.detect(data, max_bytes=limits.BYTES, include_encodings=ENCODINGS)
    if (encoding := found["encoding"]) is None:
        raise DataError(not_text())
    if not encoding.lower().startswith(("utf", "ascii")):
        notes.guess = (
            f"The file was read as {encoding}. If text looks garbled, use {option('encoding')}."
        )
        notes.notice(notes.guess)
    return encoding


def as_lines(data: bytes, encoding: str) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(data), encoding)


def read_text(source: str | Path, most: int) -> str:
    """Of a longer file, only enough to show that it has over `most` characters."""
    data = read_bytes(source)[: LONGEST_CHARACTER * (most + LONGEST_CHARACTER)]
    return data.decode(encoding_of(data, None, Notes()), "replace")
