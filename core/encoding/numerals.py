"""Numbers as people write them: decimal commas, thousands separators, prices and percentages."""

import re
from collections.abc import Hashable, Iterable
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..arrays import Floats
from ..errors import Doubt, InputError

UNITS = "$€£¥%"
SPACER = "[ '’\u00a0\u202f\u2009]"
NUMERAL = re.compile(r"[-+−($€£¥]{0,3} ?[.,]?\d[\d.,' ]*([eE][-+]?\d+)?[%$€£)]?")
AMOUNT = rf"^\W*\d(?:[\d.,]|{SPACER})*(?P<unit>.*?)\s*$"
# A number, by the decimal mark that it would need.
WRITTEN = {
    mark: rf"^[-+]?([1-9]\d{{0,2}}(([{other}]\d{{3}})+|({SPACER}\d{{3}})+)|\d+|[{mark}]\d+)"
    rf"([{mark}]\d*)?([eE][-+]?\d+)?$"
    for mark, other in (".,", ",.")
}
# A leading zero marks a column of codes: 007 is not 7, and the bit strings 01 and 001 differ.
CODE = r"^0\d+$"
PLAIN = r"^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?$|^$|^NA$"
HEAD_CELLS = 500
MOST_BOXES = 40  # to tick, in one question
FEW_STATES = 12  # Up to this many different cells are states, however they are written.


class Style(NamedTuple):
    """How a file writes its cells. `shown` is the decimal mark that its plainest numbers use."""

    separator: str | None = None  # a frame has none
    decimal: str | None = None
    shown: str | None = None
    day_first: bool | None = None

    def doubt(self, question: str, choices: dict[str, dict[str, Any]]) -> InputError:
        if self.separator:
            return Doubt(question, choices)
        return InputError(f"{question} Convert the column to numbers, dates or a Categorical.")


def matches(cells: pa.Array | pa.ChunkedArray, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(cells, pattern).to_numpy(zero_copy_only=False)


def text_of(cells: pa.Array) -> bytes:
    """All the cells' characters, for a quick look."""
    return bytes(cells.buffers()[2] or b"")


def shown_decimal(columns: Iterable[pa.ChunkedArray]) -> str | None:
    """The decimal mark, if the numbers that can be read only one way agree on it."""
    text = "\n".join(cell for column in columns for cell in column.to_pylist())
    marks = set(re.findall(r"(?m)^ *-?(?:0|\d+(?![\d.,]{4} *$))([.,])\d+ *$", text))
    return marks.pop() if len(marks) == 1 else None


def plain_numbers(cells: pa.Array | pa.ChunkedArray, style: Style) -> Floats | None:
    """The cells' values, if all are blank or written as programs write them."""
    is_point = (style.decimal or style.shown or "." * (style.separator in (None, ","))) == "."
    if matches(cells[:HEAD_CELLS], PLAIN).all() and (is_point or not matches(cells, "[.]").any()):
        if pc.any(blank := pc.is_in(cells, pa.array(["", "NA"]))).as_py():
            cells = pc.if_else(blank, "nan", cells)
        with suppress(pa.ArrowInvalid):
            return cells.cast(pa.float64()).to_numpy()
    return None


def read_numbers(name: Hashable, cells: pa.Array, style: Style, counting: bool = False) -> Floats:
    """The cells' values, with NaN for any that is no number. Counts are never codes."""
    if counting and text_of(cells).isdigit():
        with suppress(pa.ArrowInvalid):
            return cells.cast(pa.float64()).to_numpy()
    if (numbers := plain_numbers(cells, style)) is not None:
        return numbers
    numbers = np.full(len(cells), np.nan)
    if not counting and (unit := shared_unit(cells)):
        cells = pc.replace_substring_regex(cells, rf"\Q{unit}\E\s*$", "")
    cells = _bare(cells)
    fits = {mark: matches(cells, WRITTEN[mark]) for mark in style.decimal or ".,"}
    if not counting and (matches(cells, CODE).any() or _lists_options(name, cells, fits, style)):
        return numbers
    usual = style.decimal or _decimal_mark(name, cells, fits, style, counting)
    for mark in sorted(fits, key=usual.__eq__):  # Where both fit, the usual one has the last word.
        digits = pc.replace_substring_regex(cells.filter(fits[mark]), rf"[^\deE+{mark}\-]", "")
        numbers[fits[mark]] = pc.replace_substring(digits, mark, ".").cast(pa.float64())
    return numbers


def shared_unit(cells: pa.Array) -> str:
    """39.1 mm is 39.1, if every number in the column is in mm."""
    units = pc.extract_regex(cells[:HEAD_CELLS], AMOUNT).drop_null()
    unit, *others = units.field(0).unique().to_pylist() or [""]
    return "" if others or not re.fullmatch(r"[°/²³]*([^\W\d]+[/²³]?)+", unit[:8]) else unit


def _bare(cells: pa.Array) -> pa.Array:
    """The cells without their units, in the usual digits and with the usual minus sign."""
    cells = pc.utf8_trim(cells, f' \t"\u00a0\u202f{UNITS}')
    if matches(cells, f"^[-+][{UNITS}]|^[(−０-９]").any():
        cells = pc.utf8_normalize(cells, "NFKC")
        cells = pc.replace_substring_regex(cells, rf"^\(([{UNITS}][\d.,]+|[\d,]+\.\d\d)\)$", r"-\1")
        cells = pc.replace_substring_regex(cells, f"^[-−][{UNITS}]? ?", "-")
    return cells


def _lists_options(name: Hashable, cells: pa.Array, fits: dict[str, Any], style: Style) -> bool:
    """Whether these are tick-box answers, such as 1,2 and 1,20, rather than decimals."""
    if style.decimal:
        return False
    lists = cells.filter(matches(cells, r"^[1-9]\d*(,[1-9]\d*)+$") & ~fits["."])
    if matches(lists, ",.*,").any():
        return True
    if style.separator not in (None, ",") or not 0 < len(lists) == (fits[","] & ~fits["."]).sum():
        return False
    pairs = (map(int, cell.split(",")) for cell in lists.to_pylist())
    if len(cells) <= FEW_STATES or all(first < second <= MOST_BOXES for first, second in pairs):
        return True
    raise style.doubt(
        f"In column {name!r}, {lists[0].as_py()!r} could be a number or a list of answers.",
        {"a number": {"decimal": ","}, "answers, as written": {"keep": [name]}},
    )


def _decimal_mark(
    name: Hashable, cells: pa.Array, fits: dict[str, Any], style: Style, counting: bool
) -> str:
    """How to read a number such as 1,234, which either decimal mark would fit."""
    point, comma = fits["."], fits[","]
    by_point, by_comma = (point & ~comma).any(), (comma & ~point).any()
    if by_point != by_comma:
        return "," if by_comma else "."
    doubtful = cells.filter(point & comma & matches(cells, "[.,]"))
    if not len(doubtful) or style.separator in (None, ","):
        return "."
    example = doubtful[0].as_py()
    mark, other = ",." if "," in example else ".,"
    # Fixed decimals would have marked every number, and free ones would not end in 0.
    if point.sum() > len(doubtful) and (counting or matches(doubtful, "0$").any()):
        return other
    if not counting and (style.shown or (mark == "." and style.separator != ";")):
        return style.shown or "."
    readings = {example.replace(mark, ""): other, example.replace(mark, "."): mark}
    raise style.doubt(
        f"In column {name!r}, {example!r} could have a decimal mark or a thousands separator.",
        {f"it is {number}": {"decimal": each} for number, each in readings.items()},
    )


def lookalike_codes(cells: pa.Array) -> list[str]:
    """Two cells that differ only in a last zero, as 250.1 and 250.10 do; else nothing."""
    head = pc.utf8_trim_whitespace(cells[: 10 * HEAD_CELLS])
    shortened = pc.utf8_slice_codeunits(head.filter(matches(head, r"^\d+[.,]\d+0$")), 0, -1)
    found = shortened.filter(pc.is_in(shortened, head))[:1].to_pylist()
    return [*found, f"{found[0]}0"] if found else []
