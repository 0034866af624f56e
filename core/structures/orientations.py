"""All acyclic orientations of a known chordal skeleton, with a bounded indegree."""

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from math import prod

import networkx as nx

from ..errors import InputError, whole_number
from .chordal import Edge, chordless_cycle, search
from .orientation_circuit import compile_plan
from .orientation_plan import Plan, TooLarge
from .skeletons import check_names, listing, skeleton_from_edges
from .space import Space

MOST_WORK = 5_000_000


class Orientations:
    """Every way to direct a chordal skeleton's edges with no cycle, colliders included.

    `skeleton` is a networkx graph or a list of edges; columns that it leaves out have no edges.
    Sums and draws are exact, by dynamic programming on the clique tree (Bhattacharyya, Gayen,
    John, Sen and Vinodchandran, "Distribution Learning Meets Graph Structure Sampling").

    >>> Orientations(nx.star_graph(50), max_parents=2).count()
    1276
    """

    def __init__(self, skeleton: nx.Graph | Iterable[Edge], max_parents: int = 2) -> None:
        self.max_parents = whole_number("max_parents", max_parents)
        self.skeleton = nx.freeze(skeleton_from_edges(skeleton))
        self._separators = search(self.skeleton)
        self._last: tuple[tuple[Hashable, ...], Space] | None = None
        if cycle := chordless_cycle(self.skeleton):
            raise InputError(
                f"The skeleton is not chordal: the cycle through {listing(cycle)} has no chord. "
                "Remove one of its edges, or add chords; complete_skeleton(skeleton) adds a few."
            )
        self._cliques = [[*earlier, node] for node, earlier in self._separators.items()]
        clique = max(self._cliques, key=len, default=[])
        if len(clique) - 1 > self.max_parents:
            raise InputError(
                f"{listing(clique)} are all joined to each other, so one of them has the rest as "
                f"parents. Raise max_parents from {self.max_parents} to {len(clique) - 1}, or "
                "remove an edge between them."
            )

    def __repr__(self) -> str:
        return f"Orientations({list(self.skeleton.edges)}, max_parents={self.max_parents})"

    def count(self) -> int:
        """The exact number of orientations. It is quick even where learning would be refused."""
        if self.max_parents >= self._most_neighbours:
            # With no limit, each node in turn takes any place in the order of its separator.
            return prod(1 + len(earlier) for earlier in self._separators.values())
        return self._plan.count()

    def work(self) -> float:
        """An estimate, from above, of the products in one sum over all the orientations."""
        return float(self._plan.work().sum())

    def check_size(self, most_work: float = MOST_WORK) -> None:
        """Refuse a problem whose `work` is above `most_work`, naming the hubs."""
        self._check_size(self._plan, list(self.skeleton), most_work)

    def over(self, nodes: Sequence[Hashable]) -> Space:
        last = self._last
        if last is None or last[0] != tuple(nodes):
            check_names(self.skeleton, nodes)
            graph, plan = self._outline(nodes)
            self._check_size(plan, nodes, MOST_WORK)
            last = self._last = (tuple(nodes), compile_plan(plan, graph))
        return last[1]

    @cached_property
    def _most_neighbours(self) -> int:
        return max((degree for _, degree in self.skeleton.degree), default=0)

    @cached_property
    def _plan(self) -> Plan:
        return self._outline(list(self.skeleton))[1]

    def _outline(self, nodes: Sequence[Hashable]) -> tuple[nx.Graph, Plan]:
        numbers = {node: number for number, node in enumerate(nodes)}
        graph = nx.empty_graph(len(nodes))
        graph.add_edges_from((numbers[one], numbers[other]) for one, other in self.skeleton.edges)
        separators = {
            numbers[node]: tuple(numbers[other] for other in self._separators.get(node, ()))
            for node in (*self._separators, *nodes)
        }
        try:
            return graph, Plan(separators, min(self.max_parents, self._most_neighbours))
        except TooLarge:
            hubs = max(self._cliques, key=lambda c: prod(len(self.skeleton[node]) for node in c))
            raise self._too_large(hubs, "") from None

    def _check_size(self, plan: Plan, nodes: Sequence[Hashable], most_work: float) -> None:
        work = plan.work()
        if work.sum() > most_work:
            step = plan.steps[work.argmax()]
            hubs = [nodes[number] for number in (*step.scope, step.leaving) if number is not None]
            size = (
                f" (an estimated {work.sum():.1e} steps a sum, against a limit of {most_work:.1e})"
            )
            raise self._too_large(hubs, size)

    def _too_large(self, hubs: list[Hashable], size: str) -> InputError:
        degrees = dict(self.skeleton.degree(hubs))
        busiest = sorted(degrees, key=lambda node: -degrees[node])[:4]
        named = ", ".join(f"{node!r} ({degrees[node]:,} neighbours)" for node in busiest)
        slack = self.max_parents >= max(map(len, self._cliques), default=1)
        return InputError(
            f"This skeleton is too large to sum over exactly with max_parents={self.max_parents}"
            f"{size}. Most of the work is at {named}. Remove some edges there"
            f"{', or lower max_parents' if slack else ''}."
        )
