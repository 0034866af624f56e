"""Sums over sets of nodes, as bit masks, for the recursion in `dag_space`."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats, Ints


@dataclass(frozen=True)
class Level:
    """All sets S of one size, with a term for each non-empty T ⊆ S."""

    sets: Ints
    members: Ints  # (size, sets)
    subsets: Ints  # (1 + terms a set, sets), the empty set first
    signs: Floats  # (terms a set,)
    factors: csr_array  # (terms a set × sets, values): the values whose logs add up to a term


def level_of(size: int, count: int) -> Level:
    bits = 1 << np.arange(size)
    members = np.array(list(combinations(range(size), count)))
    sets = bits[members].sum(axis=1)
    chosen = np.arange(1, 1 << count)[:, None] >> np.arange(count) & 1
    rests = sets - chosen @ bits[members].T
    # Each term has the A_v(S∖T) of its sinks, and Z(S∖T).
    owners = np.pad(members, [(0, 0), (0, 1)], constant_values=size)
    used = np.pad(chosen, [(0, 0), (0, 1)], constant_values=1).repeat(len(sets), axis=0) > 0
    cells = ((owners << size) + rests[..., None]).reshape(used.shape)[used]
    starts = np.append(0, used.sum(axis=1).cumsum())
    shape = (len(used), size + 1 << size)
    factors = csr_array((np.ones(len(cells)), cells, starts), shape=shape)
    subsets = np.pad(sets - rests, [(1, 0), (0, 0)])
    return Level(sets, members.T, subsets, chosen.sum(axis=1) % 2 * 2.0 - 1, factors)


def spread(values: Floats, combine: np.ufunc) -> None:
    """Replace each (i, set, j) of a contiguous array by the combination over the set's subsets."""
    for bit in range(values.shape[1].bit_length() - 1):
        halves = values.reshape(-1, 2, values.shape[2] << bit)
        combine(halves[:, 0], halves[:, 1], out=halves[:, 1])


def over_subsets(start: Floats, items: Floats, combine: np.ufunc) -> Floats:
    """`start` combined with each subset of the items, along a new first axis."""
    result = np.empty((1 << len(items), *start.shape))
    result[0] = start
    for bit, item in enumerate(items):
        combine(result[: 1 << bit], item, out=result[1 << bit : 2 << bit])
    return result
