"""The slides' learner: the mixture on a fine grid whose frequencies fq are nearest in L1."""

import numpy as np
from scipy import sparse
from scipy.optimize import LinearConstraint, milp

from ..mixture import Mixture
from .cells import histograms
from .snapshots import Snapshots, to_bias

MAX_CELLS = 200


def match_moments(data: Snapshots) -> Mixture:
    """Minimise ‖fq(mixture) − observed fq‖₁, a linear program."""
    grid = to_bias(np.linspace(0, np.pi, 2 * max(100, int(2 * np.sqrt(data.most_tosses))) + 1))
    groups = histograms(data, MAX_CELLS)
    coins = data.counts.sum()
    chances = np.vstack([group.chances(grid) * group.counts.sum() / coins for group in groups])
    observed = np.concatenate([group.counts for group in groups]) / coins
    # Both vectors sum to one, so the L1 distance is twice the shortfall.
    rows = sparse.block_array(
        [
            [np.where(chances > 1e-9, chances, 0), sparse.eye_array(len(observed))],
            [[0 * grid + 1], None],
        ]
    )
    result = milp(
        np.append(0 * grid, np.ones(len(observed))),
        constraints=LinearConstraint(rows, np.append(observed, 1), np.append(observed + np.inf, 1)),
        options={"presolve": False},
    )
    weights = result.x[: len(grid)]
    return Mixture(grid[weights > 0], weights[weights > 0])
