"""The default learner of k topics: the reduction, a start inside the slice, then a polish."""

from collections.abc import Callable, Iterator

import numpy as np

from ..mixture import Mixture
from .corpus import Corpus
from .isotropy import Isotropy
from .polish import Polished, polish
from .second_moments import Slice, find_slice
from .starts import cluster_start, line_start, tensor_start

STARTS = 10
CLUSTERED_DOCUMENTS = 3000
FEW_DOCUMENTS = 2000
PILOT_DOCUMENTS = 3000
PILOT_PAIRS = 2000  # for each letter: enough to bring the noise down to about 0.05
CLEAR = 1.5  # times the noise
# Shares of the variance along an axis that the fitted topics account for.
EXPLAINED, UNEXPLAINED = 0.9, 0.35


def pilot_slice(
    corpus: Corpus, place: Callable[[Corpus], Isotropy], dimension: int, rng: np.random.Generator
) -> tuple[Corpus, Slice]:
    """The slice from a sample of the documents if that shows every axis clearly, else from all."""
    pairs = max(float(np.mean(corpus.lengths * (corpus.lengths - 1))), 1)
    size = max(PILOT_DOCUMENTS, 300 * dimension, int(PILOT_PAIRS * corpus.letters / pairs))
    if 2 * size < len(corpus) and corpus.repeats.max() == 1:
        pilot = corpus.sample(size, rng)
        if np.mean(pilot.lengths >= 3) > 0.5:
            space = find_slice(pilot, place(pilot), dimension)
            if (space.variances > 2 * space.noise).sum() == dimension:
                return pilot, space
    return corpus, find_slice(corpus, place(corpus), dimension)


def likeliest_topics(
    corpus: Corpus,
    pilot: Corpus,
    space: Slice,
    k: int,
    rng: np.random.Generator,
    starts: int = STARTS,
) -> tuple[Polished, Slice]:
    """k topics that span as many dimensions as `space`, or fewer, and the axes that they use.

    With many documents, one start is enough if its topics account for the second moments.
    Otherwise the likeliest of several is kept.
    """
    fits = []
    for start in _starts(pilot, space, k, starts, rng):
        points = np.maximum(space.lift(start.points), corpus.masses / 20)
        fits.append(polish(corpus, Mixture(points, start.weights + 1e-3 / k), space.dimension))
        best = max(fits, key=lambda fit: fit.log_likelihood)
        explained = _explained(best, space)
        faint = space.variances[-1] < CLEAR * space.noise
        if faint and explained < UNEXPLAINED and space.dimension > 1:
            # The last axis was a fluke, and the freedom to follow it only fits noise.
            return likeliest_topics(corpus, pilot, space.leading(-1), k, rng, starts)
        if (
            len(corpus) > FEW_DOCUMENTS
            and explained > EXPLAINED - space.noise / space.variances[-1] / 2
        ):
            break
    return best, space


def _starts(
    pilot: Corpus, space: Slice, k: int, count: int, rng: np.random.Generator
) -> Iterator[Mixture]:
    if space.dimension == k - 1 and pilot.lengths.max() >= 3:
        yield tensor_start(pilot, space, rng)
    elif space.dimension == 1 and (on_line := line_start(pilot, space, k)):
        yield on_line
    for _ in range(count - 1):
        yield cluster_start(pilot.sample(CLUSTERED_DOCUMENTS, rng), space, k, rng)


def _explained(fit: Polished, space: Slice) -> float:
    """The least share of the slice's variance, over its directions, that lies between topics."""
    whitened = space.coordinates(fit.points) / np.sqrt(space.variances)
    return np.linalg.eigvalsh(whitened.T * fit.tokens @ whitened)[0] / fit.tokens.sum()
