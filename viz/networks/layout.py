"""Where a graph's nodes go."""

from collections.abc import Iterable

import networkx as nx
import numpy as np

from hedgerow.core.arrays import Floats

LINE_HEIGHT = 0.105  # of a node with its name, as a share of the graph's height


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


def spread(points: Floats, widths: Floats) -> Floats:
    """Nudge nodes apart, within [0, 1]², until the boxes that their names take are clear."""
    room = np.dstack(np.broadcast_arrays((widths[:, None] + widths) / 2 + 0.02, LINE_HEIGHT))
    for _ in range(200):
        gaps = (points[:, None] - points) / room
        overlap = (1 - np.abs(gaps).max(axis=2)).clip(0) * (1 - np.eye(len(points)))
        if overlap.max() < 0.03:
            break
        away = gaps / (np.linalg.norm(gaps, axis=2, keepdims=True) + 1e-9) * room
        points = (points + (overlap[..., None] * away).sum(axis=1) / 3).clip(0, 1)
    return points
