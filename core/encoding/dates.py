"""Dates and times as people write them. A date is seconds since 1970, by the clock on the wall."""

import re
from collections.abc import Hashable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..arrays import Floats
from .numerals import FEW_STATES, HEAD_CELLS, Style, matches

MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
WEEKDAY = r"(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? "
DAY = r"\d\d?(?:st|nd|rd|th)?"
PAST_TWELVE = r"(1[3-9]|[23]\d)"
IN_FIGURES = r"(?:\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d|\d\d\.\d\d\.\d\d)"
YEAR_AND_MONTH = rf"(?:(?:19|20)\d\d-\d\d|(?i:{MONTH}) (?:19|20)\d\d)"
CLOCK = r"(?P<hour>\d+):(?P<minute>[0-5]\d)(?::(?P<second>\d\d)(?:\.\d+)?)? ?(?P<half>[ap]m)?"
DATE = re.compile(
    rf"(?i)^\s*(?:{WEEKDAY})?(?P<day>\d{{4}}[-/.]\d\d?[-/.]\d\d?|{IN_FIGURES}|{YEAR_AND_MONTH}"
    rf"|(?:{DAY}[- ]?{MONTH},?[- ]?|{MONTH} {DAY},?[- ])\d\d(?:\d\d)?)"
    rf"(?:,?[T ]{CLOCK}(?: ?(?:Z|UTC|[-+]\d\d:?\d*))?)?\s*$"
)
TIME = re.compile(rf"(?i)^\s*(?:(?P<days>\d+) days?,? )?{CLOCK}\s*$")
HOUR = 3600
SINGLE, SINGLE_DIGITS = re.compile(r"[Ff]loat(32|\[)"), 6  # NumPy's, pandas' and Arrow's float32


def read_dates(name: Hashable, cells: pa.Array, style: Style) -> Floats | None:
    """The cells' times, with NaN for any that is no date; None if this is no column of dates."""
    if not matches(cells[:HEAD_CELLS], DATE.pattern).any():
        return None
    day, *clock = (part.fill_null("") for part in pc.extract_regex(cells, DATE.pattern).flatten())
    days = day.dictionary_encode()
    written = days.dictionary
    # No month is over 12. With no such sign, a few dates stay as written, and more are a doubt.
    figures = written.filter(matches(written, f"^{IN_FIGURES}$"))
    first, second = (matches(figures, rf"^{at}{PAST_TWELVE}\D").any() for at in ("", r"\d+\D"))
    if style.day_first is None and first == second and len(figures):
        if len(cells) <= FEW_STATES:
            return None
        raise style.doubt(
            f"In column {name!r}, {figures[0].as_py()!r} could start with the day or the month.",
            {"the day is first": {"day_first": True}, "the month is first": {"day_first": False}},
        )
    if first if style.day_first is None else style.day_first:
        written = pc.replace_substring_regex(written, r"^(\d\d?)[-/.](\d\d?)[-/.]", r"\2/\1/")
    midnights = numbers_of(pd.to_datetime(written.to_pandas(), format="mixed", errors="coerce"))
    return midnights[days.indices.to_numpy()] + _seconds(*clock)


def read_times(cells: pa.Array) -> Floats | None:
    """Clock times and durations in their first unit, so 9:30 is 9.5; None if there are none."""
    if not matches(cells[:HEAD_CELLS], TIME.pattern).any():
        return None
    parts = pc.extract_regex(cells, TIME.pattern)
    days, *clock = (part.fill_null("") for part in parts.flatten())
    times = 24 * _number(days) + _seconds(*clock) / HOUR
    short = matches(cells, r"^[^:]*:\d\d\s*$")
    if matches(cells, ":.*:").any():
        times = np.where(short, times / 60, times)  # Beside 1:02:03, 59:30 is in minutes.
    return np.where(parts.is_valid(), times, np.nan)


def _seconds(hour: pa.Array, minute: pa.Array, second: pa.Array, half: pa.Array) -> Floats:
    hours, minutes, seconds = map(_number, (hour, minute, second))
    hours = np.where(matches(half, "."), hours % 12 + 12 * matches(half, "[pP]"), hours)
    return HOUR * hours + 60 * minutes + seconds


def _number(digits: pa.Array) -> Floats:
    return pc.utf8_lpad(digits, 1, "0").cast(pa.float64()).to_numpy()


def numbers_of(cells: pd.Series) -> Floats:
    """A frame's numbers; its dates in seconds, and its durations in hours."""
    if cells.dtype.kind == "M":
        whole = pd.DatetimeIndex(cells).tz_localize(None).to_numpy("datetime64[s]")
        return np.where(np.isnat(whole), np.nan, whole.astype(np.int64))
    numbers = cells.dt.total_seconds() / HOUR if cells.dtype.kind == "m" else cells
    numbers = numbers.to_numpy(float, na_value=np.nan)
    return _by_digits(numbers) if SINGLE.search(str(cells.dtype)) else numbers


def _by_digits(singles: Floats) -> Floats:
    """A float32 5.7 is a little less than 5.7, and would fall short of a bin that starts there."""
    with np.errstate(all="ignore"):
        scale = 10 ** (SINGLE_DIGITS - np.ceil(np.log10(np.abs(singles))))
        rounded = np.round(singles * scale) / scale
    return np.where(rounded.astype(np.float32) == singles, rounded, singles)


def date_text(seconds: float) -> str:
    return str(np.datetime_as_string(np.datetime64(int(seconds), "s"), "auto"))
