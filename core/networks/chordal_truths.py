"""Known networks for the chordal learner, and what data can tell about their arrows."""

from dataclasses import replace
from itertools import combinations

import networkx as nx
import numpy as np

from ..arrays import Floats, seeded
from ..errors import InputError, check_choice, whole_number
from ..structures.orientations import Orientations
from .bayes_net import BayesNet
from .generators import network_on

CHORDAL_SHAPES = ("path", "star", "k-tree", "random chordal")
_RECENT_CLIQUES = 4
_COLLIDER_ODDS = 4  # most small uniform orientations have no collider, and so no arrow to learn

# For each variable: its parents, and P(yes) for each setting of them, "no" before "yes".
_TEXTBOOK = {
    # Pearl (1988), with the numbers of Russell and Norvig.
    "burglary": {
        "burglary": ((), 0.001),
        "earthquake": ((), 0.002),
        "alarm": (("burglary", "earthquake"), [[0.001, 0.29], [0.94, 0.95]]),
        "John calls": (("alarm",), [0.05, 0.9]),
        "Mary calls": (("alarm",), [0.01, 0.7]),
    },
    # Lauritzen and Spiegelhalter (1988).
    "asia": {
        "Asia": ((), 0.01),
        "TB": (("Asia",), [0.01, 0.05]),
        "smoker": ((), 0.5),
        "cancer": (("smoker",), [0.01, 0.1]),
        "bronchitis": (("smoker",), [0.3, 0.6]),
        "either": (("TB", "cancer"), [[0, 1], [1, 1]]),
        "X-ray": (("either",), [0.05, 0.98]),
        "dyspnoea": (("bronchitis", "either"), [[0.1, 0.7], [0.8, 0.9]]),
    },
}


def textbook_network(name: str) -> BayesNet:
    """A small network from the literature.

    Parameters
    ----------
    name
        "burglary" or "asia". Asia's skeleton is not chordal.

    Returns
    -------
    BayesNet

    Examples
    --------
    >>> textbook_network("burglary").parents["alarm"]
    ('burglary', 'earthquake')

    References
    ----------
    Pearl (1988), "Probabilistic Reasoning in Intelligent Systems".
    Lauritzen and Spiegelhalter (1988), "Local computations with probabilities on graphical
    structures and their application to expert systems".
    """
    if (families := _TEXTBOOK.get(str(name).lower())) is None:
        raise InputError(f"The textbook networks are 'burglary' and 'asia', not {name!r}.")
    return BayesNet.from_tables(
        states=dict.fromkeys(families, ("no", "yes")),
        parents={node: parents for node, (parents, _) in families.items()},
        tables={
            node: np.stack([1 - np.array(yes), np.array(yes)], axis=-1)
            for node, (_, yes) in families.items()
        },
    )


def generate_chordal_network(
    shape: str = "random chordal",
    variables: int = 8,
    max_parents: int = 2,
    states: int = 2,
    strength: float = 0.8,
    seed: int = 0,
) -> BayesNet:
    """A random orientation of a chordal graph, with random tables.

    Parameters
    ----------
    shape
        "path", "star", "k-tree", or "random chordal", which has cliques of every size up to k + 1.
    variables, max_parents, states
        How many variables; k, from 1 to 4; and the states of each variable.
    strength
        About how often a variable copies its one parent, or is the OR or the AND (the greatest or
        the least) of its several.
    seed
        Draws the graph and the tables.

    Returns
    -------
    BayesNet

    Examples
    --------
    >>> skeleton_of(generate_chordal_network("k-tree", 10)).number_of_edges()
    17
    """
    size = whole_number("variables", variables, 1, 2000)
    limit = whole_number("max_parents", max_parents, 1, 4)
    rng = seeded(whole_number("seed", seed))
    skeleton = _skeleton(shape, size, limit, rng)
    space = Orientations(skeleton, limit).over(range(size))
    parents = list(map(space.families.parents_of, range(len(space.families))))
    colliding = np.array([bool(_unmarried(skeleton, each)) for each in parents])
    structure = space.sample(np.log(_COLLIDER_ODDS) * colliding, 1, rng)[0]
    network = network_on(tuple(parents[family] for family in structure), states, strength, rng)
    return replace(network, tables=tuple(_gated(table, strength, rng) for table in network.tables))


def skeleton_of(network: BayesNet) -> nx.Graph:
    """A network's graph without its arrowheads.

    Parameters
    ----------
    network
        A `BayesNet`.

    Returns
    -------
    networkx.Graph
        With a node for every column.

    Examples
    --------
    >>> sorted(skeleton_of(textbook_network("burglary"))["alarm"])
    ['John calls', 'Mary calls', 'burglary', 'earthquake']
    """
    graph = nx.empty_graph(network.schema.columns)
    graph.add_edges_from((u, v) for v, parents in network.parents.items() for u in parents)
    return graph


def equivalent_shares(network: BayesNet) -> dict[tuple[int, int], float]:
    """For each edge, the share of Markov-equivalent DAGs in which it points the same way.

    Those have the same skeleton, here chordal, and the same colliders (Verma and Pearl, 1990).
    They fit any data equally well, so this is where a balanced learner's probabilities end up.

    >>> equivalent_shares(generate_chordal_network("path", 2, seed=1))
    {(1, 0): 0.5}
    """
    skeleton = nx.Graph(network.edges)
    limit = max(map(len, network.parent_nodes))
    space = Orientations(skeleton, limit).over(range(len(network.parent_nodes)))
    families = [(v, space.families.parents_of(f)) for f, v in enumerate(space.families.children)]

    wanted = [_unmarried(skeleton, parents) for parents in network.parent_nodes]
    differs = [_unmarried(skeleton, parents) != wanted[child] for child, parents in families]
    marginals = space.marginals(-1e6 * np.array(differs))
    shares = dict.fromkeys(network.edges, 0.0)
    for (child, parents), marginal in zip(families, marginals.tolist(), strict=True):
        for parent in set(parents) & set(network.parent_nodes[child]):
            shares[parent, int(child)] += marginal
    return shares


def _gated(table: Floats, strength: float, rng: np.random.Generator) -> Floats:
    """Follow the greatest or the least of several parents, so that one explains the others away."""
    if table.ndim < 3:
        return table
    gate = (np.max, np.min)[rng.integers(2)](np.indices(table.shape[:-1]), axis=0)
    return strength * np.eye(table.shape[-1])[gate] + (1 - strength) * table


def _unmarried(skeleton: nx.Graph, parents: tuple[int, ...]) -> set[tuple[int, int]]:
    """The pairs of parents that make their child a collider."""
    return {pair for pair in combinations(sorted(parents), 2) if not skeleton.has_edge(*pair)}


def _skeleton(shape: str, size: int, width: int, rng: np.random.Generator) -> nx.Graph:
    check_choice("shape", shape, CHORDAL_SHAPES)
    if shape in ("path", "star"):
        return nx.path_graph(size) if shape == "path" else nx.star_graph(size - 1)
    # Each node joins the least busy part of a recent clique, so that no hub grows with the size.
    graph, cliques = nx.empty_graph(size), [[0]]
    for node in range(1, size):
        reach = min(len(cliques), _RECENT_CLIQUES)
        clique = rng.permutation(cliques[-1 - rng.integers(reach)]).tolist()
        joined = sorted(clique, key=graph.degree)
        joined = joined[: width if shape == "k-tree" else rng.integers(width) + 1]
        graph.add_edges_from((other, node) for other in joined)
        if len(joined) == len(clique):
            cliques = [known for known in cliques if set(known) != set(clique)]
        cliques = [*cliques[-_RECENT_CLIQUES:], [*joined, node]]
    return graph
