"""The user's own data, as an experiment takes it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import pandas as pd

from ..data.encoding import encode_table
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

    @cached_property
    def states(self) -> pd.Series:
        """How many states each column of a table has for a learner: a measurement's are bins."""
        schema = encode_table(self.value)[0]
        return pd.Series(schema.sizes, pd.Index(schema.columns, tupleize_cols=False))

    def without(self, columns: list[Any], note: str) -> "Dataset":
        if not columns:
            return self
        return replace(
            self,
            value=self.value.drop(columns=columns),
            code=f"{self.code}.drop(columns={columns!r})",
            left_out=(*self.left_out, *columns),
            notes=(*self.notes, note),
        )

    def script(self, variable: str) -> Script:
        """A script that begins by reading this."""
        script = Script()
        script.define(variable, self.value, self.code)
        return script
