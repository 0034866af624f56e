"""The rows of a table that are no data: empty ones, repeated headers, totals and footnotes."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Ints
from ...words import listing
from ..numerals import NUMERAL, Style, read_numbers
from ..reading import Doubt
from .delimited import REMARK
from .headers import COLUMNS_JUDGED

# Files that were joined end to end repeat their header, but in fewer rows than this.
REPEATED_HEADERS = 1 / 20
MOST_FOOTER_ROWS = 8
TOTAL = re.compile(r"(grand )?(total|sum)s?:?|all", re.IGNORECASE)
FEWEST_TERMS = 3  # Three numbers that add up are seldom chance.


def idle_rows(table: pa.Table, labels: list[str]) -> Ints:
    """The places of the rows that are empty or repeat the header."""
    empty, repeats = _rows_equal_to(table, [""] * len(labels)), _rows_equal_to(table, labels)
    seldom = len(labels) > 1 and len(repeats) < REPEATED_HEADERS * len(table)
    return np.union1d(empty, repeats) if seldom else empty


def _rows_equal_to(table: pa.Table, cells: list[str]) -> Ints:
    places = np.arange(len(table))
    for column, cell in zip(table.itercolumns(), cells, strict=True):
        if len(places):
            column = column.take(places) if len(places) < len(table) else column
            places = places[pc.equal(pc.utf8_trim_whitespace(column), cell).to_numpy()]
    return places


def count_footer_rows(table: pa.Table, rows: Ints) -> int:
    """How many of the last rows are sums, or lone cells below sums, an empty row or "Source:"."""
    end = len(table)
    for at in range(len(table) - 1, max(len(table) - MOST_FOOTER_ROWS, 1), -1):
        cells = [column[at].as_py().strip() for column in table.columns[:COLUMNS_JUDGED]]
        if any(cells[1:]) or len(cells) == 1:
            return len(table) - (at if _is_total(table[: at + 1], cells, rows) else end)
        apart = rows[at] > rows[at - 1] + 1 and " " in cells[0]
        end = at if apart or REMARK.match(cells[0]) else end
    return len(table) - end


def _is_total(table: pa.Table, cells: list[str], rows: Ints) -> bool:
    """One sum confirms a row that is labelled a total. Any other row of sums is a doubt."""
    columns = [table[place] for place, cell in enumerate(cells) if NUMERAL.fullmatch(cell)]
    if any(map(TOTAL.fullmatch, cells[:2])):
        return any(_adds_up(column, 0) for column in columns)
    labelled = columns and not NUMERAL.fullmatch(cells[0])
    if not (labelled and all(_adds_up(column, 0) for column in columns)):
        return False
    if not any(_adds_up(column, FEWEST_TERMS) for column in columns):
        return False
    row = int(rows[len(table) - 1])
    below = int(rows[-1]) - row + 1
    raise Doubt(
        f"Row {row:,}, {listing(cells, 4)}, holds the sums of the rows above it.",
        {"it is their total": {"footer_rows": below}, "it is data": {"footer_rows": 0}},
    )


def _adds_up(column: pa.ChunkedArray, fewest: int) -> bool:
    for mark in ".," if re.search("[.,]", column[-1].as_py()) else ".":
        numbers = read_numbers("", column.combine_chunks(), Style(decimal=mark), counting=True)
        terms, last = np.nan_to_num(numbers[:-1]), numbers[-1]
        rounding = 1e-3 * abs(last) if (terms % 1).any() else 0
        if abs(terms.sum() - last) <= rounding and np.count_nonzero(terms) >= fewest:
            return True
    return False
