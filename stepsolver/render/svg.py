"""A plot as SVG, for HTML, PDF and Word. Marks differ in shape, so it needs no colour."""

from collections.abc import Iterator
from html import escape

from rich.cells import cell_len

from stepsolver.document import page
from stepsolver.document.blocks import Layer, Marker, Plot
from stepsolver.document.flat import flat_ticks

WIDTH, HEIGHT = 520, 350
TOP, RIGHT, BOTTOM = 34, 30, 50
SIZE, CHARACTER = 13, 7  # of the font, and of an average character in it

SHAPES: dict[Marker, str] = {
    "line": '<path d="M{x} {y}m-9 0h18" stroke="#000" stroke-width="1.6"/>',
    "data": '<circle cx="{x}" cy="{y}" r="2.8"/>',
    "flagged": '<circle cx="{x}" cy="{y}" r="7" fill="none" stroke="#000"/>',
    "mean": '<path d="M{x} {y}m0-6l6 10h-12z"/>',
    "prediction": '<path d="M{x} {y}m-4.5-4.5h9v9h-9z" fill="#fff" stroke="#000" '
    'stroke-width="1.5"/>',
}

GROUP_SHAPES = (
    SHAPES["data"],
    '<path d="M{x} {y}m0-4.5l4.5 8h-9z" fill="#fff" stroke="#000"/>',
    '<path d="M{x} {y}m-3.5-3.5l7 7m-7 0l7-7" stroke="#000" stroke-width="1.4"/>',
    '<path d="M{x} {y}m0-5l4 5l-4 5l-4-5z" fill="#888"/>',
    '<path d="M{x} {y}m-4.5 0h9m-4.5-4.5v9" stroke="#000" stroke-width="1.4"/>',
)
DASHES = ("none", "7 4", "2 3", "9 3 2 3", "14 4")
LONGEST_LABEL = 40


def svg(plot: Plot, font: str) -> str:
    description = escape(plot.description)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" role="img" '
        f'aria-label="{description}" font-family="{font}" font-size="{SIZE}">'
        f"<title>{description}</title>{''.join(_parts(plot))}</svg>"
    )


def _label(text: str, x: float, y: float, anchor: str = "middle", more: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"{more}>{escape(text)}</text>'


def _shrunk(text: str, room: float) -> str:
    needed = cell_len(text) * CHARACTER
    return f' font-size="{SIZE * room / needed:.1f}"' if needed > room else ""


def _parts(plot: Plot) -> Iterator[str]:
    x_ticks, y_ticks = (flat_ticks(axis) for axis in (plot.x, plot.y))
    left = 36 + CHARACTER * max(2, *(len(text) for _, text in y_ticks))
    right = max(RIGHT, CHARACTER * len(x_ticks[-1][1]) // 2 + 4)
    wide, high, foot = WIDTH - left - right, HEIGHT - TOP - BOTTOM, HEIGHT - BOTTOM

    yield f'<rect width="{WIDTH}" height="{HEIGHT}" fill="#fff"/>'
    if plot.is_graph_paper:
        fine = [f"M{left + at * wide:.1f} {TOP}v{high}" for at in page.squares_along(plot.x)]
        fine += (f"M{left} {foot - at * high:.1f}h{wide}" for at in page.squares_along(plot.y))
        yield f'<path d="{"".join(fine)}" stroke="#ccc" stroke-width="0.5"/>'
    stroke = "#888" if plot.is_graph_paper else "#ddd"
    for position, text in x_ticks:
        x = left + position * wide
        yield f'<path d="M{x:.1f} {TOP}v{high + 4}" stroke="{stroke}"/>'
        yield _label(text, x, foot + 18)
    for position, text in y_ticks:
        y = foot - position * high
        yield f'<path d="M{left - 4} {y:.1f}h{wide + 4}" stroke="{stroke}"/>'
        yield _label(text, left - 8, y + 4, "end")
    yield f'<rect x="{left}" y="{TOP}" width="{wide}" height="{high}" fill="none" stroke="#000"/>'
    yield _label(plot.x.label, left + wide / 2, HEIGHT - 10, more=_shrunk(plot.x.label, wide))
    turned = ' transform="rotate(-90)"' + _shrunk(plot.y.label, high + TOP)
    yield _label(plot.y.label, -(TOP + high / 2), 16, more=turned)

    for layer in plot.layers:
        points = [(f"{left + x * wide:.1f}", f"{foot - y * high:.1f}") for x, y in layer.points]
        if layer.marker == "line":
            yield _line("L".join(map(" ".join, points)), layer)
        else:
            yield from (_shape(layer).format(x=x, y=y) for x, y in points)
    yield from _legend(plot, left)


def _shape(layer: Layer) -> str:
    return GROUP_SHAPES[layer.group] if layer.marker == "data" else SHAPES[layer.marker]


def _line(path: str, layer: Layer) -> str:
    dashes = f'stroke-dasharray="{DASHES[layer.group]}"'
    return f'<path d="M{path}" fill="none" stroke="#000" stroke-width="1.6" {dashes}/>'


def _legend(plot: Plot, left: float) -> Iterator[str]:
    """A group's line has no entry of its own: it runs through the group's mark."""
    layers = [layer for layer in plot.layers if layer.label]
    reach = 16 if len(layers) < len(plot.layers) else 0
    labels = [layer.label[:LONGEST_LABEL] for layer in layers]
    spans = [cell_len(label) * CHARACTER + 32 + 2 * reach for label in labels]
    scale = min(1, WIDTH / (sum(spans) + 20))
    x = min(left + 10, WIDTH / scale - sum(spans) + 10)
    yield f'<g transform="scale({scale:.3f})">'
    for layer, label, span in zip(layers, labels, spans, strict=True):
        if reach and layer.marker == "data":
            yield _line(f"{x - 4:.0f} 16h{2 * reach + 8}", layer)
        mark = _shape(layer).format(x=round(x + reach), y=16)
        if layer.marker == "line" and layer.group:
            mark = _line(f"{x + reach - 9:.0f} 16h18", layer)
        yield mark + _label(label, x + 2 * reach + 13, 20, "start")
        x += span
    yield "</g>"
