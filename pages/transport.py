"""Wasserstein distance, and how much of it K tosses can see."""

import streamlit as st

from hedgerow.ui.shell.page import Page
from hedgerow.viz.transport.picture import MOST_TWINS, lemma_picture, plan_picture, twins_picture

LESSONS = {"plan": "Plan", "twins": "Twins", "lemma": "Lemma"}
SPACES = {"line": "Line", "triangle": "Triangle"}
STARTS = {
    "line": ("0.1: 4\n0.55: 2\n0.9: 4", "0.3: 3\n0.45: 2\n0.7: 5"),
    "triangle": ("8 1 1: 4\n1 8 1: 3\n1 1 8: 3", "5 1 4: 5\n4 5 1: 3\n1 4 5: 2"),
}

page = Page("transport", "How far apart are two mixtures, and can tosses tell?")


def typed_mixtures(space: str) -> tuple[str, str]:
    """Each space has its own pair of settings, so that switching loses no typing."""
    on_line = space == "line"
    form, suffix = ("bias: weight", "") if on_line else ("shares of A B C: weight", "3")
    p, q = (
        page.text(name.lower() + suffix, f"{name}, as {form}", start, st.text_area, height=120)
        for name, start in zip("PQ", STARTS[space], strict=True)
    )
    st.caption("One point a line. Edit, then click outside the box.")
    return p, q


with st.sidebar:
    shown = page.buttons("lesson", "Lesson", list(LESSONS), format_func=LESSONS.get)
    if shown == "plan":
        space = page.buttons("space", "Points on the", list(SPACES), format_func=SPACES.get)
        p, q = typed_mixtures(space)
    elif shown == "twins":
        k = page.slider("k", "Coins in each mixture, k", 1, MOST_TWINS, 3)
    else:
        tosses = page.slider("tosses", "Tosses K", 2, 40, 12)
        p, q = typed_mixtures("line")

if shown == "plan":
    page.show(plan_picture(p, q, 1 if space == "line" else 3))
else:
    page.show(twins_picture(k) if shown == "twins" else lemma_picture(p, q, tosses))
page.more()
