"""Everything that the Coins page computes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from hedgerow.core import Mixture, confidence_band, goodness_of_fit, transport_distance
from hedgerow.core.callers import checkpoint
from hedgerow.core.experiments.learners.coins import (
    COINS,
    METHODS,
    CoinProblem,
    CoinSettings,
    learn,
)
from hedgerow.core.mixtures.coins.band import Band
from hedgerow.core.mixtures.coins.learn import CoinFit
from hedgerow.core.mixtures.coins.npmle import can_certify, is_quick
from hedgerow.core.mixtures.coins.snapshots import Snapshots, check_snapshots
from hedgerow.core.words import counted
from hedgerow.core.workers import movable
from hedgerow.viz.cache import cached, once

# Past this many distinct rows of data, or tosses, each frame takes too long for several.
ANIMATED_ROWS, BANDED_TOSSES = 1001, 20
FINELY_GROWN = 1000  # coins; each frame costs a fit
PATIENCE = 5  # seconds for an NPMLE that is asked for; as a rival it gets one
TOO_SLOW = "The NPMLE is left out, as it would take too long on so many different coins."
SEEDS, SWEPT_TOSSES = 5, (1, 3, 5, 10, 20, 50)


@dataclass(frozen=True)
class Method:
    """One of `learn_coins`'s methods, with k if it takes one."""

    key: str
    k: int | None = None

    @classmethod
    def of(cls, key: str, k: int) -> "Method":
        return cls(key, k if key == "spikes" else None)

    @property
    def name(self) -> str:
        return counted(self.k, "spike") if self.k else METHODS[self.key]

    def learn(self, coins: Snapshots) -> CoinFit:
        return movable(learn)(coins, self.key, self.k)


@dataclass(frozen=True, eq=False)
class Stage:
    """What is learned from one sample."""

    fit: CoinFit
    rival: CoinFit | None
    band: Band | None


@dataclass(frozen=True, eq=False)
class CoinStudy:
    problem: CoinProblem
    method: Method
    rival: Method | None
    final: Stage
    sizes: list[float]  # of a growing sample
    stages: Callable[[], list[Stage]]  # one for each size, learned when first asked for
    banded_early: bool
    notes: tuple[str, ...] = ()

    @property
    def truth(self) -> Mixture | None:
        return self.problem.truth


@cached
def coin_study(settings: CoinSettings) -> CoinStudy:
    method, rival = Method.of(settings.method, settings.k), None
    if settings.rival not in ("none", settings.method):
        rival = Method.of(settings.rival, settings.k)
    problem = _problem(replace(settings.only(), band=False))
    notes: tuple[str, ...] = ()
    if _too_slow(method, problem.train, PATIENCE):
        method, notes = Method("auto"), (TOO_SLOW,)
    if rival and _too_slow(rival, problem.train, 1):
        rival, notes = None, (TOO_SLOW,)
    study = study_of(problem, method, rival, settings.band or bool(settings.data), settings.seed)
    return replace(study, notes=notes)


def _too_slow(method: Method, coins: Snapshots, seconds: float) -> bool:
    """An NPMLE that is past certifying is quick again, as it is found on a grid."""
    return method.key == "npmle" and can_certify(coins) and not is_quick(coins, seconds)


goodness_of = cached(goodness_of_fit)


@cached
def _problem(settings: CoinSettings) -> CoinProblem:
    return settings.problem()


def study_of(
    problem: CoinProblem, method: Method, rival: Method | None, banded: bool, seed: int
) -> CoinStudy:
    sizes, fit_of = _fits(problem, method, seed)
    rival_of = _fits(problem, rival, seed)[1] if rival else None
    banded_early = banded and bool(problem.truth) and problem.train.most_tosses <= BANDED_TOSSES

    def stage(frame: int, with_band: bool) -> Stage:
        fit = fit_of(frame)
        band = movable(confidence_band)(fit) if with_band else None
        return Stage(fit, rival_of(frame) if rival_of else None, band)

    last = len(sizes) - 1
    final = stage(last, banded)
    stages = once(lambda: [*(stage(frame, banded_early) for frame in range(last)), final])
    return CoinStudy(problem, method, rival, final, sizes, stages, banded_early)


@cached
def _fits(
    problem: CoinProblem, method: Method, seed: int
) -> tuple[list[float], Callable[[int], CoinFit]]:
    """Each frame's coins, and its fit when asked for. A new rival or band needs no new fit."""
    samples = _growing(problem.train, seed)
    sizes = [sample.counts.sum() for sample in samples]
    return sizes, once(lambda frame: method.learn(samples[frame]))


def _final_fit(problem: CoinProblem, method: Method, seed: int) -> CoinFit:
    sizes, fit_of = _fits(problem, method, seed)
    return fit_of(len(sizes) - 1)


def _growing(data: Snapshots, seed: int) -> list[Snapshots]:
    """Nested samples of 10, 30, 100, … coins, or of 10, 100, …, ending with all of the data."""
    coins, counts = data.counts.sum(), data.counts.astype(np.int64)
    unequal = data.tosses[0] < data.most_tosses
    if len(counts) > ANIMATED_ROWS or unequal or (counts != data.counts).any():
        return [data]
    rng, samples = np.random.default_rng(seed), [data]
    leads = (3, 1) if coins <= FINELY_GROWN else (1,)
    for size in (lead * power for power in COINS[-2::-1] for lead in leads):
        if size >= coins:
            continue
        # NumPy draws without replacement from under a billion; past that it makes no difference.
        if counts.sum() < 10**9:
            counts = rng.multivariate_hypergeometric(counts, size)
        else:
            counts = rng.multinomial(size, counts / counts.sum())
        samples.append(check_snapshots(data.heads, data.tosses, counts))
    return samples[::-1]


def _every_method(settings: CoinSettings) -> list[Method]:
    """The spikes are as many as were asked for, or else as the truth's, or else three."""
    k = settings.k
    if not settings.applies("k"):
        spikes, betas = ([], []) if settings.data else settings.parts()
        k = len(spikes) if spikes and not betas else 3
    return [Method.of(key, k) for key in METHODS]


@cached
def fits_by_method(settings: CoinSettings) -> dict[str, CoinFit]:
    problem = coin_study(settings).problem
    coins = problem.train
    methods = (
        method for method in _every_method(settings) if not _too_slow(method, coins, PATIENCE)
    )
    return {method.name: _final_fit(problem, method, settings.seed) for method in methods}


@cached
def errors_by_size(settings: CoinSettings, across: str) -> pd.DataFrame:
    """Each method's distance to the truth, over seeds, as the "coins" or the "tosses" grow."""
    sizes: Sequence[tuple[int, int]] = [(tosses, settings.coins) for tosses in SWEPT_TOSSES]
    if across == "coins":
        sizes = [(min(settings.tosses, SWEPT_TOSSES[-1]), coins) for coins in COINS[::2]]
    rows = []
    for tosses, coins in sizes:
        for seed in range(settings.seed, settings.seed + SEEDS):
            checkpoint()
            problem = replace(settings, tosses=tosses, coins=coins, seed=seed).problem()
            assert problem.truth
            for method in _every_method(settings):
                distance = transport_distance(problem.truth, method.learn(problem.train))
                rows.append([method.key, method.name, tosses, coins, seed, distance])
    return pd.DataFrame(rows, columns=["method", "name", "tosses", "coins", "seed", "distance"])
