"""The data as a short frequency vector fq, for the linear programs and the goodness of fit.

Where toss counts differ, coins are grouped by them within a factor of two, and each coin counts
as the histogram of a random choice of as many tosses as its group's shortest has. Where K is
large, neighbouring numbers of heads share a cell.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import bdtr

from ...arrays import Floats, Ints
from .snapshots import MAX_TOSSES, Snapshots, to_angle

MAX_THINNING_CELLS = 2_000_000


@dataclass(frozen=True, eq=False)
class Cells:
    """A histogram of coins with one toss count; cell i ends at `last[i]` heads."""

    tosses: int
    last: Ints
    counts: Floats

    def chances(self, biases: Floats) -> Floats:
        """P(cell | bias), of shape (cells, biases)."""
        return np.diff(bdtr(self.last[:, None], self.tosses, biases), axis=0, prepend=0).clip(0)


def by_tosses(data: Snapshots) -> list[Snapshots]:
    """The coins in groups whose toss counts are within a factor of two."""
    octave = np.log2(data.tosses / data.tosses[0]).astype(int)
    groups = (octave == value for value in np.unique(octave))
    return [Snapshots(data.heads[rows], data.tosses[rows], data.counts[rows]) for rows in groups]


def histograms(data: Snapshots, cells: int, most_tosses: int = MAX_TOSSES) -> list[Cells]:
    """One histogram for each group of toss counts, with about `cells` cells in all at most."""
    groups = []
    for group in by_tosses(data):
        tosses = min(int(group.tosses[0]), most_tosses)
        if tosses < group.most_tosses:
            tosses = min(tosses, max(8, MAX_THINNING_CELLS // len(group.heads)))
        groups.append(group.thinned(tosses))
    return [_pool(counts, max(8, cells // len(groups))) for counts in groups]


def _pool(counts: Floats, cells: int) -> Cells:
    tosses = len(counts) - 1
    last = np.arange(tosses + 1)
    if tosses >= cells:
        # Cut both where the coins are and across their range, evenly in the noise.
        angles = to_angle(last / tosses)
        seen = np.flatnonzero(counts > 1e-12 * counts.sum())
        rank = counts.cumsum() / counts.sum() + angles / (angles[seen[-1]] - angles[seen[0]] + 1e-9)
        cuts = rank.searchsorted(np.linspace(rank[seen[0]], rank[seen[-1]], cells - 2))
        last = np.unique(np.append(cuts, [seen[0] - 1, tosses]).clip(0, tosses))
    return Cells(tosses, last, np.add.reduceat(counts, np.append(0, last[:-1] + 1)))
