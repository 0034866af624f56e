"""The Topics page's sentence, numbers, code and secondary views."""

import numpy as np
import pandas as pd
import streamlit as st

from hedgerow.core.mixtures.simplex.corpus import as_corpus
from hedgerow.core.mixtures.simplex.topics import MAX_CHOSEN, choose_k
from hedgerow.core.words import counted
from hedgerow.ui.player import download_table, play
from hedgerow.ui.uploads.picker import Picked
from hedgerow.viz.cache import cached
from hedgerow.viz.topics.figures import choice_scene
from hedgerow.viz.topics.study import Learner, TopicStudy, Truth, topic_study

LISTED_DOCUMENTS = 1000
MOST_LABELS = 30


def sentence(study: TopicStudy) -> str:
    main, rival, lengths = study.main, study.rival, study.corpus.lengths
    about = "about " * bool(np.ptp(lengths))
    k = len(main.fit.weights)
    subject = "mixture" if study.learner.dimension else f"mixture of {counted(k, 'topic')}"
    verdict = (
        f"is at Tran₁ = {main.score} from the truth"
        if main.transport
        else f"has log-probability {main.score} a letter"
    )
    answer = (
        f"From {counted(len(lengths), 'document')} of {about}{lengths.mean():,.0f} letters, "
        f"the learned {subject} {verdict}."
    )
    return f"{answer} {rival.name}: {rival.score}." if rival else answer


def code(study: TopicStudy) -> list[str]:
    lines = list(study.documents.source)
    for name, run in ("fit", study.main), ("rival", study.rival):
        if run:
            score = (
                f"transport_distance(truth, {name})"
                if run.transport
                else f"{name}.log_prob(counts).sum() / counts.sum()"
            )
            lines += [f"{name} = {run.code}", f'print(f"{{{score}:.3f}}")']
    return lines


def topic_table(study: TopicStudy) -> pd.DataFrame:
    """A row for each topic, or point, and letter."""
    fit, letters = study.main.fit, study.documents.letters
    rows = pd.MultiIndex.from_product(
        [np.arange(1, len(fit.weights) + 1), letters], names=["topic", "letter"]
    )
    columns = {"weight": fit.weights.repeat(len(letters)), "probability": fit.points.ravel()}
    return pd.DataFrame(columns, rows).reset_index()


def documents(study: TopicStudy) -> None:
    """Each document's place and likeliest topic; with labels, how the two line up."""
    counts, labels, space = study.documents.counts, study.documents.labels, study.space
    lengths = counts.sum(axis=1)
    table = pd.DataFrame({"document": np.arange(1, len(lengths) + 1), "letters": lengths})
    if labels:
        table["label"] = labels
    for axis, sums in enumerate((counts @ space.readings).T[:3], 1):
        table[f"axis {axis}"] = sums / np.where(lengths > 0, lengths, np.nan)
    if not study.learner.dimension:
        shares = study.main.fit.memberships(counts)
        table["topic"], table["chance"] = shares.argmax(axis=1) + 1, shares.max(axis=1)
        if labels and len(set(labels)) <= min(MOST_LABELS, len(labels) // 2):
            st.caption("Documents by label and likeliest topic. The learner never saw the labels.")
            st.dataframe(pd.crosstab(table["label"], table["topic"]).add_prefix("topic "))
    st.dataframe(table.head(LISTED_DOCUMENTS).round(3), hide_index=True)
    download_table(f"All {len(table):,} documents", "documents.csv", lambda: table)


@cached
def _choice(data: Picked | Truth, learner: Learner, seed: int) -> tuple[int, dict[int, float]]:
    counts = topic_study(data, learner, False, seed).documents.counts
    return choose_k(as_corpus(counts), MAX_CHOSEN, np.random.default_rng(seed))


def how_many(data: Picked | Truth, learner: Learner, seed: int) -> None:
    with st.spinner("Fitting each k"):
        chosen, held_out = _choice(data, learner, seed)
    play(choice_scene(held_out, chosen), "choice", height=340)
