"""`learn_topics` and `learn_slice`, end to end."""

import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import sparse
from scipy.special import softmax

from hedgerow.core import (
    InputError,
    Mixture,
    learn_slice,
    learn_topics,
    on_segment,
    random_slice,
    random_topics,
    read_text,
    sample_documents,
    transport_distance,
)
from hedgerow.core.mixtures.simplex.corpus import as_corpus
from hedgerow.core.mixtures.simplex.generators import exact_documents
from hedgerow.core.mixtures.twins import twins

METHODS = ["auto", "tomography"]


def em_from(start, counts, steps=60):
    points, weights = start.points, start.weights
    for _ in range(steps):
        shares = softmax(counts @ np.log(points.T + 1e-12) + np.log(weights), axis=1)
        table = (counts.T @ shares).T
        points, weights = table / table.sum(axis=1, keepdims=True), shares.mean(axis=0)
    return Mixture(points, weights)


def error(truth, documents, length, learn, *arguments, **options):
    counts = sample_documents(truth, documents, length, seed=1)
    return transport_distance(truth, learn(counts, *arguments, **options))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "k"), [("flat", 3), ("heavy-headed", 3), ("collinear", 3), ("rare", 3), ("flat", 10)]
)
def test_the_default_is_as_good_as_em_started_at_the_truth(kind, k):
    truth = random_topics(k, 100, kind)
    counts = sample_documents(truth, 20_000, 2 * k - 1, seed=1)
    rival = transport_distance(truth, em_from(truth, counts))
    assert transport_distance(truth, learn_topics(counts, k)) < 1.15 * rival


@pytest.mark.parametrize("side", [0, 1])
def test_the_default_tells_collinear_twins_apart(side):
    pair = [on_segment(twin, 30) for twin in twins(3)]
    assert error(pair[side], 100_000, 5, learn_topics, 3) < transport_distance(*pair) / 4


def test_a_block_is_those_documents():
    corpus = as_corpus(sample_documents(random_topics(3, 20), 50, 8))
    assert (corpus.block(slice(7, 20)).counts.toarray() == corpus.counts.toarray()[7:20]).all()


def test_a_rare_topic_is_found():
    truth = random_topics(4, 100, "rare")
    fit = learn_topics(sample_documents(truth, 20_000, 12), 4)
    assert fit.weights[-1] == pytest.approx(0.02, abs=0.004)
    assert np.abs(fit.points[-1] - truth.points[-1]).sum() < 0.2


@pytest.mark.parametrize("k", [2, 3, 4])
@pytest.mark.parametrize("collinear", [False, True])
def test_tomography_is_exact_on_exact_moments(k, collinear):
    rng = np.random.default_rng(k)
    truth = Mixture(rng.dirichlet(np.ones(5), k), rng.dirichlet(np.full(k, 4)))
    if collinear:
        truth = on_segment(Mixture(np.linspace(0, 1, k) ** 1.5, truth.weights), 5)
    fit = learn_topics(exact_documents(truth, 2 * k - 1), k, "tomography")
    assert transport_distance(truth, fit) < 1e-4


@pytest.mark.slow
def test_tomography_improves_with_documents():
    truths = [random_topics(3, 30, seed=seed) for seed in range(4)]
    few, many = (
        np.mean([error(truth, size, 5, learn_topics, 3, "tomography") for truth in truths])
        for size in (1000, 100_000)
    )
    assert many < few / 3


def test_plain_pca_fails_on_a_heavy_head():
    truth = random_topics(3, 1000, "heavy-headed")
    ours, pca = (
        error(truth, 30_000, 8, learn_topics, 3, "tomography", reduction)
        for reduction in ("isotropic", "pca")
    )
    assert ours < pca / 2


def test_twins_need_the_last_word():
    first, second = (on_segment(twin, 10) for twin in twins(2))
    short = [exact_documents(truth, 2).repeats for truth in (first, second)]
    assert short[0] == pytest.approx(short[1])
    assert "Documents of 3 words" in learn_topics(sample_documents(first, 5000, 2), 2).notes[0]
    for truth in first, second:
        assert error(truth, 50_000, 3, learn_topics, 2) < transport_distance(first, second) / 10


@pytest.mark.parametrize(("kind", "k"), [("flat", 1), ("flat", 2), ("flat", 6), ("collinear", 3)])
def test_held_out_likelihood_picks_k(kind, k):
    fit = learn_topics(sample_documents(random_topics(k, 50, kind), 5000, 12))
    assert len(fit.weights) == k
    assert fit.held_out[k] >= fit.held_out[1]


@pytest.mark.parametrize("method", METHODS)
def test_lengths_may_differ_and_gaps_change_nothing(method):
    truth = random_topics(3, 40)
    counts = sample_documents(truth, 20_000, np.random.default_rng(0).geometric(0.1, 20_000) - 1)
    padded = sparse.hstack([counts, sparse.csr_array((20_000, 3))])
    fit = learn_topics(padded, 3, method)
    assert not fit.points[:, 40:].any()
    assert transport_distance(truth, Mixture(fit.points[:, :40], fit.weights)) < 0.06


def test_weights_count_documents_rather_than_tokens():
    truth = random_topics(2, 30)
    parts = [
        sample_documents(Mixture([point], [1]), 1000, length)
        for point, length in zip(truth.points, (10, 100), strict=True)
    ]
    assert learn_topics(sparse.vstack(parts), 2).weights == pytest.approx([0.5, 0.5], abs=0.02)


def test_every_kind_of_matrix_gives_the_same_fit():
    counts = sample_documents(random_topics(3, 20), 500, 8)
    dense, expected = counts.toarray(), learn_topics(counts, 3).points
    frames = [pd.DataFrame(dense), pd.DataFrame.sparse.from_spmatrix(counts)]
    for same in dense, dense.tolist(), dense.astype("f4"), sparse.coo_matrix(counts), *frames:
        assert learn_topics(same, 3).points == pytest.approx(expected)


def test_a_text_is_learned_as_it_is_read():
    text = read_text(io.BytesIO(b"cat dog cat pet\nsun rain wind sun\n" * 10))
    labels = learn_topics(text, 2).memberships(text).argmax(axis=1)
    assert labels.tolist() == [labels[0], 1 - labels[0]] * 10


def test_log_prob_is_the_mixtures_probability():
    counts = sample_documents(random_topics(3, 10), 300, 4)
    fit = learn_topics(counts, 3)
    direct = np.prod(fit.points ** counts.toarray()[:, None], axis=2) @ fit.weights
    assert fit.log_prob(counts) == pytest.approx(np.log(direct), abs=1e-6)
    with pytest.raises(InputError, match="same columns"):
        fit.log_prob([[1, 2]])


@pytest.mark.slow
@pytest.mark.parametrize(("shape", "dimension"), [("segment", 1), ("ring", 2), ("blobs", 2)])
def test_a_shape_beats_the_documents_projections_and_improves_with_length(shape, dimension):
    truth, errors = random_slice(shape, 40, points=150), []
    for length in 10, 50:
        counts = sample_documents(truth, 5000, length, seed=1)
        fit = learn_slice(counts, dimension)
        own = fit.space.lift(fit.space.project(as_corpus(counts[:1500])))
        errors.append(transport_distance(truth, fit))
        assert errors[-1] < transport_distance(truth, Mixture(own, np.ones(1500)))
    assert errors[1] < errors[0]


@pytest.mark.parametrize("method", METHODS)
def test_no_few_topics_express_a_ring(method):
    truth = random_slice("ring", 40, points=150)
    spikes = error(truth, 5000, 40, learn_topics, 3)
    assert error(truth, 5000, 40, learn_slice, 2, method) < spikes / 2


@pytest.mark.slow
def test_three_dimensions_and_mixed_lengths():
    truth = random_topics(4, 30)
    assert error(truth, 5000, 20 + np.arange(5000) % 80, learn_slice, 3) < 0.08


def test_a_dimension_that_is_not_there_is_left_out():
    fit = learn_slice(sample_documents(random_slice("segment", 40), 3000, 30), 3)
    assert fit.space.dimension == 1
    assert "1 direction, not 3" in fit.notes[0]


@given(
    arrays(int, array_shapes(min_dims=2, max_dims=2, max_side=9), elements=st.integers(0, 6)),
    st.sampled_from([None, 1, 2, 3]),
    st.sampled_from(METHODS),
    st.sampled_from(["isotropic", "pca"]),
)
def test_any_small_counts_give_distributions_or_a_message(counts, k, method, reduction):
    for learn, size in (learn_topics, k), (learn_slice, k or 1):
        try:
            fit = learn(counts, size, method, reduction)
        except InputError as refusal:
            assert "ocument" in str(refusal)  # noqa: PT017
            continue
        assert fit.points.min() >= 0
        assert fit.points.sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize("learn", [learn_topics, learn_slice])
@pytest.mark.parametrize(
    ("counts", "message"),
    [
        (np.eye(4), "single word"),
        (np.zeros((3, 3)), "empty"),
        ([1, 2, 3], "a row for each document"),
        ([[1, 2], [3]], "as many in each row"),
        ([[1, 2], [3, -1]], "Row 2, column 2 holds -1"),
        ([[0.5, 2], [3, 1]], "Row 1, column 1 holds 0.5"),
        (pd.DataFrame({"a": [1, 2], "b": [2, None]}), "Row 2, column 'b' holds nan"),
        (pd.DataFrame({"a": [1, 2], "b": ["x", "y"]}), "Column 'b'"),
    ],
)
def test_bad_counts_are_refused_by_name(learn, counts, message):
    with pytest.raises(InputError, match=message):
        learn(counts, 2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"k": 0}, "k must be a whole number"),
        ({"k": 4}, "Lower k"),
        ({"k": 7, "method": "tomography"}, "from 1 to 6"),
        ({"method": "lda"}, "'auto' and 'tomography'"),
        ({}, "Give k"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        learn_topics([[1, 2], [3, 0], [2, 2]], **options)


@pytest.mark.parametrize("learn", [lambda c: learn_topics(c, 2), lambda c: learn_slice(c, 1)])
def test_new_documents_are_matched_by_their_words(learn):
    counts = pd.DataFrame([[3, 3, 0, 0], [0, 0, 3, 3]] * 20, columns=["cat", "dog", "law", "tax"])
    fit, new = learn(counts), pd.DataFrame({"tax": [0, 2], "ant": [1, 0], "cat": [2, 0]})
    by_place = [[2, 0, 0, 0], [0, 0, 0, 2]]
    np.testing.assert_allclose(fit.memberships(new), fit.memberships(by_place))
    np.testing.assert_allclose(fit.log_prob(new.assign(ant=0)), fit.log_prob(by_place))
    with pytest.raises(InputError, match="no probability to 'ant'"):
        fit.log_prob(new)
    with pytest.raises(InputError, match="none of the words"):
        fit.memberships(counts.add_prefix("x"))
