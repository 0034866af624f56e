"""The errors of the talk's two ways to turn rounds into one answer."""

import numpy as np
import pandas as pd

from hedgerow.core import BayesNet, kl_divergence, play_rounds

ROWS = (10, 100, 1000, 10_000, 100_000)
RUNS, DRAWS, AVERAGED = 3, 20, 50  # the improper output averages so many evenly spaced rounds


def proper_kl(truth: BayesNet, table: pd.DataFrame, rwm_eta: float | None, seed: int) -> float:
    """The expected KL of RWM's tree in a random round. `None` is the theory's rate.

    One tree is drawn from each stretch of rounds. Early ones err most, so those are short.
    """
    run, rng = play_rounds(table, rwm_eta=rwm_eta, scored_rounds=0), np.random.default_rng(seed)
    ends = np.unique(np.ceil(len(table) * np.linspace(0, 1, DRAWS + 1) ** 4).astype(int))
    mixtures = [run.after(int(at), rwm=True) for at in rng.integers(ends[:-1], ends[1:])]
    kls = [kl_divergence(truth, each.sample_networks(1, rng)[0]).value for each in mixtures]
    return float(np.average(kls, weights=np.diff(ends)))


def improper_kl(truth: BayesNet, table: pd.DataFrame) -> float:
    """Of the average of EWA's predictions."""
    run = play_rounds(table, scored_rounds=0)
    return kl_divergence(truth, run.average(every=max(len(table) // AVERAGED, 1))).value


def output_kls(truth: BayesNet, seed: int) -> pd.DataFrame:
    """Each output's mean KL, by rows."""
    found = []
    for each in range(RUNS * seed, RUNS * (seed + 1)):
        table = truth.sample(ROWS[-1], seed=each)
        for rows in ROWS:
            proper = [proper_kl(truth, table.head(rows), rate, each) for rate in (1.0, None)]
            found.append((rows, improper_kl(truth, table.head(rows)), *proper))
    columns = ["rows", "improper", "proper", "proper at the theory's rate"]
    return pd.DataFrame(found, columns=columns).groupby("rows").mean()
