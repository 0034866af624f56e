"""The Groups page's scenes."""

import math
from collections.abc import Callable

import numpy as np
import pandas as pd

from hedgerow.core.networks.folds import CLEAR
from hedgerow.viz.groups.cards import cards_panel
from hedgerow.viz.groups.forests import FAINTEST_EDGE
from hedgerow.viz.groups.layout import MOST_CARDS
from hedgerow.viz.groups.study import GroupStudy
from hedgerow.viz.marks import Dots, Labels, Segments
from hedgerow.viz.networks.graphs import edge_marks, graph_panel, graph_positions
from hedgerow.viz.scene import Axis, Later, Panel, Scene
from hedgerow.viz.theme import BASELINE, INK, LEARNED, MUTED, TRUTH

FORESTS_ACROSS = 2
LOSS = "Held-out loss, in nats"
COLUMNS = 3, 1  # the widths of the cards and of the loss


def groups_scene(study: GroupStudy) -> Scene:
    panels: dict[str, Panel | Later] = {"cards": cards_panel(study)}
    if not study.run:
        return Scene(panels)
    if study.problem.test is not None:
        panels["loss"] = Later(lambda: _loss_panel(study))
    labels = study.run.labels
    captions = [
        "The start: every row in a group at random",
        *(
            f"Sweep {sweep}: {moved:.0%} of the rows change group"
            for sweep, moved in enumerate((labels[1:] != labels[:-1]).mean(axis=1), 1)
        ),
        "The result: every row in its likeliest group",
    ]
    return Scene(panels, columns=COLUMNS[: len(panels)], captions=captions, seconds=20)


def rough_scene(study: GroupStudy, finish: Callable[[], None]) -> Scene:
    """Laid out as `groups_scene` will be, with the timeline and the loss waiting for `finish`."""

    def loss() -> Panel:
        finish()
        return Panel(LOSS)

    panels: dict[str, Panel | Later] = {"cards": cards_panel(study), "loss": Later(loss)}
    return Scene(panels, columns=COLUMNS, captions=["A first look: the rows are still moving"] * 2)


def _loss_panel(study: GroupStudy) -> Panel:
    sweeps, problem = np.arange(1, len(study.losses) + 1), study.problem
    panel = Panel(LOSS, Axis("sweep", (0, len(sweeps))), Axis())
    panel.line(sweeps, study.losses, "groups", LEARNED)
    ends = [0, len(sweeps)]
    panel.line(ends, [-study.forest_scores.mean()] * 2, "one forest", BASELINE)
    if problem.truth:
        panel.line(ends, [problem.loss(problem.truth)] * 2, "truth", TRUTH, dashed=True)
    return panel.cursor([0, *sweeps, len(sweeps)])


def plausible(tuning: pd.DataFrame) -> pd.Series:
    return tuning["behind_best"] <= CLEAR * tuning["standard_error"]


def choice_scene(tuning: pd.DataFrame, true_k: int | None) -> Scene:
    """Each bar is the noise in the gap to the best, so a plausible k's bar reaches the line."""
    k, losses = tuning["k"].to_numpy(), tuning["held_out_loss"].to_numpy()
    noise, good = CLEAR * tuning["standard_error"].to_numpy(), plausible(tuning).to_numpy()
    ticks = {number: str(number) for number in k.tolist()}
    axis = Axis("number of groups", (0.5, max(k.max(), true_k or 0) + 0.5), ticks=ticks, grid=False)
    panel = Panel("Cross-validated loss of the training rows, in nats", axis, Axis())
    panel.line(k[[0, -1]], [losses.min()] * 2, "the best", MUTED, dashed=True)
    if true_k:
        low, high = (losses - noise).min(), (losses + noise).max()
        panel.add(Segments(true_k, low, true_k, high, 14, color=TRUTH, opacity=0.3, name="truth"))
    tips, chosen = [f"k = {number}" for number in k], good.argmax()
    panel.add(
        Segments(k, losses - noise, k, losses + noise, color=MUTED, name="2 standard errors"),
        Dots(k, losses, 11, color=np.where(good, LEARNED, MUTED).tolist(), tips=tips, value=losses),
        Dots(k[chosen], losses[chosen], 22, hollow=True, color=INK),
        Labels(
            k[chosen], losses[chosen], ["the fewest that do as well"], dx=15, dy=15, anchor="start"
        ),
    )
    return Scene({"choice": panel})


def forests_scene(study: GroupStudy, threshold: float) -> Scene:
    """Each group's forest, laid out for itself, with the columns' names."""
    names, panels = study.model.schema.columns, {}
    for group, edges in enumerate(study.edges[-1, :MOST_CARDS]):
        pairs = np.argwhere(edges > threshold)
        shares, places = edges[*pairs.T], graph_positions(names, np.argwhere(edges > FAINTEST_EDGE))
        style = {"width": 1 + 4 * shares, "opacity": shares, "value": shares}
        title = f"Group {group + 1}: {study.shares[-1, group]:.0%} of the rows"
        marks = edge_marks(names, places, pairs, **style)
        panels[f"group{group}"] = graph_panel(title, names, places, marks, avoid=pairs)
    across = min(len(panels), FORESTS_ACROSS)
    areas = [*panels, "."][: across * math.ceil(len(panels) / across)]
    return Scene(panels, [" ".join(row) for row in np.reshape(areas, (-1, across))])
