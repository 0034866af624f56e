"""Delimited text as columns of cells, each row with its number in the file."""

import csv
import io
import re
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.csv

from ...arrays import Ints
from ...errors import InputError
from ...words import counted, listing
from ..reading import Doubt
from .content import check_shape

SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}
# No file uses this character, so it makes each line one cell.
UNSEPARATED = "\x1f"
SAMPLE_LINES, SAMPLE_CHARACTERS = 100, 8000
# Spaces also occur inside names, so they separate only numbers, or cells beside quoted text.
NUMBER, QUOTED = r"(?:[-+]?[\d.]+(?:[eE][-+]?\d+)?|NA)", r'"[^"]*"'
SPACED_ROW = re.compile(
    rf' *(?:{NUMBER}(?: +(?:{NUMBER}|{QUOTED}))+|{QUOTED}(?: +(?:{QUOTED}|[^\s",;|]+))+) *'
)
REMARK = re.compile(r"# |```|[^\W\d]+ ?: ")


def first_lines(text: bytes, size: int) -> str:
    """About `size` bytes of whole lines, or the start of a first line that is longer."""
    head = text[:size]
    if len(text) > size and b"\n" in head:
        head = head[: head.rindex(b"\n") + 1]
    return head.decode(errors="ignore")


def find_separator(text: bytes) -> str:
    import clevercsv

    lines = [*islice(filter(str.strip, first_lines(text, 2**18).split("\n")), SAMPLE_LINES)] or [""]
    # The sniffer's time grows with the lines, and as the square of a word's length.
    lines = lines[: max(6, SAMPLE_CHARACTERS // (1 + max(map(len, lines))))]
    sample = re.sub(r'([^\s,;|"]{20})[^\s,;|"]+', r"\1", "\n".join(lines))
    # Answers such as "Yes, often" put commas in every line but the header.
    reach = {mark: sum(mark in line for line in lines) for mark in ",;\t|"}
    marks = [mark for mark in reach if mark != "," or reach[mark] == max(reach.values())]
    if SPACED_ROW.fullmatch(lines[-1]):
        return " "
    dialect = clevercsv.Sniffer().sniff(sample, delimiters=marks)
    return dialect.delimiter if dialect and dialect.delimiter else UNSEPARATED


def split_lines(text: str, separator: str, most: int) -> list[list[str]]:
    rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        return list(islice(rows, most))
    except csv.Error:
        raise InputError(
            f"A cell that reaches row {rows.line_num:,} is over {csv.field_size_limit():,} "
            "characters long. Look above it for a quotation mark that is never closed."
        ) from None


def split_columns(
    text: bytes, separator: str, width: int, skip: int, notes: list[str]
) -> tuple[pa.Table, Ints]:
    """The rows after the first `skip`, as `width` columns of text, and their row numbers."""
    lines = text.count(b"\n") + (not text.endswith(b"\n"))
    check_shape(lines - skip, width)
    _check_quotes(text, separator)
    uneven: dict[int, list[str]] = {}
    faults: list[InputError] = []

    def fit(row: pyarrow.csv.InvalidRow) -> str:
        try:
            uneven[row.number] = [] if row.number <= skip else _fit(row, separator, width)
        except InputError as error:
            faults.append(error)
        return "error" if faults else "skip"

    names = [str(place) for place in range(width)]
    as_text = dict.fromkeys(names, pa.string())
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(text),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=2**23),
            pyarrow.csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=fit,
            ),
            pyarrow.csv.ConvertOptions(column_types=as_text, check_utf8=False),
        )
    except pa.ArrowInvalid:
        faults.append(InputError("A row is over 8 MB long. Check the file's quotes."))
        raise faults[0] from None
    if (found := len(table) + len(uneven)) < lines:
        notes.append(f"Quoted cells run over line ends, so {lines:,} lines make {found:,} rows.")
    numbers = np.delete(np.arange(1, found + 1), np.array([*uneven], int) - 1)
    if refitted := {number: cells for number, cells in uneven.items() if cells}:
        extra = pa.table(list(map(pa.array, zip(*refitted.values(), strict=True))), names)
        numbers = np.append(numbers, [*refitted])
        table, numbers = pa.concat_tables([table, extra]).take(numbers.argsort()), np.sort(numbers)
    above = int(np.searchsorted(numbers, skip, "right"))
    return table.slice(above), numbers[above:]


def _fit(row: pyarrow.csv.InvalidRow, separator: str, width: int) -> list[str]:
    """The cells of a row with too few or too many separators; none if it can't be data."""
    cells = [cell for cells in split_lines(row.text.strip(" "), separator, 1) for cell in cells]
    if len(cells) >= width and not "".join(cells[width:]).strip():
        return cells[:width]
    if not "".join(cells).strip() or REMARK.match(row.text):
        return []
    fault = f"Row {row.number:,} has {counted(len(cells), 'cell')} where the table has {width:,}"
    fault += f": {listing([row.text])}."
    if width == 1:
        raise Doubt(fault, {"each line is one cell": {"separator": ""}})
    if len(cells) < width:
        raise InputError(f"{fault} The file may be cut short. Complete the row or delete it.")
    raise InputError(f"{fault} Quote a value that holds the separator, or set the separator.")


def _check_quotes(text: bytes, separator: str) -> None:
    """An unclosed quotation mark would swallow every row after it."""
    if b'"' not in text or text.count(b'"') % 2 == 0:
        return
    lines = io.TextIOWrapper(io.BytesIO(text), "utf-8")
    rows, done = csv.reader(lines, delimiter=separator, strict=True), 0
    try:
        for _ in rows:
            done += 1
    except csv.Error:
        raise InputError(
            f"A quotation mark in row {done + 1:,} is never closed. The file may be cut short; "
            "if not, close the mark or delete it."
        ) from None
