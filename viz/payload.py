"""A scene as the JSON that the browser plays."""

import base64
import dataclasses
from typing import Any

import numpy as np
from plotly.io.json import to_json_plotly

from hedgerow.viz.marks import Curves, Mark
from hedgerow.viz.scene import Later, Panel, Scene

CHANNELS = {"x", "y", "x2", "y2", "size", "width", "opacity", "value", "dx", "dy"}


def scene_json(scene: Scene, drafts: bool = False) -> str:
    """With `drafts`, the panels that come later are not made: `later_json` has them."""
    layout = scene.layout or [" ".join(scene.panels)]
    describe = _draft if drafts else _panel
    return _json(
        {
            "areas": " ".join(f'"{row}"' for row in layout),
            "columns": scene.columns or [1] * len(layout[0].split()),
            "rows": scene.rows or [1] * len(layout),
            "panels": [describe(scene, area, panel) for area, panel in scene.placed()],
            "captions": list(scene.captions),
            "seconds": scene.seconds,
            "smooth": scene.smooth,
            "start": scene.start % scene.frames,
            "moved": dict(scene.moved),
        }
    )


def later_json(scene: Scene) -> str:
    """The panels that come later, by their place among all the scene's."""
    return _json(
        {
            place: _panel(scene, area, panel)
            for place, (area, panel) in enumerate(scene.placed())
            if isinstance(panel, Later)
        }
    )


def _json(value: object) -> str:
    """This also escapes "<", so no text can close a script element."""
    return str(to_json_plotly(value, engine="json"))


def _draft(scene: Scene, area: str, panel: Panel | Later) -> dict[str, Any]:
    if isinstance(panel, Panel):
        return _panel(scene, area, panel)
    if panel.draft:
        return _panel(scene, area, panel.draft) | {"draft": True}
    # Whatever is in its place stays a moment, unless other panels need the place.
    shown = [scene.panels[area] is panel] * scene.frames
    return {"area": _grid_area(area), "shown": shown, "draft": True}


def _panel(scene: Scene, area: str, given: Panel | Later) -> dict[str, Any]:
    panel, frames = given.make() if isinstance(given, Later) else given, scene.frames
    return {
        "area": _grid_area(area),
        "title": panel.title,
        "shown": [panel.frames is None or frame in panel.frames for frame in range(frames)],
        "figure": panel.figure(),
        "marks": [_mark(mark, frames) for mark in panel.marks],
    }


def _grid_area(area: str) -> str:
    first, last = area.split("+")[0], area.split("+")[-1]
    return f"{first} / {first} / {last} / {last}"


def _mark(mark: Mark, frames: int) -> dict[str, Any]:
    fields = {each.name: getattr(mark, each.name) for each in dataclasses.fields(mark)}
    channels = {}
    for name in CHANNELS & fields.keys():
        if (values := fields.pop(name)) is not None:
            array = np.asarray(values, dtype="<f4")
            if not (isinstance(mark, Curves) and name in ("x", "y")):
                array = array[..., None]
            channels[name] = np.array(array, ndmin=3)
    _, items = np.broadcast_shapes((frames, 1), *(array.shape[:2] for array in channels.values()))
    packed = {
        name: {"shape": array.shape, "bytes": base64.b64encode(array.tobytes()).decode()}
        for name, array in channels.items()
    }
    return fields | {"kind": type(mark).__name__, "items": items, "channels": packed}
