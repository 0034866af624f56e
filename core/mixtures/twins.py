"""Two mixtures of k coins that 2k − 2 tosses cannot tell apart, and 2k − 1 can.

This is the lower bound of Rabani, Schulman and Swamy (2014), in its simplest form.
"""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..errors import whole_number
from .mixture import Mixture

MAX_COINS = 50
MAX_TOSSES = 200
ERROR = 0.05


@dataclass(frozen=True, eq=False)
class TwinTest:
    """What K tosses of each coin reveal about which twin the coins came from.

    With fewer than `necessary` coins, every test names the wrong twin more than 5% of the time.
    With `sufficient` coins the likelihood-ratio test does not. Both are infinite when K < 2k − 1.
    """

    first: Floats
    second: Floats
    difference: Floats
    necessary: float
    sufficient: float


def twins(k: int) -> tuple[Mixture, Mixture]:
    """Two mixtures of k coins that 2k − 2 tosses of each coin cannot tell apart.

    They put binomial weights C(2k − 1, i) on the even and on the odd points i / (2k − 1). Their
    difference is a finite difference of order 2k − 1, which is zero on every polynomial of lower
    degree.

    Parameters
    ----------
    k
        Coins in each mixture, from 1 to 50.

    Returns
    -------
    tuple of Mixture
        The twins, at Wasserstein distance 1 / (2k − 1).

    Examples
    --------
    >>> first, second = twins(2)
    >>> first.points * 3, first.weights
    (array([0., 2.]), array([0.25, 0.75]))

    References
    ----------
    Rabani, Schulman and Swamy (2014), Learning mixtures of arbitrary distributions over large
    discrete domains.
    """
    order = 2 * whole_number("k", k, 1, MAX_COINS) - 1
    points = np.arange(order + 1) / order
    weights = np.array([math.comb(order, i) for i in range(order + 1)], dtype=float)
    return Mixture(points[::2], weights[::2]), Mixture(points[1::2], weights[1::2])


def tell_twins(k: int, tosses: int) -> TwinTest:
    """The twins' frequencies of heads, and the number of coins needed to tell them apart.

    Parameters
    ----------
    k
        Coins in each twin, from 1 to 50.
    tosses
        Tosses of each coin, up to 200.

    Returns
    -------
    TwinTest
        Each twin's chance of 0, 1, … heads, their `difference`, and the numbers of coins that are
        `necessary` and `sufficient` to name the right twin 95% of the time.

    Examples
    --------
    >>> tell_twins(2, tosses=2).difference
    array([0., 0., 0.])
    >>> test = tell_twins(2, tosses=3)
    >>> test.necessary, test.sufficient
    (26.0, 72.0)

    References
    ----------
    Rabani, Schulman and Swamy (2014), Learning mixtures of arbitrary distributions over large
    discrete domains.
    """
    order = 2 * whole_number("k", k, 1, MAX_COINS) - 1
    tosses = whole_number("tosses", tosses, 0, MAX_TOSSES)
    # In integers, since the difference shrinks like exp(−2k) and would be lost to rounding.
    heads = np.arange(tosses + 1).astype(object)
    coins = np.arange(order + 1).astype(object)[:, None]
    choose = np.frompyfunc(math.comb, 2, 1)
    ways = choose(order, coins) * coins**heads * (order - coins) ** (tosses - heads)
    even, odd = (ways[parity::2].sum(axis=0) * choose(tosses, heads) for parity in (0, 1))
    total = even.sum()
    first, second, difference = ((part / total).astype(float) for part in (even, odd, even - odd))
    return TwinTest(first, second, difference, *_coins_needed(first, second, difference))


def _coins_needed(first: Floats, second: Floats, difference: Floats) -> tuple[float, float]:
    """With affinity A = Σ √(pq), the least error on N coins is in [(1 − √(1 − A²ᴺ))/2, Aᴺ/2]."""
    differ = difference != 0
    if not differ.any():
        return math.inf, math.inf
    hellinger = ((difference[differ] / (np.sqrt(first) + np.sqrt(second))[differ]) ** 2).sum() / 2
    if hellinger >= 1:
        return 1.0, 1.0
    rate = -math.log1p(-hellinger)
    necessary = -math.log(4 * ERROR * (1 - ERROR)) / (2 * rate)
    return float(math.ceil(necessary)), float(math.ceil(-math.log(2 * ERROR) / rate))
