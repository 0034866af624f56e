"""What a worker does with a batch of trials."""

import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ..errors import InputError
from ..workers import run_job
from .plan import RESERVED

Outcome = dict[str, float] | str  # a trial's measures, or why it failed


def run_batch(
    trial: Callable[..., Any], batch: Sequence[Mapping[str, Any]]
) -> tuple[list[Outcome], float]:
    """Each trial's outcome, and the seconds that they took."""
    start = time.perf_counter()
    outcomes = run_job(lambda: [_attempt(trial, settings) for settings in batch])
    return outcomes, time.perf_counter() - start


def describe(error: BaseException) -> str:
    return str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"


def _attempt(trial: Callable[..., Any], settings: Mapping[str, Any]) -> Outcome:
    try:
        result = trial(**settings)
    except (Exception, SystemExit) as error:
        return describe(error)
    named = result if isinstance(result, Mapping) else {"value": result}
    try:
        measures = {str(name): float(value) for name, value in named.items()}
    except (TypeError, ValueError):
        return f"The trial returned {result!r:.80}. Return a number or a dictionary of numbers."
    if taken := measures.keys() & {*settings, *RESERVED}:
        return f"The results already have a column {min(taken)!r}. Give that measure another name."
    return measures
