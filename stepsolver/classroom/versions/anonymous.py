"""A paper with letters in place of people's names, so that no version hands a name out."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from stepsolver.classroom.versions.people import names_people, rewording
from stepsolver.classroom.versions.respelling import Respelling
from stepsolver.problem.dataset import Dataset, Item, Labels, folded
from stepsolver.problem.options import Options
from stepsolver.problem.paper import Paper, Part, part_label

ANSWERS = {"yes", "no", "y", "n", "true", "false", "0", "1", "はい", "いいえ"}  # as to "Student?"


def _with_named_rows(paper: Paper) -> Paper:
    """If her wording names someone in a spare column, the table must show which row that is."""
    main = paper.problem
    if not isinstance(main, Dataset) or main.labels:
        return paper
    column = next((each for each in main.spare_text if _is_mentioned(each, paper)), None)
    return paper.with_data(lambda data: replace(data, labels=column)) if column else paper


def _is_mentioned(column: Labels, paper: Paper) -> bool:
    if not names_people(column.name):
        return False
    reworded = rewording({column.name: _letters(column.by_number.values())}, _taken(paper))
    return any(reworded(text) != text for text in (paper.options.title or "", *paper.wording))


def _taken(paper: Paper) -> set[str]:
    """The words of the headings: Price is the column, though it may be a surname too."""
    headers = " ".join((*paper.problem.x_names, paper.problem.y_name))
    return set(re.findall(r"\w+", folded(headers)))


def _letters(names: Iterable[str]) -> dict[str, str]:
    return {name: part_label(k).upper() for k, name in enumerate(dict.fromkeys(names))}


def aliases_of(paper: Paper) -> dict[str, dict[str, str]]:
    """For each column that names people, a letter for each name."""
    paper, columns = _with_named_rows(paper), dict[str, dict[str, None]]()
    for problem in (paper.problem, *(part.problem for part in paper.parts)):
        if not isinstance(problem, Dataset):
            continue
        found = [(p.name, p.categories) for p in problem.predictors if isinstance(p, Item)]
        found += [(each.name, (*each.by_number.values(),)) for each in [problem.labels] if each]
        for heading, names in found:
            is_lettered = all(re.fullmatch("[A-Za-z]", name) for name in names)
            if names_people(heading) and not (is_lettered or {*map(folded, names)} <= ANSWERS):
                columns.setdefault(heading, {}).update(dict.fromkeys(names))
    return {heading: _letters(names) for heading, names in columns.items()}


def anonymous(paper: Paper) -> Paper:
    """The names go from the data, the questions and the teacher's own wording alike."""
    if not (aliases := aliases_of(paper)):
        return paper
    paper, reworded = _with_named_rows(paper), rewording(aliases, _taken(paper))

    def worded(texts: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(respelling.wording(text, reworded) for text in texts)

    def posed(options: Options) -> Options:
        title = worded((options.title,))[0] if options.title else None
        return replace(options, title=title, ask=(), baseline=())

    def moved(part: Part) -> Part:
        text, answer = worded(part.text), worded(part.answer)
        part = replace(part, intro=worded(part.intro), options=posed(part.options))
        return replace(part, text=text, answer=answer, prints=respelling.prints(part.prints))

    respelling = Respelling(categories=aliases)
    paper = replace(paper, parts=respelling.parts_of(paper), prints=respelling.prints(paper.prints))
    paper = paper.with_data(lambda data: _lettered(data, aliases))
    return replace(
        paper,
        options=posed(paper.options),
        parts=tuple(map(moved, paper.parts)),
        intro=worded(paper.intro),
    )


def _lettered(problem: Dataset, aliases: dict[str, dict[str, str]]) -> Dataset:
    predictors = [
        replace(p, categories=tuple(map(aliases[p.name].__getitem__, p.categories)))
        if isinstance(p, Item) and p.name in aliases
        else p
        for p in problem.predictors
    ]
    points = [
        {name: aliases.get(name, {}).get(str(value), value) for name, value in at.items()}
        for at in problem.points
    ]
    labels = problem.labels
    if labels and (own := aliases.get(labels.name)):
        labels = replace(
            labels, by_number={row: own[name] for row, name in labels.by_number.items()}
        )
    return replace(problem, predictors=predictors, points=[*points], labels=labels)
