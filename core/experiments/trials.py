"""A learner's settings class as a trial that `sweep` can run."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any

from ..errors import InputError
from .dataset import Dataset
from .learners import LEARNERS
from .settings import Settings


def named_trial(
    name: str, varied: Collection[str], fixed: Mapping[str, Any]
) -> Callable[..., dict[str, float]]:
    """A function of the varied settings and the seed. Refuses a setting with no effect."""
    if not isinstance(name, str) or name not in LEARNERS:
        raise InputError(f"There is no trial {name!r}. Give a function, or {', '.join(LEARNERS)}.")
    learner, given = LEARNERS[name], [each for each in (*varied, *fixed) if each != "data"]
    known = learner.names(on_data := "data" in (*varied, *fixed), "api")
    for setting in given:
        if setting not in known:
            raise InputError(
                f"{name!r} on {'your' if on_data else 'generated'} data has no setting "
                f"{setting!r}. Use {', '.join(known)}."
            )
    return partial(_run, learner, **(implied(learner, given) | dict(fixed)))


def implied(learner: type[Settings], given: Collection[str]) -> dict[str, Any]:
    """What the given settings need of the others: to give `steps` is to choose a grid."""
    needed: dict[str, tuple[Any, str]] = {}
    for name in (name for name in given if name in learner.declared()):
        for other, allowed in learner.declared()[name].needs.items():
            if other not in given:
                usual = learner.declared()[other].default
                wanted = usual if usual in allowed else next(iter(allowed))
                value, asker = needed.setdefault(other, (wanted, name))
                if value not in allowed:
                    raise InputError(f"{asker} and {name} need different {other}. Give one.")
    return {name: value for name, (value, _) in needed.items()}


def _run(learner: type[Settings], data: Any = None, **settings: Any) -> dict[str, float]:
    known = data is None or isinstance(data, Dataset)
    return learner(data=data if known else Dataset(data), **settings).trial()
