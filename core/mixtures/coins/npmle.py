"""The most likely of all mixtures, by Wang's (2007) constrained Newton method.

With fᵢ the likelihood of row i, moving mass towards bias p changes the mean log-likelihood at the
rate D(p) − 1, where D(p) = Σ shareᵢ × Pᵢ(p) / fᵢ. No mixture does better than this one by more
than ln max D a coin (Lindsay, 1983): that is the certificate.
"""

from functools import partial
from itertools import chain

import numpy as np
from scipy.fft import next_fast_len
from scipy.linalg.lapack import dpotrf, dtrtrs
from scipy.optimize import nnls

from ...arrays import Floats, chunks
from ...callers import checkpoint
from ..mixture import Mixture
from .banded import ALL, Block, Kernel, blocks_by_octave
from .grid import cell_kernel, logit_and_noise, pool
from .snapshots import Snapshots, to_angle, to_bias

MAX_CELLS, MAX_TOSSES = 10**8, 10**6  # for a certificate
WORK_A_SECOND = 6e7
GRID_STEPS, LEAST_WEIGHT = 2000, 1e-12
MAX_STEPS = 100
OVERSAMPLING = 8
DENSE_CELLS = 2**21  # Up to here one block is quicker than many.


def can_certify(data: Snapshots) -> bool:
    """Whether `npmle` can hold these data."""
    return data.most_tosses <= MAX_TOSSES and _degree(data) * len(data.heads) <= MAX_CELLS


def is_quick(data: Snapshots, seconds: float = 1) -> bool:
    """Whether `npmle` takes well under so long. A step costs rows × atoms², and D its nodes."""
    places = to_angle(data.heads / data.tosses) * np.sqrt(data.most_tosses) / 2
    atoms = len(np.unique(places.round()))
    return (
        can_certify(data)
        and len(places) * (atoms**2 + 5 * _degree(data)) <= seconds * WORK_A_SECOND
    )


def grid_npmle(data: Snapshots) -> Mixture:
    """Nearly the NPMLE, for data of any size, by EM on a grid that follows them.

    A coin that is sharper than its cell gets an atom at its own rate.
    """
    pooled = pool(data)
    grid, masses = pooled.grid, pooled.likely_masses(GRID_STEPS)
    logits, noise = logit_and_noise(data.heads, data.tosses)
    sharp = noise < grid.widths[grid.cell_of(logits)] / 2
    weights = np.zeros(len(masses))
    for rows in chunks(len(sharp), len(masses)):
        kernel = cell_kernel(grid, data.heads[rows], data.tosses[rows])
        weights += masses * ((data.shares * ~sharp)[rows] / (kernel @ masses) @ kernel)
    weights[weights < LEAST_WEIGHT] = 0
    points = np.append(grid.biases, (data.heads / data.tosses)[sharp])
    return Mixture(*merge_close(points, np.append(weights, data.shares[sharp]), 0))


def npmle(data: Snapshots, tolerance: float = 1e-5) -> tuple[Mixture, float]:
    """The mixture, and a bound on how far its log-likelihood is below the largest.

    It aims for a bound of ten times `tolerance` at most, as far as float64 allows.
    """
    coins = data.counts.sum()
    target = max(tolerance / max(coins, 1e3), 2e-15 * (data.most_tosses + 100))
    width = 1 / np.sqrt(data.most_tosses)
    is_small = _degree(data) * len(data.heads) <= DENSE_CELLS
    octaves = [[Block(ALL, data)]] if is_small else blocks_by_octave(data)
    kernel_at = partial(Kernel, [*chain(*octaves)], rows=len(data.heads))
    slope = _Slope(data, octaves)
    angles, weights = _start(data, width)
    kernel = kernel_at(angles)
    for _ in range(10):
        weights *= kernel.by_angle(data.shares / kernel.by_row(weights))
    fitted = kernel.by_row(weights)

    for _ in range(MAX_STEPS):
        checkpoint()
        peaks, gap = slope.peaks(data.shares / fitted)
        certified = angles, weights
        if gap <= target:
            break
        # A peak overshoots the place that its atom should move to, so offer the midpoint too.
        nearest = angles[np.abs(peaks[:, None] - angles).argmin(axis=1)]
        offered = np.concatenate([peaks, (peaks + nearest) / 2])
        kernel = kernel_at(angles := np.append(angles, offered))
        weights = _newton_step(kernel, data.shares, np.append(weights, 0 * offered), fitted)
        fitted, held = kernel.by_row(weights), weights > 0
        angles, weights = angles[held], weights[held]

    # The steps leave an atom as a close pair. Merge as much as keeps the certificate.
    angles, weights = certified
    for reach in 0.02, 0.002, 0.0002, 0:
        points, totals = merge_close(angles, weights, reach * width)
        _, merged_gap = slope.peaks(data.shares / kernel_at(points).by_row(totals))
        if merged_gap <= 10 * max(gap, target):
            break
    return Mixture(to_bias(points), totals), float(coins * np.log1p(max(merged_gap, 0)))


def merge_close(points: Floats, weights: Floats, reach: float) -> tuple[Floats, Floats]:
    """Sort the points with weight, and replace each run within `reach` by its mean."""
    order = points.argsort()
    order = order[weights[order] > 0]
    points, weights = points[order], weights[order]
    run = np.append(0, (points[1:] - points[:-1] > reach).cumsum())
    totals = np.bincount(run, weights).astype(float)
    return np.bincount(run, weights * points) / totals, totals


def _start(data: Snapshots, width: float) -> tuple[Floats, Floats]:
    """The means of a coarse histogram of heads / tosses, which leaves no row unexplained."""
    angles = to_angle(data.heads / data.tosses)
    _, cell = np.unique(np.round(angles / (width)), return_inverse=True)
    weights = np.bincount(cell, data.shares).astype(float)
    return np.bincount(cell, angles) / np.bincount(cell), weights


def _newton_step(kernel: Kernel, shares: Floats, weights: Floats, fitted: Floats) -> Floats:
    """Raise Σ share × ln f − Σ weights, whose peak has weights that sum to one."""
    hessian = kernel.gram(np.sqrt(shares) / fitted)
    scale = np.sqrt(hessian.diagonal()) + 1e-100
    hessian /= scale * scale[:, None]
    hessian.flat[:: len(scale) + 1] = 1 + 1e-13
    factor = dpotrf(hessian)[0]
    pull = dtrtrs(factor, (kernel.by_angle(shares / fitted) - 1) / scale, trans=1)[0]
    goal = nnls(factor, factor @ (weights * scale) + pull, maxiter=30 * len(scale))[0] / scale
    move = goal - weights
    change = kernel.by_row(move) / fitted
    # The quadratic model underrates the cost of abandoning a rare row.
    step = min(1.0, 0.9 / max(-change.min(), 0.9))
    while step > 1e-6 and shares @ np.log1p(step * change) < step * move.sum() - 1e-15:
        step /= 2
    weights = weights + step * move
    return weights / weights.sum()


def _degree(data: Snapshots) -> int:
    most = data.most_tosses
    return int(next_fast_len(max(4, min(most, int(8.6 * np.sqrt(most)))), real=True))


class _Slope:
    """D on all of [0, 1], from its values at a few nodes.

    In the angle, D is a cosine series of degree K whose terms fall off like exp(−j² / 2K). So
    min(K, 9√K) nodes fix it to rounding error, and its peaks cost no more passes over the rows.
    Each octave of tosses adds a series of its own degree.
    """

    def __init__(self, data: Snapshots, octaves: list[list[Block]]) -> None:
        degrees = [max(_degree(block.data) for block in blocks) for blocks in octaves]
        self.degree = max(degrees)
        self.kernels = [
            Kernel(blocks, np.linspace(0, np.pi, degree + 1), len(data.heads))
            for blocks, degree in zip(octaves, degrees, strict=True)
        ]

    def _series(self, ratios: Floats) -> Floats:
        """Of D − 1."""
        series = np.zeros(self.degree + 1)
        for kernel in self.kernels:
            values = kernel.by_angle(ratios) - 1 / len(self.kernels)
            terms = np.fft.irfft(values)[: len(values)]
            terms[-1] /= 2
            series[: len(terms)] += terms
        return series

    def peaks(self, ratios: Floats) -> tuple[Floats, float]:
        """The angles at which D peaks above 1, and max D − 1."""
        series = self._series(ratios)
        half = OVERSAMPLING * self.degree
        circle = np.fft.irfft(series, 2 * half, norm="forward")
        series[1:] *= 2
        around = np.concatenate([circle[-1:], circle[: half + 2]])
        fine, spacing = around[1:-1], np.pi / half
        tops = np.flatnonzero((fine >= around[:-2]) & (fine >= around[2:]) & (fine > -0.01))
        angles, orders = tops.astype(float) * spacing, np.arange(len(series))
        for _ in range(2):
            phases = angles[:, None] * orders
            rise = -np.sin(phases) @ (series * orders)
            bend = np.maximum(np.cos(phases) @ (series * orders**2), 1e-300)
            angles = angles + np.minimum(np.maximum(rise, -spacing * bend), spacing * bend) / bend
        heights = np.cos(angles[:, None] * orders) @ series
        return to_angle(to_bias(angles[heights > 0])), float(heights.max(initial=fine.max()))
