"""Ratios of Tutte's determinant at LAPACK's speed, for many small changes to one set of weights.

The Laplacian cancels because a node's strong edges swamp its cluster's weak way out. Two changes
that keep the determinant remove that. Scale each child's weights by the visits of a walk to the
root, so that as much flows out of any set of nodes as into it. Then order the nodes as Prim's
algorithm does, and replace column i by the sum of the columns from i on. Entry [v, i] becomes the
flow that v sends across the cut before node i: a sum of terms of one sign, none above the cut's
strongest edge. Divided by that edge, the matrix is well conditioned whatever the weights' range.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from .elimination import eliminate, log_visits
from .prim import prim

# Terms this many nats below a cut's strongest edge are dropped: subnormal numbers are slow.
NEGLIGIBLE = -200.0
ROUNDING = 1e-6  # of a log-weight


@dataclass(frozen=True, eq=False)
class Cuts:
    """Arrays are [u, v], nodes in Prim's order. The sum for v reaches the cut next to u on v's
    side, and is held in units of the weakest cut between u and v, so that it cannot overflow."""

    edges: Ints  # where the factor of u → v is found
    flow: Floats  # the flow of u → v, in those units
    carry: Floats  # converts the sum so far, which stopped one node further from v
    scale: Floats  # converts to units of the cut itself, with the Laplacian's sign
    log_unit: float  # what the scalings took out of ln Z

    def log_determinant(self, factors: Floats) -> Floats:
        """ln Z less `log_unit`, with each weight multiplied by its factor (F, rows)."""
        return np.linalg.slogdet(self._matrices(factors)).logabsdet

    def log_partition(self) -> Floats:
        return self.log_determinant(self._ones())[0] + self.log_unit

    def marginals(self) -> Floats:
        """Each edge's probability (F,): the derivative of ln Z, by running the sweeps backwards."""
        marginals = self._ones()
        inverse = np.pad(np.linalg.inv(self._matrices(marginals)[0]).T, (1, 0))
        slopes = np.zeros(len(self.edges))
        for u, cut, nodes in reversed(self._sweeps()):
            slopes[nodes] += inverse[cut, nodes] * self.scale[u, nodes]
            marginals[self.edges[u, nodes], 0] = slopes[nodes] * self.flow[u, nodes]
            slopes[nodes] *= self.carry[u, nodes]
        return marginals[:, 0].clip(0, 1)

    def _ones(self) -> Floats:
        return np.ones((self.edges.max() + 1, 1))

    def _sweeps(self) -> list[tuple[int, int, slice]]:
        """Each parent u in turn, with the cut next to it and the nodes beyond that cut."""
        size = len(self.edges)
        forward = [(u, u + 1, slice(u + 1, size)) for u in range(size - 1)]
        return forward + [(u, u, slice(1, u)) for u in range(size - 1, 1, -1)]

    def _matrices(self, factors: Floats) -> Floats:
        size = len(self.edges)
        matrix = np.empty((size, size, factors.shape[1]))  # [cut, v, row]
        sums = np.zeros(matrix.shape[1:])
        for u, cut, nodes in self._sweeps():
            terms = factors.take(self.edges[u, nodes], axis=0)
            terms *= self.flow[u, nodes, None]
            sums[nodes] *= self.carry[u, nodes, None]
            sums[nodes] += terms
            np.multiply(sums[nodes], self.scale[u, nodes, None], out=matrix[cut, nodes])
        return matrix[1:, 1:].transpose(2, 0, 1)


def is_symmetric(weights: Floats) -> bool:
    return bool(np.abs(weights - weights.T).max() <= ROUNDING)


def cuts_of(weights: Floats, edges: Ints) -> Cuts:
    """Prepare log-weights (n, n). Those into the root, any finite numbers, restart the walk."""
    visits = np.zeros(len(weights))  # of a walk whose every step is as likely as its reverse
    if not is_symmetric(weights):
        visits = log_visits(eliminate(weights[..., None]))[:, 0]
    flow = weights + visits
    np.fill_diagonal(flow, -np.inf)
    either_way = np.maximum(flow, flow.T)
    order, parents = prim(either_way)
    strongest = either_way[order, parents[order]]  # across the cut before each node
    size = len(weights)
    u, v = np.arange(size)[:, None], np.arange(size)
    weakest = np.minimum.accumulate(np.where(u < v, strongest, np.inf), axis=1)
    weakest = np.minimum(weakest, weakest.T)
    np.fill_diagonal(weakest, 0)
    further = np.where(u < v, u - 1, u + 1)
    before = np.where((further >= 0) & (further < size), weakest[further % size, v], -np.inf)
    own = np.append(strongest, 0)[np.where(u < v, u + 1, u)]
    in_order = np.ix_(order, order)
    return Cuts(
        edges=edges[in_order],
        flow=_share(flow[in_order] - weakest),
        carry=_share(before - weakest),
        scale=_share(weakest - own) * np.sign(v - u),
        log_unit=strongest[1:].sum() - visits.sum(),
    )


def _share(log_share: Floats) -> Floats:
    return np.where(log_share > NEGLIGIBLE, np.exp(log_share.clip(NEGLIGIBLE, 0)), 0)
