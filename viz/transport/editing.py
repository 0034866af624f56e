"""Handles on P and Q, and the mixtures that dragging them makes."""

from typing import Any

import numpy as np

from hedgerow.core import Mixture, clipped_grid
from hedgerow.core.arrays import Floats
from hedgerow.core.mixtures.typed import MOST_POINTS
from hedgerow.viz.gestures import Gesture, mixture_text, reweighted, with_marks
from hedgerow.viz.marks import Dots, Labels, Mark
from hedgerow.viz.picture import Picture
from hedgerow.viz.scene import Panel
from hedgerow.viz.theme import LEARNED, PAPER, TRUTH
from hedgerow.viz.transport.plan import BAR, place_name
from hedgerow.viz.triangle import from_triangle, on_triangle

COLORS = {"P": LEARNED, "Q": TRUTH}
OFFSETS = {"P": -BAR / 2, "Q": BAR / 2}  # from a point to the middle of its bar
RIM = 0.13  # from a disc's centre to the handle on its size, at a weight of 1


def with_handles(picture: Picture, mixtures: dict[str, Mixture]) -> Picture:
    """The plan's picture, with a handle on each point, and a spare one for each mixture."""
    panel, marks = picture.scene.panels["mass"], []
    assert isinstance(panel, Panel)
    assert panel.y.range
    top = panel.y.range[1]
    for (name, mixture), x in zip(mixtures.items(), (0.9, 1.0), strict=True):
        on_line = mixture.points.ndim == 1
        marks += _handles(name, mixture)
        if len(mixture.weights) < MOST_POINTS:
            marks += _spare(name, x, top * (1.08 if on_line else 0.9))
    return with_marks(picture, "mass", *marks)


def _handles(name: str, mixture: Mixture) -> list[Mark]:
    points, weights = mixture.points, mixture.weights
    tips = [f"{name} at {place_name(point)}" for point in points]

    def dots(x: Floats, y: Floats, part: str, tips: list[str], **style: Any) -> Dots:
        keys = [f"{name} {place} {part}" for place in range(len(weights))]
        shared: dict[str, Any] = {
            "color": COLORS[name],
            "keys": keys,
            "tips": tips,
            "value": weights,
        }
        return Dots(x, y, draggable=True, live=True, **shared, **style)

    if points.ndim == 1:
        return [dots(points + OFFSETS[name], weights, "top", tips, size=13, stem=True)]
    x, y = on_triangle(points)
    sizes = [f"Mass of {tip}" for tip in tips]
    return [
        dots(x, y, "centre", tips, size=13),
        dots(x + RIM * np.sqrt(weights), y, "rim", sizes, size=11, symbol="diamond"),
    ]


def _spare(name: str, x: float, y: float) -> list[Mark]:
    keys, tips, color = [f"{name} new"], [f"Add mass to {name}"], COLORS[name]
    return [
        Dots(
            x, y, 23, color=color, keys=keys, tips=tips, draggable=True, clickable=True, live=True
        ),
        Labels(x, y, [f"+{name}"], 11, color=PAPER, live=True),
    ]


def edited(mixtures: dict[str, Mixture], gesture: Gesture) -> dict[str, str]:
    """The new text of the mixture that was touched, by its name."""
    name, which, *part = gesture.key.split()
    points, weights = mixtures[name].points.copy(), mixtures[name].weights
    place = len(weights) if which == "new" else int(which)
    if which == "new" and gesture.kind != "remove" and place < MOST_POINTS:
        points = np.concatenate([points, [_emptiest(mixtures)]])
        weights = np.append(weights * place, 1) / (place + 1)
    if place >= len(weights):  # The picture was a step behind.
        return {}
    weight = weights[place]
    if gesture.kind == "remove":
        weight = 0.0
    elif gesture.kind == "move" and points.ndim == 1:
        points[place], weight = np.clip(round(gesture.x - OFFSETS[name], 2), 0, 1) + 0.0, gesture.y
    elif gesture.kind == "move" and part == ["rim"]:
        x, y = on_triangle(points[place])
        weight = (np.hypot(gesture.x - x, gesture.y - y) / RIM) ** 2
    elif gesture.kind == "move":
        points[place] = _hundredths(from_triangle(gesture.x, gesture.y))
    return {name: mixture_text(points, reweighted(weights, place, weight))}


def _hundredths(shares: Floats) -> Floats:
    return np.diff(shares.cumsum().round(2), prepend=0).round(2)


def _emptiest(mixtures: dict[str, Mixture]) -> Floats:
    """The round point that lies furthest from all the mass."""
    taken = np.concatenate([each.points for each in mixtures.values()])
    grid = np.arange(1, 20) / 20 if taken.ndim == 1 else clipped_grid(3, 10, floor=1)
    gaps = np.abs(grid[:, None] - taken).reshape(len(grid), len(taken), -1).sum(axis=2)
    return grid[gaps.min(axis=1).argmax()]
