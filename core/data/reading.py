"""What a reader made of a file."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic, ParamSpec, TypeVar, get_args

from ..errors import Doubt, InputError

Data = TypeVar("Data", covariant=True)
Found = TypeVar("Found")
Options = ParamSpec("Options")


def by_first_answers(read: Callable[[Any], Found], options: Any) -> Found | None:
    """`read(options)`, with the first answer to each doubt; None if it is still refused."""
    try:
        return read(options)
    except InputError as error:
        answer = next(iter(error.choices.values())) if isinstance(error, Doubt) else {}
        return by_first_answers(read, options | answer) if answer.keys() - options.keys() else None


@dataclass(frozen=True)
class Reading(Generic[Data]):
    """The `data`, its size in words, and `notes` on anything left out, merged or binned.

    `columns` maps each of the file's columns to what was made of it. A table is also
    kept `encoded`, as a learner would have it: its measurements are Categoricals of their bins.
    """

    data: Data
    size: str
    origin: str
    notes: tuple[str, ...] = ()
    columns: dict[str, str] = field(default_factory=dict)
    sheets: tuple[str, ...] = ()
    encoded: Data | None = field(default=None, repr=False)

    @property
    def summary(self) -> str:
        return f"{self.size}, from {self.origin}."

    def __str__(self) -> str:
        columns = (f"  {name}: {meaning}" for name, meaning in self.columns.items())
        return "\n".join([self.summary, *columns, *self.notes])


def reader(account: Callable[Options, Reading[Data]]) -> Callable[Options, Data]:
    """The public reader, which returns only the data. `inspect_file` unwraps it for the rest."""

    @functools.wraps(account)
    def read(*source: Options.args, **options: Options.kwargs) -> Data:
        return account(*source, **options).data

    signature = inspect.signature(account)
    (data,) = get_args(signature.return_annotation)
    vars(read)["__signature__"] = signature.replace(return_annotation=data)
    return read
