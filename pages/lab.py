"""Sweeps of any learner's settings."""

import streamlit as st

from hedgerow.ui.lab import running
from hedgerow.ui.lab.controls import design_controls
from hedgerow.ui.shell.page import Page

page = Page("lab", "Which setting is best, and how fast does the error fall?")

with st.sidebar:
    design = design_controls(page)

job = running.job_for(design)
under_way = running.is_running(job)
found = running.watch(page, design, job, under_way)
view = page.more(["Table"])
if not under_way:
    running.best_link(page, found)
if view:
    running.table(found)
