"""The problem of a homework that has a table: which of its columns are x and y."""

import re
from collections import Counter
from contextlib import suppress
from decimal import Decimal
from typing import Any

from stepsolver.errors import DataError, Doubt, StepsolverError
from stepsolver.homework.amounts import Cast, amounts_in
from stepsolver.homework.columns import Column, describe, marked, normal
from stepsolver.homework.origin import count_from_its_origin
from stepsolver.homework.outline import Outline
from stepsolver.homework.problem import Problem, story_of, whole_text
from stepsolver.homework.roles import counted, response_among
from stepsolver.problem.dataset import Dataset, Item, Numeric
from stepsolver.problem.options import DECLARED
from stepsolver.reading.assignment.equations import read_equation
from stepsolver.reading.settings import read_settings
from stepsolver.writing.english import singular

CROSSED = r"(?i)(?<!no )(?<!without )(?<!without an )interaction"
OF_SEVERAL = (
    r"(?i)multiple|predictors|(?:explanatory|independent|other|both|three"
    r"|four) (?:\w+ )?variables|regressors|β2|holding|adjusted|two-way|dummy|indicator|collinear"
)
OF_THEM_ALL = r"(?i)\b(?:all|other|remaining|rest|full|three|four|five|six|each of)\b"
MEAN_OF = (
    r"\b(?:mean|average) (?!squares?\b)((?:[a-z]{3,} )??[a-z]{3,})(?= (?:of|for|are|is|among"
    r"|differs?)\b|[.,])"
)
BACKWARDS = r"(?i)(at|for) what|needed|required|achieve|reach|target|appropriate"  # from y to x
UNNAMED = r"Column \d+"  # as the reader calls a column when it has found no header
OUTCOMES = r"(?i)\b(?:wages?|salary|earnings|sales|revenue|price|rent|yield|demand|profit|gpa)\b"
WORKING = r"(?i)x ?[×*·]? ?y|[xy](?:²|\^2)"
DATES = r"(?i)year|quarter|month|week|day|date|period|season"
OF_A_LINE = (
    r"(?i)regress|slope|least.squares|correlat|straight.line|fit a line|\bpredict|holding"
    r"|already in the model"
)
COUNTED_GROUPS = r"(?i)(?:three|four|five) (?:\w+ )?(?:methods|conditions|treatments|groups)"
OF_A_RELATION = r"(?i)\bline|scatter|equation|trend|relat|\br\b"
OF_GROUPS = (
    r"(?i)anova|analysis of variance|tukey|\blsd\b|bonferroni|treatment means"
    r"|\bss ?between|eta.squared|means differ"
    r"|\bmeans?\b[^.]{0,60}\b(?:are|is) (?:all )?(?:equal|different|the same)"
)

Reading = tuple[Dataset, dict[str, Any]]  # with the settings that give it


def of_data(data: bytes, outline: Outline, settings: dict[str, Any]) -> Problem:
    text, story = whole_text(outline), story_of(outline)
    (dataset, settings), *others = _as_it_is_meant(data, settings, text)
    is_wide = "wide" in settings
    cases = next((noun for n, noun in counted(story) if n == len(dataset.row_numbers)), "")
    every = _columns_of(dataset)
    describe(every, story, cases)
    if is_wide:
        every[0].called = _group_called(every[0].categories, story)
        every[1].called = next(map(singular, re.findall(MEAN_OF, " ".join(text.split()))), "")

    columns = _in_play(every, marked(text, every), len(dataset.row_numbers))
    predicted = None if is_wide else _predicted(Cast(columns, cases), every, outline)
    is_sure = predicted is not None or all(each.y_name == dataset.y_name for each, _ in others)
    is_sure &= not (columns[2:] and any(re.fullmatch(UNNAMED, each.header) for each in columns))
    y = predicted or _likeliest(columns)
    xs = [each for each in columns if each is not y]
    if others or [*xs, y] != every:
        settings = settings | {"y": y.header, "x": [each.header for each in xs]}
        if settings["x"] == _usual_xs(data, _without_roles(settings), y):
            del settings["x"]
    if not xs[1:]:
        count_from_its_origin(xs[0], text)
        settings = settings | ({"y": y.header, "x": [xs[0].coding]} if xs[0].coding else {})
    is_crossed = len(xs) == 2 and all(x.categories for x in xs) and bool(re.search(CROSSED, text))
    if is_crossed:
        first, second = (x.header for x in xs)
        settings = settings | {"x": [first, second, f"{first}:{second}"]}
    is_assumed = predicted is None and not all(x.categories for x in xs)
    settings, rows = settings | _baselines(xs, text), len(dataset.row_numbers)
    counter = _counter(dataset, [each.header for each in columns])
    names = next((each for each in dataset.spare_text if each.are_distinct), None)
    return Problem(settings, xs, y, cases, rows, is_sure, is_crossed, is_assumed, names, counter)


def _as_it_is_meant(data: bytes, settings: dict[str, Any], text: str) -> list[Reading]:
    """The likeliest first. Groups to compare often have a column or a row of scores each."""
    is_counted = re.search(COUNTED_GROUPS, text) and not re.search(OF_A_RELATION, text)
    is_of_groups = (is_counted or re.search(OF_GROUPS, text)) and not re.search(OF_A_LINE, text)
    try:
        readings = _readings(data, settings, text)
    except DataError:
        with suppress(DataError):
            if is_of_groups:  # whose sizes may differ
                return _readings(data, settings | {"wide": True}, text)
        raise
    dataset, own = readings[0]
    if is_of_groups and not any(isinstance(each, Item) for each in dataset.predictors):
        codes = _coded_groups(dataset)
        grouped: dict[str, Any] = {"categorical": [codes]} if codes else {"wide": True}
        return _readings(data, _without_roles(own) | grouped)
    if re.search(r"\bt ?=|(?i:trend)", text):  # then t does more than number the rows
        readings.sort(key=lambda reading: "t" not in reading[0].x_names)
    return readings


def _without_roles(settings: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in settings.items() if key not in ("x", "y")}


def _likeliest(columns: list[Column]) -> Column:
    """The last, as the commands take it, unless only the first has the name of an outcome."""
    outcomes = [each for each in columns if re.search(OUTCOMES, each.name) and not each.categories]
    return columns[0] if columns[2:] and outcomes == columns[:1] else columns[-1]


def _read(data: bytes, settings: dict[str, Any]) -> Dataset:
    dataset = read_equation(data, read_settings(settings, DECLARED, "it"))[0]
    assert isinstance(dataset, Dataset)
    return dataset


def _readings(data: bytes, settings: dict[str, Any], text: str = "") -> list[Reading]:
    """English and Japanese write 1,240 for thousands, and the story may say which column is y."""
    try:
        return [(_read(data, settings), settings)]
    except Doubt as doubt:
        remedies = [remedy.settings for fault in doubt.faults for remedy in fault.remedies]
        if {"decimal_mark": "."} in remedies and not re.search(r"\d,\d\d?\b", text):
            return _readings(data, settings | {"decimal_mark": "."})
        if not remedies or any(each.keys() - {"x", "y"} for each in remedies):
            raise
        return [(_read(data, settings | {**each}), settings | {**each}) for each in remedies]


def _counter(dataset: Dataset, in_play: list[str]) -> str:
    """The header of the first column, if that only runs 1, 2, 3."""
    header = dataset.every_header[0]
    with suppress(StopIteration, DataError):
        spare = dataset.spare.get(header)
        first = spare() if spare else next(x for x in dataset.predictors if x.name == header)
        if isinstance(first, Numeric) and [*first.values.integers] == [*dataset.row_numbers]:
            return "" if header in in_play else header
    return ""


def _columns_of(dataset: Dataset) -> list[Column]:
    return [
        Column(each.name, categories=each.categories)
        if isinstance(each, Item)
        else Column(each.name, span=each.span)
        for each in (*dataset.predictors, dataset.y)
    ]


def _predicted(cast: Cast, every: list[Column], outline: Outline) -> Column | None:
    """By what the story says, or else by what the questions say, or else by what they give."""
    for text in (story_of(outline), whole_text(outline)):
        if found := response_among(cast.columns, marked(text, every)):
            return found
    return _by_what_is_given(cast, outline)


def _usual_xs(data: bytes, settings: dict[str, Any], y: Column) -> list[str]:
    """Those that the reader takes when it is told only y, so that they need not be named."""
    with suppress(StepsolverError):
        return _read(data, settings | {"y": y.header}).x_names
    return []


def _in_play(columns: list[Column], told: str, rows: int) -> list[Column]:
    """A simple regression may come with a spare column: a date, or one that is never mentioned."""
    if (
        columns[2:]
        and columns[0].span == (Decimal(1), Decimal(rows))
        and not re.search("(?i)trend|time", told)
    ):
        columns = columns[1:]
    variables = [each for each in columns if not re.fullmatch(WORKING, each.header)]
    columns = variables if variables[1:] else columns
    mentioned = [
        each
        for each in columns
        if each.mark in told or each.categories or each.letter in ("y", "Y", "t")
    ]
    if re.search(OF_SEVERAL, told):
        return mentioned if mentioned[2:] and not re.search(OF_THEM_ALL, told) else columns
    timeless = [each for each in mentioned if not re.fullmatch(DATES, each.name)]
    return next((each for each in (timeless, mentioned) if each[1:]), columns)


def _by_what_is_given(cast: Cast, outline: Outline) -> Column | None:
    """Questions give values of x far more often than of y."""
    if len(cast.columns) != 2 or any(each.categories for each in cast.columns):
        return None
    short = (each for each in outline.questions if not each.is_long)
    texts = (text for each in short for text in (*each.intro, *each.text))
    said = [amounts_in(normal(text), cast) for text in texts if not re.search(BACKWARDS, text)]
    owners = [owner for each in said for owner, _ in (*each.values, *each.steps)]
    x, y = cast.columns
    return x if owners.count(y) > owners.count(x) + 1 or (y in owners and x not in owners) else None


def _coded_groups(dataset: Dataset) -> str:
    """The header of the one of two columns that runs as 1, 1, 1, 2, 2, 2 does."""
    columns = [each for each in (*dataset.predictors, dataset.y) if isinstance(each, Numeric)]
    coded = [
        each.name
        for each in columns
        if (values := list(each.values.integers)) == sorted(values)
        and min(Counter(values).values()) > 1
    ]
    return coded[0] if len(columns) == 2 and len(coded) == 1 else ""


def _group_called(groups: tuple[str, ...], story: str) -> str:
    """The word that their names share, or else what the story counts as many of."""
    stem, *others = {re.sub(r"[ _-]*(\d+|\b[A-Z]|[IV]+)$", "", each) for each in groups}
    if stem and not others:
        return stem.lower()
    nouns = (noun for n, noun in counted(story) if n == len(groups))
    return singular(next(nouns, "groups").lower())


def _baselines(xs: list[Column], text: str) -> dict[str, list[str]]:
    role = r"(?:reference|baseline|base|omitted)"
    found = [
        f"{x.header}={category}"
        for x in xs
        for category in x.categories[1:]
        if re.search(
            rf"(?i)\b{re.escape(category)}\W?(?: \w+)? (?:as|is|be) the {role}"
            rf"|{role}(?: \w+)?(?: is| =|:) \W?{re.escape(category)}\b"
            rf"|\b0 (?:for|if|=) (?:an? |the )?{re.escape(category)}\b"
            rf"|\b{re.escape(category)} = 0\b",
            text,
        )
    ]
    return {"baseline": found} if found else {}
