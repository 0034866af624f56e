"""Load the slow libraries while the browser is busy, so that no click waits for them."""

import gc
import importlib
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache

# Threads that enter a package's circular imports at different points can see it half loaded.
_importing = threading.Lock()


def load_core() -> None:
    with _importing:
        if "core" not in sys.modules:
            # Modules live for ever, so searching them for garbage is time wasted.
            gc.disable()
            try:
                importlib.import_module("core")
                gc.freeze()
            finally:
                gc.enable()


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    threading.Thread(target=load_core, daemon=True).start()
    yield


@cache
def load_the_rest() -> None:
    """Once, a little after the first page is sent: what only some views need."""

    def load() -> None:
        load_core()
        for name in ("ot", "pyvis.network"):
            importlib.import_module(name)

    timer = threading.Timer(3, load)
    timer.daemon = True
    timer.start()
