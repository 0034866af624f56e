"""Try a learner on every combination of some settings, for each of some seeds."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from typing import Any

import pandas as pd

from ..errors import InputError
from ..workers import one_thread
from .job import Job
from .learners import LEARNERS
from .plan import plan_sweep
from .trials import implied


def sweep(
    trial: str | Callable[..., Any],
    vary: Mapping[str, Iterable[Any]],
    /,
    *,
    seeds: int | Iterable[int] = 5,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[Job], object] | None = None,
    **fixed: Any,
) -> pd.DataFrame:
    """Try a learner on every combination of some settings, for each of some seeds.

    Parameters
    ----------
    trial
        A learner's name, such as "trees" or "coins". Or any function that takes the settings and
        `seed` by name, and returns a number or a dictionary of numbers.
    vary
        The values to try of each setting.
    seeds
        How many, or which.
    workers, executor
        A sweep that would outlast starting processes uses every core, or `workers` of them, or any
        `concurrent.futures.Executor`. The results are the same.
    progress
        Called every second. `print` reports the time left.
    **fixed
        Settings that stay fixed. With `data`, a learner is judged on a held-out part of it.

    Returns
    -------
    DataFrame
        A row for each trial: the varied settings, `seed`, each measure, and `error`, which holds a
        failed trial's message. Ctrl-C returns what is done.

    Examples
    --------
    >>> results = sweep(lambda x, power, seed: x**power + seed, {"x": [2, 3]}, seeds=2, power=2)
    >>> results.drop(columns="error")
       x  seed  value
    0  2     0    4.0
    1  2     1    5.0
    2  3     0    9.0
    3  3     1   10.0
    """
    job = Job(plan_sweep(trial, vary, seeds, fixed), workers, executor)
    try:
        with one_thread(look_again=True):  # for the whole sweep, as threads share the limit
            while not job.finished:
                job.advance(seconds=1)
                if progress:
                    progress(job)
    except KeyboardInterrupt:
        warnings.warn(f"Stopped after {job.done:,} of {len(job.plan):,} trials.", stacklevel=2)
    finally:
        job.pause()
    results = job.table()
    if isinstance(trial, str):  # for `show`, which labels a learner's results as the Lab does
        plain = {name: x for name, x in fixed.items() if isinstance(x, str | int | float | tuple)}
        results.attrs = {"trial": trial, "fixed": implied(LEARNERS[trial], [*vary, *plain]) | plain}
    errors = results["error"][results["error"] != ""]
    if len(errors) == len(job.plan):
        raise InputError(f"Every trial failed. The first: {errors.iloc[0]}")
    if len(errors):
        message = f"{len(errors):,} of {len(results):,} trials failed. The first: {errors.iloc[0]}"
        warnings.warn(message, stacklevel=2)
    return results
