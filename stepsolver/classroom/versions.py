"""A version of the problem for each student: like the teacher's own, and with its own answer."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from itertools import zip_longest
from random import Random

from stepsolver.classroom.resample import is_design, resample
from stepsolver.classroom.spreadsheet import as_csv
from stepsolver.dataset import Dataset, Item, Numeric, Summary
from stepsolver.engine.numbers import Number
from stepsolver.engine.rounding import in_full
from stepsolver.errors import DataError, OptionError
from stepsolver.methods.analysis import Analysis, Regression, analyse
from stepsolver.methods.prediction import is_outside
from stepsolver.options import Options
from stepsolver.reading.reader import read_file

ATTEMPTS = 600  # for each version
CHOOSY_ATTEMPTS = 60  # after these, settle for a version that is only good enough
MOST_FREEDOM = 20
CLOSE_FIT = 0.08  # how far R² may stray


def options_for_version(dataset: Dataset, options: Options) -> Options:
    """The same problem, posed on a clean file that has the same columns."""
    clean = replace(options, omit=(), sheet=None, encoding=None, decimal_mark=None, missing=())
    if options.wide:
        return replace(clean, x=())
    codes = [
        p.name for p in dataset.predictors if isinstance(p, Item) and options.method != "simple"
    ]
    baselines = [
        f"{p.name}={p.categories[p.baseline]}" for p in dataset.predictors if isinstance(p, Item)
    ]
    names = tuple(predictor.name for predictor in dataset.predictors)
    return replace(
        clean, x=names, y=dataset.y.name, categorical=tuple(codes), baseline=tuple(baselines)
    )


def draw_versions(
    problem: Dataset | Summary, options: Options, count: int, seed: int
) -> Iterator[bytes]:
    """Each version's data, as CSV."""
    if isinstance(problem, Summary):
        raise OptionError(
            "--versions makes new data from a data FILE, so it does not go with --given."
        )
    judge, rng = _Judge(problem, options), Random(seed)
    freedom = 0
    for made in range(count):
        for attempt in range(ATTEMPTS):
            if attempt and attempt % (2 * CHOOSY_ATTEMPTS) == 0:
                freedom = min(freedom + 1, MOST_FREEDOM)
            dataset = resample(problem, judge.full, judge.r_squared, rng, freedom)
            if judge.accepts(dataset, choosy=attempt < CHOOSY_ATTEMPTS):
                yield _file(dataset, options)
                break
        else:
            raise DataError(
                f"Only {made} different versions like these data could be found. Ask for fewer, or "
                "start from data with more rows or a wider range."
            )


def _full_fit(analysis: Analysis) -> tuple[float, bool]:
    """R² with every variable in, and whether there is any scatter to work with."""
    fit = analysis.working.full_fit if isinstance(analysis.working, Regression) else analysis.fit
    assert fit is not None
    if not fit.adjusted.defined:
        raise DataError(
            f"Versions need a problem with an ordinary answer, and here {fit.adjusted.reason}."
        )
    return float(fit.r_squared.number), bool(fit.left_over.number)


class _Judge:
    def __init__(self, dataset: Dataset, options: Options) -> None:
        self.dataset, self.options = dataset, options
        # `multiple` finds the same equation as `dummy`, without the parts that are not judged.
        method = "simple" if options.method == "simple" else "multiple"
        self.brief = replace(
            options, method=method, select=options.selection, by_hand=False, show=("fit",)
        )
        self.original = original = analyse(dataset, self.brief)
        working = original.working
        self.full = working.full.equation if isinstance(working, Regression) else working.equation
        self.r_squared, _ = _full_fit(original)
        self.answers: set[tuple[Decimal, ...]] = set()
        self.figures: set[tuple[int, Decimal]] = set()
        self._remember(_answer(original))

    def accepts(self, dataset: Dataset, choosy: bool) -> bool:
        if not (
            self._covers_the_same_points(dataset) and self._has_pleasant_means(dataset, choosy)
        ):
            return False
        try:
            analysis = analyse(dataset, self.brief)
            r_squared, has_scatter = _full_fit(analysis)
        except DataError:
            return False
        old = {term.label: b.number.fraction for term, b in self.full.coefficients.items()}
        new = {term.label: b.number.fraction for term, b in analysis.equation.coefficients.items()}
        same_terms = list(new) == [term.label for term in self.original.equation.terms]
        old |= {
            term.label: b.number.fraction for term, b in self.original.equation.coefficients.items()
        }
        same_signs = all(
            b and (b * old[label] >= 0 or self.options.degree > 1) for label, b in new.items()
        )
        answer = _answer(analysis)
        if not (has_scatter and same_signs and abs(r_squared - self.r_squared) <= CLOSE_FIT):
            return False
        if answer in self.answers or (
            choosy and not (same_terms and self.figures.isdisjoint(enumerate(answer)))
        ):
            return False
        if not self._reads_back(dataset):
            return False
        self._remember(answer)
        return True

    def _reads_back(self, dataset: Dataset) -> bool:
        """By chance, a last row can look like a row of totals."""
        with suppress(DataError):
            copy = read_file(
                _file(dataset, self.options), options_for_version(dataset, self.options)
            )
            return len(copy.row_numbers) == len(dataset.row_numbers)
        return False

    def _remember(self, answer: tuple[Decimal, ...]) -> None:
        self.answers.add(answer)
        # Category effects come from few possible means, so only a slope can be kept unique.
        if not any(isinstance(predictor, Item) for predictor in self.dataset.predictors):
            self.figures.update(enumerate(answer))

    def _covers_the_same_points(self, dataset: Dataset) -> bool:
        """A prediction must not turn into an extrapolation."""
        return all(
            is_outside(new, value) <= is_outside(old, value)
            for before, after in zip(self.dataset.points, dataset.points, strict=True)
            for old, (new, value) in zip(before, after.items(), strict=True)
            if isinstance(old, Numeric) and isinstance(new, Numeric)
        )

    def _has_pleasant_means(self, dataset: Dataset, choosy: bool) -> bool:
        drawn = [p for p in dataset.predictors if isinstance(p, Numeric) and not is_design(p)]
        columns = [list(column.values.integers) for column in (dataset.y, *drawn)]
        match dataset.predictors:
            case [Item(categories=categories, codes=codes)] if choosy:
                pairs = list(zip(codes, columns[0], strict=True))
                columns += [[y for code, y in pairs if code == k] for k in range(len(categories))]
        return all(in_full(Number(Fraction(sum(c), len(c)))) is not None for c in columns)


def _answer(analysis: Analysis) -> tuple[Decimal, ...]:
    equation = analysis.equation
    asked = analysis.predictions if analysis.problem.points else []
    steps = (equation.intercept, *equation.coefficients.values(), *(each.value for each in asked))
    return tuple(step.shown for step in steps)


def _cells(column: Numeric | Item) -> list[str]:
    if isinstance(column, Item):
        return [column.categories[code] for code in column.codes]
    return [f"{column.values.written(row):f}" for row in range(len(column.values))]


def _file(dataset: Dataset, options: Options) -> bytes:
    if options.wide:
        return _wide_csv(dataset)
    cells = {column.name: _cells(column) for column in (*dataset.predictors, dataset.y)}
    numbering = list(map(str, dataset.row_numbers))
    return as_csv(
        [
            dataset.header,
            *zip(*(cells.get(name, numbering) for name in dataset.header), strict=True),
        ]
    )


def _wide_csv(dataset: Dataset) -> bytes:
    (item,) = dataset.predictors
    assert isinstance(item, Item)
    pairs = list(zip(_cells(item), _cells(dataset.y), strict=True))
    columns = ([y for label, y in pairs if label == category] for category in item.categories)
    return as_csv([item.categories, *zip_longest(*columns, fillvalue="")])
