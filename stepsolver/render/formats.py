"""The formats, and the one place that picks a writer."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from stepsolver.errors import OptionError
from stepsolver.problem.options import check_choice
from stepsolver.support.grammar import listing, quoted
from stepsolver.support.option_names import option

if TYPE_CHECKING:
    from stepsolver.document.blocks import Document


class Format(Struct, frozen=True):
    """Its writer is the function `write` in the module of this package that has its name."""

    extensions: tuple[str, ...]
    shows_plots: bool = False  # without being asked
    is_binary: bool = False
    has_pages: bool = False  # its `write` then takes several documents, each for a new sheet


FORMATS = {
    "text": Format((".txt", ".text")),
    "json": Format((".json",)),
    "markdown": Format((".md", ".markdown")),
    "latex": Format((".tex",), shows_plots=True, has_pages=True),
    "html": Format((".html", ".htm"), shows_plots=True, has_pages=True),
    "pdf": Format((".pdf",), shows_plots=True, is_binary=True, has_pages=True),
    "docx": Format((".docx",), shows_plots=True, is_binary=True, has_pages=True),
    "moodle": Format((".xml",), shows_plots=True),
    "csv": Format((".csv",)),
}
ONLY_FOR = {
    "csv": "a gradebook of marks",
    "json": "keys and marks, not worksheets",
    "moodle": "a quiz, which has both the questions and the key",
}


def format_of(name: str | None, path: Path | None = None) -> str:
    """The format that was named, or else the one that the file's extension names."""
    check_choice("format", name, FORMATS)
    if name or path is None or not path.suffix:
        return name or "text"
    for known, details in FORMATS.items():
        if path.suffix.lower() in details.extensions:
            return known
    extensions = listing([details.extensions[0] for details in FORMATS.values()], "or")
    raise OptionError(
        f"No format ends in {quoted(path.suffix)}. Use {extensions}, or add {option('format')}."
    )


def check_feedback(name: str) -> None:
    if name in ONLY_FOR:
        raise OptionError(f"Feedback is a document, such as pdf or docx, and not {name}.")


def write(document: "Document", name: str, ascii_only: bool = False) -> bytes:
    return write_together([document], name, ascii_only)


def write_together(documents: list["Document"], name: str, ascii_only: bool = False) -> bytes:
    """Each starts on a new sheet. In a format that has no pages, it follows a form feed."""
    if name in ONLY_FOR:
        raise OptionError(f"The {name} format is only for {ONLY_FOR[name]}.")
    writer = import_module(f"stepsolver.render.{name}").write
    if name == "text":
        return "\f\n".join(writer(each, ascii_only) for each in documents).encode()
    from stepsolver.document.powers import with_powers_of_ten

    documents = [*map(with_powers_of_ten, documents)]
    written: str | bytes = (
        writer(*documents) if FORMATS[name].has_pages else "\n\f\n\n".join(map(writer, documents))
    )
    return written.encode() if isinstance(written, str) else written
