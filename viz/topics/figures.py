"""The Topics page's scenes."""

from functools import cache

import numpy as np

from hedgerow.viz.marks import Dots
from hedgerow.viz.scene import Axis, Later, Panel, Scene
from hedgerow.viz.theme import BASELINE, MUTED
from hedgerow.viz.topics.pipeline import (
    ellipsoid_panel,
    mass_panels,
    mismatch_panel,
    projection_panel,
    shown_projections,
    spectrum_panel,
    tomography_panel,
)
from hedgerow.viz.topics.slices import result_panel, slice_panel
from hedgerow.viz.topics.study import TopicStudy
from hedgerow.viz.topics.words import WIDE, words_panel

PENDING = "…"  # in place of a score


def pipeline_scene(study: TopicStudy) -> Scene:
    """A frame for each step, ending on the result, beside its rival if it has one.

    The result is sent first, and the steps before it follow.
    """
    steps, position, dimension = study.main.fit.tomography, study.position, study.space.dimension
    dropped = int(np.count_nonzero(position.masses[position.copies == 0]))
    captions = [
        "Isotropy: split the common words" + f", and drop {dropped:,} rare" * (dropped > 0),
        f"Second moments: pairs of words give a slice of dimension {dimension}",
    ]
    masses = cache(lambda: mass_panels(position, [0]))
    left: list[Panel | Later] = [
        Later(lambda: masses()[0]),
        Later(lambda: slice_panel(study, "The slice", range(1, 3 if steps else 2))),
    ]
    right: list[Panel | Later] = [
        Later(lambda: masses()[1]),
        Later(lambda: spectrum_panel(study, [1])),
    ]
    if steps and (ellipsoid := steps.ellipsoid):
        tosses, count = len(steps.projections[0].histogram) - 1, len(steps.projections)
        captions.append("The John ellipsoid: its long axes are the basis")
        captions += [
            f"Direction {index + 1} of {count}: each document becomes {tosses} coin tosses"
            for index in range(len(shown_projections(steps)))
        ]
        captions.append("Assembly: a linear program puts weights on a net")
        total = len(captions) + 1 + study.readable + bool(study.rival)
        assembly = len(captions) - 1
        left.append(Later(lambda: tomography_panel(study, steps, 3, total)))
        right += [
            Later(lambda: ellipsoid_panel(ellipsoid, [2])),
            Later(lambda: projection_panel(study, steps, 3, total)),
            Later(lambda: mismatch_panel(steps, [assembly])),
        ]
    last = len(captions)
    captions.append("Back on the simplex" if steps else "The likeliest mixture, from that slice")
    both = []
    if study.readable:
        # Whole words need the whole width.
        both = [result_panel(study, study.main, [last]), words_panel(study, [last + 1], WIDE)]
        captions.append("What the topics say")
    else:
        left.append(result_panel(study, study.main, [last]))
        right.append(words_panel(study, [last]))
    if rival := study.rival:
        beside = [len(captions)]
        left.append(result_panel(study, study.main, beside))
        right.append(
            Later(
                lambda: result_panel(study, rival.learn()[0], beside, BASELINE),
                slice_panel(study, f"{rival.name}: {PENDING}", beside),
            )
        )
        captions.append("Side by side, on the same axes")
    return Scene(
        {"left": left, "right": right, "left+right": both},
        ["left right"],
        captions=captions,
        seconds=1.8 * len(captions),
        smooth=False,
    )


def fit_scene(study: TopicStudy) -> Scene:
    """The result alone, for a fit without its documents."""
    if study.readable or not study.main.fit.space:
        return Scene({"words": words_panel(study, [0], WIDE)})
    return Scene({"slice": result_panel(study, study.main, [0]), "words": words_panel(study, [0])})


def choice_scene(held_out: dict[int, float], chosen: int, shown: int | None) -> Scene:
    ticks = {k: str(k) for k in held_out}
    panel = Panel(
        "Held-out documents' mean log-probability", Axis("topics, k", ticks=ticks), Axis("nats")
    ).line(list(held_out), list(held_out.values()), mode="lines+markers")
    if shown in held_out and shown != chosen:
        panel.add(Dots(shown, held_out[shown], 14, "diamond", color=MUTED, name="shown above"))
    return Scene({"k": panel.add(Dots(chosen, held_out[chosen], 20, hollow=True, name="chosen"))})
