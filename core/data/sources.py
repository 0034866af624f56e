"""From a path or an open file to UTF-8 text. A workbook's sheet becomes comma-separated text."""

import codecs
import csv
import gzip
import io
import os
import re
import zipfile
import zlib
from dataclasses import dataclass
from typing import IO, Any, TypeAlias

from ..errors import InputError
from ..words import listing

Source: TypeAlias = str | os.PathLike[str] | IO[bytes] | IO[str]

MAX_BYTES = 2**30
MAX_WORKBOOK_BYTES = 400 * 2**20
MAX_WORKBOOK_CELLS = 20_000_000
# Real sheets shrink by up to about 30 times.
MAX_WORKBOOK_RATIO = 100
# Among all encodings, a short Western file is often taken for another language's.
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
PIECE = 2**22
SAVE_AS = "Save it as CSV or xlsx."


@dataclass(frozen=True)
class Content:
    """`origin` says in words where `text` came from. Only a workbook has `sheets`."""

    text: bytes
    origin: str
    sheets: tuple[str, ...] = ()


def load(source: Source, encoding: str | None = None, sheet: str | None = None) -> Content:
    data = _read(source)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        content = _workbook(data, sheet)
    else:
        content = _text(data, encoding)
    if not re.search(rb'[^\s,;"]', content.text):
        what = content.origin if content.sheets else "file"
        raise InputError(f"The {what} is empty. Choose a file with at least one row of data.")
    return content


def _read(source: Source) -> bytes:
    try:
        if isinstance(source, str | os.PathLike):
            path = os.path.expanduser(source)
            _check_size(os.path.getsize(path))
            with open(path, "rb") as file:
                data = _drain(file)
        elif hasattr(source, "read"):
            if source.seekable():
                source.seek(0)
            data = _drain(source)
        else:
            raise InputError(f"Give a path or an open file, not a {type(source).__name__}.")
        return _drain(gzip.GzipFile(fileobj=io.BytesIO(data))) if data[:2] == b"\x1f\x8b" else data
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError("The compressed file is cut short or damaged. Copy it again.") from None
    except (OSError, UnicodeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"Can't read {str(source)[:300]!r}: {reason}.") from None


def _drain(file: Any) -> bytes:
    data = io.BytesIO()
    while piece := file.read(PIECE):
        data.write(piece.encode() if isinstance(piece, str) else piece)
        _check_size(data.tell())
    return data.getvalue()


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError("The file holds more than the limit of 1 GB. Use a sample of its rows.")


def _text(data: bytes, encoding: str | None) -> Content:
    import chardet

    encoding = (
        encoding
        or chardet.detect(data, include_encodings=ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    )
    if encoding is None:
        raise InputError(f"This is a binary file, not text or a workbook. {SAVE_AS}")
    text = io.BytesIO()
    try:
        with io.TextIOWrapper(io.BytesIO(data), encoding) as lines:
            while piece := lines.read(PIECE):
                # Fixed-width exports pad their text with NULs.
                text.write(piece.encode().replace(b"\0", b""))
    except LookupError:
        raise InputError(f"There is no encoding {encoding!r}. Try 'utf-8' or 'cp1252'.") from None
    except UnicodeError:
        raise InputError(
            f"The file is not whole {encoding} text: it is cut short, binary, or in another "
            "encoding. Set the encoding, or save it as UTF-8."
        ) from None
    return Content(text.getvalue().removeprefix(codecs.BOM_UTF8), f"{encoding.upper()} text")


def _workbook(data: bytes, name: str | None) -> Content:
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
        sheets = [
            book.get_sheet_by_name(each, load_merged_cells=False)
            for each in (names if name is None else [name])
        ]
    except (calamine.CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise InputError(
            f"The file can't be opened as a workbook ({error}). It may be cut short, locked, or "
            f"another kind of file. {SAVE_AS}"
        ) from None
    # A cover sheet or a few notes often come before the data.
    largest = max(sheet.height * sheet.width for sheet in sheets)
    sheet = next(sheet for sheet in sheets if 4 * sheet.height * sheet.width >= largest)
    last_row, last_column = sheet.end or (0, 0)
    _check_cells(last_row + 1, last_column + 1)
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [int(cell) if type(cell) is float and cell.is_integer() else cell for cell in row]
        for row in sheet.to_python(skip_empty_area=False)
    )
    return Content(text.getvalue().encode(), f"sheet {sheet.name!r}", tuple(names))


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
