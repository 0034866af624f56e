"""Learn k topics from documents as short as 2k − 1 letters."""

import numpy as np

from ...arrays import Floats, Seed, seeded
from ...errors import InputError, check_choice, whole_number
from ..mixture import Mixture
from .corpus import Corpus, CountsLike, as_corpus, letter_names
from .fits import METHODS, REDUCTIONS, SimplexFit, heaviest_first, noise_notes
from .isotropy import isotropy
from .likelihood import best_start, likeliest_topics, pilot_slice
from .polish import log_letters, posterior, smooth
from .projections import usable_tosses
from .second_moments import find_slice
from .tomography import MAX_SPIKES, tomography

MAX_TOPICS = 100
MAX_CELLS = 5_000_000  # topics × letters
MAX_CHOSEN = 20
HELD_OUT = 0.25
PATIENCE = 2


def learn_topics(
    counts: CountsLike,
    k: int | None = None,
    method: str = "auto",
    reduction: str = "isotropic",
    seed: Seed = 0,
) -> SimplexFit:
    """Learn k topics, and their weights, from documents that each come from one of them.

    `counts` is documents × letters, dense or sparse. With no k, held-out likelihood picks one.
    Both methods first find the topics' slice: in isotropic position, or by plain PCA if
    `reduction` is "pca". Then "auto" climbs the likelihood from a start inside the slice, and
    "tomography" assembles projections as in the talk, with no EM.

    >>> fit = learn_topics([[3, 0, 0]] * 30 + [[0, 2, 1], [0, 1, 2]] * 5, k=2)
    >>> fit.points.round(1), fit.weights.round(2)
    (array([[1. , 0. , 0. ],
           [0. , 0.5, 0.5]]), array([0.75, 0.25]))
    """
    check_choice("method", method, METHODS)
    check_choice("reduction", reduction, REDUCTIONS)
    corpus, names, rng = as_corpus(counts), letter_names(counts), seeded(seed)
    most = MAX_SPIKES if method == "tomography" else MAX_TOPICS
    most = min(most, MAX_CELLS // corpus.letters)
    held_out: dict[int, float] = {}
    notes = []
    if k is None:
        k, held_out = choose_k(corpus, min(most, MAX_CHOSEN), rng)
        if k == min(most, MAX_CHOSEN):
            notes.append(f"The search for k stops at {k}. More topics may fit better.")
    k = whole_number(f"With {corpus.letters:,} letters and method {method!r}, k", k, 1, most)
    if k > corpus.repeats.sum():
        raise InputError(f"{k} topics need at least {k} documents, not {len(corpus)}. Lower k.")
    if k == 1:
        return SimplexFit(
            corpus.masses[None], np.ones(1), tuple(notes), held_out=held_out, letters=names
        )

    place, steps = REDUCTIONS[reduction], None
    if method == "auto":
        pilot, found = pilot_slice(corpus, place, k - 1, rng)
    else:
        found = find_slice(corpus, place(corpus), k - 1)
    space = found if reduction == "pca" else found.leading(max(found.rank, 1))
    if space.dimension == 0:
        mixture = Mixture(np.tile(corpus.masses, (k, 1)), np.ones(k))
    elif method == "auto":
        polished, space = likeliest_topics(corpus, pilot, space, k, rng)
        mixture = smooth(polished, corpus.masses)
    else:
        steps = tomography(corpus, space, None if reduction == "pca" else place(corpus), k, rng)
        mixture = Mixture(space.lift(steps.result.points), steps.result.weights)

    notes += noise_notes(found, space.dimension, k - 1)
    # Each dimension that the topics lose takes up to two more letters to make up for.
    needed = 2 * k - 1 if steps else 2 * (k - max(space.dimension, 1)) + 1
    if (length := usable_tosses(corpus, needed)) < needed:
        notes.append(
            f"Documents of {length} letters may fit other sets of {k} topics just as well. "
            f"Documents of {needed} letters are needed to tell them apart."
        )
    return SimplexFit(*heaviest_first(mixture), tuple(notes), space, steps, held_out, letters=names)


def choose_k(corpus: Corpus, most: int, rng: np.random.Generator) -> tuple[int, dict[int, float]]:
    """Add topics while held-out documents grow likelier by more than one standard error.

    Also returns their mean log-probability for each k tried.
    """
    if len(corpus) < 8:
        raise InputError(f"Choosing k takes at least 8 documents, not {len(corpus)}. Give k.")
    order, cut = rng.permutation(len(corpus)), int(HELD_OUT * len(corpus))
    held, training = corpus.take(np.sort(order[:cut])), corpus.take(np.sort(order[cut:]))
    position = isotropy(training)

    def scores(mixture: Mixture) -> Floats:
        # A letter not seen in training would swamp every difference between the candidates.
        logs = log_letters(np.where(training.masses > 0, mixture.points, corpus.masses))
        return posterior(held.counts, logs, mixture.weights)[1]

    chosen, best = 1, scores(Mixture(training.masses[None], np.ones(1)))
    means, asked = {1: float(best.mean())}, 0
    for k in range(2, most + 1):
        if asked < k - 1:
            asked = 2 * k
            found = find_slice(training, position, asked)
        # Rare letters can inflate the rank, so it only lengthens the search.
        if found.rank == 0 or k > chosen + PATIENCE * (3 if k <= found.rank + 1 else 1):
            break
        space = found.leading(min(found.rank, k - 1))
        polished = best_start(training, training, space, k, starts=2, steps=20, rng=rng)
        candidate = scores(smooth(polished, training.masses))
        means[k], gains = float(candidate.mean()), candidate - best
        if gains.sum() > max(gains.std() * np.sqrt(cut), 1):
            chosen, best = k, candidate
    return chosen, means
