"""Many weighted networks on the same columns, packed into a few arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from graphlib import TopologicalSorter
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints, places_within
from ..errors import InputError
from ..structures.space import NO_PARENT, Families


class Network(Protocol):
    @property
    def parent_nodes(self) -> tuple[tuple[int, ...], ...]: ...

    @property
    def tables(self) -> tuple[Floats, ...]: ...


@dataclass(frozen=True, eq=False, repr=False)
class Stack:
    """M networks on n columns, made of F families, each with its table. Networks may share them."""

    sizes: Ints  # (n,) each column's number of states
    weights: Floats  # (M,), summing to 1
    members: Ints  # (M, n) the family of each node in each network
    families: Families  # parents are in the order of the table's axes
    cells: Floats  # the tables (*parents' states, child's states), flattened and laid end to end
    draws: int = 0  # if the networks only stand in for a model: how many were drawn from it

    @classmethod
    def of(cls, networks: Sequence[Network], weights: ArrayLike | None = None) -> "Stack":
        """Pack networks, in order. Families with the same parents and table are kept once."""
        places: dict[tuple[int, tuple[int, ...], bytes], int] = {}
        members = [
            [
                places.setdefault((child, parents, np.asarray(table, float).tobytes()), len(places))
                for child, (parents, table) in enumerate(
                    zip(network.parent_nodes, network.tables, strict=True)
                )
            ]
            for network in networks
        ]
        return cls(
            np.array([table.shape[-1] for table in networks[0].tables]),
            _shares(weights, len(networks)),
            np.array(members),
            Families.of((child, parents) for child, parents, _ in places),
            np.frombuffer(b"".join(table for _, _, table in places)),
        )

    @classmethod
    def of_forests(
        cls, sizes: Ints, parents: Ints, cells: Floats, weights: ArrayLike | None = None
    ) -> "Stack":
        """Pack forests given as `parents` (M, n), which is NO_PARENT at a root, and their `cells`:
        forest by forest and node by node, each table (parent's states, child's states) flattened.
        """
        count, size = parents.shape
        families = Families(np.tile(np.arange(size), count), parents.reshape(-1, 1))
        members = np.arange(parents.size).reshape(count, size)
        return cls(sizes, _shares(weights, count), members, families, cells)

    def __len__(self) -> int:
        return len(self.weights)

    def take(self, networks: Ints) -> "Stack":
        """Some of the networks, with the weights that they have here."""
        used, members = np.unique(self.members[networks], return_inverse=True)
        parents = self.families.parents[used]
        width = max(1, (parents != NO_PARENT).any(axis=0).sum())
        lengths = self.starts[used + 1] - self.starts[used]
        cells = self.cells[self.starts[used].repeat(lengths) + places_within(lengths)]
        families = Families(self.families.children[used], parents[:, :width])
        return Stack(self.sizes, self.weights[networks], members, families, cells)

    @cached_property
    def scopes(self) -> Ints:
        """(F, most parents + 1): each family's parents, padded with NO_PARENT, then its child."""
        return np.column_stack([self.families.parents, self.families.children])

    @cached_property
    def shapes(self) -> Ints:
        """The number of states at each place of `scopes`; 1 where it is padded."""
        return np.where(self.scopes == NO_PARENT, 1, self.sizes[self.scopes])

    @cached_property
    def strides(self) -> Ints:
        """How far a step in each node of `scopes` moves in its table; 0 where it is padded."""
        spans = self.shapes[:, ::-1].cumprod(axis=1)[:, ::-1]
        return np.where(self.scopes == NO_PARENT, 0, spans // self.shapes)

    @cached_property
    def starts(self) -> Ints:
        """(F + 1,): where each table begins in `cells`, and where the last one ends."""
        return np.append(0, self.shapes.prod(axis=1).cumsum())

    @cached_property
    def log_cells(self) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(self.cells)

    @cached_property
    def log_weights(self) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(self.weights)

    @property
    def is_forests(self) -> bool:
        return self.families.parents.shape[1] == 1

    @cached_property
    def orders(self) -> Ints:
        """(M, n): each network's nodes, parents before their children."""
        if not self.is_forests:
            graphs = (dict(enumerate(self.parent_nodes(index))) for index in range(len(self)))
            return np.array([list(TopologicalSorter(graph).static_order()) for graph in graphs])
        # Pointer jumping finds all depths in log n steps.
        above = self.families.parents[self.members, 0]
        depth = (above != NO_PARENT).astype(int)
        above = np.where(above == NO_PARENT, np.arange(len(self.sizes)), above)
        for _ in range(len(self.sizes).bit_length()):
            depth += np.take_along_axis(depth, above, axis=1)
            above = np.take_along_axis(above, above, axis=1)
        return depth.argsort(axis=1, kind="stable")

    @cached_property
    def blankets(self) -> tuple[Ints, Ints, Ints]:
        """The families that each node of each network is in, and its stride in each.

        Those of node v in network m lie from `bounds[m * n + v]` to the next bound.
        """
        network, child, place = np.nonzero(self.scopes[self.members] != NO_PARENT)
        family = self.members[network, child]
        keys = network * len(self.sizes) + self.scopes[family, place]
        order = keys.argsort(kind="stable")
        bounds = np.append(0, np.bincount(keys).cumsum())
        return bounds, family[order], self.strides[family, place][order]

    def parent_nodes(self, index: int) -> tuple[tuple[int, ...], ...]:
        """The parents of each node in one network."""
        rows = self.families.parents[self.members[index]].tolist()
        return tuple(tuple(parent for parent in row if parent != NO_PARENT) for row in rows)

    def table(self, family: int) -> Floats:
        """One family's table, shaped (*parents' states, child's states)."""
        shape = self.shapes[family][self.scopes[family] != NO_PARENT]
        return self.cells[self.starts[family] : self.starts[family + 1]].reshape(shape)

    def locate(self, families: Ints, codes: Ints) -> Ints:
        """The cell that each row falls in, for each of the families: (families, rows)."""
        index = codes.take(self.scopes[families, -1], axis=0) + self.starts[families, None]
        for place in range(self.scopes.shape[1] - 1):
            parents = self.scopes[families, place]
            index += codes.take(parents, axis=0) * self.strides[families, place, None]
        return index

    def locate_each(self, families: Ints, codes: Ints, rows: Ints) -> Ints:
        """The cell that each of `rows` falls in, for the family at the same place in `families`."""
        index = self.starts[families]
        for nodes, strides in zip(self.scopes.T, self.strides.T, strict=True):
            index = index + codes[nodes[families], rows] * strides[families]
        return index

    def draw_networks(self, count: int, rng: np.random.Generator) -> Ints:
        return rng.choice(len(self), count, p=self.weights)

    def draw_nodes(
        self, networks: Ints, codes: Ints, wanted: np.ndarray, rng: np.random.Generator
    ) -> None:
        """Ancestral sampling of the `wanted` cells of `codes`, each row in its own network."""
        codes[wanted] = 0
        for order in self.orders.T:
            rows = np.flatnonzero(wanted[order[networks], np.arange(len(networks))])
            node = order[networks[rows]]
            cell = self.locate_each(self.members[networks[rows], node], codes, rows)
            last = self.sizes[node] - 1
            left, state = rng.random(len(rows)), np.zeros(len(rows), dtype=int)
            for _ in range(last.max(initial=0)):
                left -= self.cells[cell + state]
                state += (left >= 0) & (state < last)
            codes[node, rows] = state


def _shares(weights: ArrayLike | None, count: int) -> Floats:
    shares = np.ones(count) if weights is None else np.asarray(weights, dtype=float)
    if shares.shape != (count,) or not (shares.min() >= 0 and 0 < shares.sum() < np.inf):
        raise InputError(f"Give one weight for each of the {count:,} networks, none below 0.")
    return shares / shares.sum()
