"""The plots: what each shows, and the words that describe it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from itertools import compress
from math import prod

from stepsolver.document import axes
from stepsolver.document.axes import Scale, Values, category_scale, numeric_scale
from stepsolver.document.blocks import MOST_GROUPS, Axis, Layer, Marker, Plot
from stepsolver.document.draft import (
    KeyOnly,
    Phrase,
    Piece,
    Slots,
    clauses,
    paragraph,
    phrase,
    plain,
    say,
)
from stepsolver.engine.ledger import Column
from stepsolver.engine.transform import Impossible, Transform
from stepsolver.model.diagnostics.residuals import screen
from stepsolver.model.prediction import predictions_of
from stepsolver.model.terms import Element
from stepsolver.problem.dataset import At, Dataset, Item, Numeric, Predictor
from stepsolver.writing.sheet import Sheet

MOST_ITEMS = 4
CURVE_STEPS = 80

Pairs = Sequence[tuple[Fraction, Fraction]]


def plots_of(sheet: Sheet, with_residuals: bool) -> list[tuple[Plot, Plot]]:
    """Each plot, with the empty axes that a worksheet has in its place."""
    assert sheet.dataset is not None
    return list(_Plotter(sheet, sheet.dataset, with_residuals).plots())


def points_of(sheet: Sheet) -> list[tuple[Plot, Plot]]:
    """y against each predictor, with no line."""
    assert sheet.dataset is not None
    plotter = _Plotter(sheet, sheet.dataset, with_residuals=False)
    return list(map(plotter.bare, sheet.dataset.predictors))


def described(plots: list[tuple[Plot, Plot]]) -> list[Piece]:
    return [
        KeyOnly([say("{words}", words=plot.description), plot], [empty]) for plot, empty in plots
    ]


def _data(column: Predictor | None) -> Values:
    assert isinstance(column, Numeric)
    return Values.of(column.values)


def _empty(x: Axis, y: Axis) -> Plot:
    return Plot(x, y, [], plain(phrase("Empty axes: {y} against {x}.", x=x.label, y=y.label)))


def _unmarked(label: str) -> Axis:
    """An axis whose scale would hint at the answer, and is left for the student to choose."""
    return Axis(label, [(step / 8, ()) for step in range(9)], squares=5)


def unmarked(x: str, y: str) -> Plot:
    return _empty(_unmarked(x), _unmarked(y))


def _layer(
    marker: Marker, label: Phrase, pairs: Pairs, x: Scale, y: Scale, group: int = 0
) -> Layer:
    return Layer(marker, plain(label), [(x.position(a), y.position(b)) for a, b in pairs], group)


class _Plotter:
    def __init__(self, sheet: Sheet, dataset: Dataset, with_residuals: bool) -> None:
        self.sheet, self.model, self.dataset = sheet, sheet.model, dataset
        self.label, self.with_residuals = sheet.words.label, with_residuals
        self.y, self.y_name = _data(self.model.response.values), self.label(sheet.y)
        self.y_scale = numeric_scale(self.y_name, self.y.ends)
        self.predictions = [
            each for each in predictions_of(self.model) if each.at in dataset.points
        ]
        # With one form of one number, the axis is that form, and the line is straight on it.
        numbers = [each for each in sheet.full.elements if each.category is None]
        self.along = numbers[0] if len(numbers) == 1 else None
        self.fitted_name = plain(phrase("Fitted {y}", y=self.y_name))

    def plots(self) -> Iterator[tuple[Plot, Plot]]:
        match sorted(self.dataset.predictors, key=lambda each: isinstance(each, Item)):
            case [Numeric() as x]:
                yield self._scatter(x)
            case [Numeric() as x, Item() as item] if len(item.categories) <= MOST_GROUPS:
                yield self._by_group(x, item)
            case predictors:
                items = [each for each in predictors if isinstance(each, Item)]
                yield from map(
                    self._by_category,
                    items[: 0 if self.model.is_long and items[1:] else MOST_ITEMS],
                )
                if len(predictors) > 1:
                    yield self._against_fitted()
        if self.with_residuals:
            yield self._residuals()

    def bare(self, predictor: Predictor) -> tuple[Plot, Plot]:
        if isinstance(predictor, Item):
            return self._by_category(predictor)
        xs = _data(along := self._axis(predictor))
        x = numeric_scale(self.label(along.name), xs.ends)
        words = phrase("A scatter plot of {y} against {x}.", y=self.y_name, x=x.axis.label)
        plot = self._plot((x, xs), (self.y_scale, self.y), words, [])
        return plot, _empty(x.axis, self.y_scale.axis)

    def _computed(self, column: Column) -> Values:
        integers, unit = column.value.in_units(len(self.y.integers))
        return Values(integers, unit.fraction)

    def _plot(
        self,
        x: tuple[Scale, Values],
        y: tuple[Scale, Values],
        words: Phrase,
        extras: list[Layer],
        groups: Item | None = None,
    ) -> Plot:
        (x_scale, xs), (y_scale, ys) = x, y
        points = list(zip(x_scale.positions(xs), y_scale.positions(ys), strict=True))
        layers = [Layer("data", plain(phrase("data")), axes.thinned(points))]
        if groups:
            masks = (groups.indicator(code).integers for code in range(len(groups.categories)))
            layers = [
                Layer(
                    "data", groups.categories[code], axes.thinned([*compress(points, mask)]), code
                )
                for code, mask in enumerate(masks)
            ]
        if self.with_residuals:
            is_general = self.sheet.course.outliers == "deleted"
            rows = screen(self.model, self.sheet.level).flagged if is_general else []
            layers.append(
                Layer(
                    "flagged", plain(phrase("flagged row")), axes.thinned([points[r] for r in rows])
                )
            )
        order = ["line", "data", "flagged", "mean", "prediction"]
        layers = sorted(
            (each for each in (*extras, *layers) if each.points),
            key=lambda each: order.index(each.marker),
        )
        overlap = (
            phrase("Rows that would overlap are drawn as one point.")
            if len(points) > axes.MOST_POINTS
            else ()
        )
        return Plot(x_scale.axis, y_scale.axis, layers, plain(paragraph(words, overlap).text))

    def _height(self, x: Fraction, at: At) -> Fraction:
        """The equation's value, with x for its one number."""

        def value(element: Element) -> Fraction:
            if element.category is not None:
                return Fraction(element.base_at(at))
            return x if self.along else element.factor.transform.at(x).as_fraction()

        terms = self.model.coefficients.items()
        parts = (b.carried.fraction * prod(map(value, term.elements)) for term, b in terms)
        return sum(
            parts,
            self.model.intercept.carried.fraction if self.model.has_intercept else Fraction(0),
        )

    def _trace(self, along: list[Fraction], at: At) -> Pairs:
        points = []
        for x in along:
            with suppress(Impossible):
                points.append((x, self._height(x, at)))
        return points

    def _axis(self, predictor: Numeric) -> Numeric:
        values = self.along.values if self.along else predictor
        assert isinstance(values, Numeric)
        return values

    def _along(self, source: Numeric, ats: Sequence[At]) -> tuple[Scale, Scale, list[Pairs], Layer]:
        """The scales, a trace of the equation for each of `ats`, and the predictions."""
        predictor, steps = self._axis(source), 1 if self.along else CURVE_STEPS
        transform = self.along.factor.transform if self.along else Transform()
        marked = [
            (transform.at(Decimal(p.at[source.name])).as_fraction(), p.value.carried.as_fraction())
            for p in self.predictions
            if source.name in p.at
        ]
        reach = [*_data(predictor).ends, *(x for x, _ in marked)]
        along = [
            min(reach) + (max(reach) - min(reach)) * Fraction(k, steps) for k in range(steps + 1)
        ]
        traces = [self._trace(along, at) for at in ats]
        heights = (y for pairs in (*traces, marked) for _, y in pairs)
        x_scale = numeric_scale(self.label(predictor.name), reach)
        y_scale = numeric_scale(self.y_name, [*self.y.ends, *heights])
        return (
            x_scale,
            y_scale,
            traces,
            _layer("prediction", phrase("prediction"), marked, x_scale, y_scale),
        )

    def _scatter(self, predictor: Numeric) -> tuple[Plot, Plot]:
        is_curve = len(self.model.terms) > 1 or (
            not self.along and bool(self.model.terms[0].column.formula)
        )
        x, y, (trace,), marked = self._along(predictor, [{}])
        names: Slots = {"x": x.axis.label, "y": self.y_name}
        label, words = (
            phrase("fitted line"),
            phrase("A scatter plot of {y} against {x}, with the fitted line.", **names),
        )
        if is_curve:
            label, words = (
                phrase("fitted curve"),
                phrase("A scatter plot of {y} against {x}, with the fitted curve.", **names),
            )
        plot = self._plot(
            (x, _data(self._axis(predictor))),
            (y, self.y),
            words,
            [_layer("line", label, trace, x, y), marked],
        )
        return plot, _empty(x.axis, self.y_scale.axis)

    def _by_group(self, predictor: Numeric, item: Item) -> tuple[Plot, Plot]:
        ats = [{item.name: category} for category in item.categories]
        x, y, traces, marked = self._along(predictor, ats)
        lines = [_layer("line", (), trace, x, y, code) for code, trace in enumerate(traces)]
        words = phrase(
            "A scatter plot of {y} against {x}, with a mark and a fitted line for each category "
            "of {item}.",
            y=self.y_name,
            x=x.axis.label,
            item=self.label(item.name),
        )
        plot = self._plot(
            (x, _data(self._axis(predictor))), (y, self.y), words, [*lines, marked], item
        )
        return plot, _empty(x.axis, self.y_scale.axis)

    def _by_category(self, item: Item) -> tuple[Plot, Plot]:
        names, label = list(item.categories), self.label(item.name)
        words = phrase(
            "The values of {y} in each category of {item}, with their means.",
            y=self.y_name,
            item=label,
        )
        # Wide characters count double; labels that would collide give way to numbers.
        if (
            max(len(name.encode()) + len(name) for name in names) // 2 * len(names)
            > axes.LABEL_ROOM
        ):
            key = clauses(
                phrase("{number} is {name}", number=k, name=name) for k, name in enumerate(names, 1)
            )
            words = paragraph(words, phrase("The categories are numbered: {key}.", key=key)).text
            names = [str(code + 1) for code in range(len(names))]
            label = plain(phrase("{item} (category number)", item=label))
        masks = [item.indicator(code).integers for code in range(len(names))]
        means = [
            (code - Fraction(1, 8), sum(compress(self.y.integers, mask)) * self.y.unit / sum(mask))
            for code, mask in enumerate(masks)
        ]
        # A lone item's prediction is its category's mean, so it is marked just beside it.
        marked = [
            (
                item.categories.index(str(p.at[item.name])) + Fraction(1, 8),
                p.value.number.as_fraction(),
            )
            for p in self.predictions
            if len(self.dataset.predictors) == 1
        ]
        x, y = category_scale(label, names), self.y_scale
        extras = [
            _layer("mean", phrase("category mean"), means, x, y),
            _layer("prediction", phrase("prediction"), marked, x, y),
        ]
        plot = self._plot((x, Values(item.codes, Fraction(1))), (y, self.y), words, extras)
        return plot, _empty(x.axis, y.axis)

    def _against_fitted(self) -> tuple[Plot, Plot]:
        fitted = self._computed(self.model.fitted)
        marked = [(p.value.carried.as_fraction(),) * 2 for p in self.predictions]
        reach = [*fitted.ends, *self.y.ends, *(value for value, _ in marked)]
        x, y = numeric_scale(self.fitted_name, reach), numeric_scale(self.y_name, reach)
        words = phrase(
            "The values of {y} against the fitted ones. The closer the points lie to the diagonal, "
            "the better the fit.",
            y=self.y_name,
        )
        diagonal = [(end, end) for end in (min(reach), max(reach))]
        extras = [
            _layer("line", phrase("perfect fit"), diagonal, x, y),
            _layer("prediction", phrase("prediction"), marked, x, y),
        ]
        return self._plot((x, fitted), (y, self.y), words, extras), _empty(
            _unmarked(self.fitted_name), self.y_scale.axis
        )

    def _residuals(self) -> tuple[Plot, Plot]:
        fitted, residuals = self._computed(self.model.fitted), self._computed(self.model.residual)
        label, nought = plain(phrase("Residual")), Fraction(0)
        x, y = (
            numeric_scale(self.fitted_name, fitted.ends),
            numeric_scale(label, [*residuals.ends, nought]),
        )
        words = phrase(
            "The residuals against the fitted values. If the {noun} suits the data, they scatter "
            "evenly about 0, with no curve and no funnel.",
            noun=self.sheet.noun,
        )
        zero = _layer("line", phrase("zero"), [(x.low, nought), (x.high, nought)], x, y)
        return self._plot((x, fitted), (y, residuals), words, [zero]), unmarked(
            self.fitted_name, label
        )
