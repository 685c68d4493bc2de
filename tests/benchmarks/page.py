"""Times the page's first key and an edit, each against one key from the command line.

Usage: PYTHONPATH=tests python tests/benchmarks/page.py [RUNS]
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import nullcontext
from pathlib import Path

from against_r import SAMPLES, STEPSOLVER, measure
from playwright.sync_api import sync_playwright
from teacher import box, paste, serving

SHOWS = (
    "(words) => document.querySelector('iframe').contentDocument.body?.innerText.includes(words)"
)


def first_key_and_edit(browser, starting):
    """The first is timed from the command, or from opening the file."""
    with browser.new_context(bypass_csp=True) as context:
        tab, start = context.new_page(), time.perf_counter()
        with starting() as address:
            tab.goto(address)
            paste(tab, (SAMPLES / "cycling.txt").read_text("utf-8"))
            tab.wait_for_function(SHOWS, arg="Answer")
            first, edits = time.perf_counter() - start, []
            for title in ("One", "Two", "Three"):
                box(tab, "Title").fill(title)
                start = time.perf_counter()
                tab.wait_for_function(SHOWS, arg=title)
                edits.append(time.perf_counter() - start)
    return first, statistics.median(edits)


def main(runs, file):
    subprocess.run([*STEPSOLVER, "page", "-o", file], check=True)
    plain = [*STEPSOLVER, "simple", SAMPLES / "data.csv", "--predict", "15"]
    print("| Page | First key | An edit |\n|---|--:|--:|")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, starting in (
            ("Served", serving),
            ("Offline", lambda: nullcontext(file.as_uri())),
        ):
            pairs = [
                (measure(plain)[0], first_key_and_edit(browser, starting)) for _ in range(runs)
            ]
            ratios = (statistics.median(own[k] / key for key, own in pairs) for k in (0, 1))
            print(f"| {name} | {' | '.join(f'{each:.1f}' for each in ratios)} |")
    print(f"The file is {file.stat().st_size / 1e6:.0f} MB.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(int(sys.argv[1]) if sys.argv[1:] else 5, Path(scratch, "stepsolver.html"))
