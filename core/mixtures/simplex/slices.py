"""Learn any distribution on a low-dimensional slice of the simplex."""

import numpy as np

from ...arrays import Seed, seeded
from ...errors import check_choice, whole_number
from .corpus import as_corpus
from .deconvolution import deconvolve
from .fits import METHODS, REDUCTIONS, SimplexFit, heaviest_first, noise_notes
from .inputs import CountsLike, vocabulary_of
from .second_moments import find_slice
from .starts import k_means
from .tomography import tomography

MAX_DIMENSION = 3
MAX_CELLS = 20_000_000  # points × words
SHORT = 8  # words


def learn_slice(
    counts: CountsLike,
    dimension: int = 2,
    method: str = "auto",
    reduction: str = "isotropic",
    seed: Seed = 0,
) -> SimplexFit:
    """Learn a mixture of any shape on a slice of 1 to 3 dimensions, as weights on many points.

    Parameters
    ----------
    counts
        Documents, as for `learn_topics`. The longer they are, the finer the detail.
    dimension
        Of the slice: 1 for a segment, 2 for a ring, at most 3.
    method
        "auto" weighs a net of points by likelihood, and "tomography" by projections alone.
    reduction
        Find the slice in "isotropic" position, or by plain "pca".
    seed
        For the samples.

    Returns
    -------
    SimplexFit
        Weights on many points, heaviest first; the slice as `space`; and `notes`.

    Examples
    --------
    >>> from hedgerow.core import random_slice, sample_documents, transport_distance
    >>> truth = random_slice("segment", letters=10)
    >>> fit = learn_slice(sample_documents(truth, 1000, length=40), dimension=1)
    >>> transport_distance(truth, fit) < 0.1
    True

    References
    ----------
    Li, Rabani, Schulman and Swamy (2015), Learning arbitrary statistical mixtures of discrete
    distributions.
    """
    check_choice("method", method, METHODS)
    check_choice("reduction", reduction, REDUCTIONS)
    dimension = whole_number("dimension", dimension, 1, MAX_DIMENSION)
    corpus, names, rng = as_corpus(counts), vocabulary_of(counts), seeded(seed)
    position, steps = REDUCTIONS[reduction](corpus), None
    found = find_slice(corpus, position, dimension)
    space = found if reduction == "pca" else found.leading(max(found.rank, 1))
    notes = noise_notes(found, space.dimension, dimension)
    if space.dimension == 0:
        return SimplexFit(corpus.masses[None], np.ones(1), tuple(notes), space, letters=names)
    if method == "auto":
        inside = deconvolve(corpus, space, rng)
    else:
        steps = tomography(corpus, space, None if reduction == "pca" else position, None, rng)
        inside = steps.result
    # Each point becomes a row of all the words, so a large vocabulary affords fewer of them.
    if len(inside.weights) > (most := MAX_CELLS // corpus.vocabulary_size):
        inside = k_means(inside, most, rng)
    if (longest := int(corpus.lengths.max())) < SHORT:
        notes.append(
            f"Documents of {longest} words show only the first {longest} moments, which many "
            "shapes share. A shape takes documents of some tens of words."
        )
    points, weights = heaviest_first(inside)
    return SimplexFit(space.lift(points), weights, tuple(notes), space, steps, letters=names)
