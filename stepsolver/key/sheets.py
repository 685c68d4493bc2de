"""The sheets of one key: one for each equation that it fits."""

from stepsolver.courses.course import Course
from stepsolver.courses.symbols import Symbols
from stepsolver.engine.ledger import Ledger, Quantity
from stepsolver.engine.rounding import Precision
from stepsolver.model.fitting import fit
from stepsolver.model.letters import Letters
from stepsolver.problem.dataset import Dataset, Summary
from stepsolver.problem.options import Options
from stepsolver.problem.paper import Paper
from stepsolver.writing.sheet import Sheet
from stepsolver.writing.words import Words

INFERENCE = {"test", "interval", "anova", "assumptions"}  # which only a later course asks for


class Sheets:
    def __init__(
        self, paper: Paper, course: Course, symbols: Symbols, letters: Letters, spare: int | None
    ) -> None:
        self.course, self.symbols, self.letters = course, symbols, letters
        self.spare = spare  # None to work exactly
        self.keywords = _keywords(paper) if paper.parts else set()
        self.words = Words(letters, paper, has_inference=bool(self.keywords & INFERENCE))
        self.ledger = Ledger(self.precision(course))
        self.made: dict[int, Sheet] = {}
        self.earlier: dict[str, Sheet] = {}
        self.answered: dict[tuple[str, str], tuple[Sheet, Quantity]] = {}

    def precision(self, course: Course) -> Precision:
        return course.precision(self.spare is not None).finer(self.spare or 0)

    def of(self, problem: Dataset | Summary, options: Options, keeps_all: bool = False) -> Sheet:
        if id(problem) not in self.made:
            scope = f"equation_{len(self.made) + 1}:" if self.made else ""
            ledger = self.ledger.for_rows(row_count(problem), scope)
            by_means = "anova" in self.keywords
            tools = self.course, ledger, self.symbols, self.letters
            fitted = fit(problem, options, *tools, keeps_all, by_means)
            sheet = Sheet(fitted, self.course, options, self.words)
            sheet.earlier, sheet.answered = self.earlier, self.answered
            for other in self.made.values():
                other.others.append(sheet)
                sheet.others.append(other)
            self.made[id(problem)] = sheet
        return self.made[id(problem)]


def row_count(problem: Dataset | Summary) -> int:
    return len(problem.row_numbers) if isinstance(problem, Dataset) else 0


def _keywords(paper: Paper) -> set[str]:
    from stepsolver.asks.parser import keyword_of

    return {keyword_of(text) for part in paper.parts for text in part.asks}
