"""Learn k topics from documents as short as 2k − 1 words."""

from dataclasses import replace

import numpy as np

from ...arrays import Floats, Seed, seeded
from ...errors import InputError, check_choice, whole_number
from ...words import counted
from ..mixture import Mixture
from .collapsed import collapsed_topics, mostly_rare
from .corpus import Corpus, as_corpus
from .fits import METHODS, REDUCTIONS, SimplexFit, heaviest_first, noise_notes
from .inputs import CountsLike, vocabulary_of
from .isotropy import isotropy
from .likelihood import best_start, likeliest_topics, pilot_slice
from .polish import log_words, posterior, smooth
from .projections import usable_tosses
from .second_moments import find_slice
from .tomography import MAX_SPIKES, tomography
from .top_words import rank_words

MAX_TOPICS = 100
MAX_CELLS = 5_000_000  # topics × words
MAX_CHOSEN = 20
HELD_OUT = 0.25
FEW_DOCUMENTS = 500
PATIENCE = 2
FIRST_CELLS = 80_000  # non-zero counts of a text, on which k is first sought


def learn_topics(
    counts: CountsLike,
    k: int | None = None,
    method: str = "auto",
    reduction: str = "isotropic",
    seed: Seed = 0,
) -> SimplexFit:
    """Learn k topics, and their weights, from documents that each come from one of them.

    Parameters
    ----------
    counts
        What `read_text` or `read_counts` returns, or any documents × words array or frame of
        counts, dense or sparse.
    k
        The number of topics. By default, held-out likelihood picks it.
    method
        Both methods first find the topics' slice. Then "auto" climbs the likelihood from a start
        inside it, and "tomography" assembles projections as in the talk, with no EM.
    reduction
        Find the slice in "isotropic" position, or by plain "pca".
    seed
        For the starts and samples.

    Returns
    -------
    SimplexFit
        The topics as `points`, heaviest first, with their `weights`; `top_words`, `assign`,
        `memberships` and `log_prob`; and `notes` on what the documents could not determine.

    Examples
    --------
    >>> fit = learn_topics([[3, 0, 0]] * 30 + [[0, 2, 1], [0, 1, 2]] * 5, k=2)
    >>> fit.points.round(1), fit.weights.round(2)
    (array([[1. , 0. , 0. ],
           [0. , 0.5, 0.5]]), array([0.75, 0.25]))

    References
    ----------
    Rabani, Schulman and Swamy (2014), Learning mixtures of arbitrary distributions over large
    discrete domains. Anandkumar, Ge, Hsu, Kakade and Telgarsky (2014), Tensor decompositions for
    learning latent variable models.
    """
    check_choice("method", method, METHODS)
    check_choice("reduction", reduction, REDUCTIONS)
    corpus, names, rng = as_corpus(counts), vocabulary_of(counts), seeded(seed)
    most = MAX_SPIKES if method == "tomography" else MAX_TOPICS
    most = min(most, MAX_CELLS // corpus.vocabulary_size)
    held_out: dict[int, float] = {}
    notes = []
    if k is None:
        k, held_out = choose_k(corpus, min(most, MAX_CHOSEN), rng)
        if k == min(most, MAX_CHOSEN):
            notes.append(f"The search for k stops at {k}. More topics may fit better.")
    learner = "tomography" if method == "tomography" else "likelihood"
    k = whole_number(f"By {learner}, on {counted(corpus.vocabulary_size, 'word')}, k", k, 1, most)
    if k > corpus.repeats.sum():
        raise InputError(f"{k} topics need at least {k} documents, not {len(corpus)}. Lower k.")
    if k == 1:
        fit = SimplexFit(corpus.masses[None], np.ones(1))
    else:
        fit = _k_topics(corpus, k, method, reduction, rng)
    return replace(
        fit,
        notes=(*notes, *fit.notes),
        held_out=held_out,
        letters=names,
        leading_words=rank_words(fit.points, corpus, rng) if names else None,
    )


def _k_topics(
    corpus: Corpus, k: int, method: str, reduction: str, rng: np.random.Generator
) -> SimplexFit:
    place, steps = REDUCTIONS[reduction], None
    if method == "auto":
        pilot, found = pilot_slice(corpus, place, k - 1, rng)
    else:
        found = find_slice(corpus, place(corpus), k - 1)
    space = found if reduction == "pca" else found.leading(max(found.rank, 1))
    spanned = space.dimension
    if space.dimension == 0:
        mixture = Mixture(np.tile(corpus.masses, (k, 1)), np.ones(k))
    elif method == "tomography":
        steps = tomography(corpus, space, None if reduction == "pca" else place(corpus), k, rng)
        mixture = Mixture(space.lift(steps.result.points), steps.result.weights)
    elif mostly_rare(corpus, k):
        mixture, spanned = collapsed_topics(corpus, space, k, rng), k - 1
    else:
        polished, space = likeliest_topics(corpus, pilot, space, k, rng)
        mixture, spanned = smooth(polished, corpus.masses), space.dimension

    notes = noise_notes(found, spanned, k - 1)
    # Each dimension that the topics lose takes up to two more words to make up for.
    needed = 2 * k - 1 if steps else 2 * (k - max(spanned, 1)) + 1
    if (length := usable_tosses(corpus, needed)) < needed:
        notes.append(
            f"Documents of {counted(length, 'word')} may fit other sets of {k} topics just as "
            f"well. Documents of {needed} words are needed to tell them apart."
        )
    return SimplexFit(*heaviest_first(mixture), tuple(notes), space, steps)


def choose_k(corpus: Corpus, most: int, rng: np.random.Generator) -> tuple[int, dict[int, float]]:
    """Add topics while held-out documents grow likelier by more than one standard error.

    Also returns their mean log-probability for each k tried.
    """
    if len(corpus) < 8:
        raise InputError(f"Choosing k takes at least 8 documents, not {len(corpus)}. Give k.")
    size = len(corpus) * FIRST_CELLS // corpus.counts.nnz
    if FEW_DOCUMENTS < size < len(corpus) / 2 and mostly_rare(corpus, most):
        chosen, means = choose_k(corpus.sample(size, rng), most, rng)
        # A part that takes the search to its end has shown more topics than anyone reads.
        if most in means:
            return chosen, means
    order, cut = rng.permutation(len(corpus)), int(HELD_OUT * len(corpus))
    held, training = corpus.take(np.sort(order[:cut])), corpus.take(np.sort(order[cut:]))
    position = isotropy(training)

    def scores(mixture: Mixture) -> Floats:
        # A word not seen in training would swamp every difference between the candidates.
        logs = log_words(np.where(training.masses > 0, mixture.points, corpus.masses))
        return posterior(held.counts, logs, mixture.weights)[1]

    chosen, best = 1, scores(Mixture(training.masses[None], np.ones(1)))
    means, asked = {1: float(best.mean())}, 0
    for k in range(2, most + 1):
        if asked < k - 1:
            asked = 2 * k
            found = find_slice(training, position, asked)
        # Rare words can inflate the rank, so it only lengthens the search.
        if found.rank == 0 or k > chosen + PATIENCE * (3 if k <= found.rank + 1 else 1):
            break
        space = found.leading(min(found.rank, k - 1))
        if mostly_rare(training, k):
            candidate = scores(collapsed_topics(training, space, k, rng, quick=True))
        else:
            polished = best_start(training, training, space, k, starts=2, steps=20, rng=rng)
            candidate = scores(smooth(polished, training.masses))
        means[k], gains = float(candidate.mean()), candidate - best
        if gains.sum() > max(gains.std() * np.sqrt(cut), 1):
            chosen, best = k, candidate
    return chosen, means
