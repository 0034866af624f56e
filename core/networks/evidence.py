"""What is known, from users' names and values to codes; and why it may be impossible."""

from collections.abc import Hashable, Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ..arrays import Ints
from ..encoding import Rows, Schema, as_frame
from ..encoding.bins import edges_of
from ..encoding.states import name_key
from ..errors import InputError
from ..words import listing
from .inference.model import Model
from .inference.posterior import Posterior

Given: TypeAlias = Mapping[Any, Any] | pd.Series | None


def node_of(schema: Schema, column: Hashable) -> int:
    """A column's place in the schema."""
    exact = [node for node, name in enumerate(schema.columns) if name == column]
    alike = (node for node, name in enumerate(schema.columns) if name_key(name) == name_key(column))
    places = exact or list(alike)
    if len(places) != 1:
        raise InputError(
            f"The model has no column {column!r}; its columns are {listing(schema.columns, 12)}."
        )
    return places[0]


def encode_given(schema: Schema, given: Given) -> Ints:
    """One row (columns, 1), blank wherever nothing is given."""
    if not isinstance(given, Mapping | pd.Series | None):
        raise InputError(f"given must map columns to their values, as a dict does, not {given!r}.")
    codes = schema.sizes.astype(np.min_scalar_type(schema.sizes.max()))
    for column, value in () if given is None else given.items():
        node = node_of(schema, column)
        codes[node] = _code_of(schema, node, value)
    return codes[:, None]


def encode_without(schema: Schema, rows: Rows, node: int) -> Ints:
    """The rows' codes, with one column blank whatever it holds."""
    rows = schema.with_index(rows)
    frame, places = as_frame(rows).reset_index(drop=True), schema.places_in(rows)
    schema.check_spelling(frame, places, spare=node)
    places.pop(node, None)
    names = pd.Index([schema.columns[other] for other in places], tupleize_cols=False)
    others = frame.iloc[:, list(places.values())].set_axis(names, axis=1)
    return schema.encode(others, partial=True)


def _code_of(schema: Schema, node: int, value: object) -> int:
    column, states = schema.columns[node], schema.states[node]
    if isinstance(value, Hashable):
        try:
            return int(schema.encode_column(node, pd.Series([value]))[0])
        except InputError:
            pass  # Its message is about a table's rows.
    choices = f"{'a number, or ' if edges_of(states) else ''}one of {listing(states, 12)}"
    raise InputError(f"Column {column!r} has no state {value!r}. Give {choices}.")


def check_possible(
    model: Model, codes: Ints, posterior: Posterior, positions: Ints | None = None
) -> None:
    """Refuse the first row that has no probability, naming the cells that contradict each other."""
    impossible = np.flatnonzero(posterior.log_evidence == -np.inf)
    if not len(impossible):
        return
    row, schema = impossible[0], model.schema
    which = "The evidence" if positions is None else f"Row {positions[row] + 1:,}"
    if posterior.log_error[row]:
        raise InputError(f"{which} is impossible, or too rare to sample. Leave some of it out.")
    facts = [
        f"{schema.columns[node]!r} = {schema.states[node][codes[node, row]]!r}"
        for node in _contradiction(model, codes[:, [row]])
    ]
    raise InputError(
        f"{which} is impossible: the model gives {' with '.join(facts)} no chance. "
        f"Change {'one of these' if len(facts) > 1 else 'it'}, or leave it out."
    )


def _contradiction(model: Model, row: Ints) -> list[int]:
    """Known columns that are impossible together, and none of which can be spared."""
    sizes, needed = model.schema.sizes, []
    for node in np.flatnonzero(row[:, 0] < sizes).tolist():
        state, row[node] = row[node, 0], sizes[node]
        if model.log_evidence(row)[0] > -np.inf:
            row[node] = state
            needed.append(node)
    return needed
