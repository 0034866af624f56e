"""The likelihood of k topics, and accelerated EM to climb it."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import gammaln

from ...arrays import Floats, chunks
from ..mixture import Mixture
from .acceleration import Step, accelerate
from .corpus import Corpus

TINY = 1e-100
BLOCK_CELLS = 1 << 21
TOLERANCE = 0.1  # nats
PER_CELL = 2e-5  # sampling noise is worth half a nat for each topic and word


@dataclass(frozen=True, eq=False)
class Polished(Mixture):
    """Topics with the number of tokens that each accounts for."""

    tokens: Floats
    log_likelihood: float
    converged: bool


def posterior(counts: sparse.csr_array, logs: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """P(topic | document), topics × documents, and ln P(the document's words, in order).

    `logs` is `log_words(topics)`.
    """
    # With topics as rows, the reductions over topics are several times quicker.
    shares = np.add((counts @ logs).T, np.log(weights + TINY)[:, None], order="C")
    peak = shares.max(axis=0)
    shares -= peak
    # Single precision is three times quicker here, and seven digits of a share are plenty.
    odds = np.exp(np.maximum(shares, -80, dtype=np.float32))
    total = odds.sum(axis=0)
    return np.divide(odds, total, out=shares), peak + np.log(total)


def log_words(topics: Floats) -> Floats:
    return np.log(topics.T + TINY, order="C")


def polish(corpus: Corpus, start: Mixture, rank: int, steps: int) -> Polished:
    """The likeliest topics near `start` among those that span `rank` dimensions."""
    k = len(start.weights)

    def flattened(target: Floats, near: Floats, tokens: Floats) -> Floats:
        return target if rank == k - 1 else _flatten(target, near, tokens, rank)

    def step(state: Floats) -> Step:
        # A state is the square roots of each topic's weight and words: no move can turn a
        # probability negative, and all are about equally well determined.
        weights, topics = _normalised(state[:, 0] ** 2), _normalised(state[:, 1:] ** 2)
        topics = flattened(topics, topics, weights)
        table, sizes, likelihood = _expected_counts(corpus, topics, weights)
        tokens = table.sum(axis=1) + TINY
        better = flattened(_normalised(table), topics, tokens)
        here = np.copysign(np.sqrt(np.column_stack([weights, topics])), state)
        there = np.copysign(np.sqrt(np.column_stack([_normalised(sizes), better])), state)
        information = np.repeat(4 * tokens[:, None], state.shape[1], axis=1)
        information[:, 0] = 4 * sizes.sum()
        return Step(here, there, information, likelihood)

    # Where topics are dependent, only faint high moments place them, and each nat counts for more.
    tolerance = (TOLERANCE + PER_CELL * start.points.size) / (1 if rank == k - 1 else 10)
    state = np.sqrt(np.column_stack([start.weights, start.points]))
    last, converged = accelerate(step, state, tolerance, steps)
    squares = last.there**2
    return Polished(
        squares[:, 1:], squares[:, 0], last.information[:, 1] / 4, last.value, converged
    )


def _normalised(values: Floats) -> Floats:
    positive = values + TINY
    return positive / positive.sum(axis=-1, keepdims=True)


def _expected_counts(
    corpus: Corpus, topics: Floats, weights: Floats
) -> tuple[Floats, Floats, float]:
    """The E-step: each topic's words and documents, and the log-likelihood."""
    logs = log_words(topics)
    table, sizes, likelihood = np.zeros_like(topics), np.zeros_like(weights), 0.0
    # Each block adds up a table of all words, so it should hold at least as many documents.
    for rows in chunks(len(corpus), len(topics), max(BLOCK_CELLS, topics.size)):
        block = corpus.block(rows)
        shares, log_probs = posterior(block.counts, logs, weights)
        shares *= block.repeats
        table += (block.transposed @ shares.T).T
        sizes += shares.sum(axis=1)
        likelihood += float(log_probs @ block.repeats)
    return table, sizes, likelihood


def _flatten(target: Floats, near: Floats, tokens: Floats, rank: int) -> Floats:
    """Topics in `rank` dimensions, close to `target` in the Fisher metric at `near`.

    One sweep of alternating least squares. A simpler metric would bias the faint high moments.
    """
    shares = _normalised(tokens)[:, None] + 1e-9
    mean = (shares * near).sum(axis=0) + 1e-12
    scaled = near * np.sqrt(shares)
    mixing = np.linalg.eigh(scaled / mean @ scaled.T)[1][:, -rank - 1 :] / np.sqrt(shares)
    metric = shares / (near + 1e-4 * mean)
    corners = _regress(mixing, target.T, metric.T)
    return _normalised(np.maximum(_regress(corners, target, metric) @ corners.T, target / 10))


def _regress(design: Floats, rows: Floats, weights: Floats) -> Floats:
    """Weighted least squares of each row on the columns of `design`."""
    size = design.shape[1]
    products = (design[:, :, None] * design[:, None]).reshape(len(design), -1)
    normal = (weights @ products).reshape(-1, size, size)
    normal += np.eye(size) * 1e-13 * np.einsum("ijj->i", normal)[:, None, None]
    return np.asarray(np.linalg.solve(normal, (weights * rows @ design)[..., None])[..., 0], float)


def smooth(fit: Polished, masses: Floats) -> Mixture:
    """Each topic's posterior mean under a Dirichlet prior around the words' overall masses.

    The prior's strength is the one under which the topic's counts are likeliest.
    """
    used = masses > 0
    topics = np.zeros_like(fit.points)
    for topic, point, tokens in zip(topics, fit.points, fit.tokens, strict=True):
        counts = tokens * point[used]
        strengths = used.sum() * np.geomspace(0.03, 1000, 10)
        prior = strengths[:, None] * masses[used]
        evidence = (gammaln(counts + prior) - gammaln(prior)).sum(axis=1)
        evidence += gammaln(strengths) - gammaln(strengths + tokens)
        topic[used] = counts + prior[evidence.argmax()]
    return Mixture(topics / topics.sum(axis=1, keepdims=True), fit.weights)
