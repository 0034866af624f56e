"""The Chordal page's main scene, and the picture of a skeleton that can't be used."""

from collections.abc import Hashable, Mapping, Sequence
from itertools import combinations

import networkx as nx
import numpy as np

from hedgerow.core.arrays import Floats
from hedgerow.core.structures.chordal import Edge
from hedgerow.viz.chordal.arrows import drawn_arrows, forced_arrows
from hedgerow.viz.chordal.cliques import clique_panel
from hedgerow.viz.chordal.study import DAGS, TREES, ChordalStudy
from hedgerow.viz.marks import Curves
from hedgerow.viz.networks.figures import curve_panels, rounds_axis
from hedgerow.viz.networks.graphs import (
    edge_key,
    edge_marks,
    graph_panel,
    lettered,
    node_radius,
)
from hedgerow.viz.networks.study import EWA
from hedgerow.viz.numerals import large_count
from hedgerow.viz.scene import Axis, Later, Panel, Scene
from hedgerow.viz.theme import BASELINE, ERROR, EXTRA, LEARNED, MUTED, TRUTH

SURE = 0.95
FEW_VARIABLES, FEW_EDGES, MOST_EDGES = 10, 30, 150
CHORD = {"color": EXTRA, "width": 18, "opacity": 0.3}
COLORS = {EWA: LEARNED, TREES: BASELINE, DAGS: EXTRA}


def orientations(study: ChordalStudy) -> str:
    count = study.run.experts.space.count()
    return large_count(count, "orientation")


def settled(study: ChordalStudy) -> list[str]:
    """For each frame, how many arrows are surely forced by their equivalence class."""
    sure, edges = study.forced > SURE, len(study.arrows)
    said = [
        f"{count} of {edges} arrows are forced, above {SURE}" for count in sure.sum(axis=(1, 2))
    ]
    if study.decidable is not None:
        real = np.array(study.decidable, dtype=bool)
        wrong = sure[:, 1].sum(axis=1) + sure[:, 0, ~real].sum(axis=1)
        said = [
            text + f" ({count} wrongly)" * bool(count) + f"; the truth forces {real.sum()}"
            for text, count in zip(said, wrong, strict=True)
        ]
    if getattr(study.run.experts.tables, "balanced", False):
        return said
    leaning = (np.abs(study.forward - 0.5) > SURE - 0.5) & (study.forced.sum(axis=1) < 0.5)
    return [
        text + f", yet the prior makes {count} more look certain" * bool(count)
        for text, count in zip(said, leaning.sum(axis=1), strict=True)
    ]


def chordal_scene(study: ChordalStudy) -> Scene:
    past, truth, names = study.past, study.problem.truth, study.names
    # The most decided edges, if there are too many to move.
    kept = np.sort(np.argsort(-study.forced[-1].max(axis=0), kind="stable")[:MOST_EDGES])
    arrows, positions = study.arrows[kept], study.positions
    title = f"The skeleton: {orientations(study)}"
    graph = graph_panel(
        title if len(kept) == len(study.arrows) else f"{title}; the {len(kept)} surest arrows",
        names,
        positions,
        edge_marks(names, positions, np.delete(study.arrows, kept, axis=0), color=MUTED, width=0.7),
        edge_marks(
            names, positions, study.chords, name="added chord" * bool(study.chords), **CHORD
        ),
        *forced_arrows(names, positions, arrows, study.forced[..., kept]),
        avoid=study.arrows,
        pairable=True,
    )
    drawn = past.drawn[:, arrows[:, 0], arrows[:, 1]]
    radius = node_radius(names, small=True)
    marks = [
        drawn_arrows(
            names, positions, arrows, drawn, radius, 2.5 if len(kept) <= FEW_EDGES else 1.2
        )
    ]
    if truth and len(truth.edges) <= FEW_EDGES:
        true = edge_marks(
            names,
            positions,
            truth.edges,
            color=TRUTH,
            arrow=True,
            gap=radius + 2,
            shift=7,
            name="the truth",
        )
        marks.insert(0, true)
    panels: dict[str, Panel | Later] = {
        "graph": graph,
        "cliques": clique_panel("Its clique tree", study),
        "drawn": graph_panel(
            "RWM's DAG this round", names, positions, *marks, small=True, avoid=arrows
        ),
        **curve_panels(study, COLORS),
    }
    # A large skeleton needs the room, and its arrows' curves would be a tangle.
    if few := len(names) <= FEW_VARIABLES:
        panels["arrows"] = _arrows_panel(study)
    layout = ["graph cliques drawn", f"{'arrows' if few else 'graph'} regret loss"]
    columns = [1.3 if few else 1.6, 1.1, 1.1]
    if not (few or lettered(names)):
        columns = [1.6, 1.1, 1.25]
    return Scene(
        panels,
        layout=layout,
        columns=columns,
        rows=[1.1, 1],
        captions=[
            f"Round {at:,}: {text}" for at, text in zip(past.rounds, settled(study), strict=True)
        ],
    )


def _arrows_panel(study: ChordalStudy) -> Panel:
    names, rounds, decidable = study.names, study.past.rounds, study.decidable
    way = "as in the truth" if decidable is not None else "as it ends up"
    panel = Panel(f"P(each arrow points {way})", rounds_axis(rounds[-1]), Axis(range=(-0.03, 1.05)))
    every = list(range(len(study.arrows)))
    groups = [("", LEARNED, every)]
    if decidable is not None:
        groups = [
            ("reversible", MUTED, [edge for edge in every if not decidable[edge]]),
            ("forced by a collider", LEARNED, [edge for edge in every if decidable[edge]]),
        ]
    for name, color, edges in groups:
        if edges:
            pairs = study.arrows[edges]
            panel.add(
                Curves(
                    rounds[1:],
                    study.forward[1:, edges].T,
                    width=2.2,
                    color=color,
                    name=name,
                    keys=[edge_key(u, v) for u, v in pairs],
                    tips=[f"{names[u]} → {names[v]}" for u, v in pairs],
                )
            )
    return panel.cursor(rounds)


def repair_scene(
    graph: nx.Graph,
    places: Mapping[Hashable, Floats],
    fault: Sequence[Hashable],
    chords: Sequence[Edge],
) -> Scene:
    """`fault` is a chordless cycle if there are `chords`, and otherwise too large a clique."""
    names, positions = list(places), np.array([*places.values()])
    number = {name: index for index, name in enumerate(names)}
    edges, added = ([(number[u], number[v]) for u, v in each] for each in (graph.edges, chords))
    wrong = [(number[u], number[v]) for u, v in combinations(fault, 2) if graph.has_edge(u, v)]
    what = "a cycle with no chord" if chords else "too large a clique"
    marks = [
        edge_marks(names, positions, edges, color=MUTED),
        edge_marks(names, positions, wrong, color=ERROR, width=5, name=what),
        edge_marks(names, positions, added, dashed=True, name="chords to add" if added else ""),
    ]
    panel = graph_panel("The skeleton", names, positions, *marks, avoid=edges, pairable=True)
    return Scene({"graph": panel})
