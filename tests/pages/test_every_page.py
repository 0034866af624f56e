"""What every page promises, checked on each of its presets."""

import re

import plotly.graph_objects as go
import pytest
from driving import LESSONS, PRESETS, answer, open_page, printed_by, problems, scenes

from hedgerow.ui.shell.links import presets_of
from hedgerow.ui.shell.page import CODE

NUMBER = r"-?\d[\d,]*(?:\.\d+)?(?:e[-+]?\d+)?"


def numbers_in(text):
    return {number.rstrip(",") for number in re.findall(NUMBER, text.replace("−", "-"))}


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
def test_the_code_gives_the_pages_numbers(name, preset, tmp_path):
    app = open_page(name, **{**preset.settings, "view": CODE})
    printed = numbers_in(printed_by(app.code[-1].value, tmp_path))
    assert printed
    assert printed <= numbers_in(answer(app))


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
