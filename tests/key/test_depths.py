"""How much working a key has, and what must not depend on that."""

import json
import re
from pathlib import Path

import calculator
import pytest
from papers import random_paper, random_terms

import stepsolver

DEPTHS = ("full", "output", "none")
ASKS = ("--ask", "equation", "--ask", "predict 15", "--ask", "test slope")


@pytest.mark.parametrize("seed", range(300, 340))
@pytest.mark.parametrize("draw", [random_paper, random_terms])
def test_every_depth_is_true_and_has_the_same_json(draw, seed):
    method, table, settings = draw(seed)
    full, output, none = (method(table, working=depth, **settings) for depth in DEPTHS)
    assert full.render("json") == output.render("json") == none.render("json")
    for solution in (output, none):
        key = solution.render()
        calculator.check(key + "\n  x = 1 + 1 = 2\n")
        assert len(re.findall(r"^Answer:", key, re.MULTILINE)) == len(settings["ask"])
    assert "carried as" not in none.render()


def test_output_states_what_a_calculator_gives_and_works_the_rest(cli):
    key = cli.key("simple", "data.csv", "--working", "output", *ASKS)
    assert "Σ" not in key
    assert re.search(r"^  b ≈ 3.179( +\(carried|$)", key, re.MULTILINE)
    assert re.search(r"t = b / se\(b\) ≈ 3.179\d* / 1.514\d* ≈ 2.100", key)


def test_a_question_states_its_output_in_one_place(cli):
    ask = "test Area + Age > 0"
    key = cli.key("multiple", "flats.csv", "--working", "output", "--ask", ask)
    assert key.count("From a calculator") == 1


@pytest.mark.parametrize(
    ("arguments", "is_by_hand"),
    [
        (("--course", "ap", *ASKS), False),
        (("--course", "ib", *ASKS), False),
        (("--course", "wooldridge", *ASKS), False),
        (("--course", "a-level", *ASKS), True),
        (("--course", "ap", "--by-hand", *ASKS), True),
        (("--course", "ap", "--working", "full", *ASKS), True),
        (("--course", "ap"), True),
    ],
)
def test_the_default_is_the_courses_for_questions_alone(cli, arguments, is_by_hand):
    assert ("Σ" in cli.key("simple", "data.csv", *arguments)) == is_by_hand


@pytest.mark.parametrize(
    ("rows", "terms", "is_by_hand"), [(60, 3, True), (61, 1, False), (12, 4, False)]
)
def test_a_large_problem_starts_from_the_output(rows, terms, is_by_hand):
    table = {f"x{k}": [pow(row + 2, k + 1, 97) for row in range(rows)] for k in range(1, terms + 2)}
    assert ("Σ" in str(stepsolver.multiple(table, ask="equation"))) == is_by_hand


def test_a_part_has_its_own_depth_unless_the_call_gives_one(cli):
    Path("own.toml").write_text(
        'data = "data.csv"\nworking = "none"\n[[part]]\nask = "equation"\n'
        '[[part]]\nask = "predict 15"\nworking = "full"\n'
    )
    first, second = cli.key("assignment", "own.toml").split("(b)")
    assert "×" not in first
    assert "From an earlier part" in second
    calculator.check(second)
    assert "×" not in cli.key("assignment", "own.toml", "--working", "none")


def test_versions_marks_and_gaps_are_the_same_at_every_depth(cli):
    seen = set()
    for depth in DEPTHS:
        tea = stepsolver.assignment("tea.toml", working=depth)
        data = tuple(version.data for version in tea.versions(3, seed=2))
        gaps = tuple(re.findall(r"\{\d+:[A-Z]+:.*?\}", tea.render("moodle")))
        line = stepsolver.simple("data.csv", predict=15, working=depth)
        marks = json.loads(line.mark("answers.csv").render("json"))
        seen.add((data, gaps, json.dumps(marks)))
    assert len(seen) == 1
