"""The panels that the studies of rounds share."""

from collections.abc import Mapping

import numpy as np

from hedgerow.viz.networks.study import RoundsStudy
from hedgerow.viz.scene import Axis, Later, Panel
from hedgerow.viz.theme import DRAWN, LEARNED, TRUTH


def rounds_axis(rounds: int) -> Axis:
    return Axis("round", (1, max(rounds, 2)), log=True, angle=0)


def curve_panels(study: RoundsStudy, colors: Mapping[str, str]) -> dict[str, Panel | Later]:
    """For the areas "regret" and "loss". With nothing to judge by, regret takes both."""
    regret = Later(lambda: _regret_panel(study))
    if not study.problem.has_judge:
        return {"regret+loss": regret}
    return {"regret": regret, "loss": Later(lambda: _loss_panel(study, colors))}


def _regret_panel(study: RoundsStudy) -> Panel:
    past = study.past
    panel, rounds = Panel("Regret, in nats", rounds_axis(past.rounds[-1]), Axis()), past.rounds[1:]
    # With a single expert, the rounding error would fill the panel.
    ewa, rwm = (regret[1:].round(9) for regret in study.regrets)
    panel.line(rounds, ewa, "EWA", LEARNED).line(rounds, rwm, "RWM", DRAWN)
    if np.isfinite(past.ewa_bound).all():
        uniform = not study.run.experts.space.log_prior.any()
        whose = "EWA's " * (study.run.rwm_eta != study.run.eta)
        name = "ln N / η" if uniform else f"{whose}bound"
        panel.line(rounds, past.ewa_bound[1:], name, LEARNED, dashed=True)
    # RWM's bound is of the picture's size only near the theory's rate.
    if study.run.rwm_eta != study.run.eta:
        panel.line(rounds, past.rwm_bound[1:], "RWM's bound", DRAWN, dashed=True)
    return panel.cursor(past.rounds)


def _loss_panel(study: RoundsStudy, colors: Mapping[str, str]) -> Panel:
    """A curve for each learner. A divergence gets logs and error bands."""
    losses, divergence = study.losses, bool(study.problem.truth)
    title = f"{study.problem.measure}, in nats"
    panel = Panel(title, rounds_axis(study.run.rounds), Axis(log=divergence))
    for name in losses.names:
        color, estimates = colors.get(name, TRUTH), [losses.at(name, at) for at in losses.rounds]
        values, errors = np.array([(each.value, each.error) for each in estimates]).T
        if divergence and errors.any():
            low = np.maximum(values - 2 * errors, values / 10)
            panel.band(losses.rounds, low, values + 2 * errors, color=color)
        panel.line(losses.rounds, values, name, color)
    return panel.cursor(study.past.rounds)
