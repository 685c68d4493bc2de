"""Named columns of cells, and what kind of thing each holds."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from itertools import compress, count, filterfalse, islice

from msgspec import Struct
from msgspec.structs import replace

from stepsolver.errors import Doubt
from stepsolver.problem.dataset import folded
from stepsolver.reading.numbers import IS_PLAIN, PLAIN, even_places, is_gap, is_number
from stepsolver.reading.packed import blocks_of
from stepsolver.support.grammar import quoted

ALL_PLAIN = rf"(?:{PLAIN}\n)*+"
KINDS_SAMPLED = 2000

# Headings that only ever mark an identifier, those that may head a count too, and then all.
ID = (
    r"|#|(.*[ _.-])?id([ _.-]?(no|nr|number|code))?|rownames|unnamed: \d+|\.\.\.1|s/n|\w+nummer"
    r"|(student|pupil|sample|row|case|subject|serial|roll|obs|candidate|patient|participant"
    r"|employee|reg|registration|admission|user)[ _.]?(id|no|number|code|#)"
    r"|(サンプル|出席|学籍|学生|生徒|受験|整理|通し|データ|個体|標本|試料)?番号|サンプル ?no|学号"
    r"|序号|编号|번호"
)
WHO = (
    r"no|nr|n°|nº|№|sl?\.? ?no|serial|idx|row|obs|observation|case|sample|student|pupil|subject"
    r"|participant|respondent|patient|person|name|record|entry|roll|sid|matr[ií]cula|num[eé]ro|サンプル"
    r"|.+[ _.-](no|nr|#)"
)
IDENTIFIER = re.compile(rf"({ID}|{WHO}|index|num|number)\.?")

DECIMALS = r"\d[.,]0*[1-9]"
WITH_UNIT = re.compile(r"-?[\d.,]+ ?[^\W\d]+")
MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DATE = (
    rf"(?i)(\d{{1,4}}([-/.])\d\d?\2\d{{1,4}}|\d{{4}}[-/]\d\d|(\d\d?[ -])?{MONTH}([ ,-]+\d+)+"
    rf"|\d\d?[ -]{MONTH}|\d+年\d+月(\d+日)?)([ t,]+\d\d?:\d\d.*)?"
)
NOT_DATES = "Dates cannot be fitted: add a column that counts the days or the years."
USE_DUMMY = "For categories as predictors, use `stepsolver dummy`."


def hidden_doubt(problem: str) -> Doubt:
    return Doubt(problem, ("they belong", {"hidden": "use"}), ("they do not", {"hidden": "skip"}))


def is_headed(header: str, letter: str) -> bool:
    """As in y, $y$, y_i, "y values", "Y (score)", "y = Score", "Score (y)" or "Score, y"."""
    before = rf"{letter}(_?i| ?[(\[=:].*| - .+|[ -]values?)?"
    after = rf".*([(\[]{letter}[)\]]|[,=:] ?{letter})"
    return bool(re.fullmatch(f"{before}|{after}", folded(header).replace("$", "")))


class Field(Struct, eq=False, dict=True):
    name: str
    header: str | None  # as the file has it; None if the file has no header row
    cells: Sequence[str]
    letter: str = ""  # x or y, where a row of its own says so
    is_hidden: bool = False

    @cached_property
    def text(self) -> str:
        """A line for each cell, so that one regex can search the whole column."""
        return "\n".join([*blocks_of(self.cells), ""]) or "\n"

    @cached_property
    def places(self) -> int | None:
        return even_places(self.text)

    @cached_property
    def counts(self) -> Counter[str]:
        """Each different cell, in the order first seen."""
        if self.coded is None:
            return Counter(self.cells)
        spellings, codes = self.coded
        return Counter({cell: codes.count(code) for code, cell in enumerate(spellings)})

    @cached_property
    def coded(self) -> tuple[list[str], bytes] | None:
        """The different cells, and each row's place among them, if there are at most 256."""
        places: dict[str, int] = defaultdict(count().__next__)
        try:
            codes = bytes(map(places.__getitem__, self.cells))
        except ValueError:
            return None
        return list(places), codes

    @cached_property
    def odd(self) -> Counter[str]:
        """The cells that are not plain numbers. A clean column has none, at one regex's cost."""
        opens_plainly = IS_PLAIN.fullmatch(self.cells[0] if self.cells else "")
        if opens_plainly and (self.places is not None or re.fullmatch(ALL_PLAIN, self.text)):
            return Counter()
        return Counter(
            {cell: self.counts[cell] for cell in filterfalse(IS_PLAIN.fullmatch, self.counts)}
        )

    @cached_property
    def is_numeric(self) -> bool:
        """Numbers are at least half of the cells, or of the different values.

        So a typo leaves a column numeric, and becomes an error instead of a category.
        """
        if not self.odd:
            return True
        sampled = {
            cell: n for cell, n in islice(self.odd.items(), KINDS_SAMPLED) if not is_gap(cell)
        }
        words = [cell for cell in sampled if not is_number(cell)]
        if 2 * sum(map(bool, map(WITH_UNIT.fullmatch, words))) > len(self.cells):
            return True  # measurements such as "52 pts", and too varied to be categories
        scores = [word.partition("/") for word in words]
        if len({out_of for *_, out_of in scores}) == 1 < len(words) and all(
            is_number(score) and out_of.strip().isdecimal() for score, _, out_of in scores
        ):
            return True  # marks such as 55/100
        plain = len(self.cells) - self.odd.total()
        wordy = sum(sampled[word] for word in words)
        numbers = plain + sum(sampled.values()) - wordy
        if not numbers or numbers >= wordy:
            return numbers > 0
        gaps = sum(map(is_gap, self.odd.keys() - {""}))
        return len(words) < KINDS_SAMPLED and len(self.values) - gaps >= 2 * len(words)

    @cached_property
    def values(self) -> set[str]:
        return self.counts.keys() - {""}

    @property
    def filled(self) -> int:
        return len(self.cells) - self.odd[""]

    @property
    def is_distinct(self) -> bool:
        """Whether no value repeats, in any spelling."""
        if len(self.values) < self.filled:
            return False
        words = [cell for cell in islice(self.odd, KINDS_SAMPLED) if len(cell) > 1]
        return len(set(map(folded, words))) == len(words)

    @property
    def counts_rows(self) -> bool:
        """Whether it runs 1, 2, 3 or 0, 1, 2."""
        cells = self.cells
        if len(cells) < 3 or cells[0] not in ("0", "1"):
            return False
        return all(map(str.__eq__, cells, map(str, count(int(cells[0])))))

    @property
    def is_serial(self) -> bool:
        """Whether it goes up by one from a start that is unlike a year or a measurement."""
        first = self.cells[0] if len(self.cells) > 2 else ""
        is_code = re.fullmatch(r"(?!1[5-9]\d\d$|2[01]\d\d$)[0-9]{3,18}", first)
        return self.counts_rows or bool(
            is_code and all(map(str.__eq__, self.cells, map(str, count(int(first)))))
        )

    @property
    def has_identifier_header(self) -> bool:
        return self.header is not None and bool(IDENTIFIER.fullmatch(folded(self.header)))

    @property
    def _is_headed_id(self) -> bool:
        return bool(re.fullmatch(rf"({ID})\.?", folded(self.header or "")))

    @cached_property
    def may_number_rows(self) -> bool:
        """An identifier's heading, over varied cells that are not measured in decimals."""
        return (
            self.has_identifier_header
            and (self._is_headed_id or not (self.is_numeric and re.search(DECIMALS, self.text)))
            and (not self.header or 2 * len(self.values) > len(self.cells))
        )

    @cached_property
    def numbers_rows(self) -> bool:
        """Whether its heading and its cells agree that it only tells the rows apart."""
        if not (self.may_number_rows and self.is_distinct):
            return False
        if not self.is_numeric or self._is_headed_id:
            return True
        numbers = [int(cell) for cell in self.cells if cell.isdecimal() and len(cell) < 20] or [0]
        return self.is_serial or (min(numbers) <= 1 and max(numbers) < 2 * len(numbers))

    @property
    def is_named_by_order(self) -> bool:
        """Whether it would be an identifier if it came first."""
        is_who = self.may_number_rows and re.fullmatch(rf"({WHO})\.?", folded(self.name))
        return bool(is_who) and self.is_distinct

    @property
    def holds_dates(self) -> bool:
        first = self.cells[:20]
        return 2 * sum(bool(re.fullmatch(DATE, cell)) for cell in first) > len(first)

    def rows_holding(self, cells: Collection[str]) -> list[int]:
        return list(compress(count(), map(cells.__contains__, self.cells))) if cells else []

    def is_headed(self, letter: str) -> bool:
        return is_headed(self.letter or self.header or "", letter)


def name_fields(columns: Sequence[tuple[str | None, Sequence[str]]]) -> list[Field]:
    """Give every column a name of its own."""
    fields: dict[str, Field] = {}
    for position, (header, cells) in enumerate(columns, start=1):
        name = header or f"Column {position}"
        while name in fields:
            name = f"{name} (column {position})"
        fields[name] = Field(name, header, cells)
    return list(fields.values())


class Table(Struct):
    fields: list[Field]
    lines: Sequence[int]  # where each row is in the file
    delimiter: str = ""
    decimal_mark: str | None = None
    line_word: str = "Line"
    numbers: Sequence[int] = ()  # each row's number in the key, for `omit` and `keep`
    doubts: Mapping[int, str] = {}  # lines that may be summaries
    are_groups: bool = False  # each column was a labelled row of scores, so none numbers the rows

    def place(self, field: Field, cell: str) -> str:
        """Where a cell first appears, to open a message."""
        line = self.lines[field.cells.index(cell)]
        return f"{self.line_word} {line}, column {quoted(field.name)}"

    def without(self, rows: Collection[int]) -> "Table":
        if not rows:
            return self
        keep = bytearray([1]) * len(self.lines)
        for row in rows:
            keep[row] = 0
        fields = [replace(f, cells=list(compress(f.cells, keep))) for f in self.fields]
        lines, numbers = (list(compress(each, keep)) for each in (self.lines, self.numbers))
        return replace(self, fields=fields, lines=lines, numbers=numbers)
