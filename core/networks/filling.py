"""The likeliest state of each blank, and a user's own rows with those filled in."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints, Seed
from ..encoding import Rows, as_frame
from .evidence import check_possible
from .inference.model import Model


@dataclass(frozen=True, eq=False)
class Filling:
    """`rows` keeps the user's columns, order and index. `confidence` has those columns that had
    blanks: each filled state's probability, and NaN in the cells that were known."""

    rows: pd.DataFrame
    confidence: pd.DataFrame
    error: float  # the largest standard error of a confidence


def fill_blanks(model: Model, rows: Rows, seed: Seed = 0) -> Filling:
    """Each blank takes the state that is likeliest given the known cells of its row."""
    schema, codes = model.schema, model.schema.encode(rows, partial=True)
    frame, blank = as_frame(rows).copy(), codes == schema.sizes[:, None]
    places = {node: at for node, at in schema.places_in(rows).items() if blank[node].any()}
    nodes = np.array(list(places), dtype=int)
    asked = np.flatnonzero(blank[nodes].any(axis=0))
    posterior = model.infer(codes[:, asked], nodes, seed)
    check_possible(model, codes[:, asked], posterior, asked)

    confidence: Floats = np.full((len(frame), len(nodes)), np.nan)
    ends = schema.sizes[nodes].cumsum()
    for column, (node, end) in enumerate(zip(places, ends, strict=True)):
        beliefs = posterior.beliefs[end - schema.sizes[node] : end, blank[node, asked]]
        confidence[blank[node], column] = beliefs.max(axis=0)
        cells = frame.iloc[:, places[node]]
        states = schema.states[node]
        frame.isetitem(places[node], _filled(cells, blank[node], states, beliefs.argmax(axis=0)))
    names = frame.columns[list(places.values())]
    error = float(posterior.errors.max(initial=0))
    return Filling(frame, pd.DataFrame(confidence, frame.index, names), error)


def _filled(cells: pd.Series, blank: np.ndarray, states: tuple, chosen: Ints) -> pd.Series:
    """The cells keep their type wherever it can hold the states."""
    labels = pd.Index(states, tupleize_cols=False)
    if isinstance(cells.dtype, pd.CategoricalDtype):
        known = cells.dtype.categories
        if len(new := labels[~labels.isin(known)]):
            known = known.append(new)
        codes = cells.array.codes.astype(int)
        codes[blank] = known.get_indexer(labels)[chosen]
        return pd.Series(pd.Categorical.from_codes(codes, known, cells.cat.ordered), cells.index)
    values = cells.to_numpy(object, copy=True)
    values[blank] = labels.to_numpy(object)[chosen]
    filled = pd.Series(values, cells.index, dtype=object).infer_objects()
    # Periods and decimals are of kind "O" too, and can't hold a bin's label.
    fits = cells.dtype.kind != "O" or pd.api.types.is_string_dtype(cells.dtype)
    return filled.astype(cells.dtype) if fits and filled.dtype.kind == cells.dtype.kind else filled
