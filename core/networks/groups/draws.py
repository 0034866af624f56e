"""Given each row's group: a forest for every group, its tables, and the priors they call for."""

import math

import numpy as np

from ...arrays import Floats, Ints, places_within, starts_of
from ...structures.forests import ForestSpace, edge_cost
from ...structures.space import NO_PARENT, RULED_OUT
from ..stack import Stack
from .counts import GroupCounts, Priors, Singles, log_rising

# An exact draw costs the cube of the columns, and past this many it would be most of a sweep.
MOST_COLUMNS_DRAWN_EXACTLY = 64
STEPS = np.array([1, 1 / 2, 2])
LEAST_SMOOTHING, MOST_SMOOTHING = Priors(0.25, 16.0), Priors(16.0, 256.0)
# Few groups can borrow little from each other, so their pairs may be smoothed by less than that.
LEAST_PAIR_ROWS_A_GROUP = 2.0
# The edges were picked for fitting these very rows, so their evidence asks for too little.
PAIR_CAUTION = 2.5
# A drawn probability can underflow to zero, which would bar a row from every group.
SMALLEST_DRAW = 1e-12


def draw_forests(counts: GroupCounts, rng: np.random.Generator, exactly: bool = True) -> Ints:
    """Each group's parents (k, n), drawn in proportion to the forest's weight, as RWM draws.

    On a wide table, or if not `exactly`, it is the best forest after Gumbel noise on every edge
    (Papandreou and Yuille, 2011), which is close to such a draw and costs the columns squared.
    """
    k, size = len(counts.rows), len(counts.sizes)
    share = counts.priors.edge_share
    cost = math.log(size * (1 - share) / share)
    gains = np.zeros((k, size + 1, size + 1), np.float32)  # node 0 is the virtual root
    varies = counts.sizes > 1  # No row can speak against an edge at a column of one state.
    gains[:, 1:, 1:] = np.where(varies & varies[:, None], counts.gains() - cost, RULED_OUT)
    if exactly and size <= MOST_COLUMNS_DRAWN_EXACTLY:
        space = ForestSpace(size)
        parents, children = space.families.parents[:, 0], space.families.children
        return parents[
            space.sample(gains[:, parents + 1, children + 1].astype(float), 1, rng)[:, 0]
        ]
    return _perturbed_trees(gains, rng)[:, 1:] - 1


def _perturbed_trees(gains: Singles, rng: np.random.Generator) -> Ints:
    """Prim's algorithm in all groups at once. It meets each edge once, and adds its noise then."""
    k, size = gains.shape[:2]
    waits = rng.standard_exponential(gains.shape, np.float32) + np.finfo(np.float32).tiny
    noisy, groups = gains - np.log(waits), np.arange(k)
    parents, node = np.zeros((k, size), np.intp), np.zeros(k, np.intp)
    strongest = np.full((k, size), -np.inf, np.float32)
    joined = np.zeros_like(strongest)  # −∞ once a node is in the tree
    for _ in range(1, size):
        joined[groups, node] = strongest[groups, node] = -np.inf
        edges = noisy[groups, node] + joined
        np.copyto(parents, node[:, None], where=edges > strongest)
        node = np.maximum(strongest, edges, out=strongest).argmax(axis=1)
    return parents


class GroupTables:
    """The Dirichlet posterior of every table of every group's forest, in a `Stack`'s order."""

    def __init__(self, counts: GroupCounts, parents: Ints) -> None:
        self.counts, self.parents = counts, parents
        heights = np.where(parents == NO_PARENT, 1, counts.sizes[parents]).ravel()
        family, parent_state = _expand(heights)
        group, node = np.divmod(family, parents.shape[1])
        parent = parents.ravel()[family]
        self._widths = counts.sizes[node]  # of each row of a table
        row, child_state = _expand(self._widths)

        group, self._rooted = group[row], parent[row] == NO_PARENT
        child = counts.first[node[row]] + child_state
        given = np.where(self._rooted, child, (counts.first[parent] + parent_state)[row])
        self._seen = counts.pairs[group, given, child].astype(float)
        shares = counts.shares(group, given, child)
        self._shares = np.where(self._rooted, counts.overall[child], shares)
        priors = counts.priors
        prior = np.where(self._rooted, priors.columns, priors.pairs) * self._shares
        self._posterior = self._seen + prior
        # The priors come from these same rows, so they leave too little for states not yet seen.
        self._unseen = counts.unseen()[node[row]]
        self._members: Floats = counts.rows + 1

    def predictive(self) -> Stack:
        """The groups with their posterior mean weights and tables."""
        return self._stack(self._members, self._posterior)

    def drawn(self, rng: np.random.Generator) -> Stack:
        """The groups with drawn weights and tables. Means would hold each row where it is."""
        cells = rng.standard_gamma(self._posterior) + SMALLEST_DRAW
        return self._stack(rng.standard_gamma(self._members), cells)

    def _stack(self, weights: Floats, cells: Floats) -> Stack:
        totals = np.add.reduceat(cells, starts_of(self._widths))
        uniform = (1 / self._widths).repeat(self._widths)
        cells = (1 - self._unseen) * cells / totals.repeat(self._widths) + self._unseen * uniform
        return Stack.of_forests(self.counts.sizes, self.parents, cells, weights)

    def next_priors(self) -> Priors:
        """One step of each weight towards its greatest marginal likelihood (empirical Bayes)."""
        counts, now = self.counts, self.counts.priors
        k, singles = len(counts.rows), counts.singles.ravel()
        sizes, overall = np.tile(counts.sizes, k), np.tile(counts.overall, k)
        columns = now.columns * STEPS[_evidence(singles, now.columns * overall, sizes).argmax()]

        # An edge's prior is centred on its group's own frequencies, so a heavy one fits them for
        # free. Its evidence is therefore taken over that of no edge, under the same weight.
        weight, on_edge = now.pairs / PAIR_CAUTION, ~self._rooted
        widths = self._widths[on_edge[self._widths.cumsum() - 1]]
        joined = _evidence(self._seen[on_edge], weight * self._shares[on_edge], widths)
        has_parent = self.parents.ravel() != NO_PARENT
        own = has_parent.repeat(sizes)
        apart = _evidence(singles[own], weight * counts.frequencies.ravel()[own], sizes[has_parent])
        pairs = now.pairs * STEPS[(joined - apart).argmax()]
        least = min(LEAST_SMOOTHING.pairs, LEAST_PAIR_ROWS_A_GROUP * k)
        return Priors(
            float(np.clip(columns, LEAST_SMOOTHING.columns, MOST_SMOOTHING.columns)),
            float(np.clip(pairs, least, MOST_SMOOTHING.pairs)),
            _edge_share(self.parents, counts.rows),
        )


def _edge_share(parents: Ints, rows: Floats) -> float:
    """The share of possible edges in these forests and in one more, from the prior of `Forests`.

    If each edge multiplies a rooted forest's prior by w, its edges are Binomial(n − 1) at odds n w.
    """
    k, size = parents.shape
    odds = size * np.exp(-edge_cost(size))
    edges = np.average((parents != NO_PARENT).sum(axis=1), weights=rows)
    return float((k * edges / max(size - 1, 1) + odds / (1 + odds)) / (k + 1))


def _expand(lengths: Ints) -> tuple[Ints, Ints]:
    """For runs of these lengths laid end to end: each item's run, and its place in the run."""
    return np.arange(len(lengths)).repeat(lengths), places_within(lengths)


def _evidence(seen: Floats, prior: Floats, widths: Ints) -> Floats:
    """The log marginal likelihood of rows of counts, with the prior scaled by each of `STEPS`."""
    starts, priors = starts_of(widths), STEPS[:, None] * prior
    rows = log_rising(np.add.reduceat(priors, starts, axis=1), np.add.reduceat(seen, starts))
    return log_rising(priors, seen).sum(axis=1) - rows.sum(axis=1)
