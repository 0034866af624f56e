"""The server's memory as tabs upload large files and close."""

import asyncio
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import psutil

from tests.browsing import serving

from .harness import Table
from .visitor import resident_megabytes, visiting

TABS, FILE_BYTES, COLUMNS, CAP = 12, 87 * 10**6, 30, 4 * 2**30
ANSWERS = np.array([b"yes,", b"not,", b"few,", b"all,"])
GRACE = 120  # the seconds for which Streamlit lets a tab reconnect


def survey(seed: int) -> bytes:
    rows = FILE_BYTES // (COLUMNS * ANSWERS.itemsize)
    cells = ANSWERS[np.random.default_rng(seed).integers(4, size=(rows, COLUMNS), dtype=np.uint8)]
    text = cells.view(np.uint8)
    text[:, -1] = ord("\n")
    return ",".join(f"q{n}" for n in range(COLUMNS)).encode() + b"\n" + text.tobytes()


async def _tabs(address: str, server: psutil.Process) -> list[list[object]]:
    async with visiting(address) as tab:
        await tab.open("trees", {"data": "upload"})
    rows: list[list[object]] = [["none yet", round(resident_megabytes(server)), "", ""]]
    for number in range(1, TABS + 1):
        async with visiting(address) as tab:
            await tab.open("trees", {"data": "upload"})
            shown = await tab.upload(f"survey{number}.csv", survey(number))
        said = shown.errors[0][:60] if shown.errors else "a picture"
        rows.append([f"tab {number}", round(resident_megabytes(server)), shown.whole, said])
        print(rows[-1], file=sys.stderr)
    await asyncio.sleep(GRACE + 10)
    return [*rows, [f"{GRACE + 10} s after the last", round(resident_megabytes(server)), "", ""]]


def report(data: Path | None) -> Iterator[Table]:
    with serving() as (address, process):
        server = psutil.Process(process.pid)
        server.rlimit(psutil.RLIMIT_AS, (CAP, CAP))
        rows = asyncio.run(_tabs(address, server))
    yield Table(
        "Closed tabs that uploaded large files",
        f"One after another, {TABS} tabs each upload their own {FILE_BYTES // 10**6} MB table of "
        f"{COLUMNS} columns to Trees, and close. The server's address space is capped at 4 GB.",
        ["after", "resident memory, MB", "upload to whole page, s", "the page shows"],
        rows,
    )
