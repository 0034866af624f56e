"""The Coins page's main scene."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np

from hedgerow.core import Mixture, credible_band, transport_distance
from hedgerow.core.arrays import Floats
from hedgerow.core.mixtures.coins.learn import CoinFit
from hedgerow.core.words import counted
from hedgerow.viz.coins.frequencies import frequency_panel, frequency_table, residual_panel
from hedgerow.viz.coins.heights import POSITIONS, STRETCH, Heights, heights_of
from hedgerow.viz.coins.padding import cut_marks, padded
from hedgerow.viz.coins.study import CoinStudy, Stage
from hedgerow.viz.coins.window import Window, window_of
from hedgerow.viz.marks import Curves, Dots, Labels, Mark, Segments
from hedgerow.viz.numerals import rounded_up
from hedgerow.viz.scene import Axis, Later, Panel, Scene
from hedgerow.viz.theme import BASELINE, ERROR, LEARNED, MUTED, TRUTH

CURVE_POINTS = 501
SPIKY = "moments", "spikes", "npmle"
CDF_AXIS = Axis("share of coins up to this bias", range=(-0.02, 1.02))
# Log axes cannot show a distance of zero.
LEAST_DISTANCE = 1e-6


def coins_scene(study: CoinStudy) -> Scene:
    window, truth, frames = window_of(study.final.fit, study.truth), study.truth, len(study.sizes)
    table = cache(lambda stage: frequency_table(stage.fit))

    def growing(panel: Callable[..., Panel], **as_draft: bool) -> Later:
        """The whole sample's picture comes first, and the frames before it follow."""
        draft = replace(panel([study.final], **as_draft), frames=[frames - 1])
        return Later(lambda: panel(study.stages()), draft)

    return Scene(
        {
            "mixture": growing(partial(_mixture_panel, study, window)),
            "cdf": growing(partial(_cdf_panel, study, window), draft=True),
            "counts": growing(lambda stages: frequency_panel([*map(table, stages)], window.log)),
            "error": Later(lambda: _error_panel(study, truth))
            if truth
            else growing(lambda stages: residual_panel([*map(table, stages)], window.log)),
        },
        layout=["mixture cdf counts", "mixture cdf error"],
        columns=[1.2, 1.2, 1],
        captions=[counted(round(size), "coin") for size in study.sizes],
        seconds=1.2 * frames,
    )


def _rival_fits(stages: Sequence[Stage]) -> list[CoinFit]:
    return [stage.rival for stage in stages if stage.rival]


def _mixture_panel(study: CoinStudy, window: Window, stages: Sequence[Stage]) -> Panel:
    shown: list[tuple[str, str, Sequence[Mixture], float]] = []
    if study.truth:
        shown.append(("truth", TRUTH, [study.truth], 9.0))
    if study.rival:
        shown.append((study.rival.name, BASELINE, _rival_fits(stages), 2.0))
    shown.append((study.method.name, LEARNED, [stage.fit for stage in stages], 3.0))
    parts = [[_heights(fit, window) for fit in fits] for _, _, fits, _ in shown]
    last = [frames[-1] for frames in parts]
    top = rounded_up(1.08 * max(np.append(each.curve, each.tops).max() for each in last))
    start, end = window.bias([0, STRETCH / 2])
    reach = f"a factor of {end / start:.2g}" if window.log else f"±{end - start:.2g}"
    title = f"weight (curves: within {reach})"
    panel = Panel("The mixture", window.axis(), Axis(title, range=(0, top)))
    for (name, color, _, thickness), frames in zip(shown, parts, strict=True):
        curves, places, *spikes = (padded(part) for part in zip(*frames, strict=True))
        panel.add(_hills(window.bias(POSITIONS), curves, top, color, thickness))
        panel.add(*_spikes(window.bias(places), spikes, top, name, color, thickness))
    return panel


def _heights(mixture: Mixture, window: Window) -> Heights:
    positions = window.position(mixture.points)
    spiky = isinstance(mixture, CoinFit) and mixture.method in SPIKY
    inside = (positions >= 0) & (positions <= 1)
    return heights_of(positions[inside], mixture.weights[inside], hills=not spiky)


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
        cut_marks(places, tips, top, color),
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
    at = window.bias(np.append(-1e-6, np.linspace(0, 1, CURVE_POINTS)))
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
    at, learned = cdf_curves(fits, Window())
    true = truth.cdf(at)
    panel.add(_between(at, true, learned, ERROR, 0.55, name), Curves(at, true, 3.5, color=TRUTH))


def _cdf_panel(
    study: CoinStudy, window: Window, stages: Sequence[Stage], draft: bool = False
) -> Panel:
    """A `draft` leaves room for the credible band, which takes a sampler's run."""
    panel, fits = Panel("Its CDF", window.axis(), CDF_AXIS), [stage.fit for stage in stages]
    at, learned = cdf_curves(fits, window)
    if study.final.band:
        lower, upper = np.full((2, *learned.shape), np.nan)
        for frame, band in enumerate(stage.band for stage in stages):
            if band:
                lower[frame] = np.interp(at, band.biases, band.lower, left=0)
                upper[frame] = np.interp(at, band.biases, band.upper, left=0)
        panel.add(_between(at, lower, upper, MUTED, 0.28, "95% guaranteed"))
        likely = np.full((2, *learned.shape), np.nan)
        if not draft:
            credible = credible_band(study.final.fit)
            for end, values in zip(likely, (credible.lower, credible.upper), strict=True):
                end[-1] = np.interp(at, credible.biases, values, left=0).clip(lower[-1], upper[-1])
        panel.add(_between(at, likely[0], likely[1], LEARNED, 0.3, "95% credible"))
    if study.truth:
        against_truth(panel, study.truth, fits, "" if study.final.band else "Wasserstein distance")
        errors = [[f"area = {transport_distance(study.truth, fit):.2g}"] for fit in fits]
        panel.add(Labels(0.98, 0.04, errors if errors[1:] else errors[0], anchor="end"))
    if study.rival:
        rival = cdf_curves(_rival_fits(stages), window)[1]
        panel.add(Curves(at, rival, 1.5, color=BASELINE, keys=[study.rival.name]))
    return panel.add(Curves(at, learned, 2.5, keys=[study.method.name]))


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
