"""Inference beside pyAgrum's, learning through blanks, and filling beside scikit-learn's."""

import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyagrum as gum
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer, KNNImputer

from hedgerow.core import (
    BayesNet,
    Dags,
    Forests,
    example_path,
    kl_divergence,
    learn_network,
    read_bif,
    read_table,
)
from hedgerow.core.encoding import encode_table

from .harness import Table

ROWS, PEER_ROWS, QUERIES = 5000, 500, 20
NETWORKS = ["asia", "sachs", "child", "alarm", "insurance"]
FILLERS = "auto", Forests()


def _cpu(job: Callable[[], object]) -> float:
    start = time.process_time()
    job()
    return time.process_time() - start


def _masked(rows: pd.DataFrame, share: float, seed: int = 0) -> pd.DataFrame:
    return rows.mask(np.random.default_rng([seed, 7]).random(rows.shape) < share)


def _peer_network(net: BayesNet) -> gum.BayesNet:
    """Table by table: pyAgrum's reader of BIF keeps only seven digits."""
    peer = gum.BayesNet()
    for name, states in zip(net.schema.columns, net.schema.states, strict=True):
        peer.add(gum.LabelizedVariable(name, "", list(map(str, states))))
    for node, parents in enumerate(net.parent_nodes):
        for parent in reversed(parents):
            peer.addArc(parent, node)
        peer.cpt(node).fillWith(net.tables[node].ravel().tolist())
    return peer


def _peer_beliefs(engine: gum.LazyPropagation, row: list[int], sizes: list[int]) -> dict:
    engine.setEvidence({node: code for node, code in enumerate(row) if code < sizes[node]})
    engine.makeInference()
    return {node: engine.posterior(node) for node, code in enumerate(row) if code == sizes[node]}


def _inference(folder: Path, name: str) -> list[object]:
    net = read_bif(folder / f"{name}.bif")
    engine, sizes = gum.LazyPropagation(_peer_network(net)), net.schema.sizes.tolist()
    engine.setNumberOfThreads(1)
    whole, gap = net.sample(ROWS), 0.0
    for share in (0.3, 0.9):
        asked = _masked(whole[:QUERIES], share)
        for (_, given), row in zip(asked.iterrows(), net.schema.encode(asked).T, strict=True):
            ours = list(net.query(given=given).values())
            for node, belief in _peer_beliefs(engine, row.tolist(), sizes).items():
                gap = max(gap, abs(ours[node].to_numpy() - belief.toarray()).max())
    rows = _masked(whole, 0.3)
    coded = net.schema.encode(rows).T[:PEER_ROWS].tolist()
    ours = 1000 * _cpu(lambda: net.impute(rows)) / ROWS
    theirs = 1000 * _cpu(lambda: [_peer_beliefs(engine, row, sizes) for row in coded]) / PEER_ROWS
    return [name, f"{gap:.0e}", ours, theirs, theirs / ours]


def _hill_climbing(truth: BayesNet, rows: pd.DataFrame) -> BayesNet:
    with tempfile.TemporaryDirectory() as folder:
        rows.to_csv(path := Path(folder, "rows.csv"), index=False)
        learner = gum.BNLearner(str(path), _peer_network(truth))
        learner.setNumberOfThreads(1)
        learner.useGreedyHillClimbing()
        learner.useScoreBDeu()
        learner.setMaxIndegree(4)
        graph = learner.learnDAG()
    codes, sizes = truth.schema.encode(rows), truth.schema.sizes
    parents = tuple(tuple(graph.parents(node)) for node in range(len(sizes)))
    return min(
        (_fitted(truth, parents, codes, alpha) for alpha in (1, 4, 16)),
        key=lambda net: kl_divergence(truth, net).value,
    )


def _fitted(truth: BayesNet, parents: tuple, codes: np.ndarray, alpha: float) -> BayesNet:
    tables = []
    for node, above in enumerate(parents):
        shape = truth.schema.sizes[[*above, node]]
        counts = np.full(shape, alpha / shape.prod())
        np.add.at(counts, tuple(codes[[*above, node]]), 1)
        tables.append(counts / counts.sum(axis=-1, keepdims=True))
    return BayesNet(truth.schema, parents, tuple(tables))


def _learning(folder: Path) -> Iterator[list[object]]:
    losses = []
    for name in ("child", "alarm", "insurance"):
        truth = read_bif(folder / f"{name}.bif")
        rows = truth.sample(ROWS)
        models = learn_network(_masked(rows, 0.2), Dags()), _hill_climbing(truth, rows)
        losses.append([kl_divergence(truth, model).value for model in models])
        yield [name, *losses[-1]]
    yield ["geometric mean", *np.exp(np.log(losses).mean(axis=0)).tolist()]


def _peer_fills(codes: np.ndarray, sizes: np.ndarray) -> Iterator[np.ndarray]:
    """The codes (columns, rows) as each of scikit-learn's imputers fills them."""
    column = np.arange(len(sizes)).repeat(sizes)
    state = np.concatenate(list(map(np.arange, sizes)))
    blank = codes == sizes[:, None]
    one_hot = np.where(blank[column], np.nan, codes[column] == state[:, None]).T
    votes = KNNImputer(keep_empty_features=True).fit_transform(one_hot).T
    yield np.array([votes[column == node].argmax(axis=0) for node in range(len(sizes))])
    numbers = np.where(blank, np.nan, codes).T
    forest = RandomForestClassifier(30, random_state=0)
    for imputer in (
        IterativeImputer(random_state=0),
        IterativeImputer(forest, max_iter=3, initial_strategy="most_frequent", random_state=0),
    ):
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            yield imputer.fit_transform(numbers).T.round().clip(0, sizes[:, None] - 1)


def _filling(name: str, path: Path, seeds: int) -> list[object]:
    schema, codes = encode_table(read_table(path))
    sizes, right = schema.sizes[:, None], []
    for seed in range(seeds):
        rows = _masked(schema.decode(codes), 0.2, seed)
        masked = schema.encode(rows)
        hidden = (masked == sizes) & (codes < sizes)
        fills = [schema.encode(learn_network(rows, kind).impute(rows)) for kind in FILLERS]
        fills += _peer_fills(masked, schema.sizes)
        right.append([(fill == codes)[hidden].mean() for fill in fills])
    return [name, *(f"{share:.1%}" for share in np.mean(right, axis=0))]


def report(data: Path | None) -> Iterator[Table]:
    tables = [(name, example_path(name), 3) for name in ("house_votes_1984", "penguins")]
    if data:
        yield Table(
            "Inference",
            f"The gap is the largest between a probability of ours and pyAgrum's, over {QUERIES} "
            "rows each with 30% and 90% blanks. The CPU times are for filling rows with 30% "
            f"blanks: `impute` on {ROWS:,}, and lazy propagation on {PEER_ROWS} of them.",
            ["network", "gap", "ours, ms a row", "pyAgrum", "ratio"],
            [_inference(data / "bif", name) for name in NETWORKS],
        )
        yield Table(
            "Learning through blanks",
            f"KL from the truth, on {ROWS:,} rows. `Dags()` sees them with 20% of the cells blank. "
            "pyAgrum's hill climbing (BDeu) sees them whole, and gets the best of three α.",
            ["network", "`Dags()`, with blanks", "hill climbing, whole rows"],
            list(_learning(data / "bif")),
        )
        tables.append(("mushroom", data / "tables" / "mushroom.csv", 1))
    yield Table(
        "Filling blanks",
        "The share of cells filled rightly, when a random 20% are hidden from learner and filler "
        "(the mean of three draws; one for mushroom). Measurements are binned for all. "
        "scikit-learn's nearest neighbours vote on one-hot columns. Its iterative imputer runs as "
        "it comes, and with a random forest of 30 trees for each column.",
        ["table", '`"auto"`', "forests", "nearest neighbours", "iterative", "iterative, forest"],
        [_filling(*table) for table in tables],
    )
