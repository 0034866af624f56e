"""How far two ways of grouping the same rows agree."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike


def adjusted_rand_index(first: ArrayLike, second: ArrayLike) -> float:
    """1 for the same groups by any names, about 0 for unrelated ones (Hubert and Arabie, 1985)."""
    table = pd.crosstab(np.asarray(first), np.asarray(second)).to_numpy(float)
    both, in_first, in_second, pairs = (
        (counts * (counts - 1) / 2).sum()
        for counts in (table, table.sum(axis=1), table.sum(axis=0), table.sum())
    )
    by_chance, at_most = in_first * in_second / max(pairs, 1), (in_first + in_second) / 2
    return 1.0 if at_most == by_chance else float((both - by_chance) / (at_most - by_chance))
