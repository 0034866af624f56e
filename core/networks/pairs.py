"""The joint counts of every pair of columns."""

import itertools

import numpy as np
from scipy import sparse

from ..arrays import Ints, chunks
from ..errors import InputError

MAX_STATES = 6000
# Bit masks cost (k−1)² / 64 steps a row and pair, tallying about 3: they cross near 14 states.
MOST_STATES_FOR_BITS = 14


def pair_counts(codes: Ints, sizes: Ints) -> Ints:
    """(K, K) over all K states, column after column: how many rows hold both of two states."""
    if sizes.sum() > MAX_STATES:
        raise InputError(
            f"The columns have {sizes.sum():,} states in all, and the limit is {MAX_STATES:,}. "
            "Leave out or bin the columns with most states."
        )
    return (_by_bits if sizes.mean() <= MOST_STATES_FOR_BITS else _by_tally)(codes, sizes)


def _by_bits(codes: Ints, sizes: Ints) -> Ints:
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
    # Each state as a signed sum of masks; the last mask is of all rows.
    kept, firsts = np.arange(len(later)), np.unique(first)
    signs = np.repeat(np.array([1, -1, 1], np.int32), [len(later), len(later), len(firsts)])
    state = np.concatenate([later, first[later], firsts])
    mask = np.concatenate([kept, kept, np.full(len(firsts), len(later))])
    complete = sparse.csr_array((signs, (state, mask)), shape=(len(column), len(masks)))
    return complete @ (complete @ _overlaps(masks.view(np.uint64))).T


def _overlaps(masks: Ints) -> Ints:
    """The number of bits that each two masks share."""
    both = np.zeros((len(masks), len(masks)), dtype=np.int32)
    for words in chunks(masks.shape[1], 1, cells=256):  # Fits the cache, and sums fit 16 bits.
        piece = np.ascontiguousarray(masks[:, words])
        for index, mask in enumerate(piece):
            bits = np.bitwise_count(piece[index:] & mask)
            both[index, index:] += np.einsum("ij->i", bits, dtype=np.uint16)
    return np.maximum(both, both.T)


def _by_tally(codes: Ints, sizes: Ints) -> Ints:
    spans = [slice(end - size, end) for size, end in zip(sizes, sizes.cumsum(), strict=True)]
    counts = np.zeros((sizes.sum(), sizes.sum()), dtype=np.int32)
    for u, v in itertools.combinations_with_replacement(range(len(sizes)), 2):
        cells = codes[u].astype(np.intp) * sizes[v] + codes[v]
        table = np.bincount(cells, minlength=sizes[u] * sizes[v]).reshape(sizes[u], sizes[v])
        counts[spans[u], spans[v]], counts[spans[v], spans[u]] = table, table.T
    return counts
