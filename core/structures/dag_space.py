"""Every DAG of bounded indegree: exponential in the number of nodes, and the yardstick for few.

Let A_v(U) be the weight of v's families with all parents in U, and Z(S) the weight of the DAGs on
S. Those in which all of T are sinks weigh Z(S∖T) ∏_{v∈T} A_v(S∖T), and every DAG has a sink, so
inclusion–exclusion over T gives Z(S) in 3ⁿ terms (Robinson 1973; Tian and He 2009).

The signs do no harm. No term exceeds Z(S), and Z(S) times its coefficient in the total is the
weight of some DAGs, so rounding errors add up instead of compounding, whatever the weights.
Sets of nodes are bit masks.
"""

from collections.abc import Callable
from itertools import combinations
from math import comb

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array

from ..arrays import Floats, Ints, draw, first_above
from .batches import in_batches, log_average
from .space import Families, Space
from .subsets import level_of, over_subsets, spread

_CELLS = 500_000
_TINY = 1e-300


class DagSpace(Space):
    """Values are stored as (n + 1, 2ⁿ, batch): ln A_v(U) for each v, and then ln Z(S)."""

    def __init__(self, size: int, max_parents: int) -> None:
        self.size, self._max_parents = size, max_parents
        listed = [
            (child, parents)
            for child in range(size)
            for count in range(max_parents + 1)
            for parents in combinations([node for node in range(size) if node != child], count)
        ]
        self.families = Families.of(listed)
        self._masks = np.array([sum(1 << node for node in parents) for _, parents in listed])
        self._bits = 1 << np.arange(size)
        self._levels = [level_of(size, count) for count in range(1, size + 1)]
        self._batch = max(4, _CELLS // (3**size + (size << size)))

    def count(self) -> int:
        """Required and forbidden arrows are part of the prior, and do not lower the count."""
        counts = [1]
        for size in range(1, self.size + 1):
            total = 0
            for rest in range(size):
                choices = sum(comb(rest, count) for count in range(self._max_parents + 1))
                total -= comb(size, rest) * (-choices) ** (size - rest) * counts[rest]
            counts.append(total)
        return counts[-1]

    def log_partition(self, log_weights: Floats) -> Floats:
        def total(columns: Floats) -> Floats:
            centred, peaks = self._centred(columns)
            return self._sum_up(centred)[0][-1, -1] + peaks.sum(axis=0)

        return in_batches(total, log_weights, self._batch)

    def marginals(self, log_weights: Floats) -> Floats:
        return in_batches(self._marginals, log_weights, self._batch)

    def sample(self, log_weights: Floats, count: int, rng: np.random.Generator) -> Ints:
        return in_batches(lambda part: self._sample(part, count, rng), log_weights, self._batch)

    def best(self, log_weights: Floats) -> Ints:
        return in_batches(self._best, log_weights, self._batch)

    def log_expectation(self, log_weights: Floats) -> Callable[[Floats], Floats]:
        """The same sum with every value divided by its own without the factors."""
        weights = self._centred(log_weights[:, None])[0]
        logs = self._sum_up(weights)[0][..., 0]
        everything = (1 << self.size) - 1
        fits = self._masks[:, None] & ~np.arange(everything + 1) == 0
        shares = np.exp(np.where(fits, weights - logs[self.families.children], -np.inf))
        shares = shares.reshape(self.size, -1, everything + 1).transpose(0, 2, 1)
        # Terms are grouped by S∖T here, as their products then build on each other.
        steps = []
        for level in reversed(self._levels):
            rests = everything ^ level.sets
            terms = over_subsets(logs[-1, rests], logs[level.members, rests], np.add)[1:]
            targets = rests | level.subsets[1:]
            signed = level.signs[:, None] * np.exp(terms - logs[-1, targets])
            cells = (signed.ravel(), targets.ravel(), np.arange(targets.size + 1))
            steps.append((level.members, rests, csc_array(cells, (everything + 1, targets.size))))

        def average(columns: Floats) -> Floats:
            batch = columns.shape[1]
            by_node = shares @ columns.reshape(self.size, -1, batch)
            means = np.zeros((everything + 1, batch))
            means[0] = 1
            for members, rests, scatter in steps:
                products = over_subsets(means[rests], by_node[members, rests], np.multiply)
                means += scatter @ products[1:].reshape(-1, batch)
            return means[-1]

        return log_average(self, log_weights, average, max(self._batch, 16))

    def _centred(self, columns: Floats) -> tuple[Floats, Floats]:
        """Small logarithms keep more digits of the weights."""
        by_node = columns.reshape(self.size, -1, columns.shape[1])
        peaks = by_node.max(axis=1)
        return (by_node - peaks[:, None]).reshape(columns.shape), peaks

    def _within(self, columns: Floats, combine: np.ufunc) -> Floats:
        """The values, with the families of v that have their parents in U combined at (v, U)."""
        values = np.full((self.size + 1, 1 << self.size, columns.shape[1]), -np.inf)
        values[self.families.children, self._masks] = columns
        values[-1, 0] = 0
        spread(values[:-1], combine)
        return values

    def _sum_up(self, columns: Floats) -> tuple[Floats, list[Floats]]:
        """The values, and for each level P(all of T are sinks in a DAG on S) as (T, S, batch)."""
        values, chances = self._within(columns, np.logaddexp), []
        for level in self._levels:
            terms = level.factors @ values.reshape(-1, columns.shape[1])
            terms = terms.reshape(len(level.signs), len(level.sets), -1)
            peaks = terms.max(axis=0)
            terms -= peaks
            totals = np.tensordot(level.signs, np.exp(terms, out=terms), 1)
            values[-1, level.sets] = np.log(totals) + peaks
            terms /= totals
            chances.append(terms)
        return values, chances

    def _marginals(self, columns: Floats) -> Floats:
        columns = self._centred(columns)[0]
        values, chances = self._sum_up(columns)
        slopes = np.zeros_like(values)
        slopes[-1, -1] = 1
        for level, terms in zip(reversed(self._levels), reversed(chances), strict=True):
            terms *= level.signs[:, None, None]
            terms *= slopes[-1, level.sets]
            slopes += (level.factors.T @ terms.reshape(-1, columns.shape[1])).reshape(slopes.shape)
        # The slope at (v, U) is the probability that U is the set of v's non-descendants.
        possible = slopes[:-1] > 0
        logs = np.log(slopes[:-1], out=np.full(possible.shape, -np.inf), where=possible)
        logs = np.ascontiguousarray((logs - values[:-1])[:, ::-1])
        spread(logs, np.logaddexp)
        return np.exp(np.minimum(columns + logs[:, ::-1][self.families.children, self._masks], 0))

    def _sample(self, columns: Floats, count: int, rng: np.random.Generator) -> Ints:
        """Take the lowest sink off, again and again, with its parents.

        The nodes that were passed over are then barred from being sinks, until one is a parent.
        """
        columns = self._centred(columns)[0]
        batch = columns.shape[1]
        # At 3-adic place[S] + place[X]: the probability that no node of X is a sink of a DAG on S.
        place = (np.arange(1 << self.size)[:, None] & self._bits > 0) @ 3 ** np.arange(self.size)
        clear = np.ones((3**self.size, batch))
        for level, terms in zip(self._levels, self._sum_up(columns)[1], strict=True):
            signed = np.concatenate([np.ones_like(terms[:1]), -level.signs[:, None, None] * terms])
            spread(signed.reshape(1, len(signed), -1), np.add)
            clear[place[level.sets] + place[level.subsets]] = signed

        rounds = np.tile(np.arange(batch), count)[:, None]
        left, barred = np.full_like(rounds, (1 << self.size) - 1), np.zeros_like(rounds)
        chosen = np.empty((len(rounds), self.size), dtype=int)
        options = np.arange(len(self.families)).reshape(self.size, -1)
        for _ in range(self.size):
            lower = barred | left & self._bits - 1
            before = clear[place[left] + place[lower], rounds]
            after = clear[place[left] + place[lower | left & self._bits], rounds]
            sinks = draw(_log_where(before - after, left & self._bits > 0), rng)
            # Most draws stand where another does, and share its chances.
            states = ((rounds << self.size | left) << self.size | barred)[:, 0] * self.size + sinks
            firsts, alike = np.unique(states, return_index=True, return_inverse=True)[1:]
            left = left ^ self._bits[sinks, None]
            rest, own, turn = left[firsts], options[sinks[firsts]], rounds[firsts]
            masks = self._masks[own]
            bars = (barred[firsts] | self._bits[sinks[firsts], None] - 1) & rest & ~masks
            chances = _log_where(clear[place[rest] + place[bars], turn], masks & ~rest == 0)
            picks = _draw_from_rows(chances + columns[own, turn], alike, rng)
            chosen[np.arange(len(rounds)), sinks] = options[sinks, picks]
            barred = bars[alike, picks, None]
        return chosen.reshape(count, batch, self.size).transpose(0, 2, 1)

    def _best(self, columns: Floats) -> Ints:
        """The best DAG on S is the best on S∖{v}, with v's best family, for some v."""
        values, nodes = self._within(columns, np.maximum), np.arange(self.size)[:, None]
        sinks = np.zeros(values.shape[1:], dtype=int)
        for level in self._levels:
            rests = level.sets ^ self._bits[:, None]
            totals = values[nodes, rests] + values[-1, rests]
            totals[rests > level.sets] = -np.inf
            values[-1, level.sets], sinks[level.sets] = totals.max(axis=0), totals.argmax(axis=0)
        rounds = np.arange(columns.shape[1])
        left = np.full(len(rounds), (1 << self.size) - 1)
        allowed = np.empty((self.size, len(rounds)), dtype=int)
        for _ in range(self.size):
            sink = sinks[left, rounds]
            allowed[sink, rounds] = left = left ^ self._bits[sink]
        fits = self._masks[:, None] & ~allowed[self.families.children] == 0
        by_node = np.where(fits, columns, -np.inf).reshape(self.size, -1, len(rounds))
        return by_node.argmax(axis=1) + nodes * by_node.shape[1]


def _draw_from_rows(log_weights: Floats, rows: Ints, rng: np.random.Generator) -> Ints:
    """As `draw(log_weights[rows], rng)`, with each row's totals taken once."""
    totals = np.exp(log_weights - log_weights.max(axis=1, keepdims=True)).cumsum(axis=1)
    last = np.full_like(rows, totals.shape[1] - 1)
    return first_above(lambda at: totals[rows, at], last, rng.random(len(rows)))


def _log_where(chances: Floats, allowed: NDArray[np.bool_]) -> Floats:
    return np.where(allowed, np.log(np.maximum(chances, _TINY)), -np.inf)
