"""A package's table of coefficients, whose cells a homework may leave blank."""

import re
from itertools import groupby, zip_longest

from msgspec import Struct

from stepsolver.errors import DataError
from stepsolver.homework.columns import normal
from stepsolver.homework.figures import NUMBER, Terms, number_of
from stepsolver.homework.tables import RULE, cells_of
from stepsolver.support.grammar import quoted

MOST_WORDS = 4  # in the name of a term
COLUMNS = ("coef", "se", "t", "p")  # a package may add others
CONSTANT = r"(?i)\W*(constant|intercept|const|_cons)\W*"
FIGURE = rf"{NUMBER}(?:[eE][-+]?[0-2]?\d)?"
BLANK = r"[-?*_#.]+|[xX]{3,}"
MODEL_NUMBER = r"^\W*1\W+(?=Constant)"  # as SPSS prints it
SIDE_BY_SIDE = r"(?is)\(1\)[ \t|]+\(2\).{0,2000}\n\W*(?:constant|intercept)\W+\d"
HEADINGS = {
    "p": r"\bP(?:r|rob)?\b(?:[ (]*>[ |]*[tz])?|\bSig\b",
    "se": r"\bSE Coef|\bS\.?E\b|\bErr(?:or)?\b|\bSt(?:d\.? ?)?Dev|StdErr",
    "coef": r"\bCoef|\bEstimate|\bB\b",
    "t": r"\bt\b",
    "df": r"\bDF\b",
    "beta": r"\bBeta\b",
}


class Row(Struct):
    cells: dict[str, str]  # by the kind of their column
    is_short: bool  # so that its cells may be under the wrong columns


def rows_in(text: str) -> dict[str, Row]:
    """Each term's row, after the intercept's, "". Only the first table is read."""
    text = re.sub(r"X Variable (?=\d)", "x", normal(text))  # as Excel names them
    lines = (line for line in text.splitlines() if not re.fullmatch(RULE, line))
    bare = (re.sub(MODEL_NUMBER, "", line).strip().strip("|") for line in lines)
    header = ""
    for is_a_table, group in groupby(bare, key=lambda line: bool(_row(line)[0])):
        run = list(group)
        named = map(_row, _with_gaps_marked(run)) if is_a_table else ()
        rows = {"" if re.fullmatch(CONSTANT, name) else name: cells for name, cells in named}
        if "" in rows and len(rows) > 1:
            return _under(_columns_of(header), {"": rows[""]} | rows)
        header = next(filter(None, reversed(run)), "")
    return {}


def _columns_of(header: str) -> list[str]:
    """In the header's order, and then the usual ones that may be named on a line above."""
    pattern = "|".join(f"(?P<{kind}>{words})" for kind, words in HEADINGS.items())
    named = [str(match.lastgroup) for match in re.finditer(pattern, header, re.IGNORECASE)]
    if "coef" not in named:
        return list(COLUMNS)
    last = max(place for place, kind in enumerate(COLUMNS) if kind in named)
    return list(dict.fromkeys([*named, *COLUMNS[last:]]))


def _under(columns: list[str], rows: dict[str, list[str]]) -> dict[str, Row]:
    count = len(columns)
    # Stars may follow the last column.
    rows = {name: [*own[:count], *filter(_is_filled, own[count:])] for name, own in rows.items()}
    width = max(len(rows[""]), min(count, max(map(len, rows.values()))))
    _mark_sure_gaps(columns, rows, width)
    return {
        name: Row(
            {kind: cell for kind, cell in zip(columns, cells, strict=False) if kind in COLUMNS},
            is_short=len(cells) < width,
        )
        for name, cells in rows.items()
    }


def _mark_sure_gaps(columns: list[str], rows: dict[str, list[str]], width: int) -> None:
    if "beta" in columns and len(rows[""]) < width and all(map(_is_filled, rows[""])):
        rows[""].insert(columns.index("beta"), "?")  # the intercept has none
    # A package prints t and p to fixed places, so a figure with others is neither.
    tests = [place for place, kind in enumerate(columns) if kind in ("t", "p")]
    fixed = {_places(cells[k]) for cells in rows.values() for k in tests if k < len(cells)}
    for cells in rows.values():
        if len(cells) == 2 and columns[1] == "se" and _places(cells[1]) not in fixed:
            cells += ["?"] * (width - 2)


def _row(line: str) -> tuple[str, list[str]]:
    """A name and its cells, or no name if the line is no such row."""
    words = cells_of(re.sub("< +", "<", line))
    place = next((k for k, word in enumerate(words) if re.fullmatch(FIGURE, word)), 0)
    if place and line.count("\t") > 1:  # then a name may have a figure in it, as Test 1 has
        place = max(place, len(cells_of(line.partition("\t")[0])))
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


def _places(cell: str) -> int:
    return len(cell.partition(".")[2])


def _is_filled(cell: str) -> bool:
    return bool(re.search(r"\d", cell))


def check_has_one_equation(text: str) -> None:
    if re.search(SIDE_BY_SIDE, text):
        raise DataError(
            "The table has several equations side by side. Write one of them out, with its "
            "standard errors in brackets beneath, and draft that."
        )


def is_complete(text: str) -> bool:
    """Whether it has every figure that the key's own table would show."""
    counts = {sum(map(_is_filled, row.cells.values())) for row in rows_in(text).values()}
    return counts == {len(COLUMNS)}


def has_blanks(text: str) -> bool:
    return not all(
        _is_filled(cell) for row in rows_in(text).values() for cell in row.cells.values()
    )


def terms_in(text: str) -> Terms:
    """Each estimate with its standard error, and with t only in place of one of them."""
    terms: Terms = {}
    for name, row in rows_in(text).items():
        if row.is_short:
            raise DataError(
                f"In the output, the row of {quoted(name or 'the intercept')} is short, and "
                "spaces do not show which cell is blank. Put ? in each blank cell."
            )
        kinds = [kind for kind in COLUMNS[:3] if re.fullmatch(FIGURE, row.cells.get(kind, ""))]
        terms[as_a_term(name)] = {kind: number_of(row.cells[kind]) for kind in kinds[:2]}
    return terms


def as_a_term(name: str) -> str:
    """From a formula's spelling, where log is ln. `normal` has taken the ^ out of I(x^2)."""
    if not (call := re.fullmatch(r"(?:np\.)?(\w+)\((.*)\)\d*", name)):
        return name
    if call[1] == "I" and (power := re.fullmatch(r"(\w+)(\d)", call[2])):
        return f"{power[1]}^{power[2]}"
    if call[1] in ("ln", "log", "log10", "sqrt") and call[2].isidentifier():
        return f"{'ln' if call[1] == 'log' else call[1]}({call[2]})"
    if call[1] in ("I", "log", "poly", "exp", "scale"):
        raise DataError(f"The output has the term {quoted(name)}, which a draft cannot follow.")
    return name
