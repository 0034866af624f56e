"""What Hedgerow is, in one screen."""

import base64

import streamlit as st

from hedgerow.ui.shell.navigation import TALKS, page_named
from hedgerow.ui.shell.tours import link_to
from hedgerow.viz.assets import ASSETS, asset_text


def card(title: str, about: str) -> None:
    name = title.lower()
    picture = base64.b64encode((ASSETS / "pictures" / f"{name}.png").read_bytes()).decode()
    with st.container(border=True, key=f"card-{name}", gap=None, height="stretch"):
        st.html(f'<img alt="" src="data:image/png;base64,{picture}">')
        st.page_link(page_named(name), label=f"**{title}**")
        st.html(f"<p>{about}</p>")


def talk(tour: str, title: str, about: str) -> None:
    first, cards = st.columns([1, 4.4], vertical_alignment="center")
    rest = cards.columns(len(TALKS[tour]))
    with first, st.container(key=f"talk-{tour}", gap="xsmall"):
        st.html(f"<h4>{title}</h4><p>{about}</p>")
        link_to(tour, 1, "Take the tour", ":material/arrow_forward:")
    for column, (name, line) in zip(rest, TALKS[tour].items(), strict=True):
        with column:
            card(name, line)


st.html(f"<style>{asset_text('home.css')}</style>")
heading, lab = st.columns([2.15, 2], vertical_alignment="center")
with heading:
    st.title("Hedgerow", anchor=False)
    st.html(
        '<p class="lead">Watch algorithms learn a probability distribution from its samples, '
        "on data with a known truth or on your own.</p>"
    )
with lab:
    card("Lab", "Sweep any learner's parameters over seeds, and open the best setting.")

talk(
    "networks",
    "Bayesian networks, by online learning",
    "Make every network an expert, and weigh them all exactly as the rows arrive.",
)
talk(
    "mixtures",
    "Mixtures, from snapshots",
    "Each coin is tossed only a few times. Recover the whole population of coins.",
)
