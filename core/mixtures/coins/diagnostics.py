"""What a fit says about the data: how well it explains them, and each coin's likely bias."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import chdtrc

from ...arrays import Floats, log_sum_exp
from ..bernstein import check_coins
from ..mixture import Mixture
from .cells import histograms
from .learn import CoinFit, data_of
from .npmle import merge_close
from .snapshots import Snapshots, check_rows

MAX_CELLS = 101
LEAST_EXPECTED = 5


@dataclass(frozen=True, eq=False)
class Goodness:
    """Observed against expected counts, with Pearson's χ² over cells pooled to 5 expected coins.

    The table has the columns tosses, fewest_heads, most_heads, observed, expected and residual, in
    standard deviations. `p_value` takes nothing off `freedom` for what was fitted, so a small one
    is sure evidence against the fit, and a large one is only the lack of it.
    """

    table: pd.DataFrame
    chi_square: float
    freedom: int
    p_value: float


def goodness_of_fit(fit: CoinFit) -> Goodness:
    """Compare the frequencies that were seen with the fit's."""
    tables, chi_square, freedom = [], 0.0, 0
    for group in histograms(data_of(fit), MAX_CELLS):
        expected = group.counts.sum() * group.chances(fit.points) @ fit.weights
        columns = {
            "tosses": group.tosses,
            "fewest_heads": np.append(0, group.last[:-1] + 1),
            "most_heads": group.last,
            "observed": group.counts,
            "expected": expected,
            "residual": (group.counts - expected) / np.sqrt(np.maximum(expected, 1)),
        }
        tables.append(pd.DataFrame(columns))
        starts = _pooled_starts(expected)
        seen, due = np.add.reduceat([group.counts, expected], starts, axis=1)
        chi_square += ((seen - due) ** 2 / due).sum()
        freedom += len(starts) - 1
    p_value = float(chdtrc(freedom, chi_square)) if freedom else 1.0
    return Goodness(pd.concat(tables, ignore_index=True), float(chi_square), freedom, p_value)


def _pooled_starts(expected: Floats) -> list[int]:
    starts = [0]
    for cell in range(1, len(expected)):
        if min(expected[starts[-1] : cell].sum(), expected[cell:].sum()) >= LEAST_EXPECTED:
            starts.append(cell)
    return starts


def posterior_bias(mixture: Mixture, heads: ArrayLike, tosses: ArrayLike) -> pd.DataFrame:
    """Each coin's bias given its tosses, with the mixture as the prior: its mean and 95% interval.

    >>> posterior_bias(Mixture([0.25, 0.75], [1, 1]), heads=[0, 2], tosses=2)
       heads  tosses  mean   low  high
    0      0       2   0.3  0.25  0.75
    1      2       2   0.7  0.25  0.75
    """
    check_coins(mixture)
    heads, tosses, _ = check_rows(heads, tosses, None)
    pairs, row = np.unique(heads + 1j * tosses, return_inverse=True)
    # A coin that the prior calls impossible goes to the nearest bias.
    points, weights = merge_close(mixture.points, mixture.weights, 0)
    prior, blocks = Mixture(points.clip(1e-300, 1 - 1e-16), weights), []
    for logs in Snapshots(pairs.real, pairs.imag, np.ones(len(pairs))).log_joint(prior):
        posterior = np.exp(logs - log_sum_exp(logs)[:, None])
        totals = posterior.cumsum(axis=1)
        ends = [points[(totals < level).sum(axis=1)] for level in (0.025, 0.975)]
        blocks.append([posterior @ points, *ends])
    summary = dict(zip(["mean", "low", "high"], np.hstack(blocks)[:, row], strict=True))
    return pd.DataFrame({"heads": heads.astype(int), "tosses": tosses.astype(int), **summary})
