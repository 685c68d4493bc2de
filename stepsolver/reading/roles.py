"""Stage 5: which column is y, which are predictors, and which are set aside.

A column is set aside when its heading and its cells agree that it is not a variable. Where they
disagree, and it would change the equation, the user is asked.
"""

import re
from collections.abc import Sequence
from enum import Enum

from msgspec import Struct

from stepsolver.errors import DataError, Doubt
from stepsolver.locale.language import column_called, listed, noted, translated
from stepsolver.problem.dataset import folded, without_units
from stepsolver.problem.options import Options
from stepsolver.reading.notes import Notes
from stepsolver.reading.numbers import is_gap, is_number
from stepsolver.reading.table import NOT_DATES, USE_DUMMY, Field, Table, hidden_doubt
from stepsolver.support.grammar import listing, quoted, suggestion
from stepsolver.support.option_names import Setting, option

REMARKS = r"(comment|note|remark)s?|bemerkung(en)?|備考"
FREQUENCY = r"f(_?i)?|(?i:freq(uency|\.)?,?( \(?f\)?)?|häufigkeit|effectifs?|度数)"
COUNT = r"n|counts?|人数"  # as often a variable, so doubted only when left over
IN_YEARS = r"age|time|experience|duration|tenure|service|life|period|schooling|education"
TIMED = r"\b(time|duration|pace|lap|height)\b"
QUANTITY = r"\W?\d[\d.,]*(.*)"  # a figure, and what follows it


class Aside(Enum):
    """Why a column is not used: what is said of one, and of several."""

    EMPTY = (noted("The column {names} is empty."), noted("The columns {names} are empty."))
    NUMBERS_ROWS = (
        noted("The column {names} only numbers the rows."),
        noted("The columns {names} only number the rows."),
    )
    NAMES_ROWS = (
        noted("The column {names} only names the rows."),
        noted("The columns {names} only name the rows."),
    )
    STRAY = (
        noted("The column {names} has no heading and is mostly empty."),
        noted("The columns {names} have no heading and are mostly empty."),
    )
    DATES = (
        noted("The column {names} holds dates, and is not used."),
        noted("The columns {names} hold dates, and are not used."),
    )
    TEXT = (
        noted("The column {names} holds text, and is not used."),
        noted("The columns {names} hold text, and are not used."),
    )
    CATEGORIES = (
        noted("The column {names} holds categories, and is not used."),
        noted("The columns {names} hold categories, and are not used."),
    )
    REMARKS = (
        noted("The column {names} holds remarks, and is not used."),
        noted("The columns {names} hold remarks, and are not used."),
    )
    SPARSE = (
        noted("The column {names} is empty in many rows, and is not used."),
        noted("The columns {names} are empty in many rows, and are not used."),
    )
    UNIQUE = (
        noted("The column {names} differs in every row, and is not used."),
        noted("The columns {names} differ in every row, and are not used."),
    )
    CONSTANT = (
        noted("The column {names} has only one category, and is not used."),
        noted("The columns {names} have one category each, and are not used."),
    )
    SPARE = (noted("The column {names} is not used."), noted("The columns {names} are not used."))

    def of(self, names: list[str]) -> str:
        # Translators: the heading of a column, with any quotation marks that it needs.
        quote = translated("{heading}").format
        return translated(self.value[len(names) > 1]).format(
            names=listed([quote(heading=column_called(n)) for n in names])
        )


WAYS_OUT = {
    Aside.SPARSE: "If a label stands for the rows below it too, write it in each of them.",
    Aside.TEXT: USE_DUMMY,
    Aside.CATEGORIES: USE_DUMMY,
    Aside.DATES: NOT_DATES,
}


class Roles(Struct):
    y: Field
    predictors: list[Field]
    categorical: list[Field]
    identifiers: list[Field]


def find_field(fields: Sequence[Field], wanted: str) -> Field:
    """By name, then by name in any letter case, then by position."""
    names = [field.name for field in fields]
    for form in (str.strip, folded, without_units, lambda name: folded(name.lstrip("#"))):
        matches = [field for field in fields if form(field.name) == form(wanted)]
        if len(matches) == 1:
            return matches[0]
    if re.fullmatch(r"[0-9]{1,9}", wanted) and 1 <= int(wanted) <= len(fields):
        return fields[int(wanted) - 1]
    raise DataError(
        f"There is no column {quoted(wanted)}.{suggestion(wanted, names)} The columns are "
        f"{_names(fields)}."
    )


def _names(fields: Sequence[Field]) -> str:
    return listing([quoted(field.name) for field in fields])


def _may_be_a_row_number(field: Field) -> bool:
    return field.is_serial or field.may_number_rows


def _word_in(field: Field) -> str:
    return next((cell for cell in field.odd if not is_gap(cell) and not is_number(cell)), "")


def _holds_quantities(field: Field) -> bool:
    """Such as 21°C or 1:30: text that was meant as numbers."""
    found = [re.fullmatch(QUANTITY, cell) for cell in field.cells[:100] if cell]
    endings = {match[1] for match in found if match}
    is_measured = len(endings) == 1 or bool(re.search(TIMED, folded(field.name)))
    is_clock = folded(field.name) == "time" and field.cells[0].startswith("0")  # of day: 09:14
    return all(found) and is_measured and not is_clock and len(field.values) > 2


def assign_roles(table: Table, options: Options, notes: Notes) -> Roles:
    if len(table.fields) < 2:
        raise DataError(
            f"A regression needs two columns, and the data have only {_names(table.fields)}. "
            "Separate the columns with commas, semicolons, tabs or spaces."
        )
    chooser = _Chooser(table, options)
    y = chooser.y or chooser.choose_y()
    xs = chooser.xs or chooser.choose_predictors(y)
    aside = chooser.aside | {f: Aside.SPARE for f in chooser.free if f not in (y, *xs)}
    for reason in dict.fromkeys(aside.values()):
        notes.set_aside(reason.of([f.name for f in table.fields if aside.get(f) == reason]))
    categorical = [field for field in xs if field in chooser.coded or not field.is_numeric]
    if options.method == "simple":
        if xs[0] in chooser.coded:
            raise DataError(f"{quoted(xs[0].name)} holds categories. Use `stepsolver dummy`.")
        categorical = []
    elif options.method == "dummy" and not categorical:
        categorical = chooser.lone_codes(xs, notes)
    identifying = Aside.NUMBERS_ROWS, Aside.NAMES_ROWS
    return Roles(y, xs, categorical, [f for f in aside if aside[f] in identifying])


class _Chooser:
    """Settles the roles that the options leave open, or asks."""

    def __init__(self, table: Table, options: Options) -> None:
        self.table, self.options, fields = table, options, table.fields
        self.xs = list(dict.fromkeys(find_field(fields, name) for name in options.x))
        self.y = find_field(fields, options.y) if options.y is not None else None
        self.coded = [find_field(fields, name) for name in options.categorical]
        if self.y and self.y in (*self.xs, *self.coded):
            raise DataError(f"{quoted(self.y.name)} is y, so it cannot also be a predictor.")
        named = [find_field(fields, name) for name in (options.frequency, options.labels) if name]
        left = [field for field in fields if field not in (self.y, *named, *self.xs)]
        self.aside = {f: why for f in left if (why := self._unusable(f))}
        self.free = [field for field in left if field not in self.aside]
        if not (self.xs and self.y):
            self._doubt_hidden()
            self._doubt_frequency()

    def _unusable(self, field: Field) -> Aside | None:
        if field in self.coded:
            return Aside.CATEGORIES if self.options.method == "simple" else None
        if not field.is_numeric and all(map(is_gap, field.odd)):
            return Aside.EMPTY
        if field.numbers_rows or (field.is_named_by_order and field is self.table.fields[0]):
            is_words = field.cells and not re.search(r"\d", field.cells[0])
            return Aside.NAMES_ROWS if is_words else Aside.NUMBERS_ROWS
        is_sparse = 2 * field.filled <= len(field.cells)
        if field.is_numeric:
            return Aside.STRAY if field.header == "" and is_sparse else None
        if self.options.method == "simple" or field.is_distinct:
            if 3 * field.filled <= 2 * len(field.cells) and self.options.method != "simple":
                return Aside.SPARSE
            text = Aside.TEXT if self.options.method == "simple" else Aside.UNIQUE
            return Aside.DATES if field.holds_dates else text
        if is_sparse or re.fullmatch(REMARKS, folded(field.name)):
            return Aside.SPARSE if is_sparse else Aside.REMARKS
        return Aside.CONSTANT if len(field.values) == 1 else None

    def _reading(self, meaning: str, y: Field, *unused: Field) -> tuple[str, dict[str, Setting]]:
        """The options that make `y` the response, and the other free columns its predictors."""
        xs = [field for field in self.free if field not in (y, *unused)]
        if self.options.method == "simple":
            xs.sort(key=lambda f: (not f.is_headed("x"), f.is_serial, f.may_number_rows))
            del xs[1:]
        settings: dict[str, Setting] = {"x": [f.name for f in xs]} if xs and not self.xs else {}
        return meaning, settings if self.y else settings | {"y": y.name}

    def _either_y(self, problem: str, *candidates: Field) -> Doubt:
        doubted = list(filter(_may_be_a_row_number, self.free))
        unused = doubted if len(self.free) - len(doubted) > 1 else []
        readings = (self._reading(f"y is {quoted(y.name)}", y, *unused) for y in candidates)
        return Doubt(f"{problem} The columns are {_names(self.table.fields)}.", *readings)

    def _doubt_hidden(self) -> None:
        if hidden := [field for field in self.free if field.is_hidden]:
            raise hidden_doubt(f"The sheet has hidden columns: {_names(hidden)}.")

    def _doubt_frequency(self) -> None:
        names = {folded(field.name) for field in self.table.fields}
        taken = len(self.xs) + bool(self.y)
        for field in self.free if not self.options.frequency and "e" not in names else ():
            others = [other for other in self.free if other is not field]
            heading, is_spare = without_units(field.name), self.options.method == "simple"
            if (
                len(others) + taken > 1
                and (
                    re.fullmatch(FREQUENCY, field.name)
                    or (is_spare and re.fullmatch(COUNT, heading))
                )
                and all(cell.isdecimal() for cell in field.values)
                and (y := self.y or next((f for f in reversed(others) if f.is_numeric), None))
            ):
                raise Doubt(
                    f"{quoted(field.name)} could say how many times each row occurs.",
                    ("it does", {"frequency": field.name}),
                    self._reading("it is not used", y, field),
                    *([] if is_spare else [self._reading("it is a predictor", y)]),
                    *([] if self.y else [self._reading("it is y", field)]),
                )

    def _headed(self, letter: str) -> Field | None:
        marked = [field for field in self.free if field.is_headed(letter)]
        return marked[0] if len(marked) == 1 else None

    def choose_y(self) -> Field:
        headed, headed_x = self._headed("y"), None if self.xs else self._headed("x")
        free = [field for field in self.free if field not in (headed_x, *self.coded)]
        numeric = [field for field in free if field.is_numeric]
        if not numeric:
            raise self._nothing_left("No column of numbers is left to be y.")
        y = numeric[-1]
        if any(field.letter for field in self.aside):
            raise self._either_y("The x and y above the names are not in line.", *numeric[:-3:-1])
        if headed and headed in free and not self._could_be_years(headed, y):
            return headed
        for later in self.table.fields[self.table.fields.index(y) + 1 :]:
            if self.aside.get(later) in (Aside.TEXT, Aside.UNIQUE) and _holds_quantities(later):
                raise DataError(
                    f"{self.table.place(later, _word_in(later))}: {quoted(_word_in(later))} is not "
                    "a number. If that column is y, write its values as plain numbers. If not, "
                    f"name y, as in {option('y', y.name)}."
                )
        is_first_counter = y.counts_rows and y is self.table.fields[0]
        if self.options.method == "simple":
            if len(numeric) + bool(self.xs or headed_x) > 2:
                sure = [f for f in numeric if not _may_be_a_row_number(f)] or numeric
                raise self._either_y("`simple` needs one x and one y.", *sure[:-3:-1])
        elif len(numeric) > 1 and (not free[-1].is_numeric or y.counts_rows or y.may_number_rows):
            raise self._either_y("It is not clear which column is y.", *numeric[:-3:-1])
        if is_first_counter and len(numeric) == 1:
            raise self._either_y(f"{quoted(y.name)} looks like a row number.", y)
        return y

    def _could_be_years(self, headed: Field, last: Field) -> bool:
        """In "Age (y)" the letter is a unit if the other headings have units. In doubt, ask."""
        others = [field.name for field in self.table.fields if field is not headed]
        has_letters = any(re.search(r"[(\[ ]x\d*[)\]]?$|^x\d*\b", name.lower()) for name in others)
        if headed is last or has_letters or not headed.name.endswith(("(y)", ", y")):
            return False
        has_units = any(re.search(r"\)$|, \w+$", name) for name in others)
        if has_units and re.match(r"age\b", folded(headed.name)):
            return True
        if has_units or re.search(IN_YEARS, folded(headed.name)):
            raise self._either_y(f"The y in {quoted(headed.name)} could be years.", headed, last)
        return False

    def choose_predictors(self, y: Field) -> list[Field]:
        free, headed = [field for field in self.free if field is not y], self._headed("x")
        if not free:
            raise self._nothing_left(f"No column is left to predict {quoted(y.name)} from.")
        if self.options.method == "simple":
            if len(free) > 1 and headed not in free:
                sure = [f for f in free if not _may_be_a_row_number(f)] or free
                readings = (
                    self._reading(f"x is {quoted(x.name)}", y, *(f for f in free if f is not x))
                    for x in sure[:4]
                )
                raise Doubt(f"`simple` needs one x, and {_names(free)} could be it.", *readings)
            return [headed if headed in free and headed else free[0]]
        for field in free:
            is_named = field in self.coded or (field is headed and field.header != "X")
            if len(free) > 1 and not is_named and _may_be_a_row_number(field):
                raise Doubt(
                    f"{quoted(field.name)} looks like a row number, but it could be data.",
                    self._reading("it numbers the rows", y, field),
                    self._reading("it is a predictor", y),
                )
        return free

    def _nothing_left(self, problem: str) -> DataError:
        causes = [
            f"{self.table.place(field, word)}: {quoted(word)} is not a number."
            if (word := _word_in(field)) and reason == Aside.TEXT
            else reason.of([quoted(field.name)])
            for field, reason in list(self.aside.items())[:6]
        ]
        way_out = (
            f"To use a column all the same, name the columns with {option('x')} and {option('y')}."
        )
        for reason in self.aside.values():
            way_out = WAYS_OUT.get(reason, way_out)
        return DataError(" ".join([problem, *causes, way_out]))

    def lone_codes(self, xs: list[Field], notes: Notes) -> list[Field]:
        """`dummy` needs categories. A lone column of a few repeated numbers is taken for codes."""
        first = xs[0]
        if len(xs) == 1 and 2 * len(first.values) <= first.filled:
            if stray := _word_in(first):
                raise DataError(
                    f"{self.table.place(first, stray)}: {quoted(stray)} is not a number like the "
                    f"other codes. Correct it, or use {option('categorical', [first.name])}."
                )
            said = translated("The numbers in {name} are codes for categories.")
            notes.remark(said.format(name=first.name))
            return xs
        raise DataError(
            f"`dummy` needs a column of categories, and {_names(xs)} "
            f"{'holds' if len(xs) == 1 else 'hold'} numbers.\n"
            "  If the numbers are codes for categories, add "
            f"{option('categorical', [first.name])}.\n  If each column holds the scores of one "
            f"category, add {option('wide', True)}.\n  If they are measurements, use `stepsolver "
            "simple` or `stepsolver multiple`."
        )
