"""Everything that the Trees page computes, cut to what can be shown within a few seconds."""

from dataclasses import dataclass

import numpy as np

from hedgerow.core import AddAlpha, BayesNet, generate_network, play_rounds
from hedgerow.core.arrays import Floats
from hedgerow.core.networks.chow_liu import chow_liu_of_codes
from hedgerow.core.networks.dependence import unsupported_edges
from hedgerow.core.networks.history import History, history
from hedgerow.core.networks.rounds import NetworkRun
from hedgerow.core.words import listing
from hedgerow.ui.uploads.picker import Picked
from hedgerow.viz.cache import cached
from hedgerow.viz.networks.graphs import graph_positions
from hedgerow.viz.networks.study import (
    EWA,
    Learner,
    Rows,
    Verdicts,
    checkpoints,
    generated_rows,
    picked_rows,
)
from hedgerow.viz.scene import frame_rounds

MOST_COLUMNS = 150
CHOW_LIU = "Chow-Liu"


@dataclass(frozen=True)
class Truth:
    """The arguments of `generate_network`, and the rows to draw."""

    shape: str
    variables: int
    states: int
    strength: float
    rounds: int


@dataclass(frozen=True, eq=False)
class TreeStudy:
    rows: Rows
    run: NetworkRun
    past: History
    positions: Floats
    verdicts: Verdicts
    chow_liu_alpha: float
    notes: list[str]

    @property
    def either_way(self) -> Floats:
        """Edge probabilities without direction, which only says where the root is."""
        return np.minimum(self.past.edges + self.past.edges.swapaxes(1, 2), 1)


@cached
def tree_study(data: Picked | Truth, learner: Learner, seed: int) -> TreeStudy:
    size = data.variables if isinstance(data, Truth) else min(data.data.shape[1], MOST_COLUMNS)
    judged = int(np.clip(150_000 // size**2, 100, 2000))
    if isinstance(data, Truth):
        arguments = data.shape, data.variables, data.states, data.strength, seed
        truth, code = generate_network(*arguments), f"generate_network{arguments}"
        rows = generated_rows(truth, code, data.rounds, judged, seed)
    else:
        rows = picked_rows(data, MOST_COLUMNS, judged, seed)
    notes = list(rows.notes)

    # Nanoseconds for one round and for one frame, roughly: sums over trees, then tables.
    states = int(rows.train.head(2000).nunique().sum())
    steps = 1 if isinstance(learner.tables, AddAlpha) else learner.tables.steps
    scored = int(1.5e9 // (12 * size**3 + 40 * size * states * steps + 4000))
    frames = int(np.clip(1.5e9 // (20 * size**3 + 60 * states**2 * steps), 8, 120))
    run = play_rounds(rows.train, **vars(learner), scored_rounds=scored)
    if scored < run.rounds:
        notes.append(f"Regret stops at round {scored:,}, to keep the page quick.")
    past = history(run, frame_rounds(run.rounds, frames), seed)
    if len(past.rounds) <= run.rounds:
        notes.append(f"The player shows {len(past.rounds)} of the {run.rounds:,} rounds.")

    alpha = learner.tables.alpha if isinstance(learner.tables, AddAlpha) else 1.0

    def tree_after(rounds: int) -> BayesNet:
        return chow_liu_of_codes(run.experts.schema, run.codes[:, :rounds], alpha)

    tree, checked = tree_after(run.rounds), checkpoints(run.rounds, min(16, frames // 2))
    if not rows.truth and (idle := unsupported_edges(tree, run.codes)):
        names = run.experts.schema.columns
        notes.append(
            "A tree must join every column, related or not. The rows show no dependence across "
            f"{listing((f'{names[u]} – {names[v]}' for u, v in idle), most=3)}."
        )
    return TreeStudy(
        rows,
        run,
        past,
        graph_positions(run.experts.schema.columns, (rows.truth or tree).edges),
        Verdicts(checked, rows.judge(run), {EWA: run.after, CHOW_LIU: tree_after}),
        alpha,
        notes,
    )
