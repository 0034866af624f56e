"""How often an arrow is forced. That is no product over families, so it is counted in draws."""

from functools import cache

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats
from ..structures.forests import ForestSpace
from ..structures.trees import TreeSpace
from .edges import Arrows, arrows_held
from .experts import Experts


def arrows_under(
    experts: Experts, log_weights: Floats, count: int, rng: np.random.Generator
) -> Arrows:
    """The edges are exact, and the share of each that is forced is counted in `count` draws."""
    present = experts.edges(experts.space.marginals(log_weights)).clip(0, 1)
    return Arrows(present, present * forced_shares(experts, log_weights, count, rng))


def forced_shares(
    experts: Experts, log_weights: Floats, count: int, rng: np.random.Generator
) -> Floats:
    """Among those of `count` exact draws that hold each arrow: (..., F) → (..., parent, child)."""
    space, size = experts.space, experts.space.size
    shape = (*log_weights.shape[:-1], size, size)
    if isinstance(space, ForestSpace | TreeSpace):  # With no collider, nothing is forced.
        return np.zeros(shape)
    draws = space.sample(log_weights, count, rng).reshape(-1, size)
    # The draws of a whole batch repeat each other, and each structure is looked at once.
    structures, which = np.unique(draws, axis=0, return_inverse=True)
    copies = csr_array((np.ones(len(draws)), (np.arange(len(draws)) // count, which)))
    parents_of, known = cache(space.families.parents_of), _settled(experts).__getitem__
    graphs = [tuple(map(parents_of, structure)) for structure in structures.tolist()]
    return arrows_held(graphs, copies, size, known).forced_shares.reshape(shape)


def _settled(experts: Experts) -> np.ndarray:
    """The arrows that the prior requires, and those whose reverse it forbids."""
    allowed = experts.allowed.astype(float)
    holders = experts.edges(allowed)
    return (holders == np.bincount(experts.space.families.children, allowed)) | (holders.T == 0)
