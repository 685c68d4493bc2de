"""Worked solutions for regression: exact, and true on a calculator line by line."""

from importlib import import_module
from typing import TYPE_CHECKING

from stepsolver.errors import DataError, OptionError, StepsolverError

if TYPE_CHECKING:
    from stepsolver.api import dummy, multiple, simple
    from stepsolver.solution import Solution

__all__ = ["DataError", "OptionError", "Solution", "StepsolverError", "dummy", "multiple", "simple"]


def __getattr__(name: str) -> object:
    """Load the engine on first use, so that `--help` and shell completion need not wait for it."""
    if name in __all__:
        return getattr(import_module("stepsolver.api"), name)
    raise AttributeError(f"module 'stepsolver' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
