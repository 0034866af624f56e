"""The guided tours: each stop is a preset with a few sentences and one thing to try."""

import html
import tomllib
from dataclasses import dataclass
from functools import cache

import streamlit as st

from hedgerow.ui.shell.links import as_link, presets_of
from hedgerow.ui.shell.navigation import page_named
from hedgerow.viz.assets import asset_text

TOURS = ("networks", "mixtures")


@dataclass(frozen=True)
class Stop:
    title: str
    text: str
    attempt: str
    page: str
    link: dict[str, str]


@cache
def stops_of(tour: str) -> list[Stop]:
    stops = []
    for number, stop in enumerate(tomllib.loads(asset_text(f"tours/{tour}.toml"))["stop"], 1):
        (preset,) = (each for each in presets_of(stop["page"]) if each.name == stop["preset"])
        link = preset.settings | as_link(stop.get("settings", {}) | {"tour": tour, "stop": number})
        stops.append(Stop(stop["title"], stop["text"], stop["try"], stop["page"], link))
    return stops


def link_to(stop: Stop, label: str, icon: str, presenting: bool = False) -> None:
    link = stop.link | ({"present": "1"} if presenting else {})
    st.page_link(page_named(stop.page), label=label, icon=icon, query_params=link)


def show_stop(tour: str, number: int, presenting: bool) -> None:
    stops = stops_of(tour)
    stop = stops[number - 1]
    with st.container(horizontal=True, vertical_alignment="center", key="tour", wrap=False):
        st.html(
            f"<p><b>{number} of {len(stops)}. {html.escape(stop.title)}.</b> "
            f"{html.escape(stop.text)} <b>Try:</b> {html.escape(stop.attempt)}</p>"
        )
        with st.container(width=90):
            if number < len(stops):
                with st.container(key="tour-next"):
                    link_to(stops[number], "Next", ":material/arrow_forward:", presenting)
            else:
                st.page_link(page_named("home"), label="Done", icon=":material/check:")
            if number > 1:
                with st.container(key="tour-back"):
                    link_to(stops[number - 2], "Back", ":material/arrow_back:", presenting)
        st.button("✕", help="Close the tour", type="tertiary", on_click=_close, key="tour-close")


def _close() -> None:
    page = st.session_state["page"]
    page.change({}, keep=set(page.settings) - {"tour", "stop"})
