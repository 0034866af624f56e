"""Tutte's determinant without subtraction, and the marginals and exact draws that it yields.

Arrays are (n, n, batch): entry [u, v] is the log-weight of the edge u → v, and node 0 is the root.
Removing node v (Grassmann, Taksar and Heyman, 1985) multiplies Z by d = Σ w(u → v) and adds
w(u → v) w(v → y) / d to each edge u → y. Nothing is subtracted, so logs lose no digits however far
apart the weights are, and the same steps with max in place of Σ find the best tree.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints, log_sum_exp

Choose = Callable[[Floats], Ints]  # log-weights (choices, m) → one choice for each of m


@dataclass(frozen=True, eq=False)
class Elimination:
    """The record of removing nodes n−1, …, 1, kept in one matrix as an LU factorisation is."""

    weights: Floats
    factors: Floats  # for u < v, when v was removed: [u, v] is ln w(u → v)/d, [v, u] is ln w(v → u)
    pivots: Floats  # (n, batch): ln d of each node, and 0 for the root

    def routes_into(self, v: int) -> Floats:
        """The terms (route, u, batch) of each edge u → v, u < v: direct, or by a node after v."""
        later = self.factors[:v, v + 1 :].swapaxes(0, 1)
        return _routes(self.weights[:v, v], later, self.factors[v + 1 :, v, None])

    def routes_from(self, v: int) -> Floats:
        """The same for each edge v → y, y < v."""
        later = self.factors[v, v + 1 :, None]
        return _routes(self.weights[v, :v], later, self.factors[v + 1 :, :v])


def _routes(direct: Floats, first_leg: Floats, second_leg: Floats) -> Floats:
    terms = np.empty((len(first_leg) + 1, *direct.shape))
    terms[0] = direct
    np.add(first_leg, second_leg, out=terms[1:])
    return terms


def eliminate(weights: Floats, total: Callable[[Floats, int], Floats] = log_sum_exp) -> Elimination:
    """Remove every node but the root. The pivots sum to ln Z, or with `np.max` to the maximum."""
    record = Elimination(weights, np.zeros_like(weights), np.zeros(weights.shape[1:]))
    for v in range(len(weights) - 1, 0, -1):
        into = total(record.routes_into(v), 0)
        record.pivots[v] = total(into, 0)
        record.factors[:v, v] = into - record.pivots[v]
        record.factors[v, :v] = total(record.routes_from(v), 0)
    return record


def edge_marginals(record: Elimination) -> Floats:
    """P(u → v is in the tree): the derivative of ln Z, by running the elimination backwards."""
    slopes = np.zeros_like(record.weights)
    for v in range(1, len(slopes)):
        steps = record.factors[:v, v]
        # Dividing by d takes back, in proportion, whatever the routes through v have claimed.
        claimed = slopes[:v, v] + np.exp(steps) * (1 - slopes[:v, v].sum(axis=0))
        into = claimed * np.exp(np.minimum(record.routes_into(v) - record.pivots[v] - steps, 0))
        out = slopes[v, :v] * np.exp(record.routes_from(v) - record.factors[v, :v])
        slopes[:v, v], slopes[v, :v] = into[0], out[0]
        slopes[:v, v + 1 :] += into[1:].swapaxes(0, 1)
        slopes[v + 1 :, v] += into[1:].sum(axis=1)
        slopes[v, v + 1 :] += out[1:].sum(axis=1)
        slopes[v + 1 :, :v] += out[1:]
    return slopes.clip(0, 1)


def grow_trees(record: Elimination, members: Ints, choose: Choose) -> Ints:
    """Put the nodes back one by one, and return parents (n, trees); tree i is of `members[i]`.

    Each edge of the tree so far knows the removed node, if any, that it is routed through. When v
    returns, the edges routed through it become edges from v, and v takes a parent among the nodes
    that still reach the root. Summed over where those edges came from, the forest left without
    them weighs the same before and after (Cayley's formula), so the draw is exact. It takes
    O(n² log n) a tree, with no random walk to get trapped.
    """
    size, count = len(record.weights), len(members)
    trees = np.arange(count)
    parents = np.zeros((size, count), dtype=np.intp)
    through = np.zeros_like(parents)  # 0 for a direct edge
    for v in range(1, size):
        child, tree = np.nonzero(through[:v] == v)
        parents[child, tree] = v
        steps = record.factors[:v, v, members]
        parents[v] = choose(np.where(_reaches_root(parents[: v + 1]), steps, -np.inf))
        child, tree = np.append(child, np.full(count, v)), np.append(tree, trees)
        parent, member = parents[child, tree], members[tree]
        route = choose(
            _routes(
                record.weights[parent, child, member],
                record.factors[parent, v + 1 :, member].T,
                record.factors[v + 1 :, child, member],
            )
        )
        through[child, tree] = np.where(route > 0, v + route, 0)
    return parents


def _reaches_root(parents: Ints) -> np.ndarray:
    """Which nodes reach the root without meeting the last node, by pointer doubling."""
    size, count = parents.shape
    top = parents * count + np.arange(count)
    top[-1] = (size - 1) * count + np.arange(count)
    while not np.array_equal(top, higher := top.take(top)):
        top = higher
    return top[:-1] < count


def log_visits(record: Elimination) -> Floats:
    """ln π for a walk that steps from v to a parent u at rate w(u → v), with π(root) = 1."""
    visits = np.zeros_like(record.pivots)
    for v in range(1, len(visits)):
        visits[v] = log_sum_exp(visits[:v] + record.factors[v, :v], 0) - record.pivots[v]
    return visits
