"""The sums of squares of a design, worked from its groups' means."""

from stepsolver.document.draft import Piece, clauses, paragraph, phrase, pose
from stepsolver.model.means.analysis import rows_of
from stepsolver.model.means.groups import groups_of, items_in
from stepsolver.writing.sheet import Sheet


def sums_of_squares(sheet: Sheet) -> list[Piece]:
    """And the error's mean square, which every factor is measured against."""
    model, mean = sheet.model, sheet.sums.mean(sheet.model.y)
    rows = rows_of(model)
    means = [g.mean for row in rows for g in groups_of(model, items_in(row.variable)).values()]
    pieces = sheet.prepare(*means, mean)
    lead = pose(
        "The sum of squares between groups takes each group's mean from the grand mean {mean}, "
        "and weights its square by the group's size:",
        mean=mean.name,
    )
    pieces += sheet.work(*(row.ss for row in rows if len(row.variable.factors) == 1), lead=[lead])
    lead = pose("For an interaction, do the same for its cells, and take away its factors' own:")
    pieces += sheet.work(*(row.ss for row in rows), lead=[lead])
    pieces += sheet.prepare(model.ss_total)
    lead = pose("What the groups leave of the total is error:")
    pieces += sheet.work(model.ss_regression, model.ss_residual, lead=[lead])
    counts = clauses(
        phrase("{value} for {term}", value=row.size, term=sheet.words.name(row.variable.name))
        for row in rows
    )
    is_crossed = any(len(row.variable.factors) > 1 for row in rows)
    freedom = paragraph(
        phrase(
            "A factor's degrees of freedom, {k}, are one fewer than its categories.",
            k=sheet.symbols["size"],
        ),
        phrase("An interaction's are the product of its factors'.") if is_crossed else (),
        phrase("That makes {counts}, and the error has the rest:", counts=counts),
    )
    return pieces + sheet.work(
        model.df_total, model.df_residual, model.residual_variance, lead=[freedom]
    )
