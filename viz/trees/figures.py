"""The Trees page's scenes."""

from collections.abc import Hashable, Sequence

import numpy as np

from hedgerow.core.arrays import Floats, Ints
from hedgerow.core.structures.edge_by_edge import EdgeChoice
from hedgerow.core.words import counted, shortened_apart
from hedgerow.viz.marks import Boxes, Dots, Labels, Segments
from hedgerow.viz.networks.figures import curve_panels
from hedgerow.viz.networks.graphs import (
    CROWDED,
    FAINTEST,
    edge_marks,
    graph_panel,
    lettered,
    node_radius,
)
from hedgerow.viz.networks.study import EWA
from hedgerow.viz.scene import Axis, Panel, Scene
from hedgerow.viz.theme import BASELINE, DRAWN, LEARNED, TRUTH
from hedgerow.viz.trees.heat_map import heat_map
from hedgerow.viz.trees.study import CHOW_LIU, TreeStudy

MOST_EDGES = 300
SURE = 0.9
LONGEST_NAME = 48  # letters, in a tick or a caption


def settled(study: TreeStudy) -> list[str]:
    """For each frame, how many edges the weights are sure of."""
    truth, sure = study.problem.truth, np.triu(study.either_way > SURE)
    if truth is None:
        return [
            f"the weights put {counted(count, 'edge')} above {SURE}"
            for count in sure.sum(axis=(1, 2))
        ]
    u, v = np.sort(np.reshape(truth.edges, (-1, 2))).T
    return [
        f"{count} of {len(u)} true edges are above {SURE}" for count in sure[:, u, v].sum(axis=1)
    ]


def trees_scene(study: TreeStudy, threshold: float) -> Scene:
    """The graph hides an edge while its share of the weight is under `threshold`."""
    past, truth, names = study.past, study.problem.truth, study.names
    pairs, true_edges = _strongest(study.either_way), truth.edges if truth else []
    shares = study.either_way[:, pairs[:, 0], pairs[:, 1]]
    every = (np.triu(study.either_way.max(axis=0), 1) > threshold).sum() <= len(pairs)
    title = "Each edge's share of the weight" if every else f"The {len(pairs)} strongest edges"
    thickest = 7 if lettered(names) else 5 if len(names) <= CROWDED else 3
    graph = graph_panel(
        title + f", if {threshold:g} or more" * bool(threshold),
        names,
        study.positions,
        edge_marks(
            names,
            study.positions,
            true_edges,
            color=TRUTH,
            width=thickest + 9,
            opacity=0.33,
            name="true edge" if truth else "",
        ),
        edge_marks(
            names,
            study.positions,
            pairs,
            width=1 + (thickest - 1) * shares,
            opacity=(shares >= threshold) * shares**0.7,
            value=shares,
            name="EWA's weight" if len(pairs) else "",
        ),
        avoid=pairs[shares[-1] > max(threshold, FAINTEST)],
    )
    colors = {EWA: LEARNED, CHOW_LIU: BASELINE}
    return Scene(
        {
            "graph": graph,
            "drawn": _drawn_tree(study),
            "heat": heat_map(names, study.either_way, pairs, true_edges),
            **curve_panels(study, colors),
        },
        layout=["graph drawn regret", "graph heat loss"],
        columns=[1.75, 1, 1.2] if lettered(names) else [1.55, 1.3, 1.07],
        captions=[
            f"Round {at:,}: {text}" for at, text in zip(past.rounds, settled(study), strict=True)
        ],
    )


def _strongest(shares: Floats) -> Ints:
    """The pairs u < v worth drawing, judged by the last frame above all."""
    u, v = np.triu_indices(shares.shape[-1], 1)
    keep = np.argsort(-(shares[-1] + shares.mean(axis=0))[u, v])[:MOST_EDGES][::-1]
    return np.c_[u[keep], v[keep]]


def _drawn_tree(study: TreeStudy) -> Panel:
    """A segment for each edge of the largest draw, whose ends jump from frame to frame."""
    drawn, positions = study.past.drawn, study.positions
    ends = np.full((len(drawn), int(drawn.sum(axis=(1, 2)).max()), 4), np.nan)
    for frame, edges in enumerate(map(np.argwhere, drawn)):
        ends[frame, : len(edges)] = positions[edges].reshape(-1, 4)
    x, y, x2, y2 = np.moveaxis(ends, -1, 0)
    marks = Segments(
        x, y, x2, y2, width=2.5 if lettered(study.names) else 1.5, color=DRAWN, snap=True
    )
    title, last = f"RWM's {study.noun} this round", np.argwhere(drawn[-1])
    return graph_panel(title, study.names, positions, marks, small=True, avoid=last)


def sampler_scene(
    names: Sequence[Hashable], positions: Floats, choices: Sequence[EdgeChoice]
) -> Scene:
    """Two frames for each node: the chances of its parents, then the one drawn."""
    size, gap = len(names), node_radius(names) + 2
    step = np.arange(2 * len(choices))[:, None]
    chances = np.repeat([choice.probabilities for choice in choices], 2, axis=0)
    child = positions[np.repeat([choice.child for choice in choices], 2)][:, :, None]
    chosen = [(choice.parent, choice.child) for choice in choices]
    options = Segments(
        positions[:, 0],
        positions[:, 1],
        child[:, 0],
        child[:, 1],
        width=1 + 6 * chances,
        arrow=True,
        gap=gap,
        opacity=np.where(step % 2, 0, chances**0.5),
        name="possible parent",
    )
    so_far = edge_marks(
        names,
        positions,
        chosen,
        color=DRAWN,
        width=4,
        arrow=True,
        gap=gap,
        opacity=step > 2 * np.arange(len(choices)),
        name="drawn",
    )
    ring = Dots(child[:, 0], child[:, 1], 2 * gap + 8, hollow=True)
    rank = np.arange(size)
    picked = (step % 2 == 1) & (rank == np.repeat([parent for parent, _ in chosen], 2)[:, None])
    ticks = dict(enumerate(shortened_apart(names, LONGEST_NAME)))
    bars = Panel(
        "Who is the parent?",
        Axis("probability", (0, 1.15)),
        Axis(range=(size - 0.5, -0.5), ticks=ticks, grid=False),
    )
    bars.add(
        Boxes(0, rank - 0.4, chances, rank + 0.4),
        Boxes(0, rank - 0.4, chances, rank + 0.4, color=DRAWN, opacity=picked),
        Labels(
            chances,
            rank,
            [[f"{p:.2f}" if p >= 0.005 else "" for p in row] for row in chances],
            size=12,
            dx=4,
            anchor="start",
        ),
    )
    captions = []
    for choice in choices:
        name, parent = ticks[choice.child], ticks[choice.parent]
        before, after = np.exp([choice.log_before, choice.log_after])
        captions += [
            f"{name} needs a parent. Trees with the edges so far hold {before:.3g} of all weight.",
            f"P({parent} → {name}) = det L with the edge / det L so far = "
            f"{after:.3g} / {before:.3g} = {choice.probabilities[choice.parent]:.3g}",
        ]
    graph = graph_panel("The tree so far", names, positions, options, so_far, ring, avoid=chosen)
    return Scene(
        {"graph": graph, "bars": bars},
        columns=[3, 2],
        captions=captions,
        seconds=len(captions),
        smooth=False,
        start=min(4, len(captions) - 1),
    )
