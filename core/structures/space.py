"""What the learner needs from a class of graphs: sums, maxima and draws over family weights.

A *family* is a child with a set of parents. A structure picks one family for each node, and its
weight is the product of their weights. Nodes are 0 … n−1; nothing here knows about data.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from ..arrays import Floats, Ints

NO_PARENT = -1
# Far below any evidence, and yet near enough to leave seven decimals in a sum with it.
RULED_OUT = -1e9


@dataclass(frozen=True, eq=False)
class Families:
    """The F families that a space's structures are made of."""

    children: Ints  # (F,)
    parents: Ints  # (F, most parents), ascending, padded on the right with NO_PARENT

    @classmethod
    def of(cls, listed: Iterable[tuple[int, Sequence[int]]]) -> "Families":
        """From each child with its parents."""
        children, sets = zip(*listed, strict=True)
        width = max(1, *map(len, sets))
        padded = [(*parents, *[NO_PARENT] * (width - len(parents))) for parents in sets]
        return cls(np.array(children), np.array(padded))

    def __len__(self) -> int:
        return len(self.children)

    @property
    def indegrees(self) -> Ints:
        return (self.parents != NO_PARENT).sum(axis=1)

    def by_arrow(self, values: Floats, size: int) -> Floats:
        """Sum over the families that hold each arrow: (..., F) → (..., parent, child)."""
        family, slot = np.nonzero(self.parents != NO_PARENT)
        sums = np.zeros((*values.shape[:-1], size, size))
        np.add.at(sums.T, (self.children[family], self.parents[family, slot]), values.T[family])
        return sums

    def parents_of(self, family: int) -> tuple[int, ...]:
        return tuple(int(parent) for parent in self.parents[family] if parent != NO_PARENT)


class Space(ABC):
    """Every structure of a class on given nodes.

    `log_weights` is finite, with shape (..., F); leading axes are a batch. A structure is an array
    of n family indices, one for each node in order.
    """

    size: int  # n
    families: Families

    @cached_property
    def log_prior(self) -> Floats:
        """Each family's factor in a structure's prior. The learner adds it to the weights."""
        return np.zeros(len(self.families))

    def log_prior_total(self) -> float:
        """ln of what `log_prior` sums to over all structures."""
        return float(self.log_partition(self.log_prior))

    @abstractmethod
    def count(self) -> int:
        """The exact number of structures."""

    @abstractmethod
    def log_partition(self, log_weights: Floats) -> Floats:
        """ln of the total weight of all structures; shape (...)."""

    @abstractmethod
    def marginals(self, log_weights: Floats) -> Floats:
        """The probability that a drawn structure holds each family; shape (..., F)."""

    @abstractmethod
    def sample(self, log_weights: Floats, count: int, rng: np.random.Generator) -> Ints:
        """Independent exact draws in proportion to weight; shape (..., count, n)."""

    @abstractmethod
    def best(self, log_weights: Floats) -> Ints:
        """The structure of greatest weight; shape (..., n)."""

    def log_expectation(self, log_weights: Floats) -> Callable[[Floats], Floats]:
        """For weights (F,), the map from factors (F, rows) to ln E[∏ a drawn structure's factors].

        The work that depends on the weights alone is done once, here.
        """
        total = self.log_partition(log_weights)
        return lambda factors: self.log_partition(log_weights + np.log(factors.T)) - total


class Structures(Protocol):
    """A class of graphs as users name it: `Forests()`, `Trees()`, `Dags(...)` and so on."""

    def over(self, nodes: Sequence[Hashable]) -> Space:
        """The class on these named nodes, numbered in this order. Raises `InputError`."""
