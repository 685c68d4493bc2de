"""The equation in the columns' own units."""

from functools import reduce
from operator import mul

from msgspec.structs import replace

from stepsolver.asks.ask import Ask, Need
from stepsolver.asks.cues import cue
from stepsolver.document.draft import Piece, Relation, Working, phrase, say
from stepsolver.engine.formula import Constant, Formula, Product, Sum, add_up, rewrite
from stepsolver.engine.ledger import Quantity
from stepsolver.engine.numbers import Number
from stepsolver.engine.transform import Transform
from stepsolver.model.curves import enough_digits, familiar_form
from stepsolver.model.terms import Term
from stepsolver.model.undoing import stages
from stepsolver.writing.answers import Answer, figures
from stepsolver.writing.sheet import Sheet
from stepsolver.writing.worked import Worked


class Original(Ask):
    """The equation in the columns' own units, with any transform undone."""

    usage = "original"
    cues = (
        cue(
            2,
            r"back-?transform|original (?:units|scale|variables)|form <y> ?= ?a ?\*? ?(?:b|<x>|e)",
            unless="<at>",
        ),
    )
    needs = (
        Need("a term such as ln(Dose) in x or y", lambda s: not s.model.problem.form.is_plain),
    )

    def work(self, sheet: Sheet) -> Worked:
        model, words = sheet.model, sheet.words
        model.require("slope", "intercept")
        estimates = [model.estimate(owner) for owner in model.owners]
        pieces: list[Piece] = [*sheet.prepare(*estimates)]
        steps = _rearranged(sheet)
        pieces += [say("Put the terms back into the equation."), Working(steps[:1])]
        if steps[1:]:
            lead = say("Undo what was done to {y}, one step at a time.", y=model.response.base)
            pieces += [lead, Working(steps[1:])]
        prompt = phrase(
            "Write the equation for {y} in terms of {xs}.",
            y=words.name(sheet.outcome),
            xs=sheet.sources,
        )
        answers: list[Answer] = []
        hints: list[Piece] = []
        if found := familiar_form(model):
            shape, a, b = found
            y = model.response.base
            form = Relation(y, shape(a.name, b.name))
            lead = say("That has the form {form}, where", form=form)
            hints = [say("Use the form {form}.", form=form)]
            pieces += sheet.work(a, b, lead=[lead])
            estimates, answers = [a, b], figures(a=a, b=b)
            if not (a.defined and b.defined):
                return Worked(
                    prompt, pieces, [say("The figures are too large to write so.")], answers
                )
        curve = shape(a, b) if found else steps[-1].right
        assert isinstance(curve, Formula)
        usual = {each: sheet.figure(each) for each in estimates}
        lengthened = enough_digits(model, curve, usual)
        right = rewrite(
            curve, lambda q: Constant(lengthened[q]) if isinstance(q, Quantity) else None
        )
        is_exact = all(Number.of(figure) == each.exact for each, figure in lengthened.items())
        line = Relation(steps[-1].left, _folded(right), "=" if is_exact else "≈")
        answer: list[Piece] = [Working([line]), *_either_root(sheet)]
        if lengthened != usual:
            answer.append(say("With fewer digits, it would not give the fitted values."))
        return Worked(prompt, pieces, answer, answers, hints=hints)


def _in_data(term: Term) -> Formula:
    return reduce(mul, (element.factor.transform.apply(element.base) for element in term.elements))


def _rearranged(sheet: Sheet) -> list[Relation]:
    """The equation with its terms written out, and then after each step is undone."""
    model = sheet.model
    parts = [b * _in_data(term) for term, b in model.coefficients.items()]
    right = add_up(model.in_order(model.intercept, parts) if model.has_intercept else parts)
    y, steps = model.response.base, model.response.factor.transform.steps
    lines = [Relation(Transform(steps).apply(y), right)]
    for step, signs in stages(model.response):
        steps, right = steps[:-1], step.undo(right, signs == {-1})
        lines.append(Relation(Transform(steps).apply(y), right))
    return lines


def _either_root(sheet: Sheet) -> list[Piece]:
    has_both = any(
        step.kind == "power" and step.value % 2 == 0 and len(signs) > 1
        for step, signs in stages(sheet.model.response)
    )
    return [say("The data have both signs, so the negative root fits as well.")] if has_both else []


def _folded(formula: Formula) -> Formula:
    """With a − 2x for a + (−2) × x."""

    def fold(node: Formula) -> Formula | None:
        if not isinstance(node, Sum):
            return None
        return Sum(tuple(_signed(sign, _folded(term)) for sign, term in node.terms))

    return rewrite(formula, fold)


def _signed(sign: int, term: Formula) -> tuple[int, Formula]:
    match term:
        case Constant(value) if value < 0:
            return -sign, Constant(-value)
        case Product(Constant(value)) if value < 0:
            return -sign, replace(term, left=Constant(-value))
    return sign, term
