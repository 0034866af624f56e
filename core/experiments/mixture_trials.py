"""Trials of the learners of mixtures: Tran to a known truth, or held-out loss."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import seeded
from ..data.counts import Counts
from ..errors import InputError
from ..mixtures import Mixture, transport_distance
from ..mixtures.coins import coin_truth, learn_coins, toss_coins
from ..mixtures.coins.snapshots import check_snapshots
from ..mixtures.simplex import (
    learn_slice,
    learn_topics,
    random_slice,
    random_topics,
    sample_documents,
)
from ..mixtures.simplex.corpus import as_corpus

HELD_OUT = 0.2
TWO_COINS = coin_truth(spikes=[(0.3, 1), (0.7, 1)])

# What to learn from, and the judge of a fit.
Problem = tuple[Any, Callable[[Any], dict[str, float]]]


def drawn_coins(
    seed: int, truth: Mixture = TWO_COINS, tosses: int = 10, coins: int = 10_000
) -> Problem:
    return toss_coins(truth, tosses, coins, seed), _distance_to(truth)


def split_coins(seed: int, data: pd.DataFrame) -> Problem:
    """`data` is as `read_coins` gives it. The loss is in nats a coin."""
    if not isinstance(data, pd.DataFrame) or not {"heads", "tosses"} <= set(data.columns):
        raise InputError("Give the coins as a table with columns heads, tosses and perhaps count.")
    seen = check_snapshots(data["heads"], data["tosses"], data.get("count"))
    held = seeded(seed).binomial(seen.counts.astype(np.int64), HELD_OUT)
    if not 0 < held.sum() < seen.counts.sum():
        raise InputError("There are too few coins to hold a fifth out. Counts are of whole coins.")
    test = check_snapshots(seen.heads, seen.tosses, held)
    train = seen.heads, seen.tosses, seen.counts - held
    return train, lambda fit: {"loss": -test.log_likelihood(fit) / held.sum()}


def coins(problem: Problem, /, method: str = "auto", k: int = 2) -> dict[str, float]:
    """Only the method "spikes" is told `k`."""
    (heads, tosses, counts), judge = problem
    return judge(learn_coins(heads, tosses, counts, method, k))


def drawn_topics(
    seed: int,
    truth: Mixture | str = "flat",
    k: int | None = 3,
    true_k: int | None = None,
    letters: int = 100,
    documents: int = 10_000,
    length: int = 8,
) -> Problem:
    """A kind of truth has `true_k` topics, by default as many as the learner is told."""
    if isinstance(truth, str):
        truth = random_topics(true_k or k or 3, letters, truth, seed)
    return sample_documents(truth, documents, length, seed), _distance_to(truth)


def drawn_slice(
    seed: int,
    truth: Mixture | str = "ring",
    letters: int = 100,
    documents: int = 10_000,
    length: int = 40,
) -> Problem:
    if isinstance(truth, str):
        truth = random_slice(truth, letters, seed)
    return sample_documents(truth, documents, length, seed), _distance_to(truth)


def split_documents(seed: int, data: Any) -> Problem:
    """`data` is as `read_counts` gives it, or documents × letters. The loss is in nats a letter."""
    counts = as_corpus(data.matrix if isinstance(data, Counts) else data).counts
    order = seeded(seed).permutation(counts.shape[0])
    held = max(int(HELD_OUT * len(order)), 1)
    train = counts[order[held:]]
    # No setting could predict a letter that it has never seen.
    test = counts[order[:held]].multiply(train.sum(axis=0) > 0).tocsr()
    if not test.sum():
        raise InputError("There are too few documents to hold a fifth out.")
    return train, lambda fit: {"loss": -fit.log_prob(test).sum() / test.sum()}


def topics(
    problem: Problem,
    /,
    seed: int,
    k: int | None = 3,
    method: str = "auto",
    reduction: str = "isotropic",
) -> dict[str, float]:
    counts, judge = problem
    return judge(learn_topics(counts, k, method, reduction, seed))


def any_shape(
    problem: Problem,
    /,
    seed: int,
    dimension: int = 2,
    method: str = "auto",
    reduction: str = "isotropic",
) -> dict[str, float]:
    counts, judge = problem
    return judge(learn_slice(counts, dimension, method, reduction, seed))


def _distance_to(truth: Mixture) -> Callable[[Mixture], dict[str, float]]:
    return lambda fit: {"tran": transport_distance(truth, fit)}
