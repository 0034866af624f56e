"""The Chordal page's secondary views."""

import numpy as np
import streamlit as st

from hedgerow.core.structures.clique_by_clique import clique_by_clique
from hedgerow.ui.network_views import after_round
from hedgerow.ui.player import play
from hedgerow.ui.shell.page import Page
from hedgerow.viz.chordal.cliques import sampler_scene
from hedgerow.viz.chordal.study import ChordalStudy

MOST_CLIQUES = 40


def sampler(page: Page, study: ChordalStudy, seed: int) -> None:
    cliques = [clique for clique in study.cliques.cliques if len(clique) > 1]
    if not 1 <= len(cliques) <= MOST_CLIQUES:
        st.info(
            f"The step-through takes 1 to {MOST_CLIQUES} cliques with an edge; this skeleton has "
            f"{len(cliques)}."
        )
        return
    experts, weights = study.run.experts, after_round(page, study.run).log_weights
    choices = clique_by_clique(experts.space, cliques, weights, seed)
    stages = np.array([weights, *(choice.log_weights for choice in choices)])
    edges = experts.edges(experts.space.marginals(stages)).clip(0, 1)
    play(sampler_scene(study, choices, edges), "sampler", height=440)
