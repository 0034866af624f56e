"""The sampler: draw each group's forest from its rows, then each row's group from the forests."""

from collections.abc import Sequence

import numpy as np

from ...arrays import Floats, Ints, draw, log_sum_exp
from ...data.schema import Schema
from ..blanks import blank_cells, fill_from_marginals
from ..inference.gibbs import redraw
from ..scoring import Scorer
from ..stack import Stack
from .counts import GroupCounts, Priors
from .draws import GroupTables, draw_forests

SETTLING_SWEEPS = 2


class Chain:
    """Rows in k groups. `labels` is each row's group; blanks are redrawn along with it."""

    def __init__(self, schema: Schema, codes: Ints, k: int, rng: np.random.Generator) -> None:
        self.sizes, self.k, self.rng = schema.sizes, k, rng
        self._blank = blank_cells(self.sizes, codes)
        self.codes = fill_from_marginals(schema, codes, rng)
        self.priors = Priors()
        self.labels: Ints = rng.integers(k, size=codes.shape[1])
        self._scores = np.zeros((k, codes.shape[1]))  # ln P(group, row)

    def sweep(self) -> Stack:
        """Move on by one sweep, and return its groups with their predictive tables."""
        counts = GroupCounts(self.codes, self.sizes, self.labels, self.k, self.priors)
        tables = GroupTables(counts, draw_forests(counts, self.rng))
        self.priors = tables.next_priors()
        drawn = tables.drawn(self.rng)
        self._scores = Scorer(drawn, len(self.labels))(self.codes) + drawn.log_weights[:, None]
        self.labels = draw(self._scores, self.rng, axis=0)
        redraw(drawn, self.labels, self.codes, self._blank, self.rng)
        return tables.predictive()

    def run(self, sweeps: int) -> list[Stack]:
        return [self.sweep() for _ in range(sweeps)]

    def log_likelihood(self) -> float:
        """The mean over the rows, under the last sweep's drawn groups."""
        return float(log_sum_exp(self._scores, 0).mean())

    def descend(self, k: int) -> None:
        """Come down to k groups by steps of a third, and let the rows settle after each."""
        while self.k > k:
            self.shrink(max(2 * self.k // 3, k))
            self.run(SETTLING_SWEEPS)

    def shrink(self, k: int) -> None:
        """Drop groups until k are left: each time, the one whose rows the others explain best.

        Coming down from too many groups finds small ones that a start with k would miss.
        """
        if k >= self.k:
            return
        while self.k > k:
            self._scores = np.delete(self._scores, _losses(self._scores).argmin(), axis=0)
            self.k -= 1
        self.labels = draw(self._scores, self.rng, axis=0)


def pooled(stacks: Sequence[Stack]) -> Stack:
    """The plain average of several sweeps' groups."""
    sizes = stacks[0].sizes
    parents = np.concatenate([stack.families.parents for stack in stacks]).reshape(-1, len(sizes))
    cells = np.concatenate([stack.cells for stack in stacks])
    return Stack.of_forests(sizes, parents, cells, np.concatenate([s.weights for s in stacks]))


def _losses(scores: Floats) -> Floats:
    """The log-likelihood lost by dropping each group, and sharing its weight among the rest."""
    rows, winner = np.arange(scores.shape[1]), scores.argmax(axis=0)
    totals = log_sum_exp(scores, 0)
    shares = np.exp(scores - totals)
    weights = (shares.sum(axis=1) + 1) / (len(rows) + len(scores))
    # 1 − share would round to zero where one group has nearly all of a row.
    shares[winner, rows] = 0
    others = scores.copy()
    others[winner, rows] = -np.inf
    lost = -np.log1p(-shares)
    lost[winner, rows] = totals - log_sum_exp(others, 0)
    return lost.sum(axis=1) + len(rows) * np.log1p(-weights)
