"""The rows above a table."""

import re
from collections.abc import Sequence

from .headers import SURE, Row, header_odds, spans

MAX_TITLE_ROWS = 30
COMMENT = re.compile("# (?!of )|```|sep=")


def count_title_rows(rows: Sequence[Row]) -> int:
    """A title is narrower than the table, or an empty row parts it from a header."""
    filled = [sum(map(bool, row)) for row in rows]
    places = [at for at, row in enumerate(rows) if filled[at] > 1 or _is_lone_cell(row)]
    if not places:
        return 0
    top, width = places[:MAX_TITLE_ROWS], max(filled[at] for at in places[len(places) // 2 :])
    apart = [at for at in top if at - 1 not in top]

    def below(place: int) -> list[Row]:
        return [rows[at] for at in places if at > place]

    def odds(place: int) -> float:
        return header_odds(rows[place], below(place))

    start = next((at for at in top if filled[at] > min((width + 1) / 2, width - 1)), top[0])
    if start not in apart:
        above = rows[start - 1]
        # A header lacks one name too, where its first column holds the rows' names.
        bar = SURE if filled[start - 1] == width - 1 else 0
        if spans(above, rows[start], below(start)):
            start -= 1
        elif not (len(above) == 1 and width > 2) and odds(start) <= bar:
            start = max(at for at in apart if at < start)
    # Details such as "Exported,today" pass for rows, until a plain header follows them.
    for later in (at for at in apart if at > start and below(at)):
        plain = odds(later) > SURE * (width > 1)
        if not (plain and all(odds(at) > 0 for at in top if start <= at < later)):
            break
        start = later
    return start


def _is_lone_cell(row: Row) -> bool:
    return any(row) and not COMMENT.match(row[0])
