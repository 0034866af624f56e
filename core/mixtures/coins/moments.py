"""The mixture on a fine grid whose frequencies fq are nearest in L1.

The talk's lemma says that any mixture with nearly the true frequencies is near the truth. A linear
program finds one, as in the moment matching of Tian, Kong and Valiant (2017).
"""

import numpy as np
from scipy.optimize import linprog

from ...arrays import Floats
from ...errors import InputError
from ..mixture import Mixture
from .cells import histograms
from .snapshots import FREQUENCIES, HISTOGRAM_TOSSES, Snapshots, to_bias

MAX_CELLS = 200
MAX_PIVOTS = 5000
FEW_COINS, FEWEST_TOSSES = 1000, 20
# The weights sum to this, so that a billion coins' residuals stand clear of the solver's tolerance.
TOTAL = 1e3


def match_moments(data: Snapshots, seed: int) -> Mixture:
    """Minimise ‖fq(mixture) − observed fq‖₁, a linear program."""
    tosses = min(data.most_tosses, HISTOGRAM_TOSSES)
    grid = to_bias(np.linspace(0, np.pi, 2 * max(100, int(2 * np.sqrt(tosses))) + 1))
    coins = data.counts.sum()
    # A few coins of many tosses leave most cells empty, and then L1 no longer sees how far apart
    # two biases are. Fewer of their tosses fill the cells.
    few = FREQUENCIES < coins < FEW_COINS
    groups = histograms(data, MAX_CELLS, seed, max(int(coins), FEWEST_TOSSES) if few else tosses)
    chances = np.vstack([group.chances(grid) * group.counts.sum() / coins for group in groups])
    weights = _nearest(chances, np.concatenate([group.counts for group in groups]) / coins)
    return Mixture(grid[weights > 0], weights[weights > 0])


def _nearest(chances: Floats, observed: Floats) -> Floats:
    """Both vectors sum to one, so their L1 distance is twice the shortfall."""
    is_weight = np.repeat([1.0, 0.0], chances.shape[::-1])
    # Neighbouring biases are nearly collinear, which now and then stalls one of the solvers.
    for method in "highs-ds", "highs-ipm":
        result = linprog(
            1 - is_weight,
            A_ub=-np.hstack([np.where(chances > 1e-9, chances, 0), np.eye(len(observed))]),
            b_ub=-TOTAL * observed,
            A_eq=is_weight[None],
            b_eq=[TOTAL],
            method=method,
            options={"presolve": False, "maxiter": MAX_PIVOTS},
        )
        if result.success:
            return result.x[: chances.shape[1]]
    raise InputError('The linear program stalled on these frequencies. Use the method "npmle".')
