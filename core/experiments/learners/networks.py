"""What the network learners share: their rows, their tables, and Chow-Liu's tree as a baseline."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar

import numpy as np
import pandas as pd

from ...encoding import encode_table
from ...errors import check_choice, whole_number
from ...networks import AddAlpha, BayesNet, Grid, chow_liu, learn_network, play_rounds, split_rows
from ...networks.distribution import Distribution
from ...networks.divergence import Divergence, Estimate, HeldOut
from ...networks.mixture import NetworkMixture
from ...networks.rounds import NetworkRun
from ...networks.split import HELD_OUT_ONE_IN
from ...structures.space import Structures
from ...structures.trees import Trees
from ...words import counted, listing
from ..dataset import Dataset
from ..script import Script
from ..settings import Measure, Series, Setting, Settings, held_out_loss
from .rounds import ETA, FLOOR, ROUNDS, STEPS, THEORY, rounds_of_data

JUDGING_WORK, FEWEST_JUDGED, MOST_JUDGED = 10**6, 200, 2000  # rows × columns², and rows
TABLES = "Tables and RWM"

SIZE = Setting("", 0, log=True, size=True, on="generated")
VARIABLES = replace(SIZE, label="Variables", options=range(3, 41), swept=(5, 10, 20), symbol="n")
STATES = replace(SIZE, label="States", default=2, swept=(2, 3, 5), symbol="k")
STRENGTH = Setting("Strength", 0.8, (0.0, 1.0), (0.1, 0.2, 0.4, 0.8), step=0.05, on="generated")
CHOW_LIU = Series("chow_liu", "Chow-Liu", "baseline")
ASYMPTOTE = Series("asymptote", "parameters / 2T", "other", guide=True)


@dataclass(frozen=True, eq=False)
class NetworkProblem:
    """Rows to learn from, and what judges the result: their truth, rows held out, or nothing."""

    train: pd.DataFrame
    truth: BayesNet | None = None
    test: pd.DataFrame | None = None
    judged: int = MOST_JUDGED  # the rows that a divergence is estimated from
    seed: int = 0
    about: str = ""  # a sentence that names the data
    script: Script = field(default_factory=Script)  # defines `train`, and `truth` or `test`

    @property
    def measure(self) -> str:
        return "KL to the truth" if self.truth else "Held-out loss"

    @property
    def has_judge(self) -> bool:
        return self.truth is not None or self.test is not None

    @cached_property
    def _judge(self) -> Divergence | HeldOut:
        if self.truth:
            return Divergence(self.truth, self.judged, self.seed)
        return HeldOut(encode_table(self.train)[0].encode(self.test))

    def judge(self, model: Distribution) -> Estimate:
        return self._judge(model)

    @cached_property
    def tree_mixture(self) -> NetworkMixture:
        """A rival, with α and η chosen from the rows. No other learner's settings change it."""
        return learn_network(self.train, Trees(), seed=self.seed)

    def judge_code(self, model: str) -> str:
        """An expression for the judge's value of the variable `model`."""
        if self.truth:
            return f"kl_divergence(truth, {model}, rows={self.judged}, seed={self.seed}).value"
        return f"-{model}.log_prob(test).mean()"

    def number(self, estimate: Estimate) -> str:
        """Held-out losses share their rows, so their own errors say nothing about a difference."""
        return str(estimate) if self.truth else f"{estimate.value:.4g}"


@dataclass(frozen=True, kw_only=True)
class NetworkSettings(Settings):
    """Subclasses give the truth and `learn`."""

    kind = "table"
    with_truth = (
        Measure("KL", "KL to the truth, in nats", [Series("kl", "EWA"), ASYMPTOTE, CHOW_LIU]),
    )
    on_data = (held_out_loss("row", Series("loss", "EWA"), CHOW_LIU),)
    most_columns: ClassVar[int]  # in the app
    most_states: ClassVar[int] = 1200  # of all the columns together, in the app
    most_cells: ClassVar[float] = math.inf  # rows × columns, in the app

    judged: int | None = Setting("", None, offered="api").field()
    rounds: int = ROUNDS.field()

    def describe(self, name: str) -> Setting:
        if name == "rounds" and self.data:
            rows, columns = len(self.data.value), len(self.data.states)
            held_out = min(max(rows // HELD_OUT_ONE_IN, 1), self._judged(columns))
            return rounds_of_data(max(rows - held_out, 1), self.most_cells / columns)
        return super().describe(name)

    @classmethod
    def usable(cls, data: Dataset) -> Dataset:
        data = data.binned()
        states = data.states
        if (states > 1).sum() > 1:
            # A constant is a free parent for any unrelated column: a sure edge that means nothing.
            constant = states.index[states == 1].tolist()
            data = data.without(constant, f"Left out as they never vary: {listing(constant, 4)}.")
            states = states[states > 1]
        beyond = states.index[cls.most_columns :].tolist()
        data = data.without(beyond, f"Only the first {cls.most_columns} columns are used.")
        fewest_first = states.iloc[: cls.most_columns].sort_values(kind="stable")
        crowded = fewest_first.index[1:][fewest_first.cumsum().iloc[1:] > cls.most_states].tolist()
        return data.without(crowded, f"Left out for their many states: {listing(crowded, 4)}.")

    def _judged(self, columns: int) -> int:
        """Fewer rows judge a wide table, as each costs a sum over all the structures."""
        return self.judged or int(np.clip(JUDGING_WORK // columns**2, FEWEST_JUDGED, MOST_JUDGED))

    def make_truth(self, script: Script) -> BayesNet:
        """The network that generated rows come from, as the script's `truth`."""
        raise NotImplementedError

    def learn(self, problem: NetworkProblem) -> Distribution:
        raise NotImplementedError

    def problem(self) -> NetworkProblem:
        return self._split(self.data) if self.data else self._generated()

    def _generated(self) -> NetworkProblem:
        script, rounds = Script(), whole_number("rounds", self.rounds, 1)
        truth = self.make_truth(script)
        train = script.let("train", truth.sample, rounds, seed=self.seed)
        judged = self._judged(len(truth.tables))
        return NetworkProblem(train, truth, None, judged, self.seed, "Generated rows.", script)

    def _split(self, data: Dataset) -> NetworkProblem:
        script, judged = data.script("table"), self._judged(len(data.states))
        train, test = script.let("train, test", split_rows, data.value, judged, seed=self.seed)
        about = f"{data.name}, with {counted(len(test), 'row')} held out"
        if unused := len(train) - whole_number("rounds", self.rounds, 1, len(train)):
            train = script.let("train", train.head, self.rounds)
            about += f" and {unused:,} unused"
        return NetworkProblem(train, None, test, judged, self.seed, f"{about}.", script)

    @property
    def chow_liu_alpha(self) -> float:
        return 1.0

    def trial(self) -> dict[str, float]:
        problem = self.problem()
        ours = problem.judge(self.learn(problem)).value
        tree = problem.judge(chow_liu(problem.train, self.chow_liu_alpha, self.seed)).value
        if problem.truth is None:
            return {"loss": ours, "chow_liu": tree, "gain": tree - ours}
        # Wilks: with the true graph given, KL tends to half its free parameters over the rows.
        free = sum(table[..., 1:].size for table in problem.truth.tables)
        asymptote = free / (2 * len(problem.train))
        return {"kl": ours, "chow_liu": tree, "gain": tree - ours, "asymptote": asymptote}


@dataclass(frozen=True, kw_only=True)
class OnlineSettings(NetworkSettings):
    """EWA and RWM over a class of structures, which subclasses give."""

    eta: float = ETA.field()
    tables: str = Setting("Tables", "alpha", {"alpha": "Add-α", "grid": "Grid"}).field(
        group=TABLES, buttons=True
    )
    alpha: float = Setting(
        "Pseudocount",
        1.0,
        (0.01, 0.1, 0.3, 0.5, 1.0, 2.0, 5.0, 10.0, 30.0, 100.0, 300.0, 1000.0),
        swept=(0.1, 1.0, 5.0),
        symbol="α",
        log=True,
    ).field(group=TABLES, needs={"tables": ["alpha"]})
    balanced: bool = Setting(
        "Balanced prior", False, help="Gives equal weight to DAGs that no data can tell apart."
    ).field(group=TABLES, needs={"tables": ["alpha"]})
    steps: int = STEPS.field(group=TABLES, needs={"tables": ["grid"]})
    floor: int = FLOOR.field(group=TABLES, needs={"tables": ["grid"]})
    theory: bool = THEORY.field(group=TABLES, offered="page")

    def structures(self, problem: NetworkProblem, script: Script) -> Structures:
        """The class of graphs, as the script's `structures`."""
        raise NotImplementedError

    @property
    def experts_tables(self) -> AddAlpha | Grid:
        check_choice("tables", self.tables, ["alpha", "grid"])
        if self.tables == "grid":
            return Grid(self.steps, self.floor)
        return AddAlpha(self.alpha, self.balanced)

    @property
    def chow_liu_alpha(self) -> float:
        return self.alpha if self.tables == "alpha" else 1.0

    def play(self, problem: NetworkProblem, structures: Structures, script: Script) -> NetworkRun:
        """The run, as the script's `run`. Its rounds' losses are slow, and left for later."""
        rwm_eta = None if self.theory else self.eta
        how = {"eta": self.eta, "rwm_eta": rwm_eta, "scored_rounds": 0, "seed": self.seed}
        script.add("# Raise scored_rounds to get that many of run.ewa_loss and run.rwm_loss.")
        return script.let("run", play_rounds, problem.train, structures, self.experts_tables, **how)

    def learn(self, problem: NetworkProblem) -> Distribution:
        script = problem.script.branch()
        structures = self.structures(problem, script)
        if self.eta is None:  # to be chosen from the rows
            return learn_network(problem.train, structures, self.experts_tables, seed=self.seed)
        return self.play(problem, structures, script).last()

    def realizable_slopes(self, column: str, parents: int) -> dict[str, float]:
        """Where the structures hold a truth with so many parents. A grid's KL can't fall to 0."""
        falls = column == "kl" and self.tables == "alpha"
        return {"rounds": -1, "variables": 1, "states": parents + 1} if falls else {}
