"""The step that measures the fit."""

from stepsolver.document.draft import Piece, Section, Working, phrase, pose, say
from stepsolver.explain import wording
from stepsolver.methods.analysis import Analysis
from stepsolver.methods.fit import SE, SR, Fit
from stepsolver.methods.model import Equation, Y


def fit_step(analysis: Analysis) -> list[Section]:
    fit, full_fit = analysis.fit, analysis.full_fit
    if fit is None or full_fit is None:
        return []
    if fit.r_squared.defined:
        answer = say(
            "{r2} is {value}, and {adjusted} after adjustment. The residual standard deviation "
            "is {s}.",
            r2=fit.r_squared.name,
            value=wording.final(analysis, fit.r_squared),
            adjusted=wording.final(analysis, fit.adjusted),
            s=wording.final(analysis, fit.residual_sd),
        )
    else:
        answer = say(
            "{r2} is undefined, because {y} never varies.",
            r2=fit.r_squared.name,
            y=wording.y_name(analysis),
        )
    question = phrase(
        "Find {r2}, its adjusted form and the residual standard deviation.", r2=fit.r_squared.name
    )
    return [
        Section(
            phrase("Measure the fit"),
            question,
            measures(analysis, analysis.full_equation, full_fit),
            [answer],
        )
    ]


def split(analysis: Analysis, equation: Equation, fit: Fit) -> list[Piece]:
    if fit.squared is None:
        return [Working([fit.explained, fit.left_over])]
    note = say(
        "Rounding would swamp the small difference between the total and {sr}, so we find {se} "
        "directly. Each row's residual {e} is its {y} less its fitted value {fitted}.",
        e=equation.residual,
        y=Y,
        fitted=equation.fitted,
        sr=SR,
        se=SE,
    )
    columns = [equation.sums.y, equation.fitted, equation.residual, fit.squared]
    table = wording.rows_of(analysis, columns, totals=True)
    return [note, table, Working([fit.left_over, fit.explained])]


def measures(analysis: Analysis, equation: Equation, fit: Fit) -> list[Piece]:
    sums, noun = equation.sums, wording.noun(analysis)
    pieces: list[Piece] = [
        pose(
            "The variation in {y}, {syy}, splits into the part that the {noun} explains, {sr}, and "
            "the part left over, {se}.",
            y=Y,
            syy=sums.s(sums.y, sums.y).name,
            noun=noun,
            sr=SR,
            se=SE,
        ),
        *split(analysis, equation, fit),
    ]
    if not fit.left_over.number and fit.r_squared.defined:
        rounding = ", and anything left over is only rounding" if fit.left_over.carried else ""
        pieces.append(say("The {noun} passes through every point{also}.", noun=noun, also=rounding))
    adjusted = (
        "adjusted contribution rate" if analysis.options.method == "dummy" else "adjusted value"
    )
    return [
        *pieces,
        pose(
            "The {noun} has {count} besides the intercept, so {p} is {value}. That leaves {df} "
            "degrees of freedom for the residual variance {ve} and its root {s}, the typical size "
            "of a residual.",
            noun=noun,
            count="one term" if fit.p.shown == 1 else f"{wording.in_words(int(fit.p.shown))} terms",
            p=fit.p.name,
            value=fit.p,
            df=fit.df.name,
            ve=fit.variance.name,
            s=fit.residual_sd.name,
        ),
        Working([fit.df, fit.variance, fit.residual_sd]),
        pose(
            "{r2} is the share of the variation that is explained. It never falls when a term is "
            "added, even a useless one, so the {adjusted} {star} allows for the degrees of "
            "freedom.",
            r2=fit.r_squared.name,
            adjusted=adjusted,
            star=fit.adjusted.name,
        ),
        Working([fit.r_squared, fit.adjusted]),
    ]
