"""The layered graph: likely edges thick, forced ones with arrowheads, and mistakes marked."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from hedgerow.core import BayesNet
from hedgerow.core.arrays import Ints
from hedgerow.core.networks.edges import LIKELY
from hedgerow.viz.dags.layout import LINE
from hedgerow.viz.dags.study import Beliefs, Findings
from hedgerow.viz.marks import Dots, Labels, Mark, Segments
from hedgerow.viz.networks.graphs import edge_marks
from hedgerow.viz.scene import Axis, Panel
from hedgerow.viz.theme import BASELINE, DRAWN, ERROR, INK, MUTED, TRUTH

Pair = tuple[int, int]

FAINTEST, MOST_EDGES, CROWDED = 0.2, 300, 40
MISTAKES = {"missing": TRUTH, "extra": ERROR, "reversed": BASELINE}
HANG = 0.5  # lines by which a name starts below its node, as arrows come in from above
UNIT = Axis(range=(0, 1), hidden=True)


def graph_panel(
    found: Findings, beliefs: Beliefs, chosen: Pair | None = None, forbidden: Sequence[Pair] = ()
) -> Panel:
    def edges(pairs: Any, **style: Any) -> Segments:
        return edge_marks(found.names, found.layers.positions, pairs, **style)

    pairs = _worth_drawing(found, beliefs)
    thickest = 3.2 if (beliefs.joined[-1] > LIKELY).sum() / 2 <= CROWDED else 1.6
    marks: list[Mark] = [edges([chosen] if chosen else [], color=DRAWN, width=16, opacity=0.45)]
    if found.true_arrows is not None:
        for kind, wrong in beliefs.mistakes(found.true_arrows).items():
            ever = np.argwhere(wrong.any(axis=0))
            shown = 0.45 * wrong[:, ever[:, 0], ever[:, 1]]
            style = {"color": MISTAKES[kind], "width": thickest + 8, "snap": True}
            if len(ever):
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
                opacity=shown * (chance > FAINTEST) * chance**0.8,
                value=chance,
                arrow=arrow,
                dashed=not arrow,
                gap=7,
                name=name if len(pairs) else "",
                clickable=True,
            )
        )
    return named_panel("Each edge is as thick as it is likely", found, *marks)


def _worth_drawing(found: Findings, beliefs: Beliefs) -> Ints:
    """The pairs that are ever in sight, the likeliest last so that they lie on top."""
    ranked = found.ranked
    return ranked[beliefs.joined.max(axis=0)[tuple(ranked.T)] > FAINTEST][:MOST_EDGES][::-1]


def named_panel(title: str, found: Findings, *edges: Mark) -> Panel:
    layers = found.layers
    panel = bare_panel(title, found, 9, *edges)
    node = np.repeat(np.arange(len(layers.lines)), list(map(len, layers.lines)))
    lines = [-HANG - at for each in layers.lines for at in range(len(each))]
    panel.add(
        Labels(
            layers.positions[node, 0],
            layers.positions[node, 1],
            [line for each in layers.lines for line in each],
            size=layers.font,
            dx=7,
            dy=LINE * layers.font * np.array(lines),
            anchor="start",
            keys=[f"node {each}" for each in node],
            tips=[str(found.names[each]) for each in node],
        )
    )
    if layers.apart is not None:
        panel.add(
            Segments(0, layers.apart, 1, layers.apart, 1, color=MUTED, opacity=0.5),
            Labels(1, layers.apart, ["no likely edge"], size=11, anchor="end", color=MUTED),
        )
    return panel


def bare_panel(title: str, found: Findings, size: float, *edges: Mark) -> Panel:
    keys, tips = [f"node {node}" for node in range(len(found.names))], list(map(str, found.names))
    x, y = found.layers.positions.T
    nodes = Dots(x, y, size, color=INK, keys=keys, tips=tips, draggable=True)
    return Panel(title, UNIT, UNIT).add(*edges, nodes)


def drawn_arrows(found: Findings, draws: Sequence[BayesNet], width: float, gap: float) -> Segments:
    """One DAG in each frame."""
    held = [set(draw.edges) for draw in draws]
    arrows = sorted(set().union(*held))
    shown = np.array([[arrow in each for arrow in arrows] for each in held])
    style: dict[str, Any] = {"color": DRAWN, "width": width, "gap": gap, "opacity": shown}
    return edge_marks(found.names, found.layers.positions, arrows, arrow=True, snap=True, **style)
