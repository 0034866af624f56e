"""Everything that the Topics page computes, cut to what can be shown within a few seconds."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from hedgerow.core import (
    Mixture,
    learn_slice,
    learn_topics,
    on_segment,
    optimal_transport,
    random_slice,
    random_topics,
    sample_documents,
    twins,
)
from hedgerow.core.mixtures.simplex.corpus import Corpus, as_corpus
from hedgerow.core.mixtures.simplex.fits import SimplexFit
from hedgerow.core.mixtures.simplex.generators import SLICE_SHAPES, TOPIC_KINDS
from hedgerow.core.mixtures.simplex.isotropy import Isotropy, isotropy
from hedgerow.core.mixtures.simplex.second_moments import Slice, find_slice
from hedgerow.core.mixtures.transport import Transport
from hedgerow.ui.uploads.picker import Picked
from hedgerow.viz.cache import cached

TRUTHS = (*TOPIC_KINDS, "twins", *SLICE_SHAPES)
METHODS = {"tomography": "Tomography", "auto": "Likelihood"}
DOCUMENTS = (300, 1000, 3000, 10_000, 30_000, 100_000, 300_000)
LENGTHS = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 19, 25, 40, 60, 100, 300)
LETTERS = (10, 30, 100, 300, 1000, 3000)
MOST_TOPICS = 12
MOST_SPIKES = 5  # by tomography
MOST_TOKENS = 3_000_000
MOST_WORK = 6_000_000  # non-zero counts × topics
MOST_CELLS = 500_000  # non-zero counts of an upload
MOST_LETTERS = 20_000
EXTRA_AXES = 4


@dataclass(frozen=True)
class Truth:
    kind: str
    k: int
    letters: int
    documents: int
    length: int


@dataclass(frozen=True)
class Learner:
    """k topics (None: chosen from the data), or any shape if `dimension` is given."""

    k: int | None
    dimension: int | None
    method: str
    reduction: str = "isotropic"

    def learn(self, counts: sparse.csr_array, seed: int) -> SimplexFit:
        if self.dimension:
            return learn_slice(counts, self.dimension, self.method, self.reduction, seed)
        return learn_topics(counts, self.k, self.method, self.reduction, seed)

    def code(self, counts: str, seed: int) -> str:
        name, size = (
            ("slice", f"dimension={self.dimension}")
            if self.dimension
            else ("topics", f"k={self.k}")
        )
        reduction = ', reduction="pca"' * (self.reduction == "pca")
        return f'learn_{name}({counts}, {size}, method="{self.method}"{reduction}, seed={seed})'


@dataclass(frozen=True, eq=False)
class Documents:
    counts: sparse.csr_array
    letters: tuple[str, ...]
    source: tuple[str, ...]  # code that sets `counts`, and `truth` if there is one
    labels: tuple[str, ...] | None = None
    truth: Mixture | None = None
    twin: Mixture | None = None
    note: str = ""


@dataclass(frozen=True, eq=False)
class Run:
    """A fit, judged by its Tran₁ from the truth or else by its log-probability per letter."""

    name: str
    fit: SimplexFit
    transport: Transport | None
    score: str
    code: str


@dataclass(frozen=True, eq=False)
class TopicStudy:
    documents: Documents
    learner: Learner
    corpus: Corpus
    position: Isotropy
    main: Run
    rival: Run | None
    notes: list[str]

    @cached_property
    def spectrum(self) -> Slice:
        """With some axes more than the fit's."""
        axes = (self.learner.dimension or len(self.main.fit.weights) - 1) + EXTRA_AXES
        return find_slice(self.corpus, self.position, axes)

    @property
    def space(self) -> Slice:
        """The slice that everything is drawn in."""
        return self.main.fit.space or self.spectrum.leading(2)


@cached
def topic_study(data: Picked | Truth, learner: Learner, pca: bool, seed: int) -> TopicStudy:
    documents = _generated(data, seed) if isinstance(data, Truth) else _picked(data)
    counts, truth, notes = documents.counts, documents.truth, [documents.note]
    if learner.method == "tomography" and not learner.dimension and (learner.k or 0) > MOST_SPIKES:
        learner = replace(learner, method="auto")

    def run(name: str, by: Learner, seen: sparse.csr_array = counts, source: str = "counts") -> Run:
        fit = by.learn(seen, seed)
        transport = optimal_transport(truth, fit) if truth else None
        score = transport.distance if transport else fit.log_prob(seen).sum() / seen.sum()
        return Run(name, fit, transport, f"{score:.3f}".replace("-", "−"), by.code(source, seed))

    name, rival = "Any shape" if learner.dimension else METHODS[learner.method], None
    if pca:
        name, rival = "Isotropy first", run("Plain PCA", replace(learner, reduction="pca"))
    elif isinstance(data, Picked):
        name = "The documents in their slice"
    elif learner.dimension:
        rival = run(f"The likeliest {data.k} topics", Learner(data.k, None, "auto"))
    elif truth and documents.twin:
        size = counts.shape[0], data.length - 1, seed
        shorter = sample_documents(truth, *size), f"sample_documents(truth, {str(size)[1:]}"
        name = f"From {data.length} letters"
        rival = run(f"From {data.length - 1} letters", learner, *shorter)
    main = run(name, learner)

    corpus = as_corpus(counts)
    notes += main.fit.notes
    return TopicStudy(documents, learner, corpus, isotropy(corpus), main, rival, notes)


def _generated(data: Truth, seed: int) -> Documents:
    twin, k, letters = None, data.k, data.letters
    if data.kind in SLICE_SHAPES:
        truth = random_slice(data.kind, letters, seed)
        code = f'random_slice("{data.kind}", {letters}, seed={seed})'
    elif data.kind == "twins":
        truth, twin = (on_segment(coins, letters, seed) for coins in twins(k))
        code = f"on_segment(twins({k})[0], {letters}, seed={seed})"
    else:
        truth = random_topics(k, letters, data.kind, seed)
        code = f'random_topics({k}, {letters}, "{data.kind}", seed={seed})'
    work = k * min(data.length, letters)
    size = min(data.documents, MOST_TOKENS // data.length, MOST_WORK // work)
    return Documents(
        sample_documents(truth, size, data.length, seed),
        tuple(map(_spelled, range(letters))),
        (
            f"truth = {code}",
            f"counts = sample_documents(truth, {size}, length={data.length}, seed={seed})",
        ),
        truth=truth,
        twin=twin,
        note=f"Only {size:,} documents are drawn, to keep the page quick."
        * (size < data.documents),
    )


def _spelled(index: int) -> str:
    """a, b, …, z, aa, ab, …"""
    return (_spelled(index // 26 - 1) if index >= 26 else "") + chr(ord("a") + index % 26)


def _picked(data: Picked) -> Documents:
    counts, letters, labels = data.data.matrix, data.data.letters, data.data.labels
    source, notes = [f"counts = {data.code}.matrix"], []
    if len(letters) > MOST_LETTERS:
        kept = np.argsort(-counts.sum(axis=0), kind="stable")[:MOST_LETTERS]
        counts, letters = counts[:, kept], tuple(letters[index] for index in kept)
        source.append(
            f'counts = counts[:, (-counts.sum(axis=0)).argsort(kind="stable")[:{MOST_LETTERS}]]'
        )
        notes.append(f"the {MOST_LETTERS:,} commonest letters")
    if (every := 1 + counts.nnz // MOST_CELLS) > 1:
        # At random, as a file's order may have a period.
        rows = np.random.default_rng(0).integers(every, size=counts.shape[0]) == 0
        counts, labels = counts[rows], labels and tuple(np.array(labels, dtype=object)[rows])
        source.insert(0, "import numpy as np")
        source.append(f"draws = np.random.default_rng(0).integers({every}, size=counts.shape[0])")
        source.append("counts = counts[draws == 0]")
        notes.append(f"one document in {every:,}")
    note = f"The page uses {' and '.join(notes)}; the API takes all." * bool(notes)
    return Documents(counts, letters, tuple(source), labels, note=note)
