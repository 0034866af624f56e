"""Everything that the Topics page computes, cut to what can be shown within a few seconds."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from hedgerow.core import Mixture, on_segment, optimal_transport, sample_documents, twins
from hedgerow.core.arrays import Floats
from hedgerow.core.data.counts import Counts
from hedgerow.core.experiments.learners.topics import METHODS, TopicProblem, TopicSettings
from hedgerow.core.experiments.script import Script
from hedgerow.core.mixtures.simplex.corpus import Corpus, as_corpus
from hedgerow.core.mixtures.simplex.fits import SimplexFit
from hedgerow.core.mixtures.simplex.isotropy import Isotropy, isotropy
from hedgerow.core.mixtures.simplex.second_moments import Slice, find_slice
from hedgerow.core.mixtures.simplex.topics import MAX_CHOSEN, choose_k
from hedgerow.core.mixtures.transport import Transport
from hedgerow.viz.cache import cached

MOST_SPIKES = 5  # by tomography
MOST_CELLS = 500_000  # non-zero counts of an upload
MOST_WORDS = 20_000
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
class TopicStudy:
    problem: TopicProblem  # with no documents, if only the fit is known
    words: tuple[str, ...]
    dimension: int | None  # of the slice, if any shape was learned in place of k topics
    main: JudgedFit
    rival: JudgedFit | None = None
    twin: Mixture | None = None
    labels: tuple[str, ...] | None = None  # of the documents
    notes: tuple[str, ...] = ()
    script: Script | None = None  # defines `fit`, and any `rival`

    @property
    def has_documents(self) -> bool:
        return self.problem.train is not None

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


def usual_words(count: int) -> tuple[str, ...]:
    """a, b, …, z, aa, ab, …"""

    def spelled(index: int) -> str:
        return (spelled(index // 26 - 1) if index >= 26 else "") + chr(ord("a") + index % 26)

    return tuple(map(spelled, range(count)))


@cached
def topic_study(settings: TopicSettings) -> TopicStudy:
    notes = []
    if not settings.data and settings.documents > settings.most_documents:
        settings = replace(settings, documents=settings.most_documents)
        notes.append(f"Only {settings.documents:,} documents are drawn, to keep the page quick.")
    fixed_k = not (settings.is_slice or settings.choose)
    if settings.method == "tomography" and fixed_k and settings.k > MOST_SPIKES:
        settings = replace(settings, method="auto")
        notes.append(f"Tomography stops at k = {MOST_SPIKES} here, so this is by likelihood.")
    problem, twin = settings.problem(), None
    words, labels, script = usual_words(settings.letters), None, problem.script
    if settings.data and settings.holdout:
        words = settings.data.value.letters
    elif settings.data:
        counts = _cut(settings.data.value, script, notes)
        problem, words, labels = (
            replace(problem, train=counts.matrix),
            counts.letters,
            counts.labels,
        )
    elif settings.truth == "twins":
        twin = on_segment(twins(settings.k)[1], settings.letters, settings.seed)

    fit = settings.learn(problem.train, script)
    name, rival = _rival(settings, problem)
    dimension = settings.dimension if settings.is_slice else None
    main, said = judged(name, fit, problem), (*notes, *fit.notes)
    return TopicStudy(problem, words, dimension, main, rival, twin, labels, said, script)


def _rival(settings: TopicSettings, problem: TopicProblem) -> tuple[str, JudgedFit | None]:
    """What the main fit is called, and the fit that is shown beside it."""

    def rival(name: str, counts: Any, **changes: Any) -> JudgedFit:
        fit = replace(settings, **changes).learn(counts, problem.script, "rival")
        return judged(name, fit, problem)

    if settings.pca:
        return "Isotropy first", rival("Plain PCA", problem.train, reduction="pca")
    if settings.data:
        return "The documents in their slice", None
    if settings.is_slice:
        name = f"The likeliest {settings.k} topics"
        return "Any shape", rival(name, problem.train, truth="flat", model="topics", method="auto")
    if settings.truth == "twins":
        size, seed = (settings.documents, settings.length - 1), settings.seed
        shorter = problem.script.let("shorter", sample_documents, problem.truth, *size, seed=seed)
        return f"From {settings.length} words", rival(f"From {size[1]} words", shorter)
    return METHODS[settings.method], None


def _cut(counts: Counts, script: Script, notes: list[str]) -> Counts:
    """As much as the page takes. The script's `counts` become its matrix."""
    matrix = script.define("counts", counts.matrix, "counts.matrix")
    words, labels = counts.letters, counts.labels
    if len(words) > MOST_WORDS:
        kept = np.argsort(-matrix.sum(axis=0), kind="stable")[:MOST_WORDS]
        code = f'counts[:, (-counts.sum(axis=0)).argsort(kind="stable")[:{MOST_WORDS}]]'
        matrix, words = (
            script.define("counts", matrix[:, kept], code),
            tuple(words[i] for i in kept),
        )
        notes.append(f"Only the {MOST_WORDS:,} commonest words are used.")
    if (every := 1 + matrix.nnz // MOST_CELLS) > 1:
        # At random, as a file's order may have a period.
        rows = np.random.default_rng(0).integers(every, size=matrix.shape[0]) == 0
        script.add(f"draws = np.random.default_rng(0).integers({every}, size=counts.shape[0])")
        matrix = script.define("counts", matrix[rows], "counts[draws == 0]")
        labels = labels and tuple(np.array(labels, dtype=object)[rows])
        notes.append(f"Only one document in {every:,} is used.")
    return Counts(matrix, words, labels)


@cached
def choice_of_k(settings: TopicSettings) -> tuple[int, dict[int, float]]:
    """The k that the data choose, and the held-out log-probability of each that was tried."""
    study = topic_study(settings)
    if held_out := study.main.fit.held_out:
        return len(study.main.fit.weights), held_out
    return choose_k(study.corpus, MAX_CHOSEN, np.random.default_rng(settings.seed))
