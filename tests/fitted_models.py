"""A small fitted model of every class. Run this file to store a sample of each that has none."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from hedgerow import core
from hedgerow.core.encoding import encode_table
from hedgerow.core.networks.dag_learner import sample_dags
from hedgerow.core.networks.network_average import NetworkAverage

SAMPLES = Path(__file__).parent / "saving" / "samples"


@cache
def table():
    rows = core.generate_network("chain", 3, strength=0.9).sample(60)
    size = np.random.default_rng(1).normal(3 + rows["C"].astype(int), 0.5)
    answer = rows["A"].map({0: "nö", 1: "yes <b>"}).mask(size > 4.5)
    return pd.DataFrame({"answer": answer, 7: rows["B"] == 1, "size (m)": size})


def documents():
    return core.sample_documents(core.random_topics(3, 10), 200, 8)


SKELETON = [("answer", 7), (7, "size (m)")]
MAKERS = {
    "network": lambda: core.chow_liu(table()),
    "average": lambda: NetworkAverage.of([core.chow_liu(table(), a) for a in (1, 9)], [1, 2]),
    "forests": lambda: core.learn_network(table()),
    "trees": lambda: core.learn_network(table(), core.Trees(), core.Grid(12), 0.5),
    "orientations": lambda: core.learn_network(table(), core.Orientations(SKELETON)),
    "all_dags": lambda: core.learn_network(table(), core.Dags(2), core.AddAlpha(2, True), 1),
    "sampled_dags": lambda: sample_dags(*encode_table(table()), core.Dags(chains=2)),
    "groups": lambda: core.learn_network(table(), core.Groups(2, chains=1)),
    "auto": lambda: core.learn_network(table().head(20), "auto"),
    "run": lambda: core.play_rounds(table(), scored_rounds=30),
    "rounds": lambda: fitted("run").average(every=20),
    "mixture": lambda: core.Mixture([0.1, 0.5, 0.7], [1, 7, 3]),
    "coins": lambda: core.learn_coins([0, 1, 2, 3], 3, [26, 24, 24, 26], method="npmle"),
    "topics": lambda: core.learn_topics(core.read_text(["oil paint"] * 30 + ["ink pen"] * 20)),
    "tomography": lambda: core.learn_topics(documents(), 3, method="tomography"),
}


@cache
def fitted(name):
    return MAKERS[name]()


def answers(model):
    """Numbers that rest on all of a model's main parts."""
    if isinstance(model, core.Mixture):
        return [*model.points.ravel(), *model.weights]
    model = model.last() if hasattr(model, "last") else model
    rows = pd.DataFrame({"answer": ["nö", None], 7: [True, False], "size (m)": [2.2, 3.9]})
    return [*model.log_prob(rows), *model.query("size (m)", {7: True})]


if __name__ == "__main__":
    for name in MAKERS:
        if not (path := SAMPLES / f"{name}.hedgerow").exists():
            core.save(fitted(name), path)
            path.with_suffix(".json").write_text(json.dumps(answers(fitted(name))) + "\n")
