"""The five learners of a mixture of coins, behind one function."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Floats
from ...errors import InputError, check_choice, whole_number
from ..mixture import Mixture
from .auto import best_estimate
from .draws import Draws, depends_on_tosses, draw_mixtures
from .moments import match_moments
from .npmle import can_certify, grid_npmle, merge_close, npmle
from .snapshots import Snapshots, check_rows, check_snapshots, distinct_pairs
from .spikes import fit_spikes

METHODS = ("auto", "plugin", "moments", "spikes", "npmle")
MAX_SPIKES = 50


@dataclass(frozen=True, eq=False)
class CoinFit(Mixture):
    """A learned mixture, in order of bias, with the data that it came from.

    `gap` is the NPMLE's certificate: no mixture's log-likelihood is higher by more than this.
    """

    method: str
    data: Snapshots = field(repr=False)
    gap: float | None = None
    seed: int = 0

    @cached_property
    def log_likelihood(self) -> float:
        """ln P(all the coins' heads), binomial coefficients included."""
        return self.data.log_likelihood(self)

    @cached_property
    def draws(self) -> Draws:
        """Mixtures from the posterior given the data, drawn when they are first needed."""
        return draw_mixtures(self.data, self.seed)

    @cached_property
    def depends_on_tosses(self) -> bool:
        """Whether the data show that coins with more tosses have other biases than the rest.

        If so, each coin is shrunk towards those with about as many tosses. The method "auto" then
        allows for it in the mixture of all the coins, and in `log_prob`; the others do not.
        """
        return depends_on_tosses(self.data, self.seed)

    def log_prob(self, heads: ArrayLike, tosses: ArrayLike) -> Floats:
        """The log-probability of each new coin's heads, given its tosses.

        The method "auto" averages over the mixtures that the data leave possible. The others use
        their one mixture, so that held-out coins can compare them.

        Parameters
        ----------
        heads, tosses
            One number a coin; `tosses` may be one number for all.

        Returns
        -------
        ndarray
            One natural logarithm a coin, binomial coefficient included.

        Examples
        --------
        >>> fit = learn_coins([0, 2], 2, method="plugin")
        >>> np.exp(fit.log_prob([0, 1, 2], 2))
        array([0.5, 0. , 0.5])
        """
        heads, tosses, rows = distinct_pairs(*check_rows(heads, tosses, None)[:2])
        if self.method == "auto":
            return self.draws.log_prob(heads, tosses)[rows]
        return Snapshots(heads, tosses, np.ones(len(heads))).log_prob(self)[rows]


def data_of(fit: CoinFit) -> Snapshots:
    """What a fit was learned from. Any other mixture is refused."""
    if not isinstance(fit, CoinFit):
        raise InputError("This needs the data too. Give the fit that learn_coins returns.")
    return fit.data


def learn_coins(
    heads: ArrayLike,
    tosses: ArrayLike,
    counts: ArrayLike | None = None,
    method: str = "auto",
    k: int | None = None,
    seed: int = 0,
) -> CoinFit:
    """Learn the distribution of coins' biases from some tosses of each.

    Parameters
    ----------
    heads, tosses
        One number a row; `tosses` may be one number for all, and at most a billion.
    counts
        How many coins each row stands for, or any non-negative weights.
    method
        - "auto": the estimate expected to be nearest in Wasserstein distance.
        - "plugin": the distribution of heads / tosses.
        - "moments": a linear program for the nearest frequencies in L1.
        - "spikes": at most `k` coins, which takes 2k − 1 tosses to pin down.
        - "npmle": the most likely of all mixtures, with a certificate. Past a million tosses, or
          10⁷ / √tosses distinct rows, it is found on a grid and has none.
    k
        The number of coins, for "spikes".
    seed
        For the posterior draws behind intervals and predictions.

    Returns
    -------
    CoinFit
        A `Mixture` with `log_likelihood`, `log_prob`, `depends_on_tosses` and `gap`.

    Examples
    --------
    >>> fit = learn_coins([0, 1, 2, 3], 3, [26, 24, 24, 26], method="spikes", k=2)
    >>> fit.points.round(3), fit.weights.round(3)
    (array([0.2, 0.8]), array([0.5, 0.5]))

    References
    ----------
    Li, Rabani, Schulman and Swamy (2015), Learning arbitrary statistical mixtures of discrete
    distributions. Wang (2007), On fast computation of the non-parametric maximum likelihood
    estimate of a mixing distribution.
    """
    check_choice("method", method, METHODS)
    data, gap, seed = check_snapshots(heads, tosses, counts), None, whole_number("seed", seed)
    match method:
        case "plugin":
            mixture = Mixture(*merge_close(data.heads / data.tosses, data.shares, 0))
        case "moments":
            mixture = match_moments(data, seed)
        case "spikes":
            mixture = fit_spikes(data, whole_number("k, the number of coins,", k, 1, MAX_SPIKES))
        case "auto":
            mixture = best_estimate(data, seed)
        case "npmle":
            mixture, gap = npmle(data) if can_certify(data) else (grid_npmle(data), None)
    return CoinFit(mixture.points, mixture.weights, method, data, gap, seed)
