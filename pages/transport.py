"""Wasserstein distance, and how much of it K tosses can see."""

import streamlit as st

from hedgerow.core.mixtures.typed import read_mixture
from hedgerow.ui.shell.page import Page
from hedgerow.viz.gestures import Gesture, pairs_text, read_pairs
from hedgerow.viz.transport.challenge import challenge_picture, moves_after
from hedgerow.viz.transport.editing import edited, with_handles
from hedgerow.viz.transport.picture import MOST_TWINS, lemma_picture, plan_picture, twins_picture

LESSONS = {"plan": "Plan", "challenge": "Try it", "twins": "Twins", "lemma": "Lemma"}
SPACES = {"line": "Line", "triangle": "Triangle"}
WORDS = {"line": 1, "triangle": 3}
STARTS = {
    "line": ("0.1: 4\n0.55: 2\n0.9: 4", "0.3: 3\n0.45: 2\n0.7: 5"),
    "triangle": ("8 1 1: 4\n1 8 1: 3\n1 1 8: 3", "5 1 4: 5\n4 5 1: 3\n1 4 5: 2"),
}
HINTS = {
    "line": "Drag a bar's dot to move or resize it, and double-click to remove it. +P and +Q add.",
    "triangle": "Drag a dot to move, or a diamond to resize; double-click removes. +P and +Q add.",
    "challenge": "Click a disc of P, then one of Q: as much mass moves as fits.",
}

page = Page("transport", "How far apart are two mixtures, and can tosses tell?")


def setting(name: str, space: str) -> str:
    """Each space has its own pair of settings, so that switching loses no typing."""
    return name.lower() + ("" if space == "line" else "3")


def typed_mixtures(space: str) -> tuple[str, str]:
    form = "bias: weight" if space == "line" else "shares of A B C: weight"
    p, q = (
        page.text(setting(name, space), f"{name}, as {form}", start, st.text_area, height=120)
        for name, start in zip("PQ", STARTS[space], strict=True)
    )
    st.caption("One point a line. Edit, then click outside the box.")
    return p, q


def show_plan(p: str, q: str, space: str) -> None:
    mixtures = {"P": read_mixture("P", p, WORDS[space]), "Q": read_mixture("Q", q, WORDS[space])}

    def edit(gesture: Gesture) -> None:
        texts = edited(mixtures, gesture)
        page.change({setting(name, space): text for name, text in texts.items()})

    picture = with_handles(plan_picture(p, q, WORDS[space]), mixtures)
    page.show(picture, on_gesture=edit, hint=HINTS[space])


def show_challenge(p: str, q: str, space: str) -> None:
    weights = [read_mixture(*each, WORDS[space]).weights for each in (("P", p), ("Q", q))]
    page.tie("moves", (p, q))
    moves = read_pairs(page.value("moves", "", lambda text: pairs_text(read_pairs(text))))

    def move(gesture: Gesture) -> None:
        page.change({"moves": moves_after(weights[0], weights[1], moves, gesture)})

    picture = challenge_picture(p, q, WORDS[space], moves)
    page.show(picture, on_gesture=move, hint=HINTS["challenge"])


with st.sidebar:
    shown = page.buttons("lesson", "Lesson", list(LESSONS), format_func=LESSONS.get)
    if shown in ("plan", "challenge"):
        space = page.buttons("space", "Points on the", list(SPACES), format_func=SPACES.get)
        p, q = typed_mixtures(space)
    elif shown == "twins":
        k = page.slider("k", "Coins in each mixture, k", 1, MOST_TWINS, 3)
    else:
        tosses = page.slider("tosses", "Tosses K", 2, 40, 12)
        p, q = typed_mixtures("line")

if shown == "plan":
    show_plan(p, q, space)
elif shown == "challenge":
    show_challenge(p, q, space)
else:
    page.show(twins_picture(k) if shown == "twins" else lemma_picture(p, q, tosses))
page.more()
