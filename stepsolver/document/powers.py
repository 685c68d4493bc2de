"""A page writes 3.28 × 10⁻⁷ where plain text, like a calculator, has 3.28e-7."""

from msgspec.structs import replace

from stepsolver.document.blocks import (
    Answer,
    Axis,
    Block,
    Chain,
    Document,
    Equations,
    Heading,
    Matrix,
    Paragraph,
    Plot,
    Question,
    Table,
    Text,
)
from stepsolver.document.maths import (
    Fenced,
    Lifted,
    Node,
    Numeral,
    Operator,
    Radical,
    Raised,
    Row,
    Stacked,
)


def with_powers_of_ten(document: Document) -> Document:
    return replace(document, blocks=list(map(_block, document.blocks)))


def _block(block: Block) -> Block:
    match block:
        case Answer(blocks):
            return Answer(list(map(_block, blocks)))
        case Heading(text) | Question(text=text) | Paragraph(text):
            return replace(block, text=_text(text))
        case Equations(chains):
            return Equations(list(map(_chain, chains)))
        case Table(rows=rows):
            head = list(map(_text, block.head))
            return replace(block, head=head, rows=[list(map(_text, row)) for row in rows])
        case Matrix(rows=entries):
            return replace(block, rows=[list(map(_row, row)) for row in entries])
        case Plot(x, y):
            return replace(block, x=_axis(x), y=_axis(y))
    return block


def _chain(chain: Chain) -> Chain:
    sides = [(sign, _row(side)) for sign, side in chain.sides]
    return Chain(_row(chain.name), sides, _text(chain.note), chain.stacked)


def _axis(axis: Axis) -> Axis:
    return replace(axis, ticks=[(position, _text(text)) for position, text in axis.ticks])


def _text(text: Text) -> Text:
    return tuple(part if isinstance(part, str) else _row(part) for part in text)


def _row(row: Row) -> Row:
    return tuple(part for node in row for part in _node(node))


def _node(node: Node) -> Row:
    match node:
        case Numeral(text) if node.has_exponent:
            digits, _, exponent = text.partition("e")
            return Numeral(digits), Operator("×"), Raised((Numeral("10"),), int(exponent))
        case Fenced(body) | Radical(body):
            return (replace(node, body=_row(body)),)
        case Stacked(top, bottom):
            return (Stacked(_row(top), _row(bottom)),)
        case Raised(base, exponent):
            return (Raised(_row(base), exponent),)
        case Lifted(base, power):
            return (Lifted(_row(base), _row(power)),)
    return (node,)
