"""The talk's clipped and bucketed tables, summed by convolution rather than listed."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints, draw
from ..errors import InputError, whole_number

MAX_STEPS = 1000


@dataclass(frozen=True)
class Grid:
    """Every table whose rows are (j₁ … j_k) / steps, with whole j ≥ floor that sum to `steps`.

    A row's weight is a product over states, so its sum is a convolution over the spare steps that
    each state takes beyond the floor.

    Parameters
    ----------
    steps
        How many steps make a probability of 1.
    floor
        The fewest steps that a state may have.

    Examples
    --------
    >>> round(math.exp(Grid(steps=10).log_experts(states=2)))
    9

    References
    ----------
    Bhattacharyya, Gayen, John, Sen and Vinodchandran, "Distribution Learning Meets Graph Structure
    Sampling".
    """

    steps: int
    floor: int = 1

    def __post_init__(self) -> None:
        object.__setattr__(self, "steps", whole_number("steps", self.steps, 1, MAX_STEPS))
        object.__setattr__(self, "floor", whole_number("floor", self.floor, 1, self.steps))

    def _levels(self, states: int) -> Floats:
        """The probabilities that a state can have."""
        spare = self.steps - states * self.floor
        if spare < 0:
            raise InputError(
                f"{self} has no row for a column of {states} states. "
                f"Use at least {states * self.floor} steps."
            )
        return (self.floor + np.arange(spare + 1)) / self.steps

    def _best_spares(self, counts: Floats) -> tuple[Ints, Floats]:
        """The best row's spare steps for each state, and the gain of the last step given out.

        Gains fall with each step that a state takes, so the largest of them make the best row.
        """
        rises = np.diff(np.log(self._levels(len(counts))))
        if not len(rises):
            return np.zeros(counts.shape, dtype=int), np.zeros(counts.shape[1:])
        gains = np.multiply.outer(np.moveaxis(counts, 0, -1), rises).reshape(*counts.shape[1:], -1)
        top = np.argpartition(gains, -len(rises))[..., -len(rises) :]
        spares = [(top // len(rises) == state).sum(axis=-1) for state in range(len(counts))]
        return np.array(spares), np.take_along_axis(gains, top[..., :1], axis=-1)[..., 0]

    def _terms(self, counts: Floats, eta: float) -> tuple[Floats, Floats]:
        """Each state's weight for each number of spare steps (spare, k, ...), and their ln scale.

        Charging every step the last gain changes all rows alike, and puts each state's peak at the
        best row. The sum is then at least 1, so nothing that matters can underflow.
        """
        levels = self._levels(len(counts))
        price = self._best_spares(counts)[1]
        charges = np.multiply.outer(np.arange(len(levels)), price)
        terms = eta * (np.multiply.outer(np.log(levels), counts) - charges[:, None])
        peaks = terms.max(axis=0)
        return np.exp(terms - peaks), peaks.sum(axis=0) + eta * charges[-1]

    def _first_state(self, counts: Floats, eta: float) -> Floats:
        """The weighted distribution of the first state's level: (..., levels)."""
        weights = _first_weights(self._terms(counts, eta)[0])
        return np.moveaxis(weights / weights.sum(axis=0), 0, -1)

    def log_weight(self, counts: Floats, shares: Floats, eta: float) -> Floats:
        terms, scale = self._terms(counts, eta)
        return np.log(_first_weights(terms).sum(axis=0)) + scale - self.log_experts(len(counts))

    def predict(self, counts: Floats, shares: Floats, eta: float) -> Floats:
        turns = (np.roll(counts, -state, axis=0) for state in range(len(counts)))
        return np.array([self._first_state(turn, eta) for turn in turns]) @ self._levels(
            len(counts)
        )

    def draw(self, counts: Floats, shares: Floats, eta: float, rng: np.random.Generator) -> Floats:
        terms, levels = self._terms(counts, eta)[0], self._levels(len(counts))
        taken = np.arange(len(levels)).reshape(-1, *[1] * (counts.ndim - 1))
        left = np.full(counts.shape[1:], len(levels) - 1)
        spares = []
        for state, rest in enumerate(_later_sums(terms)):
            weights = terms[:, state] * np.take_along_axis(rest, (left - taken).clip(0), axis=0)
            with np.errstate(divide="ignore"):
                spares.append(draw(np.log(weights * (taken <= left)), rng, axis=0))
            left = left - spares[-1]
        return levels[np.array(spares)]

    def observe(self, counts: Floats, shares: Floats, eta: float) -> tuple[Floats, Floats, Floats]:
        shares, levels = self._first_state(counts, eta), self._levels(len(counts))
        return np.log(shares @ levels), -shares @ np.log(levels), np.log(shares @ levels**eta)

    def least_loss(self, counts: Floats, shares: Floats) -> Floats:
        return -(counts * np.log(self.hindsight(counts, counts, shares))).sum(axis=0)

    def hindsight(self, counts: Floats, final: Floats, shares: Floats) -> Floats:
        return self._levels(len(final))[self._best_spares(final)[0]]

    def log_experts(self, states: int) -> float:
        return math.log(math.comb(len(self._levels(states)) + states - 2, states - 1))

    def smallest(self, states: int, shares: Floats, horizon: int) -> Floats:
        return np.full(shares.shape, self.floor / self.steps if states > 1 else 1.0)


def _later_sums(terms: Floats) -> list[Floats]:
    """For each state, the weight with which the states after it take 0, 1, … spare steps."""
    nothing = np.zeros_like(terms[:, 0])
    nothing[0] = 1
    sums = [nothing, terms[:, -1]]
    for state in range(terms.shape[1] - 2, 0, -1):
        pairs = ((terms[: spare + 1, state], sums[-1][spare::-1]) for spare in range(len(terms)))
        sums.append(np.array([np.einsum("j...,j...->...", *pair) for pair in pairs]))
    return sums[: terms.shape[1]][::-1]


def _first_weights(terms: Floats) -> Floats:
    """The total weight of the rows in which the first state takes 0, 1, … spare steps."""
    return terms[:, 0] * _later_sums(terms)[0][::-1]
