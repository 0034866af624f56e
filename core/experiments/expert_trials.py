"""Trials of EWA and RWM on a clipped grid of explicit experts."""

from collections.abc import Callable, Hashable, Sequence

import pandas as pd

from ..arrays import Floats, seeded
from ..errors import InputError, check_choice, whole_number
from ..online import adversarial_stream, clipped_grid, column_stream, play_experts
from ..online.streams import Stream, switching_stream

# The number of states, and the stream that a set of experts will meet.
Problem = tuple[int, Callable[[Floats], Stream]]


def drawn_stream(
    seed: int, truth: Sequence[float] = (0.3, 0.7), stream: str = "iid", rounds: int = 200
) -> Problem:
    check_choice("stream", stream, ("iid", "switching", "adversary"))
    truths = {"iid": [truth], "switching": [truth, [truth[-1], *truth[:-1]]]}
    if stream == "adversary":
        return len(truth), lambda experts: adversarial_stream(experts, rounds)
    return len(truth), lambda experts: switching_stream(truths[stream], rounds, seed)


def shuffled_column(
    seed: int, data: pd.DataFrame, column: Hashable = None, rounds: int | None = None
) -> Problem:
    """A column, by default the first, in the seed's order, with all but 3 states merged."""
    table = pd.DataFrame(data)
    if column is not None and column not in table:
        raise InputError(f"The table has no column {column!r}.")
    whole = column_stream(table.iloc[:, 0] if column is None else table[column], max_states=3)
    outcomes = seeded(seed).permutation(whole.outcomes)
    if rounds is not None:
        outcomes = outcomes[: whole_number("rounds", rounds, 1, len(outcomes))]
    states = max(len(whole.states), 2)
    return states, lambda experts: Stream(outcomes, tuple(range(states)))


def experts(
    problem: Problem,
    /,
    seed: int,
    steps: int = 20,
    floor: int = 1,
    eta: float = 1.0,
    theory: bool = True,
) -> dict[str, float]:
    """RWM runs at the theory's rate for the horizon, or at `eta` if not `theory`."""
    states, stream_for = problem
    grid = clipped_grid(states, steps, floor)
    run = play_experts(grid, stream_for(grid), eta, None if theory else eta, seed)
    measures = {
        "ewa_regret": run.ewa_regret[-1],
        "rwm_regret": run.rwm_regret[-1],
        "ewa_bound": run.ewa_bound,
        "rwm_bound": run.rwm_bound[-1],
    }
    if run.ewa_kl is None or run.rwm_kl is None:
        # Each outcome is predicted before it is seen, so every round is held out.
        return measures | {"ewa_loss": run.ewa_loss.mean(), "rwm_loss": run.rwm_loss.mean()}
    return measures | {"ewa_kl": run.ewa_kl.mean(), "rwm_kl": run.rwm_kl.mean()}
