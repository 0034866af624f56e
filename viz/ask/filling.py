"""The user's rows with their blanks filled."""

import numpy as np
import pandas as pd

from hedgerow.core.arrays import seeded
from hedgerow.core.networks.filling import fill_blanks
from hedgerow.core.words import counted
from hedgerow.viz.ask.cards import percent
from hedgerow.viz.ask.sheets import SHOWN_ROWS, Sheet, Shown, as_text
from hedgerow.viz.ask.study import Subject, trial_of
from hedgerow.viz.cache import cached
from hedgerow.viz.theme import LEARNED, faded

HIDDEN_SHARE = 0.1


def _filled(sheet: Sheet) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rows as written with their blanks filled, and the confidences under the same names."""
    filling, written = fill_blanks(sheet.model, sheet.rows), sheet.written.astype(object)
    for name, confidence in filling.confidence.items():
        blank = confidence.notna().to_numpy()
        written.loc[blank, name] = filling.rows[name].astype(object).map(str).to_numpy()[blank]
    return written, filling.confidence


def filled_rows(sheet: Sheet) -> pd.DataFrame:
    written, confidence = _filled(sheet)
    filled = Sheet(sheet.model, sheet.rows, written, sheet.name)
    return filled.beside(confidence.rename(columns=lambda name: f"{name}: confidence"))


@cached
def shown_filling(sheet: Sheet) -> Shown:
    blank = sheet.blank
    holed = np.flatnonzero(blank.any(axis=1))
    written, confidence = _filled(sheet.part(holed[:SHOWN_ROWS]))
    shades = pd.DataFrame("", written.index, written.columns, dtype=object)
    for name, chances in confidence.items():
        for row in np.flatnonzero(chances.notna()):
            chance, at = chances.iloc[row], (row, written.columns.get_loc(name))
            written.iloc[at] = f"{written.iloc[at]} ({percent(chance)})"
            shades.iloc[at] = faded(LEARNED, round(0.1 + 0.4 * chance, 2))
    shown = f"The first {SHOWN_ROWS}" if len(holed) > SHOWN_ROWS else "They"
    answer = (
        f"{counted(blank.sum(), 'blank')}, in {len(holed):,} of the {len(blank):,} rows. {shown} "
        "are below, each blank with its likeliest state and the chance that this is right: "
        f"{np.nanmean(confidence):.0%} on average."
    )
    return Shown(answer, written, shades)


@cached
def demonstration(subject: Subject) -> tuple[Sheet, str]:
    """For rows with no blanks: unseen rows with some cells hidden, and how well they are filled."""
    trial = trial_of(subject)
    rows, schema = trial.rows.iloc[:SHOWN_ROWS], trial.model.schema
    hidden = (seeded(0).random(rows.shape) < HIDDEN_SHARE) & rows.notna().to_numpy()
    hidden[0, 0] |= not hidden.any()
    masked = rows.mask(hidden)
    truth, blank = schema.encode(rows), schema.encode(masked) != schema.encode(rows)
    right = (schema.encode(trial.model.impute(masked)) == truth)[blank]
    about = trial.about if len(rows) == len(trial.rows) else f"{len(rows)} of the {trial.about}"
    story = (
        f"There are no blanks to fill, so here are {about} with a tenth of their cells hidden. "
        f"{right.mean():.0%} come back rightly."
    )
    return Sheet(trial.model, masked, as_text(masked), trial.about), story
