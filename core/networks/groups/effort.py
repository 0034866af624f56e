"""How much work a table gets. It is set by counts, never by the clock, so a seed has one result."""

import math
from dataclasses import dataclass

import numpy as np

from ...arrays import Ints
from ...errors import InputError

MAX_STATES = 3000
LADDER = (*range(1, 13), 14, 16, 20, 24, 32, 48, 64, 96)
# Work is counted in look-ups of one cell under one group. A pair of states costs this many.
PAIR_WORK = 20
LEAST_ROW_WORK = 16  # drawing a row's group, however few its cells
SWEEP_WORK = 150_000_000
# However wide the table, the search starts from at least this many groups.
FEWEST_TRIED = 4
# A chain learns from a random part of a table that has more rows or cells than this.
MOST_ROWS, MOST_CELLS = 100_000, 5_000_000
GROUPS_PER_ROOT_ROW = 0.8
MOST_AT_START = 32
# Below this much work a sweep, the chains are done before other processes have started.
PARALLEL_WORK = 5_000_000
CHEAP_WORK = 1_000_000


@dataclass(frozen=True)
class Effort:
    rows: int  # that one chain learns from
    work: int  # of one group in one sweep

    @classmethod
    def of(cls, sizes: Ints, rows: int) -> "Effort":
        if (states := int(sizes.sum())) > MAX_STATES:
            raise InputError(
                f"The columns have {states:,} states in all, and groups take at most "
                f"{MAX_STATES:,}. Leave out or bin the columns with most states."
            )
        rows = min(rows, MOST_ROWS, MOST_CELLS // max(len(sizes), states // 4))
        return cls(rows, rows * max(len(sizes), LEAST_ROW_WORK) + PAIR_WORK * states**2)

    def ladder(self) -> list[int]:
        """The numbers of groups to try, from the most that the rows and the work allow down."""
        affordable = max(SWEEP_WORK // self.work, FEWEST_TRIED)
        most = min(GROUPS_PER_ROOT_ROW * math.sqrt(self.rows), affordable)
        return [k for k in reversed(LADDER) if k <= max(most, 1)]

    def start_for(self, k: int) -> int:
        """The groups that a chain begins with, to end with k: more, where they are cheap."""
        return max(k, min(2 * k + 2, MOST_AT_START, self.ladder()[0])) if k > 1 else 1

    def is_cheap(self, k: int) -> bool:
        return k * self.work <= CHEAP_WORK

    def is_long(self, k: int) -> bool:
        return k * self.work > PARALLEL_WORK

    def part_of(self, codes: Ints, rng: np.random.Generator) -> Ints:
        if codes.shape[1] <= self.rows:
            return codes
        return codes.take(rng.choice(codes.shape[1], self.rows, replace=False), axis=1)
