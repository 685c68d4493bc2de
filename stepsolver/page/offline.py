"""The page with Python inside it, as one file or as a folder. Its parts are fetched at building."""

import gzip
import io
import json
import re
import shutil
import subprocess
import sys
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from stepsolver.errors import DataError
from stepsolver.page.work import in_base64
from stepsolver.support.files import check_folder, write_file, write_folder

PACKAGE = Path(__file__).parent.parent
STATIC = Path(__file__).with_name("static")
# Starting it from memory uses an experimental interface, so its version is fixed.
PYODIDE, PYTHON, PLATFORM = "pyodide@314.0.8", "3.14", "pyemscripten_2026_0_wasm32"
RUNTIME = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "python_stdlib.zip",
    "pyodide-lock.json",
)
LIBRARIES = ("chardet", "et_xmlfile", "msgspec", "openpyxl", "rich", "xlrd")
FONT = "@expo-google-fonts/noto-sans-jp@0.4.3"
FONT_FILES = ("400Regular/NotoSansJP_400Regular.ttf", "LICENSE_FONT")
SCRIPT = '<script type="module" src="main.js"></script>'
STYLE = '<link rel="stylesheet" href="page.css">'
# It may fetch nothing from any other host.
POLICY = (
    '<meta name="stepsolver-offline"><meta http-equiv="Content-Security-Policy" content="'
    "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'\">"
)


def build(path: Path, show: Callable[[str], None]) -> None:
    is_one_file = path.suffix.lower() in (".html", ".htm")
    if not is_one_file:
        check_folder(path)
    with TemporaryDirectory() as scratch:
        assets = dict(_assets(Path(scratch), show))
    show("Writing the page")
    page = (STATIC / "index.html").read_text("utf-8").replace("<title>", f"{POLICY}<title>")
    if is_one_file:
        write_file(path, _with_all_inside(page, assets).encode())
        return
    front = {each.name: each.read_bytes() for each in STATIC.iterdir() if each.suffix != ".ts"}
    packed = {f"{name}.bin": data for name, data in assets.items()}
    write_folder(path, (front | packed | {"index.html": page.encode()}).items())


def _assets(scratch: Path, show: Callable[[str], None]) -> Iterator[tuple[str, bytes]]:
    """Each is compressed. What PDF needs is apart, so that the first key need not wait for it."""
    show("Fetching Python for the browser")
    runtime, fonts = _from_npm(PYODIDE, RUNTIME, scratch), _from_npm(FONT, FONT_FILES, scratch)
    show("Fetching the libraries")
    wanted = [f"{name}=={version(name)}" for name in (*LIBRARIES, "typst")]
    target = "--only-binary=:all:", f"--python-version={PYTHON}", f"--platform={PLATFORM}"
    _run(scratch, sys.executable, "-m", "pip", "download", "-q", "--no-deps", *target, *wanted)
    (typst,) = scratch.glob("typst-*.whl")
    files = dict(_own_files())
    for wheel in (each for each in sorted(scratch.glob("*.whl")) if each != typst):
        with zipfile.ZipFile(wheel) as archive:
            files |= {name: archive.read(name) for name in archive.namelist()}
    runtime |= {"worker.js": (STATIC / "worker.js").read_bytes(), "site.zip": _zipped(files)}
    runtime |= {"fonts.zip": _zipped({Path(name).name: data for name, data in fonts.items()})}
    yield from ((name, gzip.compress(data, 6, mtime=0)) for name, data in runtime.items())
    yield "typst.zip", gzip.compress(typst.read_bytes(), 0, mtime=0)


def _own_files() -> Iterator[tuple[str, bytes]]:
    for path in sorted(PACKAGE.rglob("*")):
        if path.is_file() and not {"__pycache__", "static"} & {*path.relative_to(PACKAGE).parts}:
            yield path.relative_to(PACKAGE.parent).as_posix(), path.read_bytes()


def _zipped(files: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data)
    return file.getvalue()


def _from_npm(package: str, names: tuple[str, ...], scratch: Path) -> dict[str, bytes]:
    if not (npm := shutil.which("npm")):
        raise DataError("Building the page needs npm, which comes with Node.js (nodejs.org).")
    packed = _run(scratch, npm, "pack", "--silent", "--prefer-offline", package).split()[-1]
    with tarfile.open(scratch / packed) as archive:
        members = {name: archive.extractfile(f"package/{name}") for name in names}
        return {name: member.read() for name, member in members.items() if member}


def _run(folder: Path, *command: str) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode:
        why = done.stderr.strip().rpartition("\n")[2]
        raise DataError(f"A part of the page could not be fetched. Check the network. {why}")
    return done.stdout


def _with_all_inside(page: str, assets: dict[str, bytes]) -> str:
    """A module in a data: address has no folder, so each is imported by its bare name."""
    modules = {
        path.name: re.sub(r'from "\./', 'from "', path.read_text("utf-8"))
        for path in sorted(STATIC.glob("*.js"))
    }
    imports = {
        name: f"data:text/javascript;base64,{in_base64(text.encode())}"
        for name, text in modules.items()
    }
    scripts = [
        *(
            f'<script type="text/plain" id="{name}">{in_base64(data)}</script>'
            for name, data in assets.items()
        ),
        f'<script type="importmap">{json.dumps({"imports": imports})}</script>',
        '<script type="module">import "main.js";</script>',
    ]
    style = f"<style>{(STATIC / 'page.css').read_text('utf-8')}</style>"
    return page.replace(STYLE, style).replace(SCRIPT, "\n".join(scripts))
