import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom

from hedgerow.core import (
    InputError,
    Mixture,
    approximate_witness,
    frequencies,
    optimal_transport,
    tell_twins,
    transport_distance,
    twins,
)
from hedgerow.core.mixtures.approximation import chebyshev_series
from hedgerow.core.mixtures.bernstein import bernstein, log_bernstein

FAIR, SURE = Mixture([0.5], [1]), Mixture([0, 1], [1, 1])


@pytest.mark.parametrize("tosses", [0, 1, 7, 10_000])
def test_basis_and_frequencies_match_the_binomial(tosses):
    biases = np.r_[1, 0, 1e-9, 1 - 1e-9, np.random.default_rng(0).random(80)]
    heads = np.arange(tosses + 1)[:, None]
    expected = binom.pmf(heads, tosses, biases)
    np.testing.assert_allclose(bernstein(tosses, biases), expected, rtol=1e-9, atol=1e-280)
    np.testing.assert_allclose(
        log_bernstein(tosses, biases), binom.logpmf(heads, tosses, biases), rtol=1e-9, atol=1e-9
    )
    mixture = Mixture(biases, np.arange(1, 85))
    np.testing.assert_allclose(frequencies(mixture, tosses), expected @ mixture.weights, rtol=1e-9)


def test_sure_coins_are_exact():
    chances = frequencies(SURE, 10_000)
    assert (chances[0], chances[-1], np.count_nonzero(chances)) == (0.5, 0.5, 2)


def test_frequencies_need_coins():
    with pytest.raises(InputError, match=r"Row 2 has bias 1\.5"):
        frequencies(Mixture([0.5, 1.5], [1, 1]), 3)
    with pytest.raises(InputError, match="tosses"):
        frequencies(FAIR, 2.5)


@pytest.mark.parametrize("k", [1, 2, 3, 8, 30, 50])
def test_twins_part_at_exactly_2k_minus_1_tosses(k):
    order = 2 * k - 1
    assert transport_distance(*twins(k)) == pytest.approx(1 / order)
    before, after = tell_twins(k, order - 1), tell_twins(k, order)
    assert not before.difference.any()
    assert before.necessary == before.sufficient == math.inf
    gap = float(Fraction(2 * math.factorial(order), order**order))
    assert np.abs(after.difference).sum() == pytest.approx(gap, rel=1e-12, abs=0)
    assert 1 <= after.necessary <= after.sufficient < math.inf
    for twin, chances in zip(twins(k), (after.first, after.second), strict=True):
        assert len(twin.points) == k
        np.testing.assert_allclose(frequencies(twin, order), chances, atol=1e-13)


@pytest.mark.parametrize(("k", "tosses"), [(2, 3), (3, 5), (4, 12)])
def test_the_best_test_needs_a_sample_between_the_bounds(k, tosses):
    test, rng = tell_twins(k, tosses), np.random.default_rng(0)

    def error(coins):
        ratio = np.log(test.first / test.second)
        first, second = (rng.multinomial(coins, p, 20_000) for p in (test.first, test.second))
        return ((first @ ratio <= 0).mean() + (second @ ratio > 0).mean()) / 2

    assert error(int(test.necessary) - 1) > 0.05 > error(int(test.sufficient))


@given(st.integers(0, 2**32), st.integers(1, 14))
def test_the_lemma_holds_with_the_stated_polynomials(seed, tosses):
    rng = np.random.default_rng(seed)
    p, q = (Mixture(rng.random(size), rng.random(size)) for size in rng.integers(1, 7, 2))
    lemma = approximate_witness(p, q, tosses)
    dense = np.linspace(0, 1, 5001)
    basis = binom.pmf(np.arange(tosses + 1)[:, None], tosses, dense)
    for polynomial in lemma.bernstein, lemma.chebyshev:
        errors = polynomial.coefficients @ basis - optimal_transport(p, q).witness(dense)
        assert np.abs(errors).max() == pytest.approx(polynomial.error, abs=3e-4)
        assert lemma.distance <= polynomial.bound + 1e-12


def test_series_matches_quadrature():
    knots, heights = np.array([0, 0.2, 0.5, 0.9, 1]), np.array([0.1, 0.3, 0, 0, 0.1])
    expected = np.polynomial.chebyshev.chebinterpolate(
        lambda x: np.interp((x + 1) / 2, knots, heights), 1500
    )
    np.testing.assert_allclose(chebyshev_series(knots, heights, 20), expected[:21], atol=1e-6)


def test_rates_are_the_slides():
    coarse, fine = (approximate_witness(FAIR, SURE, tosses) for tosses in (20, 80))
    assert coarse.bernstein.error / fine.bernstein.error == pytest.approx(2, rel=0.05)
    assert coarse.chebyshev.error / fine.chebyshev.error == pytest.approx(4, rel=0.05)
    assert fine.bernstein.size <= 0.5
    assert np.log2(fine.chebyshev.size / coarse.chebyshev.size) == pytest.approx(60, rel=0.1)


def test_a_straight_witness_stays_straight_at_any_degree():
    lemma = approximate_witness(Mixture([0, 0.3], [1, 1]), Mixture([0.7, 1], [1, 1]), 100)
    assert lemma.chebyshev.size == pytest.approx(0.5)
    assert lemma.chebyshev.error < 1e-14


def test_knots_a_rounding_error_apart_do_not_bend_the_witness():
    close = Mixture([0.3, 0.1 + 0.2, 1e-300, 0.9], [1, 1, 1, 1])
    merged = Mixture([0.3, 0, 0.9], [2, 1, 1])
    first, second = (approximate_witness(p, FAIR, 12).chebyshev for p in (close, merged))
    np.testing.assert_allclose(first.coefficients, second.coefficients, atol=1e-9)
