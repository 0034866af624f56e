"""The rows' likelihoods at many biases, held only where they are not negligible.

A row of K tosses has at most exp(−K d² / 4) of its greatest likelihood at an angle d from its peak.
So a row takes a few hundred numbers, however many tosses and biases there are.
"""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints
from .snapshots import Snapshots, to_angle, to_bias

NEGLIGIBLE_NATS = 60
ALL = slice(None)


@dataclass(frozen=True, eq=False)
class Block:
    """Some `rows` of the data, and the angles outside which all of them are negligible."""

    rows: Ints | slice
    data: Snapshots
    reach: tuple[float, float] | None = None


def blocks_by_octave(data: Snapshots) -> list[list[Block]]:
    """For each octave of tosses, the rows in blocks that peak near each other."""
    octaves, angles = np.log2(data.tosses).astype(int), to_angle(data.heads / data.tosses)
    found = []
    for octave in np.unique(octaves):
        reach = np.sqrt(4 * NEGLIGIBLE_NATS / 2.0**octave)
        rows = np.flatnonzero(octaves == octave)
        cells = angles[rows] // reach
        blocks = []
        for near in (rows[cells == cell] for cell in np.unique(cells)):
            span = angles[near].min() - reach, angles[near].max() + reach
            blocks.append(Block(near, data.take(near), span))
        found.append(blocks)
    return found


class Kernel:
    """Stands for `data.kernel(to_bias(angles))`, of shape (angles, rows), on the blocks' rows."""

    def __init__(self, blocks: list[Block], angles: Floats, rows: int) -> None:
        self.shape, biases = (len(angles), rows), to_bias(angles)
        self._parts = []
        for block in blocks:
            near: Ints | slice = ALL
            if block.reach:
                near = np.flatnonzero((angles >= block.reach[0]) & (angles <= block.reach[1]))
            self._parts.append((near, block.rows, block.data.kernel(biases[near])))

    def by_row(self, weights: Floats) -> Floats:
        """weights @ kernel"""
        sums = np.zeros(self.shape[1])
        for near, rows, part in self._parts:
            sums[rows] = weights[near] @ part
        return sums

    def by_angle(self, ratios: Floats) -> Floats:
        """kernel @ ratios"""
        sums = np.zeros(self.shape[0])
        for near, rows, part in self._parts:
            sums[near] += part @ ratios[rows]
        return sums

    def gram(self, scales: Floats) -> Floats:
        """A @ A.T, where A is the kernel with each row's column scaled."""
        sums = np.zeros((self.shape[0],) * 2)
        for near, rows, part in self._parts:
            scaled = part * scales[rows]
            sums[near if isinstance(near, slice) else np.ix_(near, near)] += scaled @ scaled.T
        return sums
