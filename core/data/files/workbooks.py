"""A workbook's sheet as comma-separated text."""

import csv
import io
import re
import zipfile
import zlib
from typing import IO, Any

from ...errors import InputError
from ...words import listing
from .content import PIECE, SAVE_AS, Content, Layout

MAX_WORKBOOK_BYTES = 400 * 2**20
MAX_WORKBOOK_CELLS = 20_000_000
# Real sheets shrink by up to about 30 times.
MAX_WORKBOOK_RATIO = 100


def from_workbook(data: bytes, name: str | None) -> Content:
    import python_calamine as calamine

    try:
        if data.startswith(b"PK"):
            _check_unpacked_size(data)
        book = calamine.load_workbook(io.BytesIO(data))
        names = [
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.typ == calamine.SheetTypeEnum.WorkSheet
            and (sheet.visible == calamine.SheetVisibleEnum.Visible or sheet.name == name)
        ]
        if not names or name not in [None, *names]:
            raise InputError(f"The workbook has no sheet {name!r}. Choose from {listing(names)}.")
        wanted = [name] if name else names
        sheets = [book.get_sheet_by_name(each, load_merged_cells=True) for each in wanted]
    except (calamine.CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise InputError(
            f"The file can't be opened as a workbook ({error}). It may be cut short, locked, or "
            f"another kind of file. {SAVE_AS}"
        ) from None
    # A cover sheet or a few notes often come before the data.
    largest = max(sheet.height * sheet.width for sheet in sheets)
    sheet = next(sheet for sheet in sheets if 4 * sheet.height * sheet.width >= largest)
    origin = f"sheet {sheet.name!r}"
    return Content(_as_text(sheet), origin, tuple(names), layout=Layout(separator=","))


def _as_text(sheet: Any) -> bytes:
    last_row, last_column = sheet.end or (0, 0)
    _check_cells(last_row + 1, last_column + 1)
    rows = sheet.to_python(skip_empty_area=False)
    for (top, column), (bottom, _) in sheet.merged_cell_ranges:
        for row in rows[top + 1 : bottom + 1] if column <= last_column else ():
            row[column] = rows[top][column]
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [int(cell) if type(cell) is float and cell.is_integer() else cell for cell in row]
        for row in rows
    )
    return text.getvalue().encode()


def _check_unpacked_size(data: bytes) -> None:
    """A sheet is held as a full rectangle, so one stray cell can ask for gigabytes."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = sum(member.file_size for member in archive.infolist())
        if size > min(MAX_WORKBOOK_BYTES, MAX_WORKBOOK_RATIO * len(data) + 2**24):
            raise InputError(
                f"The workbook unpacks to {size / 2**20:,.0f} MB. The limit is 400 MB, and "
                f"{MAX_WORKBOOK_RATIO} times its own size. Save the sheet as CSV."
            )
        spanned = 0
        for member in archive.namelist():
            if "worksheets/" in member:
                with archive.open(member) as file:
                    rows, columns = _extent(file)
                _check_cells(rows, columns, spanned)
                spanned += rows * columns


def _extent(sheet: IO[bytes]) -> tuple[int, int]:
    """The last filled row and column. A sheet's own statement of them may be missing or stale."""
    rows, columns = 0, 0
    while piece := sheet.read(PIECE):
        cells = re.findall(rb' r="([A-Z]{1,3})(\d{1,9})"[^>/]*>', piece)
        rows = max([rows, *map(int, {row for _, row in cells})])
        for name in {name for name, _ in cells}:
            columns = max(columns, sum((code - 64) * 26**i for i, code in enumerate(name[::-1])))
    return rows, columns


def _check_cells(rows: int, columns: int, spanned: int = 0) -> None:
    if spanned + rows * columns > MAX_WORKBOOK_CELLS:
        raise InputError(
            f"A sheet spans {rows:,} rows by {columns:,} columns, past the workbook's limit of "
            f"{MAX_WORKBOOK_CELLS:,} cells. Delete stray cells far from the data, or save as CSV."
        )
