"""Graphs on the player: nodes that keep their places, and edges that change."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import networkx as nx
import numpy as np

from core.arrays import Floats, Ints

from ..marks import Dots, Labels, Mark, Segments
from ..scene import Axis, Panel
from ..text import shortened
from ..theme import INK, PAPER

MOST_LABELLED = 40


def node_positions(size: int, edges: Iterable[tuple[int, int]]) -> Floats:
    """(size, 2), filling [0, 1]², with the long way across."""
    graph = nx.Graph(nx.empty_graph(size))
    graph.add_edges_from(edges)
    # Tie the components together, or they fly apart.
    nx.add_path(graph, [min(part) for part in nx.connected_components(graph)])
    if size < 3 or (nx.is_tree(graph) and max(dict(graph.degree).values()) <= 2):
        # A path goes round a circle: in a line, its other edges would hide one another.
        order = nx.dfs_preorder_nodes(graph, min(graph, key=graph.degree))
        turns = 2 * np.pi * (np.argsort(list(order)) + 0.5) / size
        points = np.c_[-np.sin(turns), np.cos(turns)]
    else:
        # Distances that grow more slowly than paths keep long branches curved and leaves apart.
        apart = {
            u: {v: hops**0.85 for v, hops in row.items()}
            for u, row in nx.all_pairs_shortest_path_length(graph)
        }
        points = np.array(list(nx.kamada_kawai_layout(graph, apart, _rough_layout(apart)).values()))
        points = points @ np.linalg.svd(points - points.mean(axis=0))[2].T
    spans = np.ptp(points, axis=0)
    return np.where(spans > 1e-6, (points - points.min(axis=0)) / np.maximum(spans, 1e-6), 0.5)


def _rough_layout(apart: dict[int, dict[int, float]]) -> dict[int, Floats]:
    """Classical scaling, as a start with few crossings. The nudge parts twins, such as leaves."""
    squares = np.array([[row[v] ** 2 for v in apart] for row in apart.values()])
    centre = np.eye(len(apart)) - 1 / len(apart)
    values, vectors = np.linalg.eigh(-centre @ squares @ centre / 2)
    nudge = np.random.default_rng(0).normal(0, 0.05, (len(apart), 2))
    return dict(enumerate(vectors[:, -2:] * values[-2:].clip(0) ** 0.5 + nudge))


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
    beside = radius <= 5 and not small and len(names) <= MOST_LABELLED
    room = 0.16 if beside else 0.06
    panel = Panel(
        title, Axis(range=(-room, 1 + room), hidden=True), Axis(range=(-0.08, 1.08), hidden=True)
    )
    panel.add(*edges, Dots(x, y, 2 * radius, color=INK, keys=keys, tips=tips))
    if radius > 5:
        panel.add(Labels(x, y, tips, size=1.2 * radius, color=PAPER, keys=keys))
    elif beside:
        texts = [shortened(name, 18 if len(names) <= 20 else 10) for name in names]
        panel.add(Labels(x, y, texts, size=11, dy=_label_heights(positions), keys=keys, tips=tips))
    return panel


def _label_heights(positions: Floats) -> Floats:
    """Put each name above or below its node, whichever is further from the names so far."""
    taken, heights = list(positions), []
    for point in positions:
        spots = point + np.array([[0, -0.035], [0, 0.035]])
        others = np.array([other for other in taken if (other != point).any()] or [[9, 9]])
        room = np.abs((spots[:, None] - others) / [0.22, 0.04]).max(axis=2).min(axis=1).clip(max=1)
        taken.append(spots[room.argmax()])
        heights.append(14 if room.argmax() else -14)
    return np.array(heights, dtype=float)
