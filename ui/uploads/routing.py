"""A file that is dropped on the home page, on its way to the page that suits it."""

import html
import io
from typing import Any

import streamlit as st

from hedgerow.core.file_kinds import kinds_of
from hedgerow.core.words import shortened
from hedgerow.ui.lessons import editor
from hedgerow.ui.markdown import markdown_literal
from hedgerow.ui.shell.navigation import page_named
from hedgerow.ui.uploads.picker import hand_over, slot_named
from hedgerow.ui.uploads.slot import Slot

# Each kind's page, the link that opens it on the upload, and its name in a question.
DESTINATIONS = {
    "table": ("dags", {"data": "upload"}, "A table of variables"),
    "coins": ("coins", {"data": "upload"}, "Successes out of trials"),
    "counts": ("topics", {"data": "upload"}, "Documents"),
    "edges": ("chordal", {"skeleton": "uploaded"}, "A skeleton's edges"),
    "network": ("ask", {"network": "file"}, "A network"),
}
UNDECIDED = "dropped:kinds"


def send_on(name: str, content: bytes) -> None:
    """Open the file's page. A file of two kinds waits, within the budget, for `ask_which`."""
    _waiting().remove()
    if name.lower().endswith(".toml"):
        editor.attempt(editor.load, content)
        st.switch_page(page_named("lesson"))
    kinds = st.session_state[UNDECIDED] = kinds_of(name, content)
    if kinds[1:]:
        _waiting().receive(name, content)
    else:
        _open(kinds[0], name, content)


def ask_which(place: Any) -> None:
    """If a file is waiting, fill the uploader's `place` with a button for each of its kinds."""
    slot = _waiting()
    if slot.refusal:
        st.error(markdown_literal(slot.refusal))
    if not (upload := slot.latest):
        return
    with place.container(gap="small"):
        st.html(f"<h4>What does {html.escape(shortened(upload.name, 32))} hold?</h4>")
        with st.container(horizontal=True):
            kinds = st.session_state[UNDECIDED]
            chosen = [kind for kind in kinds if st.button(DESTINATIONS[kind][2], type="primary")]
        st.button("Choose another file", on_click=slot.remove, type="tertiary")
    if chosen:
        content = upload.file.read(io.BytesIO.getvalue)
        slot.remove()
        _open(chosen[0], upload.name, content)


def _waiting() -> Slot:
    return slot_named("table", "dropped")


def _open(kind: str, name: str, content: bytes) -> None:
    """If the file can't be read, its page says why, beside the means to correct the reading."""
    page, link, _ = DESTINATIONS[kind]
    if kind == "edges" and slot_named("table", "table").data:
        link = link | {"data": "upload"}
    with st.spinner("Reading the file"):
        hand_over(kind, name, content)
    st.switch_page(page_named(page), query_params=link)
