import itertools

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logsumexp, softmax
from scipy.stats import chisquare

from hedgerow.core.errors import InputError
from hedgerow.core.structures.edge_by_edge import edge_by_edge
from hedgerow.core.structures.space import Space
from hedgerow.core.structures.trees import Trees, TreeSpace


def all_trees(space):
    n = space.size
    found = []
    for parents in itertools.product(range(n), repeat=n - 1):
        graph = nx.DiGraph(zip(parents, range(1, n), strict=True))
        graph.add_node(0)
        if nx.is_arborescence(graph):
            found.append([0, *(space.edges[u, v + 1] for v, u in enumerate(parents))])
    return np.array(found)


def random_weights(space, spread, symmetric, rng):
    """Symmetric weights, as data gives, make the two-cycles that break the textbook methods."""
    matrix = spread * rng.normal(size=(space.size, space.size))
    if symmetric:
        matrix = matrix + matrix.T + spread * rng.normal(size=space.size)
    matrix += rng.normal(size=matrix.shape)
    return matrix[space.families.parents[:, 0], space.families.children]


SPREADS = st.sampled_from([0, 1, 30, 5000])


@given(st.integers(1, 5), SPREADS, st.booleans(), st.integers(0, 10**6))
def test_sums_marginals_and_best_equal_enumeration(n, spread, symmetric, seed):
    space, rng = TreeSpace(n), np.random.default_rng(seed)
    trees = all_trees(space)
    batch = np.array([random_weights(space, spread, symmetric, rng) for _ in range(3)])
    totals = batch[:, trees].sum(axis=-1)
    assert space.count() == len(trees)
    assert space.log_partition(batch) == pytest.approx(logsumexp(totals, axis=1), abs=1e-9)
    holds = (trees[:, :, None] == np.arange(len(space.families))).any(axis=1)
    assert space.marginals(batch) == pytest.approx(softmax(totals, axis=1) @ holds, abs=1e-9)
    assert (space.best(batch) == trees[totals.argmax(axis=1)]).all()


@given(st.integers(1, 60), SPREADS, st.booleans(), st.sampled_from([1, 6, 30]), st.integers(0, 999))
def test_fast_expectations_equal_elimination(n, spread, symmetric, digits, seed):
    space, rng = TreeSpace(n), np.random.default_rng(seed)
    weights = random_weights(space, spread, symmetric, rng)
    factors = 10 ** -(digits * rng.random((len(weights), 4)))
    expected = Space.log_expectation(space, weights)(factors)
    assert space.log_expectation(weights)(factors) == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize("seed", range(6))
def test_best_tree_matches_edmonds_even_with_ties(seed):
    space, rng = TreeSpace(14), np.random.default_rng(seed)
    weights = rng.integers(0, 4, len(space.families)).astype(float)
    graph = nx.DiGraph()
    parents, children = space.families.parents[:, 0], space.families.children
    graph.add_weighted_edges_from(zip(parents[1:], children[1:], weights[1:], strict=True))
    best = space.best(weights)[1:]
    assert nx.is_arborescence(nx.DiGraph(zip(parents[best], children[best], strict=True)))
    assert weights[best].sum() == nx.maximum_spanning_arborescence(graph).size("weight")


def assert_frequencies(space, weights, draws):
    trees = all_trees(space)
    seen = (draws[:, None] == trees).all(axis=-1).sum(axis=0)
    assert seen.sum() == len(draws)
    expected = softmax(weights[trees].sum(axis=1)) * len(draws)
    common = expected > 5
    assert common.sum() >= 4
    assert seen[~common].sum() <= 3 * expected[~common].sum() + 1
    expected = expected[common] * seen[common].sum() / expected[common].sum()
    assert chisquare(seen[common], expected).pvalue > 0.001


def clustered(space, gap):
    """Nodes 1–2 and 3–4 are bound to each other `gap` nats more tightly than to the rest."""
    weights = np.random.default_rng(1).normal(size=len(space.families)) / 2
    weights[space.edges[[1, 2, 3, 4], [2, 1, 4, 3]]] += gap
    return weights


@pytest.mark.slow
@pytest.mark.parametrize("gap", [0, 2, 5000])
def test_sampler_frequencies(gap):
    space = TreeSpace(5)
    weights = clustered(space, gap)
    assert_frequencies(space, weights, space.sample(weights, 40_000, np.random.default_rng(0)))


def test_each_member_of_a_batch_is_drawn_from_its_own_weights():
    space = TreeSpace(5)
    batch = np.array([clustered(space, 0), clustered(space, 5000)])
    draws = space.sample(batch, 10_000, np.random.default_rng(0))
    for weights, trees in zip(batch, draws, strict=True):
        assert_frequencies(space, weights, trees)


@pytest.mark.parametrize("gap", [0, 5000])
def test_edge_by_edge_ratios_multiply_to_the_trees_probability(gap):
    space = TreeSpace(5)
    weights = clustered(space, gap)
    total = logsumexp(weights[all_trees(space)].sum(axis=1))
    for seed in range(10):
        steps = edge_by_edge(space, weights, seed)
        tree = [0, *(space.edges[step.parent, step.child] for step in steps)]
        assert steps[-1].log_after == pytest.approx(weights[tree].sum() - total, abs=1e-9)
        for step in steps:
            ratio = np.exp(step.log_after - step.log_before)
            assert step.probabilities[step.parent] == pytest.approx(ratio, abs=1e-9)


def test_too_many_columns_are_refused():
    with pytest.raises(InputError, match="2,000 columns"):
        Trees().over(range(2001))
