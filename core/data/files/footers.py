"""The rows below a table: its totals and its footnotes."""

import re

import numpy as np
import pyarrow as pa

from ...arrays import Ints
from ...words import listing
from ..numerals import Style, read_numbers
from ..reading import Doubt
from .delimited import REMARK
from .headers import COLUMNS_JUDGED, NUMERAL

MOST_ROWS = 8
TOTAL = re.compile(r"(grand )?(total|sum)s?:?|all", re.IGNORECASE)
# Three numbers that add up are seldom chance.
FEWEST_TERMS = 3


def count_footer_rows(table: pa.Table, rows: Ints, style: Style) -> int:
    """How many of the last rows are sums, or lone cells below sums, an empty row or "Source:"."""
    end = len(table)
    for at in range(len(table) - 1, max(len(table) - MOST_ROWS, 1), -1):
        cells = [column[at].as_py().strip() for column in table.columns[:COLUMNS_JUDGED]]
        if any(cells[1:]) or len(cells) == 1:
            return len(table) - (at if _is_total(table, at, cells, rows, style) else end)
        apart = rows[at] > rows[at - 1] + 1 and " " in cells[0]
        end = at if apart or REMARK.match(cells[0]) else end
    return len(table) - end


def _is_total(table: pa.Table, at: int, cells: list[str], rows: Ints, style: Style) -> bool:
    named = any(map(TOTAL.fullmatch, cells[:2]))
    if not named and (at < FEWEST_TERMS or NUMERAL.fullmatch(cells[0])):
        return False
    sums = 0
    for column in (table[place] for place, cell in enumerate(cells) if NUMERAL.fullmatch(cell)):
        numbers = read_numbers("", column[: at + 1].combine_chunks(), style._replace(ask=False))
        terms, last = np.nan_to_num(numbers[:-1]), numbers[-1]
        rounding = 1e-3 * abs(last) if (terms % 1).any() else 0
        adds_up = abs(terms.sum() - last) <= rounding
        if not (adds_up or named):
            return False
        sums += bool(adds_up and (named or np.count_nonzero(terms) >= FEWEST_TERMS))
    if sums and not named:
        raise Doubt(
            f"Row {rows[at]:,}, {listing(cells, 4)}, holds the sums of the rows above it.",
            {
                "it is their total": {"footer_rows": int(rows[-1] - rows[at]) + 1},
                "it is data": {"footer_rows": 0},
            },
        )
    return sums > 0
