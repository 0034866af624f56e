"""Graphs on the player: nodes that keep their places, and edges that change."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hedgerow.core.arrays import Floats, Ints
from hedgerow.core.words import shortened_apart
from hedgerow.viz.marks import Dots, Labels, Mark, Names, Segments
from hedgerow.viz.networks.layout import node_positions, pixel_positions, spread
from hedgerow.viz.scene import Axis, Panel
from hedgerow.viz.theme import INK, PAPER

CROWDED = 40  # nodes
LONG_NAME, CUT_NAME = 48, 24  # letters: such a name may be cut, rather than hide an arrow
FAINTEST = 0.15  # the probability under which an edge is hidden, unless the user chooses another


def graph_positions(names: Sequence[Hashable], edges: Iterable[tuple[int, int]]) -> Floats:
    """The nodes' places, with room for any names that stand beside them."""
    if (pixels := pixel_positions(names)) is not None:
        return 0.03 + 0.94 * pixels
    points = node_positions(len(names), edges)
    return points if lettered(names) else spread(points)


def lettered(names: Sequence[Hashable]) -> bool:
    """Whether the names fit inside their nodes."""
    return len(names) <= 26 and all(len(str(name)) <= 2 for name in names)


def node_keys(names: Sequence[Hashable]) -> list[str]:
    return [f"node {node}" for node in range(len(names))]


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
    """In pixels."""
    if lettered(names):
        return 8 if small else 13
    return 3 if small or len(names) > CROWDED else 5


def name_marks(
    names: Sequence[Hashable], positions: Floats, edges: ArrayLike, size: float, radius: float
) -> Names:
    """Beside their nodes, and clear of the (u, v) of `edges` where they can be."""
    pairs = np.reshape(edges, (-1, 2)).astype(int).tolist()
    (x, y), text = positions.T, list(map(str, names))
    cuts = zip(shortened_apart(text, CUT_NAME), text, strict=True)
    short = [cut if len(whole) > LONG_NAME else "" for cut, whole in cuts]
    return Names(x, y, text, size, radius, pairs, short=short, keys=node_keys(names))


def graph_panel(
    title: str,
    names: Sequence[Hashable],
    positions: Floats,
    *edges: Mark,
    small: bool = False,
    avoid: ArrayLike = (),
    pairable: bool = False,
) -> Panel:
    """Named nodes over `edges`. Names step aside from the (u, v) of `avoid`."""
    radius, (x, y), tips = node_radius(names, small), positions.T, list(map(str, names))
    keys, inside = node_keys(names), lettered(names)
    across, up = (
        Axis(range=(-room, 1 + room), hidden=True) for room in ((0.06, 0.08) if inside else (0, 0))
    )
    nodes = Dots(
        x, y, 2 * radius, color=INK, keys=keys, tips=tips, draggable=True, pairable=pairable
    )
    labels: Mark
    if inside:
        labels = Labels(x, y, tips, size=1.2 * radius, color=PAPER, keys=keys)
    else:
        labels = name_marks(names, positions, avoid, 10 if small else 12, radius)
    return Panel(title, across, up).add(*edges, nodes, labels)
