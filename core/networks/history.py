"""A run as it stood after chosen rounds: what the player shows."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints, seeded
from ..online.bounds import ewa_regret_bound, rwm_regret_bound
from .rounds import NetworkRun


@dataclass(frozen=True, eq=False)
class History:
    """The first axis of every array follows `rounds`."""

    rounds: Ints
    edges: Floats  # (rounds, parent, child): probabilities at EWA's rate
    drawn: Floats  # (rounds, parent, child): 1 for the edges of RWM's draw
    least_loss: Floats  # the total of the best expert so far
    ewa_bound: Floats
    rwm_bound: Floats

    def regret(self, losses: Floats) -> Floats:
        """Of a forecaster with these losses, one for every round of the run."""
        return np.append(0, losses.cumsum())[self.rounds] - self.least_loss


def history(run: NetworkRun, rounds: Ints, seed: int = 0) -> History:
    """Look at a run after each of the ascending `rounds`, from 0 to its length."""
    experts, space, rng = run.experts, run.experts.space, seeded(seed)
    choices, parts = experts.surprises(), []
    for counts in experts.counts_after(run.codes, rounds):
        weights = {eta: experts.log_weights(counts, eta) for eta in {run.eta, run.rwm_eta}}
        losses = experts.least_losses(counts)
        best = space.best(-losses)
        drawn = np.zeros_like(losses)
        np.put_along_axis(drawn, space.sample(weights[run.rwm_eta], 1, rng)[:, 0], 1, axis=1)
        parts.append(
            (
                experts.edges(space.marginals(weights[run.eta])).clip(0, 1),
                experts.edges(drawn),
                np.take_along_axis(losses, best, axis=1).sum(axis=1),
                experts.log_structures + choices[best].sum(axis=1),
            )
        )
    edges, drawn, least, surprise = map(np.concatenate, zip(*parts, strict=True))
    rwm_bounds = [
        rwm_regret_bound(log_experts, at, run.rwm_eta, run.loss_range)
        for log_experts, at in zip(surprise, rounds, strict=True)
    ]
    return History(
        rounds,
        edges,
        drawn,
        least,
        ewa_bound=np.array([ewa_regret_bound(log_experts, run.eta) for log_experts in surprise]),
        rwm_bound=np.array(rwm_bounds),
    )
