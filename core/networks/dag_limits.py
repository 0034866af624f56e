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
    """The class with a limit on parents at which to sum exactly, or None if it is too large.

    Given tables need no cross-validation, which leaves time for a larger sum.
    """
    if len(sizes) > (MOST_NODES if tables_given else QUICK_COLUMNS):
        return None
    cells, limit = _cells_by_limit(sizes), dags.max_parents
    if limit is None:
        limit = max(int((cells <= QUICK_CELLS).sum()) - 1, dags.fewest_parents())
    fits = cells[min(limit, len(sizes) - 1)] <= (MAX_CELLS if tables_given else QUICK_CELLS)
    return replace(dags, max_parents=limit) if fits else None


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
