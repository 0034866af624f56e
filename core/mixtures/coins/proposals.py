"""The models that `auto` weighs, where their fits start, and how likely each is a priori."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, product

import numpy as np

from ...arrays import Floats
from ..mixture import Mixture
from .laplace import Part
from .shapes import (
    BETA,
    HEADS,
    INTERVAL,
    MIDDLES,
    NORMAL,
    SPIKE,
    SYMMETRIC_BETA,
    TAILS,
    TRIANGULAR,
    UNIFORM,
    WIDTHS,
    Kernel,
    fields,
)
from .spikes import cluster

MAX_SPIKES = 8
# Shapes from left to right, each starting on one cluster of the data.
ROWS = dict.fromkeys(
    [
        *(
            row
            for k in (1, 2)
            for row in product(
                [SPIKE, BETA, NORMAL, INTERVAL, TRIANGULAR, SYMMETRIC_BETA], repeat=k
            )
        ),
        *(row for shape in (BETA, INTERVAL) for row in product([SPIKE, shape], repeat=3)),
        *product([SPIKE, BETA], repeat=4),
        *((shape,) * 3 for shape in (NORMAL, TRIANGULAR, SYMMETRIC_BETA)),
        *((shape,) * 4 for shape in (NORMAL, INTERVAL)),
        *((SPIKE,) * k for k in range(4, MAX_SPIKES + 1)),
        (NORMAL,) * 5,
    ]
)
# A wide background, and the shape of one, two or three narrow parts on top of it.
SPIKES_ON = [(UNIFORM, SPIKE), (BETA, SPIKE), (INTERVAL, SPIKE)]
LAYERS = {
    1: [*SPIKES_ON, (UNIFORM, NORMAL), (UNIFORM, INTERVAL), (NORMAL, NORMAL), (INTERVAL, INTERVAL)],
    2: [*SPIKES_ON, (UNIFORM, NORMAL), (UNIFORM, INTERVAL)],
    3: SPIKES_ON[:2],
}


def log_prior(model: Sequence[Part]) -> float:
    """Fewer parts are likelier, and above all fewer kinds of part."""
    kinds = Counter(part.shape for part in model)
    # Equal shapes can swap places, which multiplies a mode. Modes that overlap count for less.
    swaps = sum(math.lgamma(count + 1) for count in kinds.values()) / 2
    return sum(shape.log_prior - 3.3 for shape in kinds) - len(model) + swaps


def propose(pilot: Mixture, kernel: Kernel, counts: Floats) -> Iterator[list[Part]]:
    """About 130 models, started from the NPMLE `pilot` and from a smooth fit."""
    clusters = _clusters(pilot, kernel, counts / counts.sum())
    for row in ROWS:
        yield [Part(shape, *start) for shape, start in zip(row, clusters[len(row)], strict=True)]
    for shape in *fields(), UNIFORM:
        yield [Part(shape, 1)]

    spikes = pilot
    for k in range(min(len(pilot.points), MAX_SPIKES), 1, -1):
        spikes = cluster(spikes, k)
        yield [Part(SPIKE, *start) for start in zip(spikes.weights, spikes.points, strict=True)]

    for k, layers in LAYERS.items():
        for tops, (below, above) in product(combinations(clusters[max(3, k + 1)], k), layers):
            narrow = (Part(above, weight / 2, *place) for weight, *place in tops)
            yield [Part(below, 0.5, *clusters[1][0][1:]), *narrow]

    tails = Part(TAILS, pilot.weights[pilot.points < 0.02].sum())
    heads = Part(HEADS, pilot.weights[pilot.points > 0.98].sum())
    for ends in [tails], [heads], [tails, heads]:
        if all(end.weight > 0.02 for end in ends):
            for shape, k in [*product([SPIKE], range(4)), *product([BETA], (1, 2))]:
                starts = clusters[k + len(ends)][ends[0] is tails :][:k]
                yield [*ends, *(Part(shape, *start) for start in starts)]


def _clusters(pilot: Mixture, kernel: Kernel, shares: Floats) -> dict[int, list[list[float]]]:
    """For each k, the weight, mean and spread of k clusters of biases, by k-means."""
    smooth = WIDTHS.copy()
    for _ in range(100):
        smooth *= kernel.cells @ (shares / (smooth @ kernel.cells))
    both = Mixture(np.append(pilot.points, MIDDLES), np.append(pilot.weights, smooth + 1e-12))
    clusters, coarse = {}, both
    for k in range(MAX_SPIKES, 0, -1):
        coarse = cluster(coarse, k)
        means = coarse.points
        for _ in range(3):
            label = np.searchsorted((means[1:] + means[:-1]) / 2, both.points)
            weights = np.bincount(label, both.weights, k) + 1e-15
            means = np.sort(np.bincount(label, both.weights * both.points, k) / weights)
        variances = (
            np.bincount(label, both.weights * (both.points - means[label]) ** 2, k) / weights
        )
        clusters[k] = np.transpose([weights, means, np.sqrt(variances).clip(0.02)]).tolist()
    return clusters
