"""Draws of the mixture from its posterior, by sequential Monte Carlo.

The model is a mixture of one to eight Betas. Each has a weight, a mean, and a spread that is never
exactly zero, so a narrow hill stays possible for as long as the data can't tell it from a spike.
Where tosses differ, each of the three may drift with their logarithm. Particles start from the
prior, and the coins' weight rises to its full value (Del Moral, Doucet and Jasra 2006).
"""

import numpy as np

from ...arrays import Floats, Ints
from ...callers import checkpoint
from .betas import BetaTable
from .grid import END, Pooled

PARTICLES, MOST_PARTS = 64, 8
PART_ODDS = 0.2  # that each of the eight is there at all
# (spread / scale)² has a beta prime prior of these shapes. The first, at ½, would be a half-Cauchy,
# whose intervals fall short when the true spread is just too small to see.
SPREAD_SCALE, SPREAD_SHAPES = 0.5, (0.75, 0.5)
# A drift is standard normal, and does nothing until it passes this size. The scales turn the rest
# into a change for each standard deviation of the coins' levels.
DRIFT_FROM, DRIFT_SCALES = 1.0, np.array([1.5, 0.5, 0.6])
# Past this many coins the moves are too short to explore, so the draws are those for this many.
MOST_COINS = 1e5
WARMING_MOVES, GROWTH = 700, 1.4
RECORDS, MOVES_APART = 6, 40
TINY = 1e-30
JUMP_EVERY, NUDGED = 5, 0.5
MOST_LOG_WEIGHT = 25  # so that no product leaves single precision

# A part's parameters: these three, then a drift for each.
LOG_WEIGHT, MEAN, LOG_SPREAD = range(3)


def sample_masses(data: Pooled, rng: np.random.Generator) -> Floats:
    """The cells' masses, of shape (draws, levels, cells)."""
    particles = _Particles(data, rng)
    coins = min(data.counts.sum(), MOST_COINS)
    stages = np.geomspace(min(0.5, coins), coins, 2 + int(np.log(1 + coins) / np.log(GROWTH)))
    for before, weight in zip([0, *stages], stages, strict=False):
        particles.resample(weight - before)
        particles.move(weight, WARMING_MOVES // max(len(stages), 20))
    records = []
    for _ in range(RECORDS):
        particles.move(coins, MOVES_APART)
        records.append(particles.masses())
    return np.concatenate(records)


class _Particles:
    """Mixtures of Betas. Each part's share of each group's likelihood is kept between moves."""

    def __init__(self, data: Pooled, rng: np.random.Generator) -> None:
        self.data, self.rng, self.grid, self.betas = data, rng, data.grid, BetaTable(data)
        self.shares = data.counts / data.counts.sum()
        levels = np.arange(len(data.level_shares))
        centred = levels - levels @ data.level_shares
        self.levels = centred / max(float(centred**2 @ data.level_shares) ** 0.5, len(levels) / 6)
        self.log_base = np.log(self.grid.base / self.grid.widths)
        self.present = self._presence_from_prior()
        parts = self._from_prior(self.present.size)
        means, log_spreads, weights = self._by_level(parts, self.present.ravel())
        terms = self.betas.likelihoods(means, log_spreads, weights)
        self.parts, self.weights, self.terms = (
            each.reshape(*self.present.shape, -1) for each in (parts, weights, terms)
        )
        self._add_up()

    def resample(self, coins: float) -> None:
        """Systematically, by the likelihood of so many more coins."""
        totals = np.exp(coins * (self.fit - self.fit.max())).cumsum()
        marks = (np.arange(PARTICLES) + self.rng.random()) / PARTICLES
        kept = totals.searchsorted(marks * totals[-1])
        self.parts, self.present = self.parts[kept], self.present[kept]
        self.weights, self.terms = self.weights[kept], self.terms[kept]

    def move(self, coins: float, moves: int) -> None:
        """Metropolis–Hastings moves, with the data counted as so many coins."""
        checkpoint()
        self._add_up()
        for move in range(moves):
            if move % JUMP_EVERY:
                self._nudge(coins)
            else:
                self._add_or_remove(coins)

    def masses(self) -> Floats:
        masses = self.betas.masses(*self._by_level(self.parts, self.present))
        return masses / masses.sum(axis=2, keepdims=True)

    def _nudge(self, coins: float) -> None:
        """Some of one part's parameters take a step, of any size that could suit so many coins."""
        rng = self.rng
        slots = (rng.random(self.present.shape) * self.present).argmax(axis=1)
        old = self.parts[np.arange(PARTICLES), slots]
        sizes = 2 * (1 + coins) ** (-0.5 * rng.random((PARTICLES, 1)))
        steps = sizes * rng.standard_normal(old.shape) * (rng.random(old.shape) < NUDGED)
        steps[:, LOG_SPREAD] *= 2
        # The spread half way there scales the mean's step, and is the same on the way back.
        spread = np.exp(old[:, LOG_SPREAD] + steps[:, LOG_SPREAD] / 2)
        steps[:, MEAN] *= spread ** rng.uniform(0.3, 1, PARTICLES)
        new = old + steps
        odds = self._log_prior(new) - self._log_prior(old)
        self._offer(coins, slots, new, np.ones(PARTICLES, dtype=bool), odds)

    def _add_or_remove(self, coins: float) -> None:
        slots = self.rng.integers(MOST_PARTS, size=PARTICLES)
        added = ~self.present[np.arange(PARTICLES), slots]
        odds = np.where(added, 1, -1) * np.log(PART_ODDS)
        odds[~added & (self.present.sum(axis=1) == 1)] = -np.inf
        self._offer(coins, slots, self._from_prior(PARTICLES), added, odds)

    def _offer(
        self, coins: float, slots: Ints, parts: Floats, present: np.ndarray, odds: Floats
    ) -> None:
        """Put each new part in its slot, with the Metropolis–Hastings probability."""
        everyone = np.arange(PARTICLES)
        means, log_spreads, weights = self._by_level(parts, present)
        terms = self.betas.likelihoods(means, log_spreads, weights)
        others = self.present.astype(np.float32)
        others[everyone, slots] = 0
        total_weight = (others[:, None] @ self.weights)[:, 0] + weights
        fit = self._fit((others[:, None] @ self.terms)[:, 0] + terms, total_weight)
        taken = odds + coins * (fit - self.fit) > -self.rng.exponential(size=PARTICLES)
        place = everyone[taken], slots[taken]
        self.parts[place], self.present[place] = parts[taken], present[taken]
        self.weights[place], self.terms[place] = weights[taken], terms[taken]
        self.fit[taken] = fit[taken]

    def _add_up(self) -> None:
        self.fit = self._fit(self.terms.sum(axis=1), self.weights.sum(axis=1))

    def _fit(self, terms: Floats, weights: Floats) -> Floats:
        """The mean log-likelihood of a coin."""
        return np.log(terms + TINY) @ self.shares - np.log(weights + TINY) @ self.data.level_shares

    def _by_level(self, parts: Floats, present: np.ndarray) -> tuple[Floats, Floats, Floats]:
        """Each part's mean, log-spread and weight at each level."""
        drifts = parts[..., 3:]
        slopes = DRIFT_SCALES * np.sinh(drifts - drifts.clip(-DRIFT_FROM, DRIFT_FROM))
        values = parts[..., :3, None] + slopes[..., None] * self.levels
        weights = np.exp(values[..., LOG_WEIGHT, :].clip(-MOST_LOG_WEIGHT, MOST_LOG_WEIGHT))
        weights = (weights * present[..., None]).astype(np.float32)
        return values[..., MEAN, :], values[..., LOG_SPREAD, :], weights

    def _from_prior(self, count: int) -> Floats:
        parts = self.rng.standard_normal((count, 6))
        parts[:, LOG_WEIGHT] = np.log(parts[:, LOG_WEIGHT] ** 2 / 2)  # Dirichlet(½) weights
        totals = np.append(0, self.grid.base.cumsum())
        parts[:, MEAN] = np.interp(self.rng.random(count), totals, self.grid.edges)
        over, under = np.log(self.rng.gamma(SPREAD_SHAPES, size=(count, 2)).T)
        parts[:, LOG_SPREAD] = np.log(SPREAD_SCALE) + (over - under) / 2
        return parts

    def _presence_from_prior(self) -> np.ndarray:
        present = self.rng.random((8 * PARTICLES, MOST_PARTS)) < PART_ODDS / (1 + PART_ODDS)
        return present[present.any(axis=1)][:PARTICLES]

    def _log_prior(self, parts: Floats) -> Floats:
        log_weight, mean, log_spread = parts[:, :3].T
        log_ratio = 2 * (log_spread - np.log(SPREAD_SCALE))
        return (
            log_weight / 2
            - np.exp(log_weight)
            + np.where(np.abs(mean) < END, self.log_base[self.grid.cell_of(mean)], -np.inf)
            + SPREAD_SHAPES[0] * log_ratio
            - sum(SPREAD_SHAPES) * np.logaddexp(0, log_ratio)
            - (parts[:, 3:] ** 2).sum(axis=1) / 2
        )
