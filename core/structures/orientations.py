"""All acyclic orientations of a known chordal skeleton, with a bounded indegree."""

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from math import prod

import networkx as nx

from ..arrays import Floats
from ..errors import InputError, whole_number
from ..words import counted, listing
from .chordal import Edge, chordless_cycle, search
from .orientation_circuit import compile_plan
from .orientation_plan import Plan, TooLarge
from .skeletons import skeleton_from_edges
from .space import Space

MOST_WORK = 5_000_000


class Orientations:
    """Every way to direct a chordal skeleton's edges with no cycle, colliders included.

    Sums and draws are exact, by dynamic programming on the clique tree.

    Parameters
    ----------
    skeleton
        A networkx graph or a list of edges. Columns that it leaves out have no edges.
    max_parents
        The most parents that a column may have.

    Examples
    --------
    >>> Orientations(nx.star_graph(50), max_parents=2).count()
    1276

    References
    ----------
    Bhattacharyya, Gayen, John, Sen and Vinodchandran, "Distribution Learning Meets Graph Structure
    Sampling".
    """

    def __init__(self, skeleton: nx.Graph | Iterable[Edge], max_parents: int = 2) -> None:
        self.max_parents = whole_number("max_parents", max_parents)
        self.skeleton = nx.freeze(skeleton_from_edges(skeleton))
        self._last: tuple[tuple[Hashable, ...], Space] | None = None
        if cycle := chordless_cycle(self.skeleton):
            raise InputError(
                f"The skeleton is not chordal: the cycle through {listing(cycle)} has no chord. "
                "Remove one of its edges, or add chords; complete_skeleton(skeleton) adds a few."
            )
        self._cliques = [[*earlier, node] for node, earlier in search(self.skeleton).items()]
        clique = max(self._cliques, key=len, default=[])
        if len(clique) - 1 > self.max_parents:
            raise InputError(
                f"{listing(clique)} are all joined to each other, so one of them has the rest as "
                f"parents. Raise the most parents allowed from {self.max_parents} to "
                f"{len(clique) - 1}, or remove an edge between them."
            )

    def __repr__(self) -> str:
        return f"Orientations({list(self.skeleton.edges)}, max_parents={self.max_parents})"

    def count(self) -> int:
        """The exact number of orientations. It is quick even where learning would be refused."""
        if self.max_parents >= self._most_neighbours:
            # With no limit, each node in turn takes any place in the order of its separator.
            return prod(map(len, self._cliques))
        return self._plan.count()

    def work(self) -> float:
        """An estimate, from above, of the products in one sum over all the orientations."""
        return float(self._work.sum())

    def check_size(self, most_work: float = MOST_WORK) -> None:
        """Refuse a problem whose `work` is above `most_work`, naming the hubs."""
        if self.work() > most_work:
            step, nodes = self._plan.steps[self._work.argmax()], list(self.skeleton)
            hubs = [nodes[number] for number in (*step.scope, step.leaving) if number is not None]
            size = f" (an estimated {self.work():.1e} steps a sum; the limit is {most_work:.1e})"
            raise self._too_large(hubs, size)

    def over(self, nodes: Sequence[Hashable]) -> Space:
        last = self._last
        if last is None or last[0] != tuple(nodes):
            same = list(nodes) == list(self.skeleton)
            full = (
                self
                if same
                else Orientations(skeleton_from_edges(self.skeleton, nodes), self.max_parents)
            )
            try:
                full.check_size()
            except InputError as refusal:
                raise InputError(
                    f"{refusal} Or sample the DAGs on these edges, with learn_network(table, "
                    f"Dags(max_parents={self.max_parents}, skeleton=skeleton))."
                ) from None
            last = self._last = (tuple(nodes), compile_plan(full._plan, full._numbered))
        return last[1]

    @cached_property
    def _most_neighbours(self) -> int:
        return max((degree for _, degree in self.skeleton.degree), default=0)

    @cached_property
    def _numbered(self) -> nx.Graph:
        return nx.convert_node_labels_to_integers(self.skeleton)

    @cached_property
    def _plan(self) -> Plan:
        try:
            return Plan(search(self._numbered), min(self.max_parents, self._most_neighbours))
        except TooLarge:
            hubs = max(self._cliques, key=lambda c: prod(len(self.skeleton[node]) for node in c))
            raise self._too_large(hubs, "") from None

    @cached_property
    def _work(self) -> Floats:
        return self._plan.work()

    def _too_large(self, hubs: list[Hashable], size: str) -> InputError:
        degrees = dict(self.skeleton.degree(hubs))
        busiest = sorted(degrees, key=lambda node: -degrees[node])[:4]
        named = ", ".join(f"{node!r} ({degrees[node]:,} neighbours)" for node in busiest)
        parents = counted(self.max_parents, "parent")
        slack = self.max_parents >= max(map(len, self._cliques), default=1)
        return InputError(
            f"This skeleton is too large to sum over exactly with up to {parents}"
            f"{size}. Most of the work is at {named}. Remove some edges there"
            f"{', or allow fewer parents' if slack else ''}."
        )
