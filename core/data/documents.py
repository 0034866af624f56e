"""A text's documents, each under its own line number or index."""

import os
from collections.abc import Iterable, Mapping
from typing import TypeAlias

import pandas as pd

from ..errors import InputError, whole_number
from ..words import listing
from .amounts import is_numeric
from .counts import HEADINGS
from .files.content import MAX_ROWS, Layout
from .files.grid import load_content, read_grid
from .files.sources import Source
from .reading import Reading
from .states import name_key
from .tokens import split_words

CELLS_JUDGED, MOST_COLUMNS = 200, 200
FEWEST_WORDS = 1.5  # in an average cell of text
MAX_TEXT_BYTES = 200 * 2**20
TOO_LONG = f"The text is past the limit of 200 MB or {MAX_ROWS:,} lines. Use a part."

TextSource: TypeAlias = Source | Iterable[str | None] | pd.DataFrame


def read_documents(source: TextSource, column: str | None, layout: Layout) -> Reading[pd.Series]:
    """The documents as a Series of strings. A missing one is empty."""
    if isinstance(source, str | os.PathLike) or hasattr(source, "read"):
        file: Source = source  # type: ignore[assignment]
        return _lines(file, layout) if column is None else _column(file, column, layout)
    if layout:
        raise InputError(f"{listing(layout)} can only be set for a file. Leave it out.")
    return Reading(_strings(source, column), "", "strings", (), {}, ())


def text_column(source: Source) -> str | None:
    """The column of a table that has the most words, unless the table is one of counts.

    It is if it has a column of single words by that name, or more numbers than words in a row.
    """
    try:
        grid = read_grid(load_content(source, {}), {"header_rows": 1, "footer_rows": 0})
    except InputError:
        return None
    names = list(grid.columns)
    if len(names) > MOST_COLUMNS or any(HEADINGS["word"].fullmatch(name_key(n)) for n in names):
        return None
    lengths = {}
    for name in (name for name in names if not is_numeric(grid, name)):
        cells = [cell for cell in grid.columns[name][:CELLS_JUDGED].to_pylist() if cell] or [""]
        lengths[name] = sum(len(split_words(cell)) for cell in cells) / len(cells)
    if max(lengths.values(), default=0) <= max(len(names) - len(lengths), FEWEST_WORDS):
        return None
    return max(lengths, key=lengths.__getitem__)


def _lines(source: Source, layout: Layout) -> Reading[pd.Series]:
    content = load_content(source, layout)
    if len(content.text) > MAX_TEXT_BYTES or content.text.count(b"\n") > MAX_ROWS:
        raise InputError(TOO_LONG)
    lines = pd.Series(content.text.decode().split("\n"), dtype="str")
    lines.index = pd.RangeIndex(1, len(lines) + 1, name="line")
    lines = lines.iloc[whole_number("skip_rows", layout.get("skip_rows", 0)) :]
    notes = list(content.notes)
    if content.sheets or str(getattr(source, "name", source)).lower().endswith((".csv", ".tsv")):
        notes.append("Each whole line is a document. To read one column of a table, name it.")
    filled = lines[lines.str.strip() != ""]
    return Reading(filled, "", content.origin, tuple(notes), {}, content.sheets)


def _column(source: Source, column: str, layout: Layout) -> Reading[pd.Series]:
    # A column that is asked for by name has a header, however like the text below it that looks.
    grid = read_grid(load_content(source, layout), {"header": True, **layout})
    (name,) = grid.find(column)
    if grid.columns[name].nbytes > MAX_TEXT_BYTES:
        raise InputError(TOO_LONG)
    cells = grid.columns[name].to_pandas().astype("str").fillna("")
    cells.index = pd.Index(grid.rows, name="row")
    return grid.reading(cells, "", {name: "text"})


def _strings(source: object, column: str | None) -> pd.Series:
    if hasattr(source, "columns"):
        if column not in list(source.columns):
            raise InputError(f"Name the column of text: one of {listing(source.columns)}.")
        source = source[column]  # type: ignore[index]
    elif column is not None:
        raise InputError(f"Only a table has a column {column!r}. Leave the column out.")
    if isinstance(source, bytes) or not isinstance(source, Iterable):
        raise InputError(
            f"Give a file, or a list or Series of strings, not a {type(source).__name__}."
        )
    indexed = isinstance(source, pd.Series | Mapping)
    documents = pd.Series(source if indexed else list(source), dtype=object)
    for name, text in documents.dropna().items():
        if not isinstance(text, str):
            raise InputError(f"Document {name!r} is {listing([text])}, not text. Give strings.")
    # A post that was cut short may end in half an emoji, which is no character.
    whole = documents.fillna("").map(lambda text: text.encode(errors="replace").decode())
    return whole.astype("str")
