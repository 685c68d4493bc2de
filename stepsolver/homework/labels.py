"""The label that starts a question, and the marks that end one."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx".split()  # noqa: SIM905
NUMBERS = re.findall(
    r"\w+",
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty",
)
NAME = r"\d{1,3}|[ivx]{1,5}|[IVX]{1,5}|[A-Za-z]"
DOTTED = r"\d{1,2}(?:\.\d{1,2}){1,2}"
WORD = r"(?i:question|q|part|problem|task|exercise|step|section|requirement|qu|qn|no)|問"
FORMS = {
    "worded": (
        rf"(?P<word>{WORD})(?:\.? ?(?=\d)|\.? )\(?(?P<name>{DOTTED}|{NAME})\)?(?:[.:)]|(?![^\s(]))"
    ),
    "spelt": rf"(?P<word>{WORD}) (?P<name>(?i:{'|'.join(NUMBERS[1:11])}))\b[.:]?",
    "dotted": rf"(?P<name>{DOTTED})\.?(?=\s+[A-Z(])",
    "joined": r"(?P<name>\d{1,2})\.?(?= ?\([a-z]\)|[a-z][.)]\s)",  # the 3 of 3(a)
    "hyphened": r"(?P<name>[a-z])(?=-\d\.)",  # the a of a-1.
    "bracketed": rf"[(\[（](?P<name>{NAME})[)\]）]\.?",
    "closed": rf"(?P<name>{NAME})\.?\)",
    "stopped": rf"(?P<name>{NAME})(?:[.:](?!\S)|．|\.(?=[A-Z][a-z]|[ivx]{{1,4}}[.)]))",
    "comma": r"(?P<name>\d),(?= [a-z]{3})",
    "circled": "(?P<name>[①-⑳])",
    "bare": r"(?P<name>\d{1,2}|[a-z](?=\t|  ))(?=\s+(?:[A-Z][a-z]*\s+[a-z]|\())",
    "bullet": r"(?P<name>)[-*•●◦▪](?=\s)",
}
COUNT = r"(\d{1,3}(?:\.\d{1,2})?)"
FEW = r"(\d{1,2}(?:\.[05])?)"  # so not (14.7), or a standard error
CREDIT = r"(?i:marks?|points?|pts?\.?|mks?|点)"
NAMED_MARKS = rf"[(\[（]\s*(?:{COUNT}\s*{CREDIT}|(?i:marks?|points?):? {COUNT})\s*[)\]）]"
CLOSING_MARKS = (
    rf"(?:\[(?:[A-Za-z/]{{1,3}}:? ?)?{COUNT} ?[A-Za-z]?\]|(?<![^\s.?])[(（]{FEW} ?[Mmp]?[)）]"
    rf"|(?<!\S)_* ?/ ?{COUNT}|(?:^|(?<=[.?)\t])|(?<=  )|(?<= [-–—])) ?{COUNT} ?(?:{CREDIT}|M))$"
)


class Label(NamedTuple):
    style: str  # which its neighbours share
    place: int  # among them, from 1
    name: str


def labels_at(line: str) -> Iterator[tuple[Label, str]]:
    """Each way to read the start of a line as a label, with the rest of the line."""
    for form, pattern in FORMS.items():
        if match := re.match(pattern, line):
            word = match.groupdict().get("word") or form.replace("hyphened", "stopped")
            style = word[:2].lower()
            name = unicodedata.normalize("NFKC", match["name"])
            name = str(NUMBERS.index(name.lower())) if form == "spelt" else name
            for kind, place in _places(name):
                yield Label(f"{style} {kind}", place, name), line[match.end() :].lstrip(" \t-–—:")
            return


def _places(name: str) -> Iterator[tuple[str, int]]:
    """The letter i may be the first or the ninth."""
    case = "upper" if name.isupper() else "lower"
    if name.lower() in ROMAN:
        yield f"roman {case}", ROMAN.index(name.lower()) + 1
    if name.isalpha() and len(name) == 1:
        yield f"letter {case}", ord(name.lower()) - ord("a") + 1
    elif not name.isalpha():
        stem, _, last = name.rpartition(".")
        yield f"number {stem}", int(last or 0)


def without_marks(line: str) -> tuple[str, Decimal | None, bool]:
    """The line's words, its marks, and whether they stood at its end."""
    match = re.search(NAMED_MARKS, line) or re.search(CLOSING_MARKS, line)
    if not match or re.search(r"(?i)\b(part|question|equation|in) $", line[: match.start()]):
        return line, None, False
    before, after = line[: match.start()].rstrip(" \t-–—"), line[match.end() :].strip(" \t")
    is_last = not after.strip(".")
    words = before if is_last and re.search(r"[.?]$|^$", before) else f"{before} {after}".strip()
    words = re.sub(r" \.$", ".", words).lstrip(".: ")
    return words, Decimal(next(filter(None, match.groups()))), is_last


def count_of(word: str) -> int:
    """In figures, or as one of `NUMBERS`."""
    return NUMBERS.index(word.lower()) if word.isalpha() else int(word.replace(",", ""))
