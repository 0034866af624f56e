"""A grid of biases that follows the data, and the data pooled on it.

The grid is on the logit scale, so rates of one in a billion are resolved as well as fair coins.
Whatever the number of coins or tosses, what is left is a few hundred cells by a few hundred groups.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy import sparse
from scipy.special import expit, log_expit, ndtri

from ...arrays import Floats, Ints, chunks
from ..mixture import Mixture
from .snapshots import Snapshots

CELLS = 192
END = 30.0  # The grid runs from a logit of −30 to 30.
MOST_GROUPS, MOST_LEVELS, LEVELS_AN_OCTAVE = 320, 10, 3
RANGE_SHARE = 0.7  # of the base measure is even over the data's range; the rest has long tails
NOISE_SCORES = ndtri((np.arange(8) + 0.5) / 8) * 1.3
EM_STEPS = 100
LEAST_LOG = -200.0  # so that no product turns subnormal, and slow


def logit_and_noise(heads: Floats, tosses: Floats) -> tuple[Floats, Floats]:
    """About where each row's likelihood peaks on the logit scale, and its standard deviation."""
    heads, tails = heads + 0.5, tosses - heads + 0.5
    return np.log(heads / tails), np.sqrt(1 / heads + 1 / tails)


@dataclass(frozen=True, eq=False)
class LogitGrid:
    """The cells' `edges`, and their masses under a `base` measure that knows only the range."""

    edges: Floats
    base: Floats

    @cached_property
    def middles(self) -> Floats:
        return (self.edges[1:] + self.edges[:-1]) / 2

    @cached_property
    def widths(self) -> Floats:
        return np.diff(self.edges)

    @cached_property
    def biases(self) -> Floats:
        return expit(self.middles)

    @cached_property
    def logs(self) -> Floats:
        """ln p and ln (1 − p) at the middles."""
        return log_expit([self.middles, -self.middles])

    def cell_of(self, logits: Floats) -> Ints:
        return self.edges[1:-1].searchsorted(logits)


def grid_for(data: Snapshots) -> LogitGrid:
    """Half of the cells follow the base measure, and half the coins."""
    logits, noise = logit_and_noise(data.heads, data.tosses)
    low, high = (logits - 2 * noise).min() - 0.5, (logits + 2 * noise).max() + 0.5
    # Coins with no heads may be as rare as all the tosses together can tell.
    rarest = min(float(np.log1p(data.counts @ data.tosses)) + 1, END - 1)
    low = min(low, -rarest) if (data.heads == 0).any() else low
    high = max(high, rarest) if (data.heads == data.tosses).any() else high

    def base_cdf(at: Floats) -> Floats:
        cauchy = np.arctan((2 * at - low - high) / (high - low))
        even = ((at - low) / (high - low)).clip(0, 1)
        return RANGE_SHARE * even + (1 - RANGE_SHARE) * (cauchy - cauchy[0]) / np.ptp(cauchy)

    places = (logits[:, None] + noise[:, None] * NOISE_SCORES).ravel()
    order = places.argsort()
    shares = data.shares.repeat(len(NOISE_SCORES))[order] / len(NOISE_SCORES)
    knots = np.union1d(places, np.linspace(-END, END, 601))
    coins_cdf = np.interp(knots, places[order], shares.cumsum() - shares / 2)
    both = base_cdf(knots) + coins_cdf - coins_cdf[0]
    edges = np.interp(np.linspace(0, both[-1], CELLS + 1), both, knots)
    return LogitGrid(edges, np.diff(base_cdf(edges)))


def cell_kernel(grid: LogitGrid, heads: Floats, tosses: Floats) -> Floats:
    """Each row's likelihood over its largest, of shape (rows, cells).

    A row that is sharper than its cell is blurred to that cell's size, so that no cell misses it.
    """
    logits, noise = logit_and_noise(heads, tosses)
    kept = np.minimum(2 * noise / grid.widths[grid.cell_of(logits)], 1) ** 2
    logs = np.transpose([heads * kept, (tosses - heads) * kept]) @ grid.logs
    logs -= logs.max(axis=1, keepdims=True)
    return np.exp(np.maximum(logs, LEAST_LOG, out=logs), out=logs)


@dataclass(frozen=True, eq=False)
class Pooled:
    """Groups of like rows, each within one level: a range of numbers of tosses."""

    grid: LogitGrid
    cuts: Floats  # the numbers of tosses between levels
    group: Ints  # of each row
    level: Ints  # of each group
    counts: Floats  # of each group
    kernel: Floats  # (cells, groups)

    def level_of(self, tosses: Floats) -> Ints:
        return self.cuts.searchsorted(tosses)

    @cached_property
    def level_shares(self) -> Floats:
        return np.bincount(self.level, self.counts) / self.counts.sum()

    def likely_masses(self, steps: int) -> Floats:
        """The cells' masses after so many steps of EM."""
        masses, shares = np.full(CELLS, 1 / CELLS), self.counts / self.counts.sum()
        for _ in range(steps):
            masses = masses * (self.kernel @ (shares / (masses @ self.kernel))) + 1e-30
        return masses

    def likely_mixture(self) -> Mixture:
        return Mixture(self.grid.biases, self.likely_masses(10 * EM_STEPS))


def level_cuts(data: Snapshots) -> Floats:
    """The numbers of tosses between levels, evenly on a log scale."""
    octaves = np.log2(data.tosses[-1] / data.tosses[0])
    levels = min(int(1 + LEVELS_AN_OCTAVE * octaves), MOST_LEVELS)
    return np.geomspace(data.tosses[0], data.tosses[-1], levels + 1)[1:-1]


@lru_cache(maxsize=4)
def pool(data: Snapshots) -> Pooled:
    """A group's likelihood is the mean of its rows', each relative to a good fit's.

    That leaves the score at that fit as it was. The fit comes from a first, rougher pooling.
    """
    grid, cuts = grid_for(data), level_cuts(data)
    level = cuts.searchsorted(data.tosses)
    cell = grid.cell_of(logit_and_noise(data.heads, data.tosses)[0])
    keys, group = _groups(level, cell)
    counts = np.bincount(group, data.counts).astype(float)
    shares = data.counts / counts[group]

    def relative_to(masses: Floats) -> Pooled:
        kernel = np.zeros((len(keys), CELLS))
        for rows in chunks(len(group), CELLS):
            block = cell_kernel(grid, data.heads[rows], data.tosses[rows])
            places = group[rows], np.arange(len(block))
            scale = shares[rows] / (block @ masses)
            kernel += sparse.csr_array((scale, places), (len(keys), len(block))) @ block
        return Pooled(grid, cuts, group, keys, counts, np.ascontiguousarray(kernel.T))

    even = np.full(CELLS, 1 / CELLS)
    return relative_to(0.999 * relative_to(even).likely_masses(EM_STEPS) + 0.001 * even)


def _groups(level: Ints, cell: Ints) -> tuple[Ints, Ints]:
    """Each group's level, and each row's group. Few rows are each a group of their own."""
    if len(level) <= MOST_GROUPS // 2:
        return level, np.arange(len(level))
    stride = 1
    while len(keys := np.unique(level * CELLS + cell // stride)) > MOST_GROUPS:
        stride += 1
    return keys // CELLS, keys.searchsorted(level * CELLS + cell // stride)
