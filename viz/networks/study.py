"""What the studies of rounds over networks share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from hedgerow.core import BayesNet, Grid, InputError
from hedgerow.core.arrays import Floats, Ints
from hedgerow.core.experiments.learners.networks import (
    NetworkProblem,
    NetworkSettings,
)
from hedgerow.core.experiments.script import Script
from hedgerow.core.networks.distribution import Distribution
from hedgerow.core.networks.divergence import Estimate
from hedgerow.core.networks.history import History
from hedgerow.core.networks.rounds import NetworkRun, round_losses
from hedgerow.core.words import counted
from hedgerow.viz.cache import cached, is_known, once
from hedgerow.viz.showing import checked_truth

EWA = "EWA"
QUICK_CELLS = 400_000  # A page that starts on more rows × columns gives a first look.


def problem_of(settings: NetworkSettings) -> NetworkProblem:
    """The rows, which a change to the learner's own settings leaves as they are."""
    return _problem(settings.only("rounds"))


def has_many_new_rows(settings: NetworkSettings) -> bool:
    cells = settings.rounds * len(settings.data.states) if settings.data else 0
    return cells > QUICK_CELLS and not is_known(_problem, settings.only("rounds"))


@cached
def _problem(settings: NetworkSettings) -> NetworkProblem:
    return settings.problem()


def problem_behind(run: NetworkRun, truth: Any, test: Any) -> NetworkProblem:
    """For a run that was made elsewhere."""
    schema = run.experts.schema
    if checked_truth(truth, BayesNet) and truth.schema.columns != schema.columns:
        raise InputError("The truth must have the run's columns, in the same order.")
    return NetworkProblem(schema.decode(run.codes), truth, test)


def grid_steps(tables: object) -> int:
    """How many times a cell costs what it does in an add-α table."""
    return tables.steps if isinstance(tables, Grid) else 1


class LossCurves:
    """Some learners' losses, by name, after about `count` log-spaced rounds.

    The last round's are in the page's answer. The others wait until a curve is drawn.
    """

    def __init__(
        self,
        problem: NetworkProblem,
        count: int,
        learners: Mapping[str, Callable[[int], Distribution]],
    ) -> None:
        spaced = np.geomspace(1, len(problem.train), count)
        self.rounds: Ints = np.unique(spaced.round().astype(int))
        self.names = list(learners) if problem.has_judge else []
        self.at = once(lambda name, rounds: problem.judge(learners[name](rounds)))

    def last(self, name: str) -> Estimate:
        return self.at(name, self.rounds[-1])


@dataclass(frozen=True, eq=False)
class RoundsStudy:
    problem: NetworkProblem
    run: NetworkRun
    past: History
    positions: Floats
    losses: LossCurves
    notes: tuple[str, ...]
    script: Script | None  # defines `run`
    scored: int | None = field(default=None, kw_only=True)  # rounds, if the run has no losses yet

    @cached_property
    def regrets(self) -> tuple[Floats, Floats]:
        """EWA's and RWM's, at each frame."""
        run, ewa, rwm = self.run, self.run.ewa_loss, self.run.rwm_loss
        if self.scored:
            ewa, rwm = round_losses(run.experts, run.codes, run.eta, run.rwm_eta, self.scored)
        return self.past.regret(ewa), self.past.regret(rwm)

    @property
    def names(self) -> tuple[Any, ...]:
        return self.run.experts.schema.columns

    @property
    def all_notes(self) -> tuple[str, ...]:
        blanks = counted(self.run.drawn_blanks, "blank")
        drawn = f"Rounds need whole rows, so they play on one draw of the {blanks}."
        return (*[drawn] * bool(self.run.drawn_blanks), *self.notes)

    @property
    def footnote(self) -> str:
        """What was thinned to keep the page quick."""
        rounds, said = self.run.rounds, []
        scored = self.scored or np.isfinite(self.run.ewa_loss).sum()
        if scored < rounds:
            said.append(f"Regret stops at round {scored:,}.")
        if len(self.past.rounds) <= rounds:
            said.append(f"The player shows {len(self.past.rounds)} of the {rounds:,} rounds.")
        return " ".join(said)
