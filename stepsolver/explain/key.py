"""The whole key: its steps in order, then an answer gathered from them."""

from stepsolver.document.draft import Draft, Section, phrase
from stepsolver.explain import wording
from stepsolver.explain.fit import fit_step
from stepsolver.explain.inference import test_steps
from stepsolver.explain.interpretation import interpretation_step
from stepsolver.explain.line import inverse_step, line_steps
from stepsolver.explain.opening import opening, title
from stepsolver.explain.plots import plot_step
from stepsolver.explain.predictions import prediction_step
from stepsolver.explain.regression import regression_steps
from stepsolver.explain.residuals import residual_step
from stepsolver.explain.scores import scores_step
from stepsolver.explain.selection import selection_step
from stepsolver.methods.analysis import Analysis
from stepsolver.methods.simple import Line

# What follows the equation. Each gives no steps if its part was not asked for.
LATER_STEPS = (
    fit_step,
    selection_step,
    interpretation_step,
    test_steps,
    scores_step,
    residual_step,
    prediction_step,
    inverse_step,
    plot_step,
)


def explain(analysis: Analysis) -> Draft:
    working = analysis.working
    if isinstance(working, Line):
        steps = line_steps(analysis, working)
    else:
        steps = regression_steps(analysis, working)
    steps += [step for later in LATER_STEPS for step in later(analysis)]
    answer = Section(phrase("Answer"), (), [piece for step in steps for piece in step.answer])
    data = None
    if analysis.dataset:
        data = wording.rows_of(
            analysis, [*wording.data_columns(analysis), analysis.equation.sums.y]
        )
    heading = analysis.options.title or title(analysis)
    return Draft(heading, opening(analysis), [*steps, answer], data)
