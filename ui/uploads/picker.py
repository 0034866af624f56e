"""Where a page's data comes from: a generator, an example or an upload."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import streamlit as st

from hedgerow.core.data import example_path, inspect_file
from hedgerow.core.words import shortened
from hedgerow.ui.markdown import markdown_literal
from hedgerow.ui.shell.page import Page
from hedgerow.ui.uploads.review import review
from hedgerow.ui.uploads.slot import Slot
from hedgerow.viz.cache import cached

HINTS = {
    "table": "CSV, TSV or a workbook: a row for each observation, a column for each variable.",
    "edges": "An edge a line: `a,b` or `a - b`.",
    "coins": "Columns `heads,tosses` and perhaps `count`, or a coin a line: `HHTH`.",
    "counts": "A row for each document and a column for each word; columns `doc,word,count`; "
    "or plain text, a document a line.",
}
NOTES_IN_VIEW = 2


@dataclass(frozen=True, eq=False)
class Picked:
    data: Any  # what the kind's reader returns
    name: str
    code: str  # an expression of the public API that reads it
    key: str  # equal only for the same content, name and corrections


def pick_data(page: Page, kind: str, examples: Mapping[str, str]) -> Picked | None:
    """Draw the picker. `examples` maps file stems to labels. None means: generate.

    The kind "counts" takes plain text too.
    """
    source = page.buttons("data", "Data", ["generate", "example", "upload"], format_func=str.title)
    if source == "generate":
        return None
    if source == "upload" and (picked := pick_upload(kind)):
        return picked
    label = "Until then, an example" if source == "upload" else "Example"
    name = page.choice("example", label, list(examples), format_func=examples.get)
    code = f"read_{kind}(example_path({name!r}))"
    return Picked(_example(name, kind), examples[name], code, code)


@cached
def _example(name: str, kind: str) -> Any:
    # Stating the format spares the first picture the time to load the detectors.
    return inspect_file(example_path(name), kind, separator=",", encoding="utf-8").data


def pick_upload(kind: str, label: str = "Your file") -> Picked | None:
    """Draw an uploader, and return the session's last readable file of this kind, on any page."""
    slot = st.session_state.setdefault(f"slot:{kind}", Slot(kind))
    file = st.file_uploader(label, key=f"upload:{kind}", help=HINTS[kind], on_change=slot.dismiss)
    if file and file.file_id != slot.file_id:
        slot.receive(file.file_id, file.name, file.getvalue())
    with st.spinner("Reading the file"):
        slot.read()

    if slot.latest and slot.fault:
        stays = f" Still using {slot.good[0].name}." if slot.good else ""
        st.error(markdown_literal(f"{shortened(slot.latest.name, 60)}: {slot.fault}{stays}"))
    elif slot.good:
        upload, reading = slot.good
        lines = [f"{shortened(upload.name, 60)}: {reading.size}."]
        lines += [shortened(note, 110) for note in reading.notes[:NOTES_IN_VIEW]]
        if len(reading.notes) > NOTES_IN_VIEW:
            lines[-1] += f" And {len(reading.notes) - NOTES_IN_VIEW:,} more."
        st.caption("  \n".join(map(markdown_literal, lines)))
    if slot.latest:
        title = "Correct the reading" if slot.fault else "Check or correct"
        slot.reviewing |= st.button(title, key=f"review:{kind}", width="stretch")
    if slot.reviewing:
        st.dialog("What was read", width="large", on_dismiss=slot.end_review)(review)(slot)

    if not slot.good:
        return None
    upload, reading = slot.good
    return Picked(reading.data, upload.name, upload.code, upload.digest + upload.code)
