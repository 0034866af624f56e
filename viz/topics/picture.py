"""The Topics page's picture, with its sentence, numbers and code."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from hedgerow.core import Mixture
from hedgerow.core.experiments.learners.topics import MOST_TOPICS, TopicProblem
from hedgerow.core.experiments.script import Script
from hedgerow.core.mixtures.simplex.fits import SimplexFit
from hedgerow.core.words import counted
from hedgerow.viz.picture import Picture
from hedgerow.viz.showing import checked_truth, shows
from hedgerow.viz.topics.figures import fit_scene, pipeline_scene
from hedgerow.viz.topics.study import TopicStudy, judged, usual_words

MOST_SLICE_DIMENSIONS = 3


def topics_picture(study: TopicStudy) -> Picture:
    scene = pipeline_scene(study) if study.has_documents else fit_scene(study)
    script = study.script and _code(study, study.script.branch())
    numbers = partial(_topic_table, study)
    return Picture(scene, "topics", _answer(study), numbers, study.notes, script=script)


@shows(SimplexFit)
def _show(fit: SimplexFit, truth: Any, data: Any) -> Picture:
    problem = TopicProblem(data, checked_truth(truth, Mixture), None, "", Script())
    dimension = fit.space.dimension if fit.space else 0
    is_slice = len(fit.weights) > MOST_TOPICS and 0 < dimension <= MOST_SLICE_DIMENSIONS
    words, main = fit.letters or usual_words(fit.points.shape[1]), judged("The fit", fit, problem)
    study = TopicStudy(problem, words, dimension if is_slice else None, main, notes=fit.notes)
    return topics_picture(study)


def _answer(study: TopicStudy) -> str:
    problem, main, rival = study.problem, study.main, study.rival
    topics = counted(len(main.fit.weights), "topic")
    subject = "learned mixture" + f" of {topics}" * (not study.dimension)
    if not main.score:
        return f"A {subject}."
    lead = "The"
    if study.has_documents:
        lengths = study.corpus.lengths
        length = "about " * bool(np.ptp(lengths)) + counted(round(lengths.mean()), "word")
        lead = f"{problem.about} From {counted(len(lengths), 'document')} of {length}, the"
    if main.transport:
        answer = f"{lead} {subject} is {main.score} from the truth in Wasserstein distance."
    else:
        answer = f"{lead} {subject} has log-probability {main.score} a word."
    if problem.test is not None:
        answer += f" Held-out loss: {problem.held_out_loss(main.fit):.4g}."
    return (f"{answer} {rival.name}: {rival.score}." if rival else answer).strip()


def _code(study: TopicStudy, script: Script) -> Script:
    for name in ("fit", "rival") if study.rival else ("fit",):
        if study.problem.truth:
            script.print(f"transport_distance(truth, {name})", ".3f")
        else:
            script.print(f"{name}.log_prob(counts).sum() / counts.sum()", ".3f")
    return script


def _topic_table(study: TopicStudy) -> pd.DataFrame:
    """A row for each topic, or point, and word."""
    fit, words = study.main.fit, study.words
    numbers = np.arange(1, len(fit.weights) + 1)
    rows = pd.MultiIndex.from_product([numbers, words], names=["topic", "word"])
    columns = {"weight": fit.weights.repeat(len(words)), "probability": fit.points.ravel()}
    return pd.DataFrame(columns, rows).reset_index()


def documents_table(study: TopicStudy) -> pd.DataFrame:
    """Each document's place in the slice, and its likeliest topic."""
    counts = study.problem.train
    lengths = counts.sum(axis=1)
    table = pd.DataFrame({"document": np.arange(1, len(lengths) + 1), "words": lengths})
    if study.labels:
        table["label"] = study.labels
    for axis, sums in enumerate((counts @ study.space.readings).T[:3], 1):
        table[f"axis {axis}"] = sums / np.where(lengths > 0, lengths, np.nan)
    if not study.dimension:
        shares = study.main.fit.memberships(counts)
        table["topic"], table["chance"] = shares.argmax(axis=1) + 1, shares.max(axis=1)
    return table
