"""The user's own data, as an experiment takes it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import pandas as pd

from ..encoding import encode_table
from .script import Script


@dataclass(frozen=True)
class Dataset:
    """What a reader returned. It is hashed by its `digest` and `code`, never by its content."""

    value: Any = field(compare=False)
    name: str = "Your data"
    code: str = "data"  # an expression of the public API that gives `value`
    digest: str = ""  # of the file's bytes
    left_out: tuple[Any, ...] = ()  # columns
    notes: tuple[str, ...] = ()  # on why
    # A table's file as it is written, row for row, with the columns that `value` leaves out.
    cells: Callable[[], pd.DataFrame] = field(default=pd.DataFrame, compare=False, repr=False)
    encoded: Any = field(
        default=None, compare=False, repr=False
    )  # a table, as its reader binned it

    @property
    def identity(self) -> object:
        """The file and its columns, however its cells are read."""
        return self.digest or self.code, tuple(getattr(self.value, "columns", ()))

    def binned(self) -> "Dataset":
        """The same table to any learner, which then has no measurement to bin again."""
        return self if self.encoded is None else replace(self, value=self.encoded, encoded=None)

    @cached_property
    def states(self) -> pd.Series:
        """How many states each column of a table has for a learner: a measurement's are bins."""
        schema = encode_table(self.binned().value)[0]
        return pd.Series(schema.sizes, pd.Index(schema.columns, tupleize_cols=False))

    def without(self, columns: list[Any], note: str) -> "Dataset":
        if not columns:
            return self
        return replace(
            self,
            value=self.value.drop(columns=columns),
            code=f"{self.code}.drop(columns={columns!r})",
            encoded=None,
            left_out=(*self.left_out, *columns),
            notes=(*self.notes, note),
        )

    def script(self, variable: str) -> Script:
        """A script that begins by reading this."""
        script = Script()
        script.define(variable, self.value, self.code)
        return script
