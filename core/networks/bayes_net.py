"""One Bayesian network."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from math import prod

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints, Seed, seeded
from ..encoding import Schema
from ..errors import InputError, whole_number
from .distribution import Distribution
from .edges import Arrows, arrows_of
from .stack import Stack

JOINED_CELLS = 4096
ROUNDING = 0.0005  # the most that an entry moves when a table is printed to three places


def _has_probabilities(table: Floats) -> bool:
    errors = np.abs(table.sum(axis=-1) - 1)
    most = min(ROUNDING * table.shape[-1], 0.1) + 1e-9
    return bool((table >= 0).all() and (errors <= most).all())


@dataclass(frozen=True, eq=False, repr=False)
class BayesNet(Distribution):
    """P(x) = ∏ P(x_v | x at v's parents).

    `from_tables` builds one by name.

    Parameters
    ----------
    schema
        The columns and their states.
    parent_nodes
        For each column, the positions of its parents.
    tables
        For each column, an array with an axis for each parent's states, then its own.

    Examples
    --------
    >>> net = BayesNet.from_tables(
    ...     states={"rain": ["no", "yes"], "wet": ["no", "yes"]},
    ...     parents={"wet": ["rain"]},
    ...     tables={"rain": [0.8, 0.2], "wet": [[0.9, 0.1], [0.0, 1.0]]},
    ... )
    >>> net.parents
    {'rain': (), 'wet': ('rain',)}
    """

    schema: Schema
    parent_nodes: tuple[tuple[int, ...], ...]
    tables: tuple[Floats, ...]  # for each node: (*parents' states, its own states)

    @classmethod
    def from_tables(
        cls,
        states: Mapping[Hashable, Sequence[Hashable]],
        parents: Mapping[Hashable, Sequence[Hashable]],
        tables: Mapping[Hashable, ArrayLike],
    ) -> "BayesNet":
        """Build a network by name. A table has one axis for each parent, then the column's own."""
        names, arrays = list(states), []
        for name in names:
            family = [*parents.get(name, ()), name]
            if unknown := [member for member in family if member not in states]:
                raise InputError(f"{unknown[0]!r}, a parent of {name!r}, has no states.")
            shape = tuple(len(states[member]) for member in family)
            table = np.asarray(tables.get(name, ()), dtype=float)
            if table.shape != shape or not _has_probabilities(table):
                raise InputError(
                    f"The table of {name!r} must have shape {shape}, and rows that are "
                    "probabilities and sum to 1."
                )
            arrays.append(table / table.sum(axis=-1, keepdims=True))
        try:
            TopologicalSorter(parents).prepare()
        except CycleError as error:
            raise InputError(f"The parents form a cycle: {error.args[1]}.") from None
        schema = Schema(tuple(names), tuple(tuple(states[name]) for name in names))
        places = {name: place for place, name in enumerate(names)}
        nodes = tuple(tuple(places[each] for each in parents.get(name, ())) for name in names)
        return cls(schema, nodes, tuple(arrays))

    def __repr__(self) -> str:
        return f"BayesNet({len(self.tables)} columns, {len(self.edges)} edges)"

    @property
    def parents(self) -> dict[Hashable, tuple[Hashable, ...]]:
        names = self.schema.columns
        return {names[v]: tuple(names[u] for u in us) for v, us in enumerate(self.parent_nodes)}

    @property
    def edges(self) -> list[tuple[int, int]]:
        """(parent, child) pairs, as positions among the columns."""
        return [(u, v) for v, parents in enumerate(self.parent_nodes) for u in parents]

    def arrows(self) -> Arrows:
        return arrows_of([(self.parent_nodes, 1.0)], len(self.tables))

    def table(self, column: Hashable) -> pd.DataFrame:
        """A column's table: a row for each setting of its parents, a column for each state."""
        if column not in self.schema.columns:
            raise InputError(f"The network has no column {column!r}.")
        node, states = self.schema.columns.index(column), self.schema.states
        given = [states[parent] for parent in self.parent_nodes[node]]
        index = pd.MultiIndex.from_product(given, names=self.parents[column]) if given else None
        return pd.DataFrame(self.tables[node].reshape(-1, len(states[node])), index, states[node])

    @cached_property
    def stack(self) -> Stack:
        return Stack.of([self])

    def networks_for(self, rows: int, rng: np.random.Generator) -> Stack:
        return self.stack

    def _cell(self, codes: Ints, nodes: Sequence[int]) -> Ints:
        """The flat position of each data row in a table whose axes are `nodes`."""
        sizes = [len(self.schema.states[node]) for node in nodes]
        index = np.zeros(codes.shape[1], dtype=np.min_scalar_type(prod(sizes)))
        for node, size in zip(nodes, sizes, strict=True):
            index *= size
            np.add(index, codes[node], out=index, casting="unsafe")
        return index

    def log_prob_of_codes(self, codes: Ints) -> Floats:
        total = np.zeros(codes.shape[1])
        for nodes, logs in self._joined_tables(min(JOINED_CELLS, codes.shape[1] // 16)):
            total += logs.take(self._cell(codes, nodes))
        return total

    def _joined_tables(self, most_cells: int) -> Iterator[tuple[list[int], Floats]]:
        """Log tables with their axes. Small ones are added into one, to share one look-up a row."""
        nodes: list[int] = []
        logs = np.zeros(1)
        for node, (parents, table) in enumerate(zip(self.parent_nodes, self.tables, strict=True)):
            if nodes and logs.size * table.size > most_cells:
                yield nodes, logs
                nodes, logs = [], np.zeros(1)
            with np.errstate(divide="ignore"):
                logs = np.add.outer(np.log(table), logs).ravel()
            nodes = [*parents, node, *nodes]
        yield nodes, logs

    def sample_codes(self, count: int, seed: Seed) -> Ints:
        rng, codes = seeded(seed), self._zero_codes(whole_number("count", count))
        for node in TopologicalSorter(dict(enumerate(self.parent_nodes))).static_order():
            table = self.tables[node]
            rows = self._cell(codes, self.parent_nodes[node]).astype(np.intp)
            uniform = rng.random(codes.shape[1])
            for threshold in table.reshape(-1, table.shape[-1]).cumsum(axis=1).T[:-1]:
                codes[node] += uniform >= threshold.take(rows)
        return codes
