"""Sequences of outcomes for the forecasters: random, drifting, hostile, or from a table."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints, Seed, seeded
from ..encoding import encode_table
from ..errors import InputError, whole_number
from .forecasters import Experts, distributions, leaders

MAX_ROUNDS = 10_000_000
MAX_HOSTILE_ROUNDS = 200_000
OTHER = "(all others)"


@dataclass(frozen=True, eq=False)
class Stream:
    """`outcomes[t]` indexes `states`. `truth[t]` is the distribution it was drawn from, if any."""

    outcomes: Ints
    states: tuple[Any, ...]
    truth: Floats | None = None
    skipped_blanks: int = 0


def iid_stream(truth: ArrayLike, horizon: int, seed: Seed = 0) -> Stream:
    """Independent draws from one distribution. A longer horizon extends the same sequence.

    Parameters
    ----------
    truth
        A probability for each outcome.
    horizon
        The number of rounds.
    seed
        For the random draws.

    Returns
    -------
    Stream
        The `outcomes`, numbered from 0, with their `truth`.

    Examples
    --------
    >>> iid_stream([0.2, 0.8], horizon=6, seed=0).outcomes
    array([1, 1, 0, 0, 1, 1])
    """
    return switching_stream([one_distribution(truth)], horizon, seed=seed)


def switching_stream(truths: ArrayLike, horizon: int, seed: Seed = 0) -> Stream:
    """Independent draws from each of the truths in turn, for equal shares of the horizon.

    Parameters
    ----------
    truths
        A distribution over the outcomes in each row.
    horizon
        The number of rounds.
    seed
        For the random draws.

    Returns
    -------
    Stream
        The `outcomes`, numbered from 0, with each round's `truth`.

    Examples
    --------
    >>> switching_stream([[1, 0], [0, 1]], horizon=6).outcomes
    array([0, 0, 0, 1, 1, 1])
    """
    rows = distributions("truth", truths)
    horizon = check_horizon(horizon, rows.shape[1])
    phases = np.arange(horizon) * len(rows) // horizon
    totals = rows.cumsum(axis=1)
    uniforms = seeded(seed).random((horizon, 1))
    outcomes = ((totals / totals[:, -1:])[phases] <= uniforms).sum(axis=1)
    return Stream(outcomes, tuple(range(rows.shape[1])), rows[phases])


def adversarial_stream(experts: ArrayLike, horizon: int) -> Stream:
    """Outcomes that keep unseating the leader, so that following it has linear regret.

    Each outcome is the one that leaves the present leader furthest behind its best rival, or
    least far ahead.

    Parameters
    ----------
    experts
        A distribution over the outcomes in each row.
    horizon
        The number of rounds.

    Returns
    -------
    Stream
        The `outcomes`, numbered from 0. It has no truth.

    Examples
    --------
    >>> adversarial_stream([[0.9, 0.1], [0.1, 0.9]], horizon=6).outcomes
    array([1, 0, 1, 0, 1, 0])

    References
    ----------
    Cesa-Bianchi and Lugosi (2006), Prediction, Learning, and Games.
    """
    panel = Experts(distributions("experts", experts))
    size, states = panel.probabilities.shape
    horizon = whole_number(
        "The horizon", horizon, 1, min(MAX_HOSTILE_ROUNDS, 10**9 // (size * states))
    )
    outcomes = np.zeros(horizon, int)
    # Column a holds the counts as they would be after one more outcome a.
    counts, leader = np.eye(states), 0
    for played in range(horizon):
        totals = panel.total_losses(counts)
        next_leaders = leaders(totals)
        own = totals[leader].copy()
        totals[leader] = np.inf
        rival = totals.min(axis=0)
        # An outcome that every expert has ruled out would end the game.
        lead = np.subtract(
            rival, own, out=np.where(own < np.inf, 1e200, np.inf), where=rival < np.inf
        )
        outcomes[played] = outcome = lead.round(9).argmin()
        counts[outcome] += 1
        leader = next_leaders[outcome]
    return Stream(outcomes, tuple(range(states)))


def column_stream(column: pd.Series | ArrayLike, max_states: int | None = None) -> Stream:
    """A table's column, in the order of its rows.

    A blank has no outcome to predict, so it makes no round; `skipped_blanks` counts them.

    Parameters
    ----------
    column
        A Series or a list of values.
    max_states
        Past this many states, the rarest merge into one.

    Returns
    -------
    Stream
        The `outcomes`, as places among its `states`.

    Examples
    --------
    >>> stream = column_stream(["a", "b", "c", "b", "d", "a"], max_states=3)
    >>> stream.states, stream.outcomes
    (('a', 'b', '(all others)'), array([0, 1, 2, 1, 2, 0]))
    """
    schema, codes = encode_table(pd.DataFrame(column))
    if len(codes) > 1:
        raise InputError(f"A stream is one column, not {len(codes):,}. Give table[name].")
    states, outcomes = schema.states[0], codes[0, codes[0] < schema.sizes[0]].astype(int)
    skipped = codes.shape[1] - len(outcomes)
    if max_states is None or len(states) <= whole_number("max_states", max_states, 2):
        return Stream(outcomes, states, skipped_blanks=skipped)
    counts = np.bincount(outcomes, minlength=len(states))
    kept = np.sort(np.argsort(-counts, kind="stable")[: int(max_states) - 1])
    merged = np.full(len(states), len(kept))
    merged[kept] = np.arange(len(kept))
    return Stream(merged[outcomes], (*(states[state] for state in kept), OTHER), None, skipped)


def one_distribution(truth: ArrayLike) -> Floats:
    rows = distributions("truth", truth)
    if len(rows) > 1:
        raise InputError(f"The truth has {len(rows):,} rows. Give one distribution.")
    return rows[0]


def check_horizon(horizon: int, states: int, name: str = "The horizon") -> int:
    """Every round keeps a few numbers for each state."""
    return whole_number(name, horizon, 1, 2 * MAX_ROUNDS // max(states, 2))
