"""The joint counts of every pair of columns."""

import itertools

import numpy as np
from scipy import sparse

from ..arrays import Ints, chunks, places_within
from ..errors import InputError

MAX_STATES = 6000
# Bit masks cost (k−1)² / 64 steps a row and pair, tallying about 3: they cross near 14 states.
MOST_STATES_FOR_BITS = 14
CACHE_WORDS = 2**15
FEWEST_WORDS, MOST_WORDS = 128, 1023  # of a mask at a time; the bits of the most sum in 16 bits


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
    columns, states = np.arange(len(sizes)).repeat(sizes), places_within(sizes)
    firsts, later = (states == 0).nonzero()[0], states.nonzero()[0]
    shared = _overlaps(_masks(codes, columns[later], states[later].astype(codes.dtype)))
    # A mask adds to its own state and takes from its column's first; the last adds to each first.
    touched = np.append(np.column_stack([firsts[columns[later]], later]), firsts)
    signs = np.ones(len(touched), np.int32)
    signs[: 2 * len(later) : 2] = -1
    starts = np.append(np.arange(0, 2 * len(shared), 2), len(touched))
    complete = sparse.csc_array((signs, touched, starts), shape=(len(states), len(shared)))
    return complete @ (complete @ shared).T


def _masks(codes: Ints, columns: Ints, states: Ints) -> Ints:
    """In 64-bit words, the rows in which each column has its state; and lastly, all rows."""
    rows = codes.shape[1]
    masks = np.zeros((len(states) + 1, -(-rows // 64)), dtype=np.uint64)
    packed = masks.view(np.uint8)[:, : -(-rows // 8)]
    for part in chunks(len(states), rows):
        packed[part] = np.packbits(codes[columns[part]] == states[part, None], axis=1)
    packed[-1] = np.packbits(np.ones(rows, dtype=bool))
    return masks


def _overlaps(masks: Ints) -> Ints:
    """The number of bits that each two masks share.

    The masks are laid against themselves turned by 0, 1, 2 … places. Half a turn meets every pair,
    and each step is one long loop over memory, which NumPy runs faster than many short ones.
    """
    count, turns = len(masks), len(masks) // 2 + 1
    shared = np.zeros((turns, count), dtype=np.int32)
    width = min(max(CACHE_WORDS // count, FEWEST_WORDS), MOST_WORDS)
    for words in chunks(masks.shape[1], 1, width):
        twice = np.concatenate([masks[:, words], masks[:turns, words]])
        piece, common = twice[:count], np.empty_like(twice[:count])
        for part in chunks(turns, piece.size, 4 * CACHE_WORDS):
            bits = np.empty((part.stop - part.start, *piece.shape), dtype=np.uint8)
            for turn, out in enumerate(bits, part.start):
                np.bitwise_and(piece, twice[turn : turn + count], out=common)
                np.bitwise_count(common, out=out)
            shared[part] += np.einsum("tmw->tm", bits, dtype=np.uint16)
    own = np.arange(count)
    other = (own + own[:turns, None]) % count
    both = np.empty((count, count), dtype=np.int32)
    both[own, other] = both[other, own] = shared
    return both


def _by_tally(codes: Ints, sizes: Ints) -> Ints:
    spans = [slice(end - size, end) for size, end in zip(sizes, sizes.cumsum(), strict=True)]
    counts = np.zeros((sizes.sum(), sizes.sum()), dtype=np.int32)
    for u, v in itertools.combinations_with_replacement(range(len(sizes)), 2):
        cells = codes[u].astype(np.intp) * sizes[v] + codes[v]
        table = np.bincount(cells, minlength=sizes[u] * sizes[v]).reshape(sizes[u], sizes[v])
        counts[spans[u], spans[v]], counts[spans[v], spans[u]] = table, table.T
    return counts
