"""Workbooks, Parquet, Arrow frames and ARFF, each as comma-separated text."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterable
from typing import IO, Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ...encoding.dates import numbers_of
from ...errors import InputError
from ...words import listing
from .content import PIECE, SAVE_AS, Content, Layout, check_bytes, check_shape

STATED = Layout(header_rows=1, skip_rows=0, footer_rows=0, separator=",", decimal=".")
BATCH_ROWS = 2**15
MAX_WORKBOOK_BYTES, MAX_WORKBOOK_CELLS = 400 * 2**20, 20_000_000
MAX_WORKBOOK_RATIO = 100  # Real sheets shrink by up to about 30 times.


def from_arrow(source: Any) -> Content:
    """A Parquet file's bytes, or a frame."""
    from pyarrow.parquet import ParquetFile, read_schema

    text, origin = io.BytesIO(), "a Parquet file" if isinstance(source, bytes) else "a frame"
    labels, categories = None, {}
    try:
        if isinstance(source, bytes):
            schema = read_schema(pa.BufferReader(source))
            # Repeated text stays packed until its size is known.
            file = ParquetFile(pa.BufferReader(source), read_dictionary=range(len(schema)))
            batches, groups = file.iter_batches(BATCH_ROWS), range(file.num_row_groups)
            check_shape(file.metadata.num_rows, len(schema))
            check_bytes(sum(file.metadata.row_group(at).total_byte_size for at in groups))
        else:
            table = _from_pandas(source) if isinstance(source, pd.DataFrame) else pa.table(source)
            schema, batches = table.schema, table.to_batches(BATCH_ROWS)
            labels = source.index if isinstance(source, pd.DataFrame) else pd.RangeIndex(len(table))
        plain = pa.schema((name, pa.string()) for name in schema.names)
        for column in schema.empty_table().columns:  # Lists are refused before they are unpacked.
            _spelled(column.combine_chunks())
        with pyarrow.csv.CSVWriter(text, plain) as writer:
            for batch in batches:
                size = text.tell()
                for column, cells in zip(schema, batch.columns, strict=True):
                    if pa.types.is_dictionary(cells.type):
                        words = _spelled(cells.dictionary)
                        size += pc.sum(pc.binary_length(words).take(cells.indices)).as_py() or 0
                        if pa.types.is_dictionary(column.type) and column.name not in categories:
                            categories[column.name] = words.to_pylist()
                check_bytes(size)
                writer.write(pa.record_batch([*map(_spelled, batch.columns)], plain))
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise InputError(f"Can't read {origin} as a table ({error}). {SAVE_AS}") from None
    return Content(text.getvalue(), origin, STATED, categories=categories, labels=labels)


def _from_pandas(frame: pd.DataFrame) -> pa.Table:
    """Without its index, which names the rows."""
    return pa.table([_column(cells) for _, cells in frame.items()], [*map(str, frame.columns)])


def _column(cells: pd.Series) -> pa.Array:
    try:
        return pa.array(cells)
    except (pa.ArrowInvalid, TypeError):  # Arrow takes no sparse or mixed column.
        return pa.array(cells.astype("string"))


def _spelled(cells: pa.Array) -> pa.Array:
    """As text. A duration is in hours, where Arrow would write its ticks."""
    if pa.types.is_dictionary(cells.type):
        return _spelled(cells.dictionary).take(cells.indices)
    if pa.types.is_duration(cells.type):
        cells = pa.array(numbers_of(cells.to_pandas()), from_pandas=True)
    elif isinstance(cells.type, pa.ExtensionType):  # pandas' periods and intervals
        cells = pa.array(pa.chunked_array([cells]).to_pandas().astype("string"))
    return cells.cast(pa.string())


def from_arff(data: bytes) -> Content:
    import arff

    check_shape(data.count(b"\n"), data.lower().count(b"@attribute"))
    try:
        found = arff.loads(data.decode())
    except (arff.ArffException, ValueError, LookupError) as error:
        fault = f"line {error.line:,}" if isinstance(error, arff.ArffException) else "its data"
        raise InputError(f"Can't read {fault} of the ARFF file. Correct it. {SAVE_AS}") from None
    kinds = dict(found["attributes"])
    categories = {name: kind for name, kind in kinds.items() if isinstance(kind, list)}
    return Content(_as_text([kinds, *found["data"]]), "an ARFF file", STATED, categories=categories)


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
        fault = f"The workbook can't be opened ({error}). It may be cut short, or locked."
        raise InputError(f"{fault} {SAVE_AS}") from None
    # A cover sheet or a few notes often come before the data.
    largest = max(sheet.height * sheet.width for sheet in sheets)
    sheet = next(sheet for sheet in sheets if 4 * sheet.height * sheet.width >= largest)
    last_row, last_column = sheet.end or (0, 0)
    _check_cells(last_row + 1, last_column + 1)
    rows = sheet.to_python(skip_empty_area=False)
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1] if column <= last_column else ():
            row[column] = rows[top][column]
    return Content(_as_text(rows), f"sheet {sheet.name!r}", Layout(separator=","), tuple(names))


def _as_text(rows: Iterable[Iterable[Any]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [int(cell) if type(cell) is float and cell.is_integer() else cell for cell in row]
        for row in rows
    )
    return text.getvalue().encode()


def _check_unpacked_size(data: bytes) -> None:
    """A sheet is held as a full rectangle, so one stray cell can ask for gigabytes."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        size, spanned = sum(member.file_size for member in archive.infolist()), 0
        if size > min(MAX_WORKBOOK_BYTES, MAX_WORKBOOK_RATIO * len(data) + 2**24):
            raise InputError(
                f"The workbook unpacks to {size / 2**20:,.0f} MB. The limit is 400 MB, and "
                f"{MAX_WORKBOOK_RATIO} times its own size. Save the sheet as CSV."
            )
        for member in (name for name in archive.namelist() if "worksheets/" in name):
            rows, columns = _extent(archive.open(member))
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
