"""What Hedgerow is, in one screen."""

import base64

import streamlit as st

from hedgerow.ui.shell.frame import page_named
from hedgerow.ui.shell.tours import link_to, stops_of
from hedgerow.viz.assets import ASSETS


def card(name: str, about: str) -> None:
    picture = base64.b64encode((ASSETS / "pictures" / f"{name}.png").read_bytes()).decode()
    with st.container(border=True, key=f"card-{name}", gap=None, height="stretch"):
        st.html(f'<img alt="" src="data:image/png;base64,{picture}">')
        st.page_link(page_named(name), label=f"**{name.title()}**")
        st.html(f"<p>{about}</p>")


def talk(tour: str, title: str, about: str, cards: dict[str, str]) -> None:
    first, *rest = st.columns([1.15, 1, 1, 1], vertical_alignment="center")
    with first, st.container(key=f"talk-{tour}", gap="xsmall"):
        st.html(f"<h4>{title}</h4><p>{about}</p>")
        link_to(stops_of(tour)[0], "Take the tour", ":material/arrow_forward:")
    for column, (name, line) in zip(rest, cards.items(), strict=True):
        with column:
            card(name, line)


heading, lab = st.columns([2.15, 2], vertical_alignment="center")
with heading:
    st.title("Hedgerow", anchor=False)
    st.html(
        '<p class="lead">Watch algorithms learn a probability distribution from its samples, '
        "on data with a known truth or on your own.</p>"
    )
with lab:
    card("lab", "Sweep any learner's parameters over seeds, and open the best setting.")

talk(
    "networks",
    "Bayesian networks, by online learning",
    "Make every network an expert, and weigh them all exactly as the rows arrive.",
    {
        "experts": "The whole idea, small enough to see.",
        "trees": "Weights over all spanning trees settle.",
        "chordal": "Which way do the arrows point?",
    },
)
talk(
    "mixtures",
    "Mixtures, from snapshots",
    "Each coin is tossed only a few times. Recover the whole population of coins.",
    {
        "coins": "Five learners, with honest error bands.",
        "transport": "The distance that judges them.",
        "topics": "From coins to documents, step by step.",
    },
)
