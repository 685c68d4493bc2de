"""A package's table of coefficients, whose cells a homework may leave blank."""

import re
from itertools import groupby, zip_longest

from stepsolver.errors import DataError
from stepsolver.homework.columns import normal
from stepsolver.homework.figures import NUMBER, Terms, number_of
from stepsolver.homework.tables import RULE, cells_of
from stepsolver.support.grammar import quoted

MOST_WORDS = 4  # in the name of a term
COLUMNS = ("coef", "se", "t", "p")  # a package may add others
CONSTANT = r"(?i)\W*(constant|intercept|const|_cons)\W*"
FIGURE = rf"{NUMBER}(?:[eE][-+]?\d\d?)?"
BLANK = r"[-?*_#.]+|[xX]{3,}"
MODEL_NUMBER, BETA = r"^\W*1\W+(?=Constant)", r"Error\W+Beta\b"  # both as SPSS prints them

Rows = dict[str, list[str]]


def rows_in(text: str) -> Rows:
    """Each term with its cells, after the intercept, "". Only the first table is read."""
    text = normal(text)
    lines = (line for line in text.splitlines() if not re.fullmatch(RULE, line))
    bare = (re.sub(MODEL_NUMBER, "", line).strip().strip("|") for line in lines)
    for is_a_table, run in groupby(bare, key=lambda line: bool(_row(line)[0])):
        named = map(_row, _with_gaps_marked(list(run))) if is_a_table else ()
        rows = {"" if re.fullmatch(CONSTANT, name) else name: cells for name, cells in named}
        if "" in rows and len(rows) > 1:
            for cells in rows.values():
                if len(cells) > len(COLUMNS) and re.search(BETA, text):
                    del cells[2]
                cells[len(COLUMNS) :] = filter(_is_filled, cells[len(COLUMNS) :])  # not stars
            return dict(sorted(rows.items(), key=lambda row: bool(row[0])))
    return {}


def _row(line: str) -> tuple[str, list[str]]:
    """A name and its cells, or no name if the line is no such row."""
    words = cells_of(re.sub("< +", "<", line))
    place = next((k for k, word in enumerate(words) if re.fullmatch(FIGURE, word)), 0)
    while place > 1 and re.fullmatch(BLANK, words[place - 1]):
        place -= 1
    is_prose = re.search("[=:]", line) or place > MOST_WORDS
    return "" if is_prose else " ".join(words[:place]), words[place:]


def _with_gaps_marked(lines: list[str]) -> list[str]:
    """Tabs or bars show where a cell is empty, unless runs of tabs only line the rows up."""
    rows = [[cell.strip() for cell in re.split(r"[\t|]", line)] for line in lines]
    width = max(map(len, rows))
    is_even = len({*map(len, rows)}) == 1 or all(map(all, rows))
    if width <= len(COLUMNS) or not is_even or min(map(len, rows)) == 1:
        return lines
    columns = filter(any, zip_longest(*rows))
    return ["\t".join(cell or "?" for cell in row) for row in zip(*columns, strict=True)]


def _is_filled(cell: str) -> bool:
    return bool(re.search(r"\d", cell))


def is_complete(text: str) -> bool:
    """Whether it has every figure that the key's own table would show."""
    counts = [sum(map(_is_filled, cells[: len(COLUMNS)])) for cells in rows_in(text).values()]
    return {*counts} == {len(COLUMNS)}


def has_blanks(text: str) -> bool:
    return not all(all(map(_is_filled, cells)) for cells in rows_in(text).values())


def terms_in(text: str) -> Terms:
    """Each estimate with its standard error, and with t only in place of one of them."""
    terms: Terms = {}
    rows = rows_in(text)
    usual = min(len(COLUMNS), max(map(len, rows.values()), default=0))
    for name, cells in rows.items():
        if len(cells) < max(usual, len(rows[""])):
            raise DataError(
                f"In the output, the row of {quoted(name or 'the intercept')} is short, and "
                "spaces do not show which cell is blank. Put ? in each blank cell."
            )
        pairs = zip(COLUMNS[:3], cells, strict=False)
        own = [(kind, number_of(cell)) for kind, cell in pairs if re.fullmatch(FIGURE, cell)]
        terms[name] = dict(own[:2])
    return terms
