"""One column's states: as given, merged by spelling, binned, or none for an identifier."""

import math
import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from ..arrays import Floats, Ints
from ..errors import InputError
from ..words import listing
from .bins import DEFAULT_BINS, bin_labels, bins_of, equal_count_edges, lower_edge
from .blanks import BLANK, Blanks, blank_code, is_gap, marks_of_no_answer
from .dates import PAST_TWELVE, YEAR_AND_MONTH, date_text, numbers_of, read_dates, read_times
from .numerals import (
    FEW_STATES,
    Style,
    lookalike_codes,
    matches,
    read_numbers,
    shared_unit,
    text_of,
)
from .states import KEY_NAME, code_type, is_number, merge_spellings, state_of

MAX_TEXT_STATES = 255
MAX_WHOLE_STATES = 32
# Past this many different cells, a column is judged as a whole rather than cell by cell.
MANY_CELLS = 5000
IDENTIFIER_ROWS = 20
# In fewer rows than this, close whole numbers such as ages may all differ by chance.
CHANCE_ROWS = 100
AS_WRITTEN = re.compile(rf"[$€£¥%]|[^\W\d]\s*$|^\s*(\d+:|{YEAR_AND_MONTH}\s*$)")


class Rules(NamedTuple):
    """`bins` forces binning, `keep` takes the cells as written, and `order` ranks them."""

    blanks: Blanks
    style: Style = Style()
    bins: int | None = None
    keep: bool = False
    order: Sequence[str] = ()


class Column(NamedTuple):
    """`codes` index `states`, one a row. A binned column keeps its `numbers`, NaN for others.

    `example` is a made-up cell that shows how its text was read, where others could be in doubt.
    """

    kind: Literal["states", "binned", "dates, binned", "identifier", "left out"]
    states: tuple[Any, ...]
    codes: Ints
    notes: tuple[str, ...] = ()
    numbers: Floats | None = None
    example: str = ""


def encode_column(name: Hashable, cells: pd.Series, rules: Rules) -> Column:
    """The states of a frame's column."""
    if isinstance(cells.dtype, pd.CategoricalDtype):
        states, codes = tuple(cells.array.categories.tolist()), cells.array.codes
        if codes.min() < 0:
            states += (BLANK,) if rules.blanks == "state" and BLANK not in states else ()
            blank = code_type(len(states)).type(blank_code(states))
            codes = np.where(codes < 0, blank, codes.astype(blank.dtype))
        return as_states(name, states, codes)
    dated, numeric = cells.dtype.kind == "M", cells.dtype.kind in "iufMm"
    # The first rows settle most columns, and spare hashing a million measurements.
    if not (numeric and len(pd.unique(cells.array[:1000])) > MAX_WHOLE_STATES + 1):
        places, values = distinct_values(cells)
        if not numeric and not all(isinstance(value, bool | np.bool_ | None) for value in values):
            return encode_cells(name, places, as_text(values), rules)
        distinct = pd.Series(values[:-1], dtype=cells.dtype) if numeric else None
        if distinct is None or not _are_measured(numbers_of(distinct), (places >= 0).sum()):
            return _few_states(name, places, [*map(state_of, values)], rules)
    return encode_numbers(name, numbers_of(cells), rules, dated)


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


def as_text(values: Iterable[Any]) -> pa.Array:
    """Text that was cut short may end in half an emoji, which is no character."""
    texts = ("" if value is None else str(value) for value in values)
    return pa.array([text.encode(errors="replace") for text in texts], pa.string())


def sizes_of(name: Hashable, cells: pa.Array, style: Style) -> tuple[Floats, bool]:
    """The cells as numbers or as dates, NaN for the rest, and whether they are dates."""
    if (dates := read_dates(name, cells, style)) is not None:
        return dates, True
    times = read_times(cells)
    return read_numbers(name, cells, style) if times is None else times, False


def spelled(cell: str, size: float, dated: bool) -> Any:
    """A cell's state. All ways to write one number or date agree, but 10% is not 10."""
    if dated and math.isfinite(size) and not re.fullmatch(YEAR_AND_MONTH, cell.strip()):
        return date_text(size)
    return state_of(size if abs(size) < 2**53 and not AS_WRITTEN.search(cell) else cell)


def encode_cells(name: Hashable, places: Ints, cells: pa.Array, rules: Rules) -> Column:
    """The states of a column of text, in which row r holds `cells[places[r]]`."""
    text = text_of(cells)
    plain = (text.isdigit() and len(cells) <= FEW_STATES) or not re.search(rb"\d|\xef\xbc", text)
    if rules.keep or (plain and not rules.bins and len(cells) <= MANY_CELLS):
        written = [" ".join(cell.split()) or None for cell in cells.to_pylist()]
        states = [*map(state_of, written)]
        merges = rules.keep and len(set(states)) < len(set(written))
        return _few_states(name, places, written if merges else states, rules)

    sizes, dated = sizes_of(name, cells, rules.style)
    is_word = np.isnan(sizes)
    binned = bool(rules.bins) or _are_measured(sizes, len(places) - is_word[places].sum())
    words = [*map(state_of, cells.filter(is_word)[: MANY_CELLS * binned + 1].to_pylist())]
    words = [word if word == BLANK or not is_gap(word) else None for word in words]
    most_words = MANY_CELLS if rules.bins else min(FEW_STATES, (~is_word).sum() // 2)
    binned &= len({*words} - {None, BLANK}) <= most_words and len(words) <= MANY_CELLS
    if not (rules.bins or rules.style.decimal) and (pair := lookalike_codes(cells)):
        if not binned or len(cells) <= FEW_STATES:
            return encode_cells(name, places, cells, Rules(rules.blanks, keep=True))
        raise rules.style.doubt(
            f"In column {name!r}, {listing(pair)} could be one number or two codes.",
            {"numbers": {"bins": {name: DEFAULT_BINS}}, "codes, as written": {"keep": [name]}},
        )
    stays_text = (binned or dated) and rules.style.separator is None  # A reader gives numbers.
    example = _example(cells.filter(~is_word), sizes[~is_word], dated) if stays_text else ""
    if binned:
        row_words = (np.cumsum(is_word) - 1)[places][is_word[places]]
        column = encode_numbers(name, sizes[places], rules, dated, (row_words, words))
        return column._replace(example=example)
    if len(cells) > MANY_CELLS:
        return left_out(name, f"it has {len(cells):,} different values", "identifier")
    states = [spelled(*each, dated) for each in zip(cells.to_pylist(), sizes.tolist(), strict=True)]
    return _few_states(name, places, states, rules)._replace(example=example)


def _example(cells: pa.Array, sizes: Floats, dated: bool) -> str:
    """Read beside later cells, it settles their day's place, time's unit, decimal mark or unit."""
    if dated:
        if matches(cells, rf"^\s*{PAST_TWELVE}[-/.]\d").any():
            return "31/01/2000"
        return "01/31/2000" if matches(cells, rf"^\s*\d\d?[-/.]{PAST_TWELVE}[-/.]").any() else ""
    if matches(cells, ":").any():
        return "0:00:00" if matches(cells, ":.*:").any() else ""
    by_comma = (matches(cells, r",\d+\D*$") & (sizes % 1 != 0)).any()
    unit = shared_unit(cells)
    return f"0{',5' if by_comma else ''} {unit}".strip() if by_comma or unit else ""


def _are_measured(distinct: Floats, rows: int) -> bool:
    """Whether these are measurements (or serial numbers), rather than a few numbered states."""
    numbers = pd.unique(distinct[np.isfinite(distinct)][:MANY_CELLS])
    fractional, rarely_repeated = (numbers % 1).any(), 2 * len(numbers) > rows
    bar = [MAX_WHOLE_STATES, FEW_STATES, DEFAULT_BINS][int(fractional) + int(rarely_repeated)]
    return len(numbers) > bar


def encode_numbers(
    name: Hashable, numbers: Floats, rules: Rules, dated: bool = False, words: Any = None
) -> Column:
    """Bin a number a row. `words` gives the places and cells of the rows that are NaN."""
    if not (rules.bins or dated) and _is_serial(name, numbers):
        return left_out(name, "it numbers the rows", "identifier")
    edges = equal_count_edges(numbers, rules.bins or DEFAULT_BINS, dated)
    if not edges:
        raise InputError(f"Column {name!r} can't be binned: it has no two different numbers.")
    states, codes = bin_labels(edges, dated), bins_of(numbers, edges)
    if (is_word := np.isnan(numbers)).any():
        places, cells = words or (np.zeros(is_word.sum(), int), [None])
        others, other_codes, _ = number_states(name, places, cells, rules)
        codes[is_word] = len(states) + other_codes.astype(np.intp)
        states += others
    notes = (f"Column {name!r} is binned: {listing(states)}.", *_remarks(name, states))
    kind: Any = "dates, binned" if dated else "binned"
    return Column(kind, tuple(states), codes.astype(code_type(len(states))), notes, numbers)


def _is_serial(name: Hashable, numbers: Floats) -> bool:
    """Whole numbers that never repeat, and either run on densely or are named as a key."""
    if (numbers > np.floor(numbers)).any() or not len(numbers := numbers[np.isfinite(numbers)]):
        return False
    spread = 1.5 if len(numbers) >= CHANCE_ROWS else 1
    dense = len(numbers) >= IDENTIFIER_ROWS and np.ptp(numbers) < spread * len(numbers)
    return bool(dense or KEY_NAME.search(str(name))) and pd.Index(numbers).is_unique


def _few_states(name: Hashable, places: Ints, cells: list[Any], rules: Rules) -> Column:
    marks = marks_of_no_answer(set(cells)) if rules.blanks == "missing" else set()
    notes = [f"In {name!r}, these stand for a blank: {listing(sorted(marks))}."] if marks else []
    cells = [None if cell in marks else cell for cell in cells]
    states, codes, merged = number_states(name, places, cells, rules)
    size = len(states) - (BLANK in states)
    if not rules.keep and size > 2:
        filled = int(np.count_nonzero(codes != blank_code(states)))
        fewest = 3 if KEY_NAME.search(str(name)) else FEW_STATES + 1
        unrepeated = size == filled >= fewest or IDENTIFIER_ROWS <= size > 0.8 * filled
        if unrepeated or size > MAX_TEXT_STATES:
            reason = f"it has {size:,} different values in {filled:,} rows"
            return left_out(name, reason, "identifier")
    return as_states(name, states, codes, [*notes, *merged])


def number_states(
    name: Hashable, places: Ints, cells: Sequence[Any], rules: Rules
) -> tuple[list[Any], Ints, list[str]]:
    """The states in order, each row's code, and notes on the spellings that were merged."""
    # Place -1 is the last cell.
    counts = np.roll(np.bincount(np.add(places, 1, dtype=np.intp), minlength=len(cells) + 1), -1)
    counts[-2] += counts[-1]
    cells = [BLANK if cell is None and rules.blanks == "state" else cell for cell in cells]
    tally = Counter[Any]()
    for cell, count in zip(cells, counts.tolist(), strict=False):
        if count and cell is not None:
            tally[cell] += count
    spelling, notes = ({s: s for s in tally}, []) if rules.keep else merge_spellings(name, tally)
    states = sorted(set(spelling.values()), key=_rank)
    if order := {state_of(cell): place for place, cell in enumerate(rules.order)}:
        states.sort(key=lambda state: order.get(state_of(state), len(order)))
    code = {state: place for place, state in enumerate(states)}
    blank = blank_code(states)
    lookup = [code[spelling[cell]] if cell in spelling else blank for cell in cells]
    return states, np.array(lookup, code_type(len(states)))[places], notes


def _rank(state: Any) -> tuple[bool, float, str, str]:
    """Numbers and bins by size, then words alphabetically, then the blank."""
    size = state if is_number(state) else lower_edge(state)
    return state == BLANK, math.inf if size is None else size, str(state).casefold(), str(state)


def as_states(
    name: Hashable, states: Sequence[Any], codes: Ints, notes: Sequence[str] = ()
) -> Column:
    if not states:
        return left_out(name, "it is blank in every row")
    return Column("states", tuple(states), codes, (*notes, *_remarks(name, states)))


def _remarks(name: Hashable, states: Sequence[Any]) -> list[str]:
    if len(states) == 1:
        return [f"Column {name!r} is always {listing(states)}, so it says nothing of the others."]
    return [f"Blank cells in {name!r} are the state {BLANK}."] if BLANK in states else []


def left_out(name: Hashable, reason: str, kind: Any = "left out") -> Column:
    return Column(kind, (), np.empty(0, np.uint8), (f"Column {name!r} is left out: {reason}.",))
