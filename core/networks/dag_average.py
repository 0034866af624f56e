"""The model that sampling DAGs gives."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Seed, seeded
from ..errors import whole_number
from .bayes_net import BayesNet
from .edges import Arrows
from .network_average import NetworkAverage
from .tables import AddAlpha

# Chains dispute an edge when its probabilities in two of them are further apart than this.
DISPUTE = 0.5


def disputes(chain_arrows: Floats) -> np.ndarray:
    """The pairs u < v on whose edge the chains differ, from (chains, parent, child)."""
    return np.triu(np.ptp(chain_arrows + chain_arrows.swapaxes(1, 2), axis=0)) > DISPUTE


@dataclass(frozen=True, eq=False, repr=False)
class DagAverage(NetworkAverage):
    """The average of DAGs drawn by independent chains, each DAG with its predictive tables.

    Attributes
    ----------
    tables, eta
        The prior that the structures were scored with, and the rate at which they were drawn.
    chains_agree, disputed_edges, edge_error
        Whether the chains came to the same edges; the pairs on which they did not; and the largest
        standard error of an edge's probability.

    Examples
    --------
    >>> from hedgerow.core import Dags, generate_network, learn_network
    >>> dags = learn_network(generate_network("chain", 9, strength=0.9).sample(2000), Dags())
    >>> dags.chains_agree, len(dags.best_network().edges), len(dags.sample_networks(3))
    (True, 8, 3)
    """

    chain_arrows: Floats  # (chains, parent, child)
    forced_shares: Floats  # how often each arrow is forced, among the draws that hold it
    best: BayesNet
    pair_information: Floats
    tables: AddAlpha
    eta: float
    tuning = None  # Nothing is cross-validated.

    def __repr__(self) -> str:
        chains, disputed = len(self.chain_arrows), len(self.disputed_edges)
        verdict = f"that dispute {disputed:,} of the edges" if disputed else "that agree"
        return (
            f"DagAverage({len(self.schema.columns)} columns, {len(self.stack):,} DAGs from "
            f"{f'{chains} chains {verdict}' if chains > 1 else 'one chain'})"
        )

    @property
    def disputed_edges(self) -> list[tuple[object, object]]:
        names = self.schema.columns
        return [(names[u], names[v]) for u, v in np.argwhere(disputes(self.chain_arrows))]

    @property
    def chains_agree(self) -> bool:
        return not self.disputed_edges

    @property
    def edge_error(self) -> float:
        chains = len(self.chain_arrows)
        spread = (self.chain_arrows + self.chain_arrows.swapaxes(1, 2)).std(axis=0).max()
        return float(spread / np.sqrt(chains - 1)) if chains > 1 else np.nan

    def arrows(self) -> Arrows:
        present = self.chain_arrows.mean(axis=0).clip(0, 1)
        return Arrows(present, present * self.forced_shares)

    def information(self) -> Floats:
        return self.pair_information

    def best_network(self) -> BayesNet:
        """The DAG of greatest weight that the chains met, with its predictive tables."""
        return self.best

    def sample_networks(self, count: int, seed: Seed = 0) -> list[BayesNet]:
        """`count` of the drawn DAGs, picked at random, as `BayesNet`s."""
        picks = seeded(seed).integers(len(self.stack), size=whole_number("count", count))
        return list(map(self.network, picks))

    def structure_probability(self, network: BayesNet) -> float:
        """The share of the drawn DAGs that have a network's graph."""
        wanted = {child: set(parents) for child, parents in network.parents.items()}
        names = self.schema.columns
        graphs = map(self.stack.parent_nodes, range(len(self.stack)))
        same = [
            wanted == {names[v]: {names[u] for u in us} for v, us in enumerate(graph)}
            for graph in graphs
        ]
        return float(self.weights @ same)
