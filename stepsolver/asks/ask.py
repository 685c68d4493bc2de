"""A question with its arguments. Each form of question is one subclass."""

from collections.abc import Callable, Iterable
from typing import Any, ClassVar, get_type_hints

from msgspec import Struct
from msgspec.structs import fields, replace

from stepsolver.asks.cues import Cue
from stepsolver.asks.kinds import Kind, Level
from stepsolver.asks.usage import field_sets, fields_in, usage_in, written
from stepsolver.document.blocks import Plot
from stepsolver.document.draft import Results, RowTable, Square, unwrapped
from stepsolver.writing.answers import Figure
from stepsolver.writing.sheet import Sheet
from stepsolver.writing.worked import Worked


class Need(Struct, frozen=True):
    """Something that a problem must have, if a question is to apply."""

    words: str
    is_met: Callable[[Sheet], bool]


DATA = Need(
    "the data themselves, from a table or a data file", lambda sheet: sheet.dataset is not None
)
LINE = Need("a line in one numeric predictor", lambda sheet: sheet.is_line)
SEVERAL_TERMS = Need("two or more terms", lambda sheet: len(sheet.model.terms) > 1)
AN_INTERCEPT = Need("an intercept", lambda sheet: sheet.model.has_intercept)


class Ask(Struct, kw_only=True):
    """A subclass's fields are its arguments, each annotated with its `Kind`.

    Its docstring says what it works, in the list of questions and in the manual.
    """

    usage: ClassVar[str]
    examples: ClassVar[tuple[str, ...]] = ()  # none, if it needs no argument
    needs: ClassVar[tuple[Need, ...]] = ()
    phrases: ClassVar[str] = ""  # a pattern for what people call its answer, in lower case
    cues: ClassVar[tuple[Cue, ...]] = ()  # how a homework asks it
    is_tabulated: ClassVar[bool] = False  # its tables are its answer, and not only working
    is_about_rows: ClassVar[bool] = False  # so a version keeps the pattern of the residuals

    level: Level = None  # of confidence, where the usage takes one

    @classmethod
    def lacks(cls, sheet: Sheet) -> list[str]:
        return [need.words for need in cls.needs if not need.is_met(sheet)]

    @classmethod
    def kinds(cls) -> dict[str, Kind[Any]]:
        hints = get_type_hints(cls, include_extras=True)
        return {name: hints[name].__metadata__[0] for name in fields_in(usage_in(cls.usage))}

    def check(self, sheet: Sheet) -> None:
        """Refuse arguments that this problem cannot take. Nothing is worked."""

    def is_of_means(self, sheet: Sheet) -> bool:
        """Whether it is worked from groups' means, and not from the equation."""
        return False

    def work(self, sheet: Sheet) -> Worked:
        raise NotImplementedError

    def answer(self, sheet: Sheet) -> Worked:
        """Check it, and work it at its own level."""
        options = sheet.options
        if self.level:
            options = replace(options, confidence=f"{self.level:f}")
        if self.is_of_means(sheet):
            options = replace(options, working=sheet.depth_at(len(sheet.model.variables)))
        with sheet.set_to(options, sheet.model.ledger.precision):
            self.check(sheet)
            worked = self._without_working(sheet) if sheet.depth == "none" else self.work(sheet)
            return replace(worked, level=options.level, phrases=self.phrases)

    def _without_working(self, sheet: Sheet) -> Worked:
        with sheet.transcript.paused():
            worked = self.work(sheet)
        sheet.transcript.quote(each.value for each in worked.answers if isinstance(each, Figure))
        kept = (Plot, Results, RowTable, Square) if self.is_tabulated else Plot
        return replace(worked, pieces=[p for p in unwrapped(worked.pieces) if isinstance(p, kept)])

    def text(self, decimal_mark: str) -> str:
        return written(usage_in(self.usage), self.texts(decimal_mark))

    def texts(self, decimal_mark: str) -> dict[str, str]:
        """Of the arguments that are required, or that are not as usual."""
        required = field_sets(usage_in(self.usage))[0]
        usual = {field.name: field.default for field in fields(self)}
        return {
            name: kind.write(getattr(self, name), decimal_mark)
            for name, kind in self.kinds().items()
            if name in required or getattr(self, name) != usual[name]
        }

    def __str__(self) -> str:
        return self.text(".")


def examples_of(form: type[Ask]) -> tuple[str, ...]:
    return form.examples or (written(usage_in(form.usage), {}),)


def outline_of(form: type[Ask], names: Iterable[str]) -> str:
    """Its usage, with what each of these arguments is."""
    placeholders = {name: form.kinds()[name].placeholder for name in names}
    return written(usage_in(form.usage), placeholders, brackets="[{}]")
