"""Groups to find, whose truth is known."""

import numpy as np

from ...arrays import Floats, Ints, Seed, pick, seeded
from ...errors import InputError, whole_number
from ..bayes_net import BayesNet
from ..generators import generate_network
from ..stack import Stack
from .model import GroupMixture, memberships_in

# Sizes fall evenly, from the largest group's to this share of it.
SMALLEST_GROUP = 0.5


def generate_groups(
    k: int = 3,
    variables: int = 12,
    states: int = 3,
    separation: float = 0.5,
    strength: float = 0.6,
    seed: int = 0,
) -> GroupMixture:
    """k groups, each with a random tree of its own and a favourite state in every column.

    Parameters
    ----------
    k
        The number of groups.
    variables, states, strength
        As for `generate_network`, which makes each group's tree.
    separation
        The probability that a cell takes its group's favourite state, whatever its parent is. At
        0 the groups differ only in which columns go together.
    seed
        The same seed gives the same groups.

    Returns
    -------
    GroupMixture
        The truth, to `sample` from and to compare with.

    Examples
    --------
    >>> generate_groups(k=2).shares.round(2).tolist()
    [0.67, 0.33]
    """
    k, rng = whole_number("k", k, 1, 128), seeded(whole_number("seed", seed))
    if not 0 <= separation < 1:
        raise InputError(f"separation must be at least 0 and below 1, not {separation!r}.")
    networks = []
    for own_seed in rng.integers(2**32, size=k).tolist():
        tree = generate_network("random tree", variables, states, strength, own_seed)
        tables = tuple(_leaning(table, separation, rng) for table in tree.tables)
        networks.append(BayesNet(tree.schema, tree.parent_nodes, tables))
    grouping = Stack.of(networks, np.linspace(1, SMALLEST_GROUP, k))
    return GroupMixture(networks[0].schema, grouping, grouping)


def _leaning(table: Floats, separation: float, rng: np.random.Generator) -> Floats:
    states = table.shape[-1]
    return (1 - separation) * table + separation * np.eye(states)[rng.integers(states)]


def labelled_codes(truth: GroupMixture, count: int, seed: Seed) -> tuple[Ints, Ints]:
    """Rows, and the group that each truly came from, counted from 0."""
    rng = seeded(seed)
    codes = truth.sample_codes(count, rng)
    # Given the row, its group is distributed as its memberships are.
    return codes, pick(memberships_in(truth.grouping, codes), rng)
