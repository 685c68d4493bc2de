"""Markdown, as GitHub and Jupyter show it.

Maths inside a sentence or a table is in Unicode: the two disagree about inline `$` maths.
"""

import re

from stepsolver.document.blocks import (
    Block,
    Document,
    Equations,
    Heading,
    Matrix,
    Paragraph,
    Plot,
    Room,
    Table,
    Text,
)
from stepsolver.render.character_plot import character_plot
from stepsolver.render.flat import flat_text
from stepsolver.render.tex_maths import aligned_rows, matrix_rows

WIDTH = 76


def write(document: Document) -> str:
    return "\n\n".join([f"# {_text((document.title,))}", *map(_block, document.blocks)]) + "\n"


def _text(text: Text) -> str:
    escaped = re.sub(r"[\\`*_\[\]|$#~@]|:(?=\S)|(?<=www)\.", r"\\\g<0>", flat_text(text))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _block(block: Block) -> str:
    match block:
        case Heading(text):
            return f"## {_text(text)}"
        case Paragraph(text):
            # A label such as "1." or "-" at the start would open a list.
            return re.sub(r"^(\d*)([-+.)])(?= )", r"\1\\\2", _text(text))
        case Equations():
            return f"$$\n\\begin{{aligned}}\n{aligned_rows(block, WIDTH)}\n\\end{{aligned}}\n$$"
        case Matrix():
            return f"$$\n{matrix_rows(block)}\n$$"
        case Table(head, rows, numeric):
            rule = ["--:" if right else ":--" for right in numeric]
            lines = [list(map(_text, head)), rule, *(list(map(_text, row)) for row in rows)]
            return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
        case Room(lines):
            return "\n\n".join(["&nbsp;"] * ((lines + 1) // 2))
        case Plot():
            drawing = "\n".join(character_plot(block, ascii_only=False))
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", drawing))])
            return f"{fence}text\n{drawing}\n{fence}"
