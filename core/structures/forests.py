"""All rooted forests: the spanning trees of the nodes and one virtual root."""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints
from ..errors import InputError
from .cuts import cuts_of, is_symmetric
from .prim import prim
from .space import RULED_OUT, Families, Space
from .trees import MAX_NODES, TreeSpace

# With a power of 1, the luckiest of the n²/2 pairs of a wide table would pass for a finding.
EDGE_COST_POWER = 1.5


@dataclass(frozen=True)
class Forests:
    """Every graph in which a column has at most one parent, so unrelated columns stay apart.

    On n columns, each edge multiplies a forest's prior by n^−1.5. Forests are rooted, so a tree of
    m columns counts m times. A column of one state gets no edge.

    Examples
    --------
    >>> Forests().over("abcde").count()
    1296

    References
    ----------
    Meilă and Jaakkola (2006), "Tractable Bayesian learning of tree belief networks".
    """

    def over(self, nodes: Sequence[Hashable]) -> "ForestSpace":
        if len(nodes) > MAX_NODES:
            raise InputError(
                f"Forests take at most {MAX_NODES:,} columns, not {len(nodes):,}. Leave some out."
            )
        return ForestSpace(len(nodes))


def edge_cost(size: int) -> float:
    """The nats that an edge must gain, among `size` columns, to be as likely as its absence."""
    return EDGE_COST_POWER * math.log(size)


class ForestSpace(Space):
    """Each node has n families in a row: no parent, and then each other node.

    Where an edge gains the same either way round, as with balanced tables, the sums need no
    elimination and the best forest is Prim's, so that thousands of nodes take seconds.
    """

    def __init__(self, size: int) -> None:
        self.size, self._trees = size, TreeSpace(size + 1)
        rooted = self._trees.families
        self.families = Families(rooted.children[1:] - 1, rooted.parents[1:] - 1)

    @cached_property
    def log_prior(self) -> Floats:
        return -edge_cost(self.size) * self.families.indegrees.astype(float)

    def keep_apart(self, nodes: Ints) -> None:
        """Allow no edge at these nodes, and give the others the prior that they have alone."""
        children, parents = self.families.children, self.families.parents[:, 0]
        barred = np.isin(children, nodes) | np.isin(parents, nodes)
        cost = edge_cost(max(self.size - len(nodes), 1))
        self.log_prior = np.where(barred, RULED_OUT, -cost) * self.families.indegrees

    @property
    def _free(self) -> int:
        """How many nodes may be joined."""
        return int((self.log_prior > RULED_OUT).reshape(self.size, -1).sum(axis=1).max())

    def log_prior_total(self) -> float:
        return (self._free - 1) * math.log1p(self._free * math.exp(-edge_cost(self._free)))

    def count(self) -> int:
        return (self._free + 1) ** (self._free - 1)

    def log_partition(self, log_weights: Floats) -> Floats:
        gains = self._gains(log_weights)
        alone = log_weights[..., :: self.size].sum(axis=-1)
        if (matrix := self._undirected(gains)) is None:
            return self._trees.log_partition(gains) + alone
        return cuts_of(matrix, self._trees.edges).log_partition() + alone

    def marginals(self, log_weights: Floats) -> Floats:
        gains = self._gains(log_weights)
        if (matrix := self._undirected(gains)) is None:
            return self._trees.marginals(gains)[..., 1:]
        return cuts_of(matrix, self._trees.edges).marginals()[1:]

    def sample(self, log_weights: Floats, count: int, rng: np.random.Generator) -> Ints:
        return self._trees.sample(self._gains(log_weights), count, rng)[..., 1:] - 1

    def best(self, log_weights: Floats) -> Ints:
        gains = self._gains(log_weights)
        if (matrix := self._undirected(gains)) is None:
            return self._trees.best(gains)[..., 1:] - 1
        return self._trees.edges[prim(matrix)[1], np.arange(self.size + 1)][1:] - 1

    def log_expectation(self, log_weights: Floats) -> Callable[[Floats], Floats]:
        score = self._trees.log_expectation(self._gains(log_weights))
        return lambda factors: score(np.vstack([np.ones_like(factors[:1]), factors]))

    def _gains(self, log_weights: Floats) -> Floats:
        """The trees' weights: 0 for the virtual root, then each family's gain over no parent."""
        batch = log_weights.shape[:-1]
        by_child = log_weights.reshape(*batch, self.size, self.size)
        gains = (by_child - by_child[..., :1]).reshape(log_weights.shape)
        return np.concatenate([np.zeros((*batch, 1)), gains], axis=-1)

    def _undirected(self, gains: Floats) -> Floats | None:
        """One set of gains as a matrix, if it is symmetric."""
        if gains.ndim == 1 and is_symmetric(matrix := gains[self._trees.edges]):
            return matrix
        return None
