"""Held-out rows for the learners that sample, and the comparison of their scores."""

import math

import numpy as np

from ..arrays import Floats, Ints, log_sum_exp, seeded
from ..errors import InputError

FOLDS = 5
ENOUGH_HELD_OUT, MOST_HELD_OUT = 600, 2000
# Each fold is a whole fit, so a table gets as many folds as it goes into this many cells.
CELLS_IN_ALL_FOLDS = 50_000
# A difference of more standard errors than this is not put down to chance.
CLEAR = 2.0
STACKING_STEPS = 200


def held_out_folds(codes: Ints, seed: int) -> list[tuple[Ints, Ints]]:
    """The codes to learn from and to score, for each fold: five on a small table, down to one."""
    rows = codes.shape[1]
    if rows < FOLDS:
        raise InputError(
            f"Choosing a model on held-out rows needs at least {FOLDS} rows, not {rows}. Give more."
        )
    parts = np.array_split(seeded(seed).permutation(rows), FOLDS)
    affordable = max(CELLS_IN_ALL_FOLDS // codes.size, 1)
    count = min(affordable, math.ceil(ENOUGH_HELD_OUT / len(parts[0])))
    held = [part[:MOST_HELD_OUT] for part in parts[:count]]
    return [(np.delete(codes, part, axis=1), codes.take(part, axis=1)) for part in held]


def shortfalls(scores: Floats) -> tuple[Floats, Floats]:
    """For (models, rows) log-probabilities: each mean's gap to the best, and its standard error."""
    gaps = scores[scores.mean(axis=1).argmax()] - scores
    return gaps.mean(axis=1), gaps.std(axis=1) / math.sqrt(max(scores.shape[1] - 1, 1))


def stacking_weights(scores: Floats) -> Floats:
    """The weights under which a mixture of the models is likeliest (Smyth and Wolpert, 1999)."""
    chances = np.exp(scores - log_sum_exp(scores, 0))
    weights = np.full(len(scores), 1 / len(scores))
    for _ in range(STACKING_STEPS):
        weights = weights * (chances / (weights @ chances)).mean(axis=1)
    return weights
