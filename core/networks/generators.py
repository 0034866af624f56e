"""Networks to learn, whose truth is known."""

import string

import networkx as nx
import numpy as np

from ..arrays import seeded
from ..encoding import Schema
from ..errors import InputError, check_choice, whole_number
from .bayes_net import BayesNet

SHAPES = ("chain", "star", "random tree", "not a tree")


def generate_network(
    shape: str = "random tree",
    variables: int = 10,
    states: int = 2,
    strength: float = 0.6,
    seed: int = 0,
) -> BayesNet:
    """A network of a simple shape, with random tables.

    Parameters
    ----------
    shape
        "chain", "star", a uniformly "random tree", or a ladder of triangles that is "not a tree".
    variables, states
        How many variables, and the states of each.
    strength
        About how often a variable copies a parent; otherwise it is noise. Each edge has its own
        strength, up to a third weaker.
    seed
        Draws the graph and the tables.

    Returns
    -------
    BayesNet

    Examples
    --------
    >>> generate_network("chain", 3).parents
    {'A': (), 'B': ('A',), 'C': ('B',)}
    """
    size = whole_number("variables", variables, 1, 2000)
    rng = seeded(whole_number("seed", seed))
    return network_on(_parents(shape, size, rng), states, strength, rng)


def network_on(
    parents: tuple[tuple[int, ...], ...], states: int, strength: float, rng: np.random.Generator
) -> BayesNet:
    """Random tables of the given strength on a DAG, with variables named A, B, C, …"""
    size, states = len(parents), whole_number("states", states, 2, 50)
    if not 0 <= strength <= 1:
        raise InputError(f"strength must be from 0 to 1, not {strength!r}.")
    tables = []
    for above in parents:
        table = rng.dirichlet(np.full(states, 10.0))
        if above:
            copies = np.eye(states)[np.indices([states] * len(above))].mean(axis=0)
            share = strength * rng.uniform(2 / 3, 1)
            table = share * copies + (1 - share) * table
        tables.append(table)
    names = string.ascii_uppercase[:size] if size <= 26 else [f"X{v + 1}" for v in range(size)]
    return BayesNet(Schema(tuple(names), (tuple(range(states)),) * size), parents, tuple(tables))


def _parents(shape: str, size: int, rng: np.random.Generator) -> tuple[tuple[int, ...], ...]:
    check_choice("shape", shape, SHAPES)
    if shape == "random tree" and size > 1:
        tree = nx.from_prufer_sequence(rng.integers(size, size=size - 2).tolist())
        above = {child: parent for parent, child in nx.bfs_edges(tree, 0)}
        return ((), *((above[v],) for v in range(1, size)))
    if shape == "star":
        return ((), *[(0,)] * (size - 1))
    reach = 2 if shape == "not a tree" else 1
    return tuple(tuple(range(max(v - reach, 0), v)) for v in range(size))
