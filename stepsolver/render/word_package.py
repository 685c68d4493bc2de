"""The zip around a Word document's body: its styles, footers, pictures and their relations."""

import io
import struct
import zipfile
from html import escape

from stepsolver.locale.language import TAG, WORD_FONT, setting

SCHEMAS = "http://schemas.openxmlformats.org"
RELATIONS = f"{SCHEMAS}/officeDocument/2006/relationships"
NAMESPACES = (
    f'xmlns:w="{SCHEMAS}/wordprocessingml/2006/main" xmlns:r="{RELATIONS}" '
    f'xmlns:m="{SCHEMAS}/officeDocument/2006/math" xmlns:a="{SCHEMAS}/drawingml/2006/main" '
    f'xmlns:wp="{SCHEMAS}/drawingml/2006/wordprocessingDrawing" '
    f'xmlns:pic="{SCHEMAS}/drawingml/2006/picture"'
)
OF_WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml"
PAPERS = {"a4": (11906, 16838), "letter": (12240, 15840)}  # twentieths of a point
MARGIN = 1247
PICTURE_WIDTH = 4_680_000  # 13 cm, in English metric units


class Package:
    def __init__(self, title: str, paper: str, lang: str) -> None:
        self.title, self.paper, self.lang = title, paper, lang
        self.parts: dict[str, tuple[str, str | bytes]] = {}  # by name, each with its kind

    def _related(self, kind: str, name: str, contents: str | bytes) -> str:
        self.parts[name] = kind, contents
        return f"rId{len(self.parts)}"

    def picture(self, png: bytes, description: str) -> str:
        """A paragraph that shows it."""
        number, (width, height) = len(self.parts) + 1, struct.unpack(">II", png[16:24])
        relation = self._related("image", f"media/image{number}.png", png)
        size = f'cx="{PICTURE_WIDTH}" cy="{PICTURE_WIDTH * height // width}"'
        name = f'id="{number}" name="Picture {number}"'
        return (
            f"<w:p><w:r><w:drawing><wp:inline><wp:extent {size}/>"
            f'<wp:docPr {name} descr="{escape(description)}"/><a:graphic>'
            f'<a:graphicData uri="{SCHEMAS}/drawingml/2006/picture"><pic:pic>'
            f"<pic:nvPicPr><pic:cNvPr {name}/><pic:cNvPicPr/></pic:nvPicPr>"
            f'<pic:blipFill><a:blip r:embed="{relation}"/><a:stretch><a:fillRect/></a:stretch>'
            f'</pic:blipFill><pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext {size}/></a:xfrm>'
            '<a:prstGeom prst="rect"/></pic:spPr></pic:pic></a:graphicData></a:graphic>'
            "</wp:inline></w:drawing></w:r></w:p>"
        )

    def section(self, footer: str, is_first: bool) -> str:
        """What ends a document. A later one starts on a new sheet, if printed on both sides."""
        name = f"footer{len(self.parts) + 1}.xml"
        relation = self._related("footer", name, f"<w:ftr {NAMESPACES}>{footer}</w:ftr>")
        width, height = PAPERS[self.paper]
        margins = " ".join(f'w:{side}="{MARGIN}"' for side in ("top", "right", "bottom", "left"))
        start = "" if is_first else '<w:type w:val="oddPage"/>'
        return (
            f'<w:sectPr><w:footerReference w:type="default" r:id="{relation}"/>{start}'
            f'<w:pgSz w:w="{width}" w:h="{height}"/>'
            f'<w:pgMar {margins} w:header="720" w:footer="720" w:gutter="0"/></w:sectPr>'
        )

    def zipped(self, body: str) -> bytes:
        self._related("styles", "styles.xml", _styles(self.lang))
        self._related("settings", "settings.xml", SETTINGS)
        related = [(f"{RELATIONS}/{kind}", name) for name, (kind, _) in self.parts.items()]
        properties = f"{SCHEMAS}/package/2006/relationships/metadata/core-properties"
        files: dict[str, str | bytes] = {
            "[Content_Types].xml": self._types(),
            "_rels/.rels": _relations(
                (f"{RELATIONS}/officeDocument", "word/document.xml"),
                (properties, "docProps/core.xml"),
            ),
            "docProps/core.xml": (
                f'<cp:coreProperties xmlns:cp="{SCHEMAS}/package/2006/metadata/core-properties" '
                'xmlns:dc="http://purl.org/dc/elements/1.1/">'
                f"<dc:title>{escape(self.title[:255])}</dc:title></cp:coreProperties>"
            ),
            "word/document.xml": f"<w:document {NAMESPACES}><w:body>{body}</w:body></w:document>",
            "word/_rels/document.xml.rels": _relations(*related),
            **{f"word/{name}": contents for name, (_, contents) in self.parts.items()},
        }
        declaration = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
        with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
            for name, contents in files.items():
                data = declaration + contents if isinstance(contents, str) else contents
                archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
        return file.getvalue()

    def _types(self) -> str:
        of_package = "application/vnd.openxmlformats-package"
        types = {
            "word/document.xml": f"{OF_WORD}.document.main+xml",
            "docProps/core.xml": f"{of_package}.core-properties+xml",
        }
        for name, (kind, _) in self.parts.items():
            types[f"word/{name}"] = "image/png" if kind == "image" else f"{OF_WORD}.{kind}+xml"
        each = (f'<Override PartName="/{n}" ContentType="{own}"/>' for n, own in types.items())
        return (
            f'<Types xmlns="{SCHEMAS}/package/2006/content-types">'
            f'<Default Extension="rels" ContentType="{of_package}.relationships+xml"/>'
            f'<Default Extension="xml" ContentType="application/xml"/>{"".join(each)}</Types>'
        )


def _relations(*targets: tuple[str, str]) -> str:
    each = (
        f'<Relationship Id="rId{number}" Type="{kind}" Target="{name}"/>'
        for number, (kind, name) in enumerate(targets, start=1)
    )
    space = f"{SCHEMAS}/package/2006/relationships"
    return f'<Relationships xmlns="{space}">{"".join(each)}</Relationships>'


SETTINGS = (
    f'<w:settings {NAMESPACES}><w:compat><w:compatSetting w:name="compatibilityMode" '
    'w:uri="http://schemas.microsoft.com/office/word" w:val="15"/></w:compat>'
    '<m:mathPr><m:mathFont m:val="Cambria Math"/></m:mathPr></w:settings>'
)


def _style(name: str, paragraph: str, run: str) -> str:
    return (
        f'<w:style w:type="paragraph" w:styleId="{name.title().replace(" ", "")}">'
        f'<w:name w:val="{name}"/><w:basedOn w:val="Normal"/><w:qFormat/>'
        f"<w:pPr>{paragraph}</w:pPr><w:rPr>{run}</w:rPr></w:style>"
    )


def _styles(lang: str) -> str:
    """Unless it is told the language and its font, Word may take a Chinese font for Japanese."""
    font = setting(WORD_FONT, lang)
    fonts, tag = (f'w:eastAsia="{own}"' if font else "" for own in (font, setting(TAG, lang)))
    rule = 'w:val="single" w:sz="4" w:color="auto"'
    sides = ("top", "left", "bottom", "right", "insideH", "insideV")
    padding = '<w:left w:w="108" w:type="dxa"/><w:right w:w="108" w:type="dxa"/>'
    styles = (
        "<w:docDefaults><w:rPrDefault><w:rPr>"
        f'<w:rFonts w:ascii="Cambria" w:hAnsi="Cambria" {fonts}/>'
        f'<w:sz w:val="21"/><w:lang w:val="en-GB" {tag}/></w:rPr></w:rPrDefault></w:docDefaults>',
        '<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/>'
        '<w:qFormat/><w:pPr><w:spacing w:after="120" w:line="276" w:lineRule="auto"/></w:pPr>'
        "</w:style>",
        _style("Title", '<w:keepNext/><w:spacing w:after="300"/>', '<w:sz w:val="36"/>'),
        _style(
            "heading 1",
            '<w:keepNext/><w:keepLines/><w:spacing w:before="400"/><w:outlineLvl w:val="0"/>',
            '<w:b/><w:sz w:val="25"/>',
        ),
        _style(
            "Cell", '<w:spacing w:before="40" w:after="40" w:line="240"/>', '<w:sz w:val="18"/>'
        ),
        '<w:style w:type="table" w:default="1" w:styleId="TableNormal">'
        '<w:name w:val="Normal Table"/>'
        f"<w:tblPr><w:tblCellMar>{padding}</w:tblCellMar></w:tblPr></w:style>",
        '<w:style w:type="table" w:styleId="TableGrid"><w:name w:val="Table Grid"/>'
        '<w:basedOn w:val="TableNormal"/><w:tblPr><w:tblBorders>',
        *(f"<w:{side} {rule}/>" for side in sides),
        "</w:tblBorders></w:tblPr></w:style>",
    )
    return f"<w:styles {NAMESPACES}>{''.join(styles)}</w:styles>"
