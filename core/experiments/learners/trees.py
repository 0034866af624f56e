"""EWA and RWM over all spanning trees."""

from dataclasses import dataclass

from ...networks import BayesNet, generate_network
from ...networks.generators import SHAPES
from ...structures import Trees
from ...structures.space import Structures
from ..script import Script
from ..settings import Setting
from .networks import STATES, STRENGTH, VARIABLES, NetworkProblem, OnlineSettings
from .rounds import ROUNDS


@dataclass(frozen=True, kw_only=True)
class TreeSettings(OnlineSettings):
    name, label, page = "trees", "Trees", "trees"
    varied_with_truth = "rounds", "states"
    most_columns = 150

    rounds: int = ROUNDS.field(default=500)
    shape: str = Setting("Truth", "random tree", SHAPES, SHAPES, on="generated").field()
    variables: int = VARIABLES.field(default=10, in_lab=6)
    states: int = STATES.field(options=range(2, 7))
    strength: float = STRENGTH.field(default=0.5, in_lab=0.8)

    def make_truth(self, script: Script) -> BayesNet:
        size = self.variables, self.states, self.strength
        return script.let("truth", generate_network, self.shape, *size, seed=self.seed)

    def structures(self, problem: NetworkProblem, script: Script) -> Structures:
        return script.let("structures", Trees)

    def slopes(self, column: str) -> dict[str, float]:
        return {} if self.shape == "not a tree" else self.realizable_slopes(column, parents=1)
