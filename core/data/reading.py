"""What a reader made of a file."""

from dataclasses import dataclass
from typing import Generic, TypeVar

Data = TypeVar("Data", covariant=True)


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
