"""A fitted equation: its coefficients, how well it fits, and the leverage of a point."""

from collections.abc import Callable
from fractions import Fraction
from itertools import combinations_with_replacement

from msgspec.structs import replace

from stepsolver.engine.case import Case
from stepsolver.engine.formula import Constant, Formula, Symbol, Total, add_up, sqrt
from stepsolver.engine.ledger import NOT_NEGATIVE, Column, Quantity, RoundingBreakdown
from stepsolver.engine.steps import Step, Undefined
from stepsolver.engine.sweep import Sweep
from stepsolver.model.normal import MOST_ELIMINATED, Solved, solve_equations, sweep_in
from stepsolver.model.quantities import Lacking, Quantities, found, found_once, routes
from stepsolver.model.rounded_equation import miss_at_the_means
from stepsolver.model.sums import Sums, symbol_of
from stepsolver.model.terms import Term, Variable, label_of, terms_of
from stepsolver.problem.dataset import Dataset, Numeric, Summary
from stepsolver.support.option_names import option

Offset = Callable[[Column], Formula]


class Model(Quantities):
    """Any fit by least squares. A line and groups have shorter formulas of their own."""

    is_of_groups = False

    def __init__(
        self, problem: Dataset | Summary, sums: Sums, variables: list[Variable], scope: str = ""
    ) -> None:
        super().__init__(sums.ledger, sums.symbols, scope)
        self.problem, self.sums, self.variables = problem, sums, variables
        self.terms, self.y, self.figures = terms_of(variables), sums.y, sums.figures
        self.dataset = problem if isinstance(problem, Dataset) else None
        self.is_long = len(self.terms) > MOST_ELIMINATED
        self.response, self.has_intercept = sums.response, sums.is_centred
        # Whose coefficients there are. None is the intercept.
        self.owners: list[Term | None] = [*([None] if self.has_intercept else []), *self.terms]
        self.elements = list({e: None for term in self.terms for e in term.elements})
        self.sources = {e.factor.header: e.source for e in self.elements}
        # As a polynomial or an interaction does. Its coefficients mean something only together.
        self.shares_columns = sum(len(each.factors) for each in variables) > len(self.sources)

    @property
    def ranges(self) -> list[Numeric]:
        """The numeric predictors, as far as their least and greatest values are known."""
        known = [self.problem.ends] if isinstance(self.problem, Summary) else self.sources.values()
        return [each for each in known if isinstance(each, Numeric)]

    def require_intercept(self) -> None:
        if not self.has_intercept:
            raise Lacking(
                f"needs an equation with an intercept, which {option('no_intercept')} leaves out"
            )

    @found
    def sweep(self) -> Sweep:
        return sweep_in(self.sums, self.terms)

    def estimate_name(self, term: Term | None) -> Symbol:
        return self.symbols.of("coefficient", term.sub if term else "0")

    def parameter_name(self, term: Term | None) -> Symbol:
        return self.symbols.of("parameter", term.sub if term else "0")

    @found
    def solved(self) -> Solved:
        return solve_equations(self.sums, self.terms, self.sweep, self.estimate_name, self.scope)

    @found
    def coefficients(self) -> dict[Term, Quantity]:
        return self.solved.coefficients

    @found
    def intercept(self) -> Quantity:
        self.require_intercept()
        first, other = self.intercept_routes()
        intercept = self.let("intercept", first(), self.estimate_name(None), also=routes(other))
        if self.ledger.precision.by_hand and self.ledger.precision.figures and self.dataset:
            self._insist_on_the_means(intercept)
        return intercept

    def intercept_routes(self) -> list[Callable[[], Formula]]:
        """The key takes the first."""
        less, sums = self._less_the_terms, self.sums
        return [lambda: less(sums.mean), lambda: less(sums.total) / sums.n]

    def _less_the_terms(self, of: Callable[[Column], Quantity]) -> Formula:
        shifts = [b * of(term.column) for term, b in self.coefficients.items()]
        return add_up([of(self.y)], shifts)

    def _insist_on_the_means(self, intercept: Quantity) -> None:
        """To three figures the mean year is 2020, and a line through that misses its own data."""
        slopes = [(b.shown, term.column) for term, b in self.coefficients.items()]
        if miss_at_the_means(self.sums, self.y, intercept.shown, slopes, one_part_in=5):
            raise RoundingBreakdown

    def estimate(self, term: Term | None) -> Quantity:
        return self.coefficients[term] if term else self.intercept

    def in_order(self, constant: Formula, terms: list[Formula]) -> list[Formula]:
        """The parts of an equation as the notation writes them."""
        return [constant, *terms]

    def _summed(self, parts: list[Formula]) -> Formula:
        if self.has_intercept:
            return add_up(self.in_order(self.intercept, parts))
        return add_up(parts or [Constant.of(0)])

    def less_constant(self, count: Formula) -> Formula:
        return count - 1 if self.has_intercept else count

    @found
    def fitted(self) -> Column:
        products: list[Formula] = [b * term.column for term, b in self.coefficients.items()]
        name = replace(symbol_of(self.y), accent="hat")
        return self.column("fitted", name, self._summed(products))

    @found
    def residual(self) -> Column:
        return self.column("residual", self.symbols["residual"], self.y - self.fitted)

    @found
    def squared_residual(self) -> Column:
        return self.column("squared_residual", None, self.residual**2)

    def column(self, key: str, name: Formula | None, formula: Formula) -> Column:
        column = self.ledger.column(self.scope + key, name, formula)
        column.key = key
        return column

    @found_once
    def case(self, row: int) -> Case:
        assert self.dataset is not None
        return Case(self.ledger, f"row_{self.dataset.row_numbers[row]}", row, scope=self.scope)

    def fitted_at(self, case: Case, step: Step | None = None) -> Quantity:
        """Among many terms, the dummies that are 0 are left out of the line."""
        if self.fitted in case.worked:
            return case[self.fitted]
        formula = None
        if self.is_long or self.is_of_groups:
            parts = [
                b if term.category is not None else b * term.column
                for term, b in self.coefficients.items()
                if term.category is None or case[term.column].number
            ]
            formula = self._summed(parts)
        return case.work(self.fitted, formula, step)

    @found
    def p(self) -> Quantity:
        return self.ledger.given(self.step("p"), self.symbols["p"], len(self.terms))

    @property
    def term_count(self) -> Formula:
        return self.p

    @found
    def df_residual(self) -> Quantity:
        return self.let("df_residual", self.less_constant(self.sums.n - self.p), verbatim=True)

    @found
    def df_total(self) -> Quantity:
        return self.let("df_total", self.less_constant(self.sums.n), verbatim=True)

    @found
    def ss_total(self) -> Quantity:
        """Syy, under the name that the course gives it in an analysis of variance."""
        syy = self.sums.s(self.y, self.y)
        if not self.symbols.has("ss_total") or syy.name == self.symbols["ss_total"]:
            return syy
        return self.let("ss_total", syy, brief=True)

    def explained(self) -> Formula:
        """From the sums alone, one term needs no more digits of its coefficient."""
        if len(self.terms) > 1:
            return self._by_coefficients()
        x = self.terms[0].column
        return self.sums.s(x, self.y) ** 2 / self.sums.s(x, x)

    def _by_coefficients(self) -> Formula:
        return add_up(b * self.sums.s(t.column, self.y) for t, b in self.coefficients.items())

    def correlation(self) -> Quantity | None:
        """r, for the routes that a line has besides."""
        return None

    def _from_r(self, formula: Callable[[Quantity], Formula]) -> Callable[[], Formula | None]:
        return lambda: formula(r) if (r := self.correlation()) else None

    def _square(self, role: str, formula: Formula, *also: Callable[[], Formula | None]) -> Quantity:
        return self.let(role, formula, within=NOT_NEGATIVE, brief=True, also=routes(*also))

    @found
    def is_swamped(self) -> bool:
        """Whether rounding by hand would leave little of the total less the explained part."""
        if not (self.ledger.precision.by_hand and self.dataset):
            return False
        return not self.ledger.survives_rounding(self.ss_total - self.explained())

    @found
    def ss_regression(self) -> Quantity:
        if self.is_swamped:
            self.ledger.insist(self.ss_total - self.ss_residual, one_part_in=100)
            return self._square("ss_regression", self.ss_total - self.ss_residual)
        x, by_r = self.terms[0], self._from_r(lambda r: self.ss_total * r**2)
        by_slope = self._from_r(
            lambda _: self.coefficients[x] ** 2 * self.sums.s(x.column, x.column)
        )
        also = self._by_coefficients, by_r, by_slope
        return self._square("ss_regression", self.explained(), *also)

    @found
    def ss_residual(self) -> Quantity:
        if self.is_swamped:
            return self.sum_of_squared_residuals()
        total, explained = self.ss_total, self.ss_regression
        return self._square(
            "ss_residual",
            total - explained,
            self._from_r(lambda r: total * (1 - r**2)),
            lambda: total * (1 - explained / total),
            lambda: Total(self.residual**2),
            self._from_r(lambda _: self._residual_by_totals()),
        )

    def _residual_by_totals(self) -> Formula:
        total, y = self.sums.total, self.y
        explained = [b * total(term.column, y) for term, b in self.coefficients.items()]
        return add_up([total(y, y)], [self.intercept * total(y), *explained])

    def sum_of_squared_residuals(self) -> Quantity:
        """The residual sum of squares from a table of the rows, unless it is known already."""
        return self.once(
            "ss_residual", lambda: self._square("ss_residual", Total(self.residual**2))
        )

    @found
    def residual_variance(self) -> Quantity:
        formula = self.ss_residual / self.df_residual
        return self.let("residual_variance", formula, undefined=Undefined.NO_FREEDOM, brief=True)

    @found
    def residual_sd(self) -> Quantity:
        return self.let("residual_sd", sqrt(self.residual_variance))

    @property
    def r_squared_name(self) -> Symbol:
        return self.symbols["r_squared"]

    @found
    def r_squared(self) -> Quantity:
        share, name = self.ss_regression / self.ss_total, self.r_squared_name
        also = routes(lambda: 1 - self.ss_residual / self.ss_total, self._from_r(lambda r: r**2))
        reason = Undefined.CONSTANT_Y
        return self.let("r_squared", share, name, undefined=reason, within=(0, 1), also=also)

    @found
    def multiple_r(self) -> Quantity:
        return self.let("multiple_r", sqrt(self.r_squared))

    @found
    def adj_r_squared(self) -> Quantity:
        n, df, r_squared = self.sums.n, self.df_residual, self.r_squared
        adjusted = self.let(
            "adj_r_squared",
            1 - (self.ss_residual / df) / (self.ss_total / self.less_constant(n)),
            undefined=Undefined.CONSTANT_Y if df.number else Undefined.NO_FREEDOM,
            also=routes(lambda: 1 - (1 - r_squared) * self.less_constant(n) / df),
        )
        is_by_hand = self.ledger.precision.by_hand and adjusted.defined
        if is_by_hand and r_squared.carried < adjusted.carried:
            raise RoundingBreakdown
        return adjusted

    @found
    def ms_regression(self) -> Quantity:
        return self.let("ms_regression", self.ss_regression / self.term_count, brief=True)

    @found
    def inverse(self) -> dict[tuple[Term, Term], Quantity]:
        """Of the matrix of sums. With one term, the formulas divide by its own sum instead."""
        sums, entries = self.sums, {}
        for a, b in combinations_with_replacement(self.terms, 2) if self.terms[1:] else ():
            step = self.step(f"inverse_{a.column.key}{b.column.key}")
            name = sums.name("inverse", a.column, b.column)
            if (determinant := self.solved.determinant) is None:
                value, system = self.sweep.inverse(a.index, b.index), self.solved.system
                entries[a, b] = self.ledger.solved(step, name, value, needs=system.values())
            else:
                other = next(term.column for term in self.terms if term is not a)
                entry = sums.s(other, other) if a is b else sums.s(a.column, b.column)
                cofactor = -entry if a is not b and entry.number else entry
                entries[a, b] = self.ledger.let(step, name, cofactor / determinant)
        return entries

    def _weigh(self, value: Formula, a: Term, b: Term) -> Formula:
        """The value times an entry of the inverse."""
        if self.inverse:
            return value * self.inverse[a, b]
        return value / self.sums.s(a.column, a.column)

    def weight(self, a: Term, b: Term) -> Formula:
        """What the residual variance is multiplied by, for the covariance of two coefficients."""
        return self.inverse.get((a, b)) or self.inverse[b, a]

    def _distances(self, offset: Offset) -> list[Formula]:
        """The terms of d′S⁻¹d, where `offset` gives each term's distance d from its mean."""
        return [
            self._weigh(
                offset(a.column) ** 2 if a is b else 2 * offset(a.column) * offset(b.column), a, b
            )
            for a, b in combinations_with_replacement(self.terms, 2)
        ]

    def _distance_by_computer(self, offset: Offset, case: str) -> Quantity:
        """Among many terms, d′S⁻¹d is too long to write out."""
        d = {
            t: self.ledger.work_out(offset(t.column), exact=True).as_fraction() for t in self.terms
        }
        rows = {term: Fraction() for term in self.terms}
        for (a, b), entry in self.inverse.items():
            rows[a] += entry.number.fraction * (d[b] if a is b else 2 * d[b])
        value = sum((d[term] * rows[term] for term in self.terms), Fraction())
        means = (self.sums.mean(term.column) for term in self.terms if self.has_intercept)
        step, name = Step("distance", "", self.scope, case), self.symbols["distance"]
        return self.ledger.solved(step, name, value, needs=[*means, *self.inverse.values()])

    def _leverage(self, offset: Offset, case: str) -> Formula:
        parts = (
            [self._distance_by_computer(offset, case)] if self.is_long else self._distances(offset)
        )
        return add_up([*([1 / self.sums.n] if self.has_intercept else []), *parts])

    @found
    def leverage(self) -> Column:
        distances = self._distances(self.sums.deviation if self.has_intercept else lambda x: x)
        formula = add_up([*([1 / self.sums.n] if self.has_intercept else []), *distances])
        column = self.column("leverage", self.symbols["leverage"], formula)
        if self.dataset:
            self.ledger.insist(Total(column))
        return column

    def leverage_at(self, case: Case) -> Quantity:
        return case.worked.get(self.leverage) or case.work(self.leverage, self.short_leverage(case))

    def short_leverage(self, case: Case) -> Formula | None:
        """In place of the column's formula, if that is too long to write out."""
        if not self.is_long:
            return None
        return self._leverage(
            lambda x: case[x] - self.sums.mean(x) if self.has_intercept else case[x], case.label
        )

    def variance_of(self, term: Term | None) -> Formula:
        if term:
            return self._weigh(self.residual_variance, term, term)
        return self.residual_variance * self._leverage(self.sums.mean, "origin")

    def error_of(self, term: Term | None) -> Formula:
        return sqrt(self.variance_of(term))

    def se(self, term: Term | None) -> Quantity:
        def find() -> Quantity:
            name = self.symbols.of("se", coefficient=self.estimate_name(term))
            x = term.column if term and len(self.terms) == 1 else None
            also = routes(
                lambda: x and self.residual_sd / sqrt(self.sums.s(x, x)),
                lambda: x and sqrt(self.variance_of(term)),
            )
            return self.let("se", self.error_of(term), name, label_of(term), also=also)

        return self.once(self.role_of("se", term), find)

    def role_of(self, role: str, term: Term | None) -> tuple[str, Term | None] | str:
        """What a term's own quantity is remembered as."""
        return role, term
