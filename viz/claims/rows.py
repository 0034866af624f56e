"""The rows that a full table needs to come near the truth, and those that trees need."""

import numpy as np
import pandas as pd
from scipy.special import rel_entr

from hedgerow.core import BayesNet, generate_network, kl_divergence, play_rounds

TARGET, STRENGTH, RUNS = 0.05, 0.8, 4  # the target is a KL, in nats
TABLE_ROWS, TREE_ROWS = 4 ** np.arange(11), 4 ** np.arange(7)


def table_kls(truth: BayesNet, seed: int) -> list[float]:
    """Of a table with a count for every possible row, plus one."""
    every_row = np.indices(truth.schema.sizes.tolist()).reshape(len(truth.tables), -1)
    chances, rng = np.exp(truth.log_prob_of_codes(every_row)), np.random.default_rng(seed)
    tables = [rng.multinomial(rows, chances) + 1 for rows in TABLE_ROWS]
    return [rel_entr(chances, table / table.sum()).sum() for table in tables]


def tree_kls(truth: BayesNet, seed: int) -> list[float]:
    """Of EWA over all trees, which is not told the true one."""
    run = play_rounds(truth.sample(TREE_ROWS[-1], seed=seed), scored_rounds=0)
    return [kl_divergence(truth, run.after(int(rows))).value for rows in TREE_ROWS]


def mean_kls(variables: int, states: int, seed: int) -> tuple[pd.Series, pd.Series]:
    """The table's and the trees', by rows."""
    truth = generate_network("random tree", variables, states, STRENGTH, seed)
    seeds = range(RUNS * seed, RUNS * (seed + 1))
    table = pd.DataFrame([table_kls(truth, each) for each in seeds], columns=TABLE_ROWS)
    trees = pd.DataFrame([tree_kls(truth, each) for each in seeds], columns=TREE_ROWS)
    return table.mean(), trees.mean()


def rows_needed(kls: pd.Series) -> float:
    """Where the curve falls under the target for good, to two digits."""
    worst_from_here = kls.iloc[::-1].cummax()
    log_rows = np.interp(np.log(TARGET), np.log(worst_from_here), np.log(worst_from_here.index))
    return float(f"{np.exp(log_rows):.2g}")
