import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hedgerow.core import InputError, Orientations, complete_skeleton
from hedgerow.core.structures.chordal import chordless_cycle, clique_tree, parents_needed
from hedgerow.core.structures.skeletons import skeleton_from_edges

GRAPHS = st.builds(nx.gnp_random_graph, st.integers(1, 14), st.floats(0, 0.7), st.integers(0, 999))


@settings(max_examples=200)
@given(GRAPHS)
def test_a_chordless_cycle_is_found_just_when_there_is_one(graph):
    cycle = chordless_cycle(graph)
    assert (not cycle) == nx.is_chordal(graph)
    if cycle:
        assert len(cycle) >= 4
        assert nx.is_path(graph, cycle + cycle[:1])
        assert graph.subgraph(cycle).number_of_edges() == len(cycle)


@given(GRAPHS)
def test_a_completion_is_chordal_and_has_a_clique_tree(graph):
    completed = complete_skeleton(graph)
    assert nx.is_chordal(completed)
    assert all(completed.has_edge(*edge) for edge in graph.edges)
    assert nx.utils.graphs_equal(complete_skeleton(completed), completed)

    tree = clique_tree(completed)
    assert sorted(map(sorted, tree.cliques)) == sorted(map(sorted, nx.find_cliques(completed)))
    assert parents_needed(completed) == max(map(len, tree.cliques)) - 1
    links = nx.empty_graph(len(tree.cliques))
    links.add_edges_from(pair for pair in enumerate(tree.parents) if pair[1] is not None)
    for node in graph:
        assert nx.is_tree(links.subgraph(k for k in links if node in tree.cliques[k]))


@pytest.mark.parametrize(
    ("edges", "message"),
    [
        (["ab"], "Edge 1 is 'ab', but an edge is a pair"),
        ([("a", "b", "c")], "an edge is a pair"),
        ("a b", "a networkx graph or a list of edges"),
        (None, "a networkx graph or a list of edges"),
        ([("a", "b"), ("c", "c")], "Edge 2 joins 'c' to itself"),
        (nx.Graph([(1, 1)]), "joins 1 to itself"),
        ([("a", "b"), ("b", "a")], "Edge 2 joins 'b' and 'a' a second time"),
        (nx.cycle_graph("abcd"), "not chordal: the cycle through '.', '.', '.' and '.'"),
        (nx.complete_graph("abcd"), "'a', 'b', 'c' and 'd' are all joined.* from 2 to 3"),
    ],
)
def test_bad_skeletons_are_explained(edges, message):
    with pytest.raises(InputError, match=message):
        Orientations(edges)


def test_an_unknown_name_is_explained_with_the_nearest_column():
    with pytest.raises(InputError, match=r"names 'smokes'.*did you mean 'smoke'"):
        Orientations([("smokes", "lung")]).over(["smoke", "lung"])
    with pytest.raises(InputError, match="names 'x'"):
        skeleton_from_edges([("x", "lung")], ["smoke", "lung"])


def test_typed_names_find_their_columns():
    graph = skeleton_from_edges([("0", "RAIN"), ("aa", "AA")], [0, "Rain", "AA", "aa", "spare"])
    assert list(graph.edges) == [(0, "Rain"), ("AA", "aa")]
    assert "spare" in graph


def test_later_edits_to_the_graph_change_nothing():
    graph = nx.DiGraph([(0, 1), (2, 1)])
    structures = Orientations(graph)
    graph.add_edge(2, 3)
    assert structures.count() == 4


def test_edges_read_as_text_fit_columns_named_by_numbers():
    assert Orientations([("0", "1"), ("1", "2")], 1).over([2, 1, 0]).count() == 3
