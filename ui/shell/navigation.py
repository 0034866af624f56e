"""The pages, by talk. Each has a script in pages/, a folder in viz/ and a picture in assets/."""

from typing import TYPE_CHECKING

import streamlit as st

from hedgerow.viz.assets import ROOT

if TYPE_CHECKING:
    from streamlit.navigation.page import StreamlitPage

# Each page's title, and its line on the home page.
TALKS = {
    "networks": {
        "Experts": "The whole idea, in miniature.",
        "Trees": "Weights on all trees settle.",
        "Chordal": "Which way do arrows point?",
        "DAGs": "What depends on what?",
        "Ask": "If we know this, what follows?",
        "Claims": "The talk's costs, measured.",
    },
    "mixtures": {
        "Coins": "Five learners, with honest error bands.",
        "Transport": "The distance that judges them.",
        "Topics": "From coins to documents, step by step.",
        "Groups": "Both talks in one model: kinds of rows.",
    },
}
TITLES = {title.lower(): title for title in ("Home", *TALKS["networks"], *TALKS["mixtures"], "Lab")}
PAGES = list(TITLES)
TITLES["lesson"] = "My lesson"  # It has no picture of its own.


def page_named(name: str) -> "StreamlitPage":
    return st.Page(ROOT / "pages" / f"{name}.py", title=TITLES[name], default=name == "home")


def menu() -> dict[str, list["StreamlitPage"]]:
    talks = {talk.title(): [title.lower() for title in pages] for talk, pages in TALKS.items()}
    groups = {"": ["home", "lab", "lesson"], **talks}
    return {group: list(map(page_named, names)) for group, names in groups.items()}
