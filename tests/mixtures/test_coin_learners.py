import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, stats
from scipy.cluster.hierarchy import fcluster, ward

from hedgerow.core import (
    InputError,
    Mixture,
    coin_truth,
    example_path,
    frequencies,
    learn_coins,
    read_coins,
    toss_coins,
    transport_distance,
)
from hedgerow.core.mixtures.coins.learn import METHODS
from hedgerow.core.mixtures.coins.spikes import cluster

THREE = coin_truth([(0.15, 0.3), (0.5, 0.45), (0.85, 0.25)])
HILL = coin_truth(betas=[(2, 5, 1)])
X = (np.arange(1000) + 0.5) / 1000


def unequal(truth, coins, most, seed=0):
    rng = np.random.default_rng(seed)
    tosses = rng.integers(1, most + 1, coins)
    return rng.binomial(tosses, rng.choice(truth.points, coins, p=truth.weights)), tosses


def example(name):
    table = read_coins(example_path(name))
    return table["heads"], table["tosses"], table["count"]


@pytest.mark.parametrize(("a", "b"), [(1, 1), (2, 5), (0.5, 0.5)])
def test_a_beta_truth_has_beta_binomial_frequencies(a, b):
    found = frequencies(coin_truth(betas=[(a, b, 1)]), 12)
    assert found == pytest.approx(stats.betabinom.pmf(range(13), 12, a, b), abs=1e-6)


def test_snapshots_follow_the_frequencies():
    heads, tosses, counts = toss_coins(coin_truth(betas=[(2, 5, 1)]), 8, 100_000, seed=1)
    assert stats.chisquare(counts, 100_000 * stats.betabinom.pmf(heads, tosses, 2, 5)).pvalue > 0.01


@pytest.mark.parametrize("k", range(1, 6))
def test_spikes_recovers_k_coins_from_exact_frequencies(k):
    rng = np.random.default_rng(k)
    for trial in range(15):
        points = np.sort(rng.choice(np.linspace(0, 1, 13), k, replace=False))
        points = (points + (trial % 2) * rng.uniform(-0.01, 0.01, k)).clip(0, 1)
        truth = Mixture(points, rng.uniform(0.2, 1, k))
        fit = learn_coins(range(2 * k), 2 * k - 1, frequencies(truth, 2 * k - 1), "spikes", k)
        assert fit.points == pytest.approx(truth.points, abs=1e-6)
        assert fit.weights == pytest.approx(truth.weights, abs=1e-6)


def test_the_best_two_coins_for_saxony():
    fit = learn_coins(*example("saxony12"), method="spikes", k=2)
    assert fit.points == pytest.approx([0.4814, 0.6164], abs=1e-4)
    assert fit.log_likelihood == pytest.approx(-12492.406, abs=1e-3)


@pytest.mark.parametrize(("name", "best"), [("saxony12", -12490.76979), ("weldon", -50231.98435)])
def test_npmle_reaches_the_largest_likelihood(name, best):
    fit = learn_coins(*example(name), method="npmle")
    assert fit.log_likelihood == pytest.approx(best, abs=1e-4)
    assert fit.gap < 1e-3


@pytest.mark.parametrize("most", [3, 40, 2000])
def test_the_certificate_bounds_the_slope_everywhere(most):
    heads, tosses = unequal(HILL, 300, most)
    fit = learn_coins(heads, tosses, method="npmle")
    fitted = stats.binom.pmf(heads[:, None], tosses[:, None], fit.points) @ fit.weights
    slopes = (1 / fitted) @ stats.binom.pmf(
        heads[:, None], tosses[:, None], np.linspace(0, 1, 5001)
    )
    assert fit.log_likelihood == pytest.approx(np.log(fitted).sum())
    assert slopes.max() - 300 <= fit.gap + 1e-7 < 1e-3


def test_moments_is_as_near_in_l1_as_a_plain_linear_program():
    heads, tosses, counts = toss_coins(THREE, 12, 200, seed=3)
    basis, unit = stats.binom.pmf(heads[:, None], tosses, np.linspace(0, 1, 400)), np.eye(13)
    rows = np.block([[basis, unit, -unit], [np.ones(400), np.zeros(26)]])
    best = optimize.linprog(1 - rows[-1], A_eq=rows, b_eq=[*counts / 200, 1]).fun
    fit = learn_coins(heads, tosses, counts, "moments")
    assert np.abs(frequencies(fit, 12) - counts / 200).sum() == pytest.approx(best, abs=2e-4)


@pytest.mark.parametrize("tosses", [24, 32, 64, 300])
@pytest.mark.parametrize("coins", [10**9, 10**12])
def test_moments_matches_nearly_exact_frequencies(tosses, coins):
    truth = coin_truth(betas=[(2, 8, 1), (8, 2, 1)])
    heads, _, counts = toss_coins(truth, tosses, coins)
    fit = learn_coins(heads, tosses, counts, "moments")
    gaps = [np.abs(frequencies(each, tosses) - counts / coins).sum() for each in (fit, truth)]
    assert gaps[0] <= 1.5 * gaps[1]


@pytest.mark.parametrize("method", ["auto", "plugin", "moments", "spikes", "npmle"])
def test_two_coins_of_many_tosses_are_both_found(method):
    fit = learn_coins([3000, 7000], 10_000, method=method, k=2)
    assert transport_distance(fit, Mixture([0.3, 0.7], [1, 1])) < 0.02


def test_plugin_is_the_distribution_of_rates():
    fit = learn_coins([1, 2, 0, 5], [2, 4, 3, 5], [1, 2, 1, 0], "plugin")
    assert (fit.points.tolist(), fit.weights.tolist()) == ([0, 0.5], [0.25, 0.75])


def test_auto_beats_the_npmle_and_the_plugin():
    truths = [THREE, HILL, Mixture(X, np.abs(X - 0.4)), Mixture(X, np.exp(-8 * np.abs(X - 0.6)))]
    errors = []
    for truth in truths:
        for tosses, coins in (10, 1000), (10, 10**5), (30, 10**5):
            sample = toss_coins(truth, tosses, coins)
            fits = (learn_coins(*sample, method) for method in ("auto", "npmle", "plugin"))
            errors.append([transport_distance(truth, fit) for fit in fits])
    auto, npmle, plugin = stats.gmean(errors)
    assert auto < min(npmle, plugin) / 3


@pytest.mark.parametrize(
    ("truth", "tosses", "coins", "error"),
    [
        (THREE, 10, 10**9, 5e-4),
        (Mixture(X, 1.2 + np.sign(np.sin(9 * X))), 30, 10**9, 3e-3),
        (coin_truth([(bias, 1) for bias in np.linspace(0.05, 0.95, 14)]), 10_000, 10**5, 2e-3),
        (coin_truth(betas=[(2, 900, 1)]), 5000, 10**4, 1e-4),
    ],
)
def test_auto_keeps_improving_at_the_extremes(truth, tosses, coins, error):
    assert transport_distance(truth, learn_coins(*toss_coins(truth, tosses, coins))) < error


def test_auto_takes_bare_frequencies_as_exact():
    assert transport_distance(THREE, learn_coins(range(11), 10, frequencies(THREE, 10))) < 1e-3


@pytest.mark.slow
@pytest.mark.parametrize("method", METHODS)
class TestEveryMethod:
    @pytest.mark.parametrize(
        ("heads", "tosses", "counts", "points", "weights"),
        [
            ([7], 7, [100], [1], [1]),
            ([0, 0], [4, 9], None, [0], [1]),
            (1, 1, None, [1], [1]),
            ([0, 20], 20, [3000, 1000], [0, 1], [3, 1]),
            ([3000], 10_000, None, [0.3], [1]),
            ([0, 10_000], 10_000, [500, 500], [0, 1], [1, 1]),
        ],
    )
    def test_plain_cases(self, method, heads, tosses, counts, points, weights):
        fit = learn_coins(heads, tosses, counts, method, k=2)
        assert transport_distance(fit, Mixture(points, weights)) < 2e-3

    def test_one_toss_gives_the_mean(self, method):
        fit = learn_coins([0, 1], 1, [7000, 3000], method, k=2)
        assert fit.weights @ fit.points == pytest.approx(0.3, abs=0.005)

    def test_ten_thousand_tosses(self, method):
        fit = learn_coins(*toss_coins(THREE, 10_000, 10_000), method, k=3)
        assert transport_distance(fit, THREE) < 0.01

    def test_unequal_tosses(self, method):
        fit = learn_coins(*unequal(THREE, 4000, 200), method=method, k=3)
        assert transport_distance(fit, THREE) < 0.05

    @given(
        st.lists(
            st.tuples(st.integers(0, 40), st.integers(0, 40), st.floats(1e-9, 1e9)),
            min_size=1,
            max_size=8,
        )
    )
    def test_any_rows_give_a_mixture_no_likelier_than_the_npmle(self, method, rows):
        heads, tails, counts = np.transpose([*rows, (1, 0, 1)])
        fit = learn_coins(heads, heads + tails, counts, method, k=3)
        best = learn_coins(heads, heads + tails, counts, "npmle")
        assert 0 <= fit.points[0] <= fit.points[-1] <= 1
        assert method != "spikes" or len(fit.points) <= 3
        assert fit.log_likelihood <= best.log_likelihood + best.gap + 1e-12 * counts.sum()
        assert best.gap < 1e-4 + 1e-9 * counts.sum()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1, 6], 5), "Row 2 has 6 heads in 5 tosses"),
        (([1, -1], 5), "Row 2 has heads -1"),
        (([1, 1.5], 5), "Row 2 has 1.5 heads"),
        (([1, 1], [5, 4.5]), "Row 2 .* 4.5 tosses"),
        (([1, np.nan], 5), "Row 2 has heads nan"),
        (([1, 2], 5, [1, -2]), "Row 2 has counts -2"),
        (([1, 2], 5, [0, 0]), "Rows 1 to 2"),
        (([1, 2], [5, 5, 5]), "tosses have shape"),
        (([], 5), "heads have shape"),
        ((["H"], 5), "must be numbers"),
        (([1], 10**10), "limit is 1,000,000,000"),
        (([1], 5, None, "best"), "method must be one of 'auto', .* not 'best'"),
        (([1], 5, None, "spikes"), "k, the number of coins"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        learn_coins(*arguments)


@pytest.mark.parametrize("k", [1, 2, 5, 40])
def test_clusters_are_wards(k):
    points = np.sort(np.random.default_rng(k).random(40))
    labels = fcluster(ward(points[:, None]), k, "maxclust")
    means = pd.Series(points).groupby(labels).mean()
    assert cluster(Mixture(points, np.ones(40)), k).points == pytest.approx(np.sort(means))
