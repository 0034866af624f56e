"""EWA and RWM on a clipped grid of explicit experts."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ...arrays import Floats, Ints
from ...errors import InputError, check_choice, whole_number
from ...online import (
    adversarial_stream,
    clipped_grid,
    column_stream,
    iid_stream,
    play_experts,
    switching_stream,
)
from ...online.play import ExpertRun
from ...online.streams import Stream
from ...words import menu_labels
from ..dataset import Dataset
from ..script import Script
from ..settings import Measure, Series, Setting, Settings
from .rounds import ETA, FLOOR, ROUNDS, STEPS, THEORY, rounds_of_data

STREAMS = {
    "iid": "Independent draws",
    "switching": "The truth switches halfway",
    "adversary": "Against the leader",
}
MOST_STATES = 3
GRID = "Grid, clipping and RWM"
CHANCE = Setting("", 0.0, (0.0, 1.0), step=0.01, on="generated")
LETTERS = {2: "TH", 3: "ABC"}  # for the outcomes, in order
DEALT: dict[str, Sequence[object]] = {"adversary": [False]}
WITH_TRUTH = {"stream": ["iid", "switching"], **DEALT}


def _forecasters(measure: str) -> list[Series]:
    return [Series(f"ewa_{measure}", "EWA"), Series(f"rwm_{measure}", "RWM", "random")]


BOUNDS = [
    Series("ewa_bound", "ln N / η", guide=True),
    Series("rwm_bound", "RWM's bound", "random", guide=True),
]
REGRET = Measure("regret", "Regret, in nats", [*_forecasters("regret"), *BOUNDS], form="z.2f")


@dataclass(frozen=True, kw_only=True)
class ExpertSettings(Settings):
    name, label, page, kind = "experts", "Explicit experts", "experts", "table"
    each_seed = "Each seed shuffles the rows."
    with_truth = Measure("KL", "Mean KL of the rounds, in nats", _forecasters("kl")), REGRET
    on_data = Measure("loss", "Loss on the next row, in nats", _forecasters("loss"), False), REGRET

    column: Hashable = Setting("Column", None, on="data", tied=["data"]).field()
    shuffle: bool = Setting("Shuffle the rows", True, on="data", on_page=False).field()
    truth: Sequence[float] | None = Setting("", None, on="generated", offered="api").field()
    states: int = Setting("Experts on a", 2, {2: "Coin", 3: "Triangle"}, on="generated").field(
        buttons=True
    )
    adversary: bool = Setting("Play the adversary", False, on="generated", offered="page").field()
    outcomes: str = Setting("Your outcomes", "H", on="generated", offered="page").field(
        needs={"adversary": [True]}, tied=["states"]
    )
    stream: str = Setting("Stream", "iid", STREAMS, tuple(STREAMS), on="generated").field(
        needs=DEALT
    )
    bias: float = CHANCE.field(
        label="True chance of heads", default=0.7, needs={"states": [2], **WITH_TRUTH}
    )
    a: float = CHANCE.field(
        label="Chance of A", default=0.52, options=(0.0, 0.99), needs={"states": [3], **WITH_TRUTH}
    )
    b: float = CHANCE.field(label="Chance of B", default=0.17, needs={"states": [3], **WITH_TRUTH})
    rounds: int = ROUNDS.field(
        default=200, on_page=100, swept=tuple(ROUNDS.options)[2:], needs=DEALT
    )
    eta: float = ETA.field()
    steps: int = STEPS.field(default=20, options=range(4, 31), group=GRID)
    floor: int = FLOOR.field(options=range(5), group=GRID, help=f"{FLOOR.help} 0 turns it off.")
    theory: bool = THEORY.field(default=True, on_page=False, group=GRID)

    def describe(self, name: str) -> Setting:
        setting = super().describe(name)
        if name == "outcomes" and self.states == 3:
            return replace(setting, default="A")
        if name == "b":
            rest = round(1 - self.a, 12)
            return replace(setting, default=min(setting.default, rest), options=(0.0, rest))
        if name == "column" and self.data:
            columns = list(self.data.states.index)
            return replace(setting, default=columns[0], options=menu_labels(columns))
        if name == "rounds" and self.data:
            setting = rounds_of_data(len(self.data.value), max(ROUNDS.options))
            return replace(setting, options=sorted({*setting.options, *ROUNDS.options}))
        return setting

    def play(self) -> tuple[ExpertRun, tuple[Hashable, ...], Script]:
        """The run, the stream's states, and the script that defines `run`."""
        script = self.data.script("table") if self.data else Script()
        stream: Stream | Ints
        if self.data:
            whole = self._column(self.data, script)
            states, first = whole.states, whole.outcomes[: self.rounds]
            stream = script.define("stream", first, f"stream.outcomes[:{self.rounds}]")
            experts = self._grid(max(len(states), 2), script)
        else:
            experts = self._grid(len(self._chances()), script)
            stream = self._generated(experts, script)
            states = stream.states
        rates = {"eta": self.eta, "rwm_eta": None if self.theory else self.eta}
        run = script.let("run", play_experts, experts, stream, **rates, seed=self.seed)
        return run, states, script

    def _grid(self, states: int, script: Script) -> Floats:
        return script.let("experts", clipped_grid, states, steps=self.steps, floor=self.floor)

    def _chances(self) -> list[float]:
        if self.truth is not None:
            return list(self.truth)
        if self.states == 2:
            return [round(1 - self.bias, 12), self.bias]
        return [self.a, self.b, round(1 - self.a - self.b, 12) + 0.0]

    def _generated(self, experts: Floats, script: Script) -> Stream:
        check_choice("stream", self.stream, STREAMS)
        truth = self._chances()
        if self.adversary:
            chosen = self._chosen()
            return script.define(
                "stream", Stream(chosen, tuple(range(self.states))), str(chosen.tolist())
            )
        if self.stream == "adversary":
            return script.let("stream", adversarial_stream, experts, self.rounds)
        if self.stream == "iid":
            return script.let("stream", iid_stream, truth, self.rounds, seed=self.seed)
        truths = [truth, [truth[-1], *truth[:-1]]]
        return script.let("stream", switching_stream, truths, self.rounds, seed=self.seed)

    def _chosen(self) -> Ints:
        letters, played = LETTERS[self.states], "".join(self.outcomes.upper().split())
        if not 1 <= len(played) <= max(ROUNDS.options) or set(played) - set(letters):
            raise InputError(
                f"Write your outcomes as 1 to {max(ROUNDS.options):,} letters, like {letters * 2}."
            )
        return np.array([letters.index(letter) for letter in played])

    def _column(self, data: Dataset, script: Script) -> Stream:
        table = pd.DataFrame(data.value)
        if self.column not in table:
            raise InputError(f"The table has no column {self.column!r}.")
        column = script.define("column", table[self.column], f"table[{self.column!r}]")
        if self.shuffle:
            column = script.let("column", column.sample, frac=1, random_state=self.seed)
        return script.let("stream", column_stream, column, max_states=MOST_STATES)

    def trial(self) -> dict[str, float]:
        if self.data:
            whole_number("rounds", self.rounds, 1, len(self.data.value))
        run = self.play()[0]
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

    def slopes(self, column: str) -> dict[str, float]:
        forecaster, measure = column.split("_")
        holds = self.eta <= 1 if forecaster == "ewa" else self.theory
        regret = 0.0 if forecaster == "ewa" else 0.5
        if holds and measure == "regret":
            return {"rounds": regret}
        return {"rounds": regret - 1} if holds and (measure, self.stream) == ("kl", "iid") else {}
