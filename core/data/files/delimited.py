"""Delimited text as columns of cells, each row with its number in the file."""

import csv
import io
import re
from itertools import filterfalse, islice

import numpy as np
import pyarrow as pa
import pyarrow.csv

from ...arrays import Ints
from ...errors import Doubt, InputError
from ...words import counted, listing
from .content import check_shape

SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}
UNSEPARATED = "\x1f"  # No file uses this character, so it makes each line one cell.
SAMPLE_LINES, SAMPLE_CHARACTERS = 60, 300
VALUE = re.compile(r'"[^"]*"|(?<![^\s,;|])([-+]?[\d.]+([eE][-+]?\d+)?|NA)(?![^\s,;|])')
PHRASE = re.compile(r"[^\n\t,;|]*[^\s,;|01][^\n\t,;|]*")
COMMENT = re.compile("# (?!of )|```|sep=")
# These are often a title and a footnote, whose commas separate nothing.
LONE_LINE = re.compile(r'\A.*\n(?:(?:"")?\n)+(?=.+\n.)')
REMARK = re.compile(rf"{COMMENT.pattern}|[^\W\d]+ ?: ")


def first_lines(text: bytes, size: int) -> str:
    """The whole lines that start in the first `size` bytes."""
    return text[: text.find(b"\n", size) + 1 or None].decode(errors="ignore")


def find_separator(text: str) -> str:
    """The sniffer sees only the lines' shape, with every value and phrase as the same number."""
    import clevercsv

    lines = [*islice(filter(str.strip, io.StringIO(LONE_LINE.sub("", text))), SAMPLE_LINES)]
    shape = VALUE.sub("100", "".join([*filterfalse(REMARK.match, lines)] or lines)).split("\n")
    sample = "\n".join(PHRASE.sub("100", line[:SAMPLE_CHARACTERS]) for line in shape)
    dialect = clevercsv.Detector().detect(sample, [*SEPARATORS], method="consistency")
    return dialect.delimiter if dialect and dialect.delimiter else UNSEPARATED


def split_lines(text: str, separator: str, most: int) -> list[list[str]]:
    lines = (line.strip(" \n") + "\n" for line in io.StringIO(text))
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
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
    uneven: dict[int, str] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        uneven[row.number] = row.text
        return "skip"

    schema = pa.schema((str(place), pa.string()) for place in range(width))
    reading = pyarrow.csv.ReadOptions(
        use_threads=False, block_size=2**23, column_names=schema.names
    )
    parsing = pyarrow.csv.ParseOptions(delimiter=separator, invalid_row_handler=set_aside)
    parsing.newlines_in_values, parsing.ignore_empty_lines = True, False
    converting = pyarrow.csv.ConvertOptions(check_utf8=False, column_types=schema)
    try:
        table = pyarrow.csv.read_csv(pa.BufferReader(text), reading, parsing, converting)
    except pa.ArrowInvalid:
        raise InputError("A row is over 8 MB long. Check the file's quotes.") from None
    if (found := len(table) + len(uneven)) < lines:
        notes.append(f"Quoted cells run over line ends, so {lines:,} lines make {found:,} rows.")
    rows = np.delete(np.arange(1, found + 1), np.array([*uneven], int) - 1)
    fitted = {row: _fit(row, line, separator, width) for row, line in uneven.items() if row > skip}
    if fitted := {row: cells for row, cells in fitted.items() if cells}:
        rows = np.append(rows, [*fitted])
        extra = pa.table([*zip(*fitted.values(), strict=True)], schema=schema)
        table, rows = pa.concat_tables([table, extra]).take(rows.argsort()), np.sort(rows)
    above = int(np.searchsorted(rows, skip, "right"))
    return table[above:], rows[above:]


def _fit(row: int, line: str, separator: str, width: int) -> list[str]:
    """The cells of a row with too few or too many separators; none if it can't be data."""
    cells = [cell for cells in split_lines(line, separator, 1) for cell in cells]
    if len(cells) >= width and not "".join(cells[width:]).strip():
        return cells[:width]
    if not "".join(cells).strip() or COMMENT.match(line):
        return []
    fault = f"Row {row:,} has {counted(len(cells), 'cell')} where the table has {width:,}"
    fault += f": {listing([line])}."
    if width == 1:
        title = {"the rows above it are a title": {"skip_rows": row - 1}}
        raise Doubt(fault, {"each line is one cell": {"separator": ""}, **title})
    if len(cells) < width:
        raise InputError(f"{fault} The file may be cut short. Complete the row or delete it.")
    raise InputError(f"{fault} Quote a value that holds the separator, or set the separator.")


def _check_quotes(text: bytes, separator: str) -> None:
    """An unclosed quotation mark would swallow the rows after it."""
    if b'"' in text and text.count(b'"') % 2:
        lines, row = io.TextIOWrapper(io.BytesIO(text), "utf-8"), 1
        try:
            for _ in csv.reader(lines, delimiter=separator, strict=True):
                row += 1
        except csv.Error:
            fault = f"A quotation mark in row {row:,} is never closed."
            raise InputError(f"{fault} The file may be cut short; if not, correct it.") from None
