"""The Topics page's scenes."""

from functools import cache, partial

import numpy as np

from hedgerow.viz.marks import Dots
from hedgerow.viz.scene import Axis, Later, Panel, Scene
from hedgerow.viz.theme import BASELINE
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
from hedgerow.viz.topics.words import letters_panel


def pipeline_scene(study: TopicStudy) -> Scene:
    """A frame for each step, ending on the result, beside its rival if it has one."""
    steps, position, dimension = study.main.fit.tomography, study.position, study.space.dimension
    dropped = int(np.count_nonzero(position.masses[position.copies == 0]))
    captions = [
        "Isotropy: split the common letters" + f", and drop {dropped:,} rare" * (dropped > 0),
        f"Second moments: pairs of letters give a slice of dimension {dimension}",
    ]
    masses = cache(partial(mass_panels, position, [0]))
    left: list[Panel | Later] = [
        Later(lambda: masses()[0]),
        Later(partial(slice_panel, study, "The slice", range(1, 3 if steps else 2))),
    ]
    right: list[Panel | Later] = [
        Later(lambda: masses()[1]),
        Later(partial(spectrum_panel, study, [1])),
    ]
    if steps and steps.ellipsoid:
        tosses, count = len(steps.projections[0].histogram) - 1, len(steps.projections)
        captions.append("The John ellipsoid: its long axes are the basis")
        captions += [
            f"Direction {index + 1} of {count}: each document becomes {tosses} coin tosses"
            for index in range(len(shown_projections(steps)))
        ]
        captions.append("Assembly: a linear program puts weights on a net")
        total = len(captions) + 1 + bool(study.rival)
        left.append(Later(partial(tomography_panel, study, steps, 3, total)))
        right += [
            Later(partial(ellipsoid_panel, steps.ellipsoid, [2])),
            Later(partial(projection_panel, study, steps, 3, total)),
            Later(partial(mismatch_panel, steps, [len(captions) - 1])),
        ]
    last = len(captions)
    captions.append("Back on the simplex" if steps else "The likeliest mixture, from that slice")
    left.append(result_panel(study, study.main, [last, last + 1]))
    right.append(letters_panel(study, [last]))
    if study.rival:
        captions.append("Side by side, on the same axes")
        right.append(result_panel(study, study.rival, [last + 1], BASELINE))
    return Scene(
        {"left": left, "right": right}, captions=captions, seconds=1.8 * len(captions), smooth=False
    )


def fit_scene(study: TopicStudy) -> Scene:
    """The result alone, for a fit without its documents."""
    in_slice = {"slice": result_panel(study, study.main, [0])} if study.main.fit.space else {}
    return Scene({**in_slice, "words": letters_panel(study, [0])})


def choice_scene(held_out: dict[int, float], chosen: int) -> Scene:
    ticks = {k: str(k) for k in held_out}
    panel = Panel(
        "Held-out documents' mean log-probability", Axis("topics, k", ticks=ticks), Axis("nats")
    ).line(list(held_out), list(held_out.values()), mode="lines+markers")
    return Scene({"k": panel.add(Dots(chosen, held_out[chosen], 20, hollow=True, name="chosen"))})
