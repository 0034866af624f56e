"""The secondary views that the network pages share."""

import pandas as pd
import streamlit as st

from hedgerow.core import to_bif
from hedgerow.core.arrays import Floats
from hedgerow.core.networks.history import History
from hedgerow.core.networks.mixture import NetworkMixture
from hedgerow.core.networks.rounds import NetworkRun
from hedgerow.ui.player import download, download_table, play
from hedgerow.ui.shell.page import Page
from hedgerow.viz.networks.figures import GALLERY, gallery_scene

SAMPLED_ROWS = 1000


def after_round(page: Page, run: NetworkRun) -> NetworkMixture:
    """RWM's weights at a round of the user's choice; at first, one early enough for doubt."""
    rounds = sorted(
        {at for at in (0, 3, 10, 30, 100, 300, 1000, 3000) if at < run.rounds} | {run.rounds}
    )
    at = page.ladder("after", "After round", rounds, min(30, run.rounds), width=400)
    return run.after(at, rwm=True)


def gallery(page: Page, run: NetworkRun, positions: Floats, seed: int, arrows: bool) -> None:
    """Exact draws with their probabilities, and one of them to drag, read and download."""
    from hedgerow.viz.networks.draggable import (
        network_html,  # Here, because pyvis imports IPython: half a second.
    )

    mixture = after_round(page, run)
    networks = mixture.sample_networks(GALLERY, seed)
    probabilities = list(map(mixture.structure_probability, networks))
    play(gallery_scene(networks, probabilities, positions, arrows), "gallery", height=400)
    options = [*map(str, range(1, GALLERY + 1)), "best"]
    label = "Drag the nodes of a draw, or of the best network after the last round"
    picked = page.choice("draw", label, options, widget=st.segmented_control, required=True)
    network = run.last().best_network() if picked == "best" else networks[int(picked) - 1]
    st.iframe(network_html(network, positions), height=400)
    with st.container(horizontal=True):
        download("This network (BIF)", "network.bif", lambda: to_bif(network))
        rows = f"{SAMPLED_ROWS:,} rows from"
        download_table(
            f"{rows} it (CSV)", "network_rows.csv", lambda: network.sample(SAMPLED_ROWS, seed)
        )
        download_table(
            f"{rows} the final mixture (CSV)",
            "mixture_rows.csv",
            lambda: run.last().sample(SAMPLED_ROWS, seed),
        )


def history_table(run: NetworkRun, past: History) -> pd.DataFrame:
    """Regret and each possible edge's probability, at every round that the player shows."""
    names = run.experts.schema.columns
    columns = {"round": past.rounds, "EWA regret": past.ewa_regret, "RWM regret": past.rwm_regret}
    for u, v in zip(*past.edges.max(axis=0).nonzero(), strict=True):
        columns[f"P({names[u]} -> {names[v]})"] = past.edges[:, u, v]
    return pd.DataFrame(columns)
