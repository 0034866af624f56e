"""Trees beside pgmpy, pyAgrum, deeprob-kit, networkx and DPPy."""

import tempfile
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pyagrum
from deeprob.spn.structure import BinaryCLT
from dppy.exotic_dpps import UST

from hedgerow.core import (
    AddAlpha,
    Trees,
    chow_liu,
    generate_network,
    learn_network,
    play_rounds,
    to_bif,
)
from hedgerow.core.encoding import encode_table
from hedgerow.core.networks.pairs import pair_counts
from hedgerow.core.structures.trees import TreeSpace

from .harness import Table, cpu_timed, growth, seconds

Row = list[object]


def _table(variables: int, states: int, rows: int, shape: str = "random tree") -> pd.DataFrame:
    codes = generate_network(shape, variables, states, 0.7).sample_codes(rows, 0)
    return pd.DataFrame(codes.T.astype(int)).add_prefix("X")


def _versus(job: str, ours: float, peer: str, theirs: float) -> Row:
    return [job, ours, peer, theirs, theirs / ours]


def _pgmpy_tree(table: pd.DataFrame) -> None:
    with warnings.catch_warnings(action="ignore"):
        from pgmpy.estimators import TreeSearch

        TreeSearch(table, root_node="X0", n_jobs=1).estimate(show_progress=False)


def _pyagrum_tree(table: pd.DataFrame) -> None:
    from pyagrum.skbn import createBNClassifier

    learner = createBNClassifier(learningMethod="Chow-Liu", prior="Smoothing")
    learner.fit(table.drop(columns="X0"), table["X0"])


def _deeprob_tree(data: np.ndarray) -> BinaryCLT:
    tree = BinaryCLT(list(range(data.shape[1])), root=0)
    tree.fit(data, [[0, 1]] * data.shape[1], alpha=1.0)
    return tree


def _mixtures() -> Iterator[Row]:
    for variables, rows in [(20, 2000), (100, 10_000)]:
        table = _table(variables, 4, rows)
        fit = partial(learn_network, table, Trees(), tables=AddAlpha(1.0), eta=1.0)
        ours = seconds(lambda fit=fit: fit().edge_probabilities())
        job = f"mixture and edge probabilities, {variables} × 4 states × {rows:,} rows"
        yield _versus(job, ours, "pgmpy's Chow-Liu", seconds(partial(_pgmpy_tree, table)))
        yield _versus(job, ours, "pyAgrum's Chow-Liu", seconds(partial(_pyagrum_tree, table)))


def _single_tree(variables: int, rows: int) -> Row:
    table = _table(variables, 2, rows)
    data, (schema, codes) = table.to_numpy(np.float32), encode_table(table)
    jobs = [
        partial(chow_liu, table),
        partial(encode_table, table),
        partial(pair_counts, codes, schema.sizes),
        partial(_deeprob_tree, data),
        lambda: _deeprob_tree(table.to_numpy(np.float32)),
    ]
    # In turn, so that a busy moment slows them all alike.
    times = [[cpu_timed(job)[1] for job in jobs] for _ in range(5 if table.size > 10**6 else 50)]
    ours, encoding, counting, theirs, converted = 1000 * np.min(times, axis=0)
    size = f"{variables} × {rows:,}"
    return [size, ours, encoding, counting, theirs, theirs / ours, converted / ours]


def single_trees() -> Table:
    sizes = [(10, 200), (50, 2000), (500, 10_000), (200, 200_000), (16, 1_000_000)]
    return Table(
        "Chow-Liu beside deeprob-kit",
        "Binary columns in a DataFrame of 64-bit integers; CPU milliseconds. deeprob-kit is given "
        "the float32 array that it wants, which it does not check; in the last column it starts "
        "from the DataFrame too.",
        [
            "columns × rows",
            "`chow_liu`",
            "of that, checking and encoding",
            "counting pairs",
            "deeprob-kit",
            "times as fast",
            "from the DataFrame",
        ],
        [_single_tree(*size) for size in sizes],
    )


def _score_and_sample(variables: int, rows: int = 100_000) -> Iterator[Row]:
    table = _table(variables, 2, rows)
    network, data = chow_liu(table), table.to_numpy(np.float32)
    tree = _deeprob_tree(data[:5000])
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "network.bif").write_text(to_bif(network))
        loaded = pyagrum.loadBN(str(path))  # The generator does not keep it alive.
    generator = pyagrum.BNDatabaseGenerator(loaded)
    sampling = {
        "pyAgrum": seconds(lambda: generator.drawSamples(rows)),
        "deeprob-kit": seconds(lambda: tree.sample(np.full_like(data, np.nan))),
    }
    scoring = {"deeprob-kit": seconds(lambda: tree.log_likelihood(data))}
    jobs = [
        ("score", lambda: network.log_prob(table), scoring),
        ("sample", lambda: network.sample(rows), sampling),
    ]
    for verb, ours, peers in jobs:
        peer = min(peers, key=peers.__getitem__)
        yield _versus(
            f"{verb} {rows:,} rows, {variables} variables", seconds(ours), peer, peers[peer]
        )


def _mixture_scores() -> Iterator[Row]:
    for variables, rows in [(30, 3000), (100, 3000), (300, 300)]:
        table = _table(variables, 2, 10_000, "not a tree")
        matrices = np.random.default_rng(0).random((rows, variables, variables))
        theirs = seconds(partial(np.linalg.slogdet, matrices))
        for eta in (0.01, 1.0):
            mixture = learn_network(table, Trees(), tables=AddAlpha(1.0), eta=eta)
            job = f"mixture probability of {rows:,} rows, {variables} variables, η = {eta:g}"
            yield _versus(
                job, seconds(partial(mixture.log_prob, table[:rows])), "`slogdet` alone", theirs
            )


def _samplers(size: int) -> Iterator[Row]:
    rng, space = np.random.default_rng(0), TreeSpace(size)
    weights = np.triu(rng.uniform(0.5, 2, (size, size)), 1)
    weights += weights.T
    log_weights = np.log(weights[space.families.parents[:, 0], space.families.children])
    ours = seconds(lambda: space.sample(log_weights, 200, rng)) / 200
    job, graph = f"one exact tree in a batch of 200, {size} nodes", nx.from_numpy_array(weights)
    if size <= 50:
        yield _versus(
            job, ours, "networkx", seconds(lambda: nx.random_spanning_tree(graph, "weight", seed=0))
        )
    # DPPy's trees are uniform; its determinantal sampler costs the same with weights.
    trees = UST(graph)
    trees.compute_kernel_eig_vecs()
    yield _versus(job, ours, "DPPy, determinantal", seconds(lambda: trees.sample(mode="GS")))


def _prepared(job: Callable[[pd.DataFrame], object], size: Callable[[int], tuple[int, int]]):
    def prepare(scale: int) -> Callable[[], object]:
        variables, rows = size(scale)
        return partial(job, _table(variables, 3, rows, "not a tree"))

    return prepare


def report(data: Path | None) -> Iterator[Table]:
    rows = [
        *_mixtures(),
        *_score_and_sample(50),
        *_score_and_sample(500),
        *_mixture_scores(),
        *_samplers(50),
        *_samplers(200),
    ]
    yield Table(
        "Trees",
        "Tables are integer DataFrames; deeprob-kit gets the float32 array that it wants. "
        "Sampling shows the faster of pyAgrum and deeprob-kit; pyAgrum has no call that scores a "
        "table of rows. `slogdet` is a floor, not a rival: on these Laplacians it would cancel.",
        ["job", "Hedgerow, s", "peer", "peer, s", "times as fast"],
        rows,
    )
    yield single_trees()
    yield growth(
        "Growth of the network learner",
        [
            (
                "default `learn_network`, 10,000 rows (of 20 variables)",
                _prepared(learn_network, lambda s: (20, 10_000 * s)),
            ),
            (
                "default `learn_network`, 20 variables (10,000 rows)",
                _prepared(learn_network, lambda s: (20 * s, 10_000)),
            ),
            (
                "`play_rounds`, 2,000 rounds (12 variables)",
                _prepared(play_rounds, lambda s: (12, 2000 * s)),
            ),
            (
                "`play_rounds`, 12 variables (200 rounds)",
                _prepared(play_rounds, lambda s: (12 * s, 200)),
            ),
        ],
    )
