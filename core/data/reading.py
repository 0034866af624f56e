"""What a reader made of a file, or has to ask about it."""

from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from ..errors import InputError

Data = TypeVar("Data", covariant=True)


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


@dataclass(frozen=True)
class Reading(Generic[Data]):
    """The `data`, its size in words, and `notes` on anything left out, merged or binned.

    `columns` maps each of the file's columns to what was made of it.
    """

    data: Data
    size: str
    origin: str
    notes: tuple[str, ...]
    columns: dict[str, str]
    sheets: tuple[str, ...]

    @property
    def summary(self) -> str:
        return f"{self.size}, from {self.origin}."

    def __str__(self) -> str:
        columns = (f"  {name}: {meaning}" for name, meaning in self.columns.items())
        return "\n".join([self.summary, *columns, *self.notes])
