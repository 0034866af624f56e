"""Dates as people write them, and as seconds since 1970 by the clock on the wall."""

import re
from collections.abc import Hashable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..arrays import Floats
from .numerals import FEW_STATES, HEAD_CELLS, Style, matches

MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DAY = r"\d\d?(?:st|nd|rd|th)?"
IN_FIGURES = r"(?:\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d)"
DATE = re.compile(
    rf"(?i)^\s*(?P<day>\d{{4}}[-/.]\d\d?[-/.]\d\d?|{IN_FIGURES}"
    rf"|(?:{DAY}[- ]{MONTH}|{MONTH} {DAY}),?[- ]\d\d(?:\d\d)?)"
    r"(?:,?[T ](?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)[.\d]*)?"
    r" ?(?P<half>[ap]m)?(?: ?(?:Z|UTC|[-+]\d\d:?\d*))?)?\s*$"
)


def read_dates(name: Hashable, cells: pa.Array, style: Style) -> Floats | None:
    """The cells' times, with NaN for any that is no date; None if this is no column of dates."""
    if not matches(cells[:HEAD_CELLS], DATE.pattern).any():
        return None
    parts = pc.extract_regex(cells, DATE.pattern)
    day, hour, minute, second, half = (part.fill_null("") for part in parts.flatten())
    days = day.dictionary_encode()
    day_first = _is_day_first(name, days.dictionary, style, len(cells) > FEW_STATES)
    if day_first is None:
        return None
    written = days.dictionary
    if day_first:
        written = pc.replace_substring_regex(written, r"^(\d\d?)[-/.](\d\d?)[-/.]", r"\2/\1/")
    midnights = seconds_of(pd.to_datetime(written.to_pandas(), format="mixed", errors="coerce"))
    hours, minutes, seconds = (
        pc.utf8_lpad(part, 1, "0").cast(pa.float64()).to_numpy() for part in (hour, minute, second)
    )
    hours = np.where(matches(half, "."), hours % 12 + 12 * matches(half, "[pP]"), hours)
    return midnights[days.indices.to_numpy()] + 3600 * hours + 60 * minutes + seconds


def _is_day_first(name: Hashable, days: pa.Array, style: Style, matters: bool) -> bool | None:
    """No month is over 12. With no such sign, a few dates stay as written, and more are a doubt."""
    figures = days.filter(matches(days, f"^{IN_FIGURES}$"))
    over_twelve = r"(1[3-9]|[23]\d)\D"
    first, second = (matches(figures, start + over_twelve).any() for start in ("^", r"^\d+\D"))
    if style.day_first is not None or first != second or not len(figures):
        return bool(first) if style.day_first is None else style.day_first
    if not matters:
        return None
    raise style.doubt(
        f"In column {name!r}, {figures[0].as_py()!r} could start with the day or the month.",
        {"the day is first": {"day_first": True}, "the month is first": {"day_first": False}},
    )


def seconds_of(times: pd.Series) -> Floats:
    whole = times.dt.tz_localize(None).to_numpy("datetime64[s]")
    return np.where(np.isnat(whole), np.nan, whole.astype(np.int64))


def date_text(seconds: float) -> str:
    """
    >>> date_text(86400), date_text(90000)
    ('1970-01-02', '1970-01-02T01:00')
    """
    return str(np.datetime_as_string(np.datetime64(int(seconds), "s"), "auto"))
