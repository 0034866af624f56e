"""Everything that the Chordal page computes, cut to what can be shown within a few seconds."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, replace

import networkx as nx
import numpy as np

from hedgerow.core import (
    AddAlpha,
    Dags,
    InputError,
    Orientations,
    Trees,
    learn_network,
    play_rounds,
)
from hedgerow.core.arrays import Floats, Ints
from hedgerow.core.networks.cells import Cells
from hedgerow.core.networks.chordal_truths import equivalent_shares
from hedgerow.core.networks.experts import experts_for
from hedgerow.core.networks.history import History, history
from hedgerow.core.networks.mixture import NetworkMixture
from hedgerow.core.networks.rounds import NetworkRun
from hedgerow.core.structures.chordal import CliqueTree, clique_tree
from hedgerow.ui.chordal_rows import MOST_COLUMNS, Truth, chordal_rows
from hedgerow.ui.uploads.picker import Picked
from hedgerow.viz.cache import cached
from hedgerow.viz.networks.graphs import graph_positions
from hedgerow.viz.networks.study import ALPHAS, EWA, Learner, Rows, Verdicts, checkpoints
from hedgerow.viz.scene import frame_rounds

MOST_PARENTS = 5
MOST_WORK = 400_000
MOST_CELLS = 4_000_000  # × a grid's steps
MOST_DAG_VARIABLES, MOST_RIVAL_CELLS = 8, 200_000
TREES, DAGS = "Trees", "All DAGs"


@dataclass(frozen=True)
class Skeleton:
    """A graph on the columns, in a form that the cache can hash."""

    names: tuple[Hashable, ...]
    edges: tuple[tuple[int, int], ...]
    code: str  # an expression of the public API that gives it
    notes: tuple[str, ...]

    @classmethod
    def of(cls, graph: nx.Graph, code: str, notes: tuple[str, ...] = ()) -> "Skeleton":
        return cls(
            tuple(graph), tuple(nx.convert_node_labels_to_integers(graph).edges), code, notes
        )

    def graph(self) -> nx.Graph:
        graph = nx.empty_graph(self.names)
        graph.add_edges_from((self.names[u], self.names[v]) for u, v in self.edges)
        return graph


@dataclass(frozen=True, eq=False)
class ChordalStudy:
    rows: Rows
    run: NetworkRun
    past: History
    arrows: Ints  # (edges, 2): as in the truth, on its skeleton; else as in the last round
    decidable: list[bool] | None  # by any amount of data; known on the truth's own skeleton
    positions: Floats
    cliques: CliqueTree
    verdicts: Verdicts
    notes: list[str]

    @property
    def forward(self) -> Floats:
        """(frames, edges): the probability that each edge points as in `arrows`."""
        return self.past.edges[:, self.arrows[:, 0], self.arrows[:, 1]]


@cached
def defaults(data: Picked | Truth) -> tuple[int, float]:
    """The limit on parents and the α to open on. Columns with many states make large tables,
    which the page may not hold, and among whose cells a balanced α is shared."""
    if isinstance(data, Truth):
        return 2, 1.0
    states = data.data.iloc[:, :MOST_COLUMNS].nunique(dropna=False).to_numpy(float)
    alpha = min(ALPHAS, key=lambda alpha: abs(np.log(4 * alpha / states.mean() ** 2)))
    return 2 if 4 * (states**3).sum() <= MOST_CELLS else 1, alpha


@cached
def chordal_study(
    data: Picked | Truth, skeleton: Skeleton, limit: int, learner: Learner, seed: int
) -> ChordalStudy:
    rows, structures = chordal_rows(data, seed), Orientations(skeleton.graph(), limit)
    size, notes = len(skeleton.names), list(rows.notes)
    cells = experts_for(rows.train, structures, learner.tables)[0].cells
    steps = 1 if isinstance(learner.tables, AddAlpha) else learner.tables.steps
    if cells.total * steps > MOST_CELLS:
        raise InputError(
            f"These orientations need tables of {cells.total * steps:,} numbers, and the page "
            f"takes {MOST_CELLS:,}. Allow fewer parents, or use the API."
        )

    # Nanoseconds for one round and for one frame, roughly: sums over orientations, then tables.
    work, states = structures.work(), int(cells.states.sum())
    scored = int(1e9 // (15 * work + 80 * states * steps + 4000))
    frames = int(np.clip(1e9 // (40 * work + 150 * cells.total * steps + 50 * size**2), 6, 100))
    run = play_rounds(rows.train, structures, **vars(learner), scored_rounds=scored)
    past = history(run, frame_rounds(run.rounds, frames), seed)
    if isinstance(data, Picked) and run.rounds + rows.judged < len(data.data):
        notes.append(f"A random {run.rounds:,} of the rows are used; the API takes them all.")
    if scored < run.rounds:
        notes.append(f"Regret stops at round {scored:,}, to keep the page quick.")
    if len(past.rounds) <= run.rounds:
        notes.append(f"The player shows {len(past.rounds)} of the {run.rounds:,} rounds.")

    graph = nx.convert_node_labels_to_integers(structures.skeleton)
    arrows = [(u, v) if past.edges[-1, u, v] >= 0.5 else (v, u) for u, v in skeleton.edges]
    decidable = None
    if rows.truth and nx.utils.edges_equal(rows.truth.edges, skeleton.edges):
        shares = equivalent_shares(rows.truth)
        arrows, decidable = list(shares), [share > 1 - 1e-9 for share in shares.values()]
    checked = checkpoints(run.rounds, min(10, frames // 2))
    return ChordalStudy(
        rows,
        run,
        past,
        np.array(arrows, dtype=int).reshape(-1, 2),
        decidable,
        graph_positions(skeleton.names, skeleton.edges),
        clique_tree(graph),
        Verdicts(checked, rows.judge(run), _learners(rows, run, structures, steps)),
        notes,
    )


def _learners(
    rows: Rows, run: NetworkRun, structures: Orientations, steps: int
) -> dict[str, Callable[[int], NetworkMixture]]:
    """The orientations and their rivals, each as its prediction after some rounds."""
    trees = learn_network(rows.train, Trees(), seed=rows.seed)

    def trees_after(rounds: int) -> NetworkMixture:
        # The best η keeps η × rows about constant, up to η = 1.
        eta = min(trees.eta * run.rounds / rounds, 1)
        return replace(run, experts=trees.experts, eta=eta).after(rounds)

    learners: dict[str, Callable[[int], NetworkMixture]] = {EWA: run.after, TREES: trees_after}
    # The yardstick is all DAGs or, if the limit is too small for the truth, the truth's own limit.
    schema, needed = run.experts.schema, max(map(len, rows.truth.parent_nodes)) if rows.truth else 0
    with suppress(InputError):  # It is left out if it is too large.
        name, space = DAGS, None
        if needed > structures.max_parents:
            roomier = Orientations(structures.skeleton, needed)
            roomier.check_size(MOST_WORK)
            name, space = f"{needed} parents", roomier.over(schema.columns)
        elif len(schema.columns) <= MOST_DAG_VARIABLES:
            space = Dags(structures.max_parents).over(schema.columns)
        if (
            space
            and (cells := Cells(space.families, schema.sizes)).total * steps <= MOST_RIVAL_CELLS
        ):
            learners[name] = replace(
                run, experts=replace(run.experts, space=space, cells=cells, shares=cells.shares())
            ).after
    return learners
