"""What moves on the player: shapes drawn over a Plotly figure, in its data coordinates.

Every number may be one value, one for each item (items,), or one for each frame and item
(frames, items); (frames, 1) moves a single item. NaN hides an item. Sizes are in pixels.
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from numpy.typing import ArrayLike

from hedgerow.viz.theme import INK, LEARNED


@dataclass(frozen=True, eq=False)
class Mark:
    _: KW_ONLY
    color: str | Sequence[str] = LEARNED
    opacity: ArrayLike = 1.0
    name: str = ""  # in the legend
    keys: Sequence[str] = ()  # hovering over an item lights all those with its key, in any panel
    clickable: bool = False  # by mouse or keyboard: `play(on_click=)` hears the item's key
    pairable: bool = False  # choosing one item and then another is a gesture: see gestures.py
    draggable: bool = False  # still `Dots` only; whatever ends at one goes along with it
    live: bool = False  # only a control, so left out where no Python listens
    tips: Sequence[str] = ()  # shown on hover, followed by the item's `value`
    value: ArrayLike | None = None
    snap: bool = False  # jump from frame to frame, even in a smooth scene


@dataclass(frozen=True, eq=False)
class Dots(Mark):
    x: ArrayLike
    y: ArrayLike
    size: ArrayLike = 10.0
    symbol: Literal["circle", "diamond", "square"] = "circle"
    hollow: bool = False
    stem: bool = False  # a dragged one goes alone, on a stem from y = 0


@dataclass(frozen=True, eq=False)
class Segments(Mark):
    x: ArrayLike
    y: ArrayLike
    x2: ArrayLike
    y2: ArrayLike
    width: ArrayLike = 2.0
    arrow: bool = False
    dashed: bool = False
    gap: float = 0.0  # left free at each end, for a node
    shift: float = 0.0  # to the right of its direction, to part opposite arrows


@dataclass(frozen=True, eq=False)
class Boxes(Mark):
    x: ArrayLike
    y: ArrayLike
    x2: ArrayLike
    y2: ArrayLike
    hollow: bool = False


@dataclass(frozen=True, eq=False)
class Curves(Mark):
    """`x` and `y` have one more axis, last: from (points,) to (frames, items, points)."""

    x: ArrayLike
    y: ArrayLike
    width: ArrayLike = 2.0
    dashed: bool = False
    filled: bool = False  # a polygon with no outline


@dataclass(frozen=True, eq=False)
class Labels(Mark):
    """Plain text: one string for each item, or a list of them for each frame."""

    x: ArrayLike
    y: ArrayLike
    text: Sequence[str] | Sequence[Sequence[str]]
    size: ArrayLike = 13.0
    dx: ArrayLike = 0.0
    dy: ArrayLike = 0.0  # upwards
    anchor: Literal["start", "middle", "end"] = "middle"
    halo: bool = True  # of the background's colour, against the lines behind it
    room: float = 0.0  # along x, if limited: longer text is made smaller, and then cut until zoomed
    _: KW_ONLY
    color: str | Sequence[str] = INK


@dataclass(frozen=True, eq=False)
class Names(Mark):
    """Whole names for still points, with `keys`. The player wraps each, and sets it where it covers
    no other name or point and the fewest `edges`. Any that find no room wait for a zoom."""

    x: ArrayLike
    y: ArrayLike
    text: Sequence[str]
    size: float = 12.0  # at most
    gap: float = 5.0  # the points' radius
    edges: Sequence[Sequence[int]] = ()  # pairs of items
    rows: bool = False  # the points are evenly spaced rows, each with its name on its right
    short: Sequence[str] = ()  # what may stand for each name where it would hide an edge, or ""


@dataclass(frozen=True, eq=False)
class Cursor(Mark):
    """Where the player is on a fixed curve, (frames, 1). What is still to come is veiled."""

    x: ArrayLike
