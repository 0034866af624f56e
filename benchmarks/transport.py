"""Wasserstein distance beside SciPy and POT, and the growth of the experts' game."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import ot
from scipy.stats import wasserstein_distance

from hedgerow import core

from .harness import Table, growth, seconds


def report(data: Path | None) -> Iterator[Table]:
    yield Table(
        "Wasserstein distance on the line",
        "Random points and weights on each side. Hedgerow's time includes building and checking "
        "both mixtures. POT's is the quicker of `wasserstein_1d` and `emd2_1d`.",
        ["points a side", "Hedgerow, ms", "SciPy ÷ Hedgerow", "POT ÷ Hedgerow", "difference"],
        map(on_line, [10, 1000, 100_000, 1_000_000]),
    )
    yield Table(
        "Wasserstein distance on the simplex",
        "Dirichlet points with random weights, under L1. The peer is `ot.dist` then `ot.emd2`. "
        "Hedgerow calls the same solver, and also finds the plan and the witness.",
        ["points", "words", "Hedgerow, ms", "POT ÷ Hedgerow", "difference", "primal − dual"],
        [
            on_simplex(*shape)
            for shape in [
                (5, 5, 1000),
                (300, 300, 3),
                (1500, 1500, 10),
                (500, 500, 1000),
                (20_000, 4, 20),
                (4, 20_000, 20),
            ]
        ],
    )
    yield growth(
        "Growth of transport and of the experts' game",
        [
            ("`optimal_transport`, 10,000 points on the line", _transport),
            ("`play_experts`, 10,000 rounds of 171 experts", lambda x: _play(20, 10_000 * x)),
            ("`play_experts`, 1,000 coins for 2,000 rounds", _many_experts),
            ("`regret_lemma`, 500 runs of 200 rounds", _lemma),
        ],
    )


def on_line(size: int) -> list[object]:
    p, q, a, b = np.random.default_rng(size).random((4, size))
    a, b = a / a.sum(), b / b.sum()
    jobs = [
        lambda: core.transport_distance(core.Mixture(p, a), core.Mixture(q, b)),
        lambda: wasserstein_distance(p, q, a, b),
        lambda: ot.wasserstein_1d(p, q, a, b),
        lambda: ot.emd2_1d(p, q, a, b, metric="cityblock"),
    ]
    ours, scipy, *pot = map(seconds, jobs)
    difference = np.ptp([float(job()) for job in jobs])
    return [size, ours * 1000, scipy / ours, min(pot) / ours, difference]


def on_simplex(rows: int, columns: int, letters: int) -> list[object]:
    rng = np.random.default_rng(rows)
    p, q = (rng.dirichlet(np.ones(letters), size) for size in (rows, columns))
    a, b = (rng.dirichlet(np.full(size, 3)) for size in (rows, columns))

    def ours():
        return core.optimal_transport(core.Mixture(p, a), core.Mixture(q, b))

    def pot():
        return ot.emd2(a, b, ot.dist(p, q, "cityblock"), numItermax=10**8)

    moved, time = ours(), seconds(ours)
    gaps = abs(moved.distance - pot()), abs(moved.distance - moved.dual)
    return [f"{rows:,} × {columns:,}", letters, time * 1000, seconds(pot) / time, *gaps]


def _transport(scale: int):
    p, q, a, b = np.random.default_rng(0).random((4, 10_000 * scale))
    return partial(core.optimal_transport, core.Mixture(p, a), core.Mixture(q, b))


def _play(steps: int, horizon: int):
    stream = core.iid_stream([0.2, 0.3, 0.5], horizon)
    return partial(core.play_experts, core.clipped_grid(3, steps), stream)


def _many_experts(scale: int):
    stream = core.iid_stream([0.3, 0.7], 2000)
    return partial(core.play_experts, core.clipped_grid(2, 1000 * scale + 1), stream)


def _lemma(scale: int):
    return partial(core.regret_lemma, core.clipped_grid(2, 20), [0.3, 0.7], 200, 500 * scale)
