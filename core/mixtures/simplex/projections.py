"""Step 4: along each direction of a net, a document becomes coin tosses."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import binom

from ...arrays import Floats
from ..bernstein import frequencies
from ..coins import learn_coins
from ..coins.spikes import prony
from ..mixture import Mixture
from .corpus import Corpus
from .second_moments import Slice

MAX_TOSSES = 15
ENOUGH_DOCUMENTS = 1000
REACH = 2.0  # standard deviations of a word's reading


@dataclass(frozen=True, eq=False)
class Projection:
    """The mixture seen along a direction: z is a coin of bias `offset + gain × direction @ z`.

    `histogram` is the frequency of each number of heads, and `coins` what was learned from it.
    """

    direction: Floats
    offset: float
    gain: float
    histogram: Floats
    coins: Mixture

    @property
    def positions(self) -> Mixture:
        """The learned distribution of direction @ z."""
        return Mixture((self.coins.points - self.offset) / self.gain, self.coins.weights)


def direction_net(dimension: int) -> Floats:
    """Unit vectors, well spread over half the sphere."""
    if dimension == 1:
        return np.ones((1, 1))
    if dimension == 2:
        angles = np.pi * np.arange(8) / 8
        return np.column_stack([np.cos(angles), np.sin(angles)])
    lattice = np.indices((5,) * dimension).reshape(dimension, -1).T[: 5**dimension // 2] - 2
    candidates = lattice / np.linalg.norm(lattice, axis=1, keepdims=True)
    net = np.eye(dimension)
    while len(net) < 8 * dimension:
        net = np.vstack([net, candidates[np.abs(candidates @ net.T).max(axis=1).argmin()]])
    return net


def usable_tosses(corpus: Corpus, wanted: int) -> int:
    """`wanted`, or fewer if too few documents are that long."""
    enough = min(ENOUGH_DOCUMENTS, len(corpus) // 4) + 1
    return int(min(wanted, max(np.partition(corpus.lengths, -enough)[-enough], 2)))


def expected_histogram(corpus: Corpus, biases: Floats, tosses: int) -> Floats:
    """The frequencies of heads if `tosses` of each document's words were tossed as coins.

    Word i comes up heads with chance `biases[i]`. This is the exact average over those tosses
    and over the choice of positions, so it adds no noise. Shorter documents are left out.
    """
    corpus = corpus.take(np.flatnonzero(corpus.lengths >= tosses))
    orders = np.arange(tosses + 1)
    signs = 2 * biases - 1
    power_sums = (corpus.counts @ -np.vander(-signs, tosses + 1, increasing=True)).T.copy()
    # Newton's identities give the sums over all sets of j positions of the product of signs.
    products = np.ones_like(power_sums)
    moments, sets = np.ones(tosses + 1), np.ones(len(corpus))
    for j in orders[1:]:
        products[j] = np.einsum("id,id->d", products[j - 1 :: -1], power_sums[1 : j + 1]) / j
        sets *= (corpus.lengths - (j - 1)) / j
        moments[j] = products[j] / sets @ corpus.repeats / corpus.repeats.sum()
    return np.maximum(_bernstein_in_signs(tosses) @ moments, 0)


@cache
def _bernstein_in_signs(tosses: int) -> Floats:
    """Row h is the chance of h heads, as a polynomial in 2 × bias − 1."""
    heads = range(tosses + 1)
    rows = [binom(tosses, h) * np.poly([-1] * h + [1] * (tosses - h)) for h in heads]
    return np.array(rows) / 2**tosses


def word_biases(space: Slice, direction: Floats) -> Floats:
    """Each word's chance of heads: its reading along the direction, mapped to [0, 1]."""
    values = space.readings @ direction
    # A few extreme words would squeeze every bias towards 1/2. Capped, the map is still linear
    # on the simplex, along a slightly different direction.
    reach = min(np.abs(values).max(), REACH * np.sqrt(space.centre @ values**2))
    return (1 + np.clip(values / reach, -1, 1)) / 2


def exact_coins(histogram: Floats) -> Mixture | None:
    """The k coins with just this histogram of 2k − 1 tosses, if noise has left any."""
    coins = prony(histogram)
    if coins and np.abs(frequencies(coins, len(histogram) - 1) - histogram).max() < 1e-12:
        return coins
    return None


def learn_projection(
    corpus: Corpus, space: Slice, direction: Floats, tosses: int, k: int | None
) -> Projection:
    """Learn k coins, or any mixture of coins, along about this direction."""
    biases = word_biases(space, direction)
    histogram = expected_histogram(corpus, biases, tosses)
    coins = exact_coins(histogram) if k and tosses == 2 * k - 1 else None
    if coins is None:
        # Where many mixtures fit alike, the last digit would otherwise choose among them.
        counts = histogram.round(12) * min(corpus.repeats.sum(), 1e12)
        coins = learn_coins(np.arange(tosses + 1), tosses, counts, "spikes" if k else "npmle", k)
    slope = space.axes @ biases
    gain = float(np.linalg.norm(slope))
    return Projection(slope / gain, float(space.centre @ biases), gain, histogram, coins)
