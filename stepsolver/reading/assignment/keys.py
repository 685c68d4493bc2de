"""The keys of an assignment, and their values."""

import re
from collections.abc import Collection, Iterable
from typing import Any

from stepsolver import limits
from stepsolver.courses.course import CHOICES
from stepsolver.errors import Faults, OptionError
from stepsolver.problem.options import DECLARED, Options
from stepsolver.problem.paper import TABLES, Prints
from stepsolver.reading.settings import read_settings
from stepsolver.reading.text import clean
from stepsolver.reading.typed import between_bars
from stepsolver.support.grammar import WIDE, listing, quoted, suggestion
from stepsolver.support.option_names import option

SOURCES = ("data", "table", "given")
OWN_KEYS = ("data", "table", "method", "intro", "cases", "variables", "part", "prints", "blank")
PART_KEYS = ("ask", "text", "answer", "marks", "label", "intro", "like", "prints", "blank")
OF_ITS_EQUATION = ("x", "y", "omit", "no_intercept", "given")
PART_OPTIONS = (*OF_ITS_EQUATION, "confidence", "working", "decimals", "figures")

Table = dict[str, Any]


def check_keys(table: Table, known: Collection[str]) -> None:
    if unknown := [key for key in table if key not in known]:
        messages = (f"there is no key {quoted(key)} here.{_hint(key, known)}" for key in unknown)
        raise OptionError(*messages)


def _hint(key: str, known: Collection[str]) -> str:
    if key in ("output", "format", "worksheet", "scheme", "ascii", "check", "versions", "seed"):
        return f" Give {option(key)} on the command line or in Python, not in the file."
    if key in CHOICES and key not in DECLARED:
        return ' It belongs in a course file, which you name as in course = "own.toml".'
    if key in (*OWN_KEYS, *DECLARED) and "ask" in known:
        return " It belongs at the top of the file, above every heading in square brackets."
    return suggestion(key, known) or f" The keys are {listing(list(known))}."


def text_of(table: Table, key: str) -> str:
    if not isinstance(text := table.get(key, ""), str):
        raise OptionError(f"{key} takes text, in quotation marks.")
    return text


def paragraphs_of(table: Table, key: str) -> tuple[str, ...]:
    typed = re.split(r"\n\s*\n", text_of(table, key))
    cleaned = ((key in ("intro", "text") and _as_a_table(p)) or _as_prose(p) for p in typed)
    return tuple(filter(None, cleaned))


def _as_prose(paragraph: str) -> str:
    return clean(re.sub(rf"(?<={WIDE})[ \t]*\r?\n[ \t]*(?={WIDE})", "", paragraph))


def _as_a_table(paragraph: str) -> str:
    """With tabs between its cells, which no prose keeps. It is typed with those, or with bars."""
    lines = [line for line in paragraph.splitlines() if not re.fullmatch(r"[-|: ]*", line)]
    if all(re.fullmatch(r"\s*\|.*\|\s*", line) for line in lines):
        lines = ["\t".join(map(clean, between_bars(line))) for line in lines]
    rows = [[*map(clean, line.split("\t"))] for line in lines]
    is_a_grid = len({*map(len, rows)}) == 1 and sum(map(any, zip(*rows, strict=True))) > 1
    return "\n".join(map("\t".join, rows)) if rows[1:] and is_a_grid else ""


def prints_in(table: Table, faults: Faults, part: str = "") -> Prints | None:
    lists: dict[str, tuple[str, ...]] = {}
    for key in (key for key in ("prints", "blank") if key in table):
        with faults.at(key, part):
            values = table[key] if isinstance(table[key], list) else [table[key]]
            if not all(isinstance(each, str) for each in values) or len(values) > limits.PARTS:
                raise OptionError(f"{key} takes a short list of text, each in quotation marks.")
            lists[key] = tuple(dict.fromkeys(map(clean, values)))
    names = tuple(n.lower() if n.lower() in TABLES else n for n in lists.get("prints", ()))
    with faults.at("blank", part):
        if lists.get("blank") and "output" not in names:
            raise OptionError('it empties cells of the output, so add prints = ["output"] here.')
    return Prints(names, lists.get("blank", ())) if "prints" in lists else None


def settings_in(table: Table, allowed: Collection[str]) -> Table:
    return read_settings({key: table[key] for key in table if key in allowed}, allowed, "it")


def sound_settings(table: Table, allowed: Collection[str], faults: Faults, part: str = "") -> Table:
    """Each that is right by itself. The others are noted."""
    settings: Table = {}
    for key in (key for key in table if key in allowed):
        with faults.at(key, part):
            setting = settings_in(table, [key])
            Options("multiple", **setting)
            settings |= setting
    return settings


def words_in(
    table: Table, keys: Iterable[str], faults: Faults, part: str = ""
) -> dict[str, tuple[str, ...]]:
    """The paragraphs under each key."""
    words = dict.fromkeys(keys, tuple[str, ...]())
    for key in words:
        with faults.at(key, part):
            words[key] = paragraphs_of(table, key)
    return words
