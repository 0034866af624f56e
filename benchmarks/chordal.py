"""Orientations of chordal skeletons, and all DAGs: growth, refusals, and standard networks."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd

from hedgerow.core import (
    AddAlpha,
    BayesNet,
    Dags,
    InputError,
    Orientations,
    chow_liu,
    complete_skeleton,
    learn_network,
    play_rounds,
)
from hedgerow.core.networks.chordal_truths import generate_chordal_network, skeleton_of
from hedgerow.core.networks.divergence import Divergence
from hedgerow.core.networks.proposal import propose_skeleton
from hedgerow.core.structures.chordal import parents_needed

from .harness import Table, cpu_timed, growth, seconds

BALANCED = AddAlpha(balanced=True)


def report(data: Path | None) -> Iterator[Table]:
    yield linear_in_nodes()
    yield growth(
        "Orientations: growth",
        [
            (
                "default `learn_network`, 30 variables",
                lambda scale: _job(learn_network, 30 * scale, 2000),
            ),
            (
                "default `learn_network`, 5,000 rows",
                lambda scale: _job(learn_network, 30, 5000 * scale),
            ),
            ("`play_rounds`, 30 variables", lambda scale: _job(play_rounds, 30 * scale, 500)),
            ("`play_rounds`, 500 rounds", lambda scale: _job(play_rounds, 30, 500 * scale)),
            ("`propose_skeleton`, 30 variables", _proposal),
        ],
    )
    yield hubs()
    yield refused_skeletons(data)
    yield all_dags()
    if data:
        yield standard_networks(data / "bif")


def _job(learner: Callable[..., object], variables: int, rows: int) -> Callable[[], object]:
    truth = generate_chordal_network("random chordal", variables)
    table, skeleton = truth.sample(rows), skeleton_of(truth)
    return lambda: learner(table, Orientations(skeleton))


def _proposal(scale: int) -> Callable[[], object]:
    return partial(propose_skeleton, generate_chordal_network(variables=30 * scale).sample(2000))


def linear_in_nodes() -> Table:
    def row(variables: int, limit: int) -> list[object]:
        truth = generate_chordal_network("random chordal", variables)
        table, skeleton = truth.sample(1000), skeleton_of(truth)

        def fit():
            return learn_network(table, Orientations(skeleton, limit), BALANCED, eta=1.0)

        mix = fit()
        jobs = [
            lambda: Orientations(skeleton, limit).count(),
            lambda: fit().edge_probabilities(),
            lambda: mix.experts.space.sample(mix.log_weights, 1000, np.random.default_rng(0)),
            lambda: mix.log_prob(table[:100]),
        ]
        times = [seconds(job, budget=0.3) for job in jobs]
        degree = max(degree for _, degree in skeleton.degree)
        return [variables, degree, limit, *times, 1000 * sum(times) / variables]

    return Table(
        "Orientations: time against nodes",
        "Random chordal skeletons of bounded degree, 1,000 rows; seconds. The fit includes "
        "compiling the skeleton and finding every arrow's probability.",
        [
            "nodes",
            "largest degree",
            "max_parents",
            "count",
            "fit",
            "1,000 DAGs",
            "score 100 rows",
            "all, ms a node",
        ],
        [row(variables, limit) for limit in (2, 3) for variables in (20, 200, 2000)],
    )


def _preferential_tree(size: int, width: int) -> nx.Graph:
    """A k-tree whose nodes join uniformly random cliques, so that the first become hubs."""
    rng, graph = np.random.default_rng(0), nx.complete_graph(width)
    cliques = [list(graph)]
    for node in range(width, size):
        clique = cliques[rng.integers(len(cliques))]
        graph.add_edges_from((other, node) for other in clique)
        cliques += [[node if other == old else other for other in clique] for old in clique]
    return graph


def hubs() -> Table:
    rows = []
    for size, width, limit in [(30, 2, 3), (100, 2, 3), (2000, 2, 2), (300, 2, 3), (2000, 3, 5)]:
        graph, outcome, start = _preferential_tree(size, width), "refused", time.perf_counter()
        with suppress(InputError):
            space = Orientations(graph, limit).over(range(size))
            space.marginals(np.zeros(len(space.families)))
            outcome = "solved"
        elapsed, degree = time.perf_counter() - start, max(degree for _, degree in graph.degree)
        rows.append([f"{width}-tree", size, degree, limit, outcome, elapsed])
    header = ["skeleton", "nodes", "largest degree", "max_parents", "outcome", "seconds"]
    return Table(
        "Orientations: adjacent hubs", "Time to all marginals, or to a refusal.", header, rows
    )


def _two_tree(size: int) -> BayesNet:
    graph, rng = _preferential_tree(size, 2), np.random.default_rng(0)
    parents = {node: [other for other in graph[node] if other < node] for node in graph}
    tables = {node: rng.dirichlet([0.5, 0.5], [2] * len(parents[node])) for node in graph}
    return BayesNet.from_tables(dict.fromkeys(graph, (0, 1)), parents, tables)


def refused_skeletons(data: Path | None) -> Table:
    def row(name: str, truth: BayesNet, limit: int) -> list[object]:
        table, skeleton = truth.sample(5000), complete_skeleton(skeleton_of(truth))
        model, elapsed = cpu_timed(lambda: learn_network(table, Dags(limit, skeleton=skeleton)))
        divergences = [Divergence(truth, 2000)(each).value for each in (model, chow_liu(table))]
        return [name, skeleton.number_of_edges(), limit, elapsed, *divergences]

    rows = [row("2-tree of 100 nodes", _two_tree(100), 3)]
    if data:
        rows.append(row("insurance, completed", _read_bif(data / "bif" / "insurance.bif"), 6))
    return Table(
        "DAGs on a skeleton that is too large to sum over",
        "`Dags(max_parents, skeleton=…)` on 5,000 rows. KL to the truth in nats, on 2,000 draws.",
        ["skeleton", "edges", "max_parents", "CPU seconds", "KL", "KL, Chow-Liu"],
        rows,
    )


def all_dags() -> Table:
    rows = []
    for variables in (6, 8, 10, 12):
        table = generate_chordal_network(variables=variables).sample(1000)
        jobs = [
            lambda table=table: learn_network(table, Dags(2), BALANCED, 1.0).edge_probabilities(),
            partial(learn_network, table, Dags()),
            partial(play_rounds, table[:100], Dags()),
        ]
        count = float(Dags().over(range(variables)).count())
        rows.append([variables, f"{count:.1e}", *(seconds(job, budget=0.3) for job in jobs)])
    header = ["variables", "DAGs", "fit, given η and α", "default fit", "100 rounds"]
    return Table(
        "All DAGs on few columns",
        "1,000 rows; seconds. The first fit and the rounds are exact, "
        "with at most two parents. "
        "The default fit chooses its own limit, and samples past 8 columns.",
        header,
        rows,
    )


def standard_networks(folder: Path) -> Table:
    rows = []
    for name in ("sachs", "child", "alarm"):
        truth = _read_bif(folder / f"{name}.bif")
        table, skeleton = truth.sample(5000), complete_skeleton(skeleton_of(truth))
        limit, judge = parents_needed(skeleton), Divergence(truth)

        def fit(table=table, skeleton=skeleton, limit=limit):
            mix = learn_network(table, Orientations(skeleton, limit))
            mix.sample_networks(1000)
            return mix

        proposed = learn_network(table, Orientations(propose_skeleton(table, limit), limit))
        climbed = _hill_climb(table, truth)
        models = [fit(), proposed, chow_liu(table), climbed]
        rows.append([name, len(skeleton), limit, seconds(fit), *(judge(m).value for m in models)])
    return Table(
        "Standard networks",
        "5,000 sampled rows. The time is for default `learn_network` on the completed true "
        "skeleton, with the smallest workable limit, and 1,000 sampled networks. KL to the truth "
        "is in nats, on 20,000 draws. Only the first of the four is given the skeleton. The peer "
        "is pyAgrum's greedy hill climbing with the BDeu score and add-one tables.",
        [
            "network",
            "nodes",
            "max_parents",
            "seconds",
            "KL, true skeleton",
            "KL, proposed skeleton",
            "KL, Chow-Liu",
            "KL, hill climbing",
        ],
        rows,
    )


def _read_bif(path: Path) -> BayesNet:
    from pgmpy.readwrite import BIFReader

    logging.getLogger("pgmpy").setLevel(logging.ERROR)
    cpds = BIFReader(str(path)).get_model().get_cpds()
    return BayesNet.from_tables(
        states={cpd.variable: range(cpd.variable_card) for cpd in cpds},
        parents={cpd.variable: cpd.variables[1:] for cpd in cpds},
        tables={cpd.variable: np.moveaxis(cpd.values, 0, -1) for cpd in cpds},
    )


def _hill_climb(table: pd.DataFrame, truth: BayesNet) -> BayesNet:
    import pyagrum

    states = dict(zip(truth.schema.columns, truth.schema.states, strict=True))
    template = pyagrum.BayesNet()
    for column, values in states.items():
        template.add(pyagrum.RangeVariable(column, column, 0, len(values) - 1))
    learner = pyagrum.BNLearner(table, template)
    learner.setNumberOfThreads(1)
    graph = learner.useGreedyHillClimbing().useScoreBDeu().learnDAG()
    net = pyagrum.BNLearner(table, template).useSmoothingPrior(1).learnParameters(graph)
    return BayesNet.from_tables(
        states,
        parents={column: net.cpt(column).names[:0:-1] for column in states},
        tables={column: net.cpt(column).toarray() for column in states},
    )
