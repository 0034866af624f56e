"""Frames that differ in how many items they have, and in how tall those are."""

from collections.abc import Sequence

import numpy as np

from hedgerow.core.arrays import Floats
from hedgerow.viz.marks import Labels


def padded(arrays: Sequence[Floats]) -> Floats:
    """One row for each frame, filled out with hidden items."""
    width = max(1, *map(len, arrays))
    return np.array([np.append(row, [np.nan] * (width - len(row))) for row in arrays])


def cut_marks(x: Floats, values: Floats, top: float, color: str) -> Labels:
    """Arrowheads on whatever runs off the panel, whose scale is the last frame's."""
    tips = np.where(values > top, top, np.nan)
    return Labels(x, tips, ["▲"] * x.shape[1], size=11, dy=3, color=color, snap=True)
