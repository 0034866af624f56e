"""The log-probability of whole rows under each network of a stack."""

from functools import cached_property

import numpy as np
from scipy import sparse

from ..arrays import Floats, Ints, chunks, indicators, places_within, starts_of
from .stack import Stack

# A look-up costs about as much as this many multiplications in a sparse product.
LOOK_UP_COST = 9
# With fewer rows than this, setting up the polynomial costs more than it saves.
FEWEST_ROWS_FOR_POLYNOMIAL = 64
CELLS_AT_ONCE, FEWEST_ROWS_AT_ONCE = 2**18, 64


class Scorer:
    """Maps codes (n, rows) to each network's sum of log tables, (M, rows).

    Only the families marked in `counted` are summed, and only their columns are read. Those that
    networks share are looked up once. Thousands of forests share none, so their small tables are
    summed as one polynomial of degree two in the states' indicators: a matrix product. A sampler
    can ask for single `precision`, which halves its time.
    """

    def __init__(
        self, stack: Stack, rows: int, counted: np.ndarray | None = None, precision: type = float
    ) -> None:
        self.stack, self.precision = stack, precision
        counted = np.ones(len(stack.families), dtype=bool) if counted is None else counted
        small = counted & _small_tables(stack, rows)
        self.looked_up = np.flatnonzero(counted & ~small)
        self.polynomial = _Polynomial(stack, small, precision) if small.any() else None

    @cached_property
    def holders(self) -> sparse.csr_array:
        """(M, families looked up): 1 where the network has the family."""
        members = self.stack.members
        network, node = np.nonzero(np.isin(members, self.looked_up, kind="table"))
        places = network, self.looked_up.searchsorted(members[network, node])
        shape = len(members), len(self.looked_up)
        return sparse.csr_array((np.ones(len(network)), places), shape=shape)

    def __call__(self, codes: Ints) -> Floats:
        stack = self.stack
        if self.polynomial is None:
            scores: Floats = np.zeros((len(stack), codes.shape[1]), self.precision)
        else:
            scores = self.polynomial(codes)
        if len(self.looked_up):
            for rows in chunks(codes.shape[1], len(self.looked_up), cells=2**20):
                cells = stack.locate(self.looked_up, codes[:, rows])
                scores[:, rows] += self.holders @ stack.log_cells.take(cells)
        return scores


def _small_tables(stack: Stack, rows: int) -> np.ndarray:
    """Which families are quicker in the polynomial. A table with a zero has no finite terms."""
    shared = len(stack.families) < stack.members.size / 2
    if shared or not stack.is_forests or rows < FEWEST_ROWS_FOR_POLYNOMIAL:
        return np.zeros(len(stack.families), dtype=bool)
    positive = np.minimum.reduceat(stack.cells, stack.starts[:-1]) > 0
    return positive & ((stack.shapes - 1).prod(axis=1) <= LOOK_UP_COST)


class _Polynomial:
    """ln T[u, a] = ln T[0, a] + (ln T[u, 0] − ln T[0, 0]) + a term that is 0 if u or a is."""

    def __init__(self, stack: Stack, small: np.ndarray, precision: type) -> None:
        self.sizes = stack.sizes
        first, states = starts_of(stack.sizes), stack.sizes.sum()

        network, node = np.nonzero(small[stack.members])
        family = stack.members[network, node]
        lengths = np.diff(stack.starts)[family]
        network, node, family = np.repeat([network, node, family], lengths, axis=1)
        offset = places_within(lengths)
        u, a = np.divmod(offset, stack.sizes[node])
        logs, start = stack.log_cells, stack.starts[family]
        cell, parent_state = start + offset, first[stack.scopes[family, 0]] + u
        child_state = first[node] + a

        single, pair = (u == 0) | (a == 0), (u > 0) & (a > 0)
        place = network * states + np.where(u == 0, child_state, parent_state)
        terms = logs[cell] - np.where(u == 0, 0, logs[start])
        sums = np.bincount(place[single], terms[single], minlength=len(stack) * states)
        self.singles: Floats = sums.reshape(len(stack), states).astype(precision)

        terms = (terms - logs[cell - a] - logs[start + a] + 2 * logs[start])[pair]
        ends = np.sort([parent_state[pair], child_state[pair]], axis=0)
        pairs, place = np.unique(ends[0] * states + ends[1], return_inverse=True)
        self.ends = np.divmod(pairs, states)
        self.pairs = sparse.csr_array(
            (terms, (network[pair], place)), shape=(len(stack), len(pairs)), dtype=precision
        )

    def __call__(self, codes: Ints) -> Floats:
        holds = indicators(codes, self.sizes)
        precision = self.singles.dtype
        scores = np.empty((len(self.singles), codes.shape[1]), precision)
        # Few rows at a time, so that the products stay in the cache.
        width = min(len(holds) + self.pairs.shape[1], CELLS_AT_ONCE // FEWEST_ROWS_AT_ONCE)
        for rows in chunks(codes.shape[1], width, CELLS_AT_ONCE):
            part = np.ascontiguousarray(holds[:, rows])
            both = part.take(self.ends[0], axis=0) & part.take(self.ends[1], axis=0)
            scores[:, rows] = self.singles @ part.astype(precision)
            scores[:, rows] += self.pairs @ both.astype(precision)
        return scores
