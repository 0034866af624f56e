"""The joint counts of every pair of columns."""

import itertools

import numpy as np
from scipy import sparse

from ..arrays import Floats, Ints, chunks
from ..errors import InputError

MAX_STATES = 6000
# Bit masks cost (k−1)² / 64 steps a row and pair, tallying about 3: they cross near 14 states.
MOST_STATES_FOR_BITS = 14


def pair_counts(codes: Ints, sizes: Ints) -> Floats:
    """(K, K) over all K states, column after column: how many rows hold both of two states."""
    if sizes.sum() > MAX_STATES:
        raise InputError(
            f"The columns have {sizes.sum():,} states in all, and the limit is {MAX_STATES:,}. "
            "Leave out or bin the columns with most states."
        )
    return (_by_bits if sizes.mean() <= MOST_STATES_FOR_BITS else _by_tally)(codes, sizes)


def _by_bits(codes: Ints, sizes: Ints) -> Floats:
    """Popcounts of packed masks. A column's first state is what the others leave of all rows."""
    column = np.repeat(np.arange(len(sizes)), sizes)
    first = (sizes.cumsum() - sizes)[column]
    later = np.flatnonzero(np.arange(len(column)) != first)
    rows = codes.shape[1]
    masks = np.zeros((len(later) + 1, -(-rows // 64) * 8), dtype=np.uint8)
    masks[-1, : -(-rows // 8)] = np.packbits(np.ones(rows, dtype=bool))
    for part in chunks(len(later), rows):
        states = (later[part] - first[later[part]]).astype(codes.dtype)
        masks[part, : -(-rows // 8)] = np.packbits(codes[column[later[part]]] == states[:, None], 1)
    words = masks.view(np.uint64)
    both = np.zeros((len(words), len(words)))
    for part in chunks(words.shape[1], 1, cells=1000):  # 64,000 rows: the sums fit 16 bits
        piece = np.ascontiguousarray(words[:, part])
        for index, mask in enumerate(piece):
            both[index, index:] += np.einsum(
                "ij->i", np.bitwise_count(piece[index:] & mask), dtype=np.uint16
            )
    both += np.triu(both, 1).T
    kept, firsts = np.arange(len(later)), np.unique(first)
    signs = np.r_[np.ones(len(later)), -np.ones(len(later)), np.ones(len(firsts))]
    places = np.r_[later, first[later], firsts], np.r_[kept, kept, np.full(len(firsts), len(later))]
    complete = sparse.csr_array((signs, places), shape=(len(column), len(words)))
    return complete @ (complete @ both).T


def _by_tally(codes: Ints, sizes: Ints) -> Floats:
    spans = [slice(end - size, end) for size, end in zip(sizes, sizes.cumsum(), strict=True)]
    counts = np.zeros((sizes.sum(), sizes.sum()))
    for u, v in itertools.combinations_with_replacement(range(len(sizes)), 2):
        cells = codes[u].astype(np.intp) * sizes[v] + codes[v]
        table = np.bincount(cells, minlength=sizes[u] * sizes[v]).reshape(sizes[u], sizes[v])
        counts[spans[u], spans[v]], counts[spans[v], spans[u]] = table, table.T
    return counts
