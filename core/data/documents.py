"""A text's documents, each under its own line number or index."""

import os
from collections.abc import Iterable, Mapping
from typing import TypeAlias

import pandas as pd

from ..encoding.columns import as_text
from ..errors import InputError
from ..words import listing
from .counts import HEADINGS
from .files.content import MAX_ROWS, Layout
from .files.layout import likely_grid, read_grid
from .files.sources import Source, load
from .reading import Reading
from .tokens import split_words

CELLS_JUDGED, MOST_COLUMNS = 200, 200
FEWEST_WORDS = 1.5  # in an average cell of text
MAX_TEXT_BYTES = 200 * 2**20

TextSource: TypeAlias = Source | Iterable[str | None] | pd.DataFrame


def read_documents(source: TextSource, column: str | None, layout: Layout) -> Reading[pd.Series]:
    """The documents as a Series of strings. A missing one is empty."""
    if not (isinstance(source, str | os.PathLike) or hasattr(source, "read")):
        if layout:
            raise InputError(f"{listing(layout)} can only be set for a file. Leave it out.")
        return Reading(_strings(source, column), "", "strings")
    content = load(source, layout)  # type: ignore[arg-type]
    if len(content.text) > MAX_TEXT_BYTES or content.text.count(b"\n") > MAX_ROWS:
        raise InputError(f"The text is past the limit of 200 MB or {MAX_ROWS:,} lines. Use a part.")
    if column is not None:
        # A column that is asked for by name has a header, however like the text below it that is.
        grid = read_grid(content, header=True)
        (name,) = grid.find(column)
        cells = grid.columns[name].to_pandas().set_axis(pd.Index(grid.rows, name="row"))
        return grid.reading(cells, "", dict.fromkeys(grid.columns, "left out") | {name: "text"})
    lines = pd.Series(content.text.decode().split("\n"), dtype="str")
    lines.index = pd.RangeIndex(1, len(lines) + 1, name="line")
    lines = lines[lines.str.strip() != ""].loc[layout.get("skip_rows", 0) + 1 :]
    file_name = str(getattr(source, "name", source)).lower()
    table = content.sheets or file_name.endswith((".csv", ".tsv"))
    notes = ("Each whole line is a document. To read one column of a table, name it.",)
    return Reading(lines, "", content.origin, notes if table else (), {}, content.sheets)


def text_column(source: Source) -> str | None:
    """The column of a table that has the most words, unless the table is one of counts.

    It is if it has a column of single words by that name, or more numbers than words in a row.
    """
    grid = likely_grid(source, {"header_rows": 1, "footer_rows": 0})
    if not grid or len(grid.columns) > MOST_COLUMNS or grid.headed(HEADINGS["word"]):
        return None
    lengths = {}
    for name in (name for name in grid.columns if not grid.is_numeric(name)):
        cells = [cell for cell in grid.columns[name][:CELLS_JUDGED].to_pylist() if cell] or [""]
        lengths[name] = sum(len(split_words(cell)) for cell in cells) / len(cells)
    if max(lengths.values(), default=0) <= max(len(grid.columns) - len(lengths), FEWEST_WORDS):
        return None
    return max(lengths, key=lengths.__getitem__)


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
    return as_text(documents.fillna("")).to_pandas().set_axis(documents.index)
