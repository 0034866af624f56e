"""Topics of real text, in which most words are too rare for maximum likelihood.

Under EM a document's own rare words hold it in whichever topic it starts. Here each document is
judged by the topics that the others make: zero-order collapsed variational Bayes (Asuncion,
Welling, Smyth and Teh 2009), for documents of one topic each.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import gammaln

from ...arrays import Floats, chunks, log_sum_exp
from ...callers import checkpoint
from ..mixture import Mixture
from .corpus import Corpus
from .polish import log_words, posterior
from .second_moments import Slice
from .starts import cluster_start, tensor_start

RARE = 3  # occurrences of a word for each topic
SEARCH_CELLS = 150_000  # non-zero counts, on which the starts are tried
STEPS, FINAL_STEPS = 40, 6
TOLERANCE = 2e-4  # nats a token
DAMPING = 0.3  # all documents move at once, and would otherwise swap places for ever
# Annealing: a document counts as this many words at first, and as more at each step.
FIRST_WORDS, GROWTH, ANNEALED_STEPS = 1.5, 1.12, 25
PRIOR_COUNTS = np.geomspace(0.02, 20, 10)  # for an average word, in each topic
EVEN_SHARES = 0.1, 0.7
FIRST_PRIOR = 0.1


@dataclass(frozen=True, eq=False)
class Assignment:
    """Documents × topics `shares`, the prior's count for each word, and ln P(each | the rest)."""

    shares: Floats
    prior: Floats
    log_likelihood: float = -np.inf

    def mixture(self, corpus: Corpus) -> Mixture:
        table = (corpus.transposed @ self.shares).T + self.prior
        return Mixture(table / table.sum(axis=1, keepdims=True), self.shares.sum(axis=0) + 1e-9)


def mostly_rare(corpus: Corpus, k: int) -> bool:
    """Whether most words are seen too seldom to estimate their chance in each of k topics."""
    return bool(np.median(corpus.totals[corpus.totals > 0]) < RARE * k)


def collapsed_topics(
    corpus: Corpus, space: Slice, k: int, rng: np.random.Generator, quick: bool = False
) -> Mixture:
    """The better of a start inside the slice and, unless `quick`, one annealed from noise."""
    sample = corpus.sample(len(corpus) * SEARCH_CELLS // corpus.counts.nnz + k, rng)
    prior = FIRST_PRIOR * _prior_shape(corpus.masses, 0.5)
    whole = space.dimension == k - 1 and sample.lengths.max() >= 3
    start = tensor_start(sample, space, rng) if whole else cluster_start(sample, space, k, rng)
    points = np.maximum(space.lift(start.points), corpus.masses / 20)
    starts = [_assigned(sample, Mixture(points, start.weights + 1e-3 / k), prior)]
    if not quick:
        starts.append(_annealed(sample, Assignment(rng.dirichlet(np.ones(k), len(sample)), prior)))
    fits = [_settled(sample, start, corpus.masses, STEPS) for start in starts]
    best = max(fits, key=lambda fit: fit.log_likelihood)
    if len(sample) < len(corpus):
        everyone = _assigned(corpus, best.mixture(sample), best.prior)
        best = _settled(corpus, everyone, corpus.masses, FINAL_STEPS)
    return best.mixture(corpus)


def _assigned(corpus: Corpus, mixture: Mixture, prior: Floats) -> Assignment:
    shares, _ = posterior(corpus.counts, log_words(mixture.points), mixture.weights)
    return Assignment(np.ascontiguousarray(shares.T), prior)


def _annealed(corpus: Corpus, now: Assignment) -> Assignment:
    for step in range(ANNEALED_STEPS):
        now = _step(corpus, now, np.minimum(FIRST_WORDS * GROWTH**step / corpus.lengths, 1))
    return now


def _settled(corpus: Corpus, now: Assignment, masses: Floats, steps: int) -> Assignment:
    """`masses` are those of all the documents, so that the prior covers words that these lack."""
    for step in range(steps):
        checkpoint()
        if step % 10 == 4:
            now = Assignment(now.shares, _likeliest_prior(corpus, now.shares, masses))
        before, now = now, _step(corpus, now, np.ones(len(corpus)))
        gain = abs(now.log_likelihood - before.log_likelihood)
        if step > 4 and gain < TOLERANCE * corpus.totals.sum():
            break
    return now


def _step(corpus: Corpus, now: Assignment, heeded: Floats) -> Assignment:
    """Each document's chance of each topic, given the others. Its words count `heeded` each."""
    table = (corpus.transposed @ now.shares).astype(np.float32)
    tokens, sizes = corpus.lengths @ now.shares + now.prior.sum(), now.shares.sum(axis=0) + 1
    shares, likelihood = np.empty_like(now.shares), 0.0
    cells = corpus.counts.nnz // len(corpus) * len(sizes)
    for rows in chunks(len(corpus), cells, 2**17):
        block, own = corpus.block(rows), now.shares[rows]
        lengths = block.lengths[:, None]
        logs = _log_counts(block.counts, own, table, now.prior)
        logs -= lengths * np.log(tokens - own * lengths + (lengths - 1) / 2)
        logs = logs * heeded[rows, None] + np.log((sizes - own) / (sizes.sum() - 1))
        totals = log_sum_exp(logs)
        shares[rows] = DAMPING * own + (1 - DAMPING) * np.exp(logs - totals[:, None])
        likelihood += totals.sum()
    return Assignment(shares, now.prior, likelihood)


def _log_counts(counts: sparse.csr_array, own: Floats, table: np.ndarray, prior: Floats) -> Floats:
    """Σ over a document's tokens of ln(the word's count in each topic, without this document).

    A word said c times adds 0, 1, …, c − 1 to its own count, for which their mean stands.
    """
    said, words = counts.data.astype(np.float32), counts.indices
    others = own.astype(np.float32).repeat(np.diff(counts.indptr), axis=0)
    others *= -said[:, None]
    others += table.take(words, axis=0)
    np.maximum(others, 0, out=others)
    others += (prior[words] + (said - 1) / 2).astype(np.float32)[:, None]
    by_document = sparse.csr_array((said, np.arange(len(said)), counts.indptr))
    return (by_document @ np.log(others, out=others)).astype(float)


def _prior_shape(masses: Floats, even: float) -> Floats:
    """Between `even` counts and the words' overall ones, with mean 1 over the words seen."""
    seen = masses > 0
    return even * seen + (1 - even) * seen.sum() * masses


def _likeliest_prior(corpus: Corpus, shares: Floats, masses: Floats) -> Floats:
    """The Dirichlet prior with the most evidence, given each document's likeliest topic."""
    chosen = sparse.csr_array(
        (np.ones(len(shares)), shares.argmax(axis=1), np.arange(len(shares) + 1))
    )
    table = (corpus.transposed @ chosen).tocoo()
    tokens = table.sum(axis=0)

    def evidence(prior: Floats) -> float:
        cells, total = prior[table.row], prior.sum()
        gained = gammaln(table.data + cells) - gammaln(cells)
        return gained.sum() + (gammaln(total) - gammaln(total + tokens)).sum()

    shapes = [_prior_shape(masses, even) for even in EVEN_SHARES]
    return max((count * shape for shape in shapes for count in PRIOR_COUNTS), key=evidence)
