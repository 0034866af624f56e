"""Thirty sessions at once on loopback, some of them with files of their own."""

import asyncio
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

from hedgerow.ui.shell.links import presets_of
from hedgerow.ui.shell.navigation import PAGES, TITLES
from tests.browsing import serving
from tests.driving import messy_table

from .harness import Table
from .visitor import cpu_seconds, resident_megabytes, visiting

SESSIONS, INTERACTIONS, PAUSE = 30, 700, (4, 12)
UPLOADERS, ROWS, COLUMNS = 5, 1000, 10
VISITED = [page for page in PAGES if page != "home"]
TAKE_TABLES = {"experts", "trees", "chordal", "dags", "ask", "groups", "lab"}
SYMPTOMS = "smoker", "dyspnoea", "bronchitis"


def _change(page: str, rng: np.random.Generator) -> dict[str, str]:
    """Another seed, which nobody has asked for. Claims and Ask have none, and get other values."""
    if page == "claims":
        outputs = {"claim": "outputs", "variables": str(rng.integers(3, 9))}
        return outputs if rng.random() < 0.5 else {"states": str(rng.integers(2, 5))}
    if page != "ask":
        return {"seed": str(rng.integers(10**6))}
    known = (f"{name}:{rng.choice(['yes', 'no'])}" for name in SYMPTOMS if rng.random() < 0.7)
    return {"network": "asia", "given": ",".join(known)}


async def _student(address: str, seat: int, server: psutil.Process, log: list[dict]) -> None:
    """The class moves through the pages together; each student tries presets and seeds."""
    rng, has_uploaded = np.random.default_rng(seat), False
    async with visiting(address) as tab:
        while len(log) < INTERACTIONS:
            await tab.watch(rng.uniform(*PAUSE))
            page = VISITED[len(log) * 2 * len(VISITED) // INTERACTIONS % len(VISITED)]
            if seat < UPLOADERS and page in TAKE_TABLES:
                own = {"data": "upload"} | ({} if page == "ask" else _change(page, rng))
                kind, shown = "on their own upload", await tab.open(page, own)
                if not has_uploaded:
                    content = messy_table(ROWS, COLUMNS, seat).encode()
                    shown, has_uploaded = await tab.upload("mine.csv", content), True
            elif rng.random() < 0.5:
                preset = presets_of(page)[rng.integers(len(presets_of(page)))]
                kind, shown = "a preset", await tab.open(page, preset.settings)
            else:
                kind, shown = "a control", await tab.open(page, _change(page, rng))
            spent = {"memory": resident_megabytes(server), "cpu": cpu_seconds(server)}
            log.append({"kind": kind, "page": page, **vars(shown), **spent})


def _waits(name: str, among: pd.DataFrame) -> list[object]:
    failed = among["errors"].map(bool) | among["picture"].isna()
    whole, picture = among["whole"], among["picture"].quantile(0.95)
    return [name, len(among), int(failed.sum()), whole.median(), whole.quantile(0.95), picture]


def report(data: Path | None) -> Iterator[Table]:
    entries: list[dict] = []

    async def lecture(address: str, server: psutil.Process) -> None:
        await asyncio.gather(*(_student(address, n, server, entries) for n in range(SESSIONS)))

    with serving() as (address, process):
        asyncio.run(lecture(address, psutil.Process(process.pid)))
    log = pd.DataFrame(entries[:INTERACTIONS])
    groups = [("all", log), *log.groupby("kind")]
    groups += [(f"on {TITLES[page]}", log[log["page"] == page]) for page in VISITED]
    yield Table(
        "A classroom",
        f"{SESSIONS} sessions on one freshly started server go twice through the pages together. "
        f"Each acts every {PAUSE[0]} to {PAUSE[1]} s, and {UPLOADERS} work on their own messy "
        f"tables of {ROWS:,} rows and {COLUMNS} columns. The wait ends with the page's whole "
        "script. A control is a new seed wherever a page has one. Sweeps and Ask's better "
        "model go on after it.",
        [
            *("interaction", "count", "errors", "median wait, s", "95th percentile, s"),
            "to the first picture, 95th percentile, s",
        ],
        [_waits(str(name), among) for name, among in groups],
    )
    marks = log.iloc[INTERACTIONS // 10 - 1 :: INTERACTIONS // 10]
    yield Table(
        "The classroom's memory",
        "Resident memory and CPU time of the server and its workers, in the same run.",
        ["after interactions", *(f"{place + 1:,}" for place in marks.index)],
        [["MB", *map(round, marks["memory"])], ["CPU, s", *map(round, marks["cpu"])]],
    )
