"""The mixture's own uncertainty: draws from its posterior, and what they say about one coin."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product

import numpy as np
from scipy.special import betaln, expit

from ...arrays import Floats, Ints, chunks, seeded
from ...workers import movable
from ..mixture import Mixture
from .grid import EM_STEPS, END, Pooled, level_cuts, logit_and_noise, pool
from .sampler import MOST_COINS, sample_masses
from .snapshots import Snapshots

# So many coins' worth of weight is kept for a coin unlike any that was seen.
STRANGERS = 0.05
# Each coin's likelihood is cut at these many standard deviations, as well as at the grid's edges.
LOCAL_CUTS = 2 * np.sinh(np.linspace(-2, 2, 41))
REACH, TAIL_NATS = 6, 25
# The mixture depends on the tosses if this share of the draws has their CDFs this far apart.
SURE, APART = 0.99, 0.03
HINT = 2.3  # standard errors of a quick test, under which the draws are not asked
SUBDIVISIONS, LEAST_WEIGHT = 16, 1e-9


@dataclass(frozen=True, eq=False)
class Draws:
    """Mixtures on the grid's cells, each even in the logit within a cell."""

    data: Snapshots
    pooled: Pooled
    masses: Floats  # (draws, levels, cells)

    @cached_property
    def cdfs(self) -> Floats:
        """Of all the coins together, at the grid's edges: (draws, edges)."""
        totals = (self.pooled.level_shares @ self.masses).cumsum(axis=1)
        return np.pad(totals / totals[:, -1:], [(0, 0), (1, 0)])

    @cached_property
    def depends_on_tosses(self) -> bool:
        """Whether the coins that are tossed more surely have other biases than the rest."""
        shares, cdfs = self.pooled.level_shares, self.masses.cumsum(axis=2)
        for cut in range(1, len(shares)):
            fewer, more = (
                np.average(cdfs[:, side], axis=1, weights=shares[side])
                for side in (slice(cut), slice(cut, None))
            )
            if (
                max((gaps > APART).mean(axis=0).max() for gaps in (fewer - more, more - fewer))
                > SURE
            ):
                return True
        return False

    @property
    def _strange(self) -> float:
        return float(STRANGERS / (1 + min(self.pooled.counts.sum(), MOST_COINS)))

    @cached_property
    def _densities(self) -> Floats:
        """Priors on the logit: for a new coin of each level, then for a coin of each group.

        A coin that the draws have seen must not count twice, so they are divided by its likelihood.
        """
        pooled = self.pooled
        strange = self._strange * pooled.grid.base @ pooled.kernel
        seen = np.empty(pooled.kernel.shape[::-1])
        for level, masses in enumerate(self.masses.transpose(1, 0, 2)):
            groups = pooled.level == level
            seen[groups] = (1 / (masses @ pooled.kernel[:, groups] + strange[groups])).T @ masses
        masses = np.vstack([self.masses.mean(axis=0), seen])
        masses /= masses.sum(axis=1, keepdims=True)
        masses = (1 - self._strange) * masses + self._strange * pooled.grid.base
        return masses / pooled.grid.widths

    def joint(
        self, heads: Floats, tosses: Floats, new: bool
    ) -> Iterator[tuple[Ints, Floats, Floats]]:
        """For blocks of coins: their numbers, logits that cut each one's range, and a density.

        That is the density of its heads and its logit, on each piece between two cuts.
        Unless the coins are `new`, one with the result of a coin in the data is taken to be it.
        """
        grid, prior = self.pooled.grid, self.pooled.level_of(tosses)
        if not new:
            row, found = self.data.find(heads, tosses)
            prior = np.where(found, self.masses.shape[1] + self.pooled.group[row], prior)
        logits, noise = logit_and_noise(heads, tosses)
        reach = REACH * noise + TAIL_NATS * noise**2
        first, last = grid.cell_of(logits - reach), grid.cell_of(logits + reach) + 1
        log_choose = -np.log1p(tosses) - betaln(heads + 1, tosses - heads + 1)
        order = np.argsort(last - first)
        for block in chunks(len(order), len(grid.edges), 2**17):
            rows = order[block]
            spanned = first[rows, None] + np.arange((last - first)[rows].max() + 1)
            own = logits[rows, None] + noise[rows, None] * LOCAL_CUTS
            cuts = np.hstack(
                [grid.edges[np.minimum(spanned, last[rows, None])], own.clip(-END, END)]
            )
            cuts.sort(axis=1)
            middles = (cuts[:, 1:] + cuts[:, :-1]) / 2
            logs = heads[rows, None] * middles - tosses[rows, None] * np.log1p(np.exp(middles))
            likelihoods = np.exp(np.maximum(logs + log_choose[rows, None], -300))
            density = self._densities[prior[rows, None], grid.cell_of(middles)]
            yield rows, cuts, likelihoods * density

    def log_prob(self, heads: Floats, tosses: Floats) -> Floats:
        """ln P(heads | tosses) of each new coin, averaged over the draws."""
        logs = np.empty(len(heads))
        for rows, cuts, joint in self.joint(heads, tosses, new=True):
            logs[rows] = np.log((joint * np.diff(cuts)).sum(axis=1))
        return logs

    def average_posterior(self, coins: Snapshots) -> Mixture:
        """The expected distribution of these coins' own biases."""
        coarse = self.pooled.grid.edges
        steps = np.arange(SUBDIVISIONS * (len(coarse) - 1) + 1) / SUBDIVISIONS
        edges = np.interp(steps, np.arange(len(coarse)), coarse)
        # The CDF is a sum of ramps: one from each cut, whose slope is the density's jump there.
        slopes, offsets = np.zeros((2, len(edges)))
        for rows, cuts, joint in self.joint(coins.heads, coins.tosses, new=False):
            joint *= (coins.shares[rows] / (joint * np.diff(cuts)).sum(axis=1))[:, None]
            jumps, cuts = np.diff(joint, prepend=0, append=0).ravel(), cuts.ravel()
            after = edges[:-1].searchsorted(cuts)
            slopes += np.bincount(after, jumps, len(edges))
            offsets += np.bincount(after, jumps * cuts, len(edges))
        weights = np.diff(slopes.cumsum() * edges - offsets.cumsum())
        held = weights > LEAST_WEIGHT
        return Mixture(expit((edges[1:] + edges[:-1]) / 2)[held], weights[held])


@lru_cache(maxsize=4)
def draw_mixtures(data: Snapshots, seed: int) -> Draws:
    """The last few are kept, as `auto` may need the same draws as its fit's intervals."""
    data = data.as_coins()
    pooled = pool(data)
    return Draws(data, pooled, movable(sample_masses)(pooled, seeded(seed)))


def depends_on_tosses(data: Snapshots, seed: int) -> bool:
    """Nothing need be drawn if the coins are all of one level, or show no hint of it."""
    if not len(level_cuts(data)) or _largest_trend(pool(data)) < HINT:
        return False
    return draw_mixtures(data, seed).depends_on_tosses


def _largest_trend(pooled: Pooled) -> float:
    """Score tests, in standard errors, of whether the biases' ranks or spread follow the level."""
    masses = pooled.likely_masses(10 * EM_STEPS)
    ranks = masses.cumsum() - masses / 2 - 0.5
    levels = pooled.level - np.average(pooled.level, weights=pooled.counts)
    scores = []
    for feature, trend in product([ranks, ranks**2], [levels, levels**2]):
        residuals = (masses * feature) @ pooled.kernel / (masses @ pooled.kernel) - masses @ feature
        information = pooled.counts * residuals**2 + 1e-300
        centred = trend - np.average(trend, weights=information)
        error = np.sqrt(information @ centred**2) + 1e-12
        scores.append(abs(pooled.counts @ (centred * residuals)) / error)
    return float(max(scores))
