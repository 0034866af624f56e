"""What a learner of DAGs believes as the rows arrive."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Ints, seeded
from ..callers import checkpoint
from ..structures.dags import Dags
from .dag_average import DagAverage
from .dag_chains import Chains
from .dag_learner import BLOCK_SWEEPS, start_chains
from .edges import Arrows, Graph, arrows_of
from .forced import forced_shares
from .mixture import FEWEST_DRAWS, NetworkMixture

STEPS, BLOCKS = 2, 2  # at each number of rows; more rows are themselves a kind of annealing

Stage = tuple[Arrows, Graph]


def settling(
    model: NetworkMixture | DagAverage, codes: Ints, dags: Dags, counts: Ints, seed: int
) -> list[Stage]:
    """After each of the ascending `counts` of the model's rows: the arrows, and one drawn DAG."""
    rng = seeded(seed)
    codes = model.draw_blanks(codes, rng)
    if isinstance(model, NetworkMixture):
        return list(_summed(model, codes, counts, rng))
    return list(_sampled(model, codes, dags, counts, rng))


def _summed(
    model: NetworkMixture, codes: Ints, counts: Ints, rng: np.random.Generator
) -> Iterator[Stage]:
    experts, space = model.experts, model.experts.space
    for batch in experts.counts_after(codes, counts):
        checkpoint()
        weights = experts.log_weights(batch, 1.0)
        present = experts.edges(space.marginals(weights)).clip(0, 1)
        # So few draws are enough for a frame that passes by.
        forced = present * forced_shares(experts, weights, FEWEST_DRAWS, rng)
        for frame, drawn in enumerate(space.sample(weights, 1, rng)[:, 0]):
            graph = tuple(map(space.families.parents_of, drawn))
            yield Arrows(present[frame], forced[frame]), graph


def _sampled(
    model: DagAverage, codes: Ints, dags: Dags, counts: Ints, rng: np.random.Generator
) -> Iterator[Stage]:
    chains: Chains | None = None
    for count in counts:
        before, chains = (
            chains,
            start_chains(model.schema, codes[:, :count], dags, model.tables, rng),
        )
        if before:
            chains.parents, chains.ranks = before.parents, before.ranks
        for _ in range(STEPS):
            chains.step(1.0)
        blocks = [chains.draw_graphs(BLOCK_SWEEPS, 1.0) for _ in range(BLOCKS)]
        graphs = [graph for block in blocks for graph in block[0]]
        present = np.mean([block[1] for block in blocks], axis=(0, 1)).clip(0, 1)
        held = arrows_of(((graph, 1.0) for graph in graphs), len(codes), chains.rules.settles)
        yield Arrows(present, present * held.forced_shares), graphs[rng.integers(len(graphs))]
