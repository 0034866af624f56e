"""The Wasserstein distance, its optimal plan and the Kantorovich–Rubinstein witness."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import coo_array

from ..arrays import Floats
from ..errors import InputError
from .line import cdf_difference, line_distance, pair_quantiles
from .mixture import Mixture, same_vocabulary

MAX_PAIRS = 25_000_000
MAX_PIVOTS = 100_000_000
LARGEST_SHIFT = 1e6  # of the witness, in distances


@dataclass(frozen=True, eq=False)
class Transport:
    """The cheapest way to turn one mixture into another, and the proof that it is cheapest.

    `plan[i, j]` is the mass that moves from source point i to target point j. The witness is a
    1-Lipschitz function f, given at both sets of points, with E_source f − E_target f = distance.
    If the mixtures named different words, `source` and `target` are on the union of them.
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
        """The witness f at any points. On the line it is flat outside the mixtures' points.

        Parameters
        ----------
        at
            Numbers on the line, or rows with the columns of `source.points`.

        Returns
        -------
        ndarray
            f at each point.

        Examples
        --------
        >>> optimal_transport(Mixture([0.0], [1]), Mixture([1.0], [1])).witness([0, 0.25, 2])
        array([ 0.5 ,  0.25, -0.5 ])
        """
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
    """The Wasserstein (earth mover's) distance: the least mass × distance from one to the other.

    Parameters
    ----------
    source, target
        Mixtures on the line, where the ground distance is |p − q|, or on the simplex, where it is
        L1. Words are matched by name if both mixtures name them, and otherwise by position.

    Returns
    -------
    float
        The distance: at most 1 between mixtures of coins, and 2 between mixtures of topics.

    Examples
    --------
    >>> transport_distance(Mixture([0.0, 1.0], [1, 1]), Mixture([0.5], [1]))
    0.5
    >>> cats = Mixture([[0.75, 0.25]], [1], letters=("cat", "dog"))
    >>> transport_distance(cats, Mixture([[0.25, 0.75]], [1], letters=("dog", "cat")))
    0.0

    References
    ----------
    Li, Rabani, Schulman and Swamy (2015), Learning arbitrary statistical mixtures of discrete
    distributions, where it is the transportation distance, Tran.
    """
    source, target = _comparable(source, target)
    if source.points.ndim == 1:
        return line_distance(source, target)
    return _solve_plan(source, target).distance


def optimal_transport(source: Mixture, target: Mixture) -> Transport:
    """The Wasserstein distance, with the plan that attains it and the witness that proves it.

    Parameters
    ----------
    source, target
        As in `transport_distance`.

    Returns
    -------
    Transport
        `distance`, the sparse `plan`, the `witness` and its value, `dual`.

    Examples
    --------
    >>> moved = optimal_transport(Mixture([0.0, 1.0], [1, 3]), Mixture([0.5], [1]))
    >>> moved.plan.toarray()
    array([[0.25],
           [0.75]])
    >>> moved.distance, moved.dual
    (0.5, 0.5)

    References
    ----------
    Peyré and Cuturi (2019), Computational Optimal Transport.
    """
    source, target = _comparable(source, target)
    if source.points.ndim == 2:
        return _solve_plan(source, target)
    difference, plan = cdf_difference(source, target), pair_quantiles(source, target)
    return _centred(source, target, difference.area, plan, difference.witness())


def _comparable(source: Mixture, target: Mixture) -> tuple[Mixture, Mixture]:
    """Both mixtures on the line, or both on the same words in the same order."""
    for mixture in source, target:
        if not isinstance(mixture, Mixture):
            raise InputError(f"Give Mixture(points, weights), not a {type(mixture).__name__}.")
    source, target = same_vocabulary(source, target)
    if source.points.shape[1:] != target.points.shape[1:]:
        first, second = (
            f"{mixture.points.shape[1]:,} words" if mixture.points.ndim == 2 else "the line"
            for mixture in (source, target)
        )
        raise InputError(
            f"One mixture is on {first} and the other on {second}. "
            "Put both on the line, or both on the same words."
        )
    return source, target


def _solve_plan(source: Mixture, target: Mixture) -> Transport:
    cost = _l1_distances(source.points, target.points)
    # The solver's tolerances suit costs of about 1.
    scale = cost.max() or 1.0
    cost /= scale
    plan, prices, _ = _network_simplex(source.weights, target.weights, cost)
    at_source, at_target = _tighten(prices, cost)
    distance, moves = scale * np.vdot(plan, cost), coo_array(plan)
    return _centred(source, target, distance, moves, scale * np.append(at_source, at_target))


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
    source: Mixture, target: Mixture, distance: float, plan: coo_array, witness: Floats
) -> Transport:
    """A constant added to f changes nothing, so choose the one that keeps |f| least."""
    middle = (witness.max() + witness.min()) / 2
    if source.points.ndim == 1 and abs(middle) > LARGEST_SHIFT * distance:
        middle = 0.0  # a far, light point: so large a constant would round the dual away
    at_source, at_target = np.split(witness - middle, [len(source.weights)])
    return Transport(source, target, float(distance), plan, at_source, at_target)
