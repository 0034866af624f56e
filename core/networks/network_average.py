"""A weighted average of Bayesian networks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints, Seed, chunks, log_sum_exp, seeded
from ..encoding import Schema
from ..errors import InputError, whole_number
from .bayes_net import BayesNet
from .distribution import Distribution
from .edges import Arrows, arrows_of
from .scoring import Scorer
from .stack import Stack


@dataclass(frozen=True, eq=False, repr=False)
class NetworkAverage(Distribution):
    """P(x) = Σ weight × a network's P(x): drawn DAGs, or the forests of hidden groups.

    Examples
    --------
    >>> coin = lambda p: BayesNet.from_tables({"side": "HT"}, {}, {"side": [p, 1 - p]})
    >>> average = NetworkAverage.of([coin(0.2), coin(0.6)], weights=[1, 3])
    >>> np.exp(average.log_prob_of_codes(np.array([[0, 1]]))).round(3).tolist()
    [0.5, 0.5]
    """

    schema: Schema
    stack: Stack

    @staticmethod
    def of(networks: Sequence[BayesNet], weights: ArrayLike | None = None) -> "NetworkAverage":
        """The average of networks on the same columns and states, by default with equal weights."""
        if not networks or any(network.schema != networks[0].schema for network in networks):
            raise InputError("Give one or more networks, all with the same columns and states.")
        return NetworkAverage(networks[0].schema, Stack.of(networks, weights))

    def __repr__(self) -> str:
        columns = len(self.schema.columns)
        return f"{type(self).__name__}({columns} columns, {len(self.stack):,} networks)"

    @property
    def weights(self) -> Floats:
        """Each network's share of the average."""
        return self.stack.weights

    def network(self, index: int) -> BayesNet:
        """One of the networks, by its place among the `weights`."""
        tables = tuple(map(self.stack.table, self.stack.members[index]))
        return BayesNet(self.schema, self.stack.parent_nodes(index), tables)

    def best_network(self) -> BayesNet:
        """The network of greatest weight."""
        return self.network(int(self.weights.argmax()))

    def arrows(self) -> Arrows:
        graphs = map(self.stack.parent_nodes, range(len(self.stack)))
        return arrows_of(zip(graphs, self.weights, strict=True), len(self.schema.columns))

    def networks_for(self, rows: int, rng: np.random.Generator) -> Stack:
        return self.stack

    def _most_completions(self, blank: np.ndarray) -> float:
        """Scoring looks up a shared family once, while messages pass in every network."""
        sharing = self.stack.members.size / len(self.stack.families)
        return sharing * super()._most_completions(blank)

    def log_prob_of_codes(self, codes: Ints) -> Floats:
        score, totals = Scorer(self.stack, codes.shape[1]), np.empty(codes.shape[1])
        for rows in chunks(len(totals), len(self.stack)):
            totals[rows] = log_sum_exp(score(codes[:, rows]) + self.stack.log_weights[:, None], 0)
        return np.minimum(totals, 0)

    def sample_codes(self, count: int, seed: Seed) -> Ints:
        rng, codes = seeded(seed), self._zero_codes(whole_number("count", count))
        networks = self.stack.draw_networks(codes.shape[1], rng)
        self.stack.draw_nodes(networks, codes, np.ones(codes.shape, dtype=bool), rng)
        return codes
