import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit

from benchmarks import rates
from benchmarks.rates import Case
from hedgerow.core import (
    InputError,
    Mixture,
    confidence_band,
    credible_band,
    goodness_of_fit,
    learn_coins,
    posterior_bias,
    transport_distance,
)
from hedgerow.core.mixtures.coins import sampler
from hedgerow.core.mixtures.coins.grid import pool
from hedgerow.core.mixtures.coins.learn import METHODS
from hedgerow.core.mixtures.coins.snapshots import check_snapshots


@pytest.fixture(scope="module")
def known():
    """So many coins that the mixture is as good as known to be Beta(2, 5)."""
    return learn_coins(range(31), 30, 10**5 * stats.betabinom.pmf(range(31), 30, 2, 5))


@pytest.mark.slow
@pytest.mark.parametrize(
    "case",
    [case._replace(runs=8 if case.coins < 50 else 3) for case in rates.COVERAGE[:6]],
    ids=lambda case: f"{case.name} {case.size}",
)
def test_intervals_cover_and_are_no_wider_than_a_hierarchical_models(case):
    found = rates.intervals(case)
    assert found["covered"] >= 0.9
    assert found["ratio"] <= 1.25


@pytest.mark.slow
def test_two_coins_get_half_the_width():
    found = rates.intervals(rates.TWO_COINS._replace(runs=2))
    assert found["covered"] >= 0.9
    assert found["ratio"] < 0.5


@pytest.mark.slow
def test_the_credible_band_holds_a_hill_and_is_narrower_than_the_guaranteed_one():
    case = Case("", rates.beta(3, 6), 500, 15, runs=5)
    assert rates.intervals(case)["band"] >= 0.85
    fit = learn_coins(*case.draw(0)[:2])
    credible, (lower, upper) = credible_band(fit), confidence_band(fit).at(np.array([0.3]))
    width = np.interp(0.3, credible.biases, credible.upper - credible.lower)
    assert width < (upper - lower)[0] / 2


def test_with_one_beta_the_sampler_draws_the_exact_posterior(monkeypatch):
    monkeypatch.setattr(sampler, "MOST_PARTS", 1)
    heads, tosses = np.array([2, 3, 5, 6, 6, 9, 11, 14]), 20
    pooled = pool(check_snapshots(heads, tosses, None))
    masses, biases = sampler.sample_masses(pooled, np.random.default_rng(0)), pooled.grid.biases
    drawn = masses[:, 0] @ biases**2 - (masses[:, 0] @ biases) ** 2

    mean, spread = np.meshgrid(expit(np.linspace(-2.5, 2, 80)), np.linspace(0.01, 4, 200))
    a, b = 1 / (spread**2 * (1 - mean)), 1 / (spread**2 * mean)
    prior = spread * stats.betaprime.pdf((spread / 0.5) ** 2, 0.75, 0.5)
    posterior = prior * stats.betabinom.pmf(heads[:, None, None], tosses, a, b).prod(axis=0)
    assert drawn.mean() == pytest.approx(np.average(stats.beta.var(a, b), weights=posterior), 0.1)


def test_a_well_known_beta_gives_beta_posteriors_at_any_size(known):
    heads, tosses = np.array([3, 0, 0, 300, 4e8]), np.array([10, 4, 0, 1000, 1e9])
    found = posterior_bias(known, heads, tosses, level=0.8, above=0.3)
    exact = stats.beta(2 + heads, 5 + tosses - heads)
    for name, value in ("mean", exact.mean()), ("low", exact.ppf(0.1)), ("high", exact.ppf(0.9)):
        assert (found[name] - value).abs().lt(0.03 * exact.std()).all()
    assert found.p_above.tolist() == pytest.approx(exact.sf(0.3), abs=0.01)
    drawn = exact.rvs((100_000, 5), random_state=0)
    assert found["rank"].tolist() == pytest.approx(stats.rankdata(-drawn, axis=1).mean(0), abs=0.05)


def test_log_prob_is_the_beta_binomials_and_sums_to_one(known):
    found = known.log_prob(range(51), 50)
    assert np.exp(found).sum() == pytest.approx(1, abs=2e-3)
    # Two standard errors of a frequency among that many coins.
    assert np.exp(found) == pytest.approx(stats.betabinom.pmf(range(51), 50, 2, 5), abs=0.0014)
    huge = stats.beta.logpdf(0.3, 2, 5) - np.log(10**9)
    assert known.log_prob(3 * 10**8, 10**9) == pytest.approx([huge], abs=0.03)


@pytest.mark.slow
def test_held_out_coins_are_at_least_as_likely_as_under_a_beta_binomial():
    hill = rates.held_out_gains(*Case("", rates.beta(3, 6), 400, 15).draw(0)[:2], folds=2)
    assert hill.mean() > -2 * stats.sem(hill)
    assert rates.held_out_gains(*rates.TWO_COINS.draw(0)[:2], folds=2).mean() > 0.1


def test_little_evidence_leaves_room_for_doubt():
    found = posterior_bias(learn_coins([0, 0, 0], 3), [0, 0, 0], 3)
    assert (found.high > 0.2).all()
    assert (found.low < 0.01).all()


def test_the_rows_keep_their_order_and_index_whatever_the_method():
    heads = pd.Series([9, 2, 9, 5], index=["Ann", "Bo", "Cy", "Bo"])
    found, other = (
        posterior_bias(learn_coins(heads, 10, method=method), heads, 10, above=0.5)
        for method in ("npmle", "plugin")
    )
    assert list(found) == ["heads", "tosses", "mean", "low", "high", "p_above", "rank"]
    assert found.heads.equals(heads.rename("heads"))
    assert found["rank"].sum() == pytest.approx(1 + 2 + 3 + 4)
    pd.testing.assert_frame_equal(found, other)


def test_a_row_counts_as_its_coins_in_the_ranking():
    prior = Mixture([0.2, 0.5, 0.8], [1, 1, 1])
    listed = posterior_bias(prior, [1, 4, 4, 4], 5)["rank"][:2]
    assert posterior_bias(prior, [1, 4], 5, [1, 3])["rank"].tolist() == pytest.approx(list(listed))


@pytest.mark.parametrize("wrong", [{"level": 95}, {"level": "high"}, {"above": 30}])
def test_a_percentage_is_refused(wrong):
    with pytest.raises(InputError, match="such as"):
        posterior_bias(Mixture([0.5], [1]), [1], 2, **wrong)


@pytest.mark.slow
def test_coins_are_shrunk_towards_those_with_as_many_tosses():
    heads, tosses, biases = rates.RISING.draw(0)
    fit, few = learn_coins(heads, tosses), tosses <= 20
    assert fit.depends_on_tosses
    shrunk = posterior_bias(fit, heads, tosses)["mean"]
    assert abs(shrunk[few].mean() - biases[few].mean()) < (biases.mean() - biases[few].mean()) / 4
    assert fit.weights @ fit.points == pytest.approx(biases.mean(), abs=0.005)
    assert goodness_of_fit(fit).p_value > 0.01


@pytest.mark.slow
@pytest.mark.parametrize("truth", [rates.beta(2, 5), rates.spikes(0.2, 0.7), rates.TINY_AND_HIGH])
def test_no_dependence_on_tosses_is_invented(truth):
    assert not learn_coins(*Case("", truth, 2000, (2, 3000)).draw(0)[:2]).depends_on_tosses


@pytest.mark.slow
@pytest.mark.parametrize("method", METHODS)
def test_one_arm_of_a_billion_tosses_is_taken(method):
    heads, tosses = np.array([55, 160, 2500, 31 * 10**6]), np.array([2000, 5000, 80_000, 10**9])
    fit = learn_coins(heads, tosses, method=method, k=2)
    assert transport_distance(fit, Mixture([0.031], [1])) < 0.01
    last = posterior_bias(fit, heads, tosses).iloc[-1]
    exact = stats.beta(heads[-1], tosses[-1] - heads[-1]).ppf([0.025, 0.975])
    assert [last.low, last.high] == pytest.approx(exact, abs=5e-7)
    assert confidence_band(fit).plausible


@pytest.mark.slow
@pytest.mark.parametrize("tosses", [1000, (100, 50_000), (10**8, 10**9)])
def test_rare_events_get_a_tight_guarantee(tosses):
    heads, tosses, biases = Case("", rates.log_normal(1e-3, 0.3), 500, tosses).draw(0)
    fit = learn_coins(heads, tosses, method="plugin")
    band = confidence_band(fit)
    lower, upper = band.at(np.quantile(biases, [0.1, 0.5, 0.9]))
    assert (np.clip([0.1, 0.5, 0.9], lower, upper) == [0.1, 0.5, 0.9]).all()
    assert band.distance_bound(learn_coins(heads, tosses)) < 0.02


@pytest.mark.slow
@pytest.mark.parametrize("case", rates.MANY_TOSSES[1:4], ids=lambda case: case.name)
def test_auto_fits_rare_events_as_well_as_the_plugin_or_better(case):
    ratio, rejected = rates.accuracy(case._replace(runs=3))
    assert ratio < 1.01
    assert not rejected


def test_series_in_different_orders_are_not_paired_by_position():
    heads, tosses = pd.Series({"a": 1, "b": 2}), pd.Series({"b": 50, "a": 5})
    with pytest.raises(InputError, match="different orders"):
        learn_coins(heads, tosses)
    table = posterior_bias(Mixture([0.2], [1]), heads, tosses.loc[heads.index])
    assert table["tosses"].to_dict() == {"a": 5, "b": 50}


def test_the_fit_comes_first():
    with pytest.raises(InputError, match="a fit of coins"):
        posterior_bias([1, 2], [4, 5], 5)


def test_coins_whose_names_partly_agree_are_not_paired_by_position():
    heads, tosses = pd.Series([1, 2, 3], [*"abc"]), pd.Series([30, 20, 10], [*"cbd"])
    with pytest.raises(InputError, match="different orders"):
        posterior_bias(learn_coins([1, 2, 3], 10), heads, tosses)
