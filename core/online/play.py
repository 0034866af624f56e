"""Play the forecasters on one stream, and keep score."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints, Seed, draw, seeded
from ..errors import InputError, positive_number
from .bounds import ewa_regret_bound, rwm_rate, rwm_regret_bound
from .forecasters import (
    Experts,
    distributions,
    ewa_losses,
    kl_from_losses,
    leaders,
    log_weights,
    normalised_weights,
    rwm_losses,
)
from .streams import Stream, check_horizon

MAX_WORK = 2_000_000_000


@dataclass(frozen=True, eq=False)
class ExpertRun:
    """T rounds of prediction with expert advice.

    `counts`, `predictions` (EWA's), `picks` (RWM's) and `leaders` have T + 1 rows: row t is the
    state after t outcomes. Losses, regrets, bounds and KLs have one entry a round. `rwm_loss` is
    expected over RWM's draw, and `pick_loss` is what the drawn expert lost. `best_total` is the
    total loss so far of the best expert so far. The KLs are None unless the stream has a truth.
    """

    experts: Floats
    stream: Stream
    eta: float
    rwm_eta: float
    loss_range: float
    counts: Floats
    predictions: Floats
    picks: Ints
    leaders: Ints
    ewa_loss: Floats
    rwm_loss: Floats
    pick_loss: Floats
    leader_loss: Floats
    best_total: Floats
    ewa_kl: Floats | None
    rwm_kl: Floats | None

    def weights(self, rounds: ArrayLike, eta: float | None = None) -> Floats:
        """The experts' weights after so many outcomes.

        Parameters
        ----------
        rounds
            Numbers of outcomes seen, from 0 to T.
        eta
            The learning rate; by default EWA's.

        Returns
        -------
        ndarray
            Rounds × experts. Each row sums to one.

        Examples
        --------
        >>> play_experts([[0.75, 0.25], [0.25, 0.75]], [1, 1]).weights([0, 2])
        array([[0.5, 0.5],
               [0.1, 0.9]])
        """
        counts = self.counts[np.atleast_1d(np.asarray(rounds))]
        rate = self.eta if eta is None else positive_number("eta", eta)
        return normalised_weights(Experts(self.experts).total_losses(counts.T), rate).T

    def regret(self, losses: Floats) -> Floats:
        """After each round, the sum of these losses less that of the best expert so far.

        Parameters
        ----------
        losses
            A forecaster's loss in each round, such as `pick_loss`.

        Returns
        -------
        ndarray
            Nats, one number a round.

        Examples
        --------
        >>> run = play_experts([[0.75, 0.25], [0.25, 0.75]], [1, 1])
        >>> run.regret(run.leader_loss).round(2)
        array([1.1, 1.1])
        """
        return losses.cumsum() - self.best_total

    @property
    def ewa_regret(self) -> Floats:
        """EWA's regret after each round."""
        return self.regret(self.ewa_loss)

    @property
    def rwm_regret(self) -> Floats:
        """RWM's regret after each round, in expectation over its draws."""
        return self.regret(self.rwm_loss)

    @property
    def leader_regret(self) -> Floats:
        """Follow-the-leader's regret after each round."""
        return self.regret(self.leader_loss)

    @property
    def ewa_bound(self) -> float:
        """ln N / η: the most that `ewa_regret` can be. It is infinite if η is above 1."""
        return ewa_regret_bound(math.log(len(self.experts)), self.eta)

    @property
    def rwm_bound(self) -> Floats:
        """ln N / η + η t R² / 8: the most that `rwm_regret` can be after each round t."""
        rounds = np.arange(1, len(self.counts))
        return rwm_regret_bound(math.log(len(self.experts)), rounds, self.rwm_eta, self.loss_range)


def play_experts(
    experts: ArrayLike,
    stream: Stream | ArrayLike,
    eta: float = 1.0,
    rwm_eta: float | None = None,
    seed: Seed = 0,
) -> ExpertRun:
    """Run three forecasters under log loss, from equal weights.

    The exponentially weighted average (EWA) predicts the experts' weighted mean. Randomised
    weighted majority (RWM) draws one expert by weight. Follow-the-leader takes the best so far.

    Parameters
    ----------
    experts
        A distribution over the outcomes in each row.
    stream
        A Stream, or outcomes numbered from 0.
    eta
        EWA's learning rate.
    rwm_eta
        RWM's learning rate; by default the theory's.
    seed
        For RWM's draws.

    Returns
    -------
    ExpertRun
        Each round's predictions, losses, regrets and bounds.

    Examples
    --------
    >>> run = play_experts([[0.75, 0.25], [0.25, 0.75]], [1, 1, 0])
    >>> run.predictions[:, 1]
    array([0.5  , 0.625, 0.7  , 0.625])
    >>> bool(run.ewa_regret[-1] <= run.ewa_bound)
    True

    References
    ----------
    Littlestone and Warmuth (1994), The weighted majority algorithm. Cesa-Bianchi and Lugosi (2006),
    Prediction, Learning, and Games.
    """
    panel = Experts(distributions("experts", experts))
    size, states = panel.probabilities.shape
    stream = _checked(stream, states)
    outcomes, horizon = stream.outcomes, len(stream.outcomes)
    check_work(size * horizon)
    eta = positive_number("eta", eta)
    if rwm_eta is None:
        rwm_eta = rwm_rate(math.log(size), horizon, panel.loss_range)
    rwm_eta = positive_number("rwm_eta", rwm_eta)
    counts = running_counts(outcomes, states)
    if np.isinf(panel.total_losses(counts[:, -1:])).all():
        raise InputError(
            "Every expert gives probability 0 to some outcome in the stream, so none is best. "
            "Clip the experts, or add one that allows every outcome."
        )

    # A child generator, so that RWM's draws are independent of a stream made with the same seed.
    rng = seeded(seed).spawn(1)[0]
    ewa, rwm, best = np.empty_like(counts), np.empty_like(counts), np.empty(horizon + 1)
    picks, leading = np.empty(horizon + 1, int), np.empty(horizon + 1, int)
    for block in panel.blocks(horizon + 1):
        totals = panel.total_losses(counts[:, block])
        ewa[:, block] = ewa_losses(panel, totals, eta)
        rwm[:, block] = rwm_losses(panel, totals, rwm_eta)
        picks[block] = draw(log_weights(totals, rwm_eta), rng, axis=0)
        leading[block], best[block] = leaders(totals), totals.min(axis=0)

    rounds, truth = np.arange(horizon), stream.truth
    return ExpertRun(
        panel.probabilities,
        stream,
        eta,
        rwm_eta,
        panel.loss_range,
        counts=counts.T,
        predictions=np.exp(-ewa.T),
        picks=picks,
        leaders=leading,
        ewa_loss=ewa[outcomes, rounds],
        rwm_loss=rwm[outcomes, rounds],
        pick_loss=panel.losses[picks[:-1], outcomes],
        leader_loss=panel.losses[leading[:-1], outcomes],
        best_total=best[1:],
        ewa_kl=None if truth is None else kl_from_losses(truth.T, ewa[:, :-1]),
        rwm_kl=None if truth is None else kl_from_losses(truth.T, rwm[:, :-1]),
    )


def running_counts(outcomes: Ints, states: int) -> Floats:
    """How often each state has come after 0, 1, …, T outcomes: (states, …, T + 1)."""
    counts = np.zeros((states, *outcomes.shape[:-1], outcomes.shape[-1] + 1))
    np.cumsum(np.equal.outer(np.arange(states), outcomes), axis=-1, out=counts[..., 1:])
    return counts


def check_work(weights: int) -> None:
    if weights > MAX_WORK:
        raise InputError(
            f"That takes {weights:,} weights, one for each expert in each round, and the limit is "
            f"{MAX_WORK:,}. Use fewer experts or rounds."
        )


def _checked(stream: Stream | ArrayLike, states: int) -> Stream:
    if isinstance(stream, Stream) and len(stream.states) != states:
        raise InputError(
            f"The stream has {len(stream.states)} states and the experts {states}. "
            f"Use experts on {len(stream.states)} states."
        )
    outcomes = np.asarray(stream.outcomes if isinstance(stream, Stream) else stream)
    if outcomes.ndim != 1 or outcomes.size == 0 or outcomes.dtype.kind not in "biuf":
        raise InputError(
            "The outcomes must be a list of at least one number. For words, use column_stream."
        )
    check_horizon(len(outcomes), states)
    known = np.isin(outcomes, np.arange(states))
    if not known.all():
        place = int(known.argmin())
        raise InputError(
            f"Outcome {place + 1:,} is {outcomes[place]}. Use whole numbers from 0 to {states - 1}."
        )
    if isinstance(stream, Stream):
        return Stream(outcomes.astype(int), stream.states, stream.truth)
    return Stream(outcomes.astype(int), tuple(range(states)))
