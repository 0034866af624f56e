"""Transportation distance, its optimal plan and the Kantorovich–Rubinstein witness."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array

from ..arrays import Floats
from ..errors import InputError
from .mixture import Mixture

MAX_PAIRS = 25_000_000
MAX_PIVOTS = 100_000_000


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
    """Tran with its plan and witness."""
    return (_pair_quantiles if _on_line(source, target) else _network_simplex)(source, target)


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


def _cdf_difference(source: Mixture, target: Mixture) -> tuple[np.ndarray, Floats, Floats]:
    """The order of all points, the sorted points, and F_source − F_target between them."""
    points = np.concatenate([source.points, target.points])
    order = points.argsort()
    surplus = np.concatenate([source.weights, -target.weights])[order[:-1]].cumsum()
    return order, points[order], surplus


def _pair_quantiles(source: Mixture, target: Mixture) -> Transport:
    rows, columns = source.points.argsort(), target.points.argsort()
    sent, received = source.weights[rows].cumsum(), target.weights[columns].cumsum()
    sent, received = sent / sent[-1], received / received[-1]
    levels = np.union1d(sent, received)
    levels = levels[levels > 0]
    mass = np.diff(levels, prepend=0.0)
    rows, columns = rows[sent.searchsorted(levels)], columns[received.searchsorted(levels)]
    plan = coo_array((mass, (rows, columns)), shape=(len(sent), len(received)))
    distance = mass @ np.abs(source.points[rows] - target.points[columns])

    order, knots, surplus = _cdf_difference(source, target)
    witness = np.zeros(len(knots))
    witness[order[1:]] = (-np.sign(surplus) * np.diff(knots)).cumsum()
    return Transport(source, target, float(distance), plan, *np.split(witness, [len(sent)]))


def _network_simplex(source: Mixture, target: Mixture) -> Transport:
    import ot
    from scipy.spatial.distance import cdist

    if len(source.points) * len(target.points) > MAX_PAIRS:
        raise InputError(
            f"{len(source.points):,} × {len(target.points):,} points is more than "
            f"{MAX_PAIRS:,} pairs. Merge or sample the points."
        )
    cost = cdist(source.points, target.points, "cityblock")
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        plan, log = ot.emd(
            source.weights.copy(), target.weights.copy(), cost, numItermax=MAX_PIVOTS, log=True
        )
    if log["warning"] is not None:
        raise InputError("The transport solver stopped short of the optimum. Use fewer points.")
    return Transport(source, target, float(log["cost"]), coo_array(plan), log["u"], -log["v"])
