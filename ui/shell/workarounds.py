"""All the Python that works round Streamlit. The rest is in assets/streamlit.js and .css."""

import inspect
import webbrowser
from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st
from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import Route

from hedgerow.viz.assets import PLAYER_SCRIPT, PLAYER_STYLE, PLOTLY_JS, asset_text

component = st.components.v2.component(
    "hedgerow",
    js=PLAYER_SCRIPT + asset_text("streamlit.js"),
    css=PLAYER_STYLE,
    # Plotly's styles are the document's, and don't reach into a shadow root.
    isolate_styles=False,
)


def start_script() -> None:
    """With no scene the component only runs its script, which also starts loading Plotly."""
    component(key="script", data={})


def open_browser() -> None:
    """As Streamlit does for a plain script, but not for an `st.App`."""
    if not st.get_option("server.headless"):
        port, path = st.get_option("server.port"), st.get_option("server.baseUrlPath").strip("/")
        webbrowser.open(f"http://{st.get_option('browser.serverAddress')}:{port}/{path}")


def _plotly(request: Request) -> FileResponse:
    # Compressing it for each visitor would hold up the server for longer than sending it takes.
    headers = {"Content-Encoding": "identity"}
    return FileResponse(PLOTLY_JS, headers=headers, media_type="text/javascript")


# The prefix lets the app run under `server.baseUrlPath`.
ROUTES = [Route("/{prefix:path}player/plotly.js", _plotly)]


def starting_at(value: object, widget: Callable[..., Any], options: Mapping[str, Any]) -> dict:
    """The argument that a new widget starts from, which each kind of widget names its own way."""
    parameters = inspect.signature(widget).parameters
    if "index" in parameters:
        return {"index": list(options["options"]).index(value)}
    return {"default" if "default" in parameters else "value": value}
