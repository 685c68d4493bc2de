"""A paper, worked: its parts or its steps, from which every format and the marking are made."""

from collections import Counter

from msgspec import Struct

from stepsolver.asks.ask import Ask
from stepsolver.courses.course import Course
from stepsolver.document.draft import Piece
from stepsolver.engine.ledger import Ledger
from stepsolver.engine.rounding import Precision
from stepsolver.problem.paper import Paper, Part
from stepsolver.questions.steps import opening
from stepsolver.writing.answers import Answer
from stepsolver.writing.sheet import Sheet
from stepsolver.writing.worked import Worked


class WorkedPart(Struct):
    part: Part
    sheet: Sheet
    setting: list[Piece]  # what is particular to it: its own equation, level or places
    asks: list[Ask]
    questions: list[Worked]
    depth: str = "full"

    @property
    def answers(self) -> dict[str, Answer]:
        """By name. One that repeats gets _2, _3."""
        named, seen = {}, Counter[str]()
        for answer in (each for question in self.questions for each in question.answers):
            seen[answer.name] += 1
            named[answer.name + (f"_{seen[answer.name]}" if seen[answer.name] > 1 else "")] = answer
        return named


class Key(Struct):
    paper: Paper
    course: Course
    precision: Precision  # as it was worked, which by hand may be finer than was asked
    sheet: Sheet  # of the problem's own equation
    opening: list[Piece] = []
    before: list[Worked] = []  # a selection that the parts rest on
    parts: list[WorkedPart] = []
    steps: list[Worked] = []
    answer: list[Piece] = []  # what the closing answer opens with
    notices: list[str] = []
    depths: set[str] = set()  # of its parts and its steps

    @property
    def ledger(self) -> Ledger:
        return self.sheet.model.ledger

    @property
    def title(self) -> str:
        with self.paper.addressing_its_author():
            return self.paper.options.title or opening.default_title(self.sheet)


class Manner(Struct, frozen=True):
    keeps_all: bool = False  # go on with the full equation, so as not to give a selection away
    is_complete: bool = False  # work the usual steps too, after any parts
    is_plain: bool = False  # x and y are the only letters
