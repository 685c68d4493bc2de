"""The inverse of the matrix of sums, and what rests on it: leverage and standard errors."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import combinations_with_replacement

from stepsolver.engine.formula import Formula, Symbol, Total, add_up
from stepsolver.engine.ledger import Column, Ledger, Quantity
from stepsolver.methods.model import Equation, Term
from stepsolver.methods.normal import Solved


@dataclass
class Inverse:
    """With one term there are no entries: the formulas divide by its sum of squares instead."""

    equation: Equation
    entries: dict[tuple[Term, Term], Quantity] = field(default_factory=dict)

    def weigh(self, value: Formula, a: Term, b: Term) -> Formula:
        """The value times an entry of the inverse."""
        if self.entries:
            return value * self.entries[a, b]
        return value / self.equation.sums.s(a.column, a.column)

    def leverage(self, offset: Callable[[Column], Formula]) -> Formula:
        """1/n + d′S⁻¹d, where `offset` gives each term's distance d from its mean."""
        parts = [
            self.weigh(
                offset(a.column) ** 2 if a is b else 2 * offset(a.column) * offset(b.column), a, b
            )
            for a, b in combinations_with_replacement(self.equation.terms, 2)
        ]
        return add_up([1 / self.equation.sums.n, *parts])


def invert_sums(ledger: Ledger, equation: Equation, solved: Solved | None) -> Inverse:
    inverse, sums, terms = Inverse(equation), equation.sums, equation.terms
    if solved is None or len(terms) == 1:
        return inverse
    for a, b in combinations_with_replacement(terms, 2):
        key = f"inverse_{a.column.key}{b.column.key}"
        name = Symbol("S", sup=sums.subscript(a.column, b.column))
        if solved.determinant is None:
            entry = ledger.solved(key, name, solved.sweep.inverse(a.index, b.index))
        else:
            other = terms[a is terms[0]].column
            cofactor = sums.s(other, other) if a is b else -sums.s(a.column, b.column)
            entry = ledger.let(key, name, cofactor / solved.determinant)
        inverse.entries[a, b] = entry
    return inverse


def leverage_column(ledger: Ledger, inverse: Inverse) -> Column:
    formula = inverse.leverage(inverse.equation.sums.deviations.__getitem__)
    column = ledger.column("leverage", Symbol("h"), formula)
    if ledger.rows:
        ledger.insist(Total(column))
    return column
