"""The Coins page's secondary scenes: the methods against each other."""

from collections.abc import Mapping

import pandas as pd

from hedgerow.core import Mixture, transport_distance
from hedgerow.core.experiments.learners.coins import METHODS
from hedgerow.core.mixtures.coins.learn import CoinFit
from hedgerow.viz.coins.figures import CDF_AXIS, LEAST_DISTANCE, against_truth, cdf_curves
from hedgerow.viz.coins.window import Window
from hedgerow.viz.marks import Curves
from hedgerow.viz.scene import Axis, Panel, Scene
from hedgerow.viz.theme import BASELINE, DRAWN, EXTRA, LEARNED, MUTED, SERIES

MOST_LIKELIHOODS = 10**7  # the plug-in has a point for nearly every row
METHOD_COLORS = dict(zip(METHODS, [LEARNED, DRAWN, EXTRA, SERIES[5], BASELINE], strict=True))


def methods_scene(fits: Mapping[str, CoinFit], truth: Mixture | None, window: Window) -> Scene:
    """Each method's CDF on the same sample."""
    panels = {}
    for name, fit in fits.items():
        panel = Panel(name + _score(fit, truth), window.axis(), Axis(range=CDF_AXIS.range))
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
