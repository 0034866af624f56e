"""Mixtures on the simplex, from short documents."""

import streamlit as st

from hedgerow.core.experiments.learners.topics import TopicSettings
from hedgerow.ui.player import download_table
from hedgerow.ui.shell.page import Page
from hedgerow.ui.sidebar import sidebar
from hedgerow.ui.tables import show_table
from hedgerow.viz.topics.picture import choice_picture, topics_picture, with_rival
from hedgerow.viz.topics.study import choice_of_k, topic_study
from hedgerow.viz.topics.tables import documents_table, labels_table, top_words_table, words_table

LISTED_DOCUMENTS = 1000

page = Page("topics", "Which topics wrote these documents?")
settings = sidebar(page, TopicSettings)
with st.spinner("Learning"):
    study = topic_study(settings)
page.show(picture := topics_picture(study))
if study.rival:
    page.amend(with_rival(picture, study, study.rival))

match page.more(["Words"] * (not study.dimension) + ["Documents", "How many topics?"]):
    case "Words":
        st.dataframe(top_words_table(study))
        download_table("Every word", "words.csv", lambda: words_table(study, every=True))
    case "Documents":
        table = documents_table(study)
        if (by_label := labels_table(table)) is not None:
            st.caption("Documents by label and likeliest topic. The learner never saw the labels.")
            st.dataframe(by_label)
        show_table(table.head(LISTED_DOCUMENTS).round(3))
        download_table(f"All {len(table):,} documents", "documents.csv", lambda: table)
    case "How many topics?":
        with st.spinner("Fitting each k"):
            page.show(choice_picture(study, *choice_of_k(settings)), height=340)
