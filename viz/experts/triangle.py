"""Experts on three outcomes: the whole grid, and the heaviest of them."""

import numpy as np

from hedgerow.core.arrays import Ints
from hedgerow.viz.experts.frames import (
    Frames,
    hover_links,
    leader_marks,
    pick_ring,
    ruin_signs,
    tallies_text,
)
from hedgerow.viz.marks import Boxes, Curves, Dots, Labels
from hedgerow.viz.scene import Axis, Panel
from hedgerow.viz.theme import ERROR, INK, MUTED, TRUTH, faded
from hedgerow.viz.triangle import on_triangle, triangle_panel

HEAVIEST = 7


def grid_panel(frames: Frames) -> Panel:
    study = frames.study
    panel = triangle_panel("Each dot is a guess. The less it has lost, the bluer", study.states)
    x, y = on_triangle(frames.run.experts)
    size = min(26, 290 * study.spacing)
    colors = [faded(ERROR if unclipped else MUTED, 0.2) for unclipped in frames.unclipped]
    ruin = ruin_signs(frames, x, y)
    panel.add(
        Dots(x, y, size, color=colors, keys=frames.keys, tips=frames.names),
        Dots(
            x, y, size, opacity=frames.shades, snap=True, **hover_links(frames, np.arange(len(x)))
        ),
        pick_ring(*on_triangle(frames.picks[:, None]), size + 5),
    )
    if study.kind == "adversary":
        panel.add(*leader_marks(*on_triangle(frames.leaders[:, None])))
    if frames.truth is not None:
        x, y = on_triangle(frames.truth[:, None])
        panel.add(
            Dots(x, y, 17, color=INK, snap=True),
            Dots(x, y, 13, color=TRUTH, name=frames.truth_name, snap=True),
        )
    x, y = on_triangle(frames.predictions[:, None])
    tallies = [row[0].split("\n") for row in tallies_text(frames, "\n")]
    return panel.add(
        Dots(x, y, 19, "diamond", color=INK),
        Dots(x, y, 14, "diamond", name="EWA's average"),
        Labels(-0.04, 0.88, tallies, dy=[0, -18, -36], anchor="start"),
        *ruin,
    )


def heaviest_experts(frames: Frames) -> Ints:
    """The experts that hold the most weight over the run, heaviest at the end first."""
    lasting = np.gradient(frames.rounds) @ frames.weights
    share = np.maximum(lasting / lasting.sum(), frames.weights[-1])
    chosen = np.argsort(-share, kind="stable")[:HEAVIEST]
    return chosen[np.argsort(-frames.weights[-1, chosen], kind="stable")]


def bars_panel(frames: Frames, heaviest: Ints) -> Panel:
    places, weights = -np.arange(len(heaviest)), frames.weights[:, heaviest]
    ticks = {int(place): frames.names[e] for place, e in zip(places, heaviest, strict=True)}
    panel = Panel(
        "The heaviest experts",
        Axis("weight", (0, 1.03 * weights.max()), format=".0%", angle=0),
        Axis(range=(0.4 - len(heaviest), 0.6), ticks=ticks, grid=False),
    )
    return panel.add(
        Boxes(0, places - 0.38, weights, places + 0.38, **hover_links(frames, heaviest))
    )


def curves_panel(frames: Frames, heaviest: Ints) -> Panel:
    weights = frames.weights[:, heaviest]
    panel = Panel("Their weights over time", frames.axis, Axis(format=".0%"))
    rounds = np.where(frames.rounds > 0, frames.rounds, np.nan if frames.axis.log else 0)
    opacity = np.linspace(1, 0.35, len(heaviest))
    # With no value to show on hover, the player draws these once.
    links = hover_links(frames, heaviest)
    del links["value"]
    curves = Curves(rounds, weights.T, 1.8, opacity=opacity, **links)
    return panel.add(curves).cursor(frames.rounds)
