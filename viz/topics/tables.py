"""The Topics page's numbers: each topic's words, and each document's topic."""

import numpy as np
import pandas as pd

from hedgerow.core.mixtures.simplex.inputs import aligned, document_names
from hedgerow.core.mixtures.simplex.top_words import topic_names
from hedgerow.viz.topics.study import TopicStudy
from hedgerow.viz.topics.words import LEAST_LIFT, TOP

MOST_LABELS = 30


def words_table(study: TopicStudy, every: bool = False) -> pd.DataFrame:
    """A row for each word shown of each topic, or for `every` word. A picture shows them all."""
    fit = study.main.fit
    every = every or bool(study.dimension or study.image)
    order = fit.word_order(len(study.words) if every else TOP)
    topics, words = order.shape
    names = np.arange(1, topics + 1) if study.dimension else topic_names(topics)
    table = pd.DataFrame(
        {
            "point" if study.dimension else "topic": np.repeat(names, words),
            "weight": fit.weights.repeat(words),
            "rank": np.tile(np.arange(1, words + 1), topics),
            "word": np.array(study.words, dtype=object)[order.ravel()],
            "probability": np.take_along_axis(fit.points, order, axis=1).ravel(),
        }
    )
    is_listed = table["probability"] >= LEAST_LIFT * study.masses[order.ravel()]
    return table if every else table[is_listed]


def top_words_table(study: TopicStudy) -> pd.DataFrame:
    """A column for each topic."""
    table = words_table(study).query("rank <= @TOP")
    wide = table.pivot(index="rank", columns="topic", values="word")
    return wide.fillna("").add_prefix("topic ")


def documents_table(study: TopicStudy) -> pd.DataFrame:
    """Every document, fitted or not, under its own name: its topic and its place in the slice."""
    fit, documents = study.main.fit, study.documents
    matrix, _ = aligned(documents, fit)
    lengths = matrix.sum(axis=1).astype(int)
    table = document_names(documents, len(lengths)) if study.dimension else fit.assign(documents)
    table["words counted"] = lengths
    for axis, sums in enumerate((matrix @ study.space.readings).T[:3], 1):
        table[f"axis {axis}"] = sums / np.where(lengths > 0, lengths, np.nan)
    if table.index.name is None:
        table.index = pd.RangeIndex(1, len(table) + 1)
    if "label" in table and (table["label"] == table.index.astype(str)).all():
        del table["label"]
    name = table.index.name
    return table.reset_index(names="document" if name is None or name in table else name)


def labels_table(documents: pd.DataFrame) -> pd.DataFrame | None:
    """How many documents of each label are in each topic, if there are a few labels."""
    if not {"label", "topic"} <= set(documents):
        return None
    if documents["label"].nunique() > min(MOST_LABELS, len(documents) // 2):
        return None
    return pd.crosstab(documents["label"], "topic " + documents["topic"].astype("str"))
