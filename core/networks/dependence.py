"""Which of a network's edges the rows give no reason for."""

import numpy as np
from scipy.special import chdtrc, xlogy

from ..arrays import Ints
from .bayes_net import BayesNet
from .pairs import pair_counts

LEVEL = 0.05


def unsupported_edges(network: BayesNet, codes: Ints) -> list[tuple[int, int]]:
    """The edges whose ends pass a G-test of independence.

    A learner picks the strongest of all pairs of columns, so the level is shared among them all.
    """
    sizes, edges = network.schema.sizes, []
    level = LEVEL / max(len(sizes) * (len(sizes) - 1) // 2, 1)
    for u, v in network.edges:
        seen = pair_counts(codes[[u, v]], sizes[[u, v]])[: sizes[u], sizes[u] :].astype(float)
        seen = seen[np.ix_(seen.any(axis=1), seen.any(axis=0))]
        due = np.outer(seen.sum(axis=1), seen.sum(axis=0)) / seen.sum()
        freedom = (seen.shape[0] - 1) * (seen.shape[1] - 1)
        if not freedom or chdtrc(freedom, max(2 * xlogy(seen, seen / due).sum(), 0)) > level:
            edges.append((u, v))
    return edges
