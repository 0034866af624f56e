"""Mixtures drawn in their slice: on its first two axes, or in lanes if it is a line."""

from collections.abc import Container, Sequence
from typing import Any

import numpy as np
from scipy.sparse.csgraph import connected_components

from hedgerow.core import Mixture
from hedgerow.core.arrays import Floats
from hedgerow.core.mixtures.simplex.top_words import topic_names
from hedgerow.viz.marks import Dots, Labels, Segments
from hedgerow.viz.scene import Axis, Panel
from hedgerow.viz.theme import ERROR, LEARNED, MUTED, TRUTH
from hedgerow.viz.topics.study import JudgedFit, TopicStudy

SHOWN_DOCUMENTS = 600
MOST_MOVES = 300
FEW = 20
CROWDED = 0.04  # of the panel
LANES = {"documents": 2.0, "truth": 1.0, "learned": 0.0}


def shown_documents(study: TopicStudy) -> Floats:
    """The coordinates of some of the documents."""
    if not study.has_documents:
        return np.empty((0, study.space.dimension))
    return study.space.project(study.corpus.sample(SHOWN_DOCUMENTS, np.random.default_rng(0)))


def places(study: TopicStudy, coordinates: Floats, lane: str) -> tuple[Floats, Floats]:
    if study.space.dimension > 1:
        return coordinates[:, 0], coordinates[:, 1]
    heights = np.full(len(coordinates), LANES[lane])
    if lane == "documents":
        heights += np.random.default_rng(0).uniform(-0.3, 0.3, len(heights))
    return coordinates.sum(axis=1), heights


def sizes(weights: Floats) -> Floats:
    """Diameters in pixels, for areas in proportion to weight."""
    if len(weights) <= FEW:
        return np.maximum(40 * np.sqrt(weights), 5)
    return np.clip(110 * np.sqrt(weights), 1, 22)


def spike_dots(
    study: TopicStudy, mixture: Mixture, lane: str, scale: float = 1, **style: Any
) -> Dots:
    """Points of the simplex, by their coordinates in the slice."""
    x, y = places(study, study.space.coordinates(mixture.points), lane)
    return Dots(x, y, size=sizes(mixture.weights) * scale, **style)


def slice_panel(study: TopicStudy, title: str, frames: Container[int]) -> Panel:
    """The documents' own projections and the truth, on axes that every step shares."""
    truth, twin, plane = study.problem.truth, study.twin, study.space.dimension > 1
    x, y = places(study, shown_documents(study), "documents")
    known = [each for each in (truth, twin, study.main.fit) if each]
    cores = np.vstack([study.space.coordinates(each.points[each.weights > 1e-4]) for each in known])
    across, up = map(_range, (x, y), places(study, cores, "truth"))
    lanes = {at: name for name, at in LANES.items() if truth or name != "truth"}
    height = Axis(range=up, hidden=True) if plane else Axis(range=(-0.5, 2.5), ticks=lanes)
    panel = Panel(title, Axis(range=across, hidden=True), height, plane, frames)
    seen = (x == x.clip(*across)) & ((y == y.clip(*up)) | (not plane))
    panel.add(
        Dots(
            x[seen],
            y[seen],
            4,
            color=MUTED,
            opacity=0.45,
            name="documents" * (plane and len(x) > 0),
        )
    )
    if twin:
        panel.add(spike_dots(study, twin, "truth", color=TRUTH, hollow=True, name="its twin"))
    if truth:
        # A topic shows as a halo round what is learned, and a shape as a thin line through it.
        scale = 0.5 if study.dimension else 1.45 if plane else 1
        opacity = 0.9 if study.dimension else 0.6
        panel.add(
            spike_dots(study, truth, "truth", scale, color=TRUTH, opacity=opacity, name="truth")
        )
    return panel


def lines_across(panel: Panel, feet: Floats, normals: Floats, **style: Any) -> Segments:
    """Whole lines through `feet`, cut to the panel: marks are not clipped."""
    along = normals[..., ::-1] * [1, -1] + 1e-12
    bounds = np.array([panel.x.range, panel.y.range]).T[:, None]
    entries, exits = np.sort((bounds - feet) / along, axis=0)
    first, last = entries.max(axis=1, keepdims=True), exits.min(axis=1, keepdims=True)
    start, end = (np.where(first < last, feet + at * along, np.nan).T for at in (first, last))
    return Segments(start[0], start[1], end[0], end[1], **style)


def _range(cloud: Floats, core: Floats) -> tuple[float, float]:
    """Most of the documents, and all the topics with room for their dots."""
    low, high = np.quantile(cloud if len(cloud) else core, [0.03, 0.97])
    low, high = core.min(initial=low), core.max(initial=high)
    margin = 0.12 * (high - low) + 1e-3
    return low - margin, high + margin


def result_panel(
    study: TopicStudy, run: JudgedFit, frames: Sequence[int], color: str = LEARNED
) -> Panel:
    """A fit over the truth, with the transport plan between them."""
    fit, k = run.fit, len(run.fit.weights)
    title = f"{run.name}: {run.score} from the truth" if run.transport else run.name
    if study.space.dimension > 2:
        title += f", on 2 of {study.space.dimension} axes"
    panel = slice_panel(study, title, frames)
    named = run is study.main and not study.dimension
    dots = spike_dots(
        study,
        fit,
        "learned",
        color=color,
        opacity=0.9 if k <= FEW else 0.7,
        name="learned",
        keys=[f"topic {index}" for index in range(k)] * named,
        tips=[f"topic {name}, weight" for name in topic_names(k)] * named,
        value=fit.weights if named else None,
    )
    panel.add(dots)
    if run.transport:
        plan, truth = run.transport.plan, run.transport.source
        moves = np.argsort(-plan.data)[:MOST_MOVES]
        x, y = places(study, study.space.coordinates(truth.points[plan.row[moves]]), "truth")
        x2, y2 = (np.asarray(axis)[plan.col[moves]] for axis in (dots.x, dots.y))
        width, strength = 0.8 + 12 * plan.data[moves], 0.75 if len(moves) < 100 else 0.4
        panel.add(
            Segments(x, y, x2, y2, width, color=ERROR, opacity=strength, name="transport plan")
        )
    if named:
        labels = _topic_labels(panel, np.asarray(dots.x), np.asarray(dots.y))
        clear = (sizes(fit.weights) * 0.73 + 9) * (1 if study.space.dimension > 1 else -1)
        panel.add(Labels(dots.x, dots.y, labels, dy=clear, size=15))
    return panel


def _topic_labels(panel: Panel, x: Floats, y: Floats) -> list[str]:
    """Topics too close for a label each share the first one's label."""
    width, height = (np.ptp(axis.range or 1) for axis in (panel.x, panel.y))
    close = np.hypot((x - x[:, None]) / width, (y - y[:, None]) / height) < CROWDED
    groups = connected_components(close)[1]
    labels, names = [""] * len(x), topic_names(len(x))
    for group in np.unique(groups):
        members = np.flatnonzero(groups == group)
        labels[members[0]] = ", ".join(names[member] for member in members)
    return labels
