"""Forests against a plain list of them, and the prior that invents no edges."""

import itertools
import math

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.special import gammaln, logsumexp, softmax
from scipy.stats import chisquare

from hedgerow.core import (
    AddAlpha,
    BDe,
    Forests,
    InputError,
    generate_network,
    learn_network,
    play_rounds,
    propose_skeleton,
)
from hedgerow.core.networks.history import history
from hedgerow.core.structures.trees import TreeSpace

SIZE = 5


def is_forest(parents):
    arrows = [(u, v) for v, u in enumerate(parents) if u is not None]
    return nx.is_directed_acyclic_graph(nx.DiGraph(arrows))


FORESTS = list(filter(is_forest, itertools.product([None, *range(SIZE)], repeat=SIZE)))
LOG_PRIOR = np.array([-1.5 * math.log(SIZE) * (SIZE - each.count(None)) for each in FORESTS])


def messy(rows):
    table = generate_network("chain", SIZE, 3, strength=0.8, seed=1).sample(rows)
    table = table.apply(lambda column: column.cat.codes)
    return table.assign(A=np.arange(rows) % 7 // 6, E=table["D"])


def family(codes, tables, v, u):
    """Its log marginal likelihood, and its predictive table."""
    above = np.zeros_like(codes[v]) if u is None else codes[u]
    counts = pd.crosstab(above, codes[v]).to_numpy()
    prior = np.full(counts.shape, tables.alpha / (counts.size if tables.balanced else 1))
    if isinstance(tables, BDe):
        rows, columns = counts.sum(axis=1) + 1, counts.sum(axis=0) + 1
        prior = tables.alpha * np.outer(rows / rows.sum(), columns / columns.sum())
    log_beta = [gammaln(x).sum() - gammaln(x.sum(axis=1)).sum() for x in (counts + prior, prior)]
    table = (counts + prior) / (counts + prior).sum(axis=1, keepdims=True)
    return log_beta[0] - log_beta[1], table


@pytest.mark.slow
@pytest.mark.parametrize(("rows", "eta"), [(30, 1.0), (300, 0.1), (20_000, 1.0)])
@pytest.mark.parametrize("tables", [BDe(8), AddAlpha(2, balanced=True), AddAlpha(1)], ids=str)
def test_forests_equal_enumeration(tables, rows, eta):
    codes = messy(rows).to_numpy().T
    probes = np.random.default_rng(0).integers(0, codes.max(axis=1) + 1, (20, SIZE)).T
    known = {(v, u): family(codes, tables, v, u) for v in range(SIZE) for u in [None, *range(SIZE)]}
    logs = {
        (v, u): np.log(t[0 if u is None else probes[u], probes[v]])
        for (v, u), (_, t) in known.items()
    }
    evidence = np.array([sum(known[pair][0] for pair in enumerate(each)) for each in FORESTS])
    scores = np.array([sum(logs[pair] for pair in enumerate(each)) for each in FORESTS])
    holds = np.array([[[parent == u for parent in each] for u in range(SIZE)] for each in FORESTS])
    shares = softmax(LOG_PRIOR + eta * evidence)

    mix = learn_network(messy(rows), Forests(), tables, eta)
    expected = logsumexp(scores, axis=0, b=shares[:, None])
    assert mix.log_prob_of_codes(probes) == pytest.approx(expected, abs=1e-8)
    edges = np.tensordot(shares, holds, 1)
    assert mix.edge_probabilities().to_numpy() == pytest.approx(edges, abs=1e-8)
    assert mix.structure_probability(mix.best_network()) == pytest.approx(shares.max(), abs=1e-8)

    posterior, table = np.tensordot(softmax(LOG_PRIOR + evidence), holds, 1), mix.edge_table()
    ends = tuple(table[end].map("ABCDE".index) for end in ("source", "target"))
    assert table["probability"].tolist() == pytest.approx((posterior + posterior.T)[ends], abs=1e-8)
    assert not table["directed"].any()


def test_a_rare_parent_state_rules_out_nothing_by_default():
    rows = pd.DataFrame({"a": [1] * 6 + [0] * 3000, "b": [1] * 6 + [0] * 3000})
    unseen = pd.DataFrame({"a": [1, 1], "b": [0, 1]})
    plain, smooth = (learn_network(rows, tables=BDe(4, rows_added), eta=1) for rows_added in (0, 1))
    assert smooth.edge_table().equals(plain.edge_table())
    assert softmax(plain.log_prob(unseen))[0] < 0.002
    assert softmax(smooth.log_prob(unseen))[0] == pytest.approx(0.5 / 7, rel=0.1)
    assert learn_network(rows).tables.smoothing == 1


def test_forests_are_drawn_by_weight():
    space, rng = Forests().over("abc"), np.random.default_rng(0)
    weights = rng.normal(size=len(space.families))
    drawn, seen = np.unique(space.sample(weights, 8000, rng), axis=0, return_counts=True)
    assert len(drawn) == space.count() == 16
    assert chisquare(seen, softmax(weights[drawn].sum(axis=1)) * 8000).pvalue > 0.001


@pytest.mark.parametrize("spread", [1, 30, 1e4])
def test_symmetric_gains_need_no_elimination(spread):
    space, trees = Forests().over(range(40)), TreeSpace(41)
    matrix = np.random.default_rng(0).normal(0, spread, (40, 40))
    parents, children = space.families.parents[:, 0], space.families.children
    weights = np.where(parents < 0, 0, (matrix + matrix.T)[parents, children])
    rooted = np.append(0, weights)
    assert space.log_partition(weights) == pytest.approx(trees.log_partition(rooted), abs=1e-8)
    assert space.marginals(weights) == pytest.approx(trees.marginals(rooted)[1:], abs=1e-8)
    assert weights[space.best(weights)].sum() == pytest.approx(rooted[trees.best(rooted)].sum())


def test_rounds_on_forests_add_up_to_the_marginal_likelihood():
    codes, tables = messy(60).to_numpy().T, AddAlpha(1, balanced=True)
    known = {
        (v, u): family(codes, tables, v, u)[0] for v in range(SIZE) for u in [None, *range(SIZE)]
    }
    evidence = np.array([sum(known[pair] for pair in enumerate(each)) for each in FORESTS])
    run = play_rounds(messy(60), Forests())
    assert run.ewa_loss.sum() == pytest.approx(
        logsumexp(LOG_PRIOR) - logsumexp(LOG_PRIOR + evidence)
    )
    past = history(run, np.arange(1, 61))
    assert (past.regret(run.ewa_loss) <= past.ewa_bound).all()
    assert (past.regret(run.rwm_loss) <= past.rwm_bound).all()
    with pytest.raises(InputError, match="balanced=True"):
        play_rounds(messy(60), Forests(), BDe(1))


def flags_beside_a_chain(seed):
    flags = np.random.default_rng([seed, 1]).random((3, 1000)) < 0.01
    related = generate_network("chain", 4, 5, seed=seed).sample(1000, seed)
    return related.assign(x=flags[0], y=flags[1], z=flags[2])


@pytest.mark.parametrize(
    "graph_of", [lambda table: learn_network(table).to_networkx(0.9), propose_skeleton]
)
def test_rare_flags_are_left_alone(graph_of):
    graphs = [graph_of(flags_beside_a_chain(seed)) for seed in range(20)]
    assert sum(any(graph.degree[flag] for flag in "xyz") for graph in graphs) <= 1
    assert all(len(graph.edges) >= 3 for graph in graphs)


@pytest.mark.slow
def test_a_wide_table_is_tuned_on_a_part_and_learned_whole():
    truth = generate_network("random tree", 230, strength=0.8)
    found = learn_network(truth.sample(500)).to_networkx().to_undirected()
    assert nx.utils.edges_equal(found.edges, truth.to_networkx().to_undirected().edges)
