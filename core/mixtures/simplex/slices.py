"""Learn any distribution on a low-dimensional slice of the simplex."""

import numpy as np

from ...arrays import Seed, seeded
from ...errors import check_choice, whole_number
from .corpus import CountsLike, as_corpus, letter_names
from .deconvolution import deconvolve
from .fits import METHODS, REDUCTIONS, SimplexFit, heaviest_first, noise_notes
from .second_moments import find_slice
from .starts import k_means
from .tomography import tomography

MAX_DIMENSION = 3
MAX_CELLS = 20_000_000  # points × letters
SHORT = 8  # letters


def learn_slice(
    counts: CountsLike,
    dimension: int = 2,
    method: str = "auto",
    reduction: str = "isotropic",
    seed: Seed = 0,
) -> SimplexFit:
    """Learn a mixture of any shape on a slice of 1 to 3 dimensions, as weights on many points.

    A segment has dimension 1, and a ring 2. "auto" weighs a net of points by likelihood; the
    other arguments are as in `learn_topics`. The longer the documents, the finer the detail.
    """
    check_choice("method", method, METHODS)
    check_choice("reduction", reduction, REDUCTIONS)
    dimension = whole_number("dimension", dimension, 1, MAX_DIMENSION)
    corpus, names, rng = as_corpus(counts), letter_names(counts), seeded(seed)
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
    # Each point becomes a row of all the letters, so a large alphabet affords fewer of them.
    if len(inside.weights) > (most := MAX_CELLS // corpus.letters):
        inside = k_means(inside, most, rng)
    if (longest := int(corpus.lengths.max())) < SHORT:
        notes.append(
            f"Documents of {longest} letters show only the first {longest} moments, which many "
            "shapes share. A shape takes documents of some tens of letters."
        )
    points, weights = heaviest_first(inside)
    return SimplexFit(space.lift(points), weights, tuple(notes), space, steps, letters=names)
