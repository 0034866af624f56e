"""A sweep's results over its seeds: means with confidence intervals, and log-log slopes."""

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from ..arrays import Floats
from ..errors import InputError
from ..networks.divergence import Estimate

CONFIDENCE = 0.95


def sweep_means(results: pd.DataFrame, measure: str) -> pd.DataFrame:
    """Each setting's mean over its seeds, with Student's 95% interval.

    Parameters
    ----------
    results
        What `sweep` returns.
    measure
        One of its columns.

    Returns
    -------
    DataFrame
        A row for each setting: `mean`, `low`, `high`, and how many `seeds` gave a value.

    Examples
    --------
    >>> results = pd.DataFrame({"x": 1, "seed": range(3), "loss": [1.0, 2.0, 3.0]})
    >>> sweep_means(results, "loss").round(2)
       x  mean   low  high  seeds
    0  1   2.0 -0.48  4.48      3
    """
    settings, values = _by_setting(results, measure)
    seeds = (~np.isnan(values)).sum(axis=1)
    with np.errstate(invalid="ignore", divide="ignore"):
        mean = np.nansum(values, axis=1) / seeds
        variance = np.nansum((values - mean[:, None]) ** 2, axis=1) / (seeds - 1)
        reach = np.where(np.isfinite(mean), margin(np.sqrt(variance / seeds), seeds), np.nan)
        summary = {"mean": mean, "low": mean - reach, "high": mean + reach, "seeds": seeds}
    return pd.concat([settings, pd.DataFrame(summary)], axis=1)


def margin(error: Floats | float, seeds: Floats | int) -> Floats:
    """Half the width of Student's interval, from a standard error. NaN for one seed."""
    return stdtrit(seeds - 1, (1 + CONFIDENCE) / 2) * error


def sweep_slope(results: pd.DataFrame, setting: str, measure: str) -> Estimate:
    """The least-squares slope of ln(mean measure) in ln(setting), other settings held fixed.

    Parameters
    ----------
    results
        What `sweep` returns.
    setting, measure
        Two of its columns, of positive numbers.

    Returns
    -------
    Estimate
        The slope's `value` and standard `error`. The settings share their seeds, so the error comes
        from leaving out each seed in turn (the jackknife).

    Examples
    --------
    >>> results = pd.DataFrame({"rows": [10, 100, 1000], "seed": 0, "loss": [5, 0.5, 0.05]})
    >>> print(sweep_slope(results, "rows", "loss"))
    -1
    """
    settings, values = _by_setting(results, measure)
    x = settings.get(setting)
    if x is None or not pd.api.types.is_numeric_dtype(x) or not (x > 0).all():
        raise InputError(f"A slope needs a varied setting of positive numbers, not {setting!r}.")
    tried = ~np.isnan(values)
    used = tried.any(axis=1)
    values, tried = np.where(tried, values, 0)[used], tried[used]
    logs, curve = np.log(x.to_numpy(float)[used]), _groups(settings.drop(columns=setting))[used]
    logs -= np.bincount(curve, logs)[curve] / np.bincount(curve)[curve]
    if (np.abs(logs) < 1e-12).all():
        raise InputError(f"A slope needs results at two values of {setting}.")
    # The first column has every seed, and each of the others leaves one out.
    sums = values.sum(axis=1, keepdims=True)
    counts = tried.sum(axis=1, keepdims=True)
    if not ((sums > 0) & np.isfinite(sums)).all():
        raise InputError(f"The mean {measure} is not always finite and above 0, as a slope needs.")
    with np.errstate(invalid="ignore", divide="ignore"):
        means = np.hstack([sums / counts, (sums - values) / (counts - tried)])
        slope, *without = logs @ np.log(means) / (logs @ logs)
        error = np.std(without) * np.sqrt(len(without) - 1) if len(without) > 1 else 0.0
    return Estimate(float(slope), float(error))


def _by_setting(results: pd.DataFrame, measure: str) -> tuple[pd.DataFrame, Floats]:
    """The distinct settings, which are the columns before `seed`, and a (settings, seeds) array."""
    columns = list(results.columns)
    if "seed" not in columns:
        raise InputError("The results have no column 'seed'. Give the table that sweep returns.")
    first = columns.index("seed")
    if measure not in (measures := [name for name in columns[first + 1 :] if name != "error"]):
        raise InputError(f"There is no measure {measure!r}. Use one of {', '.join(measures)}.")
    settings = results.iloc[:, :first]
    rows, (seeds, distinct) = _groups(settings), pd.factorize(results["seed"])
    firsts = np.unique(rows, return_index=True)[1]
    values = np.full((len(firsts), len(distinct)), np.nan)
    values[rows, seeds] = results[measure]
    return settings.iloc[firsts].reset_index(drop=True), values


def _groups(settings: pd.DataFrame) -> np.ndarray:
    """Equal rows get equal numbers, in order of appearance."""
    groups = np.zeros(len(settings), int)
    for _, column in settings.items():
        codes, distinct = pd.factorize(column, use_na_sentinel=False)
        groups = pd.factorize(groups * len(distinct) + codes)[0]
    return groups
