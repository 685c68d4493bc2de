"""A solved problem, ready to be written in any format."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from stepsolver.classroom.copies import Copy, copy_for, document_of
from stepsolver.document.blocks import Document
from stepsolver.engine.ledger import Quantity
from stepsolver.errors import OptionError
from stepsolver.key.key import Key
from stepsolver.key.working import in_full, work
from stepsolver.problem.paper import Paper
from stepsolver.render.formats import FORMATS, format_of, write
from stepsolver.support.files import write_file
from stepsolver.support.grammar import quoted, suggestion

if TYPE_CHECKING:
    from stepsolver.marks import Marks
    from stepsolver.versions import Versions


class Solution(Mapping[str, float | None]):
    """A mapping from step keys, such as "slope", to values. An undefined one is None."""

    def __init__(self, paper: Paper) -> None:
        self.paper, self.key = paper, work(paper)

    @cached_property
    def _in_full(self) -> Key:
        return in_full(self.key)

    def __getitem__(self, key: str) -> float | None:
        from stepsolver.render.record import number

        return number(self._quantity(key))

    def __iter__(self) -> Iterator[str]:
        return iter(self._in_full.ledger.quantities)

    def __len__(self) -> int:
        return len(self._in_full.ledger.quantities)

    def exact(self, key: str) -> Fraction | None:
        """The value with no rounding at all, or None if it is not a rational number."""
        value = self._quantity(key).exact
        return value.fraction if value is not None and value.is_rational else None

    def _quantity(self, key: str) -> Quantity:
        if (key := str(key)) not in self._in_full.ledger.quantities:
            raise KeyError(f"There is no step {quoted(key)}.{suggestion(key, self)}")
        return self._in_full.ledger.quantities[key]

    @property
    def notices(self) -> list[str]:
        """What was ignored, dropped or merged in reading the data."""
        return self.key.notices

    def document(
        self, format: str = "text", *, worksheet: bool = False, scheme: bool = False
    ) -> Document:
        return document_of(self.key, format, copy_for(worksheet, scheme))

    def to_bytes(
        self,
        format: str = "text",
        *,
        ascii: bool = False,
        worksheet: bool = False,
        scheme: bool = False,
    ) -> bytes:
        """The key, the student's worksheet or the mark scheme, as a file's contents."""
        return _contents_of(self.key, format_of(format), ascii, copy_for(worksheet, scheme))

    def render(
        self,
        format: str = "text",
        *,
        ascii: bool = False,
        worksheet: bool = False,
        scheme: bool = False,
    ) -> str | bytes:
        """The same as a string, except that "pdf" and "docx" stay bytes."""
        data = self.to_bytes(format, ascii=ascii, worksheet=worksheet, scheme=scheme)
        return data if FORMATS[format_of(format)].is_binary else data.decode()

    def save(
        self,
        path: str | Path,
        format: str | None = None,
        *,
        ascii: bool = False,
        worksheet: bool = False,
        scheme: bool = False,
    ) -> None:
        """Write a file, by default in the format that its extension names."""
        if not isinstance(path, str | os.PathLike):
            raise OptionError("save() takes a file's path. For its contents, use to_bytes().")
        format = format_of(format, Path(path))
        data = self.to_bytes(format, ascii=ascii, worksheet=worksheet, scheme=scheme)
        write_file(Path(path), data)

    def mark(
        self,
        answers: str | os.PathLike[str],
        *,
        column: str | Sequence[str] | Mapping[str, str] = (),
        folder: str | os.PathLike[str] | None = None,
        review: str | os.PathLike[str] | None = None,
        progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> Marks:
        """Mark a file that has a row of answers for each student, as `check` does."""
        from stepsolver.classroom.marking.marked import mark_class
        from stepsolver.classroom.results.review import apply_review
        from stepsolver.marks import Marks

        if not isinstance(answers, str | os.PathLike):
            raise OptionError("mark() takes the path of a file of answers.")
        ties = [f"{a}={b}" for a, b in column.items()] if isinstance(column, Mapping) else column
        ties = [ties] if isinstance(ties, str) else list(map(str, ties))
        place = None if folder is None else Path(folder)
        with self.paper.addressing_its_author():
            marked = mark_class(self.paper, os.fspath(answers), ties, place, progress)
            if review is not None:
                marked.files += self.paper.files
                apply_review(marked, Path(review))
        marked.notices[:0] = self.notices
        return Marks(marked)

    def versions(
        self,
        count: int,
        *,
        seed: int | None = None,
        progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> Versions:
        """New problems like this one, as `versions` makes them."""
        from stepsolver.versions import Versions

        return Versions(self.key, count, seed, progress)

    def __str__(self) -> str:
        return self.to_bytes().decode()

    def _repr_html_(self) -> str:
        from stepsolver.render.html import fragment

        return fragment(self.document("html"))

    def __repr__(self) -> str:
        return f"<Solution: {self.paper.options.method}, {len(self)} steps>"


def _contents_of(key: Key, format: str, ascii_only: bool, copy: Copy) -> bytes:
    with key.paper.addressing_its_author():
        if format == "json" and copy != "worksheet":
            from stepsolver.render.record import as_json, report

            record = report(in_full(key), ascii_only)
            if copy == "scheme":
                from stepsolver.classroom.scheme import scheme_record

                record["scheme"] = scheme_record(key, ascii_only)
            return as_json(record, ascii_only)
        if format == "moodle" and copy == "key":
            from stepsolver.classroom.quiz import as_question
            from stepsolver.render.moodle import write_quiz

            return write_quiz([as_question(key, key.title)], category=None)
        return write(document_of(key, format, copy), format, ascii_only)
