"""Where a graph's nodes go."""

import re
from collections.abc import Hashable, Iterable, Sequence

import networkx as nx
import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from hedgerow.core.arrays import Floats

SPREAD_POINTS, MOST_EACH, SPREAD_ROUNDS = 250, 12, 3
GOLDEN_RATIO = (1 + 5**0.5) / 2
NAME_SHAPE = 1.0, 1.25  # distance down counts for more, as a name is wider than it is tall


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


def spread(points: Floats) -> Floats:
    """Give each node an equal share of [0, 1]², near where it was, as room for its name.

    Optimal transport shares out evenly scattered points, and each node moves to the middle of its
    own (Balzer, Schlömer and Deussen, 2009).
    """
    each = int(np.clip(SPREAD_POINTS // len(points), 3, MOST_EACH))
    steps = np.arange(each * len(points)) + 0.5
    scattered = np.c_[steps / len(steps), steps * GOLDEN_RATIO % 1]
    for _ in range(SPREAD_ROUNDS):
        costs = cdist(points * NAME_SHAPE, scattered * NAME_SHAPE, "sqeuclidean")
        shares = linear_sum_assignment(costs.repeat(each, axis=0))[1].reshape(-1, each)
        points = scattered[shares].mean(axis=1)
    return points


def pixel_positions(names: Sequence[Hashable]) -> Floats | None:
    """The columns' places in an image, if all are named as its pixels are: r0c0, r0c1, …"""
    found = [re.fullmatch(r"r(\d{1,2})c(\d{1,2})", str(name)) for name in names]
    if not all(found):
        return None
    places = np.array([(int(each[2]), -int(each[1])) for each in found if each])
    return (places - places.min(axis=0)) / np.maximum(np.ptp(places, axis=0), 1)
