"""A run of the experts' game at the rounds that the player shows, and its common marks."""

from typing import Any

import numpy as np

from hedgerow.core.arrays import Floats, Ints
from hedgerow.viz.experts.study import ExpertsStudy
from hedgerow.viz.marks import Dots, Labels
from hedgerow.viz.scene import Axis, frame_rounds
from hedgerow.viz.theme import BASELINE, DRAWN, ERROR

MOST_WEIGHTS = 30_000


class Frames:
    """A study at the rounds that the player shows."""

    def __init__(self, study: ExpertsStudy) -> None:
        self.study, self.run = study, study.run
        count = min(201, MOST_WEIGHTS // len(self.run.experts))
        # A steady stream is learned in its first rounds; in the others the action comes later.
        steady = study.kind in ("iid", "column") and study.rounds > 50
        even = np.unique(np.linspace(0, study.rounds, count).round().astype(int))
        self.rounds: Ints = frame_rounds(study.rounds, min(count, 101)) if steady else even
        self.axis = Axis("round", (1 if steady else 0, study.rounds), log=steady, angle=0)
        self.weights = self.run.weights(self.rounds)
        self.shades = self.weights / self.weights.max(axis=1, keepdims=True)
        self.predictions = self.run.predictions[self.rounds]
        self.picks = self.run.experts[self.run.picks[self.rounds]]
        self.leaders = self.run.experts[self.run.leaders[self.rounds]]
        self.truth: Floats | None = None
        if study.truth is not None:
            self.truth = study.truth[np.minimum(self.rounds, study.rounds - 1)]
        self.truth_name = "whole column" if study.kind == "column" else "truth"
        self.keys = [f"expert {place}" for place in range(len(self.run.experts))]
        shown = self.run.experts[:, 1:] if len(study.states) == 2 else self.run.experts
        self.names = [", ".join(f"{chance:.2f}" for chance in row) for row in shown.tolist()]
        self.tips = [f"Weight of the expert that says {name}" for name in self.names]
        self.unclipped = (self.run.experts == 0).any(axis=1)


def tallies_text(frames: Frames, separator: str) -> list[list[str]]:
    states = frames.study.states
    return [
        [
            separator.join(
                f"{state} × {count:,.0f}" for state, count in zip(states, row, strict=True)
            )
        ]
        for row in frames.run.counts[frames.rounds].tolist()
    ]


def pick_ring(x: Floats, y: Floats | float, size: float) -> Dots:
    return Dots(x, y, size, hollow=True, color=DRAWN, name="RWM's pick", snap=True)


def ruin_signs(frames: Frames, x: Floats, y: Floats) -> list[Labels]:
    """A sign over the expert that cost RWM an infinite loss, from that round on."""
    ruined = np.flatnonzero(np.isinf(frames.run.pick_loss))[:1]
    return [
        Labels(
            x[expert],
            y[expert],
            ["∞"],
            24,
            dy=22,
            color=ERROR,
            opacity=frames.rounds[:, None] > played,
            snap=True,
        )
        for played, expert in zip(ruined, frames.run.picks[ruined], strict=True)
    ]


def leader_marks(x: Floats, y: Floats | float) -> tuple[Dots, Labels]:
    label = Labels(x, y, ["leader"], 12, dy=-14, color=BASELINE, snap=True)
    return Dots(x, y, 11, "square", color=BASELINE, snap=True), label


def hover_links(frames: Frames, experts: Ints) -> dict[str, Any]:
    return {
        "keys": [frames.keys[expert] for expert in experts],
        "tips": [frames.tips[expert] for expert in experts],
        "value": frames.weights[:, experts],
    }
