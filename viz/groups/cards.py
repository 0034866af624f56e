"""A card for each group: its size, its rows as dots, its forest, and what sets it apart.

All the cards are one panel, so that a dot can fly from one to another.
"""

import math

import numpy as np
import pandas as pd

from hedgerow.core.arrays import Ints, places_within
from hedgerow.core.words import shortened
from hedgerow.viz.groups.forests import forest_marks
from hedgerow.viz.groups.layout import HEIGHT, LETTER, LINE, MARGIN, MOST_CARDS, WIDTH, Cards
from hedgerow.viz.groups.study import GroupStudy
from hedgerow.viz.marks import Boxes, Dots, Labels, Mark
from hedgerow.viz.scene import Axis, Panel
from hedgerow.viz.theme import INK, MUTED, SERIES, TRUTH

LARGEST_DOT = 11
COLOURS = (*SERIES[:2], TRUTH, *SERIES[2:-1], "#a0663c", INK)
TRAITS_FADE_IN = 4  # frames


def cards_panel(study: GroupStudy) -> Panel:
    cards = Cards(min(study.model.k, MOST_CARDS))
    kinds = study.problem.kinds
    colour = "the group that it ends in" if kinds is None else kinds.name
    title = f"A dot is a row, coloured by {colour}"
    panel = Panel(title, Axis(range=(0, WIDTH), hidden=True), Axis(range=(HEIGHT, 0), hidden=True))
    left, top = cards.left, cards.top
    headings = [
        [f"Group {group}: {share:.0%}" for group, share in enumerate(shares[: cards.count], 1)]
        for shares in study.shares
    ]
    return panel.add(
        Boxes(left, top, left + cards.width, top + cards.height, color=MUTED, opacity=0.1),
        Labels(left + MARGIN, top + MARGIN + LINE / 3, headings, size=13, anchor="start"),
        *forest_marks(study, cards),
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


def _traits(study: GroupStudy, cards: Cards) -> list[Mark]:
    """Of the result, so they appear at the end."""
    traits = study.model.traits(cards.traits)
    traits = traits[traits["group"] <= cards.count]
    if traits.empty:
        return []
    card, place = traits["group"].to_numpy() - 1, traits.groupby("group").cumcount().to_numpy()
    room = cards.width - 2 * MARGIN
    answers, chances = [], []
    for _, column, state, inside, outside in traits.itertuples(index=False):
        answers.append(f"{column}: {state}")
        whole = f"{inside:.0%} here, {outside:.0%} elsewhere"
        chances.append(
            whole if LETTER * len(whole) <= room else f"{inside:.0%}, others {outside:.0%}"
        )
    x = cards.left[card] + MARGIN
    y = cards.top[card] + cards.height - LINE * 2 * (cards.traits - place) + 2
    opacity = np.linspace(1 - len(study.labels), 0, len(study.labels))[:, None] / TRAITS_FADE_IN + 1
    opacity = opacity.clip(0)
    return [
        Labels(x, y, answers, size=11, anchor="start", opacity=opacity, tips=answers, room=room),
        Labels(x, y + LINE - 2, chances, size=10, anchor="start", opacity=0.7 * opacity),
    ]
