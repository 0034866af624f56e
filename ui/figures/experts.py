"""The Experts page's main scene: the weights now and over time, and the two regrets."""

from typing import Any

import numpy as np

from core.arrays import Floats, Ints

from ..experts_study import ExpertsStudy
from ..marks import Boxes, Curves, Dots, Labels, Segments
from ..scene import Axis, Panel, Scene, frame_rounds
from ..theme import BASELINE, DRAWN, ERROR, INK, LEARNED, MUTED, TRUTH, faded
from .expert_regret import ewa_panel, rwm_panel
from .triangle import on_triangle, triangle_panel

MOST_WEIGHTS = 30_000
HEAVIEST = 7
TAPE = 24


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


def experts_scene(study: ExpertsStudy) -> Scene:
    frames = Frames(study)
    regrets = {
        "ewa": ewa_panel(study.run, frames.axis).cursor(frames.rounds),
        "rwm": rwm_panel(study.run, frames.axis, study.kind == "adversary").cursor(frames.rounds),
    }
    if len(study.states) == 2:
        panels = {"now": _coins(frames), "past": _coin_history(frames)}
        layout = ["now past past", "now ewa rwm"]
    else:
        heaviest = _heaviest(frames)
        panels = {
            "now": _triangle(frames),
            "bars": _bars(frames, heaviest),
            "past": _weight_history(frames, heaviest),
        }
        layout = ["now bars past", "now ewa rwm"]
    captions = [_caption(study, played) for played in frames.rounds]
    return Scene(panels | regrets, layout, [1.8, 1, 1], captions=captions, seconds=25)


def _caption(study: ExpertsStudy, played: int) -> str:
    run = study.run
    if played == 0:
        return f"Before the first round, all {len(run.experts):,} experts weigh the same"
    outcome = run.stream.outcomes[played - 1]
    came = f"Round {played:,}: {study.states[outcome]}"
    if np.isinf(run.pick_loss[played - 1]):
        return f"{came}, which RWM's pick had ruled out. Its loss is infinite"
    chance, loss = run.predictions[played - 1, outcome], run.ewa_loss[played - 1]
    return f"{came}. EWA had given it {chance:.2f}, and loses {loss:.2f} nats"


def _tallies(frames: Frames, separator: str) -> list[list[str]]:
    states = frames.study.states
    return [
        [
            separator.join(
                f"{state} × {count:,.0f}" for state, count in zip(states, row, strict=True)
            )
        ]
        for row in frames.run.counts[frames.rounds].tolist()
    ]


def _coins(frames: Frames) -> Panel:
    """Each expert is a coin with its weight as a bar. EWA is the point where the bars balance."""
    study, run = frames.study, frames.run
    biases, half = run.experts[:, 1], 0.4 / study.game.steps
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
    hover = _hover(frames, np.arange(len(biases)))
    size, shelf = min(15, 330 / study.game.steps), -0.05 * top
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
        _pick(frames.picks[:, 1:], shelf, size + 7),
        Labels(0.5, 1.18 * top, _tallies(frames, " · "), size=14),
        Labels(0.5, 1.09 * top, _tape(frames), size=13, color=MUTED),
    )
    if study.kind == "adversary":
        panel.add(*_leader(frames.leaders[:, 1:], -0.14 * top))
    return panel.add(*_ruin(frames, biases, np.full(len(biases), shelf)))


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


def _pick(x: Floats, y: Floats | float, size: float) -> Dots:
    return Dots(x, y, size, hollow=True, color=DRAWN, name="RWM's pick", snap=True)


def _ruin(frames: Frames, x: Floats, y: Floats) -> list[Labels]:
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


def _leader(x: Floats, y: Floats | float) -> tuple[Dots, Labels]:
    label = Labels(x, y, ["leader"], 12, dy=-14, color=BASELINE, snap=True)
    return Dots(x, y, 11, "square", color=BASELINE, snap=True), label


def _coin_history(frames: Frames) -> Panel:
    study, rounds = frames.study, frames.rounds
    chance = Axis(f"chance of {study.states[1]}"[:24], (0, 1), grid=False)
    panel = Panel("The weights over time: the bluer, the heavier", frames.axis, chance)
    edges = np.concatenate([rounds[:1] + 0.1, (rounds[1:] + rounds[:-1]) / 2, rounds[-1:]])
    biases = frames.run.experts[:, 1]
    panel.traces.append(
        {
            "type": "heatmap",
            "x": edges,
            "y": np.append(biases, biases[-1] + 1 / study.game.steps) - 0.5 / study.game.steps,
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


def _triangle(frames: Frames) -> Panel:
    study = frames.study
    panel = triangle_panel("Each dot is a guess. The less it has lost, the bluer", study.states)
    x, y = on_triangle(frames.run.experts)
    size = min(26, 290 / study.game.steps)
    colors = [ERROR if unclipped else MUTED for unclipped in frames.unclipped]
    ruin = _ruin(frames, x, y)
    panel.add(
        Dots(x, y, size, opacity=frames.shades),
        Dots(x, y, size, color=colors, opacity=0.2, **_hover(frames, np.arange(len(x)))),
        _pick(*on_triangle(frames.picks[:, None]), size + 5),
    )
    if study.kind == "adversary":
        panel.add(*_leader(*on_triangle(frames.leaders[:, None])))
    if frames.truth is not None:
        x, y = on_triangle(frames.truth[:, None])
        panel.add(Dots(x, y, 13, color=TRUTH, name=frames.truth_name, snap=True))
    x, y = on_triangle(frames.predictions[:, None])
    tallies = [row[0].split("\n") for row in _tallies(frames, "\n")]
    return panel.add(
        Dots(x, y, 19, "diamond", color=INK),
        Dots(x, y, 14, "diamond", name="EWA's average"),
        Labels(-0.04, 0.88, tallies, dy=[0, -18, -36], anchor="start"),
        *ruin,
    )


def _heaviest(frames: Frames) -> Ints:
    """The experts that hold the most weight over the run, heaviest at the end first."""
    lasting = np.gradient(frames.rounds) @ frames.weights
    share = np.maximum(lasting / lasting.sum(), frames.weights[-1])
    chosen = np.argsort(-share, kind="stable")[:HEAVIEST]
    return chosen[np.argsort(-frames.weights[-1, chosen], kind="stable")]


def _bars(frames: Frames, heaviest: Ints) -> Panel:
    places, weights = -np.arange(len(heaviest)), frames.weights[:, heaviest]
    ticks = {int(place): frames.names[e] for place, e in zip(places, heaviest, strict=True)}
    panel = Panel(
        "The heaviest experts",
        Axis("weight", (0, 1.03 * weights.max()), format=".0%", angle=0),
        Axis(range=(0.4 - len(heaviest), 0.6), ticks=ticks, grid=False),
    )
    return panel.add(Boxes(0, places - 0.38, weights, places + 0.38, **_hover(frames, heaviest)))


def _weight_history(frames: Frames, heaviest: Ints) -> Panel:
    weights = frames.weights[:, heaviest]
    panel = Panel("Their weights over time", frames.axis, Axis(format=".0%"))
    rounds = np.where(frames.rounds > 0, frames.rounds, np.nan if frames.axis.log else 0)
    opacity = np.linspace(1, 0.35, len(heaviest))
    curves = Curves(rounds, weights.T, 1.8, opacity=opacity, **_hover(frames, heaviest))
    return panel.add(curves).cursor(frames.rounds)


def _hover(frames: Frames, experts: Ints) -> dict[str, Any]:
    return {
        "keys": [frames.keys[expert] for expert in experts],
        "tips": [frames.tips[expert] for expert in experts],
        "value": frames.weights[:, experts],
    }
