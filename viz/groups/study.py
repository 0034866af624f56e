"""Everything that the Groups page computes."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from hedgerow.core import learn_network
from hedgerow.core.arrays import Floats, Ints, log_sum_exp
from hedgerow.core.encoding import encode_table
from hedgerow.core.experiments.learners.groups import GroupProblem, GroupSettings
from hedgerow.core.experiments.script import Script
from hedgerow.core.networks.folds import CLEAR, shortfalls
from hedgerow.core.networks.groups import GroupMixture
from hedgerow.core.networks.groups.chain import pooled
from hedgerow.core.networks.groups.choice import readable_choice
from hedgerow.core.networks.groups.model import log_joint
from hedgerow.core.networks.groups.sweeps import GroupRun, rough_groups
from hedgerow.core.networks.stack import Stack
from hedgerow.core.structures.space import NO_PARENT
from hedgerow.core.workers import movable
from hedgerow.viz.cache import cached

MOST_DOTS = 600
# An edge is drawn as thick as its share of the recent sweeps: each counts this much of the next.
MEMORY = 0.75


@dataclass(frozen=True, eq=False)
class GroupStudy:
    """With a `run`, the frames are its start, each sweep, and the result; without, the result."""

    problem: GroupProblem
    model: GroupMixture
    run: GroupRun | None = None
    seed: int = 0
    script: Script | None = None  # defines `run`
    forest_scores: Floats = field(default_factory=lambda: np.empty(0))  # of `one_forest`

    @cached_property
    def groups(self) -> Ints:
        """The likeliest group of each row that gets a dot."""
        rows = self.problem.train.head(MOST_DOTS)
        return self.model.memberships(rows).to_numpy().argmax(axis=1)

    @cached_property
    def labels(self) -> Ints:
        """(frames, dots)."""
        past = list(self.run.labels[:, :MOST_DOTS]) if self.run else []
        return np.array([*past, self.groups], dtype=int)

    @cached_property
    def shares(self) -> Floats:
        """(frames, groups)."""
        past = list(self.run.labels) if self.run else []
        sizes = [np.bincount(labels, minlength=self.model.k) / len(labels) for labels in past]
        return np.array([*sizes, self.model.grouping.weights])

    @cached_property
    def edges(self) -> Floats:
        """(frames, groups, u, v), for u < v: how much of late each group's forest has the edge."""
        if not self.run:
            return _held_edges(self.model.grouping)[None]
        frames = [np.zeros_like(_held_edges(self.model.grouping))]
        for stack in self.run.stacks:
            frames.append(MEMORY * frames[-1] + (1 - MEMORY) * _held_edges(stack))
        return np.array([*frames, frames[-1]])

    @cached_property
    def scores(self) -> Floats:
        return self.model.log_prob(self.problem.test)

    @property
    def beats_one_forest(self) -> bool:
        gaps, errors = shortfalls(np.array([self.forest_scores, self.scores]))
        return bool(gaps[0] > CLEAR * errors[0])

    @cached_property
    def losses(self) -> Floats:
        """The held-out loss after each sweep. Each sweep's groups score the rows just once."""
        assert self.run
        stacks, codes = self.run.stacks, self.run.schema.encode(self.problem.test, partial=True)
        joint = log_joint(pooled(stacks), codes).reshape(len(stacks), self.model.k, -1)
        scores = log_sum_exp(joint, 1) + np.log(len(stacks))
        later = (scores[end // 2 : end] for end in range(1, len(scores) + 1))
        return np.array([np.log(len(part)) - log_sum_exp(part, 0).mean() for part in later])

    @cached_property
    def tuning(self) -> pd.DataFrame:
        """How each number of groups does, whether or not the run's was chosen so."""
        if self.model.tuning is not None:
            return self.model.tuning
        return readable_choice(*encode_table(self.problem.train), self.seed).report()


def _held_edges(stack: Stack) -> np.ndarray:
    parents = stack.families.parents[stack.members, 0]
    group, child = np.nonzero(parents != NO_PARENT)
    held = np.zeros((*parents.shape, parents.shape[1]), np.float32)
    ends = parents[group, child], child
    held[group, np.minimum(*ends), np.maximum(*ends)] = 1
    return held


def one_forest(train: pd.DataFrame, test: pd.DataFrame | None, seed: int = 0) -> Floats:
    """The log-probability of each held-out row, with no groups."""
    return np.empty(0) if test is None else learn_network(train, seed=seed).log_prob(test)


@cached
def group_problem(settings: GroupSettings) -> GroupProblem:
    return settings.problem()


@cached
def group_study(settings: GroupSettings) -> GroupStudy:
    problem = group_problem(settings)
    script = problem.script.branch()
    run = settings.play(problem, script)
    forest = movable(one_forest)(problem.train, problem.test, settings.seed)
    return GroupStudy(problem, run.last(), run, settings.seed, script, forest)


def rough_study(settings: GroupSettings, likely_k: int) -> GroupStudy:
    """Of the rows that get a dot. If k is still to be chosen, `likely_k` stands in for it."""
    problem, k = group_problem(settings), likely_k if settings.choose else settings.k
    return GroupStudy(problem, rough_groups(problem.train.head(MOST_DOTS), k, settings.seed))


def groups_table(study: GroupStudy) -> pd.DataFrame:
    """Each row of the user's table, in its order: its likeliest group, and every group's chance."""
    rows, kinds = study.problem.every_row, study.problem.kinds
    assert rows is not None
    chances = study.model.memberships(rows)
    parts = [chances.idxmax(axis=1).rename("group"), chances.add_prefix("P(group ").add_suffix(")")]
    if kinds is not None:
        parts.insert(0, rows.get(kinds.name, kinds))
    table = pd.concat(parts, axis=1)
    if isinstance(table.index, pd.RangeIndex) and table.index.name is None:
        table.index += 1
    return table.reset_index(names=table.index.name or "row", allow_duplicates=True)


def traits_table(study: GroupStudy, count: int = 6) -> pd.DataFrame:
    traits = study.model.traits(count)
    return pd.DataFrame(
        {
            "Group": traits["group"],
            "Size": traits["group"].map(study.model.shares).map("{:.0%}".format),
            "Column": traits["column"].map(str),
            "Answer": traits["state"].map(str),
            "In the group": traits["inside"].map("{:.0%}".format),
            "In the others": traits["outside"].map("{:.0%}".format),
        }
    )
