"""Each coin's rate: the intervals' coverage and width, held-out coins, rare events and size."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import betaln, expit, logit
from scipy.stats import betabinom

from hedgerow.core import (
    Mixture,
    confidence_band,
    credible_band,
    goodness_of_fit,
    learn_coins,
    posterior_bias,
    transport_distance,
)
from hedgerow.core.experiments.dataset import Dataset
from hedgerow.core.experiments.learners.coins import CoinSettings
from hedgerow.viz.coins.picture import coins_picture
from hedgerow.viz.coins.study import coin_study
from hedgerow.viz.payload import scene_json

from .harness import Table

Rng = np.random.Generator
Truth = Callable[[Rng, np.ndarray], np.ndarray]  # each coin's bias, given its tosses


class Case(NamedTuple):
    """`tosses` is one number, or the ends of a log-uniform range."""

    name: str
    truth: Truth
    coins: int
    tosses: int | tuple[int, int]
    runs: int = 10

    def draw(self, seed: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Heads, tosses and the true biases."""
        rng, ends = np.random.default_rng(seed), np.log(np.broadcast_to(self.tosses, 2))
        tosses = np.exp(rng.uniform(*ends, self.coins)).round().astype(int)
        biases = self.truth(rng, tosses)
        return rng.binomial(tosses, biases), tosses, biases

    @property
    def size(self) -> str:
        return f"{self.coins:,} × " + "–".join(f"{end:,}" for end in np.ravel(self.tosses))


def beta(a: float, b: float) -> Truth:
    return lambda rng, tosses: rng.beta(a, b, len(tosses))


def normal(mean: float, spread: float) -> Truth:
    return lambda rng, tosses: rng.normal(mean, spread, len(tosses))


def log_normal(median: float, spread: float) -> Truth:
    return lambda rng, tosses: rng.lognormal(np.log(median), spread, len(tosses))


def log_uniform(low: float, high: float) -> Truth:
    return lambda rng, tosses: np.exp(rng.uniform(np.log(low), np.log(high), len(tosses)))


def spikes(*biases: float) -> Truth:
    return lambda rng, tosses: rng.choice(biases, len(tosses))


def either(usual: Truth, other: Truth, share: float) -> Truth:
    return lambda rng, n: np.where(rng.random(len(n)) < share, other(rng, n), usual(rng, n))


def rising(rng: Rng, tosses: np.ndarray) -> np.ndarray:
    mean = 0.1 + 0.025 * np.log(tosses)
    return rng.beta(60 * mean, 60 * (1 - mean))


TINY_AND_HIGH = either(log_normal(1e-4, 0.7), beta(8, 12), 0.01)
TWO_COINS = Case("two coins, 0.2 and 0.7", spikes(0.2, 0.7), 300, 20)
RISING = Case("rising with the tosses", rising, 3000, (2, 3000), 4)
COVERAGE = [
    Case("Beta(60, 170)", beta(60, 170), 5, 45, 40),
    Case("Beta(60, 170)", beta(60, 170), 18, 45, 30),
    Case("Beta(60, 170)", beta(60, 170), 200, 45, 20),
    Case("Normal(0.52, 0.03)", normal(0.52, 0.03), 6115, 12),
    Case("Normal(0.3, 0.004)", normal(0.3, 0.004), 5000, 100, 20),
    Case("log-normal near 10⁻⁴", log_normal(1e-4, 1), 5000, 100, 20),
    TWO_COINS,
    Case("Beta(2, 5)", beta(2, 5), 5, 20, 40),
    Case("Beta(2, 5)", beta(2, 5), 20_000, 10, 3),
    Case("Beta(½, ½)", beta(0.5, 0.5), 300, 10, 5),
    Case("Beta(3, 90)", beta(3, 90), 50, (10, 10**9), 5),
    Case("one coin, 0.3", spikes(0.3), 1000, 50),
    Case("five coins", spikes(0.1, 0.3, 0.5, 0.7, 0.9), 20_000, 30, 3),
    Case("a hill, and 40% at 0", either(beta(4, 8), spikes(0), 0.4), 1000, 20, 5),
    Case("a hill and a spike", either(beta(4, 8), spikes(0.8), 0.3), 20_000, 10, 3),
    Case("log-uniform", log_uniform(1e-5, 0.5), 2000, 1000, 3),
    Case("tiny, and 1% high", TINY_AND_HIGH, 3000, 10_000, 3),
    RISING,
]
MANY_TOSSES = [
    Case("log-uniform, 10⁻⁴ to 0.5", log_uniform(1e-4, 0.5), 2000, 10_000),
    Case("log-uniform, 10⁻⁵ to 0.1", log_uniform(1e-5, 0.1), 300, 10_000),
    Case("tiny, and 1% high", TINY_AND_HIGH, 3000, 10_000),
    Case("log-normal near 10⁻³", log_normal(1e-3, 0.3), 500, 1000),
    Case("log-normal near 0.05", log_normal(0.05, 0.5), 1000, 10_000),
    Case("Beta(2, 5)", beta(2, 5), 1000, 10_000),
]


def report(data: Path | None) -> Iterator[Table]:
    yield coverage()
    if data:
        yield held_out(data)
    yield rare_events()
    yield sizes()


def hierarchical_intervals(heads: np.ndarray, tosses: np.ndarray, rng: Rng) -> np.ndarray:
    """The beta-binomial of Gelman et al., §5.3, on a grid that closes in on its posterior."""
    pairs, row, counts = np.unique([heads, tosses], axis=1, return_inverse=True, return_counts=True)
    hits, misses = pairs[0], pairs[1] - pairs[0]
    box = np.array([logit((heads.sum() + 0.5) / (tosses.sum() + 1)) + np.array([-3, 3]), [-2, 16]])
    for _ in range(3):
        places = np.reshape(np.meshgrid(*np.linspace(*box.T, 30).T), (2, -1))
        a, b = (expit([places[0], -places[0]]) * np.exp(places[1]))[..., None]
        logs = (betaln(a + hits, b + misses) - betaln(a, b)) @ counts
        logs += np.log(a * b)[:, 0] - 2.5 * places[1]
        likely, step = places[:, logs > logs.max() - 8], np.diff(box)[:, 0] / 29
        box = np.transpose([likely.min(axis=1) - step, likely.max(axis=1) + step])
    chances = np.exp(logs - logs.max())
    drawn = rng.choice(len(logs), 1000, p=chances / chances.sum())
    return np.quantile(rng.beta(a[drawn] + hits, b[drawn] + misses), [0.025, 0.975], axis=0)[:, row]


def intervals(case: Case) -> dict[str, float]:
    """The means over the runs, for Hedgerow's 95% intervals and the hierarchical model's."""
    runs = []
    for seed in range(case.runs):
        heads, tosses, biases = case.draw(seed)
        fit = learn_coins(heads, tosses, method="plugin", seed=seed)
        ours, band = posterior_bias(fit, heads, tosses), credible_band(fit)
        low, high = hierarchical_intervals(heads, tosses, np.random.default_rng(seed))
        population = case._replace(coins=100_000).draw(seed + 1000)[2]
        deciles = np.quantile(population, np.arange(1, 10) / 10)
        cdf = (population <= deciles[:, None]).mean(axis=1)
        lower, upper = (np.interp(deciles, band.biases, end) for end in (band.lower, band.upper))
        smooth = len(np.unique(deciles)) == len(deciles)
        runs.append(
            {
                "covered": ((ours.low <= biases) & (biases <= ours.high)).mean(),
                "theirs": ((low <= biases) & (biases <= high)).mean(),
                "width": (ours.high - ours.low).mean(),
                "their width": (high - low).mean(),
                "band": ((lower <= cdf) & (cdf <= upper)).mean() if smooth else np.nan,
            }
        )
    means = pd.DataFrame(runs).mean()
    return {**means, "ratio": means["width"] / means["their width"]}


def coverage() -> Table:
    results = pd.DataFrame(map(intervals, COVERAGE))[["covered", "theirs", "ratio", "band"]]
    cells = [["–" if np.isnan(x) else f"{x:.2f}" for x in row] for row in results.to_numpy()]
    rows = [
        [case.name, case.size, case.runs, *row] for case, row in zip(COVERAGE, cells, strict=True)
    ]
    means = [f"{mean:.3f}" for mean in results.mean()]
    return Table(
        "Coins: each coin's 95% interval",
        "The share of coins whose true bias is in its interval, beside a hierarchical "
        "beta-binomial's. The last column is the share of the truth's deciles at which the "
        "credible band holds its CDF, where the truth has no spike.",
        ["truth", "coins × tosses", "runs", "covered", "beta-binomial", "width ÷ its", "band"],
        [*rows, ["mean", "", "", *means]],
    )


def beta_binomial(heads: np.ndarray, tosses: np.ndarray) -> np.ndarray:
    """The most likely a and b."""
    pairs, counts = np.unique([heads, tosses], axis=1, return_counts=True)

    def loss(logs: np.ndarray) -> float:
        return float(-betabinom.logpmf(*pairs, *np.exp(logs)) @ counts)

    return np.exp(minimize(loss, [1, 1], method="Nelder-Mead", bounds=[(-5, 14)] * 2).x)


def held_out_gains(heads: np.ndarray, tosses: np.ndarray, folds: int = 5) -> np.ndarray:
    """Each coin's log-probability when held out, less a beta-binomial's."""
    fold, gains = np.random.default_rng(0).permutation(len(heads)) % folds, np.empty(len(heads))
    for held in fold == np.arange(folds)[:, None]:
        train, test = (heads[~held], tosses[~held]), (heads[held], tosses[held])
        theirs = betabinom.logpmf(*test, *beta_binomial(*train))
        gains[held] = learn_coins(*train).log_prob(*test) - theirs
    return gains


def held_out(data: Path) -> Table:
    rows = []
    for file in sorted((data / "coins").glob("*.csv")):
        table = pd.read_csv(file)
        heads, tosses = table[["heads", "tosses"]].to_numpy().repeat(table["count"], axis=0).T
        gains, linked = held_out_gains(heads, tosses), learn_coins(heads, tosses).depends_on_tosses
        error = gains.std(ddof=1) / np.sqrt(len(gains))
        said = "yes" if linked else "no"
        rows.append([file.stem, len(gains), f"{gains.mean():+.4f}", f"{error:.4f}", said])
    return Table(
        "Coins: held-out log-likelihood",
        "Nats a coin gained over the most likely beta-binomial, by five-fold cross-validation.",
        ["data", "coins", "gain", "its standard error", "depends on the tosses"],
        rows,
    )


def accuracy(case: Case) -> tuple[float, int]:
    """Auto's mean distance over the plug-in's, and how often its test of fit rejects it."""
    truth = Mixture(case._replace(coins=200_000).draw(1000)[2], np.ones(200_000))
    errors, rejected = [], 0
    for seed in range(case.runs):
        fits = [learn_coins(*case.draw(seed)[:2], method=name) for name in ("auto", "plugin")]
        errors.append([transport_distance(truth, fit) for fit in fits])
        rejected += goodness_of_fit(fits[0]).p_value < 0.05
    auto, plugin = np.mean(errors, axis=0)
    return float(auto / plugin), rejected


def rare_events() -> Table:
    rows = []
    for case in MANY_TOSSES:
        (ratio, rejected), fit = accuracy(case), learn_coins(*case.draw(0)[:2])
        bound = confidence_band(fit).distance_bound(fit)
        rows.append([case.name, case.size, ratio, f"{rejected} of {case.runs}", bound])
    return Table(
        "Coins: rare events and many tosses",
        "Mean Wasserstein distances to the truth. The guaranteed bound is the first run's.",
        ["truth", "coins × tosses", "auto ÷ plug-in", "rejected at 5%", "guaranteed bound"],
        rows,
    )


def sizes() -> Table:
    rows = []
    for coins, tosses in (
        (300, 45),
        (30_000, (10, 10**4)),
        (30_000, (1, 10**9)),
        (300_000, (10, 10**4)),
    ):
        case = Case("", beta(2, 20), coins, tosses)
        (heads, tossed, _), clock = case.draw(0), [time.process_time()]
        fit = learn_coins(heads, tossed)
        clock.append(time.process_time())
        posterior_bias(fit, heads, tossed)
        clock.append(time.process_time())
        confidence_band(fit)
        clock.append(time.process_time())
        table = pd.DataFrame({"heads": heads, "tosses": tossed})
        settings = CoinSettings(data=Dataset(table, digest=case.size), rival="npmle", holdout=False)
        scene_json(coins_picture(coin_study(settings)).scene)
        rows.append([case.size, *np.diff([*clock, time.process_time()]).tolist()])
    header = ["coins × tosses", "`learn_coins`", "`posterior_bias`", "`confidence_band`", "page"]
    method = "CPU seconds, one call after the other. The page's picture is made from the start."
    return Table("Coins: large tables", method, header, rows)
