"""What the data cannot rule out: a confidence band on the CDF of the biases.

Exact binomial intervals on the frequencies, and on their running totals, hold the truth's fq. The
greatest F(x) among mixtures that meet them is a linear program. It is solved on a grid, but the
bound comes from its dual: a polynomial g whose mean under the truth is at most c. Then, by Markov's
inequality, F(x) ≤ (c − min g) / (min of g up to x − min g), for mixtures off the grid as well.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import linprog
from scipy.special import betaincinv

from ...arrays import Floats
from ...errors import InputError
from ..mixture import Mixture
from .cells import Cells, by_tosses, histograms
from .learn import CoinFit, data_of
from .npmle import npmle
from .snapshots import Snapshots, to_angle, to_bias

MAX_CELLS = 48
PROGRAMS = 20
GRID = 120
MAX_PIVOTS = 2000  # A program that stalls is passed over, which only widens the band.
# Slack at this price keeps every program feasible, and the dual polynomials tame.
MAX_PRICE = 1e4


@dataclass(frozen=True, eq=False)
class Band:
    """With probability at least `level`, lower ≤ F ≤ upper at all of `biases` at once.

    Between two biases, F is at least the `lower` to the left and at most the `upper` to the right.
    `plausible` is False if the data look like no mixture of coins, which the promise rests on.
    """

    biases: Floats
    lower: Floats
    upper: Floats
    level: float
    plausible: bool

    def distance_bound(self, mixture: Mixture) -> float:
        """A bound on Tran from the mixture to the truth, which holds whenever the band does."""
        knots = np.union1d(self.biases, mixture.points)
        left = self.biases.searchsorted(knots[:-1], "right") - 1
        cdf = mixture.cdf(knots[:-1])
        return float(
            np.maximum(self.upper[left + 1] - cdf, cdf - self.lower[left]) @ np.diff(knots)
        )


def confidence_band(fit: CoinFit, level: float = 0.95) -> Band:
    """The band for the data that `fit` was learned from, whatever its method."""
    data = data_of(fit)
    if not 0 < level < 1:
        raise InputError(f"The level must be between 0 and 1, such as 0.95, not {level!r}.")
    groups = by_tosses(data)
    biases = to_bias(np.linspace(0, np.pi, 1500 + int(30 * np.sqrt(data.most_tosses))))
    region = _region(data, 1 - level)
    if region.plausible or len(groups) == 1:
        return Band(biases, *_bounds(region, biases, PROGRAMS), level, region.plausible)

    # Coins that are tossed more have other biases, as good batters bat more: bound each group.
    regions = [_region(group, (1 - level) / len(groups)) for group in groups]
    bounds = [_bounds(region, biases, PROGRAMS // 3) for region in regions]
    lower, upper = np.average(bounds, axis=0, weights=[group.counts.sum() for group in groups])
    return Band(biases, lower, upper, level, all(region.plausible for region in regions))


class _Region(NamedTuple):
    """Intervals on the groups' frequencies and running totals, and a mixture that meets them."""

    groups: list[Cells]
    low: Floats
    high: Floats
    best: Mixture
    plausible: bool


def _region(data: Snapshots, risk: float) -> _Region:
    groups, (best, _) = histograms(data, MAX_CELLS), npmle(data, tolerance=1)
    low, high = np.hstack([_intervals(group, risk / len(groups)) for group in groups])
    fitted = _chances(groups, best.points) @ best.weights
    plausible = bool((np.abs(fitted - (low + high) / 2) <= 0.6 * (high - low)).all())
    # Widening the intervals to hold the best fit keeps the band from being empty.
    return _Region(groups, np.minimum(low, fitted), np.maximum(high, fitted), best, plausible)


def _intervals(group: Cells, risk: float) -> Floats:
    """Clopper and Pearson's intervals; the cells share half of the risk, and the totals half."""
    cells, outcomes = len(group.counts), group.tosses + 1
    hits = _with_totals(group.counts)
    hits, misses = hits.clip(1e-12), (group.counts.sum() - hits).clip(1e-12)
    # Pooled cells were cut after seeing the data, so every run of outcomes takes a share.
    runs = cells if cells == outcomes else outcomes * (outcomes + 1) / 2
    tail = risk / 4 / np.where(np.arange(len(hits)) < cells, runs, outcomes)
    return np.array([betaincinv(hits, misses + 1, tail), 1 - betaincinv(misses, hits + 1, tail)])


def _bounds(region: _Region, biases: Floats, programs: int) -> tuple[Floats, Floats]:
    groups, low, high, best, _ = region
    chances, tosses = _chances(groups, biases), max(group.tosses for group in groups)
    # Spend the grid and the programs mostly where the coins are.
    angles, spread = to_angle(biases), tosses**-0.5
    near = np.exp(-0.5 * ((angles[:, None] - to_angle(best.points)) / spread) ** 2) @ best.weights
    rank = (near / near.sum() + 1 / len(biases)).cumsum()
    grid, targets = (
        np.union1d(rank.searchsorted(np.linspace(0, 2 - 1e-9, size)), [0, len(biases) - 1])
        for size in (GRID + int(np.sqrt(tosses)), programs)
    )
    grid = np.unique([*grid, *targets, *biases.searchsorted(best.points)])
    upper = _most_up_to(chances, low, high, grid, targets[:-1])
    end = len(biases) - 1
    lower = 1 - _most_up_to(chances[:, ::-1], low, high, end - grid, end - targets[1:])[::-1]
    lower[-1] = 1
    return lower, upper


def _with_totals(cells: Floats) -> Floats:
    return np.concatenate([cells, cells.cumsum(axis=0)[1:-2]])


def _chances(groups: list[Cells], biases: Floats) -> Floats:
    return np.vstack([_with_totals(group.chances(biases)) for group in groups])


def _most_up_to(
    chances: Floats, low: Floats, high: Floats, grid: np.ndarray, targets: np.ndarray
) -> Floats:
    """For each column of `chances`, a bound on the weight at or before it."""
    columns = chances[:, grid]
    unit = sparse.eye_array(len(low))
    columns = sparse.coo_array(np.where(columns > 1e-9, columns, 0))
    # The variables are the grid's weights, their frequencies, and slack either way.
    rows = sparse.block_array(
        [[columns, -unit, unit, -unit], [np.ones((1, len(grid))), *[None] * 3]]
    )
    bounds = np.tile([0, np.inf], (len(grid) + 3 * len(low), 1))
    bounds[len(grid) : len(grid) + len(low)] = np.transpose([low, high])
    slack_cost = np.repeat([0, MAX_PRICE, MAX_PRICE], len(low))
    prices = [*np.eye(len(low)), *-np.eye(len(low))]
    for target in targets:
        result = linprog(
            np.append(-1.0 * (grid <= target), slack_cost),
            A_eq=rows,
            b_eq=np.append(0 * low, 1),
            bounds=bounds,
            options={"presolve": False, "maxiter": MAX_PIVOTS},
        )
        if result.success:
            prices.append(-result.eqlin.marginals[:-1])

    duals = np.array(prices)
    heights = duals @ chances
    # Between two columns a smooth curve dips by an eighth of its second difference; allow twice it.
    bend = np.pad(np.diff(heights, 2).clip(0), [(0, 0), (1, 1)], mode="edge")
    dips = np.minimum(heights[:, :-1], heights[:, 1:]) - np.maximum(bend[:, :-1], bend[:, 1:]) / 4
    floors = np.minimum.accumulate(np.hstack([heights[:, :1], dips]), axis=1)
    means = np.maximum(duals * low, duals * high).sum(axis=1, keepdims=True)
    least = floors[:, -1:]
    return ((means - least + 1e-10) / np.maximum(floors - least, 1e-300)).min(axis=0).clip(0, 1)
