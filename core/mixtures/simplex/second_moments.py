"""Step 2: find the slice that holds the mixture, from 2-snapshots."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, eigsh

from ...arrays import Floats
from ...errors import InputError
from .corpus import Corpus
from .isotropy import Isotropy

ROUNDING = 1e-11


@dataclass(frozen=True, eq=False)
class Slice:
    """The points `centre + z @ axes`. Word i reads as `readings[i]`, whose mean under one is z.

    `variances` are the mixture's along the axes, largest first. Sampling noise alone gives
    variances up to `noise`.
    """

    centre: Floats
    axes: Floats
    readings: Floats
    variances: Floats
    noise: float

    @property
    def dimension(self) -> int:
        return len(self.axes)

    @property
    def rank(self) -> int:
        """How many axes stand above the noise."""
        return int((self.variances > self.noise).sum())

    def leading(self, dimension: int) -> "Slice":
        kept = slice(dimension)
        return replace(
            self,
            axes=self.axes[kept],
            readings=self.readings[:, kept],
            variances=self.variances[kept],
        )

    def coordinates(self, points: Floats) -> Floats:
        return points @ self.readings

    def project(self, corpus: Corpus) -> Floats:
        """Each document's own coordinates: those of its word frequencies."""
        return corpus.counts @ self.readings / corpus.lengths[:, None]

    def lift(self, coordinates: Floats) -> Floats:
        """Step 6: the points of the simplex nearest, in L1, to these points of the slice."""
        return nearest_on_simplex(self.centre + coordinates @ self.axes)


def nearest_on_simplex(points: Floats) -> Floats:
    """For rows that sum to one, a nearest distribution in L1.

    Any distribution is at least twice the negative mass away, and this one is exactly that far.

    >>> nearest_on_simplex(np.array([[-0.25, 0.25, 1.0]]))
    array([[0. , 0.2, 0.8]])
    """
    positive = np.maximum(points, 0)
    positive /= positive.sum(axis=1, keepdims=True)
    return positive


class SecondMoments:
    """The mixture's covariance E[x xᵀ] − E[x] E[x]ᵀ, as an operator on functions of the words.

    It counts pairs of distinct positions in a document, which are independent given x. A document
    weighs as much as it is long.
    """

    def __init__(self, corpus: Corpus) -> None:
        partners = corpus.lengths - 1
        if not partners.any():
            raise InputError(
                "Every document has a single word, not counting any that were left out, and that "
                "shows only the mixture's mean. Give longer documents: "
                "3 words for independent topics, 2k − 1 for any k topics."
            )
        weights = corpus.repeats * (partners > 0) / np.maximum(partners, 1)
        pairs = corpus.lengths * partners
        total = weights @ pairs
        self.counts, self.transposed = corpus.counts, corpus.transposed
        self.weights = weights / total
        self.self_pairs = self.transposed @ self.weights
        self.mean = self.transposed @ (self.weights * partners)
        # The standard error of entry (i, j) is about this × √(mean[i] × mean[j]).
        self.error = float(np.sqrt(self.weights**2 / corpus.repeats @ pairs))

    def apply(self, function: Floats) -> Floats:
        pairs = self.transposed @ (self.weights * (self.counts @ function))
        return pairs - self.self_pairs * function - self.mean * (self.mean @ function)

    def matrix(self) -> Floats:
        pairs = self.transposed @ sparse.diags_array(self.weights) @ self.counts
        return pairs.toarray() - np.diag(self.self_pairs) - np.outer(self.mean, self.mean)


def find_slice(corpus: Corpus, position: Isotropy, dimension: int) -> Slice:
    """The top eigenvectors of the covariance in `position`: up to `dimension`, with variance."""
    moments, scales = SecondMoments(corpus), position.scales
    # Wigner's semicircle ends at 2σ√n, and its last eigenvalue strays by n^(−2/3) of that.
    # Pairs from one document are not independent, which moves the end out by some percent.
    spread = float(np.sum((moments.mean * scales**2) ** 2))
    edge = 2 * moments.error * np.sqrt(spread)
    noise = max(edge * (1.1 + 1.5 * max(spread, 1) ** (-2 / 3)), ROUNDING)
    variances, vectors = _top_eigenvectors(moments, scales, dimension, min(noise, 0.1) / 20)
    order = np.argsort(-variances)[: min(dimension, int((variances > ROUNDING).sum()))]
    variances, vectors = variances[order], vectors[:, order]
    vectors *= np.sign(vectors[np.abs(vectors).argmax(axis=0), np.arange(len(order))])
    readings = vectors * scales[:, None]
    readings -= moments.mean @ readings
    # Regressing every word on the readings brings the dropped words back.
    axes = np.reshape([moments.apply(column) for column in readings.T], readings.T.shape)
    return Slice(moments.mean, axes / variances[:, None], readings, variances, noise)


def _top_eigenvectors(
    moments: SecondMoments, scales: Floats, count: int, tolerance: float
) -> tuple[Floats, Floats]:
    words, basis = len(scales), 2 * count + 8
    if words <= 2 * basis:
        return np.linalg.eigh(moments.matrix() * np.outer(scales, scales))
    # Adding the identity makes ARPACK's relative tolerance an absolute one.
    shifted = LinearOperator(
        (words, words), lambda v: scales * moments.apply(scales * v) + v, dtype=float
    )
    values, vectors = eigsh(shifted, count, which="LA", ncv=basis, tol=tolerance, rng=0)
    return values - 1, vectors
