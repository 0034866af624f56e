"""The five learners of a mixture of coins, behind one function."""

from dataclasses import dataclass, field
from functools import cached_property

from numpy.typing import ArrayLike

from ...errors import InputError, check_choice, whole_number
from ..mixture import Mixture
from .auto import posterior_median
from .moments import match_moments
from .npmle import merge_close, npmle
from .snapshots import Snapshots, check_snapshots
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

    @cached_property
    def log_likelihood(self) -> float:
        """ln P(all the coins' heads), binomial coefficients included."""
        return self.data.log_likelihood(self)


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
) -> CoinFit:
    """Learn the distribution of coins' biases from a few tosses of each.

    `tosses` is one number, or one a row. `counts` is how many coins each row stands for, or any
    non-negative weights. The methods:

    - "auto": the estimate expected to be nearest in transportation distance.
    - "plugin": the distribution of heads / tosses.
    - "moments": a linear program for the nearest frequencies in L1.
    - "spikes": at most `k` coins, which takes 2k − 1 tosses to pin down.
    - "npmle": the most likely of all mixtures, with a certificate.

    >>> fit = learn_coins([0, 1, 2, 3], 3, [26, 24, 24, 26], method="spikes", k=2)
    >>> fit.points.round(3), fit.weights.round(3)
    (array([0.2, 0.8]), array([0.5, 0.5]))
    """
    check_choice("method", method, METHODS)
    data, gap = check_snapshots(heads, tosses, counts), None
    match method:
        case "plugin":
            mixture = Mixture(*merge_close(data.heads / data.tosses, data.shares, 0))
        case "moments":
            mixture = match_moments(data)
        case "spikes":
            mixture = fit_spikes(data, whole_number("k, the number of coins,", k, 1, MAX_SPIKES))
        case "auto":
            mixture = posterior_median(data)
        case "npmle":
            mixture, gap = npmle(data)
    return CoinFit(mixture.points, mixture.weights, method, data, gap)
