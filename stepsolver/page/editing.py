"""Edits that change more than the one key that is typed into."""

import re
from collections.abc import Mapping
from copy import deepcopy

from stepsolver.page.work import Json, ask_text
from stepsolver.problem.paper import part_label

ROLES = {
    "y": "To predict",
    "x": "Predictor",
    "category": "Category",
    "labels": "Names the rows",
    "unused": "Not used",
}


def with_role(file: Json, roles: Mapping[str, str], header: str, role: str) -> Json:
    """Where only one column can have a role, the one that had it takes this column's."""
    before = dict(roles)
    after = before | {header: role}
    for other in (each for each in before if each != header and before[each] == role):
        if role in ("y", "labels"):
            after[other] = "x" if role == "y" and before[header] in ("x", "category") else "unused"
    of = {each: [name for name in after if after[name] == each] for each in ROLES}
    xs = [name for name in after if after[name] in ("x", "category")]
    settings = {
        "y": "".join(of["y"]),
        "x": xs,
        "categorical": of["category"],
        "labels": "".join(of["labels"]),
    }
    kept = {key: value for key, value in file.items() if key not in (*settings, "method")}
    return kept | {key: value for key, value in settings.items() if value}


def labels_of(parts: list[Json]) -> list[str]:
    """As the key will print them."""
    labels: list[str] = []
    for part in parts:
        stems = {re.sub(r" ?\(\w+\)$", "", label) for label in labels}
        labels.append(str(part.get("label", part_label(len(stems)))))
    return labels


def arranged(parts: list[Json], change: str, place: int) -> list[Json]:
    """Labels that run a, b, c or 1, 2, 3 go on doing so, unless one part refers to another."""
    labels = labels_of(parts)
    cards = [part | {"label": label} for part, label in zip(parts, labels, strict=True)]
    match change:
        case "add":
            cards.append({"ask": ["equation"]})
        case "copy":
            cards.insert(
                place + 1, {k: v for k, v in deepcopy(cards[place]).items() if k != "label"}
            )
        case "delete":
            del cards[place]
        case "up" | "down":
            cards.insert(max(0, place + (1 if change == "down" else -1)), cards.pop(place))
    is_numbered = bool(labels) and labels[0].isdigit()
    first = int(labels[0]) if is_numbered else 0
    series = [str(first + k) if is_numbered else part_label(k) for k in range(2 * len(cards) + 2)]
    if labels == series[: len(labels)] and not any(map(_refers, parts)):
        bare = ({key: value for key, value in card.items() if key != "label"} for card in cards)
        return [
            ({"label": own} if is_numbered else {}) | card
            for card, own in zip(bare, series, strict=False)
        ]
    taken = {re.sub(r" ?\(\w+\)$", "", label) for label in labels}
    spare = next(label for label in series[len(taken) :] if label not in taken)
    return [{"label": spare} | card for card in cards]


def _refers(part: Json) -> bool:
    asks = part.get("ask", [])
    asked = str([*map(ask_text, asks if isinstance(asks, list) else [asks])])
    wording = f"{part.get('text', '')} {part.get('answer', '')}"
    is_named = re.search(
        r"(?i)\b(parts?|questions?) \(?(\w|\d+)\b|\b(in|of|from) \(\w{1,3}\)", wording
    )
    return "like" in part or bool(
        is_named or re.search(r"(calculate|compare) .*\b(of|with) ", asked)
    )
