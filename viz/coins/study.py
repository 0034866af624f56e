"""Everything that the Coins page computes for its main picture."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from hedgerow.core import Mixture, coin_truth, confidence_band, learn_coins, toss_coins
from hedgerow.core.mixtures.coins.band import Band
from hedgerow.core.mixtures.coins.learn import CoinFit
from hedgerow.core.mixtures.coins.snapshots import Snapshots, check_snapshots
from hedgerow.core.words import counted
from hedgerow.ui.uploads.picker import Picked
from hedgerow.viz.cache import cached, once

Spikes = tuple[tuple[float, float], ...]
Betas = tuple[tuple[float, float, float], ...]

# Each name's arguments of `coin_truth`.
TRUTHS: dict[str, tuple[Spikes, Betas]] = {
    "a hill and a spike": (((0.8, 0.3),), ((4, 8, 0.7),)),
    "two coins": (((0.3, 0.6), (0.7, 0.4)), ()),
    "three coins": (((0.15, 0.3), (0.5, 0.45), (0.85, 0.25)), ()),
    "five coins": (((0.1, 0.15), (0.3, 0.25), (0.5, 0.2), (0.7, 0.25), (0.9, 0.15)), ()),
    "one hill": ((), ((2, 5, 1),)),
    "two hills": ((), ((8, 24, 0.55), (21, 8, 0.45))),
    "uniform": ((), ((1, 1, 1),)),
    "a valley": ((), ((0.5, 0.5, 1),)),
}
TOSSES = [1, 2, 3, 4, 5, 7, 9, 10, 15, 20, 30, 50, 100, 300, 1000]
COINS = [10**power for power in range(1, 10)]
METHOD_NAMES = {
    "auto": "Auto",
    "plugin": "Plug-in",
    "moments": "Moments",
    "spikes": "k spikes",
    "npmle": "NPMLE",
}
EXAMPLES = {"saxony12": "Boys in Saxon families", "weldon": "Weldon's dice"}
# Past this many distinct rows of data, or tosses, each frame takes too long for several.
ANIMATED_ROWS, BANDED_TOSSES = 1001, 20
FINELY_GROWN = 1000  # coins; each frame costs a fit


@dataclass(frozen=True)
class Generated:
    spikes: Spikes
    betas: Betas
    tosses: int
    coins: int

    def draw(self, seed: int) -> Snapshots:
        truth = truth_of(self.spikes, self.betas)
        return check_snapshots(*toss_coins(truth, self.tosses, self.coins, seed))

    def code(self) -> str:
        parts = {"spikes": self.spikes, "betas": self.betas}
        return f"coin_truth({', '.join(f'{name}={list(of)}' for name, of in parts.items() if of)})"


@dataclass(frozen=True)
class Learner:
    method: str
    k: int | None = None

    @property
    def name(self) -> str:
        return counted(self.k, "spike") if self.k else METHOD_NAMES[self.method]

    def code(self) -> str:
        return f"method={self.method!r}" + (f", k={self.k}" if self.k else "")


@dataclass(frozen=True, eq=False)
class Stage:
    """What is learned from one sample."""

    fit: CoinFit
    rival: CoinFit | None
    band: Band | None


@dataclass(frozen=True, eq=False)
class CoinStudy:
    truth: Mixture | None
    learner: Learner
    rival: Learner | None
    final: Stage
    sizes: list[float]  # of a growing sample
    stages: Callable[[], list[Stage]]  # one for each size, learned when first asked for
    banded_early: bool


@cached
def truth_of(spikes: Spikes, betas: Betas) -> Mixture:
    return coin_truth(spikes, betas)


@cached
def sample_of(source: Generated | Picked, seed: int) -> Snapshots:
    if isinstance(source, Picked):
        return check_snapshots(source.data["heads"], source.data["tosses"], source.data["count"])
    return source.draw(seed)


def learn(data: Snapshots, learner: Learner) -> CoinFit:
    return learn_coins(data.heads, data.tosses, data.counts, learner.method, learner.k)


@cached
def coin_study(
    source: Generated | Picked, learner: Learner, rival: Learner | None, banded: bool, seed: int
) -> CoinStudy:
    sizes, fit_of = _fits(source, learner, seed)
    rival_of = _fits(source, rival, seed)[1] if rival else None
    banded_early = banded and isinstance(source, Generated) and source.tosses <= BANDED_TOSSES

    def stage(frame: int, with_band: bool) -> Stage:
        fit = fit_of(frame)
        return Stage(
            fit,
            rival_of(frame) if rival_of else None,
            confidence_band(fit) if with_band else None,
        )

    last = len(sizes) - 1
    final = stage(last, banded)
    return CoinStudy(
        truth_of(source.spikes, source.betas) if isinstance(source, Generated) else None,
        learner,
        rival,
        final,
        sizes,
        once(lambda: [*(stage(frame, banded_early) for frame in range(last)), final]),
        banded_early,
    )


@cached
def _fits(
    source: Generated | Picked, learner: Learner, seed: int
) -> tuple[list[float], Callable[[int], CoinFit]]:
    """Each frame's coins, and its fit when asked for. A new rival or band needs no new fit."""
    samples = _growing(sample_of(source, seed), seed)
    sizes = [sample.counts.sum() for sample in samples]
    return sizes, once(lambda frame: learn(samples[frame], learner))


def _growing(data: Snapshots, seed: int) -> list[Snapshots]:
    """Nested samples of 10, 30, 100, … coins, or of 10, 100, …, ending with all of the data."""
    coins, counts = data.counts.sum(), data.counts.astype(np.int64)
    if len(counts) > ANIMATED_ROWS or (counts != data.counts).any():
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
