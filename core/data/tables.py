"""Tables of states, for learning networks."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, Unpack, get_args

import numpy as np
import pandas as pd

from ..errors import InputError, check_choice, whole_number
from ..words import counted, listing
from .blanks import DEFAULT_BLANKS, Blanks, is_gap
from .columns import ALL_BLANK, MAX_TEXT_STATES, Column, encode_column, encode_values, left_out
from .grid import Grid, Layout, clean, load_content, read_grid
from .numerals import as_numbers, distinct_cells
from .reading import Reading
from .schema import IDENTIFIERS, as_categorical
from .sources import Source
from .states import amount_of

MAX_BINS = 100
# Past this many different cells, a column is judged as a whole rather than cell by cell.
MANY_CELLS = 5000


def read_table(
    source: Source,
    *,
    leave_out: Iterable[str] = (),
    keep: Iterable[str] = (),
    bins: Mapping[str, int] | None = None,
    blanks: Blanks = DEFAULT_BLANKS,
    **layout: Unpack[Layout],
) -> pd.DataFrame:
    """Read a CSV, TSV or workbook, from a path or an open binary file.

    Columns of states become Categoricals, so any slice of the rows knows every state.
    Measurements stay numbers, for the learner to bin; identifiers are left out.

    `leave_out` drops columns. `keep` takes columns as written: never left out, merged or
    binned. `bins` maps a column to its number of bins. `Layout` lists the other options, and
    `inspect_file` shows what was understood.

    >>> import io
    >>> read_table(io.BytesIO(b"Survey\\n\\nsmokes;cups\\nYes;1,5\\n yes;2\\n")).values.tolist()
    [['Yes', 1.5], ['Yes', 2.0]]
    """
    return inspect_table(
        source, leave_out=leave_out, keep=keep, bins=bins, blanks=blanks, **layout
    ).data


def inspect_table(
    source: Source,
    *,
    leave_out: Iterable[str] = (),
    keep: Iterable[str] = (),
    bins: Mapping[str, int] | None = None,
    blanks: Blanks = DEFAULT_BLANKS,
    **layout: Unpack[Layout],
) -> Reading[pd.DataFrame]:
    check_choice("blanks", blanks, get_args(Blanks))
    grid = read_grid(load_content(source, layout), layout)
    dropped, kept = grid.find(leave_out), grid.find(keep)
    if not isinstance(bins, Mapping | None):
        raise InputError(f"bins must name its columns, as in {{'age': 5}}, not be {bins!r}.")
    bins = {
        grid.find(name)[0]: whole_number(f"The number of bins of {name!r}", number, 2, MAX_BINS)
        for name, number in (bins or {}).items()
    }
    notes, meanings, cells, twins = list(grid.notes), {}, {}, defaultdict(list)
    identifiers = []
    for name in grid.columns:
        if name in dropped:
            column = left_out(name, "by choice")
        else:
            column = _encode(grid, name, notes, blanks, bins.get(name), name in kept)
        notes += column.notes
        meanings[name] = f"{column.kind} {listing(column.states)}".strip()
        if column.states:
            cells[name] = _as_cells(column, as_states=name in bins)
        elif name not in dropped and ALL_BLANK not in column.notes[-1]:
            identifiers.append(name)
        if len(column.states) > 1:
            twins[column.states, hash(column.codes.tobytes())].append(name)
    if not cells:
        raise InputError(f"No column is left to learn from. {notes[-1]} Keep at least one.")
    notes += [
        f"Columns {listing(names)} have the same state in every row."
        for names in twins.values()
        if len(names) > 1
    ]
    if len(cells) == 1:
        notes.append("With one column, a network has no edges.")
    size = f"{counted(len(grid.rows), 'row')} and {counted(len(cells), 'column')}"
    frame = pd.DataFrame(cells, copy=False)
    if identifiers:
        frame.attrs[IDENTIFIERS] = identifiers
    return Reading(frame, size, grid.origin, tuple(notes), meanings, grid.sheets)


def _encode(
    grid: Grid, name: str, notes: list[str], blanks: Blanks, bins: int | None, keep: bool
) -> Column:
    places, cells = distinct_cells(grid, name, notes)
    if len(cells) > MANY_CELLS and not keep:
        numbers = as_numbers(cells)
        words = cells.filter(np.isnan(numbers)).unique()
        if len(words) > MANY_CELLS and np.isnan(amount_of(clean(words[1].as_py()))):
            return left_out(name, f"it has {len(words):,} different values, too many to be states")
        if len(words) < MAX_TEXT_STATES and all(
            is_gap(clean(word) or None) for word in words.to_pylist()
        ):
            return encode_column(name, pd.Series(numbers[places]), blanks, bins)
    return encode_values(name, places, [*map(clean, cells.to_pylist()), None], blanks, bins, keep)


def _as_cells(column: Column, as_states: bool) -> Any:
    numbers = column.numbers
    if numbers is None or as_states:
        return as_categorical(column.codes, pd.CategoricalDtype(pd.Index(column.states)))
    words = np.isnan(numbers) & (column.codes < len(column.states))
    if not words.any():
        return numbers
    return np.where(words, np.array([*column.states, None], object)[column.codes], numbers)
