"""Topics of real text: the collapsed learner, the words shown, and each document's topic."""

import io
from itertools import product

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy import sparse
from scipy.special import gammaln, softmax

from hedgerow.benchmarks.texts import coherence, compare, distinct
from hedgerow.core import (
    InputError,
    Mixture,
    example_path,
    learn_topics,
    read_counts,
    read_text,
    sample_documents,
)
from hedgerow.core.mixtures.simplex import collapsed
from hedgerow.core.mixtures.simplex.corpus import as_corpus
from hedgerow.core.mixtures.simplex.top_words import npmi

THEMES = "art", "law", "sea"


def posts(count, seed=0):
    """Three equal themes with Zipf's law, in common words and links."""
    rng, zipf = np.random.default_rng(seed), 1 / np.arange(1, 1501)

    def draw(stem, size):
        return [f"{stem}{rank}" for rank in rng.choice(1500, size, p=zipf / zipf.sum())]

    return [
        " ".join(["The", *draw(THEMES[post % 3], 5), "to", *draw("any", 4), f"http://t.co/{post}"])
        for post in range(count)
    ]


@pytest.fixture(scope="module")
def tate():
    texts = read_text(example_path("tate_media"), "medium")
    return texts, learn_topics(texts, 8)


@pytest.mark.parametrize("cells", [collapsed.SEARCH_CELLS, 2000], ids=["whole", "from a sample"])
def test_three_equal_themes_get_equal_shares_and_their_own_words(cells, monkeypatch):
    monkeypatch.setattr(collapsed, "SEARCH_CELLS", cells)
    texts = read_text(posts(900))
    fit = learn_topics(texts, 3)
    assert fit.weights == pytest.approx([1 / 3] * 3, abs=0.01)
    stems = fit.top_words(10).map(lambda word: word[:3])
    assert sorted(stems.iloc[0]) == [*THEMES]
    assert (stems.nunique() == 1).all()
    found = fit.assign(texts)["topic"].map(stems.iloc[0]).astype(str)
    assert (found == np.tile(THEMES, 300)).mean() > 0.98


def test_words_that_the_searchs_sample_lacks_still_get_a_chance(monkeypatch):
    monkeypatch.setattr(collapsed, "SEARCH_CELLS", 2000)
    fit = learn_topics(read_text(posts(900), keep_all=True), 3)
    assert fit.points.min() > 0
    assert fit.weights == pytest.approx([1 / 3] * 3, abs=0.02)


def test_held_out_likelihood_finds_the_three_themes():
    assert len(learn_topics(read_text(posts(900))).weights) == 3


def test_a_collapsed_step_is_the_exact_conditional_of_a_dirichlet_multinomial():
    rng, k = np.random.default_rng(0), 2
    counts = np.array([rng.permutation([1, 0, 0, 0, 0]) for _ in range(12)])
    topics, prior = rng.integers(k, size=12), rng.random(5) + 0.1

    def log_joint(document, topic):
        shares = np.eye(k)[np.where(np.arange(12) == document, topic, topics)]
        table = shares.T @ counts + prior
        return gammaln(table).sum() + (gammaln(shares.sum(0) + 1) - gammaln(table.sum(1))).sum()

    exact = softmax(np.reshape([log_joint(*at) for at in product(range(12), range(k))], (12, k)), 1)
    now = collapsed.Assignment(np.eye(k)[topics], prior)
    moved = collapsed._step(as_corpus(counts), now, np.ones(12)).shares
    expected = collapsed.DAMPING * now.shares + (1 - collapsed.DAMPING) * exact
    assert moved == pytest.approx(expected, abs=1e-6)


def test_a_handful_of_sentences_is_enough():
    texts = read_text(
        ["cat dog pet", "dog pet vet", "cat vet", "sun rain", "rain wind", "sun wind"]
    )
    assert "".join(learn_topics(texts, 2).assign(texts)["topic"]) in ("AAABBB", "BBBAAA")


def test_npmi_by_hand():
    counts = sparse.csr_array([[1, 2, 0, 1, 1], [3, 1, 0, 0, 1], [0, 0, 1, 1, 1], [0, 0, 1, 0, 1]])
    assert npmi(counts)[0] == pytest.approx([1, 1, -1, 0, 0])


def test_top_words_tell_tates_media_apart(tate):
    texts, fit = tate
    top = fit.top_words(10)
    assert top.shape == (10, 8)
    assert top.stack().nunique() >= 64
    for medium in {"oil", "paint", "canvas"}, {"gelatin", "silver"}, {"video", "sound"}:
        assert any(medium <= set(top[topic][:5]) for topic in top)
    every = fit.top_words(1000)
    assert every.head(10).equals(top)
    assert all(sorted(every[topic]) == list(texts.letters) for topic in every)


@pytest.mark.slow
def test_tates_topics_are_more_coherent_than_ldas_and_nmfs():
    media = pd.read_csv(example_path("tate_media"))["medium"]
    texts = read_text(media.sample(1500, random_state=0))
    results = compare(texts, 8)
    ours, lda, nmf = (coherence(texts.matrix, result.words) for result in results)
    assert ours > max(lda, nmf)
    assert distinct(results[0].words) >= 0.8


def test_top_words_of_one_topic_or_no_names():
    assert learn_topics([[1, 5, 2], [0, 3, 2]], 1).top_words()["A"].tolist() == [1, 2, 0]
    with pytest.raises(InputError, match="whole number"):
        learn_topics([[1, 5, 2]], 1).top_words(0)


def test_every_line_is_scored_under_its_own_number(tate):
    _, fit = tate
    new = read_text(io.BytesIO(b"\nOil paint on canvas\n\n\nZzz zzz\nGelatin silver print\n"))
    table, top = fit.assign(new), fit.top_words()
    assert table.index.tolist() == [2, 5, 6]
    assert table["first words"].tolist()[::2] == ["Oil paint on canvas", "Gelatin silver print"]
    assert "canvas" in set(top[table["topic"][2]])
    assert "gelatin" in set(top[table["topic"][6]])
    assert table.loc[5, ["topic", "probability"]].isna().all()


def test_counts_and_frames_keep_their_names():
    counts = read_counts(io.BytesIO(b"name,cat,tax\nann,9,0\nbob,0,9\ncy,8,1\n"))
    fit = learn_topics(counts, 2)
    assert fit.top_words(1).iloc[0].tolist() == ["cat", "tax"]
    assert fit.assign(counts)[["label", "topic"]].to_numpy().tolist()[1] == ["bob", "B"]
    frame = pd.DataFrame({"tax": [4, 0], "cat": [0, 4]}, index=["x", "y"])
    assert fit.assign(frame)["topic"].to_dict() == {"x": "B", "y": "A"}
    assert fit.assign(pa.table(frame.to_dict("list")))["topic"].tolist() == ["B", "A"]


def test_a_documents_probability_is_how_often_its_topic_is_right():
    rng = np.random.default_rng(0)
    topics = rng.dirichlet(np.full(1000, 0.5), 3)
    train, test = (
        sparse.vstack([sample_documents(Mixture([x], [1]), 600, 4, rng) for x in topics])
        for _ in range(2)
    )
    table = learn_topics(train, 3).assign(test).assign(truth=np.repeat([0, 1, 2], 600)).dropna()
    right = pd.crosstab(table["topic"], table["truth"]).max(axis=1).sum() / len(table)
    assert table["probability"].mean() == pytest.approx(right, abs=0.06)


def test_plain_strings_are_sent_to_the_reader():
    with pytest.raises(InputError, match="read_text"):
        learn_topics(["cat dog", "sun rain"], 2)


def test_a_new_document_scores_the_same_in_any_batch():
    fit = learn_topics(read_text(["oil paint, canvas"] * 30 + ["ink, paper"] * 10), k=2)
    new = ["Oil paint", "Oil on canvas", "Ink on paper"]
    alone = [fit.log_prob(read_text([each]))[0] for each in new]
    assert fit.log_prob(read_text(new)) == pytest.approx(alone)
    assert fit.assign(read_text(["zebra"]))["topic"].isna().all()
    with pytest.raises(InputError, match="'zebra'"):
        fit.log_prob(read_text(["zebra"]))


def test_numbered_words_are_matched_by_number_however_they_are_held():
    counts = pd.DataFrame(np.random.default_rng(0).poisson([[9, 1, 3, 1], [1, 6, 1, 2]] * 40))
    orders = counts, counts.iloc[:, ::-1], counts[[2, 0, 3, 1]]
    for fit in (learn_topics(each, k=2) for each in orders):
        for held in *orders, counts.astype(pd.SparseDtype(float)):
            assert fit.log_prob(held) == pytest.approx(fit.log_prob(counts))
