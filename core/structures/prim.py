"""Prim's maximum spanning tree of a complete graph."""

import numpy as np

from ..arrays import Floats, Ints


def prim(weights: Floats) -> tuple[Ints, Ints]:
    """For symmetric weights (n, n): the order in which nodes join from node 0, and their parents.

    SciPy's and networkx's versions sort all n² edges, and give no order.
    """
    size = len(weights)
    order = np.zeros(size, dtype=np.intp)
    joined = np.zeros(size)  # −∞ once a node is in the tree
    strongest = np.full(size, -np.inf)
    node = 0
    for step in range(1, size):
        joined[node] = -np.inf
        np.maximum(strongest, weights[node], out=strongest)
        order[step] = node = int((strongest + joined).argmax())
    rank = order.argsort()
    return order, np.where(rank < rank[:, None], weights, -np.inf).argmax(axis=1)
