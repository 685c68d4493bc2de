"""Each group's size, mean and standard deviation, and its effect."""

from math import prod

from stepsolver.asks.ask import DATA, Ask, Need
from stepsolver.document.draft import (
    Inline,
    Phrase,
    Results,
    capitalized,
    paragraph,
    phrase,
    pose,
    series,
)
from stepsolver.model.means.groups import Group, effect_of, groups_of, items_of, spread_of
from stepsolver.problem.dataset import Item
from stepsolver.writing.answers import Answer, Figure
from stepsolver.writing.sheet import Sheet
from stepsolver.writing.worked import Worked

MOST_CELLS = 200


def _has_groups(sheet: Sheet) -> bool:
    items = items_of(sheet.model)
    return bool(items) and prod(len(item.categories) for item in items) <= MOST_CELLS


ITEMS_ALONE = Need(f"items alone as predictors, with at most {MOST_CELLS} cells", _has_groups)


class GroupMeans(Ask):
    """Each group's or cell's size, mean and standard deviation, and each category's effect."""

    usage = "groups"
    needs, is_tabulated = (DATA, ITEMS_ALONE), True

    def is_of_means(self, sheet: Sheet) -> bool:
        return True

    def work(self, sheet: Sheet) -> Worked:
        model, items = sheet.model, items_of(sheet.model)
        groupings = [[item] for item in items] + ([items] if items[1:] else [])
        tables = [[*groups_of(model, each).values()] for each in groupings]
        first, mean = tables[0][0], sheet.sums.mean(model.y)
        pieces = sheet.prepare(*(group.mean for table in tables for group in table))
        lead = pose(
            "A group's standard deviation comes from its own totals. For {first}:",
            first=first.cell[0],
        )
        pieces += sheet.work(*sheet.unshown(spread_of(model, first)), lead=[lead])
        lead = pose("A category's effect is its mean less the grand mean:")
        pieces += sheet.work(effect_of(model, first), lead=[lead])
        answers: list[Answer] = []
        for own, groups in zip(groupings, tables, strict=True):
            pieces.append(_table(sheet, own, groups))
            for group in groups:
                name = series(group.cell)
                caption = phrase("the mean for {group}", group=name)
                answers.append(Figure(f"mean:{group.label}", group.mean, caption=caption))
                if not own[1:]:
                    caption = phrase("the effect of {group}", group=name)
                    effect = effect_of(model, group)
                    answers.append(
                        Figure(f"effect:{own[0].name}={group.label}", effect, caption=caption)
                    )
        said = [phrase("The grand mean is {value}.", value=sheet.final(mean, sheet.y))]
        said += (
            _extremes(sheet, item, groups) for item, groups in zip(items, tables, strict=False)
        )
        prompt = phrase(
            "Find the size, the mean and the standard deviation of {y} in each group, and the "
            "effect of each category.",
            y=sheet.words.name(sheet.y),
        )
        return Worked(prompt, pieces, [paragraph(*said)], answers)


def _table(sheet: Sheet, items: list[Item], groups: list[Group]) -> Results:
    model, has_effects = sheet.model, not items[1:]
    head: list[Inline | Phrase] = [capitalized(sheet.words.name(item.name)) for item in items]
    head += [phrase("Rows"), phrase("Mean"), phrase("Standard deviation")]
    rows: list[list[Inline | Phrase]] = [
        [
            *group.cell,
            *(group.size, group.mean, spread_of(model, group)),
            *([effect_of(model, group)] if has_effects else []),
        ]
        for group in groups
    ]
    return Results([*head, *([phrase("Effect")] if has_effects else [])], rows)


def _extremes(sheet: Sheet, item: Item, groups: list[Group]) -> Phrase:
    low, high = (pick(group.mean.number for group in groups) for pick in (min, max))
    lowest, highest = ([g for g in groups if g.mean.number == end] for end in (low, high))
    name = sheet.words.name(item.name)
    if low == high:
        return phrase("Every category of {name} has the same mean.", name=name)
    return phrase(
        "By {name}, the mean is highest for {highest}, at {high}, and lowest for {lowest}, at "
        "{low}.",
        name=name,
        highest=series(group.label for group in highest),
        high=sheet.final(highest[0].mean, sheet.y),
        lowest=series(group.label for group in lowest),
        low=sheet.final(lowest[0].mean, sheet.y),
    )
