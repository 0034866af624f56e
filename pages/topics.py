"""Mixtures on the simplex, from short documents."""

import streamlit as st

from hedgerow.core.mixtures.simplex.generators import SLICE_SHAPES
from hedgerow.ui import topic_views
from hedgerow.ui.player import play
from hedgerow.ui.shell.page import CODE, Page
from hedgerow.ui.uploads.picker import Picked, pick_data
from hedgerow.viz.topics.figures import pipeline_scene
from hedgerow.viz.topics.study import (
    DOCUMENTS,
    LENGTHS,
    LETTERS,
    METHODS,
    MOST_SPIKES,
    MOST_TOPICS,
    TRUTHS,
    Learner,
    Truth,
    topic_study,
)

page = Page("topics", "Which topics wrote these documents?")

with st.sidebar:
    data: Picked | Truth | None = pick_data(page, "counts", {"digits": "Handwritten digits"})
    if data is None:
        kind = page.choice("truth", "Truth", TRUTHS, format_func=str.capitalize)
        dimension = SLICE_SHAPES.get(kind)
        k = page.slider(
            "k", "Topics to compare, k" if dimension else "Topics, k", 2, MOST_TOPICS, 3
        )
        documents = page.ladder("documents", "Documents", DOCUMENTS, 10_000)
        length = 2 * k - 1 if kind == "twins" else page.ladder("length", "Length", LENGTHS, 8)
        data = Truth(kind, k, page.ladder("letters", "Alphabet", LETTERS, 100), documents, length)
    elif page.buttons("model", "Learn", ["topics", "slice"], format_func=str.title) == "slice":
        k, dimension = 0, page.slider("dimension", "Dimension", 1, 3, 2)
    else:
        k, dimension = page.slider("k", "Topics, k", 2, MOST_TOPICS, 3), None
    method = page.buttons("method", "Method", list(METHODS), format_func=METHODS.get)
    beside_method = st.empty()
    with st.expander("More settings"):
        pca = page.toggle("pca", "Compare with plain PCA")
        choose = not dimension and page.toggle("choose", "Let the data choose k")
        seed = page.seed()

learner = Learner(None if choose or dimension else k, dimension, method)
with st.spinner("Learning"):
    study = topic_study(data, learner, pca, seed)
if study.learner != learner:
    beside_method.caption(f"Tomography stops at k = {MOST_SPIKES} here, so this is by likelihood.")
page.answer(topic_views.sentence(study))
play(pipeline_scene(study), "topics", lambda: topic_views.topic_table(study))
page.note(" ".join(study.notes).strip())

view = page.more(["Documents", "How many topics?", "Formulas"])
if view == "Documents":
    topic_views.documents(study)
elif view == "How many topics?":
    topic_views.how_many(data, learner, seed)
elif view == "Formulas":
    page.formulas()
elif view == CODE:
    page.code(*topic_views.code(study))
