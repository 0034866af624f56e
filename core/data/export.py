"""CSV for download, in which no text can act as a spreadsheet formula."""

import csv
import re
from typing import Any

import pandas as pd

from ..encoding.states import NUMBER, tidy

# Text that already starts with apostrophes gets one more, so that reading undoes just ours.
FORMULA = re.compile(r"'*\s*[-=+@＝＋－＠]")


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """UTF-8 CSV that `read_table` reads back. An index of names is written as the first column.

    Parameters
    ----------
    frame
        Any DataFrame.

    Returns
    -------
    bytes
        Text that starts with `=`, `+`, `-` or `@` has an apostrophe before it.

    Examples
    --------
    >>> csv_bytes(pd.DataFrame({"=x": ["=1+1"], "y": [-2.5]}))
    b"'=x,y\\n'=1+1,-2.5\\n"
    """
    if any(frame.index.names) or frame.index.dtype.kind not in "iu":
        names = ["" if name is None else name for name in frame.index.names]
        frame = frame.rename_axis(names).reset_index(allow_duplicates=True)
    columns = {place: _guard_column(cells) for place, (_, cells) in enumerate(frame.items())}
    safe = pd.DataFrame(columns, copy=False).set_axis([*map(_guard, frame.columns)], axis=1)
    text = safe.to_csv(index=False, lineterminator="\n")
    if re.search("[;|\t\r]", text):
        # Unquoted, such text would be split by a spreadsheet that expects another separator.
        text = safe.to_csv(index=False, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    # Excel takes a file for UTF-8 only if it starts with the byte-order mark.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig", errors="replace")


def clean(cell: str) -> str:
    """A cell's text, without stray spaces or the marks that only protected it."""
    if cell.startswith(' "') and cell.endswith('"'):
        cell = cell[2:-1].replace('""', '"')
    return tidy(cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell)


def _guard(cell: Any) -> Any:
    text = str(cell)
    is_number = text.startswith("-") and (NUMBER.fullmatch(text) or isinstance(cell, float))
    return "'" + text if FORMULA.match(text) and not is_number else cell


def _guard_column(cells: pd.Series) -> Any:
    return (cells if cells.dtype.kind in "biufM" else cells.map(_guard, na_action="ignore")).array
