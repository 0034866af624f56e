"""The Chordal page's pictures, with their sentences, numbers and code."""

from functools import partial
from typing import Any

import numpy as np

from hedgerow.core.networks.mixture import NetworkMixture
from hedgerow.core.networks.rounds import NetworkRun
from hedgerow.core.structures.circuit import Circuit
from hedgerow.core.structures.clique_by_clique import clique_by_clique
from hedgerow.viz.chordal.cliques import sampler_scene
from hedgerow.viz.chordal.figures import chordal_scene, orientations, settled
from hedgerow.viz.chordal.study import TREES, ChordalStudy, study_of_run
from hedgerow.viz.networks.picture import history_table, rounds_answer, rounds_code
from hedgerow.viz.networks.study import problem_behind
from hedgerow.viz.picture import Picture
from hedgerow.viz.showing import shows

MOST_CLIQUES = 40


def chordal_picture(study: ChordalStudy) -> Picture:
    found = f"{orientations(study)}, {settled(study)[-1]}"
    return Picture(
        chordal_scene(study),
        "chordal",
        rounds_answer(study, found, TREES, "the best tree mixture's"),
        partial(history_table, study, study.past.edges, "→"),
        study.all_notes,
        study.footnote,
        rounds_code(study, "trees", f"learn_network(train, Trees(), seed={study.problem.seed})"),
    )


@shows(NetworkRun)
def _show(run: NetworkRun, truth: Any, data: Any) -> Picture | None:
    if not isinstance(run.experts.space, Circuit):
        return None
    return chordal_picture(study_of_run(run, problem_behind(run, truth, data), None))


def sampler_picture(study: ChordalStudy, mixture: NetworkMixture) -> Picture | str:
    """Or a sentence that says why there is none."""
    cliques = [clique for clique in study.cliques.cliques if len(clique) > 1]
    if not 1 <= len(cliques) <= MOST_CLIQUES:
        return (
            f"The step-through takes 1 to {MOST_CLIQUES} cliques with an edge, not {len(cliques)}."
        )
    experts, weights = study.run.experts, mixture.log_weights
    choices = clique_by_clique(experts.space, cliques, weights, study.problem.seed)
    stages = np.array([weights, *(choice.log_weights for choice in choices)])
    edges = experts.edges(experts.space.marginals(stages)).clip(0, 1)
    return Picture(sampler_scene(study, choices, edges), "sampler")
