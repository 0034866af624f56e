import numpy as np
import pytest
from scipy import stats

from hedgerow.core import (
    InputError,
    Mixture,
    coin_truth,
    confidence_band,
    goodness_of_fit,
    learn_coins,
    posterior_bias,
    toss_coins,
    transport_distance,
)
from hedgerow.core.mixtures.coins.snapshots import check_snapshots

OFF_GRID = coin_truth([(0.21373, 1), (0.61803, 2)])
HILL = coin_truth(betas=[(2, 5, 1)])


def covers(band, truth):
    cdf = truth.cdf(band.biases)
    return (band.lower <= cdf + 1e-12).all() and (cdf <= band.upper + 1e-12).all()


@pytest.mark.slow
@pytest.mark.parametrize("truth", [OFF_GRID, coin_truth([(0, 1), (0.5, 1), (1, 1)]), HILL])
@pytest.mark.parametrize(
    ("tosses", "coins"), [(1, 20), (5, 1000), (12, 10**9), (300, 1), (300, 500)]
)
def test_the_band_holds_the_truth_and_bounds_the_distance(truth, tosses, coins):
    fit = learn_coins(*toss_coins(truth, tosses, coins), "npmle")
    band = confidence_band(fit)
    assert band.plausible
    assert covers(band, truth)
    assert transport_distance(fit, truth) <= band.distance_bound(fit)


def test_with_one_toss_the_band_is_markovs_inequality():
    band = confidence_band(learn_coins([0, 1], 1, [7e11, 3e11], "plugin"))
    inside = band.biases[1:-1]
    assert band.upper[1:-1] == pytest.approx(np.minimum(0.7 / (1 - inside), 1), abs=2e-3)
    assert band.lower[1:-1] == pytest.approx(np.maximum(1 - 0.3 / inside, 0), abs=2e-3)


def test_the_band_closes_on_spikes():
    fit = learn_coins(*toss_coins(OFF_GRID, 12, 10**9), "spikes", k=2)
    assert confidence_band(fit).distance_bound(fit) < 0.04


@pytest.mark.slow
@pytest.mark.parametrize("linked", [False, True])
def test_the_band_holds_with_unequal_tosses_even_if_they_depend_on_the_bias(linked):
    rng = np.random.default_rng(0)
    biases = rng.beta(2, 5, 5000)
    tosses = np.where(biases > 0.3, 30, 4) if linked else rng.integers(1, 40, 5000)
    fit = learn_coins(rng.binomial(tosses, biases), tosses, method="npmle")
    band = confidence_band(fit)
    assert covers(band, HILL)
    assert band.distance_bound(fit) < 0.3


def test_results_too_alike_for_any_coins_are_flagged():
    fit = learn_coins([5], 10, [1000])
    assert not confidence_band(fit).plausible
    assert goodness_of_fit(fit).p_value < 1e-9


def test_thinning_is_hypergeometric():
    expected = 2 * stats.hypergeom.pmf(range(5), 9, 3, 4) + stats.hypergeom.pmf(range(5), 5, 5, 4)
    assert check_snapshots([3, 5], [9, 5], [2, 1]).thinned(4) == pytest.approx(expected)


def test_goodness_of_fit_is_pearsons_test():
    counts = [30, 70, 60, 40]
    fit = learn_coins(range(4), 3, counts, "spikes", k=1)
    expected = 200 * stats.binom.pmf(range(4), 3, 310 / 600)
    result = goodness_of_fit(fit)
    assert result.table["expected"].tolist() == pytest.approx(expected)
    assert (result.chi_square, result.p_value) == pytest.approx(stats.chisquare(counts, expected))


def test_a_beta_prior_gives_a_beta_posterior():
    heads, tosses = np.array([3, 0, 3, 900, 0]), np.array([10, 4, 10, 1000, 0])
    found, exact = posterior_bias(HILL, heads, tosses), stats.beta(2 + heads, 5 + tosses - heads)
    assert found["mean"].tolist() == pytest.approx(exact.mean(), abs=1e-5)
    assert found["low"].tolist() == pytest.approx(exact.ppf(0.025), abs=5e-4)
    assert found["high"].tolist() == pytest.approx(exact.ppf(0.975), abs=5e-4)


def test_a_coin_that_the_prior_rules_out_still_gets_a_bias():
    assert posterior_bias(Mixture([1.0], [1]), [2], 5)["mean"].tolist() == [1.0]


@pytest.mark.parametrize("diagnose", [confidence_band, goodness_of_fit])
def test_a_mixture_with_no_data_is_refused(diagnose):
    with pytest.raises(InputError, match="the fit that learn_coins returns"):
        diagnose(Mixture([0.5], [1]))
