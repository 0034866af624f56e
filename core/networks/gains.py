"""What each pair of columns says about an edge between them, from one pass of pair counts."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse
from scipy.special import gammaln, xlogy

from ..arrays import Floats, Ints, chunks, starts_of
from ..structures.forests import edge_cost


def smoothed_marginals(codes: Ints, sizes: Ints) -> Floats:
    """Each column's add-one frequencies, column after column: (all states,)."""
    counts = [
        np.bincount(column, minlength=size)[:size] + 1.0
        for column, size in zip(codes, sizes, strict=True)
    ]
    return np.concatenate([each / each.sum() for each in counts])


def pair_gains(pairs: Ints, sizes: Ints, marginals: Floats, alpha: float) -> Floats:
    """ln of the Bayes factor for an edge between each two columns, with `BDe(alpha)` tables."""
    joint = np.empty((len(pairs), len(sizes)))
    for part in chunks(len(pairs), len(pairs)):
        prior = alpha * np.outer(marginals[part], marginals)
        joint[part] = _by_column(gammaln(pairs[part] + prior) - gammaln(prior), sizes)
    prior, counts = alpha * marginals, pairs.diagonal()
    alone = _by_column(gammaln(counts + prior) - gammaln(prior), sizes)
    whole = gammaln(counts[: sizes[0]].sum() + alpha) - gammaln(alpha)
    gains = _by_column(joint.T, sizes) - alone - alone[:, None] + whole
    np.fill_diagonal(gains, 0)
    return gains


def best_pair_gains(
    pairs: Ints, sizes: Ints, marginals: Floats, alphas: Sequence[float]
) -> tuple[float, Floats]:
    """The α at which the columns' best edges gain most, and `pair_gains` at it.

    Too little smoothing would hide the edges of columns with many states.
    """
    tried = {alpha: pair_gains(pairs, sizes, marginals, alpha) for alpha in alphas}
    cost = edge_cost(len(sizes))
    alpha = max(tried, key=lambda alpha: (tried[alpha].max(axis=1) - cost).clip(0).sum())
    return alpha, tried[alpha]


def mutual_information(pairs: Ints, sizes: Ints) -> Floats:
    """Of each two columns, in nats."""
    rows = max(int(pairs.diagonal()[: sizes[0]].sum()), 1)
    n_log_n, ends = _n_log_n(rows, pairs.size), np.append(0, sizes.cumsum())
    by_column = sparse.csr_array((np.ones(len(pairs)), np.arange(len(pairs)), ends))
    by_state = np.empty((len(pairs), len(sizes)))
    for states in chunks(len(pairs), len(pairs), cells=2**16):
        by_state[states] = (by_column @ n_log_n(pairs[:, states])).T
    # Σ N ln N over a table is rows × (ln rows − its entropy).
    information = by_column @ by_state
    alone = information.diagonal().copy()
    information -= alone
    information -= alone[:, None] - rows * np.log(rows)
    information /= rows
    return information.clip(0, out=information)


def _n_log_n(most: int, cells: int) -> Callable[[Ints], Floats]:
    """N ln N of counts up to `most`. It is looked up where the cells outnumber their values."""
    if cells < most:
        return lambda counts: xlogy(counts, counts)
    return xlogy(np.arange(most + 1), np.arange(most + 1)).take


def _by_column(values: Floats, sizes: Ints) -> Floats:
    """Sum the last axis over each column's states."""
    return np.add.reduceat(values, starts_of(sizes), axis=-1)
