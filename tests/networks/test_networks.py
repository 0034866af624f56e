"""Single networks: Chow-Liu, sampling, KL and BIF."""

import itertools
import re
from urllib.parse import unquote

import networkx as nx
import numpy as np
import pandas as pd
import pyagrum
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare, entropy

from hedgerow.core import BayesNet, InputError, chow_liu, generate_network, kl_divergence, to_bif
from hedgerow.core.networks.generators import SHAPES
from hedgerow.core.networks.pairs import pair_counts


def domain(network):
    points = itertools.product(*network.schema.states)
    return pd.DataFrame(list(points), columns=list(network.schema.columns))


@given(st.lists(st.integers(1, 40), min_size=1, max_size=4), st.sampled_from([0, 1, 65, 70_000]))
def test_pair_counts_equal_a_product_of_indicators(sizes, rows):
    codes = np.random.default_rng(0).integers(0, sizes, (rows, len(sizes))).T.astype(np.uint8)
    indicators = np.vstack([np.eye(k)[:, column] for k, column in zip(sizes, codes, strict=True)])
    assert (pair_counts(codes, np.array(sizes)) == indicators @ indicators.T).all()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_chow_liu_has_the_most_mutual_information(seed):
    table = generate_network("not a tree", 7, 3, seed=seed).sample(300, seed)
    table["C"] = table["C"] == 0
    graph = nx.Graph()
    for u, v in itertools.combinations(table, 2):
        joint = pd.crosstab(table[u], table[v]).to_numpy()
        information = entropy(joint.sum(0)) + entropy(joint.sum(1)) - entropy(joint.ravel())
        graph.add_edge(u, v, weight=information)
    net = chow_liu(table, alpha=0.5)
    edges = {frozenset((v, *us)) for v, us in net.parents.items() if us}
    assert edges == set(map(frozenset, nx.maximum_spanning_tree(graph).edges))
    counts = pd.crosstab(table[net.parents["G"][0]], table["G"]).to_numpy() + 0.5
    assert net.table("G").to_numpy() == pytest.approx(counts / counts.sum(1, keepdims=True))


@pytest.mark.parametrize("shape", SHAPES)
def test_sampled_rows_follow_the_network(shape):
    net = generate_network(shape, 4, 3, seed=2)
    assert nx.is_tree(nx.Graph(net.edges)) == (shape != "not a tree")
    points = np.ravel_multi_index(net.sample_codes(30_000, 0), [3] * 4)
    expected = np.exp(net.log_prob(domain(net))) * 30_000
    assert chisquare(np.bincount(points, minlength=81), expected).pvalue > 0.001


@pytest.mark.parametrize("rows", [5, 60, 5000])
def test_kl_is_exact_on_small_domains_and_honest_on_large_ones(rows):
    truth = generate_network("chain", 12, strength=0.8)
    model = chow_liu(truth.sample(rows))
    points = domain(truth)
    expected = entropy(np.exp(truth.log_prob(points)), np.exp(model.log_prob(points)))
    exact = kl_divergence(truth, model)
    assert (exact.value, exact.error) == (pytest.approx(expected), 0)
    estimates = [kl_divergence(truth, model, rows=1000, seed=seed) for seed in range(60)]
    assert np.mean([abs(e.value - expected) < 2 * e.error for e in estimates]) >= 0.85


def test_kl_matches_columns_by_name():
    truth = generate_network("star", 4)
    rows = truth.sample(500)
    backwards = chow_liu(rows[rows.columns[::-1]])
    points = domain(truth)
    expected = entropy(np.exp(truth.log_prob(points)), np.exp(backwards.log_prob(points)))
    assert kl_divergence(truth, backwards).value == pytest.approx(expected)


def loaded(network, folder):
    (folder / "net.bif").write_text(to_bif(network))
    return pyagrum.loadBN(str(folder / "net.bif"))


def assert_same_joint(network, theirs):
    point, ours = theirs.completeInstantiation(), np.exp(network.log_prob(domain(network)))
    for states, probability in zip(np.ndindex(*network.schema.sizes), ours, strict=True):
        for node, state in enumerate(states):
            point.chgVal(theirs.variable(node).name(), state)
        assert theirs.jointProbability(point) == pytest.approx(probability, rel=1e-5, abs=1e-12)


def test_bif_loads_in_pyagrum(tmp_path):
    net = generate_network("not a tree", 4, 3)
    theirs = loaded(net, tmp_path)
    assert theirs.variable("C").labels() == ("0", "1", "2")
    assert_same_joint(net, theirs)


def test_awkward_names_survive_bif(tmp_path):
    states = {
        "âge du client": ["très jeune", "tres jeune", ""],
        0: [-1, 2, 2.5],
        "table": ["a<b & c>d", "=1+1", '"; }'],
        "年": ["一", "二", "1st"],
    }
    tables = {name: np.roll(np.array([[0.2, 0.3, 0.5]] * 3), at) for at, name in enumerate(states)}
    tables["âge du client"] = [1e-9, 0.4, 0.6 - 1e-9]
    net = BayesNet.from_tables(
        states, {name: ["âge du client"] for name in list(states)[1:]}, tables
    )
    assert_same_joint(net, loaded(net, tmp_path))
    originals = {unquote(text) for text in re.findall(r'property \w+ = "(.*)"', to_bif(net))}
    assert originals >= {"âge du client", "très jeune", '"; }', "年", "一"}


@pytest.mark.parametrize(
    ("parents", "table", "message"),
    [
        ({"a": ["b"], "b": ["a"]}, [[0.5, 0.5]] * 2, "cycle"),
        ({"a": ["c"]}, [0.5, 0.5], "'c'"),
        ({}, [0.5, 0.6], "sum to 1"),
    ],
)
def test_bad_networks_are_refused(parents, table, message):
    with pytest.raises(InputError, match=message):
        BayesNet.from_tables({"a": [0, 1], "b": [0, 1]}, parents, {"a": table, "b": table})


@pytest.mark.parametrize("states", [2, 3, 16])
def test_many_rows_score_as_the_product_of_their_table_entries(states):
    network = generate_network("not a tree", 9, states)
    codes = network.sample_codes(70_000, 0)
    entries = [
        table[tuple(codes[[*parents, node]])]
        for node, (parents, table) in enumerate(
            zip(network.parent_nodes, network.tables, strict=True)
        )
    ]
    assert np.allclose(network.log_prob_of_codes(codes), np.log(entries).sum(axis=0), rtol=1e-12)


@pytest.mark.parametrize(("columns", "rows"), [(2, 200_000), (300, 9000), (601, 70)])
def test_pair_counts_of_long_and_wide_tables_of_mostly_one_state(columns, rows):
    codes = (np.random.default_rng(0).random((columns, rows)) < 0.999).astype(np.uint8)
    indicators = np.stack([1 - codes, codes], axis=1).reshape(-1, rows).astype(np.float32)
    assert (pair_counts(codes, np.full(columns, 2)) == indicators @ indicators.T).all()
