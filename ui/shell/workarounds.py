"""All the Python that works round Streamlit. The rest is in assets/streamlit.js and .css."""

import inspect
import webbrowser
from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st
from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import Route
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.typing import UploadedFile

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


def repeating(seconds: float, draw: Callable[[], None] | None) -> None:
    """Draw now and every so often, in runs of this part alone. Once that is over, give None.

    The browser's timer may fire just as the page stops it, and must still find its fragment.
    """

    @st.fragment(run_every=seconds if draw else None)
    def part() -> None:
        if draw:
            draw()

    part()


def session_id() -> str:
    context = get_script_run_ctx(suppress_warning=True)
    return context.session_id if context else ""


def is_connected(session: str) -> bool:
    """Streamlit only tells a script that its tab has closed when it next draws."""
    return not Runtime.exists() or Runtime.instance().is_active_session(session)


def living_sessions() -> set[str]:
    """Those that are connected, or may still reconnect. Call it on the server's event loop.

    Left alone, Streamlit lets go of the others only when one more disconnects.
    """
    sessions: Any = Runtime.instance()._session_mgr
    sessions._session_storage._cache.expire()
    return {each.session.id for each in sessions.list_sessions()}


def release_upload(file: UploadedFile) -> None:
    """Streamlit keeps a file for as long as its session, even when its uploader has gone."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]


def bytes_in_uploaders() -> int:
    """Of every session's files that have arrived and not yet been released."""
    families: Any = Runtime.instance().uploaded_file_mgr.get_stats() if Runtime.exists() else {}
    return sum(each.byte_length for family in families.values() for each in family)
