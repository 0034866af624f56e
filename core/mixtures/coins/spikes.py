"""k coins from 2k − 1 tosses: valid moments, then Gauss quadrature, then likelihood.

The talk proves that 2k − 1 tosses suffice. Quadrature on moments is Prony's method, which Lindsay
(1989) brought to mixtures.
"""

import numpy as np
from scipy.linalg import LinAlgError, eigvalsh
from scipy.optimize import nnls
from scipy.special import binom

from ...arrays import Floats, log_sum_exp
from ..bernstein import bernstein, frequencies
from ..mixture import Mixture
from .grid import pool
from .npmle import is_quick, merge_close, npmle
from .snapshots import Snapshots

EDGE = 1e-13
MAX_STEPS, STALLED_STEPS, STALLED_NATS = 200, 10, 1e-5


def fit_spikes(data: Snapshots, k: int) -> Mixture:
    """The most likely mixture found of at most k coins."""
    # Noisy moments may belong to no mixture. The NPMLE's are the valid ones nearest in likelihood.
    valid = npmle(data)[0] if is_quick(data) else pool(data).likely_mixture()
    needed = min(2 * k - 1, data.most_tosses - 1 + data.most_tosses % 2)
    starts = [prony(data.thinned(needed))] if data.tosses[0] >= needed else []
    # Many more tosses than 2k − 1 tell coins apart better than the first moments do: cluster too.
    starts += [prony(frequencies(valid, needed)), cluster(valid, k)]
    usable, rounding = [start for start in starts if start is not None], 1e-13 * data.counts.sum()

    def likeliest(mixtures: list[Mixture]) -> Mixture:
        """Close coins tie with rougher fits to within rounding, and then the earlier is exact."""
        scores = np.array([data.log_likelihood(each) for each in mixtures])
        return mixtures[np.argmax(scores >= scores.max() - rounding)]

    fit = _polish(data, best := likeliest(usable))
    if data.log_likelihood(fit) >= data.log_likelihood(valid) - rounding:
        return fit  # No mixture at all is likelier.
    return likeliest([fit if start is best else _polish(data, start) for start in usable])


def prony(histogram: Floats) -> Mixture | None:
    """The k coins whose 2k − 1 tosses give this histogram, or None if no k coins do.

    The biases are the nodes of Gauss quadrature: the eigenvalues of a pair of Hankel matrices of
    the moments ∫ pⁱ (1 − p)ʲ, which are far better conditioned than those of ∫ pⁱ.

    >>> prony(np.array([26, 24, 24, 26])).points
    array([0.2, 0.8])
    """
    tosses, k = len(histogram) - 1, len(histogram) // 2
    moments = histogram / histogram.sum() / binom(tosses, np.arange(tosses + 1))
    degree = np.add.outer(np.arange(k), np.arange(k))
    try:
        points = eigvalsh(moments[degree + 1], moments[degree] + moments[degree + 1]).clip(0, 1)
    except LinAlgError:
        return None
    return Mixture(points, nnls(bernstein(tosses, points), histogram, maxiter=100 * k)[0] + 1e-300)


def cluster(mixture: Mixture, k: int) -> Mixture:
    """Merge neighbours, losing the least variance each time (Ward, 1963), until k are left."""
    points, weights = (each.tolist() for each in merge_close(mixture.points, mixture.weights, 0))

    def loss(left: int) -> float:
        one, other = weights[left : left + 2]
        return float((points[left + 1] - points[left]) ** 2 * one * other / (one + other))

    losses = [*map(loss, range(len(points) - 1))]
    while len(points) > k:
        left = losses.index(min(losses))
        point, weight = points.pop(left + 1), weights.pop(left + 1)
        weights[left] += weight
        points[left] += (point - points[left]) * weight / weights[left]
        del losses[left]
        for near in range(max(left - 1, 0), min(left + 1, len(losses))):
            losses[near] = loss(near)
    return Mixture(points, weights)


def _polish(data: Snapshots, start: Mixture) -> Mixture:
    """Damped Newton steps on biases and weights together, within their bounds."""
    state = np.append(start.points, start.weights).clip(EDGE, 1 - EDGE)
    value, gradient, hessian = _derivatives(data, state)
    damping, values = 1e-10, []
    for step in range(MAX_STEPS):
        # Where the data cannot tell k coins from fewer, the steps crawl along a level ridge.
        values.append(value * max(data.counts.sum(), 1e3))
        if step >= STALLED_STEPS and values[-1] - values[step - STALLED_STEPS] < STALLED_NATS:
            break
        free = ~((state <= EDGE) & (gradient < 0) | (state >= 1 - EDGE) & (gradient > 0))
        scale = np.sqrt(np.abs(hessian.diagonal()[free])) + 1e-9
        bends, axes = np.linalg.eigh(-hessian[free][:, free] / scale / scale[:, None])
        pull = gradient[free] / scale @ axes
        along = pull / (np.abs(bends) + damping)
        if along @ pull < 1e-18:
            break
        trial = state.copy()
        trial[free] = (state[free] + axes @ along / scale).clip(EDGE, 1 - EDGE)
        result = _derivatives(data, trial)
        # Near the peak the gradient is still accurate when gains are lost in rounding.
        if result[0] >= value - 1e-15 * (1 + abs(value)):
            state, (value, gradient, hessian) = trial, result
            damping = max(damping / 10, 1e-14)
        else:
            damping = max(damping * 10, 1e-8)
    points, weights = np.split(np.where(state <= EDGE, 0, np.where(state >= 1 - EDGE, 1, state)), 2)
    return Mixture(*merge_close(points, weights, 1e-7))


def _derivatives(data: Snapshots, state: Floats) -> tuple[float, Floats, Floats]:
    """Σ share × ln f − Σ weights, with its gradient and Hessian in (biases, weights)."""
    points, weights = state.reshape(2, -1, 1)
    log_kernel = data.log_kernel(points[:, 0])
    log_fitted = log_sum_exp(log_kernel + np.log(weights), axis=0)
    ratio = np.exp(log_kernel - log_fitted)
    heads, tails = data.heads / points, (data.tosses - data.heads) / (1 - points)
    first = ratio * (heads - tails)
    second = ratio * (heads * (heads - 1 / points - 2 * tails) + tails * (tails - 1 / (1 - points)))
    scores = np.vstack([weights * first, ratio])
    hessian, own = -scores * data.shares @ scores.T, np.arange(len(points))
    hessian[own, own] += weights * second @ data.shares
    hessian[[own, own + len(own)], [own + len(own), own]] += first @ data.shares
    return (
        data.shares @ log_fitted - weights.sum(),
        scores @ data.shares - np.repeat([0, 1], len(points)),
        hessian,
    )
