"""Each group's forest in its card; and where the columns are pixels, its mean image."""

from typing import Literal

import numpy as np

from hedgerow.core.arrays import Floats, places_within, starts_of
from hedgerow.core.networks.groups.chain import pooled
from hedgerow.core.networks.groups.traits import group_marginals
from hedgerow.core.structures.prim import prim
from hedgerow.core.words import trimmed
from hedgerow.viz.groups.layout import LETTER, LINE, MARGIN, Cards
from hedgerow.viz.groups.study import GroupStudy
from hedgerow.viz.marks import Boxes, Dots, Labels, Mark, Segments
from hedgerow.viz.networks.graphs import edge_key
from hedgerow.viz.networks.layout import pixel_positions
from hedgerow.viz.theme import INK, MUTED

FAINTEST_EDGE = 0.3
MOST_NAMED, NAME_LETTERS = 16, 16
RING_CUT = 0.92  # of its height, to keep the two sides apart


def _ring(edges: Floats) -> Floats:
    """Places on a circle, where no edge hides another, with often joined columns side by side."""
    joined = (edges + edges.swapaxes(1, 2)).sum(axis=0)
    place, lines = prim(joined)[0].argsort(), (len(joined) + 1) // 2
    # Down the right and up the left, in even steps that leave a line for each name.
    right = place < lines
    down = np.where(right, place, 2 * lines - 1 - place) / max(lines - 1, 1)
    bulge = np.sqrt(1 - (RING_CUT * (2 * down - 1)) ** 2)
    return np.column_stack([0.5 + np.where(right, bulge, -bulge) / 2, 1 - down])


def forest_marks(study: GroupStudy, cards: Cards) -> list[Mark]:
    """The columns have the same places in every card, so that the forests can be compared."""
    names, edges = list(map(str, study.model.schema.columns)), study.edges[:, : cards.count]
    room, height = cards.width - 2 * MARGIN, cards.band - 1.5 * MARGIN
    named = cards.rows == 1 and 1 < len(names) <= MOST_NAMED
    marks: list[Mark] = []
    if (places := pixel_positions(names)) is None:
        places = _ring(edges[-1])
        name_width = min(LETTER * max(map(len, names)) + MARGIN, room / 3) if named else 0
        x, y = cards.place(places, 0.5, min(room - 2 * name_width - MARGIN, 1.5 * height), height)
    else:
        width, named = min(0.4 * room, height), False
        marks.append(_image(study, cards, *cards.place(places, 0.26, width, height)))
        x, y = cards.place(places, 0.74, width, height)

    group, u, v = np.nonzero(edges.max(axis=0) > FAINTEST_EDGE)
    shares, crowded = edges[:, group, u, v], cards.rows > 1 or len(names) > MOST_NAMED
    lines = Segments(
        *(x[group, u], y[group, u], x[group, v], y[group, v]),
        width=(0.5 + 2.5 * shares) / (1 + crowded),
        opacity=shares**2,
        color=INK,
        keys=list(map(edge_key, u.tolist(), v.tolist())),
        tips=[f"{names[a]} – {names[b]}" for a, b in zip(u, v, strict=True)],
    )
    keys, tips = [f"node {node}" for node in range(len(names))] * cards.count, names * cards.count
    size = 2.5 if marks else 4 if crowded else 7
    marks += [lines, Dots(x.ravel(), y.ravel(), size, color=MUTED, keys=keys, tips=tips)]
    return marks + (_names(names, places, x, y, room / 3) if named else [])


def _names(names: list[str], places: Floats, x: Floats, y: Floats, room: float) -> list[Mark]:
    """Outside the ring, to its right and its left."""
    texts, right = np.array(trimmed(names, NAME_LETTERS)), places[:, 0] >= 0.5

    def side(own: np.ndarray, dx: float, anchor: Literal["start", "end"]) -> Labels:
        shown = texts[own].tolist() * len(x)
        return Labels(x[:, own].ravel(), y[:, own].ravel(), shown, 10, dx, anchor=anchor, room=room)

    return [side(right, 6, "start"), side(~right, -6, "end")]


def _image(study: GroupStudy, cards: Cards, x: Floats, y: Floats) -> Mark:
    """Each group's mean image, in which a pixel's first state is blank and its last is ink."""
    sizes, stacks = study.model.schema.sizes, study.run.stacks if study.run else ()
    levels = places_within(sizes) / np.maximum(sizes - 1, 1).repeat(sizes)
    frames = [*stacks[:1], *stacks, study.model.grouping]
    marginals = group_marginals(pooled(frames)).reshape(len(frames), study.model.k, -1)
    ink = np.add.reduceat(marginals[:, : cards.count] * levels, starts_of(sizes), axis=-1)
    across, down = (np.diff(np.unique(each[0])).min(initial=LINE) / 2 for each in (x, y))
    x, y, ink = x.ravel(), y.ravel(), ink.reshape(len(ink), -1)
    return Boxes(x - across, y - down, x + across, y + down, color=INK, opacity=ink)
