"""The libraries of the `export` extra, and what to do when they are missing."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import requires
from importlib.util import find_spec

from stepsolver.errors import DataError


@contextmanager
def needing_export() -> Iterator[None]:
    try:
        yield
    except ImportError:
        raise DataError(
            "PDF, Word and Moodle need the export extra. Install it with\n  "
            f"{install_command('export')}"
        ) from None


def install_command(*extras: str) -> str:
    """Names the libraries and this very Python, so it works however stepsolver was installed."""
    libraries = {
        f'"{line.partition(";")[0].strip()}"'
        for line in requires("stepsolver") or ()
        if any(extra in line.partition(";")[2] for extra in extras)
        if not line.startswith("stepsolver")
    }
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    if find_spec("pip"):
        installer = f"{python} -m pip install"
    elif "pipx" in sys.prefix:
        installer = "pipx inject stepsolver"
    else:
        installer = f"uv pip install --python {python}"
    return " ".join([installer, *sorted(libraries)])
