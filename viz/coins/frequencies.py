"""The heads that were seen against those that the fit expects, a table for each frame."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from hedgerow.core.arrays import Floats
from hedgerow.core.mixtures.coins.learn import CoinFit
from hedgerow.core.words import counted
from hedgerow.viz.coins.padding import cut_marks, padded
from hedgerow.viz.coins.study import goodness_of
from hedgerow.viz.marks import Boxes, Dots
from hedgerow.viz.numerals import round_number, rounded_up
from hedgerow.viz.scene import Axis, Panel
from hedgerow.viz.theme import ERROR, MUTED

FEW_CELLS = 31
GAP = 0.08  # of a bar's width, on each side


def frequency_table(fit: CoinFit) -> pd.DataFrame:
    """The toss count with the most coins; among many tosses, only as far as any coin went."""
    table = goodness_of(fit).table
    tosses, which = np.unique(table.tosses, return_inverse=True)
    group = (
        table[which == np.bincount(which, table.observed).argmax()] if tosses[1:].size else table
    )
    seen = np.flatnonzero(group.observed.to_numpy() > 1e-6)
    return group if group.tosses.iloc[0] < FEW_CELLS else group.iloc[seen[0] : seen[-1] + 1]


def _bars(tables: Sequence[pd.DataFrame], log: bool) -> tuple[Axis, Floats, Floats, Floats]:
    """The axis, and each frame's bars: their left ends, right ends and widths as drawn."""
    title = f"heads in {counted(tables[-1].tosses.iloc[0], 'toss')}"
    left = padded([table.fewest_heads.to_numpy() - 0.5 for table in tables])
    right = padded([table.most_heads.to_numpy() + 0.5 for table in tables])
    most = int(np.nanmax(right))
    if log:  # Everything is one further right, to leave room for no heads.
        powers = 10 ** np.arange(0, len(str(most)), 1 + len(str(most)) // 5)
        ticks = {1: "0"} | {int(heads) + 1: round_number(heads) for heads in powers[1:]}
        axis = Axis(title, log=True, ticks=ticks, grid=False)
        return axis, left + 1, right + 1, np.log((right + 1) / (left + 1))
    whole = {heads: str(heads) for heads in range(most + 1)} if most <= 5 else None
    gap = GAP * (right - left) * (left.shape[1] <= FEW_CELLS)
    return Axis(title, ticks=whole, grid=False), left + gap, right - gap, right - left


def frequency_panel(tables: Sequence[pd.DataFrame], log: bool) -> Panel:
    axis, left, right, widths = _bars(tables, log)
    seen, due = (
        padded([table[name].to_numpy() / table.observed.sum() for table in tables]) / widths
        for name in ("observed", "expected")
    )
    top = rounded_up(1.2 * np.nanmax([seen[-1], due[-1]]))
    size = 8 if left.shape[1] <= FEW_CELLS else 3.5
    middles = np.sqrt(left * right) if log else (left + right) / 2
    height = Axis("density" if np.nanmax(widths) > 1 or log else "share", (0, top))
    return Panel("Frequencies", axis, height).add(
        Boxes(left, 0, right, np.minimum(seen, top), color=MUTED, opacity=0.55, name="seen"),
        Dots(middles, due, size, name="fitted"),
        cut_marks(middles, seen, top, MUTED),
    )


def residual_panel(tables: Sequence[pd.DataFrame], log: bool) -> Panel:
    axis, left, right, _ = _bars(tables, log)
    residuals = padded([table.residual.to_numpy() for table in tables])
    reach = max(3.0, 1.1 * np.nanmax(np.abs(residuals)))
    panel = Panel("Seen − fitted, in standard deviations", axis, Axis(range=(-reach, reach)))
    panel.band([np.nanmin(left), np.nanmax(right)], [-2, -2], [2, 2], color=MUTED)
    return panel.add(Boxes(left, 0, right, residuals, color=ERROR, opacity=0.8))
