from fractions import Fraction
from itertools import pairwise

import numpy as np
import ot
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog
from scipy.spatial.distance import cdist
from scipy.stats import wasserstein_distance

from hedgerow.core import InputError, Mixture, learn_topics, optimal_transport, transport_distance
from hedgerow.core.mixtures import transport

seeds = st.integers(0, 2**32)
sizes = st.integers(1, 12)


def random_mixture(rng, size, letters=None):
    """Coarse values, so that ties, repeated points and zero weights are common."""
    weights = rng.integers(0, 4, size) * rng.choice([1.0, rng.random()], size)
    weights[rng.integers(size)] += 1
    if letters is None:
        return Mixture(rng.integers(0, 11, size) / 10, weights)
    return Mixture(rng.multinomial(6, np.ones(letters) / letters, size) / 6, weights)


def distances(first, second):
    return cdist(first.reshape(len(first), -1), second.reshape(len(second), -1), "cityblock")


@given(seeds, sizes, sizes)
def test_line_agrees_with_scipy_and_pot(seed, m, n):
    rng = np.random.default_rng(seed)
    p, q = random_mixture(rng, m), random_mixture(rng, n)
    arrays = p.points, q.points, p.weights, q.weights
    assert transport_distance(p, q) == pytest.approx(wasserstein_distance(*arrays), abs=1e-12)
    assert transport_distance(p, q) == pytest.approx(ot.wasserstein_1d(*arrays), abs=1e-12)


@given(seeds, sizes, sizes, st.integers(2, 6))
def test_simplex_agrees_with_the_linear_program(seed, m, n, letters):
    rng = np.random.default_rng(seed)
    p, q = random_mixture(rng, m, letters), random_mixture(rng, n, letters)
    margins = np.vstack([np.kron(np.eye(m), np.ones(n)), np.kron(np.ones(m), np.eye(n))])
    cost = distances(p.points, q.points).ravel()
    solved = linprog(cost, A_eq=margins, b_eq=np.r_[p.weights, q.weights])
    assert transport_distance(p, q) == pytest.approx(solved.fun, abs=1e-9)


@pytest.mark.parametrize("letters", [None, 2, 3, 7])
@given(seed=seeds, m=sizes, n=sizes)
def test_plan_and_witness_certify_the_distance(letters, seed, m, n):
    rng = np.random.default_rng(seed)
    p, q = random_mixture(rng, m, letters), random_mixture(rng, n, letters)
    moved = optimal_transport(p, q)
    plan = moved.plan.toarray()
    assert plan.min() >= 0
    np.testing.assert_allclose(plan.sum(axis=1), p.weights, atol=1e-12)
    np.testing.assert_allclose(plan.sum(axis=0), q.weights, atol=1e-12)
    primal = (plan * distances(p.points, q.points)).sum()
    assert [primal, moved.dual, moved.distance] == pytest.approx(
        [transport_distance(p, q)] * 3, abs=1e-11
    )
    points = np.concatenate([p.points, q.points, random_mixture(rng, 9, letters).points])
    values = moved.witness(points)
    given_values = np.r_[moved.source_witness, moved.target_witness]
    np.testing.assert_allclose(values[: m + n], given_values, atol=1e-11)
    assert (values[:, None] - values <= distances(points, points) + 1e-11).all()


@pytest.mark.parametrize("shape", [(3000, 4), (4, 3000), (150, 200)])
def test_large_problems_agree_with_pot(shape):
    rng = np.random.default_rng(0)
    p, q = (Mixture(rng.dirichlet(np.ones(8), size), rng.random(size)) for size in shape)
    moved = optimal_transport(p, q)
    expected = ot.emd2(p.weights, q.weights, distances(p.points, q.points), numItermax=10**7)
    assert [moved.distance, moved.dual] == pytest.approx([expected] * 2, abs=1e-10)
    assert moved.plan.shape == shape


@pytest.mark.parametrize("outlier", [1.0, -1e15])
def test_many_points_on_the_line_agree_with_scipy(outlier):
    p, q, a, b = np.random.default_rng(0).random((4, 6000))
    p[0], a[0] = outlier, 0
    source, target = Mixture(p, a), Mixture(q, b)
    expected = pytest.approx(wasserstein_distance(p, q, a, b), abs=1e-12)
    assert transport_distance(source, target) == expected
    assert optimal_transport(source, target).distance == expected


def test_two_letter_topics_cost_twice_their_coins():
    rng = np.random.default_rng(1)
    coins = [Mixture(rng.random(size), rng.random(size)) for size in (30, 50)]
    topics = [Mixture(np.c_[c.points, 1 - c.points], c.weights) for c in coins]
    assert transport_distance(*topics) == pytest.approx(2 * transport_distance(*coins), abs=1e-12)


def test_tiny_distances_keep_their_relative_accuracy():
    rng = np.random.default_rng(2)
    p, q = (Mixture(rng.random((20, 3)), rng.random(20)) for _ in range(2))
    small = [Mixture(m.points * 1e-15, m.weights) for m in (p, q)]
    assert transport_distance(*small) * 1e15 == pytest.approx(transport_distance(p, q), rel=1e-9)


def test_rounding_leaves_no_dust_in_plan_or_witness():
    p, q = Mixture([0, 0.1, 0.9], [0.1, 0.2, 0.7]), Mixture([0.2, 0.9], [0.3, 0.7])
    moved = optimal_transport(p, q)
    assert moved.plan.nnz == 3
    assert moved.witness(0.2) == moved.witness(0.9)


@pytest.mark.parametrize(
    "weights", [np.full(3, 1 / 3, np.float32), [0.3333] * 3, [7, 7, 7], [1e308] * 3]
)
def test_weights_are_rescaled_in_double_precision(weights):
    corners, centre = Mixture(np.eye(3), weights), Mixture([[1, 0, 0], [0, 1, 0]], [0.5, 0.5])
    assert transport_distance(corners, centre) == pytest.approx(2 / 3, abs=1e-14)
    line = Mixture([0, 0.5, 1], weights)
    assert transport_distance(line, Mixture([0.5], [0.9999])) == pytest.approx(1 / 3, abs=1e-14)


@pytest.mark.filterwarnings("ignore:numItermax")
def test_a_capped_solve_is_not_a_distance(monkeypatch):
    monkeypatch.setattr(transport, "MAX_PIVOTS", 5)
    rng = np.random.default_rng(0)
    p, q = (Mixture(rng.dirichlet(np.ones(4), 40), rng.random(40)) for _ in range(2))
    with pytest.raises(InputError, match="stopped short"):
        transport_distance(p, q)


@pytest.mark.parametrize(
    ("points", "weights", "message"),
    [
        ([0.1, 0.2], [1, -1], "Row 2 has weight -1"),
        ([0.1, 0.2], [0, 0], "Every row has weight 0"),
        ([0.1, np.nan], [1, 1], "Row 2 of the points"),
        ([0.1, 0.2], [np.inf, 1], "Row 1 of the weights"),
        ([0.1, 0.2], [1], "one weight for each point"),
        ([], [], "at least one point"),
        (["a"], [1], "must be numbers"),
        ([[1, 0], [1]], [1, 1], "as many in each row"),
    ],
)
def test_bad_mixtures_are_refused(points, weights, message):
    with pytest.raises(InputError, match=message):
        Mixture(points, weights)


def test_mismatched_and_oversized_problems_are_refused():
    with pytest.raises(InputError, match="same words"):
        transport_distance(Mixture([0.5], [1]), Mixture([[0.5, 0.5]], [1]))
    with pytest.raises(InputError, match="not a list"):
        transport_distance([0.5], Mixture([0.5], [1]))
    many = Mixture(np.full((6000, 2), 0.5), np.ones(6000))
    with pytest.raises(InputError, match="pairs"):
        transport_distance(many, many)


def test_a_mixture_does_not_share_its_inputs():
    points, weights = np.array([0.1, 0.2]), np.array([1.0, 3.0])
    mixture = Mixture(points, weights)
    points[0] = 0.9
    assert mixture.points[0] == 0.1
    assert weights.tolist() == [1, 3]


def exact_distance(first, second):
    """The area between two CDFs, in fractions, from lists of (point, weight)."""

    def cdf(pairs, at):
        return sum(Fraction(w) for x, w in pairs if x <= at) / sum(Fraction(w) for _, w in pairs)

    knots = sorted(Fraction(x) for x, _ in first + second)
    return float(sum(abs(cdf(first, a) - cdf(second, a)) * (b - a) for a, b in pairwise(knots)))


@pytest.mark.parametrize("side", [1, -1])
def test_a_far_point_that_both_share_costs_nothing(side):
    p = Mixture(side * np.array([1, 2, 1e16]), [1, 2, 7])
    q = Mixture(side * np.array([5, 9, 20, 1e16]), [1, 1, 1, 7])
    moved = optimal_transport(p, q)
    primal = (moved.plan.toarray() * distances(p.points, q.points)).sum()
    assert [transport_distance(p, q), moved.distance, moved.dual, primal] == pytest.approx(
        [2.9] * 4, rel=1e-14
    )
    assert moved.witness(side * 20) == moved.witness(side * 1e16)


@given(seeds, st.sampled_from([1e-17, 1e-3, 1, 7, 1e6]), st.booleans())
def test_far_points_heavy_or_light_agree_with_exact_arithmetic(seed, weight, shared):
    rng = np.random.default_rng(seed)
    far = [(float(x), weight) for x in rng.choice([-3e17, -1e16, 1e16, 1e18], 2)]
    first, second = (
        list(zip(rng.random(5).tolist(), rng.multinomial(30, [0.2] * 5).tolist(), strict=True))
        for _ in range(2)
    )
    first, second = first + far, second + far * shared
    p, q = (Mixture(*zip(*pairs, strict=True)) for pairs in (first, second))
    expected = pytest.approx(exact_distance(first, second), rel=1e-8)
    assert transport_distance(p, q) == expected
    assert optimal_transport(p, q).dual == expected


def test_rounding_does_not_build_up_over_many_points():
    p = Mixture(np.repeat([0, 1e15], 150_000), np.ones(300_000))
    q = Mixture(np.repeat([1, 1e15], 35_000), np.ones(70_000))
    assert transport_distance(p, q) == pytest.approx(0.5, rel=1e-12)


def test_topics_are_matched_by_their_words():
    counts = pd.DataFrame([[3, 3, 0, 0], [0, 1, 3, 2]] * 20, columns=["cat", "dog", "law", "tax"])
    fit = learn_topics(counts, 2)
    reversed_columns, other_words = counts.iloc[:, ::-1], counts.add_prefix("x")
    assert transport_distance(fit, learn_topics(reversed_columns, 2)) < 1e-6
    assert transport_distance(fit, learn_topics(other_words, 2)) == pytest.approx(2)


def test_vocabularies_that_overlap_are_joined():
    p = Mixture([[0.5, 0.5]], [1], letters=["cat", "dog"])
    q = Mixture([[0.25, 0.5, 0.25]], [1], letters=["ant", "dog", "cat"])
    moved = optimal_transport(p, q)
    assert [moved.distance, moved.dual] == pytest.approx([0.5, 0.5])
    assert moved.target.letters == ("cat", "dog", "ant")
    assert moved.target.points.tolist() == [[0.25, 0.5, 0.25]]
    assert transport_distance(p, Mixture([[1, 0]], [1])) == 1  # with no names, by position
    with pytest.raises(InputError, match="one word for each column"):
        Mixture([[1, 0]], [1], letters=["cat"])
