"""What each group's rows say about every pair of columns, and the prior that the groups share.

Everything is indexed by *state*: the S states of all columns, column after column.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats, Ints, chunks, places_within

# Single precision halves the time of a sweep, and counts exactly up to 16 million rows.
Singles = NDArray[np.float32]
CELLS_AT_ONCE = 2**15


@dataclass(frozen=True)
class Priors:
    """What the groups share, and learn as they go. The first two are smoothing, in rows."""

    columns: float = 2.0  # pulls a group's frequencies towards the whole table's
    pairs: float = 32.0  # pulls its pairs towards the association that the other groups show
    edge_share: float = 0.5  # the probability that a column has a parent


class GroupCounts:
    """Pair counts in each of k groups.

    A group's prior for a pair of states is the product of its own two frequencies, times the
    pair's *lift* in the other groups: their count of it, over the count that independence within
    each of them would give. So groups share what they agree on, and with one group this is `BDe`.
    """

    def __init__(self, codes: Ints, sizes: Ints, labels: Ints, k: int, priors: Priors):
        self.sizes, self.priors = sizes, priors
        self.first = sizes.cumsum() - sizes
        column = np.arange(len(sizes)).repeat(sizes)
        state = places_within(sizes).astype(codes.dtype)
        self._by_column = (column == np.arange(len(sizes))[:, None]).astype(np.float32)
        self.rows = np.bincount(labels, minlength=k)
        self.pairs = np.empty((k, len(column), len(column)), np.float32)
        for group, pairs in enumerate(self.pairs):
            holds = (codes[:, labels == group][column] == state[:, None]).astype(np.float32)
            np.matmul(holds, holds.T, out=pairs)
        self.singles = self.pairs.diagonal(axis1=1, axis2=2).astype(float)
        self.overall = (self.singles.sum(axis=0) + 1 / sizes[column]) / (len(labels) + 1)
        smoothed = self.singles + priors.columns * self.overall
        self.frequencies = smoothed / (self.rows[:, None] + priors.columns)
        # One added to both keeps the lift of a rare pair near 1.
        self._observed = self.pairs.sum(axis=0) + 1
        self._expected = (self.frequencies.T * self.rows @ self.frequencies + 1).astype(np.float32)

    def unseen(self) -> Floats:
        """Each column's chance of a state that no row has yet: Good and Turing's estimate."""
        once = self.singles.sum(axis=0) == 1
        return np.add.reduceat(once, self.first, dtype=float) / (self.rows.sum() + 1)

    def shares(self, group: Ints, parent: Ints, child: Ints) -> Floats:
        """The prior's share for these pairs of states, each in its group."""
        independent = self.frequencies[group, parent] * self.frequencies[group, child]
        observed = self._observed[parent, child] - self.pairs[group, parent, child]
        return _lifted(independent, self.rows[group], observed, self._expected[parent, child])

    def gains(self) -> Floats:
        """(k, n, n): ln of the Bayes factor for an edge between each two columns, in each group."""
        k, size, states = len(self.rows), len(self.sizes), len(self.overall)
        joint = np.zeros((k, size, size))
        # The upper triangle, in pieces that fit the cache: many groups, or a few columns of one.
        for columns in chunks(size, states**2 // size, CELLS_AT_ONCE):
            for groups in chunks(k, states**2, CELLS_AT_ONCE):
                joint[groups, columns, columns.start :] = self._evidence(groups, columns)
        joint = np.triu(joint, 1)
        weight = self.priors.pairs
        alone = log_rising(weight * self.frequencies, self.singles)
        alone = np.add.reduceat(alone, self.first, axis=1)
        alone -= log_rising(np.array(weight), self.rows)[:, None]
        return joint + joint.swapaxes(1, 2) - alone[:, None] - alone[:, :, None]

    def _evidence(self, groups: slice, columns: slice) -> Singles:
        """The log marginal likelihood of each of these columns jointly with each from there on."""
        start = self.first[columns.start]
        own, later = slice(start, start + self.sizes[columns].sum()), slice(start, None)
        pairs, rows = self.pairs[groups, own, later], self.rows[groups, None, None].astype("f4")
        frequencies = self.frequencies[groups].astype(np.float32)
        independent = frequencies[:, own, None] * frequencies[:, None, later]
        observed, expected = self._observed[own, later] - pairs, self._expected[own, later]
        prior = self.priors.pairs * _lifted(independent, rows, observed, expected)
        by_state = self._by_column[columns, own] @ np.array([log_rising(prior, pairs), prior])
        cells, totals = np.add.reduceat(by_state, self.first[columns.start :] - start, axis=-1)
        return cells - log_rising(totals, rows)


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
    return _log_gamma(end) - _log_gamma(start) - np.log(end / start) - steps


def _log_gamma(values: np.ndarray) -> np.ndarray:
    """ln Γ(values + 1) + values, up to a constant."""
    shifted = values + 1
    return (values + 0.5) * np.log(shifted) + (1 / 12) / shifted
