"""Skeletons as users give them: checked, and completed to a chordal graph."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from difflib import get_close_matches

import networkx as nx

from ..errors import InputError
from ..words import listing
from .chordal import Edge, completion


def skeleton_from_edges(
    edges: nx.Graph | Iterable[Edge], columns: Sequence[Hashable] | None = None
) -> nx.Graph:
    """A new undirected graph with these edges. Self-loops and repeated edges are refused.

    With `columns`, those are its nodes, and a name that differs from just one column in case or
    type (`"1"` for `1`) stands for that column.

    >>> list(skeleton_from_edges([("Rain", "wet")], ["rain", "wet", "cold"]).edges)
    [('rain', 'wet')]
    """
    if isinstance(edges, str) or not isinstance(edges, Iterable):
        raise InputError(f"A skeleton is a networkx graph or a list of edges, not {edges!r}.")
    pairs = list(edges.edges() if isinstance(edges, nx.Graph) else edges)
    for number, edge in enumerate(pairs, 1):
        if isinstance(edge, str) or not hasattr(edge, "__len__") or len(edge) != 2:
            raise InputError(f"Edge {number} is {edge!r}, but an edge is a pair of names.")
    names = list(edges) if isinstance(edges, nx.Graph) else [end for edge in pairs for end in edge]
    nodes = names if columns is None else columns
    graph, meant = nx.empty_graph(nodes), _columns_named(names, list(dict.fromkeys(nodes)))
    for number, edge in enumerate(pairs, 1):
        one, other = (meant[end] for end in edge)
        if one == other:
            raise InputError(f"Edge {number} joins {one!r} to itself. Remove it.")
        if graph.has_edge(one, other):
            raise InputError(
                f"Edge {number} joins {one!r} and {other!r} a second time. A skeleton's edges "
                "have no direction, so list each pair once."
            )
        graph.add_edge(one, other)
    return graph


def complete_skeleton(skeleton: nx.Graph | Iterable[Edge]) -> nx.Graph:
    """The skeleton with a few edges added to make it chordal; none if it already is.

    Parameters
    ----------
    skeleton
        A networkx graph or a list of edges.

    Returns
    -------
    networkx.Graph

    Examples
    --------
    >>> complete_skeleton(nx.cycle_graph(4)).number_of_edges()
    5
    """
    graph = skeleton_from_edges(skeleton)
    graph.add_edges_from(completion(graph))
    return graph


def _columns_named(
    names: Iterable[Hashable], columns: Sequence[Hashable]
) -> dict[Hashable, Hashable]:
    """The column that each name stands for."""
    known, spellings = set(columns), defaultdict(list)
    for column in columns:
        spellings[str(column).casefold()].append(column)
    found = {
        name: [name] if name in known else spellings.get(str(name).casefold(), []) for name in names
    }
    if unknown := [name for name, matches in found.items() if len(matches) != 1]:
        close = get_close_matches(str(unknown[0]).casefold(), spellings, n=1)
        hint = f"For {unknown[0]!r}, did you mean {spellings[close[0]][0]!r}? " if close else ""
        raise InputError(
            f"The skeleton names {listing(unknown)}, not among the table's variables. "
            f"{hint}Use only {listing(columns, 12)}."
        )
    return {name: matches[0] for name, matches in found.items()}
