"""Whether residuals could be normal: how straight their normal probability plot is."""

from collections.abc import Sequence
from math import asinh, log, sqrt
from statistics import NormalDist, correlation, fmean

MOST_ROWS = 5000  # for which Royston's approximation holds
FEWEST_FOR_SKEW = 8


def normal_scores(count: int) -> list[float]:
    return [NormalDist().inv_cdf((k + 0.625) / (count + 0.25)) for k in range(count)]


def shapiro_francia(values: Sequence[int]) -> float:
    """The p-value, by Royston (1993), Statistics in Medicine 12, 181–184."""
    widest = max(map(abs, values))
    straightness = (
        correlation([v / widest for v in sorted(values)], normal_scores(len(values))) ** 2
    )
    u = log(len(values))
    v = log(u)
    usual = NormalDist(1.0521 * (v - u) - 1.2725, 1.0308 - 0.26758 * (v + 2 / u))
    return 1 - usual.cdf(log(1 - straightness)) if straightness < 1 else 1


def skew_score(values: Sequence[int]) -> float:
    """The skewness as a standard normal score, by D'Agostino's transformation. It needs 8 rows."""
    n, widest = len(values), max(map(abs, values))
    mean = fmean(scaled := [value / widest for value in values])
    second, third = (fmean((value - mean) ** power for value in scaled) for power in (2, 3))
    y = third / second**1.5 * sqrt((n + 1) * (n + 3) / (6 * (n - 2))) if second else 0
    kurtosis = (
        3 * (n**2 + 27 * n - 70) * (n + 1) * (n + 3) / ((n - 2) * (n + 5) * (n + 7) * (n + 9))
    )
    w = sqrt(2 * (kurtosis - 1)) - 1
    return asinh(y * sqrt((w - 1) / 2)) / sqrt(log(w) / 2)
