"""The layered graph: likely edges thick, forced ones with arrowheads, and mistakes marked."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from hedgerow.core.arrays import Ints
from hedgerow.core.networks.edges import LIKELY, Graph
from hedgerow.viz.dags.study import Beliefs, Findings
from hedgerow.viz.marks import Dots, Labels, Mark, Segments
from hedgerow.viz.networks.graphs import edge_marks, name_marks, node_keys
from hedgerow.viz.scene import Axis, Panel
from hedgerow.viz.theme import BASELINE, DRAWN, ERROR, INK, MUTED, TRUTH

Pair = tuple[int, int]

FAINTEST, MOST_EDGES, CROWDED = 0.2, 300, 40
MISTAKES = {"missing": TRUTH, "extra": ERROR, "reversed": BASELINE}
UNIT = Axis(range=(0, 1), hidden=True)


def graph_panel(
    found: Findings,
    beliefs: Beliefs,
    chosen: Pair | None = None,
    forbidden: Sequence[Pair] = (),
    threshold: float = FAINTEST,
) -> Panel:
    def edges(pairs: Any, **style: Any) -> Segments:
        return edge_marks(found.names, found.layers.positions, pairs, **style)

    pairs = _worth_drawing(found, beliefs, threshold)
    thickest = 3.2 if (beliefs.joined[-1] > LIKELY).sum() / 2 <= CROWDED else 1.6
    marks: list[Mark] = [edges([chosen] if chosen else [], color=DRAWN, width=16, opacity=0.45)]
    if found.true_arrows is not None:
        for kind, wrong in beliefs.mistakes(found.true_arrows).items():
            ever = np.argwhere(wrong.any(axis=0))
            # Each kind is always in the legend, so that the graph stays where it is.
            shown = 0.45 * (wrong[:, ever[:, 0], ever[:, 1]] if len(ever) else 1)
            style = {"color": MISTAKES[kind], "width": thickest + 8, "snap": True}
            marks.append(edges(ever, opacity=shown, name=kind, clickable=True, **style))
    if forbidden:
        style = {"color": MUTED, "width": 1.5, "dashed": True}
        marks.append(edges(forbidden, name="forbidden", clickable=True, **style))

    both = np.r_[pairs, pairs[:, ::-1]]
    joined, forced = (each[:, both[:, 0], both[:, 1]] for each in (beliefs.joined, beliefs.forced))
    is_arrow = forced > LIKELY
    is_line = ~np.add(*np.split(is_arrow, 2, axis=1))
    for name, ends, chance, shown, arrow in [
        ("forced arrow", both, joined, is_arrow, True),
        ("direction undecided", pairs, joined[:, : len(pairs)], is_line, False),
    ]:
        marks.append(
            edges(
                ends,
                width=0.4 + thickest * chance,
                opacity=shown * (chance > threshold) * chance**0.8,
                value=chance,
                arrow=arrow,
                dashed=not arrow,
                gap=7,
                name=name if len(pairs) else "",
                clickable=True,
            )
        )
    return named_panel("Each edge is as thick as it is likely", found, *marks)


def _worth_drawing(found: Findings, beliefs: Beliefs, threshold: float) -> Ints:
    """The pairs that are ever in sight, the likeliest last so that they lie on top."""
    ranked = found.ranked
    return ranked[beliefs.joined.max(axis=0)[tuple(ranked.T)] > threshold][:MOST_EDGES][::-1]


def named_panel(title: str, found: Findings, *edges: Mark) -> Panel:
    layers = found.layers
    panel = nodes_panel(title, found, 9, *edges, font=layers.font)
    if layers.apart is not None:
        panel.add(
            Segments(0, layers.apart, 1, layers.apart, 1, color=MUTED, opacity=0.5),
            Labels(1, layers.apart, ["no likely edge"], size=11, anchor="end", color=MUTED),
        )
    return panel


def nodes_panel(title: str, found: Findings, size: float, *edges: Mark, font: float = 9) -> Panel:
    keys, tips = node_keys(found.names), list(map(str, found.names))
    x, y = found.layers.positions.T
    nodes = Dots(x, y, size, color=INK, keys=keys, tips=tips, draggable=True)
    likely = np.argwhere(np.triu(found.arrows.either_way > LIKELY))
    names = name_marks(found.names, found.layers.positions, likely, font, size / 2)
    return Panel(title, UNIT, UNIT).add(*edges, nodes, names)


def drawn_arrows(found: Findings, draws: Sequence[Graph], width: float, gap: float) -> Segments:
    """One DAG in each frame."""
    held = [{(u, v) for v, parents in enumerate(draw) for u in parents} for draw in draws]
    arrows = sorted(set().union(*held))
    shown = np.array([[arrow in each for arrow in arrows] for each in held])
    style: dict[str, Any] = {"color": DRAWN, "width": width, "gap": gap, "opacity": shown}
    return edge_marks(found.names, found.layers.positions, arrows, arrow=True, snap=True, **style)
