"""Worked solutions for regression: exact, and true on a calculator line by line."""

from stepsolver.api import dummy, multiple, simple
from stepsolver.errors import DataError, OptionError, StepsolverError
from stepsolver.solution import Solution

__all__ = ["DataError", "OptionError", "Solution", "StepsolverError", "dummy", "multiple", "simple"]
