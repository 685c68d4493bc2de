"""A teacher's formula, as the same tree as ours. Its names are looked up later."""

import re
from collections.abc import Callable
from decimal import Decimal

from msgspec import Struct

from stepsolver import limits
from stepsolver.engine import distributions, functions
from stepsolver.engine.formula import Call, Constant, Formula, leaves, sqrt
from stepsolver.engine.numbers import Number
from stepsolver.errors import DataError
from stepsolver.reading.arithmetic import AMBIGUOUS_LOG, Arithmetic
from stepsolver.support.grammar import listing, quoted

FUNCTIONS = {
    "sqrt": sqrt,
    "ln": functions.ln,
    "log10": functions.log10,
    "exp": functions.exp,
    "abs": functions.size,
}
# How each table is written, its function, and an example.
TABLES: dict[str, tuple[str, Callable[..., Number], str]] = {
    "z": ("z({0})", distributions.z_critical, "z(0.025)"),
    "t": ("t({0}, {1})", distributions.t_critical, "t(8, 0.025)"),
    "F": ("F({0}, {1}, {2})", distributions.f_critical, "F(2, 7, 0.05)"),
}
WORD = r"(?:[^\W²³]|[\u0302\u0304])+"  # with the accents of x̄ and β̂
NAME = rf"`(?P<quoted>[^`]+)`|(?P<bare>(?!\d){WORD}(?::{WORD}(?:={WORD})?)*)"
OF_A_PART = r"(?i)\s+of\s+(?:part\s+)?(\((?:[^()]|\(\w+\))+\)(?: ?\(\w+\))?|\w+(?:\(\w+\))?)"


class Named(Formula, Struct, frozen=True):
    """A figure, by its name and any part that it is of."""

    name: str
    part: str = ""


def read_formula(text: str) -> Formula:
    if len(text) > limits.TERM_LENGTH:
        raise DataError(f"a formula has at most {limits.TERM_LENGTH} characters")
    parser = _Parser(text)
    formula = parser.sum()
    if parser.take("^"):
        raise DataError("a power of a power needs brackets")
    parser.finish()
    return formula


def read_name(text: str) -> Named:
    """A whole text as one figure, whose key then needs no backticks."""
    part = re.search(OF_A_PART + "$", text.strip())
    name = text.strip()[: part.start() if part else None]
    return Named(name.replace("`", ""), part[1] if part else "")


def names_in(formula: Formula) -> list[Named]:
    return list(dict.fromkeys(leaf for leaf in leaves(formula) if isinstance(leaf, Named)))


class _Parser(Arithmetic[Formula]):
    deepest = limits.FORMULA_DEPTH

    def number(self, digits: str) -> Formula:
        return Constant(Decimal(digits))

    def negated(self, value: Formula) -> Formula:
        return Constant(-value.value) if isinstance(value, Constant) else -value

    def combine(self, left: Formula, sign: str, right: Formula) -> Formula:
        if sign in "+-":
            return left + right if sign == "+" else left - right
        return left * right if sign == "*" else left / right

    def raised(self, base: Formula, exponent: Formula) -> Formula:
        if not (isinstance(exponent, Constant) and exponent.value % 1 == 0):
            return functions.power(base, exponent)
        if abs(whole := int(exponent.value)) > limits.EXPONENT:
            raise DataError(f"an exponent is at most {limits.EXPONENT} in size")
        return base**whole if whole >= 0 else 1 / (base**-whole if whole < -1 else base)

    def named(self) -> Formula | None:
        if self.match("√"):
            return sqrt(self.atom())
        if call := self.match(r"([A-Za-z]\w*) ?(?=\()(?<!\bof )"):
            return self._call(call[1])
        if not (name := self.match(NAME)):
            return None
        part = self.match(OF_A_PART)
        return Named(name["quoted"] or name["bare"], part[1] if part else "")

    def _call(self, name: str) -> Formula:
        if function := FUNCTIONS.get(name.lower()):
            return function(self.atom())
        if name.lower() == "log":
            raise DataError(AMBIGUOUS_LOG)
        if name not in TABLES:
            raise DataError(
                f"there is no function {quoted(name)}. There are "
                f"{listing([*FUNCTIONS, *TABLES])}. To multiply, write *"
            )
        template, table, example = TABLES[name]
        self.take("(")
        arguments = [self.sum()]
        while self.take(",", ";"):
            arguments.append(self.sum())
        if not self.take(")") or len(arguments) != template.count("{"):
            raise DataError(f"write {name} as in {example}, with the area above the point last")
        return Call(template, table, tuple(arguments))
