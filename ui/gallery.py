"""The view of sampled networks that Trees and Chordal share."""

import streamlit as st

from hedgerow.core import to_bif
from hedgerow.core.networks.mixture import NetworkMixture
from hedgerow.core.networks.rounds import NetworkRun
from hedgerow.ui.player import download, download_table
from hedgerow.ui.shell.page import Page
from hedgerow.viz.networks.graphs import lettered
from hedgerow.viz.networks.picture import GALLERY, gallery_picture
from hedgerow.viz.networks.study import RoundsStudy

SAMPLED_ROWS = 1000
EARLY_ROUND = 30  # early enough for doubt


def after_round(page: Page, run: NetworkRun, first: int = EARLY_ROUND) -> NetworkMixture:
    """RWM's weights at a round of the user's choice."""
    rounds = [at for at in (0, 3, 10, 30, 100, 300, 1000, 3000) if at < run.rounds]
    at = page.ladder(
        "after", "After round", [*rounds, run.rounds], min(first, run.rounds), width=400
    )
    return run.after(at, rwm=True)


def gallery(page: Page, study: RoundsStudy, seed: int, arrows: bool) -> None:
    """The best network and some exact draws, and one of them to drag, read and download."""
    # Here, because pyvis imports IPython: half a second.
    from hedgerow.viz.networks.draggable import network_html

    mixture, last = after_round(page, study.run, study.run.rounds), study.run.last()
    draws = mixture.sample_networks(GALLERY, seed)
    height = 400 if lettered(study.names) else 900  # Names need the room.
    page.show(gallery_picture(study, mixture, draws, arrows), height=height)
    options = ["best", *map(str, range(1, GALLERY + 1))]
    label = "Drag the nodes of the best network, or of a draw"
    picked = page.choice("draw", label, options, widget=st.segmented_control, required=True)
    network = last.best_network() if picked == "best" else draws[int(picked) - 1]
    st.iframe(network_html(network, study.positions), height=400)
    with st.container(horizontal=True):
        download("This network (BIF)", "network.bif", lambda: to_bif(network))
        rows = f"{SAMPLED_ROWS:,} rows from"
        download_table(
            f"{rows} it (CSV)", "network_rows.csv", lambda: network.sample(SAMPLED_ROWS, seed)
        )
        download_table(
            f"{rows} the final mixture (CSV)",
            "mixture_rows.csv",
            lambda: last.sample(SAMPLED_ROWS, seed),
        )
