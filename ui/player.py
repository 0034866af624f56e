"""The one player, for still figures too. Python computes a scene once; the browser plays it."""

import zlib
from collections import Counter
from collections.abc import Callable

import pandas as pd
import streamlit as st

from hedgerow.core.data import csv_bytes
from hedgerow.ui.shell.workarounds import component
from hedgerow.viz.gestures import Gesture
from hedgerow.viz.payload import later_json, scene_json
from hedgerow.viz.picture import Picture
from hedgerow.viz.scene import Later, Scene


def play(
    scene: Scene,
    name: str,
    numbers: Callable[[], pd.DataFrame] | None = None,
    height: int | None = None,
    answer: Callable[[], str] = str,
    on_click: Callable[[str], None] | None = None,
    on_gesture: Callable[[Gesture], None] | None = None,
    hint: str = "",
) -> None:
    """Show a scene, with its downloads. With no `height` it takes the rest of the first screen.

    `name` is unique on the page, and names the files. `numbers` is called on download, as is
    `answer`, which heads the animation. `on_click` is called with the key of a clickable
    mark, and `on_gesture` with any other gesture, before the next run. `hint` says what to touch.
    """
    first = scene_json(scene, drafts=True)
    key, heard = f"player-{name}", st.session_state.setdefault("gestures heard", Counter())
    # A gesture that changes nothing is answered too, so that a dragged mark goes back.
    address = {"name": name, "checksum": zlib.crc32(first.encode(), heard[name])}

    def hear() -> None:
        gesture = Gesture(**st.session_state[key]["gesture"])
        heard[name] += 1
        if on_click and gesture.kind == "click":
            on_click(gesture.key)
        elif on_gesture:
            on_gesture(gesture)

    live = bool(on_click or on_gesture)
    component(
        key=key,
        data={**address, "scene": first, "height": height, "live": live, "hint": hint},
        on_gesture_change=hear,
    )
    with st.container(horizontal=True, horizontal_alignment="right", key=f"downloads-{name}"):
        if height is None:
            st.session_state["page"].footer = st.container(width="stretch")
        if len(scene.captions) > 1:
            download("Animation", f"{name}.html", lambda: Picture(scene, name, answer()).to_html())
        if numbers:
            download_table("CSV", f"{name}.csv", numbers)
    if any(isinstance(panel, Later) for _, panel in scene.placed()):
        component(key=f"later-{name}", data={**address, "panels": later_json(scene)})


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


def download_table(label: str, file_name: str, table: Callable[[], pd.DataFrame]) -> None:
    download(label, file_name, lambda: csv_bytes(table()))
