"""Handles on the truth's spikes and hills, and the truth that dragging them makes."""

from dataclasses import dataclass

import numpy as np
from scipy.special import betainc

from hedgerow.core.arrays import Floats
from hedgerow.core.experiments.learners.coins import OWN, CoinSettings
from hedgerow.viz.coins.heights import STRETCH
from hedgerow.viz.gestures import Gesture, mixture_text, reweighted, with_marks
from hedgerow.viz.marks import Dots
from hedgerow.viz.picture import Picture
from hedgerow.viz.theme import TRUTH


@dataclass(frozen=True, eq=False)
class TruthParts:
    """The spikes, then the hills at their means. A handle is at `floors + slopes * weights`."""

    places: Floats
    weights: Floats
    floors: Floats
    slopes: Floats
    spikes: int
    sharpness: int

    @classmethod
    def of(cls, settings: CoinSettings) -> "TruthParts":
        spikes, betas = settings.parts()
        biases, spike_weights = np.reshape(spikes, (-1, 2)).T
        a, b, hill_weights = np.reshape(betas, (-1, 3)).T
        places, weights = np.r_[biases, a / (a + b)], np.r_[spike_weights, hill_weights]
        weights, count = weights / weights.sum(), len(biases)
        # As drawn: a hill's height is its weight in the stretch around, and spikes stand on it.
        low, high = (np.clip(places[:, None] + side * STRETCH / 2, 0, 1) for side in (-1, 1))
        near = betainc(a, b, high) - betainc(a, b, low)
        slopes = np.r_[np.ones(count), near[count:].diagonal()]
        floors = near @ weights[count:] - np.r_[np.zeros(count), (slopes * weights)[count:]]
        sharpness = round(np.mean(a + b)) if betas else settings.sharpness
        return cls(places, weights, floors, slopes, count, sharpness)


def with_handles(picture: Picture, truth: TruthParts) -> Picture:
    kinds = ["Spike"] * truth.spikes + ["Hill"] * (len(truth.places) - truth.spikes)
    handles = Dots(
        truth.places,
        truth.floors + truth.slopes * truth.weights,
        19,
        "diamond",
        stem=True,
        color=TRUTH,
        keys=[f"part {part}" for part in range(len(kinds))],
        tips=[f"{kind} at {at:.2g}" for kind, at in zip(kinds, truth.places, strict=True)],
        value=truth.weights,
        draggable=True,
        live=True,
    )
    return with_marks(picture, "mixture", handles)


def edited(truth: TruthParts, gesture: Gesture) -> dict[str, str]:
    """The settings of the user's own truth, which is this one with a part moved or removed."""
    part, places, weight = int(gesture.key.split()[1]), truth.places.copy(), 0.0
    if part >= len(places):  # The picture was a step behind.
        return {}
    if gesture.kind == "move":
        places[part] = np.clip(round(gesture.x, 2), 0, 1) + 0.0
        weight = (gesture.y - truth.floors[part]) / truth.slopes[part]
    weights, count = reweighted(truth.weights, part, weight), truth.spikes
    return {
        "truth": OWN,
        "spikes": mixture_text(places[:count], weights[:count]).replace("\n", "; "),
        "hills": mixture_text(places[count:], weights[count:]).replace("\n", "; "),
        "share": f"{weights[count:].sum():.4g}",
        "sharpness": str(truth.sharpness),
    }
