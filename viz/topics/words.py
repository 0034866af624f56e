"""What each topic says: its most telling letters, or its picture if the letters are pixels."""

import math
import re
from collections.abc import Sequence

import numpy as np
from scipy.special import xlogy

from hedgerow.core.arrays import Floats
from hedgerow.core.experiments.learners.topics import MOST_TOPICS
from hedgerow.core.words import shortened
from hedgerow.viz.marks import Boxes, Labels
from hedgerow.viz.scene import Axis, Panel
from hedgerow.viz.theme import LEARNED, TRUTH, faded
from hedgerow.viz.topics.study import TopicStudy

TOP = 5
NAMES_MARGIN = {"l": 76, "r": 12, "t": 6, "b": 4}


def letters_panel(study: TopicStudy, frames: Sequence[int]) -> Panel:
    fit, transport, letters = study.main.fit, study.main.transport, study.words
    points, truths = fit.points, None
    names = [f"{index + 1} · {weight:.0%}" for index, weight in enumerate(fit.weights)]
    if study.dimension and study.space.dimension:
        inside = study.space.coordinates(points)
        ends = np.quantile(inside, [0.03, 0.97], axis=0, weights=fit.weights, method="inverted_cdf")
        points = study.space.lift(np.vstack([np.diag(end) for end in ends]))
        sides = [("left", "bottom", "back"), ("right", "top", "front")]
        names = [name for side in sides for name in side[: study.space.dimension]]
    elif transport:
        truths = transport.source.points[transport.plan.toarray().argmax(axis=0)]
    if shape := _image_shape(letters):
        subject = "The slice's edges" if study.dimension else "The topics"
        return _images(f"{subject}, as pictures", points.reshape(-1, *shape), names, frames)

    rows = min(len(points), MOST_TOPICS)
    halves = [
        (points, LEARNED, "learned"),
        *([(truths, TRUTH, "truth")] if truths is not None else []),
    ]
    width = (TOP + 0.6) * len(halves) - 0.6
    title = (
        "Each topic's most telling letters"
        if not study.dimension
        else "The most telling letters at each edge"
    )
    across, down = Axis(range=(0, width), hidden=True), Axis(range=(rows, 0), hidden=True)
    panel = Panel(title, across, down, frames=frames, layout={"margin": NAMES_MARGIN})
    panel.add(Labels(0, np.arange(rows) + 0.5, names[:rows], size=12, dx=-4, anchor="end"))
    tops = [top_letters(topics[:rows], study.masses, TOP) for topics, _, _ in halves]
    chances = [
        np.take_along_axis(half[0][:rows], top, 1) for half, top in zip(halves, tops, strict=True)
    ]
    tallest = np.max(chances, axis=(0, 2))[:, None] + 1e-12
    room = min(0.05 * rows, 0.55)  # for a name, under its bar
    for side, (_, color, name) in enumerate(halves):
        row, column = np.indices(tops[side].shape).reshape(2, -1)
        x, base = side * (TOP + 0.6) + column + 0.5, row + 0.95 - room
        words = [letters[index] for index in tops[side].ravel()]
        heights = (chances[side] / tallest).ravel() * (0.85 - room)
        keys = [f"letter {word}" for word in words]
        panel.add(
            Boxes(
                x - 0.4,
                base,
                x + 0.4,
                base - heights,
                color=color,
                name=name * (len(halves) > 1),
                keys=keys,
                tips=words,
                value=chances[side].ravel(),
            ),
            Labels(x, base, [shortened(word, 11) for word in words], dy=-10, keys=keys),
        )
    return panel


def top_letters(topics: Floats, masses: Floats, count: int) -> np.ndarray:
    """The letters that add most to each topic's divergence from the overall masses."""
    deviance = xlogy(topics, topics / np.where(masses > 0, masses, 1)) - topics + masses
    telling = deviance * (topics > masses)
    # With a single topic nothing is telling, and the commonest letters come first.
    return np.argsort(-telling - 1e-9 * topics, axis=1)[:, :count]


def _image_shape(letters: Sequence[str]) -> tuple[int, int] | None:
    """Rows and columns, if the letters are r0c0, r0c1, … in reading order."""
    if last := re.fullmatch(r"r(\d{1,2})c(\d{1,2})", letters[-1]):
        rows, columns = int(last[1]) + 1, int(last[2]) + 1
        if list(letters) == [f"r{row}c{column}" for row, column in np.ndindex(rows, columns)]:
            return rows, columns
    return None


def _images(title: str, images: Floats, names: Sequence[str], frames: Sequence[int]) -> Panel:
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
