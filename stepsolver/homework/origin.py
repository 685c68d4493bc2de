"""The year that a homework counts from, as in "x is the number of years since 1990"."""

import re

from stepsolver.homework.columns import Column, quoted_in_a_term

YEAR = r"(?P<year>1[5-9]\d\d|20\d\d)\b"
ORIGINS = (
    rf"years (?:since|after) {YEAR}",
    r"\b[xt] ?= ?(?P<value>\d\d?) (?:represent\w*|correspond\w* to|is|for|in|being) "
    rf"(?:the year )?{YEAR}",
    rf"{YEAR} as (?:the )?origin",
    rf"origin(?: at| is| ?[=:])? ?(?:the year )?{YEAR}",
)


def count_from_its_origin(x: Column, text: str) -> None:
    """A column of the years themselves is coded. Any other is taken to be coded already."""
    matches = (match for pattern in ORIGINS for match in re.finditer(pattern, text, re.IGNORECASE))
    origins = {int(each["year"]) - int(each.groupdict().get("value", 0)) for each in matches}
    if len(origins) == 1 and not (x.categories or "(" in x.term):
        x.origin = origins.pop()
        if x.span and x.is_a_year(x.span[0]):
            x.coding = f"{quoted_in_a_term(x.header)} - {x.origin}"
