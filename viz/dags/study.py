"""Everything that the DAGs page computes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from hedgerow.core import BayesNet, BDe, learn_network
from hedgerow.core.arrays import Floats, Ints
from hedgerow.core.experiments.learners.dags import DagSettings
from hedgerow.core.experiments.learners.networks import NetworkProblem, NetworkSettings
from hedgerow.core.experiments.script import Script
from hedgerow.core.networks.distribution import Distribution
from hedgerow.core.networks.divergence import Estimate
from hedgerow.core.networks.edges import LIKELY, Arrows, Graph
from hedgerow.core.networks.settling import settling
from hedgerow.core.turns import TURNS
from hedgerow.core.workers import Progress, movable
from hedgerow.viz.cache import cached, once
from hedgerow.viz.dags.layout import Layers, layers_of
from hedgerow.viz.networks.study import problem_of

FIRST_ROWS = 10
SLOW_SECONDS = 0.5  # A study that is expected to take longer gets a first look.
FEWEST_FRAMES, MOST_FRAMES, COLUMN_FRAMES = 4, 12, 200  # columns × frames, within those limits
FIRST_LOOK_TABLES = BDe(16)


@dataclass(frozen=True, eq=False)
class Beliefs:
    """Probabilities by frame, as (frames, u, v)."""

    joined: Floats  # symmetric
    forced: Floats

    @classmethod
    def of(cls, *frames: Arrows) -> "Beliefs":
        return cls(np.array([a.either_way for a in frames]), np.array([a.forced for a in frames]))

    def mistakes(self, true: np.ndarray) -> dict[str, np.ndarray]:
        """The pairs u < v that differ from the `true` arrows [parent, child], by kind."""
        likely, real = self.joined > LIKELY, true | true.T
        backwards = (self.forced > LIKELY) & true.T
        return {
            "missing": np.triu(real & ~likely),
            "extra": np.triu(likely & ~real),
            "reversed": np.triu(backwards | backwards.swapaxes(1, 2)),
        }


@dataclass(frozen=True, eq=False)
class Findings:
    """Any network model's edges, beside the truth if it is known."""

    model: Distribution
    truth: BayesNet | None = None

    @property
    def names(self) -> tuple[object, ...]:
        return self.model.schema.columns

    @cached_property
    def arrows(self) -> Arrows:
        return self.model.arrows()

    @cached_property
    def beliefs(self) -> Beliefs:
        return Beliefs.of(self.arrows)

    @cached_property
    def table(self) -> pd.DataFrame:
        return self.model.edge_table()

    @cached_property
    def ranked(self) -> Ints:
        """The table's (source, target), by position."""
        places = {name: place for place, name in enumerate(self.names)}
        ends = [[places[name] for name in self.table[end]] for end in ("source", "target")]
        return np.array(ends, dtype=int).T

    def leaning(self, pair: tuple[int, int]) -> tuple[int, int]:
        """The pair as the table lists it."""
        u, v = pair
        return (u, v) if (self.ranked == pair).all(axis=1).any() else (v, u)

    @cached_property
    def true_arrows(self) -> np.ndarray | None:
        if self.truth is None:
            return None
        # A parent that makes no difference to its child's table is no edge to be missed.
        real = np.zeros((len(self.names),) * 2, dtype=bool)
        for child, parents in enumerate(self.truth.parent_nodes):
            table = self.truth.tables[child]
            for axis, parent in enumerate(parents):
                real[parent, child] = not np.allclose(np.ptp(table, axis=axis), 0)
        order = list(map(self.truth.schema.columns.index, self.names))
        return real[np.ix_(order, order)]

    @cached_property
    def layers(self) -> Layers:
        likely = self.ranked[self.table["probability"] > LIKELY]
        forced = self.arrows.forced[tuple(likely.T)] > LIKELY
        undecided, missed = likely[~forced], np.empty((0, 2), dtype=int)
        if self.true_arrows is not None:
            missed = np.argwhere(self.true_arrows & (self.arrows.either_way <= LIKELY))
            upside_down = self.true_arrows.T[tuple(undecided.T)]
            undecided = np.where(upside_down[:, None], undecided[:, ::-1], undecided)
        return layers_of(self.names, likely[forced], undecided, missed)


@dataclass(frozen=True, eq=False)
class Past:
    beliefs: Beliefs
    draws: list[Graph]  # one for each frame


@dataclass(frozen=True, eq=False)
class DagStudy:
    settings: DagSettings
    problem: NetworkProblem
    found: Findings
    loss: Estimate
    rows: Ints  # of each frame
    past: Callable[[], Past]  # slow, so it waits until the first picture is sent
    script: Script  # defines `model`


@dataclass(unsafe_hash=True)
class Watcher:
    """Hears of a study's progress. All are equal, so that they share the cache."""

    progress: Progress | None = field(default=None, compare=False)


@cached
def dag_study(settings: DagSettings, watcher: Watcher) -> DagStudy:
    problem = problem_of(settings)
    # A worker can't report its progress.
    learn = movable(_learn) if TURNS.crowded else partial(_learn, progress=watcher.progress)
    found, loss, script = learn(settings, problem)
    model: Any = found.model
    count, size = problem.train.shape
    frames = int(np.clip(COLUMN_FRAMES // size, FEWEST_FRAMES, MOST_FRAMES))
    rows = np.unique(np.geomspace(min(FIRST_ROWS, count), count, frames).round().astype(int))

    def past() -> Past:
        codes, dags = model.schema.encode(problem.train), settings.structures(Script())
        stages = settling(model, codes, dags, rows[:-1], settings.seed)
        stages.append((found.arrows, model.sample_networks(1, settings.seed)[0].parent_nodes))
        return Past(Beliefs.of(*(each for each, _ in stages)), [draw for _, draw in stages])

    return DagStudy(settings, problem, found, loss, rows, once(past), script)


def _learn(
    settings: DagSettings, problem: NetworkProblem, progress: Progress | None = None
) -> tuple[Findings, Estimate, Script]:
    script = problem.script.branch()
    model = settings.fit(problem, script, progress)
    found = Findings(model, problem.truth)
    _ = found.layers  # so that a worker does this too
    return found, problem.judge(model), script


@cached
def first_look(settings: NetworkSettings) -> Findings:
    """Forests on the same rows, which take a moment where DAGs take many."""
    problem = problem_of(settings)
    return Findings(learn_network(problem.train, tables=FIRST_LOOK_TABLES, eta=1.0), problem.truth)
