"""Documents in any form that a user has them, as a checked matrix with names."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from ...data.counts import Counts
from ...data.text import Texts
from ...errors import InputError
from ...words import listing
from ..mixture import Mixture

MAX_WORDS = 1_000_000
MAX_COUNT = 10**12

CountsLike = Any  # documents × words: an array, a sparse matrix, a DataFrame or `Counts`


def vocabulary_of(counts: CountsLike) -> tuple[str, ...] | None:
    if _is_frame(counts):
        columns = counts.columns
        if isinstance(columns, pd.RangeIndex) and columns.equals(pd.RangeIndex(len(columns))):
            return None
        return tuple(map(str, _as_pandas(counts).columns))
    return counts.letters if isinstance(counts, Counts) else None


def count_matrix(counts: CountsLike) -> sparse.csr_array:
    """The counts as a sparse matrix of whole numbers, one row for each document given."""
    names = vocabulary_of(counts)
    if isinstance(counts, Counts):
        counts = counts.matrix
    values = counts if sparse.issparse(counts) else _numbers(counts)
    if values.ndim != 2 or 0 in values.shape:
        raise InputError("Give the counts a row for each document and a column for each word.")
    if values.shape[1] > MAX_WORDS:
        raise InputError(f"There are {values.shape[1]:,} words. Keep at most {MAX_WORDS:,}.")
    matrix = sparse.csr_array(values)
    data = matrix.data.astype(float, copy=False)
    valid = (data >= 0) & (data <= MAX_COUNT)
    if matrix.dtype.kind == "f":
        valid &= data == np.rint(data)
    if not valid.all():
        cell = int(valid.argmin())
        row, column = matrix.indptr.searchsorted(cell, "right"), int(matrix.indices[cell])
        raise InputError(
            f"Row {row}, column {names[column] if names else column + 1!r} holds {data[cell]:g}. "
            f"Give raw counts: whole numbers from 0 to {MAX_COUNT:.0e}."
        )
    return sparse.csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)


def aligned(counts: CountsLike, fit: Mixture) -> tuple[sparse.csr_array, list[str]]:
    """The counts in the fit's columns, and the words in them that it has no column for."""
    if not isinstance(counts, Texts) or fit.letters in (None, counts.letters):
        return _aligned(counts, fit, needs_a_word=True)
    # A word that was seen once in a new text, and left out of it, may be well known to the fit.
    matrix, unknown = _aligned(counts.uncut, fit, needs_a_word=False)
    return matrix, sorted({*unknown} & {*counts.letters})


def _aligned(
    counts: CountsLike, fit: Mixture, needs_a_word: bool
) -> tuple[sparse.csr_array, list[str]]:
    matrix, names = count_matrix(counts), vocabulary_of(counts)
    letters, named = fit.letters, names or fit.letters
    # Columns that were only numbered keep their numbers when they are put in another order.
    if named and _is_frame(counts) and {*named} == {*map(str, range(fit.points.shape[1]))}:
        numbers = [tuple(map(str, range(size))) for size in (matrix.shape[1], len(named))]
        names, letters = names or numbers[0], letters or numbers[1]
    if names is None or letters is None or names == letters:
        if matrix.shape[1] != fit.points.shape[1]:
            raise InputError(
                f"These counts have {matrix.shape[1]:,} words and the fit has "
                f"{fit.points.shape[1]:,}. Give the same columns, in the same order."
            )
        return matrix, []
    column = {name: place for place, name in enumerate(letters)}
    places = np.array([column.get(name, -1) for name in names])
    if not (known := np.flatnonzero(places >= 0)).size and needs_a_word:
        raise InputError(
            f"The fit has none of the words {listing(names)}, only {listing(letters)}."
        )
    shape = len(names), len(letters)
    moves = sparse.csr_array((np.ones(len(known)), (known, places[known])), shape)
    unknown = np.flatnonzero((places < 0) & (matrix.sum(axis=0) > 0))
    return matrix @ moves, [names[place] for place in unknown]


def document_names(counts: CountsLike, documents: int) -> pd.DataFrame:
    """The documents' index, with their first words or labels if they have any."""
    if isinstance(counts, Texts):
        return counts.first_words.to_frame()
    index = counts.index if isinstance(counts, Counts | pd.DataFrame) else None
    labels = {"label": counts.labels} if isinstance(counts, Counts) and counts.labels else {}
    return pd.DataFrame(labels, pd.RangeIndex(documents) if index is None else index)


def _is_frame(counts: CountsLike) -> bool:
    return hasattr(counts, "__arrow_c_stream__") and hasattr(counts, "columns")


def _as_pandas(frame: Any) -> pd.DataFrame:
    return frame if isinstance(frame, pd.DataFrame) else pa.table(frame).to_pandas()


def _numbers(counts: CountsLike) -> Any:
    if _is_frame(counts):
        counts = _as_pandas(counts)
        for name, kind in counts.dtypes.items():
            if not pd.api.types.is_numeric_dtype(kind):
                raise InputError(f"Column {name!r} does not hold counts. Leave it out.")
        if counts.size and all(getattr(kind, "fill_value", 1) == 0 for kind in counts.dtypes):
            return counts.sparse.to_coo()
        return counts.to_numpy(dtype=float, na_value=np.nan)
    if isinstance(counts, np.ndarray) and counts.dtype.kind in "iu":
        return counts
    try:
        return np.asarray(counts, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(
            "The counts must be numbers, as many in each row. Count a text's words with read_text."
        ) from error
