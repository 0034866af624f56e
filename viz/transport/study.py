"""The Transport page's three lessons. Each gives an answer, a scene, its numbers and its code."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from hedgerow.core import Mixture, approximate_witness, optimal_transport, tell_twins
from hedgerow.core.mixtures.typed import read_mixture
from hedgerow.viz.cache import cached
from hedgerow.viz.scene import Scene
from hedgerow.viz.transport.approximation import METHODS, approximation_scene
from hedgerow.viz.transport.plan import place_name, plan_scene
from hedgerow.viz.transport.twins import twins_scene

MOST_TWINS = 8


@dataclass(frozen=True, eq=False)
class Lesson:
    answer: str
    scene: Scene
    numbers: pd.DataFrame
    code: list[str]


@cached
def plan_lesson(p: str, q: str, letters: int) -> Lesson:
    source, target = read_mixture("P", p, letters), read_mixture("Q", q, letters)
    moved = optimal_transport(source, target)
    plan = moved.plan
    numbers = {
        "from": [place_name(point) for point in source.points[plan.row]],
        "to": [place_name(point) for point in target.points[plan.col]],
        "mass": plan.data,
        "witness at the start": moved.source_witness[plan.row],
        "witness at the end": moved.target_witness[plan.col],
    }
    return Lesson(
        f"The best plan turns P into Q at a cost of {moved.distance:.4f}. "
        f"The witness proves that no plan costs less than {moved.dual:z.4f}.",
        plan_scene(moved),
        pd.DataFrame(numbers),
        [
            *_mixtures_code(source, target),
            "moved = optimal_transport(p, q)  # try moved.plan.toarray()",
            'print(f"{moved.distance:.4f} {moved.dual:z.4f}")',
        ],
    )


@cached
def twins_lesson(k: int) -> Lesson:
    by_tosses = [tell_twins(k, tosses) for tosses in range(1, 2 * k + 4)]
    by_k = {size: tell_twins(size, 2 * size - 1) for size in range(1, MOST_TWINS + 1)}
    test, tosses = by_k[k], 2 * k - 1
    numbers = [
        (size, 2 * size - 1, np.abs(each.difference).sum(), each.necessary, each.sufficient)
        for size, each in by_k.items()
    ]
    return Lesson(
        f"These mixtures are {1 / tosses:.3f} apart, yet {tosses - 1} tosses of each coin show no "
        f"difference at all. With {tosses}, seeing it takes at least {test.necessary:,.0f} "
        f"{'coins' if k > 1 else 'coin'}.",
        twins_scene(k, by_tosses, by_k),
        pd.DataFrame(numbers, columns=["k", "tosses", "L1 gap", "coins needed", "coins enough"]),
        [
            f"p, q = twins({k})",
            f"assert not tell_twins({k}, tosses={tosses - 1}).difference.any()",
            f"test = tell_twins({k}, tosses={tosses})",
            'print(f"{transport_distance(p, q):.3f} {test.necessary:,.0f}")',
        ],
    )


@cached
def lemma_lesson(p: str, q: str, tosses: int) -> Lesson:
    source, target = read_mixture("P", p), read_mixture("Q", q)
    lemmas = [approximate_witness(source, target, degree) for degree in range(1, tosses + 1)]
    last = lemmas[-1]
    numbers = [
        (degree, method, one.size, one.error, one.frequency_gap, one.bound, lemma.distance)
        for degree, lemma in enumerate(lemmas, 1)
        for method in METHODS
        for one in [getattr(lemma, method)]
    ]
    columns = ["tosses", "polynomial", "C", "λ", "L1 gap", "bound", "distance"]
    return Lesson(
        f"The distance is {last.distance:.3f}. From {tosses} tosses the lemma bounds it by "
        f"{last.bernstein.bound:,.3f} with Bernstein's polynomial, and by "
        f"{last.chebyshev.bound:,.3f} with Chebyshev's.",
        approximation_scene(lemmas, source, target),
        pd.DataFrame(numbers, columns=columns),
        [
            *_mixtures_code(source, target),
            f"lemma = approximate_witness(p, q, tosses={tosses})",
            'print(f"{lemma.distance:.3f}")',
            "for polynomial in lemma.bernstein, lemma.chebyshev:  # size is C, and error is λ",
            '    print(f"{polynomial.bound:,.3f}")',
        ],
    )


def _mixtures_code(source: Mixture, target: Mixture) -> list[str]:
    return [
        f"{name} = Mixture({mixture.points.tolist()}, {mixture.weights.tolist()})"
        for name, mixture in (("p", source), ("q", target))
    ]
