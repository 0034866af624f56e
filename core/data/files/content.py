"""A file's text, the options that say how it is laid out, and the limits on its size."""

import re
from typing import NamedTuple, TypedDict

import pandas as pd

from ...errors import InputError, check_choice, whole_number
from ...words import counted

MAX_BYTES, MAX_ROWS, MAX_COLUMNS, MAX_CELLS = 2**30, 10_000_000, 20_000, 100_000_000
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


class Content(NamedTuple):
    """UTF-8 `text`, its `origin` in words, and the `layout` that the user or the format states."""

    text: bytes
    origin: str
    layout: Layout
    sheets: tuple[str, ...] = ()
    categories: dict[str, list[str]] | None = None  # of the columns that declare them
    labels: pd.Index | None = None  # of a frame's rows, which has no lines to number


def check_layout(layout: Layout) -> None:
    for option, value in layout.items():
        check_choice("An option for a file's layout", option, Layout.__annotations__)
        if option.endswith("_rows"):
            layout[option] = whole_number(option, value, high=10_000)  # type: ignore[literal-required]
    check_choice("decimal", layout.get("decimal", "."), [".", ","])
    if not isinstance(layout.get("header", True), bool):
        raise InputError("header must be True or False. To pass over a title, set skip_rows.")
    if not re.fullmatch(r'[^"\r\n\0\x80-\U0010ffff]?', str(layout.get("separator", ""))):
        raise InputError(f"separator must be one character, not {layout['separator']!r}.")


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError("The file holds more than the limit of 1 GB. Use a sample of its rows.")


def check_shape(rows: int, columns: int) -> None:
    if rows > MAX_ROWS + 1 or columns > MAX_COLUMNS or (rows - 1) * columns > MAX_CELLS:
        raise InputError(
            f"The file has {counted(rows, 'row')} and {counted(columns, 'column')}. The limits are "
            f"{MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells. Use a part."
        )
