"""Array types, and the few array operations that the hot loops share."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .errors import InputError

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Seed = int | np.random.Generator
FEW_VALUES = 256  # Up to here, one slow pass beats several calls.


def seeded(seed: Seed | list[int]) -> np.random.Generator:
    try:
        return np.random.default_rng(seed)
    except (TypeError, ValueError):
        raise InputError(f"seed must be a whole number of at least 0, not {seed!r}.") from None


def log_sum_exp(values: Floats, axis: int = -1) -> Floats:
    """ln Σ exp(values) along an axis; several times quicker than SciPy's on small arrays."""
    if values.size <= FEW_VALUES:
        return np.logaddexp.reduce(values, axis)
    peak = np.maximum(values.max(axis=axis, keepdims=True), np.finfo(float).min)
    with np.errstate(divide="ignore"):
        return np.log(np.exp(values - peak).sum(axis=axis)) + peak.squeeze(axis)


def draw(log_weights: Floats, rng: np.random.Generator, axis: int = -1) -> Ints:
    """Draw an index along an axis with probability ∝ exp(log_weights), for every other index."""
    totals = np.exp(log_weights - log_weights.max(axis=axis, keepdims=True)).cumsum(axis=axis)
    last = totals.take([-1], axis=axis)
    return (totals <= rng.random(last.shape) * last).sum(axis=axis)


def first_above(totals_at: Callable[[Ints], Floats], last: Ints, shares: Floats) -> Ints:
    """For many running totals at once, by bisection: the first place, of 0 to `last`, at which
    each passes its share of its last total."""
    low, high, levels = np.zeros_like(last), last, shares * totals_at(last)
    for _ in range(int(last.max(initial=0)).bit_length()):
        middle = (low + high) // 2
        passed = totals_at(middle) <= levels
        low, high = np.where(passed, middle + 1, low), np.where(passed, high, middle)
    return high


def chunks(length: int, width: int, cells: int = 2**19) -> Iterator[slice]:
    """Cut `length` items of `width` numbers each into slices of about `cells` numbers."""
    step = max(1, cells // max(width, 1))
    return (slice(start, min(start + step, length)) for start in range(0, length, step))


def starts_of(lengths: Ints) -> Ints:
    """Where each of the lengths begins, when they are laid end to end."""
    return lengths.cumsum() - lengths


def places_within(lengths: Ints) -> Ints:
    """0 … length − 1 for each of the lengths, end to end."""
    return np.arange(lengths.sum()) - starts_of(lengths).repeat(lengths)


def indicators(codes: Ints, sizes: Ints) -> NDArray[np.bool_]:
    """(states, rows): whether each row has each state, column after column."""
    return codes.repeat(sizes, axis=0) == places_within(sizes).astype(codes.dtype)[:, None]


def pick(weights: Floats, rng: np.random.Generator) -> Ints:
    """Draw an index along the first axis in proportion to `weights`, for every other index."""
    totals = weights.cumsum(axis=0)
    return (totals[:-1] <= rng.random(totals.shape[1:]) * totals[-1]).sum(axis=0)
