"""The learner on skeletons and on all DAGs, the known networks, and proposed skeletons."""

from itertools import product

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import gammaln, logsumexp, softmax

from hedgerow.core import (
    AddAlpha,
    Dags,
    InputError,
    Orientations,
    chow_liu,
    complete_skeleton,
    generate_network,
    learn_network,
    play_rounds,
    propose_skeleton,
)
from hedgerow.core.networks.chordal_truths import (
    CHORDAL_SHAPES,
    equivalent_shares,
    generate_chordal_network,
    skeleton_of,
    textbook_network,
)


def dags_on(graph, limit, optional=False):
    """Each edge points either way, or if optional may be absent."""
    for ways in product([1, -1, 0][: 2 + optional], repeat=len(graph.edges)):
        dag = nx.empty_graph(graph, nx.DiGraph)
        dag.add_edges_from(edge[::way] for edge, way in zip(graph.edges, ways, strict=True) if way)
        if nx.is_directed_acyclic_graph(dag) and max(dict(dag.in_degree).values()) <= limit:
            yield dag


def log_evidence(joint, dag):
    """With add-one tables on binary variables, from the table of joint counts."""
    total = 0.0
    for child in dag:
        others = tuple(set(dag) - {child, *dag.pred[child]})
        counts = joint.sum(axis=others, keepdims=True)
        total += gammaln(counts + 1).sum() - gammaln(counts.sum(axis=child) + 2).sum()
    return total


@pytest.mark.slow
@pytest.mark.parametrize(("rows", "tolerance"), [(60, 1e-8), (100_000, 1e-6)])
@pytest.mark.parametrize("seed", range(5))
def test_predictions_and_arrows_equal_enumeration(seed, rows, tolerance):
    size = 6 if seed else 4
    truth = generate_chordal_network("random chordal", size, 2, seed=seed)
    table, graph = truth.sample(rows, seed), nx.Graph(truth.edges)
    structures = Orientations(skeleton_of(truth), 2 + seed % 2) if seed else Dags(2)
    dags = list(dags_on(graph, 2 + seed % 2) if seed else dags_on(nx.complete_graph(4), 2, True))
    joint = np.zeros([2] * size)
    np.add.at(joint, tuple(table.to_numpy(int).T), 1)
    # Among four columns, a family of one or two parents has a prior of 1/3, and each parent 1/2.
    costs = np.zeros(4) if seed else np.log([1, 6, 12])
    prior = np.array([-sum(costs[count] for _, count in dag.in_degree) for dag in dags])
    evidence = prior + [log_evidence(joint, dag) for dag in dags]

    mix = learn_network(table, structures, AddAlpha(1.0), eta=1.0)
    arrows = np.array([nx.to_numpy_array(dag, range(size)) for dag in dags])
    expected = np.tensordot(softmax(evidence), arrows, 1)
    assert mix.edge_probabilities().to_numpy() == pytest.approx(expected, abs=tolerance)
    joint[tuple(table.to_numpy(int)[0])] += 1
    after = logsumexp(prior + [log_evidence(joint, dag) for dag in dags])
    assert mix.log_prob(table[:1]) == pytest.approx(after - logsumexp(evidence), abs=tolerance)
    if rows < 1000 or seed == 1:
        total = play_rounds(table, structures, AddAlpha(1.0)).ewa_loss.sum()
        assert total == pytest.approx(logsumexp(prior) - logsumexp(evidence), abs=tolerance)


@pytest.mark.parametrize("seed", range(4))
def test_balanced_arrows_end_at_their_share_of_the_equivalent_dags(seed):
    truth = generate_chordal_network("random chordal", 7, seed=seed)
    colliders = nx.dag.v_structures
    wanted = {(frozenset({a, b}), c) for a, c, b in colliders(nx.DiGraph(truth.edges))}
    twins = [
        dag
        for dag in dags_on(nx.Graph(truth.edges), 6)
        if {(frozenset({a, b}), c) for a, c, b in colliders(dag)} == wanted
    ]
    shares = {edge: np.mean([dag.has_edge(*edge) for dag in twins]) for edge in truth.edges}
    assert equivalent_shares(truth) == pytest.approx(shares)
    structures, tables = Orientations(skeleton_of(truth)), AddAlpha(balanced=True)
    learned = learn_network(truth.sample(100_000), structures, tables, 1.0).edge_probabilities()
    assert {edge: learned.iloc[edge] for edge in shares} == pytest.approx(shares, abs=0.01)


@given(st.sampled_from(CHORDAL_SHAPES), st.integers(1, 30), st.integers(1, 3), st.integers(0, 99))
def test_generated_networks_have_their_shape(shape, size, limit, seed):
    truth = generate_chordal_network(shape, size, limit, seed=seed)
    graph = skeleton_of(truth)
    assert len(graph) == size
    assert nx.is_chordal(graph)
    assert nx.is_connected(graph)
    assert max(map(len, truth.parents.values())) <= limit
    if shape == "k-tree":
        assert len(graph.edges) == sum(min(node, limit) for node in range(size))


def test_textbook_networks_give_the_textbook_numbers():
    row = dict.fromkeys(["alarm", "John calls", "Mary calls"], "yes")
    row |= {"burglary": "no", "earthquake": "no"}
    log_prob = textbook_network("burglary").log_prob(pd.DataFrame([row]))
    assert np.exp(log_prob) == pytest.approx(0.000628, abs=1e-6)
    asia = textbook_network("Asia")
    rows = pd.DataFrame(product(["no", "yes"], repeat=8), columns=list(asia.parents))
    assert np.exp(asia.log_prob(rows)) @ (rows["dyspnoea"] == "yes") == pytest.approx(
        0.436, abs=1e-3
    )
    assert len(complete_skeleton(skeleton_of(asia)).edges) == 8 + 2
    with pytest.raises(InputError, match="'burglary' and 'asia'"):
        textbook_network("alarm")


@pytest.mark.parametrize("shape", CHORDAL_SHAPES)
def test_a_proposal_finds_a_polytree_exactly_and_most_of_a_denser_skeleton(shape):
    truth = generate_chordal_network(shape, 12, seed=1)
    found, true = propose_skeleton(truth.sample(30_000)), skeleton_of(truth)
    wrong = nx.symmetric_difference(found, true).edges
    assert len(wrong) <= (0 if nx.is_tree(true) else len(true.edges) / 2)


@given(st.integers(1, 9), st.integers(1, 200), st.integers(0, 4), st.integers(0, 99))
def test_a_proposal_works_for_any_table(columns, rows, limit, seed):
    rng = np.random.default_rng(seed)
    hidden = rng.integers(2, size=(rows, 3)) @ rng.integers(2, size=(3, columns))
    table = pd.DataFrame(hidden).astype("category")
    mix = learn_network(table, Orientations(propose_skeleton(table, limit), limit), AddAlpha(), 1.0)
    assert np.isfinite(mix.log_prob(table)).all()


def test_a_proposal_trims_a_hub_only_when_it_must():
    table = generate_network("star", 120, strength=0.9).sample(500)
    assert len(propose_skeleton(table, 1)["X1"]) == 119
    trimmed = propose_skeleton(table, 4)
    assert len(trimmed["X1"]) < 119
    assert Orientations(trimmed, 4).work() < 1e6


def test_a_proposed_skeleton_beats_the_best_tree_on_a_truth_that_is_no_tree():
    truth = generate_network("not a tree", 12, strength=0.9)
    train, test = truth.sample(2000), truth.sample(2000, seed=1)
    mix = learn_network(train, Orientations(propose_skeleton(train)))
    assert mix.log_prob(test).mean() > chow_liu(train).log_prob(test).mean() + 0.1


def test_a_proposal_keeps_a_chain_of_many_states_whole():
    truth = generate_network("chain", 30, states=50, strength=0.9)
    assert nx.is_connected(propose_skeleton(truth.sample(2000)))


def test_a_skeleton_proposed_from_noise_has_next_to_no_edges():
    noise = pd.DataFrame(np.random.default_rng(0).integers(3, size=(400, 60)))
    assert len(propose_skeleton(noise).edges) <= 3
