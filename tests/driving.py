"""Running pages without a browser."""

import html
import json
import re
import subprocess
import sys
import threading

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from hedgerow.ui.shell.links import as_link, presets_of
from hedgerow.ui.shell.navigation import PAGES
from hedgerow.viz.ask.study import THREAD

MOST_RUNS = 2000
LESSONS = [name for name in PAGES if name != "home"]
PRESETS = [
    pytest.param(name, preset, id=f"{name}: {preset.name}")
    for name in LESSONS
    for preset in presets_of(name)
]


def _script(name):
    import streamlit as st

    from hedgerow.ui.shell.frame import run_page
    from hedgerow.ui.shell.navigation import page_named

    run_page(st.navigation([page_named(name)]))


def open_page(name, session=None, /, **settings):
    """The page as its link with these settings opens it, in a new session or the given one."""
    app = AppTest.from_function(_script, args=(name,), default_timeout=300)
    app.query_params.update(as_link(settings))
    for key, value in (session or {}).items():
        app.session_state[key] = value
    return finish(app.run())


def finish(app, until=None):
    """A sweep goes on in fragment runs, which only a browser asks for."""
    for _ in range(MOST_RUNS):
        if until() if until else not app.get("progress"):
            return app
        for thread in threading.enumerate():
            if thread.name == THREAD:  # The Ask page learns its model there.
                thread.join()
        app.run()
    pytest.fail("The page's work does not end.")


def uploader(app, name):
    """Its key changes with each file."""
    return next(each for each in app.file_uploader if each.key.split("#")[0] == f"upload:{name}")


def upload(app, text, kind="table", name="mine.csv"):
    uploader(app, kind).set_value((name, text.encode(), "text/csv"))
    return finish(app.run())


def messy_table(rows=500, columns=7, seed=0):
    """A chain of measurements with long names and blanks, then columns unrelated to it."""
    rng = np.random.default_rng(seed)
    sex = rng.integers(2, size=rows)
    table, value = {"Sex at birth, as stated": np.array(["female", "male"])[sex]}, 2.0 * sex
    for name in "height (cm)", "weight (kg) <b>", "waist - at the navel", "pressure":
        value = 0.85 * (value - value.mean()) / value.std() + rng.normal(0, 0.5, rows)
        table[name] = np.where(rng.random(rows) < 0.02, np.nan, 100 + 10 * value).round(2)
    for number in range(len(table), columns):
        table[f"Q{number} - an unrelated question"] = rng.choice(["agree", "disagree"], rows)
    return pd.DataFrame(table).to_csv(index=False)


def problems(app):
    """Every error and warning on the page, as plain text."""
    alerts = [*app.exception, *app.error, *app.warning]
    return [re.sub(r"\\(.)", r"\1", alert.value) for alert in alerts]


def answer(app):
    bodies = "".join(element.proto.body for element in app.get("html"))
    return html.unescape(re.search(r'<p class="answer">(.*?)</p>', bodies, re.S)[1])


def notes(app):
    """What stands beside the answer."""
    bodies = "".join(element.proto.body for element in app.get("html"))
    return html.unescape(" ".join(re.findall(r'<p class="notes">(.*?)</p>', bodies, re.S)))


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
