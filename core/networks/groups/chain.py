"""The sampler: draw each group's forest from its rows, then each row's group from the forests."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints, log_sum_exp
from ...callers import checkpoint
from ...encoding import Schema
from ...structures.space import NO_PARENT, Families
from ..blanks import blank_cells, fill_from_marginals
from ..folds import CLEAR, shortfalls
from ..inference.gibbs import redraw
from ..stack import Stack
from .counts import GroupCounts, Priors, pairs_by_group
from .draws import GroupTables, draw_forests, joint_scores
from .effort import Effort

PLAIN_SWEEPS, FIRST_SWEEPS, SETTLING_SWEEPS = 8, 8, 2
FEWEST_TOGETHER, LEAST_TOGETHER = 20, 0.05  # An edge needs so many rows, or this share of them.
NEGLIGIBLE = -60.0  # nats; exponentials that underflow are slow


@dataclass(frozen=True, eq=False)
class Fit:
    scores: Floats  # each row's log-probability, under a chain's last drawn groups
    plain_start: bool


def best_of(fits: Sequence[Fit]) -> int:
    """The chain that fits best. Plain starts give groups that read better, and win near ties."""
    gaps, errors = shortfalls(np.array([fit.scores for fit in fits]))
    favoured = np.array([fit.plain_start for fit in fits]) & (gaps <= CLEAR * errors)
    return int(np.lexsort((gaps, ~favoured))[0])


class Chain:
    """Rows in k groups. `labels` is each row's group; blanks are redrawn along with it.

    A forest drawn at once can explain away the very differences that make the groups, such as a
    species by its bill. So with a `plain_start` the first sweeps draw no edges. Other chains must
    do without, as some groups differ in nothing but their edges.
    """

    def __init__(
        self,
        schema: Schema,
        codes: Ints,
        k: int,
        rng: np.random.Generator,
        plain_start: bool = False,
    ) -> None:
        self.plain_start, self._plain_sweeps = plain_start, PLAIN_SWEEPS * plain_start
        self.sizes, self.k, self.rng = schema.sizes, k, rng
        self._blank = blank_cells(self.sizes, codes)
        self._allowed = _seen_together(self._blank) if self._blank.any() else True
        self.codes = fill_from_marginals(schema, codes, rng)
        self.priors = Priors()
        self.labels: Ints = rng.integers(0, k, codes.shape[1:], dtype=np.intp)
        self._scores = np.zeros((k, codes.shape[1]))  # ln P(group, row)

    def sweep(self, exactly: bool = True) -> Stack:
        """Move on by one sweep, and return its groups with their predictive tables."""
        checkpoint()
        self._pairs = pairs_by_group(self.codes, self.sizes, self.labels, self.k)
        counts = GroupCounts(self._pairs, self.sizes, self.priors)
        if self._plain_sweeps:
            self._plain_sweeps -= 1
            tables = GroupTables(counts, np.full((self.k, len(self.sizes)), NO_PARENT))
        else:
            tables = GroupTables(counts, draw_forests(counts, self.rng, exactly, self._allowed))
            self.priors = tables.next_priors()
        drawn = tables.drawn(self.rng)
        self._scores = joint_scores(drawn, self.codes)
        self.labels = _draw_groups(self._scores, self.rng)
        if self._blank.any():
            redraw(drawn, self.labels, self.codes, self._blank, self.rng)
        return tables.predictive()

    def run(self, sweeps: int) -> list[Stack]:
        return [self.sweep() for _ in range(sweeps)]

    def settle(self, sweeps: int) -> list[Stack]:
        """Sweeps that only find a start, and so need no exact draws."""
        return [self.sweep(exactly=False) for _ in range(sweeps)]

    def grouping(self, sweeps: int) -> tuple[list[Stack], Stack]:
        """More sweeps, and the groups of their mean counts, which no one sweep's chance sways."""
        stacks, total = [], np.zeros((), np.float32)
        for _ in range(sweeps):
            stacks.append(self.sweep())
            total = total + self._pairs
        counts = GroupCounts(total / np.float32(sweeps), self.sizes, self.priors)
        parents = draw_forests(counts, self.rng, allowed=self._allowed)
        return stacks, GroupTables(counts, parents).predictive()

    def fit(self) -> Fit:
        return Fit(log_sum_exp(self._scores.astype(float), 0), self.plain_start)

    def likeliest(self) -> Ints:
        """Each row's likeliest group, under the last drawn groups."""
        return self._scores.argmax(axis=0)

    def sureness(self) -> float:
        """The mean probability of that group."""
        return float(np.exp(self._scores.max(axis=0) - self.fit().scores).mean())

    def descend(self, k: int) -> None:
        """Come down to k groups by steps of a third, and let the rows settle after each."""
        while self.k > k:
            self.shrink(max(2 * self.k // 3, k))
            self.settle(SETTLING_SWEEPS)

    def shrink(self, k: int) -> None:
        """Drop groups until k are left: each time, the one whose rows the others explain best.

        Coming down from too many groups finds small ones that a start with k would miss.
        """
        if k >= self.k:
            return
        while self.k > k:
            self._scores = np.delete(
                self._scores, _losses(self._scores.astype(float)).argmin(), axis=0
            )
            self.k -= 1
        self.labels = _draw_groups(self._scores, self.rng)


def warm_chain(
    schema: Schema, codes: Ints, k: int, rng: np.random.Generator, plain_start: bool
) -> Chain:
    """A chain that has come down to k groups from a random start with more."""
    effort = Effort.of(schema.sizes, codes.shape[1])
    chain = Chain(schema, effort.part_of(codes, rng), effort.start_for(k), rng, plain_start)
    chain.settle(PLAIN_SWEEPS + SETTLING_SWEEPS if plain_start else FIRST_SWEEPS)
    chain.descend(k)
    return chain


def pooled(stacks: Sequence[Stack], shares: Floats | None = None) -> Stack:
    """The average of several sweeps' groups, by default with equal shares."""
    sizes = stacks[0].sizes
    starts = np.cumsum([0, *(len(stack.families) for stack in stacks[:-1])])
    weights = np.concatenate([stack.weights for stack in stacks])
    if shares is not None:
        weights *= shares.repeat(list(map(len, stacks)))
    families = Families(
        np.concatenate([stack.families.children for stack in stacks]),
        np.concatenate([stack.families.parents for stack in stacks]),
    )
    members = np.concatenate([s.members + start for s, start in zip(stacks, starts, strict=True)])
    cells = np.concatenate([stack.cells for stack in stacks])
    return Stack(sizes, weights / weights.sum(), members, families, cells)


def _seen_together(blank: np.ndarray) -> np.ndarray:
    """Blanks are drawn along the last forest, so an edge on few rows keeps itself alive."""
    known = (~blank).astype(np.float32)
    return known @ known.T >= min(FEWEST_TOGETHER, LEAST_TOGETHER * blank.shape[1])


def _draw_groups(scores: Floats, rng: np.random.Generator) -> Ints:
    """Each row's group. A triangular product takes the running totals far quicker than `cumsum`."""
    weights = np.exp(np.maximum(scores - scores.max(axis=0), NEGLIGIBLE))
    totals = np.tri(len(scores), dtype=scores.dtype) @ weights
    levels = totals[-1] * rng.random(scores.shape[1], np.float32)
    return (totals[:-1] <= levels).sum(axis=0, dtype=np.uint8).astype(np.intp)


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
