"""The one player, for still figures too. Python computes a scene once; the browser plays it."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import streamlit as st

from .assets import asset_text
from .payload import SCRIPT, STYLE, scene_json, standalone_html
from .scene import Scene

if TYPE_CHECKING:
    import pandas as pd

_component = st.components.v2.component(
    "hedgerow_player",
    js=SCRIPT + asset_text("player/streamlit.js"),
    css=STYLE,
    # Plotly's styles are the document's, and don't reach into a shadow root.
    isolate_styles=False,
)


def play(
    scene: Scene,
    name: str,
    numbers: "Callable[[], pd.DataFrame] | None" = None,
    height: int | None = None,
) -> None:
    """Show a scene, with its downloads. With no `height` it takes the rest of the first screen.

    `name` is unique on the page, and names the files. `numbers` is called on download.
    """
    _component(key=f"player-{name}", data={"scene": scene_json(scene), "height": height})
    with st.container(horizontal=True, horizontal_alignment="right", key=f"downloads-{name}"):
        if height is None:
            st.session_state["page"].footer = st.container(width="stretch")
        if len(scene.captions) > 1:
            download("Animation", f"{name}.html", lambda: standalone_html(scene, name))
        if numbers:
            download_table("CSV", f"{name}.csv", numbers)


def download(label: str, file_name: str, content: Callable[[], str | bytes]) -> None:
    st.download_button(
        label,
        content,
        file_name,
        key=f"download-{file_name}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


def download_table(label: str, file_name: str, table: "Callable[[], pd.DataFrame]") -> None:
    from core.data import csv_bytes

    download(label, file_name, lambda: csv_bytes(table()))
