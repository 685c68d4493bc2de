"""Transforms, interactions and fits through the origin, held to statsmodels to ten digits."""

import json
import random
import re
from decimal import Decimal
from pathlib import Path

import calculator
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from papers import asked
from statsmodels.stats.anova import anova_lm

import stepsolver
from stepsolver.engine.functions import DIGITS, WORKING, logarithms

# Ours, statsmodels', and the inverse.
TERMS = [
    ("@", "@", lambda v: v),
    ("ln(@)", "np.log(@)", np.exp),
    ("log10(@)", "np.log10(@)", lambda v: 10**v),
    ("sqrt(@)", "np.sqrt(@)", np.square),
    ("1/@", "I(1 / @)", np.reciprocal),
    ("@^2", "I(@ ** 2)", np.sqrt),
    ("@³", "I(@ ** 3)", np.cbrt),
    ("(@ - 30)/7", "I((@ - 30) / 7)", lambda v: 7 * v + 30),
    ("100 - 2@", "I(100 - 2 * @)", lambda v: (100 - v) / 2),
    ("ln(@ + 1)", "np.log(@ + 1)", np.expm1),
]


def ten_digits(expected):
    return pytest.approx(expected, rel=1e-10, abs=1e-13)


def frame_of(seed, rows=18):
    rng = random.Random(seed)
    frame = pd.DataFrame({name: [rng.randint(20, 400) / 10 for _ in range(rows)] for name in "uv"})
    frame["g"] = [*"ABC"] * (rows // 3)
    frame["w"] = [round(60 + u + rng.uniform(-6, 6), 1) for u in frame["u"]]
    return frame


@pytest.mark.parametrize("seed", range(30))
def test_a_transformed_line(seed):
    frame, (x, their_x, _), (y, their_y, undo) = frame_of(seed), TERMS[seed // 3], TERMS[seed % 10]
    theirs = smf.ols(f"{their_y.replace('@', 'w')} ~ {their_x.replace('@', 'u')}", frame).fit(
        method="qr"
    )
    terms = {"x": x.replace("@", "u"), "y": y.replace("@", "w")}
    solution = stepsolver.simple(frame, predict=21, show="test,intervals", **terms)
    record = json.loads(solution.render("json"))
    assert [term["estimate"] for term in record["terms"]] == ten_digits(list(theirs.params))
    assert [term["se"] for term in record["terms"]] == ten_digits(list(theirs.bse))
    assert record["terms"][1]["term"] == terms["x"]
    at = undo(
        theirs.get_prediction(pd.DataFrame({"u": [21.0]})).summary_frame().iloc[0].drop("mean_se")
    )
    ours = record["predictions"][0]
    assert ours["value"] == ten_digits(at["mean"])
    assert [ours["ci_low"], ours["ci_high"]] == ten_digits(sorted(at.iloc[1:3]))
    assert [ours["pi_low"], ours["pi_high"]] == ten_digits(sorted(at.iloc[3:]))
    assert ("the median is" in " ".join(str(solution).split())) == (seed % 10 not in (0, 7, 8))
    assert calculator.check(str(solution))
    x_found = asked(frame, f"solve {ours['value']:.12f}", **terms)[0]["x"]
    assert x_found == pytest.approx(21)


@pytest.mark.parametrize("no_intercept", [False, True])
@pytest.mark.parametrize(
    ("xs", "formula"),
    [
        (["u"], "u"),
        (["u", "v", "u:v"], "u * v"),
        (["ln(u)", "g", "ln(u):g"], "np.log(u) * g"),
        (["u", "u:g"], "u + u:g"),
        (["u:g"], "u:g"),
        (["g", "v"], "g + v"),
        (["u", "u^2", "1/v"], "u + I(u ** 2) + I(1 / v)"),
    ],
)
def test_products_and_the_origin(xs, formula, no_intercept):
    frame = frame_of(1)
    theirs = smf.ols(f"w ~ {formula}" + " - 1" * no_intercept, frame).fit(method="qr")
    at = {name: frame[name][4] for name in "uvg" if re.search(rf"\b{name}\b", formula)}
    method = stepsolver.simple if xs == ["u"] else stepsolver.multiple
    solution = method(
        frame, x=xs, y="w", no_intercept=no_intercept, predict=at, show="test,intervals"
    )
    record = json.loads(solution.render("json"))
    for field, values in (("estimate", theirs.params), ("se", theirs.bse)):
        assert sorted(term[field] for term in record["terms"]) == ten_digits(sorted(values))
    # R measures R² about 0 whenever there is no intercept, even if dummies stand in for one.
    total = theirs.uncentered_tss if no_intercept else theirs.centered_tss
    assert record["model"]["r_squared"] == ten_digits(1 - theirs.ssr / total)
    upper = theirs.get_prediction().summary_frame()["obs_ci_upper"][4]
    assert record["predictions"][0]["pi_high"] == ten_digits(upper)


def test_type_two_leaves_out_what_contains_a_variable():
    frame = frame_of(2)
    rows = anova_lm(smf.ols("w ~ u * g + v", frame).fit(), typ=2)
    answers, _ = asked(frame, "anova", stepsolver.dummy, x=["u", "g", "v", "u:g"], y="w")
    assert {name: answers[f"f:{name}"] for name in rows.index[:-1]} == pytest.approx(
        rows["F"].iloc[:-1].to_dict(), rel=1e-9
    )


@pytest.mark.parametrize("select", ["forward", "backward", "stepwise"])
def test_selection_keeps_a_main_effect_under_its_interaction(select):
    frame = frame_of(3).assign(w=lambda f: (f["u"] * f["v"]).round(0))
    solution = stepsolver.multiple(
        frame, x=["u:v", "u", "v"], y="w", select=select, f_in=4, f_out=4
    )
    record = json.loads(solution.render("json"))
    assert {term["term"] for term in record["terms"]} == {"(Intercept)", "u", "v", "u:v"}


@pytest.mark.parametrize(
    ("x", "y", "curve"),
    [
        ("x - 5", "(y - 50)/4", lambda a, b, x: a + b * x),
        ("10 - x/2", "3*y", lambda a, b, x: a + b * x),
        ("x", "ln(y)", lambda a, b, x: a * b**x),
        ("(x - 2)/3", "log10(y)", lambda a, b, x: a * b**x),
        ("ln(x)", "ln(y)", lambda a, b, x: a * x**b),
        ("ln(x)", "log10(y)", lambda a, b, x: a * x**b),
        ("log10(x)", "ln(y)", lambda a, b, x: a * x**b),
    ],
)
def test_the_original_equation_gives_the_same_predictions(x, y, curve):
    table = {"x": [1, 2, 4, 5, 9], "y": [3, 7, 12, 25, 71]}
    found = asked(table, "original", x=x, y=y)[0]
    for at in (3, 8):
        assert curve(*found.values(), at) == ten_digits(
            asked(table, f"predict {at}", x=x, y=y)[0]["prediction"]
        )


def test_another_transform_is_only_rearranged():
    table = {"x": [1, 2, 3, 4], "y": [1, 9, 25, 49]}
    assert asked(table, "original", y="sqrt(y)") == ({}, "y = (−1 + 2 × x)²")


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    ("x", "y", "size", "words"),
    [
        ("u", "ln(w)", lambda b: 100 * np.expm1(b), r"of 1 in u, .* of w (\w+) by ([\d.]+)%"),
        ("u", "log10(w)", lambda b: 100 * (10**b - 1), r"of 1 in u, .* of w (\w+) by ([\d.]+)%"),
        ("ln(u)", "w", lambda b: b * np.log(1.01), r"of 1% in u, .* of w (\w+) by ([\d.]+)\.$"),
        (
            "ln(u)",
            "ln(w)",
            lambda b: 100 * (1.01**b - 1),
            r"of 1% in u, .* (\w+) by ([\d.]+)%\. The elasticity",
        ),
        ("u/10", "w/4", lambda b: 4 * b, r"of 10 in u, .* of w (\w+) by ([\d.]+)\.$"),
        ("u", "0 - w", lambda b: -b, r"of 1 in u, .* of w (\w+) by ([\d.]+)\.$"),
        ("sqrt(u)", "1/w", lambda b: b, r"of 1 in √u, .* of 1 / w (\w+) by ([\d.]+)\.$"),
    ],
)
def test_a_slope_in_true_words(x, y, size, words, sign):
    frame = frame_of(4).assign(w=lambda f: 200 * (sign < 0) + sign * f["w"]).round(1)
    answers, said = asked(frame, "interpret slope", x=x, y=y)
    verb, figure = re.search(words, said).groups()
    expected = size(answers["change"])
    assert {"rises": 1, "falls": -1}[verb] * float(figure) == pytest.approx(expected, rel=6e-3)


def test_each_group_has_its_own_slope():
    frame = frame_of(5)
    frame["w"] = (frame["w"] - 3 * frame["u"] * (frame["g"] == "B")).round(1)
    said = asked(frame, "interpret u", stepsolver.dummy, x=["u", "g", "u:g", "v"], y="w")[1]
    theirs = smf.ols("w ~ g + u:g + v", frame).fit().params
    found = re.findall(r"When g is (\w), the predicted value of w (\w+) by ([\d.]+)", said)
    slopes = {g: float(size) * (1 if verb == "rises" else -1) for g, verb, size in found}
    assert slopes == pytest.approx({g: theirs[f"u:g[{g}]"] for g in "ABC"}, abs=6e-4)
    assert re.findall(r"with (.*?) held fixed", said) == ["v"]


@pytest.mark.parametrize(("sign", "word"), [(1, "lowest"), (-1, "highest")])
def test_a_power_is_never_held_fixed(sign, word):
    table = {"Age": [1, 2, 3, 5, 8], "y": [sign * (x - 4) ** 2 for x in (1, 2, 3, 5, 8)]}
    said = asked(table, "interpret Age", stepsolver.multiple, x=["Age", "Age^2"])[1]
    assert f"The curve is {word} where age is 4." in said
    assert "held fixed" not in said


@pytest.mark.parametrize("by_hand", [False, True])
@pytest.mark.parametrize(
    ("x", "y"), [("x", "ln(y)"), ("1/x", "1/z"), ("ln(x)", "log10(z)"), ("sqrt(x)", "sqrt(z)")]
)
def test_a_perfect_fit_stays_perfect(x, y, by_hand):
    table = {"x": [1, 2, 3, 5, 7], "y": [3 * 2**k for k in (1, 2, 3, 5, 7)], "z": [3, 6, 9, 15, 21]}
    solution = stepsolver.simple(table, x=x, y=y, show="all", predict=1, by_hand=by_hand)
    key = " ".join(str(solution).split())
    assert solution[f"t:{x}"] is None
    assert "fits every row exactly" in key
    assert not re.search(r"e-[2-9]\d|\d{15}|1e-300", key)


def test_two_logarithms_of_one_column_are_one_term():
    with pytest.raises(stepsolver.DataError, match="follows exactly"):
        stepsolver.multiple(frame_of(6), x=["ln(u)", "log10(u)"], y="w")


@pytest.mark.parametrize("y", ["sqrt(y)", "1/y", "y^2"])
def test_an_end_that_does_not_exist(y):
    answers, said = asked({"x": [1, 2, 3, 4], "y": [9, 0.2, 8, 0.3]}, "interval new at 3", y=y)
    assert [end is None for end in answers.values()] == [y != "1/y", y == "1/y"]
    assert "end is undefined" in said


def test_only_by_hand_carries_rounded_cells():
    table = {"x": [1, 2, 3, 4], "y": [2, 5, 11, 19]}
    logs = np.log(table["y"])
    assert stepsolver.simple(table, y="ln(y)")["sum_y"] == ten_digits(logs.sum())
    assert stepsolver.simple(table, y="ln(y)", by_hand=True)["sum_y"] == ten_digits(
        logs.round(3).sum()
    )


def test_logarithms_of_a_column():
    rng = random.Random(0)
    values = [rng.randint(1, 10**k) for k in range(1, 30) for _ in range(30)]
    found = logarithms(values, 3, base_ten=False)
    errors = (
        WORKING.subtract(WORKING.ln(WORKING.scaleb(v, -3)).scaleb(DIGITS, WORKING), found[v])
        for v in values
    )
    assert max(map(abs, errors)) < Decimal("0.6")


@pytest.mark.parametrize(
    ("term", "words"),
    [
        ("ln(Dose)", "Row 1: .* Dose is 0, which has no logarithm"),
        ("sqrt(Dose - 1)", "Row 1: .* no square root"),
        ("1/(Dose - 2)", "Row 2: .* no reciprocal"),
        ("log(Dose)", r"ln\(.*log10\("),
        ("ln(Dsoe)", 'Did you mean "Dose"'),
        ("Dose*Mass", "A:B"),
        ("Dose:Dose", "Write a power"),
        ("ln(Kind)", "holds categories"),
        ("ln(Dose", "not closed"),
        ("Dose^0.3", "an exponent is"),
        ("(Dose^5)^5", "powers up to"),
        ("(" * 40 + "Dose" + ")" * 40, "deep"),
        ("Dose" + " + 1" * 200, "characters"),
        ("__import__('os').getcwd()", "no column"),
    ],
)
def test_a_faulty_term(term, words):
    table = {"Dose": [0, 2, 3, 7], "Mass": [3, 1, 4, 1], "Kind": [*"aabb"], "y": [2, 7, 1, 8]}
    with pytest.raises(stepsolver.DataError, match=words):
        stepsolver.multiple(table, x=term, y="y")


def test_a_header_that_matches_the_whole_text_wins():
    table = {
        "a": [1, 2, 4, 9],
        "a - 1": [5, 3, 4, 1],
        "ln(a)": [2, 2, 7, 8],
        "y (kg)": [2, 7, 1, 8],
    }
    for name in ("a - 1", "ln(a)"):
        slope = stepsolver.simple(table, x=name, y="ln(y)")["slope"]
        assert slope == ten_digits(np.polyfit(table[name], np.log(table["y (kg)"]), 1)[0])
    slope = stepsolver.simple(table, x="`a` - 1", y="y")["slope"]
    assert slope == ten_digits(np.polyfit(table["a"], table["y (kg)"], 1)[0])


def test_given_names_and_terms():
    line = {"given": "intercept=1,slope=2", "ask": "predict 100"}
    assert stepsolver.simple(x="log10(Dose (mg))", y="Mid-term mark", **line)["prediction"] == 5
    with pytest.raises(stepsolver.DataError, match="a name or a subtraction"):
        stepsolver.simple(x="Year-2015", **line)


def test_given_sums_through_the_origin():
    x, y = np.array([1, 2, 4, 6]), np.array([3, 4, 9, 11])
    given = {"n": 4, "sum_xx": x @ x, "sum_xy": x @ y, "sum_yy": y @ y}
    for ask in ("equation", "interval slope", "interval new at 3", "anova", "find r_squared"):
        expected = asked({"x": x, "y": y}, ask, no_intercept=True)[0]
        assert asked(None, ask, given=given, no_intercept=True)[0] == ten_digits(expected)


def test_versions_and_marks_of_a_transformed_problem(cli):
    Path("growth.csv").write_text(
        "Hours,Count\n" + "".join(f"{k},{round(100 * 1.6**k) + k % 3 * 9}\n" for k in range(8))
    )
    call = "simple", "growth.csv", "--y", "ln(Count)", "--predict", 3
    cli.key(*call, "--versions", 3, "--seed", 1, "-o", "out")
    version = pd.read_csv("out/v02-data.csv")
    slope = np.polyfit(version["Hours"], np.log(version["Count"]), 1)[0]
    assert pd.read_csv("out/answers.csv")["slope"][1] == pytest.approx(slope, abs=6e-4)
    marked = cli.json(*call, "--check", "out/answers.csv")["students"]
    assert {mark["verdict"] for student in marked for mark in student["answers"]} == {"correct"}


def test_parts_of_an_assignment_with_their_own_terms(cli):
    parts = [
        "",
        'x = "ln(Correct)"',
        'x = "Correct - 15"\ny = "sqrt(Attitude)"',
        "no_intercept = true",
    ]
    Path("a.toml").write_text(
        'data = "data.csv"\n' + "".join(f'[[part]]\nask = "equation"\n{own}\n' for own in parts)
    )
    frame = pd.read_csv("data.csv")
    formulas = (
        "Attitude ~ Correct",
        "Attitude ~ np.log(Correct)",
        "np.sqrt(Attitude) ~ Correct",
        "Attitude ~ Correct - 1",
    )
    slopes = [part["answers"]["slope"] for part in cli.json("assignment", "a.toml")["parts"]]
    assert slopes == ten_digits([smf.ols(each, frame).fit().params.iloc[-1] for each in formulas])
    assert calculator.check(cli.key("assignment", "a.toml"))


@pytest.mark.parametrize(
    "settings", [{}, {"course": "a-level"}, {"by_hand": True}, {"decimals": 1}]
)
@pytest.mark.parametrize("y", ["ln(Visitors)", "log10(Visitors)", "sqrt(Visitors)", "1/Visitors"])
def test_the_equation_in_its_own_units_gives_the_fit(y, settings):
    years, visitors = np.arange(2012, 2021), np.array([41, 43, 47, 50, 56, 61, 69, 77, 88]) * 10
    do, undo = {"sq": (np.sqrt, np.square), "1/": (lambda v: 1 / v,) * 2}.get(
        y[:2], (np.log, np.exp)
    )
    fitted = undo(np.polyval(np.polyfit(years, do(visitors), 1), years))
    solution = stepsolver.simple(
        {"Year": years, "Visitors": visitors}, y=y, ask="original", **settings
    )
    line = re.search(r"Answer:\s+y [=~] (.*)", solution.render(ascii=True))[1]
    printed = eval(line.replace("^", "**"), {"x": years})
    assert printed == pytest.approx(fitted, rel=0.01)
