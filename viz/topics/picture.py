"""The Topics page's picture, with its sentence, numbers and code."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from hedgerow.core import Mixture
from hedgerow.core.experiments.learners.topics import MOST_TOPICS, TopicProblem
from hedgerow.core.experiments.script import Script
from hedgerow.core.mixtures.simplex.fits import SimplexFit
from hedgerow.core.mixtures.simplex.topics import MAX_CHOSEN
from hedgerow.core.words import counted, listing
from hedgerow.viz.picture import Picture
from hedgerow.viz.showing import checked_truth, shows
from hedgerow.viz.topics.figures import PENDING, choice_scene, fit_scene, pipeline_scene
from hedgerow.viz.topics.study import Rival, TopicStudy, judged
from hedgerow.viz.topics.tables import words_table

MOST_SLICE_DIMENSIONS = 3
NAMING_WORDS = 3


def topics_picture(study: TopicStudy) -> Picture:
    """Any rival's score is left open, for `with_rival` to give."""
    scene = pipeline_scene(study) if study.has_documents else fit_scene(study)
    script = study.script and _code(study, study.script, "fit")
    numbers = partial(words_table, study)
    return Picture(scene, "topics", _answer(study, PENDING), numbers, study.notes, script=script)


def with_rival(picture: Picture, study: TopicStudy, rival: Rival) -> Picture:
    run, script = rival.learn()
    answer = _answer(study, f"{run.score}.")
    return replace(picture, answer=answer, script=_code(study, script, "fit", "rival"))


@shows(SimplexFit)
def _show(fit: SimplexFit, truth: Any, data: Any) -> Picture:
    problem = TopicProblem(data, checked_truth(truth, Mixture), None, "", Script())
    dimension = fit.space.dimension if fit.space else 0
    is_slice = len(fit.weights) > MOST_TOPICS and 0 < dimension <= MOST_SLICE_DIMENSIONS
    main = judged("The fit", fit, problem)
    study = TopicStudy(problem, data, dimension if is_slice else None, main, notes=fit.notes)
    return topics_picture(study)


def _answer(study: TopicStudy, rivals_score: str) -> str:
    problem, main, rival = study.problem, study.main, study.rival
    topics = counted(len(main.fit.weights), "topic")
    subject = "learned mixture" + f" of {topics}" * (not study.dimension)
    if not main.score:
        return f"A {subject}.{_largest(study)}"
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
    return (f"{answer} {rival.name}: {rivals_score}" if rival else answer + _largest(study)).strip()


def _largest(study: TopicStudy) -> str:
    """A sentence on the heaviest topic, if its words mean something."""
    if study.dimension or not study.readable:
        return ""
    fit = study.main.fit
    words = listing(fit.top_words(NAMING_WORDS)["A"])
    return f" The largest, with a weight of {fit.weights[0]:.0%}, is {words}."


def _code(study: TopicStudy, script: Script, *fits: str) -> Script:
    script = script.branch()
    for name in fits:
        if study.problem.truth:
            script.print(f"transport_distance(truth, {name})", ".3f")
        else:
            script.print(f"{name}.log_prob(counts).sum() / counts.matrix.sum()", ".3f")
    return script


def choice_picture(study: TopicStudy, chosen: int, held_out: dict[int, float]) -> Picture:
    """Held-out likelihood against k, and how its choice stands to the main picture."""
    shown = None if study.dimension else len(study.main.fit.weights)
    reason = (
        "the most that are tried"
        if chosen == MAX_CHOSEN
        else "as more gain no more than a standard error"
    )
    answer = f"Held-out documents choose {counted(chosen, 'topic')}, {reason}."
    if shown not in (None, chosen):
        answer += f" The picture above has the {shown} that are set in the sidebar."
    table = pd.DataFrame({"k": list(held_out), "held-out log-probability": list(held_out.values())})
    return Picture(choice_scene(held_out, chosen, shown), "choice", answer, lambda: table)
