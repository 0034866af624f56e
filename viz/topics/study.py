"""Everything that the Topics page computes, cut to what can be shown within a few seconds."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from hedgerow.core import Mixture, on_segment, optimal_transport, sample_documents, twins
from hedgerow.core.arrays import Floats
from hedgerow.core.experiments.learners.topics import METHODS, TopicProblem, TopicSettings
from hedgerow.core.experiments.script import Script
from hedgerow.core.mixtures.simplex.corpus import Corpus, as_corpus
from hedgerow.core.mixtures.simplex.fits import SimplexFit
from hedgerow.core.mixtures.simplex.isotropy import Isotropy, isotropy
from hedgerow.core.mixtures.simplex.second_moments import Slice, find_slice
from hedgerow.core.mixtures.simplex.topics import MAX_CHOSEN, choose_k
from hedgerow.core.mixtures.transport import Transport
from hedgerow.viz.cache import cached, once
from hedgerow.viz.topics.images import image_shape

MOST_SPIKES = 5  # by tomography
EXTRA_AXES = 4


@dataclass(frozen=True, eq=False)
class JudgedFit:
    """A fit, with its distance from the truth or else its log-probability a word."""

    name: str
    fit: SimplexFit
    transport: Transport | None
    score: str


def judged(name: str, fit: SimplexFit, problem: TopicProblem) -> JudgedFit:
    if problem.truth:
        transport = optimal_transport(problem.truth, fit)
        return JudgedFit(name, fit, transport, f"{transport.distance:.3f}")
    if problem.train is None:
        return JudgedFit(name, fit, None, "")
    score = fit.log_prob(problem.train).sum() / as_corpus(problem.train).lengths.sum()
    return JudgedFit(name, fit, None, f"{score:.3f}".replace("-", "−"))


@dataclass(frozen=True, eq=False)
class Rival:
    """A fit to show beside the main one, made once that is on screen."""

    name: str
    learn: Callable[[], tuple[JudgedFit, Script]]  # The script goes on to define `rival`.


@dataclass(frozen=True, eq=False)
class TopicStudy:
    problem: TopicProblem  # with no documents, if only the fit is known
    documents: Any  # all of them, also any that were held out or not sampled
    dimension: int | None  # of the slice, if any shape was learned in place of k topics
    main: JudgedFit
    rival: Rival | None = None
    twin: Mixture | None = None
    notes: tuple[str, ...] = ()
    script: Script | None = None  # defines `fit`

    @property
    def has_documents(self) -> bool:
        return self.problem.train is not None

    @cached_property
    def words(self) -> tuple[str, ...]:
        fit = self.main.fit
        return fit.letters or tuple(f"w{place + 1}" for place in range(fit.points.shape[1]))

    @property
    def image(self) -> tuple[int, int] | None:
        """Rows and columns, if the words are pixels."""
        return image_shape(self.words)

    @property
    def readable(self) -> bool:
        """Whether the words are someone's own, and so the point of the picture."""
        return bool(self.main.fit.letters) and not self.image

    @cached_property
    def corpus(self) -> Corpus:
        return as_corpus(self.problem.train)

    @cached_property
    def position(self) -> Isotropy:
        return isotropy(self.corpus)

    @property
    def masses(self) -> Floats:
        """Each word's share of all the text."""
        fit = self.main.fit
        return self.corpus.masses if self.has_documents else fit.weights @ fit.points

    @cached_property
    def spectrum(self) -> Slice:
        """With some axes more than the fit's."""
        axes = (self.dimension or len(self.main.fit.weights) - 1) + EXTRA_AXES
        return find_slice(self.corpus, self.position, axes)

    @property
    def space(self) -> Slice:
        """The slice that everything is drawn in."""
        return self.main.fit.space or self.spectrum.leading(2)


@cached
def topic_study(settings: TopicSettings) -> TopicStudy:
    notes = []
    if not settings.data and settings.documents > settings.most_documents:
        settings = replace(settings, documents=settings.most_documents)
        notes.append(f"Only {settings.documents:,} documents are drawn, to keep the page quick.")
    problem, twin = settings.problem(), None
    if settings.truth == "twins" and not settings.data:
        twin = on_segment(twins(settings.k)[1], settings.letters, settings.seed)

    choice = None
    if settings.method == "tomography" and not settings.is_slice:
        # Tomography could choose only among a few topics, and would then disagree with the chart.
        if settings.choose:
            choice = _choose(as_corpus(problem.train), settings.seed)
            settings = replace(settings, k=choice[0], choose=False)
        if settings.k > MOST_SPIKES:
            settings = replace(settings, method="auto")
            notes.append(f"Tomography stops at k = {MOST_SPIKES} here, so this is by likelihood.")
    fit = settings.learn(problem.train, problem.script)
    if choice:
        fit = replace(fit, held_out=choice[1])
    name, rival = _rival(settings, problem)
    return TopicStudy(
        problem,
        settings.all_documents if settings.data else problem.train,
        settings.dimension if settings.is_slice else None,
        judged(name, fit, problem),
        rival,
        twin,
        (*notes, *fit.notes),
        problem.script,
    )


def _rival(settings: TopicSettings, problem: TopicProblem) -> tuple[str, Rival | None]:
    """What the main fit is called, and the fit that is shown beside it."""

    def rival(name: str, words: int | None = None, **changes: Any) -> Rival:
        """From other documents, if their number of `words` is given."""

        def learn() -> tuple[JudgedFit, Script]:
            script, counts = problem.script.branch(), problem.train
            if words:
                given = problem.truth, settings.documents, words
                counts = script.let("shorter", sample_documents, *given, seed=settings.seed)
            fit = replace(settings, **changes).learn(counts, script, "rival")
            return judged(name, fit, problem), script

        return Rival(name, once(learn))

    if settings.pca:
        return "Isotropy first", rival("Plain PCA", reduction="pca")
    if settings.data:
        return "The documents in their slice", None
    if settings.is_slice:
        name = f"The likeliest {settings.k} topics"
        return "Any shape", rival(name, truth="flat", model="topics", method="auto")
    if settings.truth == "twins":
        fewer = settings.length - 1
        return f"From {settings.length} words", rival(f"From {fewer} words", fewer)
    return METHODS[settings.method], None


def _choose(corpus: Corpus, seed: int) -> tuple[int, dict[int, float]]:
    return choose_k(corpus, MAX_CHOSEN, np.random.default_rng(seed))


@cached
def choice_of_k(settings: TopicSettings) -> tuple[int, dict[int, float]]:
    """The k that the data choose, and the held-out log-probability of each that was tried."""
    study = topic_study(settings)
    if held_out := study.main.fit.held_out:
        return len(study.main.fit.weights), held_out
    return _choose(study.corpus, settings.seed)
