"""The Trees page's pictures, with their sentences, numbers and code."""

from functools import partial
from typing import Any

import numpy as np

from hedgerow.core import InputError
from hedgerow.core.experiments.learners.trees import TreeSettings
from hedgerow.core.networks.mixture import NetworkMixture
from hedgerow.core.networks.rounds import NetworkRun
from hedgerow.core.structures.circuit import Circuit
from hedgerow.core.structures.edge_by_edge import edge_by_edge
from hedgerow.core.structures.trees import TreeSpace
from hedgerow.viz.networks.graphs import FAINTEST
from hedgerow.viz.networks.picture import history_table, rounds_answer, rounds_code
from hedgerow.viz.networks.study import problem_behind
from hedgerow.viz.numerals import large_count
from hedgerow.viz.picture import Picture
from hedgerow.viz.showing import shows
from hedgerow.viz.trees.figures import sampler_scene, settled, trees_scene
from hedgerow.viz.trees.study import CHOW_LIU, TreeStudy, study_of_run

MOST_STEPS = 40


def trees_picture(study: TreeStudy, threshold: float = FAINTEST) -> Picture:
    counted_as = "rooted " * (study.noun == "forest") + study.noun
    found = f"{large_count(study.run.experts.space.count(), counted_as)}, {settled(study)[-1]}"
    rival = f"chow_liu(train, alpha={study.chow_liu_alpha}, seed={study.problem.seed})"
    return Picture(
        trees_scene(study, threshold),
        "trees",
        rounds_answer(study, found, CHOW_LIU, "Chow-Liu's"),
        partial(history_table, study, np.triu(study.either_way), "–"),
        study.all_notes,
        study.footnote,
        rounds_code(study, "tree", rival),
    )


@shows(NetworkRun)
def _show(run: NetworkRun, truth: Any, data: Any) -> Picture | None:
    if isinstance(run.experts.space, Circuit):  # a skeleton's orientations
        return None
    if (size := run.experts.space.size) > TreeSettings.most_columns:
        raise InputError(f"A picture takes {TreeSettings.most_columns} columns, not {size:,}.")
    return trees_picture(study_of_run(run, problem_behind(run, truth, data), None))


def sampler_picture(study: TreeStudy, mixture: NetworkMixture) -> Picture | str:
    """Or a sentence that says why there is none."""
    if not 2 <= (size := len(study.names)) <= MOST_STEPS:
        return f"The step-through takes 2 to {MOST_STEPS} variables, not {size}."
    choices = edge_by_edge(TreeSpace(size), mixture.log_weights, study.problem.seed)
    return Picture(sampler_scene(study.names, study.positions, choices), "sampler")
