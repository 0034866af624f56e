"""A sweep's curves, heat map, slopes and gain over Chow-Liu."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from hedgerow.core.arrays import Floats
from hedgerow.core.experiments.settings import Setting
from hedgerow.viz.lab.design import named, short_name, spelled
from hedgerow.viz.lab.study import Findings, number_format, signed
from hedgerow.viz.marks import Boxes, Dots, Labels, Segments
from hedgerow.viz.scene import Axis, Panel, Scene
from hedgerow.viz.theme import BASELINE, DRAWN, INK, LEARNED, MUTED, SERIES, TRUTH, faded

COLORS = {"main": LEARNED, "random": DRAWN, "baseline": BASELINE, "other": MUTED}
LABELLED_COLUMNS = 7
MOST_TICKS = 8


def lab_scene(found: Findings) -> Scene:
    side = {"heat": heat_panel(found)} if len(found.design.vary) > 1 else {}
    if found.slopes:
        side["slopes"] = slopes_panel(found)
    elif found.has_rival:
        side["gain"] = gain_panel(found)
    layout = [f"curves {area}" for area in side]
    return Scene({"curves": curves_panel(found), **side}, layout, (3, 2) if side else ())


def _across(found: Findings) -> tuple[Setting, Floats, Axis]:
    """The first setting, the places of its values, and their axis."""
    name, values = next(iter(found.design.vary.items()))
    setting = found.design.settings[name]
    places = np.array(values if setting.numeric else range(len(values)), float)
    ticks = dict(zip(places.tolist(), map(partial(spelled, setting), values), strict=True))
    scaled = np.log10(places) if setting.log else places
    span = np.ptp(scaled) or 1.0
    ends = scaled[[0, -1]] + np.array([-1, 1]) * (0.04 * span if setting.numeric else 0.5)
    low, high = 10**ends if setting.log else ends
    roomy = (np.diff(scaled) > span / (2 * MOST_TICKS)).all()
    axis = Axis(setting.title, (low, high), setting.log, ticks if roomy else None, angle=0)
    return setting, places, axis


def _steady(low: float, high: float) -> tuple[float, float]:
    """A range with some room and round ends, which mostly stays still as the seeds come in."""
    step = 2.0 ** np.round(np.log2((high - low or 1) / 6))
    return step * np.floor(low / step - 0.25), step * np.ceil(high / step + 0.25)


def _curves(found: Findings) -> list[tuple[str, str]]:
    """The name and colour of each value of the second setting."""
    for name, values in list(found.design.vary.items())[1:]:
        return list(
            zip(map(partial(named, found.design.settings[name]), values), SERIES, strict=False)
        )
    return [("", LEARNED)]


def _places(found: Findings) -> Floats:
    """(curves, places). At a name, the curves' bars stand side by side."""
    (setting, x, _), count = _across(found), len(_curves(found))
    aside = (np.arange(count) - (count - 1) / 2) * 0.09 * (not setting.numeric)
    return x + aside[:, None]


def _joined(found: Findings) -> bool:
    setting, x, _ = _across(found)
    return setting.numeric and len(x) > 1


def _grid(found: Findings, means: pd.DataFrame, log: bool) -> Floats:
    """(mean, low and high; curves; places). NaN where there is nothing that can be drawn."""
    columns = np.array([means[name].to_numpy(float) for name in ("mean", "low", "high")])
    grid = columns.reshape(3, -1, len(_curves(found))).swapaxes(1, 2)
    grid = np.where(np.isfinite(grid) & ((grid[0] > 0) | (not log)), grid, np.nan)
    if log:  # an interval that reaches 0 would take the whole axis with it
        grid[1] = np.maximum(grid[1], grid[0] / 5)
    return grid


def _draw(panel: Panel, found: Findings, x: Floats, curve: Floats, name: str, color: str) -> None:
    """A mean with its band, or with bars if the settings are names."""
    (mean, low, high), joined = curve, _joined(found)
    known = ~np.isnan(low + high)
    if joined:
        panel.band(x[known], low[known], high[known], color=color)
        if len(_curves(found)) > 2:  # or they pile up into mud
            panel.traces[-1]["fillcolor"] = faded(color, 0.12)
    else:
        panel.add(Segments(x[known], low[known], x[known], high[known], color=color))
    marker = {"color": color, "size": 6 if joined else 11}
    mode = "lines+markers" if joined else "markers"
    panel.line(x, mean, name, color, mode=mode, marker=marker, connectgaps=True, hoverinfo="skip")


def _cells(found: Findings, means: pd.DataFrame) -> dict[str, Any]:
    """The keys and tips of a mark with an item for each cell."""
    form, tips = number_format(found), []
    for cell, mean, high in zip(found.design.cells, means["mean"], means["high"], strict=True):
        value = "no result" if np.isnan(mean) else signed(mean, form)
        spread = f" ± {high - mean:.2g}" if np.isfinite(high) else ""
        tips.append(f"{found.design.named(cell)}: {value}{spread}")
    return {"keys": [f"cell {row}" for row in range(len(tips))], "tips": tips}


def _points(found: Findings, means: pd.DataFrame, grid: Floats) -> Dots:
    """Dots to hover over."""
    x, colors = _places(found).T, [color for _, color in _curves(found)]
    return Dots(x.ravel(), grid[0].T.ravel(), 8, color=colors * len(x), **_cells(found, means))


def curves_panel(found: Findings) -> Panel:
    measure, curves, places = found.design.measure, _curves(found), _places(found)
    title = measure.title + ", with 95% intervals" * (found.seeds > 1)
    panel, two = Panel(title, _across(found)[2], Axis(log=measure.log)), len(found.design.vary) > 1
    for rank, series in enumerate(measure.series[: 2 if two else None]):
        grid = _grid(found, found.means(series.column), measure.log)
        mode = "lines" if _joined(found) else "markers"
        for (name, color), x, curve in zip(curves, places, grid.swapaxes(0, 1), strict=True):
            name, color = (name, color) if two else (series.name, COLORS[series.role])
            if series.guide or (two and rank):
                marker = {"color": color, "symbol": "line-ew-open", "size": 24}
                style = {"mode": mode, "marker": marker, "connectgaps": True}
                panel.line(x, curve[0], "" if two else name, color, dashed=True, **style)
            else:
                _draw(panel, found, x, curve, name, color)
        if two and rank:
            panel.line([np.nan], [np.nan], series.name, MUTED, dashed=True)
    grid = _grid(found, found.main, measure.log)
    panel.add(_points(found, found.main, grid))
    if found.best is not None:
        place, curve = divmod(found.best, len(curves))
        panel.add(
            Dots(
                places[curve, place], grid[0, curve, place], 18, hollow=True, color=INK, name="best"
            )
        )
    return panel


def gain_panel(found: Findings) -> Panel:
    """Both learners meet the same rows, so their difference is far surer than either."""
    _, _, axis = _across(found)
    panel = Panel("Gain over Chow-Liu, on the same rows", axis, Axis())
    panel.line(axis.range or [], [0, 0], color=MUTED, dashed=True, hoverinfo="skip")
    grid = _grid(found, found.means("gain"), log=False)
    for (_, color), x, curve in zip(
        _curves(found), _places(found), grid.swapaxes(0, 1), strict=True
    ):
        _draw(panel, found, x, curve, "", color)
    return panel.add(_points(found, found.means("gain"), grid))


def heat_panel(found: Findings) -> Panel:
    design, axes = found.design, []
    for name, values in design.vary.items():
        setting, step = design.settings[name], 1 + len(values) // (MOST_TICKS + 1)
        ticks = dict(list(enumerate(map(partial(spelled, setting), values)))[::step])
        axes.append(Axis(setting.title, (-0.5, len(values) - 0.5), ticks=ticks, grid=False))
    means = _grid(found, found.main, design.measure.log)[0].T
    x, y = np.indices(means.shape).reshape(2, -1)
    shade = np.log(means.ravel()) if design.measure.log else means.ravel()
    if (known := shade[~np.isnan(shade)]).size:
        shade = 0.08 + 0.72 * (known.max() - shade) / (np.ptp(known) or 1)
    panel = Panel(f"Mean {design.measure.name}: more colour is better", axes[0], axes[1])
    cells = _cells(found, found.main)
    panel.add(Boxes(x - 0.48, y - 0.47, x + 0.48, y + 0.47, opacity=np.nan_to_num(shade), **cells))
    if len(means) <= LABELLED_COLUMNS:
        form = ".2g" if design.measure.log else "#.5g" if len(means) < 6 else "#.4g"
        text = ["–" if np.isnan(mean) else f"{mean:{form}}" for mean in means.ravel()]
        panel.add(Labels(x, y, text, size=12 if len(means) < 6 else 10))
    if found.best is not None:
        at, up = x[found.best], y[found.best]
        panel.add(Boxes(at - 0.48, up - 0.47, at + 0.48, up + 0.47, hollow=True, color=INK))
    return panel


def slopes_panel(found: Findings) -> Panel:
    slopes, colors = found.slopes, dict(_curves(found))
    value, reach = np.array([(each.value, each.margin) for each in slopes]).T
    theory, reach = np.array([each.theory for each in slopes], float), np.nan_to_num(reach)
    rows = np.arange(len(slopes))[::-1]
    every = [0, *(value - reach), *(value + reach), *theory]
    left, right = _steady(np.nanmin(every), np.nanmax(every))
    ticks = dict(
        zip(
            rows.tolist(),
            [each.curve or f"in {short_name(each.setting)}" for each in slopes],
            strict=True,
        )
    )
    names = dict.fromkeys(short_name(each.setting) for each in slopes)
    panel = Panel(
        f"Log-log slope in {' and '.join(names)}",
        Axis(range=(left, right)),
        Axis(range=(-0.5, len(slopes) - 0.5), ticks=ticks),
    )
    color = [
        colors[each.curve] if each.curve and each.curve in colors else COLORS[each.series.role]
        for each in slopes
    ]
    if not np.isnan(theory).all():
        panel.add(Dots(theory, rows, 16, "diamond", hollow=True, color=TRUTH, name="theory"))
    # The numbers go down the right-hand side, where any number of them has room.
    text = [signed(each.value) + f" ± {each.margin:.2f}" * (each.margin > 0.005) for each in slopes]
    panel.layout["margin"] = {"l": 4, "r": 100, "t": 6, "b": 4}
    return panel.add(
        Segments(value - reach, rows, value + reach, rows, 3, color=color),
        Dots(value, rows, 9, color=color, name="measured"),
        Labels(np.full(len(rows), right), rows, text, 12, dx=4, anchor="start"),
    )
