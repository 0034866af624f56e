"""Hedgerow's navigation. Start it with `hedgerow` or `streamlit run app.py`."""

import streamlit as st

from hedgerow.ui.shell.frame import PAGES, page_named, run_page
from hedgerow.ui.shell.startup import lifespan
from hedgerow.ui.shell.workarounds import ROUTES


def main() -> None:
    run_page(st.navigation([page_named(name) for name in PAGES], position="top"))


app = st.App(main, routes=ROUTES, lifespan=lifespan)
