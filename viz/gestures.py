"""What the user does to a picture, and the parts that every touchable picture shares."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from hedgerow.core.arrays import Floats
from hedgerow.viz.marks import Mark
from hedgerow.viz.picture import Picture
from hedgerow.viz.scene import Later, Panel

LEAST_WEIGHT, MOST_WEIGHT = 0.005, 0.99  # of a dragged point; any lighter, it goes
NODE = "node "  # begins the key of every graph's nodes


@dataclass(frozen=True)
class Gesture:
    """On the item with this `key`. A move ends at (x, y), in data units; a pair at `other`."""

    kind: Literal["click", "move", "remove", "pair"]
    key: str
    x: float = 0.0
    y: float = 0.0
    other: str = ""


def with_marks(picture: Picture, area: str, *marks: Mark) -> Picture:
    """A copy with more marks on one panel, as the original may be cached."""

    def added(panel: Panel) -> Panel:
        return replace(panel, marks=[*panel.marks, *marks])

    old = picture.scene.panels[area]
    assert isinstance(old, Panel | Later)
    new: Panel | Later
    if isinstance(old, Later):
        new = Later(lambda: added(old.make()), old.draft and added(old.draft))
    else:
        new = added(old)
    panels = {**picture.scene.panels, area: new}
    return replace(picture, scene=replace(picture.scene, panels=panels))


def reweighted(weights: Floats, place: int, weight: float) -> Floats:
    """One point takes `weight`, and the others share the rest as they did. The last one stays."""
    others = np.where(np.arange(len(weights)) == place, 0.0, weights)
    if not others.any():
        return np.eye(len(weights))[place]
    weight = min(round(weight, 3), MOST_WEIGHT) if weight >= LEAST_WEIGHT else 0.0
    shares = others * (1 - weight) / others.sum()
    shares[place] = weight
    return shares


def mixture_text(points: Floats, weights: Floats) -> str:
    """As `read_mixture` takes it, without the points that have no weight."""
    places = [" ".join(f"{value:g}" for value in np.ravel(point)) for point in points]
    lines = zip(places, weights, strict=True)
    return "\n".join(f"{place}: {weight:.4g}" for place, weight in lines if weight > 0)


def read_pairs(text: str) -> list[tuple[int, int]]:
    """From a link's `0-2,1-3`. Raises ValueError for anything else."""
    pairs = [part.split("-") for part in text.split(",") if part]
    return [(int(first), int(second)) for first, second in pairs]


def pairs_text(pairs: list[tuple[int, int]]) -> str:
    return ",".join(f"{first}-{second}" for first, second in pairs)


def tidy_pairs(text: str, columns: int) -> str:
    """A link's pairs, tidied. Raises ValueError unless each is of two of the columns."""
    pairs = {(min(pair), max(pair)) for pair in read_pairs(text)}
    if not all(u < v < columns for u, v in pairs):
        raise ValueError(text)
    return pairs_text(sorted(pairs))


def node_names(picture: Picture) -> list[str]:
    """Of the picture's first graph, if it has one."""
    for _, each in picture.scene.placed():
        panel = each.draft if isinstance(each, Later) else each
        for mark in panel.marks if panel else ():
            if mark.draggable and mark.keys and mark.keys[0].startswith(NODE):
                return list(mark.tips)
    return []


def read_nodes(text: str) -> dict[str, tuple[float, float]]:
    """Dragged nodes' places, from a link's `0:0.2:0.5,3:1:0`. Raises ValueError otherwise."""
    places = {}
    for node, x, y in (part.split(":") for part in text.split(",") if part):
        if not math.hypot(float(x), float(y)) < 2:
            raise ValueError(text)
        places[f"{NODE}{int(node)}"] = float(x), float(y)
    return places


def nodes_after(places: Mapping[str, tuple[float, float]], gesture: Gesture) -> str:
    """The link's text once a node is moved, or sent back to its own place."""
    after = {key: place for key, place in places.items() if key != gesture.key}
    if gesture.kind == "move":
        after[gesture.key] = gesture.x, gesture.y
    return ",".join(f"{key.removeprefix(NODE)}:{x:z.3f}:{y:z.3f}" for key, (x, y) in after.items())
