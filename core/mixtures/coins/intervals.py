"""Each coin's likely bias, given its own tosses and what the other coins say."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import expit, logit

from ...arrays import Floats, log_sum_exp
from ...errors import InputError
from ..bernstein import check_coins
from ..mixture import Mixture
from .draws import Draws
from .learn import CoinFit
from .npmle import merge_close
from .snapshots import Snapshots, check_level, check_rows, distinct_pairs

# For the ranks a posterior is summed up by its quantiles, at the middles of these slices.
SLICES = np.sin(np.linspace(0, np.pi / 2, 25)) ** 2
# A bias that would give fewer heads than this in all the tosses together can't be told from 0.
UNSEEN_HEADS = 0.1


class _Summary(NamedTuple):
    """`beaten` is the share of the coins with a higher bias, ties counting a half."""

    mean: Floats
    low: Floats
    high: Floats
    p_above: Floats
    beaten: Floats


def posterior_bias(
    mixture: Mixture,
    heads: ArrayLike,
    tosses: ArrayLike,
    counts: ArrayLike | None = None,
    *,
    level: float = 0.95,
    above: float | None = None,
) -> pd.DataFrame:
    """Each coin's bias given its tosses: its mean, credible interval and expected rank.

    Parameters
    ----------
    mixture
        A fit from `learn_coins`, or any `Mixture`. A fit's own uncertainty is carried into the
        intervals, which therefore depend on its data and seed, and not on its method. A plain
        `Mixture` is taken as the known prior.
    heads, tosses
        One number a coin; `tosses` may be one number for all. They need not be the fit's coins.
    counts
        How many coins each row stands for in the ranking.
    level
        The probability of each interval. Its two tails are equally likely.
    above
        A bias to compare each coin's with.

    Returns
    -------
    DataFrame
        A row a coin, in order, and on the index of `heads` if that is a Series. The columns are
        heads, tosses, mean, low, high, p_above (if `above` is given) and rank: the expected place
        among these coins, where 1 is the highest bias.

    Examples
    --------
    >>> posterior_bias(Mixture([0.25, 0.75], [1, 1]), heads=[0, 2], tosses=2, above=0.5)
       heads  tosses  mean   low  high  p_above  rank
    0      0       2   0.3  0.25  0.75      0.1   1.9
    1      2       2   0.7  0.25  0.75      0.9   1.1

    References
    ----------
    Laird and Louis (1989), Empirical Bayes ranking methods.
    """
    check_coins(mixture)
    tail = (1 - check_level(level)) / 2
    if above is not None and not (isinstance(above, int | float | np.number) and 0 <= above <= 1):
        raise InputError(f"above must be a bias from 0 to 1, such as 0.3, not {above!r}.")
    index = heads.index if isinstance(heads, pd.Series) else None
    heads, tosses, counts = check_rows(heads, tosses, counts)
    distinct_heads, distinct_tosses, row = distinct_pairs(heads, tosses)
    coins = Snapshots(
        distinct_heads, distinct_tosses, np.bincount(row, counts + 1e-300).astype(float)
    )
    if isinstance(mixture, CoinFit):
        summary = _under_draws(mixture.draws, coins, tail, above or 0)
    else:
        summary = _under_prior(mixture, coins, tail, above or 0)
    table = pd.DataFrame({"heads": heads.astype(int), "tosses": tosses.astype(int)}, index)
    for name in "mean", "low", "high", *(["p_above"] if above is not None else []):
        table[name] = getattr(summary, name)[row]
    table["rank"] = 0.5 + counts.sum() * summary.beaten[row]
    return table


def _under_prior(mixture: Mixture, coins: Snapshots, tail: float, above: float) -> _Summary:
    points, weights = merge_close(mixture.points, mixture.weights, 0)
    # A coin that the prior calls impossible goes to the nearest bias.
    prior = Mixture(points.clip(1e-300, 1 - 1e-16), weights)

    def posteriors() -> Iterator[Floats]:
        return (np.exp(logs - log_sum_exp(logs)[:, None]) for logs in coins.log_joint(prior))

    together, done = np.zeros(len(points)), 0
    for block in posteriors():
        together += coins.shares[done : done + len(block)] @ block
        done += len(block)
    beaten, blocks = _share_above(together), []
    for block in posteriors():
        totals = block.cumsum(axis=1)[:, :-1]
        ends = [points[(totals < share).sum(axis=1)] for share in (tail, 1 - tail)]
        blocks.append([block @ points, *ends, block @ (points > above), block @ beaten])
    return _Summary(*np.hstack(blocks))


def _under_draws(draws: Draws, coins: Snapshots, tail: float, above: float) -> _Summary:
    shares = np.r_[tail, 1 - tail, (SLICES[1:] + SLICES[:-1]) / 2]
    mean, p_above = np.empty((2, len(coins.heads)))
    quantiles = np.empty((len(coins.heads), len(shares)))
    for rows, cuts, joint in draws.joint(coins.heads, coins.tosses, new=False):
        posterior = joint * np.diff(cuts)
        posterior /= posterior.sum(axis=1, keepdims=True)
        mean[rows] = (posterior * expit((cuts[:, 1:] + cuts[:, :-1]) / 2)).sum(axis=1)
        beyond = (cuts[:, 1:] - logit(above)).clip(0, np.diff(cuts)) / (np.diff(cuts) + 1e-300)
        p_above[rows] = (posterior * beyond).sum(axis=1).clip(0, 1)
        quantiles[rows] = _quantiles(cuts, posterior, shares)

    low, high = expit(quantiles[:, :2].T)
    unseen = UNSEEN_HEADS / (draws.data.counts @ draws.data.tosses + coins.tosses + 1)
    low[(low < unseen) & (coins.heads == 0)] = 0
    high[(high > 1 - unseen) & (coins.heads == coins.tosses)] = 1

    _, place = np.unique(quantiles[:, 2:], return_inverse=True)
    together = np.bincount(place.ravel(), np.outer(coins.shares, np.diff(SLICES)).ravel())
    return _Summary(mean, low, high, p_above, _share_above(together)[place] @ np.diff(SLICES))


def _quantiles(cuts: Floats, posterior: Floats, shares: Floats) -> Floats:
    """Each row's quantiles. The rows are laid end to end, so one call interpolates them all."""
    starts = 2.0 * np.arange(len(cuts))[:, None]
    totals = np.pad(posterior.cumsum(axis=1), [(0, 0), (1, 0)])
    return np.interp(starts + shares, (starts + totals).ravel(), cuts.ravel())


def _share_above(shares: np.ndarray) -> Floats:
    return 1 - shares.cumsum() + shares / 2
