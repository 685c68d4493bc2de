"""Which equation a part is about: the one that was last asked for."""

import re
from collections.abc import Sequence
from copy import copy
from typing import Any

from msgspec import Struct

from stepsolver.homework.columns import MARK, Column, marked, quoted_in_a_term
from stepsolver.homework.figures import named_figures
from stepsolver.homework.labels import NUMBERS, count_of
from stepsolver.homework.problem import Problem
from stepsolver.homework.request import Request
from stepsolver.writing.english import singular

# After one of these, the text is about another equation or other data.
LEFT_OUT = (
    r"\b(?:remov|omit|delet|exclud|discard|ignor|eliminat)(?:e[ds]?|ing|ted|ting|al)?\b"
    r"|\b(?:leave|left|take|taken|throw|thrown) out"
)
OF_THE_DATA = r"outlier|\bpoint|observation|\bdata\b|reading|recalculat|re-?fit|repeat|regression"
DEPARTURES = (
    rf"(?:{LEFT_OUT})[^.]{{0,50}}(?:{OF_THE_DATA})|(?:{OF_THE_DATA})[^.]{{0,40}}(?:{LEFT_OUT})"
    r"|\bwithout (?:the|this|that) (?:outlier|point|observation)|\bln\b"
    r"|\blog(?:\d| ?\(| \w\b|arithm|s of)|(?:quadratic|cubic|exponential|power|polynomial) (?:model"
    r"|regression|term|curve|function|equation|trend)|coded (?:using|by|as|with|s\w+ that) \w ?="
    r"|\bcoding\b"
    r"|(?<!no )(?<!without )interaction|re-?express|(?<!'s )transform(?:ed|ation)"
    r"|\b(?:multiply|divide) (?:each|every)|\badd [\d.]+ (?:\w+ )?to (?:each|every)"
    r"|(?:wrongly|incorrectly|mis)[ -]?(?:copied|recorded|entered|taken|read)|added to the data"
    r"|\b[pquvwz] ?= ?\(?[xy] ?[-+/] ?\d|(?<=[a-z]{3} )\([uwz]\)"
    r"|same data,? but|\b[yŷ] ?= ?[-+\d. ]{0,30}\d ?x\b[^.]{0,30}instead"
    r"|(?:rival|alternative) line|should have been|added to the model|\bonly [^.]{0,40}groups\b"
    r"|\b(?:ignoring|excluding|omitting|removing|leav(?:e|ing) out|apart from)\b"
    r"|sample(?: size)? (?:had been|were|(?:is|was) (?:increas|doubl))"
)
COUNT = rf"\d{{1,6}}|{'|'.join(NUMBERS[2:])}"
OF_A_SAMPLE = {"n", "r", "r_squared", "ss_residual", "ss_regression"}
FUNCTION = rf"\b(ln|log10|sqrt) ?\(?({MARK})"  # a bare log could have either base
KIND = r"(?:model|regression|equation|polynomial|curve|trend|function|term|fit)"
DEGREES = {
    1: rf"(?i)\b(?:straight.line|linear and|first.order|simple linear"
    rf"|(?:a|find the) linear {KIND})",
    2: rf"(?i)\b(?:quadratic|second.(?:order|degree)|parabolic) {KIND}|parabola"
    r"|[bβ]1 ?x ?\+ ?[bβ]\d+ ?x2",
    3: rf"(?i)\b(?:cubic|third.(?:order|degree)) {KIND}",
}
GOING_BACK = "(?i)(original|first|untransformed) (line|model)"
OF_A_TRANSFORM = "ln|log|exponential|power|transform|re-?express"
OF_ALL = r"\b(all|both|full|dummy|indicator)\b"
WITHOUT = r"(?:regression|equation|model|re-?fit)(?: again)? without (?:the )?<x>"
FITTED = r"\bregress\b|(regression|equation|model|line)\b.* (on|using|with|from|relat\w+) "


class Equation(Struct):
    problem: Problem
    xs: list[Column]
    functions: dict[str, str] = {}  # by a column's mark
    degree: int = 1  # of a polynomial in a lone predictor

    @property
    def settings(self) -> dict[str, Any]:
        """The keys that set it in a part."""
        y, terms = self._term(self.problem.y), [*map(self._term, self.xs)]
        if self.degree > 1 and "given" not in self.problem.settings:
            terms += (f"{_in_a_term(self.xs[0])}^{power}" for power in range(2, self.degree + 1))
        is_usual = terms == [each.coding or each.header for each in self.problem.xs]
        return ({} if is_usual else {"x": terms}) | ({} if y == self.problem.y.header else {"y": y})

    def _term(self, column: Column) -> str:
        function = self.functions.get(column.mark)
        return f"{function}({_in_a_term(column)})" if function else column.coding or column.header

    def follow(self, requests: Sequence[Request], fits: Sequence[Request]) -> None:
        """It changes where a part asks for other predictors, or speaks of one that it lacks."""
        every = self.problem.xs
        for request in requests if "given" not in self.problem.settings else ():
            named = [x for x in every if x in request.named]
            is_new = any(request is each for each in fits) and re.search(FITTED, request.gist)
            rest = [x for x in self.xs if x not in named]
            if rest and re.search(WITHOUT, request.gist):
                self.xs = rest
            elif is_new and re.search(r"\badd", request.gist):
                self.xs = [x for x in every if x in (*named, *self.xs)]
            elif is_new and re.search(OF_ALL if named[1:] else f"{OF_ALL}|multiple", request.gist):
                self.xs = every
            elif is_new and named:
                self.xs = named
            elif not {*named} <= {*self.xs}:
                self.xs = every

    def transform_as(self, text: str) -> None:
        found = re.findall(FUNCTION, marked(text, self.problem.columns))
        if found and "given" not in self.problem.settings:
            self.functions = {mark: function for function, mark in found}
        degrees = [degree for degree, words in DEGREES.items() if re.search(words, text)]
        is_lone = not (self.xs[1:] or self.xs[0].categories or self.functions)
        is_stated = f"{self.xs[0].header}^2" in self.problem.settings.get("given", {}).get(
            "coef", ()
        )
        if is_stated:
            self.degree = 2
        elif is_lone and len(degrees) == 1 and "given" not in self.problem.settings:
            self.degree = degrees[0]

    def is_left_by(self, text: str) -> bool:
        """Whether the text turns to other data, or to an equation that this one cannot follow."""
        known = " ".join(f"{c.header.lower()} ({c.letter})" for c in self.problem.columns)
        known += " interaction" if self.problem.has_interaction else ""
        has_logs = self.functions or any(column.is_a_logarithm for column in self.problem.columns)
        followed = [OF_A_TRANSFORM] if has_logs else []
        if self.degree > 1 and not re.search(DEGREES[1], text):
            followed.append("quadratic|cubic|polynomial")
        departures = (match[0] for match in re.finditer(DEPARTURES, text.lower()))
        if any(
            each not in known and not any(re.match(words, each) for words in followed)
            for each in departures
        ):
            return True
        if self._is_of_other_cases(text) or self._has_other_figures(text):
            return True
        return bool((self.functions or self.degree > 1) and re.search(GOING_BACK, text))

    def _is_of_other_cases(self, text: str) -> bool:
        """As in "the other seven pupils" or "without this car"."""
        rows, noun = self.problem.rows, re.escape(singular(self.problem.cases) or "row")
        case = (
            rf"(?:{noun}|{re.escape(self.problem.cases or 'rows')}|(?:point|observation|pair)s?)\b"
        )
        counted = rf"(?i)\b(?:other|remaining|first|last|all|another) ({COUNT}) (?:\w+ )?{case}"
        singled_out = rf"(?i)\b(?:without|including) (?:this|that|these|the) (?:\w+ )?{case}"
        counts = re.findall(rf"{counted}(?![^.]{{0,40}}\b(?:shown|listed|below)\b)", text)
        has_other_count = any(count_of(count) != rows for count in counts)
        return has_other_count or bool(re.search(singled_out, text))

    def _has_other_figures(self, text: str) -> bool:
        given = self.problem.settings.get("given", {})
        stated = named_figures(text, copy(self.xs[0]), copy(self.problem.y)) if given else {}
        return any(
            given.get(key, stated[key]) != stated[key] for key in stated.keys() & OF_A_SAMPLE
        )


def _in_a_term(column: Column) -> str:
    return f"({column.coding})" if column.coding else quoted_in_a_term(column.header)
