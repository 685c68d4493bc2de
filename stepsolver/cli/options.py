"""The options, in the groups that `--help` shows them in."""

from collections.abc import Callable
from functools import cache
from typing import Any

import click

from stepsolver import limits
from stepsolver.cli.flags import flag_of
from stepsolver.problem.options import (
    COMMON,
    COURSES,
    DECLARED,
    FILE,
    LOOK,
    METHOD,
    REPEATABLE,
    SHOWN,
    Declared,
)
from stepsolver.render.formats import FORMATS

CLASSROOM = "The classroom"
# Shared, since click searches the disk for a translation whenever one is made.
PLACE = click.Path()
SOURCE = click.Path(readable=False, allow_dash=True)  # the reader tells what is wrong with it


def _completing(words: tuple[str, ...]) -> Callable[..., list[str]]:
    def complete(_: click.Context, __: click.Parameter, typed: str) -> list[str]:
        done, comma, last = typed.rpartition(",")
        return [done + comma + word for word in words if word.startswith(last)]

    return complete


@cache
def _declared(name: str) -> click.Option:
    declared = DECLARED[name]
    if declared.kind is bool:
        return click.Option([flag_of(name)], is_flag=True, default=None, help=declared.help)
    details: dict[str, Any] = {"type": declared.kind}
    if declared.choices and declared.kind is str:
        details["type"] = click.Choice(list(map(str, declared.choices)), case_sensitive=False)
    if words := {"show": SHOWN, "course": COURSES}.get(name):
        details["shell_complete"] = _completing(words)
    return _option(
        flag_of(name), declared.metavar, declared.help, multiple=name in REPEATABLE, **details
    )


def _option(names: str, metavar: str, help: str, **details: Any) -> click.Option:
    return click.Option(
        names.split(), help=help, metavar=metavar or None, is_flag=not metavar or None, **details
    )


# These say what to make of the worked problem, and where to put it.
OF_THE_RUN = {
    COMMON: [
        _option(
            "-o --output",
            "FILE",
            "Write to a file. Its extension picks the format: .txt, .pdf, .docx, .html, .tex, .md, "
            ".json, or .xml for Moodle.",
            type=PLACE,
        )
    ],
    LOOK: [
        _option(
            "--format",
            "FORMAT",
            "text (default), json, markdown, latex, html, pdf, docx or moodle; csv with --check.",
            type=click.Choice(list(FORMATS), case_sensitive=False),
        ),
        _option("--ascii", "", "Write symbols in ASCII, as in mean(x) and sqrt(2)."),
    ],
    CLASSROOM: [
        _option("--worksheet", "", "Write the student's copy: questions and room to work."),
        _option("--scheme", "", "Write the mark scheme: what earns each mark, and what to accept."),
        _option(
            "--check",
            "ANSWERS",
            "Mark a file that has a row of answers for each student.",
            type=SOURCE,
        ),
        _option(
            "--column",
            "HEADING=STEP",
            "With --check: tie a column to a step key or a part, such as (b), or to skip.",
            multiple=True,
        ),
        _option(
            "--folder",
            "DIR",
            "With --check: where the versions are. Default: beside the answers.",
            type=PLACE,
        ),
        _option(
            "--review",
            "FILE.csv",
            "With --check: list the doubtful answers here, and apply the marks that you enter.",
            type=SOURCE,
        ),
        _option("--feedback", "", "With --check: write a sheet for each student, not the report."),
        _option(
            "--versions",
            "N",
            "Write N new problems like this one, with their keys, into the folder or quiz -o.",
            type=click.IntRange(1, limits.VERSIONS),
        ),
        _option("--seed", "S", "The same seed gives the same versions.", type=int),
    ],
}


def groups_for(command: str) -> dict[str, list[click.Option]]:
    groups: dict[str, list[click.Option]] = {g: [] for g in (COMMON, METHOD, LOOK, CLASSROOM, FILE)}
    for name, declared in DECLARED.items():
        if _takes(command, name, declared):
            groups[declared.group].append(_declared(name))
    for title, options in OF_THE_RUN.items() if command != "questions" else ():
        groups[title] += options
    return {title: options for title, options in groups.items() if options}


def _takes(command: str, name: str, declared: Declared) -> bool:
    if command == "questions":  # whatever says which problem it is
        return declared.group != LOOK and name not in ("ask", "predict", "show")
    return declared.overrides if command == "assignment" else command in declared.methods
