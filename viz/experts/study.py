"""The Experts page's streams, and its run."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from hedgerow import core
from hedgerow.core.arrays import Floats
from hedgerow.core.online.play import ExpertRun
from hedgerow.core.online.streams import OTHER
from hedgerow.core.words import counted, shortened
from hedgerow.ui.uploads.picker import Picked
from hedgerow.viz.cache import cached

STATES = {2: ("tails", "heads"), 3: ("A", "B", "C")}


@dataclass(frozen=True)
class Game:
    """The page's settings, apart from where the outcomes come from."""

    rounds: int
    steps: int
    floor: int
    eta: float
    rwm_eta: float | None
    seed: int


@dataclass(frozen=True, eq=False)
class ExpertsStudy:
    game: Game
    kind: str  # "iid", "switching", "adversary" or "column"
    run: ExpertRun
    states: tuple[str, ...]
    truth: Floats | None  # a row for each round; for a column, its overall shares
    source: list[str]  # code that defines `experts` and `stream`
    note: str = ""

    @property
    def rounds(self) -> int:
        return len(self.run.ewa_loss)

    @property
    def shown_state(self) -> int:
        """The outcome whose chance the answer quotes: heads on a coin."""
        return 1 if len(self.states) == 2 else 0


@cached
def generated_study(kind: str, truth: tuple[float, ...], game: Game) -> ExpertsStudy:
    experts, grid = _grid(len(truth), game)
    if kind == "adversary":
        stream = core.adversarial_stream(experts, game.rounds)
        code = f"adversarial_stream(experts, {game.rounds})"
    elif kind == "switching":
        truths = [list(truth), [truth[-1], *truth[:-1]]]
        stream = core.switching_stream(truths, game.rounds, game.seed)
        code = f"switching_stream({truths}, {game.rounds}, seed={game.seed})"
    else:
        stream = core.iid_stream(truth, game.rounds, game.seed)
        code = f"iid_stream({list(truth)}, {game.rounds}, seed={game.seed})"
    run = core.play_experts(experts, stream, game.eta, game.rwm_eta, game.seed)
    source = [grid, f"stream = {code}"]
    return ExpertsStudy(game, kind, run, STATES[len(truth)], stream.truth, source)


@cached
def column_study(picked: Picked, column: Any, game: Game) -> ExpertsStudy:
    stream = core.column_stream(picked.data[column], max_states=3)
    states, outcomes = [str(state) for state in stream.states], stream.outcomes[: game.rounds]
    notes = []
    if len(states) == 1:
        notes.append(f"This column is always {states[0]}, so it is played as a coin.")
        states.append(OTHER)
    elif states[-1] == OTHER:
        notes.append("The triangle has three corners, so all but two states are merged into one.")
    if len(outcomes) < len(stream.outcomes):
        notes.append(f"These are the first {len(outcomes):,} of {len(stream.outcomes):,} rows.")
    experts, grid = _grid(len(states), game)
    run = core.play_experts(experts, outcomes, game.eta, game.rwm_eta, game.seed)
    shares = np.tile(run.counts[-1] / len(outcomes), (len(outcomes), 1))
    source = [
        f"table = {picked.code}",
        grid,
        f"stream = column_stream(table[{column!r}], max_states=3).outcomes[:{len(outcomes)}]",
    ]
    names = tuple(shortened(state, 20) for state in states)
    return ExpertsStudy(game, "column", run, names, shares, source, " ".join(notes))


def _grid(states: int, game: Game) -> tuple[Floats, str]:
    code = f"experts = clipped_grid(states={states}, steps={game.steps}, floor={game.floor})"
    return core.clipped_grid(states, game.steps, game.floor), code


def nats(value: float) -> str:
    return f"{value:z.2f}".replace("-", "−") if np.isfinite(value) else "infinite"


def verdict(study: ExpertsStudy) -> str:
    run, state = study.run, study.shown_state
    learned = (
        f"After {counted(study.rounds, 'round')} EWA gives {study.states[state]} "
        f"{run.predictions[-1, state]:.3f}"
    )
    if study.truth is not None:
        source = "column" if study.kind == "column" else "truth"
        learned += f" ({source}: {study.truth[-1, state]:.3g})"
    ewa = f"Its regret is {nats(run.ewa_regret[-1])} nats"
    ewa += f", at most {nats(run.ewa_bound)}" if np.isfinite(run.ewa_bound) else ", with no bound"
    rivals = f"RWM's is {nats(run.rwm_regret[-1])}"
    if study.kind == "adversary":
        rivals += f" and the leader's {nats(run.leader_regret[-1])}"
    return f"{learned}. {ewa}; {rivals}."


def rounds_table(study: ExpertsStudy) -> pd.DataFrame:
    run = study.run
    chances = {
        f"EWA's chance of state {place + 1}, {state}": run.predictions[:-1, place]
        for place, state in enumerate(study.states)
    }
    return pd.DataFrame(
        {
            "round": np.arange(1, study.rounds + 1),
            **chances,
            "outcome": np.array(study.states)[run.stream.outcomes],
            "EWA's loss": run.ewa_loss,
            "RWM's expected loss": run.rwm_loss,
            "loss of RWM's pick": run.pick_loss,
            "leader's loss": run.leader_loss,
            "EWA's regret": run.ewa_regret,
            "EWA's bound": run.ewa_bound,
            "RWM's expected regret": run.rwm_regret,
            "RWM's bound": run.rwm_bound,
            "leader's regret": run.leader_regret,
        }
    )
