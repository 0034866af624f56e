"""The server's memory as tabs upload large files and close."""

import asyncio
import sys
from collections.abc import Iterator
from contextlib import AsyncExitStack
from pathlib import Path

import numpy as np
import psutil

from hedgerow.ui.shell.startup import TIDY_SECONDS
from tests.browsing import serving

from .harness import Table
from .visitor import resident_megabytes, visiting

TABS, FILE_BYTES, COLUMNS, CAP = 12, 87 * 10**6, 30, 4 * 2**30
ANSWERS = np.array([b"yes,", b"not,", b"few,", b"all,"])
GRACE = 2  # the seconds for which a tab may reconnect
SERVER = sys.executable, "-m", "streamlit", "run", "app.py"


def survey(seed: int) -> bytes:
    rows = FILE_BYTES // (COLUMNS * ANSWERS.itemsize)
    cells = ANSWERS[np.random.default_rng(seed).integers(4, size=(rows, COLUMNS), dtype=np.uint8)]
    text = cells.view(np.uint8)
    text[:, -1] = ord("\n")
    return ",".join(f"q{n}" for n in range(COLUMNS)).encode() + b"\n" + text.tobytes()


async def _tabs(address: str, server: psutil.Process) -> list[list[object]]:
    rows: list[list[object]] = []

    def note(after: str, seconds: object = "", shown: str = "") -> None:
        rows.append([after, round(resident_megabytes(server)), seconds, shown])

    async with AsyncExitStack() as tabs:
        for number in range(1, TABS + 1):
            tab = await tabs.enter_async_context(visiting(address))
            await tab.open("trees", {"data": "upload"})
            if number == 1:
                note("no upload")
            shown = await tab.upload(f"survey{number}.csv", survey(number))
            said = shown.errors[0][:60] if shown.errors else "a picture"
            if shown.errors or number in (1, TABS // 2, TABS):
                note(f"tab {number}", shown.whole, said)
    await asyncio.sleep(GRACE + 2 * TIDY_SECONDS)
    note("all have closed")
    return rows


def report(data: Path | None) -> Iterator[Table]:
    with serving(*SERVER, "--server.disconnectedSessionTTL", str(GRACE)) as (address, process):
        server = psutil.Process(process.pid)
        server.rlimit(psutil.RLIMIT_AS, (CAP, CAP))
        rows = asyncio.run(_tabs(address, server))
    yield Table(
        "Large uploads",
        f"One after another, {TABS} tabs each upload their own {FILE_BYTES // 10**6} MB table of "
        f"{COLUMNS} columns to Trees. Then all close, and may reconnect for {GRACE} s in place of "
        "the usual 120. The server's address space is capped at 4 GB.",
        ["after", "resident memory, MB", "upload to whole page, s", "the page shows"],
        rows,
    )
