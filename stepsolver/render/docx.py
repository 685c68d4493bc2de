"""A Word document, with real headings, tables and equations."""

import io
from html import escape

from stepsolver.document import page
from stepsolver.document.blocks import (
    Answer,
    Block,
    Chain,
    Document,
    Equations,
    Heading,
    Matrix,
    Paragraph,
    Plot,
    Question,
    Room,
    Strong,
    Table,
    Text,
    Unbroken,
)
from stepsolver.document.breaks import break_chain
from stepsolver.document.maths import Mark
from stepsolver.locale.language import TAG, WORD_FONT, setting
from stepsolver.render import omml
from stepsolver.render.extra import needing_export
from stepsolver.render.pdf import picture

with needing_export():
    import docx
    from docx.document import Document as WordFile
    from docx.enum.section import WD_SECTION
    from docx.enum.style import WD_STYLE_TYPE
    from docx.enum.text import WD_ALIGN_PARAGRAPH
    from docx.oxml import parse_xml
    from docx.oxml.ns import nsdecls, qn
    from docx.shared import Cm, Pt, RGBColor

WIDTH, TABLE_WIDTH = 66, 79
DIGIT, CELL_DIGIT = 112, 115  # twentieths of a point
MARGIN, RIGHT_MARGIN = 300, 9400
APART = (
    '<w:pBdr><w:left w:val="single" w:sz="12" w:space="6" w:color="000000"/></w:pBdr>'
    '<w:shd w:val="clear" w:color="auto" w:fill="F4F4F4"/>'
)
BARE_GAP = 1.9  # digits: only the margins of a cell
PAPERS = {"a4": (21, 29.7), "letter": (21.59, 27.94)}  # centimetres


def write(*documents: Document) -> bytes:
    word = _blank_file(page.title_of(documents), documents[0].paper)
    _set_language(word, documents[0].lang)
    for document in documents:
        if document is not documents[0]:
            word.add_section(WD_SECTION.ODD_PAGE)  # a new sheet, when printed on both sides
        _add_footer(word, document.footer)
        _add(word, document)
    word.save(file := io.BytesIO())
    return file.getvalue()


def _add(word: WordFile, document: Document) -> None:
    word.add_heading(document.title, level=0)
    end = word.element.body.sectPr
    for block, leads in page.with_leads(document.blocks):
        if isinstance(block, Plot):
            shape = word.add_picture(io.BytesIO(picture(block, document.lang)), width=Cm(13))
            shape._inline.docPr.set("descr", block.description)
            continue
        xml = _block(block, leads)
        for element in list(parse_xml(f"<w:body {nsdecls('w', 'm')}>{xml}</w:body>")):
            end.addprevious(element)


def _blank_file(title: str, paper: str) -> WordFile:
    word = docx.Document()
    properties = word.core_properties
    properties.title, properties.author, properties.comments = title[:255], "", ""
    section = word.sections[0]
    section.page_width, section.page_height = map(Cm, PAPERS[paper])
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = Cm(
        2.2
    )
    for name, size in (("Normal", 10.5), ("Title", 18), ("Heading 1", 12.5)):
        font = word.styles[name].font
        font.name, font.size, font.color.rgb = "Cambria", Pt(size), RGBColor(0, 0, 0)
    word.styles["Normal"].paragraph_format.space_after = Pt(6)
    cell = word.styles.add_style("Cell", WD_STYLE_TYPE.PARAGRAPH)
    cell.base_style, cell.font.size = word.styles["Normal"], Pt(9)
    cell.paragraph_format.space_before = cell.paragraph_format.space_after = Pt(2)
    return word


def _set_language(word: WordFile, lang: str) -> None:
    """Without these, Word may take a Chinese font for Japanese."""
    if not (font := setting(WORD_FONT, lang)):
        return
    for fonts in word.styles.element.iter(qn("w:rFonts")):
        fonts.attrib.pop(qn("w:eastAsiaTheme"), None)
        fonts.set(qn("w:eastAsia"), font)
    for tag in (
        *word.styles.element.iter(qn("w:lang")),
        *word.settings.element.iter(qn("w:themeFontLang")),
    ):
        tag.set(qn("w:eastAsia"), setting(TAG, lang))


def _add_footer(word: WordFile, text: str) -> None:
    section = word.sections[-1]
    section.footer.is_linked_to_previous = False
    footer = section.footer.paragraphs[0]
    footer.add_run(f"{text}    " if text else "")
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    footer._p.append(
        parse_xml(f'<w:fldSimple {nsdecls("w")} w:instr="PAGE">{_words("1")}</w:fldSimple>')
    )


def _words(text: str) -> str:
    text = text.replace(" ", "\N{NO-BREAK SPACE}") if isinstance(text, Unbroken) else text
    bold = "<w:rPr><w:b/></w:rPr>" if isinstance(text, Strong) else ""
    return f'<w:r>{bold}<w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def _text(text: Text) -> str:
    parts = map(page.plain_number, text)
    return "".join(
        _words(p) if isinstance(p, str) else f"<m:oMath>{omml.omml(p)}</m:oMath>" for p in parts
    )


def _paragraph(content: str, properties: str = "") -> str:
    return f"<w:p><w:pPr>{properties}</w:pPr>{content}</w:p>"


def _display(maths: str, indent: float = 0, keep: bool = False) -> str:
    left = '<m:oMathParaPr><m:jc m:val="left"/></m:oMathParaPr>'
    properties = (
        "<w:keepNext/>" if keep else ""
    ) + f'<w:ind w:left="{MARGIN + round(indent * DIGIT)}"/>'
    return _paragraph(f"<m:oMathPara>{left}<m:oMath>{maths}</m:oMath></m:oMathPara>", properties)


def _question(question: Question) -> str:
    """A heading for Word's outline, whose text is plain. A tab sends the marks to the margin."""
    plain = '<w:r><w:rPr><w:b w:val="0"/><w:sz w:val="21"/></w:rPr>'
    tab = f'<w:tabs><w:tab w:val="right" w:pos="{RIGHT_MARGIN}"/></w:tabs>'
    marks = "<w:r><w:tab/></w:r>" + _words(Unbroken(question.marks)) if question.marks else ""
    rest = (_text(question.text) + marks).replace("<w:r>", plain)
    return _paragraph(_words(f"{question.label} ") + rest, f'<w:pStyle w:val="Heading1"/>{tab}')


def _answer(answer: Answer) -> str:
    return "".join(
        _paragraph(_text(block.text), ("<w:keepNext/>" if leads else "") + APART)
        if isinstance(block, Paragraph)
        else _block(block, leads)
        for block, leads in page.with_leads(answer.blocks)
    )


def _block(block: Block, leads: bool) -> str:
    match block:
        case Question():
            return _question(block)
        case Answer():
            return _answer(block)
        case Heading(text):
            return _paragraph(_text(text), '<w:pStyle w:val="Heading1"/>')
        case Paragraph(text):
            return _paragraph(_text(text), "<w:keepNext/>" if leads else "")
        case Equations(chains):
            return "".join(map(_chain, chains))
        case Matrix():
            return _display(omml.matrix(block))
        case Table():
            gap = _paragraph("", '<w:spacing w:after="0"/>')
            return "".join(_table(part) + gap for part in page.fitted(block, TABLE_WIDTH))
        case Room(lines):
            return _paragraph("") * lines
    raise TypeError(block)


def _chain(chain: Chain) -> str:
    """An equation for each line, indented so that the signs line up."""
    lines = break_chain(chain, WIDTH, page.width_of)
    hang = page.width_of(lines[0].left)
    paragraphs = []
    for line in lines:
        parts = ("\u2003\u2003(", *line.note, ")") if line.note else ()
        note = [
            node for part in parts for node in ((Mark(part),) if isinstance(part, str) else part)
        ]
        indent = 0 if line is lines[0] else hang + 2 * line.continues
        maths = omml.omml((*line.left, *line.right, *note))
        paragraphs.append(_display(maths, indent, keep=line is not lines[-1]))
    return "".join(paragraphs)


def _table(table: Table) -> str:
    gap = BARE_GAP if table.is_bare else page.CELL_GAP
    widths = [round((width + gap) * CELL_DIGIT) for width, _ in page.column_widths(table)]

    def line(cells: list[Text]) -> str:
        is_head, is_last = cells is table.head, cells is table.rows[-1]
        shaded = (is_head and not table.is_bare) or (table.has_total and is_last)
        shade = '<w:shd w:val="clear" w:color="auto" w:fill="EEEEEE"/>' if shaded else ""
        keep = "<w:keepNext/>" if len(table.rows) <= page.SHORT_TABLE and not is_last else ""
        inner = "".join(
            f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/>{shade}<w:vAlign '
            f'w:val="center"/></w:tcPr>'
            + _paragraph(
                _text(cell),
                f'<w:pStyle w:val="Cell"/>{keep}<w:jc w:val="{"right" if numeric else "left"}"/>',
            )
            + "</w:tc>"
            for cell, width, numeric in zip(cells, widths, table.numeric, strict=True)
        )
        repeated = "<w:tblHeader/>" if is_head else ""
        return f"<w:tr><w:trPr><w:cantSplit/>{repeated}</w:trPr>{inner}</w:tr>"

    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    rules = "" if table.is_bare else '<w:tblStyle w:val="TableGrid"/>'
    style = f'{rules}<w:tblW w:w="{sum(widths)}" w:type="dxa"/>'
    rows = "".join(map(line, [table.head, *table.rows]))
    return f"<w:tbl><w:tblPr>{style}</w:tblPr><w:tblGrid>{grid}</w:tblGrid>{rows}</w:tbl>"
