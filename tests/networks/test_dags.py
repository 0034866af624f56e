"""DAGs of any width, against enumeration and known truths."""

import itertools
import math
from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.special import gammaln, softmax

from hedgerow.core import (
    AddAlpha,
    BayesNet,
    BDe,
    Dags,
    Grid,
    InputError,
    generate_chordal_network,
    generate_network,
    kl_divergence,
    learn_network,
    play_rounds,
    structure_distance,
    textbook_network,
)
from hedgerow.core.encoding import encode_table
from hedgerow.core.networks import set_scores
from hedgerow.core.networks.dag_average import DagAverage
from hedgerow.core.networks.dag_learner import start_chains
from hedgerow.core.networks.mixture import NetworkMixture
from hedgerow.core.networks.smoothing import smoothed

SMALL = generate_chordal_network("k-tree", 5, 2, 3, strength=0.6).sample(150)
WIDE = generate_chordal_network("random chordal", 16, 3, strength=0.8)


def edges_of(model, threshold=0.5):
    return set(map(frozenset, model.to_networkx(threshold).edges))


def evidence(codes, child, parents, alpha):
    """BDe, from the textbook's formula."""
    counts, prior = np.zeros([3] * (len(parents) + 1)), np.array(alpha)
    np.add.at(counts, tuple(codes[[*parents, child]]), 1)
    for column in (*parents, child):
        prior = np.multiply.outer(prior, (np.bincount(codes[column]) + 1) / (codes.shape[1] + 3))
    after, before = (gammaln(x).sum() - gammaln(x.sum(-1)).sum() for x in (counts + prior, prior))
    return after - before


def arrows_by_enumeration(codes, surcharge, each_order, obeys=lambda arrows: True):
    """Over all DAGs, each counted once, or once for each order that it fits."""
    size, graphs = len(codes), []
    for order in itertools.permutations(range(size)):
        options = [
            [(v, us) for j in range(at + 1) for us in itertools.combinations(sorted(order[:at]), j)]
            for at, v in enumerate(order)
        ]
        graphs += map(frozenset, itertools.product(*options))
    weight = {
        (v, us): evidence(codes, v, us, 8)
        - math.log(math.comb(size - 1, len(us)))
        - surcharge * len(us)
        for v, us in set().union(*graphs)
    }
    graphs = graphs if each_order else list(set(graphs))
    present = np.zeros((size, size))
    graphs = [g for g in graphs if obeys({(u, v) for v, us in g for u in us})]
    for graph, share in zip(
        graphs, softmax([sum(map(weight.get, g)) for g in graphs]), strict=True
    ):
        for v, us in graph:
            for u in us:
                present[u, v] += share
    return present


@pytest.mark.parametrize(("required", "forbidden"), [([], []), (["DA"], ["AB", "BA", "CB"])])
def test_few_columns_are_exact(required, forbidden):
    rows = SMALL[list("ABCD")]
    dags = Dags(required=list(map(tuple, required)), forbidden=list(map(tuple, forbidden)))
    needed, barred = ({tuple(map("ABCD".index, a)) for a in each} for each in (required, forbidden))
    expected = arrows_by_enumeration(
        encode_table(rows)[1], math.log(4) / 2, False, lambda g: needed <= g and not barred & g
    )
    found = learn_network(rows, dags, BDe(8), eta=1).edge_probabilities()
    assert found.to_numpy() == pytest.approx(expected, abs=1e-6 if required else 1e-10)


@pytest.mark.slow
def test_the_chains_agree_with_enumeration_under_their_prior():
    schema, codes = encode_table(SMALL)
    chains = start_chains(schema, codes, Dags(chains=16), BDe(8), np.random.default_rng(0))
    list(chains.warm_up())
    expected = arrows_by_enumeration(codes, chains.rules.surcharge, each_order=True)
    assert ((expected > 0.1) & (expected < 0.9)).sum() >= 6
    assert chains.draw(100).present.mean(axis=0) == pytest.approx(expected, abs=0.025)


def test_set_scores_give_each_familys_evidence(monkeypatch):
    monkeypatch.setattr(set_scores, "ROWS_AT_ONCE", 64)
    schema, codes = encode_table(SMALL)
    scores = start_chains(schema, codes, Dags(), BDe(8), np.random.default_rng(0)).scores
    with_child, without = scores.of([(0, 1, 3), (0, 3)])
    expected = [evidence(codes, 1, parents, 8) for parents in [(0, 2, 3), (0, 3, 4), (0, 3)]]
    assert (with_child - without)[[2, 4, 5]] == pytest.approx(expected, abs=1e-9)


@pytest.fixture(scope="module")
def wide():
    return learn_network(WIDE.sample(4000), Dags())


def test_a_wide_network_is_found(wide):
    assert isinstance(wide, DagAverage)
    assert wide.chains_agree
    assert wide.edge_error < 0.2
    assert "4 chains that agree" in repr(wide)
    assert edges_of(wide, 0.95) <= edges_of(WIDE) <= edges_of(wide)
    assert WIDE.arrows().present[wide.arrows().forced > 0.95].all()
    assert structure_distance(WIDE, wide.best_network()) <= 2
    free = sum(table[..., 1:].size for table in WIDE.tables)
    assert kl_divergence(WIDE, wide).value < 1.5 * free / (2 * 4000)
    assert 0 < wide.structure_probability(wide.sample_networks(1)[0]) <= 1


def test_the_result_does_not_depend_on_the_workers(wide, monkeypatch):
    monkeypatch.setattr(set_scores, "WORK_A_JOB", 10**6)
    reports = []
    with ThreadPoolExecutor(3) as pool:
        again = learn_network(
            WIDE.sample(4000), Dags(), executor=pool, progress=lambda done, _: reports.append(done)
        )
    pd.testing.assert_frame_equal(again.edge_table(), wide.edge_table(), check_exact=True)
    assert len(reports) > 10
    assert reports == sorted(reports)
    assert reports[-1] == 1


def test_edges_are_at_a_rate_of_one_whatever_the_predictions(wide):
    cool = learn_network(WIDE.sample(4000), Dags(), eta=0.01)
    pd.testing.assert_frame_equal(cool.edge_table(), wide.edge_table())
    assert structure_distance(WIDE, cool.network(-1)) > structure_distance(WIDE, wide.network(-1))


def test_chains_that_differ_say_so(wide):
    arrows = wide.chain_arrows.copy()
    u, v = np.unravel_index(arrows[0].argmax(), arrows[0].shape)
    arrows[0, [u, v], [v, u]] = 0
    split = DagAverage(
        **{**{k: getattr(wide, k) for k in wide.__match_args__}, "chain_arrows": arrows}
    )
    assert not split.chains_agree
    assert list(map(set, split.disputed_edges)) == [
        {wide.schema.columns[u], wide.schema.columns[v]}
    ]
    assert split.edge_error == pytest.approx(0.25, abs=0.01)


def test_every_draw_obeys_the_rules():
    rows = generate_network("chain", 14, strength=0.9).sample(1000)
    required, forbidden = [("N", "A"), ("D", "C")], [("G", "H"), ("H", "G"), ("K", "L")]
    model = learn_network(rows, Dags(2, required, forbidden))
    for network in [*model.sample_networks(30), model.best_network()]:
        graph = nx.DiGraph((u, v) for v, us in network.parents.items() for u in us)
        assert set(required) <= set(graph.edges)
        assert not set(forbidden) & set(graph.edges)
        assert nx.is_directed_acyclic_graph(graph)
        assert max(d for _, d in graph.in_degree) <= 2
    found = model.to_networkx()
    assert [found.edges[arrow]["directed"] for arrow in required] == pytest.approx([1, 1])


def test_rounds_compete_only_with_the_dags_that_obey_the_rules():
    rows = generate_network("chain", 2, strength=0.9).sample(200)
    run = play_rounds(rows, Dags(forbidden=[("A", "B"), ("B", "A")]))
    assert run.best_loss == pytest.approx(run.ewa_loss, abs=1e-6)
    assert run.rwm_loss == pytest.approx(run.ewa_loss, abs=1e-6)


@pytest.mark.parametrize("columns", [5, 12])
def test_a_derived_column_collects_no_other_parent(columns):
    rows = generate_network("chain", columns, 4, strength=0.8).sample(3000)
    model = learn_network(rows.assign(low=rows["C"].astype(int) < 2), Dags())
    assert list(model.to_networkx().to_undirected()["low"]) == ["C"]


def test_the_rows_choose_the_limit_on_parents():
    assert isinstance(
        learn_network(textbook_network("burglary").sample(300), Dags()), NetworkMixture
    )
    tables = {name: [0.5, 0.5] for name in "abcdefghijkl"}
    tables["h"] = np.random.default_rng(0).dirichlet([1, 1], [2] * 7)
    hub = BayesNet.from_tables(dict.fromkeys(tables, (0, 1)), {"h": list("abcdefg")}, tables)
    assert structure_distance(hub, learn_network(hub.sample(8000), Dags())) == 0


@pytest.mark.slow
@pytest.mark.parametrize("columns", [5, 13])
def test_independent_columns_get_no_edge(columns):
    sure = 0
    for seed in range(20):
        rng = np.random.default_rng(seed)
        table = pd.DataFrame(rng.integers(0, np.resize([2, 3, 6], columns), (500, columns)))
        table[[0, 3]] = rng.random((500, 2)) < 0.02
        sure += learn_network(table, Dags()).edge_table()["probability"][0] > 0.9
    assert sure <= 1


@pytest.mark.slow
def test_stated_probabilities_are_right_that_often():
    stated, true = [], []
    for seed in range(8):
        truth = generate_chordal_network("random chordal", 14, 2, strength=0.6, seed=seed)
        pairs = np.triu_indices(14, 1)
        stated.extend(learn_network(truth.sample(800, seed), Dags()).arrows().either_way[pairs])
        true.extend(truth.arrows().either_way[pairs])
    stated, true = np.array(stated), np.array(true)
    assert (stated > 0.95).sum() > 80
    assert true[stated > 0.95].mean() >= 0.97
    assert true[stated > 0.5].mean() >= stated[stated > 0.5].mean() - 0.05


@pytest.mark.slow
def test_dags_are_learned_through_blanks():
    rows = WIDE.sample(4000)
    model = learn_network(rows.mask(np.random.default_rng(0).random(rows.shape) < 0.2), Dags())
    assert kl_divergence(WIDE, model).value < 0.025
    assert len(edges_of(model) ^ edges_of(WIDE)) <= 3


@pytest.mark.parametrize("rows", [1, 2, 30])
@pytest.mark.parametrize("limit", [None, 0])
def test_tiny_and_constant_tables_give_a_distribution(rows, limit):
    table = generate_network("chain", 12).sample(rows).assign(same="x")
    model = learn_network(table, Dags(limit))
    domain = np.indices(model.schema.sizes).reshape(13, -1)
    assert np.exp(model.log_prob_of_codes(domain)).sum() == pytest.approx(1)


def test_a_thin_row_leans_on_the_table_with_a_parent_fewer():
    truth = np.array([[0.9, 0.1], [0.2, 0.8]])[:, None].repeat(6, axis=1)
    counts = 200 * truth
    counts[:, 0] = 0
    assert smoothed(counts) == pytest.approx(truth, abs=0.01)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"required": [("A", "B"), ("B", "A")]}, "cycle"),
        ({"required": [("A", "A")]}, "cycle"),
        ({"required": [("A", "B")], "forbidden": [["A", "B"]]}, "both required and forbidden"),
        ({"required": [("A", "C"), ("B", "C")], "max_parents": 1}, "2 arrows into 'C'"),
        ({"forbidden": [("A", "nope")]}, "'nope', which is not among"),
        ({"required": ("AB", "CD")}, "pairs"),
        ({"forbidden": 3}, "pairs"),
        ({"chains": 0}, "chains"),
    ],
)
def test_bad_rules_are_named(options, message):
    with pytest.raises(InputError, match=message):
        learn_network(SMALL, Dags(**options))


@pytest.mark.parametrize("tables", [AddAlpha(1), Grid(4)], ids=str)
def test_unbalanced_tables_are_refused_on_a_wide_table(tables):
    with pytest.raises(InputError, match="at most 12 columns"):
        learn_network(WIDE.sample(50), Dags(), tables)


@pytest.mark.parametrize("related", [1, 2, 9])
def test_a_constant_column_has_no_edge_and_forces_no_arrow(related):
    rows = generate_network("chain", 9, strength=0.9).sample(300).iloc[:, :related]
    model = learn_network(rows.assign(site="Leeds"), Dags())
    assert model.edge_probabilities()["site"].max() == 0
    assert model.edge_probabilities().loc["site"].max() == 0
    if related == 2:
        assert model.edge_table()["directed"].max() == 0
