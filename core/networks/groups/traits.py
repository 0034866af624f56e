"""What sets each group apart from the rest."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
from scipy.special import rel_entr

from ...arrays import Floats
from ...encoding import Schema
from ..inference.posterior import states_of
from ..inference.propagation import forest_answers
from ..stack import Stack

# A state that is not this much likelier inside a group than outside it is no trait.
LEAST_EXCESS = 0.1


class Trait(NamedTuple):
    group: int  # counted from 1
    column: Hashable
    state: Hashable
    inside: float
    outside: float


def find_traits(schema: Schema, grouping: Stack, count: int) -> list[Trait]:
    """States are ranked by what holding one says of being in the group: a mutual information."""
    column, state = states_of(schema.sizes, np.arange(len(schema.sizes)))
    marginals, found = group_marginals(grouping), []
    overall = grouping.weights @ marginals
    for group, (share, inside) in enumerate(zip(grouping.weights, marginals, strict=True)):
        if share >= 1:
            break
        outside = ((overall - share * inside) / (1 - share)).clip(0, 1)
        telling = share * _surprise(inside, overall) + (1 - share) * _surprise(outside, overall)
        ranked = (-telling).argsort()
        ranked = ranked[(inside > outside + LEAST_EXCESS)[ranked]]
        first_of_columns = np.sort(np.unique(column[ranked], return_index=True)[1])
        for at in ranked[first_of_columns[:count]]:
            name, value = schema.columns[column[at]], schema.states[column[at]][state[at]]
            found.append(Trait(group + 1, name, value, inside[at], outside[at]))
    return found


def group_marginals(grouping: Stack) -> Floats:
    """(groups, all states)."""
    all_blank, columns = grouping.sizes[:, None], np.arange(len(grouping.sizes))
    answers = forest_answers(grouping, all_blank, columns)
    return np.vstack([answer.beliefs[..., 0] for answer in answers]).clip(0, 1)


def _surprise(chance: Floats, usual: Floats) -> Floats:
    """The KL divergence between two coins."""
    return rel_entr(chance, usual) + rel_entr(1 - chance, (1 - usual).clip(np.finfo(float).tiny))
