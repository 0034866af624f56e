"""A card for each group: its size, its rows as dots, its forest, and what sets it apart.

All the cards are one panel, so that a dot can fly from one to another. Its units are about pixels.
"""

import math
import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from hedgerow.core.arrays import Floats, Ints, places_within
from hedgerow.core.networks.groups.traits import group_marginals
from hedgerow.core.words import shortened
from hedgerow.viz.groups.study import GroupStudy
from hedgerow.viz.marks import Boxes, Dots, Labels, Mark, Segments
from hedgerow.viz.networks.graphs import edge_key, graph_positions
from hedgerow.viz.scene import Axis, Panel
from hedgerow.viz.theme import INK, LEARNED, MUTED, SERIES, TRUTH

WIDTH, HEIGHT, GAP, MARGIN, LINE, LETTER = 700, 360, 6, 7, 14, 5.5
MOST_CARDS, MOST_IN_ONE_ROW = 12, 4
LARGEST_DOT = 11
COLOURS = (*SERIES[:2], TRUTH, *SERIES[2:-1], "#a0663c", INK)
FAINTEST_EDGE = 0.3
TRAITS_FADE_IN = 4  # frames


@dataclass(frozen=True)
class Cards:
    """The cards' geometry. Depths are measured down from the top of the panel."""

    count: int

    @property
    def rows(self) -> int:
        return 1 if self.count <= MOST_IN_ONE_ROW else 2

    @property
    def across(self) -> int:
        return math.ceil(self.count / self.rows)

    @property
    def width(self) -> float:
        return WIDTH / self.across - GAP

    @property
    def height(self) -> float:
        return HEIGHT / self.rows - GAP

    @property
    def left(self) -> Floats:
        return np.arange(self.count) % self.across * (self.width + GAP) + GAP / 2

    @property
    def top(self) -> Floats:
        return np.arange(self.count) // self.across * (self.height + GAP) + GAP / 2

    @property
    def traits(self) -> int:
        """How many fit, at two lines each."""
        return 3 if self.rows == 1 else 1

    @property
    def band(self) -> float:
        """The height of the dots, and that of the forest under them."""
        return (self.height - LINE * (1 + 2 * self.traits) - 4 * MARGIN) / 2


def cards_panel(study: GroupStudy) -> Panel:
    cards = Cards(min(study.model.k, MOST_CARDS))
    kinds = study.problem.kinds
    title = f"A dot is a row, coloured by {'its last group' if kinds is None else kinds.name}"
    panel = Panel(title, Axis(range=(0, WIDTH), hidden=True), Axis(range=(HEIGHT, 0), hidden=True))
    left, top = cards.left, cards.top
    headings = [
        [f"Group {group}: {share:.0%}" for group, share in enumerate(shares[: cards.count], 1)]
        for shares in study.shares
    ]
    return panel.add(
        Boxes(left, top, left + cards.width, top + cards.height, color=MUTED, opacity=0.1),
        Labels(left + MARGIN, top + MARGIN + LINE / 3, headings, size=13, anchor="start"),
        *_forests(study, cards),
        *_traits(study, cards),
        *_dots(study, cards),
    )


def _colouring(study: GroupStudy) -> tuple[Ints, list[str], list[str]]:
    """Each dot's kind, and the kinds' names and colours. Blanks and the rarest kinds are grey."""
    if (kinds := study.problem.kinds) is None:
        numbers = range(study.model.k)
        return study.groups, [""] * len(numbers), [COLOURS[each % len(COLOURS)] for each in numbers]
    kinds = kinds.iloc[: len(study.groups)]
    commonest = kinds.value_counts().loc[lambda counts: counts > 0].index[: len(COLOURS)]
    named = [kind for kind in kinds.cat.categories if kind in commonest]
    codes = pd.Index(named, dtype=object).get_indexer(kinds.astype(object))
    rest = "other" if (codes[kinds.notna()] < 0).any() else "blank"
    names = [*(shortened(kind, 16) for kind in named), rest]
    return np.where(codes < 0, len(named), codes), names, [*COLOURS[: len(named)], MUTED]


def _dots(study: GroupStudy, cards: Cards) -> list[Mark]:
    """Each group's rows fill its card from the left, kind by kind, like a stacked bar."""
    labels, (kind, names, colours) = study.labels, _colouring(study)
    ranks = np.empty_like(labels)
    for frame, groups in enumerate(labels):
        ranks[frame, np.lexsort((kind, groups))] = places_within(np.bincount(groups))
    room, most = cards.width - 2 * MARGIN, ranks.max() + 1
    deep = max(math.ceil(math.sqrt(most * cards.band / room)), math.ceil(cards.band / LARGEST_DOT))
    step = min(cards.band / deep, room / math.ceil(most / deep))
    card = np.minimum(labels, cards.count - 1)
    x = np.where(labels == card, cards.left[card] + MARGIN + (ranks // deep + 0.5) * step, np.nan)
    y = cards.top[card] + 1.5 * MARGIN + LINE + (ranks % deep + 0.5) * step
    return [
        Dots(
            x[:, kind == each],
            y[:, kind == each],
            0.85 * step,
            color=colours[each],
            name=names[each],
        )
        for each in np.unique(kind)
    ]


def pixel_positions(names: Sequence[Hashable]) -> Floats | None:
    """The columns' places in an image, if all are named as its pixels are: r0c0, r0c1, …"""
    found = [re.fullmatch(r"r(\d{1,2})c(\d{1,2})", str(name)) for name in names]
    if not all(found):
        return None
    places = np.array([(int(each[2]), -int(each[1])) for each in found if each])
    return (places - places.min(axis=0)) / np.maximum(np.ptp(places, axis=0), 1)


def _forests(study: GroupStudy, cards: Cards) -> list[Mark]:
    """The columns have the same places in every card, so that the forests can be compared."""
    schema, edges = study.model.schema, study.edges[:, : cards.count]
    names, pixels = list(map(str, schema.columns)), pixel_positions(schema.columns)
    places = graph_positions(names, np.argwhere(edges[-1, 0] > 0.5)) if pixels is None else pixels
    width = min(cards.width - 4 * MARGIN, (2.5 if pixels is None else 0.85) * cards.band)
    x = cards.left[:, None] + cards.width / 2 + (places[:, 0] - 0.5) * width
    bottom = cards.top[:, None] + LINE + 2 * MARGIN + 2 * cards.band
    y = bottom - places[:, 1] * (cards.band - 1.5 * MARGIN) - MARGIN / 4

    group, u, v = np.nonzero(edges.max(axis=0) > FAINTEST_EDGE)
    shares = edges[:, group, u, v]
    lines = Segments(
        *(x[group, u], y[group, u], x[group, v], y[group, v]),
        width=(0.5 + 2.5 * shares) / cards.rows,
        opacity=shares**2,
        color=INK if pixels is None else LEARNED,
        keys=list(map(edge_key, u, v)),
        tips=[f"{names[a]} – {names[b]}" for a, b in zip(u, v, strict=True)],
    )
    keys, tips = [f"node {node}" for node in range(len(names))] * cards.count, names * cards.count
    if pixels is None:
        size = 4 if cards.rows > 1 or len(names) > 20 else 7
        return [lines, Dots(x.ravel(), y.ravel(), size, color=MUTED, keys=keys, tips=tips)]
    ink = _ink(study)[:, : cards.count].reshape(len(edges), -1)
    size = (cards.band - MARGIN) / len(np.unique(places[:, 1]))
    image = Dots(x.ravel(), y.ravel(), size, "square", color=INK, opacity=ink, keys=keys, tips=tips)
    return [image, lines]


def _ink(study: GroupStudy) -> Floats:
    """(frames, groups, pixels): the mean state of each pixel, from 0 for its first to 1."""
    sizes, stacks = study.model.schema.sizes, study.run.stacks if study.run else ()
    levels = places_within(sizes) / np.maximum(sizes - 1, 1).repeat(sizes)
    marginals = np.array([*map(group_marginals, [*stacks[:1], *stacks, study.model.grouping])])
    return np.add.reduceat(marginals * levels, sizes.cumsum() - sizes, axis=-1)


def _traits(study: GroupStudy, cards: Cards) -> list[Mark]:
    """Of the result, so they appear at the end."""
    traits = study.model.traits(cards.traits)
    traits = traits[traits["group"] <= cards.count]
    if traits.empty:
        return []
    card, place = traits["group"].to_numpy() - 1, traits.groupby("group").cumcount().to_numpy()
    letters = int((cards.width - 2 * MARGIN) / LETTER)
    answers, chances, tips = [], [], []
    for _, column, state, inside, outside in traits.itertuples(index=False):
        answer = shortened(state, letters // 2)
        answers.append(f"{shortened(column, letters - len(answer) - 2)}: {answer}")
        chances.append(f"{inside:.0%}, others {outside:.0%}")
        tips.append(f"{column}: {state}")
    x = cards.left[card] + MARGIN
    y = cards.top[card] + cards.height - LINE * 2 * (cards.traits - place) + 2
    opacity = np.linspace(1 - len(study.labels), 0, len(study.labels))[:, None] / TRAITS_FADE_IN + 1
    opacity = opacity.clip(0)
    return [
        Labels(x, y, answers, size=11, anchor="start", opacity=opacity, tips=tips),
        Labels(x, y + LINE - 2, chances, size=10, anchor="start", opacity=opacity, color=MUTED),
    ]
