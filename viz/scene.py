"""A scene: Plotly figures in a grid, with marks that move over them on one timeline."""

import html
import math
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hedgerow.viz.marks import Boxes, Cursor, Curves, Dots, Labels, Mark
from hedgerow.viz.numerals import round_number
from hedgerow.viz.theme import INK, LEARNED, MUTED, PAPER, faded


def plotly_literal(text: object) -> str:
    """Users' text, kept as text where Plotly reads HTML."""
    return html.escape(str(text), quote=False)


@dataclass(frozen=True)
class Axis:
    title: str = ""
    range: tuple[float, float] | None = None  # in data units, even if `log`; None fits everything
    log: bool = False
    ticks: Mapping[Any, str] | None = None
    hidden: bool = False
    grid: bool = True
    angle: int | None = None  # of the tick labels
    format: str = ""  # d3's, such as ".0%"

    def plotly(self, extent: Sequence[float]) -> dict[str, Any]:
        """`extent` is the least and greatest value to show, if there is any."""
        axis: dict[str, Any] = {
            "type": "log" if self.log else "linear",
            "title": {"text": plotly_literal(self.title), "standoff": 8},
            "visible": not self.hidden,
            "showgrid": self.grid,
            "gridcolor": faded(MUTED, 0.18),
            "zeroline": False,
            "automargin": True,
            "fixedrange": True,
            "constrain": "domain",
            "tickformat": self.format,
            "exponentformat": "power",
            "minexponent": 4,
            "tickangle": self.angle,
            "ticklabelstandoff": 3,
        }
        if self.range:
            axis["range"] = np.log10(self.range) if self.log else self.range
        ticks = self.ticks
        if ticks is None and self.log and extent:
            ticks = _log_ticks(*extent)
        if ticks is not None:
            axis["tickvals"] = list(ticks)
            axis["ticktext"] = [plotly_literal(text) for text in ticks.values()]
        return axis


def _log_ticks(low: float, high: float) -> dict[float, str] | None:
    """Round numbers, written in full: Plotly's own label a short log axis with bare digits."""
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for leads in ([1], [1, 3], [1, 2, 5], [1, 1.5, 2, 3, 5, 7]):
        ticks = [lead * 10.0**power for power in powers for lead in leads]
        if (inside := sum(low <= tick <= high for tick in ticks)) >= 3:
            return {tick: round_number(tick) for tick in ticks[:: 1 + inside // 7]}
    return None


HIDDEN = Axis(hidden=True)


@dataclass
class Panel:
    """One figure. Its title, names and ticks are plain text; raw traces are Plotly's own."""

    title: str
    x: Axis = HIDDEN
    y: Axis = HIDDEN
    square: bool = False  # the same scale on both axes
    frames: Container[int] | None = None  # when it is shown, if not always
    traces: list[dict[str, Any]] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    layout: dict[str, Any] = field(default_factory=dict)

    def line(
        self,
        x: ArrayLike,
        y: ArrayLike,
        name: str = "",
        color: str = LEARNED,
        dashed: bool = False,
        **more: Any,
    ) -> "Panel":
        """A fixed curve. `more` overrides the Plotly trace, as in mode="lines+markers"."""
        style = {
            "color": color,
            "width": 1.5 if dashed else 2.5,
            "dash": "dash" if dashed else "solid",
        }
        trace = {"x": x, "y": y, "mode": "lines", "line": style, "marker": {"color": color}}
        self.traces.append(trace | _named(name) | more)
        return self

    def band(
        self, x: ArrayLike, low: ArrayLike, high: ArrayLike, name: str = "", color: str = LEARNED
    ) -> "Panel":
        """A fixed shaded band."""
        outline = {"x": np.append(x, np.flip(x)), "y": np.append(low, np.flip(high))}
        style = {
            "mode": "none",
            "fill": "toself",
            "fillcolor": faded(color, 0.2),
            "hoverinfo": "skip",
        }
        self.traces.append(outline | style | _named(name))
        return self

    def add(self, *marks: Mark) -> "Panel":
        """Later marks are drawn on top."""
        self.marks += marks
        return self

    def cursor(self, x: ArrayLike) -> "Panel":
        """Follow the timeline, which is at `x[frame]` on this panel's axis."""
        return self.add(Cursor(np.reshape(x, (-1, 1))))

    def figure(self) -> dict[str, Any]:
        """The Plotly figure under the marks, with their legend and with room for them."""
        across, up = self._extent("x", self.x), self._extent("y", self.y)
        y = self.y.plotly(up) | ({"scaleanchor": "x"} if self.square else {})
        layout = {
            "xaxis": self.x.plotly(across),
            "yaxis": y,
            "margin": {"l": 4, "r": 12, "t": 6, "b": 4},
            "paper_bgcolor": "rgba(0,0,0,0)",
            "plot_bgcolor": "rgba(0,0,0,0)",
            "font": {"color": INK},
            "showlegend": True,
            "legend": {
                "orientation": "h",
                "x": 0,
                "y": 1.01,
                "yanchor": "bottom",
                "itemclick": False,
                "itemdoubleclick": False,
                "bgcolor": "rgba(0,0,0,0)",
            },
            "hoverlabel": {"bgcolor": PAPER, "font": {"color": INK}, "namelength": -1},
            "dragmode": False,
        }
        legends = [_legend_entry(mark) for mark in self.marks if mark.name]
        # An invisible trace at the corners, from which Plotly finds the axes' ranges.
        corners = {"x": across, "y": up, "mode": "markers", "opacity": 0, "hoverinfo": "skip"}
        data = [*self.traces, *legends, corners | _named("")]
        return {"data": data, "layout": layout | self.layout}

    def _extent(self, name: str, axis: Axis) -> list[float]:
        if axis.range:  # Then the figure stays the same, and new marks need no new plot.
            return sorted(axis.range)
        marks = [mark for mark in self.marks if not isinstance(mark, Cursor | Labels)]
        parts = [getattr(mark, end, []) for mark in marks for end in (name, f"{name}2")]
        parts += [trace.get(name, []) for trace in self.traces if axis.log]
        values = np.concatenate([[], *map(np.ravel, parts)]).astype(float)
        values = values[np.isfinite(values) & ((values > 0) | (not axis.log))]
        return [values.min(), values.max()] if len(values) else []


def _named(name: str) -> dict[str, Any]:
    return {"type": "scatter", "name": plotly_literal(name), "showlegend": bool(name)}


def _legend_entry(mark: Mark) -> dict[str, Any]:
    color = mark.color if isinstance(mark.color, str) else mark.color[0]
    entry = {
        "x": [None],
        "y": [None],
        "opacity": min(max(round(float(np.nanmax(mark.opacity, initial=0)), 1), 0.3), 1),
    }
    if isinstance(mark, Dots | Boxes) or (isinstance(mark, Curves) and mark.filled):
        symbol = getattr(mark, "symbol", "square") + ("-open" if getattr(mark, "hollow", 0) else "")
        marker = {
            "color": color,
            "symbol": symbol,
            "size": 10,
            "line": {"width": 2 * ("open" in symbol)},
        }
        return entry | _named(mark.name) | {"mode": "markers", "marker": marker}
    line = {"color": color, "width": 3, "dash": "dot" if getattr(mark, "dashed", 0) else "solid"}
    return entry | _named(mark.name) | {"mode": "lines", "line": line}


@dataclass(frozen=True)
class Later:
    """A costly panel, made once the rest are on screen. Until then its `draft` stands in."""

    make: Callable[[], Panel]
    draft: Panel | None = None


@dataclass(frozen=True, eq=False)
class Scene:
    """Panels by the area that they fill; with more than one caption, an animation.

    `layout` is a row of area names for each row of the grid; by default the panels stand in one
    row. A key of `panels` is an area, or `first+last` for the rectangle between two. A list of
    panels shares the area, each on its own frames.
    """

    panels: Mapping[str, Panel | Later | Sequence[Panel | Later]]
    layout: Sequence[str] = ()
    columns: Sequence[float] = ()  # relative widths
    rows: Sequence[float] = ()  # relative heights
    captions: Sequence[str] = ()  # one for each frame, in plain text
    seconds: float = 12.0  # to play it all
    smooth: bool = True  # glide between frames while playing
    start: int = -1  # the frame that it opens on
    moved: Mapping[str, tuple[float, float]] = field(default_factory=dict)  # dragged items, by key

    @property
    def frames(self) -> int:
        return max(len(self.captions), 1)

    def placed(self) -> list[tuple[str, Panel | Later]]:
        return [
            (area, panel)
            for area, group in self.panels.items()
            for panel in (group if isinstance(group, Sequence) else [group])
        ]


def frame_rounds(rounds: int, frames: int = 200) -> np.ndarray:
    """At most `frames` rounds from 0 to `rounds`: every one at first, then ever sparser."""
    if rounds < frames:
        return np.arange(rounds + 1)
    steps = np.arange(frames)
    extra = np.geomspace(1, rounds - frames + 2, frames) - 1
    return steps + extra.round().astype(int)
