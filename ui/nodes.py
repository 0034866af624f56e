"""What any page's graphs offer: nodes to drag and a threshold on edges, both kept in the link."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from hedgerow.viz.gestures import NODE, Gesture, node_names, nodes_after, read_nodes
from hedgerow.viz.picture import Picture

if TYPE_CHECKING:
    from hedgerow.ui.shell.page import Page

NODES, THRESHOLD = "nodes", "threshold"
HINT = "Drag a node to move it; double-click sends it back. Press + to zoom."


def edge_threshold(page: "Page", default: float, **more: Any) -> float:
    why = "Only the picture changes: the model keeps every edge."
    return page.slider(
        THRESHOLD, "Hide edges under", 0.0, 0.95, default, step=0.05, help=why, **more
    )


def with_dragged_nodes(
    page: "Page", picture: Picture, options: dict[str, Any]
) -> tuple[Picture, dict[str, Any]]:
    """The picture with its nodes where the user left them, and `play`'s options to move them."""
    if not (names := node_names(picture)):
        return picture, options
    if NODES not in page.used:
        page.tie(NODES, names)
    places = read_nodes(page.value(NODES, "", lambda text: text if read_nodes(text) else ""))

    def hear(gesture: Gesture) -> None:
        if gesture.key.startswith(NODE) and gesture.kind in ("move", "remove"):
            now = read_nodes(page.settings.get(NODES, ""))
            page.change({NODES: nodes_after(now, gesture)})
        elif "on_gesture" in options:
            options["on_gesture"](gesture)

    hint = f"{options.get('hint', '')} {HINT}".strip()
    moved = replace(picture, scene=replace(picture.scene, moved=places))
    return moved, options | {"on_gesture": hear, "hint": hint}
