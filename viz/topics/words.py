"""What each topic says: ten whole words, each on a tile whose tint grows with its probability."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hedgerow.core.arrays import Floats, Ints
from hedgerow.core.mixtures.simplex.top_words import telling, topic_names
from hedgerow.viz.marks import Boxes, Labels
from hedgerow.viz.scene import Axis, Panel
from hedgerow.viz.theme import LEARNED, TRUTH
from hedgerow.viz.topics.images import images_panel
from hedgerow.viz.topics.study import TopicStudy

TOP = 10
# A topic lists no word that it uses less than this share as often as the whole text does.
LEAST_LIFT = 0.5
# The room for words on a screen of 1280 × 720, in pixels. Their size is chosen to fit it.
WIDE, NARROW, HEIGHT = 790, 350, 330
LARGEST_TYPE, SMALL_TYPE = 17, 12
CHARACTER = 0.5  # an average one's width, in ems
PADDING = 1.6  # round a word, in characters
MOST_PAIRED = 10  # topics that have room for a second line each
NAMES_MARGIN = {"l": 84, "r": 4, "t": 6, "b": 4}


@dataclass(frozen=True, eq=False)
class WordLists:
    """Distributions over the vocabulary, and the columns of the words shown for each."""

    points: Floats
    order: Ints
    color: str = LEARNED
    name: str = ""


def words_panel(study: TopicStudy, frames: Sequence[int], width: int = NARROW) -> Panel:
    fit, transport = study.main.fit, study.main.transport
    if study.dimension and study.space.dimension:
        names, edges = _edges(study)
        subject, lists = "The slice's edges", [_most_telling(study, edges)]
    else:
        shares = (f"{weight:.0%}" if weight >= 0.005 else "<1%" for weight in fit.weights)
        names = list(map("{} · {}".format, topic_names(len(fit.weights)), shares))
        subject, lists = "The topics", [WordLists(fit.points, fit.word_order(TOP))]
        if transport and len(names) <= MOST_PAIRED and transport.target is fit:
            truths = transport.source.points[transport.plan.toarray().argmax(axis=0)]
            learned = WordLists(fit.points, lists[0].order, LEARNED, "learned")
            lists = [learned, _most_telling(study, truths, TRUTH, "truth")]
    if study.image:
        images = lists[0].points.reshape(-1, *study.image)
        return images_panel(f"{subject}, as pictures", images, names, frames)
    title = f"{subject}, by their most telling words: likelier ones are tinted more"
    panel = Panel(title, Axis(range=(0, 1), hidden=True), frames=frames)
    panel.y, panel.layout = Axis(range=(len(names), 0), hidden=True), {"margin": NAMES_MARGIN}
    return _add_tiles(panel, names, lists, study, width)


def _edges(study: TopicStudy) -> tuple[list[str], Floats]:
    """The points at both ends of each of the slice's axes, with their names."""
    fit, space = study.main.fit, study.space
    inside = space.coordinates(fit.points)
    ends = np.quantile(inside, [0.03, 0.97], axis=0, weights=fit.weights, method="inverted_cdf")
    sides = [("left", "bottom", "back"), ("right", "top", "front")]
    names = [name for side in sides for name in side[: space.dimension]]
    return names, space.lift(np.vstack([np.diag(end) for end in ends]))


def _most_telling(study: TopicStudy, points: Floats, *style: str) -> WordLists:
    return WordLists(points, np.argsort(-telling(points, study.masses))[:, :TOP], *style)


def _add_tiles(
    panel: Panel, names: list[str], lists: list[WordLists], study: TopicStudy, width: int
) -> Panel:
    """A band for each name, with a line for each list, or two if its words are long."""
    texts = [[[study.words[column] for column in row] for row in each.order] for each in lists]
    spans = np.array([[list(map(_span, row)) for row in each] for each in texts])
    too_long = spans.sum(axis=2).max() * CHARACTER * SMALL_TYPE > width
    folds = 2 if too_long and len(lists) == 1 and len(names) <= MOST_PAIRED else 1
    fold = np.arange(spans.shape[2]) * folds // spans.shape[2]
    ends = np.concatenate([spans[..., fold == line].cumsum(axis=2) for line in range(folds)], 2)
    longest, lines = ends.max(), folds * len(lists)
    size = min(LARGEST_TYPE, width / longest / CHARACTER, 0.85 * HEIGHT / len(names) / lines)
    line_height = min(0.86 / lines, 2.2 * size * len(names) / HEIGHT)

    bands = np.arange(len(names)) + 0.5
    panel.add(Labels(0, bands, names, size=max(size, min(13, size + 2)), dx=-8, anchor="end"))
    for place, each in enumerate(lists):
        words = [word for row in texts[place] for word in row]
        chances = np.take_along_axis(each.points, each.order, axis=1)
        shade = 0.08 + 0.5 * np.sqrt(chances / (chances.max(axis=1, keepdims=True) + 1e-12))
        right, left = (ends[place] / longest).ravel(), ((ends - spans)[place] / longest).ravel()
        y = (bands[:, None] + (place + fold - (lines - 1) / 2) * line_height).ravel()
        y[(chances < LEAST_LIFT * study.masses[each.order]).ravel()] = np.nan
        keys, gap = [f"word {word}" for word in words], 0.15 / longest
        tiles = Boxes(
            left + gap,
            y - 0.46 * line_height,
            right - gap,
            y + 0.46 * line_height,
            color=each.color,
            opacity=shade.ravel(),
            name=each.name,
            keys=keys,
            tips=words,
            value=chances.ravel(),
        )
        panel.add(tiles, Labels((left + right) / 2, y, words, size=size, keys=keys))
    return panel


def _span(word: str) -> float:
    """A tile's width in average characters. A Chinese one takes two, and m more than i."""
    wide = sum(unicodedata.east_asian_width(character) in "WF" for character in word)
    broad = sum(character in "mw" or character.isupper() for character in word)
    thin = sum(character in "iljtfr.'" for character in word)
    return len(word) + wide + 0.5 * broad - 0.35 * thin + PADDING
