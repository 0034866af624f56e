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
from scipy.special import betaincinv, ndtr

from ...arrays import Floats, Ints
from ...callers import checkpoint
from ..mixture import Mixture
from .cells import FEWEST_CELLS, Cells, by_tosses, histogram, histograms
from .learn import CoinFit, data_of
from .npmle import grid_npmle, is_quick, npmle
from .snapshots import Snapshots, check_level, to_angle, to_bias

MAX_CELLS, MOST_GROUPS = 48, 3
PROGRAMS = 20
GRID = 120
STEPS, STEPS_A_DEVIATION, REACH_STEPS = 1500, 4, 60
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

    def at(self, biases: Floats) -> tuple[Floats, Floats]:
        """The arrays of lower and of upper bounds at any `biases` from 0 to 1."""
        below, above = self.biases.searchsorted(biases, "right"), self.biases.searchsorted(biases)
        return self.lower[below - 1], self.upper[above]

    def distance_bound(self, mixture: Mixture) -> float:
        """A bound on the Wasserstein distance to the truth, which holds whenever the band does.

        Parameters
        ----------
        mixture
            Any mixture of biases, such as the fit.

        Returns
        -------
        float
            The area between its CDF and the band's further edge, or the greatest distance that
            any mixture has from it, if that is less.

        Examples
        --------
        >>> band = Band(np.array([0, 0.5, 1]), np.array([0, 0, 1]), np.array([0, 0, 1]), 0.95, True)
        >>> band.distance_bound(Mixture([0.5], [1]))
        0.5
        """
        knots = np.union1d(self.biases, mixture.points)
        left = self.biases.searchsorted(knots[:-1], "right") - 1
        cdf = mixture.cdf(knots[:-1])
        area = np.maximum(self.upper[left + 1] - cdf, cdf - self.lower[left]) @ np.diff(knots)
        return min(float(area), greatest_distance(mixture))


def greatest_distance(mixture: Mixture) -> float:
    """No mixture of biases is further from this one than all weight at 0, or all at 1."""
    mean = float(mixture.weights @ mixture.points)
    return max(mean, 1 - mean)


def confidence_band(fit: CoinFit, level: float = 0.95) -> Band:
    """A band on the CDF of the biases that is guaranteed, whatever the mixture's shape.

    Parameters
    ----------
    fit
        From `learn_coins`. The band depends on its data, and not on its method.
    level
        The least probability that the band holds the whole CDF.

    Returns
    -------
    Band
        `lower` and `upper` at `biases`, `plausible`, and `distance_bound(mixture)`.

    Examples
    --------
    >>> from hedgerow.core import learn_coins
    >>> fit = learn_coins([0, 1, 2, 3], 1000, [180, 185, 95, 40])
    >>> confidence_band(fit).distance_bound(fit) < 0.02
    True
    """
    data, risk = data_of(fit), 1 - check_level(level)
    parts = by_tosses(data)
    if len(parts) == 1:
        return _band(data, [histogram(data, MAX_CELLS, fit.seed)], [risk], level, PROGRAMS)
    # A rare high bias is ruled out best by all the coins together, on the tosses that all have.
    everyone = histogram(data, FEWEST_CELLS, fit.seed)
    if not fit.depends_on_tosses:
        telling = sorted(parts, key=_information)[-MOST_GROUPS:]
        groups = [histogram(part, MAX_CELLS // len(telling), fit.seed) for part in telling]
        risks = [risk / 2] + [risk / 2 / len(groups)] * len(groups)
        if (band := _band(data, [everyone, *groups], risks, level, PROGRAMS // 2)).plausible:
            return band

    # Coins that are tossed more have other biases, as good batters bat more: bound each group.
    groups, programs = histograms(data, MAX_CELLS, fit.seed), PROGRAMS // 4
    overall = _band(data, [everyone], [risk / 2], level, programs)
    bands = [
        _band(part, [group], [risk / 2 / len(parts)], level, programs)
        for part, group in zip(parts, groups, strict=True)
    ]
    biases, coins = (
        np.unique(np.concatenate([band.biases for band in bands])),
        [part.counts.sum() for part in parts],
    )
    lower, upper = np.average([band.at(biases) for band in bands], axis=0, weights=coins)
    lower, upper = np.clip([lower, upper], *overall.at(biases))
    return Band(biases, lower, upper, level, all(band.plausible for band in bands))


def _information(part: Snapshots) -> float:
    """Roughly: more coins always help, and more tosses until the coins are too few to use them."""
    coins = part.counts.sum()
    return float(coins * np.sqrt(min(part.tosses[0], coins)))


def _band(
    data: Snapshots, groups: list[Cells], risks: list[float], level: float, programs: int
) -> Band:
    region, biases = _region(data, groups, risks), _biases(groups)
    return Band(biases, *_bounds(region, biases, programs), level, region.plausible)


def _biases(groups: list[Cells]) -> Floats:
    """Evenly in the noise, and more finely near the cuts of coins with very many tosses."""
    steps = []
    for group in groups:
        halvings = np.ceil(np.log2(np.pi * STEPS_A_DEVIATION * np.sqrt(group.tosses) / STEPS))
        if halvings > 0:
            near = np.arange(-REACH_STEPS, REACH_STEPS + 1)
            centres = (group.cuts / np.pi * STEPS * 2**halvings).round()
            steps.append((centres[:, None] + near).ravel() / 2**halvings)
    places = np.unique(np.concatenate([np.arange(STEPS + 1), *steps]).clip(0, STEPS))
    return np.unique(to_bias(places * np.pi / STEPS))


class _Region(NamedTuple):
    """Intervals on the groups' frequencies and running totals, and a mixture that meets them."""

    groups: list[Cells]
    low: Floats
    high: Floats
    best: Mixture
    plausible: bool


def _region(data: Snapshots, groups: list[Cells], risks: list[float]) -> _Region:
    best = npmle(data, tolerance=1)[0] if is_quick(data) else grid_npmle(data)
    low, high = np.hstack([_intervals(*pair) for pair in zip(groups, risks, strict=True)])
    fitted = np.concatenate([_with_totals(group.frequencies(best)) for group in groups])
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
    # The totals' half goes in turn half to the outcomes and half to the coins' ranks, and most to
    # the extreme ranks. That no coin at all came out high is then strong evidence.
    rank = np.minimum(hits, misses)
    of_totals = np.maximum(1 / group.tosses, 0.5 / (rank + 1) / (rank + 2)) / 2
    tail = risk / 4 * np.where(np.arange(len(hits)) < cells - 2, 1 / runs, of_totals)
    return np.array([betaincinv(hits, misses + 1, tail), 1 - betaincinv(misses, hits + 1, tail)])


def _bounds(region: _Region, biases: Floats, programs: int) -> tuple[Floats, Floats]:
    groups, low, high, best, _ = region
    chances = np.vstack([_with_totals(group.chances(biases)) for group in groups])
    tosses = max(group.tosses for group in groups)
    # Spend the grid and the programs mostly where the coins are.
    order = best.weights.cumsum().searchsorted((np.arange(GRID) + 0.5) / GRID)
    atoms = best.points if len(best.points) < GRID else best.points[order]
    angles = to_angle(biases)
    near = ndtr((angles[:, None] - to_angle(best.points[order])) * np.sqrt(tosses)).mean(axis=1)
    rank = (near - near[0]) / (np.ptp(near) + 1e-300) + np.linspace(0, 1, len(biases))
    grid, targets = (
        np.union1d(rank.searchsorted(np.linspace(0, rank[-1], size)), [0, len(biases) - 1])
        for size in (GRID + min(int(np.sqrt(tosses)), GRID), programs)
    )
    grid = np.unique([*grid, *targets, *biases.searchsorted(atoms)])
    upper = _most_up_to(chances, angles, low, high, grid, targets[:-1])
    end = len(biases) - 1
    flipped = chances[:, ::-1], -angles[::-1], low, high, end - grid, end - targets[1:]
    lower = 1 - _most_up_to(*flipped)[::-1]
    lower[-1] = 1
    return lower, upper


def _with_totals(cells: Floats) -> Floats:
    """The inner cells, then the running totals, which hold the two outer cells."""
    return np.concatenate([cells[1:-1], cells.cumsum(axis=0)[:-1]])


def _most_up_to(
    chances: Floats, angles: Floats, low: Floats, high: Floats, grid: Ints, targets: Ints
) -> Floats:
    """For each column of `chances`, a bound on the weight at or before it."""
    prices = [*np.eye(len(low)), *-np.eye(len(low))]
    prices += _prices(chances[:, grid], low, high, grid <= targets[:, None])
    duals = np.array(prices)
    heights = duals @ chances
    # Over a step h a smooth curve dips by its curvature × h² / 8; allow twice that.
    steps = np.diff(angles)
    bend = np.diff(np.diff(heights) / steps).clip(0) * 2 / (steps[1:] + steps[:-1])
    bend = np.pad(bend, [(0, 0), (1, 1)], mode="edge")
    dips = np.minimum(heights[:, :-1], heights[:, 1:])
    dips -= np.maximum(bend[:, :-1], bend[:, 1:]) * steps**2 / 4
    floors = np.minimum.accumulate(np.hstack([heights[:, :1], dips]), axis=1)
    means = np.maximum(duals * low, duals * high).sum(axis=1, keepdims=True)
    least = floors[:, -1:]
    return ((means - least + 1e-10) / np.maximum(floors - least, 1e-300)).min(axis=0).clip(0, 1)


def _prices(chances: Floats, low: Floats, high: Floats, wanted: np.ndarray) -> list[Floats]:
    """For each row of `wanted`: the intervals' prices when those columns weigh all they can.

    The programs differ only in their costs, so each starts from the solution of the last.
    """
    import highspy

    unit, solver = np.eye(len(low)), highspy.Highs()
    solver.silent()
    solver.setOptionValue("presolve", "off")
    solver.setOptionValue("simplex_iteration_limit", MAX_PIVOTS)
    # The variables are the columns' weights, and slack either way. The last row adds the weights.
    weights, slack = np.arange(chances.shape[1]), np.zeros(2 * len(low))
    rows = sparse.csr_array(
        np.block([[np.where(chances > 1e-9, chances, 0), unit, -unit], [1 + 0 * weights, slack]])
    )
    count = rows.shape[1]
    solver.addVars(count, np.zeros(count), np.full(count, np.inf))
    ends = np.append(low, 1), np.append(high, 1)
    solver.addRows(len(low) + 1, *ends, rows.nnz, rows.indptr, rows.indices, rows.data)
    prices = []
    for gains in wanted:
        checkpoint()
        solver.changeColsCost(count, np.arange(count), np.append(-1.0 * gains, slack + MAX_PRICE))
        solver.run()
        if solver.getModelStatus() == highspy.HighsModelStatus.kOptimal:
            prices.append(-np.array(solver.getSolution().row_dual[:-1]))
    return prices
