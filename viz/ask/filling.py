"""The user's rows with their blanks filled."""

from dataclasses import replace

import numpy as np
import pandas as pd

from hedgerow.core import InputError
from hedgerow.core.arrays import seeded
from hedgerow.core.encoding.blanks import BLANK
from hedgerow.core.networks.filling import Filling, fill_blanks
from hedgerow.core.words import counted
from hedgerow.viz.ask.cards import percent, sampling_note
from hedgerow.viz.ask.sheets import SHOWN_ROWS, Sheet, Shown, as_text
from hedgerow.viz.ask.study import Subject, trial_of
from hedgerow.viz.cache import cached
from hedgerow.viz.theme import LEARNED, faded

HIDDEN_SHARE = 0.1


def _filled(sheet: Sheet) -> Filling:
    """The rows as written with their blanks filled, and the confidences under the same names."""
    filling, written = fill_blanks(sheet.model, sheet.rows), sheet.written.astype(object)
    for name, confidence in filling.confidence.items():
        blank = confidence.notna().to_numpy()
        written.loc[blank, name] = filling.rows[name].astype(object).map(str).to_numpy()[blank]
    return replace(filling, rows=written)


def filled_rows(sheet: Sheet) -> pd.DataFrame:
    filling = _filled(sheet)
    confidence = filling.confidence.rename(columns=lambda name: f"{name}: confidence")
    return replace(sheet, written=filling.rows).beside(confidence)


@cached
def shown_filling(sheet: Sheet) -> Shown:
    blank = sheet.blank
    holed = np.flatnonzero(blank.any(axis=1))
    filling = _filled(sheet.part(holed[:SHOWN_ROWS]))
    written, confidence = filling.rows, filling.confidence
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
        f"{np.nanmean(confidence):.0%} on average. {sampling_note(filling.error)}"
    )
    return Shown(answer, written, shades)


@cached
def demonstration(subject: Subject) -> tuple[Sheet, str]:
    """For rows with no blanks: unseen rows with some cells hidden, and how well they are filled."""
    trial = trial_of(subject)
    rows, schema = trial.rows.iloc[:SHOWN_ROWS], trial.model.schema
    # Where a blank is a state, a hidden cell would be an answer.
    takes_blanks = [BLANK in schema.states[schema.columns.index(name)] for name in rows]
    known = rows.notna().to_numpy() & ~np.array(takes_blanks)
    if not known.any():
        raise InputError("A blank is a state of its own in every column, so none is to be filled.")
    draws = np.where(known, seeded(0).random(rows.shape), np.inf)
    hidden = draws <= max(HIDDEN_SHARE, draws.min())
    masked = rows.mask(hidden)
    truth, blank = schema.encode(rows), schema.encode(masked) != schema.encode(rows)
    right = (schema.encode(trial.model.impute(masked)) == truth)[blank]
    about = trial.about if len(rows) == len(trial.rows) else f"{len(rows)} of the {trial.about}"
    story = (
        f"There are no blanks to fill, so here are {about} with some of their cells hidden. "
        f"{right.mean():.0%} come back rightly."
    )
    return Sheet(trial.model, masked, as_text(masked), trial.about), story
