"""What the learner needs from a kind of conditional table, and the add-α kind.

A *row* is a child's distribution under one setting of its parents. `counts` is (k, ...): states
first, then any rows. `shares` is each cell's share of its table's prior, and broadcasts
against `counts`.
"""

from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
from scipy.special import gammaln

from ..arrays import Floats
from ..errors import positive_number


class Tables(Protocol):
    def log_weight(self, counts: Floats, shares: Floats, eta: float) -> Floats:
        """ln of the prior mean, over a row's experts, of exp(−η × total loss)."""

    def predict(self, counts: Floats, shares: Floats, eta: float) -> Floats:
        """EWA's row: the experts' weighted mean, shaped as `counts`."""

    def draw(self, counts: Floats, shares: Floats, eta: float, rng: np.random.Generator) -> Floats:
        """RWM's row: one expert drawn by weight, shaped as `counts`."""

    def observe(self, counts: Floats, shares: Floats, eta: float) -> tuple[Floats, Floats, Floats]:
        """If the first state comes next: ln of EWA's probability, RWM's expected loss, and the
        change in `log_weight`."""

    def least_loss(self, counts: Floats, shares: Floats) -> Floats:
        """The total loss of a row's best expert."""

    def hindsight(self, counts: Floats, final: Floats, shares: Floats) -> Floats:
        """What the expert that is best on `final` predicts when it has seen `counts`."""

    def log_experts(self, states: int) -> float:
        """ln of the number of experts for one row."""

    def smallest(self, states: int, shares: Floats, horizon: int) -> Floats:
        """The least probability that an expert can give within the horizon."""


@dataclass(frozen=True)
class AddAlpha:
    """One expert a structure, which predicts (N[u, a] + α) / (N[u] + kα) from the rows so far.

    Parameters
    ----------
    alpha
        The count added to each cell.
    balanced
        Share α evenly among all the cells of a table instead (BDeu), so that DAGs that no data can
        tell apart get equal weight.

    Examples
    --------
    >>> AddAlpha(0.5)
    AddAlpha(alpha=0.5, balanced=False)
    """

    alpha: float = 1.0
    balanced: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "alpha", positive_number("alpha", self.alpha))

    def _pseudocount(self, shares: Floats) -> Floats:
        return self.alpha * shares if self.balanced else np.array(self.alpha)

    def log_weight(self, counts: Floats, shares: Floats, eta: float) -> Floats:
        return -eta * self.least_loss(counts, shares)

    def predict(self, counts: Floats, shares: Floats, eta: float) -> Floats:
        smoothed = counts + self._pseudocount(shares)
        return smoothed / smoothed.sum(axis=0)

    def draw(self, counts: Floats, shares: Floats, eta: float, rng: np.random.Generator) -> Floats:
        return self.predict(counts, shares, eta)

    def observe(self, counts: Floats, shares: Floats, eta: float) -> tuple[Floats, Floats, Floats]:
        log_probability = np.log(self.predict(counts, shares, eta)[0])
        return log_probability, -log_probability, eta * log_probability

    def least_loss(self, counts: Floats, shares: Floats) -> Floats:
        alpha = self._pseudocount(shares)
        cells = (gammaln(counts + alpha) - gammaln(alpha)).sum(axis=0)
        row = np.broadcast_to(alpha, counts.shape).sum(axis=0)
        return gammaln(counts.sum(axis=0) + row) - gammaln(row) - cells

    def hindsight(self, counts: Floats, final: Floats, shares: Floats) -> Floats:
        return self.predict(counts, shares, 1.0)

    def log_experts(self, states: int) -> float:
        return 0.0

    def smallest(self, states: int, shares: Floats, horizon: int) -> Floats:
        alpha = self._pseudocount(shares)
        return np.broadcast_to(alpha / (horizon - 1 + states * alpha), shares.shape)


@dataclass(frozen=True)
class BDe(AddAlpha):
    """Tables whose prior is that the columns are independent, each with its own frequencies.

    Cell (u, a) gets α · m(u₁) ⋯ m(u_d) · m(a), where m is a column's add-one marginal. Sharing α
    evenly would make two rare flags look related by the prior alone. The marginals come from all
    the rows, so these tables are for `learn_network` and not for `play_rounds`.

    Parameters
    ----------
    alpha
        The prior's weight, in rows.
    smoothing
        Further rows, spread evenly over the child's states, that each prediction adds. The prior
        alone all but rules out whatever a rare parent state has not yet been seen with. They play
        no part in weighing structures.

    Examples
    --------
    >>> BDe(4)
    BDe(alpha=4.0, smoothing=0.0)

    References
    ----------
    Heckerman, Geiger and Chickering (1995), "Learning Bayesian networks: the combination of
    knowledge and statistical data".
    """

    balanced: bool = field(default=True, init=False, repr=False)
    smoothing: float = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        rows = 0.0 if self.smoothing == 0 else positive_number("smoothing", self.smoothing)
        object.__setattr__(self, "smoothing", rows)

    def predict(self, counts: Floats, shares: Floats, eta: float) -> Floats:
        return super().predict(counts + self.smoothing / len(counts), shares, eta)
