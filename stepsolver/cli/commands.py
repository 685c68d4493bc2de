"""The commands."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

import click

from stepsolver.cli.flags import FLAGS, flag_of, words_for
from stepsolver.cli.options import SOURCE, groups_for
from stepsolver.errors import DataError, OptionError, StepsolverError
from stepsolver.problem.options import FILE, LOOK
from stepsolver.support.option_names import naming_options

SUMMARIES = {
    "simple": "Work the line y = a + bx, from the means up.",
    "dummy": "Work a regression on categories (quantification type I).",
    "multiple": "Work a regression on several predictors, or a polynomial.",
    "assignment": "Work a teacher's own assignment, from its file.",
    "questions": "List the questions that can be asked: all, or those that apply to FILE.",
}
EXAMPLES = {
    "simple": (
        "data.csv --predict 15",
        'data.csv --course ap --ask equation --ask "test slope > 0" -o key.pdf',
        "--given mean_x=108,sx=99,mean_y=129,sy=113,r=0.636",
    ),
    "dummy": ("grades.csv", 'clubs.csv --show scores --predict "Math=Good,Club=Yes"'),
    "multiple": ('flats.csv --predict "Area=70,Age=10"', "flats.csv --select stepwise --show all"),
    "assignment": ("tea.toml -o key.pdf", "tea.toml --worksheet -o paper.pdf"),
    "questions": ("data.csv", "--given n=24,r=0.446"),
}
PATH = click.Path(path_type=Path)
HELP_ALL, IN_BRIEF = "--help-all", (LOOK, FILE)
ABOUT_FILE = "FILE is a table: CSV, a workbook, Markdown or aligned text. - reads standard input."
ABOUT_TOML = "FILE is TOML, with the data and a [[part]] for each question. Options override it."


def _examples(calls: list[str]) -> str:
    return "\b\nExamples:\n" + "\n".join(f"  stepsolver {call}" for call in calls)


def for_windows(words: list[str]) -> str:
    """As both PowerShell and cmd take it or, where no spelling serves both, as PowerShell does."""

    def spelt(word: str) -> str:
        if re.fullmatch(r"--[a-z-]+|-[a-z]?|\w[\w.\\/:-]*", word):
            return word
        if re.search(r'[$`"“”„]', word):
            return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
        return f'"{word}"'

    return " ".join(map(spelt, words))


def _told(error: StepsolverError, typed: list[str]) -> str:
    """The faults, with the whole command under each remedy that the command takes."""
    from shlex import join

    spell, lines = for_windows if os.name == "nt" else join, []
    for fault in error.faults:
        lines.append(fault.headline)
        for remedy in fault.remedies:
            lines.append(f"  {remedy.sentence}")
            if typed and all(flag_of(name) in remedy.sentence for name in remedy.settings):
                words = (w for setting in remedy.settings.items() for w in words_for(*setting))
                lines[-1] += f":\n    {spell([*typed, *words])}"
    return "\n".join(lines)


def _help_in_full(ctx: click.Context, _: click.Parameter, is_asked: bool) -> None:
    if is_asked and not ctx.resilient_parsing:
        ctx.meta[HELP_ALL] = True
        click.echo(ctx.get_help())
        ctx.exit()


class Method(click.Command):
    def __init__(self, name: str) -> None:
        self.groups = groups_for(name)
        file = click.Argument(["file"], required=name in ("dummy", "assignment"), type=SOURCE)
        help_all = click.Option(
            [HELP_ALL], is_flag=True, is_eager=True, expose_value=False, callback=_help_in_full
        )
        super().__init__(
            name,
            params=[file, help_all, *chain.from_iterable(self.groups.values())],
            help=f"{SUMMARIES[name]}\n\n{ABOUT_TOML if name == 'assignment' else ABOUT_FILE}",
            short_help=SUMMARIES[name],
            epilog=_examples([f"{name} {example}" for example in EXAMPLES[name]]),
        )

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        from textwrap import fill, indent

        for title, options in self.groups.items():
            with formatter.section(title):
                if title in IN_BRIEF and not ctx.meta.get(HELP_ALL):
                    names = ", ".join(option.opts[0] for option in options)
                    formatter.write(indent(fill(names, 76, break_on_hyphens=False), "  ") + "\n")
                else:
                    formatter.write_dl(
                        [row for each in options if (row := each.get_help_record(ctx))]
                    )
        if not ctx.meta.get(HELP_ALL):
            formatter.write_paragraph()
            formatter.write_text("--help-all describes every option.")

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["typed"] = ["stepsolver", str(self.name), *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> None:
        from stepsolver.cli.jobs import list_questions, run

        with _telling_faults(ctx):
            if self.name == "questions":
                list_questions(**ctx.params)
            else:
                run(str(self.name), **ctx.params)


@contextmanager
def _telling_faults(ctx: click.Context) -> Iterator[None]:
    try:
        with naming_options(FLAGS):
            yield
    except OptionError as error:
        raise click.UsageError(_told(error, ctx.meta.get("typed", [])), ctx) from None
    except DataError as error:
        raise click.ClickException(_told(error, ctx.meta.get("typed", []))) from None
    except MemoryError:
        raise click.ClickException("The data are too large for this computer's memory.") from None


@click.command(epilog=_examples(["draft homework.txt -o homework.toml"]))
@click.argument("file", type=SOURCE)
@click.option("-o", "--output", type=PATH, help="Write it to this file.")
@click.option("--data", type=PATH, help="The data, if the text has no table.")
@click.pass_context
def draft(ctx: click.Context, file: str, output: Path | None, data: Path | None) -> None:
    """Turn a homework's text into an assignment file.

    FILE is plain text or Markdown. - reads standard input.
    """
    from stepsolver.cli.jobs import write_draft

    with _telling_faults(ctx):
        write_draft(file, output, data)


@click.command(epilog=_examples(["page", "page tea.toml", "page -o stepsolver.html"]))
@click.argument("file", required=False, type=SOURCE)
@click.option("--port", type=click.IntRange(0, 65535), help="Default: 8765, or any that is free.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option(
    "-o",
    "--output",
    type=PATH,
    help="Write it with Python inside: one .html file, or a folder for a web site. Needs npm.",
)
@click.pass_context
def page(
    ctx: click.Context, file: str | None, port: int | None, no_browser: bool, output: Path | None
) -> None:
    """Open the whole of stepsolver as a page in your browser.

    FILE is an assignment, data or a homework to start from.
    """
    from stepsolver.cli.page import run_page

    with _telling_faults(ctx):
        run_page(file, output, port, has_browser=not no_browser)


@click.group(
    commands=[*map(Method, SUMMARIES), draft, page],
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog=_examples([f"{name} {examples[0]}" for name, examples in EXAMPLES.items()]),
)
@click.version_option(package_name="stepsolver", prog_name="stepsolver")
def main() -> None:
    """Write the worked solution to a regression problem, step by step.

    The answer is exact, and every printed line checks on a calculator.
    """
