"""The conditional tables of all families, laid end to end in one vector of cells."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints, chunks, places_within, starts_of
from ..errors import InputError
from ..structures.space import NO_PARENT, Families
from .pairs import pair_counts

MAX_CELLS = 36_000_000

OfRows = Callable[[Floats, Floats], Floats]


@dataclass(frozen=True, eq=False)
class Block:
    """The families whose child has `states` states. Their cells form a (states, rows) array."""

    states: int
    families: Ints
    span: slice
    owners: Ints  # the family of each row

    def view(self, cells: np.ndarray) -> np.ndarray:
        """The block's part of (..., cells), as (states, ..., rows)."""
        return np.moveaxis(cells[..., self.span].reshape(*cells.shape[:-1], self.states, -1), -2, 0)


class Cells:
    """Family f keeps parent states u and child state a at start + u · strides + a × pitch."""

    def __init__(self, families: Families, sizes: Ints) -> None:
        self.families, self.sizes = families, sizes
        self.states, self._possible_rows = sizes[families.children], math.prod(sizes.tolist())
        parent_sizes = np.where(families.parents == NO_PARENT, 1, sizes[families.parents])
        self.total = _checked_total(parent_sizes, self.states)
        self.height = parent_sizes.prod(axis=1)
        strides = self.height[:, None] // parent_sizes.cumprod(axis=1)
        self.strides = np.where(families.parents == NO_PARENT, 0, strides).astype(np.int32)
        self.start, self.pitch = np.zeros((2, len(families)), dtype=np.int32)
        self.blocks, end = [], 0
        for states in np.unique(self.states):
            members = np.flatnonzero(self.states == states)
            heights = self.height[members]
            self.start[members] = end + starts_of(heights)
            self.pitch[members] = heights.sum()
            span = slice(end, end := end + states * heights.sum())
            self.blocks.append(Block(int(states), members, span, members.repeat(heights)))

    def locate(self, codes: Ints, which: Ints | slice = slice(None)) -> Ints:
        """The cell that each data row falls in, for each family: (families, rows)."""
        index = codes.take(self.families.children[which], axis=0) * self.pitch[which, None]
        index += self.start[which, None]
        for parents, strides in zip(
            self.families.parents[which].T, self.strides[which].T, strict=True
        ):
            index += codes.take(parents, axis=0) * strides[:, None]
        return index

    def count(self, codes: Ints) -> Floats:
        """How many data rows fall in each cell."""
        many_pairs = self.families.parents.shape[1] == 1 and len(self.families) > 4 * len(
            self.sizes
        )
        if many_pairs and codes.shape[1] > 16 + 10**5 // len(self.families):
            return self._count_pairs(codes)
        counts, copies = np.zeros(self.total), None
        if 2 * self._possible_rows < codes.shape[1]:  # Then most rows repeat another.
            strides = self.sizes.cumprod() // self.sizes
            copies = np.bincount(strides @ codes)
            seen = np.flatnonzero(copies)
            codes, copies = seen // strides[:, None] % self.sizes[:, None], copies[seen]
        for rows in chunks(codes.shape[1], len(self.families), max(2**19, self.total)):
            weights = None if copies is None else np.tile(copies[rows], len(self.families))
            counts += np.bincount(self.locate(codes[:, rows]).ravel(), weights, self.total)
        return counts

    def _count_pairs(self, codes: Ints) -> Floats:
        pairs, counts = pair_counts(codes, self.sizes), np.zeros(self.total)
        first = starts_of(self.sizes)
        for block in self.blocks:
            parent = self.families.parents[block.owners, 0]
            row = np.arange(len(parent)) + block.span.start - self.start[block.owners]
            child = first[self.families.children[block.owners]] + np.arange(block.states)[:, None]
            block.view(counts)[:] = pairs[
                np.where(parent == NO_PARENT, child, first[parent] + row), child
            ]
        return counts

    def shares(self, marginals: Floats | None = None) -> Floats:
        """Each cell's probability if the columns were independent: uniform, or with `marginals`."""
        if marginals is None:
            marginals = (1 / self.sizes).repeat(self.sizes)
        first, shares = starts_of(self.sizes), np.empty(self.total)
        for block in self.blocks:
            owners = block.owners
            row = np.arange(len(owners)) + block.span.start - self.start[owners]
            of_row = np.ones(len(owners))
            for parent, stride in zip(self.families.parents.T, self.strides.T, strict=True):
                state, row = np.divmod(row, np.maximum(stride[owners], 1))
                at = parent[owners]
                of_row *= np.where(at == NO_PARENT, 1, marginals[first[at] + state])
            child = first[self.families.children[owners]] + np.arange(block.states)[:, None]
            block.view(shares)[:] = marginals[child] * of_row
        return shares

    @property
    def even_shares(self) -> Floats:
        """For each family, every cell's share when the columns are uniform."""
        return 1 / (self.states * self.height)

    def per_family(self, of_rows: OfRows, counts: Floats, shares: Floats) -> Floats:
        """Sum `of_rows(counts, shares)` over each family's rows: (..., cells) → (..., F)."""
        sums = np.empty((*counts.shape[:-1], len(self.families)))
        for block in self.blocks:
            values = np.concatenate(self._apply(of_rows, block, counts, shares), axis=-1)
            firsts = self.start[block.families] - block.span.start
            sums[..., block.families] = np.add.reduceat(values, firsts, axis=-1)
        return sums

    def per_cell(self, of_rows: OfRows, counts: Floats, shares: Floats) -> Floats:
        """`of_rows(counts, shares)`, which keeps the shape of its counts, for every cell."""
        values = np.empty(counts.shape)
        for block in self.blocks:
            pieces = self._apply(of_rows, block, counts, shares)
            np.concatenate(pieces, axis=-1, out=block.view(values))
        return values

    def _apply(self, of_rows: OfRows, block: Block, counts: Floats, shares: Floats) -> list[Floats]:
        # Small pieces, because a grid needs `steps` numbers for each cell.
        view, prior = block.view(counts), block.view(shares.reshape(*[1] * (counts.ndim - 1), -1))
        pieces = chunks(len(block.owners), view[..., 0].size, cells=2**15)
        return [of_rows(view[..., rows], prior[..., rows]) for rows in pieces]

    def places(self, families: Ints) -> Ints:
        """The cells of some families' tables, each flattened, and laid end to end."""
        lengths = self.height[families] * self.states[families]
        family, place = families.repeat(lengths), places_within(lengths)
        states = self.states[family]
        return self.start[family] + place // states + place % states * self.pitch[family]

    def table(self, family: int, values: Floats) -> Floats:
        """One family's part of a vector of cells, shaped (*parents' states, child's states)."""
        rows = self.start[family] + np.arange(self.height[family])
        table = values[rows[:, None] + self.pitch[family] * np.arange(self.states[family])]
        return table.reshape(*self.sizes[list(self.families.parents_of(family))], -1)


def _checked_total(parent_sizes: Ints, states: Ints) -> int:
    total = (parent_sizes.prod(axis=1, dtype=float) * states).sum()
    if total > MAX_CELLS:
        raise InputError(
            f"These structures need tables of {total:,.0f} cells, and the limit is {MAX_CELLS:,}. "
            "Leave out or bin the columns with most states, or allow fewer parents."
        )
    return int(total)
