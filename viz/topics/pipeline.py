"""A panel for each step that leads to the learned mixture."""

from collections.abc import Sequence

import numpy as np

from hedgerow.core import Mixture, transport_distance
from hedgerow.core.arrays import Floats
from hedgerow.core.experiments.learners.topics import MOST_TOPICS
from hedgerow.core.mixtures.simplex.ellipsoid import Ellipsoid
from hedgerow.core.mixtures.simplex.isotropy import Isotropy
from hedgerow.core.mixtures.simplex.projections import Projection
from hedgerow.core.mixtures.simplex.tomography import Tomography
from hedgerow.viz.marks import Boxes, Curves, Dots, Segments
from hedgerow.viz.scene import Axis, Panel
from hedgerow.viz.theme import BASELINE, DRAWN, LEARNED, MUTED, TRUTH, faded
from hedgerow.viz.topics.slices import lines_across, places, shown_documents, slice_panel
from hedgerow.viz.topics.study import TopicStudy

SHOWN_DIRECTIONS = 8
SHOWN_FACETS = 40
BARS = 30


def mass_panels(position: Isotropy, frames: Sequence[int]) -> tuple[Panel, Panel]:
    """Words' masses relative to their mean, on one scale, before and after the split."""
    kept = position.copies > 0
    before = np.sort(position.masses[position.masses > 0])[::-1]
    after = position.masses[kept] / position.copies[kept]
    order = np.argsort(-after)
    sides = [
        (f"Before: {len(before):,} words", before, np.ones(len(before)), BASELINE),
        (
            f"After: {position.copies.sum():,.0f} words",
            after[order],
            position.copies[kept][order],
            LEARNED,
        ),
    ]
    scale = (min(0.1, before[-1] * len(before) * 0.8), max(4.0, before[0] * len(before) * 1.3))
    panels = []
    for title, masses, widths, color in sides:
        edges = np.linspace(0, 1, 501)
        heights = masses[
            np.minimum(widths.cumsum().searchsorted(edges * widths.sum(), "right"), len(masses) - 1)
        ]
        panel = Panel(
            title,
            Axis("words, heaviest first", (0, 1), format=".0%", grid=False),
            Axis("mass / average mass", scale, log=True),
            frames=frames,
        )
        line = {"color": color, "width": 2.5, "shape": "hv"}
        panels.append(
            panel.line(
                edges,
                heights * widths.sum(),
                line=line,
                fill="tozeroy",
                fillcolor=faded(color, 0.25),
            )
        )
    return panels[0], panels[1]


def spectrum_panel(study: TopicStudy, frames: Sequence[int]) -> Panel:
    variances, noise, used = study.spectrum.variances, study.spectrum.noise, study.space.dimension
    axes = np.arange(1, len(variances) + 1)
    ticks = {int(axis): str(axis) for axis in axes}
    top = 1.08 * variances.max(initial=noise)
    panel = Panel(
        "The spectrum",
        Axis("eigenvector", ticks=ticks, grid=False),
        Axis("variance", (0, top)),
        frames=frames,
    )
    for part, color, name in (slice(used), LEARNED, "kept"), (slice(used, None), MUTED, "left out"):
        if len(at := axes[part]):
            panel.add(Boxes(at - 0.4, 0, at + 0.4, variances[part], color=color, name=name))
    end = len(axes) + 0.5
    return panel.add(
        Segments(0.5, noise, end, noise, color=DRAWN, dashed=True, name="sampling noise")
    )


def ellipsoid_panel(ellipsoid: Ellipsoid, frames: Sequence[int]) -> Panel:
    """The polytope and its ellipsoid, cut by the plane of the slice's first two axes."""
    dimension = len(ellipsoid.radii)
    if dimension == 1:
        reach = ellipsoid.radii[0]
        panel = Panel(
            "On a line, the polytope is its own ellipsoid",
            Axis("position", (-2 * reach, 2 * reach)),
            Axis(range=(-1, 1), hidden=True),
            frames=frames,
        )
        slopes = np.sort(np.abs(ellipsoid.facets[:, 0]))[-SHOWN_FACETS:]
        walls = 1 / slopes[slopes > 0.5 / reach]
        walls = np.append(walls, -walls)
        return panel.add(
            Segments(walls, -0.6, walls, 0.6, 1, color=MUTED, name="a word's limit"),
            Segments(-reach, 0, reach, 0, 8, color=DRAWN, name="John ellipsoid"),
        )
    angles = np.linspace(0, 2 * np.pi, 361)
    rays, facets = np.array([np.cos(angles), np.sin(angles)]), ellipsoid.facets[:, :2]
    polytope = rays / np.array([np.abs(facets @ ray).max() for ray in rays.T])
    ellipse = rays / np.linalg.norm(
        ellipsoid.directions[:, :2] @ rays / ellipsoid.radii[:, None], axis=0
    )
    outer = np.sqrt(dimension) * ellipse
    across, up = (Axis(range=(-edge, edge), hidden=True) for edge in 1.1 * outer.max(axis=1))
    norms = (facets**2).sum(axis=1)
    nearest = np.argsort(-norms)[: min(SHOWN_FACETS, np.count_nonzero(norms))]
    feet = facets[nearest] / norms[nearest, None]
    feet = np.vstack([feet, -feet])
    tips = (
        (ellipsoid.directions * ellipsoid.radii[:, None]).T if dimension == 2 else np.zeros((2, 0))
    )
    title = "The slice cut by the cube" + ", in section" * (dimension > 2)
    panel = Panel(title, across, up, True, frames)
    return panel.add(
        lines_across(panel, feet, feet, width=1, color=MUTED, opacity=0.3),
        Curves(polytope[0], polytope[1], filled=True, color=MUTED, opacity=0.35, name="polytope"),
        Curves(ellipse[0], ellipse[1], 3, color=DRAWN, name="John ellipsoid"),
        Curves(outer[0], outer[1], 1.5, dashed=True, color=DRAWN, name=f"× √{dimension}"),
        Segments(
            0, 0, tips[0], tips[1], 3, arrow=True, color=LEARNED, name="basis" * (dimension == 2)
        ),
    )


def shown_projections(steps: Tomography) -> Sequence[Projection]:
    return steps.projections[:SHOWN_DIRECTIONS]


def tomography_panel(study: TopicStudy, steps: Tomography, first: int, total: int) -> Panel:
    """The slice from frame `first` on: a direction a frame, then the assembled weights."""
    shown, dimension = shown_projections(steps), study.space.dimension
    panel = slice_panel(study, "The slice", range(first, first + len(shown) + 1))
    now = np.arange(total)[:, None] - first
    if dimension > 1:
        reach = 0.9 * np.abs(np.array([panel.x.range, panel.y.range])).min()
        x, y = reach * np.array([each.direction[:2] for each in shown]).T
        current = (now == np.arange(len(shown))).astype(float)
        panel.add(
            Segments(-x, -y, x, y, 3, arrow=True, color=DRAWN, opacity=current, name="direction")
        )
    if dimension == 2 and not study.dimension:
        # A spike of a projection says that a topic lies somewhere on this line.
        for index, each in enumerate(shown):
            feet = np.outer(each.positions.points, each.direction)
            opacity = np.select([now == index, now > index], [0.9, 0.25], 0)
            width = 0.5 + 4 * each.positions.weights
            panel.add(lines_across(panel, feet, each.direction, width=width, opacity=opacity))
    x, y = places(study, steps.assembled.points, "learned")
    size = np.maximum(30 * np.sqrt(steps.assembled.weights), 3)
    return panel.add(Dots(x, y, size, "square", opacity=0.9 * (now == len(shown))))


def projection_panel(study: TopicStudy, steps: Tomography, first: int, total: int) -> Panel:
    """Along each direction: the documents' spread, the truth's shadow and the learned one."""
    shown, truth, space = shown_projections(steps), study.problem.truth, study.space
    which = np.clip(np.arange(total) - first, 0, len(shown) - 1)
    own = np.array([each.direction for each in shown]) @ shown_documents(study).T
    spikes = np.concatenate([each.positions.points[each.coins.weights > 0.01] for each in shown])
    reach = 1.15 * np.abs(spikes).max(initial=np.quantile(np.abs(own), 0.97)) + 1e-9
    edges = np.linspace(-reach, reach, BARS + 1)
    bars = np.array([np.histogram(row, edges)[0] / len(row) for row in own])
    series = [(LEARNED, "learned", 3, [each.positions for each in shown])]
    if truth:
        inside = space.coordinates(truth.points)
        series.insert(
            0,
            (
                TRUTH,
                "truth",
                11,
                [Mixture(inside @ each.direction, truth.weights) for each in shown],
            ),
        )
    panel = Panel(
        "The projection",
        Axis("position along the direction", (-reach, reach), grid=False),
        Axis("weight"),
        frames=range(first, first + len(shown)),
    ).add(Boxes(edges[:-1], 0, edges[1:], bars[which], color=MUTED, opacity=0.4, name="documents"))
    for color, name, width, lines in series:
        x, heights = np.stack([_stems(line, edges) for line in lines], axis=1)[:, which]
        panel.add(
            Segments(
                x,
                0,
                x,
                heights,
                width,
                color=color,
                opacity=0.55 if color == TRUTH else 1,
                name=name,
            )
        )
    return panel.add(Dots(x, heights, 10))


def _stems(line: Mixture, edges: Floats) -> Floats:
    """Positions and weights, padded with NaN; many points are gathered into the bars."""
    x, weights = line.points, line.weights
    if len(x) > MOST_TOPICS:
        x, weights = (edges[1:] + edges[:-1]) / 2, np.histogram(x, edges, weights=weights)[0]
    x = np.where(np.abs(x) <= edges[-1], x, np.nan)
    return np.pad([x, weights], [(0, 0), (0, BARS - len(x))], constant_values=np.nan)


def mismatch_panel(steps: Tomography, frames: Sequence[int]) -> Panel:
    """What the linear program minimises: the tallest of these."""
    net = steps.assembled
    gaps = [
        transport_distance(Mixture(net.points @ each.direction, net.weights), each.positions)
        for each in steps.projections
    ]
    at = np.arange(1, len(gaps) + 1)
    ticks = {int(index): str(index) for index in at[:: 1 + len(at) // 10]}
    return Panel(
        "The mismatch with each learned projection",
        Axis("direction", (0, len(at) + 1), ticks=ticks, grid=False),
        Axis("Wasserstein distance"),
        frames=frames,
    ).add(Boxes(at - 0.4, 0, at + 0.4, gaps))
