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
    series,
)
from stepsolver.engine.formula import Constant
from stepsolver.model.inference import alpha_for, test_model
from stepsolver.model.means.groups import goes_by_means
from stepsolver.model.subsets import Source, sources
from stepsolver.questions.inference.of_means import adjusted, analysis_of_means
from stepsolver.questions.inference.whole import whole_equation
from stepsolver.writing.answers import Figure, figures
from stepsolver.writing.sentences import unrounded
from stepsolver.writing.sheet import Sheet
from stepsolver.writing.worked import Worked

Rows = list[list[Inline | Phrase]]


class Anova(Ask):
    """The analysis of variance, with a row for each variable (Type II), or from groups' means."""

    usage = "anova [at {level}]"
    is_tabulated = True

    def work(self, sheet: Sheet) -> Worked:
        if goes_by_means(sheet.model):
            return analysis_of_means(sheet)
        worked = overall(sheet)
        if len(sheet.model.variables) > 1 and sheet.dataset:
            found = sources(sheet.model)
            worked.pieces += [*adjusted(sheet, found), _of_each(sheet, found)]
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


def _of_each(sheet: Sheet, found: list[Source]) -> Results:
    rows: Rows = [
        [capitalized(sheet.words.name(s.variable.name)), s.ss, s.size, s.ms, s.f, s.p]
        for s in found
    ]
    return _table(sheet, [*rows, _residual_row(sheet)], has_total=False)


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
