"""A file's table as named columns of text: what the readers of tables, coins and counts share."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import TypedDict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..arrays import Ints
from ..errors import InputError, whole_number
from ..words import listing
from .columns import FEW_STATES
from .delimited import (
    HEAD_BYTES,
    SEPARATORS,
    UNSEPARATED,
    find_separator,
    first_lines,
    split_columns,
    split_rows,
)
from .export import unguard
from .footers import footer_rows
from .headers import COLUMNS_JUDGED, VALUE, count_title_rows, header_odds, second_header
from .sources import SAVE_AS, Content, Source, load
from .states import distinct_names, name_key, tidy

HEAD_ROWS = 200


class Layout(TypedDict, total=False):
    """Corrections to how a file is read. Whatever is not given is worked out from the file."""

    header: bool  # whether the table's first row names its columns
    skip_rows: int  # how many rows lie above the table
    separator: str  # one character, or "" for a single column
    decimal: str  # "." or ","
    encoding: str
    sheet: str


@dataclass(frozen=True)
class Grid:
    """`rows` holds each row's number in the file, and `origin` says how the file was read."""

    columns: dict[str, pa.ChunkedArray]
    rows: Ints
    has_header: bool
    separator: str
    decimal: str | None
    origin: str
    sheets: tuple[str, ...]
    notes: tuple[str, ...]

    @cached_property
    def shown_decimal(self) -> str | None:
        """The decimal mark, if numbers that can be read only one way agree on it."""
        if self.separator == ",":
            return None
        columns = islice(self.columns.values(), COLUMNS_JUDGED)
        text = "\n".join(cell for each in columns for cell in each[:HEAD_ROWS].to_pylist())
        marks = set(re.findall(r"(?m)^ *-?\d+([.,])(?:\d\d?|\d{4,}) *$", text))
        return marks.pop() if len(marks) == 1 else None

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


def clean(cell: str) -> str:
    """A cell's text, without stray spaces or the marks that only protected it."""
    if cell.startswith(' "') and cell.endswith('"'):
        cell = cell[2:-1].replace('""', '"')
    return tidy(unguard(cell))


def load_content(source: Source, layout: Layout) -> Content:
    if unknown := [option for option in layout if option not in Layout.__annotations__]:
        options = listing([*Layout.__annotations__])
        raise InputError(f"There is no option {unknown[0]!r}. A file's layout is set by {options}.")
    if not isinstance(layout.get("header", True), bool):
        raise InputError("header must be True or False. To pass over a title, set skip_rows.")
    if layout.get("decimal", ".") not in (".", ","):
        raise InputError(f"decimal must be '.' or ',', not {layout['decimal']!r}.")
    if not re.fullmatch(r'[^"\r\n\0\x80-\U0010ffff]?', str(layout.get("separator", ""))):
        raise InputError(f"separator must be one character, not {layout['separator']!r}.")
    return load(source, layout.get("encoding"), layout.get("sheet"))


def read_grid(content: Content, layout: Layout, value: re.Pattern[str] = VALUE) -> Grid:
    """Find the table in a file. A cell that matches `value` is unlikely to name a column."""
    text = content.text
    if re.match(rb'(?i)\s*(\[\s*[\[{]|\{\s*"|<(\?xml|!doctype|html|table))', text[:200]):
        raise InputError(f"This is JSON, HTML or XML, not a table. {SAVE_AS}")
    separator = "," if content.sheets else layout.get("separator")
    separator = find_separator(text) if separator is None else separator or UNSEPARATED
    notes: list[str] = []
    labels, has_header, skip = _read_head(text, separator, layout, value, notes)
    table, rows = split_columns(text, separator, len(labels), skip, notes)
    table, rows = _without_idle_rows(table, rows, labels, skip, notes)
    columns = _name_columns(table, labels, has_header, notes)
    origin = content.origin
    if not content.sheets and separator != UNSEPARATED:
        origin += f", separated by {SEPARATORS.get(separator, repr(separator))}"
    decimal = layout.get("decimal")
    return Grid(columns, rows, has_header, separator, decimal, origin, content.sheets, (*notes,))


def _read_head(
    text: bytes, separator: str, layout: Layout, value: re.Pattern[str], notes: list[str]
) -> tuple[list[str], bool, int]:
    """The columns' labels, whether there is a header, and the number of rows above the data."""
    skip = whole_number("skip_rows", layout.get("skip_rows", 0), high=10_000)
    head = split_rows(first_lines(text, HEAD_BYTES), separator, skip + HEAD_ROWS)
    head = [_head_cells(row, separator) for row in head]
    if "skip_rows" not in layout:
        skip = count_title_rows(head, value)
    places = [place for place in range(skip, len(head)) if any(head[place])]
    if not places:
        raise InputError(f"The file has no data in rows {skip + 1} to {skip + HEAD_ROWS}.")
    if titles := [next(filter(None, row)) for row in head[:skip] if any(row)]:
        notes.append(f"Above the table, and passed over: {listing(titles, 3)}.")

    first, *body = (head[place] for place in places)
    width = Counter(map(len, body or [first])).most_common(1)[0][0]
    if len(first) == width - 1 > 1 and _row_names(body):
        first = ["", *first]
    # Files that were joined end to end repeat their header now and then.
    if 20 * body.count(first) < len(body):
        body = [row for row in body if row != first]
    if not layout.get("header", header_odds(first, body, value) > 0):
        notes.append("There is no header: the first row is data, and the columns are numbered.")
        return [""] * width, False, places[0]

    skip = places[0] + 1
    if body and "header" not in layout and (second := second_header(body[0], body[1:])):
        first, other = (body[0], first) if second == "names" else (first, body[0])
        skip = places[1] + 1
        notes.append(f"The header has two rows, and one is passed over: {listing(other, 3)}.")
    if any(first[width:]) or any(any(row[len(first) : width]) for row in body):
        # The header sets the width, and the first row that disagrees with it is refused.
        width = len(first)
    return (first + [""] * width)[:width], True, skip


def _head_cells(row: list[str], separator: str) -> list[str]:
    cleaned = {cell: clean(cell) for cell in set(row)}
    cells = [*map(cleaned.__getitem__, row)]
    return cells[:-1] if separator == " " and cells[-1:] == [""] else cells


def _row_names(body: Sequence[Sequence[str]]) -> bool:
    """Whether the first column could be R's row names, which have no cell in the header."""
    return len({row[0] for row in body}) == len(body) and any(row[-1] for row in body)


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
    """Drop empty rows, repeats of the header and a last row of totals."""
    wanted = np.ones(len(rows), bool)
    wanted[_rows_equal_to(table, [""] * len(labels))] = False
    if not wanted.any():
        raise InputError(
            f"The file has a header, {listing(labels, 4)}, but no rows below it. "
            "If that line is data, turn the header off."
        )
    if empty := rows[wanted][-1] - skip - wanted.sum():
        notes.append(f"Rows with nothing in them are passed over: {empty:,}.")
    repeats = _rows_equal_to(table, labels) if sum(map(bool, labels)) > 1 else rows[:0]
    if 0 < 20 * len(repeats) < len(rows):
        wanted[repeats] = False
        notes.append(
            f"Rows that repeat the header are left out: {listing(rows[repeats].tolist())}."
        )
    for place in footer_rows(table, np.flatnonzero(wanted)):
        wanted[place] = False
        start = next(filter(None, (column[place].as_py().strip() for column in table.columns)), "")
        notes.append(f"Row {rows[place]:,}, {listing([start])}, is not data; it is left out.")
    return (table, rows) if wanted.all() else (table.filter(wanted), rows[wanted])


def _name_columns(
    table: pa.Table, labels: list[str], has_header: bool, notes: list[str]
) -> dict[str, pa.ChunkedArray]:
    """Name the columns, dropping an exported index and those with neither name nor content."""
    kept = [
        (label, column)
        for label, column in zip(labels, table.columns, strict=True)
        if label
        or column[0].as_py().strip()
        or pc.any(pc.not_equal(pc.utf8_trim_whitespace(column), "")).as_py()
    ]
    while has_header and len(kept) > 1 and _is_index(*kept[0]):
        del kept[0]
        notes.append("The first column is left out: it is an exported row index.")
    names, renamed = distinct_names(label for label, _ in kept)
    notes += renamed if has_header else []
    return {name: column for name, (_, column) in zip(names, kept, strict=True)}


def _is_index(label: str, column: pa.ChunkedArray) -> bool:
    if not re.fullmatch(r"(Unnamed: 0(\.\d)?)?", label):
        return False
    cells = pc.utf8_trim_whitespace(column)
    if not pc.all(pc.ascii_is_decimal(cells)).as_py():
        return False
    if len(cells.unique()) == len(cells):
        return True
    # Tables that were stacked count from 0 again.
    numbers = cells.cast(pa.float64()).to_numpy()
    return bool(
        numbers.max() >= FEW_STATES and ((np.diff(numbers) == 1) | (numbers[1:] == 0)).all()
    )
