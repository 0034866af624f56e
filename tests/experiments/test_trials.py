from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from hedgerow import core
from hedgerow.core import example_path, read_coins, read_table, sweep_means, sweep_slope

sweep = partial(core.sweep, workers=1)


def test_kl_on_trees_follows_the_parameters_over_the_rows():
    vary = {"rounds": [500, 2000, 8000], "variables": [4, 12]}
    results = sweep("trees", vary, seeds=range(20, 28), states=3, strength=0.8)
    assert sweep_slope(results, "rounds", "kl").value == pytest.approx(-1, abs=0.1)
    assert sweep_slope(results, "variables", "kl").value == pytest.approx(1.1, abs=0.2)
    free = 2 + 6 * (results["variables"] - 1)
    np.testing.assert_allclose(results["asymptote"], free / (2 * results["rounds"]))
    assert (results["kl"] / results["asymptote"]).mean() == pytest.approx(1, abs=0.15)


def test_each_forecaster_keeps_its_own_bound():
    vary = {"rounds": [100, 3000], "stream": ["iid", "switching", "adversary"]}
    results = sweep("experts", vary, seeds=2, steps=10)
    assert (results["ewa_regret"] <= np.log(9) + 1e-9).all()
    bound = np.log(9) * np.sqrt(results["rounds"] * np.log(9) / 2)
    np.testing.assert_allclose(results["rwm_bound"], bound)
    assert (results["rwm_regret"] <= bound).all()


def test_a_low_rate_beats_chow_liu_on_real_rows_that_neither_has_seen():
    votes = read_table(example_path("house_votes_1984"))
    results = sweep("trees", {"eta": [0.1, 1.0]}, seeds=range(10, 15), data=votes)
    gains = sweep_means(results, "gain")
    assert gains["low"][0] > max(gains["mean"][1], 0)
    train, test = core.split_rows(votes, seed=10)
    assert results["chow_liu"][0] == pytest.approx(-core.chow_liu(train).log_prob(test).mean())


def test_a_state_seen_only_in_held_out_rows_is_no_failure():
    table = pd.DataFrame({"a": ["x", "y"] * 10 + ["rare"], "b": [0, 1, 1] * 7})
    results = sweep("trees", {"rounds": [2, 17]}, seeds=10, data=table)
    assert np.isfinite(results["loss"]).all()


@pytest.mark.parametrize(("trial", "more"), [("dags", {}), ("chordal", {"skeleton": "proposed"})])
def test_two_parents_are_needed_where_the_truth_has_two(trial, more):
    results = sweep(
        trial, {"max_parents": [1, 2]}, seeds=2, shape="k-tree", variables=5, rounds=5000, **more
    )
    one, two = sweep_means(results, "kl")["mean"]
    assert two < one / 5


def test_the_plug_in_is_off_by_a_binomials_mean_deviation():
    truth = core.Mixture([0.3], [1])
    results = sweep("coins", {"tosses": [4, 64]}, truth=truth, coins=10**9, method="plugin")
    for row in results.itertuples():
        heads = np.arange(row.tosses + 1)
        expected = stats.binom.pmf(heads, row.tosses, 0.3) @ abs(heads / row.tosses - 0.3)
        assert row.tran == pytest.approx(expected, rel=1e-3)


def test_held_out_coins_prefer_two_spikes_to_one():
    saxony = read_coins(example_path("saxony12"))
    results = sweep("coins", {"k": [1, 2]}, seeds=10, data=saxony, method="spikes")
    one, two = sweep_means(results, "loss")["mean"]
    assert two < one
    assert two == pytest.approx(12492.406 / 6115, abs=0.02)


def test_tran_of_topics_falls_as_the_root_of_the_documents():
    results = sweep("topics", {"documents": [1000, 16_000]}, seeds=3, letters=30)
    assert sweep_slope(results, "documents", "tran").value == pytest.approx(-0.5, abs=0.12)


def test_held_out_documents_prefer_the_true_number_of_topics():
    counts = core.sample_documents(core.random_topics(3, 30), 2000, 20).toarray()
    rare = np.eye(2000, 40, dtype=int)  # letters that the training documents may lack
    results = sweep("topics", {"k": [1, 2, 3]}, seeds=2, data=np.hstack([counts, rare]))
    one, two, three = sweep_means(results, "loss")["mean"]
    assert three < two < one < np.log(30)


def test_longer_documents_show_a_shape_better():
    results = sweep("slice", {"length": [3, 60]}, seeds=1, documents=2000, letters=20)
    assert results["tran"][1] < results["tran"][0]
