"""Open the browser, and load the slow libraries while it is busy, so that no click waits."""

import asyncio
import importlib
import os
import sys
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import cache

from hedgerow.ui.shell.workarounds import is_connected, living_sessions, open_browser

TIDY_SECONDS = 5
CLASS = 5  # open tabs, for which the workers are kept ready
# POT loads each of these that is installed. PyTorch alone takes 500 MB, and 3 GB of addresses.
UNUSED_BACKENDS = "PYTORCH", "JAX", "CUPY", "TENSORFLOW"

# Threads that enter a package's circular imports at different points can see it half loaded.
_importing = threading.Lock()


def load_core() -> None:
    with _importing:
        for backend in UNUSED_BACKENDS:
            os.environ.setdefault(f"POT_BACKEND_DISABLE_{backend}", "1")
        importlib.import_module("hedgerow.core")
        importlib.import_module("hedgerow.core.memory").reuse_freed_memory()


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    _after(0, open_browser)
    # Not at once: a browser that opens with the server would wait for each of its files.
    _after(2, load_core)
    tidying = asyncio.create_task(_keep_house())
    yield
    tidying.cancel()
    if pool := sys.modules.get("hedgerow.core.pool"):
        pool.end_workers()


async def _keep_house() -> None:
    def tidy(sessions: set[str]) -> None:
        load_core()
        from hedgerow.core.pool import POOL
        from hedgerow.core.workers import all_cores
        from hedgerow.ui.uploads.budget import BUDGET

        BUDGET.tidy(sessions)
        if sum(map(is_connected, sessions)) >= CLASS and all_cores() > 1:
            POOL.keep_warm(all_cores())

    while True:
        await asyncio.sleep(TIDY_SECONDS)
        await asyncio.to_thread(tidy, living_sessions())


@cache
def load_the_rest() -> None:
    """Once, a little after the first page is sent: what only some views need."""

    def load() -> None:
        load_core()
        for name in ("ot", "pyvis.network"):
            importlib.import_module(name)
        core = importlib.import_module("hedgerow.core")
        core.read_table(core.example_path("penguins"))  # loads the detectors of a file's format

    _after(3, load)


def _after(seconds: float, job: Callable[[], None]) -> None:
    timer = threading.Timer(seconds, job)
    timer.daemon = True
    timer.start()
