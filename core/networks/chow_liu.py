"""The baseline: the single tree of greatest likelihood (Chow and Liu, 1968)."""

from collections import defaultdict

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints, starts_of
from ..encoding import Schema, encode_table
from ..errors import positive_number
from ..structures.prim import prim
from .bayes_net import BayesNet
from .blanks import completions
from .gains import mutual_information
from .pairs import pair_counts


def chow_liu(table: pd.DataFrame, alpha: float = 1.0, seed: int = 0) -> BayesNet:
    """The spanning tree of most mutual information, rooted at the first column, with add-α tables.

    Parameters
    ----------
    table
        The rows to learn from. Blanks are missing values, and are learned through.
    alpha
        Added to each count.
    seed
        Draws the blanks, if there are any.

    Returns
    -------
    BayesNet

    Examples
    --------
    >>> table = pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 1, 1], "c": [0, 0, 1, 1]})
    >>> chow_liu(table).parents["c"]
    ('a',)

    References
    ----------
    Chow and Liu (1968), "Approximating discrete probability distributions with dependence trees".
    """
    alpha = positive_number("alpha", alpha)
    schema, codes = encode_table(table)
    drawn = completions(
        schema, codes, lambda filled, _: chow_liu_of_codes(schema, filled, alpha).stack, seed
    )
    pooled = np.hstack(drawn) if len(drawn) > 1 else drawn[0]
    return chow_liu_of_codes(schema, pooled, alpha * len(drawn))


def chow_liu_of_codes(schema: Schema, codes: Ints, alpha: float) -> BayesNet:
    counts = pair_counts(codes, schema.sizes)
    parents = prim(mutual_information(counts, schema.sizes))[1]
    parent_nodes = ((), *((parent,) for parent in parents[1:].tolist()))
    return BayesNet(schema, parent_nodes, _tables(counts, schema.sizes, parents, alpha))


def _tables(counts: Ints, sizes: Ints, parents: Ints, alpha: float) -> tuple[Floats, ...]:
    """Each column's add-α table given its parent. Those of one shape are made together."""
    starts, alike = starts_of(sizes), defaultdict(list)
    for node, shape in enumerate(zip(sizes[parents[1:]].tolist(), sizes[1:].tolist(), strict=True)):
        alike[shape].append(node + 1)
    root = counts.diagonal()[: sizes[0]] + alpha
    tables = {0: root / root.sum()}
    for (given, own), nodes in alike.items():
        lines = starts[parents[nodes], None, None] + np.arange(given)[:, None]
        smoothed = counts[lines, starts[nodes, None, None] + np.arange(own)] + alpha
        tables.update(zip(nodes, smoothed / smoothed.sum(axis=-1, keepdims=True), strict=True))
    return tuple(tables[node] for node in range(len(sizes)))
