"""Coin mixtures: accuracy, the band's coverage, the NPMLE beside its peers, and growth."""

import shutil
import subprocess
import tempfile
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import binom, gmean

from hedgerow.core import (
    Mixture,
    coin_truth,
    confidence_band,
    example_path,
    frequencies,
    learn_coins,
    toss_coins,
    transport_distance,
)
from hedgerow.core.mixtures.coins.learn import METHODS

from .harness import Table, growth, seconds, timed

X = (np.arange(2000) + 0.5) / 2000
GRID = np.linspace(0, 1, 300)
REFERENCES = {
    "saxony12": -12490.76979,
    "weldon": -50231.98435,
    "thumbtacks": -640.27568,
    "rat_tumours": -152.85933,
    "surgery_nodes": -1941.34193,
    "efron_morris": -45.31583,
    "batting_career": -70711.40,
}
MIXSQP = """
coins <- read.csv(commandArgs(TRUE)[1])
L <- outer(seq_len(nrow(coins)), seq(0, 1, length.out = 300),
           function(i, p) dbinom(coins$heads[i], coins$tosses[i], p))
invisible(loadNamespace("mixsqp"))
took <- system.time(fit <- mixsqp::mixsqp(L, control = list(verbose = FALSE)))
cat(took[["elapsed"]], sprintf("%.6f", sum(log(L %*% fit$x))))
"""


def report(data: Path | None) -> Iterator[Table]:
    yield accuracy()
    yield recovery()
    yield likelihoods(data)
    yield peers()
    yield coverage()
    yield growth("Coins: time and memory", _growth_jobs())


def _spikes(rng: np.random.Generator, k: int) -> Mixture:
    gaps = rng.dirichlet(np.ones(k + 1)) * (1 - 0.08 * (k - 1))
    return Mixture(gaps[:k].cumsum() + 0.08 * np.arange(k), rng.uniform(0.3, 1, k))


def _truths(rng: np.random.Generator) -> Iterator[tuple[str, Mixture]]:
    """Fifteen truths. Of the densities, only the Betas are in a family that `auto` fits."""
    for k in 2, 2, 3, 4, 5:
        yield "spikes", _spikes(rng, k)
    yield "Betas", coin_truth(betas=[(*rng.uniform(1, 15, 2), rng.uniform(1, 2)) for _ in range(2)])
    centre, corners = rng.uniform(0.25, 0.75), np.sort(rng.random(4))
    a, b = rng.uniform(0.7, 5, 2)
    densities = {
        "trapezoid": np.interp(X, corners, [0, 1, 1, 0]),
        "Kumaraswamy": X ** (a - 1) * (1 - X**a) ** (b - 1),
        "Cauchy": 1 / (1 + ((X - centre) / rng.uniform(0.03, 0.15)) ** 2),
        "V": np.abs(X - centre),
        "zigzag": np.interp(X, np.linspace(0, 1, 7), rng.exponential(size=7)),
        "random walk": np.exp(rng.normal(0, 0.05, len(X)).cumsum()),
        "sawtooth": (X * rng.uniform(1.5, 3.5) + rng.random()) % 1,
        "log-normal": np.exp(
            -0.5 * (np.log(X / rng.uniform(0.1, 0.4)) / rng.uniform(0.3, 0.8)) ** 2
        )
        / X,
    }
    for name, density in densities.items():
        yield name, Mixture(X, density)
    slope = X ** rng.uniform(0.3, 2) * (rng.uniform(0.5, 0.9) > X)
    weights = np.append(slope / slope.sum(), rng.uniform(0.2, 0.8))
    yield "spike on a cut slope", Mixture(np.append(X, rng.random()), weights)


def _stopped_em(heads: np.ndarray, tosses: int, counts: np.ndarray) -> Mixture:
    basis, shares = binom.pmf(heads[:, None], tosses, GRID), counts / counts.sum()
    weights = np.full(len(GRID), 1 / len(GRID))
    for _ in range(1000):
        weights *= shares / np.maximum(basis @ weights, 1e-300) @ basis
    return Mixture(GRID, weights)


def accuracy() -> Table:
    rng, runs = np.random.default_rng(2027), []
    for kind, truth in (pair for _ in range(4) for pair in _truths(rng)):
        for tosses, coins in (
            (tosses, coins) for tosses in (5, 10, 30) for coins in (10**3, 10**5)
        ):
            sample = toss_coins(truth, tosses, coins, rng)
            auto, took = timed(partial(learn_coins, *sample))
            rivals = (
                learn_coins(*sample, "npmle"),
                _stopped_em(*sample),
                learn_coins(*sample, "plugin"),
            )
            error = transport_distance(truth, auto)
            runs.append(
                [kind, error, *(error / transport_distance(truth, fit) for fit in rivals), took]
            )
    header = ["truth", "auto's distance", "÷ NPMLE's", "÷ EM's", "÷ plug-in's", "auto, s"]
    table = pd.DataFrame(runs, columns=header).set_index("truth")
    groups = [*table.groupby("truth", sort=False), ("all", table)]
    return Table(
        "Coins: auto against its rivals",
        "Geometric means over K = 5, 10, 30, N = 10³, 10⁵ and 60 random truths, a third of them "
        "spikes. None was used in choosing auto's priors. EM takes 1,000 steps from uniform.",
        header,
        [[kind, *gmean(group).tolist()] for kind, group in groups],
    )


def recovery() -> Table:
    rng, rows = np.random.default_rng(0), []
    for k in range(1, 6):
        errors = []
        for truth in (_spikes(rng, k) for _ in range(50)):
            fit = learn_coins(range(2 * k), 2 * k - 1, frequencies(truth, 2 * k - 1), "spikes", k)
            errors += [*(fit.points - truth.points), *(fit.weights - truth.weights)]
        rows.append([k, float(np.abs(errors).max())])
    method = "The worst bias or weight over 50 random truths, from exact (2k − 1)-toss frequencies."
    return Table("Coins: spikes from exact frequencies", method, ["k", "error"], rows)


def likelihoods(data: Path | None) -> Table:
    files = [example_path("saxony12"), example_path("weldon")]
    rows = []
    for file in files + (sorted((data / "coins").glob("*.csv")) if data else []):
        table = pd.read_csv(file)
        job = partial(learn_coins, table["heads"], table["tosses"], table["count"], "npmle")
        fit, reference = job(), REFERENCES[file.stem]
        found = fit.log_likelihood
        rows.append([file.stem, f"{found:.5f}", found - reference, fit.gap, seconds(job)])
    method = "The certificate bounds how much likelier any mixture could be."
    header = ["data", "log-likelihood", "over the reference", "certificate", "s"]
    return Table("Coins: the NPMLE on real data", method, header, rows)


def _clarabel(heads: np.ndarray, tosses: int, counts: np.ndarray) -> float:
    import cvxpy as cp

    seen = counts > 0
    basis, weights = binom.pmf(heads[seen, None], tosses, GRID), cp.Variable(len(GRID), nonneg=True)
    objective = cp.Maximize(counts[seen] / counts.sum() @ cp.log(basis @ weights))
    with warnings.catch_warnings(action="ignore"):
        cp.Problem(objective, [cp.sum(weights) == 1]).solve(solver=cp.CLARABEL)
    return float(counts[seen] @ np.log(basis @ Mixture(GRID, weights.value.clip(0)).weights))


def _unequal(coins: int) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(0)
    tosses = rng.integers(1, 201, coins)
    return rng.binomial(tosses, rng.beta(2, 5, coins)), tosses


def _has_mixsqp() -> bool:
    if not shutil.which("Rscript"):
        return False
    return subprocess.run(["Rscript", "-e", "library(mixsqp)"], capture_output=True).returncode == 0


def peers() -> Table:
    saxony, hill = pd.read_csv(example_path("saxony12")), coin_truth(betas=[(2, 5, 1)])
    histograms = {
        "Saxony": (saxony["heads"].to_numpy(), 12, saxony["count"].to_numpy()),
        "two coins, K = 10, N = 10⁴": toss_coins(coin_truth([(0.3, 3), (0.7, 2)]), 10, 10**4),
        "a Beta, K = 30, N = 10³": toss_coins(hill, 30, 10**3),
        "a Beta, K = 100, N = 10⁵": toss_coins(hill, 100, 10**5),
    }
    cases = []
    for name, sample in histograms.items():
        theirs = _clarabel(*sample)
        cases.append((name, sample, "Clarabel", seconds(partial(_clarabel, *sample)), theirs))
    if _has_mixsqp():
        heads, tosses = _unequal(20_000)
        with tempfile.TemporaryDirectory() as folder:
            script, file = Path(folder, "fit.R"), Path(folder, "coins.csv")
            script.write_text(MIXSQP)
            pd.DataFrame({"heads": heads, "tosses": tosses}).to_csv(file)
            done = subprocess.run(
                ["Rscript", script, file], capture_output=True, text=True, check=True
            )
        took, theirs = map(float, done.stdout.split())
        cases.append(("20,000 coins of 1–200 tosses", (heads, tosses), "mixsqp", took, theirs))
    rows = []
    for name, sample, peer, took, theirs in cases:
        job = partial(learn_coins, *sample, method="npmle")
        ours = seconds(job)
        rows.append([name, peer, took, ours, took / ours, job().log_likelihood - theirs])
    return Table(
        "Coins: the certified NPMLE beside its peers",
        "The peers work on a grid of 300 biases. Clarabel is called through cvxpy. mixsqp runs if "
        "`Rscript` can load it, and its time leaves out building the likelihood matrix.",
        ["data", "peer", "peer, s", "Hedgerow, s", "times faster", "log-likelihood gained"],
        rows,
    )


def coverage(runs: int = 40) -> Table:
    truths = {
        "spikes at 0, 0.5 and 1": coin_truth([(0, 1), (0.5, 2), (1, 1)]),
        "spikes off any grid": coin_truth([(0.21373, 1), (0.61803, 2)]),
        "Beta(2, 5)": coin_truth(betas=[(2, 5, 1)]),
    }
    rows = []
    for name, truth in truths.items():
        for tosses, coins in (5, 1000), (10, 10**7):
            held, bounds = 0, []
            for seed in range(runs):
                fit = learn_coins(*toss_coins(truth, tosses, coins, seed), "npmle")
                band = confidence_band(fit)
                cdf = truth.cdf(band.biases)
                held += bool(((band.lower <= cdf + 1e-12) & (cdf <= band.upper + 1e-12)).all())
                bounds.append([band.distance_bound(fit), transport_distance(fit, truth)])
            rows.append(
                [name, tosses, coins, f"{held} of {runs}", *np.median(bounds, axis=0).tolist()]
            )
    header = ["truth", "K", "N", "covered", "median bound", "the NPMLE's median distance"]
    return Table("Coins: the 95% band", "A run is covered if the whole CDF is.", header, rows)


def _growth_jobs() -> Iterator[tuple[str, Callable[[int], Callable[[], object]]]]:
    truth = coin_truth([(0.8, 0.3)], [(4, 8, 0.7)])
    samples = {
        "K = 30 tosses": lambda scale: toss_coins(truth, 30 * scale, 10**5),
        "20,000 coins of 1–200 tosses": lambda scale: _unequal(20_000 * scale),
    }

    def prepare(method: str, size: str, scale: int) -> Callable[[], object]:
        sample = samples[size](scale)
        if method == "the band":
            return partial(confidence_band, learn_coins(*sample, method="plugin"))
        return partial(learn_coins, *sample, method=method, k=3)

    for method in *METHODS, "the band":
        for size in samples:
            yield f"{method}, {size}", partial(prepare, method, size)
