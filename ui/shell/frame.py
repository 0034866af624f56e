"""What surrounds every page: the list of pages, the style, and the last word on errors."""

import logging
from typing import TYPE_CHECKING

import streamlit as st
from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import Route

from hedgerow.ui.markdown import markdown_literal
from hedgerow.ui.shell.startup import load_core, load_plotly, load_the_rest
from hedgerow.viz.assets import ASSETS, PLOTLY_JS, ROOT, asset_text

if TYPE_CHECKING:
    from streamlit.navigation.page import StreamlitPage

PAGES = ["home", "experts", "trees", "chordal", "coins", "transport", "topics", "lab"]


def _plotly(request: Request) -> FileResponse:
    # Compressing it for each visitor would hold up the server for longer than sending it takes.
    headers = {"Content-Encoding": "identity"}
    return FileResponse(PLOTLY_JS, headers=headers, media_type="text/javascript")


# The prefix lets the app run under `server.baseUrlPath`.
ROUTES = [Route("/{prefix:path}player/plotly.js", _plotly)]


def page_named(name: str) -> "StreamlitPage":
    return st.Page(ROOT / "pages" / f"{name}.py", title=name.title(), default=name == "home")


def run_page(page: "StreamlitPage") -> None:
    st.set_page_config(
        page_title=f"{page.title} · Hedgerow",
        page_icon=str(ASSETS / "icon.svg"),
        layout="wide",
        initial_sidebar_state=270,
    )
    st.html(f"<style>{asset_text('app.css')}</style>")
    st.session_state["page"], complete = None, False
    try:
        if page.url_path:
            load_plotly()
            load_core()
        page.run()
        complete = True
    except Exception as error:
        st.error(markdown_literal(_explain(error)))
    if drawn := st.session_state["page"]:
        drawn.finish(complete)
    else:
        st.session_state.pop("link", None)
    load_the_rest()


def _explain(error: Exception) -> str:
    from hedgerow.core.errors import InputError  # Here, so that the home page starts without SciPy.

    if isinstance(error, InputError):
        return str(error)
    logging.getLogger("hedgerow").error("A page failed.", exc_info=error)
    return (
        "Something went wrong in Hedgerow, not in your input. Try a preset or other settings; "
        "the details are in the terminal that started the app."
    )
