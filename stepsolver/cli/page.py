"""Serving the page, or writing it out."""

import webbrowser
from importlib.util import find_spec
from pathlib import Path
from threading import Thread

import click

from stepsolver.cli import output
from stepsolver.errors import DataError, OptionError
from stepsolver.page.work import Json, Work, in_base64, to_json
from stepsolver.reading.text import read_bytes
from stepsolver.render.extra import install_command
from stepsolver.support.files import read_toml


def run_page(file: str | None, path: Path | None, port: int | None, has_browser: bool) -> None:
    if not all(map(find_spec, ("typst",) if path else ("typst", "starlette", "uvicorn"))):
        command = install_command("export", "page")
        raise DataError(f"The page needs the page extra. Install it with\n  {command}")
    if path and (file or port is not None):
        raise OptionError("-o writes an empty page, so it takes no FILE and no --port.")
    if path:
        from stepsolver.page.offline import build

        with output.progress("Building the page") as show:
            build(path, show)
        return
    from stepsolver.page.server import serve

    def announce(address: str) -> None:
        click.echo(address)
        output.tell(["The page works while this runs. Press Ctrl-C to stop."])
        if has_browser:  # a browser in the terminal would not return
            Thread(target=webbrowser.open, args=[address], daemon=True).start()

    serve(port, _with_its_files(Path(file)) if file else [], announce)


def _with_its_files(path: Path) -> list[Json]:
    """The page asks for any that is not in the assignment's own folder."""
    paths = [path]
    if path.suffix.lower() == ".toml":
        named = (path.parent / name for name in Work(to_json(read_toml(path))).named.values())
        folder = path.parent.resolve()
        paths += (
            each for each in named if each.is_file() and each.resolve().is_relative_to(folder)
        )
    return [{"name": each.name, "data": in_base64(read_bytes(each))} for each in paths]
