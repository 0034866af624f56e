"""A file's table as named columns of text: what the readers of tables, coins and counts share."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Floats, Ints
from ...encoding.numerals import NUMERAL, Style, matches, read_numbers, text_of
from ...encoding.states import name_key
from ...errors import InputError
from ...words import listing
from ..export import clean
from ..reading import Data, Reading
from .content import Content

MAX_COUNT = 2**53
CELLS_JUDGED = 50
WHOLE = r"^(0|[1-9]\d{0,17})$"
FIRST_LINE = 2  # of a frame's rows, written below its header


class Grid(NamedTuple):
    """`rows` holds each row's number in the file, and `keys` any exported index."""

    columns: dict[str, pa.ChunkedArray]
    rows: Ints
    keys: list[pa.ChunkedArray]
    has_header: bool
    style: Style
    content: Content
    notes: list[str]

    def find(self, names: str | Iterable[str]) -> list[str]:
        """The columns that a user's option names, in any letter case."""
        known = {name_key(name): name for name in self.columns} | {n: n for n in self.columns}
        found = []
        for name in [names] if isinstance(names, str | int) else names:
            if not (column := known.get(name) or known.get(name_key(name))):
                raise InputError(
                    f"There is no column {name!r}. Choose from {listing(self.columns)}."
                )
            found.append(column)
        return found

    def headed(self, pattern: str) -> list[str]:
        return [name for name in self.columns if re.fullmatch(pattern, name_key(name))]

    def is_numeric(self, name: str) -> bool:
        """Whether at least half of the column's first filled cells are numbers."""
        cells = list(filter(None, map(clean, self.columns[name][:CELLS_JUDGED].to_pylist())))
        return 2 * sum(map(bool, map(NUMERAL.fullmatch, cells))) >= len(cells)

    def distinct(self, name: str) -> tuple[Ints, pa.Array]:
        """Each row's place among a column's different cells, and those cells."""
        encoded = self.columns[name].dictionary_encode().combine_chunks()
        cells = encoded.dictionary
        if re.search(rb"['\"]", text_of(cells)) and matches(cells, "^('| \")").any():
            cells = pa.array(map(clean, cells.to_pylist()), pa.string())
        return encoded.indices.to_numpy(), cells

    def amounts(self, name: str, whole: bool = True, blank: float = np.nan) -> Floats:
        """A column of counts or weights. The first cell that is neither is refused by its row."""
        places, cells = self.distinct(name)
        numbers = read_numbers(name, cells, self.style, counting=True)
        if np.isnan(numbers).any():
            numbers = np.where(matches(cells, r"^\s*$"), blank, numbers)
        valid = (numbers >= 0) & (numbers <= MAX_COUNT)
        valid &= not whole or numbers == np.floor(numbers)
        if whole and b"%" in text_of(cells):
            valid &= ~matches(cells, "%")
        self.check(name, valid[places], f"a {'whole ' * whole}number from 0 to {MAX_COUNT:.0e}")
        return numbers[places]

    def check(self, name: str, valid: np.ndarray, need: str) -> None:
        if not valid.all():
            row = int(valid.argmin())
            cell = clean(self.columns[name][row].as_py())
            found = f"Row {self.rows[row]:,} has {listing([cell]) if cell else 'nothing'}"
            raise InputError(f"{found} in column {name!r}, which needs {need}.")

    def row_names(self, candidates: Iterable[str]) -> pd.Index:
        """The first of these columns, or of the keys, to name every row; else the rows' numbers.

        A frame's own index stands for both its keys and its numbers.
        """
        labels = self.content.labels
        keys = [(None, key) for key in self.keys if labels is None]
        for name, column in [*((name, self.columns[name]) for name in candidates), *keys]:
            index = as_index(column, name)
            if len(index.unique()) == len(index) and (index != "").all():
                return index
        if labels is None:
            return pd.Index(self.rows, name="line")
        return labels[self.rows - FIRST_LINE]

    def reading(self, data: Data, size: str, meanings: dict[str, str]) -> Reading[Data]:  # type: ignore[misc]
        if unused := [name for name in self.columns if name not in meanings]:
            self.notes.append(f"Not used: {listing(unused)}.")
        columns = {name: meanings.get(name, "left out") for name in self.columns}
        origin, sheets = self.content.origin, self.content.sheets
        return Reading(data, size, origin, tuple(self.notes), columns, sheets)


def as_index(cells: pa.Array | pa.ChunkedArray, name: str | None) -> pd.Index:
    """Whole numbers stay numbers, as in a frame that the user reads from the same file."""
    cells = pc.utf8_trim_whitespace(cells)
    whole = matches(cells, WHOLE).all()
    return pd.Index((cells.cast(pa.int64()) if whole else cells).to_pandas(), name=name)
