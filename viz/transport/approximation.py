"""Bernstein against Chebyshev: the witness's polynomials, their λ and C, and the lemma's bound."""

from collections.abc import Sequence

import numpy as np

from hedgerow.core import Mixture
from hedgerow.core.mixtures.approximation import WitnessApproximations
from hedgerow.viz.marks import Curves, Dots
from hedgerow.viz.scene import Axis, Panel, Scene
from hedgerow.viz.theme import BASELINE, ERROR, INK, LEARNED, SERIES, TRUTH
from hedgerow.viz.transport.plan import BIAS

METHODS = {"bernstein": BASELINE, "chebyshev": SERIES[5]}
# Below this a value is zero but for rounding, and has no place on a log axis.
ZERO = 1e-12


def approximation_scene(
    lemmas: Sequence[WitnessApproximations], source: Mixture, target: Mixture
) -> Scene:
    """`lemmas` is for 1, 2, … tosses."""
    bound = _against_tosses("The bound, C ‖Δfq‖₁ + 2λ", lemmas, "bound")
    if (distance := lemmas[0].distance) > ZERO:
        bound.line([1, len(lemmas)], [distance] * 2, "the true distance", ERROR, dashed=True)
    panels = {
        "fit": _polynomials(lemmas, source, target),
        "error": _against_tosses("λ, the largest error", lemmas, "error"),
        "size": _against_tosses("C, the largest coefficient", lemmas, "size"),
        "bound": bound,
    }
    captions = [
        f"K = {tosses}: λ is {lemma.bernstein.error:.3f} against {lemma.chebyshev.error:.3f}, "
        f"and C is {lemma.bernstein.size:.2f} against {lemma.chebyshev.size:,.2f}"
        for tosses, lemma in enumerate(lemmas, 1)
    ]
    layout = ["fit error size", "fit bound bound"]
    return Scene(panels, layout, [1.8, 1, 1], captions=captions, seconds=0.6 * len(lemmas))


def _polynomials(
    lemmas: Sequence[WitnessApproximations], source: Mixture, target: Mixture
) -> Panel:
    biases, witness = lemmas[0].biases, lemmas[0].witness
    reach = 1.4 * max(np.abs(witness).max(), 0.01)
    panel = Panel(
        "K tosses can only see polynomials of degree K", BIAS, Axis(range=(-reach, reach))
    )
    panel.line(biases, witness, "the witness f", INK)
    at = np.linspace(0, 1, 201)
    for method, color in METHODS.items():
        values = [[np.interp(at, biases, getattr(lemma, method).values)] for lemma in lemmas]
        panel.add(Curves(at, values, 3, color=color, name=method.title()))
    for mixture, color in (source, LEARNED), (target, TRUTH):
        heights, size = np.interp(mixture.points, biases, witness), 22 * np.sqrt(mixture.weights)
        panel.add(Dots(mixture.points, heights, size, color=color, opacity=0.85))
    return panel


def _against_tosses(title: str, lemmas: Sequence[WitnessApproximations], field: str) -> Panel:
    tosses = np.arange(1, len(lemmas) + 1)
    curves = np.array([[getattr(getattr(each, m), field) for each in lemmas] for m in METHODS])
    log = bool(curves.min() > ZERO)
    panel = Panel(title, Axis("tosses K", log=field == "error", angle=0), Axis(log=log))
    for values, color in zip(curves.round(12), METHODS.values(), strict=True):
        panel.line(tosses, values, color=color)
    return panel.cursor(tosses)
