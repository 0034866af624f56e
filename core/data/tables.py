"""Tables of states, for learning networks."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, Unpack, get_args

import numpy as np
import pandas as pd

from ..encoding.blanks import DEFAULT_BLANKS, Blanks
from ..encoding.columns import Column, Rules, encode_cells, encode_numbers, left_out
from ..encoding.numerals import plain_numbers
from ..encoding.schema import IDENTIFIERS, as_categorical
from ..encoding.states import KEY_NAME
from ..errors import InputError, check_choice, whole_number
from ..words import counted, listing
from .files.content import Layout
from .files.grid import Grid
from .files.layout import read_grid
from .files.sources import Source, load
from .reading import Reading, reader

MAX_BINS = 100


@reader
def read_table(
    source: Source,
    *,
    leave_out: Iterable[str] = (),
    keep: Iterable[str] = (),
    bins: Mapping[str, int] | None = None,
    blanks: Blanks = DEFAULT_BLANKS,
    **layout: Unpack[Layout],
) -> Reading[pd.DataFrame]:
    """Read a table: a row for each observation, a column for each variable.

    Parameters
    ----------
    source
        A path or an open file (delimited text, a workbook, Parquet or ARFF), or a frame.
    leave_out, keep
        Columns to drop, and columns to take as written: never left out, merged or binned.
    bins
        The number of bins of each column named.
    blanks
        "missing", or "state" to make a blank one more state.
    **layout
        Corrections to how the file is read; `Layout` lists them.

    Returns
    -------
    DataFrame
        Indexed by the rows' names, or else their lines. Columns of states are Categoricals, so any
        slice knows every state. Measurements and dates stay as they are, for the learner to bin.

    Examples
    --------
    >>> import io
    >>> read_table(io.BytesIO(b"Survey\\n\\nsmokes;cups\\nYes;1,5\\n yes;2\\n")).values.tolist()
    [['Yes', 1.5], ['Yes', 2.0]]
    """
    check_choice("blanks", blanks, get_args(Blanks))
    if not isinstance(bins, Mapping | None):
        raise InputError(f"bins must name its columns, as in {{'age': 5}}, not be {bins!r}.")
    grid = read_grid(load(source, layout))
    bins = {
        grid.find(name)[0]: whole_number(f"The number of bins of {name!r}", number, 2, MAX_BINS)
        for name, number in (bins or {}).items()
    }
    declared = {n: each for n, each in (grid.content.categories or {}).items() if n not in bins}
    dropped, kept, columns = grid.find(leave_out), {*grid.find(keep), *declared}, {}
    for name in grid.columns:
        rules = Rules(blanks, grid.style, bins.get(name), name in kept, declared.get(name, ()))
        chosen = name not in dropped
        columns[name] = _encode(grid, name, rules) if chosen else left_out(name, "by choice")
        if columns[name].states:
            grid.columns[name] = None  # Its text takes more room than its numbers.
    grid.notes.extend(note for column in columns.values() for note in column.notes)
    if not (used := {name: column for name, column in columns.items() if column.states}):
        raise InputError(f"No column is left to learn from. {grid.notes[-1]} Keep at least one.")
    grid.notes.extend(_remarks(used))

    identifiers = [name for name, column in columns.items() if column.kind == "identifier"]
    keys = [name for name in [*identifiers, *dropped] if KEY_NAME.search(name)]
    cells = {name: as_categorical(column.codes, column.states) for name, column in used.items()}
    measured = {n: _values(c) for n, c in used.items() if c.numbers is not None and n not in bins}
    index = grid.row_names([*keys, *identifiers])
    encoded, frame = (pd.DataFrame(each, index, copy=False) for each in (cells, cells | measured))
    if identifiers:
        frame.attrs[IDENTIFIERS] = encoded.attrs[IDENTIFIERS] = identifiers
    size = f"{counted(len(frame), 'row')} and {counted(len(used), 'column')}"
    if missing := sum(int(np.count_nonzero(c.codes == len(c.states))) for c in used.values()):
        size += f", with {counted(missing, 'missing cell')}"
    meanings = {name: f"{c.kind} {listing(c.states)}".strip() for name, c in columns.items()}
    return replace(grid.reading(frame, size, meanings), encoded=encoded)


def _remarks(columns: dict[str, Column]) -> Iterator[str]:
    twins = defaultdict(list)
    for name, column in columns.items():
        if len(column.states) > 1:
            twins[column.states, hash(column.codes.tobytes())].append(name)
    for names in (names for names in twins.values() if len(names) > 1):
        yield f"Columns {listing(names)} have the same state in every row."
    if len(columns) == 1:
        yield "With one column, a network has no edges."


def _encode(grid: Grid, name: str, rules: Rules) -> Column:
    cells = grid.columns[name]
    # Plain measurements need not be hashed first.
    varied = not rules.keep and len(cells) > 1000 and len(cells[:200].unique()) > 180
    if varied and (numbers := plain_numbers(cells, grid.style)) is not None:
        return encode_numbers(name, numbers, rules)
    return encode_cells(name, *grid.distinct(name), rules)


def _values(column: Column) -> Any:
    """Its numbers or dates, with any words among them as they are."""
    numbers = np.asarray(column.numbers)
    cells: Any = numbers if column.kind == "binned" else pd.to_datetime(numbers, unit="s").array
    words = np.isnan(numbers) & (column.codes < len(column.states))
    if not words.any():
        return cells
    states = np.array([*column.states, None], object)[column.codes]
    return np.where(words, states, cells.astype(object))
