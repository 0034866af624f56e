"""The Trees page's secondary views."""

import pandas as pd
import streamlit as st

from hedgerow.core import Trees, learn_network
from hedgerow.core.structures.edge_by_edge import edge_by_edge
from hedgerow.core.structures.trees import TreeSpace
from hedgerow.ui.network_views import after_round
from hedgerow.ui.player import play
from hedgerow.ui.shell.page import Page
from hedgerow.viz.networks.study import EWA
from hedgerow.viz.trees.figures import sampler_scene
from hedgerow.viz.trees.study import CHOW_LIU, TreeStudy

MOST_STEPS = 40
AVERAGED_ROUNDS = 40


def sampler(page: Page, study: TreeStudy, seed: int) -> None:
    names = study.run.experts.schema.columns
    if not 2 <= len(names) <= MOST_STEPS:
        st.info(f"The step-through takes 2 to {MOST_STEPS} variables; this data has {len(names)}.")
        return
    choices = edge_by_edge(TreeSpace(len(names)), after_round(page, study.run).log_weights, seed)
    play(sampler_scene(names, study.positions, choices), "sampler", height=480)


def outputs(study: TreeStudy, seed: int) -> None:
    """The three ways to turn the rounds into one answer, beside the tuned mixture and Chow-Liu."""
    run, rows = study.run, study.rows
    judge, every = study.verdicts.judge, max(run.rounds // AVERAGED_ROUNDS, 1)
    with st.spinner("Scoring each output"):
        tuned = learn_network(rows.train, Trees(), seed=seed)
        averaged = "all rounds" if every == 1 else f"one round in {every:,}"
        chosen = f"η = {tuned.eta:.3g} and {tuned.tables}"
        results = {
            "The last round's prediction": study.verdicts.last(EWA),
            f"Improper: the average prediction of {averaged}": judge(run.average(every)),
            "Proper: RWM's tree in a random round": judge(run.random_round(seed)),
            f"The last prediction with {chosen}, chosen from the training rows": judge(tuned),
            "Chow-Liu's tree": study.verdicts.last(CHOW_LIU),
        }
    numbers = list(map(rows.number, results.values()))
    st.dataframe(
        pd.DataFrame({"Output": list(results), f"{rows.measure}, in nats": numbers}),
        hide_index=True,
    )
