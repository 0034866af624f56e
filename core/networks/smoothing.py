"""Predictive tables that choose their own smoothing.

Each row of a table gets a Dirichlet prior. Its mean may be uniform, the other rows together, or the
rows that differ from it in one parent, so that a thin row leans on the table with that parent left
out. The table is the posterior mean over those choices and over the prior's weight.
"""

import numpy as np
from scipy.special import gammaln, softmax

from ..arrays import Floats

JEFFREYS = 0.5
PSEUDOCOUNTS = 3.0 ** np.arange(7) / 4  # for each cell
LOG_HYPERPRIOR = -0.3 * np.log(PSEUDOCOUNTS)
LEAST_SHARE = 1e-3


def smoothed(counts: Floats) -> Floats:
    """The table for `counts` (*parents' states, child's states).

    >>> smoothed(np.array([[90.0, 10], [0, 0], [88, 12], [91, 9]])).round(1)[1].tolist()
    [0.9, 0.1]
    """
    if counts.ndim == 1:
        return _normalised(counts + JEFFREYS)
    means, strengths = _prior_means(counts), counts.shape[-1] * PSEUDOCOUNTS
    seen = counts > 0
    priors = means[:, None, seen] * strengths[:, None]
    totals = counts.sum(axis=-1)
    fits = (gammaln(priors + counts[seen]) - gammaln(priors)).sum(axis=-1)
    fits -= (gammaln(totals[totals > 0, None] + strengths) - gammaln(strengths)).sum(axis=0)
    fits[0] += np.log(len(means))  # The uniform mean is as likely as all the others.
    shares = softmax(fits + LOG_HYPERPRIOR)
    table = np.zeros(counts.shape)
    for mean, strength in zip(*np.nonzero(shares > LEAST_SHARE), strict=True):
        table += shares[mean, strength] * _normalised(counts + strengths[strength] * means[mean])
    return _normalised(table)


def _prior_means(counts: Floats) -> Floats:
    """Each row's own counts are left out of its means, or it would vouch for itself."""
    parents = tuple(range(counts.ndim - 1))

    def others(axes: int | tuple[int, ...]) -> Floats:
        return _normalised(counts.sum(axis=axes, keepdims=True) - counts + JEFFREYS)

    means = [_normalised(np.ones(counts.shape)), others(parents)]
    if len(parents) > 1:
        fewer = list(map(others, parents))
        means += [*fewer, _normalised(np.exp(np.log(fewer).mean(axis=0)))]
    return np.array(means)


def _normalised(table: Floats) -> Floats:
    return table / table.sum(axis=-1, keepdims=True)
