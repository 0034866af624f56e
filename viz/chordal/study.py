"""Everything that the Chordal page computes, cut to what can be shown within a few seconds."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

import networkx as nx
import numpy as np

from hedgerow.core import Dags, InputError, Orientations
from hedgerow.core.arrays import Floats, Ints, seeded
from hedgerow.core.experiments.learners.chordal import MOST_TABLE_CELLS, ChordalSettings
from hedgerow.core.experiments.learners.networks import NetworkProblem
from hedgerow.core.experiments.script import Script
from hedgerow.core.networks.cells import Cells
from hedgerow.core.networks.chordal_truths import equivalent_shares
from hedgerow.core.networks.experts import experts_for
from hedgerow.core.networks.forced import forced_shares
from hedgerow.core.networks.history import History, history
from hedgerow.core.networks.mixture import NetworkMixture
from hedgerow.core.networks.rounds import NetworkRun
from hedgerow.core.structures.chordal import CliqueTree, clique_tree
from hedgerow.core.words import counted, edges_named, listing
from hedgerow.viz.cache import cached
from hedgerow.viz.chordal.skeleton import skeleton_of_page, untouched_positions
from hedgerow.viz.networks.graphs import graph_positions
from hedgerow.viz.networks.study import EWA, LossCurves, RoundsStudy, grid_steps
from hedgerow.viz.scene import frame_rounds

MOST_WORK = 400_000  # products in one sum over the orientations
NANOSECONDS = 1e9  # for the rounds' losses, and again for the frames
MOST_FRAMES, MOST_JUDGEMENTS = 60, 10
DRAWN_EDGES, MOST_DRAWS = 60_000, 100  # over all the frames; and draws a frame
MOST_DAG_VARIABLES, MOST_RIVAL_CELLS = 8, 200_000
TREES, DAGS = "Trees", "All DAGs"


@dataclass(frozen=True, eq=False)
class ChordalStudy(RoundsStudy):
    arrows: Ints  # (edges, 2): as in the truth, on its skeleton; else as in the last round
    forced: Floats  # (frames, 2, edges): that the class forces it as in `arrows`, and the other way
    decidable: list[bool] | None  # by any amount of data; known on the truth's own skeleton
    cliques: CliqueTree
    chords: list[tuple[int, int]]  # the edges that were added to make the skeleton chordal

    @property
    def forward(self) -> Floats:
        """(frames, edges): the probability that each edge points as in `arrows`."""
        return self.past.edges[:, self.arrows[:, 0], self.arrows[:, 1]]


@cached
def chordal_study(settings: ChordalSettings) -> ChordalStudy:
    graph, problem = skeleton_of_page(settings)
    script, steps = problem.script.branch(), grid_steps(settings.experts_tables)
    structures = settings.orientations(graph, script)
    structures.check_size(MOST_WORK)
    cells = experts_for(problem.train, structures, settings.experts_tables)[0].cells
    if cells.total * steps > MOST_TABLE_CELLS:
        raise InputError(
            f"These orientations need tables of {cells.total * steps:,} numbers, and the page "
            f"takes {MOST_TABLE_CELLS:,}. Allow fewer parents."
        )
    a_round = 15 * structures.work() + 80 * int(cells.states.sum()) * steps + 4000
    run = settings.play(problem, structures, script)
    study, names = study_of_run(run, problem, script), run.experts.schema.columns
    chords = [edge for edge in structures.skeleton.edges if not graph.has_edge(*edge)]
    numbered = [(names.index(u), names.index(v)) for u, v in chords]
    if settings.joined or settings.parted:
        study = replace(study, positions=np.array([*untouched_positions(settings).values()]))
    notes = tuple(_notes(settings, graph, chords))
    return replace(study, chords=numbered, notes=notes, scored=int(NANOSECONDS // a_round))


def _notes(settings: ChordalSettings, graph: nx.Graph, chords: list[tuple[str, str]]) -> list[str]:
    notes = list(settings.edges.notes) if settings.edges else []
    if settings.edges and (lost := len(settings.edges.value) - len(graph.edges)):
        notes.append(f"Edges at columns that are left out are left out too: {lost:,}.")
    if not settings.edges and (settings.data or settings.skeleton == "proposed"):
        notes.append("The skeleton was proposed from the training rows, so early rounds look good.")
    if clicked := len(settings.joined + settings.parted):
        notes.append(f"Your clicks have changed {counted(clicked, 'edge')}.")
    if chords:
        added = listing(edges_named(chords, graph), 4)
        notes.append(f"The added chords can sway the other arrows too: {added}.")
    return notes


def study_of_run(run: NetworkRun, problem: NetworkProblem, script: Script | None) -> ChordalStudy:
    experts, names, truth = run.experts, run.experts.schema.columns, problem.truth
    graph = nx.Graph(experts.edges(np.ones(len(experts.space.families))) > 0)
    structures = Orientations(graph, experts.space.families.parents.shape[1])
    cells = experts.cells.total * grid_steps(experts.tables)
    a_frame = 40 * structures.work() + 150 * cells + 50 * len(names) ** 2
    frames = int(np.clip(NANOSECONDS // a_frame, 6, MOST_FRAMES))
    past = history(run, frame_rounds(run.rounds, frames), problem.seed)

    arrows = [(u, v) if past.edges[-1, u, v] >= 0.5 else (v, u) for u, v in graph.edges]
    decidable = None
    if truth and nx.utils.edges_equal(truth.edges, graph.edges):
        shares = equivalent_shares(truth)
        arrows, decidable = list(shares), [share > 1 - 1e-9 for share in shares.values()]
    pairs = np.array(arrows, dtype=int).reshape(-1, 2)
    learners = {EWA: run.after} | (_rivals(problem, run, structures) if problem.has_judge else {})
    return ChordalStudy(
        problem,
        run,
        past,
        graph_positions(names, graph.edges),
        LossCurves(problem, min(MOST_JUDGEMENTS, frames // 2), learners),
        notes=(),
        script=script,
        arrows=pairs,
        forced=_forced(run, past, pairs, problem.seed),
        decidable=decidable,
        cliques=clique_tree(graph),
        chords=[],
    )


def _forced(run: NetworkRun, past: History, arrows: Ints, seed: int) -> Floats:
    """Counted in exact draws: many for the last frame, which the answer is about."""
    experts, rng, (u, v) = run.experts, seeded(seed), arrows.T
    each = int(np.clip(DRAWN_EDGES // (len(past.rounds) * max(len(arrows), 1)), 10, MOST_DRAWS))
    shares = [
        forced_shares(experts, experts.log_weights(counts, run.eta), each, rng)
        for counts in experts.counts_after(run.codes, past.rounds[:-1])
    ]
    last = forced_shares(experts, run.last().log_weights[None], MOST_DRAWS * 5, rng)
    forced = past.edges * np.concatenate([*shares, last])
    return np.stack([forced[:, u, v], forced[:, v, u]], axis=1)


def _rivals(
    problem: NetworkProblem, run: NetworkRun, structures: Orientations
) -> dict[str, Callable[[int], NetworkMixture]]:
    """Each as its prediction after some rounds."""
    trees, schema = problem.tree_mixture, run.experts.schema

    def trees_after(rounds: int) -> NetworkMixture:
        if rounds == run.rounds:  # It learned through any blanks, where rounds have one draw.
            return trees
        # The best η keeps η × rows about constant, up to η = 1.
        eta = min(trees.eta * run.rounds / rounds, 1)
        return replace(run, experts=trees.experts, eta=eta).after(rounds)

    rivals: dict[str, Callable[[int], NetworkMixture]] = {TREES: trees_after}
    # The yardstick is all DAGs or, if the limit is too small for the truth, the truth's own limit.
    needed = max(map(len, problem.truth.parent_nodes)) if problem.truth else 0
    with suppress(InputError):  # It is left out if it is too large.
        if needed > structures.max_parents:
            roomier = Orientations(structures.skeleton, needed)
            roomier.check_size(MOST_WORK)
            name, space = f"{needed} parents", roomier.over(range(len(schema.columns)))
        elif len(schema.columns) <= MOST_DAG_VARIABLES:
            name, space = DAGS, Dags(structures.max_parents).over(schema.columns)
        else:
            return rivals
        cells = Cells(space.families, schema.sizes)
        if cells.total * grid_steps(run.experts.tables) <= MOST_RIVAL_CELLS:
            experts = replace(run.experts, space=space, cells=cells, shares=cells.shares())
            rivals[name] = replace(run, experts=experts).after
    return rivals
