"""The rows of a table that are no data: empty ones, repeated headers, totals and footnotes."""

import re
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Ints
from ...encoding.numerals import NUMERAL, Style, read_numbers
from ...errors import Doubt
from ...words import listing
from ..export import clean
from .delimited import REMARK, split_lines
from .headers import COLUMNS_JUDGED, name_evidence

# Files that were joined end to end repeat their header, but in fewer rows than this.
REPEATED_HEADERS = 1 / 20
TAIL_BYTES, TAIL_ROWS, MOST_FOOTNOTES = 2**14, 40, 8
PADDING = " \t\n,;|"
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


def count_footnotes(text: bytes, separator: str, width: int) -> int:
    """How many of the last lines are lone cells, from "Source:", an empty row or a total on."""
    tail = text[-TAIL_BYTES:].decode(errors="ignore")
    lines = tail.split("\n")[: tail.rstrip(PADDING).count("\n") + 1][-TAIL_ROWS:]
    rows = [[*map(clean, split_lines(line + "\n", separator, 1)[0])] for line in lines]
    count, places = 0, [at for at, row in enumerate(rows) if any(row)]
    for above, at in [*pairwise(places)][::-1][:MOST_FOOTNOTES]:
        (first, *others), apart = rows[at], at > above + 1
        is_lone = not any(others) or (REMARK.match(first) and (apart or len(others) + 1 < width))
        # An odd quotation mark ends a cell that runs over several lines.
        if not is_lone or lines[at].count('"') % 2:
            break
        is_prose = width == 1 and 2 * sum(" " in "".join(row) for row in rows[:at]) > at
        if sum(name_evidence([first], rows[:at])) < is_prose:
            break
        if REMARK.match(first) or (apart and " " in first) or _is_labelled_total(rows[above]):
            count = len(rows) - above - 1
    if count and width == 1:
        choices = {"it is a footnote": {"footer_rows": count}, "it is data": {"footer_rows": 0}}
        raise Doubt(f"The last line, {listing(rows[places[-1]])}, is unlike the rest.", choices)
    return count


def _is_labelled_total(cells: list[str]) -> bool:
    return any(map(TOTAL.fullmatch, cells[:2]))


def ends_in_total(table: pa.Table, row: int, footnotes: int) -> bool:
    """One sum confirms a last row that is labelled a total. Any other row of sums is a doubt."""
    cells = [column[-1].as_py().strip() for column in table.columns[:COLUMNS_JUDGED]]
    columns = [table[place] for place, cell in enumerate(cells) if NUMERAL.fullmatch(cell)]
    if len(table) < 3 or not columns:
        return False
    if _is_labelled_total(cells):
        return any(_adds_up(column, 0) for column in columns)
    if NUMERAL.fullmatch(cells[0]) or not all(_adds_up(column, 0) for column in columns):
        return False
    if not any(_adds_up(column, FEWEST_TERMS) for column in columns):
        return False
    raise Doubt(
        f"Row {row:,}, {listing(cells, 4)}, holds the sums of the rows above it.",
        {
            "it is their total": {"footer_rows": footnotes + 1},
            "it is data": {"footer_rows": footnotes},
        },
    )


def _adds_up(column: pa.ChunkedArray, fewest: int) -> bool:
    for mark in ".," if re.search("[.,]", column[-1].as_py()) else ".":
        numbers = read_numbers("", column.combine_chunks(), Style(decimal=mark), counting=True)
        terms, last = np.nan_to_num(numbers[:-1]), numbers[-1]
        rounding = 1e-3 * abs(last) if (terms % 1).any() else 0
        if abs(terms.sum() - last) <= rounding and np.count_nonzero(terms) >= fewest:
            return True
    return False
