"""A file's table as named columns of text: what the readers of tables, coins and counts share."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Ints
from ...errors import InputError, whole_number
from ...words import listing
from ..export import clean
from ..numerals import CODE, Style, matches, shown_decimal, text_of
from ..reading import Doubt, Reading
from ..states import distinct_names, name_key
from .content import SAVE_AS, Content, Layout
from .delimited import (
    SEPARATORS,
    UNSEPARATED,
    find_separator,
    first_lines,
    split_columns,
    split_lines,
)
from .footers import count_footer_rows
from .headers import COLUMNS_JUDGED, count_header_rows, joined_names
from .sources import Source, load
from .titles import count_title_rows

Data = TypeVar("Data")

HEAD_BYTES, HEAD_ROWS = 2**21, 120
FIRST_LINE = 2  # of a frame's rows, written below its header
# Files that were joined end to end repeat their header, but in fewer rows than this.
REPEATED_HEADERS = 1 / 20
NOT_A_TABLE = re.compile(rb'(?i)\s*(\[\s*[\[{]|\{\s*"|<(\?xml|!doctype|html|table)|%%Matrix)')
PANDAS_INDEX = re.compile(r"Unnamed: 0(\.\d)?|__index_level_\d__")


@dataclass(frozen=True)
class Grid:
    """`rows` holds each row's number in the file, and `keys` any exported index."""

    columns: dict[str, pa.ChunkedArray]
    rows: Ints
    keys: list[pa.ChunkedArray]
    has_header: bool
    style: Style
    origin: str
    content: Content
    notes: list[str]

    def find(self, names: str | Iterable[str]) -> list[str]:
        """The columns that a user's option names, in any letter case."""
        alike = {name_key(name): name for name in self.columns}
        found = []
        for name in [names] if isinstance(names, str | int) else names:
            if name not in self.columns and name_key(name) not in alike:
                raise InputError(
                    f"The file has no column {name!r}. Choose from {listing([*self.columns])}."
                )
            found.append(name if name in self.columns else alike[name_key(name)])
        return found

    def distinct(self, name: str) -> tuple[Ints, pa.Array]:
        """Each row's place among a column's different cells, and those cells."""
        encoded = self.columns[name].dictionary_encode().combine_chunks()
        cells = encoded.dictionary
        if re.search(rb"['\"]", text_of(cells)) and matches(cells, "^('| \")").any():
            cells = pa.array(map(clean, cells.to_pylist()), pa.string())
        return encoded.indices.to_numpy(), cells

    def index(self, candidates: Iterable[str]) -> pd.Index:
        """The first of these columns, or of the keys, to name every row; else the rows' numbers.

        A frame's own index stands for both its keys and its numbers.
        """
        labels = self.content.labels
        named = [(name, self.columns[name]) for name in candidates]
        keys = self.keys if labels is None else []
        for name, column in [*named, *((None, key) for key in keys)]:
            cells = pc.utf8_trim_whitespace(column).combine_chunks()
            index = as_index(cells, name)
            if index.is_unique if index.dtype.kind == "i" else _all_differ(cells):
                return index
        if labels is not None:
            return labels[self.rows - FIRST_LINE]
        return pd.Index(self.rows, name="line")

    def reading(self, data: Data, size: str, meanings: dict[str, str]) -> Reading[Data]:
        columns = dict.fromkeys(self.columns, "left out") | meanings
        return Reading(data, size, self.origin, tuple(self.notes), columns, self.content.sheets)


def _all_differ(cells: pa.Array) -> bool:
    return len(cells.unique()) == len(cells) and pc.index(cells, "").as_py() < 0


def as_index(cells: pa.Array, name: str | None) -> pd.Index:
    """Whole numbers stay numbers, as in a frame that the user reads from the same file."""
    if (
        text_of(cells).isdigit()
        and not matches(cells.filter(pc.starts_with(cells, "0")), CODE).any()
    ):
        with suppress(pa.ArrowInvalid):
            cells = cells.cast(pa.int64())
    return pd.Index(cells.to_pandas(), name=name)


def load_content(source: Source, layout: Layout) -> Content:
    if unknown := [option for option in layout if option not in Layout.__annotations__]:
        options = listing([*Layout.__annotations__], 12)
        raise InputError(f"There is no option {unknown[0]!r}. A file's layout is set by {options}.")
    if not isinstance(layout.get("header", True), bool):
        raise InputError("header must be True or False. To pass over a title, set skip_rows.")
    if layout.get("decimal", ".") not in (".", ","):
        raise InputError(f"decimal must be '.' or ',', not {layout['decimal']!r}.")
    if not re.fullmatch(r'[^"\r\n\0\x80-\U0010ffff]?', str(layout.get("separator", ""))):
        raise InputError(f"separator must be one character, not {layout['separator']!r}.")
    for option in layout.keys() & {"skip_rows", "header_rows", "footer_rows"}:
        whole_number(option, layout.get(option), high=10_000)
    return load(source, layout.get("encoding"), layout.get("sheet"))


def read_grid(content: Content, layout: Layout) -> Grid:
    """Find the table in a file."""
    text, layout, notes = content.text, layout | content.layout, list(content.notes)
    if NOT_A_TABLE.match(text[:200]):
        raise InputError(f"This is JSON, HTML, XML or a matrix of counts, not a table. {SAVE_AS}")
    if below := layout.get("footer_rows"):
        text = text.rstrip(b" \t\n,;|").rsplit(b"\n", int(below))[0]
    separator = layout.get("separator")
    separator = find_separator(text) if separator is None else separator or UNSEPARATED
    labels, skip = _read_head(text, separator, layout, notes)
    table, rows = split_columns(text, separator, len(labels), skip, notes)
    table, rows = _without_idle_rows(table, rows, labels, skip, notes)
    shown = None if separator == "," else shown_decimal(table[:HEAD_ROWS].columns[:COLUMNS_JUDGED])
    style = Style(separator, layout.get("decimal"), shown, layout.get("day_first"))
    if "footer_rows" not in layout and (footer := count_footer_rows(table, rows, style)):
        notes.append(
            f"Left out as totals or footnotes, by row: {listing(rows[-footer:].tolist())}."
        )
        table, rows = table[:-footer], rows[:-footer]
    columns, keys = _name_columns(table, labels, notes)
    origin = content.origin
    if not content.layout and separator != UNSEPARATED:
        origin += f", separated by {SEPARATORS.get(separator, repr(separator))}"
    return Grid(columns, rows, keys, any(labels), style, origin, content, notes)


def _read_head(
    text: bytes, separator: str, layout: Layout, notes: list[str]
) -> tuple[list[str], int]:
    """The columns' labels, empty if there is no header, and the number of rows above the data."""
    skip = int(layout.get("skip_rows", 0))
    head = split_lines(first_lines(text, HEAD_BYTES), separator, skip + HEAD_ROWS)
    head = [_head_cells(row, separator) for row in head]
    if "skip_rows" not in layout:
        skip = count_title_rows(head)
    places = [place for place in range(skip, len(head)) if any(head[place])]
    if not places:
        raise InputError(f"The file has no data in rows {skip + 1} to {skip + HEAD_ROWS}.")
    if titles := [next(filter(None, row)) for row in head[:skip] if any(row)]:
        notes.append(f"Above the table, and passed over: {listing(titles, 3)}.")

    first, *body = (head[place] for place in places)
    width = Counter(map(len, body or [first])).most_common(1)[0][0]
    # R gives the column of row names no cell in the header.
    named_rows = len({row[0] for row in body}) == len(body) and any(row[-1] for row in body)
    if len(first) == width - 1 > (separator != " ") and named_rows:
        first = ["", *first]
    seldom = body.count(first) < REPEATED_HEADERS * len(body)
    rows = [first, *(row for row in body if not (seldom and row == first))]
    count = 0 if layout.get("header") is False else layout.get("header_rows")
    if count is None:
        count = count_header_rows(rows, "header" in layout, places[0] + 1)
    if not count:
        notes.append("There is no header: the first row is data, and the columns are numbered.")
        return [""] * width, places[0]
    if (count := min(int(count), len(rows))) > 1:
        notes.append(f"The header has {count} rows.")
    labels = joined_names(rows[:count])
    if any(labels[width:]) or any(any(row[len(labels) : width]) for row in body):
        # The header sets the width, and the first row that disagrees with it is refused.
        width = len(labels)
    return (labels + [""] * width)[:width], places[count - 1] + 1


def _head_cells(row: list[str], separator: str) -> list[str]:
    cleaned = {cell: clean(cell) for cell in set(row)}
    cells = [*map(cleaned.__getitem__, row)]
    return cells[:-1] if separator == " " and cells[-1:] == [""] else cells


def _rows_equal_to(table: pa.Table, cells: Sequence[str]) -> Ints:
    places = None
    for column, cell in zip(table.columns, cells, strict=True):
        column = column if places is None else column.take(places)
        equal = np.flatnonzero(pc.equal(pc.utf8_trim_whitespace(column), cell).to_numpy())
        places = equal if places is None else places[equal]
        if len(places) == 0:
            break
    return np.array(places, np.intp)


def _without_idle_rows(
    table: pa.Table, rows: Ints, labels: list[str], skip: int, notes: list[str]
) -> tuple[pa.Table, Ints]:
    wanted = np.ones(len(rows), bool)
    wanted[_rows_equal_to(table, [""] * len(labels))] = False
    if not wanted.any():
        question = f"The file has a header, {listing(labels, 4)}, but no rows below it."
        raise Doubt(question, {"that line is data": {"header": False}})
    if empty := rows[wanted][-1] - skip - wanted.sum():
        notes.append(f"Rows that are empty or a remark are passed over: {empty:,}.")
    repeats = _rows_equal_to(table, labels) if sum(map(bool, labels)) > 1 else rows[:0]
    if 0 < len(repeats) < REPEATED_HEADERS * len(rows):
        wanted[repeats] = False
        notes.append(
            f"Left out as repeats of the header, by row: {listing(rows[repeats].tolist())}."
        )
    return (table, rows) if wanted.all() else (table.filter(wanted), rows[wanted])


def _name_columns(
    table: pa.Table, labels: list[str], notes: list[str]
) -> tuple[dict[str, pa.ChunkedArray], list[pa.ChunkedArray]]:
    """The columns by name, but for those with neither name nor content; and any exported index."""
    kept: list[tuple[str, pa.ChunkedArray]] = []
    keys = []
    for label, column in zip(labels, table.columns, strict=True):
        if not label and not (column[0].as_py().strip() or matches(column, r"\S").any()):
            continue
        first = any(labels) and not (label or kept) and _counts_rows(column)
        if first or (PANDAS_INDEX.fullmatch(label) and len(labels) > 1):
            keys.append(column)
            notes.append("An exported index names the rows, and is not a variable.")
        else:
            kept.append((label, column))
    names, renamed = distinct_names(label for label, _ in kept)
    notes += renamed if any(labels) else []
    return {name: column for name, (_, column) in zip(names, kept, strict=True)}, keys


def _counts_rows(column: pa.ChunkedArray) -> bool:
    """Whether its cells all differ, or count from 0 again and again as in stacked tables."""
    if len(column.unique()) == len(column):
        return True
    numbers = pd.to_numeric(column.to_numpy(), errors="coerce")
    return bool(numbers.max() > 1 and ((np.diff(numbers) == 1) | (numbers[1:] == 0)).all())
