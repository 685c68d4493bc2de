"""Rows that summarize the others, such as totals and means, and must never become data.

A row gets points for its label, its figures and its standing. Enough points make it doubtful, and
with one more it is a summary, provided that its figures agree.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from enum import Enum
from functools import cached_property
from itertools import filterfalse, pairwise, repeat
from math import fsum, isclose, sqrt

from stepsolver.problem.dataset import folded
from stepsolver.reading.numbers import in_plain_form, is_word, parse, roughly
from stepsolver.reading.table import Field, Table

Statistics = Callable[[list[float]], list[float]]  # the values that a label could stand for


class Verdict(Enum):
    """That a row is a summary, or why it may be."""

    SUMMARY = "is a summary"
    LABEL_ALONE = "is labelled like a summary, but its figures do not bear that out"
    FIGURES_ALONE = "could be the sum of the other rows, or some other summary"
    PLACE_ALONE = "comes after a summary of the rows, and could be another"


def _totals(values: list[float]) -> list[float]:
    return [fsum(values), fsum(values) / len(values)]  # a row of totals averages its rates


def _spreads(values: list[float]) -> list[float]:
    n, mean = len(values), fsum(values) / len(values)
    variances = [fsum((v - mean) * (v - mean) for v in values) / k for k in (n, max(1, n - 1))]
    return [*variances, *map(sqrt, variances), sqrt(variances[1] / n), max(values) - min(values)]


def _median(values: list[float]) -> list[float]:
    return [(sorted(values)[len(values) // 2] + sorted(values)[(len(values) - 1) // 2]) / 2]


def _sure(words: str) -> str:
    """A word may have another beside it, as in "Class mean"."""
    return rf"(?!above|below)(\S+ )?({words})([ .]\S+| of .+)?"


TOTALS = (
    r"(sub-?)?totals?|sums?|means?|averages?|avg|overall|∑|x̄|summe|(ins)?gesamt|(gesamt)?ergebnis"
    r"|mittelwert|durchschnitt|totale|totaal|gemiddelde|moyenne|promedio|итого|всего|сумма|среднее"
    r"|合計|総計|小計|計|合计|总计|平均[値点]?|합계|평균"
)
SPREADS = (
    r"s\.d|std|std?\.? ?dev\w*|standard (deviation|error)|standardabweichung|[ée]cart.type|標準偏差"
    r"|分散|varian(ce|z)|desviaci[óo]n"
)
# Each statistic, with its sure labels, and those that may also be a name, and so stand alone.
KINDS: list[tuple[Statistics, str, str]] = [
    (_totals, _sure(TOTALS), r"σ|m|all|somme|suma|soma|m[eé]dia|.+ (total|average|mean)"),
    (_spreads, _sure(SPREADS), r"σ|s|sd|se|sem|var|range"),
    (_median, _sure(r"mediana?|中央値"), "mdn"),
    (
        lambda values: [min(values)],
        _sure(r"m[ií]nim(um|o)|lowest|最[小低][値点]?"),
        r"low|min( \w+)?",
    ),
    (
        lambda values: [max(values)],
        _sure(r"m[aá]xim(um|o)|highest|最[大高][値点]?"),
        r"high|max( \w+)?",
    ),
    (lambda values: [len(values)], _sure(r"count|number(?= of)|anzahl"), "n"),
    (lambda values: values, _sure("mode"), "(?!)"),
]
CEILING = (
    r"out of|possible|(max(imum|\.)? |full )?(points|marks?|score)( possible| available)?|barème"
    r"|max(imum)? possible|満点|配点|满分"
)
ANY_TOTAL = r"\b(totals?|gesamt|insgesamt|итого|всего)\b|合計|総計|合计|总计|합계"
SURE = "|".join([CEILING, *(sure for _, sure, _ in KINDS)])
WEAK = "|".join(weak for *_, weak in KINDS)
DOUBTFUL = 2  # points
FEWEST_TO_TRUST = 4  # rows above an unlabelled total; with fewer, a match may be chance
FOOT = 8  # the last rows, where summaries gather
SAMPLED = 1000
MOST_ADDED = 5000  # rows, whose columns are added up with no sign of a total
TELLING_DIGITS = 3  # of an exact total with no label, in all its columns


def find_summaries(table: Table, kept: Collection[int], beside: list[Field]) -> dict[int, Verdict]:
    """The rows that are summaries or may be. Rows are counted from 0.

    A label in a column `beside` those in use may be about anything, so it needs figures that agree.
    """
    judge, count = _Judge(table, beside), len(table.lines)
    foot = [row for row in range(max(2, count - FOOT), count) if row not in kept]
    for row in sorted({*judge.announced, *judge.unnamed(), *foot}.difference(kept)):
        if verdict := judge.weigh(row):
            judge.found[row] = verdict
    for row in foot:
        follows = judge.found.get(row - 1) in (Verdict.SUMMARY, Verdict.PLACE_ALONE)
        is_free = row not in judge.covered and not judge.has_a_category(row)
        if follows and is_free and judge.measured(row):
            judge.found.setdefault(row, Verdict.PLACE_ALONE)
    if (whole := judge.whole()) is not None and whole not in kept:
        has_a_word = any(re.search(ANY_TOTAL, folded(field.cells[whole])) for field in table.fields)
        judge.found[whole] = Verdict.SUMMARY if has_a_word else Verdict.FIGURES_ALONE
    return judge.found


def _word(label: str) -> str:
    return re.sub(r"^[^\w∑]+| ?\(.*\)|[\s.:*=]+$", "", folded(label))


def is_summary_label(cell: str) -> bool:
    return bool(re.fullmatch(f"{SURE}|{WEAK}", _word(cell)))


def _statistics(word: str, is_finer: bool = False) -> list[Statistics]:
    """What the label stands for. Figures finer than the data are worth trying against more."""
    known = [of for of, *words in KINDS if word and re.fullmatch("|".join(words), word)]
    return known or [_totals, *([_spreads, _median] if is_finer else [])]


def _places(cell: str, mark: str = ".") -> int:
    digits, _, power = in_plain_form(cell, mark).partition("e")
    return len(digits.partition(".")[2]) - max(-300, min(300, int(power or 0)))


class _Judge:
    def __init__(self, table: Table, beside: list[Field]) -> None:
        self.table, self.count, self.beside = table, len(table.lines), beside
        self.found: dict[int, Verdict] = {}
        self.covered: set[int] = set()  # rows near the foot that a summary takes in
        self.sampled: dict[tuple[Field, tuple[int, ...]], list[float]] = {}
        self.announced: dict[int, Field] = {}  # rows with a label, and the column that has it
        for field in table.fields:
            # In a column of thousands of names, only the ends can hold a summary worth the search.
            ends = {*field.cells[:5], *field.cells[-20:]}
            for cell in filter(
                is_summary_label, field.odd if len(field.odd) <= 5 * SAMPLED else ends
            ):
                rows = field.rows_holding({cell})
                if len(rows) == 1 or field.is_numeric or self._ends_each_group(field, rows):
                    self.announced |= dict.fromkeys(rows, field)

    @cached_property
    def naming(self) -> list[Field]:
        """The columns that give the rows their names or labels."""
        return [f for f in self.table.fields if f.numbers_rows or not f.is_numeric]

    def unnamed(self) -> list[int]:
        """Rows with an empty cell where nearly all the others have a name or a label."""
        few = min(SAMPLED // 10, self.count // 3)
        return [row for f in self.naming if 0 < f.odd[""] <= few for row in f.rows_holding({""})]

    def whole(self) -> int | None:
        """The row that is the exact sum of all the others, in more than chance would give."""
        ends = (0, self.count - 1)
        if self.count > MOST_ADDED and not any(
            self.measured(r) and self._is_far_off(r) for r in ends
        ):
            return None
        rows = [row for row in range(self.count) if self.found.get(row) is not Verdict.SUMMARY]
        digits = Counter[int]()
        for field in self.table.fields if len(rows) > FEWEST_TO_TRUST else ():
            if field.is_numeric and not field.numbers_rows:
                digits.update(self._halves(field, rows))
        return next((row for row, count in digits.most_common() if count >= TELLING_DIGITS), None)

    def _halves(self, field: Field, rows: list[int]) -> dict[int, int]:
        """The row that holds half of the column's sum, with its significant digits."""
        rows = [row for row in rows if parse(field.cells[row])] if field.odd else rows
        for mark in ".," if field.odd or self.table.delimiter == ";" else ".":
            values = self._values(field, rows, mark)
            is_varied = (
                sum(map(bool, values)) > FEWEST_TO_TRUST and 0 <= min(values) < max(values) < 1e150
            )
            if is_varied and isclose(2 * max(values), fsum(values), rel_tol=1e-12):
                row = rows[values.index(max(values))]
                return {row: len(re.sub(r"\D", "", field.cells[row]).strip("0"))}
        return {}

    def _ends_each_group(self, field: Field, rows: list[int]) -> bool:
        """Whether a label that recurs follows runs of other labels, as no category would."""
        runs = [range(a + 1, b) for a, b in pairwise([-1, *rows])]
        if rows[-1] < self.count - FOOT or not all(runs):
            return False
        seen = Counter(cell for run in runs for cell in {field.cells[row] for row in run})
        if not all(is_summary_label(cell) for cell, count in seen.items() if cell and count > 1):
            return False
        word = _word(field.cells[rows[0]])
        groups = ([row for row in run if not is_summary_label(field.cells[row])] for run in runs)
        agreeing = sum(map(self._agrees, rows, groups, repeat(_statistics(word))))
        return 2 * agreeing > len(rows) or bool(re.search("total|mean|sum", word))

    def weigh(self, row: int) -> Verdict | None:
        measured = self.measured(row)
        texts = [f for f in self.table.fields if f not in measured and f.cells[row]]
        field = self.announced.get(row) or next(
            (f for f in texts if is_summary_label(f.cells[row])), None
        )
        word = _word(field.cells[row]) if field else ""
        label = row in self.announced and (2 if re.fullmatch(SURE, word) else len(word) > 1)
        if field in self.beside and measured and not self._figures(row, word)[0]:
            return None
        if field and label == 2 and (field.is_numeric or not measured):
            return Verdict.SUMMARY  # it could not be read as data
        figures, span = self._figures(row, word)
        if field and row in self.announced and field.counts[field.cells[row]] > 1:
            return Verdict.SUMMARY if figures else Verdict.LABEL_ALONE

        points = label + figures + self._standing(row, field, label, figures)
        if figures and points > DOUBTFUL:
            self.covered.update(span[-FOOT:])
            return Verdict.SUMMARY
        if points < DOUBTFUL:
            return None
        return Verdict.FIGURES_ALONE if figures else Verdict.LABEL_ALONE

    def _standing(self, row: int, field: Field | None, label: int, figures: int) -> int:
        """Points for where the row stands and what else it holds."""
        measured, (is_first, is_last) = self.measured(row), self._is_at_an_end(row)
        has_company = self.found.get(row - 1) is Verdict.SUMMARY
        if figures and (below := self.announced.get(row + 1)):
            has_company |= self._figures(row + 1, _word(below.cells[row + 1]), row)[0] > 0
        is_telling = label == 2 or (label == 1 and figures > 0 and len(measured) > 1)
        is_far = is_telling and self._is_far_off(row)
        stands_out = bool(label or figures) and (has_company or is_far or self._is_set_apart(row))
        # Round figures that no pupil exceeds, under "Max" or no name, may be the marks available.
        is_top = is_first and (_word(field.cells[row]) == "max" if field else not row)
        is_top = (
            is_top and all(f.cells[row][-1] in "05" for f in measured) and self._is_ceiling(row)
        )

        is_borne_out = figures == 3 or (figures and label == 2)
        is_among_data = not (is_first or is_last or has_company or is_borne_out)
        has_a_name = any(
            (is_word(f.cells[row]) or (f.numbers_rows and f.cells[row]))
            and not is_summary_label(f.cells[row])
            for f in self.table.fields
            if f is not field
        )
        against = (
            is_among_data,
            has_a_name and (figures < 3 or len(measured) == 1),
            self.has_a_category(row) and not (label == 2 and has_a_name),
        )
        return max(stands_out, 2 - label if is_top else 0) - sum(against)

    def has_a_category(self, row: int) -> bool:
        fields = (field for field in self.table.fields if not field.is_numeric)
        return any(field.cells[row] and field.counts[field.cells[row]] > 1 for field in fields)

    def _is_at_an_end(self, row: int) -> tuple[bool, bool]:
        """Whether only labelled rows lie above it, and whether only those lie below."""
        above, below = range(row), range(row + 1, self.count)
        return all(r in self.announced for r in above), all(r in self.announced for r in below)

    def _spans(self, row: int, gone: set[int], has_a_word: bool) -> Iterator[Sequence[int]]:
        """The rows that this one might summarize: all above it, all below it, or its own group."""
        if row >= self.count - FOOT or not self.found:
            yield [r for r in range(row) if r not in gone]
        if self._is_at_an_end(row)[0]:
            yield [r for r in range(row, self.count) if r not in self.announced]
        if has_a_word or self.found:
            end = next((r for r in range(row, 0, -1) if r - 1 not in gone), 0)
            yield range(next((r for r in range(end, 0, -1) if r - 1 in gone), 0), end)

    def _figures(self, row: int, word: str, skipping: int = -1) -> tuple[int, Sequence[int]]:
        """How unlikely it is that the figures agree by chance, from 0 to 3, and with which rows."""
        measured, is_first = self.measured(row), self._is_at_an_end(row)[0]
        sample = self._sample(row) or [row]
        is_finer = row > 0 and any(
            all(_places(f.cells[row]) > _places(f.cells[r]) for r in sample) for f in measured
        )
        is_far = self._is_far_off(row)
        is_odd = (is_finer or is_far or self._is_set_apart(row)) and not self.has_a_category(row)
        if not (row <= SAMPLED or row in self.announced or is_odd):
            return 0, ()  # which spares adding up a long column
        if is_first and re.fullmatch(f"{CEILING}|maximum", word) and self._is_ceiling(row):
            return 1, ()
        statistics = _statistics(word, is_finer)
        for span in self._spans(row, {*self.found, skipping}, has_a_word=bool(word)):
            if len(span) < 2 - (row in self.announced) or not self._agrees(row, span, statistics):
                continue
            is_exact = self._agrees(row, span, statistics, exactly=True)
            if is_finer or (is_far and is_exact and len(span) >= FEWEST_TO_TRUST):
                return 3, span
            is_extreme = word.startswith(("min", "max"))
            if is_exact and len(measured) > 1 and len(span) > 2 and not is_extreme:
                return 2, span
            return int(row in self.announced or self._is_set_apart(row)), span
        names_ceiling = bool(word and re.fullmatch(CEILING, word))
        return int(row > 0 and names_ceiling and self._is_ceiling(row)), ()

    def measured(self, row: int) -> list[Field]:
        fields = self.table.fields
        return [f for f in fields if f.is_numeric and not f.numbers_rows and parse(f.cells[row])]

    def _sample(self, row: int) -> list[int]:
        """Ordinary rows to compare it with."""
        rows = range(min(row if row >= self.count - FOOT and row > 1 else self.count, SAMPLED))
        apart = {row, *self.found, *self.announced}
        return list(filterfalse(apart.__contains__, rows))

    def _values(self, field: Field, span: Sequence[int], mark: str = ".") -> list[float]:
        if mark == "." and not field.odd:
            return [float(field.cells[row]) for row in span]
        return [roughly(cell, mark) for row in span if parse(cell := field.cells[row])]

    def _agrees(
        self, row: int, span: Sequence[int], statistics: list[Statistics], exactly: bool = False
    ) -> bool:
        """Whether each figure is one of the statistics of its column, to the digits it shows."""

        def holds(field: Field, mark: str) -> bool:
            values, figure = self._values(field, span, mark), roughly(field.cells[row], mark)
            if not values or not all(abs(value) < 1e150 for value in (*values, figure)):
                return False
            slack = 0 if exactly else 10.0 ** -_places(field.cells[row], mark) / 2
            results = (each for of in statistics for each in of(values))
            return any(abs(each - figure) <= slack + abs(figure) / 1e11 for each in results)

        measured = self.measured(row)
        marks = ".," if any(field.odd for field in measured) or self.table.delimiter == ";" else "."
        return bool(measured) and any(all(holds(f, mark) for f in measured) for mark in marks)

    def _extremes(self, row: int) -> Iterator[tuple[float, float, float]]:
        """Each figure, between the lowest and the highest of the ordinary rows."""
        sample = tuple(self._sample(row))
        for field in self.measured(row):
            if (field, sample) not in self.sampled:
                self.sampled[field, sample] = self._values(field, sample)
            values = self.sampled[field, sample] or [roughly(field.cells[row])]
            yield min(values), roughly(field.cells[row]), max(values)

    def _is_ceiling(self, row: int) -> bool:
        return all(figure >= high for _, figure, high in self._extremes(row))

    def _is_far_off(self, row: int) -> bool:
        return all(
            abs(figure - (low + high) / 2) > 0.75 * (high - low)
            for low, figure, high in self._extremes(row)
        )

    def _is_set_apart(self, row: int) -> bool:
        """By a blank line, or by an empty cell where the other rows have a name or a label."""
        lines, few = self.table.lines, min(FOOT, self.count // 2)
        is_unnamed = any(not f.cells[row] and f.odd[""] <= few for f in self.naming)
        return is_unnamed or (row > 1 and lines[row] - lines[row - 1] > lines[1] - lines[0])
