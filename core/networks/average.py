"""The talk's improper output."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Ints, Seed, seeded
from ..encoding import Schema
from ..errors import whole_number
from .distribution import Distribution
from .edges import Arrows
from .experts import Experts
from .inference.model import affordable_completions, affordable_draws
from .mixture import NetworkMixture
from .network_average import NetworkAverage
from .stack import Stack

MOST_EDGE_ROUNDS = 40


@dataclass(frozen=True, eq=False, repr=False)
class AverageOfRounds(Distribution):
    """The mean of EWA's predictions after each of `rounds`. Scoring costs a mixture for each."""

    experts: Experts
    codes: Ints
    eta: float
    rounds: Ints

    @property
    def schema(self) -> Schema:  # type: ignore[override]
        return self.experts.schema

    def _mixtures(self, rounds: Ints) -> Iterator[NetworkMixture]:
        for batch in self.experts.counts_after(self.codes, rounds):
            yield from (NetworkMixture(self.experts, counts, self.eta) for counts in batch)

    def arrows(self) -> Arrows:
        """The mean over evenly spaced rounds."""
        step = math.ceil(len(self.rounds) / MOST_EDGE_ROUNDS)
        each = [mixture.arrows() for mixture in self._mixtures(self.rounds[step // 2 :: step])]
        return Arrows(*np.mean([(arrows.present, arrows.forced) for arrows in each], axis=0))

    def log_prob_of_codes(self, codes: Ints) -> Floats:
        total = np.full(codes.shape[1], -np.inf)
        for mixture in self._mixtures(self.rounds):
            total = np.logaddexp(total, mixture.log_prob_of_codes(codes))
        return total - np.log(len(self.rounds))

    def _most_completions(self, blank: np.ndarray) -> float:
        families = len(self.experts.cells.families) * len(self.rounds)
        return affordable_completions(self.schema.sizes, blank, families)

    def networks_for(self, rows: int, rng: np.random.Generator) -> Stack:
        count = affordable_draws(rows * len(self.schema.columns), forests=False)
        networks = [
            NetworkAverage(self.schema, mixture.draw_stack(1, rng)).network(0)
            for mixture in self._mixtures(np.sort(rng.choice(self.rounds, count)))
        ]
        return replace(Stack.of(networks), draws=count)

    def sample_codes(self, count: int, seed: Seed) -> Ints:
        rng, codes = seeded(seed), self._zero_codes(whole_number("count", count))
        picks = rng.choice(self.rounds, codes.shape[1])
        used = np.unique(picks)
        for pick, mixture in zip(used, self._mixtures(used), strict=True):
            codes[:, picks == pick] = mixture.sample_codes(int((picks == pick).sum()), rng)
        return codes
