"""Worked solutions for regression: exact, and true on a calculator line by line."""

TYPE_CHECKING = False  # nothing is imported here, where Ctrl-C would still print a traceback
if TYPE_CHECKING:
    from stepsolver.api import assignment, draft, dummy, multiple, simple
    from stepsolver.errors import DataError, OptionError, StepsolverError
    from stepsolver.marks import Marks
    from stepsolver.solution import Solution
    from stepsolver.versions import Versions

__all__ = [
    "DataError",
    "Marks",
    "OptionError",
    "Solution",
    "StepsolverError",
    "Versions",
    "assignment",
    "draft",
    "dummy",
    "multiple",
    "simple",
]


def __getattr__(name: str) -> object:
    """Load the engine on first use, so that `help` and shell completion need not wait for it."""
    if name not in __all__:
        raise AttributeError(f"module 'stepsolver' has no attribute {name!r}")
    from importlib import import_module

    home = "errors" if name.endswith("Error") else name.lower() if name[0].isupper() else "api"
    return getattr(import_module(f"stepsolver.{home}"), name)


def __dir__() -> list[str]:
    return __all__
