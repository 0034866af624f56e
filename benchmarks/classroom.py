"""Thirty sessions at once on loopback, speaking the browser's protocol."""

import asyncio
import time
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
import psutil
from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from hedgerow.ui.shell.links import presets_of
from tests.browsing import serving

from .harness import Table

SESSIONS, INTERACTIONS, PAUSE = 30, 1000, (4, 12)
PAGES = ["experts", "trees", "chordal", "coins", "transport", "topics", "lab"]


async def _run_page(socket: ClientConnection, page: str, settings: dict[str, str]) -> bool:
    """Whether the page drew a picture with no error."""
    request = BackMsg()
    request.rerun_script.page_name, request.rerun_script.query_string = page, urlencode(settings)
    await socket.send(request.SerializeToString())
    drawn = failed = False
    while True:
        message = ForwardMsg.FromString(await socket.recv())
        element = message.delta.new_element
        drawn |= element.bidi_component.component_name == "hedgerow_player"
        failed |= element.HasField("exception") or element.alert.format == Alert.ERROR
        rerunning = message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
        if message.HasField("script_finished") and not rerunning:
            return drawn and not failed


async def _student(address: str, seat: int, server: psutil.Process, log: list[tuple]) -> None:
    """The class moves through the pages together; each student tries presets and seeds."""
    rng = np.random.default_rng(seat)
    async with connect(
        f"ws{address[4:]}/_stcore/stream", max_size=None, proxy=None, ping_interval=None
    ) as socket:
        while len(log) < INTERACTIONS:
            await asyncio.sleep(rng.uniform(*PAUSE))
            page = PAGES[len(log) * 2 * len(PAGES) // INTERACTIONS % len(PAGES)]
            presets = presets_of(page)
            if rng.random() < 0.5:
                kind, settings = "a preset", presets[rng.integers(len(presets))].settings
            else:
                kind, settings = "a control, uncached", {"seed": str(rng.integers(10**6))}
            start = time.perf_counter()
            fine = await asyncio.wait_for(_run_page(socket, page, settings), 300)
            memory = sum(each.memory_info().rss for each in [server, *server.children(True)]) / 1e6
            log.append((kind, page, time.perf_counter() - start, fine, memory))


def report(data: Path | None) -> Iterator[Table]:
    log: list[tuple] = []

    async def lecture(address: str, server: psutil.Process) -> None:
        await asyncio.gather(*(_student(address, seat, server, log) for seat in range(SESSIONS)))

    with serving() as (address, process):
        asyncio.run(lecture(address, psutil.Process(process.pid)))
    kinds, pages, waits, fine, memory = map(np.array, zip(*log[:INTERACTIONS], strict=True))
    groups = {"all": waits > 0} | {kind: kinds == kind for kind in np.unique(kinds)}
    groups |= {f"on {page.title()}": pages == page for page in PAGES}
    yield Table(
        "A classroom",
        f"{SESSIONS} sessions on one freshly started server go twice through the pages together. "
        f"Each acts every {PAUSE[0]} to {PAUSE[1]} s. The wait ends with the page's whole script.",
        ["interaction", "count", "errors", "median wait, s", "95th percentile, s"],
        [
            [
                name,
                int(among.sum()),
                int((~fine[among]).sum()),
                *np.percentile(waits[among], [50, 95]),
            ]
            for name, among in groups.items()
        ],
    )
    marks = range(INTERACTIONS // 10, INTERACTIONS + 1, INTERACTIONS // 10)
    yield Table(
        "The classroom's memory",
        "Resident memory of the server and its workers, in the same run.",
        ["after interactions", *(f"{mark:,}" for mark in marks)],
        [["MB", *(round(memory[mark - 1]) for mark in marks)]],
    )
