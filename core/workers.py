"""Where long work runs: the one pool of processes, which sweeps and chains share."""

import math
import multiprocessing
import os
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import AbstractContextManager, suppress
from functools import cache, partial
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

from .errors import InputError

IDLE_SECONDS = 120
ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}

T = TypeVar("T")
Progress = Callable[[float, str], object]  # the share of the work done, and what is under way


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


def checked_executor(executor: object) -> Executor | None:
    if executor is not None and not isinstance(executor, Executor):
        raise InputError(
            f"executor must be a concurrent.futures.Executor, not {executor!r:.60}. "
            "For Dask, give client.get_executor()."
        )
    return executor


def stage(progress: Progress | None, start: float, end: float) -> Progress | None:
    """The progress of a step that takes the whole work from `start` to `end`."""
    if progress is None:
        return None
    return lambda done, doing: progress(start + done * (end - start), doing)


def run_all(
    jobs: Sequence[Callable[[], T]],
    executor: Executor | None = None,
    progress: Progress | None = None,
    doing: str = "",
    parallel: bool = True,
) -> list[T]:
    """Each job's result, in order, and the same wherever the jobs run.

    With no executor they run on the shared pool, or here if they are too short to be worth
    sending (`parallel` is false) or if this process is itself a worker. An error, in a job or
    in `progress`, takes back the jobs that have not started.
    """
    report = progress or (lambda done, doing: None)
    report(0.0, doing)
    submit: Callable[[Callable[[], T]], Future[T]]
    if executor := checked_executor(executor):
        submit = executor.submit
    elif parallel and min(len(jobs), all_cores()) > 1 and not multiprocessing.parent_process():
        submit = partial(POOL.submit, all_cores())
    else:
        results = []
        for job in jobs:
            results.append(_on_one_thread(job))
            report(len(results) / len(jobs), doing)
        return results
    with one_thread():  # for all the jobs, as an executor's threads would share the limit
        futures = [submit(partial(_on_one_thread, job)) for job in jobs]
        try:
            for done, future in enumerate(as_completed(futures), 1):
                future.result()
                report(done / len(jobs), doing)
        finally:
            for future in futures:
                future.cancel()
    return [future.result() for future in futures]


def _on_one_thread(job: Callable[[], T]) -> T:
    with one_thread():
        return job()
