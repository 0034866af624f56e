"""The Transport page's three pictures, with their sentences, numbers and code."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from hedgerow.core import InputError, Mixture, approximate_witness, optimal_transport, tell_twins
from hedgerow.core.arrays import Floats
from hedgerow.core.experiments.script import Script
from hedgerow.core.mixtures.transport import Transport
from hedgerow.core.mixtures.typed import read_mixture
from hedgerow.core.words import counted
from hedgerow.viz.cache import cached
from hedgerow.viz.picture import Picture
from hedgerow.viz.showing import shows
from hedgerow.viz.transport.approximation import METHODS, approximation_scene
from hedgerow.viz.transport.plan import plan_scene
from hedgerow.viz.transport.twins import twins_scene

MOST_TWINS = 8
MOST_PIECES = 200


def typed_pair(p: str, q: str, words: int) -> tuple[Mixture, Mixture, Script]:
    mixtures, script = (read_mixture("P", p, words), read_mixture("Q", q, words)), Script()
    for name, each in zip("pq", mixtures, strict=True):
        script.define(name, each, f"Mixture({each.points.tolist()}, {each.weights.tolist()})")
    return *mixtures, script


@cached
def plan_picture(p: str, q: str, words: int) -> Picture:
    source, target, script = typed_pair(p, q, words)
    moved = script.let("moved", optimal_transport, source, target)
    script.print("moved.distance", ".4f", "try moved.plan.toarray()")
    script.print("moved.dual", "z.4f")
    return replace(_show(moved), script=script)


@shows(Transport)
def _show(moved: Transport, truth: Any = None, data: Any = None) -> Picture:
    source, target, plan = moved.source, moved.target, moved.plan
    points = np.concatenate([source.points, target.points], axis=None)
    if source.points.shape[1:] not in ((), (3,)) or points.min() < 0 or points.max() > 1:
        raise InputError("A plan is drawn for biases from 0 to 1, or for shares of three words.")
    if len(plan.data) > MOST_PIECES:
        raise InputError(f"A picture moves {MOST_PIECES} pieces, not {len(plan.data):,}.")
    numbers = {
        **_places("from", source.points[plan.row]),
        **_places("to", target.points[plan.col]),
        "mass": plan.data,
        "witness at the start": moved.source_witness[plan.row],
        "witness at the end": moved.target_witness[plan.col],
    }
    answer = (
        f"The best plan turns P into Q at a cost of {moved.distance:.4f}. "
        f"The witness proves that no plan costs less than {moved.dual:z.4f}."
    )
    return Picture(plan_scene(moved), "transport", answer, partial(pd.DataFrame, numbers))


def _places(end: str, points: Floats) -> dict[str, Floats]:
    if points.ndim == 1:
        return {end: points}
    return {f"{end} {corner}": shares for corner, shares in zip("ABC", points.T, strict=True)}


@cached
def twins_picture(k: int) -> Picture:
    by_tosses = [tell_twins(k, tosses) for tosses in range(1, 2 * k + 4)]
    by_k = {size: tell_twins(size, 2 * size - 1) for size in range(1, MOST_TWINS + 1)}
    test, tosses, script = by_k[k], 2 * k - 1, Script()
    numbers = [
        (size, 2 * size - 1, np.abs(each.difference).sum(), each.necessary, each.sufficient)
        for size, each in by_k.items()
    ]
    columns = ["k", "tosses", "L1 gap", "coins needed", "coins enough"]
    script.add(f"p, q = twins({k})")
    script.print("transport_distance(p, q)", ".3f")
    script.add(f"assert not tell_twins({k}, tosses={tosses - 1}).difference.any()")
    script.print(f"tell_twins({k}, tosses={tosses}).necessary", ",.0f")
    answer = (
        f"These mixtures are {1 / tosses:.3f} apart, yet {tosses - 1} tosses of each coin show no "
        f"difference at all. With {tosses}, seeing it takes at least "
        f"{counted(round(test.necessary), 'coin')}."
    )
    table = partial(pd.DataFrame, numbers, columns=columns)
    return Picture(twins_scene(k, by_tosses, by_k), "transport", answer, table, script=script)


@cached
def lemma_picture(p: str, q: str, tosses: int) -> Picture:
    source, target, script = typed_pair(p, q, 1)
    lemmas = [approximate_witness(source, target, degree) for degree in range(1, tosses)]
    lemmas.append(last := script.let("lemma", approximate_witness, source, target, tosses=tosses))
    script.print("lemma.distance", ".3f")
    script.print("lemma.bernstein.bound", ",.3f", "its size is C, and its error λ")
    script.print("lemma.chebyshev.bound", ",.3f")
    numbers = [
        (degree, method, one.size, one.error, one.frequency_gap, one.bound, lemma.distance)
        for degree, lemma in enumerate(lemmas, 1)
        for method in METHODS
        for one in [getattr(lemma, method)]
    ]
    columns = ["tosses", "polynomial", "C", "λ", "L1 gap", "bound", "distance"]
    answer = (
        f"The distance is {last.distance:.3f}. From {tosses} tosses the lemma bounds it by "
        f"{last.bernstein.bound:,.3f} with Bernstein's polynomial, and by "
        f"{last.chebyshev.bound:,.3f} with Chebyshev's."
    )
    scene = approximation_scene(lemmas, source, target)
    table = partial(pd.DataFrame, numbers, columns=columns)
    return Picture(scene, "transport", answer, table, script=script)
