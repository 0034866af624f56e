"""The theory's regret bounds and learning rates.

EWA is the exponentially weighted average, and RWM is randomised weighted majority.
`log_experts` is ln N, or −ln of the best expert's prior when the prior is uneven.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats


def ewa_regret_bound(log_experts: float, eta: float) -> float:
    """ln N / η, at every round. Log loss is η-exp-concave only up to η = 1: no bound beyond.

    >>> ewa_regret_bound(3.0, 0.5), ewa_regret_bound(3.0, 2.0)
    (6.0, inf)
    """
    if log_experts <= 0:
        return 0.0
    return log_experts / eta if 0 < eta <= 1 else math.inf


def rwm_rate(log_experts: float, horizon: int, loss_range: float) -> float:
    """√(8 ln N / T) / R, which makes RWM's bound R √(T ln N / 2) at the horizon.

    With one expert, or losses that never differ, every rate is as good; with unbounded losses
    none has a bound. The rate is then 1, so it is always finite and positive.

    >>> rwm_rate(2.0, 100, 4.0)
    0.1
    """
    if log_experts <= 0 or horizon <= 0 or not 0 < loss_range < math.inf:
        return 1.0
    return math.sqrt(8 * log_experts / horizon) / loss_range


def rwm_regret_bound(
    log_experts: float, rounds: ArrayLike, eta: float, loss_range: float
) -> Floats:
    """ln N / η + η t R² / 8, on RWM's expected regret after each t of `rounds`, at any η > 0.

    >>> rwm_regret_bound(2.0, [50, 100], 0.1, 4.0)
    array([30., 40.])
    """
    rounds = np.asarray(rounds, dtype=float)
    if log_experts <= 0 or loss_range <= 0:
        return np.zeros_like(rounds)
    if loss_range == math.inf:
        return np.full_like(rounds, math.inf)
    return log_experts / eta + eta * rounds * loss_range**2 / 8
