"""Seeded classroom problems, over the kinds of data that break printed arithmetic."""

import random
from decimal import Decimal

# The lowest value, the span, and the power of ten of the last digit.
SCALES = {
    "marks": (0, 100, 0),
    "years": (1990, 30, 0),
    "thousands": (200, 700, 2),
    "tiny": (10, 900, -7),
    "negative": (-500, 700, -1),
    "cents": (100, 9000, -2),
    "few": (1, 6, 0),
}


def column(rng, rows, follows=None):
    low, span, power = SCALES[rng.choice(list(SCALES))]
    shares = [rng.random() for _ in range(rows)]
    if follows:
        weight, flip = (
            rng.choice([0, 0.5, 0.8, 0.99] if len(set(follows)) > 5 else [0, 0.4]),
            rng.random() < 0.4,
        )
        least, width = min(follows), max(follows) - min(follows)
        trend = [abs(flip - float((value - least) / width)) for value in follows]
        shares = [weight * t + (1 - weight) * s for t, s in zip(trend, shares, strict=True)]
    values = [Decimal(low + round(span * share)).scaleb(power) for share in shares]
    return values if len(set(values)) > 2 else column(rng, rows, follows)


def labels(rng, rows, count):
    values = [f"kind {'abcdefghij'[row % count]}" for row in range(rows)]
    rng.shuffle(values)
    return values


def line_problem(seed):
    rng = random.Random(seed)
    x = column(rng, rng.choice([4, 5, 6, 7, 8, 9, 10, 11, 13, 16, 30]))
    return {"Dose": x, "Effect": column(rng, len(x), x)}


def regression_problem(seed, with_items):
    rng = random.Random(seed)
    sizes = rng.choice([[2], [3], [4], [2, 2], [3, 2], [3, 3], [5, 4]]) if with_items else []
    numbers = rng.choice([0, 0, 1, 2]) if with_items else rng.choice([1, 2, 2, 3, 4, 7])
    rows = 2 * sum(sizes) + numbers + rng.randint(6, 14)
    table = {f"Item {k}": labels(rng, rows, size) for k, size in enumerate(sizes, 1)}
    table |= {f"Size {k}": column(rng, rows) for k in range(1, numbers + 1)}
    first = next(iter(table.values()))
    return table | {"Effect": column(rng, rows, [ord(v[-1]) for v in first] if sizes else first)}
