"""Splitting the tables that people type or paste: Markdown, and columns set apart by spaces."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import groupby

from stepsolver.errors import DataError
from stepsolver.reading.numbers import is_number

RULE = r"(?=.*[-=─])[-=─+:|\s]+|```\w*\s*"


def between_bars(line: str) -> list[str]:
    """As in Markdown, where a bar inside a cell has a backslash before it."""
    inside = re.sub(r"^\||(?<!\\)\|$", "", line.strip())
    return [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", inside)]


def split_markdown(line: str) -> list[str]:
    emphasis = r'^(\*\*|__|`|")(.*)\1$'
    return [re.sub(emphasis, r"\2", cell) for cell in between_bars(line)]


WORDS = re.compile(r'"[^"]*"|\S+')
PHRASES = re.compile(r"\S+(?: \S+)*")  # set apart by two or more spaces
THOUSANDS = r"(?<![\w.,])[1-9]\d{0,2} 000\b"  # no cell is written 000
NAME_WITH_A_FIGURE = r"(\D+ (?:in|per|of|at|after|since) \d+ [a-z]+)((?: [-−]?[\d.,]+){4,})"
NEIGHBOURS = r"\d [-−]?\d"  # two numbers with a single space between


class SpaceSplitter:
    """Splits at wide gaps if the columns are aligned, and otherwise between words."""

    def __init__(self, sample: list[str]) -> None:
        rows = [line for line in sample if any(map(is_number, line.split()))] or [""]

        def usual(counts: Iterable[int]) -> int:
            return Counter(counts).most_common()[0][0]

        phrases = usual(len(PHRASES.findall(row)) for row in rows)
        runs = usual(len(join_words(WORDS.findall(row))) for row in rows)
        words = usual(len(WORDS.findall(row)) for row in rows)
        # Two numbers a single space apart are two cells, unless they read as one: 152 500.
        close = [
            cell for row in rows for cell in PHRASES.findall(row) if re.search(NEIGHBOURS, cell)
        ]
        is_numbered = [row.split()[0] for row in rows[:3] if row] in (list("123"), list("012"))
        are_grouped = all(map(is_number, close)) and not (
            close and is_numbered and close[0][1] == " " and rows[0].strip().startswith(close[0])
        )
        self.aligned = phrases > 1 and (phrases >= runs or are_grouped)
        figures = (row for row in rows if 2 * sum(map(is_number, row.split())) > len(row.split()))
        if not self.aligned and (number := re.search(THOUSANDS, "".join(figures))):
            raise DataError(
                f"Spaces part the cells, and seem to part thousands too, as in {number[0]}. Write "
                "the numbers with no spaces, or part the cells with tabs."
            )
        # Labels of several words make rows of uneven length; one-word labels never do.
        self.is_sideways = runs > 2 * len(rows)
        self.joins_words = _is_uneven(rows, runs) or self.is_sideways
        self.width = phrases if self.aligned else runs if self.joins_words else words
        full = [
            list(PHRASES.finditer(row)) for row in rows if len(PHRASES.findall(row)) == self.width
        ]
        self.spans = [
            (min(cell.start() for cell in cells), max(cell.end() for cell in cells))
            for cells in zip(*full, strict=True)
        ]

    def __call__(self, line: str) -> list[str]:
        words = [word.strip('"') for word in WORDS.findall(line)]
        phrases = list(PHRASES.finditer(line))
        if self.aligned and len(phrases) == self.width:
            return [phrase[0].strip('"') for phrase in phrases]
        if line.startswith(" ") and len(words) == self.width - 1 and not any(map(is_number, words)):
            return ["", *words]  # as R and pandas print it, with no heading over the row names
        if self.aligned and 1 < len(phrases) < self.width and not re.search(NEIGHBOURS, line):
            # A header whose names run together has a word for each column; a short row has not.
            placed = self._by_position(phrases)
            if placed and (len(words) != self.width or placed[0] == ""):
                return placed
        if self.is_sideways and (named := re.fullmatch(NAME_WITH_A_FIGURE, line.strip())):
            return [named[1], *named[2].split()]
        if not any(map(is_number, words)) or line.startswith("#"):
            cells = _heading(words, self.width)
        else:
            cells = join_words(words) if self.joins_words or self.aligned else words
        if len(cells) != self.width and self.aligned and len(phrases) < self.width:
            return self._by_position(phrases) or cells
        return cells

    def _by_position(self, phrases: list[re.Match[str]]) -> list[str] | None:
        """A short row of an aligned table: each cell goes to the column that it stands in."""
        cells = [""] * self.width
        for phrase in phrases:
            overlaps = [
                min(end, phrase.end()) - max(start, phrase.start()) for start, end in self.spans
            ]
            column = overlaps.index(max(overlaps))
            if cells[column]:
                return None
            cells[column] = phrase[0]
        return cells


def _is_uneven(rows: list[str], runs: int) -> bool:
    """Whether rows with the usual runs of words and numbers differ in their count of words."""
    split = [WORDS.findall(row) for row in rows]
    alike = [words for words in split if len(join_words(words)) == runs]
    return len(set(map(len, alike))) > 1


def join_words(words: list[str]) -> list[str]:
    def stands_alone(word: str) -> bool:
        return is_number(word) or word in ("NA", "NaN") or word.startswith('"')

    return [
        cell
        for alone, run in groupby(words, key=stands_alone)
        for cell in (run if alone else [" ".join(run)])
    ]


def _heading(words: list[str], width: int) -> list[str]:
    """Group a line of words into `width` names: units follow a name, and capitals start one."""
    if len(words) <= width:
        return words
    whole = " ".join(words)
    for starts_name in (
        r" (?![(\[])(?![^(\[]*[)\]])",
        r" (?=[A-ZÀ-ÞА-Я])(?![^(\[]*[)\]])",
        r"(?<=[)\]]) ",
    ):
        if len(names := re.split(starts_name, whole.removeprefix("# "))) == width:
            return [("# " if whole.startswith("# ") else "") + names[0], *names[1:]]
    return [whole]
