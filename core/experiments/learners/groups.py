"""Hidden groups of rows, each with its own forest."""

from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from ...arrays import Ints, pick, seeded
from ...errors import InputError, whole_number
from ...networks import generate_groups, learn_network, play_sweeps
from ...networks.distribution import Distribution
from ...networks.folds import FOLDS
from ...networks.groups import GroupMixture
from ...networks.groups.agreement import adjusted_rand_index, cross_table
from ...networks.groups.choice import MOST_READABLE
from ...networks.groups.effort import Effort
from ...networks.groups.sweeps import GroupRun
from ...words import counted, menu_labels
from ...workers import movable
from ..dataset import Dataset
from ..script import Script
from ..settings import Series, Setting, held_out_loss
from .networks import STATES, STRENGTH, VARIABLES, NetworkSettings
from .rounds import ROUNDS

NO_COLUMN = "(none)"
TEST_ROWS = 2000
TRUE_GROUP = "true group"
# A trial's sweeps, what one costs a column, and the seconds that a unit of `Effort.work` takes.
TRIAL_SWEEPS, COLUMN_SECONDS, WORK_SECONDS = 90, 1.5e-4, 1e-9
GROUPS, FOREST = Series("loss", "groups"), Series("forest", "one forest", "baseline")


@dataclass(frozen=True, eq=False)
class GroupProblem:
    train: pd.DataFrame
    test: pd.DataFrame | None = None
    every_row: pd.DataFrame | None = None  # of the user's table, in its order
    kinds: pd.Series | None = None  # of the training rows; the learner never sees them
    truth: GroupMixture | None = None
    about: str = ""  # a sentence that names the data
    script: Script = field(default_factory=Script)  # defines `train` and `test`

    def loss(self, model: Distribution) -> float:
        return float(-model.log_prob(self.test).mean())

    def crossed(self, model: GroupMixture) -> Ints:
        """How many training rows of each kind (rows) are likeliest in each group (columns)."""
        assert self.kinds is not None
        groups = model.memberships(self.train).to_numpy().argmax(axis=1)
        kinds = self.kinds.cat.codes.to_numpy()
        return cross_table(kinds[kinds >= 0], groups[kinds >= 0])  # not blanks


def true_groups(truth: GroupMixture, rows: pd.DataFrame, seed: int) -> pd.Series:
    """A group that each row may have come from: drawn so, it is distributed as the true one is."""
    chances = truth.memberships(rows)
    codes = pick(chances.to_numpy().T, seeded([seed, 1]))
    return pd.Series(pd.Categorical.from_codes(codes, chances.columns), rows.index, name=TRUE_GROUP)


@dataclass(frozen=True, kw_only=True)
class GroupSettings(NetworkSettings):
    name, label, page = "groups", "Groups", "groups"
    with_truth = (held_out_loss("row", GROUPS, Series("truth", "truth", "other", True), FOREST),)
    on_data = (held_out_loss("row", GROUPS, FOREST),)
    varied_with_truth = varied_on_data = ("k",)
    quicker = "Use fewer rows or groups, and give their number"
    most_columns, most_states, most_cells = 100, 600, 120_000

    rounds: int = ROUNDS.field(
        label="Rows", symbol="", options=[*ROUNDS.options][:-1], swept=(200, 1000, 5000)
    )
    true_k: int = Setting("True groups", 3, range(1, 9), (1, 2, 4, 8), on="generated").field()
    separation: float = Setting(
        "Separation",
        0.6,
        (0.0, 0.9),
        (0.0, 0.2, 0.4, 0.6),
        step=0.05,
        on="generated",
        help="At 0 the groups differ only in which columns go together.",
    ).field()
    variables: int = VARIABLES.field(default=10, options=range(3, 31), group="More of the truth")
    states: int = STATES.field(default=3, options=range(2, 7), symbol="", group="More of the truth")
    strength: float = STRENGTH.field(default=0.8, group="More of the truth")
    colour: Any = Setting(
        "Leave out, and colour by",
        NO_COLUMN,
        on="data",
        tied=["data"],
        help="The learner never sees this column. Do its values reappear as the groups?",
    ).field()
    choose: bool = Setting("Choose the number of groups", True, in_lab=False).field()
    k: int = Setting("Groups", 3, range(1, MOST_READABLE + 1), (1, 2, 3, 4, 6, 8), "k").field(
        needs={"choose": [False]}
    )

    def describe(self, name: str) -> Setting:
        setting = super().describe(name)
        if name == "colour" and self.data:
            columns = list(self.data.states.index) if len(self.data.states) > 1 else []
            return replace(setting, options=menu_labels([NO_COLUMN, *columns]))
        return replace(setting, symbol="") if name == "rounds" else setting

    def problem(self) -> GroupProblem:  # type: ignore[override]
        return self._of_data(self.data) if self.data else self._of_truth()

    def _of_truth(self) -> GroupProblem:
        script, rows = Script(), whole_number("rounds", self.rounds, 1)
        shape = self.true_k, self.variables, self.states, self.separation, self.strength
        truth = script.let("truth", generate_groups, *shape, seed=self.seed)
        train = script.let("train", truth.sample, rows, seed=self.seed)
        test = script.let("test", truth.sample, TEST_ROWS, seed=self.seed + 1)
        about = f"Generated rows, from {counted(truth.k, 'group')}."
        kinds = true_groups(truth, train, self.seed)
        return GroupProblem(train, test, train, kinds, truth, about, script)

    def _of_data(self, data: Dataset) -> GroupProblem:
        split = self._split(data)
        train, script, about, kinds = split.train, split.script, split.about, None
        if self.choose and len(train) < FOLDS:
            raise InputError(
                f"Choosing the number of groups takes at least {FOLDS + 1} rows, as some are held "
                f"out, and this table has {len(data.value)}. Give more."
            )
        if self.colour != NO_COLUMN:
            if self.colour not in train:
                raise InputError(f"The table has no column {self.colour!r} to leave out.")
            kinds = train[self.colour]
            train = script.let("train", train.drop, columns=[self.colour])
            about = f"{about.removesuffix('.')}, and without {self.colour}."
        return GroupProblem(train, split.test, data.value, kinds, None, about, script)

    def play(self, problem: GroupProblem, script: Script) -> GroupRun:
        """The chain, as the script's `run`."""
        given = {} if self.choose else {"k": self.k}
        return script.let("run", movable(play_sweeps), problem.train, **given, seed=self.seed)

    def trial(self) -> dict[str, float]:
        problem = self.problem()
        model = self.play(problem, problem.script.branch()).last()
        forest = problem.loss(learn_network(problem.train, seed=self.seed))
        results = {"loss": problem.loss(model), "forest": forest, "groups": model.k}
        if problem.truth:
            results["truth"] = problem.loss(problem.truth)
        if problem.kinds is not None:
            results["adjusted_rand"] = adjusted_rand_index(problem.crossed(model))
        return results

    def seconds(self) -> float:
        sizes = self.data.states if self.data else pd.Series([self.states] * self.variables)
        work = Effort.of(sizes.to_numpy(), self.rounds).work
        k, runs = (MOST_READABLE / 2, 3) if self.choose else (self.k, 1)
        return runs * TRIAL_SWEEPS * (COLUMN_SECONDS * len(sizes) + WORK_SECONDS * k * work)
