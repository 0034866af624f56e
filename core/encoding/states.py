"""Which cells are the same state, and which headings are the same column."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from datetime import datetime, timedelta
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from ..words import listing
from .dates import HOUR, date_text

NUMBER = re.compile(r"[-+]?((0|[1-9][0-9]{0,99})(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]{1,3})?")
KEY_NAME = re.compile(r"(?i:(^|[\W_])(id|no\.?|number|key)|^(name|index|line))$|[a-z]I[dD]$")
SHORT_WORDS = {"no", "on", "ok", "up", "ja"}
# Invisible marks go, and full-width letters and digits become the usual ones.
PLAIN: dict[int, int | None] = dict.fromkeys([0x200B, 0x200E, 0x200F, 0x2060, 0xFEFF])
PLAIN |= {code + 0xFEE0: code for code in range(128) if chr(code).isalnum()}


def tidy(text: str) -> str:
    """Text without stray spaces or invisible marks, and with accents stored one way."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(PLAIN))
    return " ".join(text.split())


def state_of(cell: object) -> Any:
    """The state that a cell stands for: a bool, an int, a float, tidy text, or None for a blank.

    >>> [state_of(cell) for cell in (" 1.0", 2.5, "007", " a  b ", None)]
    [1, 2.5, '007', 'a b', None]
    """
    if isinstance(cell, str):
        text = tidy(cell)
        if not NUMBER.fullmatch(text):
            return text or None
        return int(text) if text.lstrip("+-").isdigit() else state_of(float(text))
    if isinstance(cell, bool | np.bool_):
        return bool(cell)
    if isinstance(cell, Integral):
        return int(cell)
    if isinstance(cell, Real) and not math.isnan(cell):
        # By way of its digits, so that a float32 0.1 is 0.1.
        number = float(str(cell)) if isinstance(cell, np.floating) else float(cell)
        return int(number) if number.is_integer() and abs(number) < 2**63 else number
    if isinstance(cell, datetime) and cell is not pd.NaT:
        return date_text(pd.Timestamp(cell).tz_localize(None).timestamp())
    if isinstance(cell, timedelta):
        return state_of(cell.total_seconds() / HOUR)
    return None if pd.isna(cell) is True else state_of(str(cell))


def is_number(state: object) -> bool:
    return type(state) in (int, float)


def code_type(size: int) -> np.dtype[Any]:
    """The smallest type for the codes of this many states, and of a missing cell."""
    return np.min_scalar_type(size)


def key_of(state: Any) -> Hashable:
    """Equal for two spellings of one state. Case matters in short codes, such as genotypes.

    >>> key_of("YES") == key_of("yes"), key_of("Aa") == key_of("aa")
    (True, False)
    """
    if is_number(state) and math.isfinite(state):
        return state
    folded = str(state).casefold()
    return folded if len(folded) > 2 or folded in SHORT_WORDS else state


def merge_spellings(name: Hashable, tally: dict[Any, int]) -> tuple[dict[Any, Any], list[str]]:
    """Map each spelling to the commonest of its kind; note those merged and those kept apart."""
    groups, notes = defaultdict(list), []
    for state in sorted(tally, key=lambda state: (-tally[state], str(state))):
        groups[key_of(state)].append(state)
    for group in (group for group in groups.values() if len(group) > 1):
        notes.append(f"In {name!r}, {listing(group)} are one state, {group[0]!r}.")
    folded = Counter(str(key).casefold() for key in groups)
    if apart := sorted(str(key) for key in groups if folded[str(key).casefold()] > 1):
        notes.append(f"In {name!r}, the short codes {listing(apart)} are kept apart.")
    return {state: group[0] for group in groups.values() for state in group}, notes


def name_key(name: object) -> str:
    """Equal for two spellings of one heading."""
    return tidy(str(name).replace("_", " ")).casefold()


def distinct_names(labels: Iterable[Any]) -> tuple[list[Any], list[str]]:
    """Labels with the empty ones named and the repeated ones numbered, and a note on each.

    >>> distinct_names(["a", "", "a", 0])[0]
    ['a', 'column 2', 'a (2)', 0]
    """
    names, notes = list(labels), []
    taken, seen = {str(name) for name in names}, Counter[str]()
    for place, label in enumerate(names):
        empty = label is None or label is pd.NA or label != label or not str(label).strip()
        stem = name = f"column {place + 1}" if empty else str(label)
        seen[stem] += 1
        if not empty and seen[stem] == 1:
            continue
        number = max(seen[stem], 2)
        while name in taken:
            name, number = f"{stem} ({number})", number + 1
        taken.add(name)
        names[place] = name
        fault = "has no name" if empty else f"repeats the name {label!r}"
        notes.append(f"Column {place + 1} {fault}, and is called {name!r}.")
    return names, notes
