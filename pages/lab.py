"""Sweeps of any learner's settings."""

import streamlit as st

from hedgerow.ui.lab import running as lab_views
from hedgerow.ui.lab.controls import design_controls
from hedgerow.ui.shell.page import CODE, Page
from hedgerow.viz.lab.answer import code

page = Page("lab", "Which setting is best, and how fast does the error fall?")

with st.sidebar:
    design = design_controls(page)

job = lab_views.job_for(design)
running = lab_views.is_running(job)
found = lab_views.watch(page, design, job, running)
page.note(lab_views.notes(design))

view = page.more(["Table", "Formulas"])
if not running:
    lab_views.best_link(page, found)
if view == "Table":
    lab_views.table(found)
elif view == "Formulas":
    page.formulas()
elif view == CODE:
    page.code(*code(found))
