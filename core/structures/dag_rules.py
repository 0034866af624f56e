"""The prior over DAGs: what parents cost, and which arrows are required or forbidden."""

import math
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import networkx as nx
import numpy as np
from scipy.special import gammaln

from ..arrays import Floats
from ..errors import InputError
from ..words import listing
from .chordal import Edge
from .equivalence import Arrow
from .forests import edge_cost
from .skeletons import skeleton_from_edges
from .space import NO_PARENT, RULED_OUT, Families

NamedArrow = tuple[Hashable, Hashable]


@dataclass(frozen=True, eq=False)
class Rules:
    """A family of j parents costs ln C(n − 1, j) + j × `surcharge`."""

    allowed: np.ndarray  # [parent, child]
    required: tuple[tuple[int, ...], ...]  # each node's parents
    max_parents: int
    surcharge: float

    @cached_property
    def costs(self) -> Floats:
        """For 0, 1, … parents; infinite past the limit."""
        size, counts = len(self.allowed), np.arange(self.max_parents + 1)
        choices = gammaln(size) - gammaln(counts + 1) - gammaln(size - counts)
        return np.append(choices + self.surcharge * counts, np.inf)

    def obeyed_by(self, families: Families) -> np.ndarray:
        needed = np.zeros((len(self.allowed) + 1, len(self.allowed)), dtype=bool)
        for child, parents in enumerate(self.required):
            needed[list(parents), child] = True
        arrows = families.parents, families.children[:, None]
        allowed = self.allowed[arrows] | (families.parents == NO_PARENT)
        whole = needed[arrows].sum(axis=1) == needed.sum(axis=0)[families.children]
        return allowed.all(axis=1) & whole

    def log_prior(self, families: Families) -> Floats:
        return np.where(self.obeyed_by(families), -self.costs[families.indegrees], RULED_OUT)

    def settles(self, arrow: Arrow) -> bool:
        """Whether an edge that is there can only point this way."""
        parent, child = arrow
        return parent in self.required[child] or not self.allowed[child, parent]


def rules_for(
    nodes: Sequence[Hashable],
    max_parents: int | None,
    required: Sequence[NamedArrow],
    forbidden: Sequence[NamedArrow],
    skeleton: Iterable[Edge] | None = None,
) -> Rules:
    """With a surcharge that makes a first parent cost about what an edge does in a forest."""
    places = {node: place for place, node in enumerate(nodes)}
    for arrow in (*required, *forbidden):
        if unknown := [end for end in arrow if end not in places]:
            raise InputError(
                f"The arrow {_written(arrow)} names {unknown[0]!r}, which is not among the "
                f"columns: {listing(nodes)}."
            )
    size = len(nodes)
    allowed = ~np.eye(size, dtype=bool)
    if skeleton is not None:
        graph = nx.compose(skeleton_from_edges(skeleton, nodes), nx.Graph(list(required)))
        allowed &= nx.to_numpy_array(graph, list(nodes)) > 0
    for parent, child in forbidden:
        allowed[places[parent], places[child]] = False
    needed = tuple(tuple(sorted(places[u] for u, v in required if v == child)) for child in nodes)
    limit = size - 1 if max_parents is None else min(max_parents, size - 1)
    return Rules(allowed, needed, limit, edge_cost(size) - math.log(size))


def checked_arrows(name: str, arrows: object) -> tuple[NamedArrow, ...]:
    """Distinct (parent, child) pairs, from any collection of them."""
    problem = f"{name} must list (parent, child) pairs, such as [('a', 'b')], not {arrows!r}."
    try:
        listed = list(arrows)  # type: ignore[call-overload]
        pairs = tuple(dict.fromkeys((parent, child) for parent, child in listed))
    except (TypeError, ValueError):
        raise InputError(problem) from None
    if any(isinstance(pair, str) for pair in listed):
        raise InputError(problem)
    return pairs


def check_possible(
    max_parents: int | None, required: Sequence[NamedArrow], forbidden: Sequence[NamedArrow]
) -> None:
    """Refuse rules that no DAG obeys."""
    if both := [arrow for arrow in required if arrow in forbidden]:
        raise InputError(f"The arrow {_written(both[0])} is both required and forbidden.")
    graph = nx.DiGraph(list(required))
    if cycle := next(nx.simple_cycles(graph), None):
        raise InputError(
            f"The required arrows form a cycle: {_written([*cycle, cycle[0]])}. Drop one of them."
        )
    for child, count in graph.in_degree:
        if max_parents is not None and count > max_parents:
            raise InputError(
                f"{count} arrows into {child!r} are required, and max_parents is {max_parents}. "
                "Drop an arrow, or allow more parents."
            )


def _written(path: Sequence[Hashable]) -> str:
    return " → ".join(map(repr, path))
