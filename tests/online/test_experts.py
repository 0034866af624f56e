import math
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare, entropy

from hedgerow.core import (
    InputError,
    adversarial_stream,
    clipped_grid,
    column_stream,
    iid_stream,
    play_experts,
    regret_lemma,
    switching_stream,
)
from hedgerow.core.online.bounds import ewa_regret_bound, rwm_rate, rwm_regret_bound

seeds = st.integers(0, 2**32)
COINS = clipped_grid(2, 10)


@pytest.mark.parametrize(("states", "steps", "floor"), [(1, 4, 1), (2, 7, 0), (3, 9, 2), (4, 4, 1)])
def test_grid_lists_every_clipped_distribution_once(states, steps, floor):
    expected = [j for j in product(range(floor, steps + 1), repeat=states) if sum(j) == steps]
    assert sorted(map(tuple, np.rint(clipped_grid(states, steps, floor) * steps))) == expected


@pytest.mark.slow
@given(seeds, st.floats(0.01, 3), st.floats(0.01, 3))
def test_run_matches_the_slides_pseudocode(seed, eta, rwm_eta):
    rng = np.random.default_rng(seed)
    experts, truth = rng.dirichlet(np.ones(3), 6), rng.dirichlet(np.ones(3))
    stream = iid_stream(truth, 25, seed)
    run = play_experts(experts, stream, eta, rwm_eta)
    totals = np.zeros(6)
    for t, outcome in enumerate(stream.outcomes):
        ewa, rwm = (
            np.exp(-rate * totals) / np.exp(-rate * totals).sum() for rate in (eta, rwm_eta)
        )
        losses = -np.log(experts[:, outcome])
        np.testing.assert_allclose(run.weights(t)[0], ewa)
        np.testing.assert_allclose(run.predictions[t], ewa @ experts)
        assert run.ewa_loss[t] == pytest.approx(-np.log(ewa @ experts[:, outcome]))
        assert run.rwm_loss[t] == pytest.approx(rwm @ losses)
        assert run.pick_loss[t] == pytest.approx(losses[run.picks[t]])
        assert run.leader_loss[t] == pytest.approx(losses[totals.argmin()])
        assert run.ewa_kl[t] == pytest.approx(entropy(truth, ewa @ experts))
        assert run.rwm_kl[t] == pytest.approx(rwm @ entropy(truth, experts, axis=1))
        totals += losses
        assert run.best_total[t] == pytest.approx(totals.min())


def test_a_fine_grid_is_laplaces_rule():
    run = play_experts(clipped_grid(2, 20_000), iid_stream([0.3, 0.7], 40))
    laplace = (run.counts[:, 1] + 1) / (np.arange(41) + 2)
    np.testing.assert_allclose(run.predictions[:, 1], laplace, atol=1e-4)


@given(seeds, st.floats(0.01, 1), st.none() | st.floats(0.001, 10), st.booleans())
def test_regret_stays_under_its_bounds(seed, eta, rwm_eta, hostile):
    rng = np.random.default_rng(seed)
    experts = rng.dirichlet(np.ones(3) / 2, rng.integers(1, 9))
    truths = rng.dirichlet(np.ones(3) / 4, 3)
    stream = adversarial_stream(experts, 90) if hostile else switching_stream(truths, 90, seed)
    run = play_experts(experts, stream, eta, rwm_eta)
    assert run.ewa_regret.max() <= run.ewa_bound + 1e-9
    assert (run.rwm_regret <= run.rwm_bound + 1e-9).all()


def test_the_theorys_rate_includes_the_range():
    run = play_experts(COINS, iid_stream([0.5, 0.5], 300))
    assert run.loss_range == pytest.approx(math.log(9))
    assert run.rwm_bound[-1] == pytest.approx(math.log(9) * math.sqrt(300 * math.log(9) / 2))


def test_bounds_in_degenerate_cases():
    assert ewa_regret_bound(0, 5) == 0
    assert rwm_rate(0, 10, 1) == rwm_rate(1, 10, 0) == rwm_rate(1, 10, math.inf) == 1
    assert rwm_regret_bound(0, [1, 2], 1, 3).tolist() == [0, 0]
    assert rwm_regret_bound(2, [1, 2], 1, 0).tolist() == [0, 0]
    assert rwm_regret_bound(2, [0, 2], 1, math.inf).tolist() == [math.inf] * 2


@pytest.mark.slow
def test_rwm_draws_by_weight_and_independently_of_the_stream():
    runs = [play_experts(COINS, iid_stream([0.5, 0.5], 1, s), 1, 1.5, s) for s in range(1500)]
    heads = [run for run in runs if run.stream.outcomes[0] == 1]
    for played in 0, 1:
        seen = np.bincount([run.picks[played] for run in heads], minlength=9)
        assert chisquare(seen, heads[0].weights(played, 1.5)[0] * len(heads)).pvalue > 0.001


@pytest.mark.parametrize(("states", "steps"), [(2, 5), (2, 10), (2, 21), (3, 12)])
def test_the_adversary_gives_the_leader_linear_regret(states, steps):
    experts = clipped_grid(states, steps)
    run = play_experts(experts, adversarial_stream(experts, 2000))
    assert run.leader_regret[-1] > 1.8 * run.leader_regret[999]
    assert run.leader_regret[-1] > 0.9 * 2000 / steps


def test_without_clipping_only_ewa_keeps_a_finite_loss():
    run = play_experts(clipped_grid(2, 2, floor=0), [1, 1, 0, 1])
    assert run.rwm_loss[[0, 2]].tolist() == [math.inf] * 2
    assert run.rwm_loss[[1, 3]] == pytest.approx([math.log(2) / 3, math.log(2)])
    assert run.ewa_loss.sum() == pytest.approx(-math.log(0.5**4 / 3))
    assert run.leader_loss[2] == run.rwm_bound[0] == math.inf
    assert run.weights(4).tolist() == [[0, 1, 0]]


def test_a_surprise_after_a_long_run_costs_a_finite_loss():
    run = play_experts([[0, 1], [0.5, 0.5]], [1] * 5000 + [0])
    assert run.ewa_loss[-1] == pytest.approx(5001 * math.log(2))
    assert run.ewa_regret[-1] == pytest.approx(math.log(2))
    assert run.rwm_loss[-1] == math.inf


def test_a_huge_rate_follows_the_leader():
    run = play_experts(COINS, [1] * 50, eta=1e308)
    np.testing.assert_allclose(run.predictions[1:, 1], 0.9)
    assert run.ewa_bound == math.inf


def test_streams_have_their_frequencies():
    truths = np.array([[0.2, 0.3, 0.5], [0.7, 0.2, 0.1]])
    halves = switching_stream(truths, 20_000, seed=3).outcomes.reshape(2, -1)
    for half, truth in zip(halves, truths, strict=True):
        assert chisquare(np.bincount(half), truth * 10_000).pvalue > 0.001
    short, long = (iid_stream(truths[0], horizon, seed=4).outcomes for horizon in (50, 90))
    assert short.tolist() == long[:50].tolist()


def test_a_column_keeps_its_order_and_single_state():
    stream = column_stream(pd.Series(["yes", None, "no", " YES", "yes"], name="vote"))
    assert [stream.states[x] for x in stream.outcomes] == ["yes", "no", "yes", "yes"]
    run = play_experts(clipped_grid(1, 10), column_stream(["same"] * 4))
    assert run.ewa_loss.tolist() == run.rwm_regret.tolist() == [0] * 4


@pytest.mark.slow
@pytest.mark.parametrize("algorithm", ["ewa", "rwm"])
def test_lemma_matches_the_expectation_over_all_streams(algorithm):
    truth, horizon = np.array([0.27, 0.73]), 6
    best_kl = entropy(truth, COINS, axis=1).min()
    expected = np.zeros(2)
    for outcomes in product([0, 1], repeat=horizon):
        run = play_experts(COINS, outcomes)
        kl = [
            entropy(truth, run.predictions[t])
            if algorithm == "ewa"
            else run.weights(t, run.rwm_eta)[0] @ entropy(truth, COINS, axis=1)
            for t in range(horizon)
        ]
        regret = getattr(run, f"{algorithm}_regret")[-1]
        expected += truth[list(outcomes)].prod() * np.r_[np.mean(kl), regret / horizon + best_kl]
    lemma = regret_lemma(COINS, truth, horizon, runs=40_000, algorithm=algorithm)
    assert expected[0] < expected[1]
    assert [lemma.kl[:, -1].mean(), lemma.bound[:, -1].mean()] == pytest.approx(expected, rel=0.01)


def test_lemma_holds_on_average_though_single_runs_cross():
    lemma = regret_lemma(clipped_grid(3, 15), [0.2, 0.3, 0.5], 100)
    assert (lemma.slack > 3 * lemma.slack_error).all()
    assert 0.1 < lemma.crossed[-1] < 0.5


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: clipped_grid(3, 5, 2), "Clip less"),
        (lambda: clipped_grid(30, 500), "fewer steps"),
        (lambda: play_experts([[0.5, 0.5], [0.5, 0.6]], [0]), "Row 2 of the experts"),
        (lambda: play_experts([[1.5, -0.5]], [0]), "Row 1 of the experts"),
        (lambda: play_experts(COINS, [0, 2]), "Outcome 2 is 2"),
        (lambda: play_experts(COINS, [0, 0.5]), "Outcome 2 is 0.5"),
        (lambda: play_experts(COINS, []), "at least one"),
        (lambda: play_experts(COINS, ["H"]), "column_stream"),
        (lambda: play_experts(COINS, [0], eta=0), "eta"),
        (lambda: play_experts(COINS, column_stream(list("abca"))), "3 states"),
        (lambda: play_experts(np.eye(2), [0, 1]), "Clip the experts"),
        (lambda: play_experts(clipped_grid(2, 10**5), np.zeros(10**5)), "fewer experts"),
        (lambda: iid_stream([0.3, 0.3], 5), "sum 1"),
        (lambda: iid_stream([0.5, 0.5], 10**12), "horizon"),
        (lambda: regret_lemma(COINS, [0.2, 0.3, 0.5], 5), "3 states"),
        (lambda: regret_lemma(clipped_grid(2, 4, 0), [0.5, 0.5], 5, algorithm="rwm"), "Clip"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()
