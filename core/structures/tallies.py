"""Tallies: an order of a clique's nodes, and how many parents each has from outside the clique.

Nodes are named by colour. The orders of k colours are numbered as `itertools.permutations` lists
them, which is their Lehmer code.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import permutations
from math import factorial

import numpy as np

from ..arrays import Ints, places_within


@dataclass(frozen=True, eq=False)
class Tallies:
    """A table of tallies, sorted. Those with order i are rows `starts[i]` to `starts[i + 1]`."""

    colours: tuple[int, ...]
    counts: Ints  # (tallies, all colours)
    starts: Ints

    def __len__(self) -> int:
        return len(self.counts)

    @cached_property
    def key(self) -> object:
        return self.colours, self.counts.tobytes(), self.starts.tobytes()


@dataclass(frozen=True, eq=False)
class Moves:
    """Every way to combine two tables: tallies `left[i]` and `right[i]` give `result[i]`."""

    tallies: Tallies
    result: Ints
    left: Ints
    right: Ints
    later: Ints  # a bit for each colour that comes after the dropped one


def pairs_tried(first: Tallies, second: Tallies, colours: tuple[int, ...]) -> int:
    """About how many pairs `combine` would try, with a charge for listing the orders."""
    each = [len(table) // factorial(len(table.colours)) for table in (first, second)]
    return factorial(len(colours)) * (each[0] * each[1] + 2 * len(colours))


def combine(
    first: Tallies, second: Tallies, colours: tuple[int, ...], dropped: int | None, limit: int
) -> Moves:
    """Add the counts of tallies that agree with an order of `colours` and stay within the limit.

    The dropped colour then leaves, and becomes a parent of those after it.
    """
    places = np.zeros((factorial(len(colours)), first.counts.shape[1]), dtype=np.int32)
    places[:, colours] = _places(len(colours))
    ones, others = (_number(places, table.colours) for table in (first, second))
    heights, widths = np.diff(first.starts)[ones], np.diff(second.starts)[others]
    sizes = heights * widths
    orders = np.arange(len(places)).repeat(sizes)
    rows, columns = np.divmod(places_within(sizes), widths[orders])
    left, right = first.starts[ones][orders] + rows, second.starts[others][orders] + columns
    for colour in colours:
        parents = first.counts[:, colour][left] + second.counts[:, colour][right]
        fits = parents + places[:, colour][orders] <= limit
        orders, left, right = orders[fits], left[fits], right[fits]

    counts = first.counts.take(left, axis=0) + second.counts.take(right, axis=0)
    later = np.zeros(len(places), dtype=int)
    if dropped is not None:
        after = places > places[:, [dropped]]
        counts += after[orders]
        counts[:, dropped] = 0
        later = after @ (1 << np.arange(after.shape[1]))
    rest = tuple(colour for colour in colours if colour != dropped)
    digits = [_number(places, rest)[orders], *(counts[:, colour] for colour in rest)]
    codes = np.ravel_multi_index(digits, [digit.max() + 1 for digit in digits])
    distinct, result = np.unique(codes, return_inverse=True)
    examples = np.empty_like(distinct)
    examples[result] = np.arange(len(result))
    starts = np.searchsorted(digits[0][examples], np.arange(factorial(len(rest)) + 1))
    return Moves(Tallies(rest, counts[examples], starts), result, left, right, later[orders])


@cache
def _places(size: int) -> Ints:
    return np.array(list(permutations(range(size))), dtype=np.int8)


def _number(places: Ints, colours: tuple[int, ...]) -> Ints:
    """The number of each order, once it is restricted to some of its colours."""
    numbers = np.zeros(len(places), dtype=int)
    for index, colour in enumerate(colours):
        numbers *= len(colours) - index
        for other in colours[index + 1 :]:
            numbers += places[:, other] < places[:, colour]
    return numbers
