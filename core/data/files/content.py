"""A file's text, the options that say how it is laid out, and the limits on its size."""

from dataclasses import dataclass, field
from typing import TypedDict

import pandas as pd

from ...errors import InputError
from ...words import counted

MAX_BYTES = 2**30
MAX_ROWS = 10_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 100_000_000
PIECE = 2**22
SAVE_AS = "Save it as CSV or xlsx."


class Layout(TypedDict, total=False):
    """Corrections to how a file is read. Whatever is not given is worked out from the file."""

    header: bool  # whether the table's first row names its columns
    header_rows: int  # how many rows do
    skip_rows: int  # how many rows lie above the table
    footer_rows: int  # and below it
    separator: str  # one character, or "" for a single column
    decimal: str  # "." or ","
    day_first: bool  # whether 01/02/2024 is in February
    encoding: str
    sheet: str


@dataclass(frozen=True)
class Content:
    """`origin` says in words where `text` came from. Only a workbook has `sheets`.

    The format itself may settle some of the `layout`, and declare columns `nominal`.
    """

    text: bytes
    origin: str
    sheets: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    layout: Layout = field(default_factory=lambda: Layout())
    nominal: tuple[str, ...] = ()
    labels: pd.Index | None = None  # of a frame's rows, which has no lines to number


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError("The file holds more than the limit of 1 GB. Use a sample of its rows.")


def check_shape(rows: int, columns: int) -> None:
    if rows > MAX_ROWS + 1 or columns > MAX_COLUMNS or (rows - 1) * columns > MAX_CELLS:
        raise InputError(
            f"The file has {counted(rows, 'row')} and {counted(columns, 'column')}. The limits are "
            f"{MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells. Use a part."
        )
