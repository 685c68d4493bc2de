"""The line of x on y, and its estimate."""

from decimal import Decimal
from typing import Annotated

from stepsolver.asks.ask import AN_INTERCEPT, LINE, Ask
from stepsolver.asks.cues import cue
from stepsolver.asks.kinds import Y_VALUE
from stepsolver.document.draft import Linear, Piece, Relation, paragraph, phrase, pose, say
from stepsolver.document.reasons import why
from stepsolver.engine.ledger import Quantity
from stepsolver.model.cases import estimate_x
from stepsolver.model.prediction import is_near_the_mean
from stepsolver.writing import equations
from stepsolver.writing.answers import Answer, Figure, Verdict
from stepsolver.writing.sheet import Sheet
from stepsolver.writing.trust import by_its_distance, extrapolation
from stepsolver.writing.worked import Worked


class Inverse(Ask):
    """The line of x on y, and its estimate of x for that y."""

    usage = "inverse [{y}]"
    examples = "inverse", "inverse 80"
    needs = LINE, AN_INTERCEPT
    cues = (
        cue(5, "~line of <x> on <y> is", "{find} the values? of", unless="<(?:r|at|y value)>"),
        cue(
            5,
            r"(?:regression|line|equation|that|and)s? (?:\S+ ){0,2}<x> on <y>"
            r"|(?:two|both) (?:\S+ ){0,2}(?:lines|equations)"
            r"|(?:line|equation) (?:\S+ ){1,3}(?:predict|estimat)\w* (?:the )?<x> from",
            unless="why|intersect|coefficient|mean|which|<r>",
        ),
        cue(
            6,
            "<y value>",
            "~<inverse>|(?:appropriate|suitable|correct|relevant) (?:regression )?(?:line"
            "|equation|method)|<x> on <y>",
            "<prediction>|{find}|how",
            unless="<at>|why|reliab|valid|not be",
        ),
    )

    y: Annotated[Decimal | None, Y_VALUE] = None

    def work(self, sheet: Sheet) -> Worked:
        line, words, y = sheet.line, sheet.words, self.y
        line.require("inverse_slope", "inverse_intercept")
        slope, intercept = line.inverse_slope, line.inverse_intercept
        left = equations.left_side(sheet, line.x)
        terms = equations.in_order(sheet, intercept, [(slope, line.y)])
        names = sheet.line_names
        lead = pose(
            "To predict {x} from {y}, exchange their roles and fit {line}. This is not the line of "
            "{y} on {x} rearranged, unless the fit is perfect: it minimizes the horizontal "
            "distances.",
            line=equations.in_symbols(left, terms),
            **names,
        )
        prompt = phrase("Find the regression line of {x} on {y}.", **names)
        pieces = sheet.work(slope, intercept, lead=[lead])
        pieces += equations.about_the_means(sheet, line.x, line.y, slope)
        answer: list[Piece]
        if not (slope.defined and intercept.defined):
            reason = why(slope.reason)
            answer = [say("The line of {x} on {y} is undefined: {reason}.", reason=reason, **names)]
        elif y is not None:
            found = Relation(left, Linear(terms))
            answer = [say("The line of {x} on {y} is {line}.", line=found, **names)]
        else:
            kept, sheet.transcript.coefficients = sheet.transcript.coefficients, {}
            answer = [
                equations.in_numbers(sheet, left, terms),
                *equations.by_hand(sheet, [intercept, slope]),
                *equations.off_at_the_means(sheet, line.x, intercept, [(slope, line.y)]),
            ]
            sheet.transcript.coefficients = kept
            if sheet.course.equation == "means" and words.is_paper:
                answer[0] = equations.labelled(answer[0], line.x, line.y)
        answers: list[Answer] = [
            Figure(each.step.role, each, is_stone=y is not None) for each in (intercept, slope)
        ]
        if y is not None:
            names |= {"at": words.where({sheet.outcome: y}), "own": sheet.sources}
            prompt = phrase("Use the line of {x} on {y} to estimate {own} when {at}.", **names)
            fitted, estimate = estimate_x(line, left, y)
            pieces += sheet.work(*sheet.unshown(fitted), lead=[say("When {at}:", **names)])
            pieces += sheet.undone(estimate)
            answer = _stated(sheet, y, estimate) + answer
            answers += [Figure("prediction", estimate), Verdict("is_inside", _is_inside(sheet, y))]
        record = {"inverse": {"intercept": intercept, "slope": slope}}
        return Worked(prompt, pieces, answer, answers, record=lambda: record)


def _stated(sheet: Sheet, y: Decimal, estimate: Quantity) -> list[Piece]:
    header, dataset = sheet.model.problem.x_names[0], sheet.dataset
    said = phrase(
        "When {at}, {predicted} is {value}.",
        at=sheet.words.where({sheet.outcome: y}),
        predicted=sheet.words.predicted(header),
        value=sheet.final(estimate, header),
    )
    warning = by_its_distance(sheet, "y", y) if _is_inside(sheet, y) is not None else ()
    if dataset:
        within = phrase("It is interpolation, within the range of the data.")
        warning = within if dataset.y.covers(y) else extrapolation(sheet, dataset.y, y)
    return [paragraph(said, warning)] if estimate.defined else []


def _is_inside(sheet: Sheet, y: Decimal) -> bool | None:
    return sheet.dataset.y.covers(y) if sheet.dataset else is_near_the_mean(sheet.model, "y", y)
