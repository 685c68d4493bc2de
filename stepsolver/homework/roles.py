"""Which variable a homework predicts, and what its rows are."""

import re
from collections.abc import Sequence

from stepsolver.homework.columns import MARK, PREPOSITIONS, Column
from stepsolver.homework.labels import NUMBERS, count_of

GAP = r"(?:(?!(?:for|with|at|if|when|from|using|by)\b)[\w'’$%°-]+ ){0,4}?"
AFTER = r"(?: ?\([^()]{1,30}\))?,?(?: (?!you\b)[\w'’-]+){0,4}?"
Y, X = f"(?P<y>{MARK})", f"(?P<x>{MARK})"
YEAR = r"(?:(?<=in )|(?<=and )|(?<=to )|(?<=the )|(?<=since ))(?:19|20)\d\d\b"
VERBS = "was|has|his|its|yields|gives|shows|follows|produces|provides"  # that look like plurals
# The first of these that a text meets decides.
SIGNS = (
    rf"{Y}{AFTER} (?:as|is|be) the (?:response|dependent|outcome|criterion)",
    rf"(?:response|\bdependent|outcome) variable,? (?:is |being |\()?{GAP}{Y}",
    rf"{X}{AFTER} (?:as|is|be) (?:the|your) (?:explanatory|independent|predictor)",
    rf"(?:regress\w*|line|equation) (?:of |for )?{GAP}{Y}{AFTER} on (?:{GAP}{MARK}|the other)",
    rf"(?:line|model|equation) (?:relating|that relates) {GAP}{Y}{AFTER} to {GAP}{MARK}",
    rf"{Y}\)? ?= ?(?:[βab][01]?|-?[\d.]+) ?[-+]",
    rf"(?:predict|estimat|explain|model|forecast)\w* {GAP}{Y}{AFTER} (?:from|using|given|based on"
    rf"|by|on the basis of|as a function of|in terms of) {GAP}{MARK}",
    rf"(?:predict|estimat|forecast)\w* {GAP}(?:from|using|based on) {GAP}{X}",
    rf"{Y}{AFTER} be (?:predicted|forecast|estimated|explained|modell?ed)",
    rf"{MARK}{AFTER} to (?:predict|estimate|forecast|explain) {GAP}{Y}",
    rf"{Y}{AFTER} (?:depends? on|is affected by|varies with|changes with|responds to) {GAP}{MARK}",
    rf"{Y}{AFTER} (?:measured|recorded) at (?:\w+ ){{0,3}}?(?:\w+, )?{MARK}",
    rf"(?:effect|impact|influence) of {GAP}{MARK}{AFTER} on {GAP}{Y}",
    rf"{MARK}{AFTER} (?:affects?|influences?|predicts?|explains?|determines?|drives?|governs?"
    rf"|controls?|causes?|boosts?|improves?|reduces?|leads? to) {GAP}{Y}",
    rf"(?<!\b[oi]n )(?<!\bat )(?<!\bfor )(?<!after )what {GAP}{Y}"
    rf" (?:would|do|does|should) (?:\w+ ){{1,3}}(?:predict|expect)",
    rf"(?:variation|variability|variance) (?:in|of) {GAP}{Y}",
    rf"{Y}{AFTER} (?:versus|vs\.?|against) {GAP}{MARK}",
    rf"(?:predict|forecast|estimate|model|explain)(?:ed|ing)? {GAP}{Y}",
)


def response_among(columns: Sequence[Column], told: str) -> Column | None:
    """By its letter, or by what the text says. `told` has a mark for each mention of a column."""
    numeric = {column.mark: column for column in columns if not column.categories}

    def other_than(x: Column) -> Column | None:
        others = [each for each in numeric.values() if each is not x]
        return None if others[1:] else next(iter(others), None)

    letters = {column.letter.lower(): column for column in numeric.values()}
    if found := letters.get("y") or ("x" in letters and other_than(letters["x"])):
        return found
    for sign in SIGNS:
        for match in re.finditer(sign, told, re.IGNORECASE):
            role, mark = next(iter(match.groupdict().items()))
            if mark in numeric and (
                found := numeric[mark] if role == "y" else other_than(numeric[mark])
            ):
                return found
    return None


def counted(story: str) -> list[tuple[int, str]]:
    """Each count of things in a story, such as "ten randomly chosen sites", with the plural."""
    number = rf"(?<![\w.,$£-])(?!{YEAR})(\d{{1,3}}(?:,\d{{3}})+|\d{{1,6}}|{'|'.join(NUMBERS[3:])})"
    before = rf"(?: of (?:the|his|her|its|their))?(?: (?!(?:{PREPOSITIONS}|and)\b)[\w-]+){{0,4}}?"
    plural = r"([a-z-]{2,}[^\Wsui]s|people|children|men|women|mice|fish|sheep|bus(?:es)?|days)"
    found = re.findall(rf"(?i){number}{before} (?!(?:{VERBS})\b){plural}\b", story)
    return [(count_of(n), noun) for n, noun in found]
