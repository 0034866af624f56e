"""Everything that the Trees page computes, cut to what can be shown within a few seconds."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from hedgerow.core import Forests, Trees, chow_liu, learn_network
from hedgerow.core.arrays import Floats
from hedgerow.core.experiments.learners.networks import NetworkProblem
from hedgerow.core.experiments.learners.trees import TreeSettings
from hedgerow.core.experiments.script import Script
from hedgerow.core.networks.chow_liu import chow_liu_of_codes
from hedgerow.core.networks.dependence import unsupported_edges
from hedgerow.core.networks.distribution import Distribution
from hedgerow.core.networks.history import history
from hedgerow.core.networks.rounds import NetworkRun
from hedgerow.core.structures.forests import ForestSpace
from hedgerow.core.structures.prim import prim
from hedgerow.core.structures.trees import TreeSpace
from hedgerow.core.words import listing
from hedgerow.viz.cache import cached
from hedgerow.viz.networks.graphs import graph_positions
from hedgerow.viz.networks.study import EWA, LossCurves, RoundsStudy, grid_steps, problem_of
from hedgerow.viz.scene import frame_rounds

CHOW_LIU = "Chow-Liu"
NANOSECONDS = 1.5e9  # for the rounds' losses, and again for the frames
MOST_FRAMES, MOST_JUDGEMENTS = 120, 16
AVERAGED_ROUNDS = 40
NOUNS = {TreeSpace: "tree", ForestSpace: "forest"}


@dataclass(frozen=True, eq=False)
class TreeStudy(RoundsStudy):
    chow_liu_alpha: float

    @property
    def noun(self) -> str:
        return NOUNS.get(type(self.run.experts.space), "network")

    @property
    def either_way(self) -> Floats:
        """Edge probabilities without direction, which only says where the root is."""
        return np.minimum(self.past.edges + self.past.edges.swapaxes(1, 2), 1)


@cached
def tree_study(settings: TreeSettings) -> TreeStudy:
    problem = problem_of(settings)
    script, size = problem.script.branch(), problem.train.shape[1]
    cells = size * int(problem.train.head(2000).nunique().sum())
    a_round = 12 * size**3 + 40 * cells * grid_steps(settings.experts_tables) + 4000
    run = settings.play(problem, settings.structures(problem, script), script)
    return replace(study_of_run(run, problem, script), scored=int(NANOSECONDS // a_round))


def study_of_run(run: NetworkRun, problem: NetworkProblem, script: Script | None) -> TreeStudy:
    schema, tables = run.experts.schema, run.experts.tables
    names, alpha = schema.columns, getattr(tables, "alpha", 1.0)
    a_frame = 20 * len(names) ** 3 + 60 * int(schema.sizes.sum()) ** 2 * grid_steps(tables)
    frames = int(np.clip(NANOSECONDS // a_frame, 8, MOST_FRAMES))

    tree, notes = chow_liu(problem.train, alpha, problem.seed), []

    def tree_after(rounds: int) -> Distribution:
        if rounds == run.rounds:
            return tree
        return chow_liu_of_codes(schema, run.codes[:, :rounds], alpha)

    spanning = isinstance(run.experts.space, TreeSpace)
    if spanning and not problem.truth and (idle := unsupported_edges(tree, run.codes)):
        notes.append(
            "A tree must join every column, related or not. The rows show no dependence across "
            f"{listing((f'{names[u]} – {names[v]}' for u, v in idle), most=3)}."
        )
    past = history(run, frame_rounds(run.rounds, frames), problem.seed)
    # The likeliest tree, even among forests: a doubtful edge should be short too.
    parents = prim(past.edges[-1] + past.edges[-1].T)[1].tolist()
    backbone = [(parent, child) for child, parent in enumerate(parents) if child]
    learners: dict[str, Callable[[int], Distribution]] = {EWA: run.after, CHOW_LIU: tree_after}
    return TreeStudy(
        problem,
        run,
        past,
        graph_positions(names, problem.truth.edges if problem.truth else backbone),
        LossCurves(problem, min(MOST_JUDGEMENTS, frames // 2), learners),
        tuple(notes),
        script,
        alpha,
    )


def batch_outputs(study: TreeStudy) -> pd.DataFrame:
    """The three ways to turn the rounds into one answer, beside the tuned mixture and Chow-Liu."""
    run, problem = study.run, study.problem
    judge, every = problem.judge, max(run.rounds // AVERAGED_ROUNDS, 1)
    tuned = learn_network(
        problem.train, Trees() if study.noun == "tree" else Forests(), seed=problem.seed
    )
    averaged = "all rounds" if every == 1 else f"one round in {every:,}"
    chosen = f"η = {tuned.eta:.3g} and α = {getattr(tuned.tables, 'alpha', 1):.3g}"
    results = {
        "The last round's prediction": study.losses.last(EWA),
        f"Improper: the average prediction of {averaged}": judge(run.average(every)),
        f"Proper: RWM's {study.noun} in a random round": judge(run.random_round(problem.seed)),
        f"All the rows at once, with BDe tables and the {chosen} that they choose": judge(tuned),
        "Chow-Liu's tree": study.losses.last(CHOW_LIU),
    }
    numbers = list(map(problem.number, results.values()))
    return pd.DataFrame({"Output": list(results), f"{problem.measure}, in nats": numbers})
