"""Which words to show for a topic, and what to call it."""

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from ...arrays import Floats, Ints
from .corpus import Corpus

CANDIDATES = 30
# A word that always comes with those listed so far counts e³ times more; one that never does, less.
TOGETHER = 3.0
LISTED_ELSEWHERE = 0.2  # what is left of a word's score, each time that another topic lists it
PAIRED_DOCUMENTS = 50_000


def topic_names(count: int) -> list[str]:
    """Letters, as numbers would be mistaken for the labels of digits or of other classes.

    >>> topic_names(28)[:2], topic_names(28)[-3:]
    (['A', 'B'], ['Z', 'AA', 'AB'])
    """

    def spelled(number: int) -> str:
        return (spelled(number // 26 - 1) if number >= 26 else "") + chr(ord("A") + number % 26)

    return [spelled(number) for number in range(count)]


def telling(topics: Floats, masses: Floats) -> Floats:
    """p ln(p / q): what each word adds to a topic's KL divergence from the overall `masses`."""
    gain = xlogy(topics, topics / np.where(masses > 0, masses, 1))
    # Among words that tell nothing, as with a single topic, the commonest come first.
    return np.maximum(gain, 0) + 1e-9 * topics + 1e-300


def rank_words(topics: Floats, corpus: Corpus, rng: np.random.Generator) -> Ints:
    """Each topic's most telling words, in an order that reads as one subject: topics × words.

    The topics take turns to list a word. They prefer one that documents use together with the
    words that they have listed, and that no other topic has taken.
    """
    scores = np.log(telling(topics, corpus.masses))
    candidates = np.argsort(-scores, axis=1, kind="stable")[:, :CANDIDATES]
    scores = np.take_along_axis(scores, candidates, axis=1)
    words, places = np.unique(candidates, return_inverse=True)
    together = npmi(corpus.sample(PAIRED_DOCUMENTS, rng).counts[:, words])
    affinity, listings = np.zeros_like(scores), np.zeros(len(words))
    order = np.empty_like(candidates)
    for turn in range(candidates.shape[1]):
        for topic, own in enumerate(places):
            bonus = TOGETHER * affinity[topic] / max(turn, 1)
            best = (scores[topic] + bonus + np.log(LISTED_ELSEWHERE) * listings[own]).argmax()
            order[topic, turn], scores[topic, best] = candidates[topic, best], -np.inf
            affinity[topic] += together[own[best], own]
            listings[own[best]] += 1
    return order


def npmi(counts: sparse.csr_array) -> Floats:
    """Normalised pointwise mutual information of each two words' being in a document (Bouma 2009).

    It is −1 for words that never meet, 0 for independent ones, and 1 for those never apart.
    """
    present = (counts > 0).astype(float)
    joint = (present.T @ present).toarray() / counts.shape[0]
    alone = joint.diagonal()
    with np.errstate(divide="ignore", invalid="ignore"):
        values = np.log(np.outer(alone, alone)) / np.log(joint) - 1
    return np.select([joint == 0, joint == 1], [-1.0, 0.0], values)
