"""What a learner of DAGs believes as the rows arrive."""

from dataclasses import replace

from ..arrays import Ints, seeded
from ..callers import checkpoint
from ..structures.dags import Dags
from .bayes_net import BayesNet
from .dag_average import DagAverage
from .dag_chains import Chains, Draws
from .dag_learner import BLOCK_SWEEPS, average_of, start_chains
from .edges import Arrows
from .mixture import FEWEST_DRAWS, NetworkMixture, arrows_by_draws

STEPS, BLOCKS = 2, 2  # at each number of rows; more rows are themselves a kind of annealing


def settling(
    model: NetworkMixture | DagAverage, codes: Ints, dags: Dags, counts: Ints, seed: int
) -> list[tuple[Arrows, BayesNet]]:
    """After each of the ascending `counts` of the model's rows: the arrows, and one drawn DAG."""
    rng = seeded(seed)
    codes, stages = model.draw_blanks(codes, rng), []
    chains: Chains | None = None
    for count in counts:
        checkpoint()
        seen = codes[:, :count]
        earlier: NetworkMixture | DagAverage
        if isinstance(model, NetworkMixture):
            earlier = replace(model, counts=model.experts.cells.count(seen), eta=1.0)
            arrows = arrows_by_draws(earlier, FEWEST_DRAWS)  # enough for a frame that passes by
        else:
            before, chains = chains, start_chains(model.schema, seen, dags, model.tables, rng)
            if before:
                chains.parents, chains.ranks = before.parents, before.ranks
            for _ in range(STEPS):
                chains.step(1.0)
            draws = Draws.of_blocks([chains.draw(BLOCK_SWEEPS) for _ in range(BLOCKS)])
            earlier = average_of(chains, draws, draws, 1.0)
            arrows = earlier.arrows()
        stages.append((arrows, earlier.sample_networks(1, rng)[0]))
    return stages
