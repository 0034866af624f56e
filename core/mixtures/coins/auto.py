"""The default learner: the posterior median of the CDF, over many small models.

The Wasserstein distance is the area between CDFs, so the pointwise median has the least expected
distance. The small models have one scale, and ignore the number of tosses. Where that won't do,
the fit is the average of the coins' own posteriors under the drawn mixtures.
"""

import numpy as np
from scipy import sparse

from ...arrays import Floats, Ints, chunks
from ..mixture import Mixture
from .draws import depends_on_tosses, draw_mixtures
from .laplace import Models, fit_models
from .npmle import can_certify, is_quick, merge_close, npmle
from .proposals import log_prior, propose
from .shapes import Kernel
from .snapshots import Snapshots, to_angle, to_bias

MODEL_ROWS, CHECK_ROWS = 80, 800
# Past this many coins the models' own roughness would decide between them.
MODEL_COINS = 1e7
FEWEST_CELLS, MOST_CELLS = 400, 2000
MAX_TILTS = 40
TRIM = 0.35
# Events are rare if this share of the coins has rates this near to 0 or 1.
RARE_SHARE, RARE_RATE = 0.2, 0.01
DRAWN_COINS = 1e6  # More coins than this show detail that the drawn mixtures lack.


def best_estimate(data: Snapshots, seed: int) -> Mixture:
    """The mixture that is expected to be nearest to the truth in Wasserstein distance."""
    rates = data.heads / data.tosses
    if np.ptp(rates) == 0:
        return Mixture(rates[:1], data.shares[:1])
    data = data.as_coins()
    if _suits_small_models(data, seed):
        return posterior_median(data)
    return draw_mixtures(data, seed).average_posterior(data)


def _suits_small_models(data: Snapshots, seed: int) -> bool:
    fewer_side = np.minimum(data.heads, data.tosses - data.heads)
    rare = data.shares @ (fewer_side + 0.5 < RARE_RATE * data.tosses) > RARE_SHARE
    fitting = can_certify(data) if data.counts.sum() > DRAWN_COINS else is_quick(data) and not rare
    return fitting and not depends_on_tosses(data, seed)


def posterior_median(data: Snapshots) -> Mixture:
    """The small models' median, tilted if need be until it explains the data."""
    rates = data.heads / data.tosses
    pilot, _ = npmle(data, tolerance=0.01 * np.sqrt(data.counts.sum()))

    # The models live on [0, 1], stretched over the biases that the data leave possible.
    angles, noise = to_angle(rates), data.tosses**-0.5
    span = np.array([(angles - 3 * noise).min(), (angles + 3 * noise).max()]).clip(0, np.pi)
    low, high = to_bias(span)
    nodes = to_bias(np.linspace(0, np.pi, 200 + int(3 * np.ptp(span) / noise.min())))
    inner = Mixture(((pilot.points - low) / (high - low)).clip(0, 1), pilot.weights)

    biases = low + (high - low) * nodes
    coarse, fine = _pool(data, pilot, biases, MODEL_ROWS, CHECK_ROWS)
    median = _median_of_models(inner, Kernel(nodes, coarse[0]), coarse[1])
    kernel, counts = Kernel(nodes, fine[0]), fine[1]
    atoms = len(merge_close(to_angle(pilot.points), pilot.weights, 0.3 * noise.min())[0])
    values = kernel.at(median.points).clip(1e-12)

    # More spikes than any model has, each well clear of the next, are the NPMLE's home ground.
    resolved = 2.5 * atoms < np.ptp(span) / noise.min()
    if resolved and _deviance(median.weights, values, counts) > atoms * np.log(counts.sum() + 100):
        return npmle(data)[0]
    weights = _reconcile(median.weights, values, counts, min(2 * atoms, len(counts)))
    if weights is None:
        return npmle(data)[0]
    return _half_step(Mixture((low + (high - low) * median.points).clip(0, 1), weights), data)


def _half_step(fit: Mixture, data: Snapshots) -> Mixture:
    """Half a step of EM, which matters where each coin nearly shows its bias.

    The coins' own biases are then a safe estimate, and half way there a wrong model costs little.
    """
    gains = np.zeros(len(fit.points))
    for rows in chunks(len(data.heads), len(gains)):
        kernel = data.take(rows).kernel(fit.points)
        gains += kernel @ (data.shares[rows] / (fit.weights @ kernel))
    return Mixture(fit.points, fit.weights * (1 + gains))


def _pool(
    data: Snapshots, pilot: Mixture, biases: Floats, *limits: int
) -> list[tuple[Floats, Floats]]:
    """For each limit, that many groups of like rows at most: their likelihoods and counts.

    A group's likelihood is the mean of its rows', each relative to the NPMLE's. That leaves the
    NPMLE and the score there exactly as they were.
    """
    fitted = pilot.weights @ data.kernel(pilot.points)
    groups = [_groups(data, limit) for limit in limits]
    counts = [np.bincount(group, data.counts).astype(float) for group in groups]
    means = [
        sparse.csr_array((data.counts / total[group] / fitted, (group, np.arange(len(group)))))
        for group, total in zip(groups, counts, strict=True)
    ]
    blocks = (biases[block] for block in chunks(len(biases), len(fitted)))
    pooled = [[mean @ kernel.T for mean in means] for kernel in map(data.kernel, blocks)]
    return [(np.hstack(parts).T, total) for *parts, total in zip(*pooled, counts, strict=True)]


def _groups(data: Snapshots, limit: int) -> Ints:
    """Number the rows so that those with like tosses and like heads / tosses share a number."""
    octave = np.log2(data.tosses).astype(int)
    place = to_angle(data.heads / data.tosses) * 2 ** (octave / 2) * 4
    while True:
        keys, group = np.unique(place.astype(int) * 32 + octave, return_inverse=True)
        if len(keys) <= limit:
            return group
        place /= 1.3


def _median_of_models(pilot: Mixture, kernel: Kernel, counts: Floats) -> Mixture:
    counts = counts * min(1, MODEL_COINS / counts.sum())
    proposed = list(propose(pilot, kernel, counts))
    models = Models(proposed)
    priors = np.array([log_prior(model) for model in proposed])
    state, height, log_volume = fit_models(models, priors, kernel, counts)
    # Starts that reached the same mode of the same model share its weight.
    recipes = [tuple(sorted(id(part.shape) for part in model)) for model in proposed]
    kind = np.array([recipes.index(recipe) for recipe in recipes])
    twins = (kind == kind[:, None]) & (np.abs(height - height[:, None]) < 0.3)
    evidence = priors + height + log_volume - np.log(twins.sum(axis=1))
    chosen = np.flatnonzero(evidence > evidence.max() - 6)
    belief = np.exp(evidence[chosen] - evidence.max())

    size = int(np.clip(8 * np.sqrt(counts.sum()), FEWEST_CELLS, MOST_CELLS))
    cells = (np.arange(size) + 0.5) / size
    points = np.unique(np.concatenate([cells, *models.atoms(chosen, state[chosen])]))
    cdfs = models.cdfs(chosen, state[chosen], np.append((points[1:] + points[:-1]) / 2, 1))
    # Each model is only its mode, so the middle 30% stands in for the median.
    order = cdfs.argsort(axis=0)
    levels = (belief[order].cumsum(axis=0) / belief.sum()).clip(TRIM, 1 - TRIM)
    cdf = (np.diff(levels, axis=0, prepend=TRIM) * np.take_along_axis(cdfs, order, 0)).sum(axis=0)
    weights = np.diff(cdf, prepend=0)
    return Mixture(points[weights > 1e-13], weights[weights > 1e-13])


def _deviance(weights: Floats, values: Floats, counts: Floats) -> float:
    return float(-2 * np.log(weights @ values) @ counts)


def _reconcile(weights: Floats, values: Floats, counts: Floats, freedom: int) -> Floats | None:
    """Tilt the weights as little as it takes to explain the data, or None if nothing does.

    With many coins or tosses the data show detail that no small model has. Ever less damped
    Gauss–Newton steps add it, until the deviance from the NPMLE is no more than chance.
    """
    allowed = freedom + 3 * np.sqrt(2 * freedom)
    roots, damping, deviance = np.sqrt(counts), counts.sum(), _deviance(weights, values, counts)
    for _ in range(MAX_TILTS):
        if deviance <= allowed:
            return weights
        fitted = weights @ values
        design = (values / fitted - 1) * roots
        scaled = design * np.sqrt(weights)[:, None]
        pull = np.linalg.solve(scaled.T @ scaled + damping * np.eye(len(counts)), roots)
        trial = weights * np.exp(np.arcsinh(design @ pull))
        trial /= trial.sum()
        result = _deviance(trial, values, counts)
        if result < deviance:
            weights, deviance, damping = trial, result, damping / 4
        else:
            damping *= 8
    return None
