"""The Topics page."""

import re

import pytest
from driving import answer, notes, open_page, problems, scenes

from hedgerow.core.experiments.learners.topics import TRUTHS
from hedgerow.ui.shell.links import presets_of

SMALL = {"documents": 1000, "letters": 30}


def titles(app):
    return [panel["title"] for panel in scenes(app)[0]["panels"]]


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
    for step in "Before", "After", "spectrum", "cube", "projection", "Tran₁", "telling letters":
        assert step in shown


@pytest.mark.parametrize("method", ["tomography", "auto"])
@pytest.mark.parametrize("truth", TRUTHS)
def test_every_truth_is_learned(truth, method):
    app = open_page("topics", truth=truth, method=method, **SMALL)
    assert problems(app) == []
    assert "Wasserstein distance" in answer(app)


def test_single_letters_get_a_message():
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
    assert problems(app) == []
    assert "mixture of 3 topics" in answer(app)
