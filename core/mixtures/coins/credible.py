"""Where the CDF of the biases probably lies, if the mixture is made of a few hills and spikes."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from ...arrays import Floats
from .learn import CoinFit, data_of
from .snapshots import check_level


@dataclass(frozen=True, eq=False)
class CredibleBand:
    """At each one of `biases`, lower ≤ F ≤ upper with posterior probability `level`."""

    biases: Floats
    lower: Floats
    upper: Floats
    level: float


def credible_band(fit: CoinFit, level: float = 0.95) -> CredibleBand:
    """A pointwise band on the CDF of the biases, from the draws behind `posterior_bias`.

    It is much narrower than `confidence_band`, which assumes nothing and holds everywhere at once.

    Parameters
    ----------
    fit
        From `learn_coins`. The band depends on its data and seed, and not on its method.
    level
        The posterior probability at each bias.

    Returns
    -------
    CredibleBand
        `lower` and `upper` at `biases`, which follow the data's range.

    Examples
    --------
    >>> from hedgerow.core import learn_coins
    >>> band = credible_band(learn_coins([2, 14], 20, [100, 100]))
    >>> [round(float(np.interp(0.4, band.biases, end)), 1) for end in (band.lower, band.upper)]
    [0.4, 0.6]
    """
    data_of(fit)
    tail = (1 - check_level(level)) / 2
    lower, upper = np.quantile(fit.draws.cdfs, [tail, 1 - tail], axis=0)
    return CredibleBand(expit(fit.draws.pooled.grid.edges), lower, upper, level)
