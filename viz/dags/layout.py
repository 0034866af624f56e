"""A graph in layers, parents above their children, with room for each whole name."""

import math
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, product

import networkx as nx
import numpy as np

from hedgerow.core.arrays import Floats, Ints
from hedgerow.core.words import shortened
from hedgerow.viz.dags.untangling import untangled

WIDTH, HEIGHT = 570, 340  # of the panel, in pixels, on the smallest screen that we design for
LETTER, LINE = 0.54, 1.12  # as shares of the font's size
NODE_ROOM = 22  # pixels beside a name, for its dot and a gap
FONTS, LINE_LETTERS = (14, 13, 12, 11, 10, 9, 8), (24, 18, 14, 11)
READABLE = 5  # of those fonts: before a smaller one, long words are split
FEWEST_SLOTS, LAYER_GAP = 3, 8
HEADROOM = 0.02  # of the height, above a row's nodes
DIVIDER = 0.05  # of the height, above the unrelated nodes
CUT_NAME = 12  # letters of room for each, when no font lets all the names fit without a zoom


@dataclass(frozen=True, eq=False)
class Layers:
    positions: Floats  # (n, 2), within the unit square
    font: int  # the largest at which there is room for the names, wrapped
    apart: float | None  # the height under which the unrelated nodes stand, if there are any


def layers_of(names: Sequence[object], forced: Ints, undecided: Ints, missed: Ints) -> Layers:
    """The first two kinds of edge make the layers; `missed` ones are only kept clear."""
    graph = _acyclic(len(names), forced, undecided, missed)
    alone = list(nx.isolates(graph))
    related = graph.subgraph(set(graph) - set(alone))
    for font, lines in _letterings(names):
        name_width = LETTER * font * max(len(line) for each in lines for line in each)
        slots = int(np.clip(WIDTH / (name_width + NODE_ROOM) - 0.5, 1, None))
        if not related:
            slots = min(slots, math.isqrt(len(names)) + 1)
        rows = _rows(related, slots)
        joined = len(rows)
        rows += [alone[start : start + slots] for start in range(0, len(alone), slots)]
        row_height = LINE * font * max(map(len, lines)) + LAYER_GAP
        if len(rows) * row_height <= HEIGHT and slots >= min(FEWEST_SLOTS, len(names)):
            break
    slots = min(slots, max(map(len, rows)) + 1)
    heights, apart = _heights(joined, len(rows) - joined, row_height / HEIGHT)
    edges = np.array(graph.edges, dtype=int).reshape(-1, 2)
    pixels = untangled(rows, joined, slots, heights * HEIGHT, WIDTH, edges, name_width)
    return Layers(pixels / (WIDTH, HEIGHT), font, apart)


def _heights(joined: int, alone: int, least: float) -> tuple[Floats, float | None]:
    """Each row's, and the divider's. The unrelated rows take only the room that they need."""
    least = min(least, (1 - DIVIDER) / (joined + alone))
    band = alone * least if joined else 1 - DIVIDER
    top = band + DIVIDER * bool(alone)
    above = np.linspace(1 - HEADROOM, top + least - HEADROOM, joined)
    below = np.linspace(band - HEADROOM, least - HEADROOM, alone)
    return np.append(above, below), band + DIVIDER / 2 if alone else None


def _letterings(names: Sequence[object]) -> Iterator[tuple[int, list[list[str]]]]:
    """Fonts, each with the names' lines, from the most readable to the most compact."""
    for fonts, splits in (FONTS[:READABLE], False), (FONTS, True):
        for font, letters in product(fonts, LINE_LETTERS):
            wrap = textwrap.TextWrapper(letters, break_long_words=splits).wrap
            yield font, [wrap(str(name)) or [""] for name in names]
    yield FONTS[-1], [[shortened(name, CUT_NAME)] for name in names]


def _acyclic(size: int, forced: Ints, undecided: Ints, missed: Ints) -> nx.DiGraph:
    """Each edge the way that it leans, unless that closes a cycle, as an average's edges can."""
    graph = nx.empty_graph(size, create_using=nx.DiGraph)
    for u, v in np.concatenate([forced, undecided, missed]).tolist():
        graph.add_edge(*((v, u) if nx.has_path(graph, v, u) else (u, v)))
    return graph


def _rows(graph: nx.DiGraph, slots: int) -> list[list[int]]:
    """Each node in the first layer with room below its parents. The roots come last, each in the
    lowest layer with room above its children."""
    roots = [node for node in graph if not graph.pred[node]]
    layer = dict.fromkeys(roots, 0)
    rows: dict[int, list[int]] = defaultdict(list)

    def place(node: int, start: int, step: int) -> None:
        layer[node] = next(at for at in count(start, step) if len(rows[at]) < slots)
        rows[layer[node]].append(node)

    for generation in list(nx.topological_generations(graph))[1:]:
        for node in sorted(generation, key=lambda node: (-graph.out_degree[node], node)):
            place(node, max(layer[parent] for parent in graph.pred[node]) + 1, 1)
    for root in roots:
        place(root, min(layer[child] for child in graph[root]) - 1, -1)
    return [rows[at] for at in sorted(rows) if rows[at]]
