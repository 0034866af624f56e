"""Sweeps on one and two workers, beside joblib, and on a local Dask cluster."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path

import joblib
from distributed import Client

from hedgerow.core import sweep
from hedgerow.core.experiments.trials import named_trial

from .harness import Table, timed

VARY = {"rounds": [500, 5000], "eta": [0.03, 0.1, 0.3, 1.0]}
VARIABLES, SEEDS = 20, 60
trees = partial(sweep, "trees", VARY, variables=VARIABLES)


def _calls(seeds: int) -> list[dict[str, float]]:
    return [
        {"rounds": rounds, "eta": eta, "seed": seed, "variables": VARIABLES}
        for rounds, eta, seed in product(*VARY.values(), range(seeds))
    ]


def report(data: Path | None) -> Iterator[Table]:
    trial, pool = named_trial("trees", [], {}), joblib.Parallel(2)
    tiny = partial(sweep, "trees", {"eta": [0.1, 1.0]}, variables=VARIABLES // 4)
    tiny_calls = [
        {"eta": eta, "seed": seed, "variables": VARIABLES // 4}
        for eta in (0.1, 1.0)
        for seed in range(5)
    ]
    tiny(workers=1)
    ours = timed(tiny)[1]
    theirs = timed(lambda: pool(joblib.delayed(trial)(**call) for call in tiny_calls))[1]
    yield Table(
        "A first, tiny sweep",
        "Ten small trials, with no worker started yet.",
        ["sweep, s", "joblib on two workers, s", "ratio"],
        [[ours, theirs, theirs / ours]],
    )

    expected, alone = timed(partial(trees, seeds=SEEDS, workers=1))
    places = {"one worker": (expected, alone)}
    places["two workers, starting them"] = timed(partial(trees, seeds=SEEDS, workers=2))
    places["two workers, already started"] = timed(partial(trees, seeds=SEEDS, workers=2))
    with Client(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as client:
        on_dask = partial(trees, executor=client.get_executor())
        on_dask(seeds=2)
        places["a local Dask cluster of two, already started"] = timed(
            partial(on_dask, seeds=SEEDS)
        )
    calls = _calls(SEEDS)
    peer = timed(lambda: pool(joblib.delayed(trial)(**call) for call in calls))[1]
    yield Table(
        "One sweep, wherever it runs",
        f"{len(calls)} trials of trees on {VARIABLES} variables. Dask is given as "
        "`executor=client.get_executor()`. Results are compared bit for bit with one worker's.",
        ["where", "seconds", "speed-up", "time over joblib's", "same results"],
        [
            *(
                [name, took, alone / took, took / peer, str(results.equals(expected))]
                for name, (results, took) in places.items()
            ),
            ["joblib on two workers, already started", peer, alone / peer, 1, ""],
        ],
    )
