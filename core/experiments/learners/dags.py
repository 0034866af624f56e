"""All DAGs, on a table of any width."""

from dataclasses import dataclass, replace
from typing import Any, Self

from ...errors import InputError
from ...networks import AddAlpha, BayesNet, Grid, learn_network
from ...structures import Dags
from ...structures.chordal import Edge
from ...structures.dag_rules import NamedArrow
from ...workers import Progress
from ..dataset import Dataset
from ..script import Script
from ..settings import Measure, Series, Setting, held_out_loss
from .chordal import MAX_PARENTS, SHAPE, TruthSettings
from .networks import ASYMPTOTE, CHOW_LIU, NetworkProblem
from .rounds import ROUNDS

UPLOADED = "uploaded"
IN_API = Setting("", None, offered="api")
SECONDS_A_COLUMN, SECONDS_A_CELL, COST_OF_BLANKS = 0.02, 2e-6, 4


@dataclass(frozen=True, kw_only=True)
class DagSettings(TruthSettings):
    """`network` is the truth when its shape is "uploaded"."""

    name, label, page = "dags", "All DAGs", "dags"
    with_truth = (
        Measure("KL", "KL to the truth, in nats", [Series("kl", "DAGs"), ASYMPTOTE, CHOW_LIU]),
    )
    on_data = (held_out_loss("row", Series("loss", "DAGs"), CHOW_LIU),)
    varied_on_data = ("max_parents",)
    most_columns = 100
    quicker = "Use fewer rows or columns"

    rounds: int = ROUNDS.field(
        label="Rows", options=(*ROUNDS.options, 20_000, 50_000), on_page=5000
    )
    shape: str = SHAPE.field(
        options={**SHAPE.labels, UPLOADED: "Uploaded network (BIF)"}, on_page="asia"
    )
    limited: bool = Setting("Limit the parents", False, help="Otherwise the rows decide.").field()
    max_parents: int = MAX_PARENTS.field(needs={"limited": [True]})
    eta: float | None = IN_API.field(default=1.0)
    alpha: float | None = IN_API.field()
    balanced: bool | None = IN_API.field()
    steps: int | None = IN_API.field()
    floor: int | None = IN_API.field()
    network: Dataset | None = None
    required: tuple[NamedArrow, ...] = ()
    forbidden: tuple[NamedArrow, ...] = ()
    skeleton: tuple[Edge, ...] = ()  # if there are any, the only edges allowed

    def describe(self, name: str) -> Setting:
        setting = super().describe(name)
        return replace(setting, symbol="") if name == "rounds" else setting

    def only(self, *names: str) -> Self:
        return super().only("network", *names)

    def problem(self) -> NetworkProblem:
        if self.network is None:
            return super().problem()
        return replace(super().problem(), about=f"Rows generated from {self.network.name}.")

    def make_truth(self, script: Script) -> BayesNet:
        if self.shape != UPLOADED:
            return super().make_truth(script)
        if self.network is None:
            raise InputError("Upload a network in the BIF format, or choose another truth.")
        if (size := len(self.network.value.tables)) > self.most_columns:
            raise InputError(
                f"This network has {size:,} variables, and the page takes {self.most_columns}. "
                "Upload a smaller one."
            )
        return script.define("truth", self.network.value, self.network.code)

    def structures(self, script: Script) -> Dags:
        given: dict[str, Any] = {"max_parents": self.max_parents} if self.limited else {}
        rules = {"required": self.required, "forbidden": self.forbidden, "skeleton": self.skeleton}
        given |= {name: list(arrows) for name, arrows in rules.items() if arrows}
        return script.let("structures", Dags, **given)

    def _tables(self) -> AddAlpha | Grid | None:
        """None leaves them to the learner."""
        if self.steps is None and self.floor is None:
            if self.alpha is None and self.balanced is None:
                return None
            return AddAlpha(1.0 if self.alpha is None else self.alpha, self.balanced is not False)
        if self.alpha is not None or self.steps is None:
            raise InputError("Give alpha for add-α tables, or steps and perhaps floor for a grid.")
        return Grid(self.steps, 1 if self.floor is None else self.floor)

    def fit(self, problem: NetworkProblem, script: Script, progress: Progress | None = None) -> Any:
        """The learned DAGs, as the script's `model`."""
        structures, tables = self.structures(script), self._tables()
        model = learn_network(
            problem.train, structures, tables, self.eta, self.seed, progress=progress
        )
        how = f"{tables=}, " * bool(tables) + f"eta={self.eta}, seed={self.seed}"
        return script.define("model", model, f"learn_network(train, structures, {how})")

    def learn(self, problem: NetworkProblem) -> Any:
        return self.fit(problem, problem.script.branch())

    def slopes(self, column: str) -> dict[str, float]:
        fits = not self.limited or self.max_parents >= self.true_parents
        return {"rounds": -1, "variables": 1} if column == "kl" and fits else {}

    def seconds(self) -> float:
        size = len(self.network.value.tables) if self.network else self.variables
        size = len(self.data.states) if self.data else size
        whole = size * (SECONDS_A_COLUMN + SECONDS_A_CELL * self.rounds)
        blanks = self.data and self.data.value.isna().any(axis=None)
        return whole * COST_OF_BLANKS if blanks else whole
