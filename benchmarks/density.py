"""Test log-likelihood of "auto" on real binary tables, beside other density estimators."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from hedgerow.core import chow_liu, learn_network

from .density_peers import MOST_STEPS, TREES, em_trees, learn_spn
from .harness import Table, cpu_timed

SETS = ["nltcs", "plants", "jester", "baudio", "bnetflix", "accidents", "dna", "pumsb_star"]
PEERS = {"LearnSPN": learn_spn, "EM trees": em_trees}


@cache
def _rows(folder: Path, name: str, part: str) -> pd.DataFrame:
    table = pd.read_csv(folder / f"{name}.{part}.data.gz", header=None)
    return table.astype(pd.CategoricalDtype([0, 1]))


@cache
def _auto(folder: Path, name: str) -> tuple[list[tuple[float, float]], float, str]:
    """The CPU time and test fit of each interim model and of the last; forests' fit; weights."""
    train, test = (_rows(folder, name, part) for part in ("train", "test"))
    models, start = [], time.process_time()

    def note(model: Any) -> None:
        models.append((time.process_time() - start, model))

    with ThreadPoolExecutor(1) as one_core:
        note(last := learn_network(train, "auto", executor=one_core, interim=note))
    course = [(took, model.log_prob(test).mean()) for took, model in models]
    weights = repr(last).partition(": ")[2].rstrip(")")
    return course, last.models["forests"].log_prob(test).mean(), weights


def _fit(folder: Path, name: str) -> list[Any]:
    train, test = (_rows(folder, name, part) for part in ("train", "test"))
    (*_, (took, score)), forests, weights = _auto(folder, name)
    scores = (f"{each:.3f}" for each in (chow_liu(train).log_prob(test).mean(), forests, score))
    return [name, f"{len(train):,} × {train.shape[1]}", *scores, weights, took]


def _race(folder: Path, name: str, peer: str) -> list[Any]:
    train, test = (_rows(folder, name, part).to_numpy(int) for part in ("train", "test"))
    score, took = cpu_timed(lambda: PEERS[peer](train))
    theirs, course = score(test).mean(), _auto(folder, name)[0]
    row = [name, peer, f"{theirs:.3f}", f"{course[-1][1] - theirs:+.2f}", took]
    for our_time, ours in course:
        if ours >= theirs:
            return [*row, f"{ours:.3f}", our_time, our_time / took]
    return [*row, "none", "", ""]


def report(data: Path | None) -> Iterator[Table]:
    if not data:
        return
    yield Table(
        "Density estimation",
        "Mean log-likelihood of every test row, in nats; higher is better. Every learner has its "
        "defaults and sees the training rows alone; Chow-Liu has add-one tables. Times are CPU "
        "times on one core. Data: Lowd and Davis (2010); Van Haaren and Davis (2012).",
        ["set", "training rows", "Chow-Liu", "forests", "auto", "its weights", "its time, s"],
        (_fit(data / "debd", name) for name in SETS),
    )
    yield Table(
        "Beside other density estimators",
        "LearnSPN is deeprob-kit's, with k-means, G-tests and Chow-Liu leaves of under 512 rows. "
        f"Its released version has no cutset networks, so the other peer is a mixture of {TREES} "
        f"Chow-Liu trees, fitted by up to {MOST_STEPS} steps of EM in NumPy. The last three "
        'columns are of the first model that the same run of "auto" handed to `interim` whose '
        "test fit is at least the peer's, timed from the call of `learn_network`. CPU times.",
        ["set", "peer", "its fit", "auto's lead", "its time, s", "interim fit", "s", "time ratio"],
        (_race(data / "debd", name, peer) for name in SETS for peer in PEERS),
    )
