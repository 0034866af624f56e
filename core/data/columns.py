"""One column's states: as given, merged by spelling, binned, or none for an identifier."""

import math
import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..errors import InputError
from ..words import listing
from .bins import DEFAULT_BINS, bin_labels, equal_count_edges, lower_edge
from .blanks import BLANK, Blanks, is_gap, marks_of_no_answer
from .states import amount_of, amounts_of, is_number, key_of, name_key, state_of

MAX_TEXT_STATES = 255
MAX_WHOLE_STATES = 32
ALL_BLANK = "it is blank in every row"
FEW_STATES = 12
IDENTIFIER_ROWS = 20
IDENTIFIER_NAMES = {"id", "identifier", "index", "name", "unnamed: 0"}
IDENTIFIER_ENDING = re.compile(r"(?i:(^|[\W_])(id|no\.?|number|key))$|[a-z]I[dD]$")


@dataclass(frozen=True)
class Column:
    """`codes` index `states`, one a row; a missing cell's is one past the last state.

    A binned column keeps its `numbers`, with NaN for any other cell.
    """

    kind: Literal["states", "binned", "left out"]
    states: tuple[Any, ...]
    codes: Ints
    notes: tuple[str, ...] = ()
    numbers: Floats | None = None


def encode_column(
    name: Hashable, cells: pd.Series, blanks: Blanks, bins: int | None = None
) -> Column:
    """Find a column's states. `bins` forces binning."""
    if isinstance(cells.dtype, pd.CategoricalDtype):
        return _categories(name, cells.array, blanks)
    numeric = cells.dtype.kind in "iuf"
    # The first rows settle most columns, and spare hashing a million measurements.
    if not (numeric and len(pd.unique(cells.array[:1000])) > MAX_WHOLE_STATES + 1):
        column = encode_values(name, *distinct_values(cells), blanks, bins)
        if not (numeric and column.kind == "binned"):
            return column
    numbers = cells.to_numpy(float, na_value=np.nan)
    others = [BLANK] if blanks == "state" and np.isnan(numbers).any() else []
    return _measurements(name, numbers, others, np.zeros(len(cells), np.uint8), bins)


def distinct_values(cells: pd.Series) -> tuple[Ints, list[Any]]:
    """Each row's place in a list of raw values, the last of which is None, for the blanks."""
    if isinstance(cells.dtype, pd.CategoricalDtype):
        return cells.array.codes, [*cells.dtype.categories.tolist(), None]
    try:
        places, values = pd.factorize(cells.array)
    except TypeError:
        raise InputError(
            f"Column {cells.name!r} holds lists or other collections. Give each cell one value."
        ) from None
    return places, [*(values if values.dtype.kind == "f" else values.tolist()), None]


def encode_values(
    name: Hashable,
    places: Ints,
    values: list[Any],
    blanks: Blanks,
    bins: int | None = None,
    keep: bool = False,
) -> Column:
    """`encode_column`, given the column's `distinct_values`. `keep` takes them as written."""
    counts = np.roll(np.bincount(np.add(places, 1, dtype=np.intp), minlength=len(values)), -1)
    states = [state_of(value) for value in values]
    if keep and len(set(states)) < len({value or None for value in values}):
        states = [value or None for value in values]  # or 1.1 and 1.10 would be one
    blank = BLANK if blanks == "state" else None
    marks = marks_of_no_answer(set(states)) if blanks == "missing" and not keep else set()
    states = [blank if state is None or state in marks else state for state in states]
    tally: dict[Any, int] = defaultdict(int)
    for state, count in zip(states, counts.tolist(), strict=True):
        if count and state is not None:
            tally[state] += count

    if not keep and (bins or _continuous(tally)):
        numbers = amounts_of(states)
        words = {s: n for s, n in tally.items() if math.isnan(amount_of(s)) and not is_gap(s)}
        spelling, _ = merge_spellings(name, words)
        spelling |= {s: BLANK for s in tally if s == BLANK or (blank and is_gap(s))}
        others, lookup = number_states(states, spelling)
        return _measurements(name, numbers[places], others, lookup[places], bins)

    if not keep and (reason := _reason_to_leave_out(name, tally)):
        return left_out(name, reason)
    spelling, notes = ({s: s for s in tally}, []) if keep else merge_spellings(name, tally)
    if marks:
        notes.append(f"In {name!r}, these stand for a blank: {listing(sorted(marks))}.")
    ordered, lookup = number_states(states, spelling)
    return _states(name, ordered, lookup[places], notes)


def _states(name: Hashable, states: Sequence[Any], codes: Ints, notes: Sequence[str]) -> Column:
    if not states:
        return left_out(name, ALL_BLANK)
    return Column("states", tuple(states), codes, (*notes, *remarks(name, states)))


def remarks(name: Hashable, states: Sequence[Any]) -> list[str]:
    if len(states) == 1:
        return [f"Column {name!r} is always {listing(states)}, so it says nothing of the others."]
    return [f"Blank cells in {name!r} are the state {BLANK}."] if BLANK in states else []


def code_type(size: int) -> np.dtype[Any]:
    """The smallest type for the codes of this many states, and of a missing cell."""
    return np.min_scalar_type(size)


def _categories(name: Hashable, cells: pd.Categorical, blanks: Blanks) -> Column:
    states, codes = tuple(cells.categories.tolist()), cells.codes
    if codes.min() < 0:
        if blanks == "state" and BLANK not in states:
            states += (BLANK,)
        codes = np.where(codes < 0, np.intp(blank_code(states)), codes)
    return _states(name, states, codes, ())


def blank_code(states: Sequence[Any]) -> int:
    """A blank is missing, unless the column has a state for it."""
    return states.index(BLANK) if BLANK in states else len(states)


def _continuous(tally: dict[Any, int]) -> bool:
    """Whether these are measurements (or serial numbers), rather than a few numbered states."""
    numbers = [state for state in tally if not math.isnan(amount_of(state))]
    if len(tally) - len(numbers) > min(FEW_STATES, len(numbers) // 2):
        return False
    fractional = not all(amount_of(number).is_integer() for number in numbers)
    rarely_repeated = 2 * len(numbers) > sum(tally[number] for number in numbers)
    most = [MAX_WHOLE_STATES, FEW_STATES, DEFAULT_BINS][fractional + rarely_repeated]
    return len(numbers) > most


def _measurements(
    name: Hashable, numbers: Floats, others: list[Any], other_codes: Ints, bins: int | None
) -> Column:
    """Bin the numbers; a row where `numbers` is NaN has the state `others[other_codes[row]]`."""
    if not bins and _serial(name, numbers):
        return left_out(name, "it numbers the rows")
    edges = equal_count_edges(numbers, bins or DEFAULT_BINS)
    if not edges:
        raise InputError(f"Column {name!r} can't be binned: it has no two different numbers.")
    labels = bin_labels(edges)
    codes = np.where(
        np.isnan(numbers),
        other_codes.astype(np.intp) + len(labels),
        np.searchsorted(edges, numbers, "right"),
    )
    states = (*labels, *others)
    notes = (f"Column {name!r} is binned: {listing(states)}.", *remarks(name, states))
    return Column("binned", states, codes.astype(code_type(len(states))), notes, numbers)


def _serial(name: Hashable, numbers: Floats) -> bool:
    """Whole numbers that never repeat, and either run on densely or are named as a key."""
    numbers = numbers[np.isfinite(numbers)]
    if len(numbers) == 0 or (numbers != np.floor(numbers)).any():
        return False
    named = name_key(name) in IDENTIFIER_NAMES or IDENTIFIER_ENDING.search(str(name))
    dense = len(numbers) >= IDENTIFIER_ROWS and np.ptp(numbers) < 1.5 * len(numbers)
    return bool(named or dense) and len(pd.unique(numbers)) == len(numbers)


def _reason_to_leave_out(name: Hashable, tally: dict[Any, int]) -> str | None:
    size = len(tally) - (BLANK in tally)
    filled = sum(tally.values()) - tally.get(BLANK, 0)
    named = name_key(name) in IDENTIFIER_NAMES
    fewest = 3 if named else 6 if IDENTIFIER_ENDING.search(str(name)) else FEW_STATES
    if size == filled >= fewest or (size >= IDENTIFIER_ROWS and size > 0.8 * filled):
        return f"it is an identifier, with {size:,} different values in {filled:,} rows"
    if size > MAX_TEXT_STATES and len({key_of(state) for state in tally}) > MAX_TEXT_STATES:
        return f"it has {size:,} different values, too many to be states"
    return None


def left_out(name: Hashable, reason: str) -> Column:
    note = f"Column {name!r} is left out: {reason}."
    return Column("left out", (), np.empty(0, np.uint8), (note,))


def merge_spellings(name: Hashable, tally: dict[Any, int]) -> tuple[dict[Any, Any], list[str]]:
    """Map each spelling to the commonest of its kind; note those merged and those kept apart."""
    groups, lookalikes = defaultdict(list), defaultdict(list)
    for state in sorted(tally, key=lambda state: (-tally[state], str(state))):
        groups[key_of(state)].append(state)
    for group in groups.values():
        lookalikes[str(group[0]).casefold()].append(group[0])
    notes = [
        f"In {name!r}, {listing(group)} are one state, {group[0]!r}."
        for group in groups.values()
        if len(group) > 1
    ] + [
        f"In {name!r}, the short codes {listing(sorted(group))} are kept apart."
        for group in lookalikes.values()
        if len(group) > 1
    ]
    return {state: group[0] for group in groups.values() for state in group}, notes


def number_states(states: list[Any], spelling: dict[Any, Any]) -> tuple[list[Any], Ints]:
    """The final states in order, and the code of each of `states`: missing if not spelled."""
    ordered = sorted(set(spelling.values()), key=_rank)
    code = {state: place for place, state in enumerate(ordered)}
    lookup = [code[spelling[state]] if state in spelling else len(ordered) for state in states]
    return ordered, np.array(lookup, code_type(len(ordered)))


def _rank(state: Any) -> tuple[bool, float, str, str]:
    """Numbers and bins by size, then words alphabetically, then the blank."""
    size = state if is_number(state) else lower_edge(state)
    return state == BLANK, math.inf if size is None else size, str(state).casefold(), str(state)
