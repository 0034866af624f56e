"""The biases that a picture shows: all of them, or the data's own range, perhaps on a log scale."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from hedgerow.core import Mixture
from hedgerow.core.arrays import Floats
from hedgerow.core.mixtures.coins.learn import CoinFit
from hedgerow.viz.scene import Axis

TAIL = 0.003  # of the weight may fall outside, at each end
NEARLY_ALL = 0.6  # A wider range is drawn from 0 to 1.
PADDING, MARGIN = 0.15, 0.02
# A log scale suits rates that span the first factor, with half of them under top / the second.
LOG_SPAN, LOG_SKEW = 200, 12


@dataclass(frozen=True)
class Window:
    low: float = 0.0
    high: float = 1.0
    log: bool = False

    def position(self, biases: ArrayLike) -> Floats:
        """From 0 at the left end to 1 at the right. A log scale keeps all lower biases at 0."""
        if self.log:
            return np.log(np.maximum(biases, self.low) / self.low) / np.log(self.high / self.low)
        return (np.asarray(biases) - self.low) / (self.high - self.low)

    def bias(self, positions: ArrayLike) -> Floats:
        if self.log:
            return self.low * (self.high / self.low) ** np.asarray(positions)
        return self.low + (self.high - self.low) * np.asarray(positions)

    def clip(self, biases: ArrayLike) -> Floats:
        return np.clip(biases, self.low, self.high)

    def axis(self, title: str = "bias") -> Axis:
        low, high = self.bias([-MARGIN, 1 + MARGIN])
        return Axis(title, range=(low, high), log=self.log)

    def around(self, biases: ArrayLike) -> "Window":
        """On the same scale, the range of these biases with a little room."""
        low, high = np.min(biases), np.max(biases)
        if self.log:
            return Window(max(low, self.low) / 1.2, min(max(high, self.low) * 1.2, 1), log=True)
        room = (high - low) / 30 or 0.01
        return Window(max(low - room, 0), min(high + room, 1))


def window_of(fit: CoinFit, truth: Mixture | None) -> Window:
    """With no truth, where the fit and the coins' likely biases lie."""
    if truth:
        return Window()
    draws, shares = fit.draws, [TAIL, 0.5, 1 - TAIL]
    likely = Mixture(draws.pooled.grid.biases, np.diff(np.median(draws.cdfs, axis=0)).clip(0))
    ends = np.array([_quantiles(each, shares) for each in (fit, likely)])
    low, middle, high = ends[:, 0].min(), ends[1, 1], ends[:, 2].max()
    # Most coins can't tell a bias that is under this from 0.
    least = max(low, 0.1 / float(weighted_quantiles(fit.data.tosses, fit.data.counts, 0.75)))
    if high > LOG_SPAN * least and high > LOG_SKEW * max(middle, least):
        return Window(least / 2, min(2 * high, 1), log=True)
    room = PADDING * (high - low)
    return (
        Window(max(low - room, 0), min(high + room, 1)) if 0 < high - low < NEARLY_ALL else Window()
    )


def _quantiles(mixture: Mixture, shares: ArrayLike) -> Floats:
    return weighted_quantiles(mixture.points, mixture.weights, shares)


def weighted_quantiles(values: Floats, weights: Floats, shares: ArrayLike) -> Floats:
    return np.quantile(values, np.asarray(shares), weights=weights, method="inverted_cdf")
