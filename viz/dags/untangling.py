"""Each node's place along its layer: few crossings, and no edge through a node or its name."""

import networkx as nx
import numpy as np
from networkx.utils import reverse_cuthill_mckee_ordering
from scipy.optimize import linear_sum_assignment

from hedgerow.core.arrays import Floats, Ints

CLEAR = 13  # pixels round a node that other edges should keep out of
THROUGH_NODE, THROUGH_NAME, A_PIXEL_ACROSS = 8, 1.2, 0.008  # costs, as so many crossings
MOST_WORK, MOST_TRIES = 3_000_000, 900  # tries × edges², and tries
TRIES_A_NODE, FIRST_TEMPERATURE = 60, 1.5  # of the annealing
STAGGER = (0.0, 0.5, 0.17, 0.36)  # of a slot, layer by layer, so that few nodes line up
MARGIN, SWEEPS = 12, 4


def untangled(
    rows: list[list[int]],
    joined: int,
    slots: int,
    heights: Floats,
    width: float,
    edges: Ints,
    name_width: float,
) -> Floats:
    """Positions in pixels. The first `joined` rows are shuffled among their slots."""
    size = sum(map(len, rows))
    layer, slot = np.empty((2, size), dtype=int)
    for at, row in enumerate(rows):
        layer[row], slot[row] = at, np.arange(len(row)) + (at < joined) * (slots - len(row)) // 2
    shift = np.where(layer < joined, np.take(STAGGER, layer, mode="wrap"), 0)
    pitch = (width - name_width - 2 * MARGIN) / (slots - 0.5)

    def positions(slot: Ints) -> Floats:
        return np.column_stack([MARGIN + (slot + shift) * pitch, heights[layer]])

    if not len(edges):
        return positions(slot)
    slot = _near_neighbours(slot, rows[:joined], slots, edges)
    rng, movable = np.random.default_rng(0), np.flatnonzero(layer < joined)
    cost = _cost(positions(slot), edges, name_width)
    best, least = slot, cost
    tries = min(MOST_WORK // len(edges) ** 2, MOST_TRIES, TRIES_A_NODE * size)
    for temperature in np.linspace(FIRST_TEMPERATURE, 0, tries):
        node, place, tried = rng.choice(movable), rng.integers(slots), slot.copy()
        tried[(layer == layer[node]) & (slot == place)] = slot[node]
        tried[node] = place
        new = _cost(positions(tried), edges, name_width)
        if new < cost + temperature * rng.standard_exponential():
            slot, cost = tried, new
        if cost < least:
            best, least = slot, cost
    return positions(best)


def _near_neighbours(slot: Ints, rows: list[list[int]], slots: int, edges: Ints) -> Ints:
    """Spread the graph along its longest direction, and then move each layer's nodes to the slots
    nearest to their neighbours' (the barycentre method)."""
    graph, slot = nx.Graph(edges.tolist()), slot.copy()
    line = [
        node
        for part in sorted(nx.connected_components(graph), key=min)
        for node in reverse_cuthill_mckee_ordering(graph.subgraph(part))
    ]
    wanted = np.zeros(len(slot))
    wanted[line] = np.linspace(0, slots - 1, len(line))
    for sweep in range(SWEEPS):
        for row in rows:
            if sweep:
                wanted[row] = [slot[[node, *graph[node]]].mean() for node in row]
            slot[row] = linear_sum_assignment((wanted[row, None] - np.arange(slots)) ** 2)[1]
    return slot


def _cost(positions: Floats, edges: Ints, name_width: float) -> float:
    (x, y), (u, v) = positions.T, edges.T
    across, down = (x[v] - x[u])[:, None], (y[v] - y[u])[:, None]
    # For each edge and node: how far right of the node the edge passes, at the node's height.
    along = (y - y[u, None]) / down
    passes = x[u, None] + along * across - x
    between = (along > 0) & (along < 1)
    near = np.abs(passes * down) < CLEAR * np.hypot(across, down)
    on_name = (passes > 0) & (passes < CLEAR + name_width)
    side = np.sign(passes * down).astype(np.int8)
    side[np.arange(len(edges))[:, None], edges] = 0
    parts = side[:, u] * side[:, v] < 0
    return (
        (parts & parts.T).sum() / 2
        + THROUGH_NODE * (between & near).sum()
        + THROUGH_NAME * (between & on_name).sum()
        + A_PIXEL_ACROSS * np.abs(across).sum()
    )
