"""What a learner of DAGs believes as the rows arrive."""

import numpy as np

from ..arrays import Ints, seeded
from ..callers import checkpoint
from ..encoding import Schema
from ..structures.dags import Dags
from ..workers import movable
from .dag_average import DagAverage
from .dag_learner import BLOCK_SWEEPS, start_chains
from .edges import Arrows, Graph, arrows_of
from .experts import Experts
from .forced import arrows_under
from .mixture import FEWEST_DRAWS, NetworkMixture
from .tables import AddAlpha

STEPS, BLOCKS = 2, 2  # at each number of rows; more rows are themselves a kind of annealing

Stage = tuple[Arrows, Graph]


def settling(
    model: NetworkMixture | DagAverage, codes: Ints, dags: Dags, counts: Ints, seed: int
) -> list[Stage]:
    """After each of the ascending `counts` of the model's rows: the arrows, and one drawn DAG."""
    rng = seeded(seed)
    codes = model.draw_blanks(codes, rng)
    if isinstance(model, NetworkMixture):
        return movable(_summed)(model.experts, codes, counts, rng)
    stages, start = [], None
    # A job for each, so that other users' work gets a turn in between.
    for count, own in zip(counts, rng.spawn(len(counts)), strict=True):
        rows = model.schema, codes[:, :count]
        stage, start = movable(_sampled)(*rows, dags, model.tables, start, own)
        stages.append(stage)
    return stages


def _summed(experts: Experts, codes: Ints, counts: Ints, rng: np.random.Generator) -> list[Stage]:
    space, stages = experts.space, []
    for batch in experts.counts_after(codes, counts):
        checkpoint()
        weights = experts.log_weights(batch, 1.0)
        # So few draws are enough for a frame that passes by.
        arrows = arrows_under(experts, weights, FEWEST_DRAWS, rng)
        for frame, drawn in enumerate(space.sample(weights, 1, rng)[:, 0]):
            graph = tuple(map(space.families.parents_of, drawn))
            stages.append((Arrows(arrows.present[frame], arrows.forced[frame]), graph))
    return stages


def _sampled(
    schema: Schema,
    codes: Ints,
    dags: Dags,
    tables: AddAlpha,
    start: tuple[Ints, Ints] | None,
    rng: np.random.Generator,
) -> tuple[Stage, tuple[Ints, Ints]]:
    """With the DAGs and orders that the chains end on, for the next to `start` from."""
    chains = start_chains(schema, codes, dags, tables, rng)
    if start:
        chains.parents, chains.ranks = start
    for _ in range(STEPS):
        chains.step(1.0)
    blocks = [chains.draw_graphs(BLOCK_SWEEPS, 1.0) for _ in range(BLOCKS)]
    graphs = [graph for block in blocks for graph in block[0]]
    present = np.mean([block[1] for block in blocks], axis=(0, 1)).clip(0, 1)
    held = arrows_of(((graph, 1.0) for graph in graphs), len(codes), chains.rules.settles)
    arrows = Arrows(present, present * held.forced_shares)
    return (arrows, graphs[rng.integers(len(graphs))]), (chains.parents, chains.ranks)
