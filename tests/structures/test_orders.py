"""Sampled orders against a plain list of all orders."""

import itertools

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import logsumexp, softmax
from scipy.stats import chisquare

from hedgerow.core import Dags
from hedgerow.core.structures.crossover import cross, ranks_fitting
from hedgerow.core.structures.orders import Orders


def every_order(families, weights, size):
    """Each order's ranks, its probability, and the families' probabilities given it."""
    ranks = np.array(list(itertools.permutations(range(size))))
    padded = np.pad(ranks, [(0, 0), (0, 1)], constant_values=-1)
    fits = padded[:, families.parents].max(axis=-1) < ranks[:, families.children]
    by_node = np.where(fits, weights, -np.inf).reshape(len(ranks), size, -1)
    shares = softmax(logsumexp(by_node, axis=-1).sum(axis=1))
    return ranks, shares, softmax(by_node, axis=-1).reshape(len(ranks), -1)


@pytest.mark.slow
@pytest.mark.parametrize(("size", "spread"), [(4, 1), (5, 2), (6, 1)])
def test_sampled_orders_agree_with_enumeration(size, spread):
    families, rng = Dags(3).over(range(size)).families, np.random.default_rng(size)
    weights = rng.normal(0, spread, len(families))
    ranks, shares, given_order = every_order(families, weights, size)
    orders = Orders(families, weights, np.tile(np.arange(size), (1500, 1)))
    for _ in range(12):
        orders.sweep(rng)
    place = {tuple(order): index for index, order in enumerate(ranks.tolist())}
    reached = [place[tuple(order)] for order in orders.ranks[:, :-1].tolist()]
    assert orders.marginals() == pytest.approx(given_order[reached], abs=1e-10)
    pools = np.empty(len(shares), dtype=int)
    pools[shares.argsort()] = np.unique(np.sort(shares).cumsum() // 0.0501, return_inverse=True)[1]
    expected = np.bincount(pools, shares) * len(reached)
    assert chisquare(np.bincount(pools[reached]), expected).pvalue > 0.001
    drawn = np.bincount(orders.draw(rng).ravel(), minlength=len(families)) / len(reached)
    assert drawn == pytest.approx(shares @ given_order, abs=0.05)


def test_weights_far_apart_lose_no_digits():
    """With one node's families flat, the heaviest orders tie, and must stay equally likely."""
    families, rng = Dags(3).over(range(4)).families, np.random.default_rng(0)
    wanted = {(1, (0,)): 1e6, (2, (1,)): 5e4}
    listed = [(child, families.parents_of(f)) for f, child in enumerate(families.children)]
    weights = np.array([wanted.get(each, -1e3 * len(each[1])) for each in listed])
    orders = Orders(families, weights, np.tile([3, 2, 1, 0], (800, 1)))
    for _ in range(12):
        orders.sweep(rng)
    assert (np.diff(orders.ranks[:, :3]) > 0).all()
    assert chisquare(np.bincount(orders.ranks[:, 3])).pvalue > 0.001


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.integers(0, 10**6), st.integers(2, 9))
def test_crossed_dags_are_acyclic_and_no_worse(seed, size):
    families, rng = Dags(1 + seed % 2).over(range(size)).families, np.random.default_rng(seed)
    weights = rng.normal(size=len(families)) - families.indegrees
    ranks = rng.permuted(np.tile(np.arange(size), (2, 1)), axis=1)
    drawn = Orders(families, weights, ranks).draw(rng)
    crossed = cross(families.parents[drawn], weights[drawn], np.array([1, 0]))
    kept = (crossed == families.parents[drawn]).all(axis=-1)
    totals = np.where(kept, weights[drawn], weights[drawn[::-1]]).sum(axis=1)
    assert totals.min() >= weights[drawn].sum(axis=1).max() - 1e-9
    for parents, order in zip(crossed, ranks_fitting(crossed, ranks), strict=True):
        arrows = [(u, v) for v, row in enumerate(parents) for u in row if u >= 0]
        assert nx.is_directed_acyclic_graph(nx.DiGraph(arrows))
        assert all(order[u] < order[v] for u, v in arrows)
