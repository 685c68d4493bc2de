"""Each answer that a key gives, with its share of its part's marks."""

from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction

from msgspec import Struct

from stepsolver.courses.course import course_for
from stepsolver.document.draft import Phrase, phrase
from stepsolver.engine.ledger import Quantity
from stepsolver.engine.rounding import Precision, round_to
from stepsolver.key.drafting import wording_of
from stepsolver.key.key import Key, WorkedPart
from stepsolver.model.prediction import predictions_of
from stepsolver.model.roles import is_a_p_value, is_a_value_of_y
from stepsolver.problem.dataset import At
from stepsolver.writing.answers import FIRST_QUIZ, Answer, Decision, Figure, Rows, Verdict
from stepsolver.writing.nouns import noun
from stepsolver.writing.sheet import Sheet
from stepsolver.writing.worked import Worked


class Asked(Struct, eq=False):
    """One answer, with its share of the marks."""

    key: str
    answer: Answer
    sheet: Sheet
    precision: Precision
    part: str = ""
    marks: Fraction = Fraction(1)
    is_in_words: bool = False
    question: int = 0  # its place among its part's
    level: Decimal | None = None  # of confidence, if its question has its own
    phrases: str = ""  # a pattern for what a heading may call it
    value: Quantity | Decision | frozenset[int] | None = None  # None if only a person can mark it

    def __post_init__(self) -> None:
        match answer := self.answer:
            case Figure():
                self.value = answer.value
            case Decision():
                self.value = answer
            case Rows():
                self.value = frozenset(answer.value or ())
            case _:
                self.value = None

    @property
    def name(self) -> str:
        return self.answer.name

    @property
    def is_stone(self) -> bool:
        return self.answer.is_stone

    @property
    def step(self) -> Quantity | None:
        """The quantity that it is, or that it is decided by."""
        value = self.value
        if isinstance(value, Decision):
            return value.p or value.statistic
        return value if isinstance(value, Quantity) else None

    @property
    def role(self) -> str:
        return self.value.step.role if isinstance(self.value, Quantity) else self.name

    @property
    def identity(self) -> tuple[str, str]:
        """The same in every version, though the key may have a row's number in it."""
        return self.part, f"{self.question} {self.name}" if self.part else self.key


class Task(Struct):
    """A part, or else a step of a key that has no parts."""

    label: str
    wordings: list[Phrase]
    questions: list[tuple[Worked | None, list[Asked]]] = []
    retired: dict[
        int, list[Asked]
    ] = {}  # by question: unmarked, but an earlier quiz had gaps first

    @property
    def answers(self) -> list[Asked]:
        return [asked for _, answers in self.questions for asked in answers]


def tasks_of(key: Key) -> list[Task]:
    return part_tasks(key) or step_tasks(key)


def part_tasks(key: Key) -> list[Task]:
    tasks, earlier = list[Task](), set[object]()
    for part in key.parts:
        tasks.append(_of_a_part(part, earlier))
    return tasks


def step_tasks(key: Key) -> list[Task]:
    precision = key.course.precision(by_hand=False)
    return [
        Task("", [step.title, step.prompt], [(step, [*_answers(step, key.sheet, precision, "")])])
        for step in key.steps
    ]


def _of_a_part(worked: WorkedPart, earlier: set[object]) -> Task:
    part, sheet = worked.part, worked.sheet
    precision = course_for(part.options).precision(by_hand=False)
    task = Task(part.label, wording_of(worked))
    questions: Sequence[Worked | None] = worked.questions
    for question in questions or [None]:
        answers = [*_answers(question, sheet, precision, part.label)] if question else []
        # Quizzes of the first kind have a gap even for a stone that was asked for before.
        answers = [
            a
            for a in answers
            if not (a.is_stone and a.answer.since > FIRST_QUIZ and a.value in earlier)
        ]
        earlier.update(asked.value for asked in answers)
        if not answers or (question and question.is_in_words):
            is_a_figure = len(answers) == 1 and answers[0].step
            words = answers[0].answer if is_a_figure else Verdict(f"({part.label})", None)
            answers = [Asked(words.name, words, sheet, precision, part.label, is_in_words=True)]
        for asked in answers:
            asked.question = len(task.questions)
        task.retired[len(task.questions)] = [
            Asked(
                each.value.key,
                each,
                sheet,
                precision,
                part.label,
                Fraction(0),
                question=len(task.questions),
            )
            for each in (question.answers if question else ())
            if isinstance(each, Figure) and each.until
        ]
        task.questions.append((question, answers))
    seen = Counter[str]()
    for asked in task.answers:
        seen[asked.key] += 1
        if seen[asked.key] > 1:
            asked.key += f"_{seen[asked.key]}"
        asked.marks = Fraction(str(part.marks)) / len(task.answers)
    return task


def _answers(worked: Worked, sheet: Sheet, precision: Precision, part: str) -> Iterator[Asked]:
    phrases = worked.phrases  # they name the first answer that is no stepping stone
    for answer in (each for each in worked.answers if each.is_marked):
        key = answer.value.key if isinstance(answer, Figure) else answer.name
        if isinstance(answer, Decision) and answer.value is None and not answer.by_bounds:
            continue
        if isinstance(answer, Decision) and answer.p and answer.p.step.term and not part:
            key += f":{answer.p.step.term}"
        asked = Asked(key, answer, sheet, precision, part, level=worked.level)
        if not answer.is_stone:
            asked.phrases, phrases = phrases, ""
        yield asked


def _says_whose(answer: Answer) -> bool:
    """As the caption of `mean:A` does."""
    return bool(answer.caption) and ":" in answer.name


def label_of(asked: Asked) -> Phrase:
    """What to call it beside its part's letter."""
    if _says_whose(asked.answer):
        return asked.answer.caption
    if isinstance(asked.value, Decision):
        return phrase("decision")
    if isinstance(asked.value, frozenset):
        return asked.answer.caption
    return (asked.value.name,) if asked.value else ()


def decision_in_words(sheet: Sheet, rejects: bool | None) -> Phrase:
    null = sheet.symbols["null"]
    return {
        True: phrase("reject {h0}", h0=null),
        False: phrase("do not reject {h0}", h0=null),
        None: phrase("inconclusive"),
    }[rejects]


def asked_places(asked: Asked, step: Quantity) -> int | None:
    """As the worksheet asks, unless that was only the default and would leave nothing."""
    precision = asked.precision
    if precision.figures:
        return precision.usual_places(step.number)
    is_lost = not round_to(step.number, precision.decimals)
    is_wanted = precision.decimals < 3 or is_a_p_value(step)
    if is_lost and not is_wanted:
        return None
    return precision.decimals


def point_of(asked: Asked) -> At | None:
    for prediction in predictions_of(asked.sheet.model):
        spans = prediction.intervals.values()
        if asked.value in (prediction.result, *(end for s in spans for end in (s.low, s.high))):
            return prediction.at
    return None


def has_a_gap(asked: Asked) -> bool:
    if isinstance(answer := asked.answer, Figure):
        return answer.has_gap and answer.value.defined
    return isinstance(answer, Decision)


def with_gaps(answers: list[Asked]) -> list[Asked]:
    """In the order of a quiz, where a test's decision comes last."""
    gaps = list(filter(has_a_gap, answers))
    return sorted(gaps, key=lambda each: isinstance(each.value, Decision))


def caption(asked: Asked) -> Phrase:
    """What to call it where no working stands beside it."""
    sheet, step = asked.sheet, asked.step
    assert step is not None
    role, words = step.step.role, sheet.words
    name = (
        phrase("the decision")
        if isinstance(asked.value, Decision)
        else noun(sheet, step) or (step.name,)
    )
    if role.endswith(("_low", "_high")):
        level = f"{asked.level or sheet.level:f}%"
        name = {
            "ci_low": phrase("the lower end of the {level} confidence interval", level=level),
            "ci_high": phrase("the upper end of the {level} confidence interval", level=level),
            "pi_low": phrase("the lower end of the {level} prediction interval", level=level),
            "pi_high": phrase("the upper end of the {level} prediction interval", level=level),
        }[role]
    elif "critical" in role:
        name = phrase("the critical value {s}", s=step.name)
    elif role == "t":
        name = phrase("the statistic {s}", s=step.name)
    elif is_a_p_value(step) and asked.value is step:
        name = phrase("the {p}", p=sheet.symbols["p_value"])
    name = asked.answer.caption or name
    if (at := point_of(asked)) is not None:
        is_prediction = role == "prediction"
        name = words.predicted(sheet.outcome) if is_prediction else name
        name = phrase("{name} when {at}", name=name, at=words.where(at))
    elif (
        step.step.term
        and not _says_whose(asked.answer)
        and role not in ("coef", "se", "r")
        and len(sheet.full.terms) > 1
    ):
        term = next((words.term(t) for t in sheet.full.terms if t.label == step.step.term), None)
        name = phrase("{name} for {term}", name=name, term=term or step.step.term)
    if is_a_value_of_y(step) and (unit := words.unit(sheet.outcome).written):
        name = phrase("{name} (in {unit})", name=name, unit=unit)
    return name
