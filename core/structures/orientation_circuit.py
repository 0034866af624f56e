"""The full dynamic program over orientations: a plan's tallies, split by who the parents are.

A node's weight depends on its whole parent set, which spans cliques. So a state holds the parents
that each node of the separator has so far, and a node's weight enters when it leaves. The parents
are bits of one integer: a field for each colour, and in it a bit for each neighbour of the node.
"""

from array import array
from collections import defaultdict
from itertools import count

import networkx as nx
import numpy as np

from ..arrays import Ints
from .circuit import FIRST_FAMILY, ONE, Circuit
from .orientation_plan import Plan, Step
from .space import Families

Table = dict[int, dict[int, int]]  # tally → the parents' bits → gate


def compile_plan(plan: Plan, graph: nx.Graph) -> Circuit:
    """The circuit of all the plan's orientations. Only families that occur in one are listed."""
    builder = _Builder(plan, graph)
    tables: dict[int, Table] = {}
    depths, sizes = [0], []
    for index, (step, live) in enumerate(zip(plan.steps, plan.live_terms(), strict=True)):
        if index:
            left, right = (tables.pop(side, {0: {0: ONE}}) for side in (step.left, step.right))
            if step.leaving is None:
                tables[index] = builder.multiply(step, live, left, right)
            else:
                tables[index] = builder.sum_out(step, step.leaving, live, left)
            depths.append(1 + max(depths[step.left], depths[step.right]))
            sizes.append(sum(map(len, tables[index].values())))
    return builder.circuit(np.repeat(depths[1:], sizes))


class _Builder:
    """Collects terms. Until the families are all known, the kth is the value −1 − k."""

    def __init__(self, plan: Plan, graph: nx.Graph) -> None:
        self.colours = plan.colours
        self.neighbours = [sorted(graph[node]) for node in range(len(graph))]
        self.places = [{other: k for k, other in enumerate(row)} for row in self.neighbours]
        self.degree = max(map(len, self.neighbours))
        self.field = self.degree + (self.degree**4).bit_length()
        self.terms = array("q")  # gate, left, right, gate, left, right, …
        self.new_gate = count(FIRST_FAMILY).__next__
        self.new_family = count(-1, -1).__next__
        self.families: list[tuple[int, list[int]]] = []

    def multiply(self, step: Step, live: Ints, left: Table, right: Table) -> Table:
        # The two tables' parents are different nodes, so every pair is a state of its own.
        table: Table = defaultdict(dict)
        moves, record, new_gate = step.moves, self.terms.extend, self.new_gate
        columns = (column[live].tolist() for column in (moves.result, moves.left, moves.right))
        for tally, first, second in zip(*columns, strict=True):
            states, others = table[tally], right[second].items()
            for bits, gate in left[first].items():
                for other_bits, other_gate in others:
                    states[bits + other_bits] = product = new_gate()
                    record((product, gate, other_gate))
        return table

    def sum_out(self, step: Step, node: int, live: Ints, below: Table) -> Table:
        table: Table = defaultdict(lambda: defaultdict(self.new_gate))
        families: dict[int, int] = defaultdict(self.new_family)
        moves, record = step.moves, self.terms.extend
        shift = self.field * self.colours[node]
        own = (1 << self.field) - 1 << shift
        arrows = self._arrows(node, step)
        columns = (column[live].tolist() for column in (moves.result, moves.left, moves.later))
        for tally, first, later in zip(*columns, strict=True):
            states, added = table[tally], arrows[later]
            for bits, gate in below[first].items():
                bits += added
                parents = bits & own
                record((states[bits ^ parents], gate, families[parents]))
        self.families += [(node, self._parents(node, bits >> shift)) for bits in families]
        return table

    def circuit(self, depths: Ints) -> Circuit:
        total = len(self.families)
        order = sorted(range(total), key=self.families.__getitem__)
        families = Families.of(self.families[index] for index in order)
        gates = FIRST_FAMILY + total + np.arange(len(depths))
        values = np.concatenate(
            [range(FIRST_FAMILY), gates, FIRST_FAMILY + np.argsort(order)[::-1]]
        )
        result, left, right = values[np.asarray(self.terms)].reshape(-1, 3).T
        depths = np.pad(depths, (FIRST_FAMILY + total, 0))
        return Circuit(len(self.neighbours), families, result, left, right, depths)

    def _arrows(self, node: int, step: Step) -> dict[int, int]:
        """The bits of the edges between a node and its separator, for each set of child colours."""
        arrows = {0: 0}
        for other in step.scope:
            inward = self._arrow(other, node)
            outward = self._arrow(node, other)
            arrows = {
                later | flag: bits + arrow
                for later, bits in arrows.items()
                for flag, arrow in ((0, inward), (1 << self.colours[other], outward))
            }
        return arrows

    def _arrow(self, parent: int, child: int) -> int:
        # Python hashes bits 61 apart alike; the cube above them keeps a hub's states apart.
        place = self.places[child][parent]
        return (1 << place) + (place**3 << self.degree) << self.field * self.colours[child]

    def _parents(self, node: int, bits: int) -> list[int]:
        parents, bits = [], bits & (1 << self.degree) - 1
        while bits:
            lowest = bits & -bits
            parents.append(self.neighbours[node][lowest.bit_length() - 1])
            bits ^= lowest
        return parents
