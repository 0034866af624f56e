"""The clique tree, and the sampler's walk down it."""

from collections.abc import Hashable, Sequence

import numpy as np

from hedgerow.core.arrays import Floats
from hedgerow.core.structures.clique_by_clique import CliqueChoice
from hedgerow.core.words import shortened_apart, trimmed
from hedgerow.viz.chordal.arrows import drawn_arrows, two_way_arrows
from hedgerow.viz.chordal.study import ChordalStudy
from hedgerow.viz.marks import Boxes, Dots, Labels, Names, Segments
from hedgerow.viz.networks.graphs import graph_panel, lettered, node_radius
from hedgerow.viz.networks.layout import node_positions
from hedgerow.viz.scene import Axis, Panel, Scene
from hedgerow.viz.theme import DRAWN, MUTED, PAPER

MOST_SPELLED, MOST_LETTERED = 6, 14
MOST_BARS = 6
NAME_LETTERS = 28
NAME_ROOM = 0.42  # of the distance between the outermost cliques


def clique_panel(title: str, study: ChordalStudy, current: Sequence[int] = ()) -> Panel:
    """A disc for each clique, with its members if they fit. `current` marks one in each frame."""
    names, tree = study.names, study.cliques
    links = [(below, above) for below, above in enumerate(tree.parents) if above is not None]
    x, y = _places(study, links).T
    letters, labels = lettered(names), trimmed(names, NAME_LETTERS)
    named = len(tree.cliques) <= (MOST_LETTERED if letters else MOST_SPELLED)
    sizes = np.array([len(clique) for clique in tree.cliques])
    discs = (11 * sizes + 10 if letters else 13 * sizes + 18) if named else 3 + 2 * sizes
    u, v = np.array(links, dtype=int).reshape(-1, 2).T
    tips = [", ".join(str(names[node]) for node in sorted(clique)) for clique in tree.cliques]
    across, up = (
        Axis(range=(-room, 1 + room), hidden=True)
        for room in ((0.16, 0.2) if named else (0.05, 0.06))
    )
    panel = Panel(title, across, up)
    panel.add(
        Segments(x[u], y[u], x[v], y[v], color=MUTED, width=2 if named else 1),
        Dots(x, y, discs, color=PAPER),
        Dots(x, y, discs, color=MUTED, opacity=0.3 if named else 0.9, tips=tips),
    )
    if len(current):
        lit = np.equal.outer(current, range(len(x)))
        panel.add(Dots(x, y, discs + 4, color=DRAWN, opacity=0.6 * lit))
    if named:
        homes = np.arange(len(x)).repeat(sizes)
        members = [node for clique in tree.cliques for node in sorted(clique)]
        places = np.concatenate([np.arange(size) - (size - 1) / 2 for size in sizes])
        panel.add(
            Labels(
                x[homes],
                y[homes],
                [labels[node] for node in members],
                size=13 if letters else 11,
                dx=11 * places * letters,
                dy=-12 * places * (not letters),
                room=NAME_ROOM,
                keys=[f"node {node}" for node in members],
            )
        )
    elif not letters:
        short = shortened_apart(names, NAME_LETTERS)
        listed = [", ".join(short[node] for node in sorted(clique)) for clique in tree.cliques]
        keys = [f"clique {number}" for number in range(len(tips))]
        panel.add(Names(x, y, listed, 10, discs.max() / 2, links, keys=keys))
    return panel


def _places(study: ChordalStudy, links: list[tuple[int, int]]) -> Floats:
    """Each clique in the middle of its members, as in the skeleton, unless they would overlap."""
    points = np.array([study.positions[list(each)].mean(axis=0) for each in study.cliques.cliques])
    spans = np.ptp(points, axis=0)
    points = np.where(spans > 0.05, (points - points.min(axis=0)) / np.maximum(spans, 0.05), 0.5)
    crowded = (np.linalg.norm(points[:, None] - points, axis=2) < 0.24).sum() > len(points)
    return (
        node_positions(len(points), links) if crowded and len(points) <= MOST_LETTERED else points
    )


def sampler_scene(study: ChordalStudy, choices: Sequence[CliqueChoice], edges: Floats) -> Scene:
    """Two frames for each clique: the chances of its orders, then the one drawn.

    `edges` has the arrows' probabilities before the first choice and after each.
    """
    names, frames = study.names, np.arange(2 * len(choices))
    cliques = [set(choice.orders[0]) for choice in choices]
    turns = [next(k for k, c in enumerate(cliques) if c >= set(arrow)) for arrow in study.arrows]
    fixed = frames[:, None] > 2 * np.array(turns)
    forward = edges[(frames + 1) // 2][:, study.arrows[:, 0], study.arrows[:, 1]]
    members = np.array([[node in clique for node in range(len(names))] for clique in cliques])
    radius, (x, y) = node_radius(names), study.positions.T
    graph = graph_panel(
        "The arrows so far, and the chances of the rest",
        names,
        study.positions,
        Dots(x, y, 2 * radius + 16, color=DRAWN, opacity=0.45 * members[frames // 2]),
        two_way_arrows(names, study.positions, study.arrows, forward, shown=~fixed),
        drawn_arrows(names, study.positions, study.arrows, forward > 0.5, radius, 4, fixed),
        avoid=study.arrows,
    )
    current = [list(map(set, study.cliques.cliques)).index(clique) for clique in cliques]
    tree = clique_panel("Down the clique tree", study, np.repeat(current, 2).tolist())
    captions, total = [], 1.0
    for choice in choices:
        clique = ", ".join(str(names[node]) for node in sorted(choice.orders[0]))
        chance = choice.probabilities[choice.chosen]
        total *= chance
        captions += [
            f"Clique {clique}: each order is weighed by all the DAGs that complete it.",
            f"Drawn with probability {chance:.3g}. The arrows so far: {total:.3g} of all weight.",
        ]
    return Scene(
        {"graph": graph, "tree": tree, "bars": _orders_panel(names, choices)},
        columns=[1.4, 1, 1],
        captions=captions,
        seconds=1.5 * len(captions),
        smooth=False,
        start=0,
    )


def _orders_panel(names: Sequence[Hashable], choices: Sequence[CliqueChoice]) -> Panel:
    """The likeliest orders of each clique, always with the one drawn."""
    chances = np.full((2 * len(choices), MOST_BARS), np.nan)
    picked, texts = np.zeros_like(chances), []
    for step, choice in enumerate(choices):
        shown = list(range(min(len(choice.orders), MOST_BARS)))
        shown[-1] = max(shown[-1], choice.chosen)
        chances[2 * step : 2 * step + 2, : len(shown)] = choice.probabilities[shown]
        picked[2 * step + 1, shown.index(choice.chosen)] = 1
        labels = [
            " → ".join(str(names[node]) for node in choice.orders[index])
            + f":  {choice.probabilities[index]:.2f}"
            for index in shown
        ]
        texts += [labels + [""] * (MOST_BARS - len(shown))] * 2
    rank = np.arange(MOST_BARS)
    down = Axis(range=(MOST_BARS - 0.5, -0.5), hidden=True)
    return Panel("The clique's possible orders", Axis("probability", (0, 1.02)), down).add(
        Boxes(0, rank, chances, rank + 0.38),
        Boxes(0, rank, chances, rank + 0.38, color=DRAWN, opacity=picked),
        Labels(0, rank - 0.2, texts, dx=2, anchor="start", room=1),
    )
