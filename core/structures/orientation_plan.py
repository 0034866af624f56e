"""The outline of the dynamic program over a chordal graph's acyclic orientations.

An orientation of a chordal graph is acyclic exactly when it puts every clique in an order. Nodes
leave one by one, up the clique tree. What the nodes that have left mean for those of a separator
is a *tally*: the separator's order, and how many parents each of its nodes has so far. Tallies are
few. They give the exact count, the states that can be completed, and the size of the full program,
which must also know who those parents are.

Nodes of a clique have different colours, so a tally names them by colour: its counts pack into
one integer with a field for each colour, and cliques of the same shape share their work.
"""

from collections import defaultdict
from dataclasses import dataclass
from heapq import heapify, heappop, heappush
from itertools import count, permutations
from math import comb, factorial
from typing import Any

import numpy as np
from scipy.special import binom

from ..arrays import Floats, Ints

Order = tuple[int, ...]  # colours, sources first
Tally = tuple[Order, int]

MOST_TALLY_PAIRS = 2_000_000
_PAIRS_AN_ORDER = 25  # setting up an order takes as long as trying this many pairs
_TERMS_A_FAMILY = 10  # the learner counts rows and fills a table for each family


class TooLarge(Exception):
    """The program is too large around these nodes."""

    def __init__(self, nodes: list[int]) -> None:
        self.nodes = nodes


@dataclass(frozen=True, eq=False)
class Moves:
    """Every way to combine a tally from each of two tables: term i gives `tallies[result[i]]`."""

    colours: frozenset[int]
    tallies: tuple[Tally, ...]
    counts: Ints  # (tallies, colours), unpacked
    result: Ints
    left: Ints
    right: Ints
    orders: list[Order]  # of each term, with the node that leaves


@dataclass(frozen=True, eq=False)
class Step:
    """Multiply two earlier steps' tables, or sum a node out of one. Step 0 is the constant 1."""

    scope: dict[int, int]  # for each node of the result, how many of its neighbours have left
    left: int
    right: int
    leaving: int | None
    moves: Moves


class Plan:
    """The steps for a graph given as `chordal.search` returns it, on nodes 0 … n−1."""

    def __init__(self, separators: dict[Any, tuple[Any, ...]], max_parents: int) -> None:
        self.separators, self.max_parents = separators, max_parents
        self.colours: dict[int, int] = {}
        for node, separator in separators.items():
            taken = {self.colours[other] for other in separator}
            self.colours[node] = next(colour for colour in count() if colour not in taken)
        self._palette = max(self.colours.values(), default=0) + 1
        self._field = (2 * max_parents + 1).bit_length() + 1
        self._known: dict[object, Moves] = {}
        self._pairs = 0
        none = np.zeros(0, dtype=int)
        unit = Moves(
            frozenset(), (((), 0),), np.zeros((1, self._palette), int), none, none, none, []
        )
        self.steps = [Step({}, 0, 0, None, unit)]

        waiting: dict[int | None, list[int]] = defaultdict(list)
        for node, separator in reversed(separators.items()):
            below = self._multiply(waiting.pop(node, []))
            waiting[separator[-1] if separator else None].append(self._add(below, 0, node))
        self._multiply(waiting[None])

    def count(self) -> int:
        """The number of orientations."""
        ways = {0: np.ones(1, dtype=object)}
        for index, step in enumerate(self.steps[1:], 1):
            moves = step.moves
            left, right = (ways.pop(side) if side else ways[0] for side in (step.left, step.right))
            ways[index] = np.zeros(len(moves.tallies), dtype=object)
            np.add.at(ways[index], moves.result, left[moves.left] * right[moves.right])
        return int(ways[len(self.steps) - 1][0])

    def live_terms(self) -> list[Ints]:
        """For each step, the terms that are part of some whole orientation."""
        live = [np.zeros(len(step.moves.tallies), dtype=bool) for step in self.steps]
        live[-1][0] = True
        terms: list[Ints] = []
        for step, wanted in zip(reversed(self.steps), reversed(live), strict=True):
            terms.append(wanted[step.moves.result].nonzero()[0])
            live[step.left][step.moves.left[terms[-1]]] = True
            live[step.right][step.moves.right[terms[-1]]] = True
        return terms[::-1]

    def work(self) -> Floats:
        """For each step, a bound on the full program's terms, with a charge for its families."""
        states, work = [np.ones(1)], [0.0]
        for step, live in zip(self.steps[1:], self.live_terms()[1:], strict=True):
            moves = step.moves
            terms = states[step.left][moves.left[live]] * states[step.right][moves.right[live]]
            sizes = np.bincount(moves.result[live], terms, len(moves.tallies)).astype(float)
            total = terms.sum()
            if step.leaving is not None:
                gone = np.zeros(self._palette)
                gone[[self.colours[node] for node in step.scope]] = list(step.scope.values())
                sizes = np.minimum(sizes, binom(gone, moves.counts).prod(axis=1))
                degree = len(step.scope) + self.steps[step.left].scope.get(step.leaving, 0)
                families = sum(comb(degree, k) for k in range(min(degree, self.max_parents) + 1))
                total += _TERMS_A_FAMILY * min(families, int(total))
            states.append(np.minimum(sizes, 1e100))
            work.append(total)
        return np.array(work)

    def _multiply(self, tables: list[int]) -> int:
        """Tables over the same nodes go first, and the smallest first, to keep products small."""
        alike = defaultdict(list)
        for table in tables:
            alike[frozenset(self.steps[table].scope)].append(table)
        return self._pair_off([self._pair_off(group) for group in alike.values()] or [0])

    def _pair_off(self, tables: list[int]) -> int:
        queue = [(sum(self.steps[table].scope.values()), table) for table in tables]
        heapify(queue)
        while len(queue) > 1:
            (first_size, first), (second_size, second) = heappop(queue), heappop(queue)
            heappush(queue, (first_size + second_size + 1, self._add(first, second, None)))
        return queue[0][1]

    def _add(self, left: int, right: int, leaving: int | None) -> int:
        first, second = self.steps[left], self.steps[right]
        gone = second.scope if leaving is None else dict.fromkeys(self.separators[leaving], 1)
        scope = {
            node: first.scope.get(node, 0) + gone.get(node, 0)
            for node in first.scope | gone
            if node != leaving
        }
        nodes = [*scope] if leaving is None else [*scope, leaving]
        colours = frozenset(self.colours[node] for node in nodes)
        dropped = None if leaving is None else self.colours[leaving]
        key = (first.moves.tallies, second.moves.tallies, colours, dropped)
        if key not in self._known:
            orders = factorial(len(nodes))
            each = [len(s.moves.tallies) // factorial(len(s.scope)) for s in (first, second)]
            self._pairs += orders * (each[0] * each[1] + _PAIRS_AN_ORDER)
            if self._pairs > MOST_TALLY_PAIRS:
                raise TooLarge(nodes)
            self._known[key] = self._moves(first.moves, second.moves, colours, dropped)
        self.steps.append(Step(scope, left, right, leaving, self._known[key]))
        return len(self.steps) - 1

    def _moves(
        self, first: Moves, second: Moves, colours: frozenset[int], dropped: int | None
    ) -> Moves:
        units = [1 << self._field * colour for colour in range(self._palette)]
        mask, top = (1 << self._field) - 1, 1 << self._field - 1
        overflow = top * sum(units)
        lefts, rights = _by_order(first), _by_order(second)
        found: dict[Tally, int] = {}
        terms, orders = [], []
        for order in permutations(sorted(colours)):
            # With this added, a field's top bit is set just when its node has too many parents.
            bias = sum((top - 1 - self.max_parents + k) * units[c] for k, c in enumerate(order))
            rest, gained, kept = order, 0, -1
            if dropped is not None:
                place = order.index(dropped)
                rest = order[:place] + order[place + 1 :]
                gained, kept = sum(units[c] for c in rest[place:]), ~(mask * units[dropped])
            others = rights[tuple(c for c in order if c in second.colours)]
            fitting = [
                (found.setdefault((rest, (one + other & kept) + gained), len(found)), i, j)
                for i, one in lefts[tuple(c for c in order if c in first.colours)]
                for j, other in others
                if not one + other + bias & overflow
            ]
            terms += fitting
            orders += [order] * len(fitting)
        tallies = tuple(sorted(found))  # in a standard order, so that equal tables are recognised
        result, left, right = np.array(terms).T
        renumbered = np.argsort([found[tally] for tally in tallies])
        counts = np.array([[packed // unit & mask for unit in units] for _, packed in tallies])
        return Moves(colours - {dropped}, tallies, counts, renumbered[result], left, right, orders)


def _by_order(moves: Moves) -> dict[Order, list[tuple[int, int]]]:
    groups = defaultdict(list)
    for index, (order, packed) in enumerate(moves.tallies):
        groups[order].append((index, packed))
    return groups
