import itertools

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chisquare

from hedgerow.core import (
    BayesNet,
    InputError,
    generate_groups,
    generate_network,
    learn_network,
)
from hedgerow.core.networks.blend import Blend
from hedgerow.core.networks.folds import stacking_weights
from hedgerow.core.networks.network_average import NetworkAverage

NETWORKS = [generate_network(shape, 4, seed=1) for shape in ("chain", "not a tree")]
WEIGHTS = pd.DataFrame({"weight": [0.7, 0.3]}, ["DAGs", "forests"])
BLEND = Blend(NETWORKS[0].schema, ("forests", "DAGs"), tuple(NETWORKS), WEIGHTS)
SAME = NetworkAverage.of(NETWORKS, [0.3, 0.7])


def test_stacking_finds_the_weights_that_made_the_rows():
    codes = SAME.sample_codes(200_000, 0)
    scores = np.array([network.log_prob_of_codes(codes) for network in NETWORKS])
    assert stacking_weights(scores) == pytest.approx([0.3, 0.7], abs=0.03)


def test_a_blend_answers_as_the_average_of_its_models_does():
    rows = SAME.sample(30).mask(np.random.default_rng(0).random((30, 4)) < 0.3)
    assert BLEND.log_prob(rows) == pytest.approx(SAME.log_prob(rows))
    pd.testing.assert_frame_equal(BLEND.predict_proba(rows, "B"), SAME.predict_proba(rows, "B"))
    assert BLEND.query("A", {"D": 1}).attrs["error"] == 0
    assert (BLEND.arrows().present == NETWORKS[1].arrows().present).all()
    assert repr(BLEND) == "Blend(4 columns: DAGs 70%, forests 30%)"


@pytest.mark.parametrize("given", [{}, {"A": 1}])
def test_a_blend_draws_rows_by_their_probability(given):
    rows = pd.DataFrame(itertools.product([0, 1], repeat=4), columns=[*"ABCD"])
    rows = rows[rows["A"] >= given.get("A", 0)]
    chances = np.exp(SAME.log_prob(rows))
    seen = BLEND.sample(20_000, given=given).astype(int).value_counts().sort_index()
    assert chisquare(seen, chances / chances.sum() * 20_000).pvalue > 0.001


@pytest.mark.slow
def test_auto_takes_groups_where_there_are_groups_and_reports_as_it_goes():
    truth, done = generate_groups(k=3, variables=10, seed=2), []
    model = learn_network(truth.sample(2600), "auto", progress=lambda share, _: done.append(share))
    assert model.comparison.index[0] == "groups"
    assert model.comparison["weight"].sum() == pytest.approx(1)
    assert model.comparison["note"]["forests"] == "Dropped after its trial."
    assert model.k == 3
    assert model.memberships(truth.sample(5)).shape == (5, 3)
    assert np.diff(done).min() > -1e-9
    assert (done[0], done[-1]) == (0, 1)


@pytest.mark.slow
def test_auto_fits_as_well_as_dags_where_columns_have_two_parents():
    noisy_xor = [[[0.95, 0.05], [0.05, 0.95]], [[0.05, 0.95], [0.95, 0.05]]]
    names = "abcde"
    parents = {names[v]: names[v - 2 : v] for v in range(2, 5)}
    tables = {name: noisy_xor if name in parents else [0.5, 0.5] for name in names}
    truth = BayesNet.from_tables(dict.fromkeys(names, (0, 1)), parents, tables)
    model, fresh = learn_network(truth.sample(4000), "auto"), truth.sample(2000, 1)
    assert model.comparison["behind_best"]["DAGs"] < 0.01
    assert model.comparison["weight"]["forests"] == 0
    assert (truth.log_prob(fresh) - model.log_prob(fresh)).mean() < 0.02


@pytest.mark.slow
def test_interim_models_improve_are_usable_and_leave_the_result_alone():
    truth, early = generate_groups(k=4, variables=10, seed=2), []
    table, fresh = truth.sample(2600), truth.sample(2000, 1)
    model = learn_network(table, "auto", interim=early.append)
    first, *_, last = (each.log_prob(fresh).mean() for each in early)
    assert first < last == pytest.approx(model.log_prob(fresh).mean(), abs=0.15)
    assert early[0].memberships(fresh).shape == (2000, 2)
    assert early[-1].query("A").sum() == pytest.approx(1)
    assert (model.log_prob(fresh) == learn_network(table, "auto").log_prob(fresh)).all()


def test_a_blend_without_groups_says_where_to_get_them():
    with pytest.raises(InputError, match=r"learn_network\(table, Groups\(\)\)"):
        BLEND.memberships(SAME.sample(2))
