"""Each step of the pipeline, against something computed another way."""

from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog, minimize
from scipy.stats import chisquare

from hedgerow.core import Mixture, frequencies, random_topics, sample_documents, transport_distance
from hedgerow.core.mixtures.simplex.assembly import assemble, bin_views, point_net, settle
from hedgerow.core.mixtures.simplex.corpus import as_corpus
from hedgerow.core.mixtures.simplex.ellipsoid import john_ellipsoid
from hedgerow.core.mixtures.simplex.generators import exact_documents
from hedgerow.core.mixtures.simplex.isotropy import isotropy, unchanged
from hedgerow.core.mixtures.simplex.projections import Projection, direction_net, expected_histogram
from hedgerow.core.mixtures.simplex.second_moments import (
    SecondMoments,
    find_slice,
    nearest_on_simplex,
)
from hedgerow.core.mixtures.simplex.starts import tensor_start, third_moments

SEEDS = st.integers(0, 10**6)


def small_truth(k, letters, seed=0):
    rng = np.random.default_rng(seed)
    return Mixture(rng.dirichlet(np.ones(letters), k), rng.dirichlet(np.full(k, 4)))


def test_documents_are_drawn_with_their_exact_chances():
    truth = small_truth(2, 3)
    exact = exact_documents(truth, 3)
    drawn = sample_documents(truth, 20_000, 3, seed=1).toarray()
    seen = [(drawn == row).all(axis=1).sum() for row in exact.counts.toarray()]
    assert chisquare(seen, 20_000 * exact.repeats / exact.repeats.sum()).pvalue > 0.01


def test_each_document_gets_its_own_length():
    lengths = np.arange(50) % 7
    assert (sample_documents(small_truth(3, 9), 50, lengths).sum(axis=1) == lengths).all()


def test_isotropy_evens_out_masses_and_drops_little():
    zipf = 1 / np.arange(1, 301) ** 1.5
    corpus = as_corpus(sample_documents(Mixture([zipf / zipf.sum()], [1]), 20_000, 5))
    position = isotropy(corpus)
    kept = position.copies > 0
    split = position.masses[kept] / position.copies[kept] / position.unit
    assert 0.5 <= split.min() <= split.max() <= 1.5
    assert 0 < position.masses[~kept].sum() < 0.05


def test_scales_give_the_norm_of_the_split_vector():
    position = isotropy(as_corpus([[300, 100, 20]]))
    x, copies = np.array([0.2, 0.3, 0.5]), position.copies.astype(int)
    split = np.repeat(x / copies, copies)
    assert np.sum((x * position.scales) ** 2) * position.unit == pytest.approx(split @ split)


@given(SEEDS)
def test_second_moments_of_exact_documents_are_the_covariance(seed):
    truth = small_truth(3, 4, seed)
    moments = SecondMoments(exact_documents(truth, 3))
    covariance = np.cov(truth.points.T, aweights=truth.weights, bias=True)
    assert moments.matrix() == pytest.approx(covariance, abs=1e-12)
    assert moments.apply(np.arange(4.0)) == pytest.approx(covariance @ np.arange(4), abs=1e-12)


@pytest.mark.parametrize("place", [isotropy, unchanged])
@pytest.mark.parametrize("letters", [6, 60])
def test_the_slice_holds_the_topics(place, letters):
    truth = small_truth(3, letters)
    corpus = exact_documents(truth, 2)
    space = find_slice(corpus, place(corpus), 4)
    assert space.rank == 2
    assert space.lift(space.coordinates(truth.points)) == pytest.approx(truth.points, abs=1e-8)


@pytest.mark.parametrize(("kind", "rank"), [("flat", 3), ("collinear", 1)])
def test_only_real_axes_stand_above_the_noise(kind, rank):
    corpus = as_corpus(sample_documents(random_topics(4, 200, kind), 10_000, 7))
    assert find_slice(corpus, isotropy(corpus), 6).rank == rank


@given(SEEDS)
def test_the_return_to_the_simplex_is_nearest_in_l1(seed):
    point = np.random.default_rng(seed).normal(size=5)
    point += (1 - point.sum()) / 5
    eye = np.eye(5)
    best = linprog(
        [0] * 5 + [1] * 5,
        np.block([[eye, -eye], [-eye, -eye]]),
        np.append(point, -point),
        [[1] * 5 + [0] * 5],
        [1],
    )
    assert np.abs(nearest_on_simplex(point[None]) - point).sum() == pytest.approx(best.fun)


@given(SEEDS, st.integers(1, 4))
def test_the_polytope_lies_between_the_ellipsoid_and_its_multiple(seed, dimension):
    rng = np.random.default_rng(seed)
    facets = rng.normal(size=(30, dimension)) * rng.uniform(0.1, 3, dimension)
    ellipsoid = john_ellipsoid(facets)
    semi_axes = ellipsoid.directions * ellipsoid.radii[:, None]
    assert np.linalg.norm(facets @ semi_axes.T, axis=1).max() == pytest.approx(1)
    rays = rng.normal(size=(500, dimension))
    surface = rays / np.abs(rays @ facets.T).max(axis=1, keepdims=True)
    assert np.sum((surface @ np.linalg.inv(semi_axes)) ** 2, axis=1).max() <= dimension * 1.01


def test_no_inscribed_ellipse_is_larger():
    facets = np.random.default_rng(0).normal(size=(12, 2))
    inside = {
        "type": "ineq",
        "fun": lambda v: 1 - np.sum((facets @ [[v[0], v[2]], [0, v[1]]]) ** 2, axis=1),
    }
    best = minimize(lambda v: -v[0] * v[1], [0.1, 0.1, 0], constraints=inside, tol=1e-10)
    assert john_ellipsoid(facets).radii.prod() == pytest.approx(-best.fun, rel=3e-3)


def test_the_basis_leaves_out_short_axes():
    assert np.abs(john_ellipsoid(np.diag([1.0, 1000.0])).basis).tolist() == [[1, 0]]


@given(SEEDS, st.integers(1, 5))
def test_the_expected_histogram_averages_over_positions_and_tosses(seed, tosses):
    rng = np.random.default_rng(seed)
    biases, words = rng.random(4), [rng.integers(4, size=length) for length in (5, 7)]
    expected = np.zeros(tosses + 1)
    for word in words:
        choices = list(combinations(biases[word], tosses))
        for chosen in choices:
            histogram = [1.0]
            for bias in chosen:
                histogram = np.convolve(histogram, [1 - bias, bias])
            expected += histogram / len(choices) / 2
    corpus = as_corpus([np.bincount(word, minlength=4) for word in words])
    assert expected_histogram(corpus, biases, tosses) == pytest.approx(expected, abs=1e-12)


def test_a_projection_is_a_mixture_of_coins():
    truth, biases = small_truth(3, 3), np.array([0.0, 0.9, 1.0])
    coins = Mixture(truth.points @ biases, truth.weights)
    histogram = expected_histogram(exact_documents(truth, 16), biases, 15)
    assert histogram == pytest.approx(frequencies(coins, 15), abs=1e-9)


def test_assembly_recovers_spikes_from_their_shadows():
    truth = Mixture([[0.0, 1.0], [1.0, -0.3], [-0.8, -0.5]], [5, 3, 2])
    views = bin_views(
        [
            Projection(u, 0, 1, np.zeros(0), Mixture(truth.points @ u, truth.weights))
            for u in direction_net(2)
        ]
    )
    assembled = assemble(views, point_net(views, np.eye(2)))
    assert transport_distance(truth, assembled) < 0.12
    settled = settle(views, assembled, np.eye(2), 3, np.random.default_rng(0))
    assert transport_distance(truth, settled) < 1e-7


def test_third_moments_count_triples_of_distinct_positions():
    features, word = np.random.default_rng(0).normal(size=(3, 2)), [0, 0, 1, 2, 2]
    products = [np.einsum("i,j,k", *features[list(three)]) for three in permutations(word, 3)]
    tensor = third_moments(as_corpus([np.bincount(word), [1, 1, 0]]), features)
    assert tensor == pytest.approx(np.mean(products, axis=0))


def test_three_letters_determine_independent_topics():
    truth = small_truth(4, 7)
    corpus = exact_documents(truth, 3)
    space = find_slice(corpus, isotropy(corpus), 3)
    start = tensor_start(corpus, space, np.random.default_rng(0))
    assert transport_distance(truth, Mixture(space.lift(start.points), start.weights)) < 1e-5
