"""Step 5: one mixture in the slice whose projections are the learned ones."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.optimize import least_squares, linprog

from ...arrays import Floats
from ..mixture import Mixture
from .projections import Projection
from .starts import k_means

NET_POINTS = (100, 400, 1000, 2000, 3000)  # by dimension
SPIKE_NET_POINTS = (100, 150, 1000, 2000, 3000)  # Spikes go on to slide off the net.
BINS = 20
TAIL = 0.004
SETTLE_STARTS = 3


@dataclass(frozen=True, eq=False)
class Views:
    """Learned projections, each as its CDF averaged over bins that begin at `edges[direction]`."""

    directions: Floats
    edges: Floats
    width: float
    cdfs: Floats

    def steps(self, points: Floats) -> Floats:
        """The binned CDF of each point alone: directions × bins × points."""
        return _binned_steps(self.directions @ points.T, self.edges, self.width)


def _binned_steps(positions: Floats, edges: Floats, width: float) -> Floats:
    return np.clip(1 + (edges[..., None] - positions[..., None, :]) / width, 0, 1)


def bin_views(projections: Sequence[Projection]) -> Views:
    """Bin the projections over their range, leaving out far spikes of next to no weight."""
    lines = [projection.positions for projection in projections]
    low, high = np.transpose(
        [
            np.quantile(line.points, [TAIL, 1 - TAIL], weights=line.weights, method="inverted_cdf")
            for line in lines
        ]
    )
    bins = BINS if len(lines) > 1 else NET_POINTS[0]
    width = max(1.1 * float((high - low).max()), 1e-6) / bins
    edges = (low + high)[:, None] / 2 + width * (np.arange(bins) - bins / 2)
    cdfs = [
        _binned_steps(line.points, row, width) @ line.weights
        for line, row in zip(lines, edges, strict=True)
    ]
    return Views(np.array([each.direction for each in projections]), edges, width, np.array(cdfs))


def point_net(views: Views, basis: Floats, for_spikes: bool = False) -> Floats:
    """A grid in the span of `basis`, over the region that the views cover."""
    dimension = len(basis)
    centre = np.linalg.lstsq(views.directions @ basis.T, views.edges.mean(axis=1))[0]
    size = (SPIKE_NET_POINTS if for_spikes else NET_POINTS)[dimension - 1]
    side = round((1.5 * size) ** (1 / dimension))
    grid = (np.indices((side,) * dimension).reshape(dimension, -1).T + 0.5) * 2 / side - 1
    ball = grid[np.linalg.norm(grid, axis=1) <= 1]
    return (centre + ball * 0.55 * views.width * views.edges.shape[1]) @ basis


def assemble(views: Views, net: Floats) -> Mixture:
    """The net's weights with the least worst Wasserstein distance between projections, by an LP.

    Along a direction, that is the total flow between neighbouring bins. Ties in the worst are
    broken by the mean.
    """
    count, bins = views.cdfs.shape
    masses = np.diff(views.steps(net), axis=1, prepend=0).reshape(count * bins, -1)
    each = sparse.eye_array(count)
    outflow = sparse.kron(each, sparse.eye_array(bins) - sparse.eye_array(bins, k=-1))
    total = sparse.kron(each, np.ones((1, bins)))
    # The variables are the weights, the flows to the right and to the left, and the worst total.
    rows = sparse.block_array(
        [
            [sparse.csr_array(masses), -outflow, outflow, None],
            [np.ones((1, len(net))), None, None, None],
            [None, total, total, -np.ones((count, 1))],
        ],
        format="csr",
    )
    solution = linprog(
        np.concatenate([np.zeros(len(net)), np.full(2 * count * bins, 0.5 / count), [1]]),
        A_ub=rows[-count:],
        b_ub=np.zeros(count),
        A_eq=rows[:-count],
        b_eq=np.append(np.diff(views.cdfs, axis=1, prepend=0), 1),
        options={"presolve": False},
    )
    if not solution.success:
        raise RuntimeError(f"The assembly's linear program failed: {solution.message}")
    weights = solution.x[: len(net)]
    return Mixture(net[weights > 1e-9], weights[weights > 1e-9])


def settle(
    views: Views, assembled: Mixture, basis: Floats, k: int, rng: np.random.Generator
) -> Mixture:
    """Gather the net's weights into k spikes, and let them slide off it to match the views."""

    def unpack(state: Floats) -> tuple[Floats, Floats]:
        return state[k:].reshape(k, -1) @ basis, state[:k] ** 2

    def residuals(state: Floats) -> Floats:
        points, weights = unpack(state)
        return np.append(views.steps(points) @ weights - views.cdfs, 10 * (weights.sum() - 1))

    def jacobian(state: Floats) -> Floats:
        points, weights = unpack(state)
        steps = views.steps(points)
        slopes = ((steps > 0) & (steps < 1)) * weights / -views.width
        by_point = np.einsum("ubk,ud->ubkd", slopes, views.directions @ basis.T)
        body = np.dstack([2 * state[:k] * steps, by_point.reshape(*views.cdfs.shape, -1)])
        total = np.append(20 * state[:k], np.zeros(len(state) - k))
        return np.vstack([body.reshape(-1, len(state)), total])

    fits = []  # the loss is a smoothed distance, so one poor projection does not drag the rest
    starts = (k_means(assembled, k, rng) for _ in range(SETTLE_STARTS))
    for start in {frozenset(each.points.round(12).flat): each for each in starts}.values():
        state = np.append(np.sqrt(start.weights + 1e-4), start.points @ basis.T)
        fits.append(
            least_squares(
                residuals, state, jacobian, loss="soft_l1", f_scale=0.01, max_nfev=50, ftol=1e-4
            )
        )
    return Mixture(*unpack(min(fits, key=lambda fit: fit.cost).x))
