"""Bins for a continuous column. Their labels spell out their edges, so they need nothing else."""

import math
import re
from collections.abc import Iterable, Sequence
from itertools import pairwise, product

import numpy as np

from ..arrays import Floats
from .states import NUMBER, state_of

DEFAULT_BINS = 4
LABEL = re.compile(rf"(>= )?(?P<low>{NUMBER.pattern})( to < {NUMBER.pattern})?")


def equal_count_edges(numbers: Floats, bins: int) -> list[float]:
    """Round numbers that cut `numbers` into about equally full bins, none of them empty.

    >>> equal_count_edges(np.arange(100) / 10 + 0.01, 4)
    [2.5, 5.0, 7.5]
    """
    ordered = np.sort(numbers[np.isfinite(numbers)])
    size = len(ordered)
    if size == 0:
        return []
    edges = {}
    for cut in range(1, bins):
        target = cut * size // bins
        ends = [np.searchsorted(ordered, ordered[target], side) for side in ("left", "right")]
        # Equal values share a bin, so the cut moves to the nearer end of their run.
        for rank in sorted(ends, key=lambda end: abs(end - target)):
            if 0 < rank < size:
                edge = _round_edge(ordered, int(rank), slack=size // (25 * bins))
                edges[int(np.searchsorted(ordered, edge))] = edge
                break
    return sorted(edges.values())


def _round_edge(ordered: Floats, rank: int, slack: int) -> float:
    """The number of fewest digits with `rank` values below it, give or take `slack`."""
    near = ordered[rank], ordered[rank - 1] / 2 + ordered[rank] / 2
    for digits, number in product(range(1, 17), near):
        edge = float(f"{number:.{digits}g}")
        below = np.searchsorted(ordered, edge)
        if abs(below - rank) <= slack and 0 < below < len(ordered):
            return edge
    return float(ordered[rank])


def bin_labels(edges: Sequence[float]) -> list[str]:
    """
    >>> bin_labels([2.5, 5.0])
    ['< 2.5', '2.5 to < 5', '>= 5']
    """
    ends = [state_of(edge) for edge in edges]
    middle = [f"{low} to < {high}" for low, high in pairwise(ends)]
    return [f"< {ends[0]}", *middle, f">= {ends[-1]}"]


def lower_edge(state: object) -> float | None:
    """Where the bin of this label starts, or None if it is no bin's label."""
    if not isinstance(state, str) or " " not in state:
        return None
    if state.startswith("< ") and NUMBER.fullmatch(state[2:]):
        return -math.inf
    match = LABEL.fullmatch(state)
    return float(match["low"]) if match else None


def edges_of(states: Iterable[object]) -> list[float]:
    """The edges of a column with these states: none, unless they hold a whole set of bins."""
    labels = {low: state for state in states if (low := lower_edge(state)) is not None}
    edges = sorted(labels)[1:]
    return edges if edges and set(bin_labels(edges)) == set(labels.values()) else []
