"""Given each row's group: a forest for every group, its tables, and the priors they call for."""

import math

import numpy as np

from ...arrays import Floats, Ints, places_within, starts_of
from ...structures.forests import ForestSpace, edge_cost
from ...structures.space import NO_PARENT, RULED_OUT
from ..scoring import Scorer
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
# Looking up this many cells one by one takes as long as setting up a `Scorer`.
MOST_LOOK_UPS = 400_000


def draw_forests(
    counts: GroupCounts,
    rng: np.random.Generator,
    exactly: bool = True,
    allowed: np.ndarray | bool = True,
) -> Ints:
    """Each group's parents (k, n), drawn in proportion to the forest's weight, as RWM draws.

    On a wide table, or if not `exactly`, it is the best forest after Gumbel noise on every edge
    (Papandreou and Yuille, 2011), which is close to such a draw and costs the columns squared.
    Only `allowed` pairs of columns may be joined.
    """
    k, size = len(counts.rows), len(counts.sizes)
    share = counts.priors.edge_share
    cost = math.log(size * (1 - share) / share)
    gains = np.zeros((k, size + 1, size + 1), np.float32)  # node 0 is the virtual root
    varies = counts.sizes > 1  # No row can speak against an edge at a column of one state.
    gains[:, 1:, 1:] = np.where(
        allowed & varies & varies[:, None], counts.gains() - cost, RULED_OUT
    )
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
    noisy, roots = (gains - np.log(waits)).reshape(-1, size), np.arange(k) * size
    parents, node = np.zeros((k, size), np.intp), roots  # Nodes are numbered through all groups.
    strongest = np.full((k, size), -np.inf, np.float32)
    joined = np.zeros_like(strongest)  # −∞ once a node is in the tree
    for _ in range(1, size):
        joined.put(node, -np.inf)
        strongest.put(node, -np.inf)
        edges = noisy.take(node, axis=0) + joined
        np.copyto(parents, node[:, None], where=edges > strongest)
        node = np.maximum(strongest, edges, out=strongest).argmax(axis=1) + roots
    return parents % size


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
        self._row, self._row_has_parent = row, parent != NO_PARENT

        group, self._rooted = group[row], ~self._row_has_parent[row]
        child = counts.first[node[row]] + child_state
        given = np.where(self._rooted, child, (counts.first[parent] + parent_state)[row])
        self._seen = counts.pairs[group, given, child].astype(float)
        shares = counts.shares(group, given, child)
        self._shares = np.where(self._rooted, counts.overall[child], shares)
        priors = counts.priors
        prior = np.where(self._rooted, priors.columns, priors.pairs) * self._shares
        self._posterior = self._seen + prior
        # The priors come from these same rows, so they leave too little for states not yet seen.
        self._unseen = counts.unseen()[node]
        self._members: Floats = counts.rows + 1

    def predictive(self) -> Stack:
        """The groups with their posterior mean weights and tables."""
        return self._stack(self._members, self._posterior)

    def drawn(self, rng: np.random.Generator) -> Stack:
        """The groups with drawn weights and tables. Means would hold each row where it is."""
        cells = rng.standard_gamma(self._posterior) + SMALLEST_DRAW
        return self._stack(rng.standard_gamma(self._members), cells)

    def _stack(self, weights: Floats, cells: Floats) -> Stack:
        scales = (1 - self._unseen) / np.bincount(self._row, cells)
        cells = cells * scales[self._row] + (self._unseen / self._widths)[self._row]
        return Stack.of_forests(self.counts.sizes, self.parents, cells, weights)

    def next_priors(self) -> Priors:
        """One step of each weight towards its greatest marginal likelihood (empirical Bayes)."""
        counts, now = self.counts, self.counts.priors
        k, singles = len(counts.rows), counts.singles.ravel()
        sizes, overall = np.concatenate([counts.sizes] * k), np.concatenate([counts.overall] * k)
        columns = now.columns * STEPS[_evidence(singles, now.columns * overall, sizes).argmax()]

        # An edge's prior is centred on its group's own frequencies, so a heavy one fits them for
        # free. Its evidence is therefore taken over that of no edge, under the same weight.
        weight, on_edge = now.pairs / PAIR_CAUTION, ~self._rooted
        widths = self._widths[self._row_has_parent]
        joined = _evidence(self._seen[on_edge], weight * self._shares[on_edge], widths)
        has_parent = self.parents.ravel() != NO_PARENT
        own = has_parent.repeat(sizes)
        apart = _evidence(singles[own], weight * counts.frequencies.ravel()[own], sizes[has_parent])
        pairs = now.pairs * STEPS[(joined - apart).argmax()]
        least = min(LEAST_SMOOTHING.pairs, LEAST_PAIR_ROWS_A_GROUP * k)
        return Priors(
            min(max(float(columns), LEAST_SMOOTHING.columns), MOST_SMOOTHING.columns),
            min(max(float(pairs), least), MOST_SMOOTHING.pairs),
            _edge_share(self.parents, counts.rows),
        )


def joint_scores(groups: Stack, codes: Ints) -> Floats:
    """(k, rows): ln P(group, row) in single precision, for whole rows and `GroupTables`' stacks."""
    sizes, parents = groups.sizes, groups.families.parents.reshape(groups.members.shape)
    if len(groups) * codes.size > MOST_LOOK_UPS:
        scores = Scorer(groups, codes.shape[1], precision=np.float32)(codes)
    else:
        strides = np.where(parents == NO_PARENT, 0, sizes)
        lengths = np.maximum(strides * sizes[parents], sizes)
        narrow = np.min_scalar_type(lengths.max())
        places = codes.take(parents, axis=0) * strides[..., None].astype(narrow) + codes
        cells = places + starts_of(lengths.ravel()).reshape(*parents.shape, 1)
        scores = np.log(groups.cells).astype(np.float32).take(cells).sum(axis=1)
    return scores + np.log(groups.weights).astype(np.float32)[:, None]


def _edge_share(parents: Ints, rows: Floats) -> float:
    """The share of possible edges in these forests and in one more, from the prior of `Forests`.

    If each edge multiplies a rooted forest's prior by w, its edges are Binomial(n − 1) at odds n w.
    """
    k, size = parents.shape
    odds = size * np.exp(-edge_cost(size))
    edges = (parents != NO_PARENT).sum(axis=1) @ rows / rows.sum()
    return float((k * edges / max(size - 1, 1) + odds / (1 + odds)) / (k + 1))


def _expand(lengths: Ints) -> tuple[Ints, Ints]:
    """For runs of these lengths laid end to end: each item's run, and its place in the run."""
    return np.arange(len(lengths)).repeat(lengths), places_within(lengths)


def _evidence(seen: Floats, prior: Floats, widths: Ints) -> Floats:
    """The log marginal likelihood of rows of counts, with the prior scaled by each of `STEPS`."""
    starts, priors = starts_of(widths), STEPS[:, None] * prior
    rows = log_rising(np.add.reduceat(priors, starts, axis=1), np.add.reduceat(seen, starts))
    return log_rising(priors, seen).sum(axis=1) - rows.sum(axis=1)
