"""Which variables get a card, and where on a grid each card goes."""

import math
from dataclasses import dataclass

import networkx as nx
import numpy as np
from scipy.optimize import quadratic_assignment

from hedgerow.core import BayesNet
from hedgerow.core.arrays import Ints, seeded
from hedgerow.core.networks.edges import LIKELY
from hedgerow.core.networks.explanations import explain
from hedgerow.viz.ask.evidence import Evidence
from hedgerow.viz.ask.study import Subject
from hedgerow.viz.cache import cached

MOST_COLUMNS, MOST_ROWS = 5, 5
MOST_BARS = 5  # on a card
LINES = 28  # of small text in the picture's height; a card needs its bars, its name and a gap
FEW_CARDS = 12  # Up to this, arrows point down the page.
STARTS = 20
UPWARDS_COST, HIDING_COST = 6, 4  # beside an edge's length, in cards


@dataclass(frozen=True, eq=False)
class Layout:
    """Cards have their centres at whole numbers, with y growing downwards."""

    centres: dict[int, tuple[float, float]]
    columns: int
    rows: int
    bars: int  # on the tallest card
    edges: list[tuple[int, int, bool]]  # its ends, and whether it is an arrow


def layout_for(subject: Subject, target: int, evidence: Evidence) -> Layout:
    """Where all can't be shown: the target, what is known, and what says most about the target."""
    sizes = subject.model.schema.sizes
    room = MOST_COLUMNS * _most_rows(sizes.max())
    if len(sizes) <= room:
        return _layout(subject, tuple(range(len(sizes))))
    wanted = dict.fromkeys([target, *dict(evidence.clues), *_most_telling(subject, target)])
    return _layout(subject, tuple(sorted(list(wanted)[:room])))


def _most_rows(states: int) -> int:
    return min(LINES // (min(states, MOST_BARS) + 2), MOST_ROWS)


@cached
def _most_telling(subject: Subject, target: int) -> list[int]:
    information = explain(subject.model, Evidence(subject.model.schema).row, target).information
    # Among those that say nothing alone, the nearest may do so once a collider is known.
    hops = nx.shortest_path_length(nx.Graph(subject.arrows.either_way > LIKELY), target)
    return sorted(information, key=lambda n: (-round(information[n], 9), hops.get(n, math.inf)))


@cached
def _layout(subject: Subject, nodes: tuple[int, ...]) -> Layout:
    arrows, shown = subject.arrows, np.ix_(nodes, nodes)
    # A given network's arrows are its author's; a learned one's count only where they are forced.
    directed = (arrows.present if isinstance(subject.model, BayesNet) else arrows.forced) > LIKELY
    joined, directed = (arrows.either_way > LIKELY)[shown], directed[shown]
    pairs = directed | np.triu(joined & ~directed.T)
    states = int(subject.model.schema.sizes[list(nodes)].max())

    graph = nx.DiGraph(directed)
    layered = len(nodes) <= FEW_CARDS and pairs.any() and (pairs == directed).all()
    layered = layered and nx.is_directed_acyclic_graph(graph)
    rows = nx.dag_longest_path_length(graph) + 1 if layered else round(math.sqrt(len(nodes)))
    rows = min(max(rows, math.ceil(len(nodes) / MOST_COLUMNS)), _most_rows(states))
    columns = min(math.ceil(len(nodes) / rows) + 2, MOST_COLUMNS)
    places = _places(pairs, columns, rows, bool(layered))
    # Close up any row or column that was left empty.
    x, y = (np.unique(values, return_inverse=True)[1] for values in places.T)
    return Layout(
        dict(zip(nodes, zip(x.tolist(), y.tolist(), strict=True), strict=True)),
        int(x.max()) + 1,
        int(y.max()) + 1,
        min(states, MOST_BARS),
        [(nodes[u], nodes[v], bool(directed[u, v])) for u, v in np.argwhere(pairs)],
    )


def _places(pairs: np.ndarray, columns: int, rows: int, layered: bool) -> Ints:
    """(cards, 2): places that keep edges short, the best try being the one that hides fewest."""
    grid = np.indices((columns, rows)).reshape(2, -1).T
    if not pairs.any():
        return grid[np.lexsort(grid.T)][: len(pairs)]
    across, down = np.moveaxis(grid[None] - grid[:, None], -1, 0)
    costs = np.hypot(across, down) + (np.maximum(abs(across), abs(down)) > 1)
    if layered:
        costs += UPWARDS_COST * (down <= 0) + 0.5 * (across == 0)
    flows = np.zeros(costs.shape)
    flows[: len(pairs), : len(pairs)] = pairs

    options = {"P0": "randomized", "rng": seeded(0)}
    tries = [quadratic_assignment(flows, costs, options=options) for _ in range(STARTS)]
    places = [grid[found.col_ind[: len(pairs)]] for found in tries]
    hidden = np.array([_passing_behind(pairs, each) for each in places])
    return places[np.argmin(HIDING_COST * hidden + [found.fun for found in tries])]


def _passing_behind(pairs: np.ndarray, places: Ints) -> int:
    """How many times an edge passes behind a card that is not one of its ends."""
    first, second = (places[ends] for ends in np.nonzero(pairs))
    points = first + np.linspace(0, 1, 25)[:, None, None] * (second - first)
    inside = (abs(points[:, :, None] - places) < 0.4).all(axis=-1).any(axis=0)
    return int(inside.sum()) - 2 * len(first)
