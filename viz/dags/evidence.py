"""Beside the graph: the edges in order, and the rows behind one of them."""

from typing import Any

import numpy as np

from hedgerow.core.arrays import Ints
from hedgerow.core.encoding import Schema
from hedgerow.core.networks.edges import LIKELY
from hedgerow.core.words import counted, shortened_apart, trimmed
from hedgerow.viz.dags.graph import Pair
from hedgerow.viz.dags.study import Beliefs, Findings
from hedgerow.viz.marks import Boxes, Labels
from hedgerow.viz.networks.graphs import edge_key
from hedgerow.viz.scene import Axis, Panel
from hedgerow.viz.theme import DRAWN, LEARNED, MUTED, faded

NAME_ROOM, SIGN_AT = 0.41, 0.45  # as shares of a bar's length
NAME_LETTERS = 24  # about as many as fit that room
STATE_LETTERS = 18
MOST_STATES = 8  # each way in a cross-table
STRONG_RESIDUAL = 6  # standard deviations from independence, at which a cell's colour is fullest


def ranked_panel(found: Findings, beliefs: Beliefs, count: int) -> Panel:
    """A bar for each of the likeliest edges in the end. Its bluer part is the forced arrow's."""
    u, v = found.ranked[:count].T
    joined, forced = beliefs.joined[:, u, v], beliefs.forced[:, u, v]
    signs = np.select([forced > LIKELY, beliefs.forced[:, v, u] > LIKELY], ["→", "←"], "–")
    names, rank = found.names, np.arange(len(u))
    labels = trimmed(names, NAME_LETTERS)
    first, second = ([labels[node] for node in ends] for ends in (u, v))
    numbers = [[f"{chance:.2f}" for chance in row] for row in joined]
    keys, top, bottom = list(map(edge_key, u, v)), rank - 0.44, rank + 0.44
    tips = [f"{names[a]} and {names[b]}" for a, b in zip(u, v, strict=True)]
    panel = Panel(
        "The likeliest edges; bluer is forced",
        Axis(range=(0, 1), hidden=True),
        Axis(range=(count - 0.5, -0.5), hidden=True),
    )
    if not len(u):
        return panel
    text: dict[str, Any] = {"size": 11, "halo": False}
    return panel.add(
        Boxes(0, top, joined, bottom, opacity=0.16),
        Boxes(0, top, forced, bottom, opacity=0.24),
        Labels(0, rank, first, dx=4, anchor="start", room=NAME_ROOM, **text),
        Labels(SIGN_AT, rank, _by_frame(signs.tolist()), **text),
        Labels(SIGN_AT, rank, second, dx=9, anchor="start", room=NAME_ROOM, **text),
        Labels(1, rank, _by_frame(numbers), dx=-4, anchor="end", **text),
        Boxes(0, top, 1, bottom, color=faded(MUTED, 0.07), keys=keys, tips=tips, clickable=True),
    )


def _by_frame(texts: list[list[str]]) -> list[str] | list[list[str]]:
    """A single frame's text stands for every frame."""
    return texts if len(texts) > 1 else texts[0]


def cross_table(schema: Schema, codes: Ints, pair: Pair) -> Ints:
    """The rows that know both columns, counted by their two states."""
    (u, v), sizes = pair, schema.sizes
    counts = np.zeros((sizes[u] + 1, sizes[v] + 1), dtype=int)
    np.add.at(counts, (codes[u], codes[v]), 1)
    return counts[:-1, :-1]


def cross_table_panel(schema: Schema, codes: Ints, pair: Pair) -> Panel:
    counts = cross_table(schema, codes, pair)
    total = counts.sum()
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / max(total, 1)
    residuals = (counts - expected) / np.sqrt(np.maximum(expected, 1))
    down, across = (
        np.sort(np.argsort(-counts.sum(axis=other), kind="stable")[:MOST_STATES])
        for other in (1, 0)
    )

    def axis(node: int, kept: Ints, letters: int, way: int) -> Axis:
        states = shortened_apart(schema.states[node], STATE_LETTERS)
        ticks = {at: states[state] for at, state in enumerate(kept)}
        span = (-0.5, len(kept) - 0.5) if way > 0 else (len(kept) - 0.5, -0.5)
        # Plotly would slant them the other way, and hide the last for leaving the panel.
        slanted = way > 0 and len(kept) * max(map(len, ticks.values())) > letters
        title = shortened_apart(schema.columns, letters)[node]
        return Axis(title, span, ticks=ticks, grid=False, angle=-25 if slanted else 0)

    is_cut = max(counts.shape) > MOST_STATES
    shown = f"The {MOST_STATES} commonest states" if is_cut else counted(total, "row")
    panel = Panel(
        f"{shown}; blue is more than by chance",
        axis(pair[1], across, 44, 1),
        axis(pair[0], down, 22, -1),
    )
    y, x = np.indices((len(down), len(across))).reshape(2, -1)
    cells = down[y], across[x]
    return panel.add(
        Boxes(
            *(x - 0.48, y - 0.48, x + 0.48, y + 0.48),
            color=[LEARNED if each > 0 else DRAWN for each in residuals[cells]],
            opacity=0.04 + 0.5 * np.minimum(np.abs(residuals[cells]) / STRONG_RESIDUAL, 1),
            tips=[f"{each:,.1f} if they were independent" for each in expected[cells]],
        ),
        Labels(x, y, [f"{each:,}" for each in counts[cells]], size=11, halo=False),
    )
