"""Why a quantity is undefined, in words."""

from stepsolver.document.draft import Phrase, phrase
from stepsolver.engine.steps import Undefined


def why(reason: Undefined | None) -> Phrase:
    match reason:
        case Undefined.CONSTANT_Y:
            return phrase("every row has the same y, so there is no variation in y to explain")
        case Undefined.NO_FREEDOM:
            return phrase(
                "there are as many coefficients as rows, so no degrees of freedom are left to "
                "estimate the scatter"
            )
        case Undefined.PERFECT_FIT:
            return phrase(
                "the equation fits every row exactly, so there is no scatter to measure against"
            )
        case Undefined.OTHERS_FIT_PERFECTLY:
            return phrase(
                "the other rows fit an equation exactly, leaving no scatter to measure against"
            )
        case Undefined.NOTHING_TO_EXPLAIN:
            return phrase("y has no variation left for this item to explain")
        case Undefined.FLAT_LINE:
            return phrase("the line is flat, so it gives the same value everywhere")
        case Undefined.FULL_LEVERAGE:
            return phrase("the equation must pass through this row, or fits every row exactly")
        case Undefined.BEYOND_TRANSFORM:
            return phrase("no one value in the column's own units transforms to that figure")
        case Undefined.CONSTANT_COLUMN:
            return phrase("a column is the same in every row, or follows exactly from the others")
        case Undefined.EVEN_RESIDUALS:
            return phrase("every residual has the same size, so there is nothing to explain")
        case Undefined.NO_PURE_ERROR:
            return phrase(
                "the repeated rows agree exactly, so there is no scatter to measure against"
            )
        case Undefined.SAME_RANKS:
            return phrase(
                "one ranking gives the other exactly, so there is no scatter for t to use"
            )
        case Undefined.TOO_FEW_ORDERS:
            return phrase("with so few rows, even perfect agreement is not that rare")
    return {
        Undefined.NEGATIVE_ROOT: phrase("it takes a root of a negative number"),
        Undefined.NO_LOGARITHM: phrase("it takes the logarithm of a number that is not above 0"),
        Undefined.OFF_THE_TABLE: phrase(
            "a table needs an area between 0 and 1, and at least 1 degree of freedom"
        ),
        Undefined.ONE_ROW: phrase("a group of one row has no spread"),
    }.get(reason or Undefined.ZERO_DIVISOR, phrase("it divides by zero"))
