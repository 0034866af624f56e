"""Optimal transport on the line, where sorting solves it.

One far point multiplies any rounding error in the weights by its distance. So running sums are
taken without error, and two that agree as closely as their weights are known count as equal.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array

from ..arrays import Floats, Ints
from .mixture import Mixture

# Scaling weights to sum to one leaves each wrong by at most this share of itself.
ROUNDING = 8 * np.finfo(float).eps
# Adding this to a weight, and taking it off again, rounds the weight to a multiple of 2⁻⁵¹.
COARSE = 3.0
FEW_POINTS = 5000
# A distance of at least this share of the points' range keeps ten digits under plain sums.
CLEAR = 1e-4


@dataclass(frozen=True, eq=False)
class CdfDifference:
    """Both mixtures' points in `order`, and F_source − F_target in the `gaps` between them.

    `median` is the place, in that order, of the point with half of all the weight on each side.
    """

    order: Ints
    gaps: Floats
    surplus: Floats
    median: int

    @property
    def area(self) -> float:
        """The Wasserstein distance."""
        return float(np.abs(self.surplus) @ self.gaps)

    def witness(self) -> Floats:
        """f at the source's points, then the target's. It falls wherever F_source leads."""
        rises = -np.sign(self.surplus) * self.gaps
        below, above = rises[: self.median], rises[self.median :]
        values = np.empty(len(self.order))
        # Outwards from the median, so that a far point costs the near ones no digits.
        values[self.order] = np.concatenate([-below[::-1].cumsum()[::-1], [0], above.cumsum()])
        return values


def line_distance(source: Mixture, target: Mixture) -> float:
    """The area between the two CDFs."""
    order, knots, signed = _merge(source, target)
    area = float(np.abs(signed[:-1].cumsum()) @ np.diff(knots))
    return area if area >= CLEAR * (knots[-1] - knots[0]) else _exactly(order, knots, signed).area


def cdf_difference(source: Mixture, target: Mixture) -> CdfDifference:
    return _exactly(*_merge(source, target))


def _merge(source: Mixture, target: Mixture) -> tuple[Ints, Floats, Floats]:
    """The order of all the points, and in it the points and their weights, the target's negated."""
    order, knots = _sort(np.concatenate([source.points, target.points]))
    return order, knots, np.concatenate([source.weights, -target.weights])[order]


def _exactly(order: Ints, knots: Floats, signed: Floats) -> CdfDifference:
    """Each half is summed from its own end, so that the lightest tail keeps all its digits."""
    median = min(int(np.abs(signed).cumsum().searchsorted(1.0)), len(signed) - 1)
    below, above = _balance(signed[:median]), _balance(signed[:median:-1])
    return CdfDifference(order, np.diff(knots), np.concatenate([below, -above[::-1]]), median)


def pair_quantiles(source: Mixture, target: Mixture) -> coo_array:
    """The plan: each quantile of the source moves to the same quantile of the target."""
    rows, columns = _sort(source.points)[0], _sort(target.points)[0]
    sent, received = _running_sum(source.weights[rows]), _running_sum(target.weights[columns])
    levels = np.concatenate([sent / sent[-1], received / received[-1]])
    merged = levels.argsort(kind="stable")
    levels = levels[merged]
    mass = np.diff(levels, prepend=0.0)
    moves = np.flatnonzero(mass > ROUNDING * levels)
    emptied = np.concatenate([[0], (merged < len(sent)).cumsum()])[moves]
    places = rows[emptied], columns[moves - emptied]
    return coo_array((mass[moves], places), shape=(len(sent), len(received)))


def _balance(signed: Floats) -> Floats:
    """Running sums of weights of both signs: exactly 0 where only rounding is left."""
    sums = _running_sum(signed)
    sums[np.abs(sums) <= ROUNDING * np.abs(signed).cumsum()] = 0
    return sums


def _running_sum(weights: Floats) -> Floats:
    """`weights.cumsum()` with no error that grows: their coarse parts add up exactly."""
    coarse = weights + COARSE
    coarse -= COARSE
    sums = (weights - coarse).cumsum()
    sums += coarse.cumsum()
    return sums


def _sort(points: Floats) -> tuple[Ints, Floats]:
    """`points.argsort()` and the sorted points."""
    if len(points) < FEW_POINTS or not 1e-200 < (span := np.ptp(points)) < np.inf:
        order = points.argsort()
        return order, points[order]
    # NumPy sorts integers several times faster than it argsorts. So sort rounded points with their
    # index in the low bits, then mend the few that rounding left out of order.
    bits = len(points).bit_length()
    keys = ((points - points.min()) * (2.0 ** (62 - bits) / span)).astype(np.int64) << bits
    keys |= np.arange(len(points))
    keys.sort()
    order = keys & ((1 << bits) - 1)
    nearly = points[order]
    if (nearly[:-1] <= nearly[1:]).all():
        return order, nearly
    mended = nearly.argsort(kind="stable")
    return order[mended], nearly[mended]
