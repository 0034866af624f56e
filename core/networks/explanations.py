"""Why a model believes what it does: the weight of each clue, and the cells that make a row odd."""

from dataclasses import dataclass

import numpy as np
from scipy.special import rel_entr

from ..arrays import Floats, Ints
from .evidence import check_possible
from .inference.model import Model


@dataclass(frozen=True, eq=False)
class Explanation:
    """One row of evidence, and what it says of a target. Columns are given by their places."""

    beliefs: list[Floats]  # of every column, given the evidence
    without: dict[int, Floats]  # the target's beliefs, had this one known column been unknown
    information: dict[int, float]  # of each unknown column about the target, in nats
    evidence: float  # its probability
    error: float  # the largest standard error of a belief; 0 if they are exact


def explain(model: Model, row: Ints, target: int) -> Explanation:
    """All from one batch: the row, the row less each clue, and the row with each target state."""
    sizes, nodes = model.schema.sizes, np.arange(len(row))
    known = row[:, 0] < sizes
    clues = np.flatnonzero(known & (nodes != target))
    states = np.arange(0 if known[target] else sizes[target])
    rows = row.repeat(1 + len(clues) + len(states), axis=1)
    rows[clues, 1 + np.arange(len(clues))] = sizes[clues]
    rows[target, 1 + len(clues) :] = states
    posterior = model.infer(rows, nodes)
    check_possible(model, row, posterior.take(np.arange(1)))

    beliefs, information = np.split(posterior.beliefs, sizes.cumsum()[:-1]), {}
    for node in np.flatnonzero(~known & (nodes != target) & ~known[target]).tolist():
        joint = beliefs[node][:, 1 + len(clues) :] * beliefs[target][:, 0]
        independent = np.outer(joint.sum(axis=1), joint.sum(axis=0))
        information[node] = max(float(rel_entr(joint, independent).sum()), 0)
    return Explanation(
        [lines[:, 0] for lines in beliefs],
        dict(zip(clues.tolist(), beliefs[target].T[1:], strict=False)),
        information,
        float(np.exp(posterior.log_evidence[0])),
        float(posterior.errors[:, 0].max()),
    )


@dataclass(frozen=True, eq=False)
class OddRows:
    """`surprise` is for every row; the rest are for the `oddest`, as (columns, those rows)."""

    surprise: Floats  # −ln P(its known cells), less what as many cells usually cost
    oddest: Ints
    chances: Floats  # P(the cell | the rest of its row); NaN at a blank
    expected: Ints  # the state that the rest of the row makes likeliest
    best: Floats  # the chance of that state


def odd_rows(model: Model, codes: Ints, count: int) -> OddRows:
    """The rows that the model least expects. Leaving a question out makes a row no odder."""
    sizes = model.schema.sizes
    known, loss = (codes < sizes[:, None]).sum(axis=0), -model.log_evidence(codes)
    possible = np.isfinite(loss)
    surprise = loss - known * loss[possible].sum() / max(known[possible].sum(), 1)
    oddest = np.argsort(-surprise, kind="stable")[:count]
    chances = np.full((len(sizes), len(oddest)), np.nan)
    expected, best = np.zeros(chances.shape, dtype=int), np.zeros(chances.shape)
    for node, size in enumerate(sizes):
        rows, held = codes[:, oddest], codes[node, oddest]
        rows[node] = size
        posterior = model.infer(rows, [node])
        judged = np.flatnonzero((held < size) & np.isfinite(posterior.log_evidence))
        chances[node, judged] = posterior.beliefs[held[judged], judged]
        expected[node], best[node] = posterior.beliefs.argmax(axis=0), posterior.beliefs.max(axis=0)
    return OddRows(surprise, oddest, chances, expected, best)
