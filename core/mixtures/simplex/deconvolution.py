"""Any distribution on a slice: the likelihood's weights on a net, stopped by cross-validation."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ...arrays import Floats, Ints, chunks
from ..mixture import Mixture
from .corpus import Corpus
from .second_moments import Slice

DOCUMENT_CELLS = (200, 900, 1800)  # by dimension
NET_CELLS = (150, 600, 1200)
LETTER_CELLS = (16, 60, 150)
SAMPLE = 20_000
ROUNDS = (2, 2, 3)
MAX_STEPS = 128
GAIN = 8.0  # nats: a smaller one may only mend errors in the slice itself
FLOOR = 0.05  # of a word's overall mass


@dataclass(frozen=True, eq=False)
class Pooled:
    """Documents of like length and projection as one cell, and words that move alike as one.

    After this, no cost depends on the number of documents or of words.
    """

    halves: Floats  # cells × 2: how many documents from each half of the corpus
    projections: Floats  # of each cell
    counts: Floats  # of some documents from every cell
    averager: sparse.csc_array  # cells × those documents
    centre: Floats
    axes: Floats

    def kernel(self, net: Mixture) -> np.ndarray:
        """P(cell | point) / P(cell), which is the mean of that ratio over the cell's documents."""
        points = np.maximum(self.centre + net.points @ self.axes, FLOOR * self.centre)
        logs = np.log(points / points.sum(axis=1, keepdims=True) / self.centre, dtype=np.float32).T
        kernel = np.zeros((len(self.halves), len(points)), np.float32)
        for rows in chunks(len(self.counts), len(points)):
            block = self.counts[rows] @ logs
            block -= block.max(axis=1, keepdims=True)
            np.exp(np.maximum(block, -30, out=block), out=block)
            block /= (block @ net.weights.astype(np.float32))[:, None]
            kernel += self.averager[:, rows] @ block
        return kernel


def cells(points: Floats, count: int) -> tuple[Ints, float]:
    """Each point's cell, and the cells' side, in a grid of which about `count` cells are in use."""
    shifted = points - points.min(axis=0)
    sample = shifted[:: 1 + len(points) // SAMPLE]
    extent = max(float(shifted.max()), 1e-9)

    def keys(rows: Floats, side: float) -> Floats:
        return np.floor(rows / side) @ (extent // side + 2) ** np.arange(rows.shape[1])

    coarse, fine = extent, extent / 10_000
    for _ in range(7):
        side = np.sqrt(coarse * fine)
        coarse, fine = (
            (coarse, side) if len(np.unique(keys(sample, side))) > count else (side, fine)
        )
    return np.unique(keys(shifted, coarse), return_inverse=True)[1], coarse


def _adder(labels: Ints, weights: Floats) -> sparse.csr_array:
    """The matrix that adds up rows, with weights, by their labels."""
    return sparse.csr_array((weights, (labels.astype(np.int32), np.arange(len(labels), dtype="i"))))


def _averager(labels: Ints, weights: Floats) -> sparse.csr_array:
    return _adder(labels, weights / np.bincount(labels, weights)[labels])


def pool(corpus: Corpus, space: Slice, rng: np.random.Generator) -> Pooled:
    projections = space.project(corpus)
    # A longer document's projection is sharper, so lengths count as one more coordinate.
    blur = np.round(2 * np.log2(corpus.lengths)) / np.sqrt(np.median(corpus.lengths)) / 4
    varied = 1 + (np.ptp(blur) > 0)
    labels, _ = cells(
        np.column_stack([projections, blur]), varied * DOCUMENT_CELLS[space.dimension - 1]
    )
    # The halves share no cell, or each would have seen the other's documents.
    keys, labels = np.unique(2 * labels + rng.integers(2, size=len(corpus)), return_inverse=True)
    chosen = rng.random(len(corpus)) * len(corpus) < SAMPLE
    chosen[np.unique(labels, return_index=True)[1]] = True
    sample = corpus.take(np.flatnonzero(chosen))

    used = space.centre > 0
    movements = np.arcsinh(space.axes / np.where(used, space.centre, 1)).T
    groups, _ = cells(movements, LETTER_CELLS[space.dimension - 1])
    merger = _adder(groups, used.astype(float))
    merger = merger[merger @ space.centre > 0].T
    return Pooled(
        halves=np.eye(2)[keys % 2] * np.bincount(labels, corpus.repeats)[:, None],
        projections=_averager(labels, corpus.repeats) @ projections,
        counts=(sample.counts @ merger).astype(np.float32).toarray(),
        averager=_averager(labels[chosen], sample.repeats).astype(np.float32).tocsc(),
        centre=space.centre @ merger,
        axes=space.axes @ merger,
    )


def deconvolve(corpus: Corpus, space: Slice, rng: np.random.Generator) -> Mixture:
    """The mixture in the slice's coordinates. Each round lays a finer net where the weight went."""
    pooled = pool(corpus, space, rng)
    sizes = pooled.halves.sum(axis=1)
    cloud = Mixture(pooled.projections, sizes)
    side = cells(cloud.points, NET_CELLS[space.dimension - 1])[1]
    for _ in range(ROUNDS[space.dimension - 1]):
        net, side = _refine(cloud, side, rng)
        kernel = pooled.kernel(net)
        weights = _climb(kernel, pooled.halves, net.weights)
        # A document's projection is unbiased, so each point moves to the mean of those it explains.
        shares = (sizes / (kernel @ weights)).astype(np.float32)
        moved = kernel.T @ (pooled.projections * shares[:, None]).astype(np.float32)
        masses = kernel.T @ shares
        cloud = Mixture(moved / masses[:, None], weights * masses)
    kept = cloud.weights > 1e-3 / len(cloud.weights)
    return Mixture(cloud.points[kept], cloud.weights[kept])


def _refine(cloud: Mixture, side: float, rng: np.random.Generator) -> tuple[Mixture, float]:
    """Spread each point over its cell, and gather the result in a grid of its own."""
    dimension = cloud.points.shape[1]
    sources = cloud.weights.cumsum().searchsorted((np.arange(SAMPLE) + 0.5) / SAMPLE)
    draws = cloud.points[sources] + side * (rng.random((SAMPLE, dimension)) - 0.5)
    labels, side = cells(draws, NET_CELLS[dimension - 1])
    return Mixture(_averager(labels, np.ones(SAMPLE)) @ draws, np.bincount(labels) / SAMPLE), side


def _climb(kernel: Floats, halves: Floats, start: Floats) -> Floats:
    """EM on the weights, for as long as each half of the corpus predicts the other better.

    Run to the end, it would turn any smooth shape into spikes.
    """
    targets = np.array([*halves.T, halves.sum(axis=1)], np.float32)
    targets /= np.maximum(targets.sum(axis=1, keepdims=True), 1)
    weights = np.array([start] * 3, np.float32)
    best, best_score, best_step = start, -np.inf, 0
    for step in range(MAX_STEPS + 1):
        # Three products with a vector take half as long as one with so thin a matrix.
        fitted = np.matvec(kernel, weights)
        if step.bit_count() <= 1:
            score = np.sum(halves.T[::-1] * np.log(fitted[:2], dtype=float))
            if score > best_score + GAIN:
                best, best_score, best_step = weights[2], score, step
            elif step >= 4 * best_step + 4:
                break
        weights = np.maximum(weights * np.matvec(kernel.T, targets / fitted), 1e-12)
    return best
