"""The panels that the network pages share."""

from collections.abc import Mapping, Sequence

import numpy as np

from hedgerow.core import BayesNet
from hedgerow.core.arrays import Floats, Ints
from hedgerow.core.networks.history import History
from hedgerow.viz.networks.graphs import edge_marks, graph_panel, node_radius
from hedgerow.viz.networks.study import Rows, Verdicts
from hedgerow.viz.scene import Axis, Panel, Scene
from hedgerow.viz.theme import DRAWN, LEARNED, TRUTH

GALLERY = 6


def rounds_axis(rounds: int) -> Axis:
    return Axis("round", (1, max(rounds, 2)), log=True, angle=0)


def regret_panel(past: History, rwm_bound: bool) -> Panel:
    """RWM's bound is of the picture's size only near the theory's rate, so it is optional."""
    panel = Panel("Regret, in nats", rounds_axis(past.rounds[-1]), Axis())
    rounds = past.rounds[1:]
    panel.line(rounds, past.ewa_regret[1:], "EWA", LEARNED)
    panel.line(rounds, past.rwm_regret[1:], "RWM", DRAWN)
    if np.isfinite(past.ewa_bound).all():
        panel.line(rounds, past.ewa_bound[1:], "ln N / η", LEARNED, dashed=True)
    if rwm_bound:
        panel.line(rounds, past.rwm_bound[1:], "RWM's bound", DRAWN, dashed=True)
    return panel.cursor(past.rounds)


def loss_panel(rows: Rows, verdicts: Verdicts, colors: Mapping[str, str], frames: Ints) -> Panel:
    """A curve for each learner. A divergence gets logs and error bands."""
    checked, divergence = verdicts.checked, bool(rows.truth)
    panel = Panel(f"{rows.measure}, in nats", rounds_axis(frames[-1]), Axis(log=divergence))
    for name in verdicts.names:
        color, estimates = colors.get(name, TRUTH), [verdicts.at(name, at) for at in checked]
        values, errors = np.array([(each.value, each.error) for each in estimates]).T
        if divergence and errors.any():
            panel.band(
                checked,
                np.maximum(values - 2 * errors, values / 10),
                values + 2 * errors,
                color=color,
            )
        panel.line(checked, values, name, color)
    return panel.cursor(frames)


def gallery_scene(
    networks: Sequence[BayesNet], probabilities: Sequence[float], positions: Floats, arrows: bool
) -> Scene:
    panels = {}
    for number, (network, probability) in enumerate(zip(networks, probabilities, strict=True), 1):
        names = network.schema.columns
        gap = node_radius(names, small=True) + 1
        edges = edge_marks(
            names, positions, network.edges, color=DRAWN, width=2.5, arrow=arrows, gap=gap
        )
        title = f"Draw {number}: probability {probability:.3g}"
        panels[f"draw{number}"] = graph_panel(title, names, positions, edges, small=True)
    areas = list(panels)
    return Scene(panels, [" ".join(areas[: GALLERY // 2]), " ".join(areas[GALLERY // 2 :])])
