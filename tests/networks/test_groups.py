import itertools
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import gammaln
from scipy.stats import chisquare

from hedgerow.core import (
    Forests,
    Groups,
    InputError,
    generate_groups,
    generate_network,
    learn_network,
    play_sweeps,
)
from hedgerow.core.encoding import Schema
from hedgerow.core.networks.gains import pair_gains
from hedgerow.core.networks.groups import counts as counting
from hedgerow.core.networks.groups import draws
from hedgerow.core.networks.groups.agreement import adjusted_rand_index, cross_table
from hedgerow.core.networks.groups.chain import Chain, _draw_groups, _losses
from hedgerow.core.networks.groups.counts import GroupCounts, Priors, log_rising, pairs_by_group
from hedgerow.core.networks.groups.generators import labelled_codes
from hedgerow.core.networks.network_average import NetworkAverage
from hedgerow.core.networks.pairs import pair_counts

SIZES = np.array([2, 5, 1, 3, 4])


def random_codes(rows, sizes=SIZES, seed=0):
    rng = np.random.default_rng(seed)
    shared = rng.integers(60, size=rows)
    own = rng.integers(60, size=(len(sizes), rows))
    return (np.where(rng.random(own.shape) < 0.6, shared, own) % sizes[:, None]).astype(np.uint8)


def counts_of(codes, sizes, labels, k, priors):
    return GroupCounts(pairs_by_group(codes, sizes, labels, k), sizes, priors)


def rand_index(first, second):
    return adjusted_rand_index(pd.crosstab(np.array(first), np.array(second)).to_numpy())


def every_row(sizes):
    return np.array(list(itertools.product(*map(range, sizes)))).T


@pytest.fixture(scope="module")
def found():
    truth = generate_groups(k=3, variables=8, seed=1)
    codes, labels = labelled_codes(truth, 3000, 0)
    table = truth.schema.decode(codes)
    return truth, table, labels, learn_network(table, Groups(k=3, chains=2))


@pytest.mark.parametrize("fewest", [0, 10**6])
def test_the_quick_log_gamma_is_as_close_as_it_says(fewest, monkeypatch):
    monkeypatch.setattr(counting, "FEWEST_FOR_SERIES", fewest)
    start, steps = np.geomspace(1e-6, 1e4, 60)[:, None], np.array([0, 1, 2, 10, 1000])
    exact = gammaln(start + steps) - gammaln(start)
    assert log_rising(start, steps) == pytest.approx(exact, abs=0.003)


@pytest.mark.parametrize("cells_at_once", [1, 100, 2**15])
def test_one_groups_gains_are_those_of_bde(cells_at_once, monkeypatch):
    monkeypatch.setattr(counting, "CELLS_AT_ONCE", cells_at_once)
    codes = random_codes(300)
    counts = counts_of(codes, SIZES, np.zeros(300, int), 1, Priors(pairs=8.0))
    exact = pair_gains(pair_counts(codes, SIZES), SIZES, counts.frequencies[0], 8.0)
    apart = ~np.eye(len(SIZES), dtype=bool)
    assert counts.gains()[0][apart] == pytest.approx(exact[apart], abs=0.05)


def test_a_small_group_borrows_the_association_that_the_others_show():
    codes = np.array([[0, 1] * 101] * 2, np.uint8)
    labels = np.append(np.zeros(200, int), [1, 1])
    counts = counts_of(codes, np.array([2, 2]), labels, 2, Priors())
    stack = draws.GroupTables(counts, np.array([[-1, 0], [-1, 0]])).predictive()
    assert stack.table(stack.members[1, 1]).diagonal().min() > 0.95


@pytest.mark.parametrize(("exact_up_to", "tolerance"), [(64, None), (0, 0.1)])
def test_forests_are_drawn_by_their_weight(exact_up_to, tolerance, monkeypatch):
    monkeypatch.setattr(draws, "MOST_COLUMNS_DRAWN_EXACTLY", exact_up_to)
    gains, copies = np.array([[0, 1.5, 0.2], [1.5, 0, 0.8], [0.2, 0.8, 0]]), 4000
    counts = counts_of(
        np.zeros((3, 1), np.uint8), np.array([2] * 3), np.zeros(1, int), copies, Priors()
    )
    monkeypatch.setattr(counts, "gains", lambda: gains)
    seen = Counter(map(tuple, draws.draw_forests(counts, np.random.default_rng(0)).tolist()))

    def is_forest(parents):
        return all(-1 in (u, parents[u], parents[parents[u]]) for u in parents)

    forests = list(filter(is_forest, itertools.product(range(-1, 3), repeat=3)))
    weights = np.array(
        [np.prod([np.exp(gains[u, v]) / 3 for v, u in enumerate(f) if u >= 0]) for f in forests]
    )
    observed, expected = np.array([seen[f] for f in forests]), weights / weights.sum() * copies
    assert len(forests) == 16
    assert observed.sum() == copies
    if tolerance is None:
        assert chisquare(observed, expected).pvalue > 0.001
    else:
        assert abs(observed - expected).sum() / 2 / copies < tolerance


@pytest.mark.parametrize("most_look_ups", [0, 10**6])
@pytest.mark.parametrize("sizes", [SIZES, np.array([40, 2, 30, 1, 3])])
def test_a_rows_score_is_the_product_of_its_groups_tables(sizes, most_look_ups, monkeypatch):
    monkeypatch.setattr(draws, "MOST_LOOK_UPS", most_look_ups)
    codes, parents = random_codes(100, sizes), np.array([[-1, 0, 0, -1, 1], [2, 4, -1, 1, -1]])
    counts = counts_of(codes, sizes, np.arange(100) % 2, 2, Priors())
    stack = draws.GroupTables(counts, parents).drawn(np.random.default_rng(0))
    for group, scores in enumerate(draws.joint_scores(stack, codes)):
        cells = [
            stack.table(family)[(codes[u], codes[v]) if u >= 0 else codes[v]]
            for v, (u, family) in enumerate(zip(parents[group], stack.members[group], strict=True))
        ]
        expected = np.log(stack.weights[group]) + np.log(cells).sum(axis=0)
        assert scores == pytest.approx(expected, abs=1e-3)


def test_rows_are_drawn_into_groups_by_their_scores():
    chances = np.array([0.5, 1e-40, 0.2, 0.3])
    scores = (np.log(chances) - 500).astype(np.float32)[:, None].repeat(20_000, axis=1)
    seen = np.bincount(_draw_groups(scores, np.random.default_rng(0)))
    assert seen[1] == 0
    assert chisquare(seen[[0, 2, 3]], 20_000 * chances[[0, 2, 3]]).pvalue > 0.001


@pytest.mark.parametrize("structures", [Forests(), Groups(2, chains=1)])
@pytest.mark.parametrize("columns", [1, 3])
def test_a_constant_column_gets_no_edge(structures, columns):
    table = generate_network(variables=3).sample(60).iloc[:, :columns].assign(same="a", too="b")
    present = learn_network(table, structures).arrows().present
    assert present[columns:].max() == present[:, columns:].max() == 0


def test_constant_columns_change_nothing_about_forests():
    table = generate_network(variables=4, strength=0.3).sample(60)
    plain, padded = learn_network(table), learn_network(table.assign(same="a"))
    assert padded.arrows().present[:4, :4] == pytest.approx(plain.arrows().present)
    assert padded.log_prob(table.assign(same="a")) == pytest.approx(plain.log_prob(table))
    assert padded.experts.log_structures == plain.experts.log_structures


def test_one_group_fits_few_rows_with_strong_edges_as_well_as_forests_do():
    truth = generate_network("star", 8, 2, 0.95, 1)
    table, fresh = truth.sample(80), truth.sample(1000, 1)
    ours, forests = learn_network(table, Groups(1, chains=2)), learn_network(table)
    assert ours.log_prob(fresh).mean() > forests.log_prob(fresh).mean() - 0.05


def test_the_loss_of_dropping_a_group_is_that_of_the_mixture_without_it():
    scores = np.random.default_rng(0).normal(size=(3, 50)) * [[1], [30], [300]]
    total = np.logaddexp.reduce(scores)
    weights = (np.exp(scores - total).sum(axis=1) + 1) / 53
    without = [
        np.logaddexp.reduce(np.delete(scores, g, 0)) - np.log1p(-weights[g]) for g in range(3)
    ]
    assert _losses(scores) == pytest.approx((total - without).sum(axis=1))


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.lists(st.integers(1, 4), min_size=1, max_size=4),
    st.integers(1, 30),
    st.integers(1, 6),
    st.floats(0, 1),
)
def test_every_sweep_is_a_distribution_that_bars_no_row(sizes, rows, k, blanks):
    sizes, rng = np.array(sizes), np.random.default_rng(0)
    schema = Schema(tuple(range(len(sizes))), tuple(tuple(range(size)) for size in sizes))
    codes = random_codes(rows, sizes)
    codes = np.where(rng.random(codes.shape) < blanks, sizes[:, None], codes).astype(np.uint8)
    chain = Chain(schema, codes, k, rng)
    chain.run(2)
    chain.descend((k + 1) // 2)
    chances = np.exp(NetworkAverage(schema, chain.sweep()).log_prob_of_codes(every_row(sizes)))
    assert chances.sum() == pytest.approx(1)
    assert chances.min() > 0
    known = codes < sizes[:, None]
    assert (chain.codes[known] == codes[known]).all()


def test_the_true_groups_reappear_largest_first(found):
    truth, table, labels, model = found
    ours, best = (each.memberships(table).idxmax(axis=1) for each in (model, truth))
    assert rand_index(labels, ours) > rand_index(labels, best) - 0.05
    assert model.shares.tolist() == pytest.approx(truth.shares.tolist(), abs=0.05)
    assert model.best_network().parents == model.group(1).parents


def test_memberships_are_bayes_rule_with_blanks_summed_out(found):
    _, table, _, model = found
    rows = table.iloc[[7, 3, 5], :6].copy()
    rows.iloc[0, 1], rows.iloc[1] = None, None
    joint = np.exp([model.group(g).log_prob(rows) for g in (1, 2, 3)]).T * model.shares.to_numpy()
    expected = pd.DataFrame(joint / joint.sum(axis=1)[:, None], rows.index, model.shares.index)
    pd.testing.assert_frame_equal(model.memberships(rows), expected)


def test_memberships_are_right_as_often_as_they_say(found):
    truth, _, _, model = found
    codes, labels = labelled_codes(truth, 5000, 1)
    chances = model.memberships(truth.schema.decode(codes)).to_numpy()
    assert (chances.argmax(axis=1) == labels).mean() == pytest.approx(
        chances.max(1).mean(), abs=0.03
    )


def test_traits_are_each_groups_own_probabilities(found):
    model = found[-1]
    traits = model.traits(2)
    assert traits["group"].tolist() == [1, 1, 2, 2, 3, 3]
    for group, column, state, inside, outside in traits.itertuples(index=False):
        chances = pd.Series({g: model.group(g).query(column)[state] for g in (1, 2, 3)})
        others = model.shares.drop(group)
        assert inside == pytest.approx(chances[group])
        assert outside == pytest.approx(chances.drop(group) @ others / others.sum())


def test_edges_are_the_forests_weighted_shares(found):
    model = found[-1]
    slow = NetworkAverage(model.schema, model.stack).arrows()
    assert model.arrows().present == pytest.approx(slow.present)
    assert model.edge_table()["directed"].max() == 0


def test_the_cross_table_is_that_of_pandas():
    kinds, groups = random_codes(500, np.array([30, 20]))
    assert cross_table(kinds, groups).tolist() == pd.crosstab(kinds, groups).to_numpy().tolist()


@pytest.mark.parametrize(("k", "most_tried"), [(2, 6), (7, 12)])
def test_a_run_tries_many_groups_only_if_a_few_are_not_enough(k, most_tried):
    run = play_sweeps(generate_groups(k, 15, separation=0.7).sample(3000), sweeps=2)
    assert run.tuning["k"].tolist() == list(range(1, most_tried + 1))
    assert run.last().k == k


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_a_run_gives_overlapping_groups_the_time_to_settle(seed):
    table = generate_groups(2, 10, separation=0.2, strength=0.8, seed=seed).sample(5000)
    assert play_sweeps(table, sweeps=1).last().k == 2


def test_the_adjusted_rand_index_has_its_known_values():
    assert rand_index([0, 0, 1, 1], ["b", "b", "a", "a"]) == 1
    assert rand_index([0, 0, 1, 2], [0, 0, 1, 1]) == pytest.approx(4 / 7)
    assert rand_index([0, 0, 1, 1], [0, 1, 0, 1]) == pytest.approx(-0.5)
    assert rand_index([0, 0], [1, 1]) == 1


@pytest.mark.slow
@pytest.mark.parametrize("k", [1, 4])
def test_the_true_number_of_groups_is_found(k):
    table = generate_groups(k, variables=10, seed=2).sample(2600)
    model = learn_network(table, Groups(chains=1))
    assert model.k == k
    assert model.tuning.set_index("k")["behind_best"][k] < 0.05


@pytest.mark.slow
def test_groups_are_found_through_blanks():
    truth = generate_groups(k=2, seed=3)
    codes, labels = labelled_codes(truth, 1000, 0)
    table = truth.schema.decode(codes).mask(np.random.default_rng(0).random((1000, 12)) < 0.25)
    model = learn_network(table, Groups(k=2, chains=2))
    ours, best = (each.memberships(table).idxmax(axis=1) for each in (model, truth))
    assert rand_index(labels, ours) > rand_index(labels, best) - 0.08


@pytest.mark.slow
def test_any_executor_gives_the_same_model_and_progress_only_rises(found):
    _, table, _, model = found
    done = []
    with ThreadPoolExecutor(2) as threads:
        again = learn_network(
            table, Groups(3, 2), executor=threads, progress=lambda share, _: done.append(share)
        )
    assert np.array_equal(again.stack.cells, model.stack.cells)
    assert done == [0, 0.5, 1]


def test_a_column_of_many_rare_states_is_smoothed_about_as_well_as_can_be():
    cells = pd.Categorical(np.random.default_rng(0).integers(120, size=2160))
    table = pd.DataFrame({"rare": cells})
    model = learn_network(table.head(160), Groups(k=1, chains=1))
    assert -model.log_prob(table.tail(2000)).mean() < np.log(120) + 0.3


TABLE = generate_network(variables=3).sample(20)
WIDE = pd.DataFrame({c: pd.Categorical(range(20), range(200)) for c in range(16)})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Groups(k=0), "k must be a whole number from 1"),
        (lambda: Groups(chains=1.5), "chains must be"),
        (lambda: learn_network(TABLE, Groups(k=21)), "has 20 rows"),
        (lambda: learn_network(TABLE.head(3), Groups()), "at least 5 rows"),
        (lambda: learn_network(TABLE, Groups(), eta=1), "Leave out tables and eta"),
        (lambda: learn_network(TABLE, Groups(), seed=-1), "seed must be"),
        (lambda: learn_network(TABLE, Groups), "its brackets"),
        (lambda: learn_network(TABLE, "best"), "only word for structures"),
        (lambda: learn_network(TABLE, Groups(), interim=print), '"auto" alone'),
        (lambda: learn_network(TABLE, "auto", interim=[]), "a function of one model"),
        (lambda: learn_network(WIDE, Groups()), "3,200 states"),
        (lambda: generate_groups(separation=1), "separation must be"),
        (lambda: generate_groups(k=2).group(0), "from 1 to 2"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize("seed", range(4))
def test_a_column_of_blanks_keeps_no_edge_alive(seed):
    rows = generate_network("chain", 4, 3, 0.8, seed=seed).sample(1500, seed=seed)
    rare = pd.Series(["a", "b", "a"], [3, 50, 900])
    edges = learn_network(rows.assign(rare=rare), Groups(1, chains=4), seed=seed).edge_table()
    at_rare = (edges[["source", "target"]] == "rare").any(axis=1)
    assert not edges["probability"][at_rare].any()
    assert (edges["probability"] > 0.9).sum() == 3
