"""A sweep's trials: checked, numbered, and in the order to run them."""

import inspect
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from ..errors import InputError, whole_number
from .trials import named_trial

MOST_TRIALS = 1_000_000
RESERVED = ("seed", "error")


@dataclass(frozen=True, eq=False)
class Plan:
    """Trials are numbered as the rows of the results: the last setting, `seed`, changes fastest."""

    trial: Callable[..., Any]  # with the fixed settings filled in
    axes: dict[str, list[Any]]

    def __len__(self) -> int:
        return math.prod(map(len, self.axes.values()))

    def settings(self, number: int) -> dict[str, Any]:
        places = np.unravel_index(number, [len(values) for values in self.axes.values()])
        return {name: self.axes[name][at] for name, at in zip(self.axes, places, strict=True)}

    def order(self) -> list[int]:
        """Seed by seed, so that whole curves come early. Within a seed the settings are shuffled,
        so that the time taken so far is a fair sample of the time left."""
        numbers = np.arange(len(self)).reshape(-1, len(self.axes["seed"]))
        return np.random.default_rng(0).permutation(numbers).T.ravel().tolist()


def plan_sweep(
    trial: str | Callable[..., Any],
    vary: Mapping[str, Iterable[Any]],
    seeds: int | Iterable[int],
    fixed: Mapping[str, Any],
) -> Plan:
    """Refuse at once what would fail in every trial."""
    if not isinstance(vary, Mapping) or not all(isinstance(name, str) for name in vary):
        raise InputError('Give the settings to vary as a dictionary, such as {"eta": [0.1, 1]}.')
    for name in (*vary, *fixed):
        if name in RESERVED:
            raise InputError(f"{name!r} is a column of the results. For seeds, give seeds=.")
        if name in vary and name in fixed:
            raise InputError(f"{name} is both varied and fixed. Give it once.")
    if not isinstance(seeds, Iterable):
        seeds = range(whole_number("seeds", seeds, 1, MOST_TRIALS))
    axes = {name: _values(name, values) for name, values in vary.items()}
    axes["seed"] = [whole_number("A seed", seed) for seed in _values("seeds", seeds)]
    if (count := math.prod(map(len, axes.values()))) > MOST_TRIALS:
        raise InputError(f"That is {count:,} trials or more. Sweep at most {MOST_TRIALS:,}.")
    if not callable(trial):
        return Plan(named_trial(trial, vary, fixed), axes)
    try:
        inspect.signature(trial).bind(**axes, **fixed)
    except TypeError as error:
        names = ", ".join([*fixed, *axes])
        raise InputError(f"The trial must take {names} by name, and no more: {error}.") from None
    return Plan(partial(trial, **fixed), axes)


def _values(name: str, given: Iterable[Any]) -> list[Any]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise InputError(f"Give {name} a list of values to try, not {given!r}.")
    values = [v.item() if isinstance(v, np.generic) else v for v in islice(given, MOST_TRIALS + 1)]
    if not values:
        raise InputError(f"{name} has no values. Give at least one.")
    try:
        distinct = len(set(values))
    except TypeError:
        raise InputError(f"Give each value of {name} as a number, text or tuple.") from None
    if distinct < len(values):
        raise InputError(f"{name} has a value twice. Give each once.")
    return values
