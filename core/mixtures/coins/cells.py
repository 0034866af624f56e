"""The data as a short frequency vector fq, for the linear programs and the goodness of fit.

Where toss counts differ, coins are grouped by them within a factor of two, and each coin counts
as a random choice of as many of its tosses as its group's shortest has. Where K is large,
neighbouring numbers of heads share a cell.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import betainc

from ...arrays import Floats, Ints, seeded
from ..mixture import Mixture
from .snapshots import MAX_TOSSES, Snapshots, to_angle, to_bias

MAX_THINNING_CELLS, MOST_DRAWN_COINS = 1_000_000, 2_000_000
FEWEST_CELLS = 8
SURE_DEVIATIONS = 9  # So far from a cut, a coin falls on its own side to within rounding.
POINTS_A_DEVIATION = 50


@dataclass(frozen=True, eq=False)
class Cells:
    """A histogram of coins with one toss count; cell i ends at `last[i]` heads."""

    tosses: int
    last: Ints
    counts: Floats

    @property
    def cuts(self) -> Floats:
        """The angles between the cells."""
        return to_angle((self.last[:-1] + 0.5) / self.tosses)

    def chances(self, biases: Floats) -> Floats:
        """P(cell | bias), of shape (cells, biases)."""
        deviations = (to_angle(biases) - self.cuts[:, None]) * np.sqrt(self.tosses)
        beyond = (deviations > 0).astype(float)
        cut, point = np.nonzero(np.abs(deviations) < SURE_DEVIATIONS)
        beyond[cut, point] = betainc(
            self.last[cut] + 1, self.tosses - self.last[cut], biases[point]
        )
        return -np.diff(beyond, axis=0, prepend=1, append=0).clip(max=0)

    def frequencies(self, mixture: Mixture) -> Floats:
        """P(cell) under the mixture. Points far closer than the noise are merged first."""
        places = (to_angle(mixture.points) * np.sqrt(self.tosses) * POINTS_A_DEVIATION).round()
        _, merged = np.unique(places, return_inverse=True)
        weights = np.bincount(merged, mixture.weights)
        points = np.bincount(merged, mixture.weights * mixture.points) / (weights + 1e-300)
        return self.chances(points.clip(0, 1)) @ weights


def by_tosses(data: Snapshots) -> list[Snapshots]:
    """The coins in groups whose toss counts are within a factor of two."""
    octave = np.log2(data.tosses / data.tosses[0]).astype(int)
    return [data.take(octave == value) for value in np.unique(octave)]


def histograms(
    data: Snapshots, cells: int, seed: int, most_tosses: int = MAX_TOSSES
) -> list[Cells]:
    """One histogram for each group of toss counts, with about `cells` cells in all at most."""
    groups = by_tosses(data)
    return [histogram(group, cells // len(groups), seed, most_tosses) for group in groups]


def histogram(data: Snapshots, cells: int, seed: int, most_tosses: int = MAX_TOSSES) -> Cells:
    """All the coins, cut to one number of tosses."""
    tosses, heads, counts = _thinned(data, min(int(data.tosses[0]), most_tosses), seed)
    cells = max(cells, FEWEST_CELLS)
    last = np.arange(tosses + 1) if tosses < cells else _cell_ends(tosses, heads, counts, cells)
    totals = np.bincount(last.searchsorted(heads), counts, len(last))
    return Cells(tosses, last, totals.astype(float))


def _thinned(data: Snapshots, tosses: int, seed: int) -> tuple[int, Floats, Floats]:
    """The tosses kept, the numbers of heads among them in order, and the coins with each.

    The choice of tosses is averaged over where that is quick, and otherwise drawn.
    """
    if tosses == data.most_tosses:
        return tosses, data.heads, data.counts
    affordable = max(FEWEST_CELLS, MAX_THINNING_CELLS // len(data.heads))
    drawable = data.counts.sum() <= MOST_DRAWN_COINS and not (data.counts % 1).any()
    if tosses <= affordable or not drawable:
        tosses = min(tosses, affordable)
        return tosses, np.arange(tosses + 1.0), data.thinned(tosses)
    sides = np.array([data.heads, data.tosses - data.heads], dtype=int).clip(max=MAX_TOSSES - 1)
    heads, tails = sides.repeat(data.counts.astype(int), axis=1)
    kept, counts = np.unique(seeded(seed).hypergeometric(heads, tails, tosses), return_counts=True)
    return tosses, kept.astype(float), counts.astype(float)


def _cell_ends(tosses: int, heads: Floats, counts: Floats, cells: int) -> Ints:
    """Cut both where the coins are and across their range, evenly in the noise."""
    seen = heads[counts > 1e-12 * counts.sum()]
    low, high = to_angle(seen[[0, -1]] / tosses)
    places = np.union1d(seen, (to_bias(np.linspace(low, high, 4 * cells)) * tosses).round())
    coins_below = np.append(0, counts.cumsum())[heads.searchsorted(places, "right")]
    rank = coins_below / counts.sum() + to_angle(places / tosses) / (high - low + 1e-9)
    cuts = places[rank.searchsorted(np.linspace(rank[0], rank[-1], cells - 2))]
    return np.unique(np.append(cuts, [seen[0] - 1, tosses]).clip(0, tosses)).astype(int)
