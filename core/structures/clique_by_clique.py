"""One exact draw of an orientation, slowed down to show each clique's choice."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, permutations

import numpy as np

from ..arrays import Floats, Seed, draw, log_sum_exp, seeded
from .space import Space

_RULED_OUT = 1e12  # nats, far beyond any real difference of weights


@dataclass(frozen=True, eq=False)
class CliqueChoice:
    """The orders of a clique that the arrows so far and the limit allow, the likeliest first."""

    orders: list[tuple[int, ...]]
    probabilities: Floats
    chosen: int
    log_weights: Floats  # of the families afterwards, with those against any arrow ruled out


def clique_by_clique(
    space: Space, cliques: Sequence[Sequence[int]], log_weights: Floats, seed: Seed = 0
) -> list[CliqueChoice]:
    """Put each clique in an order, with the share of weight of the orientations that keep it."""
    rng, families = seeded(seed), space.families
    arrows: set[tuple[int, int]] = set()
    choices = []
    for clique in cliques:
        against = {
            (u, v): _RULED_OUT * ((families.children == u) & (families.parents == v).any(axis=1))
            for u, v in permutations(clique, 2)
        }
        orders = [o for o in permutations(clique) if arrows.isdisjoint(combinations(o[::-1], 2))]
        given = {o: log_weights - sum(map(against.__getitem__, combinations(o, 2))) for o in orders}
        totals = space.log_partition(np.array(list(given.values())))
        ranked = np.argsort(-totals, kind="stable")[
            : (totals > totals.max() - _RULED_OUT / 2).sum()
        ]
        orders, totals = [orders[index] for index in ranked], totals[ranked]
        chosen = int(draw(totals, rng))
        log_weights = given[orders[chosen]]
        arrows.update(combinations(orders[chosen], 2))
        probabilities = np.exp(totals - log_sum_exp(totals))
        choices.append(CliqueChoice(orders, probabilities, chosen, log_weights))
    return choices
