"""The Claims page's measurements, against closed forms and other code."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.special import rel_entr
from scipy.stats import binom

from hedgerow.core import Trees, generate_network, kl_divergence, play_rounds
from hedgerow.viz.claims import listing, outputs, rows
from hedgerow.viz.claims.study import listing_study, outputs_study, rows_study


def test_the_tables_kl_is_what_binomial_counts_give():
    truth, place = generate_network("chain", 4, 2, 0.8), 3
    count, cells = rows.TABLE_ROWS[place], np.indices([2] * 4).reshape(4, -1)
    chances, hits = np.exp(truth.log_prob_of_codes(cells)), np.arange(count + 1)[:, None]
    expected = binom.pmf(hits, count, chances) * rel_entr(chances, (hits + 1) / (count + 16))
    measured = [rows.table_kls(truth, seed)[place] for seed in range(100)]
    assert np.mean(measured) == pytest.approx(expected.sum(), rel=0.1)


def test_the_rows_needed_are_where_the_curve_last_crosses_the_target():
    counts = 4 ** np.arange(8)
    kls = pd.Series(300 * rows.TARGET / counts, counts)
    kls.iloc[0] = rows.TARGET / 2
    assert rows.rows_needed(kls) == 300


@pytest.mark.slow
@pytest.mark.parametrize("k", [2, 4])
def test_each_needs_about_its_free_numbers_over_twice_the_target(k):
    needed = rows_study(k, 0).needed.iloc[2:]
    n = needed.index.to_numpy()
    free = np.c_[k**n - 1, k - 1 + (n - 1) * k * (k - 1)]
    assert np.abs(np.log2(needed * 2 * rows.TARGET / free)).max(axis=None) < 1


@pytest.mark.slow
def test_the_outputs_kls_are_near_those_over_every_round():
    truth = generate_network("chain", 3, 2, 0.8)
    table = truth.sample(200, seed=0)
    run = play_rounds(table, rwm_eta=1.0, scored_rounds=0)
    improper = kl_divergence(truth, run.average(every=200 // outputs.AVERAGED)).value
    found = outputs.run_kls(truth, table)
    assert found[0] == pytest.approx(improper)
    assert found[0] == pytest.approx(kl_divergence(truth, run.average()).value, rel=0.1)
    for proper, each in zip(found[1:], [run, play_rounds(table, scored_rounds=0)], strict=True):
        trees = [
            tree for at in range(200) for tree in each.after(at, rwm=True).sample_networks(10, at)
        ]
        drawn = np.mean([kl_divergence(truth, tree).value for tree in trees])
        assert proper == pytest.approx(drawn, rel=0.05)


@pytest.mark.slow
def test_every_error_falls_and_the_improper_one_as_wilks_says():
    kls = outputs_study(6, 0).kls
    assert (kls.diff().iloc[1:] < 0).all(axis=None)
    assert (kls["improper"] < kls["proper"]).all()
    # The average of running means has twice the variance of the last: 11 free numbers over T.
    assert 0.5 < kls["improper"].iloc[-1] * kls.index[-1] / 11 < 2


@pytest.mark.parametrize("size", [3, 4, 6])
def test_listing_and_the_determinant_agree_with_networkx_and_the_learner(size):
    weights = listing.random_weights(size, seed=size)
    graph = nx.from_numpy_array(weights, create_using=nx.DiGraph)
    total = nx.number_of_spanning_trees(graph, root=size - 1, weight="weight")
    assert listing.by_listing(weights) == pytest.approx(total)
    assert listing.by_determinant(weights) == pytest.approx(total)
    space, rooted_first = Trees().over(range(size)), weights[::-1, ::-1]
    edges = rooted_first[space.families.parents[1:, 0], space.families.children[1:]]
    assert np.exp(space.log_partition(np.log([1, *edges]))) == pytest.approx(total)


def test_the_two_sums_on_the_page_are_equal():
    sums = listing_study(0).sums.dropna()
    assert sums["trees"].tolist() == [3, 16, 125, 1296, 16807, 262144]
    np.testing.assert_allclose(sums["sum by listing"], sums["sum by determinant"], rtol=1e-12)
