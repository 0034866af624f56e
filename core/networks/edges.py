"""Which columns depend on which: the edges of any network model, and how far to trust them."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ..arrays import Floats, Ints, Seed
from ..encoding import Schema
from ..errors import InputError
from ..structures.equivalence import Arrow, compelled_arrows
from ..words import listing
from .gains import mutual_information
from .pairs import pair_counts

Graph = tuple[tuple[int, ...], ...]  # each node's parents
STRENGTH_ROWS = 20_000
LIKELY = 0.5


@dataclass(frozen=True, eq=False)
class Arrows:
    """Probabilities, as [parent, child]."""

    present: Floats
    forced: Floats  # present, and the same way round in every equivalent DAG

    @property
    def either_way(self) -> Floats:
        return (self.present + self.present.T).clip(0, 1)

    @property
    def forced_shares(self) -> Floats:
        """The probability that an arrow is forced, given that it is present."""
        return self.forced / np.where(self.present > 0, self.present, 1)


def arrows_of(
    graphs: Iterable[tuple[Graph, float]], size: int, known: Callable[[Arrow], bool] | None = None
) -> Arrows:
    """The weighted share of the graphs that hold each arrow, and that force it."""
    weights: Counter[Graph] = Counter()
    for graph, weight in graphs:
        weights[graph] += weight  # type: ignore[assignment]
    totals = csr_array([list(weights.values())], dtype=float)
    held = arrows_held(list(weights), totals / totals.sum(), size, known)
    return Arrows(held.present[0], held.forced[0])


def arrows_held(
    graphs: Sequence[Graph], weights: csr_array, size: int, known: Callable[[Arrow], bool] | None
) -> Arrows:
    """For each row of `weights` (rows, graphs): the total on the graphs that hold each arrow, and
    that force it."""

    def total(arrows: list[list[Arrow]]) -> Floats:
        places = [parent * size + child for each in arrows for parent, child in each]
        starts = np.cumsum([0, *map(len, arrows)])
        held = csr_array((np.ones(len(places)), places, starts), (len(arrows), size * size))
        return (weights @ held).toarray().reshape(-1, size, size)

    present = [[(u, v) for v, above in enumerate(graph) for u in above] for graph in graphs]
    return Arrows(total(present), total([[*compelled_arrows(graph, known)] for graph in graphs]))


class Graphical:
    """The edges of a network, or of a mixture of networks."""

    schema: Schema

    def arrows(self) -> Arrows:
        """The probability of each arrow, by the columns' positions."""
        raise NotImplementedError

    def sample_codes(self, count: int, seed: Seed) -> Ints:
        raise NotImplementedError

    def information(self) -> Floats:
        """The mutual information of each two columns: here, in rows drawn from the model."""
        sizes = self.schema.sizes
        return mutual_information(pair_counts(self.sample_codes(STRENGTH_ROWS, 0), sizes), sizes)

    def edge_probabilities(self) -> pd.DataFrame:
        """The probability of each arrow, parent × child. Equivalent DAGs split an edge between its
        two directions, so to learn which columns are related, read `edge_table`."""
        return self._labelled(self.arrows().present)

    def _labelled(self, by_arrow: Floats) -> pd.DataFrame:
        names = pd.Index(self.schema.columns, tupleize_cols=False)
        return pd.DataFrame(by_arrow, index=names.rename("parent"), columns=names.rename("child"))

    def edge_table(self) -> pd.DataFrame:
        """Every pair of columns, the likeliest edge first.

        Returns
        -------
        DataFrame
            `source` and `target`; the `probability` of an edge either way, at η = 1 whatever η the
            model predicts with; `directed`, the probability that the edge is there and its
            equivalence class forces source → target; and `strength`, the two columns' mutual
            information in nats (in 20,000 drawn rows, for a model that keeps no counts).

        Examples
        --------
        >>> from hedgerow.core import textbook_network
        >>> textbook_network("burglary").edge_table()["directed"].sum().item()
        4.0
        """
        arrows, strength = self.arrows(), self.information()
        first, second = np.triu_indices(len(strength), 1)
        turned = _lean(arrows)[first, second] < 0
        source, target = np.where(turned, second, first), np.where(turned, first, second)
        probability = arrows.either_way[source, target]
        # Rounded, so that certain edges go by their strength and not by rounding error.
        order = np.lexsort((-strength[source, target], -probability.round(9)))
        source, target, probability = source[order], target[order], probability[order]
        names = pd.Index(self.schema.columns, tupleize_cols=False)
        return pd.DataFrame(
            {
                "source": names.take(source),
                "target": names.take(target),
                "probability": probability,
                "directed": np.minimum(arrows.forced[source, target], probability),
                "strength": strength[source, target],
            }
        )

    def to_networkx(self, threshold: float = LIKELY) -> nx.DiGraph:
        """The columns, and the likely edges.

        Parameters
        ----------
        threshold
            Edges of a higher probability are kept.

        Returns
        -------
        networkx.DiGraph
            One arrow an edge, with the `probability`, `directed` and `strength` of `edge_table`.
            Its direction is a finding only where `directed` is high.

        Examples
        --------
        >>> from hedgerow.core import generate_network
        >>> list(generate_network("chain", 3).to_networkx().edges)
        [('A', 'B'), ('B', 'C')]
        """
        table = self.edge_table()
        likely = table[table["probability"] > threshold]
        graph = nx.empty_graph(self.schema.columns, create_using=nx.DiGraph)
        for edge in likely.to_dict("records"):
            graph.add_edges_from([(edge.pop("source"), edge.pop("target"), edge)])
        return graph


def _lean(arrows: Arrows) -> Floats:
    """Positive at [u, v] if u → v is forced more often than v → u, or else is present more."""
    forced, present = (each - each.T for each in (arrows.forced, arrows.present))
    return np.where(forced != 0, forced, present.round(9))


def _likely_edges(model: Graphical) -> dict[frozenset[Hashable], Hashable | None]:
    """Each likely edge, with the column that it is likely forced to point at, or None."""
    arrows, names = model.arrows(), model.schema.columns
    marks = {}
    for u, v in zip(*np.nonzero(np.triu(arrows.either_way > LIKELY)), strict=True):
        heads = [names[b] for a, b in ((u, v), (v, u)) if arrows.forced[a, b] > LIKELY]
        marks[frozenset((names[u], names[v]))] = heads[0] if heads else None
    return marks


def structure_distance(first: Any, second: Any) -> int:
    """The structural Hamming distance between two networks' equivalence classes.

    Parameters
    ----------
    first, second
        Networks on the same columns, in any order. A mixture stands for the edges, and the forced
        arrows, whose probability is above one half.

    Returns
    -------
    int
        The number of pairs whose edge is missing, extra, reversed, or forced in one only.

    Examples
    --------
    >>> from hedgerow.core import generate_network
    >>> structure_distance(generate_network("chain", 3), generate_network("star", 3))
    2

    References
    ----------
    Tsamardinos, Brown and Aliferis (2006), "The max-min hill-climbing Bayesian network structure
    learning algorithm".
    """
    for model in (first, second):
        if not isinstance(model, Graphical):
            raise InputError(f"structure_distance compares networks, not a {type(model).__name__}.")
    if odd := set(first.schema.columns) ^ set(second.schema.columns):
        raise InputError(
            f"Only one of the two networks has {listing(sorted(odd, key=str))}. "
            "Compare networks on the same columns."
        )
    differences = _likely_edges(first).items() ^ _likely_edges(second).items()
    return len({pair for pair, _ in differences})
