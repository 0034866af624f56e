"""How well a fit explains the data."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from ...arrays import Floats
from .cells import by_tosses, histogram
from .learn import CoinFit, data_of

MAX_CELLS, FEWEST_CELLS = 101, 16
LEAST_EXPECTED = 5


@dataclass(frozen=True, eq=False)
class Goodness:
    """Observed against expected counts, with Pearson's χ² over cells pooled to 5 expected coins.

    The table has the columns tosses, fewest_heads, most_heads, observed, expected and residual, in
    standard deviations. `p_value` takes nothing off `freedom` for what was fitted, so a small one
    is sure evidence against the fit, and a large one is only the lack of it.
    """

    table: pd.DataFrame
    chi_square: float
    freedom: int
    p_value: float


def goodness_of_fit(fit: CoinFit) -> Goodness:
    """Compare the frequencies that were seen with the fit's.

    Parameters
    ----------
    fit
        From `learn_coins`. Coins are grouped by their tosses, within a factor of two.

    Returns
    -------
    Goodness
        A `table` of observed and expected counts, `chi_square`, `freedom` and `p_value`.

    Examples
    --------
    >>> from hedgerow.core import learn_coins
    >>> one_coin = learn_coins([0, 1, 2], 2, [40, 20, 40], method="spikes", k=1)
    >>> goodness_of_fit(one_coin).table.expected.round(1).tolist()
    [25.0, 50.0, 25.0]
    """
    parts = by_tosses(data_of(fit))
    by_part = fit.method == "auto" and fit.depends_on_tosses
    tables, chi_square, freedom = [], 0.0, 0
    for part in parts:
        group = histogram(part, max(MAX_CELLS // len(parts), FEWEST_CELLS), fit.seed)
        mixture = fit.draws.average_posterior(part) if by_part else fit
        expected = group.counts.sum() * group.frequencies(mixture)
        columns = {
            "tosses": group.tosses,
            "fewest_heads": np.append(0, group.last[:-1] + 1),
            "most_heads": group.last,
            "observed": group.counts,
            "expected": expected,
            "residual": (group.counts - expected) / np.sqrt(np.maximum(expected, 1)),
        }
        tables.append(pd.DataFrame(columns))
        starts = _pooled_starts(expected)
        seen, due = np.add.reduceat([group.counts, expected], starts, axis=1)
        chi_square += ((seen - due) ** 2 / due).sum()
        freedom += len(starts) - 1
    p_value = float(chdtrc(freedom, chi_square)) if freedom else 1.0
    return Goodness(pd.concat(tables, ignore_index=True), float(chi_square), freedom, p_value)


def _pooled_starts(expected: Floats) -> list[int]:
    starts = [0]
    for cell in range(1, len(expected)):
        if min(expected[starts[-1] : cell].sum(), expected[cell:].sum()) >= LEAST_EXPECTED:
            starts.append(cell)
    return starts
