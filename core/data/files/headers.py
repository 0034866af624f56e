"""Which rows name a table's columns."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, zip_longest
from typing import Any

from ...words import listing
from ..blanks import is_gap
from ..dates import DATE
from ..reading import Doubt
from ..states import key_of

Row = Sequence[str]

NUMERAL = re.compile(r"[-+−($€£¥]{0,3} ?[.,]?\d[\d.,' ]*([eE][-+]?\d+)?[%$€£)]?")
TOSSES = re.compile(r'(?i)(?:(?:heads?|tails?|h|t)[\s,;"]*)+')
TRUTH = re.compile("(?i)yes|no|true|false")
KINDS = {"number": NUMERAL, "date": DATE, "tosses": TOSSES, "truth": TRUTH}
COLUMNS_JUDGED = 40
# Odds of 7 to 1 decide; between them, the user does.
SURE = 2.0
# How seldom a name recurs in its own column, or is a number above numbers, a date above dates…
NAME_RECURS, NAME_IS_VALUE = 0.05, 0.02
YEARS = range(1800, 2101)
FEWEST_ROWS_TO_DOUBT = 3
UNIT = re.compile(r"[(\[].*[)\]]")
# What Qualtrics and SurveyMonkey write below their questions.
QUALTRICS, SURVEYMONKEY = '{"ImportId"', {"Response", "Open-Ended Response"}


def count_header_rows(rows: Sequence[Row], stated: bool, line: int) -> int:
    """How many of these rows name the columns. The first is row `line` of the file."""
    first, *body = rows
    if len(body) > 1 and any(cell.startswith(QUALTRICS) for cell in body[1]):
        return 3
    if body and spans(first, body[0], body[1:]):
        return 2
    odds = SURE if stated else header_odds(first, body)
    if abs(odds) < SURE and (odds < 0 or min(_evidence(first, body), default=1) <= 0):
        raise Doubt(
            f"Row {line:,}, {listing(first, 4)}, could name the columns or be data.",
            {"it names the columns": {"header": True}, "it is data": {"header": False}},
        )
    if odds < 0:
        return 0
    if len(body) <= FEWEST_ROWS_TO_DOUBT or not _unlike_data(body[0], body[1:]):
        return 1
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


def header_odds(row: Row, body: Sequence[Row]) -> float:
    """The log odds that `row` names the columns of `body`, rather than being more of it.

    >>> body = [["red", "1"], ["blue", "2"], ["red", "2"]]
    >>> [header_odds(row, body) > 0 for row in (["colour", "size"], ["blue", "3"])]
    [True, False]
    """
    return 0.5 + sum(_evidence(row, body))


def _evidence(row: Row, body: Sequence[Row]) -> list[float]:
    """For each cell, the log of how much likelier it is as a name than as data.

    Data is new to its column about as often as that column's values occur just once (Good, 1953).
    """
    row = row[:COLUMNS_JUDGED]
    names = [cell for cell in row if cell]
    counting = [[str(first + place) for place in range(len(names))] for first in (0, 1)]
    numbered = len(names) > 1 and names in counting
    rising = _rising(row)
    if rising and (numbered or _usual_below(rising, body)):
        rising = []
    regular = len(rising) > 4 or len({b - a for a, b in pairwise(rising)}) == 1
    if regular and all(year in YEARS for year in rising):
        return [SURE]
    evidence = [math.log(NAME_IS_VALUE)] if numbered and row[0] else []
    for cell, column in zip(row, zip_longest(*body, fillvalue=""), strict=False):
        tally = Counter[Any]()
        for each, count in Counter(filter(None, column)).items():
            tally[key_of(each)] += count
        size, seen, kind = tally.total(), tally[key_of(cell)], _kind(cell)
        if not (cell and size) or (is_gap(cell) and not seen):
            continue
        alike = [count for other, count in tally.items() if _kind(str(other)) == kind]
        new = (alike.count(1) + 0.5) / (size + 1)
        if numbered:
            evidence.append(-math.log(seen / size if seen else new))
        elif seen:
            evidence.append(math.log(NAME_RECURS))
        elif kind != "word" and alike:
            evidence.append(0 if rising else math.log(NAME_IS_VALUE / new))
        else:
            evidence.append(-math.log(new))
    return evidence


def _kind(cell: str) -> str:
    for kind, pattern in KINDS.items():
        if pattern.fullmatch(cell):
            return kind
    return "word"


def _rising(row: Row) -> list[float]:
    """The row's numbers, if they could be years, or doses or times after a first name."""
    numbers = [float(cell) for cell in row[:COLUMNS_JUDGED] if re.fullmatch(r"\d+\.?\d*", cell)]
    years = all(number in YEARS for number in numbers)
    steps = {b > a for a, b in pairwise(numbers) if b != a or not years}
    if years and len(steps) < 2 and len(set(numbers)) == len(numbers):
        return numbers
    return numbers if steps == {True} and len(numbers) > 2 and not row[0][:1].isdigit() else []


def _usual_below(rising: list[float], body: Sequence[Row]) -> bool:
    """Whether half the rows rise too. Amounts that grow from year to year are not like years."""
    others = [numbers for numbers in map(_rising, body) if numbers]
    if all(number in YEARS for number in rising):
        others = [numbers for numbers in others if all(number in YEARS for number in numbers)]
    return 2 * len(others) >= len(body)


def _unlike_data(row: Row, body: Sequence[Row]) -> bool:
    """Whether every cell is new to its column, where that is rare."""
    words = [cell for cell in row[:COLUMNS_JUDGED] if cell and not is_gap(cell)]
    recurs = any(a == b != "" for each in body for a, b in zip(row, each, strict=False))
    if recurs or any(map(NUMERAL.fullmatch, words)):
        return False
    if min(evidence := _evidence(row, body), default=0) <= 0:
        return False
    over_numbers = [
        cell
        for cell, column in zip(row[:COLUMNS_JUDGED], zip(*body, strict=False), strict=False)
        if cell in words and 2 * sum(map(bool, map(NUMERAL.fullmatch, column))) > len(column)
    ]
    if len(over_numbers) < len(words) and len(set(over_numbers)) == 1 == len(set(words)) - 1:
        return False  # a row's own name, and one word for each number that it lacks
    return len(over_numbers) == len(words) or sum(each > SURE for each in evidence) > 1


def spans(top: Row, row: Row, body: Sequence[Row]) -> bool:
    """Whether `top` holds questions, and `row` the options of each."""
    if len(top) != len(row) or sum(map(bool, top)) < 2 or not body:
        return False
    keys = {each[0] for each in body}
    # The respondent's key has no option, where every row of data has a key.
    keyless = bool(top[0]) and row[0] in ("", top[0]) and keys.isdisjoint(["", row[0]])
    if keyless and SURVEYMONKEY & set(row):
        return True
    named = [place for place, cell in enumerate(top) if cell]
    spanned = [at for at in range(named[0] + 1, len(top)) if row[at] and not top[at]]
    if spanned and (keyless or spanned[0] < named[-1]):
        return keyless or min(_evidence(row, body), default=0) > 0
    return False


def joined_names(rows: Sequence[Row]) -> list[str]:
    """One name for each column of a header: its question and, where it has one, its option.

    >>> joined_names([["id", "Age", "Travel", ""], ["", "(years)", "bus", "bike"]])
    ['id', 'Age', 'Travel: bus', 'Travel: bike']
    """
    if len(rows) == 1 or any(cell.startswith(QUALTRICS) for cell in rows[-1]):
        return list(rows[0])
    names, question = [], ""
    for own, *cells in zip_longest(*rows):
        question = own or question
        options = [c for c in cells if c and c not in SURVEYMONKEY and not UNIT.fullmatch(c)]
        parts = dict.fromkeys([question if options else own, *options])
        names.append(": ".join(filter(None, parts)))
    return names
