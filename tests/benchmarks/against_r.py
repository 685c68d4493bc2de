"""Times whole processes, in turn: a full text key, against bare results from R and statsmodels.

Needs Rscript (Debian: r-base-core) and a Unix. Usage: python tests/benchmarks/against_r.py [RUNS]
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

R = "m <- lm(y ~ ., read.csv('{file}')); print(summary(m)); {more}"
STATSMODELS = (
    "import pandas, statsmodels.formula.api as smf; d = pandas.read_csv('{file}');"
    "m = smf.ols('y ~ ' + ' + '.join(d.columns[:-1]), d).fit(); print(m.summary()); {more}"
)
STEPSOLVER = [sys.executable, "-m", "stepsolver"]
# An installed package has its bytecode compiled, so let the warm-up run write it.
ENVIRONMENT = {name: v for name, v in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


def line_rows(rng, count):
    yield "x,y"
    for _ in range(count):
        x = rng.uniform(0, 1000)
        yield f"{x:.2f},{3 + 2 * x + rng.gauss(0, 50):.2f}"


def item_rows(rng, count):
    yield "a,b,c,y"
    for _ in range(count):
        codes = [rng.randrange(5) for _ in range(3)]
        yield ",".join(
            [*(f"level{code}" for code in codes), f"{sum(codes) + rng.gauss(50, 5):.2f}"]
        )


def wide_rows(rng, count):
    yield ",".join([*(f"x{k}" for k in range(1, 31)), "y"])
    for _ in range(count):
        xs = [rng.uniform(0, 100) for _ in range(30)]
        yield ",".join(f"{value:.2f}" for value in (*xs, sum(xs) + rng.gauss(0, 40)))


def measure(command):
    """Seconds, and peak memory in MiB."""
    start = time.perf_counter()
    process = subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=ENVIRONMENT
    )
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return time.perf_counter() - start, usage.ru_maxrss / (
        2**20 if sys.platform == "darwin" else 2**10
    )


def write(rows, count):
    with open("data.csv", "w") as file:
        file.writelines(row + "\n" for row in rows(random.Random(count), count))
    return "data.csv"


def compare(method, rows, count, runs):
    file, is_dummy = write(rows, count), method == "dummy"
    commands = [
        [*STEPSOLVER, method, file],
        ["Rscript", "-e", R.format(file=file, more="h <- hatvalues(m)" * is_dummy)],
        [
            sys.executable,
            "-c",
            STATSMODELS.format(file=file, more="m.get_influence().hat_matrix_diag" * is_dummy),
        ],
    ]
    _, *rounds = [[measure(command) for command in commands] for _ in range(runs + 1)]
    seconds = statistics.median(ours[0] for ours, *_ in rounds)
    ratios = [statistics.median(each[0][0] / each[k][0] for each in rounds) for k in (1, 2)]
    memory = " / ".join(f"{max(each[k][1] for each in rounds):.0f}" for k in range(3))
    print(
        f"| `{method}`, {count:,} rows | {seconds:.2f} | {ratios[0]:.2f} | {ratios[1]:.2f} | "
        f"{memory} |"
    )


def main(runs):
    print("| Text key | Seconds | Against R | Against statsmodels | MiB: ours / R / statsmodels |")
    print("|---|--:|--:|--:|--:|")
    for count in (10, 100_000, 1_000_000):
        compare("simple", line_rows, count, runs)
    for count in (10_000, 100_000):
        compare("dummy", item_rows, count, runs)
    seconds, _ = measure([*STEPSOLVER, "multiple", write(wide_rows, 1000), "--select", "stepwise"])
    print(f"\nStepwise among 30 predictors on 1,000 rows: {seconds:.1f} s")
    for method, name in (("simple", "data.csv"), ("dummy", "grades.csv")):
        seconds, _ = measure(
            [*STEPSOLVER, method, SAMPLES / name, "--versions=100", "--seed=1", "-o", method]
        )
        print(f"100 text versions of {name}: {seconds:.1f} s")


SAMPLES = Path(__file__).resolve().parents[2] / "sample_data"

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main(int(sys.argv[1]) if sys.argv[1:] else 7)
