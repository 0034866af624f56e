"""Exact inference in a network, for a batch of rows (Lauritzen and Spiegelhalter, 1988).

Columns that every row holds are looked up in the tables, which cuts the graph. Eliminating each
of the others leaves a clique, and the cliques form a junction tree. The last axis is the rows'.

Networks that differ little can share one tree, made for all their families. Each row then names its
network, and a family that is not in it counts as 1.
"""

from collections import defaultdict
from dataclasses import dataclass
from math import inf, prod

import numpy as np

from ...arrays import Floats, Ints, pick
from ...structures.space import NO_PARENT
from ..stack import Stack
from .posterior import allowed

TINY = np.finfo(float).tiny
# A product of this many tables may be near underflow, and is rescaled.
FACTORS_BETWEEN_RESCALING = 8

Scope = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class JunctionTree:
    """`cliques` maps each unknown node, in the order of elimination, to itself and its neighbours
    at that time, in that order too. A clique's parent is the clique of its second node."""

    stack: Stack
    scopes: dict[int, Scope]  # of the families that matter
    cliques: dict[int, Scope]
    shared: set[int]  # the families that every network has
    cells: int  # in all the cliques, for one row

    @classmethod
    def plan(
        cls, stack: Stack, networks: Ints, blank: np.ndarray, targets: Ints, most_cells: int
    ) -> "JunctionTree | None":
        """The tree for rows with these blanks, or None if it has more than `most_cells`."""
        families, holders = np.unique(stack.members[networks], return_counts=True)
        by_child: dict[int, dict[int, Scope]] = defaultdict(dict)
        for family, nodes in zip(families.tolist(), stack.scopes[families].tolist(), strict=True):
            by_child[nodes[-1]][family] = tuple(node for node in nodes if node != NO_PARENT)
        # A node with no evidence or target at or below it sums to 1.
        needed = {*targets.tolist(), *np.flatnonzero(~blank.all(axis=1)).tolist()}
        scopes, waiting = {}, sorted(needed)
        while waiting:
            scopes.update(own := by_child[waiting.pop()])
            waiting += (parents := sorted(set().union(*own.values()) - needed))
            needed.update(parents)
        unknown = needed.intersection(np.flatnonzero(blank.any(axis=1)).tolist())
        graph: dict[int, set[int]] = {node: set() for node in sorted(unknown)}
        for scope in scopes.values():
            for node in (members := unknown.intersection(scope)):
                graph[node] |= members - {node}
        cliques, cells = _eliminate(graph, stack.sizes.tolist(), most_cells)
        shared = set(families[holders == len(networks)].tolist())
        return cls(stack, scopes, cliques, shared, cells) if cells <= most_cells else None

    def answer(self, networks: Ints, codes: Ints, targets: Ints) -> tuple[Floats, Floats]:
        """Each row's log-probability, and its beliefs about the targets."""
        log_evidence, tables = self._collect(networks, codes)
        sizes, wanted = self.stack.sizes, set(targets.tolist())
        for clique in self.cliques.values():
            if clique[0] in wanted:
                wanted.update(clique[1:2])
        for node, clique in reversed(self.cliques.items()):
            if node in wanted and len(clique) > 1:
                above = self.cliques[clique[1]]
                others = tuple(axis for axis, other in enumerate(above) if other not in clique)
                tables[node] = tables[node] * tables[clique[1]].sum(axis=others)
        beliefs = allowed(sizes, codes, targets)
        for node, end in zip(targets.tolist(), sizes[targets].cumsum(), strict=True):
            if node in tables:
                joint = tables[node].reshape(sizes[node], -1, tables[node].shape[-1])
                beliefs[end - sizes[node] : end] = joint.sum(axis=1)
        return log_evidence, beliefs

    def draw(self, networks: Ints, codes: Ints, rng: np.random.Generator) -> Ints:
        """The rows, with the blanks at the tree's nodes filled by one exact draw."""
        tables, filled = self._collect(networks, codes)[1], codes.copy()
        for node, clique in reversed(self.cliques.items()):
            rows = np.arange(codes.shape[1]) % tables[node].shape[-1]
            filled[node] = pick(tables[node][:, *filled[list(clique[1:])], rows], rng)
        return filled

    def _collect(self, networks: Ints, codes: Ints) -> tuple[Floats, dict[int, Floats]]:
        """The rows' log-probabilities, and P(node | the rest of its clique, the evidence)."""
        log_evidence, buckets = self._factors(networks, codes)
        sizes, tables = self.stack.sizes.tolist(), {}
        for node, clique in self.cliques.items():
            product = np.ones(())
            factors = sorted(buckets.pop(node), key=lambda factor: factor[1].size)
            for count, (scope, values) in enumerate(factors, 1):
                shape = [sizes[other] if other in scope else 1 for other in clique]
                product = product * values.reshape(*shape, -1)
                if count % FACTORS_BETWEEN_RESCALING == 0:
                    log_evidence += _rescale(product)
            message = product.sum(axis=0)
            tables[node] = np.divide(product, np.maximum(message, TINY), out=product)
            log_evidence += _rescale(message)
            if len(clique) > 1:
                buckets[clique[1]].append((clique[1:], message))
        return log_evidence, tables

    def _factors(
        self, networks: Ints, codes: Ints
    ) -> tuple[Floats, dict[int, list[tuple[Scope, Floats]]]]:
        """The log of the tables with no unknown, and the others under their first unknown."""
        stack, rank = self.stack, {node: place for place, node in enumerate(self.cliques)}
        buckets, settled = defaultdict(list), []
        for family, scope in self.scopes.items():
            free = tuple(sorted(filter(rank.__contains__, scope), key=rank.__getitem__))
            if not free:
                settled.append(family)
                continue
            fixed = [node for node in scope if node not in rank]
            table = stack.table(family).transpose([*map(scope.index, (*free, *fixed))])
            values = table[..., *codes[fixed]] if fixed else table[..., None]
            if family not in self.shared:
                values = np.where(stack.members[networks, scope[-1]] == family, values, 1.0)
            buckets[free[0]].append((free, np.ascontiguousarray(values)))
        for node in rank:
            if (known := codes[node] < stack.sizes[node]).any():
                evidence = (codes[node] == np.arange(stack.sizes[node])[:, None]) | ~known
                buckets[node].append(((node,), evidence.astype(float)))
        whole = np.array(settled, dtype=int)
        held = stack.members[networks, stack.scopes[whole, -1:]] == whole[:, None]
        return stack.log_cells.take(stack.locate(whole, codes)).sum(axis=0, where=held), buckets


def _rescale(values: Floats) -> Floats:
    """Divide each row's values by their sum, and return its logarithm."""
    total = values.sum(axis=tuple(range(values.ndim - 1)))
    values /= np.maximum(total, TINY)
    with np.errstate(divide="ignore"):
        return np.log(total)


def _eliminate(
    graph: dict[int, set[int]], sizes: list[int], most_cells: int
) -> tuple[dict[int, Scope], int]:
    """Take out the node that adds fewest edges, again and again, or until there are too many cells.

    Returns the cliques, and their number of cells.
    """

    def cost(node: int) -> tuple[float, int]:
        around = graph[node]
        size = sizes[node] * prod(map(sizes.__getitem__, around))
        if size > most_cells:
            return inf, size
        return sum(sizes[u] * sizes[v] for u in around for v in around - graph[u] if u < v), size

    costs, cliques, cells = {node: cost(node) for node in graph}, {}, 0
    while costs:
        node = min(costs, key=costs.__getitem__)
        if (cells := cells + costs.pop(node)[1]) > most_cells:
            return {}, cells
        around = cliques[node] = graph.pop(node)
        for other in around:
            graph[other] |= around
            graph[other] -= {node, other}
        costs.update((other, cost(other)) for other in around)
    rank = {node: place for place, node in enumerate(cliques)}
    ordered = {node: (node, *sorted(cliques[node], key=rank.__getitem__)) for node in cliques}
    return ordered, cells
