"""All spanning trees, directed away from the first node."""

import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints, chunks, draw, log_sum_exp
from ..errors import InputError
from .cuts import cuts_of
from .elimination import Choose, edge_marginals, eliminate, grow_trees
from .space import NO_PARENT, Families, Space

MAX_NODES = 2000
# A factor below this can cost `Cuts` half of its digits, so such rows are eliminated in logs.
SMALLEST_FACTOR = 1e-8


@dataclass(frozen=True)
class Trees:
    """All n^(n−2) spanning trees on the columns, rooted at the first: the talk's class.

    A tree must attach every column, related or not. To find out which are related, use `Forests`.

    Examples
    --------
    >>> Trees().over("abcde").count()
    125

    References
    ----------
    Bhattacharyya, Gayen, John, Sen and Vinodchandran, "Distribution Learning Meets Graph Structure
    Sampling".
    """

    def over(self, nodes: Sequence[Hashable]) -> "TreeSpace":
        if len(nodes) > MAX_NODES:
            raise InputError(
                f"Trees take at most {MAX_NODES:,} columns, not {len(nodes):,}. Leave some out."
            )
        return TreeSpace(len(nodes))


class TreeSpace(Space):
    """Family 0 is the root's; every other family is an edge into another node."""

    def __init__(self, size: int) -> None:
        self.size = size
        children, parents = np.nonzero(~np.eye(size, dtype=bool)[1:])
        self.families = Families(np.append(0, children + 1), np.append(NO_PARENT, parents)[:, None])
        self.edges = np.zeros((size, size), dtype=np.intp)  # the family of u → v
        self.edges[parents, children + 1] = np.arange(1, len(self.families))

    def log_prior_total(self) -> float:
        return math.log(self.count())

    def count(self) -> int:
        return self.size ** max(self.size - 2, 0)

    def log_partition(self, log_weights: Floats) -> Floats:
        totals = [eliminate(weights).pivots.sum(axis=0) for weights in self._matrices(log_weights)]
        return np.concatenate(totals).reshape(log_weights.shape[:-1]) + log_weights[..., 0]

    def marginals(self, log_weights: Floats) -> Floats:
        at = self.families.parents[:, 0], self.families.children
        parts = [edge_marginals(eliminate(matrix))[at].T for matrix in self._matrices(log_weights)]
        marginals = np.concatenate(parts).reshape(log_weights.shape)
        marginals[..., 0] = 1
        return marginals

    def sample(self, log_weights: Floats, count: int, rng: np.random.Generator) -> Ints:
        return self._grow(log_weights, count, log_sum_exp, lambda terms: draw(terms, rng, axis=0))

    def best(self, log_weights: Floats) -> Ints:
        return self._grow(log_weights, 1, np.max, lambda terms: terms.argmax(axis=0))[..., 0, :]

    def log_expectation(self, log_weights: Floats) -> Callable[[Floats], Floats]:
        cuts = cuts_of(log_weights[self.edges], self.edges)
        total = cuts.log_determinant(np.ones((len(log_weights), 1)))

        def score(factors: Floats) -> Floats:
            scores = cuts.log_determinant(factors) - total + np.log(factors[0])
            if (extreme := factors.min(axis=0) < SMALLEST_FACTOR).any():
                scores[extreme] = Space.log_expectation(self, log_weights)(factors[:, extreme])
            return scores

        return score

    def _matrices(self, log_weights: Floats) -> Iterator[Floats]:
        """The batch as (n, n, part) arrays. The diagonal and the root's column are arbitrary."""
        batch = log_weights.reshape(-1, len(self.families))
        for part in chunks(len(batch), self.size**2):
            yield np.ascontiguousarray(batch[part].T)[self.edges]

    def _grow(
        self, log_weights: Floats, count: int, total: Callable[..., Floats], choose: Choose
    ) -> Ints:
        parents: list[Ints] = [np.empty((0, self.size), dtype=np.intp)]
        for weights in self._matrices(log_weights):
            record = eliminate(weights, total)
            members = np.arange(weights.shape[-1]).repeat(count)
            for part in chunks(len(members), 8 * self.size):
                parents.append(grow_trees(record, members[part], choose).T)
        trees = self.edges[np.concatenate(parents), np.arange(self.size)]
        return trees.reshape(*log_weights.shape[:-1], count, self.size)
