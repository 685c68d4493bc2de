"""The step that scores the categories."""

from stepsolver.questions.groups.scores import Scores
from stepsolver.questions.steps.step import FurtherStep
from stepsolver.writing.sheet import Sheet
from stepsolver.writing.worked import Worked


class CategoryScores(FurtherStep):
    """As the question, with its answer in the step too."""

    usage = "scores"
    is_tabulated = True
    method, needs = "dummy", Scores.needs

    def work(self, sheet: Sheet) -> Worked:
        step = Scores().work(sheet)
        step.pieces += step.answer
        return step
