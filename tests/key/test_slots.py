"""Figures in the teacher's own wording."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

import stepsolver

PAPER = """
data = "data.csv"
intro = "Use Σx = {{sum_x}}, and keep {1, 2} and {{nothing}}."
[[part]]
ask = "predict 15"
decimals = 1
answer = "About {{prediction}}, at the 5% level."
[[part]]
ask = "calculate gain = prediction of (a) - mean_y"
text = "The slope is {{ slope }}. Is the gain {{gain}}?"
"""


def test_a_slot_is_rounded_as_an_answer_and_other_braces_stay(cli):
    Path("own.toml").write_text(PAPER, "utf-8")
    key = cli.prose("assignment", "own.toml")
    assert "Σx = 156, and keep {1, 2} and {{nothing}}." in key
    assert "About 77.8, at" in key and "The slope is 3.179. Is the gain −1.908?" in key


def test_notices_name_a_slot_that_is_unknown_or_gives_an_answer_away(cli):
    Path("own.toml").write_text(PAPER, "utf-8")
    unknown, given_away = (n for n in stepsolver.assignment("own.toml").notices if "{{" in n)
    assert unknown.startswith('"{{nothing}}" is printed as typed')
    assert given_away == '"{{gain}}" on the paper gives away an answer to (b).'


def test_each_version_has_its_own_figures_and_keeps_the_answer(cli):
    Path("own.toml").write_text(PAPER, "utf-8")
    cli.key("assignment", "own.toml", "--versions", 3, "--seed", 4, "-o", "class")
    for name in ("v01", "v02", "v03"):
        data = pd.read_csv(f"class/{name}-data.csv")
        line = np.polynomial.Polynomial.fit(data["Correct"], data["Attitude"], 1)
        key = Path(f"class/{name}-key.txt").read_text("utf-8")
        assert f"Σx = {data['Correct'].sum()}," in key
        assert re.search(rf"About {line(15):.1f}|About {line(15):.0f},", key)
