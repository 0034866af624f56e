"""Predicting one column from the rest: how often rightly, and whether the chances are honest."""

from functools import partial

import numpy as np
import pandas as pd
from scipy.stats import beta

from hedgerow.core.arrays import Floats
from hedgerow.core.words import shortened_apart
from hedgerow.viz.ask.cards import percent
from hedgerow.viz.ask.study import Subject, trial_of
from hedgerow.viz.cache import cached
from hedgerow.viz.marks import Boxes, Dots, Labels, Segments
from hedgerow.viz.picture import Picture
from hedgerow.viz.scene import Axis, Panel, Scene
from hedgerow.viz.theme import MUTED, TRUTH

BINS = np.array([0, 0.2, 0.4, 0.6, 0.8, 0.95, 1])
LEVEL = 0.95
MOST_STATES = 10


@cached
def prediction_picture(subject: Subject, target: int) -> Picture | str:
    """Or a sentence that says why there is none."""
    trial, name = trial_of(subject), subject.model.schema.columns[target]
    schema = trial.model.schema
    if name not in schema.columns:
        return f"Too few rows give {name} to hold any out."
    node = schema.columns.index(name)
    truth = schema.encode(trial.rows)[node]
    rows, truth = trial.rows[truth < schema.sizes[node]], truth[truth < schema.sizes[node]]
    if rows.empty:
        return f"None of the {trial.about} gives {name}, so predictions of it can't be judged."
    chances = trial.model.predict_proba(rows, name)
    right = chances.to_numpy().argmax(axis=1) == truth
    commonest = int(trial.model.query(name).to_numpy().argmax())
    table = calibration(chances.to_numpy(), truth)
    low, high = interval(right.sum(), len(right))
    judged = f"the {trial.about}"
    if len(rows) < len(trial.rows):
        judged = f"the {len(rows):,} rows that give it, among {trial.about}"
    answer = (
        f"{name} is predicted rightly from the rest in {right.sum():,} of {judged}: "
        f"{percent(right.mean())} ({LEVEL:.0%} interval: {percent(float(low))} to "
        f"{percent(float(high))}). Always guessing {schema.states[node][commonest]} is right in "
        f"{percent((truth == commonest).mean())}."
    )
    panels = {
        "calibration": _calibration_panel(table),
        "states": _states_panel(list(chances.columns), truth, right),
    }
    return Picture(Scene(panels), "calibration", answer, partial(pd.DataFrame, table))


def interval(hits: Floats, tries: Floats | int) -> tuple[Floats, Floats]:
    """Clopper and Pearson's, which holds the true share at least as often as it says."""
    tail, misses = (1 - LEVEL) / 2, tries - hits
    low, high = beta.ppf(tail, hits, misses + 1), beta.isf(tail, hits + 1, misses)
    return np.nan_to_num(low, nan=0), np.nan_to_num(high, nan=1)


def calibration(chances: Floats, truth: np.ndarray) -> pd.DataFrame:
    """The chance given to each row's likeliest state, in bins, beside how often it came true."""
    stated, happened = chances.max(axis=1), chances.argmax(axis=1) == truth
    cases = pd.DataFrame({"stated": stated, "happened": happened})
    table = cases.groupby(np.digitize(stated, BINS[1:-1])).agg(
        stated=("stated", "mean"), right=("happened", "sum"), rows=("stated", "size")
    )
    low, high = interval(table["right"].to_numpy(), table["rows"].to_numpy())
    return table.assign(share=table["right"] / table["rows"], low=low, high=high)


def _calibration_panel(table: pd.DataFrame) -> Panel:
    x = Axis("The chance that it gave its prediction", (0, 1.03), format=".0%")
    y = Axis("How often it was right", (-0.03, 1.03), format=".0%")
    stated, share, low, high = table[["stated", "share", "low", "high"]].to_numpy().T
    tips = [f"{row.right:,} right of {row.rows:,}" for row in table.itertuples()]
    panel = Panel("Calibration", x, y).line([0, 1], [0, 1], "honest chances", TRUTH, dashed=True)
    return panel.add(
        Segments(stated, low, stated, high, opacity=0.5, name=f"{LEVEL:.0%} interval"),
        Dots(stated, share, 8 + 10 * np.sqrt(table["rows"] / table["rows"].sum()), tips=tips),
    )


def _states_panel(states: list[object], truth: np.ndarray, right: np.ndarray) -> Panel:
    rows, hits = (np.bincount(truth, weights, len(states)) for weights in (None, right))
    shown = np.sort(np.argsort(-rows, kind="stable")[: min(MOST_STATES, (rows > 0).sum())])
    lines, shares = np.arange(len(shown)), hits[shown] / rows[shown]
    ticks = dict(enumerate(shortened_apart([states[state] for state in shown], 20)))
    y = Axis(range=(max(len(shown), 4) - 0.5, -0.5), ticks=ticks, grid=False)
    counts = [f"{hits[state]:,.0f} of {rows[state]:,}" for state in shown]
    return Panel("Predicted rightly, by true state", Axis("", (0, 1), format=".0%"), y).add(
        Boxes(0, lines - 0.3, 1, lines + 0.3, color=MUTED, opacity=0.15),
        Boxes(0, lines - 0.3, shares, lines + 0.3, opacity=0.6),
        Labels(0, lines, counts, dx=6, anchor="start"),
    )
