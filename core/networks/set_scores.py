"""The evidence for sets of columns, each with every other column added to it at once.

With balanced tables, a family's log marginal likelihood is J(parents and child) − J(parents), where
J(set) = Σ ln Γ(N + α m) − ln Γ(α m) over the set's cells. So one set serves many families.
"""

import math
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np
from scipy.sparse import csc_array
from scipy.special import gammaln

from ..arrays import Floats, Ints, chunks, indicators, places_within, starts_of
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
        return starts_of(self.sizes)

    @cached_property
    def _later(self) -> Ints:
        """All states but each column's first, whose count is what the others leave."""
        return np.flatnonzero(places_within(self.sizes))

    @cached_property
    def _one_hot(self) -> Ints:
        table = np.empty((self.codes.shape[1], len(self._later)), dtype=np.uint8)
        for rows in chunks(len(table), len(self.marginals)):
            table[rows] = indicators(self.codes[:, rows], self.sizes)[self._later].T
        return table

    def cells(self, columns: Sequence[int]) -> tuple[Ints, Floats]:
        """Each row's cell in the table of these columns, and each cell's share of the prior."""
        most = math.prod(self.sizes[list(columns)].tolist())
        cell, shares = np.zeros(self.codes.shape[1], np.min_scalar_type(most)), np.ones(1)
        for column in columns:
            first, size = int(self.firsts[column]), int(self.sizes[column])
            cell *= size
            np.add(cell, self.codes[column], out=cell, casting="unsafe")
            shares = (shares[:, None] * self.marginals[first : first + size]).ravel()
        return cell.astype(np.intp), shares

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
        priors, totals, starts = [], [], [0]
        for index, columns in enumerate(sets):
            cell, shares = self.cells(columns)
            in_cell = np.bincount(cell, minlength=len(shares))
            seen = in_cell > 0
            (seen.cumsum(dtype=np.int32) + (starts[-1] - 1)).take(cell, 0, places[index], "clip")
            priors.append(alpha * shares[seen])
            totals.append(in_cell[seen])
            starts.append(starts[-1] + len(priors[-1]))
        prior, total = np.concatenate(priors), np.concatenate(totals)
        counts = self._count(places, total)
        terms = np.add.reduceat(_terms(counts, prior[:, None] * self.marginals), starts[:-1])
        alone = np.add.reduceat(_terms(total, prior), starts[:-1])
        return np.column_stack([np.add.reduceat(terms, self.firsts, axis=1), alone])

    def _count(self, places: Ints, totals: Ints) -> Ints:
        """The rows in each cell that have each state, by one sparse product."""
        cells = len(totals)
        later = np.zeros((cells, len(self._later)), dtype=np.int32)
        for rows in chunks(places.shape[1], 1, ROWS_AT_ONCE):
            hits = places[:, rows].T.ravel()
            ends = np.arange(0, len(hits) + 1, len(places), dtype=np.int32)
            member = csc_array((np.ones(len(hits), np.uint16), hits, ends), (cells, len(ends) - 1))
            later += member @ self._one_hot[rows]
        counts = np.zeros((len(self.marginals), cells), dtype=np.int32)
        counts[self._later] = later.T
        counts[self.firsts] = totals - np.add.reduceat(counts, self.firsts, dtype=np.int32)
        return np.ascontiguousarray(counts.T)


def _terms(counts: Ints, prior: Floats) -> Floats:
    counts = np.broadcast_to(counts, prior.shape).ravel()
    terms, seen = np.zeros(prior.shape), np.flatnonzero(counts > 0)
    start = prior.take(seen)
    terms.put(seen, gammaln(start + counts.take(seen)) - gammaln(start))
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
            # A few sets are counted sooner than the rows could be sent anywhere.
            found = run_all(jobs, self.executor) if jobs[1:] or self.executor else [jobs[0]()]
            self._known.update(zip(new, np.vstack(found), strict=True))
        return np.array([self._known[each] for each in sets])
