"""A chordal skeleton for a table that comes without one."""

from itertools import combinations
from math import log, prod

import networkx as nx
import numpy as np
import pandas as pd

from ..arrays import Floats, Ints, chunks
from ..encoding import Schema, encode_table
from ..errors import InputError, whole_number
from ..structures.forests import Forests, edge_cost
from ..structures.orientations import Orientations
from ..structures.space import NO_PARENT, Families, Structures
from .blanks import FILLING_TABLES, one_completion
from .cells import Cells
from .experts import experts_on
from .gains import best_pair_gains, smoothed_marginals
from .inference.model import has_blanks
from .pairs import pair_counts
from .tables import BDe

Family = tuple[int, ...]  # the child, then its parents

MOST_ROWS = 20_000
_PARTNERS = 12  # a column's parents are sought among those that say most about it alone
_WORK_A_COLUMN = 3_000
_MOST_CELLS = 3_000_000
_FEW_NEIGHBOURS = 3
_LARGEST_TABLE = 20_000
_MOST_SWEEPS = 8
_LEAST_ODDS = 20  # for an edge, because every orientation of the skeleton will take it as certain
_ALPHAS = (1, 4, 16, 128, 1024)


def propose_skeleton(table: pd.DataFrame, max_parents: int = 2) -> nx.Graph:
    """A chordal skeleton that `Orientations(skeleton, max_parents)` can learn on quickly.

    It starts from the best forest. Each sweep finds the best orientation so far, then adds, drops
    or replaces the parents that lower the loss most while the skeleton stays chordal. The forest's
    edges need odds of 20 to 1 under the prior of `Forests`, so unrelated columns stay apart.

    Parameters
    ----------
    table
        The rows; at most 20,000 of them are used. Blanks are learned through.
    max_parents
        The most parents that a column may have.

    Returns
    -------
    networkx.Graph
        A chordal graph on the columns.

    Examples
    --------
    >>> table = pd.DataFrame({"a": [0, 1] * 20, "b": [0, 1] * 20, "c": [0, 0, 1, 1] * 10})
    >>> list(propose_skeleton(table).edges)
    [('a', 'b')]
    """
    limit = whole_number("max_parents", max_parents)
    schema, codes = encode_table(table)
    if codes.shape[1] > MOST_ROWS:
        codes = codes[:, np.random.default_rng(0).choice(codes.shape[1], MOST_ROWS, replace=False)]
    if not has_blanks(schema.sizes, codes):
        return _propose(schema, codes, limit)
    # Blanks drawn from forests weaken every other edge, so they are redrawn on a first skeleton.
    structures: Structures = Forests()
    for _ in range(2):
        filled = one_completion(experts_on(schema, structures, FILLING_TABLES), codes, seed=0)
        skeleton = _propose(schema, filled, limit)
        structures = Orientations(skeleton, limit)
    return skeleton


def _propose(schema: Schema, codes: Ints, limit: int) -> nx.Graph:
    search = _Search(codes, schema.sizes, limit)
    most_neighbours = len(codes)
    while not search.run(most_neighbours):
        most_neighbours = search.busiest - max(search.busiest // 3, 1)
    return nx.relabel_nodes(search.skeleton, dict(enumerate(schema.columns)))


class _Search:
    def __init__(self, codes: Ints, sizes: Ints, limit: int) -> None:
        self.codes, self.sizes, self.limit = codes, sizes, limit
        self.known: dict[Family, float] = {}
        self.skeleton, self.loss, self.busiest = nx.empty_graph(len(sizes)), np.inf, 0
        # Each parent is the pick of all the columns, and the luckiest would pass for a finding.
        self.price = log(len(sizes))
        self.marginals = smoothed_marginals(codes, sizes)
        alpha, gains = best_pair_gains(pair_counts(codes, sizes), sizes, self.marginals, _ALPHAS)
        self.tables = BDe(alpha)
        first, second = np.nonzero(np.triu(gains > edge_cost(len(sizes)) + log(_LEAST_ODDS), 1))
        order = np.argsort(-gains[first, second], kind="stable")
        self.pairs = list(zip(first[order].tolist(), second[order].tolist(), strict=True))
        self.partners = np.argsort(-gains, axis=1, kind="stable")[:, :_PARTNERS].tolist()

    def run(self, most_neighbours: int) -> bool:
        """Keep the best skeleton met. False if the search stopped at hubs that slow learning."""
        graph = self._forest(most_neighbours if self.limit else 0)
        for sweep in range(_MOST_SWEEPS + 1):
            self.busiest = max(degree for _, degree in graph.degree)
            structures = Orientations(graph, self.limit)
            try:
                structures.check_size(_WORK_A_COLUMN * max(len(graph), 30))
                space = structures.over(range(len(graph)))
                cells = Cells(space.families, self.sizes).total
            except InputError:
                return False
            # Large tables with no hub are slow, but cutting their edges would cost far more.
            if cells > _MOST_CELLS and self.busiest > _FEW_NEIGHBOURS:
                return False
            families = space.families
            listed = [
                (v, *families.parents_of(f)) for f, v in enumerate(families.children.tolist())
            ]
            best = [listed[family] for family in space.best(-self._losses(listed))]
            if (loss := self._losses(best).sum()) < self.loss:
                self.skeleton, self.loss = structures.skeleton, loss
            if sweep == _MOST_SWEEPS or not self._improve(graph, best, most_neighbours):
                break
        return True

    def _forest(self, most_neighbours: int) -> nx.Graph:
        """Kruskal's algorithm, with a limit on degrees."""
        graph, parts = nx.empty_graph(len(self.sizes)), nx.utils.UnionFind()
        missing = len(graph) - 1
        for one, other in self.pairs:
            if parts[one] != parts[other] and _has_room(graph, one, other, most_neighbours):
                graph.add_edge(one, other)
                parts.union(one, other)
                if (missing := missing - 1) == 0:
                    break
        return graph

    def _improve(self, graph: nx.Graph, best: list[Family], most_neighbours: int) -> bool:
        """Make at most one change to each family of the best DAG, the greatest gains first."""
        options = [option for family in best for option in self._changes(graph, family)]
        gains = self._losses([best[option[0]] for option in options]) - self._losses(options)
        now = list(best)
        for index in np.argsort(-gains, kind="stable")[: (gains > 1e-6).sum()]:
            option, child = options[index], options[index][0]
            dropped, added = set(best[child]) - set(option), set(option) - set(best[child])
            if now[child] != best[child] or not all(_can_part(graph, child, u) for u in dropped):
                continue
            graph.remove_edges_from((child, parent) for parent in dropped)
            if all(
                _has_room(graph, parent, child, most_neighbours)
                and _can_join(graph, parent, child)
                # In a chordal graph, any directed cycle implies a directed triangle.
                and not any(child in now[between][1:] for between in now[parent][1:])
                for parent in added
            ):
                now[child] = option
            graph.add_edges_from((child, parent) for parent in now[child][1:])
        return now != best

    def _changes(self, graph: nx.Graph, family: Family) -> list[Family]:
        """The family with a parent dropped, added or replaced. New ones are two steps away."""
        child, *parents = family
        near = {far for other in graph[child] for far in graph[other]}
        if len(near) > 2 * _PARTNERS:
            near.intersection_update(self.partners[child])
        fewer = [tuple(node for node in family if node != parent) for parent in parents]
        bases = [*fewer, family] if len(parents) < self.limit else fewer
        more = [(*base, new) for base in bases for new in sorted(near - {child, *graph[child]})]
        return fewer + [each for each in more if prod(self.sizes[list(each)]) <= _LARGEST_TABLE]

    def _losses(self, families: list[Family]) -> Floats:
        """The total loss of each (child, *parents), counted once, with its parents' price."""
        keys = [(child, *sorted(parents)) for child, *parents in families]
        unknown = [key for key in dict.fromkeys(keys) if key not in self.known]
        for part in chunks(len(unknown), _LARGEST_TABLE, cells=_MOST_CELLS):
            new = unknown[part]
            width = max(2, *map(len, new))
            padded = np.array([key + (NO_PARENT,) * (width - len(key)) for key in new])
            cells = Cells(Families(padded[:, 0], padded[:, 1:]), self.sizes)
            counts, shares = cells.count(self.codes), cells.shares(self.marginals)
            losses = cells.per_family(self.tables.least_loss, counts, shares)
            self.known.update(zip(new, losses.tolist(), strict=True))
        return np.array([self.known[key] + self.price * (len(key) - 1) for key in keys])


def _has_room(graph: nx.Graph, one: int, other: int, most_neighbours: int) -> bool:
    return max(len(graph[one]), len(graph[other])) < most_neighbours


def _can_part(graph: nx.Graph, one: int, other: int) -> bool:
    """A chordal graph stays so without an edge just when that edge is no square's only chord."""
    common = nx.common_neighbors(graph, one, other)
    return all(graph.has_edge(*pair) for pair in combinations(common, 2))


def _can_join(graph: nx.Graph, one: int, other: int) -> bool:
    """A chordal graph stays so with an edge just when its ends' common neighbours separate them."""
    # The shortest way round the common neighbours would be adjacent to all of them.
    around = [set(graph[node]) for node in nx.common_neighbors(graph, one, other)]
    return not nx.has_path(
        graph.subgraph(set.intersection(*around)) if around else graph, one, other
    )
