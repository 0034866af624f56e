"""The triangle of all distributions on three outcomes."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from hedgerow.core.arrays import Floats
from hedgerow.core.words import shortened_apart
from hedgerow.viz.marks import Labels
from hedgerow.viz.scene import Axis, Panel
from hedgerow.viz.theme import MUTED

CORNERS = np.array([[0.0, 0.0], [1.0, 0.0], [0.5, np.sqrt(0.75)]])


def on_triangle(points: ArrayLike) -> tuple[Floats, Floats]:
    """The x and y of distributions whose last axis has three probabilities."""
    return np.asarray(points) @ CORNERS[:, 0], np.asarray(points) @ CORNERS[:, 1]


def from_triangle(x: float, y: float) -> Floats:
    """The distribution at a place. One outside the triangle is brought to its edge."""
    shares = np.linalg.solve(np.vstack([CORNERS.T, np.ones(3)]), [x, y, 1]).clip(0)
    return shares / shares.sum()


def triangle_panel(title: str, corners: Sequence[object]) -> Panel:
    across, up = Axis(range=(-0.06, 1.06), hidden=True), Axis(range=(-0.1, 0.96), hidden=True)
    panel = Panel(title, across, up, square=True)
    x, y = CORNERS[[0, 1, 2, 0]].T
    panel.line(x, y, line={"color": MUTED, "width": 1.5}, hoverinfo="skip")
    names = shortened_apart(corners, 14)
    return panel.add(Labels(x[:3], y[:3], names, size=14, dx=[6, -6, 0], dy=[-15, -15, 14]))
