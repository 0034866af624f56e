"""Bins for measurements and dates. Their labels spell out their edges, so nothing else is kept."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, product

import numpy as np

from ..arrays import Floats, Ints
from .dates import date_text
from .states import NUMBER, state_of

DEFAULT_BINS = 4
ISO_DATE = re.compile(r"\d{4}-(0[1-9]|1[0-2])-[0-3]\d(T[\d:]{5,8})?")
EDGE = f"{ISO_DATE.pattern}|{NUMBER.pattern}"
LABEL = re.compile(rf"(?P<side>< |>= )?(?P<edge>{EDGE})(?(side)| to < ({EDGE}))")
DAY_HOUR_MINUTE = (86400, 3600, 60)
# A rounder edge may move this share of a bin's rows to its neighbour.
SLACK = 0.04


def equal_count_edges(numbers: Floats, bins: int, dated: bool = False) -> list[float]:
    """Round numbers that cut `numbers` into about equally full bins, none of them empty.

    >>> equal_count_edges(np.arange(100) / 10 + 0.01, 4)
    [2.5, 5.0, 7.5]
    """
    ordered = np.sort(numbers[np.isfinite(numbers)])
    size, edges = len(ordered), {}
    for cut in range(1, bins if size else 0):
        target = cut * size // bins
        ends = [int(np.searchsorted(ordered, ordered[target], side)) for side in ("left", "right")]
        # Equal values share a bin, so the cut moves to the nearer end of their run.
        if inner := [end for end in ends if 0 < end < size]:
            rank = min(inner, key=lambda end: abs(end - target))
            for edge in _roundest_first(ordered[rank - 1], ordered[rank], dated):
                below = int(np.searchsorted(ordered, edge))
                if abs(below - rank) <= SLACK * size / bins and 0 < below < size:
                    edges[below] = edge
                    break
    return sorted(edges.values())


def _roundest_first(low: float, high: float, dated: bool) -> Iterator[float]:
    if dated:
        yield from (float(high // step * step) for step in DAY_HOUR_MINUTE)
    else:
        near = product(range(1, 17), (high, low / 2 + high / 2))
        yield from (float(f"{number:.{digits}g}") for digits, number in near)
    yield float(high)


def bins_of(numbers: Floats, edges: Sequence[float]) -> Ints:
    """Each number's bin. With few edges, comparing is ten times as quick as searching."""
    bins = np.zeros(len(numbers), np.int16)
    for edge in edges:
        bins += numbers >= edge
    return bins


def bin_labels(edges: Sequence[float], dated: bool = False) -> list[str]:
    """
    >>> bin_labels([2.5, 5.0])
    ['< 2.5', '2.5 to < 5', '>= 5']
    """
    ends = [date_text(edge) if dated else state_of(edge) for edge in edges]
    middle = [f"{low} to < {high}" for low, high in pairwise(ends)]
    return [f"< {ends[0]}", *middle, f">= {ends[-1]}"]


def lower_edge(state: object) -> float | None:
    """Where the bin of this label starts, or None if it is no bin's label."""
    if not (isinstance(state, str) and " " in state and (label := LABEL.fullmatch(state))):
        return None
    try:
        edge = label["edge"]
        size = np.datetime64(edge, "s").astype(float) if ISO_DATE.match(edge) else float(edge)
    except ValueError:
        return None
    return -math.inf if label["side"] == "< " else float(size)


def edges_of(states: Iterable[object], dated: bool = False) -> list[float]:
    """The edges of a column with these states: none, unless they hold a whole set of bins."""
    labels = {low: state for state in states if (low := lower_edge(state)) is not None}
    edges = sorted(labels)[1:]
    if not edges or dated != bool(ISO_DATE.search(str(labels[edges[0]]))):
        return []
    return edges if set(bin_labels(edges, dated)) == set(labels.values()) else []
