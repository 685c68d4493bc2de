"""Totals, means, and sums of squares and products about the means."""

from fractions import Fraction
from functools import cached_property
from itertools import combinations

from msgspec.structs import replace

from stepsolver.courses.symbols import Symbols
from stepsolver.engine.formula import Formula, Symbol, Total
from stepsolver.engine.ledger import NOT_NEGATIVE, Column, Ledger, Quantity
from stepsolver.engine.series import Polynomial, total_within_masks
from stepsolver.engine.sweep import Sweep
from stepsolver.model.quantities import Quantities, found, found_once, routes
from stepsolver.model.terms import Element, Term

Pair = tuple[Column, Column]


def product(a: Formula, b: Formula) -> Formula:
    return a**2 if a is b else a @ b


def total_of(*columns: Column) -> Total:
    """Σ of a column, or of the product of two."""
    return Total(product(*columns) if columns[1:] else columns[0])


def symbol_of(column: Column) -> Symbol:
    assert isinstance(column.name, Symbol)
    return column.name


def exact_sweep(columns: list[Polynomial], rows: int, is_centred: bool = True) -> Sweep:
    """The columns' sums about their means, with nothing recorded."""
    totals = [(column.total(rows).fraction if is_centred else Fraction()) for column in columns]
    sums: dict[tuple[int, int], Fraction] = {}
    for i, a in enumerate(columns):
        for j, b in enumerate(columns[i:], start=i):
            sums[i, j] = sums[j, i] = (a * b).total(rows).fraction - totals[i] * totals[j] / rows
    matrix = [[sums[i, j] for j in range(len(columns))] for i in range(len(columns))]
    return Sweep.of(matrix, exact=all(column.exact for column in columns))


class Sums(Quantities):
    """Every fit of the same data shares these."""

    def __init__(
        self,
        ledger: Ledger,
        symbols: Symbols,
        terms: list[Term],
        response: Element,
        is_centred: bool,
    ) -> None:
        super().__init__(ledger, symbols)
        self.terms, self.response, self.y = terms, response, response.column
        self.is_centred = is_centred  # about the means, or else, with no intercept, about 0
        self.columns = [*(term.column for term in terms), self.y]
        self.renumbered: set[Formula] = set()  # names that a reader needs the numbering for
        self.by_deviations = False  # from a table of deviations, where the means print exactly

    @property
    def pairs(self) -> list[Pair]:
        """Squares of the terms, their products, their products with y, and y's square."""
        *xs, y = self.columns
        return [*((x, x) for x in xs), *combinations(xs, 2), *((x, y) for x in xs), (y, y)]

    @cached_property
    def roles(self) -> dict[str, tuple[str, tuple[Column, ...]]]:
        """The role of each total, mean and sum, with which of the three it is and whose."""
        roles: dict[str, tuple[str, tuple[Column, ...]]] = {}
        for column in self.columns:
            roles[f"sum_{column.key}"] = "total", (column,)
            roles[f"mean_{column.key}"] = "mean", (column,)
        for a, b in self.pairs:
            roles[f"sum_{a.key}{b.key}"] = "total", (a, b)
            roles[f"s{a.key}{b.key}"] = "s", (a, b)
        return roles

    def kind_of(self, quantity: Quantity) -> str:
        return "" if quantity.step.case else self.roles.get(quantity.step.role, [""])[0]

    def own_mark(self, column: Column) -> str:
        """Its letter, or else its number, with any category's."""
        symbol = symbol_of(column)
        is_numbered = symbol.base in "xX" and symbol.sub and column is not self.y
        return symbol.sub if is_numbered else symbol.base + symbol.sub

    @cached_property
    def is_renumbered(self) -> bool:
        """Whether subscripts count the terms, since marks such as 1(2) are too heavy for them."""
        return any("(" in self.own_mark(column) for column in self.columns)

    def mark(self, column: Column) -> str:
        """What stands for the column in a subscript."""
        is_counted = self.is_renumbered and column is not self.y
        return str(self.columns.index(column) + 1) if is_counted else self.own_mark(column)

    def ordered(self, a: Column, b: Column) -> Pair:
        return (a, b) if self.columns.index(a) <= self.columns.index(b) else (b, a)

    def name(self, role: str, *columns: Column) -> Symbol:
        own = "s" + "".join(column.key for column in columns)
        if role == "centred" and self.columns[0].key == "x" and self.symbols.has(own):
            return self.symbols[own]
        name = self.symbols.of(role, *map(self.mark, columns))
        if self.is_renumbered and any(column is not self.y for column in columns):
            self.renumbered.add(name)
        return name

    @found
    def n(self) -> Quantity:
        return self.ledger.given(self.step("n"), self.symbols["n"], self.ledger.rows)

    @found
    def sweep(self) -> Sweep:
        if self.y.series:
            xs = [term.column.series for term in self.terms if term.column.series]
            total_within_masks(xs, self.y.series)
        return exact_sweep(
            [column.exact for column in self.columns], self.ledger.rows, self.is_centred
        )

    def total(self, *columns: Column) -> Quantity:
        columns = self.ordered(*columns) if columns[1:] else columns
        role, total = "sum_" + "".join(column.key for column in columns), total_of(*columns)
        return self.let_once(role, total, total, verbatim=True)

    def mean_name(self, column: Column) -> Symbol:
        if self.columns[0].key == "x" and self.symbols.has(own := f"mean_{column.key}"):
            return self.symbols[own]
        return replace(symbol_of(column), accent="bar")

    def mean(self, column: Column) -> Quantity:
        def find() -> Quantity:
            return self.let(role, self.total(column) / self.n, self.mean_name(column))

        return self.once(role := f"mean_{column.key}", find)

    @found_once
    def deviation(self, column: Column) -> Column:
        is_short = len(self.terms) > 1 and column is not self.y
        name = self.name("deviation", column) if is_short else None
        return self.ledger.column(f"d{column.key}", name, column - self.mean(column))

    @found_once
    def products(self, a: Column, b: Column) -> Column:
        """The column of their products, for a table."""
        return self.ledger.column(a.key + b.key, None, product(a, b), brief=a not in self.columns)

    @found
    def has_table_of_deviations(self) -> bool:
        return self.by_deviations and all(self.mean(column).is_exact for column in self.columns)

    def s(self, a: Column, b: Column) -> Quantity:
        """An entry of the normal equations."""
        return self.about_means(a, b) if self.is_centred else self.total(a, b)

    def about_means(self, a: Column, b: Column) -> Quantity:
        a, b = self.ordered(a, b)
        role = f"s{a.key}{b.key}"

        def from_totals() -> Formula:
            correction = self.total(a) ** 2 if a is b else self.total(a) * self.total(b)
            return self.total(a, b) - correction / self.n

        def from_deviations() -> Formula:
            return total_of(self.deviation(a), self.deviation(b))

        def find() -> Quantity:
            first, second = from_totals, from_deviations
            if self.has_table_of_deviations:
                first, second = second, first
            name, bounds = self.name("centred", a, b), NOT_NEGATIVE if a is b else None
            also = routes(second, lambda: self.total(a, b) - self.n * self.mean(a) * self.mean(b))
            return self.let(role, first(), name, within=bounds, brief=True, also=also)

        return self.once(role, find)
