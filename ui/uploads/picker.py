"""Where a page's data comes from: a generator, an example or an upload."""

from functools import partial
from typing import Any

import streamlit as st

from hedgerow.core.data import example_path
from hedgerow.core.data.files.layout import written_cells
from hedgerow.core.experiments.dataset import Dataset
from hedgerow.core.inspection import inspect_file
from hedgerow.core.words import shortened
from hedgerow.ui.markdown import markdown_literal
from hedgerow.ui.shell.page import Page
from hedgerow.ui.shell.tabs import this_tab
from hedgerow.ui.uploads.budget import BUDGET
from hedgerow.ui.uploads.doubts import ask
from hedgerow.ui.uploads.review import Corrections, review
from hedgerow.ui.uploads.slot import Slot
from hedgerow.ui.uploads.uploader import dropped_file
from hedgerow.viz.cache import cached, use_upload

EXAMPLES = {
    "table": {
        "house_votes_1984": "House votes, 1984",
        "titanic": "Titanic",
        "penguins": "Penguins",
        "digit_pixels": "Digits in black and white",
    },
    "counts": {"digits": "Handwritten digits", "tate_media": "Tate's artworks, by medium"},
    "coins": {
        "saxony12": "Boys in Saxon families",
        "weldon": "Weldon's dice",
        "batting_1970": "Batting in 1970",
    },
}
TEXT_COLUMNS = {"tate_media": "medium"}
HINTS = {
    "table": "CSV, a workbook, Parquet or ARFF: a row an observation, a column a variable.",
    "network": "A BIF file, or a network model that Hedgerow saved.",
    "edges": "An edge a line: `a,b` or `a - b`.",
    "bif": "A Bayesian network in the BIF format, plain or gzipped.",
    "coins": "Columns `heads,tosses` and perhaps `count`, or a coin a line: `HHTH`.",
    "counts": "A row for each document and a column for each word; columns `doc,word,count`; "
    "Matrix Market; a table with a column of text; or plain text, a document a line.",
}
NOTES_IN_VIEW = 2
ANOTHERS_STATES = "Its cells are put in the model's own states and bins."
UNREAD = "Your file is not read yet: the sidebar says why."
SOURCE = "data", "example"  # the settings that say where the data is from


def pick_data(page: Page, kind: str, generate: str = "Generate") -> Dataset | None:
    """Draw the picker. None means: generate, whose button may have another label.

    The kind "counts" takes plain text too.

    A visitor has one current data set of each kind, which follows them from page to page.
    """
    session = st.session_state
    moved, source = session.get("picker") != (page.name, kind), source_of(page)
    if moved and not page.dictated and session.get(f"current:{kind}", source) != source:
        for name in SOURCE:
            page.settings.pop(name, None)
        page.settings.update(session[f"current:{kind}"])
        st.rerun()  # The presets are drawn already, and one may be lit that is about other data.
    picked = _pick(page, kind, generate)
    session["picker"], session[f"current:{kind}"] = (page.name, kind), source_of(page)
    return picked


def source_of(page: Page) -> dict[str, str]:
    """The part of a page's link that chooses its data."""
    return {name: page.settings[name] for name in SOURCE if name in page.settings}


def _pick(page: Page, kind: str, generate: str) -> Dataset | None:
    sources = {"generate": generate, "example": "Example", "upload": "Upload"}
    source = page.buttons("data", "Data", list(sources), format_func=sources.get)
    picked = pick_upload(kind) if source == "upload" else None
    _await_file(page, source == "upload", picked)
    linked = page.arrived or st.session_state.get("upload linked", False)
    waiting = source == "upload" and st.session_state[f"slot:{kind}"].latest
    st.session_state["upload linked"] = linked and source == "upload" and not waiting
    if picked or source == "generate":
        page.withdraw_notice()
        return picked
    label, examples = "Until then, an example" if source == "upload" else "Example", EXAMPLES[kind]
    name = page.choice("example", label, list(examples), format_func=examples.get)
    if source == "upload":
        gone = "Your file is gone, as a link or a reload doesn't keep it. Upload it again."
        lead = gone if st.session_state["upload linked"] else "No file is uploaded yet."
        lead = UNREAD if waiting else lead
        page.notice(f"{lead} Until then, this is an example: {examples[name]}.")
    if column := TEXT_COLUMNS.get(name):
        code = f"read_text(example_path({name!r}), {column=})"
        return Dataset(_example(name, "text", column), examples[name], code)
    code = f"read_{kind}(example_path({name!r}))"
    cells = partial(written_cells, example_path(name), {})
    return Dataset(_example(name, kind), examples[name], code, cells=cells)


def _await_file(page: Page, is_wanted: bool, picked: Dataset | None) -> None:
    """A link's settings are about its file, so they are taken again when that comes."""
    name, link = st.session_state.pop("awaited", (None, {}))
    if page.arrived:
        name, link = (None, {}) if picked else (page.name, st.query_params.to_dict())
    if is_wanted and name == page.name and link.keys() - {*SOURCE}:
        if picked:
            page.follow(link)
        st.session_state["awaited"] = name, link


@cached
def _example(name: str, kind: str, column: str = "") -> Any:
    # Stating the format spares the first picture the time to load the detectors.
    options = {"separator": ",", "encoding": "utf-8"} | ({"column": column} if column else {})
    return inspect_file(example_path(name), kind, **options).data


def pick_upload(kind: str, label: str = "Your file", name: str = "") -> Dataset | None:
    """Draw an uploader, and return the session's last readable file of this kind, on any page.

    A second table, of rows for a model, needs a `name` of its own.
    """
    name = name or kind
    slot = slot_named(kind, name)
    with this_tab().uploading:
        if file := dropped_file(label, f"upload:{name}", help=HINTS[kind]):
            slot.receive(*file)
            del file
        if slot.latest is not slot.tried:
            with st.spinner("Reading the file"):
                slot.read()
    if slot.latest:
        held = markdown_literal(shortened(slot.latest.name, 24))
        st.button(f"× Remove {held}", key=f"remove:{name}", on_click=slot.remove, width="stretch")

    if slot.refusal:
        st.error(markdown_literal(slot.refusal))
    if slot.choices:
        ask(slot, "sidebar" if name == kind else name)
    elif slot.fault:
        st.error(markdown_literal(slot.complaint))
    elif slot.good:
        upload, reading = slot.good
        sheet = f", from {reading.origin} of {len(reading.sheets)}" * (len(reading.sheets) > 1)
        lines = [f"{shortened(upload.name, 60)}: {reading.size}{sheet}."]
        notes = reading.notes if name == kind else (ANOTHERS_STATES,)
        lines += [shortened(note, 110) for note in notes[:NOTES_IN_VIEW]]
        if len(notes) > NOTES_IN_VIEW:
            lines[-1] += f" And {len(notes) - NOTES_IN_VIEW:,} more."
        st.caption("  \n".join(map(markdown_literal, lines)))
    if slot.latest:
        Corrections(slot, slot.latest).text_column()
    if slot.latest and kind != "network":
        title = "Correct the reading" if slot.fault else "Check or correct"
        slot.reviewing |= st.button(title, key=f"review:{name}", width="stretch")
    if slot.reviewing:
        st.dialog("What was read", width="large", on_dismiss=slot.end_review)(review)(slot)

    if slot.data:
        use_upload(slot.data.digest)
    return slot.data


def lack_of_network(kind: str) -> str:
    """Why `pick_upload` gave none."""
    is_unread = slot_named(kind, kind).latest
    return UNREAD if is_unread else "No network is uploaded, and a link doesn't keep one."


def hand_over(kind: str, name: str, content: bytes) -> Slot:
    """Read a file that was dropped elsewhere, and make it this visitor's data of its kind."""
    slot = slot_named(kind, kind)
    with this_tab().uploading:
        slot.receive(name, content)
        slot.read()
    st.session_state[f"current:{kind}"] = {"data": "upload"}
    return slot


def slot_named(kind: str, name: str) -> Slot:
    slot: Slot = st.session_state.setdefault(f"slot:{name}", Slot(kind))
    BUDGET.enrol(slot, this_tab().session)
    return slot
