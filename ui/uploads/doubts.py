"""A reader's doubt: its question, and a button for each reading."""

import pandas as pd
import streamlit as st

from hedgerow.core.errors import InputError
from hedgerow.core.words import shortened
from hedgerow.ui.markdown import markdown_literal
from hedgerow.ui.uploads.slot import Slot
from hedgerow.ui.uploads.upload import Upload

# A preview reads the file once more for each answer.
MOST_PREVIEWED_BYTES = 2**21
PREVIEW_ROWS, PREVIEW_COLUMNS, MOST_PREVIEWS = 3, 3, 3


def ask(slot: Slot, place: str) -> None:
    """In the review, which has the room, each reading's first rows stand below its button."""
    if (upload := slot.latest) is None:
        return
    st.warning(markdown_literal(slot.complaint))
    abreast = place == "review" and len(slot.choices) <= MOST_PREVIEWS
    places = st.columns(len(slot.choices)) if abreast else [st.container(gap="xsmall")]
    for number, (meaning, options) in enumerate(slot.choices.items()):
        with places[number % len(places)]:
            label = markdown_literal(meaning[0].upper() + meaning[1:])
            key = f"answer:{slot.kind}:{place}:{number}"
            st.button(label, key=key, on_click=slot.answer, args=(meaning,), width="stretch")
            if abreast and upload.file.size <= MOST_PREVIEWED_BYTES:
                _preview(upload.answered(options))


def _preview(upload: Upload) -> None:
    try:
        reading = upload.inspect()
    except InputError:
        st.caption("This leaves another point to settle.")
        return
    st.caption(f"{reading.size}.")
    if isinstance(reading.data, pd.DataFrame):
        corner = reading.data.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS].astype(object).fillna("")
        names = [f"**{_cell(name)}**" for name in corner.columns]
        cells = pd.DataFrame([names, *corner.map(_cell).to_numpy().tolist()])
        st.table(cells, border="horizontal", hide_index=True, hide_header=True)


def _cell(value: object) -> str:
    return markdown_literal(shortened(value, 24))
