"""The shapes that `auto` builds its models from, with parameters that are N(0, 1) a priori."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import expit, logit, ndtr, ndtri

from ...arrays import Floats
from .snapshots import to_bias

# Densities are constant on each cell. The cells narrow towards 0 and 1, as the noise does.
CELLS = 96
EDGES = to_bias(np.linspace(0, np.pi, CELLS + 1))
MIDDLES = to_bias((np.arange(CELLS) + 0.5) * np.pi / CELLS)
WIDTHS = np.diff(EDGES)
LOGS = np.log([MIDDLES, 1 - MIDDLES])
WAVES = 12

Batched = Callable[[Floats], Floats]
Start = Callable[[float, float], list[float]]


class Kernel:
    """Each row's likelihood as a function of the bias, with its integral and its cell means."""

    def __init__(self, biases: Floats, values: Floats) -> None:
        from scipy.interpolate import CubicSpline

        self.at = CubicSpline(biases, values)
        self.integral = self.at.antiderivative()
        self.cells = (np.diff(self.integral(EDGES), axis=0) / WIDTHS[:, None]).clip(1e-12)


@dataclass(frozen=True, eq=False)
class Shape:
    """A family of distributions on [0, 1]; its functions take one parameter vector a row.

    `start` gives the parameters of a member with about a given mean and standard deviation.
    """

    log_prior: float
    size: int
    start: Start
    likelihoods: Callable[[Floats, Kernel], Floats]
    cdf: Callable[[Floats, Floats], Floats]
    atom: Batched | None = None


def _atom(log_prior: float, size: int, start: Start, bias: Batched) -> Shape:
    return Shape(
        log_prior,
        size,
        start,
        lambda values, kernel: kernel.at(bias(values)),
        lambda values, at: (at >= bias(values)[:, None]).astype(float),
        bias,
    )


def _density(log_prior: float, size: int, start: Start, height: Batched) -> Shape:
    def masses(values: Floats) -> Floats:
        mass = height(values) * WIDTHS + 1e-100
        return mass / mass.sum(axis=1, keepdims=True)

    def cdf(values: Floats, at: Floats) -> Floats:
        return np.array(
            [np.interp(at, EDGES, np.append(0, row)) for row in masses(values).cumsum(axis=1)]
        )

    return Shape(log_prior, size, start, lambda values, kernel: masses(values) @ kernel.cells, cdf)


def _exp(logs: Floats) -> Floats:
    return np.exp(np.maximum(logs - logs.max(axis=1, keepdims=True), -60))


def _probit(bias: float) -> float:
    return float(ndtri(min(max(bias, 0.002), 0.998)))


def _ends(values: Floats, margin: float) -> tuple[Floats, Floats]:
    """An interval from the first two parameters, at least twice the margin long."""
    first, second = ndtr(values[:, :1]), ndtr(values[:, 1:2])
    return np.minimum(first, second) - margin, np.maximum(first, second) + margin


def _ends_start(reach: float, *rest: float) -> Start:
    return lambda mean, spread: [
        _probit(mean - reach * spread),
        _probit(mean + reach * spread),
        *rest,
    ]


def _beta(values: Floats) -> Floats:
    mean = expit(1.1 * values[:, 0])
    strength = 1 / (np.exp(-2.2 - 1.2 * values[:, 1]) + 1 / 1500)
    return _exp((np.array([mean, 1 - mean]) * strength - 1).T @ LOGS)


def _beta_start(mean: float, spread: float) -> list[float]:
    mean = min(max(mean, 0.02), 0.98)
    return [logit(mean) / 1.1, (np.log(max(mean * (1 - mean) / spread**2 - 1, 1)) - 2.2) / 1.2]


def _normal(values: Floats) -> Floats:
    spread = 0.012 + 0.07 * np.exp(0.8 * values[:, 1:])
    return _exp(-0.5 * ((MIDDLES - 0.5 - 0.3 * values[:, :1]) / spread) ** 2)


def _normal_start(mean: float, spread: float) -> list[float]:
    return [(mean - 0.5) / 0.3, np.log(spread / 0.08) / 0.8]


def _interval_likelihoods(values: Floats, kernel: Kernel) -> Floats:
    low, high = np.clip(_ends(values, 1e-3), 0, 1)
    return (kernel.integral(high[:, 0]) - kernel.integral(low[:, 0])) / (high - low)


def _interval_cdf(values: Floats, at: Floats) -> Floats:
    low, high = np.clip(_ends(values, 1e-3), 0, 1)
    return ((at - low) / (high - low)).clip(0, 1)


def _along(values: Floats) -> Floats:
    """How far each cell is along an interval, which may overhang 0 and 1."""
    low, high = _ends(values, 0.025)
    return ((MIDDLES + 0.05) / 1.1 - low) / (high - low)


def _triangular(values: Floats) -> Floats:
    along, top = _along(values), expit(values[:, 2:])
    return np.maximum(np.minimum(along / top, (1 - along) / (1 - top)), 0)


def _symmetric_beta(values: Floats) -> Floats:
    along = _along(values)
    logs = np.log(np.maximum(along * (1 - along), 1e-12))
    return _exp(logs * np.exp(0.3 + 0.6 * values[:, 2:]))


def _field(link: Batched, length: float, scale: float) -> Shape:
    """Densities that are a function of a Matérn process, cut to its leading waves."""
    near, roots = np.abs(MIDDLES - MIDDLES[:, None]) / length * 5**0.5, np.sqrt(WIDTHS)
    powers, waves = np.linalg.eigh(
        (1 + near + near**2 / 3) * np.exp(-near) * np.outer(roots, roots)
    )
    basis = scale * (waves[:, -WAVES:] * np.sqrt(powers[-WAVES:])).T / roots
    return _density(-0.7, WAVES, lambda *_: [0.0] * WAVES, lambda values: link(values @ basis))


@cache
def fields() -> list[Shape]:
    """Free-form densities: smooth ones, then ones that reach zero, then ones with plateaus."""
    return [
        *(_field(_exp, *prior) for prior in [(0.5, 1.5), (0.5, 5), (0.2, 1), (0.2, 3)]),
        _field(lambda values: np.logaddexp(0, values), 0.25, 15),
        _field(expit, 0.2, 10),
    ]


SPIKE = _atom(1.5, 1, lambda mean, _: [_probit(mean)], lambda values: ndtr(values[:, 0]))
TAILS = _atom(1.5, 0, lambda *_: [], lambda values: np.zeros(len(values)))
HEADS = _atom(1.5, 0, lambda *_: [], lambda values: np.ones(len(values)))
UNIFORM = _density(0.5, 0, lambda *_: [], lambda values: np.ones((len(values), CELLS)))
BETA = _density(0, 2, _beta_start, _beta)
NORMAL = _density(-0.5, 2, _normal_start, _normal)
TRIANGULAR = _density(0, 3, _ends_start(2.2, 0), _triangular)
SYMMETRIC_BETA = _density(0, 3, _ends_start(2.2, 0), _symmetric_beta)
# Uniform on an interval. The two before it also have ends of their own.
INTERVAL = Shape(0, 2, _ends_start(1.7), _interval_likelihoods, _interval_cdf)
