"""Where trials run: the one pool of processes, and what a worker does with a batch."""

import math
import os
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor, Future
from concurrent.futures.process import BrokenProcessPool
from contextlib import AbstractContextManager, suppress
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

from ..errors import InputError
from .plan import RESERVED

IDLE_SECONDS = 120
ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}

Outcome = dict[str, float] | str  # a trial's measures, or why it failed


@cache
def all_cores() -> int:
    import loky

    return int(loky.cpu_count())


class SharedPool:
    """The same processes for every sweep and thread, replaced if one dies and ended when idle.

    Unlike the standard library's, loky's workers neither fork a threaded server nor run the
    caller's script again, and they take functions defined in a notebook. Its own reusable
    executor won't do: that is one for each thread, and so one for each of the app's sessions.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._executors: dict[int, Executor] = {}
        self._used: dict[int, float] = {}

    def warm(self, workers: int) -> bool:
        return time.monotonic() - self._used.get(workers, -math.inf) < IDLE_SECONDS

    def submit(self, workers: int, call: Callable[[], Any]) -> Future[Any]:
        import loky

        with self._lock:
            self._used[workers] = time.monotonic()
            if workers in self._executors:
                with suppress(BrokenProcessPool):
                    return self._executors[workers].submit(call)
            fresh = loky.ProcessPoolExecutor(
                workers,
                timeout=IDLE_SECONDS,
                initializer=_die_with,
                initargs=[os.getpid()],
                env=ONE_THREAD,
            )
            self._executors[workers] = fresh
            return fresh.submit(call)


POOL = SharedPool()


def _die_with(parent: int) -> None:
    """A server that is terminated gets no chance to end its workers."""

    def watch() -> None:
        while os.getppid() == first:
            time.sleep(0.5)
        os._exit(0)

    # On Windows a launcher stands between the two, and the id never changes.
    first = parent if os.name == "posix" else os.getppid()
    threading.Thread(target=watch, daemon=True).start()


_libraries = cache(ThreadpoolController)


def one_thread(look_again: bool = False) -> AbstractContextManager[Any]:
    """Workers already fill the cores, and a sum's last digits depend on how BLAS splits it.

    `look_again` finds the libraries that have been loaded since, which takes some milliseconds.
    """
    if look_again:
        _libraries.cache_clear()
    return _libraries().limit(limits=1)


def run_batch(
    trial: Callable[..., Any], batch: Sequence[Mapping[str, Any]]
) -> tuple[list[Outcome], float]:
    """Each trial's outcome, and the seconds that they took."""
    with one_thread():
        start = time.perf_counter()
        return [_attempt(trial, settings) for settings in batch], time.perf_counter() - start


def describe(error: BaseException) -> str:
    return str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"


def _attempt(trial: Callable[..., Any], settings: Mapping[str, Any]) -> Outcome:
    try:
        result = trial(**settings)
    except (Exception, SystemExit) as error:
        return describe(error)
    named = result if isinstance(result, Mapping) else {"value": result}
    try:
        measures = {str(name): float(value) for name, value in named.items()}
    except (TypeError, ValueError):
        return f"The trial returned {result!r:.80}. Return a number or a dictionary of numbers."
    if taken := measures.keys() & {*settings, *RESERVED}:
        return f"The results already have a column {min(taken)!r}. Give that measure another name."
    return measures
