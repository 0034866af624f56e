"""What Hedgerow is, in one screen: two ways in, and then every page."""

import base64

import streamlit as st

from hedgerow.ui.shell.navigation import TALKS, page_named
from hedgerow.ui.shell.startup import load_core
from hedgerow.ui.shell.tours import link_to
from hedgerow.ui.uploads.uploader import dropped_file
from hedgerow.viz.assets import ASSETS, asset_text

TOURS = {
    "networks": (
        "Bayesian networks",
        "Make every network an expert, and weigh them all exactly as the rows arrive.",
    ),
    "mixtures": (
        "Mixtures",
        "Each coin is tossed only a few times. Recover the whole population of coins.",
    ),
}
CARDS = TALKS | {"mixtures": TALKS["mixtures"] | {"Lab": "Sweep any learner's settings."}}


def card(title: str, about: str) -> None:
    name = title.lower()
    picture = base64.b64encode((ASSETS / "pictures" / f"{name}.png").read_bytes()).decode()
    with st.container(border=True, key=f"card-{name}", gap=None, height="stretch"):
        st.html(f'<img alt="" src="data:image/png;base64,{picture}">')
        st.page_link(page_named(name), label=f"**{title}**")
        st.html(f"<p>{about}</p>")


def drop_zone() -> None:
    """The readers are loaded only once there is a file, so that this page opens at once."""
    place = st.empty()
    with place.container(gap="xsmall"):
        st.html("<h4>Or drop in your file</h4>")
        label = "A table, successes out of trials, text, a network or a lesson"
        file = dropped_file(label, "upload:any")
    if file or "slot:dropped" in st.session_state:
        load_core()
        from hedgerow.ui.uploads.routing import ask_which, send_on

        if file:
            send_on(*file)
        ask_which(place)


st.html(f"<style>{asset_text('home.css')}</style>")
with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    st.title("Hedgerow", anchor=False, width="content")
    st.html(
        '<p class="lead">Watch algorithms learn a probability distribution from its samples, '
        "on data with a known truth or on your own.</p>"
    )

tours, own = st.columns([3, 2])
with tours, st.container(key="way-tours", gap="xsmall", height="stretch"):
    st.html("<h4>Take a tour</h4>")
    for column, (tour, (title, about)) in zip(st.columns(2), TOURS.items(), strict=True):
        with column.container(key=f"talk-{tour}", gap="xsmall"):
            link_to(tour, 1, f"**{title}**", ":material/arrow_forward:")
            st.html(f"<p>{about}</p>")
with own, st.container(key="way-file", height="stretch"):
    drop_zone()

for cards in CARDS.values():
    for column, (title, line) in zip(st.columns(len(cards)), cards.items(), strict=True):
        with column:
            card(title, line)
