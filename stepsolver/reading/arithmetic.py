"""The grammar of arithmetic, which terms, formulas and stated lines share. Nothing is run."""

import re
from typing import Generic, TypeVar

from stepsolver import limits
from stepsolver.errors import DataError
from stepsolver.support.grammar import quoted

V = TypeVar("V")
NUMBER = r"[0-9]{1,15}(?:\.[0-9]{1,15})?(?![0-9.])|\.[0-9]{1,15}(?![0-9.])"
AMBIGUOUS_LOG = "log means different things in different courses. Write ln(...) or log10(...)"
SIGNS = {"−": "-", "–": "-", "×": "*", "÷": "/", "**": "^"}


class Arithmetic(Generic[V]):
    """Recursive descent. A subclass says what a value is, and what its names mean."""

    deepest = limits.TERM_STEPS  # of brackets and functions

    def __init__(self, text: str) -> None:
        self.text, self.rest, self.depth = text, text, 0

    def named(self) -> V | None:
        """Take a name or a function, if one comes next."""
        raise NotImplementedError

    def number(self, digits: str) -> V:
        raise NotImplementedError

    def combine(self, left: V, sign: str, right: V) -> V:
        raise NotImplementedError

    def raised(self, base: V, exponent: V) -> V:
        raise NotImplementedError

    def negated(self, value: V) -> V:
        return self.combine(self.number("0"), "-", value)

    def unknown(self, word: str) -> DataError:
        return DataError(f"{quoted(word)} makes no sense here" if word else "a figure is missing")

    def take(self, *wanted: str) -> str:
        self.rest = self.rest.lstrip()
        typed = self.rest[:2] if self.rest[:2] in SIGNS else self.rest[:1]
        if (sign := SIGNS.get(typed, typed)) not in wanted:
            return ""
        self.rest = self.rest[len(typed) :]
        return sign

    def match(self, pattern: str) -> re.Match[str] | None:
        """Take what the pattern matches."""
        if match := re.match(pattern, self.rest):
            self.rest = self.rest[match.end() :]
        return match

    def finish(self) -> None:
        if self.rest.strip():
            raise DataError(f"{quoted(self.rest.strip())} is left over")

    def sum(self) -> V:
        value = self.negated(self._product()) if self.take("-") else self._product()
        while sign := self.take("+", "-"):
            value = self.combine(value, sign, self._product())
        return value

    def _product(self) -> V:
        starts_with_a_number = re.match(rf"\s*(?:{NUMBER})", self.rest)
        value = self._power()
        if starts_with_a_number and re.match(r"[^\W\d]|[(`]", self.rest):  # as in 2x
            value = self.combine(value, "*", self._power())
        while sign := self.take("*", "/"):
            operand = self.negated(self._power()) if self.take("-") else self._power()
            value = self.combine(value, sign, operand)
        return value

    def _power(self) -> V:
        base = self.atom()
        if raised := self.take("²", "³"):
            return self.raised(base, self.number("2" if raised == "²" else "3"))
        if not self.take("^"):
            return base
        return self.raised(base, self.negated(self.atom()) if self.take("-") else self.atom())

    def atom(self) -> V:
        self.rest, self.depth = self.rest.lstrip(), self.depth + 1
        if self.depth > self.deepest:
            raise DataError(f"brackets and functions go at most {self.deepest} deep")
        value = self._inner()
        self.depth -= 1
        return value

    def _inner(self) -> V:
        if (value := self.named()) is not None:
            return value
        if match := self.match(NUMBER):
            return self.number(match[0])
        if not self.take("("):
            raise self.unknown(re.split(r"[-+*/^:()]", self.rest.replace("`", ""))[0].strip())
        value = self.sum()
        if not self.take(")"):
            raise DataError("a bracket is not closed")
        return value
