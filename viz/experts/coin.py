"""Experts on a coin: their weights now, and over time."""

import numpy as np

from hedgerow.viz.experts.frames import (
    Frames,
    hover_links,
    leader_marks,
    pick_ring,
    ruin_signs,
    tallies_text,
)
from hedgerow.viz.marks import Boxes, Dots, Labels, Segments
from hedgerow.viz.scene import Axis, Panel
from hedgerow.viz.theme import DRAWN, ERROR, LEARNED, MUTED, TRUTH, faded

TAPE = 24


def coins_panel(frames: Frames) -> Panel:
    """Each expert is a coin with its weight as a bar. EWA is the point where the bars balance."""
    study, run = frames.study, frames.run
    biases, half = run.experts[:, 1], 0.4 * study.spacing
    rwm_weights = run.weights(frames.rounds, run.rwm_eta)
    top = max(frames.weights.max(), rwm_weights.max())
    step = next(step for step in (0.02, 0.05, 0.1, 0.2) if top <= 5.5 * step)
    ticks = {round(tick, 2): f"{tick:.0%}" for tick in np.arange(0, top * 1.001, step)}
    panel = Panel(
        "Each expert is a guess. The less it has lost, the more it weighs",
        Axis(f"the expert's chance of {study.states[1]}", (-0.05, 1.05), grid=False),
        Axis("weight", (-0.2 * top, 1.22 * top), ticks=ticks),
    )
    colors = [ERROR if unclipped else LEARNED for unclipped in frames.unclipped]
    hover = hover_links(frames, np.arange(len(biases)))
    size, shelf = min(15, 330 * study.spacing), -0.05 * top
    panel.add(
        Boxes(biases - half, 0, biases + half, frames.weights, color=colors, opacity=0.75, **hover),
        Dots(
            biases,
            shelf,
            size,
            color=[ERROR if u else MUTED for u in frames.unclipped],
            opacity=0.3,
        ),
        Dots(biases, shelf, size, color=colors, opacity=frames.shades, **hover),
    )
    if run.rwm_eta != run.eta:
        left, right = biases - half, biases + half
        panel.add(
            Segments(left, rwm_weights, right, rwm_weights, 3, color=DRAWN, name="RWM's weight")
        )
    if frames.truth is not None:
        at = frames.truth[:, 1:]
        name = frames.truth_name
        panel.add(Segments(at, -0.2 * top, at, 1.03 * top, 3, color=TRUTH, name=name, snap=True))
    panel.add(
        Dots(frames.predictions[:, 1:], -0.14 * top, 20, "diamond", name="EWA's average"),
        pick_ring(frames.picks[:, 1:], shelf, size + 7),
        Labels(0.5, 1.18 * top, tallies_text(frames, " · "), size=14),
        Labels(0.5, 1.09 * top, _tape(frames), size=13, color=MUTED),
    )
    if study.kind == "adversary":
        panel.add(*leader_marks(frames.leaders[:, 1:], -0.14 * top))
    return panel.add(*ruin_signs(frames, biases, np.full(len(biases), shelf)))


def _tape(frames: Frames) -> list[list[str]]:
    """The latest outcomes by their initials, unless those would be alike."""
    initials = [state[:1].upper() for state in frames.study.states]
    if len(set(initials)) < len(initials):
        return [[""]] * len(frames.rounds)
    letters = np.array(initials)[frames.run.stream.outcomes]
    return [
        ["… " * (played > TAPE) + " ".join(letters[max(played - TAPE, 0) : played])]
        for played in frames.rounds.tolist()
    ]


def history_panel(frames: Frames) -> Panel:
    study, rounds = frames.study, frames.rounds
    chance = Axis(f"chance of {study.states[1]}"[:24], (-0.02, 1.04), grid=False)
    panel = Panel("The weights over time: the bluer, the heavier", frames.axis, chance)
    edges = np.concatenate([rounds[:1] + 0.1, (rounds[1:] + rounds[:-1]) / 2, rounds[-1:]])
    biases = frames.run.experts[:, 1]
    panel.traces.append(
        {
            "type": "heatmap",
            "x": edges,
            "y": np.append(biases, biases[-1] + study.spacing) - 0.5 * study.spacing,
            "z": frames.shades.T.round(2).tolist(),
            "zmin": 0,
            "zmax": 1,
            "colorscale": [[0, faded(LEARNED, 0)], [1, faded(LEARNED, 0.55)]],
            "showscale": False,
            "hoverinfo": "skip",
        }
    )
    if frames.truth is not None:
        panel.line(rounds, frames.truth[:, 1], color=TRUTH)
    panel.line(rounds, frames.picks[:, 1], mode="markers", marker={"color": DRAWN, "size": 4})
    return panel.line(rounds, frames.predictions[:, 1]).cursor(rounds)
