"""Belief bars: each variable as a small bar chart, placed in the graph."""

from dataclasses import dataclass

import numpy as np

from hedgerow.core.arrays import Floats
from hedgerow.core.words import trimmed
from hedgerow.viz.ask.evidence import Evidence, statement
from hedgerow.viz.ask.layout import MOST_BARS, Layout
from hedgerow.viz.marks import Boxes, Labels, Mark, Segments
from hedgerow.viz.scene import Axis, Panel
from hedgerow.viz.theme import INK, LEARNED, MUTED, PAPER

PANEL_WIDTH, PANEL_HEIGHT = 700, 390  # in pixels, on a small screen
WIDEST_CARD, TALLEST_LINE, LETTER_WIDTH = 180, 25, 0.48
MOST_FOR_TITLES, MOST_FOR_VALUES = 0.96, 0.6  # of a card's width
GHOST = 0.2  # of a bar's height
VISIBLE_ERROR = 0.0005
REST = -1  # stands for the states that have no bar of their own


def percent(chance: float) -> str:
    return format(chance, percent_format(chance))


def sampling_note(error: float) -> str:
    """Nothing, if the chances are exact or their error would not show."""
    note = f"The chances are sampled, with standard errors of up to {error:.1%}."
    return note if error >= VISIBLE_ERROR else ""


def percent_format(chance: float) -> str:
    """Enough places that only a certainty reads as 0% or 100%, down to one in a million."""
    doubt = min(chance, 1 - chance)
    return f".{int(np.clip(1 - np.floor(np.log10(doubt * 100)), 1, 4)) if doubt > 1e-12 else 0}%"


@dataclass(frozen=True)
class _Bar:
    node: int
    state: int
    name: str
    belief: float
    prior: float
    left: float
    top: float


class Cards:
    """`beliefs` and `priors` have an array for each column of the model."""

    def __init__(
        self, layout: Layout, evidence: Evidence, beliefs: list[Floats], priors: list[Floats]
    ) -> None:
        self.layout, self.schema, self.known = layout, evidence.schema, dict(evidence.clues)
        self.beliefs, self.priors = beliefs, priors
        self.width = min(0.86, WIDEST_CARD * layout.columns / PANEL_WIDTH)
        self.line = min(0.8 / (layout.bars + 1), TALLEST_LINE * layout.rows / PANEL_HEIGHT)
        self.font = float(np.clip(0.68 * self.line * PANEL_HEIGHT / layout.rows, 10, 14))
        self.letters = int(self.width * PANEL_WIDTH / layout.columns / LETTER_WIDTH / self.font)

    def panel(self, title: str, target: int) -> Panel:
        columns, rows = self.layout.columns, self.layout.rows
        margin = self.line * (self.layout.bars + 1) / 2 + 0.03
        x = Axis(range=(-0.5, columns - 0.5), hidden=True)
        y = Axis(
            range=(rows - 1 + margin, -margin) if rows > 2 else (rows - 0.5, -0.5), hidden=True
        )
        return Panel(title, x, y).add(*self._edges(), *self._frames(target), *self._bars())

    def _half(self, node: int) -> Floats:
        lines = min(self.schema.sizes[node], MOST_BARS) + 1
        return np.array([self.width, self.line * lines]) / 2

    def _edges(self) -> list[Mark]:
        marks: list[Mark] = []
        for arrow, sign in (True, "→"), (False, "–"):
            pairs = [(u, v) for u, v, directed in self.layout.edges if directed == arrow]
            ends = np.reshape([[*self._rim(u, v), *self._rim(v, u)] for u, v in pairs], (-1, 4))
            tips = [f"{self.schema.columns[u]} {sign} {self.schema.columns[v]}" for u, v in pairs]
            x, y, x2, y2 = ends.T
            marks.append(Segments(x, y, x2, y2, arrow=arrow, color=MUTED, tips=tips))
        return marks

    def _rim(self, node: int, towards: int) -> Floats:
        """Where the line between two cards' centres leaves the first."""
        centre = np.array(self.layout.centres[node], dtype=float)
        way = self.layout.centres[towards] - centre
        return centre + way / (abs(way) / self._half(node)).max()

    def _frames(self, target: int) -> list[Mark]:
        nodes = list(self.layout.centres)
        centres = np.array(list(self.layout.centres.values()))
        halves = np.array(list(map(self._half, nodes)))
        (left, top), (right, bottom) = (centres - halves).T, (centres + halves).T
        names = [str(self.schema.columns[node]) for node in nodes]
        titles = trimmed(names, self.letters)
        asked, room = np.equal(nodes, target), MOST_FOR_TITLES * self.width
        colors = [LEARNED if each else MUTED for each in asked]
        return [
            Boxes(left, top, right, bottom, color=PAPER),
            Boxes(
                *(left, top, right, top + self.line),
                color=PAPER,
                keys=[f"target {node}" for node in nodes],
                tips=[f"Ask about {name}" for name in names],
                clickable=True,
            ),
            Boxes(left, top, right, bottom, True, color=colors, opacity=np.where(asked, 1, 0.4)),
            Boxes(left, top, right, top + self.line, color=colors, opacity=0.16 + 0.24 * asked),
            Labels(centres[:, 0], top + self.line / 2, titles, self.font, halo=False, room=room),
        ]

    def _bars_of(self, node: int) -> list[_Bar]:
        """A column of many states keeps its likeliest, and sums the rest in one bar."""
        beliefs, priors, names = self.beliefs[node], self.priors[node], self.schema.states[node]
        states = list(range(len(names)))
        if len(states) > MOST_BARS:
            states = sorted(np.lexsort((-priors, -beliefs))[: MOST_BARS - 1].tolist())
        lines = [(state, str(names[state]), beliefs[state], priors[state]) for state in states]
        if rest := len(names) - len(states):
            belief, prior = (np.delete(chances, states).sum() for chances in (beliefs, priors))
            lines.append((REST, f"{rest} others", belief, prior))
        left, top = self.layout.centres[node] - self._half(node)
        return [_Bar(node, *line, left, top + n * self.line) for n, line in enumerate(lines, 1)]

    def _bars(self) -> list[Mark]:
        bars = [bar for node in self.layout.centres for bar in self._bars_of(node)]
        left, top, belief, prior = np.transpose([(b.left, b.top, b.belief, b.prior) for b in bars])
        fixed = np.array([bar.node in self.known for bar in bars])
        right, bottom, middle = left + self.width, top + self.line, top + 0.45 * self.line
        upper, lower = top + 0.06 * self.line, bottom - (GHOST + 0.04) * self.line
        values = [self._value(bar) for bar in bars]
        names = [bar.name.replace(" to < ", " to <") for bar in bars]
        room = self.width * (1 - min((max(map(len, values)) + 2) / self.letters, MOST_FOR_VALUES))
        filled, ghost = left + belief * self.width, left + prior * self.width
        corners = np.array([left, upper, filled, lower])
        now, known = corners[:, ~fixed], corners[:, fixed & (belief > 0.5)]
        return [
            # Underneath, as what is hovered over turns opaque.
            Boxes(
                *(np.where([bar.state == REST for bar in bars], np.nan, left), top, right, bottom),
                color=PAPER,
                opacity=0.01,
                keys=[f"state {bar.node} {bar.state}" for bar in bars],
                tips=list(map(self._tip, bars)),
                clickable=True,
            ),
            Boxes(*now, opacity=0.5, name="given what is known"),
            Boxes(left, lower, ghost, lower + GHOST * self.line, color=MUTED, name="before"),
            Boxes(*known, color=INK, opacity=0.25),
            Labels(left, middle, names, self.font, dx=4, anchor="start", halo=False, room=room),
            Labels(right, middle, values, self.font, dx=-4, anchor="end", halo=False),
        ]

    def _value(self, bar: _Bar) -> str:
        if bar.node in self.known:
            return "known" if self.known[bar.node] == bar.state else ""
        return percent(bar.belief)

    def _tip(self, bar: _Bar) -> str:
        fact = statement(self.schema.columns[bar.node], bar.name)
        if self.known.get(bar.node) == bar.state:
            return f"{fact} is known."
        return f"{fact}: {percent(bar.belief)}, and {percent(bar.prior)} before."
