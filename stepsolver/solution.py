"""A solved problem, ready to be written in any format."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from stepsolver.dataset import Dataset, Summary
from stepsolver.document.blocks import Document
from stepsolver.document.typeset import typeset
from stepsolver.engine.ledger import Quantity
from stepsolver.errors import quoted, suggestion
from stepsolver.explain.key import explain
from stepsolver.files import write_file
from stepsolver.methods.analysis import analyse
from stepsolver.options import Options
from stepsolver.render.formats import FORMATS, format_of, write
from stepsolver.report import number, report


class Solution(Mapping[str, float | None]):
    """A mapping from step keys, such as "slope", to values. An undefined one is None."""

    def __init__(self, problem: Dataset | Summary, options: Options) -> None:
        self.problem, self.options = problem, options
        self.analysis = analyse(problem, options)

    def __getitem__(self, key: str) -> float | None:
        return number(self._quantity(key))

    def __iter__(self) -> Iterator[str]:
        return iter(self.analysis.ledger.quantities)

    def __len__(self) -> int:
        return len(self.analysis.ledger.quantities)

    def exact(self, key: str) -> Fraction | None:
        """The value with no rounding at all, or None if it is not a rational number."""
        value = self._quantity(key).exact
        return value.fraction if value is not None and value.is_rational else None

    def _quantity(self, key: str) -> Quantity:
        if key not in self.analysis.ledger.quantities:
            raise KeyError(f"There is no step {quoted(key)}.{suggestion(key, self)}")
        return self.analysis.ledger.quantities[key]

    @property
    def notices(self) -> list[str]:
        """What was ignored, dropped or merged in reading the data."""
        return self.problem.notices if isinstance(self.problem, Dataset) else []

    def document(self, format: str = "text") -> Document:
        analysis = self.analysis
        if FORMATS[format].shows_plots:
            analysis = replace(analysis, parts=analysis.parts | {"plot"})
        return typeset(explain(analysis), analysis.ledger.precision, self.options.all_rows)

    def to_bytes(self, format: str = "text", *, ascii: bool = False) -> bytes:
        """The key as a file's contents."""
        format = format_of(format)
        if format == "json":
            record = report(self.analysis, ascii)
            return (json.dumps(record, ensure_ascii=ascii, allow_nan=False) + "\n").encode()
        return write(self.document(format), format, ascii)

    def render(self, format: str = "text", *, ascii: bool = False) -> str | bytes:
        """The key as a string or, for "pdf" and "docx", as bytes."""
        data = self.to_bytes(format, ascii=ascii)
        return data if FORMATS[format].is_binary else data.decode()

    def save(self, path: str | Path, format: str | None = None, *, ascii: bool = False) -> None:
        """Write the key to a file, in the format that its extension names."""
        write_file(Path(path), self.to_bytes(format_of(format, Path(path)), ascii=ascii))

    def __str__(self) -> str:
        return self.to_bytes().decode()

    def _repr_html_(self) -> str:
        from stepsolver.render.html import fragment

        return fragment(self.document("html"))

    def __repr__(self) -> str:
        return f"<Solution: {self.options.method}, {len(self)} steps>"
