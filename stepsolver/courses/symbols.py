"""The symbols of one key: the course's for quantities, and the problem's own for its variables."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from stepsolver.engine.formula import GREEK, Symbol
from stepsolver.errors import OptionError
from stepsolver.locale.language import translated
from stepsolver.support.grammar import quoted

# Symbols are set as mathematics in every format, so they are held to a few safe characters.
LETTER = rf"[A-Za-z{''.join(GREEK)}]"
SCRIPT = r"(?:[A-Za-z0-9*,]|\{(?:ij|[ixyb])\}){1,12}"
PATTERN = re.compile(
    rf"(?:(?P<accent>hat|bar) )?(?P<base>{LETTER}|[A-Za-z][A-Za-z -]{{0,24}}[A-Za-z])"
    rf"(?:_(?P<sub>{SCRIPT}))?(?:\^(?P<sup>{SCRIPT}))?(?P<prime>′)?(?P<of>\(\{{b\}}\))?"
)
ACCENTS: dict[str | None, Literal["", "bar", "hat"]] = {None: "", "hat": "hat", "bar": "bar"}
LINE_ROLES = ("intercept", "slope", "true_slope", "inverse_intercept", "inverse_slope")
# Where a variable or the line has one of these letters, ours takes a subscript.
SUBSCRIPTS = {
    "t": "0", "t_critical": "c", "t_variable": "0", "f": "0", "f_critical": "c", "p": "x",
    "size": "x", "distance": "i", "residual": "i", "standardized": "i", "studentized": "s",
    "leverage": "i", "residual_sd": "e", "error": "i", "matrix": "X", "r_squared": "fit",
    "r_squared_of_line": "fit", "original_a": "0", "original_b": "0", "contrast": "0",
    "points": "x", "rank_difference": "i", "rank_correction": "0", "orders": "0", "extreme": "0",
    "multiple_r": "fit", "cooks": "i", "design": "0", "hat_matrix": "0",
    "z": "s", "z_critical": "c",
    "t_distribution": "", "probability": "",
}  # fmt: skip


def check_pattern(role: str, text: str, usual: str) -> None:
    if not PATTERN.fullmatch(text):
        raise OptionError(
            f'{quoted(text)} is not a symbol for {role}. Write one like "SSE", "hat b_1" or "R^2".'
        )
    slots, needed = ({*re.findall(r"\{(\w+)\}", each)} - {"x", "y"} for each in (text, usual))
    if slots != needed:
        raise OptionError(f"the symbol for {role} must have the same slots as {quoted(usual)}.")


def word_in(pattern: str) -> str:
    """The base of a symbol such as "p-value", which a language has its own word for."""
    match = PATTERN.fullmatch(pattern)
    return match["base"] if match and re.search("[a-z]{4}", match["base"]) else ""


def letter_of(text: str) -> Symbol | None:
    """A letter with any digits after it, as a symbol: d, or x7 as x₇."""
    match = re.fullmatch(rf"({LETTER})_?([0-9]{{0,3}})", text)
    return Symbol(match[1], match[2]) if match else None


class Symbols(Struct, frozen=True):
    patterns: Mapping[str, str]
    chosen: frozenset[Symbol] = frozenset()  # the letters that the teacher gave her variables
    has_two_tailed_tables: bool = False  # t(φ, P) takes both tails, and F is F(1, 8; P)
    x: str = "x"  # the marks of the line's variables, as in byx
    y: str = "y"
    used: set[Symbol] = set()  # so that a header's letter can give way

    def __getitem__(self, role: str) -> Symbol:
        return self.of(role)

    def reserve(self, role: str) -> None:
        """Note a letter that stands for a function, as t does in t(df, α)."""
        self.of(role)

    @contextmanager
    def unused(self) -> Iterator[None]:
        """For symbols that are only looked at, and not printed."""
        used = set(self.used)
        yield
        self.used.intersection_update(used)

    def has(self, role: str) -> bool:
        return bool(self.patterns.get(role))

    def of(self, role: str, *marks: str, coefficient: Symbol | None = None) -> Symbol:
        """The role's symbol, for the variables that have these marks."""
        joined = ("," if any(len(mark) > 1 for mark in marks) else "").join(marks)
        name = coefficient.base + coefficient.sub if coefficient else ""
        match = PATTERN.fullmatch(self.patterns[role])
        assert match is not None
        sub, sup = (
            (match[at] or "").format(i=joined, ij=joined, x=self.x, y=self.y, b=name)
            for at in ("sub", "sup")
        )
        if marks and any(map(str.isalpha, sup)):  # plain text cannot raise a letter
            return Symbol("C", sup)
        is_df_taken = match["base"] == "df" and {self.x, self.y} == {"d", "f"}
        base = translated(word_in(self.patterns[role])) or match["base"]
        plain = Symbol("ν" if is_df_taken else base, sub)
        if role == "n" and plain in self.chosen:
            plain = Symbol(base.swapcase())
        is_the_lines = self.patterns[role] in map(self.patterns.get, LINE_ROLES)
        if (plain in self.chosen or is_the_lines) and role in SUBSCRIPTS:
            plain, sup = replace(plain, sub=SUBSCRIPTS[role]), sup.removeprefix("*")
        else:
            self.used.add(plain)
        return replace(
            plain,
            sup=sup,
            accent=ACCENTS[match["accent"]],
            suffix=match["prime"] or "",
            of=coefficient if match["of"] else None,
        )
