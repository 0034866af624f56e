"""The lemma W₁ ≤ C ‖Δfq‖₁ + 2λ, on the Wasserstein distance and the frequencies of heads.

If the witness f is within λ of Σ cᵢ B_{i,K} with every |cᵢ| ≤ C, then K tosses see all of
E_P f − E_Q f but 2λ. Bernstein's polynomial has C ≤ 1/2 and λ ~ 1/√K. Chebyshev's has λ ~ 1/K,
and C grows like 2ᴷ.
"""

from dataclasses import dataclass

import numpy as np
from numpy.polynomial.chebyshev import chebval
from scipy.special import binom

from ..arrays import Floats, Ints
from ..errors import InputError, whole_number
from .bernstein import bernstein, frequencies
from .mixture import Mixture
from .transport import optimal_transport

MAX_TOSSES = 100
MAX_POINTS = 50_000
# Chebyshev's spacing, since a polynomial's error swings fastest near the ends.
GRID = (1 - np.cos(np.linspace(0, np.pi, 1001))) / 2


@dataclass(frozen=True, eq=False)
class Approximation:
    """A polynomial of degree K near the witness: cᵢ, its values, λ, and the lemma's bound."""

    coefficients: Floats
    values: Floats
    error: float
    frequency_gap: float

    @property
    def size(self) -> float:
        """C, the largest coefficient in the Bernstein basis."""
        return float(np.abs(self.coefficients).max())

    @property
    def bound(self) -> float:
        """C ‖Δfq‖₁ + 2λ."""
        return self.size * self.frequency_gap + 2 * self.error


@dataclass(frozen=True, eq=False)
class WitnessApproximations:
    """The witness and its two polynomials, at `biases`: a fine grid and the mixtures' points."""

    distance: float
    biases: Floats
    witness: Floats
    bernstein: Approximation
    chebyshev: Approximation


def approximate_witness(source: Mixture, target: Mixture, tosses: int) -> WitnessApproximations:
    """Bound the distance between two mixtures of coins by what K tosses show of them.

    Parameters
    ----------
    source, target
        Mixtures of coins.
    tosses
        K, the polynomials' degree, from 1 to 100.

    Returns
    -------
    WitnessApproximations
        The Wasserstein `distance`, its `witness`, and the `bernstein` and `chebyshev` polynomials
        near that, each with its `error` λ, `size` C and `bound`.

    Examples
    --------
    >>> fair, sure = Mixture([0.5], [1]), Mixture([0, 1], [1, 1])
    >>> lemma = approximate_witness(fair, sure, tosses=2)
    >>> lemma.distance, lemma.bernstein.size, lemma.bernstein.error, lemma.bernstein.bound
    (0.5, 0.25, 0.25, 0.75)

    References
    ----------
    Li, Rabani, Schulman and Swamy (2015), Learning arbitrary statistical mixtures of discrete
    distributions.
    """
    tosses = whole_number("tosses", tosses, 1, MAX_TOSSES)
    gap = float(np.abs(frequencies(source, tosses) - frequencies(target, tosses)).sum())
    knots = np.unique(np.concatenate([[0.0, 1.0], source.points, target.points]))
    if len(knots) > MAX_POINTS:
        raise InputError(f"{len(knots):,} points is more than {MAX_POINTS:,}. Merge close ones.")
    transport = optimal_transport(source, target)
    # The lemma reads f only at the mixtures' points, so with them in the grid its bound is exact.
    biases = np.union1d(GRID, knots)
    witness = transport.witness(biases)

    def measured(coefficients: Floats, values: Floats) -> Approximation:
        return Approximation(coefficients, values, float(np.abs(values - witness).max()), gap)

    samples = transport.witness(np.arange(tosses + 1) / tosses)
    series = chebyshev_series(knots, transport.witness(knots), tosses)
    return WitnessApproximations(
        transport.distance,
        biases,
        witness,
        bernstein=measured(samples, samples @ bernstein(tosses, biases)),
        # Summed as a Chebyshev series: in the Bernstein basis its huge terms would cancel.
        chebyshev=measured(chebyshev_to_bernstein(series), chebval(2 * biases - 1, series)),
    )


def chebyshev_series(knots: Floats, heights: Floats, degree: int) -> Floats:
    """The exact tₙ, n ≤ degree, in f(p) = Σ tₙ Tₙ(2p − 1), for a witness on knots from 0 to 1.

    f is a line plus a ramp max(0, p − corner) for each change of slope, and a ramp's series has a
    closed form. Quadrature would leave noise that the change of basis multiplies by 2ᴷ.
    """
    slopes = np.rint(np.diff(heights) / np.diff(knots))
    bends = np.diff(slopes)
    corners, bends = 2 * knots[1:-1][bends != 0] - 1, bends[bends != 0]
    angles = np.arccos(corners)

    def cosine_integral(n: Ints) -> Floats:
        return angles * np.sinc(n[:, None] * angles / np.pi)

    n = np.arange(degree + 1)
    ramps = (cosine_integral(n - 1) + cosine_integral(n + 1)) / 2 - corners * cosine_integral(n)
    series = ramps @ bends / np.pi
    series[0] = series[0] / 2 + heights[0] + slopes[0] / 2
    series[1] += slopes[0] / 2
    return series


def chebyshev_to_bernstein(series: Floats) -> Floats:
    """The cᵢ with Σ cᵢ B_{i,K}(p) = Σ tₙ Tₙ(2p − 1).

    Tₙ(2p − 1) = Σ (−1)ⁿ⁻ⁱ C(2n, 2i) pⁱ (1 − p)ⁿ⁻ⁱ, and a factor p + (1 − p) raises the degree.

    >>> chebyshev_to_bernstein(np.array([0.0, 0.0, 1.0]))
    array([ 1., -3.,  1.])
    """
    total = series[:1]
    for n in range(1, len(series)):
        i = np.arange(n + 1)
        total = np.convolve(total, [1, 1]) + series[n] * (-1.0) ** (n - i) * binom(2 * n, 2 * i)
    return total / binom(len(series) - 1, np.arange(len(series)))
