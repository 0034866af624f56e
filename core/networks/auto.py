"""`learn_network(table, "auto")`: forests, DAGs and groups, weighed on held-out rows."""

from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..encoding import Schema
from ..errors import InputError, whole_number
from ..structures import Dags, Forests
from ..workers import Progress, checked_executor, one_thread, stage
from .blend import Blend
from .distribution import Distribution
from .folds import held_out_folds, shortfalls, stacking_weights
from .groups import Groups
from .groups.choice import choose_k
from .groups.growth import growing_mixtures

# A class with less weight than this adds too little to be worth its full fit.
LEAST_WEIGHT = 0.1
# Where the progress shown stands after the trials of forests, of groups and of DAGs.
TRIED = (0.05, 0.2, 0.4)

Interim = Callable[[Any], object]  # given each model that is the best so far
Offer = Callable[[Distribution, Floats], None]  # a model, and its scores on the first fold


def fit_auto(
    fit_network: Callable[..., Distribution],
    schema: Schema,
    codes: Ints,
    seed: int,
    executor: Executor | None,
    progress: Progress | None,
    interim: Interim | None = None,
) -> Blend:
    """Try each class with one chain, and give a full fit only to those that earn a weight."""
    seed, folds = whole_number("seed", seed), held_out_folds(codes, seed)
    fit = partial(fit_network, schema, seed=seed, executor=checked_executor(executor))
    offer = _improvements(interim)
    if interim:
        with suppress(InputError), one_thread():  # Groups' refusal is noted below.
            for mixture, held_scores in growing_mixtures(schema, *folds[0], seed):
                offer(mixture, held_scores)
    trial = partial(_trial, fit, folds, offer)
    scores = {"forests": trial(Forests(), stage(progress, 0, TRIED[0]), "forests")}
    finals: dict[str, Callable[..., Any]] = {"forests": partial(fit, codes, Forests())}
    refusals = {}
    try:
        choice = choose_k(schema, codes, seed, executor, stage(progress, *TRIED[:2]))
        scores["groups"] = choice.averaged_scores()
        finals["groups"] = partial(Groups().fit, schema, codes, seed, executor, choice=choice)
    except InputError as error:
        refusals["groups"] = str(error)
    try:
        scores["DAGs"] = trial(Dags(chains=1), stage(progress, *TRIED[1:]), "DAGs")
        finals["DAGs"] = partial(fit, codes, Dags())
    except InputError as error:
        refusals["DAGs"] = str(error)

    comparison = _compare(scores, refusals)
    # Forests cost little, and stand by to give the edges that groups alone would not.
    kept = [name for name in scores if comparison["weight"][name] or name == "forests"]
    ends = np.linspace(TRIED[-1], 1, len(kept)).repeat([2] + [1] * (len(kept) - 1))
    models = [
        finals[name](progress=stage(progress, start, end))
        for name, start, end in zip(kept, ends[:-1], ends[1:], strict=True)
    ]
    if progress:
        progress(1.0, "Done")
    return Blend(schema, tuple(kept), tuple(models), comparison)


def _improvements(interim: Interim | None) -> Offer:
    """Passes on each model that predicts the held-out rows better than all before it."""
    best = -np.inf

    def offer(model: Distribution, scores: Floats) -> None:
        nonlocal best
        if interim and scores.mean() > best:
            best = scores.mean()
            interim(model)

    return offer


def _trial(
    fit: Callable[..., Distribution],
    folds: list[tuple[Ints, Ints]],
    offer: Offer,
    structures: object,
    progress: Progress | None,
    name: str,
) -> Floats:
    """The log-probability of each held-out row."""
    scores = []
    for done, (rest, held) in enumerate(folds):
        if progress:
            progress(done / len(folds), f"Trying {name}")
        model = fit(rest, structures)
        scores.append(model.log_evidence(held))
        if not done:
            offer(model, scores[0])
    return np.concatenate(scores)


def _compare(scores: dict[str, Floats], refusals: dict[str, str]) -> pd.DataFrame:
    matrix = np.array(list(scores.values()))
    (gaps, errors), weights = shortfalls(matrix), stacking_weights(matrix)
    kept = weights >= LEAST_WEIGHT
    weights[~kept], weights[kept] = 0, stacking_weights(matrix[kept])
    columns = {
        "held_out_loss": -matrix.mean(axis=1),
        "behind_best": gaps,
        "standard_error": errors,
        "weight": weights,
        "note": np.where(kept, "", "Dropped after its trial."),
    }
    table = pd.DataFrame(columns, list(scores)).sort_values("held_out_loss")
    table = table.reindex([*table.index, *refusals]).rename_axis("model")
    return table.fillna({"weight": 0.0, "note": refusals})
