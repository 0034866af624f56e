"""Test log-likelihood of "auto" on real binary tables, beside other density estimators."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from hedgerow.core import Dags, Forests, Groups, chow_liu, learn_network

from .density_peers import MOST_STEPS, TREES, em_trees, learn_spn
from .harness import Table, cpu_timed

SETS = ["nltcs", "plants", "jester", "baudio", "bnetflix", "accidents", "dna", "pumsb_star"]
PEERS = {"LearnSPN": learn_spn, "EM trees": em_trees}
# Quick settings, tried in this order until one fits as well as a peer.
QUICK = {
    "Forests()": Forests(),
    "Groups(8, 1)": Groups(8, chains=1),
    "Dags(chains=1)": Dags(chains=1),
    "Groups(24, 2)": Groups(24, chains=2),
    "auto": "auto",
}


@cache
def _rows(folder: Path, name: str, part: str) -> pd.DataFrame:
    table = pd.read_csv(folder / f"{name}.{part}.data.gz", header=None)
    return table.astype(pd.CategoricalDtype([0, 1]))


@cache
def _ours(folder: Path, name: str, setting: str) -> tuple[float, float, str]:
    """The test log-likelihood, the CPU time of the fit, and what was fitted."""
    train, structures = _rows(folder, name, "train"), QUICK[setting]
    with ThreadPoolExecutor(1) as one_core:
        model, took = cpu_timed(lambda: learn_network(train, structures, executor=one_core))
    parts = repr(model).partition(": ")[2].rstrip(")")
    return model.log_prob(_rows(folder, name, "test")).mean(), took, parts


def _fit(folder: Path, name: str) -> list[Any]:
    train, test = (_rows(folder, name, part) for part in ("train", "test"))
    score, took, parts = _ours(folder, name, "auto")
    scores = chow_liu(train).log_prob(test).mean(), _ours(folder, name, "Forests()")[0], score
    return [name, f"{len(train):,} × {train.shape[1]}", *(f"{s:.3f}" for s in scores), parts, took]


def _race(folder: Path, name: str, peer: str) -> list[Any]:
    train, test = (_rows(folder, name, part).to_numpy(int) for part in ("train", "test"))
    score, took = cpu_timed(lambda: PEERS[peer](train))
    theirs = score(test).mean()
    row = [name, peer, f"{theirs:.3f}", f"{_ours(folder, name, 'auto')[0] - theirs:+.2f}", took]
    for setting in QUICK:
        ours, our_time, _ = _ours(folder, name, setting)
        if ours >= theirs:
            return [*row, setting, our_time, our_time / took]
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
        f"Chow-Liu trees, fitted by up to {MOST_STEPS} steps of EM in NumPy. The quick setting is "
        f"the first of {', '.join(QUICK)} whose test fit is at least the peer's. CPU times.",
        [
            "set",
            "peer",
            "its fit",
            "auto's lead",
            "its time, s",
            "quick setting",
            "s",
            "time ratio",
        ],
        (_race(data / "debd", name, peer) for name in SETS for peer in PEERS),
    )
