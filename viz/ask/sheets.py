"""The user's own rows, as the views of the Ask page show and download them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from pandas.io.formats.style import Styler

from hedgerow.core.encoding.schema import IDENTIFIERS
from hedgerow.core.encoding.states import distinct_names, name_key
from hedgerow.core.experiments.dataset import Dataset
from hedgerow.core.networks.distribution import Distribution
from hedgerow.core.words import counted
from hedgerow.viz.ask.cards import percent
from hedgerow.viz.ask.evidence import statement
from hedgerow.viz.ask.study import Subject, trial_of
from hedgerow.viz.cache import cached

SHOWN_ROWS = 200


@dataclass(frozen=True, eq=False)
class Sheet:
    """Rows as the model reads them, and the same rows as they were written, every column kept."""

    model: Distribution
    rows: pd.DataFrame
    written: pd.DataFrame
    name: str

    @classmethod
    def of(cls, model: Distribution, data: Dataset) -> "Sheet":
        written = data.cells().set_axis(data.value.index)
        # In a short file of new rows, one of the model's columns can pass for an identifier.
        mistaken = [name for name in data.value.attrs.get(IDENTIFIERS, ()) if name in written]
        known = {name_key(column) for column in model.schema.columns}
        restored = {name: written[name] for name in mistaken if name_key(name) in known}
        return cls(model, data.value.assign(**restored), written, data.name)

    def part(self, places: np.ndarray | slice) -> "Sheet":
        return Sheet(self.model, self.rows.iloc[places], self.written.iloc[places], self.name)

    @property
    def blank(self) -> np.ndarray:
        """(rows, the model's columns that the rows have)."""
        schema, nodes = self.model.schema, list(self.model.schema.places_in(self.rows))
        return (schema.encode(self.rows, partial=True) == schema.sizes[:, None])[nodes].T

    def beside(self, added: pd.DataFrame) -> pd.DataFrame:
        """A download: the file's own columns, then the added ones."""
        whole = pd.concat([part.reset_index(drop=True) for part in (self.written, added)], axis=1)
        return whole.set_axis(distinct_names(map(str, whole.columns))[0], axis=1)


@dataclass(frozen=True, eq=False)
class Shown:
    answer: str
    table: pd.DataFrame
    shades: pd.DataFrame | None = None  # each cell's colour, or ""

    def styled(self) -> Styler:
        """Made for each visitor: drawing a style changes it."""
        table = self.table.reset_index(drop=True)
        table = table.set_axis(distinct_names(map(str, table.columns))[0], axis=1)
        if self.shades is None:
            return table.style
        styles = np.where(self.shades == "", "", "background-color: " + self.shades)
        return table.style.apply(lambda _: styles, axis=None)


@cached
def sheet_of(subject: Subject, data: Dataset | None) -> Sheet:
    """The given rows, or else rows drawn from the model."""
    if data:
        return Sheet.of(subject.model, data)
    trial = trial_of(subject)
    return Sheet(trial.model, trial.rows, as_text(trial.rows), trial.about)


def as_text(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.astype(object).fillna("").map(str)


def predictions(sheet: Sheet, column: object) -> pd.DataFrame:
    chances = sheet.model.predict_proba(sheet.rows, column)
    added = chances.set_axis(
        [f"P({statement(column, state)})" for state in chances.columns], axis=1
    )
    added.insert(0, f"predicted {column}", chances.idxmax(axis=1).to_numpy())
    return sheet.beside(added)


@cached
def shown_predictions(sheet: Sheet, column: object) -> Shown:
    table = predictions(sheet.part(slice(SHOWN_ROWS)), column)
    width, count = sheet.written.shape[1], len(sheet.rows)
    added = table.iloc[:, width:].apply(lambda c: c.map(percent) if c.dtype == float else c)
    used = set(sheet.model.schema.places_in(sheet.rows).values())
    answer = f"{counted(count, 'row')} of {sheet.name}, with {len(used)} of the model's columns."
    answer += f" These are the first {SHOWN_ROWS}." * (count > SHOWN_ROWS)
    return Shown(answer, pd.concat([added.astype(str), table.iloc[:, :width]], axis=1))
