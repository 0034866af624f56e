"""The Coins page's secondary scenes: methods against each other, and coins against the rest."""

from collections.abc import Mapping

import pandas as pd

from hedgerow.core import Mixture, transport_distance
from hedgerow.core.experiments.learners.coins import METHODS
from hedgerow.core.mixtures.coins.learn import CoinFit
from hedgerow.viz.coins.figures import (
    CDF_AXIS,
    LEAST_DISTANCE,
    Window,
    against_truth,
    bias_axis,
    cdf_curves,
    window_of,
)
from hedgerow.viz.marks import Curves, Dots, Segments
from hedgerow.viz.scene import Axis, Panel, Scene
from hedgerow.viz.theme import BASELINE, DRAWN, EXTRA, LEARNED, MUTED, SERIES

MOST_LIKELIHOODS = 10**8  # the plug-in has a point for nearly every row
METHOD_COLORS = dict(zip(METHODS, [LEARNED, DRAWN, EXTRA, SERIES[5], BASELINE], strict=True))


def methods_scene(fits: Mapping[str, CoinFit], truth: Mixture | None) -> Scene:
    """Each method's CDF on the same sample."""
    panels = {}
    for name, fit in fits.items():
        window = window_of(fit, truth)
        panel = Panel(name + _score(fit, truth), bias_axis(window), Axis(range=CDF_AXIS.range))
        if truth:
            against_truth(panel, truth, [fit], "")
        curve = Curves(*cdf_curves([fit], window), color=METHOD_COLORS[fit.method])
        panels[fit.method] = panel.add(curve)
    return Scene(panels)


def _score(fit: CoinFit, truth: Mixture | None) -> str:
    if truth:
        return f": distance {transport_distance(truth, fit):.2g}"
    quick = len(fit.points) * len(fit.data.heads) <= MOST_LIKELIHOODS
    return f": ln L {fit.log_likelihood:,.1f}" if quick else ": too large to score"


def rates_scene(errors: pd.DataFrame, across: str, title: str) -> Scene:
    """Each method's median distance and its range over seeds, against "coins" or "tosses"."""
    panel = Panel(title, Axis(across, log=True), Axis("Wasserstein distance", log=True))
    middles = {}
    for (method, name), runs in errors.groupby(["method", "name"], sort=False):
        spread = (
            runs["distance"]
            .clip(lower=LEAST_DISTANCE)
            .groupby(runs[across])
            .agg(["min", "median", "max"])
        )
        x, color = spread.index.to_numpy(), METHOD_COLORS[str(method)]
        panel.band(x, spread["min"].to_numpy(), spread["max"].to_numpy(), color=color)
        panel.line(x, spread["median"].to_numpy(), str(name), color, mode="lines+markers")
        middles[method] = spread["median"].iloc[0]
    slopes = {"1/√K": 0.5, "1/K": 1.0} if across == "tosses" else {"1/√N": 0.5}
    for (name, power), dash in zip(slopes.items(), ["dash", "dot"], strict=False):
        guide = middles["plugin"] * (x / x[0]) ** -power
        panel.line(x, guide, name, line={"color": MUTED, "width": 2, "dash": dash})
    return Scene({"rates": panel})


def posterior_scene(coins: pd.DataFrame, window: Window) -> Scene:
    """Each coin's posterior bias against its own heads / tosses."""
    rates = (coins["heads"] / coins["tosses"]).to_numpy()
    tips = [f"{h:,} of {n:,}" for h, n in zip(coins["heads"], coins["tosses"], strict=True)]
    axes = bias_axis(window, "heads / tosses"), bias_axis(window, "likely bias")
    panel = Panel("What the other coins say about each one", *axes)
    panel.line(window, window, "its own rate", MUTED, dashed=True)
    size = 10 if len(coins) <= 101 else 5
    panel.add(
        Segments(
            rates, coins["low"], rates, coins["high"], size / 2, opacity=0.3, name="95% interval"
        ),
        Dots(rates, coins["mean"], size, name="posterior mean", tips=tips, value=coins["mean"]),
    )
    return Scene({"coins": panel})
