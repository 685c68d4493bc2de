"""The questions that each part of a homework asks, where that is sure."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import product
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from stepsolver.asks.ask import Ask, outline_of
from stepsolver.asks.catalog import every_form
from stepsolver.asks.cues import Cue, compiled
from stepsolver.asks.parser import parse, unquoted
from stepsolver.asks.usage import field_sets, usage_in, written
from stepsolver.engine.ledger import RoundingBreakdown
from stepsolver.engine.numbers import NoValue
from stepsolver.engine.rounding import round_to
from stepsolver.errors import StepsolverError
from stepsolver.homework.amounts import Amounts, amounts_in
from stepsolver.homework.arguments import FINDERS, Unsure
from stepsolver.homework.columns import normal
from stepsolver.homework.equation import Equation
from stepsolver.homework.figures import states_figures
from stepsolver.homework.outline import Question
from stepsolver.homework.problem import Problem
from stepsolver.homework.request import NO_LEAD, VAGUE, Request, requests_in, sentences_of
from stepsolver.model.means.groups import items_of
from stepsolver.questions.equation.find import quantity_called
from stepsolver.writing.sheet import Sheet

# A clause about one of these is no question of ours, whatever other words it has.
FOREIGN = (
    r"median|quartile|\bmode\b|probability (?!plot)|sampling"
    r"|(?:describe|explain|what).*type (?:i+|[12]) error|power of the test"
    r"|(?:lurking|hidden|confound\w+|omitted|third|instrument\w*|another|other|additional"
    r"|more)(?: \w+)? (?:variable|factor|predictor)s?\b(?! (?:are|is|do|remain|stay|constant"
    r"|fixed|held|in the))"
    r"|moving average|index number|what is meant|meant by|^define|^prove|^outline|^design"
    r"|(?:harmonic|geometric|weighted|trimmed) mean"
    r"|(?:describe|propose|suggest) an? (?:\w+ )?(?:experiment|study)|iqr"
    r"|fences|high-low|by eye|within <(?:n|step)> ?s\b|factor in the error"
    r"|semi-average|cronbach|five-number|distinguish|short note|test-retest|z-score|percentile"
    r"|seasonal (?:ind|comp|var|adj)|stem.and.leaf|kendall|probable error|in general"
    r"|the logic of|bartlett|levene|hartley|kruskal|friedman|wilcoxon|scheff|duncan|dunnett|keuls"
    r"|non-?parametric|(?:<x>|\bx|horizontal)[- ]intercept"
    r"|(?:conclusion|decision) (?:change|differ|be (?:different|the same))"
    r"|prediction (?:for|of) the change"
)
BY_HAND = r"(?i)by hand|manually|without (using )?(a )?(computer|software)"
TURNED = r"(?:coefficient|line|regression) of <x> on <y>"
RANDOMIZED = r"(?i)random\w* (assign|allocat)|assigned at random"
# What each of these answers as well.
COVERS = {
    "test": "state",
    "anova": "state|test model",
    "summary": "equation$",
    "equation": "find (slope|intercept|coef:[^,]+)(, (slope|intercept|coef:[^,]+))*$",
}
MANNER = (
    r"^(?:\w+ ){1,3}your (?:\w+ )?(?:answer|work|result|reason|finding|calculation|conclu)"
    r"|^be sure|^round"
    r"|^why|^how do you know|in the form|^(?:comment on|explain|interpret|justify) (?:it|this"
    r"|the (?:result|plot))"
)
OF_A_TEST = (
    r"<(?:decision|statistic|critical|p|t|f|df)>|hypothes|alternative|significan|whether"
    r"|^(?:is|are|do|does) (?!the same)"
)
JUDGING = "test|anova|summary|pairs|assumptions|plot (?:normal|residuals)|interval .* contains"
FEWEST_WORDS = 4  # of a request that is more than "Explain briefly"
MOST_LIKELY = 3
LAST_RANK = 8  # of cues that nearly any order meets
MOST_ASKS = 8  # in one part


class Guess(Struct):
    asks: list[str] = []
    likely: list[str] = []  # where it is not sure
    settings: dict[str, Any] = {}
    unmet: list[str] = []  # the requests that none of its asks answers


class Guesser:
    """Takes the parts in order, since each may go on from those before it."""

    def __init__(self, problem: Problem, sheet_for: Callable[..., Sheet], story: list[str]) -> None:
        self.problem, self.sheet_for = problem, sheet_for
        self.earlier: dict[str, list[Request]] = {}
        told = (amounts_in(each, problem.cast) for each in sentences_of(story))
        self.levels = [Amounts(levels=each.levels) for each in told if each.levels]
        text = re.sub(r'"[^"]{20,200}"', "", normal(" ".join(story)))  # the title of a source
        self.tags = ["experiment"] if re.search(RANDOMIZED, text) else []
        has_both_lines = "lines" in problem.settings.get("given", {})
        self.tags += ["inverse"] if has_both_lines or sheet_for().options.course == "india" else []
        self.left_at = ""  # the label of the first part that it could not follow
        self.equation = Equation(problem, problem.xs)
        self.equation.transform_as(text)
        self.is_lost = self.equation.is_left_by(text) or not problem.is_sure

    def guess(self, question: Question) -> Guess:
        if question.is_long:
            self.is_lost = True
            return Guess()
        is_later = bool(self.earlier)
        story = list(dict.fromkeys([*question.stems, *question.intro]))
        requests = [*requests_in(question.text, story, self.problem, self.earlier)]
        self.earlier[re.sub(r"\W", "", question.label)] = requests
        intro, text = (normal(" ".join(each)) for each in (question.intro, question.text))
        fits = [*filter(_asks_for_a_fit, requests)]
        self.equation.follow(requests, fits)
        lasting = f"{intro} {text}" if fits else intro  # what holds for later parts too
        self.equation.transform_as(lasting)
        self.is_lost |= self.equation.is_left_by(lasting)
        self.is_lost |= question.follows_a_new_table or (is_later and states_figures(intro))
        self.left_at = self.left_at or (question.label if self.is_lost and is_later else "")
        try:
            guess = self._of(requests, self.sheet_for(**self.equation.settings))
        except StepsolverError:
            return Guess()
        if self.is_lost or self.equation.is_left_by(text) or len(guess.asks) > MOST_ASKS:
            guess = Guess([], [*guess.asks, *guess.likely])
        guess.likely = list(dict.fromkeys(guess.likely))[:MOST_LIKELY]
        return guess if guess.asks else replace(guess, settings={}, unmet=[])

    def _of(self, requests: Sequence[Request], sheet: Sheet) -> Guess:
        guess, unmet = Guess(settings=self.equation.settings), list[Request]()
        for request in requests:
            request.around = [*request.around, *self.levels]
            request.tags += [*self.tags, *_tags_of(sheet)]
            request.concepts += _quoted_figures(request, sheet)
            asks, likely = list[str](), list[str]()
            if not re.search(FOREIGN, request.gist):
                asks, likely = _answering(request, sheet)
                guess.asks += asks
                guess.likely += likely
                guess.settings |= request.said.places
            unmet += [] if asks else [request]
            if sheet.depth != "full" and re.search(BY_HAND, f"{request.words} {request.story}"):
                guess.settings["working"] = "full"
        guess.asks = _without_repeats(guess.asks)
        apart = (each for each in unmet if _stands_alone(each, guess.asks))
        guess.unmet = [each.words.removeprefix(NO_LEAD + " ") for each in apart]
        is_turned = any(re.search(TURNED, each.gist) for each in requests)
        self.tags += ["inverse"] if is_turned or "inverse" in " ".join(guess.asks) else []
        return guess


def _stands_alone(request: Request, asks: list[str]) -> bool:
    """Whether it asks for more than the manner of an answer, or a step of the part's test."""
    has_a_test = any(re.match(JUDGING, ask) for ask in asks)
    if has_a_test and re.search(OF_A_TEST, request.gist):
        return False
    is_short = len(re.findall("[A-Za-z]{2,}", request.words)) < FEWEST_WORDS
    return not (is_short or re.search(MANNER, request.gist))


def _asks_for_a_fit(request: Request) -> bool:
    return any(form.usage.startswith(("equation", "summary")) for form, _ in _met(request))


def _quoted_figures(request: Request, sheet: Sheet) -> Iterator[str]:
    """As in "What does the 0.186 mean?"."""
    is_asked = compiled("{meaning}").search(request.gist) and {*request.concepts} <= VAGUE
    for figure in re.findall(r"-?\d*\.\d+", request.words) if is_asked else ():
        for key in ("slope", "intercept", "r_squared", "r", "residual_sd"):
            with suppress(StepsolverError, NoValue):
                value = quantity_called(sheet, key)[1].number
                if round_to(value, len(figure.partition(".")[2])) == Decimal(figure):
                    yield key


def _tags_of(sheet: Sheet) -> list[str]:
    kinds = {
        "simple": sheet.is_line,
        "lone": not sheet.model.terms[1:],
        "rows": sheet.dataset is not None,
        "items": items_of(sheet.model),
    }
    return [name for name, holds in kinds.items() if holds]


def _met(request: Request) -> list[tuple[type[Ask], Cue]]:
    """The forms whose cues it meets best."""
    gist, story = request.gist, request.story
    met = [
        (form, cue)
        for form in every_form()
        for cue in form.cues
        if cue.is_met(gist + " <own>" * (form.phrases in request.concepts), story)
    ]
    best = min((cue.rank for _, cue in met), default=0)
    return [(form, cue) for form, cue in met if cue.rank == best]


def _answering(request: Request, sheet: Sheet) -> tuple[list[str], list[str]]:
    """The asks that run, and those that it may mean but that do not."""
    asks, likely = list[str](), list[str]()
    for form, cue in _met(request):
        texts: list[str] = []
        try:
            texts += _texts(form, cue, request, sheet)
            found = [parse(text, sheet) for text in texts[: MOST_ASKS + 1]]
            for ask in found:
                with suppress(RoundingBreakdown):
                    ask.answer(sheet)
        except (Unsure, StepsolverError):
            found = []
        asks += (unquoted(text, ask, sheet) for text, ask in zip(texts, found, strict=False))
        if not (found or form.lacks(sheet) or cue.rank == LAST_RANK):
            likely.append(outline_of(form, field_sets(usage_in(form.usage))[0]))
    return asks, likely


def _texts(form: type[Ask], cue: Cue, request: Request, sheet: Sheet) -> Iterator[str]:
    usage, values = usage_in(form.usage), dict[str, list[str]]()
    for name in form.kinds():
        if name in cue.arguments:
            values[name] = [cue.arguments[name]] if cue.arguments[name] else []
        elif name == "test":
            tests = _answering(replace(request, tags=[*request.tags, "stated"]), sheet)[0]
            values[name] = [
                re.sub(r"^test | at [\d.]+%$", "", each).replace("anova", "model") for each in tests
            ]
        else:
            values[name] = FINDERS[name](request, sheet) if name in FINDERS else []
    if all(values[name] for name in field_sets(usage)[0]):
        given = {name: texts for name, texts in values.items() if texts}
        for texts in product(*given.values()):
            yield written(usage, dict(zip(given, texts, strict=True)))


def _without_repeats(asks: list[str]) -> list[str]:
    """A test states its own hypotheses, and a part has one test of a thing."""
    kept = list(dict.fromkeys(asks))
    alike = [ask for ask in kept if re.match("test (slope|rho|model)", ask)]
    surest = max(
        reversed(alike), key=lambda ask: (bool(re.search("[<>]", ask)), "=" in ask), default=""
    )
    claim = surest.partition(" at ")[0]  # which may be tested at several levels
    kept = [ask for ask in kept if ask.partition(" at ")[0] == claim or ask not in alike]
    covered = [own for start, own in COVERS.items() if any(ask.startswith(start) for ask in kept)]
    return [ask for ask in kept if not any(re.match(pattern, ask) for pattern in covered)]
