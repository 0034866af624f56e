"""Join the better parts of two DAGs.

Chains go wrong in different parts of a large graph. Any cycle among the arrows of two DAGs stays
within one strongly connected component of their union, so each component can take its families
from whichever DAG is better there, and the result is acyclic.
"""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ..arrays import Floats, Ints
from .space import NO_PARENT


def cross(parents: Ints, scores: Floats, partners: Ints) -> Ints:
    """Each chain's DAG `parents` (chains, n, most), with the parts where its partner's `scores`
    (chains, n) are higher."""
    chains, size = scores.shape
    both = np.concatenate([parents, parents[partners]], axis=-1)
    chain, child, slot = np.nonzero(both != NO_PARENT)
    ends = chain * size + both[chain, child, slot], chain * size + child
    union = coo_array((np.ones(len(chain)), ends), shape=(scores.size, scores.size))
    parts = connected_components(union, connection="strong")[1]
    better = np.bincount(parts, (scores[partners] - scores).ravel()) > 0
    return np.where(better[parts].reshape(chains, size, 1), parents[partners], parents)


def ranks_fitting(parents: Ints, ranks: Ints) -> Ints:
    """Orders close to `ranks` (chains, n) in which every node follows its `parents`."""
    chains, size = ranks.shape
    places = np.pad(ranks * size, [(0, 0), (0, 1)], constant_values=-1)
    rows = np.arange(chains)[:, None, None]
    while ((least := places[rows, parents].max(axis=-1) + 1) > places[:, :-1]).any():
        np.maximum(places[:, :-1], least, out=places[:, :-1])
    return places[:, :-1].argsort(axis=1, kind="stable").argsort(axis=1)
