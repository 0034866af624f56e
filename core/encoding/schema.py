"""A table's columns and states, and the passage between its rows and their codes."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Ints
from ..errors import Doubt, InputError
from ..words import listing
from .bins import bin_labels, bins_of, edges_of
from .blanks import BLANK, blank_code, is_gap, marks_of_no_answer
from .blocks import Rows, as_bytes, as_frame
from .columns import as_text, distinct_values, sizes_of, spelled
from .dates import numbers_of
from .numerals import Style
from .slips import refuse_slips
from .states import code_type, distinct_names, key_of, name_key, state_of

# In a frame's attrs: the columns that its reader left out unasked. A model must not sum them out.
IDENTIFIERS = "identifiers"


@dataclass(frozen=True)
class Schema:
    """Column i takes the values `states[i]`; a code is a place in that tuple.

    Codes have shape (columns, rows), and a missing cell's is its column's number of states.
    `notes` says what was left out, merged or binned. `examples`, if there are any, has for each
    column a made-up cell, beside which later text is read as the first was.

    >>> schema = Schema(("rain", "day"), (("no", "yes"), (1, 2, 3)))
    >>> schema.encode(pd.DataFrame({"day": [3.0, 1.0], "rain": ["Yes", "no"]})).tolist()
    [[1, 0], [2, 0]]
    """

    columns: tuple[Any, ...]
    states: tuple[tuple[Any, ...], ...]
    notes: tuple[str, ...] = field(default=(), compare=False)
    examples: tuple[str, ...] = field(default=(), compare=False, repr=False)

    @cached_property
    def sizes(self) -> Ints:
        return np.array([len(states) for states in self.states], np.intp)

    def encode(self, rows: Rows, partial: bool = False) -> Ints:
        """The codes of further rows, whose columns may be in any order and include others.

        With `partial`, a column that the rows lack is missing in every row.
        """
        rows = self.with_index(rows)
        frame, places = as_frame(rows), self.places_in(rows, partial)
        self.check_spelling(frame, places)
        if [*places.values()] != [*range(frame.shape[1])]:
            frame = frame.iloc[:, [*places.values()]]
        found = [*places]
        block = as_bytes(frame)
        dtype = code_type(int(self.sizes.max()))
        todo = list(range(len(found)))
        if block is None:
            codes = np.empty(frame.shape[::-1], dtype)
        else:
            codes = block.astype(dtype, copy=False)
            fits = block.max(axis=1, initial=0) < self.sizes[found]
            todo = [i for i in todo if not (fits[i] and self._own_codes[found[i]])]
        for i, cells in zip(todo, _series(frame, todo) if todo else (), strict=True):
            codes[i] = self.encode_column(found[i], cells)
        if len(found) == len(self.columns):
            return codes
        whole = self.sizes.astype(dtype)[:, None].repeat(len(frame), axis=1)
        whole[found] = codes
        return whole

    def encode_column(self, node: int, cells: pd.Series) -> Ints:
        example = self.examples[node] if self.examples else ""
        return _recode(self.columns[node], self.states[node], cells, example)

    def with_index(self, rows: Rows) -> Rows:
        """With any of our columns that stand in their index, as one can in a short file."""
        if not isinstance(rows, pd.DataFrame):
            return rows
        keys = [k for k in rows.index.names if k != "line" and k in self.columns and k not in rows]
        return rows.reset_index(keys) if keys else rows

    def check_spelling(self, frame: pd.DataFrame, places: dict[int, int], spare: int = -1) -> None:
        """Refuse a column that nearly names an absent one, unless that is the one to `spare`."""
        if len(places) < min(len(self.columns), frame.shape[1]):
            absent = [c for n, c in enumerate(self.columns) if n not in places and n != spare]
            refuse_slips(absent, frame.columns.delete([*places.values()]).tolist())

    def decode(self, codes: Ints) -> pd.DataFrame:
        """The rows with these codes, as Categoricals that list every state. Missing is NaN."""
        cells = dict(enumerate(map(as_categorical, codes, self.states)))
        frame = pd.DataFrame(cells, copy=False)
        frame.columns = pd.Index(self.columns, tupleize_cols=False)
        return frame

    @cached_property
    def _own_codes(self) -> list[bool]:
        return [states == tuple(range(len(states))) for states in self.states]

    def places_in(self, rows: Rows, partial: bool = True) -> dict[int, int]:
        """For each column that `rows` has: its place here, and its place there."""
        frame = as_frame(rows)
        names = distinct_names(frame.columns.tolist())[0]
        labelled = isinstance(rows, pd.DataFrame) or not isinstance(frame.columns, pd.RangeIndex)
        if tuple(names) == self.columns or (not labelled and len(names) == len(self.columns)):
            return dict(enumerate(range(len(names))))
        exact, alike = {name: place for place, name in enumerate(names)}, defaultdict(list)
        for place, name in enumerate(names):
            if name not in self.columns:
                alike[name_key(name)].append(place)
        places = {}
        for node, column in enumerate(self.columns):
            found = [exact[column]] if column in exact else alike.pop(name_key(column), [])
            if len(found) == 1:
                places[node] = found[0]
            elif column in frame.attrs.get(IDENTIFIERS, ()):
                question = f"In these rows, column {column!r} was left out as an identifier."
                raise Doubt(question, {"keep it as written": {"keep": [column]}})
            elif found or not partial:
                raise InputError(
                    f"The rows have no column {column!r}, only {listing(names)}. "
                    "Give them every column that the model was learned on."
                )
        if names and not places:
            raise InputError(
                f"The rows have the columns {listing(names)}, and none of the model's, "
                f"{listing(self.columns)}. Name them as the model does."
            )
        return places


def as_categorical(codes: Ints, states: tuple[Any, ...]) -> pd.Categorical:
    if codes.max(initial=0) >= len(states):
        codes = np.where(codes < len(states), codes, np.int32(-1))
    return pd.Categorical.from_codes(codes, dtype=_categories(*states), validate=False)


@lru_cache(256, typed=True)  # typed, because False equals 0
def _categories(*states: Any) -> pd.CategoricalDtype:
    return pd.CategoricalDtype(pd.Index(states, tupleize_cols=False))


def _series(frame: pd.DataFrame, places: list[int]) -> Iterator[pd.Series]:
    part = frame if len(places) == frame.shape[1] else frame.iloc[:, places]
    return (cells for _, cells in part.items())


def _recode(name: Hashable, states: tuple[Any, ...], cells: pd.Series, example: str) -> Ints:
    if isinstance(cells.dtype, pd.CategoricalDtype):
        own = cells.array.codes
        if tuple(cells.dtype.categories.tolist()) == states and own.min(initial=0) >= 0:
            return own
    dated = bool(edges_of(states, dated=True))
    edges = edges_of(states, dated)
    labels = bin_labels(edges, dated) if edges else []
    if edges and cells.dtype.kind in ("M" if dated else "iufm"):
        numbers = numbers_of(cells)
        places = np.where(np.isnan(numbers), -1, bins_of(numbers, edges))
        values: list[Any] = [*labels, None]
    else:
        places, values = distinct_values(cells)

    blank = blank_code(states)
    exact = {None: blank, BLANK: blank} | {state: code for code, state in enumerate(states)}
    found = [exact.get(value, -1) for value in values]
    if unmatched := [place for place, code in enumerate(found) if code < 0]:
        keys = [key_of(state_of(state)) for state in states]
        # Where two states are spelled alike, only the exact spelling tells which is meant.
        shared = Counter(keys)
        alike = {key: code for code, key in enumerate(keys) if shared[key] == 1}
        cuts = [s for s in states if isinstance(s, pd.Interval) and isinstance(s.left, Real)]
        given = [
            v if isinstance(v, str) else state_of(v) for v in map(values.__getitem__, unmatched)
        ]
        sizes, are_dates = sizes_of(name, as_text([example, *given]), Style())
        for place, value, size in zip(unmatched, given, sizes[1:].tolist(), strict=True):
            size = value if type(value) is float and not are_dates else size
            state = spelled(value, size, are_dates) if isinstance(values[place], str) else value
            if edges and are_dates == dated and not np.isnan(size):
                state = labels[np.searchsorted(edges, size, "right")]
            state = next((cut for cut in cuts if size in cut), state)
            is_blank = marks_of_no_answer([state]) or (edges and is_gap(state))
            found[place] = exact.get(state, alike.get(key_of(state), blank if is_blank else -1))
    codes = np.array(found, np.int32)[places]
    if codes.min(initial=0) < 0:
        row = int(codes.argmin())
        raise InputError(
            f"Column {name!r} has the unknown state {listing([state_of(values[places[row]])])} "
            f"in row {row + 1:,}; its states are {listing(states)}. Correct the value, or learn "
            "from a table in which this column is a Categorical that lists it."
        )
    return codes
