"""The visitor's own lesson: reorder, edit, download, load and export it."""

import streamlit as st

from hedgerow.ui.lessons import editor
from hedgerow.ui.lessons.files import TOURS, tour_named, write_lesson
from hedgerow.ui.lessons.lesson import LessonError
from hedgerow.ui.markdown import markdown_literal
from hedgerow.ui.shell.tours import MINE, lesson_named


def uploaded() -> None:
    if file := st.session_state["lesson:file"]:
        editor.attempt(lambda: editor.load(file.getvalue()))


stops = lesson_named(MINE).stops
with st.sidebar:
    editor.edit_title()
    label = "Load a lesson, in place of this one"
    st.file_uploader(label, key="lesson:file", on_change=uploaded, max_upload_size=1)
    st.caption("A lesson lasts until you reload. Download it to keep it.")

st.subheader("My lesson", anchor=False)
actions = st.container(horizontal=True, vertical_alignment="center")
faults = st.container()
if fault := editor.fault_at(0):
    faults.error(fault)
for number in range(1, len(stops) + 1):
    editor.edit_stop(number)

if stops:
    try:
        with actions:
            editor.offer_files()
    except LessonError as error:
        faults.error(markdown_literal(error))
else:
    st.info(
        "Open any page, set it as you like, and press **Add this view to my lesson** at the top "
        "of its sidebar. Or load a lesson, or start from a tour."
    )
    for tour in TOURS:
        copy = (write_lesson(tour_named(tour)),)
        st.button(f"Start from the {tour} tour", key=tour, on_click=editor.load, args=copy)
