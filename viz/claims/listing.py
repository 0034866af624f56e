"""The total weight of all spanning trees, found in two ways. A tree weighs its edges' product."""

import time
from collections.abc import Callable

import numpy as np

REPEATS = 3


def random_weights(size: int, seed: int) -> np.ndarray:
    """Of each edge from a parent (the row) to a child. The last node is the root."""
    return np.random.default_rng(seed).uniform(0.5, 1.5, (size, size)) * (1 - np.eye(size))


def by_listing(weights: np.ndarray) -> float:
    """Every tree is one Prüfer sequence: the parents of its leaves, as they are plucked."""
    size = len(weights)
    sequences = np.indices([size] * (size - 2), dtype=np.int8).reshape(size - 2, -1)
    trees, products = np.arange(sequences.shape[1]), np.ones(sequences.shape[1])
    children = (sequences[..., None] == np.arange(size)).sum(axis=0, dtype=np.int8)
    for parents in [*sequences, size - 1]:
        leaves = (children == 0).argmax(axis=1)
        products *= weights[parents, leaves]
        children[trees, leaves] = -1
        children[trees, parents] -= 1
    return float(products.sum())


def by_determinant(weights: np.ndarray) -> float:
    """Tutte's theorem: of the Laplacian, without the root's row and column."""
    laplacian = np.diag(weights.sum(axis=0)) - weights
    return float(np.linalg.det(laplacian[:-1, :-1]))


def timed(method: Callable[[np.ndarray], float], weights: np.ndarray) -> tuple[float, float]:
    """The sum, and the seconds of its quickest run."""
    times = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        total = method(weights)
        times.append(time.perf_counter() - start)
    return total, min(times)
