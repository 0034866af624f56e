"""Calls of the public API, written down as they are made, so that a page's code is what ran."""

from collections.abc import Callable
from copy import copy
from inspect import ismethod
from typing import Any, TypeVar

Result = TypeVar("Result")


class Script:
    """Lines of Python, and the values that their variables hold.

    >>> script = Script()
    >>> numbers = script.let("numbers", sorted, [3, 1, 2])
    >>> script.let("total", sum, numbers, start=10)
    16
    >>> script.lines
    ('numbers = sorted([3, 1, 2])', 'total = sum(numbers, start=10)')
    """

    def __init__(self) -> None:
        self.lines: tuple[str, ...] = ()
        self._variables: dict[str, Any] = {}

    def __str__(self) -> str:
        numpy = ["import numpy as np"] * any("= np." in line for line in self.lines)
        return "\n".join([*numpy, "from hedgerow.core import *", "", *self.lines])

    def branch(self) -> "Script":
        """A script that goes on from here, and leaves this one as it is."""
        return copy(self)

    def let(self, names: str, call: Callable[..., Result], /, *given: Any, **named: Any) -> Result:
        """Make a call and name its result. Several names, with commas between, unpack it."""
        callee = f"{self._spell(call.__self__)}." if ismethod(call) else ""
        keywords = (f"{name}={self._spell(value)}" for name, value in named.items())
        arguments = ", ".join([*map(self._spell, given), *keywords])
        return self.define(names, call(*given, **named), f"{callee}{call.__name__}({arguments})")

    def define(self, names: str, value: Result, expression: str) -> Result:
        """Name a value that no single call gives."""
        parts: Any = value if "," in names else [value]
        self._variables = self._variables | dict(zip(names.split(", "), parts, strict=True))
        self.add(f"{names} = {expression}")
        return value

    def add(self, *lines: str) -> None:
        self.lines += lines

    def print(self, expression: str, form: str, comment: str = "") -> None:
        """Print a number of the page's answer, in the format that it has there."""
        self.add(f'print(f"{{{expression}:{form}}}")' + f"  # {comment}" * bool(comment))

    def _spell(self, value: object) -> str:
        named = (name for name, known in self._variables.items() if known is value)
        return next(named, None) or repr(value)
