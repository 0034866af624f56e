"""Transportation distance, its optimal plan and the Kantorovich–Rubinstein witness."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import coo_array

from ..arrays import Floats, Ints
from ..errors import InputError
from .mixture import Mixture

MAX_PAIRS = 25_000_000
MAX_PIVOTS = 100_000_000
# Running sums of weights that differ by less than this differ only by rounding.
DUST = 1e-14


@dataclass(frozen=True, eq=False)
class Transport:
    """The cheapest way to turn one mixture into another, and the proof that it is cheapest.

    `plan[i, j]` is the mass that moves from source point i to target point j. The witness is a
    1-Lipschitz function f, given at both sets of points, with E_source f − E_target f = distance.
    """

    source: Mixture
    target: Mixture
    distance: float
    plan: coo_array
    source_witness: Floats
    target_witness: Floats

    @property
    def dual(self) -> float:
        """E_source f − E_target f: no plan can cost less."""
        gain = self.source.weights @ self.source_witness
        return float(gain - self.target.weights @ self.target_witness)

    def witness(self, at: ArrayLike) -> Floats:
        """f at any points. On the line it is flat outside the mixtures' points."""
        points = np.concatenate([self.source.points, self.target.points])
        values = np.concatenate([self.source_witness, self.target_witness])
        at = np.asarray(at, dtype=float)
        if points.ndim == 1:
            order = points.argsort()
            return np.asarray(np.interp(at, points[order], values[order]))
        # The largest and the least 1-Lipschitz extensions; their mean favours neither mixture.
        cost = _l1_distances(np.atleast_2d(at), points)
        return ((values + cost).min(axis=1) + (values - cost).max(axis=1)) / 2


def transport_distance(source: Mixture, target: Mixture) -> float:
    """Tran: the least mass × distance that turns one mixture into the other.

    Distance is |p − q| on the line and L1 on the simplex.

    >>> transport_distance(Mixture([0.0, 1.0], [1, 1]), Mixture([0.5], [1]))
    0.5
    """
    if _on_line(source, target):
        _, knots, surplus = _cdf_difference(source, target)
        return float(np.abs(surplus) @ np.diff(knots))
    return optimal_transport(source, target).distance


def optimal_transport(source: Mixture, target: Mixture) -> Transport:
    """Tran with its plan and witness.

    >>> moved = optimal_transport(Mixture([0.0, 1.0], [1, 3]), Mixture([0.5], [1]))
    >>> moved.plan.toarray()
    array([[0.25],
           [0.75]])
    >>> moved.distance, moved.dual
    (0.5, 0.5)
    """
    return (_pair_quantiles if _on_line(source, target) else _solve_plan)(source, target)


def _on_line(source: Mixture, target: Mixture) -> bool:
    for mixture in source, target:
        if not isinstance(mixture, Mixture):
            raise InputError(f"Give Mixture(points, weights), not a {type(mixture).__name__}.")
    if source.points.shape[1:] != target.points.shape[1:]:
        raise InputError(
            f"The mixtures' points have shapes {source.points.shape} and {target.points.shape}. "
            "Put both on the line, or both on the same letters."
        )
    return source.points.ndim == 1


def _cdf_difference(source: Mixture, target: Mixture) -> tuple[Ints, Floats, Floats]:
    """The order of all points, the sorted points, and F_source − F_target between them."""
    order, knots = _sort(np.concatenate([source.points, target.points]))
    return order, knots, np.concatenate([source.weights, -target.weights])[order[:-1]].cumsum()


def _sort(points: Floats) -> tuple[Ints, Floats]:
    """`points.argsort()` and the sorted points."""
    if len(points) < 5000 or not 1e-200 < (span := np.ptp(points)) < np.inf:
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


def _pair_quantiles(source: Mixture, target: Mixture) -> Transport:
    """On the line, each quantile moves to the same quantile, and f falls where F_source leads."""
    rows, columns = _sort(source.points)[0], _sort(target.points)[0]
    sent, received = source.weights[rows].cumsum(), target.weights[columns].cumsum()
    levels = np.concatenate([sent / sent[-1], received / received[-1]])
    merged = levels.argsort(kind="stable")
    mass = np.diff(levels[merged], prepend=0.0)
    moves = np.flatnonzero(mass > DUST)
    emptied = np.concatenate([[0], (merged < len(sent)).cumsum()])[moves]
    rows, columns, mass = rows[emptied], columns[moves - emptied], mass[moves]
    plan = coo_array((mass, (rows, columns)), shape=(len(sent), len(received)))
    distance = mass @ np.abs(source.points[rows] - target.points[columns])

    order, knots, surplus = _cdf_difference(source, target)
    slopes = np.where(np.abs(surplus) > DUST, -np.sign(surplus), 0.0)
    witness = np.zeros(len(knots))
    witness[order[1:]] = (slopes * np.diff(knots)).cumsum()
    return _centred(source, target, distance, plan, witness[: len(sent)], witness[len(sent) :])


def _solve_plan(source: Mixture, target: Mixture) -> Transport:
    cost = _l1_distances(source.points, target.points)
    # The solver's tolerances suit costs of about 1.
    scale = cost.max() or 1.0
    cost /= scale
    plan, prices, _ = _network_simplex(source.weights, target.weights, cost)
    at_source, at_target = _tighten(prices, cost)
    distance, moves = scale * np.vdot(plan, cost), coo_array(plan)
    return _centred(source, target, distance, moves, scale * at_source, scale * at_target)


def _network_simplex(supply: Floats, demand: Floats, cost: Floats) -> tuple[Floats, Floats, Floats]:
    """The dense plan and both sides' dual prices, by POT."""
    import ot

    rows, columns = cost.shape
    if rows < columns:  # POT is many times quicker on a tall problem than on a wide one
        plan, buying, selling = _network_simplex(demand, supply, np.ascontiguousarray(cost.T))
        return plan.T, selling, buying
    start = None
    if rows > max(2000, 50 * columns) and (part := supply[::4]).any():
        # Many points against a few: a quarter of them nearly settles the prices of the few.
        *_, buying = _network_simplex(part / part.sum(), demand, cost[::4].copy())
        start = (cost - buying).min(axis=1), buying
    plan, log = ot.emd(supply, demand, cost, MAX_PIVOTS, log=True, potentials_init=start)
    if log["warning"] is not None:
        raise InputError(
            "The transport solver stopped short of the optimum, so there is no distance to "
            "report. Merge or sample the points."
        )
    return plan, log["u"], log["v"]


def _tighten(prices: Floats, cost: Floats) -> tuple[Floats, Floats]:
    """One function, 1-Lipschitz between any two points, from the sources' dual prices.

    The prices alone need only respect the costs from a source to a target.
    """
    at_target = (prices[:, None] - cost).max(axis=0)
    return (at_target + cost).min(axis=1), at_target


def _l1_distances(first: Floats, second: Floats) -> Floats:
    from scipy.spatial.distance import cdist

    if len(first) * len(second) > MAX_PAIRS:
        raise InputError(
            f"{len(first):,} × {len(second):,} points is more than {MAX_PAIRS:,} pairs. "
            "Merge or sample the points."
        )
    return cdist(first, second, "cityblock")


def _centred(
    source: Mixture,
    target: Mixture,
    distance: float,
    plan: coo_array,
    at_source: Floats,
    at_target: Floats,
) -> Transport:
    """A constant added to f changes nothing, so choose the one that keeps |f| least."""
    middle = (max(at_source.max(), at_target.max()) + min(at_source.min(), at_target.min())) / 2
    return Transport(source, target, float(distance), plan, at_source - middle, at_target - middle)
