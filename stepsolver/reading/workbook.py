"""Stage 2 for workbooks: from one sheet of an xlsx, xls or ods file to a grid of cells."""

import io
import re
import zipfile
from datetime import datetime

from python_calamine import (
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from stepsolver import limits
from stepsolver.dataset import folded
from stepsolver.errors import DataError, listing, quoted, suggestion
from stepsolver.reading.cells import (
    CHUNK,
    SPARE_LINES,
    TOO_MANY_COLUMNS,
    TOO_MANY_ROWS,
    Grid,
)
from stepsolver.reading.notes import Notes
from stepsolver.reading.numbers import is_number
from stepsolver.reading.text import SAMPLE, TOO_LARGE

ODS_CELLS = "content.xml"
MOST_CELLS = 20_000_000  # a sheet is loaded as a full rectangle, out to its furthest cell


def split_workbook(data: bytes, wanted: str | None, notes: Notes) -> Grid:
    tells_merges = True
    try:
        if data.startswith(b"PK"):
            _check_size(archive := zipfile.ZipFile(io.BytesIO(data)))
            tells_merges = ODS_CELLS not in archive.namelist()
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        name = _choose_sheet(book, wanted, notes)
        sheet = book.get_sheet_by_name(name, load_merged_cells=tells_merges)
        merges = sheet.merged_cell_ranges if tells_merges else []
    except (DataError, MemoryError, KeyboardInterrupt):
        raise
    except BaseException:  # damage surfaces as many kinds of error, a Rust panic among them
        raise DataError(
            "The file is not a workbook that can be opened: it may be damaged, protected by a "
            "password, or another kind of document. Save the table as CSV or xlsx."
        ) from None
    grid = Grid()
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for first in range(0, len(rows), CHUNK):
        chunk = rows[first : first + CHUNK]
        if any(isinstance(cell, float) and cell % 1 for row in chunk for cell in row):
            grid.decimal_mark = "."
        grid.extend(
            [list(map(_text, row)) for row in chunk], range(first + 1, first + 1 + len(chunk))
        )
    for (top, left), (bottom, _) in merges:
        # A label merged down over several rows belongs to each. A heading has no numbers by it.
        if (
            left < len(grid.columns)
            and top < len(rows)
            and any(isinstance(c, int | float) for c in rows[top])
        ):
            column = grid.columns[left]
            column[top : bottom + 1] = [column[top]] * len(column[top : bottom + 1])
    return grid


def _text(cell: object) -> str:
    match cell:
        case float():
            return f"{cell:.15g}"  # all that a spreadsheet itself shows or promises
        case bool():
            return str(cell).upper()
        case CellError():
            return cell.value
        case datetime():
            return cell.isoformat(" ")
    return " ".join(str(cell).splitlines())


def _choose_sheet(book: CalamineWorkbook, wanted: str | None, notes: Notes) -> str:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    if wanted is not None:
        by_position = {str(place): name for place, name in enumerate(names, start=1)}
        if name := (by_position | {folded(name): name for name in names}).get(folded(wanted)):
            return name
        raise DataError(
            f"The workbook has no sheet {quoted(wanted)}.{suggestion(wanted, names)} "
            f"Its sheets are {listing(list(map(quoted, names)))}."
        )
    visible = (sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible)
    with_data = [name for name in visible if len(names) == 1 or _has_data(book, name)]
    if not with_data:
        raise DataError("No sheet of the workbook holds a table with numbers in it.")
    if len(with_data) > 1:
        raise DataError(
            f"The workbook has several sheets of data: {listing(list(map(quoted, with_data)))}. "
            f"Choose one, as in --sheet {quoted(with_data[0])}."
        )
    if len(names) > 1:
        notes.notice(f"The sheet {quoted(with_data[0])} was read: no other shows a table of data.")
    return with_data[0]


def _has_data(book: CalamineWorkbook, name: str) -> bool:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    rows = sheet.to_python(nrows=SAMPLE)
    numbers = sum(is_number(_text(cell)) for row in rows for cell in row)
    return numbers > 1 and sheet.width > 1 and sheet.height > 1


def _check_size(archive: zipfile.ZipFile) -> None:
    if sum(member.file_size for member in archive.infolist()) > limits.BYTES:
        raise DataError(f"Unpacked, the workbook {TOO_LARGE}.")
    for member in archive.infolist():
        # A bounded read fails its checksum if the member is larger than it claims.
        with archive.open(member) as file:
            xml = file.read(member.file_size + 1)
        extents = _ods_extents(xml) if member.filename == ODS_CELLS else [_xlsx_extent(xml)]
        for rows, columns in extents:
            if columns > limits.COLUMNS:
                raise DataError(TOO_MANY_COLUMNS)
            if rows > limits.ROWS + SPARE_LINES:
                raise DataError(TOO_MANY_ROWS)
            if rows * columns > MOST_CELLS:
                raise DataError(
                    f"A sheet reaches {rows:,} rows by {columns:,} columns, past the limit of "
                    f"{MOST_CELLS:,} cells. Delete any stray cell far from the table."
                )


def _xlsx_extent(xml: bytes) -> tuple[int, int]:
    """How far the filled cells reach. The first ten columns are too few to matter."""
    far = re.finditer(rb'<c r="([K-Z]|[A-Z]{2,3})\d+"[^>/]*>', xml)
    letters = max({cell[1] for cell in far}, key=lambda name: (len(name), name), default=b"J")
    columns = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
    last = re.compile(rb'<c r="[A-Z]+(\d{1,12})"').match(
        xml, xml.rfind(b"<c ", 0, xml.rfind(b"</c>"))
    )
    return int(last[1]) if last else 0, columns


def _ods_extents(xml: bytes) -> list[tuple[int, int]]:
    """How far the filled cells of each sheet reach, counting repeated rows and cells."""
    extents, row, column = [(0, 0)], 0, 0
    for tag in re.finditer(rb"<table:table(-row|-cell|)[ >/][^>]*", xml):
        repeated = re.search(rb'-repeated="(\d{1,12})', tag[0])
        count = int(repeated[1]) if repeated else 1
        if tag[1] == b"-cell":
            column += count
            if b"value-type" in tag[0]:
                extents[-1] = row, max(extents[-1][1], column)
        elif tag[1]:
            row, column = row + count, 0
        else:
            row = 0
            extents.append((0, 0))
    return extents
