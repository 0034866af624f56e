"""The baseline: the single tree of greatest likelihood (Chow and Liu, 1968)."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import xlogy

from ..arrays import Ints, chunks
from ..data.encoding import encode_table
from ..data.schema import Schema
from ..errors import positive_number
from ..structures.prim import prim
from .bayes_net import BayesNet
from .blanks import completions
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
    sizes = schema.sizes
    counts, ends = pair_counts(codes, sizes), np.append(0, sizes.cumsum())
    possible = np.arange(codes.shape[1] + 1)
    terms = xlogy(possible, possible)
    by_column = sparse.csr_array((np.ones(ends[-1]), np.arange(ends[-1]), ends))
    by_state = np.empty((len(counts), len(sizes)))
    for states in chunks(len(counts), len(counts), cells=2**16):
        by_state[states] = (by_column @ terms.take(counts[:, states])).T
    # Σ N ln N over a table is, up to a constant, minus rows × its entropy.
    information = by_column @ by_state
    alone = information.diagonal().copy()
    information -= alone
    information -= alone[:, None]
    parents = prim(information)[1].tolist()

    spans = list(map(slice, ends[:-1].tolist(), ends[1:].tolist()))
    tables = [counts.diagonal()[spans[0]] + alpha]
    tables += [counts[spans[u], spans[v]] + alpha for v, u in enumerate(parents) if v]
    return BayesNet(
        schema,
        ((), *((parent,) for parent in parents[1:])),
        tuple(table / table.sum(axis=-1, keepdims=True) for table in tables),
    )
