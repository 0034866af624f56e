"""The evidence for sets of columns, each with every other column added to it at once.

With balanced tables, a family's log marginal likelihood is J(parents and child) − J(parents), where
J(set) = Σ ln Γ(N + α m) − ln Γ(α m) over the set's cells. So one set serves many families.
"""

from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np
from scipy.sparse import csc_array
from scipy.special import gammaln

from ..arrays import Floats, Ints, chunks
from ..workers import run_all

Columns = tuple[int, ...]  # ascending

SETS_AT_ONCE = 24
ROWS_AT_ONCE = 2**14  # Their counts fit 16 bits.
WORK_A_JOB = 2 * 10**9  # sets × rows × states: about half a second


@dataclass(frozen=True, eq=False)
class Counter:
    """Rows, and the marginals that their prior is centred on."""

    codes: Ints
    sizes: Ints
    marginals: Floats

    @cached_property
    def firsts(self) -> Ints:
        return self.sizes.cumsum() - self.sizes

    @cached_property
    def _one_hot(self) -> Ints:
        table = np.zeros((self.codes.shape[1], self.sizes.sum()), dtype=np.uint8)
        starts = np.arange(0, table.size, table.shape[1])
        for first, column in zip(self.firsts, self.codes, strict=True):
            table.ravel()[starts + first + column] = 1
        return table

    def cells(self, columns: Sequence[int]) -> tuple[Ints, Floats]:
        """Each row's cell in the table of these columns, and each cell's share of the prior."""
        cell, shares = np.zeros(self.codes.shape[1], dtype=np.int32), np.ones(1)
        for column in columns:
            first, size = int(self.firsts[column]), int(self.sizes[column])
            cell *= size
            cell += self.codes[column]
            shares = (shares[:, None] * self.marginals[first : first + size]).ravel()
        return cell, shares

    def score(self, columns: Sequence[int], alphas: Floats) -> Floats:
        """J of one set, for each α."""
        cell, shares = self.cells(columns)
        counts = np.bincount(cell)
        seen = counts.nonzero()[0]
        return _terms(counts[seen], alphas[:, None] * shares[seen]).sum(axis=1)

    def extended(self, sets: Sequence[Columns], alpha: float) -> Floats:
        """(sets, n + 1): J of each set with each column added, and last with none."""
        batches = chunks(len(sets), 1, SETS_AT_ONCE)
        return np.vstack([self._extended(sets[batch], alpha) for batch in batches])

    def _extended(self, sets: Sequence[Columns], alpha: float) -> Floats:
        places = np.empty((len(sets), self.codes.shape[1]), dtype=np.int32)
        priors, starts = [], [0]
        for index, columns in enumerate(sets):
            cell, shares = self.cells(columns)
            seen = np.bincount(cell, minlength=len(shares)) > 0
            (seen.cumsum(dtype=np.int32) + (starts[-1] - 1)).take(cell, out=places[index])
            priors.append(alpha * shares[seen])
            starts.append(starts[-1] + len(priors[-1]))
        prior, counts = np.concatenate(priors), self._count(places, starts[-1])
        terms = np.add.reduceat(_terms(counts, prior[:, None] * self.marginals), starts[:-1])
        alone = np.add.reduceat(_terms(counts[:, : self.sizes[0]].sum(axis=1), prior), starts[:-1])
        return np.column_stack([np.add.reduceat(terms, self.firsts, axis=1), alone])

    def _count(self, places: Ints, cells: int) -> Ints:
        """The rows in each cell that have each state, by one sparse product."""
        counts = np.zeros((cells, len(self.marginals)), dtype=np.int32)
        for rows in chunks(places.shape[1], 1, ROWS_AT_ONCE):
            hits = places[:, rows].T.ravel()
            ends = np.arange(0, len(hits) + 1, len(places), dtype=np.int32)
            member = csc_array((np.ones(len(hits), np.uint16), hits, ends), (cells, len(ends) - 1))
            counts += member @ self._one_hot[rows]
        return counts


def _terms(counts: Ints, prior: Floats) -> Floats:
    terms, seen = np.zeros(prior.shape), np.broadcast_to(counts > 0, prior.shape)
    terms[seen] = gammaln((counts + prior)[seen]) - gammaln(prior[seen])
    return terms


@dataclass(frozen=True, eq=False)
class SetScores:
    """`Counter.extended` at one α, with each set counted once."""

    counter: Counter
    alpha: float
    executor: Executor | None = None
    _known: dict[Columns, Floats] = field(default_factory=dict, init=False)

    def of(self, sets: Iterable[Columns]) -> Floats:
        sets = list(sets)
        if new := [each for each in dict.fromkeys(sets) if each not in self._known]:
            work = self.counter.codes.shape[1] * len(self.counter.marginals)
            parts = [new[part] for part in chunks(len(new), work, WORK_A_JOB)]
            jobs = [partial(self.counter.extended, part, self.alpha) for part in parts]
            self._known.update(zip(new, np.vstack(run_all(jobs, self.executor)), strict=True))
        return np.array([self._known[each] for each in sets])
