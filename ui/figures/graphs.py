"""Graphs on the player: nodes that keep their places, and edges that change."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np

from core.arrays import Floats, Ints

from ..marks import Dots, Labels, Mark, Segments
from ..scene import Axis, Panel
from ..text import shortened
from ..theme import INK, PAPER
from .graph_layout import node_positions, spread

MOST_LABELLED = 40
LETTER_WIDTH = 0.017  # of the graph's


def graph_positions(names: Sequence[Hashable], edges: Iterable[tuple[int, int]]) -> Floats:
    """The nodes' places, with room for any names that stand beside them."""
    points = node_positions(len(names), edges)
    if not _named_beside(names):
        return points
    return spread(points, np.array([LETTER_WIDTH * len(text) for text in _labels(names)]))


def _named_beside(names: Sequence[Hashable]) -> bool:
    return node_radius(names) <= 5 and len(names) <= MOST_LABELLED


def _labels(names: Sequence[Hashable]) -> list[str]:
    return [shortened(name, 18 if len(names) <= 20 else 10) for name in names]


def edge_key(u: int, v: int) -> str:
    """The same for both directions, so that linked views light up together."""
    return f"edge {min(u, v)} {max(u, v)}"


def edge_marks(
    names: Sequence[Hashable],
    positions: Floats,
    pairs: Ints | Sequence[tuple[int, int]],
    **style: Any,
) -> Segments:
    """A segment for each (u, v) of `pairs`; `style` goes to `Segments`."""
    u, v = np.asarray(pairs, dtype=int).reshape(-1, 2).T
    sign = "→" if style.get("arrow") else "–"
    return Segments(
        *positions[u].T,
        *positions[v].T,
        keys=list(map(edge_key, u, v)),
        tips=[f"{names[a]} {sign} {names[b]}" for a, b in zip(u, v, strict=True)],
        **style,
    )


def node_radius(names: Sequence[Hashable], small: bool = False) -> float:
    """In pixels. Nodes are large when their names fit inside."""
    inside = len(names) <= 26 and all(len(str(name)) <= 2 for name in names)
    return (8 if small else 13) if inside else (3 if small or len(names) > MOST_LABELLED else 5)


def graph_panel(
    title: str, names: Sequence[Hashable], positions: Floats, *edges: Mark, small: bool = False
) -> Panel:
    """Named nodes over `edges`. A small panel shows only names that fit inside their nodes."""
    radius, (x, y), tips = node_radius(names, small), positions.T, list(map(str, names))
    keys = [f"node {node}" for node in range(len(names))]
    beside = _named_beside(names) and not small
    room = 0.16 if beside else 0.06
    panel = Panel(
        title, Axis(range=(-room, 1 + room), hidden=True), Axis(range=(-0.08, 1.08), hidden=True)
    )
    panel.add(*edges, Dots(x, y, 2 * radius, color=INK, keys=keys, tips=tips))
    if radius > 5:
        panel.add(Labels(x, y, tips, size=1.2 * radius, color=PAPER, keys=keys))
    elif beside:
        panel.add(Labels(x, y, _labels(names), size=11, dy=-13, keys=keys, tips=tips))
    return panel
