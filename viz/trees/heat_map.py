"""Every pair's share of the weight, as half of a matrix whose rows are in cluster order."""

from collections.abc import Hashable, Sequence

import numpy as np
from scipy.cluster.hierarchy import leaves_list, linkage

from hedgerow.core.arrays import Floats, Ints
from hedgerow.core.words import trimmed
from hedgerow.viz.marks import Boxes, Curves, Names
from hedgerow.viz.networks.graphs import LONG_NAME, edge_key, lettered, node_keys
from hedgerow.viz.scene import Axis, Panel
from hedgerow.viz.theme import MUTED, TRUTH

HALF_CELL = 0.47
LETTER, MOST_FOR_NAMES = 0.012, 0.6  # as shares of the panel's width


def cluster_order(shares: Floats) -> Ints:
    """The columns, with those that share weight side by side (Bar-Joseph and others, 2001)."""
    if len(shares) < 3:
        return np.arange(len(shares))
    distances = 1 - np.sqrt(shares[np.triu_indices(len(shares), 1)].clip(0, 1))
    return np.asarray(leaves_list(linkage(distances, "average", optimal_ordering=True)))


def heat_map(
    names: Sequence[Hashable], shares: Floats, pairs: Ints, true_edges: Sequence[tuple[int, int]]
) -> Panel:
    """`shares` is (frames, u, v), of which `pairs` are drawn. A name on the diagonal stands for
    the row to its left and the column under it."""
    size, order = len(names), cluster_order(shares[-1])
    rank, diagonal, last = order.argsort(), np.arange(size), size - 0.5

    def corners(edges: Ints | Sequence[tuple[int, int]]) -> tuple[Floats, Floats, Floats, Floats]:
        x, y = np.sort(rank[np.reshape(edges, (-1, 2)).astype(int)]).T
        return x - HALF_CELL, y - HALF_CELL, x + HALF_CELL, y + HALF_CELL

    text, keys = [str(names[node]) for node in order], np.take(node_keys(names), order).tolist()
    for_names = min(LETTER * max(map(len, text)), MOST_FOR_NAMES)
    across = Axis(range=(-0.5, size / (1 - for_names)), hidden=True)
    down = Axis(range=(last, -0.5), hidden=True)
    stairs = diagonal.repeat(2) - 0.5
    (u, v), values = pairs.T, shares[:, *pairs.T]
    return Panel("The same, pair by pair", across, down, square=lettered(names)).add(
        Curves([*stairs, -0.5], [*stairs[1:], last, last], filled=True, color=MUTED, opacity=0.1),
        Boxes(
            *corners(pairs),
            opacity=0.03 + 0.97 * values,
            value=values,
            keys=list(map(edge_key, u, v)),
            tips=[f"{names[a]} – {names[b]}" for a, b in pairs],
        ),
        Boxes(*corners(true_edges), color=TRUTH, hollow=True),
        Names(diagonal - 0.3, diagonal, trimmed(text, LONG_NAME), rows=True, keys=keys),
    )
