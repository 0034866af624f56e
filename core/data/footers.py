"""Where a table ends: the totals and the footnotes below it."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..arrays import Ints
from .blanks import is_gap
from .headers import is_amount
from .states import tidy

MOST_ROWS = 8
TOTAL = re.compile(r"(grand )?(total|sum)s?:?|all", re.IGNORECASE)
FOOTNOTE = re.compile(r"(sources?|notes?) ?:.*|```", re.IGNORECASE)


def footer_rows(table: pa.Table, places: Ints) -> Ints:
    """Which of the last of these rows are a total, a footnote, or lone cells below either."""
    start = len(places)
    for at in range(len(places) - 1, max(len(places) - MOST_ROWS, 1), -1):
        cells = [tidy(column[places[at]].as_py()) for column in table.columns]
        lone = not any(cells[1:])
        if _is_total(table, places[:at], cells) or (lone and FOOTNOTE.fullmatch(cells[0])):
            start = at
        if not lone or len(cells) == 1:
            break
    return places[start:]


def _is_total(table: pa.Table, above: Ints, cells: list[str]) -> bool:
    first = next((place for place, cell in enumerate(cells) if cell), 0)
    label, others = cells[first], cells[first + 1 :]
    if not TOTAL.fullmatch(label) or pc.any(pc.equal(table[first].take(above), label)).as_py():
        return False
    if not (label.islower() or label.casefold() == "all"):
        return all(not cell or is_gap(cell) or is_amount(cell) for cell in others)
    # These may be words like any other, so their numbers must be the sums.
    columns = (column.take(above).to_numpy() for column in table.columns[first + 1 :])
    sums = [np.nansum(pd.to_numeric(column, errors="coerce")) for column in columns]
    return bool(others) and np.allclose(sums, pd.to_numeric(others, errors="coerce"))
