"""The Topics page."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from driving import answer, notes, open_page, printed_by, problems, scenes

from hedgerow.core import example_path, learn_topics, read_text
from hedgerow.core.experiments.dataset import Dataset
from hedgerow.core.experiments.learners import topics
from hedgerow.core.experiments.learners.topics import TRUTHS, TopicSettings
from hedgerow.ui.shell.links import presets_of
from hedgerow.ui.shell.page import CODE
from hedgerow.viz.topics.picture import topics_picture
from hedgerow.viz.topics.study import topic_study
from hedgerow.viz.topics.tables import documents_table

TATE = {"data": "example", "example": "tate_media"}
SMALL = {"documents": 1000, "letters": 30}


def titles(app):
    return [panel["title"] for panel in scenes(app)[0]["panels"]]


def labels(app, title):
    """The texts of each set of labels, in the last panel with this in its title."""
    panel = [each for each in scenes(app)[0]["panels"] if title in each["title"]][-1]
    return [mark["text"] for mark in panel["marks"] if mark["kind"] == "Labels"]


def posts(count):
    """Three themes in turn, among stop words and links."""
    rng, themes = np.random.default_rng(0), ["internationalisation", "tax", "sea"]
    return [
        f"The {' '.join(f'{themes[n % 3]}{word}' for word in rng.integers(15, size=6))} t.co/{n}"
        for n in range(count)
    ]


def upload(name, content, **settings):
    app = open_page("topics", data="upload", **settings)
    return app.file_uploader[0].set_value((name, content, "text/plain")).run()


@pytest.mark.parametrize("preset", presets_of("topics")[1:4], ids=lambda preset: preset.name)
def test_a_comparison_shows_its_rival_far_behind(preset):
    ours, rival = map(
        float, re.findall(r"\d\.\d{3}", answer(open_page("topics", **preset.settings)))
    )
    assert ours < rival / 2


def test_the_player_steps_through_the_pipeline():
    shown = " ".join(titles(open_page("topics")))
    for step in (
        "Before",
        "After",
        "spectrum",
        "cube",
        "projection",
        "from the truth",
        "telling words",
    ):
        assert step in shown


@pytest.mark.parametrize("method", ["tomography", "auto"])
@pytest.mark.parametrize("truth", TRUTHS)
def test_every_truth_is_learned(truth, method):
    app = open_page("topics", truth=truth, method=method, **SMALL)
    assert problems(app) == []
    assert "Wasserstein distance" in answer(app)


def test_single_words_get_a_message():
    (message,) = problems(open_page("topics", length=1, **SMALL))
    assert "longer documents" in message


def test_many_topics_fall_back_on_likelihood():
    app = open_page("topics", k=8, length=40, **SMALL)
    assert "by likelihood" in notes(app)


@pytest.mark.parametrize("model", ["topics", "slice"])
def test_digits_are_drawn_as_pictures(model):
    app = open_page("topics", data="example", model=model, method="auto", view="Documents")
    assert problems(app) == []
    assert titles(app)[-1].endswith("as pictures")


@pytest.mark.parametrize("method", ["tomography", "auto"])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("lines.txt", b"cat dog cat pet\nsun rain wind sun\nred blue red\n" * 5),
        ("long.csv", b"doc,word,count\n1,<b>x</b>,4\n2,b,3\n2,c,1\n3,c,5\n"),
        ("same.csv", b"a,b\n2,2\n2,2\n2,2\n0,0\n"),
        ("one.csv", b"a,b\n3,0\n4,0\n5,0\n"),
    ],
)
def test_small_uploads_get_an_answer(name, content, method):
    app = upload(name, content, method=method, view="Documents")
    if name == "one.csv":  # a column with all the tokens is asked about
        next(each for each in app.button if "is a word" in each.label.lower()).click().run()
    assert problems(app) == []
    assert "mixture of 3 topics" in answer(app)


def test_the_digits_topics_are_named_by_letters():
    app = open_page("topics", data="example", k=10, view="Documents")
    (names,) = labels(app, "as pictures")
    assert [name[0] for name in names] == [*"ABCDEFGHIJ"]
    assert list(app.dataframe[0].value.columns) == [f"topic {name}" for name in "ABCDEFGHIJ"]


@pytest.mark.parametrize("k", [8, 18])
def test_every_topic_of_a_text_gets_ten_whole_words_by_likelihood(k):
    app = open_page("topics", **TATE, k=k, view="Words")
    fit = learn_topics(read_text(example_path("tate_media"), "medium"), k)
    expected = fit.top_words(10).to_numpy()
    names, words = labels(app, "telling words")
    assert len(names) == k
    assert words == expected.T.ravel().tolist()
    assert (app.dataframe[0].value.to_numpy() == expected).all()
    assert f"{k} topics" in answer(app)
    assert "English stop words" in notes(app)


def test_the_csv_has_the_pictures_words():
    texts = read_text(posts(90))
    settings = TopicSettings(data=Dataset(texts, digest="csv"), holdout=False)
    table = topics_picture(topic_study(settings)).numbers()
    fit = learn_topics(texts, 3)
    assert table["word"].tolist() == fit.top_words(10).to_numpy().T.ravel().tolist()
    assert table.groupby("topic")["weight"].first().tolist() == fit.weights.tolist()
    assert table["probability"][0] == fit.points[0, texts.letters.index(table["word"][0])]


@pytest.mark.parametrize("method", ["tomography", "auto"])
@pytest.mark.parametrize("k", [3, 8])
def test_the_answer_has_as_many_topics_as_the_chart_chooses(method, k):
    size = {"documents": 3000, "letters": 30, "length": 25}
    app = open_page("topics", k=k, method=method, choose=True, view="How many topics?", **size)
    assert f"mixture of {k} topics" in answer(app)
    assert any(f"choose {k} topics" in each.value for each in app.markdown)
    assert len(labels(app, "telling words")[0]) == k


def test_a_chart_that_disagrees_with_the_sidebar_says_so():
    app = upload("posts.txt", "\n".join(posts(120)).encode(), k=5, view="How many topics?")
    assert any(re.search("choose 3 topics.*has the 5", each.value) for each in app.markdown)


def test_a_tables_text_column_is_found_and_can_be_changed(tmp_path):
    table = pd.DataFrame({"likes": range(90), "title": ["red fox", "old sea"] * 45})
    table.assign(post=posts(90)).to_csv(tmp_path / "posts.csv", index=False)
    app = upload("posts.csv", (tmp_path / "posts.csv").read_bytes(), view=CODE)
    assert problems(app) == []
    assert "90 links" in notes(app)
    assert any(word.startswith("internationalisation") for word in labels(app, "telling words")[1])
    assert printed_by(app.code[-1].value, tmp_path).strip().replace("-", "−") in answer(app)
    (choice,) = [box for box in app.selectbox if box.label == "Text column"]
    _, words = labels(choice.set_value("title").run(), "telling words")
    assert set(words) == {"red", "fox", "old", "sea"}


@pytest.mark.parametrize("holdout", [False, True])
def test_a_large_file_is_sampled_and_every_line_scored_under_its_number(holdout, monkeypatch):
    monkeypatch.setattr(topics, "MOST_CELLS", 600)
    lines = posts(300)
    texts = read_text(io.BytesIO("\n\n".join(lines).encode()))
    data = TopicSettings.usable(Dataset(texts, digest="large"))
    assert data.value.matrix.shape[0] < 150
    assert "all 300 are scored" in data.notes[-1]
    table = documents_table(topic_study(TopicSettings(data=data, holdout=holdout)))
    assert table["line"].tolist() == list(range(1, 600, 2))
    assert all(map(str.startswith, lines, table["first words"].str.rstrip("…")))
    assert table["topic"].tolist() == table["topic"][:3].tolist() * 100
    assert table["topic"].nunique() == 3


@pytest.mark.parametrize("k", [2, 5])
def test_an_upload_opens_on_as_many_topics_as_it_has(k):
    rng = np.random.default_rng(k)
    words = np.array([[f"{'abcde'[t] * 3}{w}x" for w in "klmnopqr"] for t in range(k)])
    text = "\n".join(" ".join(rng.choice(words[n % k], 12)) for n in range(400))
    app = upload("mine.txt", text.encode())
    assert f"mixture of {k} topics" in answer(app)


def test_a_topic_lists_no_word_that_it_never_uses():
    texts = read_text(["oil paint canvas oil"] * 30 + ["ink paper pen ink"] * 30)
    study = topic_study(TopicSettings(data=Dataset(texts, digest="two kinds"), k=2))
    listed = topics_picture(study).numbers().groupby("topic")["word"].agg(frozenset)
    assert {*listed} == {frozenset({"oil", "paint", "canvas"}), frozenset({"ink", "paper", "pen"})}
