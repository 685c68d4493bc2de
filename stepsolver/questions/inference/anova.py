"""The analysis of variance. With several variables, each has a row, adjusted for the others."""

from stepsolver.asks.ask import Ask
from stepsolver.document.draft import (
    Inline,
    Phrase,
    Piece,
    Results,
    capitalized,
    paragraph,
    phrase,
    pose,
    series,
)
from stepsolver.engine.formula import Constant
from stepsolver.model.inference import alpha_for, test_model
from stepsolver.model.subsets import Source, sources
from stepsolver.questions.inference.whole import whole_equation
from stepsolver.questions.selection.rounds import notation, trial_lines
from stepsolver.writing.answers import Figure, figures
from stepsolver.writing.sentences import unrounded
from stepsolver.writing.sheet import Sheet
from stepsolver.writing.worked import Worked

MOST_WORKED = 3

Rows = list[list[Inline | Phrase]]


class Anova(Ask):
    """The analysis of variance, with a row for each variable (Type II)."""

    usage = "anova [at {level}]"
    is_tabulated = True

    def work(self, sheet: Sheet) -> Worked:
        worked = overall(sheet)
        if len(sheet.model.variables) > 1 and sheet.dataset:
            found = sources(sheet.model)
            worked.pieces += _each_variable(sheet, found)
            worked.answer[1:1] = _findings(sheet, found)
            for source in found:
                name = source.variable.name
                own = [Figure(f"f:{name}", source.f), Figure(f"p:{name}", source.p)]
                worked.answers = [*worked.answers, *own]
        return worked


def _table(sheet: Sheet, rows: Rows, has_total: bool) -> Results:
    head = [phrase("Source"), phrase("Sum of squares"), phrase("df"), phrase("Mean square")]
    ratio = phrase("{variance_ratio}", variance_ratio=sheet.symbols["f"])
    return Results([*head, ratio, sheet.symbols["p_value"]], rows, has_total)


def _residual_row(sheet: Sheet) -> list[Inline | Phrase]:
    model = sheet.model
    return [
        phrase("Residual"),
        model.ss_residual,
        model.df_residual,
        model.residual_variance,
        (),
        (),
    ]


def overall(sheet: Sheet) -> Worked:
    model = sheet.model
    model.require("ss_regression", "ss_residual", "n")
    test, count = test_model(model, sheet.level), model.term_count
    df = count.value if isinstance(count, Constant) else count
    rows: Rows = [
        [
            phrase("Regression"),
            model.ss_regression,
            df,
            model.ms_regression,
            test.statistic,
            test.p,
        ],
        _residual_row(sheet),
        [phrase("Total"), model.ss_total, model.df_total, (), (), ()],
    ]
    cells = model.ss_total, model.ss_regression, model.ss_residual, model.residual_variance
    table = _table(sheet, rows, has_total=True)
    worked = whole_equation(sheet, [table], [*cells, model.ms_regression])
    worked.prompt = phrase(
        "Complete the analysis of variance, and test the {noun} as a whole.", noun=sheet.noun
    )
    worked.answers = figures(f=test.statistic, p=test.p)
    return worked


def _each_variable(sheet: Sheet, found: list[Source]) -> list[Piece]:
    pieces: list[Piece] = (
        [
            pose(
                "A variable's own sum of squares is what the residual one gains when that variable "
                "alone is left out. It has {k} degrees of freedom, one for each of its terms.",
                k=sheet.symbols["size"],
            ),
            *notation(sheet, sheet.model),
        ]
        if found[0].trials
        else [
            pose(
                "Each item has {k} degrees of freedom, one fewer than its categories.",
                k=sheet.symbols["size"],
            )
        ]
    )
    if any(len(variable.factors) > 1 for variable in sheet.model.variables):
        pieces.append(pose("Both fits leave out any interaction that contains the variable."))
    for source in found if len(found) <= MOST_WORKED else found[:1]:
        name = sheet.words.name(source.variable.name)
        lead = pose("For {name}:", name=name)
        if source.trials:
            lead = pose("For {name}, start from the fit without it:", name=name)
        lines = [
            *(line for trial in source.trials for line in trial_lines(trial, with_df=False)),
            source.ss,
            source.ms,
            source.f,
            source.p,
        ]
        pieces += sheet.work(*lines, lead=[lead])
    rows: Rows = [
        [capitalized(sheet.words.name(s.variable.name)), s.ss, s.size, s.ms, s.f, s.p]
        for s in found
    ]
    return [*pieces, _table(sheet, [*rows, _residual_row(sheet)], has_total=False)]


def _findings(sheet: Sheet, found: list[Source]) -> list[Piece]:
    alpha = alpha_for(sheet.model, sheet.level)
    sentences: list[Phrase] = []
    for is_significant in (True, False):
        alike = [s for s in found if s.p.defined and (s.p.number < alpha.number) == is_significant]
        each = series(
            phrase(
                "{name} ({p} {value})",
                name=sheet.words.name(s.variable.name),
                p=s.p.name,
                value=sheet.final(s.p),
            )
            for s in alike
        )
        if is_significant:
            said = phrase(
                "Allowing for the other variables, the effect is significant for {each}.", each=each
            )
        elif not sentences:
            said = phrase(
                "Allowing for the other variables, the effect is not significant for {each}.",
                each=each,
            )
        else:
            said = phrase("It is not significant for {each}.", each=each)
        if alike:
            sentences += [said, unrounded(is_significant, *((s.p, alpha) for s in alike))]
    return [paragraph(*sentences)] if sentences else []
