"""Running pages without a browser."""

import html
import json
import re
import subprocess
import sys

import pytest
from streamlit.testing.v1 import AppTest

from hedgerow.ui.shell.frame import PAGES
from hedgerow.ui.shell.links import as_link, presets_of

LESSONS = [name for name in PAGES if name != "home"]
PRESETS = [
    pytest.param(name, preset, id=f"{name}: {preset.name}")
    for name in LESSONS
    for preset in presets_of(name)
]


def _script(name):
    import streamlit as st

    from hedgerow.ui.shell.frame import page_named, run_page

    run_page(st.navigation([page_named(name)]))


def open_page(name, **settings):
    """The page after one run, as its link with these settings opens it."""
    app = AppTest.from_function(_script, args=(name,), default_timeout=120)
    app.query_params.update(as_link(settings))
    app.run()
    while app.get("progress"):  # A sweep ends in fragment runs, which only a browser asks for.
        app.run()
    return app


def problems(app):
    """Every error and warning on the page, as plain text."""
    alerts = [*app.exception, *app.error, *app.warning]
    return [re.sub(r"\\(.)", r"\1", alert.value) for alert in alerts]


def answer(app):
    bodies = "".join(element.proto.body for element in app.get("html"))
    return html.unescape(re.search(r'<p class="answer">(.*?)</p>', bodies, re.S)[1])


def scenes(app):
    """As the browser has them, once their later panels have come."""
    found = []
    for data in (json.loads(each.proto.json) for each in app.get("bidi_component")):
        if "scene" in data:
            found.append(json.loads(data["scene"]))
        for place, panel in json.loads(data.get("panels", "{}")).items():
            found[-1]["panels"][int(place)] = panel
    return found


def printed_by(script, folder):
    """What a user's script prints in a fresh process. It must not fail or warn."""
    (folder / "script.py").write_text(script, encoding="utf-8")
    command = sys.executable, "-W", "error::UserWarning", "script.py"
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    return done.stdout
