"""Regret against its bounds, and the lemma that turns regret into KL."""

import numpy as np

from hedgerow.core.arrays import Floats
from hedgerow.core.online.lemma import LemmaRuns
from hedgerow.core.online.play import ExpertRun
from hedgerow.viz.marks import Dots, Labels, Segments
from hedgerow.viz.scene import Axis, Panel, Scene, frame_rounds
from hedgerow.viz.theme import BASELINE, DRAWN, ERROR, INK, LEARNED, MUTED, TRUTH


def _curve(panel: Panel, values: Floats, name: str, color: str, dashed: bool = False) -> None:
    """One value a round, thinned to what a panel can show."""
    even = np.linspace(0, len(values) - 1, 250).round().astype(int)
    places = np.union1d(even, frame_rounds(len(values) - 1, 100))
    places = places[np.isfinite(values[places])]
    panel.line(places + 1, values[places], name, color, dashed)


def _fitting(*curves: Floats, room: float = 0.1) -> Axis:
    values = np.concatenate([[0, 0.1], *curves])
    low, high = values[np.isfinite(values)].min(), values[np.isfinite(values)].max()
    return Axis(range=(low - 0.03 * (high - low), high + room * (high - low)))


def ewa_panel(run: ExpertRun, rounds: Axis) -> Panel:
    bound = np.full(len(run.ewa_loss), run.ewa_bound)
    panel = Panel("EWA's regret, in nats", rounds, _fitting(run.ewa_regret, bound))
    _curve(panel, run.ewa_regret, "EWA", LEARNED)
    if np.isfinite(run.ewa_bound):
        _curve(panel, bound, "bound, ln N / η", LEARNED, dashed=True)
    return panel


def rwm_panel(run: ExpertRun, rounds: Axis, leader: bool) -> Panel:
    """Far from the theory's rate the bound is huge, and is left to run off the top."""
    drawn, bound = run.regret(run.pick_loss), run.rwm_bound
    bounded = np.isfinite(bound[0])
    curves = [run.rwm_regret if bounded else drawn, *[run.leader_regret] * leader]
    near = bound[-1] <= 4 * bound[0] + 4 * max(run.rwm_regret.max(), 0)
    axis = _fitting(*curves, bound if near else 1.3 * bound[:1], room=0.1 if bounded else 1)
    panel = Panel("RWM's expected regret" if bounded else "The regret of RWM's picks", rounds, axis)
    if bounded:
        _curve(panel, run.rwm_regret, "" if leader else "RWM", DRAWN)
        _curve(panel, bound, "bound" if near else f"bound, to {bound[-1]:,.0f}", DRAWN, dashed=True)
    else:
        _curve(panel, drawn, "RWM has no bound", DRAWN)
    if leader:
        _curve(panel, run.leader_regret, "leader", BASELINE)
    if np.isinf(drawn).any() and axis.range:
        last = int(np.isinf(drawn).argmax())
        x, y, top = last + 1, drawn[last - 1] if last else 0, axis.range[1]
        panel.add(
            Segments(x, y, x, top, 3, arrow=True, color=ERROR),
            Labels(x, top, ["∞"], size=24, dx=20, dy=-10, color=ERROR),
        )
    return panel


def lemma_scene(lemma: LemmaRuns, color: str) -> Scene:
    horizon = lemma.kl.shape[1]
    rounds = np.arange(1, horizon + 1)
    kl, bound = lemma.kl.mean(axis=0), lemma.bound.mean(axis=0)
    means = Panel(
        f"Means over {len(lemma.kl):,} runs, in nats",
        Axis("horizon T", log=True, angle=0),
        Axis(log=bool(kl.min() > 1e-9 and bound.min() > 1e-9)),
    )
    means.line(rounds, bound, "regret / T + best expert's KL", INK, dashed=True)
    means.line(rounds, kl, "average KL", color)
    if lemma.best_kl > kl.min() / 30:
        means.line([1, horizon], [lemma.best_kl] * 2, "best expert's KL", TRUTH, dashed=True)

    runs = Panel(
        f"Each run at T = {horizon:,}",
        Axis("regret / T + best expert's KL"),
        Axis("average KL"),
    )
    x, y = lemma.bound[:, -1], lemma.kl[:, -1]
    crossed = y > x + 1e-12
    for chosen, name, shade in (~crossed, "under", MUTED), (crossed, "over its bound", ERROR):
        marker = {"color": shade, "size": 5, "opacity": 0.55}
        runs.line(x[chosen], y[chosen], name, mode="markers", marker=marker, hoverinfo="skip")
    ends = [x.min(), x.max()]
    runs.line(ends, ends, "equal", INK, dashed=True)
    runs.add(
        Dots(bound[-1], kl[-1], 21, "diamond", color=INK),
        Dots(bound[-1], kl[-1], 16, "diamond", color=color, name="mean"),
    )
    return Scene({"means": means, "runs": runs})
