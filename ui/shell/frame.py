"""What surrounds every page: the style, and the last word on errors."""

import logging
from typing import TYPE_CHECKING

import streamlit as st

from hedgerow.ui.markdown import markdown_literal
from hedgerow.ui.shell.startup import load_core, load_the_rest
from hedgerow.ui.shell.tabs import this_tab
from hedgerow.ui.shell.workarounds import start_script
from hedgerow.viz.assets import ASSETS, asset_text

if TYPE_CHECKING:
    from streamlit.navigation.page import StreamlitPage


def run_page(page: "StreamlitPage") -> None:
    st.set_page_config(
        page_title=f"{page.title} · Hedgerow",
        page_icon=str(ASSETS / "icon.svg"),
        layout="wide",
        initial_sidebar_state=270,
    )
    st.html(f"<style>{asset_text('streamlit.css', 'app.css')}</style>")
    st.session_state["page"], complete = None, False
    if page.url_path:
        start_script()
        load_core()
    with this_tab().rest() if page.title == "Home" else this_tab().run():
        try:
            page.run()
            complete = True
        except Exception as error:
            st.error(markdown_literal(_explain(error)))
    if drawn := st.session_state["page"]:
        drawn.finish(complete)
    else:
        st.session_state.pop("link", None)
    if not page.url_path:
        start_script()  # while the visitor chooses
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
