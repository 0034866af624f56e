"""Which cells are the same state, and which headings are the same column."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats

# A leading zero marks a code: 007 is not 7, and the bit strings 01 and 001 differ.
NUMBER = re.compile(r"[-+]?((0|[1-9][0-9]{0,99})(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]{1,3})?")
AMOUNT = re.compile(
    r"[-+−]?([$€£¥] ?-?(?P<before>\d[\d., ]*)|(?P<after>\d[\d., ]*)[%$€£]|(?P<padded>0\d+\.\d+))"
)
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
    return None if pd.isna(cell) is True else state_of(str(cell))


def is_number(state: object) -> bool:
    return type(state) in (int, float)


def amount_of(state: Any, three_places: bool = False) -> float:
    """A state's size, if it is a number, a price or a percentage; otherwise NaN.

    >>> [amount_of(state) for state in (2, "$1,200.50", "+12,5 %", "(3.20)", "x")]
    [2.0, 1200.5, 12.5, -3.2, nan]
    """
    if is_number(state):
        return float(state)
    if not isinstance(state, str):
        return math.nan
    if owed := re.fullmatch(r"\(([$€£¥]\d[\d.,]*|\d[\d,]*\.\d\d)\)", state):
        return -amount_of("$" + owed[1].lstrip("$€£¥"), three_places)
    if not (match := AMOUNT.fullmatch(state)):
        return math.nan
    digits = (match["before"] or match["after"] or match["padded"]).replace(" ", "")
    # Most prices have cents, so three digits after a mark are thousands; percentages never are.
    any_places = three_places or state.endswith("%") or digits[0] == "0"
    decimals = r"\d+" if any_places else r"\d{1,2}|\d{4,}"
    whole, fraction = re.split(rf"(?:[.,]({decimals}))?$", digits)[:2]
    sign = "-" * bool(re.search("[-−]", state))
    return float(f"{sign}{re.sub('[.,]', '', whole)}.{fraction or 0}")


def amounts_of(states: Sequence[Any]) -> Floats:
    """A column's sizes. A price such as $0.989 shows that $1.019 has no thousands."""
    prices = (state for state in states if isinstance(state, str) and "%" not in state)
    three_places = any(re.fullmatch(r"\W*0[.,]\d{3}\W*", price) for price in prices)
    return np.array([amount_of(state, three_places) for state in states])


def key_of(state: Any) -> Hashable:
    """Equal for two spellings of one state. Case matters in short codes, such as genotypes.

    >>> key_of("YES") == key_of("yes"), key_of("Aa") == key_of("aa")
    (True, False)
    """
    if is_number(state) and math.isfinite(state):
        return state
    folded = str(state).casefold()
    return folded if len(folded) > 2 or folded in SHORT_WORDS else state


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
