"""Each node's place along its layer: few crossings, and no edge through a node or its name."""

import networkx as nx
import numpy as np
from networkx.utils import reverse_cuthill_mckee_ordering
from scipy.optimize import linear_sum_assignment

from hedgerow.core.arrays import Floats, Ints

CLEAR = 13  # pixels round a node that other edges should keep out of
THROUGH_NODE, THROUGH_NAME, A_PIXEL_ACROSS = 8, 1.2, 0.008  # costs, as so many crossings
MOST_WORK, MOST_TRIES = 3_000_000, 900  # tries × edges², and tries
TRIES_A_NODE, AT_ONCE, FIRST_TEMPERATURE = 60, 8, 1.5  # of the annealing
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

    def across(slots: Ints) -> Floats:
        return MARGIN + (slots + shift) * pitch

    def positions(slot: Ints) -> Floats:
        return np.column_stack([across(slot), heights[layer]])

    if not len(edges):
        return positions(slot)
    slot = _near_neighbours(slot, rows[:joined], slots, edges)
    rng, movable = np.random.default_rng(0), np.flatnonzero(layer < joined)
    cost = _costs(across(slot[None]), heights[layer], edges, name_width)[0]
    best, least, each = slot, cost, np.arange(AT_ONCE)
    tries = min(MOST_WORK // len(edges) ** 2, MOST_TRIES, TRIES_A_NODE * size)
    for temperature in np.linspace(FIRST_TEMPERATURE, 0, tries // AT_ONCE):
        # Each try swaps a node with whatever is in some slot of its layer.
        nodes, places = rng.choice(movable, AT_ONCE), rng.integers(slots, size=AT_ONCE)
        in_the_way = (layer == layer[nodes, None]) & (slot == places[:, None])
        tried = np.where(in_the_way, slot[nodes, None], slot)
        tried[each, nodes] = places
        costs = _costs(across(tried), heights[layer], edges, name_width)
        costs[places == slot[nodes]] = np.inf
        if costs.min() < cost + temperature * rng.standard_exponential():
            slot, cost = tried[costs.argmin()], costs.min()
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


def _costs(x: Floats, y: Floats, edges: Ints, name_width: float) -> Floats:
    """Of several layouts, each a row of `x`."""
    u, v = edges.T
    across, down = (x[:, v] - x[:, u])[..., None], (y[v] - y[u])[:, None]
    # For each edge and node: how far right of the node the edge passes, at the node's height.
    along = (y - y[u, None]) / down
    passes = x[:, u, None] + along * across - x[:, None]
    between = (along > 0) & (along < 1)
    near = np.abs(passes * down) < CLEAR * np.hypot(across, down)
    on_name = (passes > 0) & (passes < CLEAR + name_width)
    side = np.sign(passes * down).astype(np.int8)
    side[:, np.arange(len(edges))[:, None], edges] = 0
    parts = side[..., u] * side[..., v] < 0
    return (
        (parts & parts.swapaxes(1, 2)).sum(axis=(1, 2)) / 2
        + THROUGH_NODE * (between & near).sum(axis=(1, 2))
        + THROUGH_NAME * (between & on_name).sum(axis=(1, 2))
        + A_PIXEL_ACROSS * np.abs(across).sum(axis=(1, 2))
    )
