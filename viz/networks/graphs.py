"""Graphs on the player: nodes that keep their places, and edges that change."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np

from hedgerow.core.arrays import Floats, Ints
from hedgerow.core.words import shortened
from hedgerow.viz.marks import Dots, Labels, Mark, Segments
from hedgerow.viz.networks.layout import node_positions, spread
from hedgerow.viz.scene import Axis, Panel
from hedgerow.viz.theme import INK, PAPER

MOST_LABELLED, MOST_PLACED = 40, 12
BELOW = 0.0, -13.0
PANEL_PIXELS, CLEAR = (260, 150), 12  # roughly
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
    title: str,
    names: Sequence[Hashable],
    positions: Floats,
    *edges: Mark,
    small: bool = False,
    avoid: Ints | None = None,
    pairable: bool = False,
) -> Panel:
    """Named nodes over `edges`. A small panel shows only names that fit inside their nodes.

    On a graph of few nodes, names step aside from the (u, v) of `avoid`.
    """
    radius, (x, y), tips = node_radius(names, small), positions.T, list(map(str, names))
    keys = [f"node {node}" for node in range(len(names))]
    beside = _named_beside(names) and not small
    room = 0.16 if beside else 0.06
    panel = Panel(
        title, Axis(range=(-room, 1 + room), hidden=True), Axis(range=(-0.08, 1.08), hidden=True)
    )
    nodes = Dots(
        x, y, 2 * radius, color=INK, keys=keys, tips=tips, draggable=True, pairable=pairable
    )
    panel.add(*edges, nodes)
    if radius > 5:
        panel.add(Labels(x, y, tips, size=1.2 * radius, color=PAPER, keys=keys))
    elif beside:
        labels, (dx, dy) = _labels(names), BELOW
        if avoid is not None and len(names) <= MOST_PLACED:
            dx, dy = np.transpose(
                [_clear_place(*each, positions, avoid) for each in enumerate(labels)]
            )
        panel.add(Labels(x, y, labels, size=11, dx=dx, dy=dy, keys=keys, tips=tips))
    return panel


def _clear_place(node: int, label: str, positions: Floats, edges: Ints) -> Floats:
    """The offset, in pixels, that keeps a name furthest from the edges at its node."""
    half = 2.8 * len(label)
    places = np.array([(dx * half, dy) for dx in (0, -0.7, 0.7) for dy in (-13, 13, -19, 19)])
    others = edges[(edges == node).any(axis=1)].sum(axis=1) - node
    ways = (positions[others] - positions[node]) * PANEL_PIXELS
    ways /= np.linalg.norm(ways, axis=1, keepdims=True)
    letters = (places[:, None] + np.outer(np.linspace(-half, half, 7), [1, 0]))[:, :, None]
    along = np.maximum((letters * ways).sum(axis=-1, keepdims=True), 0)
    room = np.linalg.norm(letters - along * ways, axis=-1).min(axis=(1, 2), initial=CLEAR)
    return places[room.round().argmax()]
