"""A table's columns and states, and the passage between its rows and their codes."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Ints
from ..errors import InputError
from ..words import listing
from .bins import bin_labels, edges_of
from .blanks import BLANK, is_gap, marks_of_no_answer
from .blocks import Rows, as_bytes, as_frame
from .columns import blank_code, code_type, distinct_values
from .states import amounts_of, distinct_names, key_of, name_key, state_of

# In a frame's attrs: the columns that its reader left out unasked. A model must not sum them out.
IDENTIFIERS = "identifiers"


@dataclass(frozen=True)
class Schema:
    """Column i takes the values `states[i]`; a code is a place in that tuple.

    Codes have shape (columns, rows), and a missing cell's is its column's number of states.
    `notes` says what was left out, merged or binned.

    >>> schema = Schema(("rain", "day"), (("no", "yes"), (1, 2, 3)))
    >>> schema.encode(pd.DataFrame({"day": [3.0, 1.0], "rain": ["Yes", "no"]})).tolist()
    [[1, 0], [2, 0]]
    """

    columns: tuple[Any, ...]
    states: tuple[tuple[Any, ...], ...]
    notes: tuple[str, ...] = field(default=(), compare=False)

    @cached_property
    def sizes(self) -> Ints:
        return np.array([len(states) for states in self.states], np.intp)

    def encode(self, rows: Rows, partial: bool = False) -> Ints:
        """The codes of further rows, whose columns may be in any order and include others.

        With `partial`, a column that the rows lack is missing in every row.
        """
        frame, places = as_frame(rows), self.places_in(rows, partial)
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
            codes[i] = _recode(self.columns[found[i]], self.states[found[i]], cells)
        if len(found) == len(self.columns):
            return codes
        whole = self.sizes.astype(dtype)[:, None].repeat(len(frame), axis=1)
        whole[found] = codes
        return whole

    def decode(self, codes: Ints) -> pd.DataFrame:
        """The rows with these codes, as Categoricals that list every state. Missing is NaN."""
        cells = dict(enumerate(map(as_categorical, codes, self._dtypes)))
        frame = pd.DataFrame(cells, copy=False)
        frame.columns = pd.Index(self.columns, tupleize_cols=False)
        return frame

    @cached_property
    def _dtypes(self) -> list[pd.CategoricalDtype]:
        # By repr, because (False, True) equals (0, 1).
        distinct = {repr(states): states for states in self.states}
        dtypes = {
            text: pd.CategoricalDtype(pd.Index(states, tupleize_cols=False))
            for text, states in distinct.items()
        }
        return [dtypes[repr(states)] for states in self.states]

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
            elif found or not partial or column in frame.attrs.get(IDENTIFIERS, ()):
                raise InputError(
                    f"The rows have no column {column!r}, only {listing(names)}. "
                    "Give them every column that the model was learned on. If read_table took it "
                    f"for an identifier in a short file, add keep=[{column!r}]."
                )
        if names and not places:
            raise InputError(
                f"The rows have the columns {listing(names)}, and none of the model's, "
                f"{listing(self.columns)}. Name them as the model does."
            )
        return places


def as_categorical(codes: Ints, dtype: pd.CategoricalDtype) -> pd.Categorical:
    size = len(dtype.categories)
    if codes.max(initial=0) >= size:
        codes = np.where(codes < size, codes, np.int32(-1))
    return pd.Categorical.from_codes(codes, dtype=dtype, validate=False)


def _series(frame: pd.DataFrame, places: list[int]) -> Iterator[pd.Series]:
    part = frame if len(places) == frame.shape[1] else frame.iloc[:, places]
    return (cells for _, cells in part.items())


def _recode(name: Hashable, states: tuple[Any, ...], cells: pd.Series) -> Ints:
    if isinstance(cells.dtype, pd.CategoricalDtype):
        own = cells.array.codes
        if tuple(cells.dtype.categories.tolist()) == states and own.min(initial=0) >= 0:
            return own
    edges = edges_of(states)
    labels = bin_labels(edges) if edges else []
    if edges and cells.dtype.kind in "iuf":
        numbers = cells.to_numpy(float, na_value=np.nan)
        places = np.where(np.isnan(numbers), -1, np.searchsorted(edges, numbers, "right"))
        values: list[Any] = [*labels, None]
    else:
        places, values = distinct_values(cells)

    exact = {state: code for code, state in enumerate(states)}
    tidied = {state_of(state): code for state, code in exact.items()}
    alike = {key_of(state): code for state, code in tidied.items()}

    def code_of(value: Any, amount: float) -> int:
        if value in exact:
            return exact[value]
        state = state_of(value)
        if edges and not np.isnan(amount):
            state = labels[np.searchsorted(edges, amount, "right")]
        elif state in tidied:
            return tidied[state]
        elif state in (None, BLANK) or marks_of_no_answer([state]) or (edges and is_gap(state)):
            return blank_code(states)
        return tidied.get(state, alike.get(key_of(state), -1))

    amounts = amounts_of([*map(state_of, values)]) if edges else np.full(len(values), np.nan)
    codes = np.array(list(map(code_of, values, amounts)), np.int32)[places]
    if codes.min(initial=0) < 0:
        row = int(codes.argmin())
        raise InputError(
            f"Column {name!r} has the unknown state {listing([state_of(values[places[row]])])} "
            f"in row {row + 1:,}; its states are {listing(states)}. Correct the value, or learn "
            "from a table in which this column is a Categorical that lists it."
        )
    return codes
