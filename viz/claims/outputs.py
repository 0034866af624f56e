"""The errors of the talk's two ways to turn rounds into one answer."""

import numpy as np
import pandas as pd
from scipy.special import entr, logsumexp

from hedgerow.core import BayesNet, play_rounds

ROWS = (10, 100, 1000, 10_000, 100_000)
RUNS, AVERAGED = 3, 50  # each output is taken over so many rounds


def run_kls(truth: BayesNet, table: pd.DataFrame) -> list[float]:
    """Of the average of EWA's predictions; then of RWM's tree in a random round, expected over
    its draw, at η = 1 and at the theory's rate."""
    run, sizes = play_rounds(table, scored_rounds=0), truth.schema.sizes
    experts, trees = run.experts, run.experts.space
    every_row = np.indices(sizes.tolist()).reshape(len(sizes), -1)
    chances = np.exp(truth.log_prob_of_codes(every_row))

    def after(rounds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The edges' log-weights at η = 1, and each one's log-probability of every row."""
        counts = np.concatenate([*experts.counts_after(run.codes, rounds)])
        logs = np.log(experts.predictions(counts, 1.0))[:, experts.cells.locate(every_row).T]
        return experts.log_weights(counts, 1.0)[:, None], logs

    weights, logs = after(run.average(every=max(len(table) // AVERAGED, 1)).rounds)
    mixtures = trees.log_partition(weights + logs) - trees.log_partition(weights)
    losses = [-logsumexp(mixtures, axis=0, b=1 / len(mixtures)) @ chances]

    # A round stands for a stretch of them. Early ones err most, so those stretches are short.
    ends = np.unique(np.ceil(len(table) * np.linspace(0, 1, AVERAGED + 1) ** 4).astype(int))
    weights, logs = after((ends[:-1] + ends[1:]) // 2)
    for eta in 1.0, run.rwm_eta:
        by_round = -(trees.marginals(eta * weights[:, 0]) * (chances @ logs)).sum(axis=1)
        losses.append(np.average(by_round, weights=np.diff(ends)))
    return [float(loss - entr(chances).sum()) for loss in losses]


def output_kls(truth: BayesNet, seed: int) -> pd.DataFrame:
    """Each output's mean KL, by rows."""
    found = []
    for each in range(RUNS * seed, RUNS * (seed + 1)):
        table = truth.sample(ROWS[-1], seed=each)
        found += [(rows, *run_kls(truth, table.head(rows))) for rows in ROWS]
    columns = ["rows", "improper", "proper", "proper at the theory's rate"]
    return pd.DataFrame(found, columns=columns).groupby("rows").mean()
