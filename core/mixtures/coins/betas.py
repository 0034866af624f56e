"""Beta distributions on the grid, with their likelihoods looked up rather than computed."""

import numpy as np
from scipy import sparse

from ...arrays import Floats, Ints
from .grid import Pooled

SPREADS, WIDEST = 40, 12.0
LEAST_LOG, LEAST_LIKELIHOOD = -60.0, 1e-10


class BetaTable:
    """A Beta for each cell's middle and each of a ladder of spreads; others mix the nearest four.

    A mean is a logit. A spread is √(1/a + 1/b), about the logit's standard deviation. Methods
    take a mean and a log-spread for each level, along the last axis.
    """

    def __init__(self, data: Pooled) -> None:
        grid = data.grid
        self.means = grid.middles
        self.log_spreads = np.linspace(np.log(grid.widths.min() / 3), np.log(WIDEST), SPREADS)
        shapes = 1 + np.exp(self.means[:, None, None] * [1, -1])
        logs = (shapes * np.exp(-2 * self.log_spreads[:, None])).reshape(-1, 2) @ grid.logs
        logs -= logs.max(axis=1, keepdims=True)
        masses = np.exp(np.maximum(logs, LEAST_LOG, out=logs), out=logs) * grid.widths
        self.table = masses / masses.sum(axis=1, keepdims=True)
        # A level's likelihoods are rows of their own, so that one lookup serves all its groups.
        # They are in single precision, as lookups wait on memory.
        self.by_level = [
            (self.table @ data.kernel[:, data.level == level] + LEAST_LIKELIHOOD).astype(np.float32)
            for level in range(len(data.level_shares))
        ]

    def likelihoods(self, means: Floats, log_spreads: Floats, weights: Floats) -> Floats:
        """Each group's likelihood times the weight at its level, of shape (Betas, groups)."""
        rows, shares = self._corners(means, log_spreads, weights)
        shares = shares.astype(np.float32)
        parts = (
            shares[:, level, None] @ table[rows[:, level]]
            for level, table in enumerate(self.by_level)
        )
        return np.concatenate([*parts], axis=2)[:, 0]

    def masses(self, means: Floats, log_spreads: Floats, weights: Floats) -> Floats:
        """The masses, (mixtures, levels, cells), from arrays of (mixtures, Betas, levels)."""
        corners = self._corners(means, log_spreads, weights)
        mixtures, _, levels = means.shape
        rows, shares = (each.swapaxes(1, 2).reshape(mixtures * levels, -1) for each in corners)
        starts = np.arange(len(rows) + 1) * rows.shape[1]
        mixing = sparse.csr_array(
            (shares.ravel(), rows.ravel(), starts), (len(rows), len(self.table))
        )
        return (mixing @ self.table).reshape(mixtures, levels, -1)

    def _corners(self, means: Floats, log_spreads: Floats, weights: Floats) -> tuple[Ints, Floats]:
        """The four nearest rows of the table and their shares of the weight, on a new last axis."""
        (column, right), (rung, up) = (
            _between(means, self.means),
            _between(log_spreads, self.log_spreads),
        )
        rows = (column * SPREADS + rung)[..., None] + [0, 1, SPREADS, SPREADS + 1]
        across = np.abs(right[..., None] - [1, 1, 0, 0])
        return rows, across * np.abs(up[..., None] - [1, 0, 1, 0]) * weights[..., None]


def _between(values: Floats, knots: Floats) -> tuple[Ints, Floats]:
    """The knot below each value, and how far the value is towards the next."""
    places = np.interp(values, knots, np.arange(len(knots))).clip(max=len(knots) - 1.000001)
    below = places.astype(int)
    return below, places - below
