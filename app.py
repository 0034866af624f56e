"""Hedgerow's navigation. Start it with `hedgerow` or `streamlit run app.py`."""

import streamlit as st

from hedgerow.ui.shell.frame import run_page
from hedgerow.ui.shell.navigation import menu
from hedgerow.ui.shell.startup import lifespan
from hedgerow.ui.shell.workarounds import ROUTES


def main() -> None:
    run_page(st.navigation(menu(), position="top"))


app = st.App(main, routes=ROUTES, lifespan=lifespan)
