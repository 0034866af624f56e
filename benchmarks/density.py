"""Test log-likelihood of the default mixture of trees, against Chow-Liu, on real data."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from hedgerow.core import chow_liu, learn_network

from .harness import Table, timed

SETS = ["nltcs", "plants", "jester", "baudio", "bnetflix", "accidents", "dna", "pumsb_star"]


def _row(folder: Path, name: str) -> list[object]:
    train, test = (
        pd.read_csv(folder / f"{name}.{part}.data.gz", header=None).astype(
            pd.CategoricalDtype([0, 1])
        )
        for part in ("train", "test")
    )
    mixture, took = timed(lambda: learn_network(train))
    models = chow_liu(train), mixture, learn_network(train.sample(frac=0.1, random_state=0))
    scores = [f"{model.log_prob(test).mean():.3f}" for model in models]
    return [
        name,
        f"{len(train):,} × {train.shape[1]}",
        *scores,
        mixture.eta,
        mixture.tables.alpha,
        took,
    ]


def report(data: Path | None) -> Iterator[Table]:
    if data:
        yield Table(
            "Density estimation",
            "Mean log-likelihood of every test row, in nats; higher is better. The mixture is "
            "`learn_network(train)` with its defaults, and Chow-Liu has add-one tables. "
            "Data: Lowd and Davis (2010); Van Haaren and Davis (2012).",
            [
                "set",
                "training rows",
                "Chow-Liu",
                "mixture",
                "mixture, a tenth of the rows",
                "η",
                "α",
                "fit, s",
            ],
            [_row(data / "debd", name) for name in SETS],
        )
