"""The Bernstein basis: the chance of each number of heads, as a function of a coin's bias."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln

from ..arrays import Floats, chunks
from ..errors import InputError, whole_number
from .mixture import Mixture

BLOCK_CELLS = 1 << 18


def log_binomial(heads: ArrayLike, tosses: ArrayLike, biases: ArrayLike) -> Floats:
    """ln P(heads in tosses | bias), of shape (rows, biases); −inf where it cannot happen.

    `tosses` is one number, or one for each row of `heads`. The caller checks the ranges.
    """
    heads = np.atleast_1d(np.asarray(heads, dtype=float))
    tails = np.asarray(tosses, dtype=float) - heads
    biases = np.atleast_1d(np.asarray(biases, dtype=float))
    log_choose = gammaln(heads + tails + 1) - gammaln(heads + 1) - gammaln(tails + 1)
    never, always = biases == 0, biases == 1
    inside = np.where(never | always, 0.5, biases)
    logs = np.array([heads, tails, log_choose]).T @ np.array(
        [np.log(inside), np.log1p(-inside), np.ones_like(inside)]
    )
    logs[:, never] = np.where(heads == 0, 0.0, -np.inf)[:, None]
    logs[:, always] = np.where(tails == 0, 0.0, -np.inf)[:, None]
    return logs


def log_bernstein(tosses: int, biases: ArrayLike) -> Floats:
    """The logarithm of `bernstein`, which does not underflow."""
    return log_binomial(np.arange(tosses + 1), tosses, biases)


def bernstein(tosses: int, biases: ArrayLike) -> Floats:
    """B[i, j] = C(K, i) pⱼ^i (1 − pⱼ)^(K − i), of shape (K + 1, biases), for K tosses.

    >>> bernstein(2, [0.0, 0.5, 1.0])
    array([[1.  , 0.25, 0.  ],
           [0.  , 0.5 , 0.  ],
           [0.  , 0.25, 1.  ]])
    """
    logs = log_bernstein(tosses, biases)
    return np.exp(logs, out=logs)


def frequencies(mixture: Mixture, tosses: int) -> Floats:
    """The chance of 0, 1, …, K heads in K tosses of a coin from the mixture.

    Parameters
    ----------
    mixture
        Of coins: its points are biases from 0 to 1.
    tosses
        K, up to ten million.

    Returns
    -------
    ndarray
        K + 1 probabilities, which the slides call fq.

    Examples
    --------
    >>> frequencies(Mixture([0.0, 0.5], [1, 1]), 2)
    array([0.625, 0.25 , 0.125])
    """
    tosses = whole_number("tosses", tosses, high=10**7)
    check_coins(mixture)
    order = mixture.points.argsort()
    biases, weights = mixture.points[order], mixture.weights[order]
    # By Hoeffding's inequality, counts this far from a coin's mean underflow to 0.
    reach = np.sqrt(373 * tosses)
    total = np.zeros(tosses + 1)
    for part in chunks(len(biases), tosses + 1, BLOCK_CELLS):
        block = biases[part]
        low = max(0, int(block[0] * tosses - reach))
        heads = np.arange(low, min(tosses, int(block[-1] * tosses + reach)) + 1)
        total[heads] += np.exp(log_binomial(heads, tosses, block)) @ weights[part]
    return total / total.sum()


def check_coins(mixture: Mixture) -> None:
    """Refuse a mixture unless its points are biases, from 0 to 1."""
    if not isinstance(mixture, Mixture):
        raise InputError(f"Give a fit of coins or a Mixture, not a {type(mixture).__name__}.")
    if mixture.points.ndim != 1:
        raise InputError("A mixture of coins has one number a point. Give each coin's bias.")
    outside = (mixture.points < 0) | (mixture.points > 1)
    if outside.any():
        row = int(outside.argmax())
        raise InputError(f"Row {row + 1} has bias {mixture.points[row]}. Use a number from 0 to 1.")
