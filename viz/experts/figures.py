"""The Experts page's main scene: the weights now and over time, and the two regrets."""

from dataclasses import replace

import numpy as np

from hedgerow.viz.experts.adversary import outcomes_panel
from hedgerow.viz.experts.coin import coins_panel, history_panel
from hedgerow.viz.experts.frames import Frames
from hedgerow.viz.experts.regret import ewa_panel, rwm_panel
from hedgerow.viz.experts.study import ExpertsStudy
from hedgerow.viz.experts.triangle import bars_panel, curves_panel, grid_panel, heaviest_experts
from hedgerow.viz.scene import Scene


def experts_scene(study: ExpertsStudy) -> Scene:
    frames = Frames(study)
    regrets = {
        "ewa": ewa_panel(study.run, frames.axis).cursor(frames.rounds),
        "rwm": rwm_panel(study.run, frames.axis, study.kind == "adversary").cursor(frames.rounds),
    }
    gaps = np.diff(study.run.experts[:, 1])
    if len(study.states) == 2 and np.allclose(gaps, study.spacing):
        panels = {"now": coins_panel(frames), "past": history_panel(frames)}
        layout = ["now past past", "now ewa rwm"]
    else:
        heaviest = heaviest_experts(frames)
        panels = {"bars": bars_panel(frames, heaviest), "past": curves_panel(frames, heaviest)}
        layout = ["bars past past", "bars ewa rwm"]
    if len(study.states) == 3:
        panels = {"now": grid_panel(frames), **panels}
        layout = ["now bars past", "now ewa rwm"]
    captions = [_caption(study, played) for played in frames.rounds]
    scene = Scene(panels | regrets, layout, [1.8, 1, 1], captions=captions, seconds=25)
    if not study.playable:
        return scene
    return replace(
        scene,
        panels={"next": outcomes_panel(frames), **scene.panels},
        layout=["next next next", *layout],
        rows=[0.42, 1, 1],
        seconds=min(study.rounds, scene.seconds),
    )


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
