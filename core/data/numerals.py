"""Numbers as people write them: decimal commas and thousands separators."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..arrays import Floats, Ints
from ..errors import InputError
from ..words import listing
from .grid import Grid, clean
from .states import NUMBER

SPACER = "[ '’\u00a0\u202f\u2009]"
# A number, by the decimal mark that it would need.
WRITTEN = {
    mark: rf"^[-+]?([1-9]\d{{0,2}}(([{other}]|{SPACER})\d{{3}})+|\d*)([{mark}]\d+)?([eE][-+]?\d+)?$"
    for mark, other in (".,", ",.")
}
# Bytes of UTF-8 that numbers written plainly lack; the last three start the wider marks.
UNUSUAL = b", '\xc2\xe2\xef"
MAX_COUNT = 2**53


def distinct_cells(
    grid: Grid, name: str, notes: list[str], counting: bool = False
) -> tuple[Ints, pa.Array]:
    """Each row's place in an array of cells whose numbers are written plainly.

    `counting` says that the column is expected to hold whole numbers.
    """
    column = grid.columns[name]
    if len(column) > 1000 and len(column.slice(0, 1000).unique()) > 900:
        places, cells = np.arange(len(column)), column.combine_chunks()
    else:
        encoded = column.dictionary_encode().combine_chunks()
        places, cells = encoded.indices.to_numpy(), encoded.dictionary
    dots_matter = counting or grid.decimal or grid.separator == ";" or grid.shown_decimal == ","
    if not _holds_any(cells, UNUSUAL + b"." * bool(dots_matter)):
        return places, cells

    plain = pc.replace_substring(pc.utf8_trim_whitespace(_narrow(cells)), "−", "-")
    if not _matches(plain, r"^[-+.,]?\d").any():
        return places, cells
    point, comma = (_matches(plain, WRITTEN[mark]) for mark in ".,")
    decimal = grid.decimal or _decimal_mark(grid, name, plain, point, comma, counting, notes)
    comma &= ~point | ((decimal == ",") & ~_matches(plain, r"\.\d+[eE]"))
    for mark, other, chosen in ((".", ",", point & ~comma), (",", ".", comma)):
        if chosen.any():
            bare = pc.replace_substring_regex(plain, f"[{other}]|{SPACER}", "")
            cells = pc.if_else(chosen, pc.replace_substring(bare, mark, "."), cells)
    return places, cells


def _holds_any(cells: pa.Array, marks: bytes) -> bool:
    text = bytes(cells.buffers()[2] or b"")
    return any(mark in text for mark in marks)


def _narrow(cells: pa.Array) -> pa.Array:
    """Full-width numbers in the usual digits."""
    wide = _matches(cells, "[０-９]")
    return pc.if_else(wide, pc.utf8_normalize(cells, "NFKC"), cells) if wide.any() else cells


def _matches(cells: pa.Array, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(cells, pattern).to_numpy(zero_copy_only=False)


def _decimal_mark(
    grid: Grid,
    name: str,
    cells: pa.Array,
    point: np.ndarray,
    comma: np.ndarray,
    counting: bool,
    notes: list[str],
) -> str:
    """How to read a number such as 1,234, which either decimal mark would fit."""
    if (point != comma).any():
        return "." if (point & ~comma).sum() >= (comma & ~point).sum() else ","
    doubtful = point & _matches(cells, r"[.,]\d+$")
    if not doubtful.any():
        return "."
    example = cells[int(doubtful.argmax())].as_py()
    mark = "," if "," in example else "."
    if not counting:
        is_decimal = mark == (grid.shown_decimal or ".")
        if grid.separator == ";" and not grid.shown_decimal:
            # Fixed decimals would have marked every number, and free ones would not end in 0.
            fixed = doubtful[point & _matches(cells, r"\d")].all()
            is_decimal = fixed or not _matches(cells, r"[.,]\d\d0$").any()
    elif grid.separator == "," and (mark == "," or doubtful.all()):
        is_decimal = mark == "."
    elif grid.separator != "," and not doubtful.all():
        # Fixed decimals would have marked every number, and small counts need no separator.
        is_decimal = False
    else:
        raise InputError(
            f"In column {name!r}, {example!r} could have a decimal mark or a thousands "
            "separator. Set the decimal mark to '.' or ','."
        )
    if not (is_decimal and mark == ".") or grid.separator == ";":
        meaning = example.replace(mark, "." if is_decimal else "")
        notes.append(f"In {name!r}, {example!r} is read as {meaning}.")
    return mark if is_decimal else ",."[mark == ","]


def as_numbers(cells: pa.Array) -> Floats:
    """The cells' values, with NaN for any that is not a number."""
    try:
        numbers = cells.cast(pa.float64())
    except pa.ArrowInvalid:
        cells = pc.utf8_trim(cells, ' \t"\u00a0')
        is_number = _matches(cells, rf"^0*({NUMBER.pattern})$")
        numbers = pc.if_else(is_number, cells, "nan").cast(pa.float64())
    return numbers.to_numpy()


def is_numeric(grid: Grid, name: str) -> bool:
    """Whether at least half of the column's first filled cells start as numbers do."""
    cells = list(filter(None, map(clean, grid.columns[name].slice(0, 50).to_pylist())))
    return 2 * sum(not cell.strip("0123456789-+.,eE '’") for cell in cells) >= len(cells)


def read_amounts(
    grid: Grid, name: str, notes: list[str], whole: bool = True, blank: float = np.nan
) -> Floats:
    """A column of counts or weights. The first cell that is neither is refused by its row."""
    places, cells = distinct_cells(grid, name, notes, counting=True)
    numbers = as_numbers(cells)
    if np.isnan(numbers).any():
        numbers = np.where(_matches(cells, r"^\s*$"), blank, numbers)
    valid = (numbers >= 0) & (numbers <= MAX_COUNT)
    if whole:
        valid &= numbers == np.floor(numbers)
    if not valid.all():
        row = int(valid[places].argmin())
        cell = clean(grid.columns[name][row].as_py())
        raise InputError(
            f"Row {grid.rows[row]:,} has {listing([cell]) if cell else 'nothing'} in column "
            f"{name!r}, which needs a {'whole ' * whole}number from 0 to {MAX_COUNT:.0e}."
        )
    return numbers[places]
