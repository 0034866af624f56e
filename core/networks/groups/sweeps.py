"""One chain with a steady number of groups, recorded sweep by sweep so that it can be watched."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...arrays import Ints, seeded
from ...encoding import Rows, Schema, encode_table
from ...errors import whole_number
from ..stack import Stack
from .agreement import cross_table
from .chain import PLAIN_SWEEPS, Chain, best_of, pooled
from .choice import readable_choice
from .effort import Effort
from .learn import checked_k
from .model import GroupMixture, by_size

MAX_SWEEPS = 1000
# Of these random starts, the one that leads halfway goes on.
PLAIN_STARTS, STARTS_IF_LONG = [False, True, True, True, False], 2
SAME_GROUP = 0.85  # the share of its rows that a group has in common with its like


@dataclass(frozen=True, eq=False, repr=False)
class GroupRun:
    """The sweeps of one chain. Groups keep their places throughout, the largest at the end first.

    Attributes
    ----------
    labels
        (sweeps + 1, rows): each row's group, counted from 0, at the start and after each sweep.
    tuning
        If k was chosen, how each number of groups did, as in `GroupMixture`.
    """

    schema: Schema
    codes: Ints
    labels: Ints
    stacks: tuple[Stack, ...]  # the groups of each sweep
    tuning: pd.DataFrame | None = None

    def __repr__(self) -> str:
        return f"GroupRun({len(self.stacks)} sweeps, k={len(self.stacks[0])})"

    def after(self, sweeps: int) -> GroupMixture:
        """The model after some sweeps: the last one's groups, and the average of the later half.

        Parameters
        ----------
        sweeps
            From 1 to all of them.

        Returns
        -------
        GroupMixture

        Examples
        --------
        >>> from hedgerow.core import generate_groups
        >>> play_sweeps(generate_groups(k=2).sample(50), k=2, sweeps=3).after(1)
        GroupMixture(12 columns, 2 groups)
        """
        end = whole_number("sweeps", sweeps, 1, len(self.stacks))
        later = self.stacks[end // 2 : end]
        return GroupMixture(self.schema, pooled(later), later[-1], self.tuning)

    def last(self) -> GroupMixture:
        """The model `after` all the sweeps."""
        return self.after(len(self.stacks))


def play_sweeps(table: Rows, k: int | None = None, sweeps: int = 30, seed: int = 0) -> GroupRun:
    """Let the rows sort themselves into groups from a random start, and keep every sweep.

    This is for watching. `learn_network(table, Groups())` averages more chains, and fits better.

    Parameters
    ----------
    table
        The rows. Past 100,000 of them, or five million cells, a random part is taken.
    k
        The number of groups. By default, the fewest up to 12 that predict held-out rows as well
        as any.
    sweeps
        Each draws a forest for every group, and then a group for every row.
    seed
        Picks the starts and the draws.

    Returns
    -------
    GroupRun
        Of the best of several starts. Its `last()` is the fitted model.

    Examples
    --------
    >>> from hedgerow.core import generate_groups
    >>> play_sweeps(generate_groups(k=2).sample(200), k=2, sweeps=5).labels.shape
    (6, 200)
    """
    schema, codes = encode_table(table)
    effort, seed = Effort.of(schema.sizes, codes.shape[1]), whole_number("seed", seed)
    rng, sweeps = seeded([seed, 2]), whole_number("sweeps", sweeps, 1, MAX_SWEEPS)
    codes = effort.part_of(codes, rng)
    tuning = None
    if k is None:
        choice = readable_choice(schema, codes, seed)
        k, tuning = choice.fewest, choice.report()
    k = checked_k(k, codes.shape[1])

    starts = PLAIN_STARTS[: STARTS_IF_LONG if effort.is_long(k) else None] if k > 1 else [False]
    trial = max(sweeps // 2, 1)
    best = _leader((Chain(schema, codes, k, rng, plain) for plain in starts), trial)
    best.run(sweeps - trial, exactly=True)

    order = (-best.stacks[-1].weights).argsort(kind="stable")
    labels = order.argsort().astype(np.uint8)[np.array(best.labels)]
    return GroupRun(schema, codes, labels, tuple(s.take(order) for s in best.stacks), tuning)


def rough_groups(table: Rows, k: int, seed: int) -> GroupMixture:
    """Something to show at once: k groups after a few sweeps, with edges if they are cheap."""
    schema, codes = encode_table(table)
    chain = Chain(schema, codes, min(k, codes.shape[1]), seeded([seed, 5]), plain_start=True)
    with_edges = Effort.of(schema.sizes, codes.shape[1]).is_cheap(k)
    groups = by_size(chain.settle(PLAIN_SWEEPS + with_edges)[-1])
    return GroupMixture(schema, groups, groups)


class _Recording:
    def __init__(self, chain: Chain) -> None:
        self.chain, self.labels = chain, [chain.labels.astype(np.uint8)]
        self.stacks: list[Stack] = []

    def run(self, sweeps: int, exactly: bool) -> "_Recording":
        for _ in range(sweeps):
            self.stacks.append(self.chain.sweep(exactly))
            self.labels.append(self.chain.labels.astype(np.uint8))
        return self


def _leader(chains: Iterable[Chain], sweeps: int) -> _Recording:
    """The start that fits best. No more are tried once one of the other kind has agreed with it."""
    tried: list[_Recording] = []
    for chain in chains:
        tried.append(_Recording(chain).run(sweeps, exactly=False))
        best = tried[best_of([each.chain.fit() for each in tried])]
        unlike = (each.chain for each in tried if each.chain.plain_start != best.chain.plain_start)
        if any(_agree(best.chain, other) for other in unlike):
            break
    return best


def _agree(one: Chain, other: Chain) -> bool:
    table = cross_table(one.likeliest(), other.likeliest())
    return all((table.max(axis) >= SAME_GROUP * table.sum(axis)).all() for axis in (0, 1))
