"""Two words with glibc's allocator, for our own server and for workers. Elsewhere, nothing."""

import ctypes
import platform
from functools import cache

import pyarrow as pa

# The settings' numbers, from <malloc.h>.
TRIM_THRESHOLD, MMAP_THRESHOLD, ARENA_MAX = -1, -3, -8
REUSED_BYTES = 2**25


@cache
def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


@cache
def reuse_freed_memory() -> None:
    """Or else each temporary array is fetched from the system anew, a page at a time.

    That costs a fit a fifth of its time, and twice that under the setting that Dask gives its
    workers. Threads share one heap, so that what is kept for reuse is kept once.
    """
    if glibc := _glibc():
        glibc.mallopt(MMAP_THRESHOLD, REUSED_BYTES)
        glibc.mallopt(TRIM_THRESHOLD, 2 * REUSED_BYTES)
        glibc.mallopt(ARENA_MAX, 1)


def return_freed_memory() -> None:
    pa.default_memory_pool().release_unused()
    if glibc := _glibc():
        glibc.malloc_trim(0)
