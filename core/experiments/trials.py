"""Each learner's trial, by name: make or split the data, learn, and judge."""

import inspect
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from ..errors import InputError
from . import expert_trials as online
from . import mixture_trials as mixtures
from . import network_trials as networks


@dataclass(frozen=True)
class Trial:
    """The settings are the parameters of these functions; each gets those that it names."""

    generate: Callable[..., Any]  # a problem with a known truth
    split: Callable[..., Any]  # a problem from `data`
    learn: Callable[..., dict[str, float]]  # a problem's measures

    def __call__(self, **settings: Any) -> dict[str, float]:
        pose = self.split if "data" in settings else self.generate
        return self.learn(pose(**_taken(pose, settings)), **_taken(self.learn, settings))

    def settings(self, on_data: bool) -> list[str]:
        names = _names(self.split if on_data else self.generate) + _names(self.learn)
        return [name for name in dict.fromkeys(names) if name not in ("seed", "data")]


TRIALS = {
    "experts": Trial(online.drawn_stream, online.shuffled_column, online.experts),
    "trees": Trial(networks.drawn_tree, networks.split_table, networks.trees),
    "chordal": Trial(networks.drawn_chordal, networks.split_table, networks.chordal),
    "dags": Trial(networks.drawn_chordal, networks.split_table, networks.dags),
    "coins": Trial(mixtures.drawn_coins, mixtures.split_coins, mixtures.coins),
    "topics": Trial(mixtures.drawn_topics, mixtures.split_documents, mixtures.topics),
    "slice": Trial(mixtures.drawn_slice, mixtures.split_documents, mixtures.any_shape),
}


def named_trial(name: str, varied: Collection[str], fixed: Collection[str]) -> Trial:
    """Refuses a setting that would have no effect."""
    if not isinstance(name, str) or name not in TRIALS:
        raise InputError(f"There is no trial {name!r}. Give a function, or {', '.join(TRIALS)}.")
    known = TRIALS[name].settings(on_data := "data" in (*varied, *fixed))
    for setting in (*varied, *fixed):
        if setting not in (*known, "data"):
            raise InputError(
                f"{name!r} on {'your' if on_data else 'generated'} data has no setting "
                f"{setting!r}. Use {', '.join(known)}."
            )
    return TRIALS[name]


@cache
def _names(function: Callable[..., Any]) -> list[str]:
    parameters = inspect.signature(function).parameters.values()
    return [each.name for each in parameters if each.kind != each.POSITIONAL_ONLY]


def _taken(function: Callable[..., Any], settings: Mapping[str, Any]) -> dict[str, Any]:
    return {name: settings[name] for name in _names(function) if name in settings}
