"""From low regret to learning: E[average KL] ≤ E[regret] / T + the best expert's KL."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints, Seed
from ..errors import InputError, check_choice, positive_number, whole_number
from .bounds import rwm_rate
from .forecasters import Experts, distributions, ewa_losses, kl_from_losses, rwm_losses
from .play import check_work, running_counts
from .streams import check_horizon, iid_stream, one_distribution

Algorithm = Literal["ewa", "rwm"]
LOSSES = {"ewa": ewa_losses, "rwm": rwm_losses}


@dataclass(frozen=True, eq=False)
class LemmaRuns:
    """The lemma's two sides, of shape (runs, rounds); column t − 1 is for a horizon of t.

    `kl` is KL(truth ‖ prediction) averaged over the rounds so far, and `bound` is regret / t plus
    `best_kl`. The lemma orders their expectations, not their values in any one run.
    """

    kl: Floats
    bound: Floats
    best_kl: float

    @property
    def crossed(self) -> Floats:
        """The share of runs whose KL is above their own bound, at each round."""
        return (self.kl > self.bound + 1e-12).mean(axis=0)

    @property
    def slack(self) -> Floats:
        """Mean bound less mean KL, at each round."""
        return (self.bound - self.kl).mean(axis=0)

    @property
    def slack_error(self) -> Floats:
        """The standard error of `slack`."""
        return (self.bound - self.kl).std(axis=0, ddof=1) / math.sqrt(len(self.kl))


def regret_lemma(
    experts: ArrayLike,
    truth: ArrayLike,
    horizon: int,
    runs: int = 500,
    algorithm: Algorithm = "ewa",
    eta: float | None = None,
    seed: Seed = 0,
) -> LemmaRuns:
    """Both sides of E[average KL] ≤ E[regret] / T + the best expert's KL, on many streams.

    Parameters
    ----------
    experts
        A distribution over the outcomes in each row.
    truth
        The distribution that every outcome is drawn from.
    horizon
        Rounds in each run, T.
    runs
        Independent streams.
    algorithm
        "ewa", the exponentially weighted average, or "rwm", randomised weighted majority.
    eta
        The learning rate; by default the theory's.
    seed
        For the streams.

    Returns
    -------
    LemmaRuns
        `kl` and `bound`, runs × rounds, with their mean `slack` and its standard error.

    Examples
    --------
    >>> lemma = regret_lemma([[0.7, 0.3], [0.5, 0.5], [0.3, 0.7]], [0.4, 0.6], horizon=50)
    >>> bool(lemma.slack[-1] > 0), bool(lemma.crossed[-1] > 0)
    (True, True)

    References
    ----------
    Cesa-Bianchi, Conconi and Gentile (2004), On the generalization ability of on-line learning
    algorithms.
    """
    panel, truth = Experts(distributions("experts", experts)), one_distribution(truth)
    size, states = panel.probabilities.shape
    if len(truth) != states:
        raise InputError(f"The truth has {len(truth)} states and the experts {states}. Match them.")
    check_choice("algorithm", algorithm, LOSSES)
    horizon, runs = check_horizon(horizon, states), whole_number("runs", runs, 2)
    check_work(size * horizon * runs)
    best_kl = float(kl_from_losses(truth[:, None], panel.losses.T).min())
    if math.isinf(best_kl) or (algorithm == "rwm" and panel.rules_out[:, truth > 0].any()):
        raise InputError(
            "An expert that may be played rules out a possible outcome, so both sides of the "
            "lemma are infinite. Clip the experts."
        )
    if eta is None:
        eta = 1.0 if algorithm == "ewa" else rwm_rate(math.log(size), horizon, panel.loss_range)
    eta = positive_number("eta", eta)

    check_horizon(runs * horizon, states, "Runs × rounds")
    outcomes = iid_stream(truth, runs * horizon, seed).outcomes.reshape(runs, horizon)
    counts, places = _distinct(running_counts(outcomes, states))
    losses, best = np.empty_like(counts), np.empty(counts.shape[1])
    for block in panel.blocks(len(best)):
        totals = panel.total_losses(counts[:, block])
        losses[:, block], best[block] = LOSSES[algorithm](panel, totals, eta), totals.min(axis=0)

    before, after, rounds = places[:, :-1], places[:, 1:], np.arange(1, horizon + 1)
    kl = kl_from_losses(truth[:, None], losses)[before].cumsum(axis=1) / rounds
    regret = losses[outcomes, before].cumsum(axis=1) - best[after]
    return LemmaRuns(kl, regret / rounds + best_kl, best_kl)


def _distinct(counts: Floats) -> tuple[Floats, Ints]:
    """The different count vectors, and each history's place among them: most runs share them."""
    flat = counts.reshape(len(counts), -1)
    places = np.zeros(flat.shape[1], int)
    for row in flat.astype(int):
        places = pd.factorize(places * counts.shape[-1] + row)[0]
    distinct = np.empty((len(flat), places.max() + 1))
    distinct[:, places] = flat
    return distinct, places.reshape(counts.shape[1:])
