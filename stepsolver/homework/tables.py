"""Which lines of a text are its tables. The reader makes sense of them afterwards."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, pairwise

from stepsolver.errors import DataError
from stepsolver.support.grammar import quoted
from stepsolver.support.option_names import option

NUMBER = r"[-−–+(]?[$£€¥₹]?\d[\d,.]*%?\)?,?|[-−–]?\.\d+|<\.?\d[\d.e-]*|-?[\d.]+[eE][-+]?\d+"
RULE = r"[-=_|+:\s─]{3,}"
DELIMITER = r"\t|\||;|,(?! |\d{3}s)|\S  +\S"
QUESTION = (
    r"(?i)\s*(?:(?:\(\w{1,4}\)|\w{1,4}[.)])\s+[a-z]"
    r"|(?:question|problem|part|task|q)\.? ?\d+\s*(?:[.:(\[]|$))"
)
PROSE = (
    r"[.?!:：。]\s*$|[a-z)]{3}[.?] [A-Z][a-z]+ [a-z]+ |\bthe following\b"
    r"| (?:is|are) .{0,80}below\b"
)
CLOSED = r"[^()]+(?: ?\([^()]+\))+"
LONGEST_ROW = 2000  # characters
MOST_SPARE_WORDS = 24  # in a header, beyond one for each column
MOST_WORDS = 14  # of a header that is parted by search
FEWEST_ROWS = 3
FEWEST_ACROSS = 4  # the numbers of a row that lies sideways


def cells_of(line: str) -> list[str]:
    separator = r"[\s|;]+" if re.search(r"[\t|;]|\d \S", line.strip()) else r"[\s,]+"
    return [cell for cell in re.split(separator, line) if cell]


def _numbers_in(line: str) -> int:
    return sum(bool(re.fullmatch(NUMBER, cell)) for cell in cells_of(line))


def _is_row(line: str) -> bool:
    if len(line) > LONGEST_ROW or re.search(r"=|[a-z)]{2}[.?]\s*([(\[]|$)", line):
        return False
    cells, numbers = cells_of(line), _numbers_in(line)
    if re.match(QUESTION, line):
        return False
    words = len(cells) - numbers
    most = 4 if re.search(DELIMITER, line.strip()) else 2
    return numbers > 0 and len(cells) > 1 and words <= (8 if numbers >= FEWEST_ACROSS else most)


def _stands_for_rows(line: str) -> bool:
    """As dots do, for rows that are left out."""
    cells = cells_of(line)
    return bool(cells) and all(cell in ("⋮", "…", "...", ".", ":") for cell in cells)


def _goes_on(line: str) -> bool:
    """As a row of dots does, or one with a lone score where groups differ in size."""
    is_lone = "\t" in line and len(cells_of(line)) == _numbers_in(line) == 1
    return is_lone or _stands_for_rows(line)


def _is_header(line: str, below: str) -> bool:
    """Of an upright table, or the row of names above one that lies sideways."""
    if re.search(PROSE, line) and not re.search(DELIMITER, line.strip()):
        return False
    cells, beneath = cells_of(line), cells_of(below)
    if _numbers_in(below) >= FEWEST_ACROSS and _numbers_in(line) < 2 < len(beneath) - len(cells):
        return False
    return 1 < len(cells) <= min(6 * len(beneath), len(beneath) + MOST_SPARE_WORDS)


def tables_in(lines: Sequence[str]) -> Iterator[range]:
    """The lines of each. Rules, and single blank lines, may stand between its rows."""
    filled = [k for k, line in enumerate(lines) if line.strip() and not re.fullmatch(RULE, line)]
    place = 0
    while place < len(filled):
        end = place
        while end < len(filled) and (
            _is_row(lines[filled[end]]) or (end > place and _goes_on(lines[filled[end]]))
        ):
            end += 1
            if end < len(filled) and _changes_shape(lines, filled[end - 1], filled[end]):
                break
        rows = [lines[k] for k in filled[place:end]]
        is_sideways = len(rows) > 1 and all(_numbers_in(row) >= FEWEST_ACROSS for row in rows[1:])
        has_header = bool(place and rows) and _is_header(lines[filled[place - 1]], rows[0])
        is_small = len(rows) == 2 and has_header and min(map(_numbers_in, rows)) > 1
        if len(rows) >= FEWEST_ROWS or is_sideways or is_small:
            yield range(filled[place - has_header], filled[end - 1] + 1)
        place = max(end, place + 1)


def check_is_whole(table: str) -> None:
    if any(map(_stands_for_rows, table.splitlines())):
        raise DataError(
            "The table shows only some of its rows. Paste them all, or name a file with "
            f"{option('data')}."
        )


def stacked(table: str) -> str:
    """To save room, a book prints later rows beside the first, or later columns beneath."""
    header, *rows = _rows_of(table)
    names = [row[0] for row in (header, *rows)]
    if len(names) > 3 and names == names[:2] * (len(names) // 2) and not _numbers_in(names[0]):
        halves = [header, *rows][::2], rows[::2]
        return _tabbed([own[0][0], *(cell for row in own for cell in row[1:])] for own in halves)
    width = next((k for k in range(2, len(header)) if header[k] == header[0]), 0)
    if not width or len(header) % width or _are_numbered(re.findall(r"\S+ \S+", " ".join(header))):
        return table
    starts = range(0, len(header), width)
    joined = [row[k : k + width] for k in starts for row in rows if any(row[k : k + width])]
    labels = [row[0] for row in joined]
    are_names = len({*labels}) == len(labels) and not _numbers_in(" ".join(labels))
    if not (are_names or labels == [str(k) for k in range(1, len(labels) + 1)]):
        raise DataError(
            f"The table has {quoted(header[0])} over more than one column. If it is one set of "
            "data, put its later rows below the first. If it is several, draft each by itself."
        )
    return _tabbed([header[-width:], *joined])


def _rows_of(table: str) -> list[list[str]]:
    separator = r"\s*[\t|]\s*" if re.search(r"[\t|]", table) else ",? +"
    lines = (line.strip(" |") for line in table.splitlines() if not re.fullmatch(RULE, line))
    return [re.split(separator, line) for line in lines if line.strip()]


def _tabbed(rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(map("\t".join, rows))


def with_tabs(table: str, text: str) -> str:
    """Spaces alone do not show where each name ends, but the rest of the text may."""
    header, rows = table.strip().splitlines()[0], _rows_of(table)[1:]
    words = header.split()
    widths = {len(row) for row in rows}
    is_spaced = not re.search(DELIMITER, re.sub(r"\([^()]*\)", "()", header))
    if is_spaced and len(widths) > 1 and _are_numbered(re.findall(r"\S+ \S+", header)):
        raise DataError(
            f"Under {quoted(header)} some rows are short, and spaces do not show which column is "
            "empty. Part the cells with tabs or commas."
        )
    if not is_spaced or len(widths) != 1 or not min(widths) < len(words) <= MOST_WORDS:
        return table
    text, readings = text.replace(header, "").lower(), []
    for cuts in combinations(range(1, len(words)), widths.pop() - 1):
        names = [" ".join(words[a:b]) for a, b in pairwise([0, *cuts, len(words)])]
        if all(re.fullmatch(r"\([^()]+\)", name) for name in names):
            readings.append([name.strip("()") for name in names])
        elif _are_numbered(names) or all(
            _is_known(name, text) or (_is_fenced(name, before) and _numbers_in(cell))
            for before, name, cell in zip([")", *names], names, rows[0], strict=False)
        ):
            readings.append(names)
    return _tabbed([*readings, *rows]) if len(readings) == 1 else table


def _are_numbered(names: list[str]) -> bool:
    are_alike = re.fullmatch(r"([A-Za-z]+) \w{1,3}(?:\t\1 \w{1,3})+", "\t".join(names))
    return bool(are_alike) and len(set(names)) == len(names)


def _is_known(heading: str, text: str) -> bool:
    """One word, or words that the text has together, before any unit and letter."""
    match = re.fullmatch(r"([^\W\d][^(),]+?)(?: \([^()]+\))?(?:,? [xyXY])?", heading)
    return match is not None and (" " not in match[1] or match[1].lower() in text)


def _is_fenced(heading: str, before: str) -> bool:
    """Brackets end a name, so whatever lies between two pairs of them is one."""
    return before.endswith(")") and bool(re.fullmatch(CLOSED, heading))


def _changes_shape(lines: Sequence[str], above: int, below: int) -> bool:
    is_apart = any(not line.strip() for line in lines[above:below])
    return is_apart and _numbers_in(lines[above]) != _numbers_in(lines[below])
