"""The exact sum over all DAGs, with its limit on parents and its α chosen from the rows."""

from dataclasses import replace

import numpy as np

from ..arrays import Ints
from ..encoding import Schema
from ..structures.dags import MOST_NODES, Dags
from .cells import MAX_CELLS
from .mixture import NetworkMixture
from .tables import Tables
from .tuning import FIRST_TABLES, fit_exact

# Left to choose, the learner is exact where that is quicker than sampling.
QUICK_COLUMNS, QUICK_CELLS = 8, 300_000
ALPHAS = (2, 8, 32, 128, 512)
LIKELY_FULL = 0.05


def exact_dags(
    schema: Schema, codes: Ints, dags: Dags, tables: Tables | None, eta: float | None, seed: int
) -> NetworkMixture | None:
    """The mixture of all DAGs, or None if there are too many to sum over."""
    if not (limited := _affordable(dags, schema.sizes, tables is not None)):
        return None
    limited = limited.apart_from_constants(schema.columns, schema.sizes)
    if tables is not None:
        return fit_exact(schema, codes, limited, tables, eta, seed)
    first = fit_exact(schema, codes, limited, FIRST_TABLES, 1.0, seed)
    kinds = [replace(FIRST_TABLES, alpha=alpha) for alpha in ALPHAS]
    tried = [replace(first, experts=replace(first.experts, tables=kind)) for kind in kinds]
    mixture = max(tried, key=_gain_over_no_edges)
    if dags.max_parents is None and _limit_binds(mixture):
        return None
    return mixture if eta in (None, 1) else replace(mixture, eta=eta)


def _gain_over_no_edges(mixture: NetworkMixture) -> float:
    """The evidence itself would always favour a large α, as the prior has seen the marginals."""
    space, weights = mixture.experts.space, mixture.log_weights
    alone = (weights - space.log_prior)[space.families.indegrees == 0].sum()
    return float(space.log_partition(weights) - alone)


def _affordable(dags: Dags, sizes: Ints, tables_given: bool) -> Dags | None:
    """The class with a limit on parents at which to sum exactly, or None if it is too large.

    Given tables may be of a kind that only the exact sum takes, so it then goes further.
    """
    if len(sizes) > (MOST_NODES if tables_given else QUICK_COLUMNS):
        return None
    cells, limit = _cells_by_limit(sizes), dags.max_parents
    if limit is None:
        limit = max(int((cells <= QUICK_CELLS).sum()) - 1, dags.fewest_parents())
    fits = cells[min(limit, len(sizes) - 1)] <= (MAX_CELLS if tables_given else QUICK_CELLS)
    return replace(dags, max_parents=limit) if fits else None


def _limit_binds(mixture: NetworkMixture) -> bool:
    """Whether some column may well have all the parents that it is allowed, and so want more."""
    space = mixture.experts.space
    degrees, shares = space.families.indegrees, space.marginals(mixture.log_weights)
    full = np.bincount(space.families.children, shares * (degrees == degrees.max()))
    return bool(degrees.max() < space.size - 1 and full.max() > LIKELY_FULL)


def _cells_by_limit(sizes: Ints) -> np.ndarray:
    """The cells of all families with at most 0, 1, … parents."""
    # ∏ (x + size) has, as its coefficients, the cells of all sets of 0, 1, 2, … columns.
    by_members = np.poly(-sizes.astype(float)) * np.arange(len(sizes) + 1)
    return by_members[1:].cumsum()
