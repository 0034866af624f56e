"""What every page promises, checked on each of its presets."""

import re
import warnings

import plotly.graph_objects as go
import pytest
from driving import (
    LESSONS,
    PRESETS,
    answer,
    messy_table,
    open_page,
    printed_by,
    problems,
    scenes,
    upload,
)

from hedgerow.core.experiments.learners import LEARNERS
from hedgerow.ui.shell.links import presets_of
from hedgerow.ui.shell.page import CODE

KINDS = {each.page: each.kind for each in LEARNERS.values()}
NUMBER = r"-?\d[\d,]*(?:\.\d+)?(?:e[-+]?\d+)?"


def numbers_in(text):
    return [number.rstrip(",") for number in re.findall(NUMBER, text.replace("−", "-"))]


def assert_the_answer_has(output, app):
    printed, said = numbers_in(output), iter(numbers_in(answer(app)))
    assert printed
    assert all(number in said for number in printed), f"{printed}, in order, in {answer(app)}"


@pytest.mark.parametrize(("name", "preset"), PRESETS)
def test_a_preset_opens_from_its_link_on_valid_figures(name, preset):
    app = open_page(name, **preset.settings)
    assert problems(app) == []
    assert app.button_group(key=f"{name}:preset").value == preset.name
    assert set(app.query_params) == set(preset.settings), "a preset lists no default"
    assert answer(app)
    for panel in scenes(app)[0]["panels"]:
        go.Figure(panel["figure"])


@pytest.mark.parametrize(("name", "preset"), PRESETS)
def test_the_code_gives_the_pages_numbers(name, preset, capsys):
    """In this process, which spares the imports. The next test gives each page's code its own."""
    app = open_page(name, **{**preset.settings, "view": CODE})
    capsys.readouterr()
    with warnings.catch_warnings(action="error", category=UserWarning):
        exec(app.code[-1].value, {})
    assert_the_answer_has(capsys.readouterr().out, app)


UPLOADS = {
    "table": messy_table(),
    "coins": "name,heads,tosses\n"
    + "".join(f"c{n},{n * n % 11},{10 + n % 7}\n" for n in range(90)),
    "counts": "cat,dog,fish\n" + "".join(f"{n % 5},{n % 2 * 6},{n % 3}\n" for n in range(1, 90)),
}


@pytest.mark.parametrize(("name", "kind"), {"lab": "table", **KINDS}.items())
def test_the_code_gives_an_uploads_numbers_and_the_answer_names_it(name, kind, tmp_path):
    app = open_page(name, data="upload", view=CODE)
    assert "Your file is gone" in app.info[0].value
    upload(app, UPLOADS[kind], kind)
    assert problems(app) == []
    assert "mine.csv" in answer(app)
    (tmp_path / "mine.csv").write_text(UPLOADS[kind], encoding="utf-8")
    assert_the_answer_has(printed_by(app.code[-1].value, tmp_path), app)


@pytest.mark.parametrize("name", LESSONS)
def test_every_view_opens(name):
    first = open_page(name)
    assert 3 <= len(presets_of(name)) <= 5
    assert presets_of(name)[0].settings == {}
    for view in first.button_group(key=f"{name}:view").options:
        app = open_page(name, view=view)
        assert problems(app) == []
        assert len(list(app.main)) > len(list(first.main))


@pytest.mark.parametrize("name", LESSONS)
def test_a_damaged_link_opens_on_defaults_and_says_so(name):
    app = open_page(name, seed="1e999", nonsense="<b>", view="nothing")
    (message,) = problems(app)
    assert all(part in message for part in ("seed=1e999", "nonsense=<b>", "view=nothing"))
    assert answer(app) == answer(open_page(name))
