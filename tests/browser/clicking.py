"""An app with two marks to click."""

import streamlit as st

from hedgerow.ui.controls import Controls
from hedgerow.ui.player import play
from hedgerow.ui.shell.workarounds import ROUTES
from hedgerow.viz.marks import Boxes, Segments
from hedgerow.viz.scene import Panel, Scene


def main():
    page = Controls("clicks")
    chosen = page.value("chosen", "nothing", str)
    edge = Segments(0, 2, 4, 2, width=1, arrow=True, keys=['"edge"'], clickable=True)
    bar = Boxes(0, 0, 4, 1, keys=["bar"], tips=["The bar"], clickable=True)
    scene = Scene({"main": Panel(chosen).add(edge, bar)}, captions=list("abc"))
    play(scene, "clicks", height=400, on_click=lambda key: page.change({"chosen": key}))
    page.write_link(complete=True)


app = st.App(main, routes=ROUTES)
