"""A card for each group: its size, its rows as dots, its forest, and what sets it apart.

All the cards are one panel, so that a dot can fly from one to another.
"""

import math

import numpy as np

from hedgerow.core.arrays import Ints, places_within
from hedgerow.core.networks.groups.traits import find_traits
from hedgerow.core.words import shortened_apart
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
    texts = headings if study.run else headings[0]
    return panel.add(
        Boxes(left, top, left + cards.width, top + cards.height, color=MUTED, opacity=0.1),
        Labels(left + MARGIN, top + MARGIN + LINE / 3, texts, size=13, anchor="start"),
        *forest_marks(study, cards),
        *_traits(study, cards),
        *_dots(study, cards),
    )


def _colouring(study: GroupStudy) -> tuple[Ints, list[str], list[str]]:
    """Each dot's kind, and the kinds' names and colours. Blanks and the rarest kinds are grey."""
    if (kinds := study.problem.kinds) is None:
        numbers = range(study.model.k)
        return study.groups, [""] * len(numbers), [COLOURS[each % len(COLOURS)] for each in numbers]
    codes = kinds.cat.codes.to_numpy()[: len(study.groups)]
    seen, counts = np.unique(codes[codes >= 0], return_counts=True)
    named = np.sort(seen[(-counts).argsort(kind="stable")[: len(COLOURS)]])
    rest = "other" if len(seen) > len(named) else "blank"
    names = [*shortened_apart(kinds.cat.categories[named], 16), rest]
    places = np.where(np.isin(codes, named), named.searchsorted(codes), len(named))
    return places, names, [*COLOURS[: len(named)], MUTED]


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
    found = find_traits(study.model.schema, study.model.grouping, cards.traits)
    if not (traits := [trait for trait in found if trait.group <= cards.count]):
        return []
    card = np.array([trait.group - 1 for trait in traits])
    place, room = places_within(np.bincount(card)), cards.width - 2 * MARGIN
    answers, chances = [], []
    for _, column, state, inside, outside in traits:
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
