"""When all DAGs can be summed exactly, and with how many parents."""

from dataclasses import replace

import numpy as np

from ..arrays import Ints
from ..structures.dags import MOST_NODES, Dags
from .cells import MAX_CELLS
from .mixture import NetworkMixture

# Left to choose, the learner is exact where that takes about a second.
QUICK_COLUMNS, QUICK_CELLS = 8, 300_000
LIKELY_FULL = 0.05


def exact_dags(dags: Dags, sizes: Ints, tables_given: bool) -> Dags | None:
    """The class with a limit on parents at which to sum exactly, or None if it is too large."""
    if len(sizes) > MOST_NODES:
        return None
    cells = _cells_by_limit(sizes)
    if dags.max_parents is not None:
        return dags if cells[min(dags.max_parents, len(sizes) - 1)] <= MAX_CELLS else None
    limit, least = int((cells <= QUICK_CELLS).sum()) - 1, dags.fewest_parents()
    if tables_given:
        return exact_dags(replace(dags, max_parents=max(limit, least)), sizes, tables_given)
    if len(sizes) > QUICK_COLUMNS or limit < min(least, len(sizes) - 1):
        return None
    return replace(dags, max_parents=limit)


def limit_binds(mixture: NetworkMixture) -> bool:
    """Whether some column may well have all the parents that it is allowed, and so want more."""
    space = mixture.experts.space
    degrees, shares = space.families.indegrees, space.marginals(replace(mixture, eta=1).log_weights)
    full = np.bincount(space.families.children, shares * (degrees == degrees.max()))
    return bool(degrees.max() < space.size - 1 and full.max() > LIKELY_FULL)


def _cells_by_limit(sizes: Ints) -> np.ndarray:
    """The cells of all families with at most 0, 1, … parents."""
    # ∏ (x + size) has, as its coefficients, the cells of all sets of 0, 1, 2, … columns.
    by_members = np.poly(-sizes.astype(float)) * np.arange(len(sizes) + 1)
    return by_members[1:].cumsum()
