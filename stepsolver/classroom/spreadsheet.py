"""CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable

# A spreadsheet runs such a cell as a formula, unless it is only a number. Some split at ; too.
FORMULA = re.compile(r"^(?!-[\d.]+(e-?\d+)?$)(?=[-=+@＝＋－＠])|(?<=;)(?= *[-=+@])")


def as_text(cell: str) -> str:
    return FORMULA.sub("'", cell)


def as_csv(rows: Iterable[Iterable[str]]) -> bytes:
    return written(map(as_text, row) for row in rows)


def written(rows: Iterable[Iterable[str]], delimiter: str = ",") -> bytes:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
    # Without a byte-order mark, Excel reads anything past ASCII in the local code page.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")
