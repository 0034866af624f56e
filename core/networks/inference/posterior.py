"""What a model believes about rows with blanks, and how its networks' beliefs add up."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints, places_within

LOWEST = np.finfo(float).min


@dataclass(frozen=True, eq=False)
class Posterior:
    """Beliefs are (the targets' states end to end, rows), and are 0 in an impossible row.

    The errors are standard errors of sampling, and are 0 where the answer is exact.
    """

    log_evidence: Floats
    log_error: Floats
    beliefs: Floats
    errors: Floats

    @classmethod
    def zeros(cls, states: int, rows: int) -> "Posterior":
        return cls(np.zeros(rows), np.zeros(rows), *np.zeros((2, states, rows)))

    def take(self, rows: Ints) -> "Posterior":
        return Posterior(*(values[..., rows] for values in vars(self).values()))

    def put(self, rows: Ints | slice, other: "Posterior") -> None:
        for name, values in vars(self).items():
            values[..., rows] = getattr(other, name)


@dataclass(frozen=True, eq=False)
class Answer:
    """What some networks of a stack each say about some rows."""

    networks: Ints
    rows: Ints
    log_evidence: Floats  # (networks, rows)
    beliefs: Floats  # (networks, the targets' states, rows)


class Tally:
    """A running mean of beliefs, each weighed by its joint probability with the evidence.

    If they come from `draws` random draws, the errors are those of importance sampling.
    """

    def __init__(self, states: int, rows: int, draws: int = 0) -> None:
        self.draws, self.peak = draws, np.full(rows, LOWEST)
        # The first line of each sum is that of the weights alone.
        self.sums = np.zeros((states + 1, rows))
        self.squares = np.zeros((2, states + 1, rows if draws else 0))

    def add(
        self, rows: Ints, log_joint: Floats, beliefs: Floats, copies: Floats | float = 1.0
    ) -> None:
        """`log_joint` is (parts, rows); `copies` says how many equal draws each part stands for."""
        peak = np.maximum(self.peak[rows], log_joint.max(axis=0))
        shrink, weights = np.exp(self.peak[rows] - peak), np.exp(log_joint - peak)
        self.peak[rows] = peak
        self.sums[:, rows] = self.sums[:, rows] * shrink + _weighted(weights, beliefs)
        if self.draws:
            squared = weights**2 / copies
            moments = [_weighted(squared, beliefs), _weighted(squared, beliefs**2)]
            self.squares[..., rows] = self.squares[..., rows] * shrink**2 + moments

    def posterior(self) -> Posterior:
        with np.errstate(divide="ignore"):
            log_evidence = np.log(self.sums[0]) + self.peak
        total = np.where(self.sums[0] > 0, self.sums[0], 1)
        beliefs = self.sums[1:] / total
        if not self.draws:
            return Posterior(log_evidence, np.zeros_like(total), beliefs, np.zeros_like(beliefs))
        first, second = self.squares / total**2
        share = first[0]  # 1 / the effective number of draws
        spread = np.maximum(second[1:] - 2 * beliefs * first[1:] + beliefs**2 * share, 0)
        # Draws that all agree still can't rule out what one more would have shown.
        unseen = (share / 2) ** 2
        log_error = np.sqrt(np.maximum(share - 1 / self.draws, 0) + unseen)
        return Posterior(log_evidence, log_error, beliefs, np.sqrt(spread + unseen))


def _weighted(weights: Floats, beliefs: Floats) -> Floats:
    return np.vstack([weights.sum(axis=0), np.einsum("mr,mkr->kr", weights, beliefs)])


def states_of(sizes: Ints, columns: Ints) -> tuple[Ints, Ints]:
    """The columns' states, end to end: each one's column, and its code."""
    return columns.repeat(sizes[columns]), places_within(sizes[columns])


def allowed(sizes: Ints, codes: Ints, columns: Ints) -> Floats:
    """(the columns' states, rows): 1 where a row holds that state or a blank, else 0."""
    column, state = states_of(sizes, columns)
    cells = codes[column]
    return ((cells == state[:, None]) | (cells == sizes[column, None])).astype(float)
