"""Known mixtures on the simplex, and documents drawn from them."""

from itertools import combinations_with_replacement
from math import comb

import numpy as np
from scipy import sparse
from scipy.special import gammaln, xlogy

from ...arrays import Floats, Seed, seeded
from ...errors import InputError, check_choice, whole_number
from ..bernstein import check_coins
from ..mixture import Mixture
from .corpus import Corpus
from .inputs import MAX_WORDS

TOPIC_KINDS = ("flat", "heavy-headed", "collinear", "rare")
SLICE_SHAPES = {"segment": 1, "ring": 2, "blobs": 2, "cloud": 2}  # with their dimensions
HEAD_WORDS, HEAD_MASS = 5, 0.6
RARE_WEIGHT = 0.02
MAX_CELLS = 200_000_000
MAX_EXACT_DOCUMENTS = 200_000


def random_topics(k: int, letters: int, kind: str = "flat", seed: Seed = 0) -> Mixture:
    """k topics, uniform on the simplex and of equal weight, unless `kind` says otherwise.

    Parameters
    ----------
    k
        The number of topics.
    letters
        The size of the vocabulary, at least 10.
    kind
        "flat"; "heavy-headed": five words carry 60% of every topic; "collinear": the topics are
        evenly spaced on a segment; or "rare": the last topic has weight 2%.
    seed
        For the random draws.

    Returns
    -------
    Mixture
        Its points are k × words.

    Examples
    --------
    >>> random_topics(3, letters=50, kind="rare").weights
    array([0.49, 0.49, 0.02])
    """
    check_choice("kind", kind, TOPIC_KINDS)
    letters = whole_number("letters", letters, 2 * HEAD_WORDS, MAX_WORDS)
    k = whole_number("k", k, 1, MAX_CELLS // letters)
    rng, weights = seeded(seed), np.ones(k)
    if kind == "collinear":
        return on_segment(Mixture(np.linspace(0, 1, k), weights), letters, rng)
    points = rng.dirichlet(np.ones(letters), k)
    if kind == "heavy-headed":
        tail = points[:, HEAD_WORDS:]
        tail *= (1 - HEAD_MASS) / tail.sum(axis=1, keepdims=True)
        points[:, :HEAD_WORDS] = HEAD_MASS / HEAD_WORDS
    if kind == "rare" and k > 1:
        weights[-1] = (k - 1) * RARE_WEIGHT / (1 - RARE_WEIGHT)
    return Mixture(points, weights)


def on_segment(coins: Mixture, letters: int, seed: Seed = 0) -> Mixture:
    """Lay a mixture of coins between two random topics: bias p becomes (1 − p) a + p b.

    Parameters
    ----------
    coins
        A mixture of biases from 0 to 1.
    letters
        The size of the vocabulary.
    seed
        For the two topics, a and b.

    Returns
    -------
    Mixture
        A topic for each coin, with the coin's weight.

    Examples
    --------
    >>> a, middle, b = on_segment(Mixture([0, 0.5, 1], [1, 1, 1]), letters=20).points
    >>> bool(np.allclose(middle, (a + b) / 2))
    True
    """
    check_coins(coins)
    letters = whole_number("letters", letters, 2, MAX_WORDS)
    shares = np.column_stack([1 - coins.points, coins.points])
    return Mixture(shares @ _corners(2, letters, seeded(seed)), coins.weights)


def random_slice(shape: str, letters: int, seed: Seed = 0, points: int = 300) -> Mixture:
    """A mixture of some shape, on a line or plane between random topics.

    Parameters
    ----------
    shape
        "segment", "ring", three "blobs" or a Dirichlet "cloud".
    letters
        The size of the vocabulary, at least 3.
    seed
        For the random draws.
    points
        How many points stand for the shape.

    Returns
    -------
    Mixture
        Equal weights on points × words.

    Examples
    --------
    >>> random_slice("ring", letters=20).points.shape
    (300, 20)
    """
    check_choice("shape", shape, SLICE_SHAPES)
    letters = whole_number("letters", letters, 3, MAX_WORDS)
    points = whole_number("points", points, 1, MAX_CELLS // letters)
    rng, steps = seeded(seed), (np.arange(points) + 0.5) / points
    if shape == "segment":
        return on_segment(Mixture(steps, np.ones(points)), letters, rng)
    if shape == "ring":
        shares = (1 + 0.95 * np.cos(2 * np.pi * (steps[:, None] + np.arange(3) / 3))) / 3
    else:
        centres = 8 + 52 * np.eye(3) if shape == "blobs" else np.full((3, 3), 2.0)
        shares = rng.gamma(centres[np.arange(points) % 3])
        shares /= shares.sum(axis=1, keepdims=True)
    return Mixture(shares @ _corners(3, letters, rng), np.ones(points))


def sample_documents(
    mixture: Mixture, documents: int, length: int | Floats, seed: Seed = 0
) -> sparse.csr_array:
    """Documents that each draw one point of the mixture, and then all their words from it.

    Parameters
    ----------
    mixture
        Of topics: each point is a row of words' probabilities.
    documents
        How many to draw.
    length
        Words in a document: one number, or one for each document.
    seed
        For the random draws.

    Returns
    -------
    csr_array
        Sparse counts, documents × words.

    Examples
    --------
    >>> sample_documents(Mixture([[1.0, 0.0]], [1]), documents=2, length=3).toarray()
    array([[3, 0],
           [3, 0]], dtype=int32)
    """
    topics = _distributions(mixture)
    documents = whole_number("documents", documents, 1, MAX_CELLS)
    if np.shape(length) not in ((), (documents,)):
        raise InputError(f"Give one length, or one for each of the {documents:,} documents.")
    for value in np.unique(length).tolist():
        whole_number("length", value, 0, MAX_CELLS)
    lengths = np.broadcast_to(length, documents).astype(np.int64)
    if lengths.sum() > MAX_CELLS:
        raise InputError(f"That is {lengths.sum():,} words. Draw at most {MAX_CELLS:,}.")
    rng = seeded(seed)
    sources = rng.choice(len(topics), documents, p=mixture.weights)
    order = np.argsort(sources, kind="stable")
    # A point's tokens are exchangeable: draw their totals, shuffle, and deal them out.
    tokens = []
    for topic, total in zip(topics, np.bincount(sources, lengths, len(topics)), strict=True):
        totals = rng.multinomial(int(total), topic)
        tokens.append(rng.permutation(np.arange(len(topic), dtype=np.int32).repeat(totals)))
    starts = np.concatenate([[0], lengths[order].cumsum()]).astype(np.int32)
    counts = sparse.csr_array(
        (np.ones(starts[-1], np.int32), np.concatenate(tokens), starts),
        shape=(documents, topics.shape[1]),
    )
    counts.sum_duplicates()
    return counts[np.argsort(order)]


def exact_documents(mixture: Mixture, length: int) -> Corpus:
    """Every document of a length, repeated in proportion to its chance: exact moments."""
    topics, length = _distributions(mixture), whole_number("length", length, 1, 100)
    words = topics.shape[1]
    if words > 100 or comb(words + length - 1, length) > MAX_EXACT_DOCUMENTS:
        raise InputError("There are too many possible documents. Use fewer words.")
    documents = combinations_with_replacement(range(words), length)
    counts = np.array([np.bincount(each, minlength=words) for each in documents], dtype=float)
    orderings = gammaln(length + 1) - gammaln(counts + 1).sum(axis=1)
    chances = mixture.weights @ np.exp([orderings + xlogy(counts, x).sum(axis=1) for x in topics])
    # So many repeats that sampling noise is below rounding error.
    return Corpus(sparse.csr_array(counts[chances > 0]), chances[chances > 0] * 1e24)


def _corners(count: int, words: int, rng: np.random.Generator) -> Floats:
    """Topics far apart, so that what lies between them has room."""
    return rng.dirichlet(np.full(words, 0.3), count)


def _distributions(mixture: Mixture) -> Floats:
    points = mixture.points
    if points.ndim != 2 or points.min() < 0 or np.abs(points.sum(axis=1) - 1).max() > 1e-4:
        raise InputError("Each point must be a row of words' probabilities that sums to 1.")
    return points / points.sum(axis=1, keepdims=True)
