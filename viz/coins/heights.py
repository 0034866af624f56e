"""A mixture as spikes and a curve whose heights are all weights, so that they compare.

Positions are along the axis, from 0 at its left end to 1 at its right.
"""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d

from hedgerow.core.arrays import Floats

SPIKE_WIDTH = 0.009  # about as wide as a spike is drawn
SURROUNDINGS = 1.5 * SPIKE_WIDTH  # on each side of a spike
SPIKE_SHARE = 0.6  # of the weight in it and its surroundings; a hill's share is about a quarter
LEAST_WEIGHT = 1e-3
STRETCH = 0.1  # the curve's height is the weight in so much of the axis
BINS, SMOOTHING_BINS = 400, 3
POSITIONS = (np.arange(BINS) + 0.5) / BINS


class Heights(NamedTuple):
    """The curve at `POSITIONS`, and the spikes, which stand on it.

    A spike reaches its own weight plus the curve's in the stretch around it.
    """

    curve: Floats
    places: Floats
    bases: Floats
    tops: Floats
    weights: Floats


def heights_of(positions: Floats, weights: Floats, hills: bool = True) -> Heights:
    """Without `hills`, the points are known to be spikes, however close they stand."""
    order = positions.argsort()
    positions, weights = positions[order], weights[order]
    places, spikes, rest = _take_spikes(positions, weights, SURROUNDINGS * hills)
    density, held = _per_stretch(positions, rest)
    curve = np.minimum(density, held)  # A narrow hill is no taller than its weight.
    bases, around = (np.interp(places, POSITIONS, each) for each in (curve, held))
    return Heights(curve, places, bases, around + spikes, spikes)


def _take_spikes(positions: Floats, weights: Floats, reach: float) -> tuple[Floats, Floats, Floats]:
    """The spikes' places and weights, and what is left of each point's weight."""
    totals = np.append(0, weights.cumsum())
    ends = positions.searchsorted(positions + SPIKE_WIDTH, "right")
    inside = totals[ends] - totals[:-1]
    around = (
        totals[positions.searchsorted(positions + SPIKE_WIDTH + reach, "right")]
        - totals[positions.searchsorted(positions - reach)]
    )
    # What a hill under the spike would put there stays with the hill.
    excess = inside - (around - inside) * SPIKE_WIDTH / (2 * SURROUNDINGS)
    starts = np.flatnonzero((inside > SPIKE_SHARE * around) & (excess > LEAST_WEIGHT))
    places, spikes, rest = [], [], weights.copy()
    taken = np.zeros(len(weights), dtype=bool)
    for start in starts[np.argsort(-inside[starts])]:
        run = slice(start, ends[start])
        if not taken[run].any():
            taken[run] = True
            places.append(np.average(positions[run], weights=weights[run]))
            spikes.append(excess[start])
            rest[run] = (inside[start] - excess[start]) / (ends[start] - start)
    return np.array(places), np.array(spikes), rest


def _per_stretch(positions: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The density as weight per stretch, and the weight that the stretch around it holds."""
    bins = np.histogram(positions, BINS, (0, 1), weights=weights)[0]
    # A fine histogram is smoothed, as it beats against the points' spacing.
    smooth = gaussian_filter1d(bins, SMOOTHING_BINS)
    reach = round(STRETCH * BINS)
    held = np.convolve(smooth, np.ones(reach), "valid")
    return smooth * reach, np.pad(held, (reach // 2, reach // 2 - 1), "edge")
