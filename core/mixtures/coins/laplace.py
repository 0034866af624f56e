"""Fit many small mixture models at once, and weigh each by Laplace's approximation."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from .shapes import Kernel, Shape

MAX_STEPS = 30
NUDGE = 1e-6
LOGIT_SCALE = 0.7
HOPELESS_NATS, CONVERGED_NATS = 8, 0.05


class Part(NamedTuple):
    """One component of a model, with the weight, mean and spread that its fit starts from."""

    shape: Shape
    weight: float
    mean: float = 0.5
    spread: float = 0.27


class Models:
    """A batch of mixtures of shapes.

    A model's state holds, for each part, the logit of its weight and then its parameters. Methods
    take the numbers of some `chosen` models, and one state a row for them.
    """

    def __init__(self, models: Sequence[Sequence[Part]]) -> None:
        width = max(sum(1 + part.shape.size for part in model) for model in models)
        self.start = np.zeros((len(models), width))
        self.is_logit = np.zeros(self.start.shape, dtype=bool)
        places: dict[Shape, list[tuple[int, int]]] = {}
        for row, model in enumerate(models):
            values: list[float] = []
            for shape, weight, mean, spread in model:
                places.setdefault(shape, []).append((row, len(values)))
                self.is_logit[row, len(values)] = True
                values += [
                    np.log(weight * len(model) + 0.01) / LOGIT_SCALE,
                    *shape.start(mean, spread),
                ]
            self.start[row, : len(values)] = values
        self.places = {shape: np.array(pairs).T for shape, pairs in places.items()}

    def _weights(self, chosen: Ints, state: Floats) -> Floats:
        weights = np.exp(LOGIT_SCALE * state) * self.is_logit[chosen]
        return weights / weights.sum(axis=1, keepdims=True)

    def _parts(self, chosen: Ints, state: Floats) -> Iterator[tuple[Shape, Ints, Ints, Floats]]:
        """For each shape, its parts' rows in the state, their columns, and their parameters."""
        position = np.full(len(self.start), -1)
        position[chosen] = np.arange(len(chosen))
        for shape, (models, logits) in self.places.items():
            rows = position[models]
            kept = rows >= 0
            if kept.any():
                rows, slots = rows[kept], logits[kept, None] + np.arange(shape.size + 1)
                yield shape, rows, slots, state[rows[:, None], slots[:, 1:]]

    def likelihoods(self, chosen: Ints, state: Floats, kernel: Kernel) -> tuple[Floats, Floats]:
        """Each model's likelihood of each row of data, and its derivatives by the state."""
        weights = self._weights(chosen, state)
        slopes = np.zeros((*state.shape, kernel.cells.shape[1]))
        for shape, rows, slots, values in self._parts(chosen, state):
            nudged = values[:, None] + NUDGE * np.eye(shape.size + 1)[:, 1:]
            results = shape.likelihoods(nudged.reshape(slots.size, shape.size), kernel)
            results = results.reshape(*slots.shape, -1)
            results[:, 1:] -= results[:, :1]
            results[:, 1:] *= (weights[rows, slots[:, 0]] / NUDGE)[:, None, None]
            slopes[rows[:, None], slots] = results
        # So far each logit's slot holds its part's own likelihoods.
        fitted = (weights[:, None] @ slopes)[:, 0]
        logits = np.nonzero(weights)
        slopes[logits] = (slopes[logits] - fitted[logits[0]]) * (LOGIT_SCALE * weights[logits])[
            :, None
        ]
        return np.maximum(fitted, 1e-12), slopes

    def atoms(self, chosen: Ints, state: Floats) -> list[Floats]:
        """Where the models' CDFs jump."""
        return [
            shape.atom(values) for shape, *_, values in self._parts(chosen, state) if shape.atom
        ]

    def cdfs(self, chosen: Ints, state: Floats, at: Floats) -> Floats:
        """Each model's CDF, of shape (chosen, at)."""
        weights, cdfs = self._weights(chosen, state), np.zeros((len(chosen), len(at)))
        for shape, rows, slots, values in self._parts(chosen, state):
            for row, cdf, slot in zip(rows, shape.cdf(values, at), slots[:, 0], strict=True):
                cdfs[row] += weights[row, slot] * cdf
        return cdfs


def fit_models(
    models: Models, log_priors: Floats, kernel: Kernel, counts: Floats
) -> tuple[Floats, Floats, Floats]:
    """Each model's posterior mode, its log posterior there, and the log of the mode's volume.

    The steps are Levenberg–Marquardt's. The kernel is relative to a good fit, so likelihoods near
    1 are the aim. A model stops once it has converged or cannot catch up with the best.
    """

    def measure(chosen: Ints, state: Floats) -> tuple[Floats, Floats, Floats]:
        fitted, slopes = models.likelihoods(chosen, state, kernel)
        gradient = (slopes @ (counts / fitted)[..., None])[..., 0] - state
        # Between Fisher's power of 1, which overshoots in the tails, and Newton's 2, which crawls.
        slopes *= np.sqrt(counts / fitted**1.5)[:, None]
        height = np.log(fitted) @ counts - (state**2).sum(axis=1) / 2
        return height, gradient, slopes @ slopes.transpose(0, 2, 1) + identity

    state, identity = models.start.copy(), np.eye(models.start.shape[1])
    active, damping = np.arange(len(state)), np.full(len(state), 3.0)
    height, gradient, bend = measure(active, state)
    for left in range(MAX_STEPS, 0, -1):
        system = bend[active] + damping[active, None, None] * identity
        move = np.linalg.solve(system, gradient[active, :, None])[..., 0]
        promise = (move * gradient[active]).sum(axis=1)
        hopeful = (height + log_priors)[active] + promise * left > (
            height + log_priors
        ).max() - HOPELESS_NATS
        going = hopeful & (promise > CONVERGED_NATS)
        active, move = active[going], move[going]
        if not active.size:
            break
        move /= np.maximum(1, np.abs(move).max(axis=1, keepdims=True) / 1.5)
        trial = (state[active] + move).clip(-8, 8)
        result = measure(active, trial)
        better = result[0] > height[active]
        for old, new in zip((state, height, gradient, bend), (trial, *result), strict=True):
            old[active[better]] = new[better]
        damping[active] = np.where(better, damping[active] / 3, damping[active] * 5 + 2)
    return state, height, -np.linalg.slogdet(bend)[1] / 2
