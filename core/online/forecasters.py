"""The exponentially weighted average (EWA), randomised weighted majority (RWM) and the leader.

An expert's total loss depends only on how often each outcome has been seen. So each function
takes `counts`, of shape (states, histories), and answers for all those histories at once.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints, chunks, log_sum_exp
from ..errors import InputError

BLOCK_CELLS = 1 << 16
# Total losses this close, in relative terms, are a tie that rounding has broken.
TIE = 1e-13


@dataclass(frozen=True, eq=False)
class Experts:
    """Distributions, one a row, with their log losses."""

    probabilities: Floats

    @cached_property
    def rules_out(self) -> Floats:
        """1 where an expert gives an outcome no chance, and so stands to lose without limit."""
        return (self.probabilities == 0).astype(float)

    @cached_property
    def clipped(self) -> bool:
        return not self.rules_out.any()

    @cached_property
    def losses(self) -> Floats:
        with np.errstate(divide="ignore"):
            return -np.log(self.probabilities)

    @cached_property
    def finite_losses(self) -> Floats:
        return np.where(self.rules_out, 0.0, self.losses)

    @cached_property
    def loss_range(self) -> float:
        """R: the most by which two experts' losses can differ in one round."""
        losses = self.losses[:, self.probabilities.any(axis=0)]
        return float(np.ptp(losses, axis=0).max())

    def total_losses(self, counts: Floats) -> Floats:
        """Shape (experts, histories). An outcome that never came costs nothing, even at ∞."""
        # NumPy's sums over experts are quickest with the longer axis contiguous.
        tall = len(self.probabilities) > counts.shape[1]
        totals = np.matmul(self.finite_losses, counts, order="F" if tall else "C")
        if not self.clipped:
            totals[self.rules_out @ counts > 0] = np.inf
        return totals

    def blocks(self, histories: int) -> Iterator[slice]:
        """Runs of histories whose weights fit in the processor's cache."""
        return chunks(histories, len(self.probabilities), BLOCK_CELLS)


def distributions(name: str, values: ArrayLike) -> Floats:
    """Rows of probabilities, checked and rescaled to sum to exactly one."""
    try:
        rows = np.array(values, dtype=float, ndmin=2)
    except (TypeError, ValueError) as error:
        raise InputError(f"The {name} must be probabilities, as many in each row.") from error
    if rows.ndim != 2 or rows.size == 0:
        raise InputError(f"Give the {name} as one or more rows of probabilities.")
    # Probabilities typed to three places, such as 0.333, are near enough.
    faulty = ~(np.abs(np.where(rows < 0, np.nan, rows).sum(axis=1) - 1) < 2e-3)
    if faulty.any():
        row = int(faulty.argmax())
        raise InputError(
            f"Row {row + 1} of the {name} is {rows[row]}. "
            "Give a probability for every outcome, with sum 1."
        )
    return rows / rows.sum(axis=1, keepdims=True)


def log_weights(totals: Floats, eta: float) -> Floats:
    """−η × each expert's total loss, shifted to put the leader at 0."""
    with np.errstate(over="ignore"):
        return (totals.min(axis=0) - totals) * eta


def normalised_weights(totals: Floats, eta: float) -> Floats:
    weights = np.exp(log_weights(totals, eta))
    return weights / weights.sum(axis=0)


def ewa_losses(experts: Experts, totals: Floats, eta: float) -> Floats:
    """−ln of the weighted average of the experts, for each next outcome: (states, histories)."""
    logs = log_weights(totals, eta)
    mixed = experts.probabilities.T @ np.exp(logs)
    with np.errstate(divide="ignore"):
        log_mixed = np.log(mixed)
    # An outcome that only far-behind experts allow is very unlikely, but its loss is finite.
    for state in np.flatnonzero(mixed.min(axis=1) < 1e-280):
        log_mixed[state] = log_sum_exp(logs - experts.losses[:, [state]], axis=0)
    return np.log(mixed.sum(axis=0)) - log_mixed


def rwm_losses(experts: Experts, totals: Floats, eta: float) -> Floats:
    """The expected loss of an expert drawn by weight, for each next outcome, in the same shape."""
    losses = experts.finite_losses.T @ normalised_weights(totals, eta)
    if not experts.clipped:
        losses[experts.rules_out.T @ np.isfinite(totals) > 0] = np.inf
    return losses


def leaders(totals: Floats) -> Ints:
    """The expert that has lost least; the first of them in a tie."""
    return (totals <= totals.min(axis=0) * (1 + TIE)).argmax(axis=0)


def kl_from_losses(truth: Floats, losses: Floats) -> Floats:
    """KL(truth ‖ P) along the first axis, from P's loss on each outcome."""
    possible = truth > 0
    excess = np.where(possible, losses + np.log(np.where(possible, truth, 1.0)), 0.0)
    return np.maximum((truth * excess).sum(axis=0), 0.0)
