"""The user's own plan, move by move, beside the best one."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from hedgerow.core import optimal_transport
from hedgerow.core.arrays import Floats
from hedgerow.core.mixtures.transport import Transport
from hedgerow.viz.gestures import Gesture, pairs_text
from hedgerow.viz.marks import Boxes, Dots, Labels, Segments
from hedgerow.viz.picture import Picture
from hedgerow.viz.scene import Axis, Panel, Scene
from hedgerow.viz.theme import ERROR, LEARNED, MUTED, TRUTH
from hedgerow.viz.transport.picture import typed_pair
from hedgerow.viz.transport.plan import BIAS, DISC, place_name
from hedgerow.viz.triangle import on_triangle, triangle_panel

Move = tuple[int, int]  # from a point of P to a point of Q
NOTHING = 1e-9
APART = 0.08
UNDO = "undo"
ROWS = Axis(range=(-0.3, 1.3), ticks={0: "Q", 1: "P"})


def plan_of(supply: Floats, demand: Floats, moves: Sequence[Move]) -> Floats:
    """Each move carries all that is left at its start, or all that its end still lacks.

    Some order of such moves gives every corner of the set of plans, so the best one too.
    """
    plan = np.zeros((len(supply), len(demand)))
    for start, end in moves:
        if start < len(supply) and end < len(demand):
            mass = min(supply[start] - plan[start].sum(), demand[end] - plan[:, end].sum())
            plan[start, end] += mass if mass > NOTHING else 0
    return plan


def moves_after(supply: Floats, demand: Floats, moves: list[Move], gesture: Gesture) -> str:
    """The link's text. A pair may be clicked in either order, and counts if it carries mass."""
    if gesture.key == UNDO:
        return pairs_text(moves[:-1])
    ends = dict(key.split() for key in (gesture.key, gesture.other))
    if len(ends) < 2:
        return pairs_text(moves)
    longer = [*moves, (int(ends["P"]), int(ends["Q"]))]
    carries = plan_of(supply, demand, longer).sum() > plan_of(supply, demand, moves).sum()
    return pairs_text(longer if carries else moves)


def challenge_picture(p: str, q: str, words: int, moves: Sequence[Move]) -> Picture:
    source, target, script = typed_pair(p, q, words)
    best = script.let("moved", optimal_transport, source, target)
    plan = plan_of(source.weights, target.weights, moves)
    lengths = np.abs(source.points[:, None] - target.points).reshape(*plan.shape, -1).sum(axis=2)
    cost, done = (plan * lengths).sum(), plan.sum() > 1 - 100 * NOTHING
    script.add(f"plan = np.array({plan.round(9).tolist()})")
    script.add(
        "lengths = np.abs(p.points[:, None] - q.points).reshape(*plan.shape, -1).sum(axis=2)"
    )
    script.print("(plan * lengths).sum()", ".4f")
    script.print("moved.distance", ".4f")

    yours = _plan_panel("Your plan", best, plan, pairable=True)
    if moves:
        style: dict[str, Any] = {"keys": [UNDO], "tips": ["Undo"], "clickable": True, "live": True}
        yours.add(Labels(1.0, 1.24 if words == 1 else 0.9, ["Undo"], 14, anchor="end", **style))
    title = "The best plan" if done else "The best plan shows when you finish"
    panels = {
        "yours": yours,
        "best": _plan_panel(title, best, best.plan.toarray() * done, pairable=False),
        "costs": _costs_panel(cost, best.distance),
    }
    starts, ends = plan.nonzero()
    numbers = {
        "from": list(map(place_name, source.points[starts])),
        "to": list(map(place_name, target.points[ends])),
        "mass": plan[starts, ends],
        "distance": lengths[starts, ends],
    }
    answer = _answer(cost, best.distance, plan.sum(), done)
    scene = Scene(panels, columns=[1.5, 1.5, 0.7])
    return Picture(scene, "transport", answer, partial(pd.DataFrame, numbers), script=script)


def _answer(cost: float, least: float, moved: float, done: bool) -> str:
    if not done:
        return (
            f"You have moved {min(moved, 0.99):.0%} of the mass, at a cost of {cost:.4f}. "
            f"The best plan moves it all for {least:.4f}."
        )
    verdict = "No plan does better." if cost < least + NOTHING else "Undo, and try another way."
    return f"Your plan costs {cost:.4f}, and the best {least:.4f}. {verdict}"


def _plan_panel(title: str, best: Transport, plan: Floats, pairable: bool) -> Panel:
    """P's discs empty and Q's fill. On the line, P stands above Q."""
    source, target = best.source, best.target
    if source.points.ndim == 1:
        panel = Panel(title, BIAS, ROWS)
        x, y = source.points, np.ones(len(source.points))
        x2, y2 = target.points, np.zeros(len(target.points))
    else:
        panel = triangle_panel(title, "ABC")
        (x, y), (x2, y2) = on_triangle(source.points), on_triangle(target.points)
        # One disc on another could not be clicked.
        x2 = x2 + APART * (np.hypot(x2[:, None] - x, y2[:, None] - y).min(axis=1) < APART / 2)
    starts, ends = plan.nonzero()
    mass = plan[starts, ends]
    way = x[starts], y[starts], x2[ends], y2[ends], 1.5 + 10 * mass
    panel.add(Segments(*way, True, gap=14, color=ERROR, tips=["Mass"] * len(mass), value=mass))
    for name, mixture, place, held, color in [
        ("P", source, (x, y), (source.weights - plan.sum(axis=1)).clip(0), LEARNED),
        ("Q", target, (x2, y2), plan.sum(axis=0), TRUTH),
    ]:
        outline = Dots(
            *place,
            DISC * np.sqrt(mixture.weights),
            hollow=True,
            color=color,
            name=name,
            keys=[f"{name} {point}" for point in range(len(held))],
            tips=[f"{name} at {place_name(point)}" for point in mixture.points],
            value=mixture.weights,
            pairable=pairable,
        )
        panel.add(Dots(*place, DISC * np.sqrt(held), color=color, opacity=0.7), outline)
    return panel


def _costs_panel(cost: float, least: float) -> Panel:
    places, costs = np.arange(2), np.array([cost, least])
    across = Axis(range=(-0.6, 1.6), ticks={0: "yours", 1: "best"}, grid=False)
    return Panel("Cost", across, Axis(range=(0, max(1.15 * cost, 1.6 * least, 0.01)))).add(
        Boxes(places - 0.38, 0, places + 0.38, costs, color=[ERROR, MUTED]),
        Labels(places, costs, [f"{each:.4f}" for each in costs], dy=10),
    )
