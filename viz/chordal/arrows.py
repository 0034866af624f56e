"""A skeleton's edges as arrows that may point either way. `arrows` lists each edge once."""

from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from hedgerow.core.arrays import Floats, Ints
from hedgerow.viz.marks import Segments
from hedgerow.viz.networks.graphs import edge_marks, node_radius
from hedgerow.viz.theme import DRAWN


def two_way_arrows(
    names: Sequence[Hashable],
    positions: Floats,
    arrows: Ints,
    forward: Floats,
    shown: ArrayLike = 1,
) -> Segments:
    """Two opposite arrows an edge, as thick as they are likely. `forward` is (frames, edges)."""
    shares = np.c_[forward, 1 - forward].clip(0, 1)
    thickest = 4.5 if len(arrows) <= 30 else 2
    return edge_marks(
        names,
        positions,
        np.r_[arrows, arrows[:, ::-1]],
        width=0.5 + thickest * shares,
        opacity=np.minimum(2 * shares, 1) * np.tile(np.broadcast_to(shown, forward.shape), 2),
        value=shares,
        arrow=True,
        gap=node_radius(names) + 2,
        shift=0.7 * thickest,
    )


def forced_arrows(
    names: Sequence[Hashable], positions: Floats, arrows: Ints, forced: Floats
) -> list[Segments]:
    """A dashed line an edge, which gives way to an arrow as its class comes to force one.

    `forced` is (frames, 2, edges): as listed, and the other way.
    """
    shares, gap = forced.reshape(len(forced), -1), node_radius(names) + 2
    thickest = 4.5 if len(arrows) <= 30 else 2
    undecided = (1 - forced.sum(axis=1)).clip(0, 1)
    lines = {"opacity": undecided, "value": undecided, "width": thickest / 1.8, "dashed": True}
    heads = {"opacity": shares**2, "value": shares, "width": 0.5 + thickest * shares, "arrow": True}
    both, named = np.r_[arrows, arrows[:, ::-1]], bool(len(arrows))
    return [
        edge_marks(names, positions, arrows, gap=gap, name="undecided" * named, **lines),
        edge_marks(names, positions, both, gap=gap, name="forced" * named, **heads),
    ]


def drawn_arrows(
    names: Sequence[Hashable],
    positions: Floats,
    arrows: Ints,
    forward: ArrayLike,
    radius: float,
    width: float,
    shown: ArrayLike = 1,
) -> Segments:
    """One DAG in each frame: `forward` says which edges point as listed."""
    ways = np.asarray(forward, dtype=bool)
    return edge_marks(
        names,
        positions,
        np.r_[arrows, arrows[:, ::-1]],
        color=DRAWN,
        width=width,
        opacity=np.c_[ways * shown, ~ways * shown],
        arrow=True,
        gap=radius + 2,
        snap=True,
    )
