"""Run an array pass over a large batch in bounded memory."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from .space import Space

_SAFE_FROM_UNDERFLOW = 1e-280


def in_batches(job: Callable[[Floats], NDArray[Any]], weights: Floats, size: int) -> NDArray[Any]:
    """Apply `job` to weights of shape (..., F), at most `size` at a time.

    `job` has the batch as the last axis of its argument and its result, where NumPy's inner
    loops run along it; the result here has the batch's axes in front again.
    """
    rows = weights.reshape(-1, weights.shape[-1])
    first = job(rows[:size].T if len(rows) else np.ones((rows.shape[1], 1)))
    result = np.empty((len(rows), *first.shape[:-1]), dtype=first.dtype)
    for start in range(0, len(rows), size):
        part = job(rows[start : start + size].T) if start else first
        result[start : start + size] = np.moveaxis(part, -1, 0)
    return result.reshape(weights.shape[:-1] + first.shape[:-1])


def log_average(
    space: Space, log_weights: Floats, average: Callable[[Floats], Floats], size: int
) -> Callable[[Floats], Floats]:
    """`Space.log_expectation` from a pass that finds the expectation itself, with no logarithms.

    With each node's factors scaled to at most 1, underflow can only matter to a tiny result.
    Those rows are done again in logs. The families must be sorted by child.
    """
    children = space.families.children
    spans = list(pairwise(np.searchsorted(children, np.arange(space.size + 1))))

    def score(factors: Floats) -> Floats:
        peaks = np.array([factors[start:stop].max(axis=0) for start, stop in spans])
        means = in_batches(average, (factors / peaks[children]).T, size)
        scores = np.log(np.maximum(means, _SAFE_FROM_UNDERFLOW)) + np.log(peaks).sum(axis=0)
        if (tiny := means < _SAFE_FROM_UNDERFLOW).any():
            scores[tiny] = Space.log_expectation(space, log_weights)(factors[:, tiny])
        return scores

    return score
