import base64
import gzip
import json
import re
import sys
from pathlib import Path

import pytest
from driving import answer, messy_table, open_page, scenes, upload

from hedgerow import cli
from hedgerow.ui.lessons.export import lesson_html
from hedgerow.ui.lessons.files import TOURS, tour_named
from hedgerow.ui.lessons.lesson import Lesson, LessonError, Slider, Stop
from hedgerow.viz.picture import packed_plotly

pytestmark = pytest.mark.slow
SAMPLE = Path(__file__).with_name("version_1.toml")


def content_of(page):
    return json.loads(re.search(r'id="lesson">(.*?)</script>', page, re.S)[1])


def scene_of(content, view):
    return json.loads(gzip.decompress(base64.b64decode(content["scenes"][view["scene"]])))


def run(monkeypatch, *arguments):
    monkeypatch.setattr(sys, "argv", ["hedgerow", "export", *map(str, arguments)])
    cli.main()


def test_the_command_writes_the_scenes_that_the_pages_show(monkeypatch, tmp_path):
    run(monkeypatch, SAMPLE, "-o", tmp_path / "talk.html")
    page = (tmp_path / "talk.html").read_text(encoding="utf-8")
    assert page.count(packed_plotly()) == 1
    content = content_of(page)
    first, _, third = content["stops"]
    assert (first["label"], first["start"]) == ("Rounds T", 1)
    for view, rounds in zip(first["views"], [20, 50, 200], strict=True):
        app = open_page("experts", rounds=rounds, bias=0.9)
        assert view["answer"].startswith(answer(app))
        assert scene_of(content, view) == scenes(app)[0]
    app = open_page("trees", strength=0.2, rounds=100, view="Edge by edge")
    assert scene_of(content, third["views"][0]) == scenes(app)[1]


@pytest.mark.parametrize("arguments", [["nowhere.toml"], [SAMPLE, "-o", SAMPLE]])
def test_the_command_refuses_a_missing_lesson_and_never_overwrites_one(monkeypatch, arguments):
    with pytest.raises(SystemExit, match="2"):
        run(monkeypatch, *arguments)


@pytest.mark.parametrize(
    ("stop", "message"),
    [
        (Stop("Bad", "transport", {"space": "cube"}), "can't use space=cube"),
        (Stop("Bad", "transport", {"p": "soup"}), "soup"),
        (Stop("Bad", "transport", slider=Slider("spice", ("1", "2"))), '"spice", which is not'),
        (Stop("Bad", "transport", slider=Slider("space", ("line", "cube"))), "space=cube"),
        (Stop("Bad", "trees", {"data": "upload"}), "an uploaded file"),
    ],
)
def test_a_stop_that_would_show_something_else_is_refused_by_name(stop, message):
    with pytest.raises(LessonError, match=rf"Stop 2 \(Bad\): .*{message}"):
        lesson_html(Lesson(stops=(Stop("Good", "transport"), stop)))


def test_a_sweep_is_finished_a_fault_is_drawn_and_a_table_is_kept():
    sweep = {"learner": "experts", "seeds": "2", "view": "Table"}
    stops = Stop("Sweep", "lab", sweep), Stop("Cycle", "chordal", {"shape": "asia"})
    lab, cycle = (stop["views"][0] for stop in content_of(lesson_html(Lesson("", stops)))["stops"])
    assert lab["answer"].startswith(answer(open_page("lab", **sweep)))
    assert "<table" in lab["table"]
    assert "chord" in cycle["answer"]


def test_the_app_exports_its_sessions_upload():
    app = upload(open_page("trees", data="upload"), messy_table(100, 5))
    app.button(key="add-view").click().run()
    uploads = {"slot:table": app.session_state["slot:table"]}
    (stop,) = content_of(lesson_html(app.session_state["lesson"], uploads))["stops"]
    assert "mine.csv" in answer(app)
    assert stop["views"][0]["answer"].startswith(answer(app))


@pytest.mark.parametrize("tour", TOURS)
def test_a_whole_tour_exports_in_under_12_mb(tour):
    assert len(lesson_html(tour_named(tour)).encode()) < 12e6
