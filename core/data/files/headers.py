"""Which rows are a title, and which name the table's columns."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, zip_longest

from ...encoding.blanks import is_gap
from ...encoding.dates import DATE, TIME
from ...encoding.numerals import NUMERAL
from ...encoding.states import key_of
from ...errors import Doubt
from ...words import listing
from .delimited import COMMENT

Row = Sequence[str]

TOSSES = re.compile(r'(?i)(?:(?:heads?|tails?|h|t)[\s,;"]*)+')
NUMBERED = re.compile(r"([^\W\d]+)[- ]?\d+")
PHRASE = re.compile("[ ,;|]")
UNIT = re.compile(r"[(\[].*[)\]]")
# What Qualtrics and SurveyMonkey write below their questions.
QUALTRICS, SURVEYMONKEY = '{"ImportId"', {"Response", "Open-Ended Response"}
COLUMNS_JUDGED, MAX_TITLE_ROWS, FEWEST_ROWS_TO_DOUBT = 40, 30, 4
SURE = 2.0  # Odds of 7 to 1 decide; between them, the user does.
# How seldom a name recurs in its own column, or is a number above numbers, a date above dates…
NAME_RECURS, NAME_IS_VALUE = 0.05, 0.02
YEARS = range(1800, 2101)


def count_title_rows(rows: Sequence[Row]) -> int:
    """A title is narrower than the table, or an empty row parts it from a header."""
    filled = [sum(map(bool, row)) for row in rows]
    places = [at for at, row in enumerate(rows) if filled[at] > bool(row and COMMENT.match(row[0]))]
    if not places:
        return 0
    top, width = places[:MAX_TITLE_ROWS], max(filled[at] for at in places[len(places) // 2 :])
    apart = [at for at in top if at - 1 not in top]

    def odds(place: int) -> float:
        return 0.5 + sum(name_evidence(rows[place], [rows[at] for at in places if at > place]))

    start = next((at for at in top if filled[at] > min((width + 1) / 2, width - 1)), top[0])
    # Narrower rows above it may be questions, a header that lacks names, or data with blanks.
    for above in top[: top.index(start)][::-1]:
        if start not in apart and _spans(
            rows[above], rows[start], [*filter(any, rows[start + 1 :])]
        ):
            return above
        is_phrase = len(rows[above]) > 1 and " " in rows[above][0]
        set_off = start in apart or (filled[above] == 1 and (width > 2 or is_phrase))
        if set_off and (len(rows[above]) < width or odds(above) > -SURE):
            break
        # A header lacks one name too, where its first column holds the rows' names.
        if odds(start) > SURE * (filled[above] == width - 1):
            break
        start = above
    # Details such as "Exported,today" pass for rows, until a plain header follows them.
    for later in (at for at in apart if start < at < places[-1]):
        block = [at for at in top if start <= at < later]
        if any(odds(at) <= 0 for at in block[width > 1 :]):
            break
        is_caption = width < 3 and all(_is_caption(rows[at]) for at in block)
        # In a single column, an empty row may be no more than a blank cell.
        if odds(later) > SURE if width > 1 else is_caption and odds(later) > SURE / 2:
            start = later
        elif is_caption and odds(start) > 0 and any(at - 1 in top for at in top if at > later):
            raise Doubt(
                f"Row {start + 1:,}, {listing(rows[start])}, could be a title or name the columns.",
                {"it is a title": {"skip_rows": later}, "it names them": {"skip_rows": start}},
            )
        else:
            break
    return start


def _is_caption(row: Row) -> bool:
    """Whether it is one phrase, or holds a date."""
    cells = [*filter(None, row)]
    return any(map(DATE.search if cells[1:] else PHRASE.search, cells))


def count_header_rows(rows: Sequence[Row], stated: bool, line: int) -> int:
    """How many of these rows name the columns. The first is row `line` of the file."""
    first, *body = rows
    if len(body) > 1 and any(cell.startswith(QUALTRICS) for cell in body[1]):
        return 3
    if body and _spans(first, body[0], body[1:]):
        return 2
    is_indexed = [row[0] for row in rows[:6]] == ["", *map(str, range(5))]
    evidence = [SURE] if stated or is_indexed else name_evidence(first, body)
    odds = 0.5 + sum(evidence)
    if abs(odds) < SURE and (min(evidence, default=1) <= 0 or {*first} <= set().union(*body)):
        raise Doubt(
            f"Row {line:,}, {listing(first, 4)}, could name the columns or be data.",
            {"it names the columns": {"header": True}, "it is data": {"header": False}},
        )
    if odds < 0 or len(body) < FEWEST_ROWS_TO_DOUBT or not _unlike_data(body[0], body[1:]):
        return int(odds > 0)
    if all(map(UNIT.fullmatch, filter(None, body[0]))):
        return 2
    raise Doubt(
        f"The row below the header, {listing(filter(None, body[0]), 4)}, is unlike the rest.",
        {
            "it is data": {"header_rows": 1},
            "it belongs to the header": {"header_rows": 2},
            "it is the header, below a title": {"skip_rows": line},
        },
    )


def name_evidence(row: Row, body: Sequence[Row]) -> list[float]:
    """For each cell, the log of how much likelier it is as a name than as data.

    Data is new to its column about as often as that column's values occur just once (Good, 1953).
    """
    scale = _scale(row)
    if scale and 2 * sum(_scale(each) == scale for each in body) >= len(body):
        scale = ""
    if scale == "years":
        return [SURE]
    evidence = [math.log(NAME_IS_VALUE)] if scale == "places" and row[0] else []
    for cell, column in zip(row[:COLUMNS_JUDGED], zip_longest(*body, fillvalue=""), strict=False):
        tally = Counter(map(key_of, filter(None, column)))
        size, seen, kind = tally.total(), tally[key_of(cell)], _kind(cell)
        if not (cell and size) or (is_gap(cell) and not seen):
            continue
        kinds = [_kind(str(other)) for other in tally]
        alike = [count for each, count in zip(kinds, tally.values(), strict=True) if each == kind]
        novel = alike or [*Counter(each for each in kinds if isinstance(each, str)).values()]
        chance = seen / size if seen else (novel.count(1) + 0.5) / (size + 1)
        if scale == "places" or not (seen or (kind and alike)):
            evidence.append(-math.log(chance))
        elif seen:
            evidence.append(math.log(NAME_RECURS))
        else:
            evidence.append(0 if scale else math.log(NAME_IS_VALUE / chance))
    return evidence


def _kind(cell: str) -> re.Pattern[str] | str | None:
    """The pattern that a value fits, or the stem of a code such as P17; None for other text."""
    stem = code[1].casefold() if (code := NUMBERED.fullmatch(cell)) else None
    return next((kind for kind in (NUMERAL, DATE, TIME, TOSSES) if kind.fullmatch(cell)), stem)


def _scale(row: Row) -> str:
    """How a row's numbers could name columns: as their places, as years, or rising like doses."""
    names = [cell for cell in row[:COLUMNS_JUDGED] if cell]
    numbers = [float(cell) for cell in names if re.fullmatch(r"-?\d+\.?\d*", cell)]
    steps = {b - a for a, b in pairwise(numbers)}
    if len(numbers) == len(names) and steps == {1} and numbers[0] in (0, 1):
        return "places"
    if numbers and all(number in YEARS for number in numbers) and 0 not in steps:
        # Any two numbers are evenly spaced, so a pair must be adjacent or stand alone.
        is_series = len(steps) == 1 and (len(numbers) > 2 or len(row) < 4 or steps == {1})
        return "years" if is_series else "rising"
    return "rising" if 2 < len(numbers) < len(names) and min(steps) > 0 else ""


def _unlike_data(row: Row, body: Sequence[Row]) -> bool:
    """Whether every cell is a word that is new to its column, where that is rare."""
    words = [cell for cell in row[:COLUMNS_JUDGED] if cell and not is_gap(cell)]
    if not words or any(map(NUMERAL.fullmatch, words)):
        return False
    if min(evidence := name_evidence(row, body), default=0) <= 0:
        return False
    over_numbers = [
        cell
        for cell, column in zip(row[:COLUMNS_JUDGED], zip(*body, strict=False), strict=False)
        if cell in words and 2 * sum(map(bool, map(NUMERAL.fullmatch, column))) > len(column)
    ]
    if len(over_numbers) > len(set(over_numbers)) == 1 == len(set(words)) - 1:
        return False  # a row's own name, and the same word for each number that it lacks
    return over_numbers == words or sum(each > SURE for each in evidence) >= min(2, len(row))


def _spans(top: Row, row: Row, body: Sequence[Row]) -> bool:
    """Whether `top` holds questions, and `row` the options of each."""
    named = [place for place, cell in enumerate(top) if cell]
    if len(top) != len(row) or len(named) < 2 or not body:
        return False
    spanned = [at for at in range(named[0] + 1, len(top)) if row[at] and not top[at]]
    # The respondent's key has no option, where every row of data has a key.
    if top[0] and row[0] in ("", top[0]) and all(each[0] not in ("", row[0]) for each in body):
        return bool(spanned or SURVEYMONKEY & set(row)) and sum(name_evidence(top, body)) >= 0
    is_inner = bool(spanned) and spanned[0] < named[-1]
    return is_inner and min(name_evidence(row, body), default=0) > 0 <= sum(
        name_evidence(top, body)
    )


def joined_names(rows: Sequence[Row]) -> list[str]:
    """One name for each column of a header: its question and, where it has one, its option.

    >>> joined_names([["id", "Age", "Travel", ""], ["", "(years)", "bus", "bike"]])
    ['id', 'Age', 'Travel: bus', 'Travel: bike']
    """
    if any(cell.startswith(QUALTRICS) for cell in rows[-1]):
        return list(rows[0])
    names, question = [], ""
    for own, *cells in zip_longest(*rows):
        question = own or question
        options = [c for c in cells if c and c not in SURVEYMONKEY and not UNIT.fullmatch(c)]
        parts = dict.fromkeys([question if options else own, *options])
        names.append(": ".join(filter(None, parts)))
    return names
