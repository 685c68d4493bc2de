"""The plain-text key. Its layout depends on nothing but the document."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from rich.cells import cell_len

from stepsolver.document.blocks import (
    Answer,
    Block,
    Document,
    Equations,
    Heading,
    Matrix,
    Paragraph,
    Plot,
    Question,
    Room,
    Table,
    Text,
    Unbroken,
)
from stepsolver.document.breaks import BLANK_CELL, break_chain, column_groups, spaced
from stepsolver.document.flat import flat, flat_text
from stepsolver.document.maths import Node, Row
from stepsolver.support.grammar import WIDE

WIDTH = 80
WIDEST_TABLE = 120
INDENT = "  "
GLUE = "\0"  # stands for a space where a line must not break

# Beside a wide character, but not before a closing mark or a small kana, nor after an opening mark
# or between a figure and its unit.
BREAK = (
    rf"(?:(?<={WIDE})(?=.)|(?<=[^\d])(?={WIDE}))(?<![(\[（「『［【\0])"
    r"(?![、。，．・：；？！ー々)\]）」』］】,.:;?!%\0ぁぃぅぇぉっゃゅょァィゥェォッャュョ])"
)

StyledLine = tuple[str, str]  # a line, and how a terminal colours it
STYLES = {
    Heading: "bold cyan",
    Question: "cyan",
    Answer: "bold",
    Equations: "green",
    Matrix: "green",
}


def write(document: Document, ascii_only: bool = False) -> str:
    return "".join(line + "\n" for line, _ in styled_lines(document, ascii_only))


def styled_lines(document: Document, ascii_only: bool) -> Iterator[StyledLine]:
    writer = _Writer(ascii_only, document.lang)
    for line in writer.underlined((document.title,), "="):
        yield line, STYLES[Heading]
    for block in document.blocks:
        yield "", ""
        for line in writer.lines(block):
            yield line.rstrip(), STYLES.get(type(block), "")


def pad(text: str, width: int, right: bool = False) -> str:
    space = " " * (width - cell_len(text))
    return space + text if right else text + space


def _pieces(word: str, width: int) -> Iterator[str]:
    """Between which a line may end. Japanese may break almost anywhere, and a huge word must."""
    for piece in re.split(BREAK, word) if max(word) > "\u3000" else [word]:
        piece, most = piece.replace(GLUE, " "), max(1, width // 2 - 1)
        yield from (
            [piece]
            if cell_len(piece) <= width
            else re.findall(rf" ?.{{1,{most}}}(?= |$)| ?.{{1,{most}}}", piece)
        )


class _Writer:
    def __init__(self, ascii_only: bool, lang: str) -> None:
        self.ascii_only, self.lang = ascii_only, lang
        self.spelt: dict[int, tuple[Node, str]] = {}  # breaking a line measures each node often

    def lines(self, block: Block) -> list[str]:
        match block:
            case Heading(text):
                return self.underlined(text, "-")
            case Question():
                return self._question(block)
            case Answer(blocks):
                return [line for each in blocks for line in ("", *self.lines(each))][1:]
            case Paragraph(text):
                return self._wrapped(text)
            case Equations():
                return self._equations(block)
            case Table(is_bare=True):
                return self._bare_table(block)
            case Table(shares=[_, *_]):
                return self._prose_table(block)
            case Table():
                return self._table(block)
            case Matrix():
                return self._matrix(block)
            case Room(lines):
                return [""] * (lines - 1)
            case Plot():
                from stepsolver.render.character_plot import character_plot

                return character_plot(block, self.ascii_only, self.lang)

    def underlined(self, text: Text, rule: str) -> list[str]:
        lines = self._wrapped(text)
        return [*lines, rule * max(map(cell_len, lines))]

    def _question(self, question: Question) -> list[str]:
        text = (question.label, " ", *question.text)
        if not question.marks:
            return self.underlined(text, "-")
        *lines, last = self._wrapped(text)
        if cell_len(last + question.marks) >= WIDTH:
            lines, last = [*lines, last], ""
        return [*lines, last + pad(question.marks, WIDTH - cell_len(last), right=True), "-" * WIDTH]

    def _flat(self, row: Row) -> str:
        for node in row:
            if id(node) not in self.spelt:
                self.spelt[id(node)] = node, flat((node,), self.ascii_only)
        return "".join([self.spelt[id(node)][1] for node in row])

    def _wrapped(self, text: Text, width: int = WIDTH) -> list[str]:
        parts = (p if isinstance(p, str) else Unbroken(self._flat(p)) for p in text)
        whole = "".join(p.replace(" ", GLUE) if isinstance(p, Unbroken) else p for p in parts)
        lines, used = [""], 0
        for word in filter(None, whole.split(" ")):
            for place, piece in enumerate(_pieces(word, width)):
                gap = " " if lines[-1] and (not place or piece[0] == " ") else ""
                used += len(gap) + (own := cell_len(piece.strip()))
                if lines[-1] and used > width:
                    lines.append("")
                    gap, used = "", own
                lines[-1] += gap + piece.strip()
        return lines

    def _equations(self, block: Equations) -> list[str]:
        lines: list[str] = []
        chains = [
            break_chain(chain, WIDTH - len(INDENT), lambda row: cell_len(self._flat(row)))
            for chain in block.chains
        ]
        for broken in spaced(chains):
            lines += [""] if broken[0].apart else []
            hang = cell_len(self._flat(broken[0].left))
            for line in broken:
                left = pad(self._flat(line.left), hang + 2 * line.continues)
                note = f"    ({flat_text(line.note, self.ascii_only)})" if line.note else ""
                lines.append(INDENT + left + self._flat(line.right) + note)
        return lines

    def _bare_table(self, table: Table) -> list[str]:
        rows = [[flat_text(c, self.ascii_only) for c in row] for row in (table.head, *table.rows)]
        widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
        return [INDENT + " ".join(map(pad, row, widths, table.numeric)) for row in rows]

    def _prose_table(self, table: Table) -> list[str]:
        widths, lines = [share * WIDEST_TABLE // 100 - 4 for share in table.shares], []
        columns = zip(table.head, *table.rows, strict=True)
        needs = [
            max(
                cell_len(line)
                for cell in cells
                for line in ["", *self._wrapped(cell, WIDEST_TABLE)]
            )
            for cells in columns
        ]
        spare = sum(max(0, width - need) for width, need in zip(widths, needs, strict=True))
        for place in reversed(range(len(widths))):  # what one column does not need, another may
            extra = min(spare, max(0, needs[place] - widths[place]))
            widths[place], spare = min(needs[place], widths[place] + extra), spare - extra
        for row in (table.head, *table.rows):
            for cells in zip_longest(*map(self._wrapped, row, widths), fillvalue=""):
                lines.append(f"| {' | '.join(map(pad, cells, widths))} |")
            if row is table.head:
                lines.append(f"|{'|'.join('-' * (width + 2) for width in widths)}|")
        return lines

    def _table(self, table: Table) -> list[str]:
        columns = []
        for numeric, *texts in zip(table.numeric, table.head, *table.rows, strict=True):
            head, *cells = (flat_text(text, self.ascii_only) for text in texts)
            width = max(*map(cell_len, (head, *cells)), 0 if any(cells) else BLANK_CELL)
            padded = [f" {pad(cell, width, numeric)} " for cell in (head, *cells)]
            columns.append([padded[0], "-" * (width + 2), *padded[1:]])
        lines = []
        for group in column_groups([len(column[1]) + 1 for column in columns], WIDEST_TABLE - 1):
            rows = zip(*(columns[index] for index in group), strict=True)
            lines += ["", *(f"|{'|'.join(cells)}|" for cells in rows)]
        return lines[1:]

    def _matrix(self, matrix: Matrix) -> list[str]:
        cells = [[self._flat(cell) for cell in row] for row in matrix.rows]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        sign = matrix.sign.replace("≈", "~") if self.ascii_only else matrix.sign
        label = f"{self._flat(matrix.name)} {sign} "
        return [
            INDENT
            + pad(label if place == 0 else "", cell_len(label))
            + f"[ {'  '.join(map(str.rjust, row, widths))} ]"
            for place, row in enumerate(cells)
        ]
