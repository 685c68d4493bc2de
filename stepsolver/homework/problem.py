"""The problem that a homework poses: its variables, its settings and its course."""

import re
from typing import Any

from msgspec import Struct

from stepsolver.homework.amounts import Cast
from stepsolver.homework.columns import Column, normal
from stepsolver.homework.outline import Outline
from stepsolver.problem.dataset import Labels, split_unit
from stepsolver.writing.english import in_a_sentence

COURSES = {
    "ap": r"\bAP\W? Stat",
    "ib": r"\[Maximum marks?:|\bIB\b",
    "india": r"Karl Pearson|B\. ?Com\b|CBSE|\bb ?yx\b",
    "a-level": r"\bAS?[- ][Ll]evel|Edexcel|product[- ]moment",
    "wooldridge": "(?i)econometric",
}
NOTATIONS = {"ax+b": r"= ?a\w ?\+ ?b\b", "a+bx": r"= ?a ?\+ ?b\w\b", "mx+c": r"= ?m\w ?\+ ?c\b"}
DIVISORS = {
    "n-1": r"n ?- ?1 as the divisor|divisor (of |is )?n ?- ?1|sample (covariance|standard dev)",
    "n": r"\bn as the divisor|divisor (of |is )?n\b",
}


class Problem(Struct):
    settings: dict[str, Any]  # as the assignment file has them
    xs: list[Column]
    y: Column
    cases: str = ""
    rows: int = 0  # if that is known
    is_sure: bool = True  # of which column is predicted
    has_interaction: bool = False
    is_assumed: bool = False  # the text does not say which column is predicted
    names: Labels | None = None  # of its rows
    counter: str = ""  # the header of a column that numbers its rows
    table: str = ""  # of its data, as the outline has it

    @property
    def columns(self) -> list[Column]:
        return [*self.xs, self.y]

    @property
    def cast(self) -> Cast:
        names = [*self.names.by_number.values()] if self.names else []
        return Cast(self.columns, self.cases, names, self.counter)


def whole_text(outline: Outline) -> str:
    asked = (text for each in outline.questions for text in (*each.intro, *each.text))
    return normal("\n".join([outline.title, *outline.story, *asked]))


def story_of(outline: Outline) -> str:
    """With what introduces the first question, which may be the first of several problems."""
    return normal("\n".join([*outline.story, *outline.questions[0].intro]))


def course_of(text: str) -> dict[str, str]:
    """Where the text shows it. The form of a line says which letter is the slope."""

    def shown(signs: dict[str, str]) -> str:
        return next((name for name, sign in signs.items() if re.search(sign, text)), "")

    course = shown(COURSES)
    found = {"course": course, "notation": shown(NOTATIONS), "divisor": shown(DIVISORS)}
    usual = {
        "notation": {"ib": "ax+b", "wooldridge": "beta"}.get(course, "a+bx"),
        "divisor": "n" if course == "india" else "n-1",
    }
    return {key: value for key, value in found.items() if value and value != usual.get(key)}


def descriptions(problem: Problem, wording: str) -> dict[str, dict[str, str]]:
    """What `[variables]` must add to the headers."""
    described = {}
    for column in problem.columns:
        is_usual = re.fullmatch(r"[xyXY]\d?", column.letter) or column.letter == column.header
        has_a_letter = re.search(r"\S \(?[XYxy]\d?\)?:?$", column.header)
        name = column.name if has_a_letter else ""
        details = {
            "letter": "" if is_usual else column.letter,
            "unit": "" if column.unit == split_unit(column.header)[1] else column.unit,
            "called": column.called or in_a_sentence(name, wording),
        }
        if own := {key: value for key, value in details.items() if value}:
            described[column.header] = own
        if column.coding:
            described[column.header] = own | {"letter": "T"}  # which leaves x for the count
            described[column.coding] = {
                "letter": "t" if re.search(r"\bt (?:=|is|be|rep)|\bt=", wording) else "x",
                "called": f"the number of years since {column.origin}",
            }
    return described
