"""What one user's long sweep costs another user of the same server."""

import asyncio
import statistics
import time
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

from tests.browsing import serving

from .harness import Table
from .visitor import Visitor, visiting

COINS, MOST_TOSSES, TIMES, WARMING = 30_000, 3000, 5, 10
LONG_SWEEP = {"learner": "coins", "data": "upload", "seeds": "50"}
JOBS = {
    "a new seed on Trees": ("trees", {}),
    "a new seed on DAGs": ("dags", {}),
    "the Lab's first sweep": ("lab", {}),
    "that sweep with 50 seeds": ("lab", {"seeds": "50"}),
}


def _coins() -> bytes:
    rng = np.random.default_rng(0)
    tosses = rng.integers(1, MOST_TOSSES, COINS)
    coins = {"heads": rng.binomial(tosses, rng.beta(2, 5, COINS)), "tosses": tosses}
    return pd.DataFrame(coins).to_csv(index=False).encode()


async def _seconds(tab: Visitor, page: str, settings: dict[str, str]) -> float:
    start = time.perf_counter()
    await tab.open(page, settings)
    await tab.follow()
    return time.perf_counter() - start


async def _waits(address: str, server: psutil.Process) -> tuple[list[list[object]], float]:
    seeds = map(str, count(100, 100))
    async with visiting(address) as tab, visiting(address) as neighbour:

        async def medians() -> list[float]:
            return [
                statistics.median(
                    [await _seconds(tab, page, link | {"seed": s}) for s in islice(seeds, TIMES)]
                )
                for page, link in JOBS.values()
            ]

        async def sweep() -> None:
            await neighbour.open("lab", LONG_SWEEP)
            if errors := (await neighbour.upload("coins.csv", _coins())).errors:
                raise RuntimeError(errors)
            while True:
                await _seconds(neighbour, "lab", LONG_SWEEP | {"seed": next(seeds)})

        await medians()  # starts the workers
        alone = await medians()
        async with asyncio.TaskGroup() as tasks:
            sweeping = tasks.create_task(sweep())
            await asyncio.sleep(WARMING)
            beside = await medians()
            largest = max(each.memory_info().rss for each in server.children(True)) / 1e6
            sweeping.cancel()
    rows = zip(JOBS, alone, beside, strict=True)
    return [[job, first, second, second / first] for job, first, second in rows], largest


def report(data: Path | None) -> Iterator[Table]:
    with serving() as (address, process):
        rows, largest = asyncio.run(_waits(address, psutil.Process(process.pid)))
    yield Table(
        "Beside another user's sweep",
        f"The other user sweeps every method over {COINS:,} uploaded coins of up to "
        f"{MOST_TOSSES:,} tosses, without a pause. The largest worker then holds "
        f"{largest:.0f} MB. Times are to the end of the work; median of {TIMES}.",
        ["job", "alone, s", "beside the sweep, s", "ratio"],
        rows,
    )
