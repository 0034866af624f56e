"""Both classes against a list of all their members."""

from itertools import chain, combinations, permutations, product
from math import comb, factorial, log

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import logsumexp, softmax
from scipy.stats import chisquare

from hedgerow.core import (
    Dags,
    InputError,
    Orientations,
    complete_skeleton,
    generate_chordal_network,
    learn_network,
)
from hedgerow.core.structures.chordal import clique_tree, parents_needed
from hedgerow.core.structures.clique_by_clique import clique_by_clique
from hedgerow.core.structures.dag_rules import RULED_OUT

SPREADS = st.sampled_from([0.0, 1.0, 30.0, 5000.0])
SEEDS = st.integers(0, 10**6)


def all_orientations(graph, limit):
    found = set()
    for order in permutations(graph):
        dag = [tuple(sorted(set(graph[v]) & set(order[: order.index(v)]))) for v in sorted(graph)]
        if max(map(len, dag)) <= limit:
            found.add(tuple(dag))
    return sorted(found)


def all_dags(size, limit):
    found = set()
    for order in permutations(range(size)):
        before = [sorted(order[: order.index(node)]) for node in range(size)]
        options = [[c for k in range(limit + 1) for c in combinations(b, k)] for b in before]
        found.update(product(*options))
    return sorted(found)


def as_families(space, dags):
    families = space.families
    index = {(families.children[f], families.parents_of(f)): f for f in range(len(families))}
    return np.array([[index[pair] for pair in enumerate(dag)] for dag in dags])


def check_against(space, dags, spread, seed):
    members, rng = as_families(space, dags), np.random.default_rng(seed)
    assert space.count() == len(dags)
    assert len(np.unique(members)) == len(space.families)
    weights = rng.normal(-100 * spread, spread, (2, 3, len(space.families)))
    totals = weights[..., members].sum(axis=-1)
    holds = np.zeros((len(members), len(space.families)))
    np.put_along_axis(holds, members, 1, axis=1)
    assert space.log_partition(weights) == pytest.approx(logsumexp(totals, axis=-1), abs=1e-8)
    assert space.marginals(weights) == pytest.approx(softmax(totals, axis=-1) @ holds, abs=1e-8)

    legal = set(map(tuple, members))
    best, draws = space.best(weights), space.sample(weights, 4, rng)
    assert draws.shape == (2, 3, 4, space.size)
    assert set(map(tuple, np.append(best, draws).reshape(-1, space.size))) <= legal
    assert np.take_along_axis(weights, best, -1).sum(-1) == pytest.approx(totals.max(-1), abs=1e-8)
    drawn = np.take_along_axis(weights[..., None, :], draws, -1).sum(-1)
    assert (drawn > totals.max(axis=-1, keepdims=True) - 40).all()

    factors = rng.random((len(space.families), 5)) ** np.array([1, 1, 1, 10, 60]) + 1e-200
    expected = logsumexp(totals[0, 0, :, None] + holds @ np.log(factors), axis=0)
    expected -= logsumexp(totals[0, 0])
    assert space.log_expectation(weights[0, 0])(factors) == pytest.approx(expected, abs=1e-8)


@settings(max_examples=120)
@given(st.integers(1, 7), st.floats(0, 0.7), st.integers(0, 2), SPREADS, SEEDS)
def test_orientations_equal_enumeration(size, density, slack, spread, seed):
    graph = complete_skeleton(nx.gnp_random_graph(size, density, seed))
    limit = parents_needed(graph) + slack
    structures, dags = Orientations(graph, limit), all_orientations(graph, limit)
    assert structures.count() == len(dags)
    check_against(structures.over(range(size)), dags, spread, seed)


@settings(max_examples=40)
@given(st.integers(1, 5), st.integers(0, 4), SPREADS, SEEDS)
def test_dags_equal_enumeration(size, limit, spread, seed):
    limit = min(limit, 2) if size == 5 else limit
    check_against(Dags(limit).over(range(size)), all_dags(size, limit), spread, seed)


KITE = nx.Graph([(0, 1), (0, 2), (1, 2), (1, 3), (2, 3), (2, 4), (5, 6)])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("structures", "dags"),
    [
        (Orientations(KITE, 2), all_orientations(KITE, 2)),
        (Orientations(KITE, 3), all_orientations(KITE, 3)),
        (Orientations(nx.star_graph(6), 3), all_orientations(nx.star_graph(6), 3)),
        (Dags(2), all_dags(4, 2)),
        (Dags(1), all_dags(5, 1)),
    ],
)
def test_draws_pass_chi_square_in_each_round_of_a_batch(structures, dags):
    space, rng = structures.over(range(len(dags[0]))), np.random.default_rng(0)
    members = as_families(space, dags)
    index = {tuple(member): number for number, member in enumerate(members)}
    weights = rng.normal(-3000, 0.4, (2, len(space.families)))
    for row, draws in zip(weights, space.sample(weights, 40_000, rng), strict=True):
        seen = np.bincount([index[tuple(draw)] for draw in draws.tolist()], minlength=len(dags))
        assert chisquare(seen, softmax(row[members].sum(axis=1)) * len(draws)).pvalue > 1e-3


@pytest.mark.slow
@given(SEEDS)
def test_the_choices_clique_by_clique_multiply_to_the_draws_probability(seed):
    space = Orientations(KITE, 2).over(range(7))
    weights = np.random.default_rng(seed).normal(-500, 2, len(space.families))
    choices = clique_by_clique(space, clique_tree(KITE).cliques, weights, seed)
    members = as_families(space, all_orientations(KITE, 2))
    (drawn,) = np.flatnonzero((choices[-1].log_weights == weights)[members].all(axis=1))
    probability = np.prod([choice.probabilities[choice.chosen] for choice in choices])
    assert probability == pytest.approx(softmax(weights[members].sum(axis=1))[drawn])


def strip(size, width):
    return nx.Graph((i, j) for j in range(size) for i in range(max(j - width, 0), j))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("graph", "limit", "expected"),
    [
        (nx.path_graph(200), 2, 2**199),
        (nx.path_graph(200), 1, 200),
        (nx.star_graph(199), 2, 1 + 199 + comb(199, 2)),
        (nx.random_labeled_tree(200, seed=1), 1, 200),
        (strip(200, 2), 4, 2 * 3**198),
        (strip(200, 3), 6, 6 * 4**197),
        (nx.disjoint_union_all([nx.complete_graph(4)] * 50), 3, factorial(4) ** 50),
        (nx.empty_graph(200), 0, 1),
    ],
    ids=range(8),
)
def test_closed_form_counts_at_200_nodes(graph, limit, expected):
    space = Orientations(graph, limit).over(range(200))
    assert Orientations(graph, limit).count() == space.count() == expected
    assert space.log_partition(np.zeros(len(space.families))) == pytest.approx(log(expected))


def test_counting_works_where_learning_is_refused():
    structures = Orientations(nx.star_graph(199), 10)
    assert structures.count() == sum(comb(199, parents) for parents in range(11))
    with pytest.raises(InputError, match=r"too large.* 0 \(199 neighbours\).*allow fewer parents"):
        structures.over(range(200))


def test_adjacent_hubs_and_huge_cliques_are_refused_by_name():
    book = nx.Graph([("a", "b"), *product("ab", range(80))])
    with pytest.raises(InputError, match=r"too large.*'[ab]' \(81 neighbours\), '[ab]'"):
        Orientations(book, 4).over(list(book))
    with pytest.raises(InputError, match="too large"):
        Orientations(nx.complete_graph(30), 29).over(range(30))


@pytest.mark.slow
def test_the_way_on_that_a_refusal_names_finds_the_edges():
    truth = generate_chordal_network("star", 30, strength=0.9)
    table, skeleton = truth.sample(2000), nx.complete_graph(truth.schema.columns[:12])
    with pytest.raises(InputError, match="too large") as refusal:
        learn_network(table, Orientations(skeleton, 11))
    way_on = str(refusal.value).rpartition("with ")[2].removesuffix(".")
    model = eval(way_on, globals(), {"table": table, "skeleton": skeleton})
    joined = model.arrows().either_way
    assert joined[12:].max() == 0
    assert joined[0, 1:12].min() > 0.5


@pytest.mark.parametrize("required", [[], [(0, 2)]])
def test_dags_on_a_skeleton_are_all_its_acyclic_subgraphs(required):
    ring = nx.cycle_graph(4)
    space = Dags(3, required, skeleton=ring).over(range(4))
    allowed = space.log_prior > RULED_OUT
    ways = product(*([(), [edge], [edge[::-1]]] for edge in ring.edges))
    graphs = [nx.DiGraph([*required, *chain(*arrows)]) for arrows in ways]
    count = np.exp(space.log_partition(np.where(allowed, 0, RULED_OUT)))
    assert count == pytest.approx(sum(map(nx.is_directed_acyclic_graph, graphs)))
    with pytest.raises(InputError, match="names 3, not among"):
        Dags(skeleton=ring).over(range(3))


def test_an_expectation_far_below_the_smallest_float():
    space = Orientations(nx.path_graph(400), 1).over(range(400))
    factors = np.where(space.families.parents[:, :1] < 0, 1.0, 0.01)
    assert space.log_expectation(np.zeros(len(factors)))(factors) == pytest.approx(399 * log(0.01))


@pytest.mark.slow
@pytest.mark.parametrize("structures", [Orientations(strip(8, 2), 3), Dags(2)])
def test_long_and_empty_batches(structures):
    space = structures.over(range(8))
    weights = np.random.default_rng(0).normal(size=(1500, len(space.families)))
    assert space.log_partition(weights)[-1] == pytest.approx(space.log_partition(weights[-1]))
    assert space.marginals(weights)[-1] == pytest.approx(space.marginals(weights[-1]))
    assert space.marginals(weights[:0]).shape == (0, len(space.families))
    assert space.sample(weights[0], 0, np.random.default_rng(0)).shape == (0, 8)


def test_columns_outside_the_skeleton_have_no_edges():
    space = Orientations([("c", "a")], 1).over(["a", "b", "c"])
    dags = [((), (), (0,)), ((2,), (), ())]
    check_against(space, dags, 1.0, 0)


def test_dag_counts_and_sums_at_ten_and_twelve_nodes():
    assert [Dags(9).over(range(n)).count() for n in range(1, 6)] == [1, 3, 25, 543, 29281]
    assert Dags(9).over(range(10)).count() == 4175098976430598143  # OEIS A003024
    forests = Dags(1).over(range(12))
    assert forests.count() == 13**11  # Cayley
    assert forests.log_partition(np.zeros(144)) == pytest.approx(11 * log(13), abs=1e-10)


@pytest.mark.parametrize("penalty", [3.0, 40.0, 5000.0])
def test_dags_stay_exact_where_the_signs_cancel_most(penalty):
    # Nearly every node is a sink. Rooted forests with a weight w an edge total (1 + nw)^(n−1).
    space, weight = Dags(1).over(range(11)), np.exp(-penalty)
    is_root = space.families.parents[:, 0] < 0
    weights = np.where(is_root, 0, -penalty) - 1e5
    assert space.log_partition(weights) == pytest.approx(
        10 * np.log1p(11 * weight) - 11e5, abs=1e-8
    )
    assert space.marginals(weights)[~is_root] == pytest.approx(weight / (1 + 11 * weight), abs=1e-9)


def test_dags_with_one_parent_obey_the_matrix_forest_theorem():
    space = Dags(1).over(range(10))
    weights = np.random.default_rng(0).normal(size=100)
    children, parents = space.families.children, space.families.parents[:, 0]
    matrix = np.diag(np.bincount(children, np.exp(weights)))
    matrix[parents[parents >= 0], children[parents >= 0]] = -np.exp(weights[parents >= 0])
    assert space.log_partition(weights) == pytest.approx(np.linalg.slogdet(matrix)[1], abs=1e-10)


def test_too_many_columns_or_a_bad_limit_is_refused():
    with pytest.raises(InputError, match="at most 12 columns"):
        Dags().over(range(13))
    for limit in (-1, 1.5, "2"):
        with pytest.raises(InputError, match="max_parents"):
            Dags(limit)
        with pytest.raises(InputError, match="max_parents"):
            Orientations(KITE, limit)
