"""Where a table starts, and whether its first row names the columns."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, zip_longest
from typing import Literal

from .blanks import is_gap
from .states import AMOUNT, key_of

Row = Sequence[str]

NUMERAL = r"[-+−]?[.,]?\d[\d.,' ]*([eE][-+]?\d+)?"
VALUE = re.compile(rf"{NUMERAL}|yes|no|true|false", re.IGNORECASE)
NO_ANSWER = re.compile(r"n\.?d\.?|unknown|missing|refused|don.t know", re.IGNORECASE)
MAX_TITLE_ROWS = 30
COLUMNS_JUDGED = 40
CONVINCING = 3.5


def header_odds(row: Row, body: Sequence[Row], value: re.Pattern[str] = VALUE) -> float:
    """The log odds that `row` names the columns of `body`, rather than being more of it.

    A name seldom recurs in its column or looks like a `value`. Data is new to its column about
    as often as that column's values occur just once (Good and Turing's estimate).

    >>> body = [["red", "1"], ["blue", "2"], ["red", "2"]]
    >>> header_odds(["colour", "size"], body) > 0 > header_odds(["blue", "3"], body)
    True
    """
    row = row[:COLUMNS_JUDGED]
    names = [cell for cell in row if cell]
    numbered = len(names) > 1 and any(
        names == [str(first + place) for place in range(len(names))] for first in (0, 1)
    )
    odds = math.log(0.02) if numbered and row[0] else 0.5
    if not numbered and len(set(names)) < len(names):
        odds -= 1
    columns = zip_longest(*body, fillvalue="")
    for place, (cell, column) in enumerate(zip(row, columns, strict=False)):
        tally = Counter(map(key_of, filter(None, column)))
        size, seen = tally.total(), tally[key_of(cell)]
        if not (cell and size) or (is_gap(cell) and not seen):
            continue
        is_value = bool(value.fullmatch(cell))
        once = sum(n == 1 and bool(value.fullmatch(str(s))) == is_value for s, n in tally.items())
        new = (once + 0.5) / (size + 1)
        if numbered:
            odds -= math.log(seen / size if seen else new)
        elif seen:
            odds += math.log(0.4 if cell == str(place) else 0.05)
        else:
            odds += math.log((0.02 if is_value else 1) / new)
    return odds


def count_title_rows(rows: Sequence[Row], value: re.Pattern[str] = VALUE) -> int:
    """How many rows of titles, export details and group names lie above the table."""
    filled = [sum(map(bool, row)) for row in rows]
    places = [place for place, count in enumerate(filled) if count]
    width = max((filled[place] for place in places[len(places) // 2 :]), default=0)

    def odds(place: int) -> float:
        return header_odds(rows[place], [rows[p] for p in places if p > place], value)

    start = places[0] if places else 0
    for place, following in pairwise(places[:MAX_TITLE_ROWS]):
        row, gap = rows[place], following > place + 1
        sparse = filled[place] < width and 2 * filled[place] <= width + 1
        short = len(row) < width
        if start == place and (
            (filled[place] == 1 and re.match("# (?!of )|```|sep=", row[0]))
            or (short and (gap or (filled[place] == 1 and width > 2)))
            or (sparse and filled[place] == 1 and width > 2 and odds(place) > 0)
            or (sparse and odds(following) > 1 and odds(place) > -1)
        ):
            start = following
        elif width == 1:
            # Here a title is as wide as the table, so only what follows gives it away.
            rest = [rows[p][0] for p in places if p > following]
            over_values = len(rest) > 1 and all(map(value.fullmatch, rest))
            if not ((gap or over_values) and min(odds(place), odds(following)) > 0.5):
                break
            start = following
        elif filled[place] > 2 and not (short or sparse):
            break
        elif (gap or filled[place] < filled[following]) and (
            odds(following) > CONVINCING and not any(map(value.fullmatch, rows[following]))
        ):
            # Details such as "Exported,today" pass for rows, until a plain header follows them.
            start = following
    return start


def second_header(row: Row, body: Sequence[Row]) -> Literal["names", "units"] | None:
    """What the row under a header is, if not data: it has no number above a column of numbers."""
    above_numbers: list[str] = []
    others: list[str] = []
    for cell, column in zip(row[:COLUMNS_JUDGED], zip(*body, strict=False), strict=False):
        filled = [below for below in column[:-1] if below and not is_gap(below)]  # but for a total
        numeric = 2 * len(filled) >= len(column) and all(map(is_amount, filled))
        if (cell and cell in column) or NO_ANSWER.fullmatch(cell):
            return None
        if (numeric and re.match(r"(?!1/\D)\W*\d", cell)) or _coded_alike(cell, filled):
            return None
        (above_numbers if numeric else others).append(cell)
    words = [cell for cell in above_numbers if cell == "-" or (cell and not is_gap(cell))]
    if len(body) < 5 or not words:
        return None
    if not any(others):
        return "units" if len(row) > 1 else None
    new_words = all(row) and header_odds(row, body) > 2 * CONVINCING
    return "names" if new_words else "units" if len(words) > 1 else None


def is_amount(cell: str) -> bool:
    return bool(re.fullmatch(NUMERAL, cell) or AMOUNT.fullmatch(cell))


def _coded_alike(cell: str, column: Sequence[str]) -> bool:
    """Whether they differ only in their numbers, as S0 does from S1 and S2."""
    return bool(column) and len({re.sub(r"\d+", "0", each) for each in (cell, *column)}) == 1
