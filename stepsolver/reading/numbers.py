"""Numbers as people write them. Each is rewritten in plain form, then converted in bulk."""

import io
import re
from decimal import Decimal
from functools import lru_cache
from operator import mul
from typing import NamedTuple

from msgspec import json

from stepsolver import limits
from stepsolver.engine.series import Series
from stepsolver.errors import DataError
from stepsolver.reading.text import clean
from stepsolver.support.grammar import quoted
from stepsolver.support.option_names import option

GAPS = ("", "na", "n/a", "nan")

LONGEST = 1000  # characters worth parsing

PLAIN = r"-?+(?:[0-9]{1,25}+(?:\.[0-9]{1,25}+)?+|\.[0-9]{1,25}+)"
IS_PLAIN = re.compile(PLAIN)
# Shift-JIS keeps its yen sign where ASCII has the backslash.
CURRENCY = r"(?:[A-Z]{1,2}\$|[$€£¥\\₹₩₽₺₪₫₱฿¢円元원]|USD|EUR|GBP|JPY|CHF|kr\.?|zł|Kč|Rs\.?)"
WRITTEN = re.compile(
    rf"(?P<sign>[-+]?) ?(?P<before>{CURRENCY})? ?(?P<inner>[-+(]?) ?"
    r"(?P<body>[.,]?\d[\d.,' ]*?)(?:[eE](?P<exponent>[-+]?\d+))?"
    rf"(?P<close>\)?) ?(?P<after>%|{CURRENCY})?"
)
SHAPES = {
    mark: re.compile(
        rf"(\d*|(?!0)\d{{1,3}}(?P<gap>[ '{other}])\d{{3}}(?:(?P=gap)\d{{3}})*"
        rf"|(?!0)\d\d?(?:{other}\d\d)+{other}\d{{3}})(?:\{mark}(\d*))?"
    )
    for mark, other in ((".", ","), (",", r"\."))
}
# Not NFKC, which would also turn 2² into 22.
TO_ASCII = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    dict.fromkeys("−–‐‑‒﹣▲", "-") | {"’": "'", "￥": "¥", "￡": "£", "٫": "."}
)


class Written(NamedTuple):
    """What a cell would mean under each decimal mark that it allows."""

    readings: dict[str, str]  # as Decimal reads them
    unit: str

    @property
    def is_ambiguous(self) -> bool:
        return len(set(self.readings.values())) > 1


@lru_cache(maxsize=1 << 16)
def parse(cell: str) -> Written | None:
    text = clean(cell).translate(TO_ASCII)
    if text.startswith("(") and text.endswith(")"):  # an accountant's minus
        text = "-" + text[1:-1]
    match = WRITTEN.fullmatch(text) if len(text) <= LONGEST else None
    if not match or (match["sign"] and match["inner"]):
        return None
    if (match["inner"] == "(") != bool(match["close"]):
        return None
    sign = "-" if (match["sign"] or match["inner"]) in ("-", "(") else ""
    exponent = f"e{match['exponent']}" if match["exponent"] else ""
    readings = {}
    for mark, shape in SHAPES.items():
        if parts := shape.fullmatch(match["body"]):
            whole = re.sub(r"\D", "", parts[1]) or "0"
            readings[mark] = f"{sign}{whole}{'.' + parts[3] if parts[3] else ''}{exponent}"
    return Written(readings, match["before"] or match["after"] or "") if readings else None


def is_number(cell: str) -> bool:
    if IS_PLAIN.fullmatch(cell):
        return True
    return parse(cell) is not None or (len(cell) > LONGEST and cell.isdecimal())


def is_gap(cell: str) -> bool:
    return len(cell) < 4 and cell.lower() in GAPS


def is_word(cell: str) -> bool:
    """Text, as against a number, a gap, or a mark such as * that may stand for one."""
    return any(map(str.isalnum, cell)) and not is_gap(cell) and not is_number(cell)


def in_plain_form(cell: str, mark: str) -> str:
    """A number as Python reads it, under this mark if it allows that one."""
    readings = written.readings if (written := parse(cell)) else {mark: "0"}
    return readings.get(mark) or next(iter(readings.values()))


def roughly(cell: str, mark: str = ".") -> float:
    """A number's size, for weighing evidence."""
    return float(in_plain_form(cell, mark))


def value_of(cell: str, mark: str, place: str) -> Decimal:
    """The number, within the limits. `place` opens the message if it is not one."""
    written = parse(cell)
    if written is None and not is_number(cell):
        raise DataError(f"{place}: {quoted(cell)} is not a number.")
    if written is not None and mark not in written.readings:
        raise DataError(
            f'{place}: {quoted(cell)} is not a number where "{mark}" is the decimal mark, as it '
            "is for these data. Write every number in the same way, or use "
            f"{option('decimal_mark')}."
        )
    figures, _, exponent = (written.readings[mark] if written else cell).partition("e")
    if len(re.sub(r"\D", "", figures).lstrip("0")) > limits.DIGITS:
        raise DataError(
            f"{place}: {quoted(cell)} has more than the limit of {limits.DIGITS} digits."
        )
    power = int(exponent or 0)
    if max(abs(power), abs(Decimal(figures).adjusted() + power)) > limits.EXPONENT:
        raise DataError(
            f"{place}: {quoted(cell)} is past the limit on exponents, {limits.EXPONENT} either way."
        )
    return Decimal(f"{figures}e{power}")


def even_places(text: str) -> int | None:
    """The places of lines of plain numbers that all have as many. Otherwise None."""
    first = text[: text.index("\n")]
    places = len(first.partition(".")[2])
    shape = r"-?+[0-9]{1,25}+" + (r"\." + "[0-9]" * places if places else "")
    return places if places <= 25 and re.fullmatch(rf"(?:{shape}\n)*+", text) else None


def _without_points(text: str) -> list[int]:
    """Read as lines of JSON, which is twice as quick as `int` but allows no leading zero."""
    figures = b"\n" + text.encode().translate(None, b".")
    for before in (b"\n", b"-") if "-" in text else (b"\n",):
        figures = re.sub(before + rb"00*(?=\d)", before, figures)
    return json.Decoder(int).decode_lines(figures)


def to_series(text: str, even: int | None) -> Series:
    """Convert lines in plain form, with no work in Python for each where that can be helped."""
    digits = _without_points(text)
    if even is not None or "." not in text:
        return Series(digits, even or 0)
    written = bytes(
        [len(line.partition(b".")[2] or b"\n") - 1 for line in io.BytesIO(text.encode())]
    )
    places = max(written)
    scales = [10 ** (places - own) for own in range(places + 1)]
    return Series(list(map(mul, digits, map(scales.__getitem__, written))), places, written)
