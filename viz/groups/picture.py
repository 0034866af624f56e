"""The Groups page's pictures, with their sentences, numbers and code."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd

from hedgerow.core.encoding import as_frame
from hedgerow.core.experiments.learners.groups import GroupProblem, true_groups
from hedgerow.core.experiments.script import Script
from hedgerow.core.networks.groups import GroupMixture
from hedgerow.core.networks.groups.agreement import adjusted_rand_index, purity
from hedgerow.core.networks.groups.choice import MOST_READABLE
from hedgerow.core.networks.groups.sweeps import GroupRun
from hedgerow.core.words import counted
from hedgerow.viz.groups.figures import (
    choice_scene,
    forests_scene,
    groups_scene,
    plausible,
    rough_scene,
)
from hedgerow.viz.groups.layout import MOST_CARDS
from hedgerow.viz.groups.study import MOST_DOTS, GroupStudy, groups_table, one_forest
from hedgerow.viz.picture import Picture
from hedgerow.viz.showing import checked_truth, shows

MOST_COLUMNS_IN_CARDS = 200
LOSSES = "Held-out loss: {}; one forest's: {}."
TO_TRUTH = "Match to the true groups (adjusted Rand index): {index}; the truth's: {best}."
TO_COLUMN = (
    "A row's group tells its {name} {share} of the time, against {alone} by guessing "
    "(adjusted Rand index {index})."
)
UNKNOWN = "\N{FIGURE DASH}" * 3  # about as wide as a number


def groups_picture(study: GroupStudy) -> Picture:
    problem, model = study.problem, study.model
    sentences = [problem.about, _verdict(study)]
    if problem.test is not None:
        ours, theirs = -study.scores.mean(), -study.forest_scores.mean()
        sentences.append(LOSSES.format(f"{ours:.4g}", f"{theirs:.4g}"))
    if problem.kinds is not None and model.k > 1:
        sentences.append(_agreement(problem, model))
    notes = []
    if study.run and model.tuning is not None and model.k == MOST_READABLE:
        notes.append(f"No more than {MOST_READABLE} groups were tried, and there may be more.")
    if model.k > MOST_CARDS:
        notes.append(f"The {MOST_CARDS} largest are drawn.")
    rows = len(problem.train)
    return Picture(
        groups_scene(study),
        "groups",
        " ".join(sentences).strip(),
        partial(groups_table, study),
        notes,
        f"The dots are {MOST_DOTS} of the {rows:,} rows." * (rows > MOST_DOTS),
        study.script and _code(study.script.branch(), study.seed),
    )


def rough_picture(study: GroupStudy, finish: Callable[[], None]) -> Picture:
    """A first look. Its answer keeps room for the numbers, so that the picture stays in place."""
    problem, k = study.problem, study.model.k
    verdict = f"Unfinished: a first look at {counted(k, 'group')}."
    sentences = [problem.about, verdict, LOSSES.format(UNKNOWN, UNKNOWN)]
    if problem.kinds is not None and k > 1:
        match = TO_TRUTH if problem.truth else TO_COLUMN
        sentences.append(match.format_map(defaultdict(lambda: UNKNOWN, name=problem.kinds.name)))
    return Picture(rough_scene(study, finish), "groups", " ".join(sentences))


def _verdict(study: GroupStudy) -> str:
    k, chosen = study.model.k, study.model.tuning is not None
    if study.model.tuning is not None and len(study.model.tuning) == 1:
        return "These are too few rows to look for groups in."
    if k == 1:
        return "No: 1 group does as well as more." if chosen else "With 1 group, as asked."
    groups = f"{k} groups, {'chosen from the rows' if chosen else 'as asked'}"
    if study.problem.test is None:
        return f"{groups}."
    if study.beats_one_forest:
        return f"Yes: {groups}."
    if study.scores.mean() > study.forest_scores.mean():
        return f"Perhaps: {groups}, beat one forest, but within noise."
    return f"No sign of them: {groups}, do no better than one forest."


def _agreement(problem: GroupProblem, model: GroupMixture) -> str:
    assert problem.kinds is not None
    table = problem.crossed(model)
    index = f"{adjusted_rand_index(table):.2f}".replace("-", "−")
    if problem.truth:
        best = adjusted_rand_index(problem.crossed(problem.truth))
        return TO_TRUTH.format(index=index, best=f"{best:.2f}")
    share, alone = (f"{purity(each):.0%}" for each in (table, table.sum(axis=1, keepdims=True)))
    return TO_COLUMN.format(name=problem.kinds.name, share=share, alone=alone, index=index)


def _code(script: Script, seed: int) -> Script:
    script.add("model = run.last()  # try model.memberships(train) and model.traits()")
    script.print("model.k", "d")
    script.print("-model.log_prob(test).mean()", ".4g")
    script.add(f"forest = learn_network(train, seed={seed})")
    script.print("-forest.log_prob(test).mean()", ".4g")
    script.add("# learn_network(train, Groups()) averages more chains, and predicts better still.")
    return script


def choice_picture(study: GroupStudy) -> Picture:
    tuning, truth = study.tuning, study.problem.truth
    fewest, most = tuning["k"][plausible(tuning)].iloc[0], tuning["k"].max()
    answer = (
        f"Of 1 to {most}, the fewest that come within two standard errors of the best: "
        f"{counted(fewest, 'group')}."
    )
    return Picture(
        choice_scene(tuning, truth.k if truth else None), "number-of-groups", answer, tuning.copy
    )


def forests_picture(study: GroupStudy, threshold: float) -> Picture:
    answer = "An edge is as thick as its share of the last few sweeps' forests."
    return Picture(forests_scene(study, threshold), "forests", answer)


@shows(GroupRun)
def _show_run(run: GroupRun, truth: Any, data: Any) -> Picture | None:
    """`data` is rows held out."""
    train = run.schema.decode(run.codes)
    return _shown(run.last(), run, train, truth, test=data)


@shows(GroupMixture)
def _show_model(model: GroupMixture, truth: Any, data: Any) -> Picture | None:
    """`data` is the rows to place; by default they are drawn from the model."""
    if data is None:
        return _shown(model, None, model.sample(MOST_DOTS), truth, "Rows drawn from the model.")
    return _shown(model, None, as_frame(data), truth)


def _shown(
    model: GroupMixture,
    run: GroupRun | None,
    rows: pd.DataFrame,
    truth: Any,
    about: str = "",
    test: Any = None,
) -> Picture | None:
    if len(model.schema.columns) > MOST_COLUMNS_IN_CARDS:
        return None
    truth = checked_truth(truth, GroupMixture)
    kinds = true_groups(truth, rows, 0) if truth else None
    problem = GroupProblem(rows, test, rows, kinds, truth, about)
    return groups_picture(GroupStudy(problem, model, run, forest_scores=one_forest(rows, test)))
