"""EWA and RWM over all spanning trees, or all forests."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from ...errors import check_choice
from ...networks import BayesNet, generate_network
from ...networks.generators import SHAPES
from ...structures import Forests, Trees
from ...structures.space import Structures
from ..script import Script
from ..settings import Setting
from .networks import STATES, STRENGTH, VARIABLES, NetworkProblem, NetworkSettings, OnlineSettings
from .rounds import ROUNDS

GRAPHS: dict[str, Callable[[], Structures]] = {"trees": Trees, "forests": Forests}


@dataclass(frozen=True, kw_only=True)
class _Graphs(NetworkSettings):
    """Apart, so that it comes before the tables' settings, whose defaults follow it."""

    graphs: str = Setting("Experts", "trees", tuple(GRAPHS), tuple(GRAPHS), buttons=True).field(
        help="A tree must join every column. A forest may leave unrelated ones apart.",
        tied=["data"],
    )


@dataclass(frozen=True, kw_only=True)
class TreeSettings(OnlineSettings, _Graphs):
    name, label, page = "trees", "Trees", "trees"
    varied_with_truth, varied_on_data = ("rounds", "states"), ("eta",)
    most_columns = 150

    rounds: int = ROUNDS.field(default=500, on_page=100)
    shape: str = Setting("Truth", "random tree", SHAPES, SHAPES, on="generated").field()
    variables: int = VARIABLES.field(default=10, in_lab=6)
    states: int = STATES.field(options=range(2, 7))
    strength: float = STRENGTH.field(default=0.5, on_page=0.2, in_lab=0.8)

    def describe(self, name: str) -> Setting:
        """Real columns may be unrelated, so the app opens on forests, whose edges are findings."""
        setting = super().describe(name)
        if name == "graphs" and self.data:
            return replace(setting, on_page="forests", in_lab="forests")
        if name == "balanced" and self.graphs == "forests":
            return replace(setting, default=True)
        return setting

    def make_truth(self, script: Script) -> BayesNet:
        size = self.variables, self.states, self.strength
        return script.let("truth", generate_network, self.shape, *size, seed=self.seed)

    def structures(self, problem: NetworkProblem, script: Script) -> Structures:
        check_choice("graphs", self.graphs, GRAPHS)
        return script.let("structures", GRAPHS[self.graphs])

    def slopes(self, column: str) -> dict[str, float]:
        return {} if self.shape == "not a tree" else self.realizable_slopes(column, parents=1)
