"""The simplex learners beside multinomial EM and scikit-learn's LDA."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.metrics import adjusted_rand_score

from hedgerow.core import (
    Mixture,
    learn_slice,
    learn_topics,
    random_slice,
    random_topics,
    read_counts,
    sample_documents,
    transport_distance,
)
from hedgerow.core.mixtures.simplex.corpus import as_corpus
from hedgerow.core.mixtures.simplex.generators import SLICE_SHAPES, exact_documents

from .harness import Table, growth, megabytes, seconds, timed

SEEDS = (11, 12, 13)
DOCUMENTS = 30_000
CASES = [("flat", 3), ("heavy-headed", 3), ("collinear", 3), ("rare", 3), ("flat", 10)]


def report(data: Path | None) -> Iterator[Table]:
    yield _against_em()
    yield _against_lda()
    yield _tomography()
    yield _pca()
    yield _shapes()
    yield _million()
    yield growth("Growth of the simplex learners", _growing())
    if data:
        yield _books(data / "topics")


def multinomial_em(counts: sparse.csr_array, k: int, seed: int) -> Mixture:
    """The best of ten runs from random memberships, each until it gains under 1e-5 a document."""
    rng, counts, fits = np.random.default_rng(seed), counts.astype(float), []
    for _ in range(10):
        shares, previous = rng.dirichlet(np.ones(k), counts.shape[0]).T, -np.inf
        for step in range(300):
            topics = counts.T @ shares.T + 0.01
            topics /= topics.sum(axis=0)
            weights = shares.mean(axis=1) + 1e-12
            logs = (counts @ np.log(topics)).T.copy() + np.log(weights)[:, None]
            peak = logs.max(axis=0)
            shares = np.exp(logs - peak)
            total = shares.sum(axis=0)
            shares /= total
            likelihood = np.mean(np.log(total) + peak)
            # The first steps, from a saddle, gain little too.
            if step > 5 and likelihood - previous < 1e-5:
                break
            previous = likelihood
        fits.append((likelihood, Mixture(topics.T, weights)))
    return max(fits, key=lambda fit: fit[0])[1]


def _lda(counts: sparse.csr_array, k: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The topics, and each document's posterior mean shares of them."""
    model = LatentDirichletAllocation(k, random_state=seed)
    shares = model.fit_transform(counts)
    return model.components_ / model.components_.sum(axis=1, keepdims=True), shares


def _judged(truth: Mixture, learn: Callable[[], Mixture]) -> tuple[float, float]:
    fit, taken = timed(learn)
    return transport_distance(truth, fit), taken


def _case(kind: str, k: int, letters: int, seed: int) -> tuple[Mixture, sparse.csr_array]:
    truth = random_topics(k, letters, kind, seed)
    return truth, sample_documents(truth, DOCUMENTS, 2 * k - 1, seed)


def _against_em() -> Table:
    rows = []
    for kind, k in CASES:
        for letters in 100, 1000:
            runs = []
            for seed in SEEDS:
                truth, counts = _case(kind, k, letters, seed)
                learners = learn_topics, partial(multinomial_em, seed=seed)
                runs.append([_judged(truth, partial(learn, counts, k)) for learn in learners])
            (ours, our_time), (em, em_time) = np.mean(runs, axis=0)
            rows.append([kind, k, letters, ours, em, ours / em, our_time, em_time / our_time])
    return Table(
        "`learn_topics` beside multinomial EM",
        f"Mean Wasserstein distance, W₁, over {len(SEEDS)} seeds, from {DOCUMENTS:,} documents of "
        "2k − 1 words. EM is the best of 10 restarts, each until a step gains under 10⁻⁵ nats a "
        "document.",
        ["topics", "k", "words", "ours", "EM", "ours / EM", "ours, s", "times quicker"],
        rows,
    )


def _against_lda() -> Table:
    rows = []
    for (kind, k), letters, seed in zip(CASES, (100, 1000, 300, 1000, 100), range(5), strict=True):
        truth, counts = _case(kind, k, letters, seed)
        ours, _ = _judged(truth, partial(learn_topics, counts, k))
        topics, shares = _lda(counts, k, seed)
        lda = transport_distance(truth, Mixture(topics, shares.mean(axis=0)))
        rows.append([kind, k, letters, ours, lda, ours / lda])
    return Table(
        "`learn_topics` beside scikit-learn's LDA",
        f"W₁ from {DOCUMENTS:,} documents of 2k − 1 words, with a seed for each row. LDA has "
        "its default settings, and a topic's weight is its mean share of the documents.",
        ["topics", "k", "words", "ours", "LDA", "ours / LDA"],
        rows,
    )


def _mean_error(
    truths: list[Mixture], documents: int, length: int, learn: Callable[..., Mixture]
) -> float:
    fits = (
        learn(sample_documents(truth, documents, length, seed))
        for truth, seed in zip(truths, SEEDS, strict=True)
    )
    return float(np.mean(list(map(transport_distance, truths, fits))))


def _tomography() -> Table:
    rows, sizes = [], (3000, 30_000, 300_000)
    for kind, k in ("flat", 2), ("flat", 3), ("collinear", 3), ("flat", 4):
        learn = partial(learn_topics, k=k, method="tomography")
        truths = [random_topics(k, 100, kind, seed) for seed in SEEDS]
        small = random_topics(k, 10, kind, SEEDS[0])
        exact = transport_distance(small, learn(exact_documents(small, 2 * k - 1)))
        rows.append([kind, k, *(_mean_error(truths, n, 2 * k - 1, learn) for n in sizes), exact])
    return Table(
        "Tomography alone",
        f"Mean W₁ over {len(SEEDS)} seeds by the number of documents, each of 2k − 1 out of 100 "
        "words. Exact moments come from listing every document over 10 words.",
        ["topics", "k", *(f"{size:,}" for size in sizes), "exact moments"],
        rows,
    )


def _pca() -> Table:
    rows = []
    for kind in "flat", "heavy-headed":
        truths = [random_topics(3, 1000, kind, seed) for seed in SEEDS]
        learners = (
            partial(learn_topics, k=3, method="tomography", reduction=reduction)
            for reduction in ("isotropic", "pca")
        )
        rows.append([kind, *(_mean_error(truths, DOCUMENTS, 8, learn) for learn in learners)])
    method = f"Tomography's mean W₁: 3 topics, 1,000 words, {DOCUMENTS:,} documents of 8."
    return Table("Isotropy beside plain PCA", method, ["topics", "isotropy", "PCA"], rows)


def _shapes() -> Table:
    rows, documents = [], 3000
    for shape in "ring", "segment":
        for length in 10, 30, 100:
            errors = []
            for seed in SEEDS[:2]:
                truth, dimension = random_slice(shape, 100, seed), SLICE_SHAPES[shape]
                counts = sample_documents(truth, documents, length, seed)
                fit = learn_slice(counts, dimension)
                topics, shares = _lda(counts, dimension + 1, seed)
                clouds = fit.space.lift(fit.space.project(as_corpus(counts))), shares @ topics
                rivals = [Mixture(points, np.ones(documents)) for points in clouds]
                errors.append([transport_distance(truth, each) for each in (fit, *rivals)])
            rows.append([shape, length, *np.mean(errors, axis=0)])
    return Table(
        "`learn_slice`",
        f"Mean W₁ over 2 seeds, from {documents:,} documents over 100 words. The documents' "
        "own projections are on the learned slice, and returned to the simplex.",
        ["truth", "length", "ours", "own projections", "LDA's posteriors"],
        rows,
    )


def _million() -> Table:
    rows, truth = [], random_topics(10, 50_000, seed=SEEDS[0])
    for documents in 250_000, 500_000, 1_000_000:
        counts = sample_documents(truth, documents, 30, SEEDS[0])
        given = sum(part.nbytes for part in (counts.data, counts.indices, counts.indptr)) / 1e6
        for name, job in (
            ("topics, k = 10", partial(learn_topics, counts, 10)),
            ("slice, dimension 2", partial(learn_slice, counts, 2)),
        ):
            taken = seconds(job, budget=0.01)
            rows.append(
                [name, documents, taken, taken / counts.sum() * 1e9, given + megabytes(job)]
            )
    return Table(
        "A million documents",
        "Documents of 30 words out of 50,000. Memory is the peak, with the counts themselves.",
        ["learner", "documents", "s", "ns a token", "MB"],
        sorted(rows),
    )


def _growing() -> Iterator[tuple[str, Callable[[int], Callable[[], object]]]]:
    learners = {
        "`learn_topics`": (partial(random_topics, 3), partial(learn_topics, k=3)),
        "tomography": (partial(random_topics, 3), partial(learn_topics, k=3, method="tomography")),
        "`learn_slice`": (partial(random_slice, "ring"), learn_slice),
    }

    def prepare(name: str, grown: int, scale: int) -> Callable[[], object]:
        make, learn = learners[name]
        sizes = np.array([DOCUMENTS, 300, 10])
        sizes[grown] *= scale
        return partial(learn, sample_documents(make(sizes[1]), sizes[0], sizes[2]))

    for name in learners:
        for grown, size in enumerate([f"{DOCUMENTS:,} documents", "300 words", "length 10"]):
            yield f"{name}, {size}", partial(prepare, name, grown)


def _books(folder: Path) -> Table:
    rows = []
    for name, column, k, words in (
        ("federalist", "author", 3, 500),
        ("federalist", "author", None, 500),
        ("federalist", "author", 3, 60),
        ("austen", "book", 6, 500),
        ("austen", "book", None, 500),
    ):
        counts = read_counts(folder / f"{name}_counts.csv")
        labels = pd.read_csv(folder / f"{name}_docs.csv", dtype=str, index_col="doc")[column]
        labels = labels[list(counts.labels)].to_numpy()
        known = labels != "disputed_or_joint"
        common = counts.matrix[:, np.argsort(-counts.matrix.sum(axis=0))[:words]]
        fit = learn_topics(common, k)
        topics, k_used = fit.memberships(common).argmax(axis=1), len(fit.weights)
        table = pd.crosstab(topics, labels)
        lines = [
            ", ".join(
                f"{count} {label}"
                for label, count in row[row > 0].sort_values(ascending=False).items()
            )
            for _, row in table.iterrows()
        ]
        lda = _lda(common, k_used, 0)[1].argmax(axis=1)
        scores = [adjusted_rand_score(labels[known], each[known]) for each in (topics, lda)]
        rows.append([name, words, k or f"{k_used}, chosen", *scores, "; ".join(lines)])
    return Table(
        "Topics beside authors and novels",
        "The adjusted Rand index between labels and likeliest topics: 1 is agreement, 0 is chance. "
        "It leaves out the disputed and joint papers.",
        ["corpus", "commonest words", "k", "ours", "LDA", "each topic's documents"],
        rows,
    )
