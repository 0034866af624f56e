"""The talk's tree sampler, one edge at a time, with the determinants behind each choice."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, seeded
from .trees import TreeSpace

RULED_OUT = -1e30  # as good as −∞, and finite


@dataclass(frozen=True, eq=False)
class EdgeChoice:
    """P(parent → child | edges so far) = exp(log_after − log_before): a ratio of determinants."""

    child: int
    parent: int
    probabilities: Floats  # of every node as the parent
    log_before: float  # ln of the share of all weight on trees with the earlier edges
    log_after: float  # and with this one too


def edge_by_edge(space: TreeSpace, log_weights: Floats, seed: int = 0) -> list[EdgeChoice]:
    """Draw one exact tree by giving each node in turn a parent, with earlier edges held fixed."""
    rng = seeded(seed)
    weights, total = log_weights.copy(), space.log_partition(log_weights)
    choices, before = [], 0.0
    for child in range(1, space.size):
        others = np.delete(np.arange(space.size), child)
        probabilities = np.zeros(space.size)
        probabilities[others] = space.marginals(weights)[space.edges[others, child]]
        parent = int(rng.choice(space.size, p=probabilities / probabilities.sum()))
        weights[space.edges[others[others != parent], child]] = RULED_OUT
        after = float(space.log_partition(weights) - total)
        choices.append(EdgeChoice(child, parent, probabilities, before, after))
        before = after
    return choices
