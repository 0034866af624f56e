"""The Coins page's main scene."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

from hedgerow.core import Mixture, goodness_of_fit, transport_distance
from hedgerow.core.arrays import Floats
from hedgerow.core.mixtures.coins.learn import CoinFit
from hedgerow.core.words import counted
from hedgerow.viz.coins.heights import POSITIONS, STRETCH, heights_of
from hedgerow.viz.coins.study import CoinStudy, Stage
from hedgerow.viz.marks import Boxes, Curves, Dots, Labels, Mark, Segments
from hedgerow.viz.scene import Axis, Later, Panel, Scene
from hedgerow.viz.theme import BASELINE, ERROR, LEARNED, MUTED, TRUTH

CURVE_POINTS = 501
CDF_AXIS = Axis("share of coins up to this bias", range=(-0.02, 1.02))
# Log axes cannot show a distance of zero.
LEAST_DISTANCE = 1e-6

Window = tuple[float, float]


def coins_scene(study: CoinStudy) -> Scene:
    window, truth, frames = window_of(study.final.fit, study.truth), study.truth, len(study.sizes)
    table = cache(lambda stage: _largest_group(goodness_of_fit(stage.fit).table))

    def growing(panel: Callable[[Sequence[Stage]], Panel]) -> Later:
        """The whole sample's picture comes first, and the frames before it follow."""
        draft = replace(panel([study.final]), frames=[frames - 1])
        return Later(lambda: panel(study.stages()), draft)

    return Scene(
        {
            "mixture": growing(partial(_mixture_panel, study, window)),
            "cdf": growing(partial(_cdf_panel, study, window)),
            "counts": growing(lambda stages: _frequency_panel(list(map(table, stages)))),
            "error": Later(lambda: _error_panel(study, truth))
            if truth
            else growing(lambda stages: _residual_panel(list(map(table, stages)))),
        },
        layout=["mixture cdf counts", "mixture cdf error"],
        columns=[1.2, 1.2, 1],
        captions=[counted(round(size), "coin") for size in study.sizes],
        seconds=1.2 * frames,
    )


def _rival_fits(stages: Sequence[Stage]) -> list[CoinFit]:
    return [stage.rival for stage in stages if stage.rival]


def window_of(fit: CoinFit, truth: Mixture | None) -> Window:
    """The biases to show: all of them, unless the data keep to a small part."""
    rates = fit.data.heads / fit.data.tosses
    if truth or not 0 < np.ptp(rates) < 0.4:
        return 0.0, 1.0
    return max(rates.min() - np.ptp(rates) / 5, 0), min(rates.max() + np.ptp(rates) / 5, 1)


def bias_axis(window: Window, title: str = "bias") -> Axis:
    margin = (window[1] - window[0]) / 50
    return Axis(title, range=(window[0] - margin, window[1] + margin))


def _rows(arrays: Sequence[Floats]) -> Floats:
    """One row for each frame, filled out with hidden items."""
    width = max(1, *map(len, arrays))
    return np.array([np.append(row, [np.nan] * (width - len(row))) for row in arrays])


def _cut_marks(x: Floats, values: Floats, top: float, color: str) -> Labels:
    """Arrowheads on whatever runs off the panel, whose scale is the last frame's."""
    tips = np.where(values > top, top, np.nan)
    return Labels(x, tips, ["▲"] * x.shape[1], size=11, dy=3, color=color, snap=True)


def _mixture_panel(study: CoinStudy, window: Window, stages: Sequence[Stage]) -> Panel:
    shown: list[tuple[str, str, Sequence[Mixture], float]] = []
    if study.truth:
        shown.append(("truth", TRUTH, [study.truth], 9.0))
    if study.rival:
        shown.append((study.rival.name, BASELINE, _rival_fits(stages), 2.0))
    shown.append((study.method.name, LEARNED, [stage.fit for stage in stages], 3.0))
    low, width = window[0], window[1] - window[0]
    parts = [
        [heights_of((one.points - low) / width, one.weights) for one in fits]
        for _, _, fits, _ in shown
    ]
    last = [frames[-1] for frames in parts]
    top = 1.15 * max(np.append(each.curve, each.tops).max() for each in last)
    title = f"weight (curves: within ±{STRETCH * width / 2:.2g})"
    panel = Panel("The mixture", bias_axis(window), Axis(title, range=(0, top)))
    for (name, color, _, thickness), frames in zip(shown, parts, strict=True):
        curves, places, *spikes = (_rows(part) for part in zip(*frames, strict=True))
        panel.add(_hills(low + width * POSITIONS, curves, top, color, thickness))
        panel.add(*_spikes(low + width * places, spikes, top, name, color, thickness))
    return panel


def _hills(biases: Floats, curves: Floats, top: float, color: str, width: float) -> Curves:
    if color == TRUTH:
        outline = np.r_[biases[0], biases, biases[-1]], np.r_[0, curves.ravel(), 0]
        return Curves(*outline, filled=True, color=color, opacity=0.35)
    visible = np.where(curves > top / 500, curves, np.nan)
    return Curves(biases, visible[:, None], width=width, color=color)


def _spikes(
    places: Floats, spikes: list[Floats], top: float, name: str, color: str, width: float
) -> list[Mark]:
    (bases, tips, weights), count = spikes, places.shape[1]
    style: dict[str, Any] = {"color": color, "opacity": 0.45 if color == TRUTH else 1, "snap": True}
    return [
        _cut_marks(places, tips, top, color),
        Segments(places, bases, places, np.minimum(tips, top), width, name=name, **style),
        Dots(
            places,
            np.where(tips > top, np.nan, tips),
            4 + 1.5 * width,
            tips=[f"{name}, weight"] * count,
            value=weights,
            keys=[name] * count,
            **style,
        ),
    ]


def cdf_curves(fits: Sequence[Mixture], window: Window) -> tuple[Floats, Floats]:
    """Biases, and CDFs of shape (frames, 1, biases) that start just left of the window."""
    at = np.append(window[0] - 1e-9, np.linspace(*window, CURVE_POINTS))
    return at, np.array([[fit.cdf(at)] for fit in fits])


def _between(
    at: Floats, first: Floats, second: Floats, color: str, opacity: float, name: str
) -> Curves:
    first, second = np.broadcast_arrays(first, second)
    outline = np.concatenate([first, second[..., ::-1]], axis=-1)
    return Curves(
        np.append(at, at[::-1]), outline, filled=True, color=color, opacity=opacity, name=name
    )


def against_truth(panel: Panel, truth: Mixture, fits: Sequence[Mixture], name: str) -> None:
    at, learned = cdf_curves(fits, (0, 1))
    true = truth.cdf(at)
    panel.add(_between(at, true, learned, ERROR, 0.55, name), Curves(at, true, 3.5, color=TRUTH))


def _cdf_panel(study: CoinStudy, window: Window, stages: Sequence[Stage]) -> Panel:
    panel, fits = Panel("Its CDF", bias_axis(window), CDF_AXIS), [stage.fit for stage in stages]
    at, learned = cdf_curves(fits, window)
    if study.final.band:
        lower, upper = np.full((2, *learned.shape), np.nan)
        for frame, band in enumerate(stage.band for stage in stages):
            if band:
                lower[frame] = np.interp(at, band.biases, band.lower, left=0)
                upper[frame] = np.interp(at, band.biases, band.upper, left=0)
        panel.add(_between(at, lower, upper, MUTED, 0.28, "95% band"))
    if study.truth:
        against_truth(panel, study.truth, fits, "Wasserstein distance")
        errors = [[f"area = {transport_distance(study.truth, fit):.2g}"] for fit in fits]
        panel.add(Labels(0.98, 0.04, errors if errors[1:] else errors[0], anchor="end"))
    if study.rival:
        rival = cdf_curves(_rival_fits(stages), window)[1]
        panel.add(Curves(at, rival, 1.5, color=BASELINE, keys=[study.rival.name]))
    return panel.add(Curves(at, learned, 2.5, keys=[study.method.name]))


def _largest_group(table: pd.DataFrame) -> pd.DataFrame:
    """The toss count with the most coins, without the cells in which nothing is seen or due."""
    group = table[table.tosses == table.groupby("tosses")["observed"].sum().idxmax()]
    return group if len(group) <= 31 else group[group.observed + group.expected > 1e-3]


def _heads_axis(tables: Sequence[pd.DataFrame]) -> tuple[Axis, Floats, Floats]:
    """The axis, and each frame's cells' left and right ends, on the last frame's scale."""
    tosses = tables[-1].tosses.iloc[0]
    scales = [(tosses + 1) / (table.tosses.iloc[0] + 1) for table in tables]
    left = _rows([t.fewest_heads * scale - 0.5 for t, scale in zip(tables, scales, strict=True)])
    right = _rows(
        [(t.most_heads + 1) * scale - 0.5 for t, scale in zip(tables, scales, strict=True)]
    )
    ticks = {heads: str(heads) for heads in range(tosses + 1)} if tosses <= 5 else None
    return (
        Axis(f"heads in {counted(tosses, 'toss')}", ticks=ticks, grid=False),
        left,
        right,
    )


def _frequency_panel(tables: Sequence[pd.DataFrame]) -> Panel:
    axis, left, right = _heads_axis(tables)
    seen, due = (
        _rows([table[name] / table.observed.sum() for table in tables]) / (right - left)
        for name in ("observed", "expected")
    )
    top = 1.3 * np.nanmax([seen[-1], due[-1]])
    gap, size = 0.08 * (left.shape[1] <= 31), 8 if left.shape[1] <= 31 else 3.5
    return Panel("Frequencies", axis, Axis(range=(0, top))).add(
        Boxes(
            left + gap,
            0,
            right - gap,
            np.minimum(seen, top),
            color=MUTED,
            opacity=0.55,
            name="seen",
        ),
        Dots((left + right) / 2, due, size, name="fitted"),
        _cut_marks((left + right) / 2, seen, top, MUTED),
    )


def _residual_panel(tables: Sequence[pd.DataFrame]) -> Panel:
    axis, left, right = _heads_axis(tables)
    residuals = _rows([table.residual.to_numpy() for table in tables])
    reach = max(3.0, 1.1 * np.nanmax(np.abs(residuals)))
    panel = Panel("Seen − fitted, in standard deviations", axis, Axis(range=(-reach, reach)))
    panel.band([np.nanmin(left), np.nanmax(right)], [-2, -2], [2, 2], color=MUTED)
    return panel.add(Boxes(left + 0.08, 0, right - 0.08, residuals, color=ERROR, opacity=0.8))


def _error_panel(study: CoinStudy, truth: Mixture) -> Panel:
    span = min(study.sizes[0], study.sizes[-1] / 10) / 1.3, study.sizes[-1] * 1.3
    panel = Panel("Wasserstein distance", Axis("coins", span, log=True), Axis(log=True))
    stages = study.stages()
    for color, fits in (BASELINE, _rival_fits(stages)), (LEARNED, [each.fit for each in stages]):
        if fits:
            errors = [max(transport_distance(truth, fit), LEAST_DISTANCE) for fit in fits]
            panel.line(study.sizes, errors, color=color, mode="lines+markers")
    # At least a decade, so that a method that has stalled looks it.
    drawn = np.concatenate([trace["y"] for trace in panel.traces])
    panel.y = Axis(log=True, range=(min(drawn.min(), drawn.max() / 10) / 1.3, drawn.max() * 1.3))
    return panel.cursor(study.sizes)
