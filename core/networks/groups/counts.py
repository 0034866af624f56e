"""What each group's rows say about every pair of columns, and the prior that the groups share.

Everything is indexed by *state*: the S states of all columns, column after column.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from ...arrays import Floats, Ints, chunks, indicators, starts_of

# Single precision halves the time of a sweep, and counts exactly up to 16 million rows.
Singles = NDArray[np.float32]
CELLS_AT_ONCE = 2**15
# On fewer numbers than this, one call of `gammaln` is quicker than the many steps of a series.
FEWEST_FOR_SERIES = 400


@dataclass(frozen=True)
class Priors:
    """What the groups share, and learn as they go. The first two are smoothing, in rows."""

    columns: float = 2.0  # pulls a group's frequencies towards the whole table's
    pairs: float = 32.0  # pulls its pairs towards the association that the other groups show
    edge_share: float = 0.5  # the probability that a column has a parent


def pairs_by_group(codes: Ints, sizes: Ints, labels: Ints, k: int) -> Singles:
    """(k, S, S): how many of each group's rows hold both of two states."""
    order = labels.astype(np.uint8).argsort(kind="stable")  # by radix, as they are bytes
    holds = indicators(codes.take(order, axis=1), sizes)
    ends = np.bincount(labels, minlength=k).cumsum().tolist()
    pairs = np.empty((k, len(holds), len(holds)), np.float32)
    for counts, start, end in zip(pairs, [0, *ends], ends, strict=False):
        ones = holds[:, start:end].astype(np.float32)
        np.matmul(ones, ones.T, out=counts)
    return pairs


class GroupCounts:
    """What follows from the pair counts of k groups, which may be means over several sweeps.

    A group's prior for a pair of states is the product of its own two frequencies, times the
    pair's *lift* in the other groups: their count of it, over the count that independence within
    each of them would give. So groups share what they agree on, and with one group this is `BDe`.
    """

    def __init__(self, pairs: Singles, sizes: Ints, priors: Priors) -> None:
        self.pairs, self.sizes, self.priors = pairs, sizes, priors
        self.first = starts_of(sizes)
        column = np.arange(len(sizes)).repeat(sizes)
        self._by_column = (column == np.arange(len(sizes))[:, None]).astype(np.float32)
        self.singles = pairs.diagonal(axis1=1, axis2=2).astype(float)
        self.rows: Floats = self.singles[:, : sizes[0]].sum(axis=1)
        self.overall = (self.singles.sum(axis=0) + 1 / sizes[column]) / (self.rows.sum() + 1)
        smoothed = self.singles + priors.columns * self.overall
        self.frequencies = smoothed / (self.rows[:, None] + priors.columns)
        self._rounded = self.frequencies.astype(np.float32)
        # One added to both keeps the lift of a rare pair near 1.
        self._observed = self.pairs.sum(axis=0) + 1
        self._expected = (self.frequencies.T * self.rows @ self.frequencies + 1).astype(np.float32)

    def unseen(self) -> Floats:
        """Each column's chance of a state that no row has yet: Good and Turing's estimate."""
        once = self.singles.sum(axis=0).round() == 1
        return np.add.reduceat(once, self.first, dtype=float) / (self.rows.sum() + 1)

    def shares(self, group: Ints, parent: Ints, child: Ints) -> Floats:
        """The prior's share for these pairs of states, each in its group."""
        independent = self.frequencies[group, parent] * self.frequencies[group, child]
        observed = self._observed[parent, child] - self.pairs[group, parent, child]
        return _lifted(independent, self.rows[group], observed, self._expected[parent, child])

    def gains(self) -> Singles:
        """(k, n, n): ln of the Bayes factor for an edge between each two columns, in each group."""
        k, size, states = len(self.rows), len(self.sizes), len(self.overall)
        joint = np.zeros((k, size, size), np.float32)
        # The upper triangle, a few columns at a time so that the pieces fit the cache.
        for columns in chunks(size, k * states**2 // size, CELLS_AT_ONCE):
            joint[:, columns, columns.start :] = self._evidence(columns)
        joint *= np.arange(size)[:, None] < np.arange(size)
        weight = self.priors.pairs
        alone = log_rising(weight * self.frequencies, self.singles)
        alone = np.add.reduceat(alone, self.first, axis=1)
        alone -= log_rising(np.array(weight), self.rows)[:, None]
        alone = alone.astype(np.float32)
        return joint + joint.swapaxes(1, 2) - (alone[:, None] + alone[:, :, None])

    def _evidence(self, columns: slice) -> Singles:
        """The log marginal likelihood of each of these columns jointly with each from there on."""
        start = self.first[columns.start]
        own, later = slice(start, start + self.sizes[columns].sum()), slice(start, None)
        pairs, rows = self.pairs[:, own, later].copy(), self.rows[:, None, None].astype(np.float32)
        independent = self._rounded[:, own, None] * self._rounded[:, None, later]
        observed, expected = self._observed[own, later] - pairs, self._expected[own, later]
        prior = self.priors.pairs * _lifted(independent, rows, observed, expected)

        def by_columns(cells: Singles) -> Singles:
            by_state = (self._by_column[columns, own] @ cells).reshape(-1, cells.shape[-1])
            sums = by_state @ self._by_column[columns.start :, later].T
            return sums.reshape(len(cells), -1, sums.shape[-1])

        return by_columns(log_rising(prior, pairs)) - log_rising(by_columns(prior), rows)


def _lifted(
    independent: np.ndarray, rows: np.ndarray, observed: np.ndarray, expected: np.ndarray
) -> np.ndarray:
    """`observed` counts the other groups; `expected` counts all, so this group is taken out."""
    return independent * observed / np.maximum(expected - rows * independent, 1)


def log_rising(start: np.ndarray, steps: np.ndarray | float) -> np.ndarray:
    """ln Γ(start + steps) − ln Γ(start) to within 0.003, and many times quicker than `gammaln`.

    It is Stirling's series one step on, where it is already that good.
    """
    end = start + steps
    if end.size < FEWEST_FOR_SERIES:
        return gammaln(end) - gammaln(start)
    return _log_gamma(end) - _log_gamma(start) - np.log(end / start) - steps


def _log_gamma(values: np.ndarray) -> np.ndarray:
    """ln Γ(values + 1) + values, up to a constant."""
    shifted = values + 1
    return (values + 0.5) * np.log(shifted) + (1 / 12) / shifted
