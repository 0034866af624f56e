"""The outline of the dynamic program over a chordal graph's acyclic orientations.

An orientation of a chordal graph is acyclic exactly when it puts every clique in an order. Nodes
leave one by one, up the clique tree. What the nodes that have left mean for those of a separator
is a *tally*: the separator's order, and how many parents each of its nodes has so far. Tallies are
few. They give the exact count, the states that can be completed, and the size of the full program,
which must also know who those parents are.

Nodes of a clique have different colours. A tally names them by colour, so that cliques of the same
shape share their work.
"""

from collections import defaultdict
from dataclasses import dataclass
from heapq import heapify, heappop, heappush
from itertools import count
from math import comb
from typing import Any

import numpy as np
from scipy.special import binom

from ..arrays import Floats, Ints
from .tallies import Moves, Tallies, combine, pairs_tried

_MOST_EFFORT = 4_000_000  # in pairs of tallies tried
_TERMS_A_PAIR = 6  # a term of known moves costs this much less than a pair
_HUGE = 1e20  # sizes stop growing here, so that their products stay finite
_TERMS_A_FAMILY = 10  # the learner counts rows and fills a table for each family


class TooLarge(Exception):
    """Even the outline is too large."""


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
        self._known: dict[object, Moves] = {}
        self._effort = 0.0
        none = np.zeros(0, dtype=int)
        unit = Tallies((), np.zeros((1, self._palette), dtype=np.int32), np.array([0, 1]))
        self.steps = [Step({}, 0, 0, None, Moves(unit, none, none, none, none))]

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
                ways = binom(gone[:, None], np.arange(min(gone.max(), self.max_parents) + 1))
                choices = np.minimum(ways, _HUGE)[np.arange(self._palette), moves.tallies.counts]
                sizes = np.minimum(sizes, choices.prod(axis=1))
                degree = len(step.scope) + self.steps[step.left].scope.get(step.leaving, 0)
                families = sum(comb(degree, k) for k in range(min(degree, self.max_parents) + 1))
                total += _TERMS_A_FAMILY * min(families, int(total))
            states.append(np.minimum(sizes, _HUGE))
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
        colours = tuple(sorted(self.colours[node] for node in nodes))
        dropped = None if leaving is None else self.colours[leaving]
        tables = first.moves.tallies, second.moves.tallies
        key = (tables[0].key, tables[1].key, colours, dropped)
        moves = self._known.get(key)
        self._effort += len(moves.left) / _TERMS_A_PAIR if moves else pairs_tried(*tables, colours)
        if self._effort > _MOST_EFFORT:
            raise TooLarge
        if not moves:
            moves = self._known[key] = combine(*tables, colours, dropped, self.max_parents)
        self.steps.append(Step(scope, left, right, leaving, moves))
        return len(self.steps) - 1
