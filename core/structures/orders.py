"""Gibbs sampling of node orders (Friedman and Koller, 2003), for many chains at once.

Given an order, each node picks its family among those whose parents all come before it,
independently of the others. So an order's weight is a product of n small sums, exactly.
"""

import numpy as np

from ..arrays import Floats, Ints, starts_of
from .space import NO_PARENT, Families

# Taking more than this share out of a sum would cost digits, so the rest is summed afresh.
MOST_SUBTRACTED = 0.99
NEVER = -1e300  # −∞ that can be subtracted from itself
NEGLIGIBLE = -100.0  # nats below a sum; exponentials that underflow are slow


class Orders:
    """Chains of orders over fixed families, which are sorted by child and include the parentless.

    `ranks[chain, node]` is a node's place. It has one more column, of −1, which NO_PARENT finds.
    """

    def __init__(self, families: Families, log_weights: Floats, ranks: Ints) -> None:
        self.families, self.log_weights = families, log_weights
        self.ranks = np.pad(ranks, [(0, 0), (0, 1)], constant_values=-1)
        chains, size = ranks.shape
        self._chains = np.arange(chains)
        self._starts = np.searchsorted(families.children, np.arange(size + 1))
        self._parents = np.ascontiguousarray(families.parents.T)
        # How many of each family's parents come after its child. It fits the order at 0.
        late = self.ranks[:, self._parents] > self.ranks[:, None, families.children]
        self._late = late.sum(axis=1, dtype=np.int8)
        self._held = self._families_by_parent()

    def log_sums(self) -> Floats:
        """Each node's total weight in each chain's order: (chains, n)."""
        return _segment_sums(self._fitting(), self._starts[:-1], self.families.children)

    def marginals(self) -> Floats:
        """Each family's probability given each chain's order: (chains, F)."""
        return np.exp(self._fitting() - self.log_sums()[:, self.families.children])

    def draw(self, rng: np.random.Generator) -> Ints:
        """An exact draw of a DAG from each chain's order, as families: (chains, n)."""
        totals = np.pad(self.marginals().cumsum(axis=1), [(0, 0), (1, 0)])
        low, high = totals[:, self._starts[:-1]], totals[:, self._starts[1:]]
        levels = np.minimum(rng.uniform(low, high), np.nextafter(high, 0))
        pairs = zip(totals, levels, strict=True)
        return np.array([own.searchsorted(level, side="right") - 1 for own, level in pairs])

    def best(self) -> Ints:
        """The heaviest DAG in each chain's order."""
        fitting, starts = self._fitting(), self._starts[:-1]
        peaks = np.maximum.reduceat(fitting, starts, axis=1)[:, self.families.children]
        places = np.where(fitting == peaks, np.arange(len(self.families)), len(self.families))
        return np.minimum.reduceat(places, starts, axis=1)

    def sweep(self, rng: np.random.Generator) -> None:
        """Take each node out of every order, and put it back by an exact draw among all places."""
        sums = self.log_sums()
        for node in rng.permutation(sums.shape[1]).tolist():
            self._move(node, sums, rng)

    def _move(self, node: int, sums: Floats, rng: np.random.Generator) -> None:
        held, children, starts, owner = self._held[node]
        ranks = self.ranks
        after = ranks[:, node, None] > ranks.take(children, axis=1)
        others_late = self._late.take(held, axis=1) - after.take(owner, axis=1)
        through = _segment_sums(np.where(others_late, NEVER, self.log_weights[held]), starts, owner)
        # Until it is put back, the node counts as coming after all the others.
        self._late[:, held] = others_late + 1
        without = self._sums_without(children, sums.take(children, axis=1), through, after)
        with_it = np.logaddexp(without, through)

        gains = np.zeros(ranks.shape)
        gains[self._chains[:, None], ranks.take(children, axis=1)] = with_it - without
        sums[:, node] = self._put_back(node, gains, rng)

        after = ranks[:, node, None] > ranks.take(children, axis=1)
        self._late[:, held] = others_late + after.take(owner, axis=1)
        sums[:, children] = np.where(after, without, with_it)

    def _sums_without(
        self, children: Ints, sums: Floats, through: Floats, after: np.ndarray
    ) -> Floats:
        """The children's sums, less the weight `through` the node where it is now before them."""
        share = np.exp(np.where(after, NEVER, through - sums))
        without = sums + np.log1p(-np.minimum(share, MOST_SUBTRACTED))
        chain, child = np.nonzero(share > MOST_SUBTRACTED)
        if len(chain):
            first = self._starts[children[child]]
            lengths = self._starts[children[child] + 1] - first
            starts, owner = starts_of(lengths), np.arange(len(chain)).repeat(lengths)
            family = np.arange(len(owner)) + (first - starts).take(owner)
            fits = self._late.take(family + (chain * len(self.families)).take(owner)) == 0
            # Few families fit an order, and the parentless one always does.
            family, owner = family[fits], owner[fits]
            starts = owner.searchsorted(np.arange(len(chain)))
            without[chain, child] = _segment_sums(self.log_weights[None, family], starts, owner)[0]
        return without

    def _put_back(self, node: int, gains: Floats, rng: np.random.Generator) -> Floats:
        """Draw the node's place, given what the node at each rank gains by coming after it.

        Place j is just before rank j. Returns the node's own sum in its new place.
        """
        ranks, own = self.ranks, slice(self._starts[node], self._starts[node + 1])
        chains, old = self._chains[:, None], ranks[:, node, None].copy()
        backwards = gains[:, ::-1].cumsum(axis=1)  # the last place first
        last = backwards.shape[1] - 1
        backwards[chains, last - old] = NEVER  # The places on either side of the node are one.
        parent_ranks = ranks.take(self._parents[:, own], axis=1)
        room = last - 1 - parent_ranks.max(axis=1)  # the earliest place, counted backwards
        totals = np.logaddexp.accumulate(backwards, axis=1)
        # Draw a family with all its places summed, and then one of those places.
        weights = self.log_weights[own]
        family = (weights + totals[chains, room] + rng.gumbel(size=room.shape)).argmax(axis=1)
        reach = totals[self._chains, room[self._chains, family]]
        level = reach - rng.standard_exponential(len(reach))
        place = last - (totals >= level[:, None]).argmax(axis=1)[:, None]

        late = (parent_ranks >= place[..., None]).sum(axis=1)
        self._late[:, own] = late
        ranks += (ranks >= place).view(np.int8) - (ranks > old)
        ranks[:, node, None] = place - (place > old)
        return _row_sums(np.where(late, NEVER, weights))

    def _fitting(self) -> Floats:
        return np.where(self._late, NEVER, self.log_weights)

    def _families_by_parent(self) -> list[tuple[Ints, Ints, Ints, Ints]]:
        """For each node: the families that have it as a parent, their distinct children, where
        each child's begin, and each family's place among the children."""
        family, slot = np.nonzero(self.families.parents != NO_PARENT)
        parent = self.families.parents[family, slot]
        ends = np.bincount(parent, minlength=len(self._starts) - 1).cumsum()
        result: list[tuple[Ints, Ints, Ints, Ints]] = []
        for held in np.split(family[parent.argsort(kind="stable")], ends[:-1]):
            children = self.families.children[held]
            first = np.ones(len(held), dtype=bool)
            first[1:] = children[1:] != children[:-1]
            result.append((held, children[first], first.nonzero()[0], first.cumsum() - 1))
        return result


def _segment_sums(logs: Floats, starts: Ints, owner: Ints) -> Floats:
    """ln Σ exp over each run of the last axis. `owner` is each entry's run."""
    peaks = np.maximum.reduceat(logs, starts, axis=1)
    terms = np.exp(np.maximum(logs - peaks.take(owner, axis=1), NEGLIGIBLE))
    return np.log(np.add.reduceat(terms, starts, axis=1)) + peaks


def _row_sums(logs: Floats) -> Floats:
    peaks = logs.max(axis=1)
    return np.log(np.exp(np.maximum(logs - peaks[:, None], NEGLIGIBLE)).sum(axis=1)) + peaks
