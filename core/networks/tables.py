"""What the learner needs from a kind of conditional table, and the add-α kind.

A *row* is a child's distribution under one setting of its parents. `counts` is (k, ...): states
first, then any rows. `height` is the number of rows in the table that each belongs to.
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.special import gammaln

from ..arrays import Floats, Ints
from ..errors import positive_number


class Tables(Protocol):
    def log_weight(self, counts: Floats, height: Ints, eta: float) -> Floats:
        """ln of the prior mean, over a row's experts, of exp(−η × total loss)."""

    def predict(self, counts: Floats, height: Ints, eta: float) -> Floats:
        """EWA's row: the experts' weighted mean, shaped as `counts`."""

    def draw(self, counts: Floats, height: Ints, eta: float, rng: np.random.Generator) -> Floats:
        """RWM's row: one expert drawn by weight, shaped as `counts`."""

    def observe(self, counts: Floats, height: Ints, eta: float) -> tuple[Floats, Floats, Floats]:
        """If the first state comes next: ln of EWA's probability, RWM's expected loss, and the
        change in `log_weight`."""

    def least_loss(self, counts: Floats, height: Ints) -> Floats:
        """The total loss of a row's best expert."""

    def hindsight(self, counts: Floats, final: Floats, height: Ints) -> Floats:
        """What the expert that is best on `final` predicts when it has seen `counts`."""

    def log_experts(self, states: int) -> float:
        """ln of the number of experts for one row."""

    def smallest(self, states: int, height: Ints, horizon: int) -> Floats:
        """The least probability that an expert can give within the horizon."""


@dataclass(frozen=True)
class AddAlpha:
    """One expert a structure, which predicts (N[u, a] + α) / (N[u] + kα) from the rows so far.

    `balanced` shares α among all the cells of a table (BDeu; Heckerman, Geiger and Chickering,
    1995), so that DAGs that no data can tell apart get equal weight.
    """

    alpha: float = 1.0
    balanced: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "alpha", positive_number("alpha", self.alpha))

    def _pseudocount(self, states: int, height: Ints) -> Floats:
        return self.alpha / (states * height) if self.balanced else np.array(self.alpha)

    def log_weight(self, counts: Floats, height: Ints, eta: float) -> Floats:
        return -eta * self.least_loss(counts, height)

    def predict(self, counts: Floats, height: Ints, eta: float) -> Floats:
        smoothed = counts + self._pseudocount(len(counts), height)
        return smoothed / smoothed.sum(axis=0)

    def draw(self, counts: Floats, height: Ints, eta: float, rng: np.random.Generator) -> Floats:
        return self.predict(counts, height, eta)

    def observe(self, counts: Floats, height: Ints, eta: float) -> tuple[Floats, Floats, Floats]:
        log_probability = np.log(self.predict(counts, height, eta)[0])
        return log_probability, -log_probability, eta * log_probability

    def least_loss(self, counts: Floats, height: Ints) -> Floats:
        states = len(counts)
        alpha = self._pseudocount(states, height)
        cells = gammaln(counts + alpha).sum(axis=0) - states * gammaln(alpha)
        return gammaln(counts.sum(axis=0) + states * alpha) - gammaln(states * alpha) - cells

    def hindsight(self, counts: Floats, final: Floats, height: Ints) -> Floats:
        return self.predict(counts, height, 1.0)

    def log_experts(self, states: int) -> float:
        return 0.0

    def smallest(self, states: int, height: Ints, horizon: int) -> Floats:
        alpha = self._pseudocount(states, height)
        return np.broadcast_to(alpha / (horizon - 1 + states * alpha), height.shape)
