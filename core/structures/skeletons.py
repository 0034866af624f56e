"""Skeletons as users give them: checked, and completed to a chordal graph."""

from collections.abc import Hashable, Iterable, Sequence
from difflib import get_close_matches

import networkx as nx

from ..errors import InputError
from .chordal import Edge, completion

_MOST_LISTED = 12


def skeleton_from_edges(
    edges: nx.Graph | Iterable[Edge], columns: Sequence[Hashable] | None = None
) -> nx.Graph:
    """A new undirected graph with these edges. Self-loops and repeated edges are refused.

    With `columns`, those are its nodes, and a name that differs from just one column in case or
    type (`"1"` for `1`) stands for that column.

    >>> list(skeleton_from_edges([("Rain", "wet")], ["rain", "wet", "cold"]).edges)
    [('rain', 'wet')]
    """
    graph = nx.Graph()
    if isinstance(edges, nx.Graph):
        graph.add_nodes_from(edges)
        edges = edges.edges()
    elif isinstance(edges, str) or not isinstance(edges, Iterable):
        raise InputError(f"A skeleton is a networkx graph or a list of edges, not {edges!r}.")
    graph.add_nodes_from([] if columns is None else columns)
    spellings: dict[str, list[Hashable]] = {}
    for column in [] if columns is None else columns:
        spellings.setdefault(str(column).casefold(), []).append(column)

    def column_for(name: Hashable) -> Hashable:
        matches = spellings.get(str(name).casefold(), [])
        return matches[0] if len(matches) == 1 else name

    for number, edge in enumerate(edges, 1):
        if isinstance(edge, str) or not hasattr(edge, "__len__") or len(edge) != 2:
            raise InputError(f"Edge {number} is {edge!r}, but an edge is a pair of names.")
        one, other = map(column_for, edge)
        if one == other:
            raise InputError(f"Edge {number} joins {one!r} to itself. Remove it.")
        if graph.has_edge(one, other):
            raise InputError(
                f"Edge {number} joins {one!r} and {other!r} a second time. A skeleton's edges "
                "have no direction, so list each pair once."
            )
        graph.add_edge(one, other)
    if columns is not None:
        check_names(graph, columns)
    return graph


def complete_skeleton(skeleton: nx.Graph | Iterable[Edge]) -> nx.Graph:
    """The skeleton with a few edges added to make it chordal; none if it already is.

    >>> complete_skeleton(nx.cycle_graph(4)).number_of_edges()
    5
    """
    graph = skeleton_from_edges(skeleton)
    graph.add_edges_from(completion(graph))
    return graph


def check_names(skeleton: nx.Graph, columns: Sequence[Hashable]) -> None:
    """Refuse a skeleton with a node that is not one of the columns."""
    known = set(columns)
    if unknown := [node for node in skeleton if node not in known]:
        spellings = {str(column).casefold(): column for column in columns}
        close = get_close_matches(str(unknown[0]).casefold(), spellings, n=1)
        hint = f"For {unknown[0]!r}, did you mean {spellings[close[0]]!r}? " if close else ""
        raise InputError(
            f"The skeleton names {listing(unknown)}, but the table has no such column. "
            f"{hint}Use only {listing(columns)}."
        )


def listing(names: Sequence[Hashable]) -> str:
    """Names for a message.

    >>> listing(["a", "b", 3])
    "'a', 'b' and 3"
    """
    shown = [repr(name) for name in list(names)[:_MOST_LISTED]]
    if len(names) > _MOST_LISTED:
        shown.append(f"{len(names) - _MOST_LISTED:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
