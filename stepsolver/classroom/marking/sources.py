"""Which data each student worked: the teacher's own, a numbered version, or a named file."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from stepsolver.classroom.marking.cells import tidied
from stepsolver.classroom.marking.columns import VERSION, Columns
from stepsolver.classroom.marking.problem import Problem
from stepsolver.classroom.marking.responses import IN_A_TITLE, has_other_data, question_of
from stepsolver.classroom.marking.roster import Row
from stepsolver.classroom.versions.anonymous import anonymous
from stepsolver.classroom.versions.papers import paper_on, without_repeats
from stepsolver.errors import DataError, Doubt, StepsolverError
from stepsolver.problem.dataset import Dataset, Item, Summary, folded
from stepsolver.problem.paper import Paper
from stepsolver.support.grammar import quoted
from stepsolver.support.option_names import option

NUMBERED = re.compile(r"(?:v|ver\.?|version|no\.?|バージョン)? ?[#:]? ?v?([0-9]{1,6})(?:\.0+)?番?")
FILE_NAME = re.compile(r"v([0-9]{1,6})-data\.csv")


def as_handed_out(paper: Paper, headings: list[str], folder: Path) -> Paper:
    """With letters for people's names and a number for each row, as the class's versions had."""
    has_versions = any(
        re.search(rf"{VERSION.pattern}|^data$|^(question|問題) ?\d", folded(h)) for h in headings
    )
    first = min(folder.glob("v*-data.csv"), default=None) if has_versions else None
    paper = without_repeats(paper) if first else paper
    if first and (lettered := anonymous(paper)) is not paper:
        with suppress(StepsolverError):
            theirs, ours = paper_on(lettered, first).problem, lettered.problem
            if _categories(theirs) == _categories(ours):
                return lettered
    return paper


def _categories(problem: Dataset | Summary) -> list[tuple[str, ...]]:
    predictors = problem.predictors if isinstance(problem, Dataset) else []
    return [each.categories for each in predictors if isinstance(each, Item)]


class Sources:
    def __init__(self, shared: Problem, columns: Columns, folder: Path, is_confined: bool) -> None:
        self.is_confined = is_confined
        self.shared, self.columns, self.folder = shared, columns, folder
        self.problems: dict[Path, Problem | None] = {}
        self.faults: dict[Path, str] = {}
        self.wanted = {asked.identity for each in columns.answers.values() for asked in each}

    @cached_property
    def versions(self) -> dict[int, Path]:
        names = ((FILE_NAME.fullmatch(path.name), path) for path in self.folder.glob("v*-data.csv"))
        return dict(sorted((int(name[1]), path) for name, path in names if name))

    def _cell(self, row: Row, column: int | None) -> str:
        return "" if column is None else row.cells[column]

    def version(self, row: Row) -> int | None:
        named = FILE_NAME.search(self._cell(row, self.columns.data))
        cell = self._cell(row, self.columns.version)
        match = named or NUMBERED.fullmatch(folded(tidied(cell))) or IN_A_TITLE.search(cell)
        return int(match[1]) if match else None

    def is_own(self, row: Row) -> bool:
        return self.columns.version is not None or bool(self._cell(row, self.columns.data))

    def path(self, row: Row) -> Path | None:
        name = "" if self.is_confined else self._cell(row, self.columns.data)
        path = self.folder / name if name else self.versions.get(self.version(row) or 0)
        with suppress(OSError):
            return path if path and path.is_file() else None
        return None

    def problem(self, row: Row) -> Problem | None:
        """None if the student's own data cannot be had."""
        if not self.is_own(row):
            return self.shared
        return self._worked(path) if (path := self.path(row)) else None

    def check(self, rows: Sequence[Row]) -> None:
        """A class must never be marked against data that it did not have."""
        own = [row for row in rows if self.is_own(row)]
        heading = self.columns.headings[self.columns.version or self.columns.data or 0]
        same = ("all had the same data", {"column": f"{heading}=skip"})
        if own and not isinstance(self.shared.paper.problem, Dataset):
            raise Doubt(
                f"The column {quoted(heading)} needs a data FILE, not {option('given')}.", same
            )
        is_all = self.columns.version is not None or len(own) == len(rows)
        if own and is_all and not any(map(self.path, own)):
            raise Doubt(
                f"No student's version, from the column {quoted(heading)}, is in the folder "
                f"{quoted(str(self.folder), 200)}.",
                ("the versions are elsewhere", {"folder": "DIR"}),
                same,
            )
        if own and is_all and not any(map(self.problem, own)):
            raise DataError(
                f"No version in {option('folder')} fits this problem. {min(self.faults.values())}"
            )
        if self.columns.quiz is not None:
            self._check_the_quiz(self.columns.quiz, rows)

    def _check_the_quiz(self, column: int, rows: Sequence[Row]) -> None:
        questions = {question_of(row, column): row for row in rows}
        if not any(questions) and self.versions and self.columns.version is None:
            raise DataError(
                "The report does not say which version each student had. In Moodle, tick "
                '"question text" and download it again.'
            )
        for text, row in questions.items():
            if (problem := self.problem(row)) and has_other_data(text, problem):
                ours = quoted(path.name) if (path := self.path(row)) else "this problem"
                raise DataError(
                    f"The table in the question on line {row.line} differs from the data of "
                    f"{ours}. Give the data, and any {option('folder')}, that the quiz was made "
                    "with."
                )

    def others(self) -> Iterator[tuple[int | None, Problem]]:
        """Every version, and then the teacher's own data."""
        for number, path in self.versions.items():
            if problem := self._worked(path):
                yield number, problem
        yield None, self.shared

    def _worked(self, path: Path) -> Problem | None:
        if path not in self.problems:
            try:
                paper = paper_on(self.shared.paper, path)
                problem: Problem | None = Problem(paper, is_complete=False)
                if problem and not self.wanted <= problem.answers.keys():
                    problem = Problem(paper)
            except StepsolverError as error:
                problem, self.faults[path] = None, f"In {quoted(path.name)}: {error}"
            self.problems[path] = problem
        return self.problems[path]
