"""Documents as sparse counts of words, checked once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from ...arrays import Floats, Ints
from ...errors import InputError
from .inputs import CountsLike, count_matrix


@dataclass(frozen=True, eq=False)
class Corpus:
    """Documents with at least one word each. Row d stands for `repeats[d]` documents."""

    counts: sparse.csr_array
    repeats: Floats

    @cached_property
    def lengths(self) -> Floats:
        return self.counts @ np.ones(self.vocabulary_size)

    @cached_property
    def transposed(self) -> sparse.csc_array:
        return self.counts.T

    @cached_property
    def totals(self) -> Floats:
        """How often each word occurs."""
        return self.transposed @ self.repeats

    @cached_property
    def masses(self) -> Floats:
        """The distribution of a 1-snapshot."""
        return self.totals / self.totals.sum()

    @property
    def vocabulary_size(self) -> int:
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
        return Corpus(
            sparse.csr_array(parts, (len(starts) - 1, self.vocabulary_size)), self.repeats[rows]
        )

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
        raise InputError("Every document is empty. Give documents with at least two words each.")
    return corpus.take(np.flatnonzero(corpus.lengths > 0))
