"""Known mixtures to learn: spikes, Beta densities, or both."""

from collections.abc import Sequence

import numpy as np
from scipy.special import betainc

from ...errors import InputError, positive_number
from ..bernstein import check_coins
from ..mixture import Mixture

DENSITY_CELLS = 4000


def coin_truth(
    spikes: Sequence[tuple[float, float]] = (), betas: Sequence[tuple[float, float, float]] = ()
) -> Mixture:
    """A known mixture of coins, made of spikes and Beta distributions.

    Parameters
    ----------
    spikes
        Each one's (bias, weight).
    betas
        Each one's (a, b, weight); Beta(1, 1) is uniform.

    Returns
    -------
    Mixture
        The Betas become 4,000 points, within 1e-4 of them in Wasserstein distance.

    Examples
    --------
    >>> coin_truth(spikes=[(0.9, 1)], betas=[(1, 1, 1)]).cdf([0.5, 0.9])
    array([0.25, 0.95])
    """
    if any(len(spike) != 2 for spike in spikes) or any(len(beta) != 3 for beta in betas):
        raise InputError("Give each spike as (bias, weight) and each Beta as (a, b, weight).")
    # Each density stands in as one point, so that faults in the weights are named by their row.
    parts = Mixture(
        np.array([bias for bias, _ in spikes] + [0.5] * len(betas)),
        np.array([part[-1] for part in (*spikes, *betas)]),
    )
    check_coins(parts)
    edges = np.linspace(0, 1, DENSITY_CELLS + 1)
    mass, moment = np.zeros((2, DENSITY_CELLS))
    for (a, b, _), weight in zip(betas, parts.weights[len(spikes) :], strict=True):
        a, b = positive_number("A Beta's a", a), positive_number("A Beta's b", b)
        mass += weight * np.diff(betainc(a, b, edges))
        moment += weight * np.diff(betainc(a + 1, b, edges)) * a / (a + b)
    held = mass > 1e-15
    means = (moment[held] / mass[held]).clip(edges[:-1][held], edges[1:][held])
    return Mixture(
        np.append(parts.points[: len(spikes)], means),
        np.append(parts.weights[: len(spikes)], mass[held]),
    )
