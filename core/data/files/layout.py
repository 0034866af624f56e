"""Finding the table in a file's text."""

import re
from collections import Counter
from contextlib import suppress
from typing import Unpack

import numpy as np
import pandas as pd
import pyarrow as pa

from ...encoding.numerals import Style, matches, shown_decimal
from ...encoding.states import distinct_names
from ...errors import Doubt, InputError
from ...words import listing
from ..export import clean
from ..reading import by_first_answers
from .content import SAVE_AS, Content, Layout
from .delimited import (
    SEPARATORS,
    UNSEPARATED,
    find_separator,
    first_lines,
    split_columns,
    split_lines,
)
from .grid import Grid
from .headers import COLUMNS_JUDGED, count_header_rows, count_title_rows, joined_names
from .rows import PADDING, REPEATED_HEADERS, count_footnotes, ends_in_total, idle_rows
from .sources import Source, load

HEAD_BYTES, HEAD_ROWS = 2**21, 120
NOT_A_TABLE = re.compile(rb'(?i)\s*(\[\s*[\[{]|\{\s*"|<(\?xml|!doctype|html|table)|%%Matrix)')
PANDAS_INDEX = re.compile(r"Unnamed: 0(\.\d)?|__index_level_\d__")


def read_grid(content: Content, **defaults: Unpack[Layout]) -> Grid:
    text, layout, origin = content.text, defaults | content.layout, content.origin
    notes: list[str] = []
    if NOT_A_TABLE.match(text[:200]):
        raise InputError(f"This is JSON, HTML, XML or a matrix of counts, not a table. {SAVE_AS}")
    head = first_lines(text, HEAD_BYTES)
    separator = layout["separator"] if "separator" in layout else find_separator(head)
    separator = separator or UNSEPARATED
    if separator != UNSEPARATED and not content.sheets and content.categories is None:
        origin += f", separated by {SEPARATORS.get(separator, repr(separator))}"
    labels, skip = _read_head(head, separator, layout, notes)
    stated = layout.get("footer_rows")
    if below := count_footnotes(text, separator, len(labels)) if stated is None else stated:
        text, *footer = text.rstrip(PADDING.encode()).rsplit(b"\n", below)
        passed_over = filter(None, (line.decode().strip(PADDING + '"') for line in footer))
        notes.append(f"Below the table, and passed over: {listing(passed_over, 3)}.")
    table, rows = split_columns(text, separator, len(labels), skip, notes)
    if len(idle := idle_rows(table, labels)):
        wanted = np.delete(np.arange(len(rows)), idle)
        table, rows = table.take(wanted), rows[wanted]
    if not len(rows):
        question = f"The file has a header, {listing(labels, 4)}, but no rows below it."
        raise Doubt(question, {"that line is data": {"header": False}})
    if stated is None and ends_in_total(table, rows[-1], below):
        notes.append(f"Row {rows[-1]:,} holds totals, and is left out.")
        table, rows = table[:-1], rows[:-1]
    if passed := rows[-1] - skip - len(rows):
        notes.append(f"Rows that are empty, a remark or the header again are left out: {passed:,}.")
    shown = None if separator == "," else shown_decimal(table[:HEAD_ROWS].columns[:COLUMNS_JUDGED])
    style = Style(separator, layout.get("decimal"), shown, layout.get("day_first"))
    columns, keys = _name_columns(table, labels, notes)
    content = content._replace(text=b"", origin=origin)  # The text may be large, and is done with.
    return Grid(columns, rows, keys, any(labels), style, content, notes)


def likely_grid(source: Source, layout: Layout) -> Grid | None:
    """The table, by the first answer to each doubt; None if it can't be read."""
    return by_first_answers(lambda options: read_grid(load(source, options)), layout)


def written_cells(source: Source, layout: Layout) -> pd.DataFrame:
    """The rows that `read_table` reads, with every column, and each cell as the file spells it."""
    grid = read_grid(load(source, layout))
    # An exported index has no name, and must not take a column's.
    names = distinct_names([*grid.columns, *["index"] * len(grid.keys)])[0]
    columns = dict(zip(names[len(grid.columns) :], grid.keys, strict=True)) | grid.columns
    return pd.DataFrame({name: cells.to_pandas() for name, cells in columns.items()}).fillna("")


def outline(source: Source, layout: Layout) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The columns and sheets of a file, as far as they can be told."""
    if grid := likely_grid(source, layout):
        return tuple(grid.columns), grid.content.sheets
    with suppress(InputError):
        return (), load(source, layout).sheets
    return (), ()


def _read_head(
    text: str, separator: str, layout: Layout, notes: list[str]
) -> tuple[list[str], int]:
    """The columns' labels, empty if there is no header, and the number of rows above the data."""
    head = split_lines(text, separator, layout.get("skip_rows", 0) + HEAD_ROWS)
    cleaned = {cell: clean(cell) for cell in set().union(*head)}
    head = [[cleaned[cell] for cell in row] for row in head]
    skip = layout["skip_rows"] if "skip_rows" in layout else count_title_rows(head)
    places = [place for place in range(skip, len(head)) if any(head[place])]
    if not places:
        raise InputError(f"The file has no data in rows {skip + 1} to {skip + HEAD_ROWS}.")
    if titles := [next(filter(None, row)) for row in head[:skip] if any(row)]:
        notes.append(f"Above the table, and passed over: {listing(titles, 3)}.")

    first, *body = (head[place] for place in places)
    width = Counter(map(len, body or [first])).most_common(1)[0][0]
    # R gives the column of row names no cell in the header.
    named_rows = len({row[0] for row in body}) == len(body) and any(row[-1] for row in body)
    if len(first) == width - 1 > 1 and named_rows:
        first = ["", *first]
    if width > 1 and body.count(first) < REPEATED_HEADERS * len(body):
        body = [row for row in body if row != first]
    count = 0 if layout.get("header") is False else layout.get("header_rows")
    if count is None:
        count = count_header_rows([first, *body], "header" in layout, places[0] + 1)
    if not count:
        notes.append("There is no header: the first row is data, and the columns are numbered.")
        return [""] * width, places[0]
    if count > 1:
        notes.append(f"The header has {count} rows.")
    labels = joined_names([first, *body][:count])
    if any(labels[width:]) or any(any(row[len(labels) : width]) for row in body):
        width = len(labels)  # The first row that disagrees with the header will be refused.
    return (labels + [""] * width)[:width], places[:count][-1] + 1


def _name_columns(
    table: pa.Table, labels: list[str], notes: list[str]
) -> tuple[dict[str, pa.ChunkedArray], list[pa.ChunkedArray]]:
    """The columns by name, but for those with neither name nor content; and any exported index."""
    kept, keys = list[tuple[str, pa.ChunkedArray]](), []
    for label, column in zip(labels, table.columns, strict=True):
        if not (label or column[0].as_py().strip() or matches(column, r"\S").any()):
            continue
        is_index = any(labels) and not (label or kept) and _counts_rows(column)
        if is_index or (PANDAS_INDEX.fullmatch(label) and len(labels) > 1):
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
