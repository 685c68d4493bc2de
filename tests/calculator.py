"""A student with a calculator: reworks a printed key from its own digits alone.

It shares no code with the product. t and F come from scipy.
"""

import re
from decimal import ROUND_HALF_UP, Decimal, localcontext
from itertools import pairwise

from scipy import stats

NUMBER = r"\d+(?:\.\d+)?(?:e-?\d+)?"
WORDS = "sqrt|ln|log10|exp|abs"
PLAIN = str.maketrans({"−": "-", "×": "*", "≈": "~", "²": "^2", "³": "^3", "≥": ">="})
PLAIN |= str.maketrans({"⁴": "^4", "χ": "chi"})
TABLES = {
    r"chi\^2\((.*), (.*)\)": lambda df, tail: stats.chi2.isf(tail, df),
    r"P\(chi\^2\((.*)\) >= (.*)\)": lambda df, x: stats.chi2.sf(x, df),
    r"Q\((.*), (.*), (.*)\)": lambda k, df, tail: stats.studentized_range.isf(tail, k, df),
    r"P\(Q\((.*), (.*)\) >= (.*)\)": lambda k, df, q: stats.studentized_range.sf(q, k, df),
    r"z\((.*)\)": stats.norm.isf,
    r"P\(\|Z\| >= \|(.*)\|\)": lambda z: 2 * stats.norm.sf(abs(z)),
    r"P\(Z >= (.*)\)": stats.norm.sf,
    r"t\((.*), (.*)\)": lambda df, tail: stats.t.isf(tail, df),
    r"F\((.*), (.*)[,;] (.*)\)": lambda df1, df2, tail: stats.f.isf(tail, df1, df2),
    r"P\(F\((.*), (.*)\) >= (.*)\)": lambda df1, df2, f: stats.f.sf(f, df1, df2),
}


class Keypad:
    """Evaluates + - * / ^, functions and brackets. A negative operand must be in brackets."""

    def __init__(self, text):
        self.keys = re.findall(rf"{NUMBER}|{WORDS}|\S", text)[::-1]

    def take(self, *wanted):
        return self.keys.pop() if self.keys and self.keys[-1] in wanted else None

    def sum(self):
        value = -self.product() if self.take("-") else self.product()
        while sign := self.take("+", "-"):
            value += self.product() * (1 if sign == "+" else -1)
        return value

    def product(self):
        value = self.power()
        while sign := self.take("*", "/"):
            value = value * self.power() if sign == "*" else value / self.power()
        return value

    def power(self):
        base = self.atom()
        return base ** self.atom() if self.take("^") else base

    def atom(self):
        if self.take("√", "sqrt"):
            return self.atom().sqrt()
        if self.take("abs"):
            return abs(self.atom())
        if name := self.take("ln", "log10", "exp"):
            return getattr(self.atom(), name)()
        if self.take("("):
            value = self.sum()
            assert self.take(")")
            return value
        return Decimal(self.keys.pop())


def work_out(side):
    """The value of a side that has only numbers in it, or None."""
    if not re.fullmatch(rf"(?:{NUMBER}|{WORDS}|[-+*/^√() ])++", side):
        return None
    keypad = Keypad(side)
    value = keypad.sum()
    assert not keypad.keys, side
    return value


def look_up(side, line):
    if re.search(r"t\((φ|phi)", line) and (match := re.fullmatch(r"(t\(.*), (.*)\)", side)):
        side = f"{match[1]}, ({match[2]}) / 2)"  # Nagata's table takes both tails
    for pattern, function in TABLES.items():
        if match := re.fullmatch(pattern, side):
            arguments = [work_out(text) for text in match.groups()]
            if None not in arguments:
                return function(*map(float, arguments))
    return None


def gives(value, figure, in_figures=False):
    """To significant figures, the zeros that end a whole number may be rounding."""
    last = Decimal(figure).normalize() if in_figures and "." not in figure else Decimal(figure)
    # The nudge undoes the last-digit loss in a quotient such as 1 / 3 × 1.5, which is a true tie.
    return (value + value.scaleb(-350)).quantize(last, ROUND_HALF_UP) == Decimal(figure)


def gives_carried(value, figure, in_figures):
    """A line must give its carried figure, or a long one to within 1 in the fifth digit."""
    carried = Decimal(figure).normalize() if in_figures and "." not in figure else Decimal(figure)
    if len(carried.as_tuple().digits) <= 5:
        return gives(value, figure, in_figures)
    return abs(value - carried) < Decimal(1).scaleb(carried.adjusted() - 4)


def equations(key):
    lines, key = [], re.sub("以下では(.*)を用いる", r"carried as \1", key)
    for line in key.replace("log₁₀", "log10").translate(PLAIN).splitlines():
        if re.match(r" +([-+*/=~] |\(carried)", line):
            lines[-1] += " " + line.strip()
        else:
            lines.append(line)
    return [line for line in lines if line.startswith("  ")]


def check(key):
    """Assert that every line is true, and return how many there were."""
    checked, in_figures = 0, bool(re.search(r"significant\s+figures|有\s*効\s*数\s*字", key))
    with localcontext(prec=400):
        for line in equations(key):
            body, carried = re.fullmatch(r"(.*?)(?: +\(carried as (.*)\))?", line).groups()
            parts = re.split(r" ([=~]) ", body.strip())
            sides, signs, result = parts[::2], parts[1::2], parts[-1]
            if not signs or not re.fullmatch(rf"-?{NUMBER}", result):
                continue
            assert carried is None or gives(Decimal(carried), result, in_figures), line
            values = [None, *map(work_out, sides[1:])]
            for side, value in zip(sides[:-1], values, strict=False):
                if value is not None:
                    assert gives(value, result, in_figures), line
                    assert carried is None or gives_carried(value, carried, in_figures), line
                    checked += 1
                elif (value := look_up(side, line)) is not None:
                    last = Decimal(result).normalize() if in_figures else Decimal(result)
                    half = 10.0 ** last.as_tuple().exponent / 2
                    assert abs(value - float(result)) <= half + abs(value) * 1e-6, line
            for sign, (left, right) in zip(signs, pairwise(values), strict=True):
                if left is not None and right is not None:
                    same = abs(left - right) <= abs(left).scaleb(-300)
                    assert same or sign == "~", line
    assert checked, "the key has no arithmetic"
    return checked


def tables(key):
    """Each table, as its rows of cells with the heading first."""
    blocks = re.findall(r"(?:^\|.*\n)+", key, re.MULTILINE)
    return [
        [
            [cell.strip() for cell in line[1:-1].split("|")]
            for line in block.splitlines()
            if "|--" not in line
        ]
        for block in blocks
    ]
