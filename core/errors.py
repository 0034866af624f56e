"""The one error that bad input raises, and the checks on arguments that many functions share."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

from .words import listing


class InputError(ValueError):
    """Bad input. The message names the column, row or value at fault and says what to do.

    Examples
    --------
    >>> try:
    ...     whole_number("rounds", 2.5)
    ... except InputError as error:
    ...     print(error)
    rounds must be a whole number of at least 0, not 2.5.
    """


class Doubt(InputError):
    """A `question` in plain words, and `choices`: each reading, with the options that select it.

    >>> print(Doubt("Is '1,234' large?", {"1234": {"decimal": "."}, "1.234": {"decimal": ","}}))
    Is '1,234' large? Pass decimal='.' (1234), or decimal=',' (1.234).
    """

    def __init__(self, question: str, choices: dict[str, dict[str, Any]]) -> None:
        super().__init__(question, choices)
        self.question, self.choices = question, choices

    def __str__(self) -> str:
        ways = (f"{arguments(options)} ({meaning})" for meaning, options in self.choices.items())
        return f"{self.question} Pass {', or '.join(ways)}."


def arguments(options: dict[str, Any]) -> str:
    return ", ".join(f"{option}={value!r}" for option, value in options.items())


def whole_number(name: str, value: object, low: int = 0, high: float = math.inf) -> int:
    """Return `value` as an int, or refuse it unless it is a whole number from `low` to `high`."""
    if isinstance(value, Integral | Real) and not isinstance(value, bool):
        number = float(value)
        if number.is_integer() and low <= number <= high:
            return int(value) if isinstance(value, Integral) else int(number)
    span = f"of at least {low:,}" if high == math.inf else f"from {low:,} to {high:,.0f}"
    raise InputError(f"{name} must be a whole number {span}, not {value!r}.")


def positive_number(name: str, value: object) -> float:
    """Return `value` as a float, or refuse it unless it is finite and above zero."""
    if isinstance(value, Real) and 0 < float(value) < math.inf:
        return float(value)
    raise InputError(f"{name} must be a finite number above 0, not {value!r}.")


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    """Refuse `value` unless it is one of the choices."""
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} must be one of {listing(choices, 12)}, not {value!r}.")
