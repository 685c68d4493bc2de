"""Questions of understanding, with nothing to work: the variables, units and causes."""

from typing import Annotated

from stepsolver.asks.ask import AN_INTERCEPT, LINE, Ask
from stepsolver.asks.kinds import Choice
from stepsolver.document.draft import Phrase, Slots, paragraph, phrase, say
from stepsolver.writing.sheet import Sheet
from stepsolver.writing.worked import Worked

FEWEST_SETTINGS = 4


class Variables(Ask):
    """Which is the response variable, and which is explanatory."""

    usage = "variables"

    def work(self, sheet: Sheet) -> Worked:
        slots: Slots = {"xs": sheet.sources, "y": sheet.words.name(sheet.outcome)}
        explanatory = phrase("The explanatory (independent) variable is {xs}.", **slots)
        if len(sheet.model.sources) > 1:
            explanatory = phrase("The explanatory (independent) variables are {xs}.", **slots)
        response = phrase(
            "The response (dependent) variable is {y}, since that is what we explain or predict "
            "from {xs}.",
            **slots,
        )
        prompt = phrase("Identify the explanatory and response variables.")
        return Worked(
            prompt, [], [paragraph(explanatory, _if_chosen(sheet), response)], is_in_words=True
        )


def _if_chosen(sheet: Sheet) -> Phrase:
    if not (sheet.dataset and sheet.is_line):
        return ()
    x = sheet.model.ranges[0]
    if len({*x.values.integers}) < FEWEST_SETTINGS or not x.is_evenly_set:
        return ()
    return phrase("Its values are evenly spaced, which suggests that they were set in advance.")


class Units(Ask):
    """What adding a constant, or changing the units, does to r or to the slope."""

    usage = "units {of}"
    examples = ("units r",)
    needs = LINE, AN_INTERCEPT

    of: Annotated[str, Choice("r", "slope", gradient="slope")]

    def work(self, sheet: Sheet) -> Worked:
        slots = sheet.line_names
        slots |= {"r": sheet.symbols["r"], "slope": sheet.course.names["slope"]}
        subject = phrase("the {slope}", **slots) if self.of == "slope" else (sheet.symbols["r"],)
        said = phrase(
            "It would not change. Adding or subtracting a constant, or multiplying by a positive "
            "one, as a change of units does, leaves {r} as it is: {r} depends only on how many "
            "standard deviations each value is from its mean.",
            **slots,
        )
        if self.of == "slope":
            said = phrase(
                "Adding a constant to either variable leaves the {slope} as it is, and changes "
                "only the intercept. Multiplying {y} by a constant multiplies the {slope} by it, "
                "and multiplying {x} by a constant divides the {slope} by it.",
                **slots,
            )
        prompt = phrase(
            "How would {subject} change if a variable were shifted, or put in other units?",
            subject=subject,
        )
        return Worked(prompt, [], [paragraph(said)], is_in_words=True)


class Cause(Ask):
    """Why an association does not show that x causes y, or when it does."""

    usage = "cause [{design}]"
    examples = "cause", "cause experiment"

    design: Annotated[str, Choice("experiment")] = ""

    def work(self, sheet: Sheet) -> Worked:
        slots: Slots = {"xs": sheet.sources, "y": sheet.words.name(sheet.outcome)}
        answer = say(
            "The regression alone does not show that: it shows association, and not causation. "
            "Unless the values of {xs} were assigned at random, some other variable could affect "
            "both {these} and {y}.",
            these=phrase("the predictors") if len(sheet.model.sources) > 1 else sheet.sources,
            **slots,
        )
        if self.design:
            answer = say(
                "This is an experiment: the values of {xs} were assigned, and not just observed. "
                "If that was done at random, a significant association is evidence that they "
                "affect {y}.",
                **slots,
            )
        prompt = phrase("Does this show that changes in {xs} cause changes in {y}?", **slots)
        return Worked(prompt, [], [answer], is_in_words=True)
