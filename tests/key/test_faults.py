"""A paper's faults: all in one run, each with its place, and in its author's own terms."""

import ast
import re
from pathlib import Path

import pytest
from conftest import ROOT

import stepsolver

FAULTY = """
data = "data.csv"
decimals = 99
titel = "Attitudes"

[[part]]
ask = "equaton"

[[part]]
ask = "find r"
marks = "two"

[[part]]
ask = ["predict 15", "test slope >= 1", "residual 99"]
confidence = 3

[[part]]
ask = "equation"

[[part]]
ask = "equation"
x = "Corect"
"""


def faults_of(text, **settings):
    Path("paper.toml").write_text(text)
    with pytest.raises(stepsolver.StepsolverError) as error:
        stepsolver.assignment("paper.toml", **settings)
    return error.value.faults


def test_every_fault_has_its_part_and_its_field(cli):
    places = [(fault.part, fault.field) for fault in faults_of(FAULTY)]
    assert places == [
        *[("", ""), ("", "decimals"), ("a", "ask"), ("b", "marks")],
        *[("c", "confidence"), ("c", "ask"), ("c", "ask"), ("e", "x")],
    ]
    told = cli.refusal("assignment", "paper.toml", status=2)
    assert re.findall(r"(?m)^Part \((.)\)", told) == [*"abccce"]
    assert "--" not in told.partition("Error")[2]


def test_the_parts_are_still_read_when_the_data_cannot_be(cli):
    faults = faults_of(FAULTY.replace("data.csv", "lost.csv"))
    assert "lost.csv" in str(faults) and [f.field for f in faults if f.part] == [
        "marks",
        "confidence",
    ]


def test_each_faulty_ask_is_told(cli):
    asks = "--ask", "test slop", "--ask", "equation", "--ask", "predict much"
    told = cli.refusal("simple", "data.csv", *asks, status=2)
    assert re.findall(r"Part \((.)\), ask", told) == ["a", "c"]


def test_a_remedy_is_written_as_its_user_would(cli):
    Path("odd.csv").write_text(
        "x,y\n1,1.200\n2,2.300\n3,1,900\n".replace("1,900", "1.900").replace(",", ";")
    )
    assert 'add --decimal-mark ","' in cli.refusal("simple", "odd.csv")
    with pytest.raises(stepsolver.DataError, match='add decimal_mark=","') as error:
        stepsolver.simple("odd.csv")
    for remedy in error.value.faults[0].remedies:
        assert stepsolver.simple("odd.csv", **remedy.settings)["mean_y"] in (1.8, 1800)
    Path("odd.toml").write_text('data = "odd.csv"\nask = "equation"')
    told = cli.refusal("assignment", "odd.toml")
    assert 'add decimal_mark = ","' in told and "--" not in told


def test_only_the_command_line_names_a_flag():
    named = [
        f"{path.name}:{node.lineno}"
        for path in (ROOT / "stepsolver").rglob("*.py")
        if path.parent.name != "cli"
        if path.name not in ("extra.py", "offline.py")  # which quote an installer's
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Constant) and re.search(r"(^|[ `])--[a-z]", str(node.value))
    ]
    assert named == []
