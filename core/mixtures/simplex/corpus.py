"""Documents as sparse counts of letters, checked once."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ...arrays import Floats, Ints
from ...data.counts import Counts
from ...errors import InputError

MAX_LETTERS = 1_000_000
MAX_COUNT = 10**12

CountsLike = Any  # documents × letters: an array, a sparse matrix, a DataFrame or `Counts`


@dataclass(frozen=True, eq=False)
class Corpus:
    """Documents with at least one letter each. Row d stands for `repeats[d]` documents."""

    counts: sparse.csr_array
    repeats: Floats

    @cached_property
    def lengths(self) -> Floats:
        return self.counts @ np.ones(self.letters)

    @cached_property
    def transposed(self) -> sparse.csc_array:
        return self.counts.T

    @cached_property
    def totals(self) -> Floats:
        """How often each letter occurs."""
        return self.transposed @ self.repeats

    @cached_property
    def masses(self) -> Floats:
        """The distribution of a 1-snapshot."""
        return self.totals / self.totals.sum()

    @property
    def letters(self) -> int:
        return self.counts.shape[1]

    def __len__(self) -> int:
        return self.counts.shape[0]

    def take(self, rows: Ints) -> "Corpus":
        """The documents at increasing positions `rows`."""
        return self if len(rows) == len(self) else Corpus(self.counts[rows], self.repeats[rows])

    def block(self, rows: slice) -> "Corpus":
        """Consecutive documents, several times quicker than by SciPy's slicing."""
        if rows.stop - rows.start == len(self):
            return self
        starts = self.counts.indptr[rows.start : rows.stop + 1]
        cells = slice(starts[0], starts[-1])
        parts = self.counts.data[cells], self.counts.indices[cells], starts - starts[0]
        return Corpus(sparse.csr_array(parts, (len(starts) - 1, self.letters)), self.repeats[rows])

    def sample(self, size: int, rng: np.random.Generator) -> "Corpus":
        """At most `size` of the rows, at random."""
        if size >= len(self):
            return self
        return self.take(np.sort(rng.choice(len(self), size, replace=False)))


def as_corpus(counts: CountsLike) -> Corpus:
    """Check the counts and leave out empty documents, which say nothing about the mixture."""
    if isinstance(counts, Corpus):
        return counts
    matrix = count_matrix(counts)
    corpus = Corpus(matrix, np.ones(matrix.shape[0]))
    if not corpus.lengths.any():
        raise InputError("Every document is empty. Give documents with at least two letters each.")
    return corpus.take(np.flatnonzero(corpus.lengths > 0))


def letter_names(counts: CountsLike) -> tuple[str, ...] | None:
    if isinstance(counts, pd.DataFrame) and not isinstance(counts.columns, pd.RangeIndex):
        return tuple(map(str, counts.columns))
    return counts.letters if isinstance(counts, Counts) else None


def count_matrix(counts: CountsLike) -> sparse.csr_array:
    """The counts as a sparse matrix of whole numbers, one row for each document given."""
    names = letter_names(counts)
    if isinstance(counts, Counts):
        counts = counts.matrix
    values = counts if sparse.issparse(counts) else _numbers(counts)
    if values.ndim != 2 or 0 in values.shape:
        raise InputError(
            f"The counts have shape {values.shape}. "
            "Give a row for each document and a column for each letter."
        )
    if values.shape[1] > MAX_LETTERS:
        raise InputError(f"There are {values.shape[1]:,} letters. Keep at most {MAX_LETTERS:,}.")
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


def _numbers(counts: CountsLike) -> Any:
    if isinstance(counts, pd.DataFrame):
        for name, kind in counts.dtypes.items():
            if not pd.api.types.is_numeric_dtype(kind):
                raise InputError(f"Column {name!r} does not hold counts. Leave it out.")
        if counts.size and all(isinstance(kind, pd.SparseDtype) for kind in counts.dtypes):
            return counts.sparse.to_coo()
        return counts.to_numpy(dtype=float, na_value=np.nan)
    if isinstance(counts, np.ndarray) and counts.dtype.kind in "iu":
        return counts
    try:
        return np.asarray(counts, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"The counts must be numbers, as many in each row: {error}") from error
