"""Array types, and the log-space sum that the hot loops use."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Seed = int | np.random.Generator


def log_sum_exp(values: Floats, axis: int = -1) -> Floats:
    """ln Σ exp(values) along an axis; several times quicker than SciPy's on small arrays."""
    peak = np.maximum(values.max(axis=axis, keepdims=True), np.finfo(float).min)
    with np.errstate(divide="ignore"):
        return np.log(np.exp(values - peak).sum(axis=axis)) + peak.squeeze(axis)


def draw(log_weights: Floats, rng: np.random.Generator, axis: int = -1) -> Ints:
    """Draw an index along an axis with probability ∝ exp(log_weights), for every other index."""
    totals = np.exp(log_weights - log_weights.max(axis=axis, keepdims=True)).cumsum(axis=axis)
    last = totals.take([-1], axis=axis)
    return (totals <= rng.random(last.shape) * last).sum(axis=axis)
