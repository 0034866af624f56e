"""What a link shows, found by running the page's own script with no browser."""

import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from streamlit import logger
from streamlit.testing.v1 import AppTest

from hedgerow.core.pool import SharedPool
from hedgerow.ui.controls import Control
from hedgerow.ui.lessons.lesson import LessonError
from hedgerow.viz.payload import scene_json
from hedgerow.viz.picture import packed

LONGEST_RUN, PAUSE = 600, 0.1  # seconds
TABLE_ROWS = 50
# A run with no browser replaces Streamlit's runtime, so it can't share a server's process.
_POOL = SharedPool()


@dataclass(frozen=True)
class View:
    answer: str
    footnote: str
    scene: str  # packed
    table: str  # HTML
    controls: Mapping[str, Control]


def view_of(page: str, settings: Mapping[str, str], uploads: Mapping[str, Any]) -> View:
    """`uploads` are a session's slots, by their keys. Raises LessonError for a bad link."""
    view: View = _POOL.submit(1, partial(_view, page, dict(settings), uploads)).result()
    return view


def _script(name: str) -> None:
    import streamlit as st

    from hedgerow.ui.shell.frame import run_page
    from hedgerow.ui.shell.navigation import page_named

    run_page(st.navigation([page_named(name)]))


def _view(name: str, settings: Mapping[str, str], uploads: Mapping[str, Any]) -> View:
    logger.set_log_level("error")
    app = AppTest.from_function(_script, args=(name,), default_timeout=LONGEST_RUN)
    app.query_params.update(settings)
    for key, slot in uploads.items():
        app.session_state[key] = slot
    _refuse_stand_ins(app.run())
    while app.get("progress"):  # A sweep, or a better model, is under way.
        time.sleep(PAUSE)
        app.run()

    page = app.session_state["page"]
    faults = [re.sub(r"\\(.)|\u2060", r"\1", alert.value) for alert in app.main.error]
    # A page may draw what is wrong, such as a chordless cycle, in place of its answer.
    if not page.pictures or (faults and page.pictures[0].answer):
        raise LessonError(faults[0] if faults else "its page has no picture.")
    picture = page.pictures[-1]  # the open view's, if that has one
    tables = [each.value for each in app.main.dataframe]
    return View(
        faults[0] if faults else picture.heading.strip() or page.pictures[0].heading,
        " ".join([*page.notes, picture.footnote]).strip(),
        packed(scene_json(picture.scene).encode()),
        "".join(table.to_html(max_rows=TABLE_ROWS, border=0, na_rep="") for table in tables),
        page.controls,
    )


def _refuse_stand_ins(app: AppTest) -> None:
    """The page falls back on defaults and examples, which a lesson's words are not about."""
    for uploader in app.sidebar.file_uploader:
        if not app.session_state[str(uploader.key).replace("upload:", "slot:")].good:
            raise LessonError(
                "it shows an uploaded file, which a lesson doesn't hold. "
                "Upload the file on that page, then export from My lesson in the app."
            )
    if ignored := app.session_state["page"].ignored:
        pairs = ", ".join(f"{name}={text}"[:60] for name, text in ignored.items())
        raise LessonError(f"its page can't use {pairs}.")
