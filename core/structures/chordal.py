"""Chordal graphs: elimination orders, clique trees, chordless cycles and completions.

Maximum cardinality search is from Tarjan and Yannakakis (1984). Unlike networkx's versions, these
take close to linear time, and their results do not depend on how node names hash.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from heapq import heapify, heappop, heappush
from itertools import combinations
from typing import Any

import networkx as nx

Edge = tuple[Hashable, Hashable]
Separators = dict[Hashable, tuple[Hashable, ...]]


@dataclass(frozen=True)
class CliqueTree:
    """The maximal cliques, parents first. The first of each component has the parent None."""

    cliques: list[tuple[Any, ...]]
    parents: list[int | None]


def search(graph: nx.Graph) -> Separators:
    """Each node, in order of maximum cardinality search, with its neighbours visited before it.

    In a chordal graph those form a clique, so the reverse is a perfect elimination order. Ties
    go to the busiest node, which leaves hubs to be eliminated last.
    """
    nodes = list(graph)
    ties = {node: (-len(graph[node]), index) for index, node in enumerate(nodes)}
    earlier: dict[Hashable, list[Hashable]] = {node: [] for node in nodes}
    queue = sorted((0, *tie) for tie in ties.values())
    visited: Separators = {}
    while queue:
        node = nodes[heappop(queue)[-1]]
        if node not in visited:
            visited[node] = tuple(earlier[node])
            for neighbour in graph[node]:
                if neighbour not in visited:
                    earlier[neighbour].append(node)
                    heappush(queue, (-len(earlier[neighbour]), *ties[neighbour]))
    return visited


def chordless_cycle(graph: nx.Graph) -> list[Hashable]:
    """A cycle of four or more nodes with no chord, or [] if the graph is chordal.

    >>> sorted(chordless_cycle(nx.cycle_graph(4))), chordless_cycle(nx.complete_graph(4))
    ([0, 1, 2, 3], [])
    """
    before: set[Hashable] = set()
    for node, earlier in search(graph).items():
        if any(not graph.has_edge(earlier[-1], other) for other in earlier[:-1]):
            # The graph so far was chordal, so a chordless cycle runs through this node: two of
            # its neighbours, not adjacent, are linked by a path that avoids all the others.
            for part in nx.connected_components(graph.subgraph(before - set(earlier))):
                touching = [end for end in earlier if not part.isdisjoint(graph[end])]
                for ends in combinations(touching, 2):
                    if not graph.has_edge(*ends):
                        return [node, *nx.shortest_path(graph.subgraph({*part, *ends}), *ends)]
        before.add(node)
    return []


def completion(graph: nx.Graph) -> list[Edge]:
    """Few edges whose addition makes the graph chordal, by greedy minimum fill-in.

    >>> len(completion(nx.cycle_graph(6)))
    3
    """
    nodes = list(graph)
    around = {
        node: set(others) for node, others in nx.convert_node_labels_to_integers(graph).adjacency()
    }

    def cost(node: int) -> tuple[int, int, int]:
        degree = len(around[node])
        links = sum(len(around[node] & around[other]) for other in around[node])
        return degree * (degree - 1) - links, degree, node

    costs = {node: cost(node) for node in around}
    queue, added = list(costs.values()), []
    heapify(queue)
    while queue:
        entry = heappop(queue)
        if costs.get(node := entry[-1]) != entry:
            continue
        del costs[node]
        neighbours = around.pop(node)
        changed = set(neighbours)
        for other in neighbours:
            around[other].remove(node)
        for first, second in combinations(sorted(neighbours), 2):
            if second not in around[first]:
                added.append((nodes[first], nodes[second]))
                changed |= around[first] & around[second]
                around[first].add(second)
                around[second].add(first)
        for other in changed:
            costs[other] = cost(other)
            heappush(queue, costs[other])
    return added


def clique_tree(graph: nx.Graph) -> CliqueTree:
    """The clique tree of a chordal graph.

    >>> clique_tree(nx.path_graph(3))
    CliqueTree(cliques=[(1, 0), (1, 2)], parents=[None, 0])
    """
    cliques: list[tuple[Hashable, ...]] = []
    parents: list[int | None] = []
    home: dict[Hashable, int] = {}
    for node, earlier in search(graph).items():
        if cliques and earlier == cliques[-1]:
            cliques[-1] += (node,)
        else:
            cliques.append((*earlier, node))
            parents.append(home[earlier[-1]] if earlier else None)
        home[node] = len(cliques) - 1
    return CliqueTree(cliques, parents)


def parents_needed(graph: nx.Graph) -> int:
    """The least indegree limit under which a chordal graph has an acyclic orientation."""
    return max(map(len, search(graph).values()), default=0)
