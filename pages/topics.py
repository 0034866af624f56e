"""Mixtures on the simplex, from short documents."""

import pandas as pd
import streamlit as st

from hedgerow.core.experiments.learners.topics import TopicSettings
from hedgerow.ui.player import download_table
from hedgerow.ui.shell.page import Page
from hedgerow.ui.sidebar import sidebar
from hedgerow.viz.picture import Picture
from hedgerow.viz.topics.figures import choice_scene
from hedgerow.viz.topics.picture import documents_table, topics_picture
from hedgerow.viz.topics.study import choice_of_k, topic_study

LISTED_DOCUMENTS, MOST_LABELS = 1000, 30

page = Page("topics", "Which topics wrote these documents?")
settings = sidebar(page, TopicSettings)
with st.spinner("Learning"):
    study = topic_study(settings)
page.show(topics_picture(study))

match page.more(["Documents", "How many topics?"]):
    case "Documents":
        table, labels = documents_table(study), study.labels
        if labels and "topic" in table and len(set(labels)) <= min(MOST_LABELS, len(labels) // 2):
            st.caption("Documents by label and likeliest topic. The learner never saw the labels.")
            st.dataframe(pd.crosstab(table["label"], table["topic"]).add_prefix("topic "))
        st.dataframe(table.head(LISTED_DOCUMENTS).round(3), hide_index=True)
        download_table(f"All {len(table):,} documents", "documents.csv", lambda: table)
    case "How many topics?":
        with st.spinner("Fitting each k"):
            chosen, held_out = choice_of_k(settings)
        page.show(Picture(choice_scene(held_out, chosen), "choice"), height=340)
