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
REPEATS = 3  # of the best fit, after which a better one is unlikely
CLUSTERED_DOCUMENTS = 3000
FIRST_STEPS, FINAL_STEPS = 60, 100
FEW_DOCUMENTS = 2000
PILOT_DOCUMENTS = 3000
PILOT_PAIRS = 2000  # for each word: enough to bring the noise down to about 0.05
CLEAR = 1.5  # times the noise
# Shares of the variance along an axis that the fitted topics account for.
EXPLAINED, UNEXPLAINED = 0.9, 0.35


def pilot_slice(
    corpus: Corpus, place: Callable[[Corpus], Isotropy], dimension: int, rng: np.random.Generator
) -> tuple[Corpus, Slice]:
    """The slice from a sample of the documents if that shows every axis clearly, else from all."""
    pairs = max(float(np.mean(corpus.lengths * (corpus.lengths - 1))), 1)
    size = max(PILOT_DOCUMENTS, 300 * dimension, int(PILOT_PAIRS * corpus.vocabulary_size / pairs))
    if 2 * size < len(corpus) and corpus.repeats.max() == 1:
        pilot = corpus.sample(size, rng)
        if np.mean(pilot.lengths >= 3) > 0.5:
            space = find_slice(pilot, place(pilot), dimension)
            if (space.variances > 2 * space.noise).sum() == dimension:
                return pilot, space
    return corpus, find_slice(corpus, place(corpus), dimension)


def likeliest_topics(
    corpus: Corpus, pilot: Corpus, space: Slice, k: int, rng: np.random.Generator
) -> tuple[Polished, Slice]:
    """k topics that span as many dimensions as `space`, or fewer, and the axes that they use."""
    fit = best_start(corpus, pilot, space, k, STARTS, FIRST_STEPS, rng)
    if not fit.converged:
        fit = polish(corpus, fit, space.dimension, FINAL_STEPS)
    if space.dimension > 1 and _faint(space) and _explained(fit, space) < UNEXPLAINED:
        # Axes near the noise were flukes, and the freedom to follow them only fits noise.
        kept = max(min(space.rank, space.dimension - 1), 1)
        return likeliest_topics(corpus, pilot, space.leading(kept), k, rng)
    return fit, space


def best_start(
    corpus: Corpus,
    pilot: Corpus,
    space: Slice,
    k: int,
    starts: int,
    steps: int,
    rng: np.random.Generator,
) -> Polished:
    """The likeliest of some starts, each polished for at most `steps`.

    With many documents, the first is enough if its topics account for the second moments.
    """
    # Noise inflates the variances, so even the true topics leave some unexplained.
    enough = -1 if _faint(space) else EXPLAINED - space.noise / space.variances[-1] / 2
    fits = []
    for start in _starts(pilot, space, k, starts, rng):
        points = np.maximum(space.lift(start.points), corpus.masses / 20)
        lifted = Mixture(points, start.weights + 1e-3 / k)
        fits.append(polish(corpus, lifted, space.dimension, steps))
        best = max(fits, key=lambda fit: fit.log_likelihood)
        repeated = sum(fit.log_likelihood > best.log_likelihood - 1 for fit in fits) >= REPEATS
        if repeated or (len(corpus) > FEW_DOCUMENTS and _explained(best, space) >= enough):
            break
    return best


def _faint(space: Slice) -> bool:
    return bool(space.variances[-1] < CLEAR * space.noise)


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
