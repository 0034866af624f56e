"""Edge tables and equivalence classes, against lists of all DAGs."""

import itertools
from collections import defaultdict

import networkx as nx
import numpy as np
import pytest
from sklearn.metrics import mutual_info_score

from hedgerow.core import (
    Dags,
    Forests,
    InputError,
    Orientations,
    Trees,
    generate_network,
    learn_network,
    play_rounds,
    skeleton_of,
    structure_distance,
    textbook_network,
)
from hedgerow.core.networks.generators import network_on
from hedgerow.core.networks.network_average import NetworkAverage
from hedgerow.core.structures.equivalence import compelled_arrows


def equivalence_classes(size):
    """DAGs are equivalent when they share a skeleton and colliders (Verma and Pearl)."""
    pairs, classes = list(itertools.combinations(range(size), 2)), defaultdict(set)
    for order, kept in itertools.product(
        itertools.permutations(range(size)), itertools.product([0, 1], repeat=len(pairs))
    ):
        arrows = frozenset((order[u], order[v]) for u, v in itertools.compress(pairs, kept))
        skeleton = frozenset(map(frozenset, arrows))
        colliders = frozenset(
            (u, v)
            for (u, v), (w, x) in itertools.permutations(arrows, 2)
            if v == x and {u, w} not in skeleton
        )
        classes[skeleton, colliders].add(arrows)
    return list(classes.values())


def parents_in(arrows, size):
    return [[u for u, v in arrows if v == child] for child in range(size)]


@pytest.mark.parametrize("required", [set(), {(0, 1)}, {(0, 1), (2, 3)}, {(0, 1), (1, 2)}], ids=str)
def test_an_arrow_is_compelled_when_its_whole_class_has_it(required):
    classes = equivalence_classes(4)
    assert len(classes) == 185
    for members in classes:
        allowed = [arrows for arrows in members if required <= arrows]
        for arrows in allowed:
            found = compelled_arrows(parents_in(arrows, 4), required.__contains__)
            assert found == frozenset.intersection(*allowed)


def net(*parents):
    return network_on(parents, 2, 0.8, np.random.default_rng(0))


def test_distance_is_between_classes():
    chain, fork, collider = net((), (0,), (1,)), net((1,), (), (1,)), net((), (0, 2), ())
    assert structure_distance(chain, fork) == 0
    assert structure_distance(chain, collider) == structure_distance(collider, chain) == 2
    assert structure_distance(collider, net((), (), (0, 1))) == 3
    assert structure_distance(chain, learn_network(chain.sample(2000)[["C", "A", "B"]])) == 0
    with pytest.raises(InputError, match="Only one of the two networks has 'D'"):
        structure_distance(chain, net((), (), (), ()))


def test_an_average_weighs_its_networks_edges():
    table = NetworkAverage.of([net((), (0,), (1,)), net((), (0, 2), ())], [1, 3]).edge_table()
    assert sorted(table.drop(columns="strength").to_numpy().tolist()) == [
        ["A", "B", 1, 0.75],
        ["A", "C", 0, 0],
        ["C", "B", 1, 0.75],
    ]


@pytest.mark.parametrize("structures", [Forests(), Trees(), Dags()], ids=str)
def test_strength_is_mutual_information(structures):
    rows = textbook_network("asia").sample(500)
    for edge in learn_network(rows, structures).edge_table().itertuples():
        expected = mutual_info_score(rows[edge.source], rows[edge.target])
        assert edge.strength == pytest.approx(expected, abs=1e-10)


def test_no_arrow_of_a_star_is_forced_and_those_of_a_collider_are():
    star = generate_network("star", 12, strength=0.8)
    table = learn_network(star.sample(3000), Orientations(skeleton_of(star), 2)).edge_table()
    assert table["probability"][:11].tolist() == pytest.approx([1] * 11)
    assert table["directed"].max() < 0.5

    collider = net((), (), (0, 1), (2,))
    run = play_rounds(collider.sample(1500), Orientations(skeleton_of(collider), 2))
    graph = run.last().to_networkx()
    assert set(graph.edges) == {("A", "C"), ("B", "C"), ("C", "D")}
    assert min(nx.get_edge_attributes(graph, "directed").values()) > 0.95
    assert structure_distance(collider, run.average(300)) == 0
