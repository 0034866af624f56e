"""From any table to the small integer codes that the learners count."""

from collections.abc import Hashable, Iterator
from typing import get_args

import numpy as np
import pandas as pd

from ..arrays import Ints
from ..errors import InputError, check_choice
from .blanks import DEFAULT_BLANKS, Blanks
from .blocks import Rows, as_bytes, as_frame
from .columns import Column, Rules, as_states, encode_column
from .numerals import FEW_STATES
from .schema import Schema
from .states import code_type, distinct_names


def encode_table(table: Rows, blanks: Blanks = DEFAULT_BLANKS) -> tuple[Schema, Ints]:
    """A table's schema and its codes, of shape (columns, rows).

    A Categorical keeps its categories. In other columns spellings are merged, measurements are
    binned and identifiers are left out. A missing cell's code is its column's number of states.

    >>> table = pd.DataFrame({"a": ["Yes", " yes", None], "b": [1, 1.0, 2]})
    >>> schema, codes = encode_table(table, blanks="missing")
    >>> schema.states, codes.tolist()
    ((('Yes',), (1, 2)), [[0, 0, 1], [0, 0, 1]])
    """
    check_choice("blanks", blanks, get_args(Blanks))
    frame = as_frame(table)
    if frame.empty:
        lacking = "rows" if frame.shape[1] else "columns"
        raise InputError(f"The table has no {lacking}. Give at least one row and one column.")
    names, notes = distinct_names(frame.columns.tolist())
    block = as_bytes(frame)
    if block is None:
        named = zip(names, frame.items(), strict=True)
        columns = [encode_column(name, cells, Rules(blanks)) for name, (_, cells) in named]
    else:
        columns = list(_byte_columns(names, frame, block))

    notes += [note for column in columns for note in column.notes]
    kept = {name: column for name, column in zip(names, columns, strict=True) if column.states}
    if not kept:
        raise InputError(
            f"No column is left to learn from. {notes[-1]} To keep a column, make it a Categorical."
        )
    states, examples = zip(*((c.states, c.example) for c in kept.values()), strict=True)
    schema = Schema(tuple(kept), states, tuple(notes), examples if any(examples) else ())
    if block is not None and all(column.codes.base is block for column in columns):
        return schema, block
    dtype = code_type(int(schema.sizes.max()))
    return schema, np.stack([c.codes for c in kept.values()], dtype=dtype, casting="unsafe")


def _byte_columns(names: list[Hashable], frame: pd.DataFrame, block: Ints) -> Iterator[Column]:
    """The columns of a table of small whole numbers; most are their own codes already."""
    highs = block.max(axis=1).tolist()
    # Bit s is set where state s is in the first rows, which is proof enough for most columns.
    head = np.minimum(block[:, :256], 15).astype(np.uint16)
    seen = np.bitwise_or.reduce(np.uint16(1) << head, axis=1).tolist()
    spell = bool if isinstance(frame.iat[0, 0], np.bool_) else int
    for place, (name, high, codes) in enumerate(zip(names, highs, block, strict=True)):
        if high >= FEW_STATES or len(codes) <= high + 1:
            yield encode_column(name, frame.iloc[:, place], Rules("missing"))
            continue
        found = [s for s in range(high + 1) if seen[place] >> s & 1 or (codes == s).any()]
        if len(found) <= high:
            codes[:] = np.searchsorted(found, np.arange(high + 1)).astype(np.uint8).take(codes)
        yield as_states(name, [*map(spell, found)], codes)
