"""EWA and RWM over a chordal skeleton's orientations."""

import math
from dataclasses import dataclass, replace
from typing import Any

import networkx as nx
import numpy as np

from ...networks import (
    BayesNet,
    generate_chordal_network,
    propose_skeleton,
    skeleton_of,
    textbook_network,
)
from ...networks.chordal_truths import CHORDAL_SHAPES
from ...structures import Orientations, complete_skeleton
from ...structures.skeletons import skeleton_from_edges
from ...structures.space import Structures
from ..dataset import Dataset
from ..script import Script
from ..settings import Setting
from .networks import STATES, STRENGTH, VARIABLES, NetworkProblem, NetworkSettings, OnlineSettings
from .rounds import ROUNDS

TEXTBOOK = "burglary", "asia"
SKELETONS = {
    "true": "The truth's",
    "proposed": "Proposed from the rows",
    "typed": "Typed or edited",
    "uploaded": "Uploaded",
}
MOST_TABLE_CELLS = 4_000_000  # × a grid's steps, in the app
NEIGHBOURS = 6  # of a node in a generated skeleton, other than a star's hub
RANDOM_TRUTH: dict[str, Any] = {"needs": {"shape": CHORDAL_SHAPES}, "group": "The truth's size"}
# A skeleton belongs to one set of columns.
COLUMNS = "data", "shape", "variables"
SHAPE = Setting(
    "Truth", "random chordal", (*CHORDAL_SHAPES, *TEXTBOOK), CHORDAL_SHAPES, on="generated"
)
MAX_PARENTS = Setting("Most parents allowed", 2, range(1, 6), (1, 2, 3), "d")


@dataclass(frozen=True, kw_only=True)
class TruthSettings(NetworkSettings):
    """Generated rows from a truth in which a node may have several parents."""

    most_cells = 1_000_000

    # Burglaries and earthquakes are rare, so their arrows need many rows.
    rounds: int = ROUNDS.field(options=(*ROUNDS.options, 20_000, 50_000))
    shape: str = SHAPE.field()
    variables: int = VARIABLES.field(default=7, in_lab=6, **RANDOM_TRUTH)
    true_parents: int = Setting("Most parents in the truth", 2, range(1, 4), (1, 2, 3)).field(
        on="generated", **RANDOM_TRUTH
    )
    states: int = STATES.field(options=range(2, 6), **RANDOM_TRUTH)
    strength: float = STRENGTH.field(**RANDOM_TRUTH)

    def make_truth(self, script: Script) -> BayesNet:
        if self.shape in TEXTBOOK:
            return script.let("truth", textbook_network, self.shape)
        size = self.variables, self.true_parents, self.states, self.strength
        return script.let("truth", generate_chordal_network, self.shape, *size, seed=self.seed)


@dataclass(frozen=True, kw_only=True)
class ChordalSettings(TruthSettings, OnlineSettings):
    """`skeleton` may also be a graph or its edges. `edges` are those typed or uploaded."""

    name, label, page = "chordal", "Chordal orientations", "chordal"
    varied_on_data = ("max_parents",)
    most_columns = 100
    quicker = "Allow fewer parents, use add-α tables or fewer rows"

    max_parents: int = MAX_PARENTS.field()
    skeleton: Any = Setting("Skeleton", "true", SKELETONS, ("true", "proposed")).field(tied=COLUMNS)
    edges: Dataset | None = None
    joined: tuple[tuple[int, int], ...] = ()  # pairs of columns, by place, that gain an edge
    parted: tuple[tuple[int, int], ...] = ()  # and that lose theirs
    complete: bool = False

    def describe(self, name: str) -> Setting:
        """Columns with many states make large tables, which a page may not hold, and among whose
        cells a balanced α is shared."""
        setting = super().describe(name)
        if name == "balanced":
            return replace(setting, default=True)
        if self.data and name == "alpha":
            wanted = self.data.states.mean() ** 2 / 4
            alpha = min(setting.options, key=lambda alpha: abs(math.log(alpha / wanted)))
            return replace(setting, on_page=alpha, in_lab=alpha)
        if self.data and name == "max_parents":
            limit = 2 if 4 * (self.data.states.astype(float) ** 3).sum() <= MOST_TABLE_CELLS else 1
            return replace(setting, on_page=limit, in_lab=limit)
        if name == "skeleton" and self.data:
            options = {key: label for key, label in SKELETONS.items() if key != "true"}
            return replace(setting, default="proposed", options=options, swept=["proposed"])
        return setting

    def graph(self, problem: NetworkProblem, script: Script) -> nx.Graph:
        """The skeleton before any chords are added, as the script's `skeleton`."""
        graph = self._untouched(problem, script)
        if not (self.joined or self.parted):
            return graph
        graph, columns = graph.copy(), problem.train.columns.tolist()
        graph.add_edges_from((columns[u], columns[v]) for u, v in self.joined)
        graph.remove_edges_from((columns[u], columns[v]) for u, v in self.parted)
        return script.define("skeleton", graph, repr(list(graph.edges)))

    def _untouched(self, problem: NetworkProblem, script: Script) -> nx.Graph:
        if self.edges:
            return self._given(self.edges, problem, script)
        if not isinstance(self.skeleton, str):
            return self.skeleton
        if problem.truth and self.skeleton != "proposed":
            return script.let("skeleton", skeleton_of, problem.truth)
        limit = self.max_parents
        return script.let("skeleton", propose_skeleton, problem.train, max_parents=limit)

    def _given(self, edges: Dataset, problem: NetworkProblem, script: Script) -> nx.Graph:
        """Edges at the columns that the app left out are left out too."""
        left_out = self.data.left_out if self.data else ()
        graph = skeleton_from_edges(edges.value, [*problem.train.columns, *left_out])
        graph.remove_nodes_from(left_out)
        return script.define("skeleton", graph, repr(list(graph.edges)))

    def orientations(self, graph: nx.Graph, script: Script) -> Orientations:
        if self.complete:
            graph = script.let("skeleton", complete_skeleton, graph)
        return script.let("structures", Orientations, graph, max_parents=self.max_parents)

    def structures(self, problem: NetworkProblem, script: Script) -> Structures:
        return self.orientations(self.graph(problem, script), script)

    def slopes(self, column: str) -> dict[str, float]:
        parents = 1 if self.shape == "path" else self.true_parents
        return self.realizable_slopes(column, parents) if self.max_parents >= parents else {}

    def _family_seconds(self, neighbours: int) -> float:
        """For one node. Each family counts every row, and weighs every cell of its table."""
        states = np.exp(np.log(self.data.states).mean()) if self.data else self.states
        a_family = 10e-9 * (self.rounds + 10_000)
        a_cell = 400e-9 * self.steps if self.tables == "grid" else 100e-9
        return sum(
            math.comb(neighbours, parents) * (a_family + a_cell * states ** (parents + 1))
            for parents in range(self.max_parents + 1)
        )

    def seconds(self) -> float:
        if self.data:  # A proposed skeleton is made to be quick.
            return 0.0
        if self.shape == "star":
            return self._family_seconds(self.variables - 1)
        neighbours = min(self.variables - 1, 2 if self.shape == "path" else NEIGHBOURS)
        return self.variables * self._family_seconds(neighbours)
