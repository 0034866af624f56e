"""Columns of counts, which the readers of coins and of documents share."""

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..words import listing
from .columns import KEY_NAME
from .export import clean
from .files.grid import Grid
from .files.headers import NUMERAL
from .numerals import matches, read_numbers, text_of

MAX_COUNT = 2**53


def is_numeric(grid: Grid, name: str) -> bool:
    """Whether at least half of the column's first filled cells are numbers."""
    cells = list(filter(None, map(clean, grid.columns[name][:50].to_pylist())))
    return 2 * sum(map(bool, map(NUMERAL.fullmatch, cells))) >= len(cells)


def holds_amounts(grid: Grid, name: str) -> bool:
    """Numbers, unless they rise under a key's heading: "number" and "no" may head counts too."""
    if not KEY_NAME.search(name):
        return is_numeric(grid, name)
    index = grid.index([name])
    return is_numeric(grid, name) and not (index.name == name and index.is_monotonic_increasing)


def read_amounts(grid: Grid, name: str, whole: bool = True, blank: float = np.nan) -> Floats:
    """A column of counts or weights. The first cell that is neither is refused by its row."""
    places, cells = grid.distinct(name)
    numbers = read_numbers(name, cells, grid.style, counting=True)
    if np.isnan(numbers).any():
        numbers = np.where(matches(cells, r"^\s*$"), blank, numbers)
    valid = (numbers >= 0) & (numbers <= MAX_COUNT) & (not whole or numbers == np.floor(numbers))
    if b"%" in text_of(cells):
        valid &= ~matches(cells, "%") | (not whole)
    if not valid.all():
        row = int(valid[places].argmin())
        cell = clean(grid.columns[name][row].as_py())
        raise InputError(
            f"Row {grid.rows[row]:,} has {listing([cell]) if cell else 'nothing'} in column "
            f"{name!r}, which needs a {'whole ' * whole}number from 0 to {MAX_COUNT:.0e}."
        )
    return numbers[places]
