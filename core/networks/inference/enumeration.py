"""Inference by scoring every way to fill a row's blanks: exact for any model, if they are few."""

from collections.abc import Callable, Iterator

import numpy as np

from ...arrays import Floats, Ints, places_within, starts_of
from .posterior import LOWEST, Posterior, states_of

LogProb = Callable[[Ints], Floats]
CELLS_AT_ONCE = 2**23


def count_completions(sizes: Ints, codes: Ints) -> Floats:
    """In how many ways each row's blanks can be filled."""
    return np.exp(np.minimum(np.log(sizes) @ (codes == sizes[:, None]), 700)).round()


def sum_completions(log_prob: LogProb, sizes: Ints, codes: Ints, targets: Ints) -> Posterior:
    """Each row's probability, and its beliefs about the targets."""
    column, state = states_of(sizes, targets)
    posterior = Posterior.zeros(len(column), codes.shape[1])
    for rows, filled, starts in _completions(sizes, codes):
        shares, posterior.log_evidence[rows] = _shares(log_prob(filled), starts)
        for place in range(len(column)):
            holding = shares * (filled[column[place]] == state[place])
            posterior.beliefs[place, rows] = np.add.reduceat(holding, starts)
    return posterior


def draw_completions(
    log_prob: LogProb, sizes: Ints, codes: Ints, which: Ints, rng: np.random.Generator
) -> Ints:
    """One exact draw for each entry of `which`, a place among the rows."""
    drawn = np.empty((len(sizes), len(which)), codes.dtype)
    for rows, filled, starts in _completions(sizes, codes):
        totals = _shares(log_prob(filled), starts)[0].cumsum()
        wanted = (which >= rows.start) & (which < rows.stop)
        row, ends = which[wanted] - rows.start, np.append(starts[1:], len(totals)) - 1
        low, high = np.append(0, totals)[starts[row]], totals[ends[row]]
        places = totals.searchsorted(rng.uniform(low, high), "right")
        drawn[:, wanted] = filled[:, np.minimum(places, ends[row])]
    return drawn


def _completions(sizes: Ints, codes: Ints) -> Iterator[tuple[slice, Ints, Ints]]:
    """For successive rows: all their completions, and where each row's begin."""
    counts = count_completions(sizes, codes).astype(int)
    batch = starts_of(counts) * len(sizes) // CELLS_AT_ONCE
    firsts = np.flatnonzero(np.diff(batch, prepend=-1))
    for rows in map(slice, firsts, [*firsts[1:], len(counts)]):
        filled, number = codes[:, rows].repeat(counts[rows], axis=1), places_within(counts[rows])
        for cells, size in zip(filled, sizes, strict=True):
            blank = np.flatnonzero(cells == size)
            number[blank], cells[blank] = np.divmod(number[blank], size)
        yield rows, filled, starts_of(counts[rows])


def _shares(logs: Floats, starts: Ints) -> tuple[Floats, Floats]:
    """Each completion's share of its row's probability, and the logarithm of that."""
    counts = np.diff(starts, append=len(logs))
    peak = np.maximum(np.maximum.reduceat(logs, starts), LOWEST)
    weights = np.exp(logs - peak.repeat(counts))
    totals = np.add.reduceat(weights, starts)
    with np.errstate(divide="ignore"):
        return weights / np.maximum(totals, 1).repeat(counts), np.log(totals) + peak
