"""A part's clauses, each boiled down to a gist that the questions' cues are sought in."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cache

from msgspec import Struct

from stepsolver.asks.catalog import every_form
from stepsolver.asks.cues import ASKING, LEAD, VERBS, expanded, is_request
from stepsolver.asks.vocabulary import OWN_RANK, Concept, concepts_in
from stepsolver.homework.amounts import Amounts, amounts_in, as_tabulated
from stepsolver.homework.columns import MARK, Column, normal
from stepsolver.homework.problem import Problem
from stepsolver.questions.inference.spearman import PHRASES as RANKS

SENTENCE_END = (
    r"(?<!\b[A-Z]\.)(?<!\bvs\.)(?<!Rs\.)(?<![DM]r\.)(?<=[.?!])[\"')]?(?: +(?=[A-Z(\"\d])"
    r"|(?=\([A-Z])|(?<=[a-z]{2}\.)(?=[A-Z][a-z]+ ))"
)
# Words that say nothing of what is asked.
ASIDE = (
    r"^(find|calculate|determine|obtain), [^,]{1,50},| by hand|\btest(?= scores?)"
    r"|(?:(?<=the )|(?<=average ))test(?= <y>)"
)
IN_THE_MODEL = r" in the model \S+ ?= ?β0(?: ?\+ ?β\d ?\w+)+"  # which names every term
OF_NO_TEST = r"(?<=[Ee]xplain its )significance"
NEXT_CLAUSE = (
    rf"(?i)(?:;|,? and(?: then| hence)?,?|,? then) (?={LEAD}(?:{VERBS}"
    rf"|{ASKING})\b(?! (?:of|statistic)\b))"
)
NO_LEAD = "Now,"  # before a part that neither asks nor names a figure
SAME = r"(?i)(?:now )?(?:do the same|repeat(?: this)?) for "
POINTS_BACK = (
    r"\b(?:it|its|them|they)\b|\b(?:this|these|that|your|each) (?:\S+ )?(?:value|answer|result"
    r"|number|differen\w+|effect|coefficient|test|figure|estimate|prediction|statistic|point)s?\b"
    r"|^interpret\W*$|\bthe (?:value|result)(?:\W*$| you)|of the test"
    r"|\bthis\b\W*(?:$|means?|tells?|says?)"
)
WANTED = (
    r"(?:estimate|predict\w*|forecast|find|calculate|determine|expect\w*|what|how (?:many|much))"
    rf"(?: [\w'-]+){{0,6}}? (?!<n>)({MARK})"
)
# Categories that are also plain words, so that their capital must tell them apart.
EVERYDAY = r"(?i)..?|down|yes|new|none|other|both|one|two|three|first|second|full|mean"
NO_CONCEPT = r"what does|(?<!the )(?<!a )constant(?! term)"  # as in "holding age constant"
VAGUE = {"words", "decision", "prediction", "mean", "ci", "pi", "p"}  # they name no one figure
UNRANKED = r"(?i)pearson|product|pmcc|linear|[βρ]"
OF_NO_POINT = {"slope", "intercept", "coefficient", "r", "r_squared"}
Point = dict[Column, Decimal | str]


class Request(Struct):
    """One clause that asks for something."""

    problem: Problem
    words: str  # as they are written
    said: Amounts  # of the clause itself
    around: list[Amounts]  # of its sentence, its part and the story before it, the nearest first
    concepts: list[str] = []
    named: list[Column] = []
    subjects: list[Column] = []  # that an earlier clause named, and that it points back to
    categories: list[tuple[Column, str]] = []
    points: list[Point] = []
    ys: list[Decimal] = []
    tags: list[str] = []

    @property
    def scopes(self) -> list[Amounts]:
        return [self.said, *self.around]

    @property
    def gist(self) -> str:
        tags = " ".join(f"<{each}>" for each in (*self.concepts, *self.tags))
        return f"{plain_words(self.said, self.problem)} ¶ {tags}"

    @property
    def story(self) -> str:
        return " ".join(plain_words(each, self.problem) for each in self.around)


def plain_words(said: Amounts, problem: Problem) -> str:
    text = re.sub(MARK, "<x>", said.rest.replace(problem.y.mark, "<y>"))
    return " ".join(re.sub(ASIDE, r"\1", text.lower()).split())


def sentences_of(paragraphs: Sequence[str]) -> list[str]:
    texts = (re.sub(IN_THE_MODEL, "", normal(text)) for text in paragraphs)
    texts = (re.sub(OF_NO_TEST, "meaning", text) for text in texts)
    return [each for text in texts for each in re.split(SENTENCE_END, text)]


@cache
def _own_concepts() -> list[Concept]:
    phrases = dict.fromkeys(form.phrases for form in every_form() if form.phrases)
    return [Concept(each, OWN_RANK, each) for each in phrases]


def concepts_of(text: str) -> list[Concept]:
    return concepts_in(re.sub(NO_CONCEPT, "", text.lower()), _own_concepts())[0]


def _ideas(text: str) -> list[str]:
    names = [each.name for each in concepts_of(text)]
    names += ["coefficient"] if re.search(r"(?:for|of) β\d and β|parameters", text) else []
    return [*names, "r"] if re.search(r"(?<![\w-])r(?![\w-]| ?squ| 2)", text) else names


def requests_in(
    text: Sequence[str], story: Sequence[str], problem: Problem, earlier: dict[str, list[Request]]
) -> Iterator[Request]:
    """`earlier` has the requests of each part before it, by its label with no brackets."""
    sentences = sentences_of(text)
    if not any(map(is_request, sentences)):
        sentences[-1] = f"{_lead_for(sentences[-1], story)} {sentences[-1]}"
    asking = [each for each in sentences if is_request(each)] or sentences[-1:]
    told = [*(each for each in sentences if each not in asking), *sentences_of(story)[::-1]]
    context = [amounts_in(each, problem.cast) for each in told]
    count = len(sentences) - len(asking)
    own, further = context[:count], context[count:]
    before = next(reversed(earlier.values()), [])[-1:]
    for sentence in asking:
        clauses = _clauses(sentence)
        others = [amounts_in(each, problem.cast) for each in asking if each is not sentence]
        beside = [amounts_in(sentence, problem.cast)] if clauses[1:] else []
        for clause in (each for each in clauses if not re.match("(?i)do not|don't", each)):
            around = [*beside, *own, *others, *further]
            request = Request(problem, clause, amounts_in(clause, problem.cast), around)
            if re.match(SAME, clause) and before:
                request = _as_before(request, before[0])
            referred = [r for label in request.said.parts for r in earlier.get(label, [])]
            is_first = sentence is asking[0] and clause is clauses[0]
            _understand(request, referred or before, own[:1] if is_first else [])
            yield request
            before = [request]


def _as_before(request: Request, before: Request) -> Request:
    """ "Do the same for age" is the last request, about that variable and at its own level."""
    marks = {x.mark for x in request.problem.xs}
    old, new = ([m for m in re.findall(MARK, r.said.rest) if m in marks] for r in (before, request))
    if len({*old}) == len(new) == 1:
        request.said.rest = before.said.rest.replace(old[0], new[0])
        request.around.insert(0, Amounts(levels=before.said.levels, claims=before.said.claims))
    return request


def numbered_in(xs: list[Column], text: str) -> list[Column]:
    numbers = [int(each) for each in re.findall(r"(?:β|\b[bB])(\d)", text)]
    return [x for place, x in enumerate(xs, 1) if _number_of(x, place) in numbers]


def _number_of(x: Column, place: int) -> int:
    """The subscript of its coefficient."""
    return int(x.letter[1]) if re.fullmatch(r"[xX]\d", x.letter) else place


def _lead_for(sentence: str, story: Sequence[str]) -> str:
    """What makes a request of words that finish their stem's sentence, or only name a figure."""
    (stem,) = sentences_of(story)[-1:] or [""]
    if is_request(stem) and not stem.endswith((".", "?")):
        return stem.rstrip(":")
    is_a_name = re.match("(?i:the|an?|your) |[a-z]", sentence) or not sentence.split()[6:]
    return "Find" if is_a_name and not re.search(r"= ?-?[\d.]+$", sentence) else NO_LEAD


def _clauses(sentence: str) -> list[str]:
    """In "find and interpret r", both verbs have the object."""
    clauses = re.split(expanded(NEXT_CLAUSE), sentence)
    for place in reversed(range(len(clauses) - 1)):
        if re.search(rf"(?i)(?:^|, ){LEAD}\w+$", clauses[place]):
            clauses[place] += " " + clauses[place + 1].partition(" ")[2]
    return clauses


def _understand(request: Request, before: Sequence[Request], told: Sequence[Amounts]) -> None:
    """It may point back to the requests `before` it, or to what its part has just `told`."""
    problem, rest = request.problem, request.said.rest
    request.concepts = _ideas(rest)
    by_mark = {column.mark: column for column in problem.columns}
    request.named = [by_mark[mark] for mark in dict.fromkeys(re.findall(MARK, rest))]
    request.categories = _categories(_spelt_out(request.words), problem)
    _find_values(request)
    if request.said.parts or re.search(POINTS_BACK, rest, re.IGNORECASE):
        _carry_concepts(request, before, told)
        _carry_arguments(request, before)
    is_of_ranks = any(RANKS in each.concepts for each in before) and "test" in rest.lower()
    if is_of_ranks and {*request.concepts} <= {*VAGUE, "r"} and not re.search(UNRANKED, rest):
        request.concepts.append(RANKS)
    if "residual" in request.concepts and request.ys and not request.points:
        request.points = [p for each in before for p in each.points if not each.points[1:]]
    request.tags += _tags_of(request)


def _carry_concepts(request: Request, before: Sequence[Request], told: Sequence[Amounts]) -> None:
    """Only a request with no figure or values of its own takes them, as "interpret it" does."""
    if request.points or request.ys or {*request.concepts} - VAGUE - {"coefficient"}:
        return
    if told and not request.said.parts:
        carried = [name for each in told for name in _ideas(each.rest)]
    else:
        carried = [name for each in before for name in each.concepts]
    request.concepts += (name for name in carried if name not in VAGUE)


def _carry_arguments(request: Request, before: Sequence[Request]) -> None:
    """The variables, the test or the point that it speaks of without naming them again."""
    rest = request.said.rest
    if not (request.named or request.categories):
        xs = request.problem.xs
        request.subjects = [
            x for r in before for x in r.named or numbered_in(xs, r.said.rest) or r.subjects
        ]
        request.categories = [pair for each in before for pair in each.categories]
    if re.search(r"(?i)\b(that|this|of the) (\S+ )?test", rest):
        request.around += (each for earlier in before for each in earlier.scopes)
    is_of_a_case = re.search("estimat|predict|answer|result|residual|interval|<part>", rest)
    is_compared = re.search("residual|error", rest)
    if is_of_a_case and not request.points and (is_compared or not request.ys):
        request.points = [point for each in before for point in each.points]
        request.tags += ["carried"] if request.points and not request.ys else []


def _tags_of(request: Request) -> list[str]:
    problem, categories, steps = request.problem, request.categories, request.said.steps
    xs = {*request.named, *(column for column, _ in categories)} - {problem.y}
    has_a_baseline = any(column.categories[0] == own for column, own in categories)
    flags = {
        "at": request.points,
        "y value": request.ys,
        "several": len(xs) > 1,
        "some": 0 < len(numbered_in(problem.xs, request.said.rest)) < len(problem.xs),
        "category": categories,
        "pair": len(categories) == 2 and not problem.xs[1:] and problem.xs[0].categories[2:],
        "one unit": steps and all(size == 1 for _, size in steps),
        "baseline": has_a_baseline and "wide" not in problem.settings,
        "a residual": any(each.residuals for each in request.scopes),
    }
    return [name for name, holds in flags.items() if holds]


def _spelt_out(words: str) -> str:
    """Brands 2 and 3 are brand 2 and brand 3."""
    return re.sub(r"\b(\w+)s (\d\d?|[A-Z]) and (\d\d?|[A-Z])\b", r"\1 \2 and \1 \3", words)


def _categories(words: str, problem: Problem) -> list[tuple[Column, str]]:
    """In the order in which they are mentioned."""
    places = {}
    for column in problem.xs:
        for category in column.categories:
            name = rf"(?<![\w-]){re.escape(category).replace('_', '[_ ]')}s?\b(?![.,]\d)"
            flags = 0 if re.fullmatch(EVERYDAY, category) else re.IGNORECASE
            if match := re.search(name, words, flags):
                places[column, category] = match.start()
    return sorted(places, key=lambda each: places[each])


def _find_values(request: Request) -> None:
    """Each variable takes its values from the nearest words that give it any."""
    problem, values = request.problem, dict[Column, list[Decimal | str]]()
    wanted = re.search(WANTED, request.said.rest, re.IGNORECASE)
    for column, category in request.categories:
        values.setdefault(column, []).append(category)
    is_general = OF_NO_POINT & {*request.concepts} or re.search("[βρ]", request.words)
    for scope in [request.said] if is_general else request.scopes:
        own: dict[Column, list[Decimal | str]] = {}
        for owner, value in scope.values:
            is_second = problem.y.span is None and problem.xs[0] in dict(scope.values)
            likely = _likely_owner(value, problem, wanted[1] if wanted else "")
            if whose := owner or (problem.y if is_second else likely):
                own.setdefault(whose, []).append(value if owner else as_tabulated(value, whose))
        if scope is request.said or not values or problem.xs[1:] or "residual" in request.concepts:
            values = own | values
        if scope.is_odd and not values:
            return
    ys = (each for each in values.pop(problem.y, []) if isinstance(each, Decimal))
    request.ys = [each for each in ys if problem.y.distance(each) < 3]
    count = max(map(len, values.values()), default=0)
    if len(values) == len(problem.xs) and all(len(each) in (1, count) for each in values.values()):
        request.points = [
            {x: values[x][k % len(values[x])] for x in problem.xs} for k in range(count)
        ]
        request.points = [p for k, p in enumerate(request.points) if p not in request.points[:k]]


def _likely_owner(value: Decimal, problem: Problem, wanted: str) -> Column | None:
    """Of a bare number: the variable that is not asked for, or else the only one that it suits."""
    x, *others = (each for each in (*problem.xs, problem.y) if not each.categories)
    if len(others) != 1:
        return None
    to_x, to_y = x.distance(value), problem.y.distance(value)
    if wanted == problem.y.mark:
        return x if to_x <= max(to_y, Decimal(2)) and to_x < 20 else None
    if wanted == x.mark:
        return problem.y if to_y <= 1 else None
    if problem.y.span is None:
        return x if to_x < 5 else None
    if to_x == to_y or x.span is None:
        return None
    return x if to_x < min(to_y, Decimal(5)) else problem.y if to_y == 0 else None
