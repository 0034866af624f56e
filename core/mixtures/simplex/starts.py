"""Where to start the likelihood polish: guesses at k spikes, made inside the slice."""

import numpy as np
from scipy.special import binom

from ...arrays import Floats
from ..mixture import Mixture
from .corpus import Corpus
from .projections import MAX_TOSSES, exact_coins, expected_histogram, usable_tosses, word_biases
from .second_moments import Slice

POWER_STEPS = 25
CLUSTER_STEPS = 12


def third_moments(corpus: Corpus, features: Floats) -> Floats:
    """E[φ ⊗ φ ⊗ φ] for φ = x @ features, from triples of distinct positions in a document."""
    triples = (corpus.lengths - 1) * (corpus.lengths - 2)
    weights = corpus.repeats * (triples > 0) / np.maximum(triples, 1)
    weights /= weights @ (corpus.lengths * triples)
    sums = corpus.counts @ features
    weighted = sums * weights[:, None]
    # Inclusion and exclusion of the triples that use a position twice, or three times.
    twice = _sum_of_products(features, features, corpus.transposed @ weighted)
    thrice = _sum_of_products(features, features, features * (corpus.transposed @ weights)[:, None])
    repeated = twice + twice.transpose(0, 2, 1) + twice.transpose(2, 1, 0) - 2 * thrice
    return _sum_of_products(sums, sums, weighted) - repeated


def _sum_of_products(first: Floats, second: Floats, third: Floats) -> Floats:
    rows = second.T.copy()
    return np.array([rows * column @ third for column in first.T.copy()])


def tensor_start(corpus: Corpus, space: Slice, rng: np.random.Generator) -> Mixture:
    """The dimension + 1 spikes with the mixture's third moments (Anandkumar et al. 2014).

    Once whitened, independent topics are the orthogonal eigenvectors of that tensor, with
    eigenvalues 1/√weight, so a rare topic stands out the most.
    """
    deviations = np.sqrt(space.variances)
    features = np.column_stack([np.ones(corpus.vocabulary_size), space.readings / deviations])
    tensor = third_moments(corpus, features)
    vectors = rng.standard_normal(tensor.shape[:2])
    for _ in range(POWER_STEPS):
        images = np.einsum("ijt,jt->it", tensor @ vectors, vectors)
        left, _, right = np.linalg.svd(images)
        previous, vectors = vectors, left @ right
        if np.abs(vectors - previous).max() < 1e-3:
            break
    values = np.maximum((images * vectors).sum(axis=0), 1)
    spikes = Mixture((vectors[1:] * values).T, values**-2)
    triples = corpus.repeats @ binom(corpus.lengths, 3)
    spikes = _towards_even(spikes, 1 / (triples * space.variances[-1] ** 3))
    return Mixture(spikes.points * deviations, spikes.weights)


def _towards_even(spikes: Mixture, variance: float) -> Mixture:
    """Make the weights equal if they differ only by noise, and match the first two moments.

    Only third moments tell the weights of close topics, and faintly: `variance` is that of a
    weight's relative error. The polish moves them back as far as the documents insist.
    """
    k = len(spikes.weights)
    surplus = k * spikes.weights - 1
    weights = spikes.weights if surplus @ surplus > 2 * k * variance else np.full(k, 1 / k)
    centred = spikes.points - weights @ spikes.points
    left, _, right = np.linalg.svd(centred * np.sqrt(weights)[:, None], full_matrices=False)
    return Mixture(left @ right / np.sqrt(weights)[:, None], weights)


def line_start(corpus: Corpus, space: Slice, k: int) -> Mixture | None:
    """The k spikes on a line with the mixture's first 2k − 1 moments, if there are any."""
    tosses = 2 * k - 1
    if tosses > MAX_TOSSES or usable_tosses(corpus, tosses) < tosses:
        return None
    biases = word_biases(space, np.ones(1))
    coins = exact_coins(expected_histogram(corpus, biases, tosses))
    if coins is None or coins.weights.min() < 0.01:
        return None
    positions = (coins.points - space.centre @ biases) / (space.axes @ biases)
    return Mixture(positions[:, None], coins.weights)


def cluster_start(corpus: Corpus, space: Slice, k: int, rng: np.random.Generator) -> Mixture:
    """k-means on the documents' own projections, drawn in by as much as noise spread them out."""
    clusters = k_means(Mixture(space.project(corpus), corpus.repeats * corpus.lengths), k, rng)
    spread = np.maximum(clusters.weights @ clusters.points**2, space.variances)
    return Mixture(clusters.points * np.sqrt(space.variances / spread), clusters.weights)


def k_means(cloud: Mixture, k: int, rng: np.random.Generator) -> Mixture:
    """Weighted Lloyd steps from greedy k-means++ seeds. A centre left over gets no weight."""
    points, weights = cloud.points, cloud.weights
    norms = (points**2).sum(axis=1)

    def squared_distances(centres: Floats) -> Floats:
        return np.maximum(norms - 2 * centres @ points.T + (centres**2).sum(axis=1)[:, None], 0)

    centres, nearest = np.zeros((k, points.shape[1])), np.full(len(points), 4 * norms.max())
    for index in range(k):
        chances = weights * (nearest + 1e-100)
        candidates = points[rng.choice(len(points), 4, p=chances / chances.sum())]
        outcomes = np.minimum(nearest, squared_distances(candidates))
        best = (outcomes @ weights).argmin()
        centres[index], nearest = candidates[best], outcomes[best]
    labels = np.full(len(points), -1)
    for _ in range(CLUSTER_STEPS):
        before, labels = labels, (points @ (2 * centres.T) - (centres**2).sum(axis=1)).argmax(1)
        if (labels == before).all():
            break
        masses = np.bincount(labels, weights, k).astype(float)
        sums = np.column_stack([np.bincount(labels, weights * axis, k) for axis in points.T])
        np.divide(sums, masses[:, None], out=centres, where=masses[:, None] > 0)
    return Mixture(centres, masses)
