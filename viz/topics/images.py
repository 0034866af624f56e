"""Topics as pictures, where the words are pixels."""

import math
import re
from collections.abc import Sequence

import numpy as np

from hedgerow.core.arrays import Floats
from hedgerow.viz.marks import Labels
from hedgerow.viz.scene import Axis, Panel
from hedgerow.viz.theme import LEARNED, faded


def image_shape(words: Sequence[str]) -> tuple[int, int] | None:
    """Rows and columns, if the words are r0c0, r0c1, … in reading order."""
    if last := re.fullmatch(r"r(\d{1,2})c(\d{1,2})", words[-1]):
        rows, columns = int(last[1]) + 1, int(last[2]) + 1
        if list(words) == [f"r{row}c{column}" for row, column in np.ndindex(rows, columns)]:
            return rows, columns
    return None


def images_panel(title: str, images: Floats, names: Sequence[str], frames: Sequence[int]) -> Panel:
    count, height, width = images.shape
    columns = math.ceil(math.sqrt(1.3 * count)) if count != 4 else 2
    row, column = np.divmod(np.arange(count), columns)
    top, left = row * (height + 3) + 2, column * (width + 1)
    sheet = np.zeros((top.max() + height, left.max() + width))
    for image, y, x in zip(images, top, left, strict=True):
        sheet[y : y + height, x : x + width] = image / image.max()
    panel = Panel(
        title,
        Axis(range=(-0.5, sheet.shape[1]), hidden=True),
        Axis(range=(len(sheet), -0.5), hidden=True),
        square=True,
        frames=frames,
    )
    colors = [[0, faded(LEARNED, 0)], [1, faded(LEARNED, 1)]]
    panel.traces.append(
        {
            "type": "heatmap",
            "z": sheet.round(2).tolist(),
            "colorscale": colors,
            "showscale": False,
            "hoverinfo": "skip",
        }
    )
    keys = [f"topic {index}" for index in range(count)]
    return panel.add(Labels(left + (width - 1) / 2, top - 0.5, names, dy=9, keys=keys))
