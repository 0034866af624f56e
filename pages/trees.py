"""EWA and RWM over all spanning trees, or all forests."""

from dataclasses import replace

import streamlit as st

from hedgerow.core.experiments.learners.trees import TreeSettings
from hedgerow.ui.first_look import after_first_look
from hedgerow.ui.gallery import after_round, gallery
from hedgerow.ui.nodes import edge_threshold
from hedgerow.ui.shell.page import Page
from hedgerow.ui.sidebar import Sidebar
from hedgerow.ui.tables import show_table
from hedgerow.viz.dags.picture import first_look_picture
from hedgerow.viz.networks.graphs import FAINTEST
from hedgerow.viz.networks.study import has_many_new_rows
from hedgerow.viz.trees.picture import sampler_picture, trees_picture
from hedgerow.viz.trees.study import batch_outputs, tree_study

page = Page("trees", "Which tree made these rows?")
sidebar = Sidebar(page, TreeSettings)
settings = sidebar.settings()
with sidebar.main:
    threshold = edge_threshold(page, FAINTEST)


def look(_: object) -> None:
    page.show(first_look_picture(settings, "trees", "the rounds are played"))


is_slow = has_many_new_rows(settings)
study = after_first_look(look, tree_study, settings) if is_slow else tree_study(settings)
page.show(trees_picture(study, threshold))

match page.more(["Sampled trees", "Edge by edge", "Batch outputs"]):
    case "Sampled trees":
        gallery(page, study, settings.seed, arrows=False)
    case "Edge by edge":
        trees = tree_study(replace(settings, graphs="trees"))  # The talk's sampler spans.
        page.show(sampler_picture(trees, after_round(page, trees.run)), height=480)
    case "Batch outputs":
        with st.spinner("Scoring each output"):
            show_table(batch_outputs(study))
