"""Usable models within a second or so: one chain that doubles its groups by splitting them."""

import math
from collections.abc import Iterator

import numpy as np
from scipy.special import logsumexp

from ...arrays import Floats, Ints, indicators, seeded
from ...encoding import Schema
from ..folds import stacking_weights
from ..network_average import NetworkAverage
from .chain import Chain, pooled
from .effort import Effort
from .model import GroupMixture, by_size

SWEEPS, POWER_STEPS = 4, 3


def growing_mixtures(
    schema: Schema, codes: Ints, held: Ints, seed: int
) -> Iterator[tuple[GroupMixture, Floats]]:
    """Mixtures of up to 2, 4, 8, … groups, each with its log-probabilities of the held-out rows.

    Each weighs all the sizes so far by those rows, so too many groups do no harm.
    """
    effort, rng = Effort.of(schema.sizes, codes.shape[1]), seeded([seed, 3])
    chain, most = Chain(schema, effort.part_of(codes, rng), 1, rng), effort.ladder()[0]
    averages, groupings, scores = [], [], np.empty((0, held.shape[1]))
    for halvings in reversed(range((most - 1).bit_length())):
        while chain.k < math.ceil(most / 2**halvings):
            _split_largest(chain)
        stacks = chain.settle(SWEEPS)[1:]  # The first is of the bare split.
        averages.append(pooled(stacks))
        groupings.append(by_size(stacks[-1]))
        scores = np.vstack([scores, NetworkAverage(schema, averages[-1]).log_evidence(held)])
        shares = stacking_weights(scores)
        mixture = GroupMixture(schema, pooled(averages, shares), groupings[shares.argmax()])
        yield mixture, logsumexp(scores, 0, shares[:, None])


def _split_largest(chain: Chain) -> None:
    """Cut the largest group across its first principal component, found by power iteration."""
    rows = np.flatnonzero(chain.labels == np.bincount(chain.labels).argmax())
    centred = indicators(chain.codes.take(rows, axis=1), chain.sizes).astype(np.float32)
    centred -= centred.mean(axis=1, keepdims=True)
    places = chain.rng.standard_normal(len(rows), np.float32)
    for _ in range(POWER_STEPS):
        places[:] = centred @ places @ centred / len(rows)
    chain.labels[rows[places > 0]] = chain.k
    chain.k += 1
