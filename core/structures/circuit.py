"""A dynamic program, compiled once into index arrays and run on batches of family weights.

Each *gate* is a sum of *terms*, and each term the product of two earlier values. Values 0 and 1
are those constants, the family weights come next, then the gates; the last gate is the total.
Expanding the total gives each structure once, so one circuit serves sums, maxima and draws.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..arrays import Floats, Ints, first_above, places_within
from .batches import in_batches, log_average
from .space import Families, Space

ZERO, ONE, FIRST_FAMILY = 0, 1, 2
_CELLS_A_LAYER = 12_000  # enough to hide NumPy's overhead, and few enough to stay in cache
_MOST_CELLS = 8_000_000


@dataclass(frozen=True)
class _Layer:
    """Gates that do not depend on each other, padded with zero terms to one number of terms."""

    gates: slice
    terms: slice
    left: Ints  # (terms a gate, gates)
    right: Ints


class Circuit(Space):
    """The space whose total weight is `value[gates[i]] += value[left[i]] × value[right[i]]`.

    `depths` has one entry a value: 0 for inputs, and for a gate more than that of its operands.
    """

    def __init__(
        self, size: int, families: Families, gates: Ints, left: Ints, right: Ints, depths: Ints
    ) -> None:
        self.size, self.families = size, families
        self._first_gate = FIRST_FAMILY + len(families)
        fans = np.bincount(gates, minlength=len(depths))
        padded = np.where(fans <= 4, fans, 1 << np.frexp(fans - 1)[1].astype(int))
        order = np.lexsort((padded, depths))
        renumbered = np.argsort(order)
        fans, self._fans, depths = fans[order], padded[order], depths[order]

        starts = np.flatnonzero(np.diff(self._fans) | np.diff(depths)) + 1
        widths = np.diff(starts, append=len(depths))
        offsets = np.concatenate([[0], np.cumsum(widths * self._fans[starts])])
        # Term j of gate g is stored at _firsts[g] + j × _strides[g].
        self._strides = np.pad(widths.repeat(widths), (self._first_gate, 0))
        shifts = np.pad((offsets[:-1] - starts).repeat(widths), (self._first_gate, 0))
        self._firsts = np.arange(len(depths)) + shifts

        by_gate = np.argsort(renumbered[gates], kind="stable")
        ranks = places_within(fans)
        places = self._firsts.repeat(fans) + ranks * self._strides.repeat(fans)
        self._left, self._right = np.full((2, offsets[-1]), ZERO)
        self._left[places] = renumbered[left[by_gate]]
        self._right[places] = renumbered[right[by_gate]]
        self._layers = [
            _Layer(
                slice(start, start + width),
                slice(*span),
                self._left[slice(*span)].reshape(-1, width),
                self._right[slice(*span)].reshape(-1, width),
            )
            for start, width, span in zip(starts, widths, pairwise(offsets), strict=True)
        ]
        cells = min(_CELLS_A_LAYER * len(self._layers), _MOST_CELLS)
        self._batch = max(cells // len(self._left), min(16, _MOST_CELLS // len(self._left)), 1)

    def count(self) -> int:
        values = np.ones(len(self._fans), dtype=object)
        values[ZERO] = 0
        for layer in self._layers:
            values[layer.gates] = (values[layer.left] * values[layer.right]).sum(axis=0)
        return int(values[-1])

    def log_partition(self, log_weights: Floats) -> Floats:
        return in_batches(self._sum_up, log_weights, self._batch)

    def marginals(self, log_weights: Floats) -> Floats:
        return in_batches(self._flow_down, log_weights, self._batch)

    def sample(self, log_weights: Floats, count: int, rng: np.random.Generator) -> Ints:
        def draws(columns: Floats) -> Ints:
            return self._descend(self._shares(columns), count, rng.random)

        return in_batches(draws, log_weights, self._batch)

    def best(self, log_weights: Floats) -> Ints:
        def winners(columns: Floats) -> Ints:
            return self._descend(self._greatest(columns), 1, np.zeros)[0]

        return in_batches(winners, log_weights, self._batch)

    def log_expectation(self, log_weights: Floats) -> Callable[[Floats], Floats]:
        shares = self._shares(log_weights[:, None])[:, 0]

        def average(columns: Floats) -> Floats:
            values = self._inputs(columns, 0.0, 1.0)
            for layer in self._layers:
                terms = values.take(layer.left, axis=0)
                terms *= values.take(layer.right, axis=0)
                weights = shares[layer.terms].reshape(layer.left.shape)
                np.einsum("tg,tgb->gb", weights, terms, out=values[layer.gates])
            return values[-1].copy()

        return log_average(self, log_weights, average, self._batch)

    def _inputs(self, columns: Floats, zero: float = -np.inf, one: float = 0.0) -> Floats:
        values = np.empty((len(self._fans), columns.shape[1]))
        values[ZERO], values[ONE], values[FIRST_FAMILY : self._first_gate] = zero, one, columns
        return values

    def _sum_up(self, columns: Floats, shares: Floats | None = None) -> Floats:
        """ln of the total; `shares` receives each term's share of its gate."""
        values = self._inputs(columns)
        for layer in self._layers:
            terms = values.take(layer.left, axis=0)
            terms += values.take(layer.right, axis=0)
            if len(terms) == 1:
                values[layer.gates] = terms[0]
                continue
            peaks = terms.max(axis=0)
            terms -= peaks
            totals = np.exp(terms, out=terms).sum(axis=0)
            values[layer.gates] = np.log(totals) + peaks
            if shares is not None:
                np.divide(terms, totals, out=shares[layer.terms].reshape(terms.shape))
        return values[-1].copy()

    def _shares(self, columns: Floats) -> Floats:
        shares = np.ones((len(self._left), columns.shape[1]))
        self._sum_up(columns, shares)
        return shares

    def _greatest(self, columns: Floats) -> Floats:
        """Shares that are positive just for each gate's greatest terms."""
        values, shares = self._inputs(columns), np.empty((len(self._left), columns.shape[1]))
        for layer in self._layers:
            terms = values[layer.left] + values[layer.right]
            values[layer.gates] = terms.max(axis=0)
            shares[layer.terms] = (terms == values[layer.gates]).reshape(-1, columns.shape[1])
        return shares

    def _flow_down(self, columns: Floats) -> Floats:
        """The probability that a draw passes through each family."""
        batch, shares = columns.shape[1], self._shares(columns)
        flows = np.zeros((len(self._fans), batch))
        flows[-1] = 1
        for layer in reversed(self._layers):
            passed = shares[layer.terms].reshape(*layer.left.shape, batch) * flows[layer.gates]
            for operands in (layer.left, layer.right):
                # NumPy scatters many times faster along one axis than along two.
                cells = (operands * batch)[..., None] + np.arange(batch)
                np.add.at(flows.ravel(), cells.ravel(), passed.ravel())
        return np.minimum(flows[FIRST_FAMILY : self._first_gate], 1)

    def _descend(self, shares: Floats, count: int, uniform: Callable[[int], Floats]) -> Ints:
        """From the total down to families, pick one term of each gate met; (count, n, batch)."""
        batch = shares.shape[1]
        for layer in self._layers:
            block = shares[layer.terms].reshape(*layer.left.shape, batch)
            np.cumsum(block, axis=0, out=block)
        chosen = np.empty((count * batch, self.size), dtype=int)
        draws, gates = np.arange(count * batch), np.full(count * batch, len(self._fans) - 1)
        while len(gates):
            terms = self._picked_terms(shares, gates, draws % batch, uniform(len(gates)))
            draws, values = np.tile(draws, 2), np.append(self._left[terms], self._right[terms])
            is_gate = values >= self._first_gate
            is_family = ~is_gate & (values >= FIRST_FAMILY)
            found = values[is_family] - FIRST_FAMILY
            chosen[draws[is_family], self.families.children[found]] = found
            draws, gates = draws[is_gate], values[is_gate]
        return chosen.reshape(count, batch, self.size).transpose(0, 2, 1)

    def _picked_terms(self, totals: Floats, gates: Ints, columns: Ints, shares: Floats) -> Ints:
        firsts, strides, last = self._firsts[gates], self._strides[gates], self._fans[gates] - 1
        places = first_above(lambda at: totals[firsts + at * strides, columns], last, shares)
        return firsts + places * strides
